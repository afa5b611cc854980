//! The lines of compiled scripts, as their decompiled text numbers them.
//!
//! The lines that a `.dso` file records are those of a text that is lost, and some formats record none outside
//! functions. The decompiled text compiles to the same instructions as the file does, so the code that runs has a *twin*
//! whose spans point into that text.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use crate::bytecode::{Code, Op, Role, Scope};
use crate::compiler::Selection;
use crate::runtime::{CodeBlock, World};
use crate::source::Source;

/// The compiled scripts that a debugger has met, by the address of their source.
#[derive(Default)]
pub(super) struct Decompiled(HashMap<*const Source, Script>);

struct Script {
    /// This reference keeps any other source from getting the same address.
    source: Weak<Source>,
    text: Vec<u8>,
    functions: HashMap<FunctionKey, Rc<CodeBlock>>,
    /// The twins that have been looked up. All the code of a source is allocated at once, so its addresses are distinct.
    twins: HashMap<*const Code, Option<Rc<CodeBlock>>>,
}

/// Tells the functions of a compiled script apart: the name, and the recorded line of each instruction.
#[derive(PartialEq, Eq, Hash)]
struct FunctionKey(String, Vec<u32>);

impl FunctionKey {
    fn of(code: &Code) -> FunctionKey {
        // An anonymous function gets a new number each time that it is compiled.
        let title = Some(code.title()).filter(|title| !title.starts_with("__anonymous_function_"));
        FunctionKey(title.unwrap_or_default().to_lowercase(), code.spans.iter().map(|span| span.start).collect())
    }
}

impl Decompiled {
    /// Returns the twin of code from a `.dso` file, or `None` for other code.
    pub(super) fn twin(&mut self, world: &mut World, code: &Code) -> Option<Rc<CodeBlock>> {
        let compiled = code.source.compiled()?;
        let address = Rc::as_ptr(&code.source);
        if !self.0.contains_key(&address) && self.0.len().is_power_of_two() {
            self.0.retain(|_, script| script.source.strong_count() > 0);
        }
        let script = self.0.entry(address).or_insert_with(|| Script::read(world, &code.source, compiled));
        let find = || match code.role {
            Role::Function(_) => script.functions.get(&FunctionKey::of(code)).cloned(),
            _ => twin_of_top_level(world, code, &script.text),
        };
        script.twins.entry(code).or_insert_with(find).clone()
    }
}

impl Script {
    fn read(world: &mut World, source: &Rc<Source>, compiled: &[u8]) -> Script {
        let text = tscript_dso::decompile(compiled).unwrap_or_default();
        let mut compile = |bytes| world.compile_aside("", bytes, Selection::All, Scope::Own).ok();
        let (original, twin) = (compile(compiled), compile(&text));
        let pairs = original.iter().flat_map(|code| all_functions(code));
        let pairs = pairs.zip(twin.iter().flat_map(|code| all_functions(code)));
        let functions = pairs
            .filter(|(original, twin)| are_alike(original, twin))
            .map(|(original, twin)| (FunctionKey::of(original), CodeBlock::new(twin.clone())))
            .collect();
        Script { source: Rc::downgrade(source), text, functions, twins: HashMap::new() }
    }
}

/// Compiles the text in each way that the top level may have been compiled, until the instructions match.
fn twin_of_top_level(world: &mut World, code: &Code, text: &[u8]) -> Option<Rc<CodeBlock>> {
    let scopes = [Scope::Own, Scope::Shared(code.locals.clone(), code.local_count)];
    let selections = [Selection::All, Selection::Definitions, Selection::NoCalls];
    let ways = selections.into_iter().flat_map(|selection| scopes.clone().map(|scope| (selection, scope)));
    ways.filter_map(|(selection, scope)| world.compile_aside("", text, selection, scope).ok())
        .find(|twin| are_alike(code, twin))
}

fn are_alike(a: &Code, b: &Code) -> bool {
    a.ops.iter().map(std::mem::discriminant).eq(b.ops.iter().map(std::mem::discriminant))
}

/// Returns the functions that code defines, and those that they define in turn.
fn all_functions(code: &Code) -> Vec<&Rc<Code>> {
    let (mut found, mut pending) = (Vec::new(), vec![code]);
    while let Some(code) = pending.pop() {
        for op in &code.ops {
            if let Op::Define { function } = op {
                found.push(function);
                pending.push(function);
            }
        }
    }
    found
}

//! What the compiler produces and the VM runs. Bytecode is immutable: the runtime keeps its caches, counters and
//! threaded code beside it.

mod convert;
mod disassemble;
mod op;
mod site;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use tscript_grammar::ast::Span;
use tscript_grammar::lossy_text;
use tscript_sim::{Index, Key, Name};

pub(crate) use convert::{Convert, result_int, variable_float, variable_int};
pub(crate) use op::{Arithmetic, BitOperator, Comparison, Op, Operand, Slot, Target};
pub(crate) use site::{CallSite, Callee, Declaration, Join, Owner, Place, Shape, component_index};

use crate::Location;
use crate::source::Source;

/// A compiled function, file or `eval`.
pub(crate) struct Code {
    pub(crate) ops: Box<[Op]>,
    /// The source of each instruction.
    pub(crate) spans: Box<[Span]>,
    /// The first slots hold the parameters, the next the other locals, and the rest temporaries.
    pub(crate) parameter_count: u32,
    pub(crate) local_count: u32,
    pub(crate) slot_count: u32,
    pub(crate) locals: Rc<Locals>,
    pub(crate) role: Role,
    pub(crate) source: Rc<Source>,
}

/// Whose locals the top level of a script uses.
#[derive(Clone)]
pub(crate) enum Scope {
    Own,
    /// Those of a running frame. Its temporaries start at this slot, above all that is in use.
    Shared(Rc<Locals>, u32),
}

pub(crate) enum Role {
    File,
    Eval,
    Function(FunctionHeader),
    /// The stub that runs a task.
    Task,
}

/// What a function is called, and where it was written.
pub(crate) struct FunctionHeader {
    pub(crate) package: Option<Name>,
    pub(crate) namespace: Option<Name>,
    pub(crate) name: Name,
    pub(crate) span: Span,
}

/// The names, with their sigil, of a frame's first slots.
#[derive(Default)]
pub(crate) struct Locals {
    pub(crate) keys: Vec<Key>,
    slots: HashMap<Key, Slot>,
    /// The stems of those whose name ends in a number, as an element's does.
    numbered: HashSet<Name>,
}

impl Locals {
    pub(crate) fn slot(&self, key: &Key) -> Option<Slot> {
        self.slots.get(key).copied()
    }

    /// Whether one of them may be an element of this array.
    pub(crate) fn has_element_of(&self, stem: &Name) -> bool {
        self.numbered.contains(stem)
    }

    /// Of two parameters with one name, the later has it.
    pub(crate) fn push(&mut self, key: Key) -> Slot {
        let slot = Slot(self.keys.len() as u32);
        self.numbered.extend((key.index != Index::None).then(|| key.stem.clone()));
        self.slots.insert(key.clone(), slot);
        self.keys.push(key);
        slot
    }
}

impl Code {
    pub(crate) fn task_stub() -> Code {
        Code {
            ops: Box::default(),
            spans: Box::default(),
            parameter_count: 0,
            local_count: 0,
            slot_count: 1,
            locals: Rc::default(),
            role: Role::Task,
            source: Source::new("".into(), None, None),
        }
    }

    /// What a backtrace calls it.
    pub(crate) fn title(&self) -> String {
        match &self.role {
            Role::Function(header) => match &header.namespace {
                Some(namespace) => format!("{}::{}", lossy_text(namespace.text()), lossy_text(header.name.text())),
                None => lossy_text(header.name.text()).into_owned(),
            },
            Role::Eval => "eval".into(),
            Role::File | Role::Task => "top level".into(),
        }
    }

    /// `Space::name(%a, %b)`
    pub(crate) fn signature(&self) -> String {
        let parameters = self.locals.keys.iter().take(self.parameter_count as usize);
        let parameters: Vec<_> = parameters.map(|key| lossy_text(&key.spell()).into_owned()).collect();
        format!("{}({})", self.title(), parameters.join(", "))
    }

    /// Where it was written, if it is a function.
    pub(crate) fn place_of_definition(&self) -> Option<Location> {
        let Role::Function(header) = &self.role else { return None };
        Some(self.source.place(header.span))
    }
}

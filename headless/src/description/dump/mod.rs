//! Reads what `dumpConsoleClasses()` and `dumpConsoleFunctions()` print, among the other lines of a log.
//!
//! A dump is a series of blocks, each from `class Name : public Parent {` or `namespace Global {` to `};`. It only
//! looks like C++: its comments hold any text, and the engines cut off long ones.

mod lines;
mod parameters;

use std::collections::HashMap;

use super::Fault;
use super::facts::{ClassFacts, Counts, Facts, FieldFacts, MAX_ANCESTORS, NativeFacts};
use crate::api::Returns;
use crate::callbacks::{EngineCallback, Receiver};
use crate::record_budget::shortened;
use crate::{emulator, key};
use lines::{Header, Line, Prototype};

/// The most characters of a line that a message quotes.
const QUOTED_CHARS: usize = 60;
/// The result type with which a dump marks a function that a script defines.
const SCRIPT_TYPE: &str = "Script";

pub(super) fn parse(text: &str) -> Result<Facts, Fault> {
    let mut reader = Reader::default();
    for (number, text) in lines::statements(text) {
        reader.read(number, &text)?;
    }
    // Only a dump puts two spaces after `class`.
    match lines::statements(text).filter(|(_, line)| !line.is_empty()).last() {
        Some((number, line)) if reader.block.is_none() && line.starts_with("class  ") => {
            Err(Fault::new(number, "the file ends inside the header of a class"))
        }
        _ => reader.finish(),
    }
}

#[derive(Default)]
struct Reader {
    facts: Facts,
    block: Option<Block>,
    is_in_comment: bool,
    /// Whether the latest comment is the help text of one of tscript's own stand-ins, which take any arguments.
    is_stand_in: bool,
    /// The first line since the last member that could not be read. It is harmless if a comment ends after it.
    stray: Option<Fault>,
    /// The line of each class's header, by the key of the class.
    header_lines: HashMap<String, usize>,
}

/// A block that has not ended yet.
struct Block {
    line: usize,
    /// The header of a class, or `None` for the global functions.
    header: Option<Header>,
    has_fields: bool,
    has_methods: bool,
}

impl Reader {
    fn read(&mut self, number: usize, text: &str) -> Result<(), Fault> {
        let line = Line::of(text);
        let starts_comment = text.starts_with("/*") && (self.block.is_some() || text == "/*!");
        if starts_comment || self.is_in_comment && !line.ends_cut_comment(text) {
            self.is_in_comment = !text.contains("*/");
            self.is_stand_in = text.contains(emulator::HELP);
            return Ok(());
        }
        self.is_in_comment = false;
        let quoted = || shortened(text, QUOTED_CHARS).escape_debug().to_string();
        match (line, self.block.is_some()) {
            (Line::Start(header), false) => {
                self.block = Some(Block { line: number, header, has_fields: false, has_methods: false });
            }
            (Line::Native(_), false) if text.starts_with("virtual ") => {
                return Err(Fault::new(number, format!("`{}` is in no `class` or `namespace Global`", quoted())));
            }
            (_, false) | (Line::Ignored, true) => {}
            (Line::Other, true) if text.ends_with("*/") => self.stray = None,
            (Line::Other, true) => {
                let cause = || format!("expected a function, a field or `}};`, but found `{}`", quoted());
                self.stray.get_or_insert_with(|| Fault::new(number, cause()));
            }
            (line, true) => {
                self.stray.take().map_or(Ok(()), Err)?;
                self.read_member(number, line)?;
            }
        }
        Ok(())
    }

    fn read_member(&mut self, number: usize, line: Line) -> Result<(), Fault> {
        let Some(block) = &mut self.block else { return Ok(()) };
        let class = block.header.as_ref().map(|header| header.name.as_str());
        match line {
            Line::Start(_) => return Err(block.unclosed(&format!("before line {number}"))),
            Line::End => self.end_block(),
            Line::Native(Prototype { result, name, parameters }) if result != SCRIPT_TYPE => {
                let native = NativeFacts::new(class, name, Returns::of_type(result));
                let mut native = native.map_err(|cause| Fault::new(number, cause))?;
                if let Some((min, max)) = parameters::counts(parameters).filter(|_| !self.is_stand_in) {
                    let counts = if parameters::is_generated(parameters) { Counts::Exact } else { Counts::Documented };
                    native = native.taking(min, max, counts);
                }
                self.facts.name_parameters(&native.native, parameters::names(parameters));
                self.facts.add_native(NativeFacts { may_be_static: true, ..native });
                block.has_methods = true;
            }
            Line::Callback(Prototype { name, parameters, .. }) => {
                let receiver = class.map_or(Receiver::None, |class| Receiver::Class(class.into()));
                let arguments = Some(parameters::names(parameters));
                self.facts.callbacks.push(EngineCallback { receiver, name: name.into(), arguments });
                block.has_methods = true;
            }
            Line::Field { type_name, name, count } => {
                let field = |class: &str| FieldFacts {
                    class: class.into(),
                    name: name.into(),
                    type_name: type_name.into(),
                    count,
                };
                class.map(field).into_iter().for_each(|field| self.facts.add_field(field));
                block.has_fields = true;
            }
            _ => {}
        }
        self.is_stand_in = false;
        Ok(())
    }

    fn end_block(&mut self) {
        let Some(Block { line, header: Some(Header { name, parent }), has_fields, has_methods }) = self.block.take()
        else {
            return;
        };
        // A namespace with no parent and no fields has no objects, and so holds only static methods.
        if parent.is_none() && !has_fields {
            return;
        }
        self.header_lines.entry(key(&name)).or_insert(line);
        let new = || ClassFacts { name: name.clone(), bases: Vec::new(), is_native: false };
        let class = self.facts.classes.entry(key(&name)).or_insert_with(new);
        class.is_native |= has_fields || has_methods;
        // While a package overrides a class's methods, the class is printed as its own parent.
        class.bases.extend(parent.filter(|parent| class.bases.is_empty() && !parent.eq_ignore_ascii_case(&name)));
    }

    fn finish(mut self) -> Result<Facts, Fault> {
        if let Some(block) = &self.block {
            return Err(self.stray.unwrap_or_else(|| block.unclosed("before the file ends")));
        }
        let classes = &self.facts.classes;
        for (class_key, class) in classes {
            let mut lineage = std::iter::successors(Some(class), |class| classes.get(&key(class.bases.first()?)));
            if lineage.nth(MAX_ANCESTORS + 1).is_some() {
                let name = shortened(&class.name, QUOTED_CHARS);
                let cause = format!("the parents of `{name}` form a cycle, or there are over {MAX_ANCESTORS} of them");
                return Err(Fault::new(self.header_lines.get(class_key).copied().unwrap_or(1), cause));
            }
        }
        // A dump that gives the size of any array gives the size of all.
        if self.facts.fields.values().any(|field| field.count.is_some()) {
            self.facts.fields.values_mut().for_each(|field| field.count = field.count.or(Some(1)));
        }
        Ok(self.facts)
    }
}

impl Block {
    fn unclosed(&self, when: &str) -> Fault {
        let name = self.header.as_ref().map_or("namespace Global".into(), |header| format!("class {}", header.name));
        Fault::new(self.line, format!("`{}` has no `}};` {when}", shortened(&name, QUOTED_CHARS)))
    }
}

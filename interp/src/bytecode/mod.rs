//! What the compiler makes and the VM runs.

mod convert;
mod disassemble;
mod op;
mod site;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use tscript_grammar::ast::Span;
use tscript_sim::{Index, Key, Layer, Name};

pub(crate) use convert::{Convert, result_int, variable_float, variable_int};
pub(crate) use op::{Arithmetic, BitOperator, Comparison, Op, Operand, Slot, Target};
pub(crate) use site::{CallSite, Callee, Declaration, Join, Owner, Place, Shape};

use crate::Location;
use crate::source::Source;
use crate::vm::Link;

/// A compiled function, file or `eval`.
pub(crate) struct Code {
    pub(crate) ops: Box<[Op]>,
    /// A link for each of those, once the code is hot.
    pub(crate) links: OnceCell<Box<[Link]>>,
    /// How many of its instructions have run without links.
    pub(crate) heat: Cell<usize>,
    /// The source of each instruction.
    pub(crate) spans: Box<[Span]>,
    /// The first slots hold the parameters, the next the other locals, and the rest temporaries.
    pub(crate) parameter_count: u32,
    pub(crate) local_count: u32,
    pub(crate) slot_count: u32,
    pub(crate) locals: Rc<Locals>,
    pub(crate) role: Role,
    pub(crate) source: Rc<Source>,
    /// Where a function was defined, which is where its `Parent::` starts.
    pub(crate) layer: Cell<Option<Layer>>,
}

pub(crate) enum Role {
    File,
    Eval,
    Function(Heading),
    /// The stub that runs a [`Task`](crate::native::Task).
    Task,
}

/// What a function is called, and where it was written.
pub(crate) struct Heading {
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
            links: OnceCell::new(),
            heat: Cell::new(0),
            spans: Box::default(),
            parameter_count: 0,
            local_count: 0,
            slot_count: 1,
            locals: Rc::default(),
            role: Role::Task,
            source: Source::new("".into(), None, None),
            layer: Cell::new(None),
        }
    }

    /// What a backtrace calls it.
    pub(crate) fn title(&self) -> String {
        match &self.role {
            Role::Function(heading) => match &heading.namespace {
                Some(namespace) => format!("{namespace}::{}", heading.name),
                None => heading.name.to_string(),
            },
            Role::Eval => "eval".into(),
            Role::File | Role::Task => "top level".into(),
        }
    }

    /// `Space::name(%a, %b)`
    pub(crate) fn signature(&self) -> String {
        let parameters = self.locals.keys.iter().take(self.parameter_count as usize);
        let parameters: Vec<_> = parameters.map(|key| String::from_utf8_lossy(&key.spell()).into_owned()).collect();
        format!("{}({})", self.title(), parameters.join(", "))
    }

    /// Where it was written, if it is a function.
    pub(crate) fn place_of_definition(&self) -> Option<Location> {
        let Role::Function(heading) = &self.role else { return None };
        Some(self.source.place(heading.span))
    }

    /// This owner's share of the memory that it takes, roughly.
    pub(crate) fn heap_bytes(self: &Rc<Code>) -> usize {
        const PER_INSTRUCTION: usize = 128;
        (400 + self.ops.len() * PER_INSTRUCTION + self.source.heap_bytes()) / Rc::strong_count(self)
    }
}

//! The bytecode that the compiler produces and the VM runs.
//!
//! The bytecode is register-based: an [`Op`] names the [`Slot`]s of its frame that it reads and writes. It is also
//! immutable, so the runtime keeps its inline caches, counters and threaded code beside it.

mod disassemble;
#[cfg(feature = "jit")]
mod effects;
mod local_groups;
mod op;
mod site;
mod size;

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use tscript_grammar::ast::Span;
use tscript_grammar::lossy_text;
use tscript_sim::{Index, Key, Name};

pub(crate) use local_groups::{GroupSet, LocalGroups};
pub(crate) use op::{Op, Operand, Slot, Target};
pub(crate) use site::{CallSite, Callee, Declaration, Join, Owner, Place, Shape, component_index, selected_words};
pub(crate) use size::estimate_bytes;
pub(crate) use tscript_sim::convert::{
    Convert, quick_result_int, quick_variable_int, result_int, variable_float, variable_int,
};
pub(crate) use tscript_sim::operators::{Arithmetic, BitOperator, Comparison};

use crate::Location;
use crate::source::Source;

/// A compiled function, file or `eval`.
pub(crate) struct Code {
    pub(crate) ops: Box<[Op]>,
    /// The source span of each instruction.
    pub(crate) spans: Box<[Span]>,
    /// The number of parameters, which occupy the first slots.
    pub(crate) parameter_count: u32,
    /// The number of locals that have a slot, including the parameters. The slots after them hold temporaries.
    pub(crate) local_count: u32,
    pub(crate) groups: LocalGroups,
    /// The size of a frame, in slots.
    pub(crate) slot_count: u32,
    pub(crate) locals: Rc<Locals>,
    pub(crate) role: Role,
    pub(crate) source: Rc<Source>,
    /// An estimate of the memory of the instructions and the locals, including the functions that the code defines.
    pub(crate) bytes: usize,
}

/// The locals that the top level of a file or an `eval` uses.
#[derive(Clone)]
pub(crate) enum Scope {
    /// The code has locals of its own.
    Own,
    /// The code shares the locals of a running frame. The number is the slot of its first temporary, which lies above
    /// every slot that is in use.
    Shared(Rc<Locals>, u32),
}

/// What a [`Code`] was compiled from.
pub(crate) enum Role {
    File,
    Eval,
    Function(FunctionHeader),
    /// The empty code in the frame of a task, which is a resumable built-in or a job of the host.
    Task,
    /// The empty code that stands for a file of the foreign language with this index, which the VM hands the file to.
    Foreign(usize, ForeignRun),
}

/// The reason that a foreign file runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ForeignRun {
    Job,
    Reload,
    /// A script called `exec`, and continues if the file does not compile.
    Exec,
}

/// The full name of a function, and the source span of its definition.
pub(crate) struct FunctionHeader {
    pub(crate) package: Option<Name>,
    pub(crate) namespace: Option<Name>,
    pub(crate) name: Name,
    pub(crate) span: Span,
}

/// The names of the locals that have a slot. Each name includes its sigil.
#[derive(Default)]
pub(crate) struct Locals {
    /// The names, in slot order.
    pub(crate) keys: Vec<Key>,
    slots: HashMap<Key, Slot>,
    /// The stems of the names that end in a number. Such a local is also an array element: `%a1` is `%a[1]`.
    numbered: HashSet<Name>,
}

impl Locals {
    pub(crate) fn slot(&self, key: &Key) -> Option<Slot> {
        self.slots.get(key).copied()
    }

    /// Returns whether a local with a slot may be an element of the array named `stem`.
    pub(crate) fn has_element_of(&self, stem: &Name) -> bool {
        self.numbered.contains(stem)
    }

    /// Assigns the next slot to a name. If two parameters have the same name, the name refers to the later one.
    pub(crate) fn push(&mut self, key: Key) -> Slot {
        let slot = Slot(self.keys.len() as u32);
        self.numbered.extend((key.index != Index::None).then(|| key.stem.clone()));
        self.slots.insert(key.clone(), slot);
        self.keys.push(key);
        slot
    }
}

impl Code {
    /// Returns the code for the frames of tasks. It has no instructions.
    pub(crate) fn task_stub() -> Code {
        Code::empty(Role::Task, Source::new("".into(), None, None))
    }

    pub(crate) fn empty(role: Role, source: Rc<Source>) -> Code {
        Code {
            ops: Box::default(),
            spans: Box::default(),
            parameter_count: 0,
            local_count: 0,
            groups: LocalGroups::none(0),
            slot_count: 1,
            locals: Rc::default(),
            role,
            source,
            bytes: 0,
        }
    }

    /// Returns the name that a backtrace shows for this code.
    pub(crate) fn title(&self) -> String {
        match &self.role {
            Role::Function(header) => match &header.namespace {
                Some(namespace) => format!("{}::{}", lossy_text(namespace.text()), lossy_text(header.name.text())),
                None => lossy_text(header.name.text()).into_owned(),
            },
            Role::Eval => "eval".into(),
            Role::File | Role::Task | Role::Foreign(..) => "top level".into(),
        }
    }

    /// Returns the name and the parameters, as in `Space::name(%a, %b)`.
    pub(crate) fn signature(&self) -> String {
        let parameters = self.locals.keys.iter().take(self.parameter_count as usize);
        let parameters: Vec<_> = parameters.map(|key| lossy_text(&key.to_bytes()).into_owned()).collect();
        format!("{}({})", self.title(), parameters.join(", "))
    }

    /// Returns the location of a function's definition, or `None` if this code is not a function.
    pub(crate) fn place_of_definition(&self) -> Option<Location> {
        let Role::Function(header) = &self.role else { return None };
        Some(self.source.place(header.span))
    }
}

//! Bytecode together with what the VM learns and builds while it runs that bytecode.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use tscript_sim::{Layer, Site};

use super::threaded::{Handler, Traps};
use crate::bytecode::{Code, Op};

/// A function, file or `eval` that has been loaded into an interpreter.
pub(crate) struct CodeBlock {
    code: Rc<Code>,
    /// For a function, the layer in which it was defined. Its `Parent::` calls start below that layer.
    pub(crate) layer: Cell<Option<Layer>>,
    /// How many instructions have run in the baseline interpreter.
    pub(crate) hotness: Cell<usize>,
    /// How many steps the code is estimated to have run for, once it has threaded code.
    #[cfg(feature = "jit")]
    pub(crate) heat: Cell<u64>,
    /// The feedback of each instruction. Most functions of a game never run, so the entries are created on first use.
    feedback: OnceCell<Box<[Feedback]>>,
    /// The threaded code: a handler for each instruction, once the code is hot.
    pub(crate) handlers: OnceCell<Box<[Handler]>>,
    /// The traps, once a debugger has met the code.
    pub(crate) traps: OnceCell<Box<RefCell<Traps>>>,
    /// The type feedback and the machine code, once the code has been found running.
    #[cfg(feature = "jit")]
    pub(crate) profile: OnceCell<Box<super::jit::Profile>>,
}

/// What the baseline interpreter has recorded about one instruction, for its own use and for building the instruction's
/// handler. Each kind of instruction uses one of the fields.
#[derive(Default)]
pub(crate) struct Feedback {
    /// For a variable or a field: the position in its table at which it was found last.
    pub(crate) hint: Cell<u32>,
    /// For a declaration: its file and line.
    site: OnceCell<Rc<Site>>,
    /// For a definition: the function, so that defining it again keeps its threaded code.
    pub(crate) function: OnceCell<Rc<CodeBlock>>,
}

impl CodeBlock {
    pub(crate) fn new(code: Rc<Code>) -> Rc<CodeBlock> {
        let (layer, hotness, feedback, handlers, traps) = Default::default();
        Rc::new(CodeBlock {
            code,
            layer,
            hotness,
            feedback,
            handlers,
            traps,
            #[cfg(feature = "jit")]
            heat: Cell::new(0),
            #[cfg(feature = "jit")]
            profile: OnceCell::new(),
        })
    }

    #[inline]
    pub(crate) fn feedback(&self, pc: usize) -> &Feedback {
        &self.feedback.get_or_init(|| self.ops.iter().map(|_| Feedback::default()).collect())[pc]
    }

    /// Returns the file and the line of the declaration at `pc`.
    #[inline]
    pub(crate) fn site(&self, pc: usize) -> Option<Rc<Site>> {
        let (source, file) = (&self.source, self.source.script.as_ref()?);
        let line = || if source.is_file() { source.line(self.spans[pc]) } else { 0 };
        Some(self.feedback(pc).site.get_or_init(|| Rc::new(Site { file: file.clone(), line: line() })).clone())
    }

    /// Estimates the memory that the code takes, divided by the number of references to it.
    pub(crate) fn heap_bytes(self: &Rc<CodeBlock>) -> usize {
        let feedback = self.ops.len() * size_of::<Feedback>();
        let handlers = self.handlers.get().map_or(0, |_| self.bytes_of_handlers());
        let all = size_of::<CodeBlock>() + self.bytes + feedback + handlers + self.source.heap_bytes();
        #[cfg(feature = "jit")]
        let all = all + self.profile.get().map_or(0, |profile| profile.heap_bytes());
        all.div_ceil(Rc::strong_count(self))
    }

    /// Estimates the memory of the threaded code.
    pub(crate) fn bytes_of_handlers(&self) -> usize {
        self.ops.len() * (size_of::<Handler>() + size_of::<Op>())
    }
}

impl Deref for CodeBlock {
    type Target = Code;

    #[inline(always)]
    fn deref(&self) -> &Code {
        &self.code
    }
}

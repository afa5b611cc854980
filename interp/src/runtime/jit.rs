//! The state of the third tier. `vm::threaded::jit` keeps it up to date, and `tscript_jit` makes the machine code.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use tscript_jit::{Compiler, Function, Graph, Pending, Seen};
use tscript_sim::ClassId;

use super::CodeBlock;
use super::threaded::{Handler, Run};
use crate::Mode;
use crate::bytecode::Op;

/// The state that all code shares.
pub(crate) struct Jit {
    /// The compiler, once it has been needed.
    pub(crate) compiler: Option<Compiler<Compiled>>,
    /// The functions that are being compiled.
    pub(crate) pending: Vec<(Weak<CodeBlock>, Pending<Compiled>)>,
    /// The step at which the running code is next sampled. It is `u64::MAX` if nothing will be compiled.
    pub(crate) next_sample: u64,
    /// Machine code is valid only in the epoch in which it was planned.
    pub(crate) epoch: u64,
    /// How many times a local has been set by its name.
    pub(crate) named_writes: u64,
    /// Whether a debugger or the profiler needs all code to run as threaded code.
    pub(crate) is_suspended: bool,
    pub(crate) frame: FrameState,
    /// Whether an object has been found outside the first bucket of its id.
    pub(crate) has_displaced_objects: Cell<bool>,
    /// A function that machine code has been calling or leaving, which the next sample considers for compiling.
    pub(crate) nominee: Cell<Weak<CodeBlock>>,
}

/// Whether the running function has a frame. See [`World::lacks_frame`](super::World::lacks_frame).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameState {
    Present,
    Missing,
    /// The frame is missing, and the running built-in has found that it needs one.
    Wanted,
}

impl Jit {
    /// The steps before the first sample. Compiling cannot pay in a shorter run.
    const FIRST_SAMPLE: u64 = 200_000;

    pub(super) fn new(mode: Mode) -> Jit {
        Jit {
            compiler: None,
            pending: Vec::new(),
            next_sample: if mode == Mode::Tiered { Jit::FIRST_SAMPLE } else { u64::MAX },
            epoch: 0,
            named_writes: 0,
            is_suspended: false,
            frame: FrameState::Present,
            has_displaced_objects: Cell::new(false),
            nominee: Cell::default(),
        }
    }

    pub(crate) fn machine_code_bytes(&self) -> usize {
        self.compiler.as_ref().map_or(0, Compiler::code_bytes)
    }

    /// Estimates the memory that belongs to no block of code.
    pub(super) fn heap_bytes(&self) -> usize {
        self.compiler.as_ref().map_or(0, |_| Compiler::<Compiled>::BYTES)
    }
}

/// What the third tier knows about one block of code.
pub(crate) struct Profile {
    pub(crate) graph: Graph,
    pub(crate) sites: Box<[Site]>,
    pub(crate) function: RefCell<Option<Rc<Function<Compiled>>>>,
    pub(crate) stage: Cell<Stage>,
    /// The heat at which the code is next considered for compiling.
    pub(crate) next_review: Cell<u64>,
    /// How many times the code has been compiled.
    pub(crate) generation: Cell<u32>,
    /// How many guards have failed since then.
    pub(crate) misses: Cell<u32>,
    /// Whether no instruction has used up its records yet, so that they still show how often each runs.
    pub(crate) is_weighing: Cell<bool>,
    /// How many of the weighed calls came from something that cannot become machine code.
    pub(crate) outside_calls: Cell<u32>,
    /// How many came from code that has machine code, or is being compiled.
    pub(crate) compiled_calls: Cell<u32>,
    /// The steps that machine code has lately run, less those that it takes for entering from threaded code to pay.
    pub(crate) entry_credit: Cell<isize>,
}

/// How far a block of code is on its way to machine code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Recording,
    Compiling,
    Compiled,
    /// The code cannot be compiled.
    Refused,
}

impl Profile {
    pub(crate) fn new(graph: Graph, handlers: &[Handler]) -> Profile {
        Profile {
            graph,
            sites: handlers.iter().map(Site::new).collect(),
            function: RefCell::default(),
            stage: Cell::new(Stage::Recording),
            next_review: Cell::new(0),
            generation: Cell::new(0),
            misses: Cell::new(0),
            is_weighing: Cell::new(false),
            outside_calls: Cell::new(0),
            compiled_calls: Cell::new(0),
            entry_credit: Cell::new(0),
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let of_function = |function: &Function<Compiled>| function.bytes() + function.runtime().heap_bytes();
        let sites = self.sites.iter().map(|site| size_of::<Site>() + size_of_val(&**site.arrivals.borrow()));
        self.graph.heap_bytes() + sites.sum::<usize>() + self.function.borrow().as_deref().map_or(0, of_function)
    }
}

/// What the third tier knows about one instruction.
pub(crate) struct Site {
    /// The handler's own function, while the third tier's hook has replaced it.
    pub(crate) original: Cell<Run>,
    /// How many more of the instruction's runs are recorded.
    pub(crate) records_left: Cell<u8>,
    /// How many runs have been recorded, and how many of those machine code would have left to the interpreter. Older
    /// runs count for less.
    pub(crate) runs: Cell<u32>,
    pub(crate) fallbacks: Cell<u32>,
    /// How many runs have been recorded while the profile was weighing.
    pub(crate) weight: Cell<u32>,
    pub(crate) types: Cell<Types>,
    /// For the head of a loop, what each slot has held there.
    pub(crate) arrivals: RefCell<Box<[Seen]>>,
    /// Whether the feedback has changed since the code was last planned.
    pub(crate) has_news: Cell<bool>,
    /// How many guards have failed here since then.
    pub(crate) misses: Cell<u32>,
    /// Whether guards keep failing here for a reason that the feedback does not show.
    pub(crate) is_unpredictable: Cell<bool>,
}

impl Site {
    fn new(handler: &Handler) -> Site {
        Site {
            original: handler.run.clone(),
            records_left: Cell::new(0),
            runs: Cell::new(0),
            fallbacks: Cell::new(0),
            weight: Cell::new(0),
            types: Cell::default(),
            arrivals: RefCell::default(),
            has_news: Cell::new(false),
            misses: Cell::new(0),
            is_unpredictable: Cell::new(false),
        }
    }
}

/// The type feedback of one instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Types {
    /// The values of the first slots that the instruction [reads](Op::reads).
    pub(crate) inputs: [Seen; 5],
    /// The values that a place has held.
    pub(crate) entry: Seen,
    /// The results, after their conversion.
    pub(crate) result: Seen,
    /// The position in its table at which a place was first found.
    pub(crate) position: Option<u32>,
    /// Whether the place has also been absent, or somewhere else.
    pub(crate) is_irregular: bool,
    /// For a place whose key comes from the cache of keys, the number of integers in the first such key.
    pub(crate) key_numbers: Option<usize>,
    /// The first class of the objects that have had a field.
    pub(crate) class: Option<ClassId>,
    pub(crate) callee: Callees,
    pub(crate) has_fallen_back: bool,
}

/// The functions that a call has gone to.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Callees {
    #[default]
    None,
    /// Script functions, and perhaps others too.
    Script,
    /// Only the built-in with this index.
    Builtin(usize),
    /// Several built-ins.
    Builtins,
    /// A function for which machine code must exit.
    Host,
}

/// What the interpreter keeps for a compiled function.
pub(crate) struct Compiled {
    pub(crate) code: Weak<CodeBlock>,
    pub(crate) epoch: u64,
    /// Whether the code is valid only in a frame whose `Parent::` calls start below its own layer.
    pub(crate) calls_parent: bool,
    /// How many times one of its instructions has lately made all machine code exit.
    pub(crate) disturbances: Cell<u32>,
    /// By instruction, what runs when machine code asks the interpreter to run it.
    pub(crate) stretches: Box<[Stretch]>,
}

/// Consecutive instructions that machine code leaves to threaded code.
#[derive(Default)]
pub(crate) struct Stretch {
    /// Copies of the instructions' handlers, and one more handler that returns.
    pub(crate) handlers: Box<[Handler]>,
    /// The first instruction, and the one after the last.
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The target of the last instruction if that may jump, and otherwise `end`.
    pub(crate) target: u32,
    /// For a call, how many more times it is made before its callee is looked at again.
    pub(crate) calls_to_skip: Cell<u8>,
    /// For a place, how many times machine code has lately had to ask for its key.
    pub(crate) key_searches: Cell<u32>,
    pub(crate) expects: Expectation,
}

/// What machine code takes for granted when it runs the first instruction of a stretch itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Expectation {
    #[default]
    Nothing,
    /// The call goes to a script function.
    Script,
    /// The call goes to the built-in with this index.
    Builtin(usize),
    /// The key of the place has this many integers.
    KeyNumbers(usize),
}

impl Compiled {
    pub(crate) fn heap_bytes(&self) -> usize {
        let of_stretch = |stretch: &Stretch| stretch.handlers.len() * (size_of::<Handler>() + size_of::<Op>());
        self.stretches.iter().map(|stretch| size_of::<Stretch>() + of_stretch(stretch)).sum()
    }
}

//! What the interpreter asks to have compiled: one instruction for each of its own, with what it has seen there.
//!
//! A plan holds no reference to the interpreter, so another thread can compile it.

use tscript_sim::convert::Convert;
use tscript_sim::operators::{Arithmetic, BitOperator, Comparison};
use tscript_sim::{ClassId, Name, NamespaceId, Number, NumberRules, Value};

use crate::layout::{word_of, words_of};
use crate::run::{HintedStem, KeyLine};
use crate::{Graph, Seen, SlotSet};

/// A block of code to compile. Every slot that it names must be below `slot_count`.
pub struct Plan {
    /// The instructions, in the interpreter's order.
    pub instructions: Vec<Instruction>,
    /// The control flow among them.
    pub graph: Graph,
    /// The size of a frame, which is at most [`SlotSet::CAPACITY`].
    pub slot_count: u32,
    /// The slots below this number are locals, and the others are temporaries.
    pub local_count: u32,
    /// The number of parameters.
    pub parameter_count: u32,
    /// The number of locals that a call unsets unless they have an argument, including the parameters.
    pub unset_count: u32,
    /// The steps that a call costs in addition to its instructions.
    pub entry_steps: u32,
    /// The engine's rules.
    pub rules: &'static NumberRules,
    /// Whether an object may be outside the first bucket of its id, so that it is worth looking for elsewhere.
    pub has_displaced_objects: bool,
    /// Whether guards also fail at random, which tests the ways out of machine code.
    pub is_unstable: bool,
}

impl Plan {
    pub(crate) fn has_keyed_access(&self) -> bool {
        self.instructions
            .iter()
            .any(|instruction| matches!(instruction.op.access(), Some(Access { stem: Stem::Keyed(..), .. })))
    }
}

/// An instruction, with its effects on the frame.
pub struct Instruction {
    /// What the instruction does.
    pub op: Op,
    /// What happens if a guard fails.
    pub on_miss: OnMiss,
    /// Whether the interpreter is likely to need the function's frame for the stretch that starts here.
    pub needs_frame: bool,
    /// The slots that the instruction may read.
    pub reads: SlotSet,
    /// The slots that the interpreter may change when it runs the instruction. It must change no other, except that it
    /// may unset a dead temporary that holds shared text.
    pub writes: SlotSet,
    /// The slots that the instruction always overwrites.
    pub overwrites: SlotSet,
    /// For the head of a loop, what each slot has held on arrival. The list is empty if nothing should be assumed.
    pub arrivals: Box<[Seen]>,
}

/// What machine code does when a guard fails. A guard comes before any effect of its instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnMiss {
    /// The interpreter takes over the frame, so the code that follows can rely on the guard.
    Exit,
    /// The interpreter runs this instruction, and machine code continues.
    Interpret,
}

/// The operations. Most are the interpreter's instructions of the same names.
#[allow(missing_docs)]
pub enum Op {
    /// The interpreter takes over the frame. This is for code that has never run.
    Exit,
    /// The interpreter runs this many instructions, of which only the last may jump and only the first is a target.
    Interpret {
        count: u32,
    },
    /// An instruction that an earlier [`Op::Interpret`] covers.
    Covered,
    Move {
        convert: Convert,
        dst: u32,
        src: Input,
    },
    Arithmetic {
        operator: Arithmetic,
        convert: Convert,
        dst: u32,
        left: Input,
        right: Input,
        result: Seen,
    },
    Bits {
        operator: BitOperator,
        convert: Convert,
        dst: u32,
        left: Input,
        right: Input,
        result: Seen,
    },
    Jump,
    /// Jumps if the result of the test equals `when`.
    Branch {
        test: Test,
        when: bool,
    },
    Get {
        convert: Convert,
        dst: u32,
        access: Access,
    },
    Set {
        convert: Convert,
        src: Input,
        access: Access,
    },
    Update {
        operator: Arithmetic,
        read: Convert,
        convert: Convert,
        amount: Input,
        access: Access,
        result: Seen,
    },
    /// A call of a script function. The interpreter makes the call if the callee has no machine code.
    Call(Call),
    /// A call that always goes to this built-in.
    Intrinsic {
        intrinsic: Intrinsic,
        call: Call,
        inputs: [Input; 2],
    },
    Return {
        convert: Convert,
        src: Input,
    },
}

impl Op {
    /// Returns the place that the operation reads or writes, if any.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Op::Get { access, .. } | Op::Set { access, .. } | Op::Update { access, .. } => Some(access),
            _ => None,
        }
    }
}

/// The condition of a jump.
pub enum Test {
    /// The input is not 0, as a float.
    Float(Input),
    /// The input is not 0, as an integer.
    Int(Input),
    /// The input has been given a value.
    IsSet(Input),
    /// The input refers to an object that has fields.
    IsObject(Input),
    /// The comparison holds.
    Compare(Comparison, Input, Input),
}

/// An operand, and what it has been.
#[derive(Clone, Copy)]
pub struct Input {
    /// Where the value is.
    pub source: Source,
    /// The feedback.
    pub seen: Seen,
}

/// Where the value of an operand is.
#[derive(Clone, Copy)]
pub enum Source {
    /// In a slot.
    Slot(u32),
    /// In the instruction.
    Constant(Constant),
}

/// A value that [`Pins`] keep alive.
#[derive(Clone, Copy)]
pub struct Constant {
    pub(crate) words: [i64; 2],
    pub(crate) number: Option<Number>,
    pub(crate) seen: Seen,
}

/// A name that [`Pins`] keep alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PinnedName {
    /// The word that the name consists of.
    pub(crate) word: usize,
    /// The address of a [`HintedStem`] with the name.
    pub(crate) address: usize,
    /// The address of the id of the object that has the name.
    pub(crate) object: usize,
}

/// The names and constants that a plan refers to. They must be compiled together with that plan.
#[derive(Default)]
pub struct Pins {
    // Machine code has the address of each name, so none may move.
    #[allow(clippy::vec_box)]
    names: Vec<Box<HintedStem>>,
    constants: Vec<Value>,
}

impl Pins {
    /// Keeps a name alive.
    pub fn name(&mut self, name: &Name) -> PinnedName {
        let copy = Box::new(HintedStem { name: Some(name.clone()).into(), ..HintedStem::default() });
        let address = std::ptr::from_ref(&*copy).expose_provenance();
        self.names.push(copy);
        PinnedName { word: word_of(name), address, object: name.object_cell().as_ptr().expose_provenance() }
    }

    /// Keeps a value alive, and returns it as an operand.
    pub fn constant(&mut self, value: &Value) -> Input {
        self.constants.extend(matches!(value, Value::Shared(_)).then(|| value.clone()));
        let seen = Seen::of(value);
        Input { source: Source::Constant(Constant { words: words_of(value), number: value.number(), seen }), seen }
    }
}

/// A variable or a dynamic field.
pub struct Access {
    /// The table.
    pub owner: Owner,
    /// The stem of the key, which must not be that of a bound global.
    pub stem: Stem,
    /// The whole numbers that the key ends in. A key has at most three, including any that comes with its stem.
    pub indices: Vec<Input>,
    /// How the entry is found.
    pub lookup: Lookup,
    /// The values that the entry has held.
    pub seen: Seen,
}

/// The source of a key's stem.
pub enum Stem {
    /// The stem is in the instruction.
    Fixed(PinnedName),
    /// The stem depends on the text of at most [`Stem::MAX_INDICES`] indices. The flag says whether that text ends in a
    /// number, which is then the first of the key's. The owner must not be [`Owner::Locals`].
    Keyed(Vec<Input>, bool),
}

impl Stem {
    /// The most indices that a stem can depend on.
    pub const MAX_INDICES: usize = KeyLine::MAX_INDICES;
}

/// The table of a variable or a field.
pub enum Owner {
    /// The globals.
    Globals,
    /// The frame's locals that have no slot.
    Locals,
    /// The dynamic fields of an object. If some class has a built-in field of the name, this is a class that has none.
    Object(Receiver, Option<ClassId>),
}

/// A reference to an object.
#[derive(Clone, Copy)]
pub enum Receiver {
    /// An id, or a short name.
    Value(Input),
    /// A bare word.
    Named(PinnedName),
}

/// How an entry is found in its table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// The stem is at this position, and an element is in the dense part of its array.
    At(u32),
    /// The table is searched if that position is wrong.
    Search(u32),
}

/// A call, whose arguments are in consecutive slots.
pub struct Call {
    /// Where the function is looked up.
    pub callee: Callee,
    /// The slot of the first argument, where the callee's frame starts.
    pub arguments: u32,
    /// The number of arguments, including a receiver.
    pub count: u32,
    /// The slot that receives the result.
    pub dst: u32,
    /// The conversion of the result.
    pub convert: Convert,
    /// Whether the interpreter must make the call if an argument is a wide integer.
    pub narrows_ints: bool,
    /// The results, before they were converted.
    pub result: Seen,
}

/// Where the function of a call is looked up.
#[derive(Clone, Copy)]
pub enum Callee {
    /// From this namespace on.
    From(NamespaceId),
    /// From the namespace of an object. The flag says whether the first argument is then replaced by the id.
    Method(Receiver, bool),
}

/// A built-in whose common case machine code runs itself.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Intrinsic {
    IsObject,
    GetId,
    GetCount,
    /// The flag says whether the result is text.
    GetObject(bool),
    /// These work on 32-bit floats.
    Floor,
    Abs,
    Sqrt,
}

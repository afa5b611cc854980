//! The instructions and operands that the formats are made of.

use tscript_grammar::ast::{BinaryOp, UnaryOp};

/// The type in which an instruction consumes or produces a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    Float,
    Text,
    /// A variable's value, in whichever type it currently has.
    Copy,
    /// Any type, on a [value stack](super::Format::value_stack).
    Any,
}

impl Kind {
    /// Returns whether a value of this type can serve an instruction that takes `wanted`.
    pub(crate) fn fits(self, wanted: Kind) -> bool {
        self == wanted || self == Kind::Any || wanted == Kind::Any
    }
}

/// An opcode. [`Format::operands`](super::Format::operands) lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// An opcode that has a number, but that no compiler emits.
    Unused,
    Function,
    CreateObject,
    AddObject,
    EndObject,
    FinishObject,
    JumpUnless(Kind),
    /// The backward jump at the end of a loop. Compilers use this opcode for nothing else.
    JumpIf(Kind),
    /// Skips the right side of `&&` or `||`.
    ShortCircuit(BinaryOp),
    Jump,
    Return(Kind),
    ReturnNothing,
    /// A binary operator, with the type of its operands and the type of its result.
    Binary(BinaryOp, Kind, Kind),
    Unary(UnaryOp, Kind, Kind),
    Variable,
    VariableToWrite,
    Element,
    ElementToWrite,
    LoadVariable(Kind),
    SaveVariable(Kind),
    LoadLocal(Kind),
    SaveLocal(Kind),
    /// `%local++` as a statement.
    IncrementLocal,
    /// Sets the current object, to which the next field access or `->` applies.
    SetObject,
    /// Sets the current object to the object under construction.
    SetNewObject,
    Child,
    Field,
    FieldIndex,
    FieldType,
    LoadField(Kind),
    SaveField(Kind),
    Convert(Kind, Kind),
    Discard(Kind),
    Literal(Kind),
    Tagged,
    DocComment,
    Word,
    Call,
    /// Saves the current text on the engine's string stack, for a later `Join` or `PopText`.
    PushText,
    PushTextWithSeparator,
    PushIndex,
    PushTextToCompare,
    Join,
    PopText,
    CompareText,
    Argument(Kind),
    StartArguments,
    Assert,
    EachMember,
    EachWord,
    EachNext,
    EachEnd,
}

/// A word of code that follows an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    /// A name, which the table of names fills in. Some formats use two words for it.
    Name,
    Target,
    Number,
    /// A function's number of parameters, which is followed by their names.
    Parameters,
    /// A function's number of parameters and its number of registers, which are followed by each parameter's register.
    ParameterRegisters,
    /// The variable of a `foreach`: a 0 and the register of a local, or a 1 and the name of a global.
    RegisterOrName,
    /// A function's line number, shifted left by one. The low bit says whether the function has a body.
    FunctionLine,
    Line,
    IsDatablock,
    IsInternal,
    IsSingleton,
}

//! The layout of each version of the format. To support another version, add an entry to [`FORMATS`].

use tscript_grammar::ast::{BinaryOp, UnaryOp};

/// The type in which an instruction consumes or produces a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int,
    Float,
    Text,
    /// A variable's value, in whichever type it currently has.
    Copy,
}

/// An opcode. [`Format::operands`] lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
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
pub(super) enum Operand {
    /// A name, which the table of names fills in. Some formats use two words for it.
    Name,
    Target,
    Number,
    /// A function's number of parameters, which is followed by their names.
    Parameters,
    /// A function's line number, shifted left by one. The low bit says whether the function has a body.
    FunctionLine,
    Line,
    IsDatablock,
    IsInternal,
    IsSingleton,
}

/// A table of constants at the start of a file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Table {
    FileStrings,
    FileFloats,
    FunctionStrings,
    FunctionFloats,
}

/// A version of the format. 32-bit and 64-bit builds of an engine use the same layout.
#[derive(Debug)]
pub(crate) struct Format {
    pub(super) version: u32,
    pub(super) tables: [Table; 4],
    /// The opcodes in numerical order, as slices to concatenate.
    pub(super) opcodes: &'static [&'static [Op]],
    /// The number of words that a name takes in the code.
    pub(super) name_words: usize,
    function: &'static [Operand],
    object: &'static [Operand],
    /// Whether a float literal is rounded to `f32`.
    pub(super) narrow_floats: bool,
    /// The number of significant digits of a float literal that is compiled as text.
    pub(super) float_digits: usize,
    /// In a format that compiles all arguments and results as text, the largest whole number that means the same
    /// without its quotes. This is `None` in a format where they keep their static type.
    pub(super) max_unquoted_argument: Option<i32>,
    /// Whether the compiler has the defect that `&&` and `||` jump too short a distance over a right side that is an
    /// assignment or a bare word.
    pub(super) short_jumps: bool,
    /// The number of the first field type, and the names of the types in order.
    field_types: (u32, &'static [&'static str]),
}

use {Kind::*, Op::*, Operand::*, Table::*};

#[rustfmt::skip]
const TGE_1_0: Format = Format {
    version: 33,
    tables: [FileStrings, FileFloats, FunctionStrings, FunctionFloats],
    opcodes: &[
        &[Function, CreateObject, Unused, Unused, AddObject, EndObject],
        JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Field, FieldIndex],
        FIELDS, CONVERSIONS, LITERALS, &[Word, Call, Call, Unused],
        TEXT, &[StartArguments],
    ],
    name_words: 1,
    function: &[Name, Name, Name, Number, Target, Parameters],
    object: &[Name, IsDatablock, Target],
    narrow_floats: false,
    float_digits: 6,
    max_unquoted_argument: Some(i32::MAX),
    short_jumps: false,
    field_types: (0, &[]),
};

#[rustfmt::skip]
const TGE_1_4: Format = Format {
    version: 36,
    tables: [FileStrings, FunctionStrings, FileFloats, FunctionFloats],
    opcodes: &[
        &[Function, CreateObject, AddObject, EndObject],
        JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Field, FieldIndex],
        FIELDS, CONVERSIONS, LITERALS, &[Word, Call, Call],
        TEXT, &[StartArguments],
    ],
    narrow_floats: true,
    ..TGE_1_0
};

#[rustfmt::skip]
const GAME_BUILDER: Format = Format {
    version: 41,
    opcodes: &[
        &[Function, CreateObject, AddObject, EndObject],
        JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Child, Field, FieldIndex],
        FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
        TEXT, &[StartArguments],
    ],
    // The `Number` operand marks `newmsg`, which is read as `new`.
    object: &[Name, IsDatablock, IsInternal, Number, Target],
    float_digits: 9,
    ..TGE_1_4
};

#[rustfmt::skip]
const T3D_1: Format = Format {
    version: 46,
    opcodes: &[
        &[Function, CreateObject, AddObject, EndObject, FinishObject],
        JUMPS, &[ReturnNothing], OPERATORS, VARIABLES, SAVES,
        &[SetObject, SetNewObject, Child, Field, FieldIndex, FieldType],
        FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
        TEXT, &[StartArguments], ASSERT_AND_FOREACH,
    ],
    function: &[Name, Name, Name, FunctionLine, Target, Parameters],
    object: &[Name, IsDatablock, IsInternal, IsSingleton, Line, Target],
    // This engine passes an integer through `f32`, which is exact only up to 2^24.
    max_unquoted_argument: Some(1 << 24),
    ..TGE_1_4
};

#[rustfmt::skip]
const T3D_3_6: Format = Format { version: 47, name_words: 2, short_jumps: true, ..T3D_1 };

#[rustfmt::skip]
pub(super) const FORMATS: [&Format; 8] = [
    &TGE_1_0,
    &TGE_1_4,
    &GAME_BUILDER,
    &Format { version: 43, ..GAME_BUILDER },
    &Format { version: 44, name_words: 2, ..GAME_BUILDER },
    &T3D_1,
    &T3D_3_6,
    &Format {
        version: 48,
        opcodes: &[
            &[Function, CreateObject, AddObject, EndObject, FinishObject],
            JUMPS, &[ReturnNothing, Return(Float), Return(Int)],
            OPERATORS, VARIABLES, &[LoadVariable(Copy)], SAVES, &[SaveVariable(Copy)],
            &[SetObject, SetNewObject, Child, Field, FieldIndex, FieldType],
            FIELDS, CONVERSIONS, &[Discard(Copy)], LITERALS, &[DocComment, Word, Call, Call],
            TEXT, &[Argument(Int), Argument(Float), Unused, StartArguments], ASSERT_AND_FOREACH,
        ],
        max_unquoted_argument: None,
        field_types: (267, FIELD_TYPES),
        ..T3D_3_6
    },
];

/// An engine numbers its types at startup. These types have the same order in every build, but the first number depends
/// on what else is linked. In the build that compiled the fixtures, the first number is 267.
#[rustfmt::skip]
const FIELD_TYPES: &[&str] = &[
    "TypeString", "TypeCaseString", "TypeRealString", "TypeCommand", "TypeFilename",
    "TypeStringFilename", "TypePrefabFilename", "TypeImageFilename", "TypeShapeFilename", "TypeS8",
    "TypeS32", "TypeS32Vector", "TypeF32", "TypeF32Vector", "TypeBool", "TypeBoolVector",
    "TypeFlag", "TypeColorF", "TypeColorI", "TypeSimObjectPtr", "TypeSimObjectName", "TypeName",
    "TypeParticleParameterString", "TypeMaterialName", "TypeTerrainMaterialIndex",
    "TypeTerrainMaterialName", "TypeCubemapName", "TypeRectUV", "TypeUUID", "TypePID",
];

// Sequences of opcodes that are consecutive in every version.

#[rustfmt::skip]
const JUMPS: &[Op] = &[
    JumpUnless(Float), JumpUnless(Int), JumpIf(Float), JumpIf(Int),
    ShortCircuit(BinaryOp::And), ShortCircuit(BinaryOp::Or), Jump, Return(Text),
];

#[rustfmt::skip]
const OPERATORS: &[Op] = {
    use {BinaryOp::*, UnaryOp::*};
    &[
        Binary(Eq, Float, Int), Binary(Gt, Float, Int), Binary(Ge, Float, Int),
        Binary(Lt, Float, Int), Binary(Le, Float, Int), Binary(Ne, Float, Int),
        Binary(BitXor, Int, Int), Binary(Rem, Int, Int),
        Binary(BitAnd, Int, Int), Binary(BitOr, Int, Int),
        Unary(Not, Int, Int), Unary(Not, Float, Int), Unary(Complement, Int, Int),
        Binary(Shr, Int, Int), Binary(Shl, Int, Int), Unused, Unused,
        Binary(Add, Float, Float), Binary(Sub, Float, Float),
        Binary(Mul, Float, Float), Binary(Div, Float, Float), Unary(Negate, Float, Float),
    ]
};

#[rustfmt::skip]
const VARIABLES: &[Op] = &[
    Variable, VariableToWrite, Element, ElementToWrite,
    LoadVariable(Int), LoadVariable(Float), LoadVariable(Text),
];

const SAVES: &[Op] = &[SaveVariable(Int), SaveVariable(Float), SaveVariable(Text)];

#[rustfmt::skip]
const FIELDS: &[Op] = &[
    LoadField(Int), LoadField(Float), LoadField(Text),
    SaveField(Int), SaveField(Float), SaveField(Text),
];

#[rustfmt::skip]
const CONVERSIONS: &[Op] = &[
    Convert(Text, Int), Convert(Text, Float), Discard(Text),
    Convert(Float, Int), Convert(Float, Text), Discard(Float),
    Convert(Int, Float), Convert(Int, Text), Discard(Int),
];

const LITERALS: &[Op] = &[Literal(Int), Literal(Float), Tagged, Literal(Text)];

#[rustfmt::skip]
const TEXT: &[Op] = &[
    PushText, PushTextWithSeparator, PushIndex, PushTextToCompare, Join, PopText, CompareText, Argument(Text),
];

const ASSERT_AND_FOREACH: &[Op] = &[Assert, Unused, EachMember, EachWord, EachNext, EachEnd];

impl Format {
    pub(super) fn of(version: u32) -> Option<&'static Self> {
        FORMATS.into_iter().find(|format| format.version == version)
    }

    pub(super) fn operands(&self, op: Op) -> &'static [Operand] {
        match op {
            Function => self.function,
            CreateObject => self.object,
            JumpUnless(_) | JumpIf(_) | ShortCircuit(_) | Jump | EachNext => &[Target],
            Variable | VariableToWrite | Field | Word => &[Name],
            AddObject | EndObject | Child | FieldType | PushTextWithSeparator => &[Number],
            Literal(_) | Tagged | DocComment | Assert => &[Number],
            Call => &[Name, Name, Number],
            EachMember | EachWord => &[Name, Target],
            _ => &[],
        }
    }

    pub(super) fn field_type(&self, number: u32) -> Option<&'static str> {
        let (first, names) = self.field_types;
        names.get(number.checked_sub(first)? as usize).copied()
    }

    /// Returns the number of words that `operand` takes.
    pub(super) fn width(&self, operand: Operand) -> usize {
        if operand == Name { self.name_words } else { 1 }
    }
}

/// Returns the engine that most likely wrote a version, whether or not that version is supported.
pub(super) fn engine_of(version: u32) -> &'static str {
    match version {
        ..=32 => "an early Torque Game Engine",
        33 => "Torque Game Engine 1.0 to 1.3",
        34..=36 => "Torque Game Engine 1.4 or 1.5",
        37..=42 => "Torque Game Builder or Torque Game Engine Advanced",
        43 => "iTorque 2D or Torque2D 2.0",
        44 => "Torque2D 2 to 4",
        45 => "Torque Game Engine Advanced 1.7 or 1.8",
        46 => "Torque3D 1.0 to 3.5",
        47 => "Torque3D 3.6",
        48 => "Torque3D 3.7 to 3.10",
        49 | 50 => "Torque3D 4",
        174 => "Tribes 2",
        90 | 190 | 210 => "Blockland",
        _ => "a game that changed its engine's format number",
    }
}

//! What each version of the format looks like. A new version is one more entry of [`FORMATS`].

use tscript_grammar::ast::{BinaryOp, UnaryOp};

/// The form in which an instruction takes or leaves a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int,
    Float,
    Text,
    /// A variable's value in whichever form it has.
    Copy,
}

/// An instruction. Its operands are listed by [`Format::operands`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    /// Has a number, but no compiler writes it.
    Unused,
    Function,
    CreateObject,
    AddObject,
    EndObject,
    FinishObject,
    JumpUnless(Kind),
    /// Only ever the jump back at the end of a loop.
    JumpIf(Kind),
    /// Skips the right side of `&&` or `||`.
    ShortCircuit(BinaryOp),
    Jump,
    Return(Kind),
    ReturnNothing,
    /// An operator, the form of its operands, and that of its result.
    Binary(BinaryOp, Kind, Kind),
    Unary(UnaryOp, Kind, Kind),
    Variable,
    VariableToWrite,
    Element,
    ElementToWrite,
    LoadVariable(Kind),
    SaveVariable(Kind),
    /// Makes a value the object of the field or `->` that follows.
    Owner,
    /// Makes the object under construction the owner.
    NewOwner,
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
    /// Sets text aside, to be joined to later text or taken back.
    Hold,
    HoldWithSeparator,
    HoldIndex,
    HoldToCompare,
    Join,
    TakeBack,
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
    /// Filled in from the table of names; it may take two words.
    Name,
    Target,
    Number,
    /// A function's number of parameters. That many names follow.
    Parameters,
    /// A function's line, above a bit that says whether it has a body.
    FunctionLine,
    Line,
    IsDatablock,
    IsInternal,
    IsSingleton,
}

/// One of the tables of constants that open a file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Table {
    FileStrings,
    FileFloats,
    FunctionStrings,
    FunctionFloats,
}

/// A version of the format. Builds for 32 and for 64 bits have the same layout.
#[derive(Debug)]
pub(crate) struct Format {
    pub(super) version: u32,
    pub(super) tables: [Table; 4],
    /// The instructions in the order of their numbers.
    pub(super) opcodes: &'static [&'static [Op]],
    /// The words that a name takes in the code.
    pub(super) name_words: usize,
    function: &'static [Operand],
    object: &'static [Operand],
    /// Whether a float literal is rounded to `f32`.
    pub(super) narrow_floats: bool,
    /// The digits of a float literal that is compiled as text.
    pub(super) float_digits: usize,
    /// Where all arguments and results are compiled as text, the largest whole number that means
    /// the same without its quotes. `None` where they keep their static type.
    pub(super) plain_arguments: Option<i32>,
    /// Whether `&&` and `||` jump too short over a right side that is an assignment or a word.
    pub(super) short_jumps: bool,
    /// The names of field types, and the number of the first.
    field_types: (u32, &'static [&'static str]),
}

use {Kind::*, Op::*, Operand::*, Table::*};

#[rustfmt::skip]
const TGE_1_0: Format = Format {
    version: 33,
    tables: [FileStrings, FileFloats, FunctionStrings, FunctionFloats],
    opcodes: &[
        &[Function, CreateObject, Unused, Unused, AddObject, EndObject],
        JUMPS, OPERATORS, VARIABLES, SAVES, &[Owner, NewOwner, Field, FieldIndex],
        FIELDS, CONVERSIONS, LITERALS, &[Word, Call, Call, Unused],
        TEXT, &[StartArguments],
    ],
    name_words: 1,
    function: &[Name, Name, Name, Number, Target, Parameters],
    object: &[Name, IsDatablock, Target],
    narrow_floats: false,
    float_digits: 6,
    plain_arguments: Some(i32::MAX),
    short_jumps: false,
    field_types: (0, &[]),
};

#[rustfmt::skip]
const TGE_1_4: Format = Format {
    version: 36,
    tables: [FileStrings, FunctionStrings, FileFloats, FunctionFloats],
    opcodes: &[
        &[Function, CreateObject, AddObject, EndObject],
        JUMPS, OPERATORS, VARIABLES, SAVES, &[Owner, NewOwner, Field, FieldIndex],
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
        JUMPS, OPERATORS, VARIABLES, SAVES, &[Owner, NewOwner, Child, Field, FieldIndex],
        FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
        TEXT, &[StartArguments],
    ],
    // The plain number marks `newmsg`, which is read as `new`.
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
        &[Owner, NewOwner, Child, Field, FieldIndex, FieldType],
        FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
        TEXT, &[StartArguments], ASSERT_AND_FOREACH,
    ],
    function: &[Name, Name, Name, FunctionLine, Target, Parameters],
    object: &[Name, IsDatablock, IsInternal, IsSingleton, Line, Target],
    // The dialect passes an int through `f32`.
    plain_arguments: Some(1 << 24),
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
            &[Owner, NewOwner, Child, Field, FieldIndex, FieldType],
            FIELDS, CONVERSIONS, &[Discard(Copy)], LITERALS, &[DocComment, Word, Call, Call],
            TEXT, &[Argument(Int), Argument(Float), Unused, StartArguments], ASSERT_AND_FOREACH,
        ],
        plain_arguments: None,
        field_types: (267, FIELD_TYPES),
        ..T3D_3_6
    },
];

/// Types are numbered as a program starts, so these keep their order in every build, but where
/// they begin depends on what else is linked. The fixtures' build begins at 267.
#[rustfmt::skip]
const FIELD_TYPES: &[&str] = &[
    "TypeString", "TypeCaseString", "TypeRealString", "TypeCommand", "TypeFilename",
    "TypeStringFilename", "TypePrefabFilename", "TypeImageFilename", "TypeShapeFilename", "TypeS8",
    "TypeS32", "TypeS32Vector", "TypeF32", "TypeF32Vector", "TypeBool", "TypeBoolVector",
    "TypeFlag", "TypeColorF", "TypeColorI", "TypeSimObjectPtr", "TypeSimObjectName", "TypeName",
    "TypeParticleParameterString", "TypeMaterialName", "TypeTerrainMaterialIndex",
    "TypeTerrainMaterialName", "TypeCubemapName", "TypeRectUV", "TypeUUID", "TypePID",
];

// Runs of instructions that every version keeps together.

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
    Hold, HoldWithSeparator, HoldIndex, HoldToCompare, Join, TakeBack, CompareText, Argument(Text),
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
            AddObject | EndObject | Child | FieldType | HoldWithSeparator => &[Number],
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

    /// The words of code that `operand` takes.
    pub(super) fn width(&self, operand: Operand) -> usize {
        if operand == Name { self.name_words } else { 1 }
    }
}

/// The engine that most likely wrote a version, whether or not it can be read.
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

//! The opcodes of each format in numerical order, as slices to concatenate.

use tscript_grammar::ast::{BinaryOp::*, UnaryOp::*};

// `BinaryOp` has a `Join` too.
use super::Op::Join;
use super::{Kind::*, Op, Op::*};

pub(crate) type Opcodes = &'static [&'static [Op]];

#[rustfmt::skip]
pub(super) const TGE_1_0: Opcodes = &[
    &[Function, CreateObject, Unused, Unused, AddObject, EndObject],
    JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Field, FieldIndex],
    FIELDS, CONVERSIONS, LITERALS, &[Word, Call, Call, Unused],
    TEXT, &[StartArguments],
];

#[rustfmt::skip]
pub(super) const TGE_1_4: Opcodes = &[
    &[Function, CreateObject, AddObject, EndObject],
    JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Field, FieldIndex],
    FIELDS, CONVERSIONS, LITERALS, &[Word, Call, Call],
    TEXT, &[StartArguments],
];

#[rustfmt::skip]
pub(super) const GAME_BUILDER: Opcodes = &[
    &[Function, CreateObject, AddObject, EndObject],
    JUMPS, OPERATORS, VARIABLES, SAVES, &[SetObject, SetNewObject, Child, Field, FieldIndex],
    FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
    TEXT, &[StartArguments],
];

#[rustfmt::skip]
pub(super) const T3D_1: Opcodes = &[
    &[Function, CreateObject, AddObject, EndObject, FinishObject],
    JUMPS, &[ReturnNothing], OPERATORS, VARIABLES, SAVES,
    &[SetObject, SetNewObject, Child, Field, FieldIndex, FieldType],
    FIELDS, CONVERSIONS, LITERALS, &[DocComment, Word, Call, Call],
    TEXT, &[StartArguments], ASSERT_AND_FOREACH,
];

#[rustfmt::skip]
pub(super) const T3D_3_7: Opcodes = &[
    &[Function, CreateObject, AddObject, EndObject, FinishObject],
    JUMPS, &[ReturnNothing, Return(Float), Return(Int)],
    OPERATORS, VARIABLES, &[LoadVariable(Copy)], SAVES, &[SaveVariable(Copy)],
    &[SetObject, SetNewObject, Child, Field, FieldIndex, FieldType],
    FIELDS, CONVERSIONS, &[Discard(Copy)], LITERALS, &[DocComment, Word, Call, Call],
    TEXT, &[Argument(Int), Argument(Float), Unused, StartArguments], ASSERT_AND_FOREACH,
];

#[rustfmt::skip]
pub(super) const T3D_4: Opcodes = &[
    &[Function, CreateObject, AddObject, EndObject, FinishObject],
    JUMPS, &[ReturnNothing, Return(Float), Return(Int)],
    OPERATORS, &[IncrementLocal], VARIABLES, SAVES,
    &[LoadLocal(Int), LoadLocal(Float), LoadLocal(Text), SaveLocal(Int), SaveLocal(Float), SaveLocal(Text)],
    &[SetObject, SetNewObject, Child, Field, FieldIndex, FieldType],
    FIELDS, &[Discard(Any)], LITERALS, &[DocComment, Word, Call],
    &[PushTextWithSeparator, Join, Unused, CompareText, Argument(Any), StartArguments], ASSERT_AND_FOREACH,
];

// Blockland shuffles the opcodes of format 33 differently in each release. Each line below holds four.

#[rustfmt::skip]
pub(super) const BLOCKLAND_20: Opcodes = &[&[
    LoadVariable(Text), LoadVariable(Float), SaveField(Float), LoadField(Float),
    Convert(Int, Float), PushTextToCompare, Convert(Int, Text), Discard(Int),
    Unused, AddObject, Unused, Call,
    Convert(Float, Int), Convert(Float, Text), Unused, LoadVariable(Int),
    SaveVariable(Text), JumpUnless(Int), SaveVariable(Float), PushTextWithSeparator,
    PopText, PushText, Binary(Le, Float, Int), Field,
    FieldIndex, ShortCircuit(Or), JumpIf(Float), Jump,
    Unused, Binary(BitOr, Int, Int), Binary(Shl, Int, Int), Binary(Shr, Int, Int),
    Discard(Text), CompareText, Convert(Text, Int), SetObject,
    StartArguments, Join, SaveField(Int), Call,
    Binary(Rem, Int, Int), LoadField(Int), JumpUnless(Float), JumpIf(Int),
    SaveVariable(Int), Binary(Sub, Float, Float), Binary(Mul, Float, Float), Binary(Div, Float, Float),
    Unary(Negate, Float, Float), Binary(Eq, Float, Int), Binary(Gt, Float, Int), Binary(Ne, Float, Int),
    Unused, Literal(Int), Literal(Float), Word,
    Tagged, Literal(Text), Convert(Text, Float), EndObject,
], BLOCKLAND_FROM_60];

#[rustfmt::skip]
pub(super) const BLOCKLAND_21: Opcodes = &[&[
    Convert(Int, Float), PushTextToCompare, Convert(Int, Text), Discard(Int),
    Unused, AddObject, Unused, Call,
    Convert(Float, Int), Convert(Float, Text), Unused, LoadVariable(Int),
    SaveVariable(Text), JumpUnless(Int), SaveVariable(Float), Literal(Int),
    Literal(Float), Word, Tagged, Literal(Text),
    PushTextWithSeparator, PopText, PushText, Binary(Le, Float, Int),
    Field, FieldIndex, ShortCircuit(Or), JumpIf(Float),
    Jump, Binary(BitOr, Int, Int), Binary(Shl, Int, Int), Binary(Shr, Int, Int),
    Discard(Text), CompareText, Binary(Eq, Float, Int), Binary(Gt, Float, Int),
    Binary(Ne, Float, Int), Unused, Convert(Text, Int), SetObject,
    StartArguments, Join, SaveField(Int), Call,
    LoadVariable(Text), LoadVariable(Float), SaveField(Float), LoadField(Float),
    Binary(Rem, Int, Int), LoadField(Int), JumpUnless(Float), JumpIf(Int),
    SaveVariable(Int), Binary(Sub, Float, Float), Binary(Mul, Float, Float), Binary(Div, Float, Float),
    Unary(Negate, Float, Float), Unused, Convert(Text, Float), EndObject,
], BLOCKLAND_FROM_60];

#[rustfmt::skip]
const BLOCKLAND_FROM_60: &[Op] = &[
    Binary(Lt, Float, Int), Unused, VariableToWrite, SetNewObject,
    Unary(Not, Int, Int), Unary(Not, Float, Int), Variable, Element,
    Binary(Add, Float, Float), ElementToWrite, ShortCircuit(And), Unused,
    Return(Text), Binary(BitXor, Int, Int), Binary(Ge, Float, Int), LoadField(Text),
    SaveField(Text), Binary(BitAnd, Int, Int), Unary(Complement, Int, Int), PushIndex,
    Argument(Text), Discard(Float), CreateObject, Function,
];

// Sequences of opcodes that are consecutive in every other format.

#[rustfmt::skip]
const JUMPS: &[Op] = &[
    JumpUnless(Float), JumpUnless(Int), JumpIf(Float), JumpIf(Int),
    ShortCircuit(And), ShortCircuit(Or), Jump, Return(Text),
];

#[rustfmt::skip]
const OPERATORS: &[Op] = &[
    Binary(Eq, Float, Int), Binary(Gt, Float, Int), Binary(Ge, Float, Int),
    Binary(Lt, Float, Int), Binary(Le, Float, Int), Binary(Ne, Float, Int),
    Binary(BitXor, Int, Int), Binary(Rem, Int, Int),
    Binary(BitAnd, Int, Int), Binary(BitOr, Int, Int),
    Unary(Not, Int, Int), Unary(Not, Float, Int), Unary(Complement, Int, Int),
    Binary(Shr, Int, Int), Binary(Shl, Int, Int), Unused, Unused,
    Binary(Add, Float, Float), Binary(Sub, Float, Float),
    Binary(Mul, Float, Float), Binary(Div, Float, Float), Unary(Negate, Float, Float),
];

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

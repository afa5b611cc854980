//! The layout of each version of the format. To support another version, add an entry to [`FORMATS`].

mod field_types;
mod op;
mod opcodes;

use tscript_engines::{Engine, Rules};

use field_types::FieldTypes;
pub(super) use op::{Kind, Op, Operand};

/// A table at the start of a file.
#[derive(Clone, Copy, Debug)]
pub(super) enum Table {
    FileStrings,
    FileFloats,
    FunctionStrings,
    FunctionFloats,
    /// The names of each function's registers.
    Registers,
}

/// The way in which a call finds its function.
#[derive(Clone, Copy, Debug)]
pub(super) enum CallStyle {
    /// By name, and by namespace if the call has one.
    Named,
    Method,
    Parent,
}

/// A version of the format. 32-bit and 64-bit builds of an engine use the same layout.
#[derive(Debug)]
pub(crate) struct Format {
    pub(super) version: u32,
    pub(super) tables: &'static [Table],
    /// The key that the tables of strings are XORed with, repeated to their length. It is empty if they are plain.
    pub(super) string_key: &'static [u8],
    pub(super) opcodes: opcodes::Opcodes,
    /// The instruction that ends a file.
    pub(super) last_op: Op,
    /// The numbers of `last_op` in builds that added opcodes and kept the format's number.
    pub(super) renumbered_last_ops: &'static [u32],
    /// Whether the engine keeps all values on one stack, and converts an operand when it uses it. The code then has no
    /// instructions to convert a value or to save a text, and pops the operands of an access explicitly. Other engines
    /// have a stack for each type.
    pub(super) value_stack: bool,
    /// The number of words that a name takes in the code.
    pub(super) name_words: usize,
    function: &'static [Operand],
    object: &'static [Operand],
    foreach: &'static [Operand],
    start_arguments: &'static [Operand],
    /// The styles of call, in numerical order.
    pub(super) call_styles: &'static [CallStyle],
    /// In a format that compiles all arguments and results as text, the largest whole number that means the same
    /// without its quotes. This is `None` in a format where they keep their static type.
    pub(super) max_unquoted_argument: Option<i32>,
    /// Whether the compiler has the defect that `&&` and `||` jump too short a distance over a right side that is an
    /// assignment or a bare word.
    pub(super) short_jumps: bool,
    field_types: FieldTypes,
}

use {CallStyle::*, Op::*, Operand::*, Table::*};

const TGE_1_0: Format = Format {
    version: 33,
    tables: &[FileStrings, FileFloats, FunctionStrings, FunctionFloats],
    string_key: b"",
    opcodes: opcodes::TGE_1_0,
    last_op: Return(Kind::Text),
    renumbered_last_ops: &[],
    value_stack: false,
    name_words: 1,
    function: &[Name, Name, Name, Number, Target, Parameters],
    object: &[Name, IsDatablock, Target],
    foreach: &[Name, Target],
    start_arguments: &[],
    call_styles: &[Named, Method, Parent],
    max_unquoted_argument: Some(i32::MAX),
    short_jumps: false,
    field_types: FieldTypes::NONE,
};

const TGE_1_4: Format = Format {
    version: 36,
    tables: &[FileStrings, FunctionStrings, FileFloats, FunctionFloats],
    opcodes: opcodes::TGE_1_4,
    ..TGE_1_0
};

const GAME_BUILDER: Format = Format {
    version: 41,
    opcodes: opcodes::GAME_BUILDER,
    // The `Number` operand marks `newmsg`, which is read as `new`.
    object: &[Name, IsDatablock, IsInternal, Number, Target],
    ..TGE_1_4
};

const T3D_1: Format = Format {
    version: 46,
    opcodes: opcodes::T3D_1,
    function: &[Name, Name, Name, FunctionLine, Target, Parameters],
    object: &[Name, IsDatablock, IsInternal, IsSingleton, Line, Target],
    // This engine passes an integer through `f32`, which is exact only up to 2^24.
    max_unquoted_argument: Some(1 << 24),
    ..TGE_1_4
};

const T3D_3_6: Format = Format { version: 47, name_words: 2, short_jumps: true, ..T3D_1 };

const T3D_3_7: Format = Format {
    version: 48,
    opcodes: opcodes::T3D_3_7,
    max_unquoted_argument: None,
    field_types: FieldTypes::T3D_3,
    ..T3D_3_6
};

const T3D_4: Format = Format {
    version: 50,
    tables: &[FileStrings, FunctionStrings, FileFloats, FunctionFloats, Registers],
    opcodes: opcodes::T3D_4,
    last_op: ReturnNothing,
    // After release 4.0.3, the development branch added a jump that tests text, and then an opcode for default arguments.
    renumbered_last_ops: &[14, 15],
    value_stack: true,
    function: &[Name, Name, Name, FunctionLine, Target, ParameterRegisters],
    foreach: &[RegisterOrName, Target],
    start_arguments: &[Number],
    call_styles: &[Named, Named, Method, Parent],
    field_types: FieldTypes::T3D_4,
    ..T3D_3_7
};

const BLOCKLAND_20: Format =
    Format { version: 190, string_key: b"cl3buotro", opcodes: opcodes::BLOCKLAND_20, ..TGE_1_0 };

/// The number with which Torque Game Builder 1.7.4 starts a file, in place of 41.
const GAME_BUILDER_MAGIC: u32 = 0xDECA_FB84;

pub(super) const FORMATS: &[Format] = &[
    TGE_1_0,
    TGE_1_4,
    GAME_BUILDER,
    Format { version: 43, ..GAME_BUILDER },
    Format { version: 44, name_words: 2, ..GAME_BUILDER },
    T3D_1,
    T3D_3_6,
    T3D_3_7,
    T3D_4,
    Format { version: 174, ..TGE_1_0 },
    BLOCKLAND_20,
    Format { version: 210, opcodes: opcodes::BLOCKLAND_21, ..BLOCKLAND_20 },
    Format { version: GAME_BUILDER_MAGIC, ..GAME_BUILDER },
];

impl Format {
    pub(super) fn of(version: u32) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.version == version)
    }

    /// Returns the rules of the dialect in which the format's scripts run.
    pub(super) fn rules(&self) -> &'static Rules {
        Rules::of(Engine::of_dso(&self.version.to_le_bytes()).unwrap_or_default())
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
            LoadLocal(_) | SaveLocal(_) | IncrementLocal => &[Number],
            EachMember | EachWord => self.foreach,
            StartArguments => self.start_arguments,
            _ => &[],
        }
    }

    pub(super) fn field_type(&self, number: u32) -> Option<&'static str> {
        self.field_types.name(number)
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
        49 => "a preview of Torque3D 4",
        50 => "Torque3D 4",
        174 => "Tribes 2",
        90 => "Blockland v1",
        190 => "Blockland v20",
        210 => "Blockland v21",
        GAME_BUILDER_MAGIC => "Torque Game Builder 1.7.4",
        _ => "a game that changed its engine's format number",
    }
}

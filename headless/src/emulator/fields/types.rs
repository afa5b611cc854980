//! The types of built-in fields. The engine parses what a script writes, so a field reads back in its type's own form.

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

use tscript::{FieldWrite, Result, Value};
use tscript_engines::Dimensions;

use super::colors::StockColors;
use super::{FieldTables, NO_DATABLOCK, float_words, int_words};
use crate::api::EngineField;
use crate::emulator::geometry::Rotation;
use crate::emulator::ticks::TICK_MS;
use crate::emulator::{Emulator, scan};
use crate::export::has_path_prefix;

/// The most numbers that a point or a rectangle has.
const MAX_COMPONENTS: usize = 6;
/// The mass of a shape that is given none.
const MIN_MASS: f32 = 0.01;
/// The longest life of a projectile.
const MAX_TICKS: i32 = 4095;

pub(super) enum FieldType {
    Bool,
    Int,
    Float,
    /// A point or a rectangle of this many whole numbers. Those that a write lacks keep their values.
    Ints(usize),
    /// The same with fractions.
    Floats(usize),
    /// Three numbers. Those that a write lacks are 0.
    Position,
    /// An axis, and an angle in degrees.
    Rotation,
    /// A corner and three edges.
    Polyhedron,
    ColorFractions(Rc<StockColors>),
    ColorBytes(Rc<StockColors>),
    /// One of these names. Any other text gives the first.
    Enum(Rc<[&'static str]>),
    /// A file's name. One that is relative to the script or to its mod is expanded.
    File,
    /// A datablock of this class, or else nothing.
    Datablock(Cow<'static, str>),
    /// The datablock of a game object. The world checks and converts it, and warns of a name that it refuses.
    OwnDatablock,
    Mass,
    /// Milliseconds, which are kept in whole ticks.
    Ticks,
}

impl FieldType {
    /// Returns the type of a field of `class`, or `None` if the field keeps any text.
    pub(super) fn of(emulator: &Emulator, tables: &FieldTables, class: &str, field: &EngineField) -> Option<Self> {
        let is_a = |base: &str| emulator.api.lineage(class).any(|own| own == base);
        let name = field.type_name.strip_prefix("Type").unwrap_or(&field.type_name);
        Some(match (name, &*field.name) {
            (_, "dataBlock") if is_a("GameBase") && emulator.rules.game.dimensions == Dimensions::Three => {
                Self::OwnDatablock
            }
            (_, "mass") if is_a("ShapeBaseData") => Self::Mass,
            (_, "lifetime" | "armingDelay" | "fadeDelay") if is_a("ProjectileData") => Self::Ticks,
            ("Bool" | "bool", _) => Self::Bool,
            ("S32" | "S8" | "int", _) => Self::Int,
            ("F32" | "float", _) => Self::Float,
            ("Point2I", _) => Self::Ints(2),
            ("RectI" | "RectSpacingI", _) => Self::Ints(4),
            ("Point2F", _) => Self::Floats(2),
            ("Point3F", _) => Self::Floats(3),
            ("RectF" | "RectUV", _) => Self::Floats(4),
            ("Box3F", _) => Self::Floats(6),
            ("MatrixPosition", _) => Self::Position,
            ("MatrixRotation", _) => Self::Rotation,
            ("TriggerPolyhedron", _) => Self::Polyhedron,
            ("ColorF", _) => Self::ColorFractions(Rc::clone(&tables.colors)),
            ("ColorI", _) => Self::ColorBytes(Rc::clone(&tables.colors)),
            _ if name.ends_with("Filename") || name == "filename" => Self::File,
            _ => match tables.enums.get(&*field.type_name) {
                Some(values) => Self::Enum(Rc::clone(values)),
                None => Self::Datablock(datablock_class(emulator, name)?),
            },
        })
    }

    /// Returns the value of a field of numbers that nothing has set.
    pub(super) fn zero(&self) -> Option<String> {
        match self {
            Self::Bool | Self::Int | Self::Float | Self::Mass | Self::Ticks => Some("0".into()),
            Self::Ints(count) | Self::Floats(count) => Some(vec!["0"; *count].join(" ")),
            Self::Position => Some("0 0 0".into()),
            Self::Rotation => Some("1 0 0 0".into()),
            _ => None,
        }
    }

    /// Returns whether a default is a value of this type. If it is not, the engine has its own accessors for the
    /// field, such as for a list of layers that it declares as a number.
    pub(super) fn fits(&self, default: &str) -> bool {
        let words = default.split_whitespace().count();
        let count = scan::floats(default.as_bytes(), &mut [0.0; MAX_COMPONENTS + 1]);
        match self {
            Self::Int | Self::Float => words == 1 && count == 1,
            Self::Ints(wanted) | Self::Floats(wanted) => words == *wanted && count == *wanted,
            Self::Enum(values) => default.is_empty() || values.contains(&default),
            _ => true,
        }
    }

    /// `words` joins the numbers of a field that the engine keeps as they are written.
    pub(super) fn convert(&self, write: &FieldWrite, words: fn(&[f32]) -> Value) -> Result<Value> {
        let (value, old) = (write.value(), write.old_value());
        let text = &*value.as_bytes();
        Ok(match self {
            Self::Bool => value.as_bool().into(),
            Self::Int => int(text).into(),
            Self::Float => words(&[value.as_f32()]),
            Self::Mass => words(&[Some(value.as_f32()).filter(|mass| *mass > 0.0).unwrap_or(MIN_MASS)]),
            Self::Ticks => ((int(text) / TICK_MS as i32).clamp(0, MAX_TICKS) * TICK_MS as i32).into(),
            Self::Ints(count) => int_words(&over(&old, text, scan::ints)[..*count]),
            Self::Floats(count) => words(&over(&old, text, scan::floats)[..*count]),
            Self::Position => words(&scan::floats_or(text, [0.0; 3])),
            Self::Rotation => float_words(&Rotation::of_field(text).to_field()),
            Self::Polyhedron => polyhedron(text).unwrap_or(old),
            Self::ColorFractions(colors) => colors.fractions(text),
            Self::ColorBytes(colors) => colors.bytes(text),
            Self::Enum(values) => {
                let named = values.iter().find(|name| name.as_bytes().eq_ignore_ascii_case(text));
                named.or(values.first()).copied().into()
            }
            Self::File if has_path_prefix(text) => write.path().map_or_else(|_| value.clone(), Value::from),
            Self::OwnDatablock if text.is_empty() => NO_DATABLOCK.into(),
            Self::File | Self::OwnDatablock => value.clone(),
            Self::Datablock(class) => write.object(class).map(|object| write.name_or_id(object)).into(),
        })
    }
}

/// Returns the class of datablocks that a type such as `ProjectileData` or `ProjectileDataPtr` refers to.
fn datablock_class(emulator: &Emulator, type_name: &str) -> Option<Cow<'static, str>> {
    let class = &emulator.stock.class(type_name.strip_suffix("Ptr").unwrap_or(type_name))?.name;
    // Games give sounds as objects of several classes, and by file name.
    (class.ends_with("Data") && emulator.stock.lineage(class).any(|base| base == "SimDataBlock")).then(|| class.clone())
}

fn int(text: &[u8]) -> i32 {
    let mut number = [0];
    scan::ints(text, &mut number);
    number[0]
}

/// Reads the numbers of `old`, and then those of `text` over them.
fn over<T: Copy + Default>(old: &Value, text: &[u8], read: fn(&[u8], &mut [T]) -> usize) -> [T; MAX_COMPONENTS] {
    let mut numbers = [T::default(); MAX_COMPONENTS];
    read(&old.as_bytes(), &mut numbers);
    read(text, &mut numbers);
    numbers
}

fn polyhedron(text: &[u8]) -> Option<Value> {
    let (mut numbers, mut words) = ([0.0; 12], String::new());
    (scan::floats(text, &mut numbers) == numbers.len()).then(|| {
        numbers.iter().for_each(|number| _ = write!(words, "{number:.7} "));
        words.trim_end().into()
    })
}

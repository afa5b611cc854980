//! What an export knows about a class: its role, and the spelling and the kind of each of its fields.

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{FieldInfo, Interpreter, Object};

use super::kinds::FieldKind;
use super::records::one_line;
use crate::api::EngineField;
use crate::emulator::{Emulator, parent_of};
use crate::key;

/// The classes of objects that datablocks, controls and shapes depend on, and that belong to none of them.
const RESOURCE_CLASSES: [&str; 8] = [
    "BaseMaterialDefinition",
    "CubemapData",
    "GuiBorderProfile",
    "GuiControlProfile",
    "GuiCursor",
    "Material",
    "ShaderData",
    "TerrainMaterial",
];
/// The fields that an object's record states in keys of its own.
const STRUCTURAL_FIELDS: [&str; 2] = ["name", "parentgroup"];
/// The fields whose defaults are the same in every engine: the origin, no turn and no scaling.
const TRANSFORM_FIELDS: [&str; 3] = ["position", "rotation", "scale"];

/// The list of an export in which an object belongs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Datablock,
    Control,
    Resource,
    /// An object that is exported only as a part of the level, or because a field refers to it.
    Other,
}

impl Role {
    pub(super) fn of(vm: &Interpreter, object: Object) -> Self {
        Self::by(|base| vm.is_a(object, base))
    }

    pub(super) fn of_class(emulator: &Emulator, class: &str) -> Self {
        let parent = parent_of(emulator, class);
        Self::by(|base| base.eq_ignore_ascii_case(class) || emulator.api.lineage(parent).any(|own| own == base))
    }

    fn by(is_a: impl Fn(&str) -> bool) -> Self {
        if is_a("SimDataBlock") {
            Self::Datablock
        } else if is_a("GuiControl") && !is_a("GuiCanvas") {
            Self::Control
        } else if RESOURCE_CLASSES.into_iter().any(is_a) {
            Self::Resource
        } else {
            Self::Other
        }
    }
}

#[derive(Debug, Serialize)]
pub(super) struct ClassRecord {
    /// The base classes, nearest first.
    #[serde(serialize_with = "one_line")]
    bases: Vec<String>,
    /// The built-in fields that the export has met, by their keys.
    #[serde(serialize_with = "kinds_by_name")]
    fields: IndexMap<String, FieldRule>,
}

/// How one built-in field is exported.
#[derive(Clone, Debug)]
pub(super) struct FieldRule {
    pub(super) name: String,
    pub(super) kind: FieldKind,
    /// Whether the field is exported if nothing has been assigned to it. A default that is a guess would mislead.
    pub(super) has_default: bool,
}

fn kinds_by_name<S: serde::Serializer>(fields: &IndexMap<String, FieldRule>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.values().map(|field| (&field.name, field.kind)))
}

impl ClassRecord {
    pub(super) fn new(emulator: &Emulator, vm: &Interpreter, class: &str, object: Object) -> Self {
        let bases = emulator.api.lineage(parent_of(emulator, class));
        let bases = bases.filter(|base| *base != class && vm.is_a(object, base)).map(String::from).collect();
        Self { bases, fields: IndexMap::new() }
    }

    /// Returns the rule for the built-in field `name`, or `None` if the field is not exported among the others.
    pub(super) fn rule(&mut self, emulator: &Emulator, class: &str, name: &str, info: &FieldInfo) -> Option<FieldRule> {
        let folded = key(name);
        if STRUCTURAL_FIELDS.contains(&&*folded) {
            return None;
        }
        let is_transform = TRANSFORM_FIELDS.contains(&&*folded);
        let (bases, is_stock) = (&self.bases, emulator.stock.has_class(class));
        let rule = self.fields.entry(folded).or_insert_with(|| {
            // No table has a class of the game's own engine, but one has its base.
            let class = if emulator.api.has_class(class) { class } else { bases.first().map_or(class, |base| base) };
            let (known, type_name) = (emulator.api.field(class, name), info.type_name().unwrap_or_default());
            let is_placed = is_transform && emulator.api.lineage(class).any(|base| base == "SceneObject");
            let is_known = is_placed
                || known.is_none_or(|field| {
                    emulator.knows_default(class, field) && (is_stock || !is_stock_field(emulator, class, field))
                });
            FieldRule {
                name: known.map_or(name, |field| &field.name).to_owned(),
                kind: FieldKind::of(&emulator.api, class, name, type_name),
                has_default: is_known && type_name != "deprecated",
            }
        });
        Some(rule.clone())
    }
}

/// Returns whether a class has a field from a class of the stock engine. If the stock engine lacks `class` itself, the
/// base is a guess, and the class may well start the field with another value.
fn is_stock_field(emulator: &Emulator, class: &str, field: &EngineField) -> bool {
    let own_bases = emulator.api.lineage(class).take_while(|base| !emulator.stock.has_class(base));
    let mut own_fields = own_bases.filter_map(|base| emulator.api.class(base)).flat_map(|base| &base.fields);
    !own_fields.any(|own| std::ptr::eq(own, field))
}

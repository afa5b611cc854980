//! What an export holds of each object.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;
use tscript::Location;

use super::classes::ClassRecord;
use super::pose::Pose;

/// The fields that name what an object looks like, in order of preference.
const SHAPE_FIELDS: &str =
    "shapeAsset shapeName shapeFile interiorFile interiorResource terrainAsset terrainFile imageName image";
/// The fields that refer to a datablock which has the object's shape.
const SHAPE_SOURCES: [&str; 3] = ["dataBlock", "animationName", "imageMap"];

#[derive(Clone, Debug, Serialize)]
pub(super) struct Declared {
    pub(super) file: String,
    pub(super) line: Option<u32>,
}

impl Declared {
    /// Line 0 is where a compiled script records no line.
    pub(super) fn new(file: &str, line: u32) -> Self {
        Self { file: file.to_owned(), line: Some(line).filter(|line| *line > 0) }
    }
}

impl From<&Location> for Declared {
    fn from(place: &Location) -> Self {
        Self::new(place.file(), place.line())
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) is_named: bool,
    pub(super) id: u32,
    pub(super) class: String,
    #[serde(serialize_with = "one_line")]
    pub(super) group: Json,
    #[serde(serialize_with = "one_line")]
    pub(super) declared: Option<Declared>,
    pub(super) shape: Option<String>,
    #[serde(serialize_with = "line_for_each")]
    pub(super) fields: IndexMap<String, Json>,
    /// The built-in fields that do not merely hold their defaults.
    #[serde(serialize_with = "one_line")]
    pub(super) assigned: Vec<String>,
    /// The text of each dynamic field, whose type in `fields` is only inferred.
    pub(super) dynamic: IndexMap<String, String>,
    #[serde(skip)]
    pub(super) pose: Option<Pose>,
    /// The first field whose text is not UTF-8.
    #[serde(skip)]
    pub(super) garbled_field: Option<String>,
}

impl Record {
    pub(super) fn field(&self, name: &str) -> Option<&Json> {
        self.fields.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Returns the shape that the object names by itself.
    pub(super) fn own_shape(&self) -> Option<String> {
        let prefab = self.field("fileName").filter(|_| self.class == "Prefab");
        let values = SHAPE_FIELDS.split(' ').filter_map(|name| self.field(name)).chain(prefab);
        let mut texts = values.filter_map(|value| value.get("file").unwrap_or(value).as_str());
        texts.find(|text| text.contains(['.', '/']) && !text.ends_with('/')).map(String::from)
    }
}

/// Writes a value without line breaks, so that a vector does not take a line for each number.
pub(super) fn one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(S::Error::custom)?.serialize(serializer)
}

fn line_for_each<S: Serializer>(fields: &IndexMap<String, Json>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Line<'j>(#[serde(serialize_with = "one_line")] &'j Json);
    serializer.collect_map(fields.iter().map(|(name, value)| (name, Line(value))))
}

pub(super) struct Records {
    pub(super) datablocks: Vec<Record>,
    pub(super) objects: Vec<Record>,
    pub(super) guis: Vec<Record>,
    pub(super) resources: Vec<Record>,
    pub(super) classes: BTreeMap<String, ClassRecord>,
    pub(super) missing_files: BTreeSet<String>,
}

impl Records {
    pub(super) fn all(&self) -> impl Iterator<Item = &Record> {
        [&self.datablocks, &self.objects, &self.guis, &self.resources].into_iter().flatten()
    }
}

pub(super) fn shapes_by_id(records: &[Record]) -> HashMap<u64, String> {
    records.iter().filter_map(|record| Some((record.id.into(), record.shape.clone()?))).collect()
}

/// Gives each record that names no shape the shape of its datablock.
pub(super) fn inherit_shapes(records: &mut [Record], shapes: &HashMap<u64, String>) {
    for record in records.iter_mut().filter(|record| record.shape.is_none()) {
        let mut sources = SHAPE_SOURCES.iter().filter_map(|name| record.field(name)?.get("id")?.as_u64());
        record.shape = sources.find_map(|id| shapes.get(&id)).cloned();
    }
}

//! Lists the objects of an export in order, and records their fields.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tscript::{Error, FieldInfo, Interpreter, Location, Object, Result};
use tscript_analysis::File;

use super::authors::Authors;
use super::classes::{ClassRecord, Role};
use super::files::{Files, Origin};
use super::level::{self, Level};
use super::pose::Pose;
use super::records::{Declared, Record, Records, inherit_shapes, shapes_by_id};
use super::spellings::Spellings;
use crate::emulator::Emulator;
use crate::key;

/// The memory that an export takes for each value, and for each byte of its text, with the file that is written.
const VALUE_BYTES: usize = 128;
const BYTES_PER_TEXT_BYTE: usize = 20;

/// An object to record, and the set in which it was found.
type Entry = (Object, Option<Object>);

pub(super) struct Recorder<'a> {
    pub(super) emulator: &'a Emulator,
    pub(super) vm: &'a mut Interpreter,
    pub(super) files: Files<'a>,
    /// The name in the export of each object that has been listed.
    names: HashMap<Object, String>,
    /// How many objects without a name each class has.
    unnamed: HashMap<String, usize>,
    /// The objects that fields refer to, and that are in no list yet.
    referred: VecDeque<Object>,
    spellings: Spellings<'a>,
    authors: Authors<'a>,
    classes: BTreeMap<String, ClassRecord>,
    /// The memory that is left. Many fields can share one long text, which the export has to copy for each.
    room: usize,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(emulator: &'a Emulator, vm: &'a mut Interpreter, level: Option<&'a File>) -> Self {
        let scripts = || emulator.game.inventory.project.files().chain(level);
        let (spellings, authors) = (Spellings::of(scripts()), Authors::of(scripts()));
        let room = vm.limits().memory.map_or(usize::MAX, |limit| limit.saturating_sub(vm.memory_used()));
        let (names, unnamed, referred, classes) = Default::default();
        Self { emulator, vm, files: Files::of(emulator), names, unnamed, referred, spellings, authors, classes, room }
    }

    pub(super) fn record_all(mut self, level: Option<&Level>) -> Result<Records> {
        let with_role = |role| -> Vec<_> {
            self.vm.objects().into_iter().filter(|object| Role::of(self.vm, *object) == role).collect()
        };
        let [datablocks, mut controls, resources] = [Role::Datablock, Role::Control, Role::Resource].map(with_role);
        controls.retain(|own| self.vm.group(*own).is_none_or(|group| Role::of(self.vm, group) != Role::Control));
        // Every list is made before any record, so that a reference finds its object in the list where it belongs.
        let datablocks = self.list(&datablocks, Role::Datablock)?;
        let objects = self.list(level.map_or(&[], |level| &level.roots), Role::Other)?;
        let guis = self.list(&controls, Role::Control)?;
        let resources = self.list(&resources, Role::Resource)?;

        let (mut datablocks, mut objects) = (self.record_each(datablocks)?, self.record_each(objects)?);
        let (guis, mut resources) = (self.record_each(guis)?, self.record_each(resources)?);
        while let Some(object) = self.referred.pop_front() {
            resources.push(self.record((object, None))?);
        }
        // An animation has its shape from an image map, and an object from either.
        let of_datablocks = shapes_by_id(&datablocks);
        inherit_shapes(&mut datablocks, &of_datablocks);
        inherit_shapes(&mut objects, &shapes_by_id(&datablocks));
        Ok(Records { datablocks, objects, guis, resources, classes: self.classes, missing_files: self.files.missing })
    }

    /// Lists the objects that have a role among `roots` and their contents, each before its own contents.
    fn list(&mut self, roots: &[Object], role: Role) -> Result<Vec<Entry>> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::from([self.vm.root()]));
        let mut pending: Vec<Entry> = roots.iter().rev().map(|root| (*root, None)).collect();
        while let Some((object, set)) = pending.pop() {
            if Role::of(self.vm, object) == role && seen.insert(object) {
                self.give_name(object);
                entries.push((object, set));
                pending.extend(level::contents(self.vm, object)?.into_iter().rev().map(|own| (own, Some(object))));
            }
        }
        Ok(entries)
    }

    fn class_name(&self, object: Object) -> String {
        let class = self.vm.class_name(object).unwrap_or_default();
        self.emulator.api.class(&class).map_or_else(|| self.spellings.class(&class), |known| known.name.to_string())
    }

    /// Returns the name of an object in the export. One that has none is called after its class, as in `Item#2`.
    fn give_name(&mut self, object: Object) -> &str {
        let class = self.class_name(object);
        self.names.entry(object).or_insert_with(|| match self.vm.name(object).filter(|name| !name.is_empty()) {
            Some(name) => self.spellings.object(self.vm.declaration(object).as_ref().map_or("", Location::file), &name),
            None => {
                let count = self.unnamed.entry(class.clone()).or_default();
                *count += 1;
                format!("{class}#{count}")
            }
        })
    }

    /// Returns a reference to an object, and sees to it that the object is exported.
    pub(super) fn reference_to(&mut self, object: Object) -> Json {
        if !self.names.contains_key(&object) {
            self.referred.push_back(object);
        }
        let name = self.give_name(object).to_owned();
        self.room = self.room.saturating_sub(cost(name.len()));
        json!({ "ref": name, "id": object.id() })
    }

    fn record_each(&mut self, entries: Vec<Entry>) -> Result<Vec<Record>> {
        entries.into_iter().map(|entry| self.record(entry)).collect()
    }

    fn record(&mut self, (object, set): Entry) -> Result<Record> {
        let class = self.class_name(object);
        let mut record = Record {
            name: self.give_name(object).to_owned(),
            is_named: self.vm.name(object).is_some_and(|name| !name.is_empty()),
            id: object.id(),
            group: set.map_or(Json::Null, |set| self.reference_to(set)),
            declared: self.vm.declaration(object).as_ref().map(Declared::from),
            pose: Pose::of(self.emulator, self.vm, object, &class),
            garbled_field: None,
            class,
            shape: None,
            fields: IndexMap::new(),
            assigned: Vec::new(),
            dynamic: IndexMap::new(),
        };
        let script = record.declared.as_ref().map_or(String::new(), |declared| declared.file.clone());
        self.pay(size_of::<Record>() + cost(record.name.len() + script.len()))?;
        let (mut dynamic, built_in): (Vec<_>, Vec<_>) =
            self.vm.fields(object).into_iter().partition(FieldInfo::is_dynamic);
        for elements in built_in.chunk_by(|a, b| array_name(a) == array_name(b)) {
            self.add_built_in(&mut record, object, &script, elements)?;
        }
        dynamic.sort_by_cached_key(|field| key(field.name()));
        for field in &dynamic {
            self.add_dynamic(&mut record, object, &script, field)?;
        }
        let garbled = built_in.iter().chain(&dynamic).find(|field| str::from_utf8(&field.value().as_bytes()).is_err());
        record.garbled_field = garbled.map(|field| field.name().to_owned());
        record.shape = record.own_shape();
        Ok(record)
    }

    fn add_built_in(&mut self, record: &mut Record, object: Object, script: &str, all: &[FieldInfo]) -> Result<()> {
        let (emulator, class, Some(first)) = (self.emulator, &record.class, all.first()) else { return Ok(()) };
        let new_class = || ClassRecord::new(emulator, self.vm, class, object);
        let rules = self.classes.entry(class.clone()).or_insert_with(new_class);
        let Some(rule) = rules.rule(emulator, class, array_name(first), first) else { return Ok(()) };
        let assigned = all.iter().rposition(FieldInfo::is_assigned).map_or(0, |last| last + 1);
        let mut values = Vec::new();
        for element in &all[..if rule.has_default { all.len() } else { assigned }] {
            self.pay(cost(element.value().as_bytes().len()))?;
            values.push(match rule.has_default || element.is_assigned() {
                true => self.typed(rule.kind, element.value(), Origin { script, class, field: &rule.name })?,
                false => Json::Null,
            });
        }
        if assigned > 0 {
            record.assigned.push(rule.name.clone());
        }
        let value = if all.len() == 1 { values.pop() } else { (!values.is_empty()).then(|| values.into()) };
        record.fields.extend(value.map(|value| (rule.name, value)));
        Ok(())
    }

    fn add_dynamic(&mut self, record: &mut Record, object: Object, script: &str, field: &FieldInfo) -> Result<()> {
        self.pay(cost(field.name().len() + field.value().as_bytes().len()))?;
        let mut name = self.spellings.field(field.name());
        // Names that differ only in bytes which are not UTF-8 would otherwise be one key.
        if record.fields.contains_key(&name) {
            name = format!("{name}#{}", record.fields.len());
        }
        let text = self.text(field.value())?;
        let author = self.authors.of_copied(self.vm, object, field);
        let script = author.as_deref().unwrap_or(script);
        let value = self.inferred(object, &text, Origin { script, class: &record.class, field: &name });
        record.fields.insert(name.clone(), value);
        record.dynamic.insert(name, text);
        Ok(())
    }

    fn pay(&mut self, bytes: usize) -> Result<()> {
        let exceeded = || Error::new("the export does not fit in the memory limit");
        self.room = self.room.checked_sub(bytes).ok_or_else(exceeded)?;
        Ok(())
    }
}

fn cost(text_bytes: usize) -> usize {
    text_bytes.saturating_mul(BYTES_PER_TEXT_BYTE).saturating_add(VALUE_BYTES)
}

/// Returns the name of a built-in field without the index of its element.
fn array_name(field: &FieldInfo) -> &str {
    field.name().split('[').next().unwrap_or_default()
}

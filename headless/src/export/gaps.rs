//! Finds what the scripts declare and the export lacks.

use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use tscript_analysis::{File, Mention, MentionKind, display_path, plural};

use super::classes::Role;
use super::is_level_file;
use super::records::{Declared, Record, Records};
use crate::emulator::Emulator;
use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::{TestFile, key};

#[derive(Debug, Serialize)]
pub(super) struct Warning {
    message: String,
    #[serde(flatten)]
    place: Option<Declared>,
}

impl Warning {
    pub(super) fn new(message: String) -> Self {
        Self::at(None, message)
    }

    pub(super) fn at(place: Option<Declared>, message: String) -> Self {
        Self { message: shortened(&message, MAX_TEXT_CHARS), place }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(Declared { file, line: Some(line) }) => write!(f, "{}:{line}: ", display_path(file))?,
            Some(Declared { file, line: None }) => write!(f, "{}: ", display_path(file))?,
            None => {}
        }
        f.write_str(&self.message)
    }
}

/// A script that declares datablocks or controls, none of which is in the export.
#[derive(Debug, Serialize)]
pub(super) struct AbsentScript {
    pub(super) file: String,
    pub(super) datablocks: usize,
    pub(super) guis: usize,
}

/// Returns a file's declarations of objects, each with whether it is outside every function.
pub(super) fn declarations(file: &File) -> impl Iterator<Item = (&Mention, bool)> {
    let summary = file.summary();
    let mut bodies: Vec<_> = summary.definitions.iter().map(|function| function.span).collect();
    bodies.sort_by_key(|body| body.start);
    summary.mentions.iter().filter(|mention| mention.kind.is_class()).map(move |mention| {
        let earlier = &bodies[..bodies.partition_point(|body| body.start <= mention.span.start)];
        (mention, earlier.last().is_none_or(|body| body.end <= mention.span.start))
    })
}

/// Warns of each object that a level's file declares and that is not in the export.
pub(super) fn lost_objects(source: &File, records: &Records) -> Vec<Warning> {
    let (path, mut exported) = (key(source.path()), HashMap::<_, usize>::new());
    for record in records.all() {
        if let Some(declared) = record.declared.as_ref().filter(|declared| key(&declared.file) == path) {
            *exported.entry((declared.line.unwrap_or(0), key(&record.class))).or_default() += 1;
        }
    }
    let mut warnings = Vec::new();
    for (mention, _) in declarations(source).filter(|(_, is_top_level)| *is_top_level) {
        let line = source.line(mention.span);
        match exported.get_mut(&(line, key(&mention.name))) {
            Some(count @ 1..) => *count -= 1,
            _ => {
                let causes = "the engine refused it, or a script deleted it or took it out of the level";
                let place = Declared::new(source.path(), line);
                warnings.push(Warning::at(Some(place), format!("this {} is not exported: {causes}", mention.name)));
            }
        }
    }
    warnings
}

/// Warns of the objects of a level that lack their datablock or have no valid place.
pub(super) fn faulty_objects(objects: &[Record]) -> Vec<Warning> {
    let mut lacking: IndexMap<String, (&str, &Record, usize)> = IndexMap::new();
    let mut warnings = Vec::new();
    for object in objects {
        let reference = object.field("dataBlock").filter(|reference| reference["id"].is_null());
        if let Some(name) = reference.and_then(|reference| reference["ref"].as_str().or(reference.as_str())) {
            lacking.entry(key(name)).or_insert((name, object, 0)).2 += 1;
        }
        for field in object.pose.iter().flat_map(|pose| &pose.invalid_fields) {
            let message = format!("the {field} of `{}` is not finite numbers, so glTF gets the default", object.name);
            warnings.push(Warning::at(object.declared.clone(), message));
        }
    }
    warnings.extend(lacking.into_values().map(|(name, first, count)| {
        let message = format!("there is no datablock `{name}`: exported {} without it", plural(count, "object"));
        Warning::at(first.declared.clone(), message)
    }));
    warnings
}

/// Warns of the first object of each file that has text in another encoding than UTF-8.
pub(super) fn garbled_texts(records: &Records) -> Vec<Warning> {
    let mut files = HashSet::new();
    let garbled = records.all().filter_map(|record| Some((record, record.garbled_field.as_ref()?)));
    let first = garbled.filter(|(record, _)| files.insert(record.declared.as_ref().map(|declared| &declared.file)));
    let warning = |(record, field): (&Record, _)| {
        let message = format!("the {field} of `{}` loses letters: save the script as UTF-8", record.name);
        Warning::at(record.declared.clone(), message)
    };
    first.map(warning).collect()
}

/// Lists the scripts from which the export has none of the datablocks or controls. Other levels are not listed.
pub(super) fn absent_scripts(emulator: &Emulator, records: &Records) -> Vec<AbsentScript> {
    let files_of = |records: &[Record]| -> HashSet<_> {
        records.iter().filter_map(|record| Some(key(&record.declared.as_ref()?.file))).collect()
    };
    let present = [(Role::Datablock, files_of(&records.datablocks)), (Role::Control, files_of(&records.guis))];
    let scripts = emulator.game.inventory.project.files();
    let scripts = scripts.filter(|file| !is_level_file(file.path()) && !TestFile::is_named(file.path()));
    let absent = scripts.map(|file| {
        // What a function makes with `new` is made as the game is played, and is not a part of its data.
        let role = |(mention, is_top_level): (&Mention, bool)| match mention.kind {
            MentionKind::Datablock => Role::Datablock,
            _ if is_top_level => Role::of_class(emulator, &mention.name),
            _ => Role::Other,
        };
        let roles: Vec<_> = declarations(file).map(role).collect();
        let [datablocks, guis] = present.each_ref().map(|(role, files)| match files.contains(&key(file.path())) {
            true => 0,
            false => roles.iter().filter(|own| *own == role).count(),
        });
        AbsentScript { file: file.path().to_owned(), datablocks, guis }
    });
    let mut absent: Vec<_> = absent.filter(|script| script.datablocks + script.guis > 0).collect();
    absent.sort_by(|a, b| a.file.cmp(&b.file));
    absent
}

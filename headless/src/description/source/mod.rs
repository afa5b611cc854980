//! Scans an engine's C++ source for what it gives to scripts. The source is not compiled, so every `#ifdef` may hold.

mod calls;
mod declarations;
mod file;
mod macros;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use path_slash::PathExt;
use tscript::Result;
use walkdir::WalkDir;

use super::facts::{ClassFacts, Facts, FieldFacts, MAX_ANCESTORS};
use super::{read_text, unusable};
use crate::callbacks::{EngineCallback, Receiver};
use crate::key;
use calls::{ScriptCall, Target};
use declarations::Elements;
use macros::Macros;

const EXTENSIONS: [&str; 10] = ["cc", "cpp", "cxx", "c++", "mm", "h", "hh", "hpp", "hxx", "inl"];

pub(super) fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Scans a folder or one file. Each file is read twice, because any file may use the macros of any other.
pub(super) fn scan(root: &Path) -> Result<Facts> {
    let (paths, mut macros, mut findings) = (source_files(root)?, Macros::default(), Findings::default());
    for path in &paths {
        let text = read_text(path)?;
        if text.contains("define") {
            tokens::lex(&text).defines.iter().for_each(|define| macros.add(define));
        }
    }
    macros.find_declaring();
    macros.numbers().for_each(|(name, value)| findings.add_constant(name, value));
    for path in &paths {
        let text = read_text(path)?;
        let scanned = macros.expand(tokens::lex(&text).code).and_then(|code| file::scan(&code, &mut findings));
        scanned.map_err(|fault| fault.in_file(path))?;
    }
    Ok(findings.into_facts())
}

/// Lists the source files in order. Hidden entries are left out, and no folder is entered twice.
fn source_files(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut paths, mut entered) = (Vec::new(), HashSet::new());
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
        let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
        !is_hidden && (!entry.file_type().is_dir() || entered.insert(dunce::canonicalize(entry.path()).ok()))
    });
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => paths.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                // A link that loops or leads nowhere hides no source, unless it has the name of a source file.
                if let Some(cause) = error.io_error().filter(|_| is_source(path) || path.is_dir()) {
                    return Err(unusable(path.to_slash_lossy(), cause));
                }
            }
        }
    }
    Ok(paths)
}

/// What the files say, before it is put together.
#[derive(Default)]
struct Findings {
    facts: Facts,
    /// The classes that scripts can use.
    classes: IndexSet<String>,
    /// The bases of every C++ class.
    bases: HashMap<String, Vec<String>>,
    fields: Vec<FoundField>,
    /// The calls to script, each with the class whose code makes it.
    calls: Vec<(Option<String>, ScriptCall)>,
    constants: HashMap<String, usize>,
}

struct FoundField {
    class: String,
    name: String,
    type_name: String,
    elements: Elements,
}

impl Findings {
    /// Records a constant. A name that several scopes use keeps its greatest value, with which no array is too small.
    fn add_constant(&mut self, name: &str, value: usize) {
        let known = self.constants.entry(name.into()).or_default();
        *known = value.max(*known);
    }

    fn into_facts(mut self) -> Facts {
        let mut facts = std::mem::take(&mut self.facts);
        let mut fields: HashMap<&str, Vec<_>> = HashMap::new();
        self.fields.iter().for_each(|field| fields.entry(&field.class).or_default().push(field));
        for name in &self.classes {
            let bases = self.parents(name);
            // A class also has the fields of those of its bases that scripts cannot use.
            let owners = std::iter::once(name).chain(bases.iter().filter(|base| !self.classes.contains(*base)));
            for field in owners.filter_map(|owner| fields.get(owner.as_str())).flatten() {
                facts.add_field(self.field_of(name, field));
            }
            facts.classes.insert(key(name), ClassFacts { name: name.clone(), bases, is_native: true });
        }
        // The source of a class's macro may be outside the folder, as for a patch to the stock engine.
        for field in self.fields.iter().filter(|field| !self.classes.contains(&field.class)) {
            facts.add_field(self.field_of(&field.class, field));
        }
        for (owner, ScriptCall { target, name, count }) in &self.calls {
            let Some(receiver) = self.receiver(owner.as_deref(), target) else { continue };
            let arguments =
                count.filter(|&count| count <= EngineCallback::MAX_ARGUMENTS).map(|count| vec![None; count]);
            facts.callbacks.push(EngineCallback { receiver, name: name.clone(), arguments });
        }
        facts
    }

    fn field_of(&self, class: &str, field: &FoundField) -> FieldFacts {
        let count = match &field.elements {
            Elements::Number(count) => Some(count),
            Elements::Constant(name) => {
                self.constants.get(&format!("{}::{name}", field.class)).or_else(|| self.constants.get(name))
            }
            Elements::Unknown => None,
        };
        let count = count.and_then(|&count| count.try_into().ok());
        FieldFacts { class: class.into(), name: field.name.clone(), type_name: field.type_name.clone(), count }
    }

    /// Returns the candidates for a class's parent, nearest first. They end with the first class that scripts can use.
    /// The others may be classes of the stock engine, whose source was not scanned.
    fn parents(&self, class: &str) -> Vec<String> {
        let (mut found, mut next) = (IndexSet::from([class]), 0);
        while let Some(&current) = found.get_index(next).filter(|_| next <= MAX_ANCESTORS) {
            if next > 0 && self.classes.contains(current) {
                next += 1;
                break;
            }
            found.extend(self.bases.get(current).into_iter().flatten().take(MAX_ANCESTORS).map(String::as_str));
            next += 1;
        }
        found.into_iter().take(next).skip(1).map(String::from).collect()
    }

    /// Returns what a call in the code of `owner` is made on, or `None` for the datablock of a class that has none.
    fn receiver(&self, owner: Option<&str>, target: &Target) -> Option<Receiver> {
        let class = match target {
            Target::None => return Some(Receiver::None),
            Target::Own => owner,
            Target::Class(class) => Some(class.as_str()),
            Target::Datablock => {
                let parent = |class: &String| self.parents(class).pop();
                let lineage = std::iter::successors(owner.map(String::from), parent).take(MAX_ANCESTORS);
                return lineage
                    .map(|class| class + "Data")
                    .find(|data| self.classes.contains(data))
                    .map(Receiver::Class);
            }
            Target::DatablockOrOwn => {
                return self.receiver(owner, &Target::Datablock).or_else(|| self.receiver(owner, &Target::Own));
            }
            Target::Unknown => None,
        };
        Some(
            class
                .filter(|class| self.classes.contains(*class))
                .map_or(Receiver::Unknown, |class| Receiver::Class(class.into())),
        )
    }
}

//! Scans an engine's C++ source for what it gives to scripts. The source is not compiled, so every `#ifdef` may hold.

mod calls;
mod declarations;
mod file;
mod macros;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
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
        !is_hidden && (!entry.file_type().is_dir() || entered.insert(entry.path().canonicalize().ok()))
    });
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => paths.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                // A link that loops or leads nowhere hides no source, unless it has the name of a source file.
                if let Some(cause) = error.io_error().filter(|_| is_source(path) || path.is_dir()) {
                    return Err(unusable(path.display(), cause));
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
    /// Records a constant. Scopes are not followed, so a name keeps its greatest value, with which no array is too small.
    fn add_constant(&mut self, name: &str, value: usize) {
        let known = self.constants.entry(name.into()).or_default();
        *known = value.max(*known);
    }

    fn into_facts(mut self) -> Facts {
        let mut facts = std::mem::take(&mut self.facts);
        for name in &self.classes {
            let class = ClassFacts { name: name.clone(), bases: self.parents(name), is_native: true };
            facts.classes.insert(key(name), class);
        }
        for FoundField { class, name, type_name, elements } in std::mem::take(&mut self.fields) {
            let count = match elements {
                Elements::Number(count) => Some(count),
                Elements::Constant(name) => self.constants.get(&name).copied(),
                Elements::Unknown => None,
            };
            facts.add_field(FieldFacts {
                class,
                name,
                type_name,
                count: count.and_then(|count| count.try_into().ok()),
            });
        }
        for (owner, ScriptCall { target, name, count }) in &self.calls {
            let receiver = self.receiver(owner.as_deref(), *target);
            let arguments =
                count.filter(|&count| count <= EngineCallback::MAX_ARGUMENTS).map(|count| vec![None; count]);
            facts.callbacks.push(EngineCallback { receiver, name: name.clone(), arguments });
        }
        facts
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

    fn receiver(&self, owner: Option<&str>, target: Target) -> Receiver {
        let class = match target {
            Target::None => return Receiver::None,
            Target::Own => owner.map(String::from),
            Target::Datablock => owner.map(|owner| format!("{owner}Data")),
            Target::Unknown => None,
        };
        match (class.filter(|class| self.classes.contains(class)), target) {
            (Some(class), _) => Receiver::Class(class),
            (None, Target::Datablock) => Receiver::Class("SimDataBlock".into()),
            (None, _) => Receiver::Unknown,
        }
    }
}

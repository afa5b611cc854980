//! The texts that the `source` request serves, because no editor can open them: scripts in archives, decompiled
//! scripts and the code of `eval`.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::Interpreter;

use crate::client::readable;
use crate::disk;
use crate::requests::Answer;

/// The protocol's `Source`, as an editor sends it.
#[derive(Clone, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Source {
    pub(crate) path: Option<String>,
    pub(crate) source_reference: Option<usize>,
}

/// The arguments of `source`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GetSource {
    #[serde(default)]
    source: Source,
    source_reference: Option<usize>,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Script {
    /// The name by which the interpreter knows the script.
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Served {
    /// Each script with the path that the editor shows. Its `sourceReference` is its index plus 1.
    scripts: Vec<(String, Rc<Script>)>,
    indices: HashMap<Rc<Script>, usize>,
    /// The index for each of those paths.
    paths: HashMap<String, usize>,
}

/// Returns the source code in a script file, which is decompiled if need be.
pub(crate) fn text_of(name: &str, bytes: &[u8]) -> Result<Vec<u8>, String> {
    match tscript_dso::is_compiled(name, bytes) {
        true => tscript::decompile(bytes).map_err(|error| error.to_string()),
        false => Ok(tscript_grammar::decode(bytes).into_owned()),
    }
}

/// Returns the source code in one of the game's files.
pub(crate) fn text_of_file(vm: &Interpreter, name: &str) -> Result<Vec<u8>, String> {
    text_of(name, &vm.read_file(name).map_err(|error| error.to_string())?)
}

impl Served {
    /// Registers a text, and returns the protocol's `Source` for it.
    pub(crate) fn add(&mut self, name: &str, text: &[u8]) -> Json {
        let script = Rc::new(Script { name: name.to_owned(), text: text.to_owned() });
        let index = *self.indices.entry(script.clone()).or_insert(self.scripts.len());
        let reference = index + 1;
        if index == self.scripts.len() {
            // Editors know a source by its path, so each text of a name such as `<eval>` needs a path of its own.
            let path = if self.paths.contains_key(name) { format!("{name} {reference}") } else { name.to_owned() };
            self.paths.insert(path.clone(), index);
            self.scripts.push((path, script));
        }
        let path = &self.scripts[index].0;
        let origin = if tscript_dso::source_path(name).is_some() { "decompiled" } else { "not a file on disk" };
        json!({"name": path.rsplit('/').next(), "path": path, "sourceReference": reference, "origin": origin})
    }

    /// Returns the text that an editor means. The path counts for more than the reference, because an editor may keep
    /// a reference from an earlier session, or send only a URL of its own that ends with the path.
    pub(crate) fn find(&self, source: &Source, vm: &Interpreter) -> Result<Rc<Script>, String> {
        let Some(path) = &source.path else {
            let index = source.source_reference.and_then(|reference| reference.checked_sub(1));
            let found = index.and_then(|index| self.scripts.get(index));
            return found.map(|(_, script)| script.clone()).ok_or("there is no source of this reference".into());
        };
        for name in disk::endings(path) {
            if let Some((_, script)) = self.paths.get(&name).and_then(|&index| self.scripts.get(index)) {
                return Ok(script.clone());
            }
            if let Ok(bytes) = vm.read_file(&name) {
                return Ok(Rc::new(Script { text: text_of(&name, &bytes)?, name }));
            }
        }
        Err("this file cannot be read".into())
    }

    /// Handles `source`.
    pub(crate) fn content(&self, GetSource { mut source, source_reference }: GetSource, vm: &Interpreter) -> Answer {
        source.source_reference = source.source_reference.or(source_reference);
        // A carriage return alone ends a line of a script, but not in every editor.
        let content = readable(&self.find(&source, vm)?.text).replace("\r\n", "\n").replace('\r', "\n");
        Ok(json!({"content": content}))
    }
}

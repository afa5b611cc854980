//! How the game's declarations spell their names. Like the engines, the interpreter keeps only the first spelling of a
//! name that it sees, so an object `Door` is called `door` once any function, variable or field has been.

use std::collections::HashMap;

use tscript_analysis::{File, Mention};

use crate::key;

#[derive(Default)]
pub(super) struct Spellings<'a> {
    /// One spelling serves all objects, so that a query finds the field in each.
    fields: HashMap<String, &'a str>,
    classes: HashMap<String, &'a str>,
    /// The names of objects, by the keys of their script and their name.
    objects: HashMap<(String, String), &'a str>,
}

impl<'a> Spellings<'a> {
    pub(super) fn of(scripts: impl Iterator<Item = &'a File>) -> Self {
        let mut all = Self::default();
        for script in scripts {
            for declaration in script.summary().mentions.iter().filter(|mention| mention.kind.is_class()) {
                all.classes.entry(key(&declaration.name)).or_insert(&declaration.name);
                for field in &declaration.fields {
                    all.fields.entry(key(field)).or_insert(field);
                }
                if let Some(name) = object_name(script, declaration) {
                    all.objects.entry((key(script.path()), key(name))).or_insert(name);
                }
            }
        }
        all
    }

    pub(super) fn field(&self, name: &str) -> String {
        self.fields.get(&key(name)).copied().unwrap_or(name).to_owned()
    }

    pub(super) fn class(&self, name: &str) -> String {
        self.classes.get(&key(name)).copied().unwrap_or(name).to_owned()
    }

    pub(super) fn object(&self, script: &str, name: &str) -> String {
        self.objects.get(&(key(script), key(name))).copied().unwrap_or(name).to_owned()
    }
}

/// Returns the word that follows the class of a declaration and its parenthesis.
fn object_name<'a>(script: &'a File, declaration: &Mention) -> Option<&'a str> {
    let header = script.text()?.get(declaration.span.end as usize..)?;
    let name = header.trim_ascii_start().strip_prefix(b"(")?.trim_ascii_start();
    let name = name.strip_prefix(b"\"").unwrap_or(name);
    str::from_utf8(name.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next()?).ok()
}

//! Finds the script that wrote a dynamic field. The interpreter keeps only its text, but a path such as `./icon` starts
//! at that script, and an object can have copied it from a source in another folder.

use std::collections::HashMap;

use tscript::{FieldInfo, Interpreter, Object};
use tscript_analysis::{File, Mention};

use crate::key;

/// The longest chain of sources that is followed. Declaring an object again can close a chain into a cycle.
const MAX_SOURCES: usize = 100;

pub(super) struct Authors<'a> {
    /// The declarations that have a source, by the key of their script, their line and the key of their object's name.
    copies: HashMap<(String, u32, String), (&'a Mention, &'a str)>,
}

impl<'a> Authors<'a> {
    pub(super) fn of(scripts: impl Iterator<Item = &'a File>) -> Self {
        let copies = scripts.flat_map(|script| {
            let declarations = script.summary().mentions.iter().filter(|mention| mention.kind.is_class());
            declarations.filter_map(move |declaration| {
                let source = source_name(script, declaration)?;
                let name = key(declaration.object_name.as_deref().unwrap_or_default());
                Some(((key(script.path()), script.line(declaration.span), name), (declaration, source)))
            })
        });
        Self { copies: copies.collect() }
    }

    /// Returns the script of the source from which an object has copied a field, if it has.
    pub(super) fn of_copied(&self, vm: &Interpreter, object: Object, field: &FieldInfo) -> Option<String> {
        let sources = std::iter::successors(Some(object), |copy| self.source(vm, *copy, field));
        let first = sources.skip(1).take(MAX_SOURCES).last()?;
        Some(vm.declaration(first)?.file().to_owned())
    }

    fn source(&self, vm: &Interpreter, copy: Object, field: &FieldInfo) -> Option<Object> {
        let (place, name) = (vm.declaration(copy)?, key(&vm.name(copy).unwrap_or_default()));
        let (declaration, source) = self.copies.get(&(key(place.file()), place.line(), name))?;
        let source = vm.find(source)?;
        // `icon[2]` sets the field `icon2`.
        let own = key(field.name());
        let is_own =
            |set: &String| own.strip_prefix(&key(set)).is_some_and(|index| index.bytes().all(|c| c.is_ascii_digit()));
        let is_same = vm.field(source, field.name()).as_bytes() == field.value().as_bytes();
        (is_same && !declaration.fields.iter().any(is_own)).then_some(source)
    }
}

/// Returns the `Source` of a declaration that goes on with `(Name : Source)` or `(Name) : Source` after its class.
fn source_name<'a>(script: &'a File, declaration: &Mention) -> Option<&'a str> {
    let rest = script.text()?.get(declaration.span.end as usize..)?;
    let end = rest.iter().position(|byte| b":{;".contains(byte))?;
    let name = rest[end..].strip_prefix(b":")?.trim_ascii_start();
    str::from_utf8(name.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next()?).ok()
}

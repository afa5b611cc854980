//! Builds the lines of `:globals` and `:objects`.

use std::collections::{BTreeMap, BTreeSet};

use tscript::{Interpreter, Location, Object, Value};
use tscript_inspect::describe::{self, title};

use super::commands::usage_error;
use crate::exit::Outcome;
use crate::reload::Scripts;

/// The most of a value that a listing shows.
const MAX_VALUE_BYTES: usize = 200;

/// Lists the globals that match a pattern. Text without wildcards that names no global may be any part of a name.
pub(super) fn globals(vm: &Interpreter, pattern: &str) -> Vec<String> {
    // An array element's name is its array's name followed by its indices.
    let bare = pattern.trim_matches('"').trim_start_matches('$').replace(['[', ']'], "").replace(',', "_");
    let mut found = vm.globals_matching(&format!("${bare}"));
    if found.is_empty() && !bare.contains(['*', '?']) {
        found = vm.globals_matching(&format!("$*{bare}*"));
    }
    if found.is_empty() {
        return vec![if bare.is_empty() { "no global is set".into() } else { format!("no global matches {pattern}") }];
    }
    found.sort_by_cached_key(|(name, _)| sort_key(name));
    let line = |(name, value): &(String, Value)| format!("{} = {}", name.escape_debug(), shortened(vm, value));
    found.iter().map(line).collect()
}

/// Returns a key that ignores letter case, and puts `$a2` before `$a10`.
fn sort_key(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_lowercase(), name.len(), name[stem.len()..].to_owned())
}

fn shortened(vm: &Interpreter, value: &Value) -> String {
    let bytes = value.as_bytes();
    if bytes.len() > MAX_VALUE_BYTES {
        // The cut must not fall inside a character of UTF-8.
        let end = (0..=MAX_VALUE_BYTES).rev().take(4).find(|&at| bytes[at] & 0xC0 != 0x80).unwrap_or(MAX_VALUE_BYTES);
        return format!("{}... ({} bytes)", describe::literal(&bytes[..end].into()), bytes.len());
    }
    describe::likely_object(vm, value).map_or_else(|| describe::literal(value), |object| title(vm, object))
}

/// Returns the classes that scripts have given to an object: its namespaces apart from its own name, and the fields
/// that name a class, which not every engine links.
fn script_classes(vm: &Interpreter, object: Object) -> impl Iterator<Item = String> {
    let name = vm.name(object).unwrap_or_default();
    let namespaces = vm.namespaces(object).into_iter().filter(move |space| !space.eq_ignore_ascii_case(&name));
    let fields = ["class", "superClass"].map(|field| vm.field(object, field).to_string());
    namespaces.chain(fields).filter(|class| tscript_grammar::is_identifier(class.as_bytes()))
}

/// Returns every name that `:objects` accepts.
pub(super) fn class_names(vm: &Interpreter) -> BTreeSet<String> {
    vm.objects().into_iter().flat_map(|object| script_classes(vm, object)).chain(vm.classes()).collect()
}

/// Lists the objects of a native class, of its subclasses, or of a script class.
pub(super) fn objects(vm: &Interpreter, class: &str, scripts: &Scripts) -> Outcome<Vec<String>> {
    let mut found = vm.objects();
    found.retain(|&object| {
        vm.is_a(object, class) || script_classes(vm, object).any(|own| own.eq_ignore_ascii_case(class))
    });
    if found.is_empty() {
        return match vm.has_class(class) || vm.has_namespace(class) {
            true => Ok(vec![format!("no object is of the class {class}")]),
            false => usage_error(format!("there is no class {class:?}; `:objects` alone lists those in use")),
        };
    }
    let place = |at: Location| Location::new(&scripts.shown(at.file()), at.line());
    let line = |object| match vm.declaration(object) {
        Some(declared) => format!("{:<50}  {}", title(vm, object), place(declared)),
        None => title(vm, object),
    };
    Ok(found.into_iter().map(line).collect())
}

/// Counts the objects of each native class, the commonest first.
pub(super) fn object_counts(vm: &Interpreter) -> Vec<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for class in vm.objects().into_iter().filter_map(|object| vm.class_name(object)) {
        *counts.entry(class).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(class, count)| format!("{count:>6}  {class}")).collect()
}

//! Models `Settings`, which stores values under paths such as `Video/Width`. The values are kept as fields and saved as
//! XML.

use std::collections::BTreeMap;
use std::fmt::Write;

use quick_xml::escape::escape;
use tscript::{FileSystem, Result, Value};

use super::call::ok;
use super::{Call, Models, taml};
use crate::xml::{Element, MAX_DEPTH};
use crate::{key, split_path};

pub(super) const MODELS: Models = &[
    ("Settings::read", read),
    ("Settings::write", write),
    ("Settings::value", |c| {
        let path = path(c);
        let stored = [c.vm.field(c.this, &path), c.vm.field(c.this, &(path + DEFAULT))];
        let stored = stored.into_iter().find(|value| !value.as_bytes().is_empty());
        ok(stored.unwrap_or(c.arg(1)))
    }),
    ("Settings::setValue", |c| set(c, &path(c), c.arg(1))),
    ("Settings::setDefaultValue", |c| set(c, &(path(c) + DEFAULT), c.arg(1))),
    ("Settings::remove", |c| {
        if c.flag(1, false) {
            set(c, &(path(c) + DEFAULT), ().into())?;
        }
        set(c, &path(c), ().into())
    }),
    ("Settings::beginGroup", |c| {
        groups(c, |groups| {
            groups.retain(|_| !c.flag(1, false));
            groups.push(c.text(0));
        })
    }),
    ("Settings::endGroup", |c| groups(c, |groups| _ = groups.pop())),
    ("Settings::clearGroups", |c| groups(c, Vec::clear)),
    ("Settings::getCurrentGroups", |c| ok(c.own(|s: &mut Cursor| s.groups.join("/")))),
    ("Settings::findFirstValue", find_first),
    ("Settings::findNextValue", find_next),
];

/// The suffix of the field that holds a setting's default value.
const DEFAULT: &str = "_default";

/// The open groups, and the remaining results of `findFirstValue`.
#[derive(Default)]
struct Cursor {
    groups: Vec<String>,
    found: std::vec::IntoIter<String>,
}

fn groups(call: &Call, change: impl FnOnce(&mut Vec<String>)) -> Result<Value> {
    call.own(|cursor: &mut Cursor| change(&mut cursor.groups));
    ok(())
}

/// Returns the full path of the setting that the first argument names in the current group.
fn path(call: &Call) -> String {
    call.own(|cursor: &mut Cursor| [&cursor.groups[..], &[call.text(0)]].concat().join("/"))
}

fn set(call: &mut Call, path: &str, value: Value) -> Result<Value> {
    call.vm.set_field(call.this, path, value).and(ok(()))
}

fn settings(call: &Call) -> BTreeMap<String, String> {
    let fields = call.vm.fields(call.this);
    let dynamic = fields.iter().filter(|field| field.is_dynamic());
    dynamic.map(|field| (field.name().to_owned(), field.value().to_string())).collect()
}

fn find_first(call: &mut Call) -> Result<Value> {
    let (pattern, deep, defaults) = (key(&call.text(0)), call.flag(1, false), call.flag(2, false));
    let mut paths: Vec<_> = settings(call).into_keys().collect();
    paths.retain(|path| {
        let group = key(split_path(path).0);
        (defaults || !path.ends_with(DEFAULT)) && (group == pattern || deep && group.contains(&pattern))
    });
    call.own(|cursor: &mut Cursor| cursor.found = paths.into_iter());
    find_next(call)
}

fn find_next(call: &mut Call) -> Result<Value> {
    ok(call.own(|cursor: &mut Cursor| cursor.found.next().unwrap_or_default()))
}

fn file(call: &Call) -> String {
    call.resolve(&call.field(call.this, "file"))
}

fn read(call: &mut Call) -> Result<Value> {
    let Some(root) = taml::parse(call, &file(call)) else {
        return ok(false);
    };
    for path in settings(call).keys() {
        set(call, path, ().into())?;
    }
    read_group(call, &root, "").and(ok(true))
}

fn read_group(call: &mut Call, group: &Element, prefix: &str) -> Result<()> {
    for child in &group.children {
        let path = format!("{prefix}{}", child.get("name"));
        if child.is("Group") {
            read_group(call, child, &(path + "/"))?;
        } else if child.is("Setting") {
            set(call, &path, child.text.as_str().into())?;
        }
    }
    Ok(())
}

fn write(call: &mut Call) -> Result<Value> {
    let name = call.vm.name(call.this).filter(|name| super::classes::is_identifier(name));
    let root = name.as_deref().unwrap_or("Settings");
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root}>\n");
    let settings = settings(call);
    let mut open: Vec<&str> = Vec::new();
    for (path, value) in settings.iter().filter(|(path, _)| !path.ends_with(DEFAULT)) {
        // Path components beyond the depth that the XML reader accepts stay in the setting's name.
        let mut groups: Vec<_> = path.splitn(MAX_DEPTH - 1, '/').collect();
        let name = escape(groups.pop().unwrap_or_default());
        let kept = open.iter().zip(&groups).take_while(|(a, b)| a == b).count();
        xml += &"</Group>\n".repeat(open.len() - kept);
        for group in &groups[kept..] {
            _ = writeln!(xml, "<Group name=\"{}\">", escape(*group));
        }
        _ = writeln!(xml, "<Setting name=\"{name}\">{}</Setting>", escape(value));
        open = groups;
    }
    _ = writeln!(xml, "{}</{root}>", "</Group>\n".repeat(open.len()));
    let path = file(call);
    match call.emulator.game.files.write(&path, xml.as_bytes()) {
        Ok(()) => ok(true),
        Err(cause) => call.fail(&format!("cannot write `{path}`: {cause}")),
    }
}

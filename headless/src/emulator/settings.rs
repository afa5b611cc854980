//! Models `Settings`, which stores values under paths such as `Video/Width`. The values are kept as fields and saved as
//! XML.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use tscript::{FileSystem, Result, Value};

use super::call::{FILE_STEPS, ok};
use super::indexed_list::IndexedList;
use super::{Call, Models, taml};
use crate::paid::{Paid, heap_size, spend};
use crate::xml::{self, Element, MAX_DEPTH};
use crate::{key, split_path};

pub(super) const MODELS: Models = &[
    ("Settings::read", read),
    ("Settings::write", write),
    ("Settings::value", |c| {
        let stored = [c.vm.field(c.this, &path(c, "")?), c.vm.field(c.this, &path(c, DEFAULT)?)];
        let stored = stored.into_iter().find(|value| !value.as_bytes().is_empty());
        ok(stored.unwrap_or(c.arg(1)))
    }),
    ("Settings::setValue", |c| set(c, &path(c, "")?, c.arg(1))),
    ("Settings::setDefaultValue", |c| set(c, &path(c, DEFAULT)?, c.arg(1))),
    ("Settings::remove", |c| {
        if c.flag(1, false) {
            set(c, &path(c, DEFAULT)?, ().into())?;
        }
        set(c, &path(c, "")?, ().into())
    }),
    ("Settings::beginGroup", |c| {
        if c.flag(1, false) {
            c.take::<Groups>(c.this);
        }
        let group = c.text(0)?;
        c.change_own(|groups: &mut Groups| groups.0.push(group.into_inner(), &[])).and(ok(()))
    }),
    ("Settings::endGroup", |c| c.change_own(|groups: &mut Groups| groups.0.pop()).and(ok(()))),
    ("Settings::clearGroups", |c| {
        c.take::<Groups>(c.this);
        ok(())
    }),
    ("Settings::getCurrentGroups", |c| ok(prefix(c)?.strip_suffix('/'))),
    ("Settings::findFirstValue", find_first),
    ("Settings::findNextValue", find_next),
];

/// The suffix of the field that holds a setting's default value.
const DEFAULT: &str = "_default";
/// The memory of a setting in addition to its path, as a field or in a copy of the fields.
const SETTING_BYTES: usize = 192;

/// The open groups.
#[derive(Default)]
struct Groups(IndexedList<String>);

/// The remaining results of `findFirstValue`, last first.
#[derive(Default)]
struct Found(IndexedList<String>);

heap_size!(Groups(_), Found(_));

/// Returns the open groups, each followed by a slash.
fn prefix(call: &Call) -> Result<Paid<String>> {
    call.own(|groups: &Groups| {
        let mut prefix = Paid::<String>::default();
        for part in groups.0.scan(call.meter())?.flat_map(|group| [group, "/"]) {
            prefix.push_str(call.meter(), part)?;
        }
        Ok(prefix)
    })
}

/// Returns the full path of the setting that the first argument names in the current group, followed by `suffix`.
fn path(call: &Call, suffix: &str) -> Result<Paid<String>> {
    let mut path = prefix(call)?;
    path.push_str(call.meter(), &call.text(0)?)?;
    path.push_str(call.meter(), suffix)?;
    Ok(path)
}

fn set(call: &mut Call, path: &str, value: Value) -> Result<Value> {
    call.vm.set_field(call.this, path, value).and(ok(()))
}

fn settings(call: &Call) -> Result<Paid<BTreeMap<String, Value>>> {
    let (mut settings, mut bytes) = (Paid::<BTreeMap<_, _>>::default(), 0);
    for field in call.vm.dynamic_fields(call.this) {
        bytes += SETTING_BYTES + 2 * field.name().len();
        settings.grow_to(call.meter(), bytes)?.insert(field.name().to_owned(), field.value().clone());
    }
    Ok(settings)
}

fn find_first(call: &mut Call) -> Result<Value> {
    let (pattern, deep, defaults) = (call.text(0)?.map(|text| key(&text)), call.flag(1, false), call.flag(2, false));
    call.take::<Found>(call.this);
    for path in settings(call)?.keys().rev() {
        let group = key(split_path(path).0);
        let is_deep_match = deep && group.len() > pattern.len() && group.contains(pattern.as_str());
        if (defaults || !path.ends_with(DEFAULT)) && (group == *pattern || is_deep_match) {
            call.change_own(|found: &mut Found| found.0.push(path.clone(), &[]))?;
        }
    }
    find_next(call)
}

fn find_next(call: &mut Call) -> Result<Value> {
    ok(call.change_own(|found: &mut Found| found.0.pop())?)
}

fn file(call: &Call) -> Result<String> {
    Ok(call.resolve(&call.field(call.this, "file")?))
}

fn read(call: &mut Call) -> Result<Value> {
    let Some(root) = taml::parse_as(call, &file(call)?, taml::Format::Xml)? else {
        return ok(false);
    };
    for path in settings(call)?.keys() {
        set(call, path, ().into())?;
    }
    // Each path repeats the names of its groups, so the fields can be far larger than the file.
    let _fields = call.meter().reserve(expanded_bytes(&root, 0))?;
    read_group(call, &root, &mut String::new()).and(ok(true))
}

/// Returns the memory of the fields for a group's settings, given the length of the group's path.
fn expanded_bytes(group: &Element, prefix: usize) -> usize {
    let of_child = |child: &Element| match prefix + child.get("name").len() {
        path if child.is("Group") => expanded_bytes(child, path + 1),
        path => SETTING_BYTES + path,
    };
    group.children.iter().map(of_child).fold(0, usize::saturating_add)
}

fn read_group(call: &mut Call, group: &Element, path: &mut String) -> Result<()> {
    let prefix = path.len();
    for child in &group.children {
        spend(call.meter(), 1, 0)?;
        path.truncate(prefix);
        path.push_str(child.get("name"));
        if child.is("Group") {
            path.push('/');
            read_group(call, child, path)?;
        } else if child.is("Setting") {
            set(call, path, child.text.as_str().into())?;
        }
    }
    Ok(())
}

fn write(call: &mut Call) -> Result<Value> {
    let (path, settings) = (file(call)?, settings(call)?);
    let xml = to_xml(call, &settings)?;
    spend(call.meter(), FILE_STEPS, 0)?;
    let written = match xml.len() {
        0..=xml::MAX_BYTES => call.emulator.game.files.write(&path, xml.as_bytes()).map_err(|cause| cause.to_string()),
        _ => Err(xml::too_large()),
    };
    if let Err(cause) = written {
        return call.fail(&format!("cannot write `{path}`: {cause}"));
    }
    if saved(&settings).any(|(_, value)| str::from_utf8(&value.as_bytes()).is_err()) {
        call.fail(&format!("`{path}` has U+FFFD in place of bytes that are not UTF-8"))?;
    }
    ok(true)
}

fn saved(settings: &BTreeMap<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    settings.iter().filter(|(path, _)| !path.ends_with(DEFAULT))
}

/// Returns the text of a settings file. The text is incomplete if it is longer than a file that can be read.
fn to_xml(call: &Call, settings: &BTreeMap<String, Value>) -> Result<Paid<String>> {
    let name = call.hold(call.vm.name(call.this).unwrap_or_default())?;
    let root = if super::classes::is_identifier(&name) { name.as_str() } else { "Settings" };
    let mut xml = Paid::<String>::default();
    let mut put = |markup: &str, text: &str| -> Result<bool> {
        xml.push_str(call.meter(), markup)?;
        // Escaping can make a text six times as long, so it is done in pieces.
        let mut rest = text;
        while let Some(end) = (1..=rest.len().min(4096)).rfind(|end| rest.is_char_boundary(*end)) {
            // The reader turns a plain carriage return into a line feed.
            xml.push_str(call.meter(), &escape(&rest[..end]).replace('\r', "&#13;"))?;
            rest = &rest[end..];
        }
        Ok(xml.len() <= xml::MAX_BYTES)
    };
    put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<", root)?;
    put(">\n", "")?;
    let mut open: Vec<&str> = Vec::new();
    for (path, value) in saved(settings) {
        // Path components beyond the depth that the XML reader accepts stay in the setting's name.
        let mut groups: Vec<_> = path.splitn(MAX_DEPTH - 1, '/').collect();
        let name = groups.pop().unwrap_or_default();
        let kept = open.iter().zip(&groups).take_while(|(a, b)| a == b).count();
        put(&"</Group>\n".repeat(open.len() - kept), "")?;
        for group in &groups[kept..] {
            put("<Group name=\"", group)?;
            put("\">\n", "")?;
        }
        put("<Setting name=\"", name)?;
        put("\">", &call.string(value)?)?;
        open = groups;
        if !put("</Setting>\n", "")? {
            break;
        }
    }
    put(&("</Group>\n".repeat(open.len()) + "</"), root)?;
    put(">\n", "")?;
    Ok(xml)
}

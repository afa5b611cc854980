//! The `save` method, which writes an object and its members as a declaration that recreates them.

use foldhash::HashSet;
use tscript_engines::FileRules;
use tscript_files::FileError;
use tscript_sim::{Flag, ObjectId, Text};

use super::file_object::{LINE_END, split_line};
use super::script_text::{self, quoted, reserve_quoted, word_or_quoted};
use super::{expand, or_warn};
use crate::library::Library;
use crate::runtime::{Definitions, Env, Field, Heap, Host, Storage, Subject, This};
use crate::{DiagnosticKind, Result};

const BEGIN: &[u8] = b"//--- OBJECT WRITE BEGIN ---";
const END: &[u8] = b"//--- OBJECT WRITE END ---";
const INDENT: &[u8] = b"   ";
/// The global through which a saved script sets the fields whose names cannot appear in a declaration.
const OBJECT_VARIABLE: &str = "$Saved::object";
/// The levels of source nesting that a field's value needs beyond those of its object.
const VALUE_NESTING: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Members {
    All,
    Selected,
}

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().files;
    lib.method(
        "SimObject::save(path, selectedOnly, prefix)",
        "Writes script code that recreates the object and its members, and returns whether it succeeded. In \
         an existing file, code outside the `OBJECT WRITE` marker comments is kept.",
        move |env: &mut Env<(Heap, Definitions, Host)>,
              This(id): This,
              path: Text,
              selected_only: Option<bool>,
              prefix: Option<Text>| {
            let members = if selected_only == Some(true) { Members::Selected } else { Members::All };
            let Some(script) = declaration(env, rules, id, members)? else { return Ok(false) };
            let written = expand(env, &path).and_then(|path| {
                let old = match env.host().files.read(&path) {
                    Err(FileError::NotFound(_)) => Vec::new(),
                    old => old?.1,
                };
                let prefix = prefix.filter(|_| !script.is_empty()).unwrap_or_default();
                env.host().files.write(&path, &between_markers(&tscript_grammar::decode(&old), &[&prefix, &script]))
            });
            Ok(or_warn(env, written).is_some())
        },
    );
}

/// Returns `old` with `parts` in place of the text between its markers. If `old` has no markers, appends a marked
/// section.
fn between_markers(mut old: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let mut lines = std::iter::from_fn(|| {
        let (line, rest) = split_line(Some(old).filter(|old| !old.is_empty())?);
        old = rest;
        Some(line)
    });
    let before = lines.by_ref().take_while(|line| line.trim_ascii() != BEGIN);
    let mut new: Vec<&[u8]> = before.chain([BEGIN]).flat_map(|line| [line, LINE_END]).collect();
    new.extend(parts);
    let after = lines.skip_while(|line| line.trim_ascii() != END).skip(1);
    new.extend([END].into_iter().chain(after).flat_map(|line| [line, LINE_END]));
    new.concat()
}

/// Returns the script that recreates an object. Warns and returns `None` if the script would nest too deeply to parse.
pub(super) fn declaration(
    env: &mut Env<(Heap, Definitions, Host)>,
    rules: &FileRules,
    id: ObjectId,
    members: Members,
) -> Result<Option<Vec<u8>>> {
    let mut writer = Writer {
        env,
        rules,
        members,
        script: Vec::new(),
        deferred_fields: Vec::new(),
        statement_start: 0,
        path: Vec::new(),
    };
    // Track the open objects to break cycles: a set can contain itself, directly or indirectly.
    let mut entered = HashSet::default();
    let mut pending = vec![Visit::Enter(id)];
    while let Some(visit) = pending.pop() {
        match visit {
            Visit::Enter(id) if writer.is_left_out(id) || !entered.insert(id) => {}
            Visit::Enter(id) => {
                if writer.path.len() + VALUE_NESTING > writer.env.budget().limits.nesting {
                    writer
                        .env
                        .warn(DiagnosticKind::File, "nothing is written: the objects nest too deeply to be read back");
                    return Ok(None);
                }
                writer.open(id)?;
                pending.push(Visit::Leave(id));
                pending.extend(writer.env.heap().objects.members(id).rev().map(Visit::Enter));
            }
            Visit::Leave(id) => {
                entered.remove(&id);
                writer.close(id)?;
            }
        }
    }
    Ok(Some(writer.script))
}

/// A step of the depth-first traversal of an object and its members.
enum Visit {
    Enter(ObjectId),
    Leave(ObjectId),
}

struct Writer<'w, 'v> {
    env: &'w mut Env<'v, (Heap, Definitions, Host)>,
    rules: &'w FileRules,
    members: Members,
    script: Vec<u8>,
    /// The `setFieldValue` statements to write after the outermost open declaration.
    deferred_fields: Vec<u8>,
    /// The offset in `script` of the outermost open declaration.
    statement_start: usize,
    /// The number of members written so far in each open declaration, outermost first.
    path: Vec<usize>,
}

impl Writer<'_, '_> {
    fn has(&self, id: ObjectId, flag: Flag) -> bool {
        self.env.heap().objects.get(id).is_some_and(|object| object.flag(flag))
    }

    /// Returns whether an object is skipped together with all of its members.
    fn is_left_out(&self, id: ObjectId) -> bool {
        self.rules.obeys_can_save && self.has(id, Flag::NotSaved)
    }

    /// Returns whether an object's own declaration is written. Its members may be written even if it is not.
    fn is_written(&self, id: ObjectId) -> bool {
        self.members == Members::All || self.has(id, Flag::Selected)
    }

    fn line(&mut self, extra_indent: usize, parts: &[&[u8]]) -> Result<()> {
        let line = [&INDENT.repeat(self.path.len() + extra_indent)[..], &parts.concat(), LINE_END].concat();
        self.reserve(line.len())?;
        self.script.extend(line);
        Ok(())
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        script_text::reserve_more(self.env, bytes, self.script.len() + self.deferred_fields.len() + bytes)
    }

    fn open(&mut self, id: ObjectId) -> Result<()> {
        self.env.budget().charge_steps(64);
        let Some(object) = self.env.heap().objects.get(id).filter(|_| self.is_written(id)) else { return Ok(()) };
        let (colors, class) = (self.env.rules().syntax.colors, &self.env.definitions().classes[object.class]);
        let name = object.name().map(|name| name.text().clone()).unwrap_or_default();
        let (class_name, fields) = (class.name.text().clone(), self.env.definitions().classes.fields(object.class));
        reserve_quoted(self.env, &[&name], self.script.len() + self.deferred_fields.len())?;
        let name = word_or_quoted(&name, colors);
        match self.path.last_mut() {
            Some(members) => *members += 1,
            None => self.statement_start = self.script.len(),
        }
        if script_text::is_word(&class_name) {
            self.line(0, &[b"new ", &class_name, b"(", &name, b") {"])?;
        } else {
            self.line(0, &[b"new (", &quoted(&class_name, colors), b")(", &name, b") {"])?;
        }
        self.path.push(0);
        let mut has_class = false;
        for field in &fields {
            // `className` is a second name for `class`.
            if !(matches!(field.storage, Storage::Class) && std::mem::replace(&mut has_class, true)) {
                self.builtin_field(id, field)?;
            }
        }
        if !self.has(id, Flag::DynamicFieldsNotSaved) {
            self.dynamic_fields(id)?;
        }
        if self.env.heap().objects.members(id).next().is_some() {
            self.script.extend(LINE_END);
        }
        Ok(())
    }

    fn close(&mut self, id: ObjectId) -> Result<()> {
        if !self.is_written(id) {
            return Ok(());
        }
        self.path.pop();
        self.line(0, &[b"};"])?;
        if self.path.is_empty() && !self.deferred_fields.is_empty() {
            self.script.splice(self.statement_start..self.statement_start, format!("{OBJECT_VARIABLE} = ").bytes());
            self.script.append(&mut self.deferred_fields);
            self.line(0, &[format!("deleteVariables(\"{OBJECT_VARIABLE}\");").as_bytes()])?;
        }
        Ok(())
    }

    fn builtin_field(&mut self, id: ObjectId, field: &Field) -> Result<()> {
        let name = field.name.text();
        let is_always_saved = self.rules.always_saved.iter().any(|always| always.as_bytes().eq_ignore_ascii_case(name));
        let default = match &field.storage {
            Storage::ParentGroup | Storage::Keyed(_) => return Ok(()),
            Storage::Name if !is_always_saved => return Ok(()),
            Storage::Flag(_, when_off) if !is_always_saved => Some(Text::from(if *when_off { "1" } else { "0" })),
            Storage::Text(default) => Some(self.env.text(default)),
            Storage::Host(_) => None,
            _ => Some(Text::default()),
        };
        for index in 0..field.count {
            let value = self.env.text(&self.env.read_builtin(Subject::Registered(id), field, index as i32)?);
            if default.as_ref() != Some(&value) {
                reserve_quoted(self.env, &[&value], self.script.len() + self.deferred_fields.len())?;
                let index = if field.count > 1 { format!("[{index}]") } else { String::new() };
                self.line(0, &[name, index.as_bytes(), b" = ", &quoted(&value, self.env.rules().syntax.colors), b";"])?;
            }
        }
        Ok(())
    }

    fn dynamic_fields(&mut self, id: ObjectId) -> Result<()> {
        let colors = self.env.rules().syntax.colors;
        for (name, value) in super::dump::dynamic_fields(self.env, id) {
            reserve_quoted(self.env, &[&name, &value], self.script.len() + self.deferred_fields.len())?;
            let is_builtin = |stem: &[u8]| {
                self.env
                    .heap()
                    .names
                    .get(stem)
                    .is_some_and(|stem| self.env.builtin_field(Subject::Registered(id), stem).is_some())
            };
            let value = quoted(&value, colors);
            match script_text::field(&name, colors, is_builtin) {
                Some(field) => self.line(1, &[&field, b" = ", &value, b";"])?,
                None => {
                    let outer = &self.path[..self.path.len() - 1];
                    let accessors: String =
                        outer.iter().map(|members| format!(".getObject({})", members - 1)).collect();
                    let start = format!("{OBJECT_VARIABLE}{accessors}.setFieldValue(");
                    let statement = [start.as_bytes(), &quoted(&name, colors), b", ", &value, b");", LINE_END].concat();
                    self.reserve(statement.len())?;
                    self.deferred_fields.extend(statement);
                }
            }
        }
        Ok(())
    }
}

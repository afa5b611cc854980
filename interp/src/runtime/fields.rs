//! Reading and writing the fields of objects.
//!
//! A field's name, without its index, is first looked up among the built-in fields of the object's class. Otherwise the
//! name and the index together are the key of a dynamic field.

use std::borrow::Cow;
use std::rc::Rc;

use tscript_grammar::lossy_text;
use tscript_sim::number::parse_int;
use tscript_sim::{Extras, Flag, Index, Key, Name, Number, Object, ObjectId, Value};

use super::{Container, Field, FieldSelection, HostField, PendingObject, Storage, World, catch_panic, id_value};
use crate::bytecode::Convert;
use crate::diagnostic::abbreviated;
use crate::{DiagnosticKind, Result};

/// The object whose fields are accessed, which may not be registered yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Registered(ObjectId),
    /// The innermost new object that is being declared.
    New,
}

/// Splits `name[index]` into the name and the index, which is empty if there is none.
pub(crate) fn split_element(name: &[u8]) -> (&[u8], &[u8]) {
    match (name.iter().position(|&byte| byte == b'['), name.strip_suffix(b"]")) {
        (Some(open), Some(unclosed)) => (&name[..open], &unclosed[open + 1..]),
        _ => (name, b""),
    }
}

fn stored<'o>(object: &'o Object, field: &Field, index: i32) -> Option<&'o Value> {
    object.extras()?.builtin_fields.get(&element_key(field, index))
}

impl Field {
    /// Returns whether an object's element has been written, or `None` if the field's storage does not tell.
    pub(crate) fn is_written(&self, object: &Object, index: i32) -> Option<bool> {
        match self.storage {
            Storage::Text(_) => Some(stored(object, self, index).is_some()),
            Storage::Flag(flag, _) => Some(object.flag(flag)),
            _ => None,
        }
    }
}

fn name_value(name: Option<&Name>) -> Value {
    name.map_or(Value::EMPTY, |name| name.text().clone().into())
}

impl World {
    #[inline]
    pub(crate) fn subject(&self, subject: Subject) -> Option<&Object> {
        match (subject, self.calls.declared.last()) {
            (Subject::Registered(id), _) => self.heap.objects.get(id),
            (Subject::New, Some(PendingObject::New { object, .. })) => Some(object),
            (Subject::New, _) => None,
        }
    }

    #[inline]
    pub(crate) fn subject_mut(&mut self, subject: Subject) -> Option<&mut Object> {
        match (subject, self.calls.declared.last_mut()) {
            (Subject::Registered(id), _) => self.heap.objects.get_mut(id),
            (Subject::New, Some(PendingObject::New { object, .. })) => Some(object),
            (Subject::New, _) => None,
        }
    }

    #[inline]
    pub(crate) fn builtin_field(&self, subject: Subject, name: &Name) -> Option<Rc<Field>> {
        self.definitions.classes.field(self.subject(subject)?.class, name).cloned()
    }

    /// Reads `object.name[index]`.
    pub(crate) fn field(&self, subject: Subject, name: &[u8], index: &[u8]) -> Result<Value> {
        match self.heap.names.get(name).and_then(|name| self.builtin_field(subject, name)) {
            Some(field) => self.read_builtin(subject, &field, parse_int(index)),
            None => {
                let key = Key::find(&self.element_name(name, index)?, &self.heap.names);
                let value = key.and_then(|key| self.subject(subject)?.fields.get(&key).cloned());
                Ok(value.unwrap_or(Value::EMPTY))
            }
        }
    }

    /// Writes `object.name[index]`.
    pub(crate) fn set_field(&mut self, subject: Subject, name: &[u8], index: &[u8], value: &Value) -> Result<()> {
        let value = self.to_lazy_text(value);
        match self.heap.names.get(name).and_then(|name| self.builtin_field(subject, name)) {
            Some(field) => self.write_element(subject, &field, index, &value),
            None => {
                let key = self.intern_key(&self.element_name(name, index)?);
                self.set_dynamic_field(subject, &key, value);
                Ok(())
            }
        }
    }

    /// Joins a field's name and its index, which together name a dynamic field.
    fn element_name<'n>(&self, name: &'n [u8], index: &[u8]) -> Result<Cow<'n, [u8]>> {
        if index.is_empty() {
            return Ok(name.into());
        }
        self.check_room_for_name(name.len() + index.len())?;
        Ok([name, index].concat().into())
    }

    /// Resolves a path as the running script would, and returns it relative to the game root.
    pub(crate) fn resolve_path(&self, path: &[u8]) -> Result<String> {
        Ok(self.host.files.expand(path, self.calls.script_path().as_deref())?)
    }

    /// Interns the key of a variable or a field.
    pub(crate) fn intern_key(&mut self, name: &[u8]) -> Key {
        Key::intern(name, &mut self.heap.names)
    }

    /// Sets a dynamic field to a value, which must be text. Empty text removes the field.
    #[inline]
    pub(crate) fn set_dynamic_field(&mut self, subject: Subject, key: &Key, value: Value) {
        self.meter().charge_memory(if key.index == Index::None { 48 } else { 96 });
        match self.subject_mut(subject) {
            Some(object) if value.is_empty() => object.fields.remove(key),
            Some(object) => object.fields.set(key, value),
            None => {}
        }
    }

    /// Reads an element of a built-in field. An index that is out of range reads as empty.
    pub(crate) fn read_builtin(&self, subject: Subject, field: &Field, index: i32) -> Result<Value> {
        let (Some(object), true) = (self.subject(subject), (index as u32) < field.count) else {
            return Ok(Value::EMPTY);
        };
        Ok(match &field.storage {
            Storage::Name => name_value(object.name()),
            Storage::Class => name_value(object.script_class.as_ref()),
            Storage::SuperClass => name_value(object.super_class()),
            Storage::InternalName => name_value(object.internal_name()),
            Storage::ParentGroup => match object.group().and_then(|group| self.heap.objects.get(group)) {
                Some(group) if group.name().is_none() => id_value(group.id()),
                group => name_value(group.and_then(Object::name)),
            },
            Storage::Flag(flag, when_off) => Number::digits((object.flag(*flag) != *when_off).into()).into(),
            Storage::Text(default) => stored(object, field, index).unwrap_or(default).clone(),
            Storage::CopySource => stored(object, field, index).unwrap_or(&Value::EMPTY).clone(),
            Storage::Keyed(_) | Storage::Withdrawn => Value::EMPTY,
            Storage::Host(host) => {
                self.ask_host(subject, host, index)?.map_or(Value::EMPTY, |value| self.to_lazy_text(&value))
            }
        })
    }

    /// Reads an element of a built-in field as a script's expression does, which warns if the host cannot supply it.
    #[inline(always)]
    pub(crate) fn read_builtin_or_warn(&mut self, subject: Subject, field: &Field, index: i32) -> Result<Value> {
        match &field.storage {
            Storage::Host(host) if (index as u32) < field.count => {
                match &self.ask_host(subject, host, index)? {
                    // A number is converted in registers, since copying one that was just built stalls the processor.
                    Ok(value) => {
                        match value.number().and_then(|number| Convert::Text.number(number, &self.rules.numbers)) {
                            Some(text) if !self.is_plain() => Ok(text.into()),
                            _ => Ok(self.to_lazy_text(value)),
                        }
                    }
                    Err(warning) => {
                        self.warn(DiagnosticKind::Object, warning);
                        Ok(Value::EMPTY)
                    }
                }
            }
            _ => self.read_builtin(subject, field, index),
        }
    }

    /// Calls the host's getter, which gives either a value or a warning.
    #[inline(always)]
    fn ask_host(&self, subject: Subject, host: &HostField, index: i32) -> Result<Result<Value, String>> {
        catch_panic(|| Ok((host.get)(self, subject, index as usize)))
    }

    /// Writes an element of a built-in field, with the index still as text.
    pub(crate) fn write_element(&mut self, subject: Subject, field: &Field, index: &[u8], value: &Value) -> Result<()> {
        let Storage::Keyed(write) = field.storage else {
            return self.write_builtin(subject, field, parse_int(index), value);
        };
        self.meter().charge_memory(128 + index.len());
        self.meter().charge_bytes(index.len());
        let value = self.text(value);
        if let Some(object) = self.subject_mut(subject) {
            write(object, index.into(), value);
        }
        Ok(())
    }

    /// Writes an element of a built-in field. An index that is out of range is ignored.
    pub(crate) fn write_builtin(&mut self, subject: Subject, field: &Field, index: i32, value: &Value) -> Result<()> {
        if index as u32 >= field.count {
            return Ok(());
        }
        let rules = &self.rules.numbers;
        match &field.storage {
            Storage::Name | Storage::Class | Storage::SuperClass | Storage::InternalName => {
                let name = self.object_name(&self.text(value))?;
                self.write_name(subject, &field.storage, name);
            }
            Storage::ParentGroup => {
                let group = self.find(value).filter(|&group| self.container(group) == Container::Group);
                // Joining the group runs the field's hooks.
                self.set_parent_group(subject, group);
                return Ok(());
            }
            Storage::Flag(flag, when_off) => {
                if let Some(object) = self.subject_mut(subject) {
                    object.set_flag(*flag, value.is_true(rules) != *when_off);
                }
            }
            Storage::Text(_) | Storage::CopySource => {
                if let (Storage::CopySource, Some(source)) = (&field.storage, self.find(value)) {
                    self.copy_fields(source, subject, FieldSelection::All)?;
                }
                let value = match (&field.converter, &*field.type_name) {
                    (Some(convert), _) => {
                        self.charge_for_reading(value);
                        let old = self.read_builtin(subject, field, index)?;
                        self.to_lazy_text(&catch_panic(|| convert(self, &old, value))?)
                    }
                    (None, "TypeBool") => Number::digits(value.is_true(rules).into()).into(),
                    _ => value.clone(),
                };
                self.meter().charge_memory(300);
                if let Some(object) = self.subject_mut(subject) {
                    object.extras_mut().builtin_fields.set(&element_key(field, index), value);
                }
            }
            Storage::Keyed(_) | Storage::Withdrawn => {}
            Storage::Host(host) => {
                if let Err(expected) = catch_panic(|| Ok((host.set)(self, subject, index as usize, value)))? {
                    let given = abbreviated(&self.text(value));
                    self.warn(
                        DiagnosticKind::Arguments,
                        format!("the field `{}` takes {expected}, not \"{given}\"", lossy_text(field.name.text())),
                    );
                }
            }
        }
        self.queue_field_hooks(subject, |name| *name == field.name);
        Ok(())
    }

    /// Queues the hooks of an object's written fields. A hook may run script, so it waits until the instruction or the
    /// built-in that writes has ended.
    #[inline]
    pub(super) fn queue_field_hooks(&mut self, subject: Subject, is_written: impl Fn(&Name) -> bool) {
        let Subject::Registered(id) = subject else { return };
        let Some(object) = self.heap.objects.get(id) else { return };
        for (_, hook) in self.definitions.classes[object.class].field_hooks.iter().filter(|(name, _)| is_written(name))
        {
            self.calls.field_hooks.push_back((hook.clone(), id));
            self.budget.request_dispatcher();
        }
    }

    /// Sets an object's name, `class`, `superClass` or `internalName`. A pending object takes its name only from the
    /// header of its declaration, so a write to that name is ignored.
    pub(crate) fn write_name(&mut self, subject: Subject, which: &Storage, name: Option<Name>) {
        self.meter().charge_memory(size_of::<Extras>());
        let keeps_old_class = self.rules.objects.refused_class_keeps_old;
        let Some(object) = self.subject_mut(subject) else { return };
        let fallback = object.script_class.clone().filter(|_| keeps_old_class && name.is_some());
        match (which, subject) {
            (Storage::Name, Subject::Registered(id)) if object.name().is_some() && object.flag(Flag::NameFixed) => {
                return self
                    .warn(DiagnosticKind::Object, format!("{} does not allow its name to change", self.describe(id)));
            }
            (Storage::Name, Subject::Registered(id)) => return self.rename(id, name),
            (Storage::Class, _) if object.script_class != name => object.script_class = name,
            (Storage::SuperClass, _) if object.super_class() != name.as_ref() => object.extras_mut().super_class = name,
            (Storage::InternalName, _) if object.internal_name() == name.as_ref() => return,
            (Storage::InternalName, Subject::New) => return object.declare_internal_name(name),
            (Storage::InternalName, Subject::Registered(id)) => return self.heap.objects.set_internal_name(id, name),
            _ => return,
        }
        if let Subject::Registered(id) = subject {
            self.relink(id);
            if let (Storage::Class, Some(_), Some(object)) = (which, &fallback, self.heap.objects.get_mut(id))
                && object.script_class.is_none()
            {
                object.script_class = fallback;
                self.relink(id);
            }
        }
    }

    pub(crate) fn set_parent_group(&mut self, subject: Subject, parent: Option<ObjectId>) {
        match (subject, self.calls.declared.last_mut(), parent) {
            (Subject::New, Some(PendingObject::New { group, .. }), Some(_)) => *group = parent,
            (Subject::Registered(id), _, Some(parent)) => _ = self.add_member(parent, id),
            _ => {}
        }
    }
}

/// Returns the key of an element in an object's table of built-in fields.
fn element_key(field: &Field, index: i32) -> Key {
    let index = if field.count == 1 { Index::None } else { Index::One(index) };
    Key { stem: field.name.clone(), index }
}

//! The context that a model runs in: the call's arguments and the interpreter. Its methods pay for what they copy.

use std::time::Duration;

use tscript::{DiagnosticKind, Interpreter, Job, Meter, Object, Result, Value};

use super::Emulator;
use crate::paid::{Paid, spend};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};
use crate::{key, walk};

/// How many copies of a text a model may have at one time, such as its lowercase form and a message that quotes it.
const TEXT_COPIES: usize = 4;
/// The steps for looking up or opening a file.
pub(super) const FILE_STEPS: usize = 64;
/// The most characters of a script's text that a warning quotes.
pub(super) const QUOTED_CHARS: usize = 80;

pub(crate) struct Call<'a> {
    pub(super) emulator: &'a Emulator,
    pub(super) vm: &'a mut Interpreter,
    /// The object that a method was called on. For a function, this is the root group.
    pub(super) this: Object,
    pub(super) args: &'a [Value],
}

/// Converts a value to a model's result.
pub(super) fn ok(result: impl Into<Value>) -> Result<Value> {
    Ok(result.into())
}

/// Converts a count or an index to a model's result.
pub(super) fn count(number: usize) -> Result<Value> {
    ok(i32::try_from(number).unwrap_or(i32::MAX))
}

/// Returns an object's id, or else `none`. Natives differ in whether they return `""`, `0` or `-1` for no object.
pub(super) fn id_or(object: Option<Object>, none: impl Into<Value>) -> Result<Value> {
    Ok(object.map_or_else(|| none.into(), Value::from))
}

impl<'a> Call<'a> {
    /// Creates a context without arguments, for work that no script called for.
    pub(crate) fn new(emulator: &'a Emulator, vm: &'a mut Interpreter) -> Self {
        emulator.new_states.hand_over(vm);
        let (this, args) = (vm.root(), &[]);
        Self { emulator, vm, this, args }
    }

    /// Returns a context with the same arguments and another object as `this`.
    pub(super) fn on(&mut self, this: Object) -> Call<'_> {
        let (emulator, args) = (self.emulator, self.args);
        Call { emulator, vm: self.vm, this, args }
    }

    pub(super) fn meter(&self) -> &'a Meter {
        &self.emulator.meter
    }

    /// Returns an argument, or an empty value if it was not passed.
    pub(super) fn arg(&self, index: usize) -> Value {
        self.args.get(index).cloned().unwrap_or_else(|| ().into())
    }

    pub(super) fn args_from(&self, index: usize) -> &'a [Value] {
        self.args.get(index..).unwrap_or_default()
    }

    pub(super) fn text(&self, index: usize) -> Result<Paid<String>> {
        self.string(&self.arg(index))
    }

    /// Returns the start of an argument, for a warning.
    pub(super) fn quoted(&self, index: usize) -> Result<String> {
        Ok(shortened(&self.text(index)?, QUOTED_CHARS))
    }

    /// Converts a value to a string, and pays for [`TEXT_COPIES`] of it.
    pub(super) fn string(&self, value: &Value) -> Result<Paid<String>> {
        let bytes = value.as_bytes();
        let growth = if str::from_utf8(&bytes).is_ok() { 1 } else { char::REPLACEMENT_CHARACTER.len_utf8() };
        Paid::new(self.meter(), TEXT_COPIES * growth * bytes.len(), || value.to_string())
    }

    /// Writes a value as a string literal of a script.
    pub(super) fn literal(&mut self, value: &Value) -> Result<Paid<String>> {
        let escaped = self.vm.call("expandEscape", (value,))?;
        Ok(self.string(&escaped)?.map(|text| format!("\"{text}\"")))
    }

    /// Pays for a string that the interpreter has made, such as an object's name.
    pub(super) fn hold(&self, text: String) -> Result<Paid<String>> {
        Paid::new(self.meter(), TEXT_COPIES * text.len(), || text)
    }

    /// Reads an argument as a list index. Returns `None` if it is negative.
    pub(super) fn index(&self, index: usize) -> Option<usize> {
        self.arg(index).as_i32().try_into().ok()
    }

    pub(super) fn flag(&self, index: usize, default: bool) -> bool {
        self.args.get(index).map_or(default, Value::as_bool)
    }

    pub(super) fn object(&self, index: usize) -> Option<Object> {
        self.vm.find(str::from_utf8(&self.arg(index).as_bytes()).ok()?)
    }

    /// Reads an argument as an object of a native class.
    pub(super) fn object_of(&self, index: usize, class: &str) -> Option<Object> {
        self.object(index).filter(|object| self.vm.is_a(*object, class))
    }

    /// Finds an object by its name or id, if it is of a native class.
    pub(super) fn find(&self, name: &str, class: &str) -> Option<Object> {
        self.vm.find(name).filter(|object| self.vm.is_a(*object, class))
    }

    /// Reads an argument as a path, and resolves it to a path from the game root.
    pub(super) fn path(&self, index: usize) -> Result<String> {
        Ok(self.resolve(&self.text(index)?))
    }

    pub(super) fn resolve(&self, path: &str) -> String {
        self.vm.resolve_path(path).unwrap_or_else(|_| shortened(path, MAX_TEXT_CHARS))
    }

    pub(super) fn field(&self, object: Object, name: &str) -> Result<Paid<String>> {
        self.string(&self.vm.field(object, name))
    }

    /// Writes a field on a model's behalf, if the object still exists. No part reacts to the write.
    pub(super) fn store(&mut self, object: Object, name: &str, value: impl Into<Value>) -> Result<()> {
        if !self.vm.exists(object) {
            return Ok(());
        }
        self.emulator.is_storing.set(true);
        let outcome = self.vm.set_field(object, name, value);
        self.emulator.is_storing.set(false);
        outcome
    }

    pub(super) fn members(&self, set: Object) -> Result<Paid<Vec<Object>>> {
        let members = self.vm.members(set);
        spend(self.meter(), members.len(), 0)?;
        Paid::new(self.meter(), size_of_val(&members[..]), || members)
    }

    /// Returns the paths of the files in `folder` and up to `depth` folders below it whose lowercase form ends with
    /// `ending`.
    pub(super) fn files(&self, folder: &str, depth: usize, ending: &str) -> Result<Paid<Vec<Paid<String>>>> {
        let mut found = Paid::<Vec<_>>::default();
        spend(self.meter(), FILE_STEPS, 0)?;
        for entry in walk(&*self.emulator.game.files, folder, depth) {
            spend(self.meter(), if entry.is_folder() { FILE_STEPS } else { 4 }, entry.name().len())?;
            if !entry.is_folder() && key(entry.name()).ends_with(ending) {
                found.push(self.meter(), self.hold(entry.name().to_owned())?)?;
            }
        }
        Ok(found)
    }

    /// Calls a method if the object exists and has that method.
    pub(super) fn callback(&mut self, object: Object, name: &str, args: &[Value]) -> Result<Value> {
        spend(self.meter(), 1 + args.len(), name.len())?;
        if self.vm.exists(object) && self.vm.has_method(object, name) {
            self.vm.call_method(object, name, args)
        } else {
            ok(())
        }
    }

    /// Schedules a method call as an event, and returns the event's id. Returns `None` if the object has no such
    /// method.
    pub(super) fn callback_after(&mut self, delay: Duration, to: Object, name: &str, args: Vec<Value>) -> Option<u32> {
        self.vm.has_method(to, name).then(|| self.vm.schedule(delay, Job::method(to, name, args)))
    }

    /// Runs a file through the built-in `exec`, so that a missing or invalid file is only a warning.
    pub(crate) fn exec(&mut self, path: &str) -> Result<bool> {
        Ok(self.vm.call("exec", (path,))?.as_bool())
    }

    pub(super) fn delete(&mut self, object: Object) -> Result<()> {
        if self.vm.exists(object) {
            self.vm.delete(object)?;
        }
        Ok(())
    }

    /// Raises a warning and returns false, as a native does when it fails.
    pub(super) fn fail(&mut self, message: &str) -> Result<Value> {
        self.vm.warn(DiagnosticKind::Other, "", message);
        ok(false)
    }
}

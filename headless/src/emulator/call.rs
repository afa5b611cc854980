//! The context that a model runs in: the call's arguments, the interpreter, and the model's own state.

use std::any::TypeId;
use std::time::Duration;

use tscript::{DiagnosticKind, Interpreter, Job, Object, Result, Value};

use super::Emulator;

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
        let (this, args) = (vm.root(), &[]);
        Self { emulator, vm, this, args }
    }

    /// Returns a context with the same arguments and another object as `this`.
    pub(super) fn on(&mut self, this: Object) -> Call<'_> {
        let (emulator, args) = (self.emulator, self.args);
        Call { emulator, vm: self.vm, this, args }
    }

    /// Returns an argument, or an empty value if it was not passed.
    pub(super) fn arg(&self, index: usize) -> Value {
        self.args.get(index).cloned().unwrap_or_else(|| ().into())
    }

    pub(super) fn args_from(&self, index: usize) -> &'a [Value] {
        self.args.get(index..).unwrap_or_default()
    }

    pub(super) fn text(&self, index: usize) -> String {
        self.arg(index).to_string()
    }

    /// Reads an argument as a list index. Returns `None` if it is negative.
    pub(super) fn index(&self, index: usize) -> Option<usize> {
        self.arg(index).as_i32().try_into().ok()
    }

    pub(super) fn flag(&self, index: usize, default: bool) -> bool {
        self.args.get(index).map_or(default, Value::as_bool)
    }

    pub(super) fn object(&self, index: usize) -> Option<Object> {
        self.vm.find(&self.text(index))
    }

    /// Reads an argument as a path, and resolves it to a path from the game root.
    pub(super) fn path(&self, index: usize) -> String {
        self.resolve(&self.text(index))
    }

    pub(super) fn resolve(&self, path: &str) -> String {
        self.vm.resolve_path(path).unwrap_or_else(|_| path.to_owned())
    }

    pub(super) fn field(&self, object: Object, name: &str) -> String {
        self.vm.field(object, name).to_string()
    }

    /// Calls `work` with the object's state of type `T`, which is created on first use. `work` must not run script,
    /// because all state is borrowed meanwhile.
    pub(super) fn state<T: Default + 'static, R>(&self, object: Object, work: impl FnOnce(&mut T) -> R) -> R {
        let mut all = self.emulator.state.borrow_mut();
        let state = all.entry(object.id()).or_default().entry(TypeId::of::<T>());
        let state = state.or_insert_with(|| Box::new(T::default()));
        work(state.downcast_mut().expect("state is filed by its type"))
    }

    /// Calls `work` with the state of type `T` that belongs to `this`.
    pub(super) fn own<T: Default + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        self.state(self.this, work)
    }

    /// Calls `work` with the engine-wide state of type `T`, which is stored on the root group.
    pub(super) fn shared<T: Default + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        self.state(self.vm.root(), work)
    }

    /// Calls a method if the object exists and has that method.
    pub(super) fn callback(&mut self, object: Object, name: &str, args: &[Value]) -> Result<Value> {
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

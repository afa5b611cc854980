//! What a model works with: the call that it answers, the interpreter, and its own state.

use std::any::TypeId;
use std::time::Duration;

use tscript::{DiagnosticKind, Interpreter, Job, Object, Result, Value};

use super::Emulator;

pub(crate) struct Call<'a> {
    pub(super) emulator: &'a Emulator,
    pub(super) vm: &'a mut Interpreter,
    /// The object of a method; otherwise the root group.
    pub(super) this: Object,
    pub(super) args: &'a [Value],
}

/// The result of a model.
pub(super) fn ok(result: impl Into<Value>) -> Result<Value> {
    Ok(result.into())
}

/// The result of a model that counts, or gives a position.
pub(super) fn count(number: usize) -> Result<Value> {
    ok(i32::try_from(number).unwrap_or(i32::MAX))
}

/// An object's id, or `none`: engines give `""`, `0` or `-1` for no object.
pub(super) fn id_or(object: Option<Object>, none: impl Into<Value>) -> Result<Value> {
    Ok(object.map_or_else(|| none.into(), Value::from))
}

impl<'a> Call<'a> {
    /// For work that no script asked for.
    pub(crate) fn new(emulator: &'a Emulator, vm: &'a mut Interpreter) -> Self {
        let (this, args) = (vm.root(), &[]);
        Self { emulator, vm, this, args }
    }

    /// The same call, with another object as `this`.
    pub(super) fn on(&mut self, this: Object) -> Call<'_> {
        let (emulator, args) = (self.emulator, self.args);
        Call { emulator, vm: self.vm, this, args }
    }

    /// An argument; empty if it was not given.
    pub(super) fn arg(&self, index: usize) -> Value {
        self.args.get(index).cloned().unwrap_or_else(|| ().into())
    }

    pub(super) fn args_from(&self, index: usize) -> &'a [Value] {
        self.args.get(index..).unwrap_or_default()
    }

    pub(super) fn text(&self, index: usize) -> String {
        self.arg(index).to_string()
    }

    /// An argument that is a position in a list.
    pub(super) fn index(&self, index: usize) -> Option<usize> {
        self.arg(index).as_i32().try_into().ok()
    }

    pub(super) fn flag(&self, index: usize, default: bool) -> bool {
        self.args.get(index).map_or(default, Value::as_bool)
    }

    pub(super) fn object(&self, index: usize) -> Option<Object> {
        self.vm.find(&self.text(index))
    }

    /// An argument that is a path, from the game root.
    pub(super) fn path(&self, index: usize) -> String {
        self.resolve(&self.text(index))
    }

    pub(super) fn resolve(&self, path: &str) -> String {
        self.vm.resolve_path(path).unwrap_or_else(|_| path.to_owned())
    }

    pub(super) fn field(&self, object: Object, name: &str) -> String {
        self.vm.field(object, name).to_string()
    }

    /// Works on the `T` that is kept for an object. No script can run meanwhile.
    pub(super) fn state<T: Default + 'static, R>(&self, object: Object, work: impl FnOnce(&mut T) -> R) -> R {
        let mut all = self.emulator.state.borrow_mut();
        let state = all.entry(object.id()).or_default().entry(TypeId::of::<T>());
        let state = state.or_insert_with(|| Box::new(T::default()));
        work(state.downcast_mut().expect("state is filed by its type"))
    }

    /// Works on the `T` that is kept for `this`.
    pub(super) fn own<T: Default + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        self.state(self.this, work)
    }

    /// Works on the one `T` of the whole engine.
    pub(super) fn shared<T: Default + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        self.state(self.vm.root(), work)
    }

    /// Calls a method that scripts may or may not define.
    pub(super) fn callback(&mut self, object: Object, name: &str, args: &[Value]) -> Result<Value> {
        if self.vm.exists(object) && self.vm.has_method(object, name) {
            self.vm.call_method(object, name, args)
        } else {
            ok(())
        }
    }

    /// The same, as an event. Gives its id, if there is such a method.
    pub(super) fn callback_after(&mut self, delay: Duration, to: Object, name: &str, args: Vec<Value>) -> Option<u32> {
        self.vm.has_method(to, name).then(|| self.vm.schedule(delay, Job::method(to, name, args)))
    }

    /// Runs a file as a script's `exec` does, to which a missing or faulty file is a warning.
    pub(crate) fn exec(&mut self, path: &str) -> Result<bool> {
        Ok(self.vm.call("exec", (path,))?.as_bool())
    }

    pub(super) fn delete(&mut self, object: Object) -> Result<()> {
        if self.vm.exists(object) {
            self.vm.delete(object)?;
        }
        Ok(())
    }

    /// Warns, and gives the result of a native that failed.
    pub(super) fn fail(&mut self, message: &str) -> Result<Value> {
        self.vm.warn(DiagnosticKind::Other, "", message);
        ok(false)
    }
}

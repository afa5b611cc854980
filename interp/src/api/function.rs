//! The functions, methods and globals that the host provides to scripts.

use std::rc::Rc;

use tscript_sim::Value as Raw;

use super::closures::finish;
use super::convert::read;
use crate::diagnostic::abbreviated;
use crate::runtime::{Arity, BoundGlobal, Function, HostClosure, HostFunction, Receiver, Signature, World, id_value};
use crate::vm::{HostFailure, MissingCall, host_closure};
use crate::{
    DiagnosticKind, Error, ErrorKind, FromValue, FunctionInfo, Interpreter, NativeFunction, Object, Result, Value,
};

/// Parses a signature, and fails unless its name and its namespace consist of letters, digits and underscores.
pub(super) fn parse_signature(signature: &str) -> Result<Signature<'_>> {
    let parsed = Signature::parse(signature);
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_word(parsed.name) || !parsed.namespace.is_none_or(is_word) {
        return Err(Error::of(
            ErrorKind::Usage,
            format!("`{signature}` is no signature such as `name(first, second)`"),
        ));
    }
    Ok(parsed)
}

/// A call of a function or a method that does not exist.
#[derive(Clone, Debug)]
pub struct UnknownCall {
    namespace: Option<String>,
    name: String,
    object: Option<Object>,
    args: Vec<Value>,
}

impl UnknownCall {
    /// Returns the name before `::`, which may be `Parent`, if the call has one.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// Returns the name that was called, without its namespace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the object, if the call is a method call.
    pub fn object(&self) -> Option<Object> {
        self.object
    }

    /// Returns the arguments, not including the object of a method call.
    pub fn args(&self) -> &[Value] {
        &self.args
    }
}

impl Interpreter {
    /// Adds or replaces a function. `signature` has the form `name(first, second)` or `Space::name(first)`, and is
    /// shown in messages and in help.
    ///
    /// If a call has the wrong arguments, the closure does not run. A calling script then gets a warning and continues,
    /// and a calling host gets [`ErrorKind::Argument`].
    ///
    /// ```
    /// use tscript::{Interpreter, Object, Rest};
    ///
    /// let mut vm = Interpreter::new();
    /// vm.register_function("sum(numbers)", "Adds numbers.", |numbers: Rest<f32>| numbers.iter().sum::<f32>())?;
    /// vm.register_function("heal(who, amount)", "Heals.", |vm: &mut Interpreter, who: Object, amount: Option<i32>| {
    ///     vm.set_field(who, "health", amount.unwrap_or(100))
    /// })?;
    /// assert_eq!(vm.eval("heal(new ScriptObject(Ann), sum(1, 2, 3)); return Ann.health;")?, "6");
    /// # Ok::<(), tscript::Error>(())
    /// ```
    pub fn register_function<M, F: NativeFunction<M>>(&mut self, signature: &str, help: &str, body: F) -> Result<()> {
        if F::is_stub() && self.has_better_than_stub(signature)? {
            return Ok(());
        }
        self.define_native(signature, help, F::ARITY, Receiver::None, host_closure(move |vm, call| body.call(vm, call)))
    }

    /// Adds or replaces a method of a native class or of any other namespace. `signature` has the form
    /// `Class::name(first, second)`, and the closure takes the [`Object`] before those parameters.
    pub fn register_method<M, F: NativeFunction<M>>(&mut self, signature: &str, help: &str, body: F) -> Result<()> {
        let (Some(namespace), Some(least)) = (Signature::parse(signature).namespace, F::ARITY.least.checked_sub(1))
        else {
            return Err(Error::of(
                ErrorKind::Usage,
                format!("the method `{signature}` needs a class in its name, and its object as an argument"),
            ));
        };
        if F::is_stub() && self.has_better_than_stub(signature)? {
            return Ok(());
        }
        let receiver = self.world.class_named(namespace.as_bytes()).map_or(Receiver::Any, Receiver::OfClass);
        let body = host_closure(move |vm, call| {
            let call = call.with_receiver_first(vm)?;
            body.call(vm, &call).map_err(|failure| match failure {
                HostFailure::Argument { index, expected } => {
                    HostFailure::Argument { index: index.saturating_sub(1), expected }
                }
                other => other,
            })
        });
        self.define_native(signature, help, Arity { least, most: F::ARITY.most.map(|most| most - 1) }, receiver, body)
    }

    /// Adds or replaces a function that receives its arguments as a script function does: if it is called as a method,
    /// the object comes first. With [`alias_function`](Self::alias_function), it can wrap any script function.
    pub fn register_wrapper(
        &mut self,
        signature: &str,
        help: &str,
        body: impl Fn(&mut Interpreter, Vec<Value>) -> Result<Value> + 'static,
    ) -> Result<()> {
        let body = host_closure(move |vm, call| {
            let this = call.this.map(id_value);
            let arguments = this.iter().chain(call.arguments(vm)).map(|argument| vm.read_argument(argument)).collect();
            finish(body(vm, arguments), vm, call)
        });
        self.define_native(signature, help, Arity { least: 0, most: None }, Receiver::None, body)
    }

    /// Returns whether calls of this function are answered already. A method that is only inherited does not count,
    /// because the class of the stub has a method of its own.
    fn has_better_than_stub(&self, signature: &str) -> Result<bool> {
        let Signature { namespace, name, .. } = parse_signature(signature)?;
        let found = || self.function(&namespace.map_or(name.to_owned(), |namespace| format!("{namespace}::{name}")));
        let is_own = |found: FunctionInfo| {
            found.namespace().unwrap_or_default().eq_ignore_ascii_case(namespace.unwrap_or_default())
        };
        Ok(self.fallbacks.function.is_some() || found().is_some_and(is_own))
    }

    pub(super) fn define_native(
        &mut self,
        signature: &str,
        help: &str,
        arity: Arity,
        receiver: Receiver,
        body: HostClosure,
    ) -> Result<()> {
        let function = HostFunction { signature: signature.to_owned(), help: help.to_owned(), arity, receiver, body };
        self.define(signature, Function::Host(Rc::new(function)))
    }

    fn define(&mut self, signature: &str, function: Function) -> Result<()> {
        self.world.definitions.define(&mut self.world.heap.names, &parse_signature(signature)?, function);
        Ok(())
    }

    /// Runs `define`, which registers functions or fields that the game's real engine did not have.
    ///
    /// An engine spells a name as it first saw it, so a function `near` would make an object `Near` print as `near`.
    /// The names that `define` introduces leave that choice to the first script that uses them.
    pub fn define_extras<R>(&mut self, define: impl FnOnce(&mut Interpreter) -> R) -> R {
        let outer = std::mem::replace(&mut self.world.definitions.names_are_provisional, true);
        let result = define(self);
        self.world.definitions.names_are_provisional = outer;
        result
    }

    /// Adds a second name for the function `name` or `Space::name`. The alias keeps the current definition when the
    /// first name is redefined, so a native function can wrap a script function.
    pub fn alias_function(&mut self, name: &str, alias: &str) -> Result<()> {
        let Signature { namespace, name: bare, .. } = Signature::parse(name);
        let found = self.world.function(namespace.map(str::as_bytes), bare.as_bytes());
        let found = found.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no function `{name}`")))?;
        self.define(alias, self.world.definitions.namespaces.definition(found).function.clone())
    }

    /// Sets the fallback that handles calls of functions and methods that do not exist. The value that it returns is
    /// the result of the call. If it returns `None`, the interpreter reports its usual warning.
    pub fn on_unknown_function(
        &mut self,
        fallback: impl Fn(&mut Interpreter, &UnknownCall) -> Result<Option<Value>> + 'static,
    ) {
        self.fallbacks.function = Some(Rc::new(move |vm, MissingCall { namespace, name, this, arguments }| {
            let args = arguments.into_iter().map(|argument| vm.host_value(argument)).collect();
            let answer = fallback(vm, &UnknownCall { namespace, name, object: this.map(Object), args })?;
            Ok(answer.map(Value::into_raw))
        }));
    }

    /// Returns the value of a global, whose `$` is optional. The value is empty if the global was never set, or if it
    /// is bound and its getter panics.
    pub fn global(&self, name: &str) -> Value {
        self.host_value(self.world.global(name.as_bytes()).ok().flatten().unwrap_or_default())
    }

    /// Sets a global, whose `$` is optional. This fails only if the global is bound and the host's code panics while it
    /// is being set.
    pub fn set_global(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.world.set_global(name.as_bytes(), self.world.to_lazy_text(&value.into().into_raw()))
    }

    /// Binds a global to data that the host owns, so that reading it calls `get` and assigning to it calls `set`. A
    /// value that does not convert to `T` causes a warning, and `set` is not called.
    ///
    /// ```
    /// use std::{cell::Cell, rc::Rc};
    ///
    /// let mut vm = tscript::Interpreter::new();
    /// let gravity = Rc::new(Cell::new(9.5_f32));
    /// let (read, written) = (gravity.clone(), gravity.clone());
    /// vm.bind_global("$gravity", move || read.get(), move |value| written.set(value));
    /// vm.eval("$gravity *= 2;")?;
    /// assert_eq!(gravity.get(), 19.0);
    /// # Ok::<(), tscript::Error>(())
    /// ```
    pub fn bind_global<T: FromValue + Into<Value>>(
        &mut self,
        name: &str,
        get: impl Fn() -> T + 'static,
        set: impl Fn(T) + 'static,
    ) {
        let shown = format!("${}", name.trim_start_matches('$'));
        let set = move |world: &mut World, value: &Raw| match read(value, world) {
            Some(value) => set(value),
            None => {
                let given = abbreviated(&world.text(value));
                world.warn(DiagnosticKind::Arguments, format!("`{shown}` takes {}, not \"{given}\"", T::EXPECTED));
            }
        };
        let get = move |world: &World| world.to_lazy_text(&get().into().into_raw());
        self.world.bind_global(name.as_bytes(), BoundGlobal { get: Box::new(get), set: Box::new(set) });
    }
}

//! The functions, methods and globals that the host provides to scripts.

use std::rc::Rc;

use smallvec::SmallVec;
use tscript_sim::{ObjectId, Value as Raw};

use super::convert::read;
use super::convert::sealed::Parameter;
use super::data::change_data;
use crate::diagnostic::abbreviated;
use crate::runtime::{
    Arity, BoundGlobal, Function, HostClosure, HostFunction, Receiver, Signature, Subject, World, id_value,
};
use crate::vm::{HostFailure, MissingCall, host_closure};
use crate::{
    DiagnosticKind, Error, ErrorKind, FromValue, FunctionInfo, Interpreter, IntoResult, Object, Result, Value,
};

#[allow(unreachable_pub, private_interfaces)]
pub(super) mod sealed {
    use super::{Arity, HostFailure, Interpreter, ObjectId, Raw};

    pub trait Function<Marker>: 'static {
        const ARITY: Arity;

        fn is_stub() -> bool;

        fn call(&self, vm: &mut Interpreter, arguments: &[Raw]) -> Result<Raw, HostFailure>;
    }

    pub trait Method<T, Marker>: 'static {
        const ARITY: Arity;

        fn call(&self, vm: &mut Interpreter, this: Option<ObjectId>, arguments: &[Raw]) -> Result<Raw, HostFailure>;
    }

    /// Marks the closures that take a `&mut Interpreter`, so that their impls do not overlap with the others.
    pub struct WithInterpreter;
}

/// A closure that scripts can call. It takes up to eight [`FromValue`] parameters, of which the last can be a
/// [`Rest`](crate::Rest), and returns an [`IntoResult`]. If it needs the interpreter, it takes a `&mut Interpreter`
/// before those parameters.
///
/// Rust infers `Marker` from the closure's parameters.
pub trait NativeFunction<Marker>: sealed::Function<Marker> {}

impl<F: sealed::Function<Marker>, Marker> NativeFunction<Marker> for F {}

/// A closure that scripts can call as a method. It is like a [`NativeFunction`], but its first parameter is the
/// `&mut T` of its object, and it cannot take the interpreter.
pub trait NativeMethod<T, Marker>: sealed::Method<T, Marker> {}

impl<F: sealed::Method<T, Marker>, T, Marker> NativeMethod<T, Marker> for F {}

/// Converts the next parameter. `count` is the number of all arguments, from which a failure gets its index.
fn take_argument<P: Parameter>(remaining: &mut &[Raw], count: usize, world: &World) -> Result<P, HostFailure> {
    P::take(remaining, world).map_err(|expected| HostFailure::Argument { index: count - remaining.len(), expected })
}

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

fn raw_result(result: impl IntoResult) -> Result<Raw, HostFailure> {
    result.into_result().map(Value::into_raw).map_err(HostFailure::Error)
}

/// Implements the sealed traits for closures with these parameters, and with each shorter list of them.
macro_rules! closures {
    () => { closures!(@one); };
    ($first:ident $($rest:ident)*) => {
        closures!(@one $first $($rest)*);
        closures!($($rest)*);
    };
    (@one $($parameter:ident)*) => {
        #[allow(non_snake_case, unused_mut, unused_variables, private_interfaces)]
        const _: () = {
            impl<Func, R: IntoResult, $($parameter: Parameter),*> sealed::Function<($($parameter,)*)> for Func
            where
                Func: Fn($($parameter),*) -> R + 'static,
            {
                const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;

                fn is_stub() -> bool {
                    R::is_stub()
                }

                fn call(&self, vm: &mut Interpreter, mut arguments: &[Raw]) -> Result<Raw, HostFailure> {
                    let count = arguments.len();
                    raw_result(self($(take_argument::<$parameter>(&mut arguments, count, &vm.world)?),*))
                }
            }

            impl<Func, R: IntoResult, $($parameter: Parameter),*>
                sealed::Function<(sealed::WithInterpreter, $($parameter,)*)> for Func
            where
                Func: Fn(&mut Interpreter, $($parameter),*) -> R + 'static,
            {
                const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;

                fn is_stub() -> bool {
                    R::is_stub()
                }

                fn call(&self, vm: &mut Interpreter, mut arguments: &[Raw]) -> Result<Raw, HostFailure> {
                    let count = arguments.len();
                    $(let $parameter = take_argument::<$parameter>(&mut arguments, count, &vm.world)?;)*
                    raw_result(self(vm, $($parameter),*))
                }
            }

            impl<Func, T: 'static, R: IntoResult, $($parameter: Parameter),*>
                sealed::Method<T, ($($parameter,)*)> for Func
            where
                Func: Fn(&mut T, $($parameter),*) -> R + 'static,
            {
                const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;

                fn call(
                    &self,
                    vm: &mut Interpreter,
                    this: Option<ObjectId>,
                    mut arguments: &[Raw],
                ) -> Result<Raw, HostFailure> {
                    let count = arguments.len();
                    $(let $parameter = take_argument::<$parameter>(&mut arguments, count, &vm.world)?;)*
                    let call = |data: &mut T| raw_result(self(data, $($parameter),*));
                    let result = this.and_then(|id| change_data(&mut vm.world, Subject::Registered(id), "method", call));
                    result.unwrap_or(Ok(Raw::EMPTY))
                }
            }
        };
    };
}

closures!(A B C D E F G H);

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
        self.define_native(
            signature,
            help,
            F::ARITY,
            Receiver::None,
            host_closure(move |vm, _, arguments| body.call(vm, arguments)),
        )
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
        let body = host_closure(move |vm, this, arguments| {
            let arguments: SmallVec<[Raw; 6]> =
                this.map(id_value).into_iter().chain(arguments.iter().cloned()).collect();
            body.call(vm, &arguments).map_err(|failure| match failure {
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
        let body = host_closure(move |vm, this, arguments| {
            let arguments = this.map(id_value).into_iter().chain(arguments.iter().cloned());
            let arguments = arguments.map(|argument| vm.host_value(argument)).collect();
            raw_result(body(vm, arguments))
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

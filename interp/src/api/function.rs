//! The functions, methods and globals that the host provides to scripts.

use std::rc::Rc;

use tscript_sim::Value as Raw;

use super::convert::read;
use super::convert::sealed::Parameter;
use super::data::data_to_change;
use crate::diagnostic::abbreviated;
use crate::runtime::{
    Arity, BoundGlobal, Function, HostClosure, HostFunction, Receiver, Signature, Subject, World, id_value,
};
use crate::vm::{HostCall, HostFailure, MissingCall, host_closure};
use crate::{
    DiagnosticKind, Error, ErrorKind, FromValue, FunctionInfo, Interpreter, IntoResult, Object, Result, Value,
};

#[allow(unreachable_pub, private_interfaces)]
pub(super) mod sealed {
    use super::{Arity, HostCall, HostFailure, Interpreter};

    pub trait Function<Marker>: 'static {
        const ARITY: Arity;

        fn is_stub() -> bool;

        fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure>;
    }

    pub trait Method<T, Marker>: 'static {
        const ARITY: Arity;

        fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure>;
    }

    /// Marks the closures that take a `&mut Interpreter`, so that their impls do not overlap with the others.
    pub struct WithInterpreter;

    /// Marks the closures that take their arguments as a slice.
    pub struct WithSlice;
}

/// A closure that scripts can call. It takes up to eight [`FromValue`] parameters, of which the last can be a
/// [`Rest`](crate::Rest), and returns an [`IntoResult`]. If it needs the interpreter, it takes a `&mut Interpreter`
/// before those parameters. Such a closure can also take all its arguments, or all after an [`Object`], as a
/// `&[Value]`, which saves the allocation of a `Rest`.
///
/// Rust infers `Marker` from the closure's parameters.
pub trait NativeFunction<Marker>: sealed::Function<Marker> {}

impl<F: sealed::Function<Marker>, Marker> NativeFunction<Marker> for F {}

/// A closure that scripts can call as a method. It is like a [`NativeFunction`], but its first parameter is the
/// `&mut T` of its object, and it cannot take the interpreter.
pub trait NativeMethod<T, Marker>: sealed::Method<T, Marker> {}

impl<F: sealed::Method<T, Marker>, T, Marker> NativeMethod<T, Marker> for F {}

/// Converts the next parameter. `count` is the number of all arguments, from which a failure gets its index.
#[inline(always)]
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

#[inline(always)]
pub(super) fn finish(result: impl IntoResult, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
    call.finish(vm, result.into_result()?.into_raw());
    Ok(())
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

                #[inline(always)]
                fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
                    let mut arguments = call.arguments(vm);
                    let count = arguments.len();
                    finish(self($(take_argument::<$parameter>(&mut arguments, count, &vm.world)?),*), vm, call)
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

                #[inline(always)]
                fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
                    let mut arguments = call.arguments(vm);
                    let count = arguments.len();
                    $(let $parameter = take_argument::<$parameter>(&mut arguments, count, &vm.world)?;)*
                    finish(self(vm, $($parameter),*), vm, call)
                }
            }

            impl<Func, T: 'static, R: IntoResult, $($parameter: Parameter),*>
                sealed::Method<T, ($($parameter,)*)> for Func
            where
                Func: Fn(&mut T, $($parameter),*) -> R + 'static,
            {
                const ARITY: Arity = Arity::NONE$(.plus($parameter::ARITY))*;

                #[inline(always)]
                fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
                    let (this, mut arguments) = (call.this, call.arguments(vm));
                    let count = arguments.len();
                    $(let $parameter = take_argument::<$parameter>(&mut arguments, count, &vm.world)?;)*
                    match this.and_then(|id| data_to_change(&mut vm.world, Subject::Registered(id), "method")) {
                        Some(data) => finish(self(data, $($parameter),*), vm, call),
                        None => finish((), vm, call),
                    }
                }
            }
        };
    };
}

closures!(A B C D E F G H);

/// Calls `body` with the arguments after the first `skipped` as the host's values. A few of them need no allocation.
#[inline(always)]
fn call_with_slice<R: IntoResult>(
    vm: &mut Interpreter,
    call: &HostCall,
    skipped: usize,
    body: impl Fn(&mut Interpreter, &[Value]) -> R,
) -> Result<(), HostFailure> {
    match call.arguments(vm).len().saturating_sub(skipped) {
        0 => call_with_array::<0, R>(vm, call, body),
        1 => call_with_array::<1, R>(vm, call, body),
        2 => call_with_array::<2, R>(vm, call, body),
        3 => call_with_array::<3, R>(vm, call, body),
        4 => call_with_array::<4, R>(vm, call, body),
        _ => {
            let values: Vec<_> = call.arguments(vm)[skipped..].iter().map(|value| vm.read_argument(value)).collect();
            finish(body(vm, &values), vm, call)
        }
    }
}

/// Calls `body` with the last `N` arguments.
#[inline(always)]
fn call_with_array<const N: usize, R: IntoResult>(
    vm: &mut Interpreter,
    call: &HostCall,
    body: impl Fn(&mut Interpreter, &[Value]) -> R,
) -> Result<(), HostFailure> {
    let mut values: [Value; N] = std::array::from_fn(|_| Value::of_set(Raw::EMPTY, &vm.world.rules.numbers));
    if let Some(arguments) = call.arguments(vm).last_chunk::<N>() {
        for (at, value) in values.iter_mut().enumerate() {
            vm.world.charge_for_reading(&arguments[at]);
            value.fill(&arguments[at]);
        }
    }
    finish(body(vm, &values), vm, call)
}

#[allow(private_interfaces)]
impl<Func, R: IntoResult> sealed::Function<(sealed::WithInterpreter, sealed::WithSlice)> for Func
where
    Func: Fn(&mut Interpreter, &[Value]) -> R + 'static,
{
    const ARITY: Arity = Arity::ANY;

    fn is_stub() -> bool {
        R::is_stub()
    }

    #[inline(always)]
    fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
        call_with_slice(
            vm,
            call,
            0,
            #[inline(always)]
            |vm, values| (*self)(vm, values),
        )
    }
}

#[allow(private_interfaces)]
impl<Func, R: IntoResult> sealed::Function<(sealed::WithInterpreter, Object, sealed::WithSlice)> for Func
where
    Func: Fn(&mut Interpreter, Object, &[Value]) -> R + 'static,
{
    const ARITY: Arity = Arity::REQUIRED.plus(Arity::ANY);

    fn is_stub() -> bool {
        R::is_stub()
    }

    #[inline(always)]
    fn call(&self, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
        let mut arguments = call.arguments(vm);
        let count = arguments.len();
        let object = take_argument(&mut arguments, count, &vm.world)?;
        call_with_slice(
            vm,
            call,
            1,
            #[inline(always)]
            |vm, values| (*self)(vm, object, values),
        )
    }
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

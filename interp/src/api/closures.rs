//! The closures that can be functions and methods, and the conversion of their arguments and results.

use tscript_sim::Value as Raw;

use super::convert::sealed::Parameter;
use super::data::data_to_change;
use crate::runtime::{Arity, Subject, World};
use crate::vm::{HostCall, HostFailure};
use crate::{Interpreter, IntoResult, Object, Result, Value};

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

/// A closure that scripts can call. It takes up to eight [`FromValue`](crate::FromValue) parameters, of which the
/// last can be a [`Rest`](crate::Rest), and returns an [`IntoResult`]. If it needs the interpreter, it takes a `&mut
/// Interpreter` before those parameters. Such a closure can also take all its arguments, or all after an [`Object`], as
/// a `&[Value]`, which saves the allocation of a `Rest`.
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

/// Stores the result of a closure, or returns its error.
#[inline(always)]
pub(super) fn finish(result: impl IntoResult, vm: &mut Interpreter, call: &HostCall) -> Result<(), HostFailure> {
    Ok(result.store_result(
        #[inline(always)]
        |value| call.finish(vm, value.into_raw()),
    )?)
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
    let mut values: [Value; N] = std::array::from_fn(|_| Value::blank(&vm.world.rules.numbers));
    let arguments = call.arguments(vm);
    for (value, argument) in values.iter_mut().zip(&arguments[arguments.len() - N..]) {
        value.fill(argument, || vm.world.charge_for_reading(argument));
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

//! What the host passes to scripts: the results of its natives, and the arguments of its calls.

use crate::{Result, Value};

/// A type that a native function can return: anything that converts to a [`Value`], or a [`Result`] of such a type.
pub trait IntoResult {
    /// Returns the value for the script, or the error that ends the job.
    fn into_result(self) -> Result<Value>;

    /// Passes the value to `store`. Each kind of value may have a call of its own, in which the compiler knows what to
    /// write.
    #[doc(hidden)]
    #[inline(always)]
    fn store_result(self, mut store: impl FnMut(Value)) -> Result<()>
    where
        Self: Sized,
    {
        store(self.into_result()?);
        Ok(())
    }

    #[doc(hidden)]
    fn is_stub() -> bool
    where
        Self: Sized,
    {
        false
    }
}

/// The result of a native that has not been written yet.
///
/// A function whose closure returns a `Stub` is only a last resort. Registering it does nothing if that very function
/// is defined already, or if there is a [fallback](crate::Interpreter::on_unknown_function), as there is among the
/// stand-ins of `tscript-headless`. Once the closure returns anything else, it replaces them.
///
/// ```
/// use tscript::{Interpreter, Stub};
///
/// let mut vm = Interpreter::new();
/// vm.register_function("getPing()", "", || Stub(0))?;
/// vm.register_function("strlen(text)", "", |_: String| Stub(0))?;
/// assert_eq!(vm.eval("getPing() SPC strlen(\"four\")")?, "0 4");
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stub<T>(pub T);

impl<T: Into<Value>> IntoResult for Stub<T> {
    fn into_result(self) -> Result<Value> {
        Ok(self.0.into())
    }

    fn is_stub() -> bool {
        true
    }
}

impl<T: Into<Value>> IntoResult for T {
    #[inline(always)]
    fn into_result(self) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T: Into<Value>> IntoResult for Result<T> {
    #[inline(always)]
    fn into_result(self) -> Result<Value> {
        Ok(self?.into())
    }
}

/// The arguments of a call: a tuple of up to eight items that convert to a [`Value`], or a vector or slice of values.
pub trait IntoArgs {
    /// Returns the arguments in order.
    fn into_args(self) -> Vec<Value>;

    /// Passes the arguments to `each` in order, without collecting them if possible.
    #[doc(hidden)]
    fn for_each_arg(self, each: impl FnMut(Value))
    where
        Self: Sized,
    {
        self.into_args().into_iter().for_each(each);
    }
}

impl IntoArgs for Vec<Value> {
    fn into_args(self) -> Vec<Value> {
        self
    }
}

impl IntoArgs for &[Value] {
    fn into_args(self) -> Vec<Value> {
        self.to_vec()
    }

    fn for_each_arg(self, each: impl FnMut(Value)) {
        self.iter().cloned().for_each(each);
    }
}

macro_rules! tuples {
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($item:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($item: Into<Value>),*> IntoArgs for ($($item,)*) {
            fn into_args(self) -> Vec<Value> {
                let ($($item,)*) = self;
                vec![$($item.into()),*]
            }

            #[inline(always)]
            #[allow(unused_mut, unused_variables)]
            fn for_each_arg(self, mut each: impl FnMut(Value)) {
                let ($($item,)*) = self;
                $(each($item.into());)*
            }
        }
    };
}

tuples!(A B C D E F G H);

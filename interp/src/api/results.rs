//! What the host passes to scripts: the results of its natives, and the arguments of its calls.

use crate::{Result, Value};

/// A type that a native function can return: anything that converts to a [`Value`], or a [`Result`] of such a type.
pub trait IntoResult {
    /// Returns the value for the script, or the error that ends the job.
    fn into_result(self) -> Result<Value>;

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
    fn into_result(self) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T: Into<Value>> IntoResult for Result<T> {
    fn into_result(self) -> Result<Value> {
        self.map(Into::into)
    }
}

/// The arguments of a call: a tuple of up to eight items that convert to a [`Value`], or a vector or slice of values.
pub trait IntoArgs {
    /// Returns the arguments in order.
    fn into_args(self) -> Vec<Value>;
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
        }
    };
}

tuples!(A B C D E F G H);

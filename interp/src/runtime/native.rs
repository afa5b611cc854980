//! What built-ins and the host's functions have in common: signatures, arities and the catching of panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use tscript_sim::ClassId;

use crate::{Error, ErrorKind, Result};

/// How many arguments a native function takes, not counting `%this`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arity {
    pub(crate) least: usize,
    /// The maximum, or `None` if there is no maximum.
    pub(crate) most: Option<usize>,
}

impl Arity {
    pub(crate) const NONE: Arity = Arity { least: 0, most: Some(0) };
    pub(crate) const REQUIRED: Arity = Arity { least: 1, most: Some(1) };
    pub(crate) const OPTIONAL: Arity = Arity { least: 0, most: Some(1) };
    pub(crate) const ANY: Arity = Arity { least: 0, most: None };

    pub(crate) const fn plus(self, next: Arity) -> Arity {
        let most = match (self.most, next.most) {
            (Some(first), Some(second)) => Some(first + second),
            _ => None,
        };
        Arity { least: self.least + next.least, most }
    }

    #[inline]
    pub(crate) fn allows(self, count: usize) -> bool {
        count >= self.least && self.most.is_none_or(|most| count <= most)
    }
}

impl std::fmt::Display for Arity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plural = if self.most.unwrap_or(self.least) == 1 { "" } else { "s" };
        match (self.least, self.most) {
            (0, Some(0)) => write!(f, "no arguments"),
            (least, None) => write!(f, "at least {least} argument{plural}"),
            (0, Some(most)) => write!(f, "at most {most} argument{plural}"),
            (least, Some(most)) if least == most => write!(f, "{least} argument{plural}"),
            (least, Some(most)) => write!(f, "{least} to {most} arguments"),
        }
    }
}

/// The parts of a signature such as `Class::name(a, b)`.
pub(crate) struct Signature<'s> {
    pub(crate) namespace: Option<&'s str>,
    pub(crate) name: &'s str,
    parameters: &'s str,
}

impl<'s> Signature<'s> {
    pub(crate) fn parse(signature: &'s str) -> Signature<'s> {
        let (path, parameters) = signature.split_once('(').unwrap_or((signature, ""));
        let (namespace, name) = match path.split_once(':') {
            Some((namespace, name)) => (Some(namespace), name.strip_prefix(':').unwrap_or(name)),
            None => (None, path),
        };
        Signature { namespace, name, parameters: parameters.trim_end_matches(')') }
    }

    pub(crate) fn parameter(&self, index: usize) -> Option<&'s str> {
        self.parameters.split(',').nth(index).map(str::trim).filter(|name| !name.is_empty())
    }
}

/// A function or a method that the host registered.
pub(crate) struct HostFunction {
    pub(crate) signature: String,
    pub(crate) help: String,
    pub(crate) arity: Arity,
    pub(crate) receiver: Receiver,
    pub(crate) body: HostClosure,
}

/// The objects on which a native function can be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Receiver {
    /// The function is not a method.
    None,
    /// Any object that has the method's namespace.
    Any,
    OfClass(ClassId),
}

/// A closure that the host has registered. The runtime only stores it, and the VM calls it.
pub(crate) type HostClosure = Rc<<HostFunction as CalledByVm>::Closure>;

/// A function whose closure takes the whole interpreter. The runtime does not know the interpreter, so the VM
/// implements this trait to name the closure's type.
pub(crate) trait CalledByVm {
    type Closure;
}

/// Runs the host's code, and turns a panic in it into an error.
#[inline(always)]
pub(crate) fn catch_panic<T>(host_code: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(host_code)).unwrap_or_else(|payload| Err(error_of_panic(payload)))
}

#[cold]
fn error_of_panic(payload: Box<dyn Any + Send>) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Error::of(ErrorKind::Panic, format!("native code panicked: {cause}"))
}

//! Makes the callbacks of scenes, their objects and their windows, which the objects' behaviors get too.

use tscript::{Object, Result, Value};

use crate::emulator::{Call, behaviors};

/// Makes a callback on an object's behaviors, and then on the object.
pub(super) fn notify(call: &mut Call, object: Object, name: &str, args: &[Value]) -> Result<()> {
    behaviors::callback(call, object, name, args).map(drop)
}

/// Makes a callback on an object, or on its behaviors if it lacks the method.
pub(super) fn notify_first(call: &mut Call, object: Object, name: &str, args: &[Value]) -> Result<()> {
    match call.vm.has_method(object, name) {
        true => call.callback(object, name, args).map(drop),
        false => notify(call, object, name, args),
    }
}

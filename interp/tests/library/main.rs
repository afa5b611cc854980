//! The built-in library, beyond what the recorded cases pin.

mod any_arguments;
mod coverage;
mod reference;
mod values;

use tscript::FunctionInfo;

/// The name of a function, with its class if it is a method.
fn full_name(function: &FunctionInfo) -> String {
    match function.namespace() {
        Some(class) => format!("{class}::{}", function.name()),
        None => function.name().to_owned(),
    }
}

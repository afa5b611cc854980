//! Tests of the built-in library, beyond what the recorded conformance cases check.

mod any_arguments;
mod coverage;
mod digits;
mod files;
mod math;
mod objects;
mod reference;
mod reflection;
mod scripts;
mod text;
mod values;
mod xml;

use tscript::FunctionInfo;

/// Returns the name of a function, with its class if it is a method.
fn full_name(function: &FunctionInfo) -> String {
    match function.namespace() {
        Some(class) => format!("{class}::{}", function.name()),
        None => function.name().to_owned(),
    }
}

//! Writes a skeleton as a Rust module.

use std::fmt::Write;

use super::parameters::{Parameter, REST, Type};
use super::{Answer, Skeleton, Stub};
use crate::emulator::usage::Kind;

const HEADER: &str = r#"// The natives that this game uses. To write one, replace the `Stub(..)` in its body.
//
// Call `register` on the interpreter of a `tscript_headless::Boot`, before the boot runs. A
// native that still returns a `Stub` keeps its stand-in or its model there, and any other
// replaces it. On a bare interpreter, each `Stub` is registered and returns its value.
//
// The names and types of the parameters are inferred from the game's calls: check them.

#[allow(unused_imports)]
use tscript::{Class, Interpreter, Object, Rest, Result, Stub, Value};

/// Registers all of them.
pub fn register(vm: &mut Interpreter) -> Result<()> {
    classes(vm)?;
    needed(vm)?;
    mentioned(vm)
}

/// To give a class data, fields or hooks of its own, pass a `Class::new` to `vm.extend_class`
/// after this loop.
fn classes(vm: &mut Interpreter) -> Result<()> {
    for (name, parent) in CLASSES {
        vm.register_class(Class::stub(name).parent(parent))?;
    }
    Ok(())
}
"#;

pub(super) fn module(skeleton: &Skeleton) -> String {
    let mut code = format!("{HEADER}\nconst CLASSES: &[(&str, &str)] = &[\n");
    for class in &skeleton.classes {
        _ = writeln!(code, "    {class:?},");
    }
    code += "];\n";
    for name in &skeleton.left_out {
        _ = writeln!(code, "\n// Left out, since its name is not plain: {name}");
    }
    for (is_needed, name, about) in
        [(true, "needed", "The boot calls these."), (false, "mentioned", "Only code that did not run mentions these.")]
    {
        _ = writeln!(code, "\n/// {about}\n#[allow(unused_variables)]");
        _ = writeln!(code, "fn {name}(vm: &mut Interpreter) -> Result<()> {{");
        code.extend(skeleton.stubs.iter().filter(|stub| stub.is_needed == is_needed).map(registration));
        code += "    Ok(())\n}\n";
    }
    code
}

fn registration(stub: &Stub) -> String {
    let notes: String = stub.notes.iter().map(|note| format!("    // {note}\n")).collect();
    let (register, this) = match stub.native.kind {
        Kind::Method => ("register_method", ", this: Object"),
        _ => ("register_function", ""),
    };
    let mut parameters: String = stub.parameters.named.iter().map(parameter).collect();
    if stub.parameters.takes_more {
        _ = write!(parameters, ", {REST}: Rest<Value>");
    }
    let result = match &stub.result {
        Answer::Nothing => "()".to_owned(),
        Answer::Bool(truth) => truth.to_string(),
        Answer::Int(number) => format!("{number}_i32"),
        Answer::Float(number) => format!("{number}_f32"),
        Answer::Text(text) => format!("{text:?}"),
    };
    format!(
        "{notes}    vm.{register}(\n        {:?},\n        \"\",\n        \
         |vm: &mut Interpreter{this}{parameters}| Stub({result}),\n    )?;\n\n",
        stub.signature()
    )
}

fn parameter(Parameter { name, kind, is_optional }: &Parameter) -> String {
    let rust_type = match kind {
        Type::Bool => "bool".into(),
        Type::Int => "i32".into(),
        Type::Float => "f32".into(),
        Type::Vector(length) => format!("[f32; {length}]"),
        Type::Object => "Object".into(),
        Type::Text => "String".into(),
        Type::Any => "Value".into(),
    };
    if *is_optional { format!(", {name}: Option<{rust_type}>") } else { format!(", {name}: {rust_type}") }
}

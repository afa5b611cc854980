//! Generates the skeleton: a Rust module that registers a game's natives. Text from the game appears in the code only
//! if it is a plain identifier. All other text is escaped and put in comments.

use std::fmt::Write;

use indexmap::IndexMap;

use super::natives::{Entry, Shape};
use super::{Findings, Report, printable};
use crate::api::Returns;
use crate::emulator::usage::{Kind, Provider};
use crate::emulator::{Emulator, is_identifier, parent_of};
use crate::key;

/// The most arguments that get their own parameter. A native's closure has at most seven parameters, of which two are
/// `vm` and `this`.
const MAX_NAMED_ARGUMENTS: usize = 5;
const ROOT_CLASS: &str = "SimObject";

const HEADER: &str = r#"// The natives that this game uses. Each body gives what its stand-in gave: fill them in.
//
// Call `register` on a bare interpreter, or on that of a `tscript_headless::Boot`. There each
// native replaces its stand-in, and one that is deleted here keeps it.

#[allow(unused_imports)]
use tscript::{Class, Interpreter, Object, Rest, Result, Value};

/// Registers all of them.
pub fn register(vm: &mut Interpreter) -> Result<()> {
    classes(vm)?;
    needed(vm)?;
    mentioned(vm)
}

/// To give a class data, fields or hooks of its own, pass a `Class::new` to `extend_class`.
fn classes(vm: &mut Interpreter) -> Result<()> {
    for (name, parent) in CLASSES {
        if !vm.has_class(name) {
            vm.register_class(Class::plain(name).parent(parent))?;
        }
    }
    Ok(())
}
"#;

/// Returns the classes that `natives` need, each with its parent, parents first.
pub(super) fn class_tree(emulator: &Emulator, natives: &[Entry]) -> Vec<(String, String)> {
    let mut tree = IndexMap::new();
    for Entry { native, .. } in natives {
        let own = (native.kind == Kind::Class).then_some(&native.name);
        let first = own.or(native.class.as_ref()).map(String::as_str);
        let first = first.filter(|class| is_identifier(class));
        let chain = std::iter::successors(first, |class| Some(parent_of(emulator, class)));
        let is_new = |class: &&str| *class != ROOT_CLASS && !tree.contains_key(&key(class));
        for class in chain.take_while(is_new).collect::<Vec<_>>().into_iter().rev() {
            tree.insert(key(class), (class.to_owned(), parent_of(emulator, class).to_owned()));
        }
    }
    tree.into_values().collect()
}

pub(super) fn skeleton(report: &Findings) -> String {
    let mut code = format!("{HEADER}\nconst CLASSES: &[(&str, &str)] = &[\n");
    for class in &report.class_tree {
        _ = writeln!(code, "    {class:?},");
    }
    code += "];\n";
    for (needed, name, about) in
        [(true, "needed", "The boot calls these."), (false, "mentioned", "Only code that did not run mentions these.")]
    {
        _ = writeln!(code, "\n/// {about}\n#[allow(unused_variables)]");
        _ = writeln!(code, "fn {name}(vm: &mut Interpreter) -> Result<()> {{");
        for entry in report.natives.iter().filter(|entry| entry.needed == needed) {
            for line in registration(entry).lines() {
                code += format!("    {line}").trim_end();
                code += "\n";
            }
        }
        code += "    Ok(())\n}\n";
    }
    code
}

fn registration(entry: &Entry) -> String {
    let Shape::Callable { min_args, max_args, returns, result } = &entry.shape else {
        return String::new();
    };
    let native = &entry.native;
    let (register, name, this) = match (native.kind, &native.class) {
        (Kind::Method, class) => {
            let name = format!("{}::{}", class.as_deref().unwrap_or(ROOT_CLASS), native.name);
            ("register_method", name, ", this: Object")
        }
        _ => ("register_function", native.name.clone(), ""),
    };
    if !name.splitn(2, "::").all(is_identifier) {
        return format!("// Left out, since its name is not plain: {}\n\n", printable(&name));
    }

    let mut code = String::new();
    if let Some(site) = entry.examples.sites.first() {
        let sample = entry.samples().next().unwrap_or_default();
        _ = writeln!(code, "// {}", printable(&format!("{site}: {}({sample})", native.name)));
    }
    // If a method's class is unknown, several classes may declare it, so the argument limit is unreliable.
    let max_args = max_args.filter(|_| native.kind == Kind::Function || native.class.is_some());
    let (names, parameters) = parameters(min_args.unwrap_or(0), max_args);
    let body = match (returns, result.parse::<i32>()) {
        (None | Some(Returns::Void), _) if result.is_empty() => "{}".to_owned(),
        (Some(Returns::Bool), Ok(number)) => (number != 0).to_string(),
        (Some(Returns::Int), Ok(number)) => format!("{number}_i32"),
        (Some(Returns::Float), Ok(number)) => format!("{number}_f32"),
        _ => format!("{result:?}"),
    };
    let call = format!(
        "vm.{register}(\n    \"{name}({names})\",\n    \"\",\n    \
         |vm: &mut Interpreter{this}{parameters}| {body},\n)?;"
    );
    if entry.provider == Provider::StandIn {
        return code + &call + "\n\n";
    }
    // Replacing a model or a shim with an empty body would change the boot, so the registration is conditional.
    let call = call.replace('\n', "\n    ");
    code + &format!("if !vm.has_function(\"{name}\") {{\n    {call}\n}}\n\n")
}

/// Returns the argument names for a native's signature, and the parameter list for its closure.
fn parameters(min: usize, max: Option<usize>) -> (String, String) {
    let Some(max) = max.filter(|max| *max <= MAX_NAMED_ARGUMENTS) else {
        return ("args".into(), ", args: Rest<Value>".into());
    };
    let names: Vec<_> = (1..=max).map(|number| format!("arg{number}")).collect();
    let parameters = names
        .iter()
        .enumerate()
        .map(|(index, name)| format!(", {name}: {}", if index < min { "Value" } else { "Option<Value>" }));
    let parameters = parameters.collect();
    (names.join(", "), parameters)
}

impl Report {
    /// Returns the source of a Rust module that registers the game's natives, with bodies to fill in.
    pub fn to_rust(&self) -> String {
        skeleton(&self.0)
    }
}

//! Builds the lines that the REPL's commands print about an interpreter.

use std::collections::HashSet;
use std::time::Duration;

use tscript::{FunctionInfo, Interpreter, Object};
use tscript_inspect::describe::{self, title};
use tscript_inspect::names::methods;

use crate::notice::plural;

const WIDTH: usize = 100;

/// Describes where a function is defined.
fn origin(function: &FunctionInfo) -> String {
    let place = function.location().map_or("native".to_owned(), ToString::to_string);
    function.package().map_or(place.clone(), |package| format!("{place}, package {package}"))
}

pub(super) fn full_name(function: &FunctionInfo) -> &str {
    function.signature().split('(').next().unwrap_or_default()
}

/// Joins names with commas, and wraps the lines at [`WIDTH`].
fn wrapped<'n>(indent: &str, names: impl IntoIterator<Item = &'n str>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 2 < WIDTH => *line += &format!(", {name}"),
            _ => lines.push(format!("{indent}{name}")),
        }
    }
    lines
}

/// Describes the function called `name`. If there is none, lists the functions whose names contain `name`.
pub(super) fn help(vm: &Interpreter, name: &str) -> Vec<String> {
    if let Some(function) = vm.function(name) {
        let about = if function.help().is_empty() { origin(&function) } else { function.help().to_owned() };
        return vec![function.signature().to_owned(), format!("  {about}")];
    }
    let (wanted, mut found) = (name.to_lowercase(), vm.functions());
    found.retain(|function| full_name(function).to_lowercase().contains(&wanted));
    found.sort_by_cached_key(|function| full_name(function).to_lowercase());
    let line = |function: &FunctionInfo| match function.help() {
        "" => format!("{:<44}  {}", function.signature(), origin(function)),
        help => format!("{:<44}  {help}", function.signature()),
    };
    found.iter().map(line).collect()
}

/// Lists an object and its members recursively. A member that another group owns is listed but not expanded, because
/// sets can contain each other.
pub(super) fn tree(vm: &Interpreter, top: Object) -> Vec<String> {
    const MAX_LEVELS: usize = 50;
    let (mut lines, mut pending) = (Vec::new(), vec![(top, 0, true)]);
    while let Some((object, level, is_owned)) = pending.pop() {
        let indent = 2 * level.min(MAX_LEVELS);
        lines.push(format!("{:indent$}{}{}", "", if is_owned { "" } else { "-> " }, title(vm, object)));
        if is_owned {
            let members = vm.members(object).into_iter().rev();
            pending.extend(members.map(|member| (member, level + 1, vm.group(member) == Some(object))));
        }
    }
    lines
}

pub(super) fn inspection(vm: &Interpreter, object: Object) -> Vec<String> {
    let mut lines = vec![title(vm, object)];
    lines.extend(vm.group(object).map(|group| format!("  in {}", title(vm, group))));
    let members = vm.members(object).len();
    lines.extend((members > 0).then(|| format!("  holds {}", plural(members, "object"))));

    let fields = vm.fields(object);
    for (heading, is_dynamic) in [("built-in fields", false), ("dynamic fields", true)] {
        let shown = fields.iter().filter(|field| field.is_dynamic() == is_dynamic && !field.value().is_empty());
        for (at, field) in shown.enumerate() {
            lines.extend((at == 0).then(|| heading.to_owned()));
            let target = describe::likely_object(vm, field.value());
            let value = target.map_or_else(|| describe::literal(field.value()), |target| title(vm, target));
            lines.push(format!("  {} = {value}", field.name().escape_debug()));
        }
    }

    lines.push("namespaces".to_owned());
    let (methods, mut seen) = (methods(vm, object), HashSet::new());
    for namespace in vm.namespaces(object) {
        lines.push(format!("  {namespace}"));
        let mut natives = Vec::new();
        for method in methods.iter().filter(|method| method.namespace() == Some(&namespace)) {
            let is_overridden = !seen.insert(method.name().to_lowercase());
            if method.is_native() && !is_overridden {
                natives.push(method.name());
            } else {
                let call = method.signature().split_once("::").map_or(method.signature(), |(_, call)| call);
                let mark = if is_overridden { " (overridden)" } else { "" };
                lines.push(format!("    {call:<40}  {}{mark}", origin(method)));
            }
        }
        lines.extend((!natives.is_empty()).then(|| "    native:".to_owned()));
        lines.extend(wrapped("      ", natives));
    }
    lines
}

pub(super) fn packages(vm: &Interpreter) -> Vec<String> {
    let (mut lines, functions) = (Vec::new(), vm.functions());
    for package in vm.packages() {
        lines.push(format!("{} ({})", package.name(), if package.is_active() { "active" } else { "inactive" }));
        let own = functions.iter().filter(|function| function.package() == Some(package.name()));
        lines.extend(wrapped("  ", own.map(full_name)));
    }
    if lines.is_empty() { vec!["no package is defined".to_owned()] } else { lines }
}

pub(super) fn events(vm: &Interpreter) -> Vec<String> {
    let seconds = |time: Duration| format!("{:.3}s", time.as_secs_f64());
    let events = vm.events();
    let mut lines = vec![format!("at {}: {} pending", seconds(vm.time()), plural(events.len(), "event"))];
    for event in events {
        let owner = event.object().map_or(String::new(), |object| format!("  on {}", title(vm, object)));
        lines.push(format!("{:>6}  in {:>9}  {}{owner}", event.id(), seconds(event.delay()), event.description()));
    }
    lines
}

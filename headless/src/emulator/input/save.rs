//! Writes an action map as a script that makes it again.

use tscript::{FileSystem, Level, Result, Value};
use tscript_grammar::is_keyword;

use super::binding::{Binding, BindingKind};
use super::maps;
use crate::emulator::call::{FILE_STEPS, ok};
use crate::emulator::{Call, Models, is_identifier};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[("ActionMap::save", save)];

/// The words that only some engines reserve, and that the grammar therefore does not take for keywords.
const LATER_KEYWORDS: [&str; 7] = ["assert", "do", "foreach", "in", "namespace", "newmsg", "singleton"];
/// The steps for formatting one line.
const LINE_STEPS: usize = 8;

fn save(call: &mut Call) -> Result<Value> {
    let name = call.vm.name(call.this).unwrap_or_default();
    if name.is_empty() {
        return call.fail("an action map needs a name to be saved").and(ok(()));
    }
    let (map, mut script) = (word(call, &name.into())?, Paid::<String>::default());
    let (is_printed, appends) = (call.arg(0).is_empty(), call.flag(1, false));
    if !is_printed {
        script.push_str(call.meter(), if appends { "" } else { "// Torque Input Map File\n" })?;
        script.push_str(call.meter(), &format!("if (isObject({map})) {map}.delete();\nnew ActionMap({map});\n"))?;
    }
    for binding in maps::all(call)?.iter() {
        spend(call.meter(), LINE_STEPS, 0)?;
        script.push_str(call.meter(), &map)?;
        push_call(call, &mut script, binding)?;
    }
    if is_printed {
        script.lines().for_each(|line| call.vm.print(Level::Info, line));
        return ok(());
    }
    spend(call.meter(), FILE_STEPS, script.len())?;
    let (path, files) = (call.path(0)?, &call.emulator.game.files);
    let written = if appends { files.append(&path, script.as_bytes()) } else { files.write(&path, script.as_bytes()) };
    if let Err(cause) = written {
        call.fail(&format!("cannot write `{path}`: {cause}"))?;
    }
    ok(())
}

/// Appends the call that makes a binding. As in the engines, its object and its curve are left out.
fn push_call(call: &mut Call, script: &mut Paid<String>, binding: &Binding) -> Result<()> {
    let (Binding { input, response, .. }, function) = (binding, binding.function.clone().unwrap_or_else(|| ().into()));
    let has = [response.scale.is_some(), response.is_ranged, response.dead_zone.is_some(), response.is_inverted];
    let flags: String = "SRDI".chars().zip(has).filter(|(_, has)| *has).map(|(flag, _)| flag).collect();
    let options = [
        Some(flags).filter(|flags| !flags.is_empty()),
        response.dead_zone.map(|zone| format!("\"{}\"", maps::pair(zone))),
        response.scale.map(|scale| Value::from(scale).to_string()),
    ];
    let options: String = options.into_iter().flatten().map(|option| format!(", {option}")).collect();
    let (method, arguments) = match &binding.kind {
        BindingKind::Function => ("bind", vec![word(call, &function)?]),
        BindingKind::Commands { press, release } => ("bindCmd", vec![call.literal(press)?, call.literal(release)?]),
        BindingKind::Hold(hold) if hold.passes_time => {
            ("bindHold", vec![word(call, &hold.function)?, call.hold("1".into())?])
        }
        BindingKind::Hold(hold) => {
            let delay = call.hold(hold.delay_ms.to_string())?;
            ("bindContext", vec![word(call, &hold.function)?, word(call, &function)?, delay])
        }
    };
    script.push_str(call.meter(), &format!(".{method}({}, \"{}\"{options}", input.device, input.action))?;
    for argument in arguments {
        script.push_str(call.meter(), ", ")?;
        script.push_str(call.meter(), &argument)?;
    }
    script.push_str(call.meter(), ");\n")
}

/// Writes a text as a bare word if that reads back the same, and otherwise as a string.
fn word(call: &mut Call, value: &Value) -> Result<Paid<String>> {
    let text = call.string(value)?;
    let is_bare = is_identifier(&text) && !is_keyword(text.as_bytes()) && !LATER_KEYWORDS.contains(&text.as_str());
    if is_bare { Ok(text) } else { call.literal(value) }
}

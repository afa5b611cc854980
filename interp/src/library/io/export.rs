//! The `export` function, which writes globals as script assignments.

use tscript_sim::{Form, Key, MeteredVec, Number, Precision, Text, Value};

use super::by_name::ByName;
use super::lines::lines;
use super::losses::{Loss, Losses};
use super::script_text::{Script, variable_stem};
use super::{appending, expand, files, or_warn};
use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::runtime::{Env, Heap, Host};
use crate::{Level, Result, wildcard};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "export(pattern, path, append)",
        "Writes the global variables that match a pattern, such as `$pref::*`, to a file as assignments. \
         Without a path, prints them.",
        export,
    );
}

fn export(env: &mut Env<(Heap, Host)>, pattern: Text, path: Option<Text>, append: Option<bool>) -> Result<()> {
    let (mut script, mut losses) = (Script::new(env), Losses::default());
    let exports_empty_text = env.rules().files.exports_empty_text;
    for (name, key) in matching_globals(env, &pattern)?.iter() {
        if let Some(value) = env.global_at(key)?.filter(|value| exports_empty_text || !value.is_empty()) {
            assignment(env, &mut script, &mut losses, name, &value)?;
        }
    }
    let Some(path) = path.filter(|path| !path.is_empty()) else {
        return lines(&script).try_for_each(|line| {
            env.print(Level::Info, line);
            Ok(env.meter().spend(1)?)
        });
    };
    losses.warn(env);
    if script.is_empty() {
        return Ok(());
    }
    let path = expand(env, &path);
    match or_warn(env, path) {
        Some(path) if append == Some(true) => appending::append_script(env, &path, &script),
        Some(path) => files::write(env, &path, &script).map(drop),
        None => Ok(()),
    }
}

fn matching_globals(env: &Env<(Heap, Host)>, pattern: &[u8]) -> Result<ByName<Key>> {
    let (heap, meter) = (env.heap(), env.meter());
    let mut keys = MeteredVec::new(meter);
    if pattern.iter().any(|byte| b"*?".contains(byte)) {
        for key in heap.global_keys() {
            let name = key.to_bytes();
            meter.charge_bytes(name.len());
            if wildcard::is_match(pattern, &name, meter)? {
                keys.push(key)?;
            }
        }
    } else if pattern.starts_with(b"$") {
        keys.extend(heap.global_key(pattern))?;
    }
    ByName::collect(meter, keys.into_iter().map(|key| (key.to_bytes(), key)))
}

fn assignment(
    env: &Env<(Heap, Host)>,
    script: &mut Script,
    losses: &mut Losses,
    name: &[u8],
    value: &Value,
) -> Result<()> {
    let place = || format!("`{}`", abbreviated(name));
    let bare_name = name.strip_prefix(b"$").unwrap_or(name);
    let end = match variable_stem(bare_name) {
        Some(stem) => script.code("$")?.name(bare_name, stem)?.code(" = ").map(|_| ";")?,
        // `setVariable` would read the dot as the start of a field.
        None if name.contains(&b'.') => {
            losses.add(Loss::Variable, place);
            return Ok(());
        }
        None => script.code("setVariable(")?.string(name)?.code(", ").map(|_| ");")?,
    };
    let text = match value.number() {
        // Microsoft's notation would drop the sign.
        Some(Number { form: Form::Float, float, .. }) if float == 0.0 && float.is_sign_negative() => "-0".into(),
        // The engines write six digits in every dialect.
        Some(Number { form: Form::Float, float, .. }) => {
            let rounded = Value::lazy_float(float, Precision::Six, env.rules().numbers.notation);
            if float.is_finite() && rounded.to_float(&env.rules().numbers) as f32 != float as f32 {
                losses.add(Loss::Digits, place);
            }
            env.text(&rounded)
        }
        _ => env.text(value),
    };
    losses.add_if_tag(&text, place);
    match value.number() {
        // A minus sign would make a float of the integer, so one that arithmetic reads as unsigned is written as its
        // bits. Any other is written as text if a float would not show all of its digits.
        Some(Number { form: Form::Int, int: int @ ..0, float: 0.0.., .. }) => script.code(format!("{int:#X}")),
        Some(Number { form: Form::Int, int: ..=-1_000_000, .. }) => script.string(&text),
        // Microsoft's notation cannot read what it prints for a float that is not finite.
        Some(Number { form: Form::Float, float, .. }) if !float.is_finite() && text.contains(&b'#') => {
            script.code(match (float.is_nan(), text.starts_with(b"-")) {
                (false, false) => "1 / 0",
                (false, true) => "-1 / 0",
                (true, true) => "0 / 0",
                (true, false) => "-(0 / 0)",
            })
        }
        _ if !value.is_text() && text.last().is_some_and(u8::is_ascii_digit) => script.code(&text),
        _ => script.string(&text),
    }?
    .end_line(end)
}

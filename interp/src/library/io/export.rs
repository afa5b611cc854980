//! The `export` function, which writes globals as script assignments.

use tscript_sim::{Precision, Text, Value};

use super::file_object::LINE_END;
use super::script_text::{self, quoted};
use super::{expand, or_warn};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Parts, Uses};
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
    let lines = assignments(env, &pattern)?;
    match path.filter(|path| !path.is_empty()) {
        None => lines.iter().for_each(|line| env.print(Level::Info, line)),
        Some(_) if lines.is_empty() => {}
        Some(path) => {
            let mut script = lines.join(LINE_END);
            script.extend(LINE_END);
            let written = expand(env, &path).and_then(|path| match append {
                Some(true) => env.host().files.append_now(&path, &script),
                _ => env.host().files.write(&path, &script),
            });
            or_warn(env, written);
        }
    }
    Ok(())
}

/// Returns an assignment statement for each global that matches the pattern, sorted by name.
fn assignments(env: &mut Env<impl Uses<Heap>>, pattern: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (mut globals, mut total) = (Vec::new(), 0);
    for key in env.heap().global_keys().collect::<Vec<_>>() {
        let name = key.to_bytes();
        env.budget().charge_steps(64 + name.len());
        if wildcard::matches(pattern, &name)
            && let Some(value) = env.global_at(&key)?
        {
            script_text::reserve_quoted(env, &[&name, &env.text(&value)], total)?;
            let line = assignment(env, &name, &value);
            total += line.len();
            globals.push((name.to_ascii_lowercase(), line));
        }
    }
    globals.sort_unstable();
    Ok(globals.into_iter().map(|(_, line)| line).collect())
}

fn assignment(env: &Env<impl Parts>, name: &[u8], value: &Value) -> Vec<u8> {
    let (colors, value) = (env.rules().syntax.colors, literal(env, value));
    match script_text::variable(name.strip_prefix(b"$").unwrap_or(name), colors) {
        Some(variable) => [b"$", &*variable, b" = ", &value, b";"].concat(),
        None => [b"setVariable(", &*quoted(name, colors), b", ", &value, b");"].concat(),
    }
}

/// Formats a value as a script literal. Numbers are not quoted, and floats have six digits in every dialect.
fn literal(env: &Env<impl Parts>, value: &Value) -> Vec<u8> {
    let text = match value.number() {
        Some(number) if number.form == tscript_sim::Form::Float => {
            env.text(&Value::lazy_float(number.float, Precision::Six))
        }
        _ => env.text(value),
    };
    let is_number = !value.is_text() && text.last().is_some_and(u8::is_ascii_digit);
    if is_number { text.to_vec() } else { quoted(&text, env.rules().syntax.colors) }
}

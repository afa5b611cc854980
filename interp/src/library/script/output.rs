//! Printing, tracing and quitting.

use tscript_sim::{Text, Value};

use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::runtime::{Budget, Env, Heap, Host, Rest, Uses, World};
use crate::{DiagnosticKind, Level, Result};

fn print(env: &mut Env<impl Uses<Host>>, level: Level, first: &Value, rest: &[Value]) -> Result<()> {
    let parts = || std::iter::once(first).chain(rest);
    let length = parts().filter_map(Value::existing_text).map(<[u8]>::len).fold(0, usize::saturating_add);
    env.meter().check_length(length)?;
    let _line = env.reserve(length)?;
    env.print_values(level, parts());
    Ok(())
}

pub(super) fn register(lib: &mut Library) {
    for (signature, help, level) in [
        ("echo(text, ...)", "Prints its arguments, joined into one line.", Level::Info),
        ("warn(text, ...)", "Prints its arguments as a warning.", Level::Warning),
        ("error(text, ...)", "Prints its arguments as an error. The script continues.", Level::Error),
        ("log(text, ...)", "Prints its arguments as a warning, like `warn`.", Level::Warning),
        ("logWarning(text, ...)", "Prints its arguments as a warning, like `warn`.", Level::Warning),
        ("logError(text, ...)", "Prints its arguments as an error, like `error`.", Level::Error),
    ] {
        lib.function(signature, help, move |env: &mut Env<Host>, first: Value, rest: Rest| {
            print(env, level, &first, &rest.0)
        });
    }
    lib.function(
        "debugv(name)",
        "Prints the name and the value of a global variable, as an error line.",
        |env: &mut Env<(Heap, Host)>, name: Text| {
            let value = env.global(&name)?.unwrap_or_default();
            print(env, Level::Error, &name.into(), &[" = ".into(), value])
        },
    );
    lib.function(
        "Assert(condition, message)",
        "Reports `message` as a warning if the condition is false. The script continues.",
        |env: &mut Env<Budget>, holds: bool, message: Text| {
            if !holds {
                env.warn(DiagnosticKind::Other, format!("assertion failed: {}", abbreviated(&message)));
            }
        },
    );
    lib.function(
        "trace(on)",
        "Turns tracing on (the default) or off. Tracing prints each call of a script function and its result.",
        |env: &mut Env<World>, on: Option<bool>| {
            env.change_tracers(|tracers| tracers.prints = on.unwrap_or(true));
        },
    );
    lib.function("backtrace()", "Prints the call stack, innermost call first.", |env: &mut Env<World>| {
        for frame in env.calls.short_backtrace() {
            let line = format!("in {frame}");
            env.meter().charge_bytes(line.len());
            env.print(Level::Warning, line.as_bytes());
        }
    });
    for signature in ["quit()", "realQuit()"] {
        lib.function(
            signature,
            "Asks the host to end the program after the running script has returned.",
            |env: &mut Env<Host>| {
                env.host_mut().quit_status.get_or_insert(0);
            },
        );
    }
    lib.function(
        "quitWithStatus(status)",
        "Quits like `quit`, with this exit status (0 by default).",
        |env: &mut Env<Host>, status: Option<i32>| {
            env.host_mut().quit_status = Some(status.unwrap_or(0));
        },
    );
    lib.function(
        "quitWithErrorMessage(message, status)",
        "Prints an error and quits like `quit`, with this exit status (1 by default).",
        |env: &mut Env<Host>, message: Value, status: Option<i32>| {
            env.host_mut().quit_status = Some(status.unwrap_or(1));
            print(env, Level::Error, &message, &[])
        },
    );
}

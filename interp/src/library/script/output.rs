//! Printing, and leaving.

use tscript_sim::{Text, Value};

use crate::library::{Env, Library, Outcome, Rest};
use crate::{DiagnosticKind, Level};

fn print(env: &mut Env, level: Level, first: &Value, rest: &[Value]) -> Outcome<()> {
    let parts = || std::iter::once(first).chain(rest);
    env.reserve(parts().filter_map(Value::spelled).map(<[u8]>::len).fold(0, usize::saturating_add))?;
    let mut line = std::mem::take(&mut env.scratch);
    line.clear();
    parts().for_each(|part| part.write(&mut line, &env.rules.numbers));
    env.print(level, &line);
    env.scratch = line;
    Ok(())
}

pub(super) fn register(lib: &mut Library) {
    for (signature, help, level) in [
        ("echo(text, ...)", "Prints its arguments as one line.", Level::Info),
        ("warn(text, ...)", "Prints its arguments as a warning.", Level::Warning),
        ("error(text, ...)", "Prints its arguments as an error. The script goes on.", Level::Error),
        ("log(text, ...)", "Prints a line to the log, where the warnings go.", Level::Warning),
        ("logWarning(text, ...)", "As `warn`.", Level::Warning),
        ("logError(text, ...)", "As `error`.", Level::Error),
    ] {
        lib.function(signature, help, move |env: &mut Env, first: Value, rest: Rest| {
            print(env, level, &first, &rest.0)
        });
    }
    lib.function("debugv(name)", "Prints a global's name and value.", |env: &mut Env, name: Text| {
        let value = env.global(&name)?.unwrap_or_default();
        print(env, Level::Error, &name.into(), &[" = ".into(), value])
    });
    lib.function(
        "Assert(condition, message)",
        "Warns if the condition is false.",
        |env: &mut Env, holds: bool, message: Text| {
            if !holds {
                env.warn(DiagnosticKind::Other, format!("assertion failed: {}", crate::diagnostic::shown(&message)));
            }
        },
    );
    lib.function(
        "trace(on)",
        "Prints each call of a script function, and its result.",
        |env: &mut Env, on: Option<bool>| {
            env.change_tracers(|tracers| tracers.prints = on.unwrap_or(true));
        },
    );
    lib.function("backtrace()", "Prints the calls that are running, innermost first.", |env: &mut Env| {
        for frame in env.short_backtrace() {
            env.print(Level::Warning, format!("in {frame}").as_bytes());
        }
    });
    for signature in ["quit()", "realQuit()"] {
        lib.function(signature, "Ends the program once the running script has returned.", |env: &mut Env| {
            env.quit_status.get_or_insert(0);
        });
    }
    lib.function("quitWithStatus(status)", "As `quit`, with an exit status.", |env: &mut Env, status: Option<i32>| {
        env.quit_status = Some(status.unwrap_or(0));
    });
    lib.function(
        "quitWithErrorMessage(message, status)",
        "Prints an error and quits, with status 1 unless another is given.",
        |env: &mut Env, message: Value, status: Option<i32>| {
            env.quit_status = Some(status.unwrap_or(1));
            print(env, Level::Error, &message, &[])
        },
    );
}

//! Calling functions by name, and running code from text and files.

use tscript_engines::Rules;
use tscript_sim::{Text, Value};

use crate::Result;
use crate::bytecode::Role;
use crate::compiler::Selection;
use crate::library::Library;
use crate::runtime::{Argument, BoundGlobal, Callable, Definitions, Env, Host, Rest, Step, World, call_once};

fn exec(env: &mut Env<World>, path: Text, no_calls: Option<Value>, _journal: Option<Value>) -> Result<Value> {
    let is_on = |flag: &Value| {
        if env.rules().scripts.exec_flag_is_boolean { bool::read(flag, env) } else { i32::read(flag, env) != 0 }
    };
    let selection = if no_calls.as_ref().is_some_and(is_on) { Selection::NoCalls } else { Selection::All };
    let Some(step) = env.exec_step(&path, selection)? else { return Ok(Value::from_int(0)) };
    // A foreign file is compiled only when its step is taken, and gives a result only if that fails.
    let is_foreign = matches!(&step, Step::Run(code, _) if matches!(code.role, Role::Foreign(..)));
    let mut step = Some(step);
    env.finish_with(move |_: &mut Env<World>, result: Value| {
        Ok(step.take().unwrap_or(Step::Done(Value::from_int((!is_foreign || result.is_empty()).into()))))
    })
}

/// Binds a global that reads as a part of the running script's path and ignores assignments.
fn bind_path(lib: &mut Library, name: &str, part: fn(&str) -> &str) {
    let get = move |world: &World| {
        let path = world.calls.script_path();
        Text::from(tscript_files::name::encode(part(path.as_deref().unwrap_or_default()))).into()
    };
    lib.world.bind_global(name.as_bytes(), BoundGlobal { get: Box::new(get), set: Box::new(|_, _| {}) });
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "call(name, arguments...)",
        "Calls the function with this name, and returns its result.",
        |env: &mut Env<World>, name: Text, arguments: Rest| {
            env.finish_with(call_once(Step::Call(Callable::Function(None, name), arguments.0)))
        },
    );
    lib.function(
        "eval(code)",
        "Runs text as script statements, and returns the value that they return. Without a `return`, the \
         result can be leftover text, except in t3d4.",
        |env: &mut Env<World>, code: Text| {
            env.eval_step(code)?.map(|step| env.finish_with(call_once(step))).transpose()
        },
    );
    lib.function(
        "wasSyntaxError()",
        "Returns whether the code of the latest `eval` had a syntax error.",
        |env: &mut Env<Host>| env.host().last_eval_had_error,
    );
    lib.function(
        "exec(path, noCalls, journal)",
        "Runs a script file and returns whether it could; t3d3 and t3d4 return true even after a syntax \
         error. With `noCalls`, skips calls, object declarations and function definitions.",
        exec,
    );
    lib.function(
        "execPrefs(path, noCalls, journal)",
        "Runs a script file like `exec`, but returns true without a warning if the file is missing.",
        |env: &mut Env<World>, path: Text, no_calls: Option<Value>, journal: Option<Value>| match env
            .host()
            .files
            .expand(&path, env.script_path().as_deref())
        {
            _ if path.is_empty() => Ok(Value::from_int(0)),
            Ok(file) if !env.host().files.is_file(&file) => Ok(Value::from_int(1)),
            _ => exec(env, path, no_calls, journal),
        },
    );
    lib.function(
        "isFunction(name, method)",
        "Returns whether a function with this name exists. With two arguments, as in Blockland, works like \
         `isMethod`.",
        |env: &mut Env<Definitions>, name: Text, method: Option<Text>| {
            method.map_or_else(|| env.function(None, &name), |method| env.function(Some(&name), &method)).is_some()
        },
    );
    lib.function(
        "isMethod(namespace, name)",
        "Returns whether a namespace defines or inherits a function with this name.",
        |env: &mut Env<Definitions>, namespace: Text, name: Text| env.function(Some(&namespace), &name).is_some(),
    );
    bind_path(lib, "$Con::File", |path| path);
    let Rules { scripts, game, .. } = lib.rules();
    if scripts.has_root_variable {
        bind_path(lib, "$Con::Root", |path| path.split_once('/').map_or("", |(root, _)| root));
    }
    if let Some((variable, extension)) = game.extension_variable.zip(scripts.own_extension) {
        let key = lib.world.intern_key(format!("${variable}").as_bytes());
        lib.world.heap.globals.set(&key, extension.into());
    }
}

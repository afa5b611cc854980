//! Access to variables by name.

use tscript_engines::LocalKind;
use tscript_sim::{Text, Value};

use super::listings::matching_globals;
use crate::library::Library;
use crate::runtime::{Env, Heap, Subject, World};
use crate::{Feature, Result};

/// The variable that a name refers to.
enum Variable<'n> {
    Global,
    Local(&'n [u8]),
    /// The last field of a chain such as `a.b.c`, with its object if that exists.
    Field(Option<Subject>, &'n [u8]),
}

fn resolve<'n>(env: &Env<World>, name: &'n [u8]) -> Result<Variable<'n>> {
    let Some(dot) = name.iter().rposition(|&byte| byte == b'.') else {
        return Ok(name.strip_prefix(b"%").map_or(Variable::Global, Variable::Local));
    };
    let mut steps = name[..dot].split(|&byte| byte == b'.');
    let mut reference = match steps.next().unwrap_or_default() {
        [b'$', global @ ..] => env.global(global)?.unwrap_or_default(),
        [b'%', local @ ..] => local_value(env, local).unwrap_or_default(),
        object => object.into(),
    };
    for field in steps {
        env.meter().spend(1)?;
        let Some(id) = env.find(&reference) else { break };
        reference = env.field(Subject::Registered(id), field, b"")?;
    }
    Ok(Variable::Field(env.find(&reference).map(Subject::Registered), &name[dot + 1..]))
}

/// Returns a local of the caller, if the engine lets built-ins see locals by name.
fn local_value(env: &Env<World>, name: &[u8]) -> Option<Value> {
    env.caller_local(name).filter(|_| env.rules().language.locals == LocalKind::Named).cloned()
}

fn read(env: &Env<World>, name: &[u8]) -> Result<Option<Value>> {
    match resolve(env, name)? {
        Variable::Global => env.global(name),
        Variable::Local(name) => Ok(local_value(env, name)),
        Variable::Field(None, _) => Ok(None),
        Variable::Field(Some(object), field) => {
            Ok(Some(env.field(object, field, b"")?).filter(|value| !value.is_empty()))
        }
    }
}

fn write(env: &mut Env<World>, name: &[u8], value: &Value) -> Result<()> {
    let value = env.to_lazy_text(value);
    match resolve(env, name)? {
        Variable::Global => env.require(Feature::GlobalWrites).and_then(|()| env.set_global(name, value)),
        Variable::Field(Some(object), field) => env.set_field(object, field, b"", &value),
        Variable::Local(name) if env.rules().language.locals == LocalKind::Named => env.set_caller_local(name, value),
        Variable::Local(_) | Variable::Field(None, _) => Ok(()),
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "getVariable(name)",
        "Returns the value of the global variable or the `object.field` that `name` spells.",
        |env: &mut Env<World>, name: Text| -> Result<_> {
            let is_local = name.starts_with(b"%") && !name.contains(&b'.');
            Ok(read(env, &name)?.filter(|_| !is_local).map(|value| env.to_lazy_text(&value)))
        },
    );
    lib.function(
        "setVariable(name, value)",
        "Sets the global variable or the `object.field` that `name` spells. Except in t3d4, it can also set \
         a `%local` of the caller.",
        |env: &mut Env<World>, name: Text, value: Value| write(env, &name, &value),
    );
    lib.function(
        "isDefined(name, default)",
        "Returns whether a variable, an object or an `object.field` exists (t3d4 cannot see locals). A \
         missing variable or field is set to `default`, if that is not empty.",
        |env: &mut Env<World>, name: Text, default: Option<Value>| {
            if !matches!(name.first(), Some(b'$' | b'%')) && !name.contains(&b'.') {
                return Ok(env.find(&name.into()).is_some());
            }
            let is_defined = read(env, &name)?.is_some();
            match default {
                Some(default) if !is_defined && !default.is_empty() => write(env, &name, &default).map(|()| false),
                _ => Ok(is_defined),
            }
        },
    );
    lib.function(
        "deleteVariables(pattern)",
        "Deletes the global variables whose names, including the `$`, match a pattern with the wildcards \
         `*` and `?`.",
        |env: &mut Env<Heap>, pattern: Text| {
            env.require(Feature::GlobalWrites)?;
            let matching = matching_globals(env, &pattern)?;
            matching.iter().for_each(|key| env.heap_mut().globals.remove(key));
            Ok(())
        },
    );
}

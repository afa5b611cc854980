//! Runs shims: the user's own scripts, whose functions replace natives.

use std::collections::HashSet;
use std::rc::Rc;

use tscript::{Interpreter, Job, Object, Result, Value};

use super::usage::{Kind, NativeName, Provider};
use super::{Emulator, register};
use crate::key;

/// The prefix of the alias under which a shim's function is kept. Its own name goes to a wrapper that counts calls.
const PREFIX: &str = "shim_";

/// Runs the shims, and wraps each of their functions that replaces a native, so that the report lists it as that
/// native.
pub(crate) fn run_all(emulator: &Rc<Emulator>, vm: &mut Interpreter) -> Result<()> {
    if emulator.game.shims.is_empty() {
        return Ok(());
    }
    for (name, source) in &emulator.game.shims {
        vm.run(Job::source(name, source.clone()))?;
    }
    let calls = emulator.game.inventory.project.mentions().filter(|(_, mention)| !mention.kind.is_class());
    let called: HashSet<_> = calls.map(|(_, call)| key(&call.name)).collect();
    for function in vm.functions().iter().filter(|f| !f.is_native() && f.package().is_none()) {
        let (space, name) = (function.namespace(), function.name());
        let native = NativeName::of_definition(&emulator.api, space, name);
        let full = native.to_string();
        let is_lacking = called.contains(&key(name)) && !emulator.game.inventory.project.defines(&full);
        if emulator.stock.native(&native).is_some() || is_lacking {
            let alias = NativeName::new(Kind::Function, space, &format!("{PREFIX}{name}")).to_string();
            vm.alias_function(&full, &alias)?;
            count_calls(emulator, vm, native, alias)?;
        }
    }
    Ok(())
}

fn count_calls(emulator: &Rc<Emulator>, vm: &mut Interpreter, native: NativeName, alias: String) -> Result<()> {
    let emulator = Rc::clone(emulator);
    register(vm, native, move |vm, native, this: Option<Object>, args| {
        emulator.record(vm, native, &native.key(), Provider::Shim, args)?;
        let this = this.map(Value::from).into_iter();
        vm.call(&alias, this.chain(args.iter().cloned()).collect::<Vec<_>>())
    })
}

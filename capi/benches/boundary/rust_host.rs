//! The Rust host, which does what `host.c` does.

use std::hint::black_box;
use std::time::Instant;

use tscript::{Class, Interpreter, Value};

use crate::{CALLS, Measurement, Outcome, SCRIPT};

const NAMES: [&str; 4] = ["Ogre", "Skeleton", "Imp", "DragonWhelp"];

#[derive(Default)]
struct Unit {
    health: f32,
}

fn open() -> tscript::Result<Interpreter> {
    let mut vm = Interpreter::new();
    vm.register_class(
        Class::new("Unit", Unit::default)
            .field("health", |unit| unit.health, |unit, health| unit.health = health)
            .method("scale(a, b)", "", |unit: &mut Unit, a: f64, b: f64| f64::from(unit.health) * a + b),
    )?;
    vm.register_function("hostAdd(a, b)", "", |a: f64, b: f64| a + b)?;
    vm.register_function("hostLength(text)", "", |text: Value| text.as_bytes().len())?;
    vm.eval(SCRIPT)?;
    Ok(vm)
}

/// Makes a call [`CALLS`] times, and returns the sum of its results.
fn sum_of(mut call: impl FnMut(u32) -> tscript::Result<Value>) -> tscript::Result<f64> {
    (0..CALLS).try_fold(0.0, |sum, index| Ok(sum + call(index)?.as_f64()))
}

pub(crate) fn measure(function: &str) -> Outcome<Measurement> {
    let vm = &mut open()?;
    let (handle, unit) = (vm.function_handle(function), vm.find("Hero").ok_or("the script has no `Hero`")?);
    let numbers = |index: u32| (f64::from(index & 1023), black_box(0.5));
    let start = Instant::now();
    let sum = match function {
        "add" => sum_of(|index| handle.call(vm, numbers(index))),
        "addTo" => sum_of(|index| handle.call_method(vm, unit, numbers(index))),
        "addByName" => sum_of(|index| vm.call(function, numbers(index))),
        "isImp" => sum_of(|index| handle.call(vm, (NAMES[index as usize & 3],))),
        _ => handle.call(vm, (CALLS, unit)).map(|sum| sum.as_f64()),
    }?;
    Ok(Measurement { sum, nanoseconds: start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS) })
}

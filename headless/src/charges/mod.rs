//! Tests that every operator, built-in and model pays for what it does.
//!
//! Each is called with large arguments, on large objects, in a large world. What the call really took is counted from
//! outside the interpreter, and is compared with what was charged. The built-ins and the models are taken from their own
//! tables, so a new one is tested without being listed here.

mod allocations;
mod instructions;
mod peaks;
mod probes;
mod world;

use tscript::{Engine, ErrorKind, Interpreter};

use probes::Probe;
use world::{Kind, Size, World};

/// Counts a resource that probes use.
trait Counter {
    /// Runs a probe through [`World::arrange`], [`call`] and [`World::tidy`].
    fn count(&mut self, world: &mut World, probe: &Probe);
}

/// Runs every probe of an engine, each in a world that earlier probes have not worn down.
fn probe_all(engine: Engine, size: Size, counter: &mut impl Counter) {
    probe_share(engine, probes::all(engine), size, (0, 1), counter);
}

/// Runs one of `count` equal shares of the probes.
fn probe_share(
    engine: Engine,
    probes: Vec<(Kind, Vec<Probe>)>,
    size: Size,
    (share, count): (usize, usize),
    counter: &mut impl Counter,
) {
    let filter = std::env::var("TSCRIPT_PROBES").unwrap_or_default();
    for (kind, probes) in probes {
        let mut world = World::new(engine, kind, size);
        for probe in probes.iter().filter(|probe| probe.code.contains(&filter)).skip(share).step_by(count) {
            world.repair(probe.class.as_deref());
            counter.count(&mut world, probe);
        }
    }
}

/// Calls the probe that has been arranged, and returns the steps that were charged. Callgrind counts only what happens
/// inside this function.
#[inline(never)]
fn call(vm: &mut Interpreter) -> u64 {
    let before = vm.steps();
    if let Err(error) = vm.call("probe", ()) {
        assert_ne!(error.kind(), ErrorKind::Panic, "{error}");
    }
    vm.steps() - before
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} probes did not pay:\n{}", failures.len(), failures.join("\n"));
}

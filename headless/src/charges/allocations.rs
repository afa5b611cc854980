//! Compares what each probe allocates with what it is charged, through a counting allocator.

use tscript::Engine;

use super::{Counter, Probe, Size, World, assert_none, call, probe_all};

const SIZE: Size = Size { items: 900, bytes: 20 << 10 };
/// A table doubles during whichever probe fills it, so a failure counts only if it recurs in a world of another size.
const OTHER_SIZE: Size = Size { items: 1300, ..SIZE };

/// What any probe may allocate or keep without paying, for its frame or for a warning.
const FREE_BYTES: u64 = 6 << 10;
/// The most that one step may allocate. A step on 64 bytes of text may copy them a few times.
const BYTES_PER_STEP: u64 = 768;
/// How many times the estimate of some memory the real memory may be, since a vector doubles when it grows.
const UNDERESTIMATE: u64 = 2;

#[derive(Default)]
struct Allocations {
    failures: Vec<String>,
}

impl Counter for Allocations {
    fn count(&mut self, world: &mut World, probe: &Probe) {
        if !unpaid(world, probe).is_empty() {
            let mut other = world.anew(OTHER_SIZE);
            other.repair(probe.class.as_deref());
            self.failures.extend(unpaid(&mut other, probe));
        }
    }
}

/// Runs a probe, and describes each way in which it has taken more memory than it has paid for.
fn unpaid(world: &mut World, probe: &Probe) -> Vec<String> {
    let (used_before, meter) = (world.vm.memory_used(), world.vm.meter());
    let (mut steps, mut charged, mut used, mut in_call) = Default::default();
    let in_all = allocation_counter::measure(|| {
        world.arrange(probe);
        let before = meter.bytes_charged();
        in_call = allocation_counter::measure(|| steps = call(&mut world.vm));
        charged = meter.bytes_charged() - before;
        world.tidy();
        used = world.vm.memory_used();
    });
    world.drift += in_all.bytes_current;

    let bytes = |net: i64| net.max(0) as u64;
    let measured = used.saturating_sub(used_before) as u64;
    let checks = [
        ("allocated for its steps", in_call.bytes_total, steps * BYTES_PER_STEP),
        ("kept for its charge", bytes(in_call.bytes_current), charged * UNDERESTIMATE),
        ("kept for what a measurement finds", bytes(in_all.bytes_current), measured * UNDERESTIMATE),
    ];
    let failed = checks.into_iter().filter(|&(_, real, allowed)| real > allowed + FREE_BYTES);
    failed.map(|(what, real, allowed)| format!("{}: {real} bytes {what}, not {allowed}", world.title(probe))).collect()
}

fn check(engine: Engine) {
    let mut allocations = Allocations::default();
    probe_all(engine, SIZE, &mut allocations);
    assert_none(&allocations.failures);
}

#[test]
fn no_probe_allocates_more_than_it_pays_for() {
    check(Engine::default());
}

#[test]
#[ignore = "takes long without optimisation"]
fn no_probe_allocates_more_than_it_pays_for_in_any_engine() {
    Engine::all().for_each(check);
}

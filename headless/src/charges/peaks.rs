//! Checks the peak memory of each probe when one text already fills the memory limit.

use tscript::{Engine, Limits};

use super::{Counter, Probe, Size, World, assert_none, call, probe_all};

const SIZE: Size = Size { items: 40, bytes: 64 };
const TEXT_BYTES: usize = 4 << 20;

/// What the text repeats: a byte that is not UTF-8, and as many words, lines or path components as possible.
const UNITS: [&str; 4] = [r"\xff\xff", "a ", r"\n\n", "a/"];

/// The most that a call may allocate on top of a full limit, as a multiple of the limit.
const MAX_EXCESS: f64 = 1.3;

#[derive(Default)]
struct Peaks {
    failures: Vec<String>,
}

impl Counter for Peaks {
    fn count(&mut self, world: &mut World, probe: &Probe) {
        if !probe.code.replace("$words", "").contains("$word") {
            return;
        }
        for unit in UNITS {
            world.repair(probe.class.as_deref());
            world.arrange(probe);
            let (limit, mut limits) = (world.vm.memory_used() + TEXT_BYTES + TEXT_BYTES / 16, Limits::default());
            (limits.memory, limits.steps) = (Some(limit), Some(TEXT_BYTES as u64 / 4));
            world.vm.set_limits(limits);
            world.vm.eval(format!(r#"$word = strrepeat("{unit}", {});"#, TEXT_BYTES / 2)).unwrap();
            let in_call = allocation_counter::measure(|| _ = call(&mut world.vm));
            world.tidy();
            let excess = in_call.bytes_max as f64 / limit as f64;
            if excess > MAX_EXCESS {
                self.failures.push(format!("{} on \"{unit}\": {excess:.1} times the limit", world.title(probe)));
            }
            if world.vm.memory_used() + TEXT_BYTES / 2 > limit {
                *world = world.anew(SIZE);
            }
        }
    }
}

#[test]
#[ignore = "takes long without optimisation"]
fn no_probe_goes_far_beyond_a_full_limit() {
    let mut peaks = Peaks::default();
    for engine in Engine::all() {
        probe_all(engine, SIZE, &mut peaks);
    }
    assert_none(&peaks.failures);
}

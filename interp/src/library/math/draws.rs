//! Random members, directions and identifiers, and the generators that are apart from that of `getRandom`.

use std::cell::Cell;
use std::rc::Rc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use tscript_sim::NativeData;

use super::random::{Generator, uuid};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Subject, This, World};

/// The second and third of the seeds that the engines hand out to generators at start-up.
const START_UP_SEEDS: [i32; 2] = [15336, 2525];

/// `shared` is the generator of `getRandom`, and `geometric` is that of `mRandomDir`.
pub(super) fn register(lib: &mut Library, shared: Generator, geometric: Generator) {
    lib.method(
        "SimSet::getRandom()",
        "Returns a random member, using the generator of `getRandom`. If there is none, returns empty text (-1 \
         in tge and t2d).",
        move |env: &mut Env<Heap>, This(set): This| {
            let objects = &env.heap().objects;
            let index = objects.member_count(set).checked_sub(1).map(|last| shared.integer(0, last as i32));
            env.object_result(index.and_then(|index| objects.member(set, index as usize)))
        },
    );
    type Angle = Option<f32>;
    lib.function(
        "getRandomDir(axis, minAngle, maxAngle, minSpin, maxSpin)",
        "Returns a random direction like `mRandomDir`, turned about the axis by `minSpin` to `maxSpin` degrees. \
         The defaults allow any direction.",
        move |axis: Option<[f32; 3]>, min_angle: Angle, max_angle: Angle, min_spin: Angle, max_spin: Angle| {
            let tilt = [min_angle.unwrap_or(0.0), max_angle.unwrap_or(180.0)];
            geometric.direction(axis.unwrap_or_default(), tilt, [min_spin.unwrap_or(0.0), max_spin.unwrap_or(360.0)])
        },
    );
    lib.function("GenerateGUID()", "Returns a random version 4 UUID in braces.", |env: &mut Env<(Heap, Host)>| {
        format!("{{{}}}", uuid(env))
    });
    lib.method(
        "SimObject::assignPersistentId()",
        "Sets the object's `persistentId` field to a random UUID, unless the field has a value.",
        |env: &mut Env<World>, This(id): This| {
            let (object, field) = (Subject::Registered(id), b"persistentId");
            if !env.field(object, field, b"")?.is_empty() {
                return Ok(());
            }
            let uuid = uuid(env);
            env.set_field(object, field, b"", &uuid.as_bytes().into())
        },
    );
    separate_sequence(lib, ["getDetermRandom(a, b)", "setDetermRandomSeed(seed)"], START_UP_SEEDS[0]);
    separate_sequence(lib, ["getDetermRandom2(a, b)", "setDetermRandom2Seed(seed)"], START_UP_SEEDS[1]);
    generator_class(lib);
}

fn separate_sequence(lib: &mut Library, [draw, seed]: [&'static str; 2], first_seed: i32) {
    let rules = &lib.rules().math;
    let generator = Generator::new(first_seed, rules);
    let random = generator.clone();
    lib.function(
        draw,
        "Returns a random number like `getRandom`, from a sequence of its own.",
        move |a: Option<i32>, b: Option<i32>| random.number(a, b, rules),
    );
    lib.function(
        seed,
        "Seeds the sequence of the function above. Uses the clock if `seed` is omitted.",
        move |env: &mut Env<Host>, seed: Option<i32>| generator.seed(env, seed),
    );
}

/// The state of a RandomNumberGenerator, once it has been seeded or used.
#[derive(Default)]
struct Sequence(Option<Pcg32>);

impl NativeData for Sequence {
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The engine's source of the seeds and streams that a script does not supply. Clones share their state.
#[derive(Clone)]
struct Seeds(Rc<Cell<i32>>);

impl Seeds {
    fn next(&self) -> i32 {
        self.0.set((self.0.get().wrapping_mul(0x015a_4e35).wrapping_add(1) >> 16) & 0x7fff);
        self.0.get()
    }

    fn generator(&self, seed: i32, stream: Option<i32>) -> Pcg32 {
        Pcg32::new(seed as u64, stream.unwrap_or_else(|| self.next()) as u64)
    }
}

fn generator_class(lib: &mut Library) {
    lib.class("RandomNumberGenerator", "ScriptObject");
    let seeds = Seeds(Rc::new(Cell::new(START_UP_SEEDS[0])));
    let streams = seeds.clone();
    lib.method(
        "RandomNumberGenerator::setSeed(seed, stream)",
        "Seeds the object's own PCG32 generator. The same numbers follow each time only if `stream` is given too.",
        move |env: &mut Env<Heap>, this: This, seed: i32, stream: Option<i32>| {
            env.data::<Sequence>(this).0 = Some(streams.generator(seed, stream));
        },
    );
    lib.method(
        "RandomNumberGenerator::getRandom(bound)",
        "Returns a random integer from 0 up to, but not including, `bound` (by default 2^32), as a float.",
        move |env: &mut Env<Heap>, this: This, bound: Option<i32>| {
            let generator = env.data::<Sequence>(this).0.get_or_insert_with(|| seeds.generator(seeds.next(), None));
            let Some(bound) = bound.filter(|&bound| bound != 0).map(|bound| bound as u32) else {
                return generator.next_u32() as f32;
            };
            // The lowest draws are rejected, because they would make small results more likely.
            loop {
                let draw = generator.next_u32();
                if draw >= bound.wrapping_neg() % bound {
                    return (draw % bound) as f32;
                }
            }
        },
    );
}

//! Random numbers. Games that share a seed between machines rely on the exact sequence.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::rc::Rc;

use glam::Vec3;
use tscript_engines::{MathRules, NegativeBound};

use super::geometry::{AxisAngle, normalize_or_up};
use crate::library::Library;
use crate::runtime::{Budget, Env, Heap, Host, Uses};

/// The seed of the separate generator that Torque3D uses for random directions and points.
const GEOMETRY_SEED: i32 = 0xdead_beef_u32 as i32;
/// The maximum number of samples that `getRandomBell` draws.
const MAX_ATTEMPTS: usize = 1000;
/// The number of points after which the engine's `mRandomPointInSphere` gives up.
const SPHERE_ATTEMPTS: usize = 20;

/// The "minimal standard" generator of Park and Miller. Clones share their state.
#[derive(Clone)]
pub(super) struct Generator {
    state: Rc<Cell<i32>>,
    negative_wraps: bool,
}

impl Generator {
    const MULTIPLIER: i32 = 16807;

    pub(super) fn new(seed: i32, rules: &MathRules) -> Self {
        Self { state: Rc::new(Cell::new(seed)), negative_wraps: rules.negative_seed_wraps }
    }

    /// Advances the generator. Seeds are not validated, so this must also handle states outside its normal range.
    pub(super) fn draw(&self) -> u32 {
        let next = match self.state.get() {
            i32::MAX => i32::MAX,
            state @ ..0 if self.negative_wraps => state.wrapping_mul(Self::MULTIPLIER) % i32::MAX,
            state => (i64::from(state) * i64::from(Self::MULTIPLIER) % i64::from(i32::MAX)) as i32,
        };
        self.state.set(next);
        next as u32
    }

    fn fraction(&self) -> f32 {
        self.draw() as f32 * (1.0 / i32::MAX as f32)
    }

    fn between(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    pub(super) fn integer(&self, low: i32, high: i32) -> i32 {
        let count = high.wrapping_sub(low).wrapping_add(1) as u32;
        let draw = self.draw();
        low.wrapping_add(draw.checked_rem(count).unwrap_or(draw) as i32)
    }

    /// Draws what `getRandom` returns for these arguments.
    pub(super) fn number(&self, a: Option<i32>, b: Option<i32>, rules: &MathRules) -> f32 {
        match (a, b) {
            (Some(a), Some(b)) => self.integer(a.min(b), a.max(b)) as f32,
            (Some(..0), None) if rules.negative_bound == NegativeBound::Refused => 0.0,
            (Some(..0), None) if rules.negative_bound == NegativeBound::Clamped => self.integer(0, 0) as f32,
            (Some(a), None) => self.integer(0, a) as f32,
            (None, _) => self.fraction(),
        }
    }

    /// Draws a direction that tilts away from an axis and spins about it, each by a range of degrees.
    pub(super) fn direction(&self, axis: [f32; 3], tilt: [f32; 2], spin: [f32; 2]) -> [f32; 3] {
        let axis = Vec3::from(axis);
        let side = axis.cross(Vec3::Z);
        let side = normalize_or_up(if side == Vec3::ZERO { Vec3::NEG_Y } else { side });
        let tilt = AxisAngle::new(side, self.between(tilt[0], tilt[1]).to_radians());
        let spin = AxisAngle::new(axis, self.between(spin[0], spin[1]).to_radians());
        (spin.matrix() * (tilt.matrix() * axis)).to_array()
    }

    /// Sets the state, by default from the clock.
    pub(super) fn seed(&self, env: &Env<Host>, seed: Option<i32>) {
        let clock = || (env.now().as_millis() % (i32::MAX as u128 - 1)) as i32 + 1;
        self.state.set(seed.unwrap_or_else(clock));
    }
}

/// The generator for values that the engines derive from the clock. Using it does not affect the seeded sequence.
#[derive(Default)]
struct Entropy(Option<fastrand::Rng>);

impl tscript_sim::NativeData for Entropy {
    fn heap_bytes(&self) -> usize {
        0
    }
}

fn entropy<'a>(env: &'a mut Env<impl Uses<Heap> + Uses<Host>>) -> &'a mut fastrand::Rng {
    let now = env.now().as_nanos() as u64;
    env.heap_mut().state::<Entropy>().0.get_or_insert_with(|| fastrand::Rng::with_seed(now))
}

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().math;
    let shared = Generator::new(rules.first_seed, rules);

    let random = shared.clone();
    lib.function(
        "getRandom(a, b)",
        "Returns a random integer from `a` to `b`, or from 0 to `a` if `b` is omitted. With no arguments, \
         returns a fraction from 0 to 1.",
        move |a: Option<i32>, b: Option<i32>| random.number(a, b, rules),
    );
    let random = shared.clone();
    lib.function(
        "getRandomF(a, b)",
        "Returns a random floating-point number from `a` to `b`, from 0 to `a` if `b` is omitted, or from 0 \
         to 1 with no arguments.",
        move |a: Option<f32>, b: Option<f32>| {
            let (a, b) = (a.unwrap_or(1.0), b.unwrap_or(0.0));
            random.between(a.min(b), a.max(b))
        },
    );
    let random = shared.clone();
    lib.function(
        "setRandomSeed(seed)",
        "Seeds the generator of `getRandom` and `getRandomF`. Uses the clock if `seed` is omitted, or is -1 \
         in t3d3 and t3d4.",
        move |env: &mut Env<Host>, seed: Option<i32>| {
            random.seed(env, seed.filter(|&seed| !(seed == -1 && rules.seed_minus_one_is_clock)));
        },
    );
    let random = shared.clone();
    lib.function(
        "getRandomSeed()",
        "Returns the random generator's state. Passing it to `setRandomSeed` resumes the sequence from this \
         point.",
        move || random.state.get(),
    );
    lib.function(
        "getRandomBell(a, b, mean, deviation)",
        "Returns a normally distributed random integer from `a` to `b`. `setRandomSeed` does not affect it.",
        random_normal,
    );

    let geometric = Generator::new(GEOMETRY_SEED, rules);
    let random = geometric.clone();
    lib.function(
        "mRandomDir(axis, minAngle, maxAngle)",
        "Returns a random direction between `minAngle` and `maxAngle` degrees away from an axis.",
        move |axis: [f32; 3], min_angle: f32, max_angle: f32| {
            random.direction(axis, [min_angle, max_angle], [0.0, 360.0])
        },
    );
    let random = geometric.clone();
    lib.function(
        "mRandomPointInSphere(radius)",
        "Returns a random point inside a sphere that is centred on the origin.",
        move |env: &mut Env<Budget>, radius: f32| {
            let candidate = || Vec3::from([(); 3].map(|()| random.between(-radius, radius)));
            let mut candidates = env.meter().each(std::iter::repeat_with(candidate).take(SPHERE_ATTEMPTS));
            candidates.find(|point| point.length_squared() < radius * radius).unwrap_or_default().to_array()
        },
    );
    for signature in ["generateUUID()", "createUUID()"] {
        lib.function(
            signature,
            "Returns a random identifier in the form of a version 4 UUID.",
            |env: &mut Env<(Heap, Host)>| uuid(env),
        );
    }
    super::draws::register(lib, shared, geometric);
}

fn random_normal(env: &mut Env<(Heap, Host)>, a: i32, b: i32, mean: Option<i32>, deviation: Option<i32>) -> i32 {
    let (low, high) = (f64::from(a.min(b)), f64::from(a.max(b)));
    let mean = mean.map_or(((low + high) / 2.0).trunc(), f64::from).clamp(low, high);
    let deviation = deviation.map_or(((high - low) / 6.0).trunc(), f64::from);
    let meter = env.meter().clone();
    let random = entropy(env);
    // The Box-Muller transform.
    let mut normal = || (-2.0 * libm::log(1.0 - random.f64())).sqrt() * libm::cos(TAU * random.f64());
    let mut draws = meter.each(0..MAX_ATTEMPTS).map(|_| (mean + deviation * normal()).round());
    draws.find(|draw| (low..=high).contains(draw)).unwrap_or(mean) as i32
}

pub(super) fn uuid(env: &mut Env<impl Uses<Heap> + Uses<Host>>) -> String {
    const VERSION_AND_VARIANT: u128 = 0xf000_c000 << 48;
    const VERSION_4: u128 = 0x4000_8000 << 48;
    let mut text = format!("{:032x}", entropy(env).u128(..) & !VERSION_AND_VARIANT | VERSION_4);
    for dash in [20, 16, 12, 8] {
        text.insert(dash, '-');
    }
    text
}

//! Torque2D's NoiseGenerator class, which computes Ken Perlin's improved noise of 2002.

use glam::DVec3;
use tscript_engines::MathRules;
use tscript_sim::{NativeData, Text, Value};

use super::list;
use super::random::Generator;
use super::scalar::clamp;
use crate::DiagnosticKind;
use crate::library::Library;
use crate::runtime::{Env, Heap, This};

/// The height at which the engine cuts its plane out of three-dimensional noise.
const PLANE: f32 = 0.2;
const SHUFFLE_STEPS: u64 = 16;

/// The permutation that Perlin published, which an unseeded generator uses.
const PUBLISHED: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58, 17,
    182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9, 129,
    22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193, 238,
    210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157, 184,
    84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128, 195,
    78, 66, 215, 61, 156, 180,
];

struct Permutation([u8; 256]);

impl Default for Permutation {
    fn default() -> Permutation {
        Permutation(PUBLISHED)
    }
}

impl NativeData for Permutation {
    fn heap_bytes(&self) -> usize {
        size_of::<Permutation>()
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.class("NoiseGenerator", "ScriptObject");
    lib.method(
        "NoiseGenerator::setSeed(seed)",
        "Chooses the pattern of the noise. A seed gives the pattern that it gives in a Linux build of the engine.",
        |env: &mut Env<Heap>, this: This, seed: i32| {
            env.meter().charge(SHUFFLE_STEPS);
            *env.data(this) = Permutation::shuffled(seed as u32, &env.rules().math);
        },
    );
    lib.method(
        "NoiseGenerator::getNoise(x, y)",
        "Returns Perlin noise from 0 to 1 at a point, given as two numbers or as one vector \"x y\".",
        |env: &mut Env<Heap>, this: This, first: Value, y: Option<f32>| {
            let point = y.map_or_else(|| read_point(&env.text(&first)), |y| Some([env.float_argument(&first), y]));
            let Some([x, y]) = point else {
                env.warn(DiagnosticKind::Arguments, "getNoise needs two numbers, or one vector \"x y\"");
                return 0.0;
            };
            env.data::<Permutation>(this).noise(DVec3::new(x.into(), y.into(), PLANE.into())) as f32
        },
    );
    lib.method(
        "NoiseGenerator::getComplexNoise(x, y, octaves, persistence)",
        "Returns the weighted mean of 1 to 8 layers of noise. Each layer has twice the frequency of the one \
         before, and `persistence` (0.05 to 0.95) times its weight.",
        |env: &mut Env<Heap>, this: This, x: f32, y: f32, octaves: i32, persistence: f32| {
            let (permutation, mut point) =
                (env.data::<Permutation>(this), DVec3::new(x.into(), y.into(), PLANE.into()));
            let (mut sum, mut weights, mut weight) = (0.0, 0.0, 1.0);
            for _ in 0..octaves.clamp(1, 8) {
                sum += weight * permutation.noise(point);
                weights += weight;
                weight *= f64::from(clamp(persistence, 0.05, 0.95));
                point *= 2.0;
            }
            (sum / weights) as f32
        },
    );
}

fn read_point(text: &Text) -> Option<[f32; 2]> {
    let [x, y, extra] = list::read(text, [f32::NAN; 3]);
    (!y.is_nan() && extra.is_nan()).then_some([x, y])
}

impl Permutation {
    /// Shuffles as GCC's C++ library does with its default generator: one draw decides two swaps.
    fn shuffled(seed: u32, rules: &MathRules) -> Permutation {
        const RANGE: usize = i32::MAX as usize - 2;
        let generator = Generator::new((seed % i32::MAX as u32).max(1) as i32, rules);
        let below = |count: usize| loop {
            let choice = (generator.draw() as usize - 1) / (RANGE / count);
            if choice < count {
                break choice;
            }
        };
        let mut order = std::array::from_fn(|index| index as u8);
        order.swap(1, below(2));
        for index in (2..order.len()).step_by(2) {
            let both = below((index + 1) * (index + 2));
            order.swap(index, both / (index + 2));
            order.swap(index + 1, both % (index + 2));
        }
        Permutation(order)
    }

    fn noise(&self, point: DVec3) -> f64 {
        let (cell, inside) = (point.floor(), point - point.floor());
        let corner = |x: f64, y: f64, z: f64| {
            let corner = DVec3::new(x, y, z);
            let mix = |hash: u8, coordinate: f64| self.0[usize::from(hash.wrapping_add(coordinate as i64 as u8))];
            gradient((cell + corner).to_array().into_iter().fold(0, mix), inside - corner)
        };
        let eased = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
        let blend = |share: f64, at: &dyn Fn(f64) -> f64| {
            let near = at(0.0);
            near + share * (at(1.0) - near)
        };
        let noise = blend(eased.z, &|z| blend(eased.y, &|y| blend(eased.x, &|x| corner(x, y, z))));
        (noise + 1.0) / 2.0
    }
}

/// Returns the dot product of an offset with one of the twelve directions to the edges of a cube.
fn gradient(hash: u8, DVec3 { x, y, z }: DVec3) -> f64 {
    let (first, second) = match hash % 16 {
        0..4 => (x, y),
        4..8 => (x, z),
        12 | 14 => (y, x),
        _ => (y, z),
    };
    let signed = |part: f64, bit: u8| if hash & bit == 0 { part } else { -part };
    signed(first, 1) + signed(second, 2)
}

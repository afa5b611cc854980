//! Mathematical functions. The engines compute in 32-bit floats and scripts can see the last digit, so the precision
//! and the order of the operations here are part of the behaviour.

mod bits;
mod color;
mod curve;
mod draws;
mod ease;
mod effects;
mod geometry;
mod list;
mod noise;
mod numbers;
mod random;
mod rotation;
mod scalar;
mod solve;
mod stock_colors;
mod transform;
mod vector;
mod vector2;

use super::Library;

pub(super) fn register(lib: &mut Library) {
    lib.section("Mathematics");
    scalar::register(lib);
    numbers::register(lib);
    solve::register(lib);
    ease::register(lib);
    curve::register(lib);
    lib.section("Integers and bits");
    bits::register(lib);
    lib.section("Random numbers");
    random::register(lib);
    noise::register(lib);
    lib.section("Vectors");
    vector::register(lib);
    lib.section("Two-dimensional vectors");
    vector2::register(lib);
    lib.section("Transforms and rotations");
    transform::register(lib);
    effects::matrices(lib);
    rotation::register(lib);
    lib.section("Colours");
    color::register(lib);
    effects::colors(lib);
}

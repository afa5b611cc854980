//! The colour and matrix functions that came into Torque3D 4 with its special-effects system, AFX.

use glam::{Mat3, Vec3};
use tscript_sim::Text;

use super::{color, list};
use crate::library::Library;
use crate::runtime::{Budget, Env};

pub(super) fn matrices(lib: &mut Library) {
    lib.function(
        "MatrixInverseMulVector(axes, vector)",
        "Rotates a vector by the inverse of a matrix, which is given as the nine numbers of its three axes.",
        |axes: Text, vector: [f32; 3]| (read_axes(&axes).transpose() * Vec3::from(vector)).to_array(),
    );
    for signature in ["moveTransformAbs(axes, position)", "moveTransformRel(axes, position)"] {
        lib.function(
            signature,
            "Returns the nine numbers of a matrix's axes. As in the engine, the result has no room for the position.",
            |axes: Text, _: Text| list::write(&read_axes(&axes).to_cols_array()),
        );
    }
}

fn read_axes(text: &[u8]) -> Mat3 {
    Mat3::from_cols_array(&list::read(text, [0.0; 9]))
}

pub(super) fn colors(lib: &mut Library) {
    let rules = &lib.rules().math;
    lib.function(
        "ColorScale(color, factor)",
        "Multiplies all four components of a colour, which range from 0 to 1, by a factor.",
        move |env: &mut Env<Budget>, text: Text, factor: f32| {
            let named = color::named(env, &text, rules).map(|named| color::to_fractions(named, rules.color_curve));
            list::write(&named.unwrap_or_else(|| list::read(&text, [0.0, 0.0, 0.0, 1.0])).map(|part| part * factor))
        },
    );
    lib.function(
        "getColorFromHSV(hue, saturation, value, alpha)",
        "Converts a hue in degrees, and a saturation, value and alpha from 0 to 1, to a colour with components \
         from 0 to 1. The defaults give white.",
        |hue: Option<f32>, saturation: Option<f32>, value: Option<f32>, alpha: Option<f32>| {
            let [red, green, blue] = from_hsv(hue.unwrap_or(0.0), saturation.unwrap_or(0.0), value.unwrap_or(1.0));
            list::write(&[red, green, blue, alpha.unwrap_or(1.0)])
        },
    );
}

fn from_hsv(hue: f32, saturation: f32, value: f32) -> [f32; 3] {
    let sextant = hue % 360.0 / 60.0;
    let level = |drop: f32| value * (1.0 - saturation * drop);
    let (least, falling, rising) = (level(1.0), level(sextant.fract()), level(1.0 - sextant.fract()));
    match sextant {
        _ if value == 0.0 => [0.0; 3],
        _ if saturation == 0.0 => [value; 3],
        0.0..1.0 => [value, rising, least],
        1.0..2.0 => [falling, value, least],
        2.0..3.0 => [least, value, rising],
        3.0..4.0 => [least, falling, value],
        4.0..5.0 => [rising, least, value],
        5.0..6.0 => [value, least, falling],
        // The engine does not wrap a negative hue around.
        _ => [0.0; 3],
    }
}

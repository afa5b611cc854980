//! Where the engines' text and mathematics functions differ: one row of switches per dialect.

use crate::Dialect;

/// The unit in which a function takes or gives an angle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AngleUnit {
    Radians,
    Degrees,
}

/// The engines fall into two families, whose vector and rotation code differs throughout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Geometry {
    /// Euler angles turn clockwise, `VectorOrthoBasis` takes radians, any vector but zero can be
    /// normalised, and degrees are converted in 64 bits.
    Classic,
    /// Euler angles turn anticlockwise, `VectorOrthoBasis` takes degrees, tiny vectors are not
    /// normalised, and degrees are converted in 32 bits.
    Revised,
}

/// How colours between 0 and 1 relate to colours between 0 and 255.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ColorCurve {
    Linear,
    Srgb,
}

/// One dialect's behaviour.
pub(super) struct Switches {
    /// `firstWord` and `restWords` split at a space, but not at a tab or a newline.
    pub(super) first_word_ends_at_space_only: bool,
    /// `getWords` with a negative end runs to the end of the text; otherwise it gives nothing.
    pub(super) negative_range_end_is_open: bool,
    /// `getWords` keeps the separator after its range if that is the last byte of the text.
    pub(super) range_keeps_final_separator: bool,
    /// `removeWord` sees an empty word after a final separator, and removes that separator.
    pub(super) removes_final_separator: bool,
    /// `nextToken` stores into a global even inside a function.
    pub(super) next_token_is_global: bool,
    /// `nextToken` of an empty text clears the variable; otherwise it leaves it alone.
    pub(super) next_token_clears: bool,
    /// `getSubStr` takes a length of -1 to mean "to the end".
    pub(super) substring_length_may_be_open: bool,
    /// `strcmp` gives -1, 0 or 1 and not the difference of two bytes.
    pub(super) compare_gives_sign: bool,
    /// The trailing number of a name with a one-byte stem ("a7") is read from the stem, as 0.
    pub(super) trailing_number_eats_short_stem: bool,
    /// The unit of `mSin` to `mAtan`.
    pub(super) angles: AngleUnit,
    /// `mAtan` takes (x, y) and not (y, x).
    pub(super) atan_takes_x_first: bool,
    /// `mRound` gives a float and rounds halves away from zero; otherwise an integer, halves up.
    pub(super) rounds_away_from_zero: bool,
    /// `mSolveQuadratic` gives two distinct roots with the wrong sign.
    pub(super) quadratic_roots_negated: bool,
    /// What the polynomial solvers take for zero.
    pub(super) solver_epsilon: f32,
    /// `VectorLen` gives six-digit text and not a float.
    pub(super) vector_length_is_text: bool,
    pub(super) geometry: Geometry,
    /// The state of the random generator before `setRandomSeed`.
    pub(super) first_seed: i32,
    /// `getRandom(n)` takes a negative `n` as 0; otherwise the modulus wraps.
    pub(super) random_bound_clamped: bool,
    /// `setRandomSeed(-1)` seeds from the clock.
    pub(super) seed_minus_one_is_clock: bool,
    /// Stepping a negative seed overflows 32 bits.
    pub(super) negative_seed_wraps: bool,
    pub(super) color_curve: ColorCurve,
    /// `ColorHEXToRGB` reads its digits as blue, green, red.
    pub(super) hex_color_reversed: bool,
    /// `getStockColorI` gives white for an unknown name; otherwise nothing.
    pub(super) unknown_color_is_white: bool,
    /// The red part of the stock colour "Pink", which Torque3D mistypes.
    pub(super) pink_red: u8,
}

const TGE: Switches = Switches {
    negative_range_end_is_open: true,
    removes_final_separator: false,
    compare_gives_sign: true,
    angles: AngleUnit::Radians,
    atan_takes_x_first: false,
    rounds_away_from_zero: false,
    quadratic_roots_negated: true,
    solver_epsilon: 1e-8,
    vector_length_is_text: true,
    first_seed: 29377,
    random_bound_clamped: false,
    negative_seed_wraps: true,
    ..T2D
};

const T2D: Switches = Switches {
    first_word_ends_at_space_only: true,
    negative_range_end_is_open: false,
    range_keeps_final_separator: true,
    removes_final_separator: true,
    next_token_is_global: false,
    next_token_clears: true,
    substring_length_may_be_open: false,
    compare_gives_sign: false,
    trailing_number_eats_short_stem: false,
    angles: AngleUnit::Degrees,
    atan_takes_x_first: true,
    rounds_away_from_zero: true,
    quadratic_roots_negated: false,
    solver_epsilon: f32::EPSILON,
    vector_length_is_text: false,
    geometry: Geometry::Classic,
    first_seed: 15336,
    random_bound_clamped: true,
    seed_minus_one_is_clock: false,
    negative_seed_wraps: false,
    color_curve: ColorCurve::Linear,
    hex_color_reversed: false,
    unknown_color_is_white: false,
    pink_red: 255,
};

const T3D3: Switches = Switches {
    first_word_ends_at_space_only: false,
    negative_range_end_is_open: true,
    range_keeps_final_separator: false,
    next_token_clears: false,
    substring_length_may_be_open: true,
    trailing_number_eats_short_stem: true,
    angles: AngleUnit::Radians,
    atan_takes_x_first: false,
    rounds_away_from_zero: false,
    solver_epsilon: 1e-6,
    geometry: Geometry::Revised,
    first_seed: 29377,
    seed_minus_one_is_clock: true,
    negative_seed_wraps: true,
    hex_color_reversed: true,
    pink_red: 55,
    ..T2D
};

const T3D4: Switches = Switches {
    next_token_is_global: true,
    trailing_number_eats_short_stem: false,
    color_curve: ColorCurve::Srgb,
    hex_color_reversed: false,
    unknown_color_is_white: true,
    ..T3D3
};

impl Switches {
    /// The row of the dialect for which `lib` is being filled.
    pub(super) fn of(lib: &super::Library) -> &'static Switches {
        match lib.rules().dialect {
            Dialect::Tge => &TGE,
            Dialect::T2d => &T2D,
            Dialect::T3d3 => &T3D3,
            Dialect::T3d4 => &T3D4,
        }
    }
}

//! Behaviours of the text, mathematics and version built-ins.

/// What an engine says about itself, and about the time.
#[derive(Clone, Copy)]
pub struct Release {
    /// The result of `getEngineName`.
    pub engine_name: &'static str,
    /// The result of `getVersionNumber`.
    pub version_number: i32,
    /// The result of `getVersionString`.
    pub version: &'static str,
    /// The layout of `getLocalTime`.
    pub local_time: LocalTime,
}

/// The layout of `getLocalTime`.
#[derive(Clone, Copy)]
pub enum LocalTime {
    /// `12/25/2026 07:05:00`
    DateAndTime,
    /// `5 12 25 2026 07 05 00`, starting with the day of the week.
    Words,
}

/// How the text built-ins behave.
#[derive(Clone, Copy)]
pub struct TextRules {
    /// `firstWord` and `restWords` split at a space, but not at a tab or a newline.
    pub first_word_ends_at_space_only: bool,
    /// `getWords` with a negative end runs to the end of the text. Otherwise it returns nothing.
    pub negative_range_end_is_open: bool,
    /// `getWords` keeps the separator after its range if that is the last byte of the text.
    pub range_keeps_final_separator: bool,
    /// `removeWord` sees an empty word after a final separator, and removes that separator.
    pub removes_final_separator: bool,
    /// `nextToken` stores into a global even inside a function.
    pub next_token_is_global: bool,
    /// `nextToken` of an empty text clears the variable. Otherwise the variable keeps its value.
    pub next_token_clears: bool,
    /// `getSubStr` takes a length of -1 to mean "to the end".
    pub substring_length_may_be_open: bool,
    /// `strcmp` returns -1, 0 or 1, and not the difference of two bytes.
    pub compare_gives_sign: bool,
    /// The trailing number of a name with a one-byte stem ("a7") is read from the stem, as 0.
    pub trailing_number_eats_short_stem: bool,
    /// `StripMLControlChars` removes `<br>` too.
    pub strips_line_breaks: bool,
}

/// The unit in which a function takes or returns an angle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AngleUnit {
    /// A full turn is 2π.
    Radians,
    /// A full turn is 360.
    Degrees,
}

/// The precision in which a computation is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatWidth {
    /// 32 bits.
    Single,
    /// 64 bits.
    Double,
}

/// The direction in which Euler angles turn. The two also compose the angles differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EulerTurn {
    /// A positive angle turns clockwise.
    Clockwise,
    /// A positive angle turns anticlockwise.
    Anticlockwise,
}

/// How the axis of a rotation is found from its quaternion. The methods differ in the last digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AxisMethod {
    /// Divides by the sine that `w` implies. The axis of a matrix is normalised afterwards.
    FromCosine,
    /// Divides by the length of `x y z`. The quaternion of a matrix is normalised first.
    FromLength,
}

/// How colours between 0 and 1 relate to colours between 0 and 255.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColorCurve {
    /// In proportion.
    Linear,
    /// By the sRGB transfer function.
    Srgb,
}

/// What `getRandom(n)` does with a negative `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NegativeBound {
    /// It reads `n + 1` as an unsigned count.
    Wraps,
    /// It draws a number, and returns 0.
    Clamped,
    /// It returns 0 without drawing a number.
    Refused,
}

/// How the mathematical built-ins behave.
#[derive(Clone, Copy)]
pub struct MathRules {
    /// The precision of the arguments and results of `mFloor`, `mPow`, `mSin` and the other functions of one or two
    /// numbers that every engine has.
    pub scalar_width: FloatWidth,
    /// A result of `mFloor` or `mCeil` that does not fit in 32 bits wraps. Otherwise it is the lowest integer.
    pub rounding_wraps: bool,
    /// The unit of `mSin` to `mAtan`.
    pub angles: AngleUnit,
    /// The precision in which degrees and radians are converted.
    pub angle_conversion: FloatWidth,
    /// `mAtan` takes (x, y) and not (y, x).
    pub atan_takes_x_first: bool,
    /// `rotation::add` and its like exist. In other engines they would hide the methods of an object named Rotation.
    pub has_rotation_namespace: bool,
    /// `mRound` returns a float and rounds halves away from zero. Otherwise it returns an integer, halves up.
    pub rounds_away_from_zero: bool,
    /// `mSolveQuadratic` returns two distinct roots with the wrong sign.
    pub quadratic_roots_negated: bool,
    /// The largest number that the polynomial solvers treat as zero.
    pub solver_epsilon: f32,
    /// `VectorLen` returns six-digit text and not a float.
    pub vector_length_is_text: bool,
    /// `VectorNormalize` scales any vector but zero. Otherwise it leaves a tiny vector as it is.
    pub normalizes_tiny_vectors: bool,
    /// The unit of `VectorOrthoBasis`.
    pub basis_angles: AngleUnit,
    /// The direction in which `MatrixCreateFromEuler` turns.
    pub euler_turn: EulerTurn,
    /// How the matrix functions find the axis of a rotation.
    pub axis_method: AxisMethod,
    /// The state of the random generator before `setRandomSeed`.
    pub first_seed: i32,
    /// What `getRandom(n)` does with a negative `n`.
    pub negative_bound: NegativeBound,
    /// `setRandomSeed(-1)` seeds from the clock.
    pub seed_minus_one_is_clock: bool,
    /// Stepping a negative seed overflows 32 bits.
    pub negative_seed_wraps: bool,
    /// How float colours relate to integer colours.
    pub color_curve: ColorCurve,
    /// `ColorHEXToRGB` reads its digits as blue, green, red.
    pub hex_color_reversed: bool,
    /// `getStockColorI` returns white for an unknown name. Otherwise it returns nothing.
    pub unknown_color_is_white: bool,
    /// The red component of the stock colour "Pink", which Torque3D mistypes.
    pub pink_red: u8,
}

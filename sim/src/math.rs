//! Functions of 32-bit floats that give the same digits on every system. They have the names that C gives them.
//!
//! Each is computed by `libm` in 64 bits and then narrowed. `libm`'s own 32-bit functions can miss the nearest float,
//! which the engines give: its `acosf(0)` is not the float nearest to π/2.

/// Returns the sine of an angle in radians.
pub fn sinf(x: f32) -> f32 {
    libm::sin(x.into()) as f32
}

/// Returns the cosine of an angle in radians.
pub fn cosf(x: f32) -> f32 {
    libm::cos(x.into()) as f32
}

/// Returns the tangent of an angle in radians.
pub fn tanf(x: f32) -> f32 {
    libm::tan(x.into()) as f32
}

/// Returns the angle whose sine is `x`.
pub fn asinf(x: f32) -> f32 {
    libm::asin(x.into()) as f32
}

/// Returns the angle whose cosine is `x`.
pub fn acosf(x: f32) -> f32 {
    libm::acos(x.into()) as f32
}

/// Returns 2 raised to `x`.
pub fn exp2f(x: f32) -> f32 {
    libm::exp2(x.into()) as f32
}

/// Returns the natural logarithm of `x`.
pub fn logf(x: f32) -> f32 {
    libm::log(x.into()) as f32
}

/// Returns the sine and the cosine of an angle in radians.
pub fn sincosf(x: f32) -> (f32, f32) {
    (sinf(x), cosf(x))
}

/// Returns the angle of the direction `x`, `y`.
pub fn atan2f(y: f32, x: f32) -> f32 {
    libm::atan2(y.into(), x.into()) as f32
}

/// Returns the length of the vector `x`, `y`.
pub fn hypotf(x: f32, y: f32) -> f32 {
    libm::hypot(x.into(), y.into()) as f32
}

/// Returns `x` raised to `power`.
pub fn powf(x: f32, power: f32) -> f32 {
    libm::pow(x.into(), power.into()) as f32
}

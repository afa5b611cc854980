//! Real roots of polynomials up to degree four, by the formulas of Cardano and Ferrari.

use std::f64::consts::FRAC_PI_3;

use tscript_engines::MathRules;
use tscript_sim::math::{acosf, cosf, powf};

use super::list;
use crate::library::Library;

const THIRD: f32 = 1.0 / 3.0;

pub(super) fn register(lib: &mut Library) {
    let solver = Solver(&lib.rules().math);
    lib.function(
        "mSolveQuadratic(a, b, c)",
        "Returns the number of real roots of a quadratic, then the roots, padded with zeros to two. As in \
         the engines, a double root has the wrong sign, and in tge so do two distinct roots.",
        move |a: f32, b: f32, c: f32| format_roots(solver.quadratic(a, b, c), 2),
    );
    lib.function(
        "mSolveCubic(a, b, c, d)",
        "Returns the number of real roots of a cubic, then the roots, padded with zeros to three.",
        move |a: f32, b: f32, c: f32, d: f32| format_roots(solver.cubic(a, b, c, d), 3),
    );
    lib.function(
        "mSolveQuartic(a, b, c, d, e)",
        "Returns the number of real roots of a quartic, then the roots, padded with zeros to four.",
        move |a: f32, b: f32, c: f32, d: f32, e: f32| format_roots(solver.quartic(a, b, c, d, e), 4),
    );
}

/// Formats the number of roots and then the sorted roots, padded with zeros to `places` values.
fn format_roots(mut roots: Vec<f32>, places: usize) -> list::Numbers {
    roots.sort_by(f32::total_cmp);
    roots.insert(0, roots.len() as f32);
    roots.resize(places + 1, 0.0);
    list::write(&roots)
}

fn cube_root(x: f32) -> f32 {
    powf(x.abs(), THIRD).copysign(x)
}

fn shifted(roots: Vec<f32>, by: f32) -> Vec<f32> {
    roots.into_iter().map(|root| root - by).collect()
}

#[derive(Clone, Copy)]
struct Solver(&'static MathRules);

impl Solver {
    fn is_zero(self, x: f32) -> bool {
        x.abs() < self.0.solver_epsilon
    }

    /// Returns the square root, treating an argument near zero as zero even if it is negative.
    fn square_root(self, x: f32) -> Option<f32> {
        if self.is_zero(x) { Some(0.0) } else { (x > 0.0).then(|| x.sqrt()) }
    }

    fn quadratic(self, a: f32, b: f32, c: f32) -> Vec<f32> {
        if self.is_zero(a) {
            return if self.is_zero(b) { Vec::new() } else { vec![-c / b] };
        }
        match self.square_root(b * b - 4.0 * a * c) {
            None => Vec::new(),
            Some(0.0) => vec![b / (2.0 * a)],
            Some(spread) => {
                let middle = if self.0.quadratic_roots_negated { b } else { -b };
                vec![(middle + spread) / (2.0 * a), (middle - spread) / (2.0 * a)]
            }
        }
    }

    fn cubic(self, lead: f32, b: f32, c: f32, d: f32) -> Vec<f32> {
        if self.is_zero(lead) {
            return self.quadratic(b, c, d);
        }
        // With x = y - b/3 the equation becomes y³ + 3py + 2q = 0.
        let [b, c, d] = [b, c, d].map(|coefficient| coefficient / lead);
        let p = THIRD * (c - THIRD * (b * b));
        let q = 0.5 * (2.0 / 27.0 * (b * b * b) - THIRD * b * c + d);
        let discriminant = q * q + p * p * p;
        let roots = match self.square_root(discriminant) {
            Some(0.0) if self.is_zero(q) => vec![0.0],
            Some(0.0) => vec![-2.0 * cube_root(q), cube_root(q)],
            Some(root) => vec![cube_root(root - q) - cube_root(root + q)],
            None => {
                let angle = THIRD * acosf(-q / (-(p * p * p)).sqrt());
                let radius = 2.0 * (-p).sqrt();
                let opposite = |turn: f64| (f64::from(-radius) * libm::cos(f64::from(angle) + turn)) as f32;
                vec![radius * cosf(angle), opposite(FRAC_PI_3), opposite(-FRAC_PI_3)]
            }
        };
        shifted(roots, THIRD * b)
    }

    fn quartic(self, lead: f32, b: f32, c: f32, d: f32, e: f32) -> Vec<f32> {
        if self.is_zero(lead) {
            return self.cubic(b, c, d, e);
        }
        // With x = y - b/4 the equation becomes y⁴ + py² + qy + r = 0.
        let [b, c, d, e] = [b, c, d, e].map(|coefficient| coefficient / lead);
        let square = b * b;
        let p = c - 0.375 * square;
        let q = 0.125 * (square * b) - 0.5 * b * c + d;
        let r = -3.0 / 256.0 * (square * square) + 0.0625 * square * c - 0.25 * b * d + e;
        let roots = if self.is_zero(r) {
            [self.cubic(1.0, 0.0, p, q), vec![0.0]].concat()
        } else {
            self.two_quadratics(p, q, r).unwrap_or_default()
        };
        shifted(roots, 0.25 * b)
    }

    /// Factors y⁴ + py² + qy + r with the lowest root of its resolvent cubic.
    fn two_quadratics(self, p: f32, q: f32, r: f32) -> Option<Vec<f32>> {
        let resolvent = self.cubic(1.0, -0.5 * p, -r, 0.5 * r * p - 0.125 * (q * q));
        let z = resolvent.into_iter().reduce(f32::min)?;
        let offset = self.square_root(z * z - r)?;
        let slope = self.square_root(2.0 * z - p)?;
        Some([self.quadratic(1.0, slope, z - offset), self.quadratic(1.0, -slope, z + offset)].concat())
    }
}

//! The geometry of a rectangle that may be turned, which stands for the shape of every object.

use glam::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    pub(super) center: Vec2,
    pub(super) half_size: Vec2,
    /// The direction of the rectangle's own x axis.
    pub(super) axis: Vec2,
}

/// Returns the x axis turned by an angle. The sine and cosine are rounded once, so that right angles are exact.
pub(super) fn turned(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincos(f64::from(degrees % 360.0).to_radians());
    Vec2::from([cos, sin].map(|part| if part.abs() < 1e-12 { 0.0 } else { part as f32 }))
}

impl Rectangle {
    pub(super) fn between(corner: Vec2, opposite: Vec2) -> Self {
        Self { center: corner.midpoint(opposite), half_size: (opposite - corner).abs() / 2.0, axis: Vec2::X }
    }

    /// Returns the corner with the lowest coordinates, as if the rectangle were not turned.
    pub(super) fn min(self) -> Vec2 {
        self.center - self.half_size
    }

    /// Returns the corner with the highest coordinates, as if the rectangle were not turned.
    pub(super) fn max(self) -> Vec2 {
        self.center + self.half_size
    }

    pub(super) fn local_point(self, world: Vec2) -> Vec2 {
        let offset = world - self.center;
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    pub(super) fn world_point(self, local: Vec2) -> Vec2 {
        self.center + self.axis.rotate(local)
    }

    /// Returns the smallest upright rectangle that holds this one.
    pub(super) fn bounds(self) -> Self {
        Self { center: self.center, half_size: Vec2::new(self.reach(Vec2::X), self.reach(Vec2::Y)), axis: Vec2::X }
    }

    /// Returns how far the rectangle extends from its centre in a direction.
    fn reach(self, direction: Vec2) -> f32 {
        Vec2::new(direction.dot(self.axis), direction.dot(self.axis.perp())).abs().dot(self.half_size)
    }

    pub(super) fn contains(self, point: Vec2) -> bool {
        self.local_point(point).abs().cmple(self.half_size).all()
    }

    /// Returns the point of the rectangle that is nearest to another.
    pub(super) fn nearest(self, point: Vec2) -> Vec2 {
        self.world_point(self.local_point(point).max(-self.half_size).min(self.half_size))
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        let axes = [self.axis, self.axis.perp(), other.axis, other.axis.perp()];
        axes.into_iter()
            .all(|axis| (other.center - self.center).dot(axis).abs() <= self.reach(axis) + other.reach(axis))
    }

    /// Returns the fraction of a segment at which it enters the rectangle, which is zero if it starts inside.
    pub(super) fn entry(self, from: Vec2, to: Vec2) -> Option<f32> {
        let (from, to) = (self.local_point(from), self.local_point(to));
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for (start, run, half) in [(from.x, to.x - from.x, self.half_size.x), (from.y, to.y - from.y, self.half_size.y)]
        {
            if run != 0.0 {
                let (near, far) = ((-half - start) / run, (half - start) / run);
                (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
            } else if start.abs() > half {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }
}

//! Boxes, which stand for the shapes of all objects.

use tscript::Value;

use crate::emulator::geometry::{Transform, Vector, words};

/// A box whose edges follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Bounds {
    pub(super) min: Vector,
    pub(super) max: Vector,
}

impl Bounds {
    /// The box of a shape that cannot be read.
    pub(super) const UNIT: Self = Self { min: Vector([-0.5; 3]), max: Vector([0.5; 3]) };
    /// The box of what is everywhere, such as the sky.
    pub(super) const GLOBAL: Self = Self { min: Vector([-1e10; 3]), max: Vector([1e10; 3]) };

    pub(super) fn around(center: Vector, reach: Vector) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub(super) fn center(self) -> Vector {
        (self.min + self.max) * 0.5
    }

    pub(super) fn size(self) -> Vector {
        self.max - self.min
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min.0[axis] <= other.max.0[axis] && other.min.0[axis] <= self.max.0[axis])
    }

    /// Returns the way from the box to a point, which is zero for a point inside.
    pub(super) fn gap_to(&self, point: Vector) -> Vector {
        point - point.zip(self.min, f32::max).zip(self.max, f32::min)
    }

    /// Returns the share of the way at which a ray enters the box, and the normal of the face. A ray that starts inside
    /// enters at once, and through no face.
    pub(super) fn entry(&self, start: Vector, end: Vector) -> Option<(f32, Option<Vector>)> {
        let (mut enters, mut leaves, mut normal) = (0.0, 1.0_f32, None);
        for axis in 0..3 {
            let (from, way) = (start.0[axis], end.0[axis] - start.0[axis]);
            if way == 0.0 {
                (self.min.0[axis]..=self.max.0[axis]).contains(&from).then_some(())?;
                continue;
            }
            let [low, high] = [self.min, self.max].map(|corner| (corner.0[axis] - from) / way);
            if low.min(high) >= enters {
                enters = low.min(high);
                normal = Some(Vector(std::array::from_fn(|other| if other == axis { -way.signum() } else { 0.0 })));
            }
            leaves = leaves.min(low.max(high));
        }
        (enters <= leaves).then_some((enters, normal))
    }
}

impl From<Bounds> for Value {
    fn from(bounds: Bounds) -> Self {
        words(&[&bounds.min.0, &bounds.max.0])
    }
}

/// A box that may be turned and slanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Volume {
    center: Vector,
    half_edges: [Vector; 3],
}

impl Volume {
    pub(super) fn from_corner(corner: Vector, edges: [Vector; 3]) -> Self {
        let half_edges = edges.map(|edge| edge * 0.5);
        Self { center: half_edges.into_iter().fold(corner, |sum, edge| sum + edge), half_edges }
    }

    pub(super) fn of(bounds: Bounds) -> Self {
        let Vector([x, y, z]) = bounds.size() * 0.5;
        Self { center: bounds.center(), half_edges: [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]].map(Vector) }
    }

    /// Scales an object's own volume, and puts it where the object is.
    pub(super) fn placed(self, transform: Transform, scale: Vector) -> Self {
        let half_edges = self.half_edges.map(|edge| transform.rotation.apply(edge * scale));
        Self { center: transform.apply(self.center * scale), half_edges }
    }

    pub(super) fn bounds(self) -> Bounds {
        Bounds::around(self.center, self.half_edges.into_iter().fold(Vector::ZERO, |sum, edge| sum + edge.abs()))
    }

    /// Tests for a separating axis. Any two of the six edges give a candidate.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let edges = [self.half_edges, other.half_edges];
        let edges = edges.as_flattened();
        let axes = (0..edges.len()).flat_map(|first| edges[..first].iter().map(move |edge| edge.cross(edges[first])));
        let reach = |axis: Vector| edges.iter().map(|edge| edge.dot(axis).abs()).sum::<f32>();
        axes.into_iter().all(|axis| (other.center - self.center).dot(axis).abs() <= reach(axis))
    }
}

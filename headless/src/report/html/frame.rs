//! Chooses the part of a level that its map shows.

use crate::purpose::words;
use crate::report::levels::{Outline, Placed, Point};

/// The size of a map, in its own units.
pub(super) const SIZE: Point = Point::new(600.0, 450.0);
/// The share of a map that the framed objects fill.
const FILL: f64 = 0.88;
/// An object is an outlier if it is this many times as far from the middle as the next nearer one, or
/// [`MAX_REACH`] times as far as three quarters of the objects are.
const MAX_JUMP: f64 = 3.0;
const MAX_REACH: f64 = 8.0;
/// The words of the classes that surround a level, so that their positions say nothing about its extent.
const SURROUNDINGS: &str = "sky sun cloud clouds precipitation terrain cover plane area day forest";

/// The way from a level's coordinates to a map's.
pub(super) struct Frame {
    middle: Point,
    /// The map's units for one of the level's.
    pub(super) scale: f64,
}

impl Frame {
    pub(super) fn around(objects: &[Placed]) -> Self {
        let is_listed = |word: &str| SURROUNDINGS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
        let mut framed: Vec<_> = objects.iter().filter(|object| !words(&object.class).any(is_listed)).collect();
        if framed.len() < 2 {
            framed = objects.iter().collect();
        }
        let boxes: Vec<_> = framed.into_iter().map(bounds).collect();
        let middle_of = |axis: usize| median(boxes.iter().map(|(low, high)| (low[axis] + high[axis]) / 2.0).collect());
        let middle = Point::new(middle_of(0), middle_of(1));
        let reach = |(low, high): &(Point, Point)| (middle - *low).max(*high - middle).max_element();
        let limit = reach_limit(boxes.iter().map(reach).collect());
        let kept = boxes.iter().copied().filter(|own| reach(own) <= limit);
        let (low, high) = kept.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((middle, middle));
        // Objects that are all in one place get some ground around them.
        let extent = if (high - low).max_element() < 1e-3 { Point::splat(10.0) } else { high - low };
        Self { middle: (low + high) / 2.0, scale: FILL / (extent / SIZE).max_element() }
    }

    pub(super) fn project(&self, point: Point) -> Point {
        (point - self.middle) * self.scale + SIZE / 2.0
    }

    /// Returns whether any of an object is on the map.
    pub(super) fn shows(&self, object: &Placed) -> bool {
        let (low, high) = bounds(object);
        self.project(high).cmpge(Point::ZERO).all() && self.project(low).cmple(SIZE).all()
    }

    /// Returns a round length in the level that is at most a quarter of the map's width, and its decimal places.
    pub(super) fn ruler(&self) -> (f64, usize) {
        let most = SIZE.x / 4.0 / self.scale;
        let exponent = libm::log10(most).floor();
        let lengths = [5.0, 2.0, 1.0].map(|digit| digit * libm::exp10(exponent));
        (lengths.into_iter().find(|length| *length <= most).unwrap_or(most), (-exponent).max(0.0) as usize)
    }
}

/// Returns the lowest and the highest corner of the box around an object.
fn bounds(object: &Placed) -> (Point, Point) {
    match &object.outline {
        Outline::Dot => (object.at, object.at),
        Outline::Rectangle { size, clockwise_degrees } => {
            let turn = Point::from_angle(clockwise_degrees.to_radians()).abs();
            let half = Point::new(turn.dot(*size), turn.dot(Point::new(size.y, size.x))) / 2.0;
            (object.at - half, object.at + half)
        }
        Outline::Line(nodes) => {
            nodes.iter().fold((object.at, object.at), |(low, high), at| (low.min(*at), high.max(*at)))
        }
    }
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or_default()
}

/// Returns the greatest distance from the middle that is not an outlier's.
fn reach_limit(mut reaches: Vec<f64>) -> f64 {
    reaches.sort_by(f64::total_cmp);
    // Of two objects, neither is an outlier.
    let last = reaches.len().saturating_sub(1);
    let farther = reaches.iter().skip((last * 3 / 4).max(last.min(1)));
    let mut farther = farther.copied().skip_while(|reach| *reach <= 0.0);
    let usual = farther.next().unwrap_or_default();
    let is_near = |reach: f64, limit: f64| reach <= (limit * MAX_JUMP).min(usual * MAX_REACH);
    farther.fold(usual, |limit, reach| if is_near(reach, limit) { reach } else { limit })
}

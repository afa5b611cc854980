//! Finds the objects of a scene at a point, in an area or along a line.

use glam::Vec2;
use tscript::{Object, Result, Value};

use super::arguments::{Arguments, with_point, with_two_points};
use super::rectangle::Rectangle;
use super::{Flavor, body, contacts, scene, steps};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[
    ("Scene::pickPoint", pick_point),
    ("Scene::pickArea", pick_area),
    ("Scene::pickCircle", pick_circle),
    ("Scene::pickRay", pick_line),
    ("t2dSceneGraph::pickPoint", pick_point),
    ("t2dSceneGraph::pickRect", pick_area),
    ("t2dSceneGraph::pickRadius", pick_circle),
    ("t2dSceneGraph::pickLine", pick_line),
];

/// Which objects a search considers.
struct Filter {
    groups: u32,
    layers: u32,
    outline: Outline,
    finds_invisible: bool,
    excluded: Option<Object>,
}

/// What stands for an object in a search.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Rectangle,
    /// The upright rectangle around the object.
    Bounds,
    /// The object's rectangle, if it has any collision shape.
    CollisionShapes,
}

impl Filter {
    fn read(call: &mut Call, mut options: Arguments) -> Result<Self> {
        let (groups, layers) = (options.mask(), options.mask());
        let mut filter = Self { groups, layers, outline: Outline::Rectangle, finds_invisible: true, excluded: None };
        if Flavor::own(call) == Flavor::Builder {
            filter.finds_invisible = options.flag(false);
            if let Some(excluded) = options.value() {
                filter.excluded = call.vm.find(&call.string(excluded)?);
            }
        } else if let Some(mode) = options.value() {
            match call.string(mode)?.to_ascii_lowercase().as_str() {
                "any" | "oobb" => {}
                "aabb" => filter.outline = Outline::Bounds,
                "collision" => filter.outline = Outline::CollisionShapes,
                _ => _ = call.fail("the mode of picking must be `any`, `aabb`, `oobb` or `collision`")?,
            }
        }
        Ok(filter)
    }

    fn admits(&self, call: &Call, object: Object) -> bool {
        let is_on = |field| call.vm.field(object, field).as_bool();
        contacts::is_in_masks(call, object, self.groups, self.layers)
            && steps::is_enabled(call, object)
            && (self.finds_invisible || is_on("Visible"))
            && (Flavor::of(call, object) == Flavor::Builder || is_on("PickingAllowed"))
            && (self.outline != Outline::CollisionShapes || contacts::shape_count(call, object) > 0)
            && self.excluded != Some(object)
    }
}

/// Returns the objects of the scene `this` to which `distance` gives a distance, nearest first.
fn find(call: &mut Call, filter: &Filter, distance: impl Fn(Rectangle) -> Option<f32>) -> Result<Paid<Vec<Object>>> {
    let mut found = Paid::<Vec<_>>::default();
    for &object in scene::contents(call)?.iter() {
        let rectangle = body::of(call, object).rectangle();
        if let Some(distance) = distance(if filter.outline == Outline::Bounds { rectangle.bounds() } else { rectangle })
        {
            spend(call.meter(), 2, 0)?;
            if filter.admits(call, object) {
                found.push(call.meter(), (distance, object))?;
            }
        }
    }
    Ok(found.map(|mut found| {
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, object)| object).collect()
    }))
}

/// Returns the objects of the scene `this` that are visible at a point.
pub(super) fn visible_at(call: &mut Call, point: Vec2) -> Result<Paid<Vec<Object>>> {
    let (groups, layers) = (u32::MAX, u32::MAX);
    let filter = Filter { groups, layers, outline: Outline::Rectangle, finds_invisible: false, excluded: None };
    find(call, &filter, |rectangle| rectangle.contains(point).then_some(0.0))
}

fn pick(call: &mut Call, options: Arguments, distance: impl Fn(Rectangle) -> Option<f32>) -> Result<Value> {
    let filter = Filter::read(call, options)?;
    let found = find(call, &filter, distance)?;
    scene::id_list(call, found.iter().copied())
}

fn pick_point(call: &mut Call) -> Result<Value> {
    with_point(call, |call, point, options| pick(call, options, |rectangle| rectangle.contains(point).then_some(0.0)))
}

fn pick_area(call: &mut Call) -> Result<Value> {
    with_two_points(call, |call, a, b, options| {
        pick(call, options, |rectangle| rectangle.overlaps(Rectangle::between(a, b)).then_some(0.0))
    })
}

fn pick_circle(call: &mut Call) -> Result<Value> {
    with_point(call, |call, center, mut options| match options.number(0.0) {
        radius if radius > 0.0 => {
            pick(call, options, |rectangle| (rectangle.nearest(center).distance(center) <= radius).then_some(0.0))
        }
        _ => call.fail("the radius of a circle must be above zero").map(|_| Value::default()),
    })
}

fn pick_line(call: &mut Call) -> Result<Value> {
    // Torque2D's rays only hit an object from outside.
    let hits_from_inside = Flavor::own(call) == Flavor::Builder;
    with_two_points(call, |call, from, to, options| {
        pick(call, options, |rectangle| {
            rectangle.entry(from, to).filter(|_| hits_from_inside || !rectangle.contains(from))
        })
    })
}

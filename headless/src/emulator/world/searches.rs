//! The container: finding objects by place and by type, and casting rays at their boxes.

use std::collections::BTreeMap;

use tscript::{Object, Result, Value};

use super::bodies::Body;
use super::boxes::Bounds;
use super::kinds::Kind;
use super::{damage, process};
use crate::emulator::call::{id_or, ok};
use crate::emulator::geometry::{Vector, words};
use crate::emulator::{Call, Models};
use crate::paid::{HeapSize, Paid, heap_size, spend, tree_bytes};

pub(super) const MODELS: Models = &[
    ("initContainerRadiusSearch", |c| {
        let (center, radius, mask) = (Vector::of(&c.arg(0)), c.arg(1).as_f32(), mask(c, 2));
        start(c, center, |entry| entry.mask & mask != 0 && entry.bounds.gap_to(center).length() < radius)
    }),
    ("initContainerTypeSearch", |c| {
        let (center, mask) = (c.read(c.engine(), |search: &Search| search.center), mask(c, 0));
        start(c, center, |entry| entry.mask & mask != 0)
    }),
    ("containerSearchNext", |c| {
        let next = c.change(c.engine(), |search: &mut Search| search.advance(c))?;
        id_or(next, c.emulator.rules.game.play.no_object)
    }),
    ("containerSearchCurrDist", |c| ok(current(c).map_or(0.0, |(distance, _)| distance))),
    ("containerSearchCurrRadiusDist", |c| {
        let least_side = |bounds: Bounds| bounds.size().0.into_iter().fold(f32::INFINITY, f32::min);
        ok(current(c).map_or(0.0, |(distance, bounds)| (distance - least_side(bounds)).max(0.0)))
    }),
    ("containerFindFirst", |c| {
        // Torque Game Engine takes the box's reach as three arguments.
        let reach =
            if c.args.len() > 3 { Vector([2, 3, 4].map(|at| c.arg(at).as_f32())) } else { Vector::of(&c.arg(2)) };
        let (area, mask) = (Bounds::around(Vector::of(&c.arg(1)), reach), mask(c, 0));
        let found = find(c, |entry| entry.mask & mask != 0 && entry.bounds.overlaps(&area))?;
        let found = Paid::collect(c.meter(), found.iter().map(|(object, _)| *object))?;
        c.change(c.engine(), |list: &mut FoundInBox| list.0 = found)?;
        find_next(c)
    }),
    ("containerFindNext", find_next),
    ("containerBoxEmpty", |c| {
        let (center, width, mask) = (Vector::of(&c.arg(1)), c.arg(2).as_f32(), mask(c, 0));
        let side = |at: usize| c.args.get(at).map(Value::as_f32).filter(|side| *side >= 0.0).unwrap_or(width);
        let area = Bounds::around(center, Vector([width, side(3), side(4)]));
        let is_solid = |entry: &Entry| solid(entry.kind, entry.bounds).is_some_and(|solid| solid.overlaps(&area));
        ok(find(c, |entry| entry.mask & mask != 0 && is_solid(entry))?.is_empty())
    }),
    ("calcExplosionCoverage", explosion_coverage),
    ("containerRayCast", |c| {
        let start = Vector::of(&c.arg(0));
        let Some(hit) = cast(c, [start, Vector::of(&c.arg(1))], mask(c, 2), c.object(3))? else { return ok(0) };
        let distance = [(hit.point - start).length()];
        let distance = if c.emulator.rules.game.play.rays_give_distance { &distance[..] } else { &[] };
        ok(format!("{} {}", hit.object, words(&[&hit.point.0, &hit.normal.0, distance])))
    }),
];

/// How many objects a scan looks at for one step.
const OBJECTS_PER_STEP: usize = 8;

/// What a scan needs to know of an object.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) mask: u32,
    pub(super) bounds: Bounds,
}

/// The objects that can be found, the oldest first.
#[derive(Default)]
struct Container(BTreeMap<Object, Entry>);

impl HeapSize for Container {
    fn heap_bytes(&self) -> usize {
        tree_bytes::<(Object, Entry)>(self.0.len())
    }
}

/// A search that a script goes through.
#[derive(Default)]
struct Search {
    center: Vector,
    /// The objects that are still to come, the nearest last.
    rest: Paid<Vec<Object>>,
    current: Option<Object>,
}

/// The objects that `containerFindNext` has still to give, the next one last.
#[derive(Default)]
struct FoundInBox(Paid<Vec<Object>>);

heap_size!(Search { center, rest, current }, FoundInBox(_));

/// Files an object under its present box, or takes it out.
pub(super) fn file(call: &Call, object: Object, body: &Body) -> Result<()> {
    call.change(call.engine(), |container: &mut Container| match body.is_in_scene() {
        true => _ = container.0.insert(object, Entry { kind: body.kind, mask: body.mask, bounds: body.world_box() }),
        false => _ = container.0.remove(&object),
    })
}

/// Returns the objects that pass a test, the oldest first.
pub(super) fn find(call: &Call, test: impl Fn(&Entry) -> bool) -> Result<Paid<Vec<(Object, Entry)>>> {
    call.read(call.engine(), |container: &Container| {
        spend(call.meter(), container.0.len() / OBJECTS_PER_STEP, 0)?;
        let found = container.0.iter().filter(|(_, entry)| test(entry));
        Paid::collect(call.meter(), found.map(|(object, entry)| (*object, *entry)))
    })
}

pub(super) fn wake_all(call: &mut Call) -> Result<()> {
    let shapes = find(call, |entry| entry.kind.is_shape())?;
    spend(call.meter(), shapes.len(), 0)?;
    shapes.iter().try_for_each(|(shape, _)| process::wake(call, *shape))
}

fn mask(call: &Call, argument: usize) -> u32 {
    call.arg(argument).as_i32() as u32
}

fn start(call: &mut Call, center: Vector, test: impl Fn(&Entry) -> bool) -> Result<Value> {
    let found = find(call, test)?;
    spend(call.meter(), 2 * found.len(), 0)?;
    let mut rest = Paid::collect(call.meter(), found.iter().map(|(object, entry)| (*object, entry.bounds)))?;
    let distance = |bounds: &Bounds| (bounds.center() - center).length();
    // Of objects at one distance, the newest comes first.
    rest.as_mut_slice().sort_unstable_by(|a, b| distance(&b.1).total_cmp(&distance(&a.1)).then(a.0.cmp(&b.0)));
    let rest = Paid::collect(call.meter(), rest.iter().map(|(object, _)| *object))?;
    call.change(call.engine(), |search: &mut Search| *search = Search { center, rest, current: None }).and(ok(()))
}

impl Search {
    fn advance(&mut self, call: &Call) -> Option<Object> {
        self.current = std::iter::from_fn(|| self.rest.pop()).find(|object| call.vm.exists(*object));
        self.current
    }
}

/// Returns the distance of the search's present object, and its box, as they are now.
fn current(call: &Call) -> Option<(f32, Bounds)> {
    let (center, object) = call.read(call.engine(), |search: &Search| (search.center, search.current));
    let bounds = call.get::<Body>(object.filter(|object| call.vm.exists(*object))?).world_box();
    Some(((bounds.center() - center).length(), bounds))
}

fn find_next(call: &mut Call) -> Result<Value> {
    let next = |list: &mut FoundInBox| std::iter::from_fn(|| list.0.pop()).find(|object| call.vm.exists(*object));
    id_or(call.change(call.engine(), next)?, "")
}

/// Returns 1 if a blast reaches the middle of an object, directly or from one unit higher, and otherwise 0.
fn explosion_coverage(call: &mut Call) -> Result<Value> {
    let Some(target) = call.object(1).filter(|target| call.get::<Body>(*target).is_added) else {
        return call.fail(&format!("there is no object `{}` for a blast to reach", call.quoted(1)?)).and(ok(1));
    };
    let (blast, middle) = (Vector::of(&call.arg(0)), call.get::<Body>(target).world_box().center());
    let is_clear = |ray| cast(call, ray, mask(call, 2), Some(target)).map(|hit| hit.is_none());
    let above = blast + Vector::UP;
    ok(is_clear([blast, middle])? || is_clear([blast, above])? && is_clear([above, middle])?)
}

/// Returns the part of an object's box that stops a ray, if any does. Nothing is known of terrains and interiors.
fn solid(kind: Kind, bounds: Bounds) -> Option<Bounds> {
    match kind {
        Kind::Ground => Some(Bounds { max: bounds.max * Vector([1.0, 1.0, 0.0]), ..bounds }),
        Kind::Scenery | Kind::Backdrop | Kind::Camera | Kind::Projectile => None,
        _ => Some(bounds).filter(|bounds| bounds.size() != Vector::ZERO),
    }
}

pub(super) struct Hit {
    pub(super) object: Object,
    pub(super) point: Vector,
    pub(super) normal: Vector,
    /// How much of the ray lies before the hit.
    share: f32,
}

/// Returns the first hit of a ray.
pub(super) fn cast(call: &Call, ray: [Vector; 2], mask: u32, exempt: Option<Object>) -> Result<Option<Hit>> {
    let [start, end] = ray;
    let near = find(call, |entry| entry.mask & mask != 0 && entry.bounds.entry(start, end).is_some())?;
    spend(call.meter(), near.len(), 0)?;
    let hits =
        near.iter().filter(|(object, _)| Some(*object) != exempt).filter_map(|(object, _)| hit(call, *object, ray));
    Ok(hits.min_by(|a, b| a.share.total_cmp(&b.share)))
}

fn hit(call: &Call, object: Object, [start, end]: [Vector; 2]) -> Option<Hit> {
    let body = call.get::<Body>(object);
    let bounds = solid(body.kind, body.bounds)?;
    let (share, face) = match body.kind {
        Kind::Ground => bounds.entry(start, end)?,
        _ => bounds.entry(body.local(start), body.local(end))?,
    };
    let normal = match body.kind {
        // A living player is hit from the inside too, and always head on.
        Kind::Player | Kind::Bot => damage::is_enabled(call, object).then(|| (start - end).unit())?,
        Kind::Ground => face?,
        _ => body.transform.rotation.apply(face?),
    };
    Some(Hit { object, point: start + (end - start) * share, normal, share })
}

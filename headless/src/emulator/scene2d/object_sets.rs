//! Models Torque2D's `SceneObjectSet`, which has the methods of a set but is no `SimSet`.

use tscript::{Object, Result};

use crate::emulator::call::{count, id_or, ok};
use crate::emulator::weak_objects::WeakObjects;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("SceneObjectSet::add", |c| {
        for index in 0..c.args.len() {
            match c.object_of(index, "SceneObject") {
                Some(object) if members(c)?.contains(&object) => {}
                Some(object) => c.change_own(|set: &mut Members| set.0.push(c, object))??,
                None => _ = c.fail("a `SceneObjectSet` can only hold scene objects")?,
            }
        }
        ok(())
    }),
    ("SceneObjectSet::remove", |c| {
        for object in (0..c.args.len()).filter_map(|index| c.object(index)) {
            c.change_own(|set: &mut Members| set.0.remove(c.meter(), object))??;
        }
        ok(())
    }),
    ("SceneObjectSet::clear", |c| {
        let all = members(c)?;
        c.take::<Members>(c.this);
        spend(c.meter(), all.len(), 0).and(ok(()))
    }),
    ("SceneObjectSet::deleteObjects", |c| members(c)?.iter().try_for_each(|object| c.delete(*object)).and(ok(()))),
    ("SceneObjectSet::getCount", |c| count(members(c)?.len())),
    ("SceneObjectSet::getObject", |c| id_or(members(c)?.get(c.index(0).unwrap_or(usize::MAX)).copied(), -1)),
    ("SceneObjectSet::isMember", |c| {
        let all = members(c)?;
        ok(c.object(0).is_some_and(|object| all.contains(&object)))
    }),
];

#[derive(Default)]
struct Members(WeakObjects);
heap_size!(Members(_));

fn members(call: &Call) -> Result<Paid<Vec<Object>>> {
    call.change_own(|set: &mut Members| set.0.living(call))?
}

//! The members of sets and groups.

use tscript_grammar::ast::Search;
use tscript_sim::{Members, Object, ObjectId, Text, Value};

use super::broadcast::broadcast;
use crate::library::Library;
use crate::library::sort::sort_by_script;
use crate::runtime::{
    Container, Deletion, Env, Heap, MemberCallbacks, Reference, Rest, Step, This, Uses, World, id_value,
};
use crate::{DiagnosticKind, Result};

fn members(heap: &Heap, set: ObjectId) -> Option<&Members> {
    heap.objects.get(set).and_then(Object::members)
}

/// Returns a copy of the member list, and charges the budget for it.
fn snapshot(env: &mut Env<impl Uses<Heap>>, set: ObjectId) -> Vec<ObjectId> {
    let members: Vec<_> = env.heap().objects.members(set).collect();
    env.budget().charge_steps(4 * members.len());
    members
}

fn delete_members(env: &mut Env<World>, set: ObjectId, members: impl Iterator<Item = ObjectId>) -> Result<Value> {
    let deletion = Deletion::of_members(set, members);
    env.finish_with_memory(deletion.heap_bytes(), deletion)
}

/// Applies a change to each object in turn, running the set's callbacks after each. With a `purpose`, a missing object
/// causes a warning.
#[inline]
fn change_each(
    env: &mut Env<World>,
    set: ObjectId,
    objects: impl Iterator<Item = Value> + 'static,
    purpose: Option<&'static str>,
    change: fn(&mut World, ObjectId, ObjectId) -> MemberCallbacks,
) -> Result<Value> {
    let mut objects = objects;
    env.finish_with_memory(objects.size_hint().0 * size_of::<ObjectId>(), move |env: &mut Env<World>, _| {
        for reference in objects.by_ref() {
            let member = match purpose {
                Some(purpose) => env.find_or_warn(&reference, purpose),
                None => env.find(&reference),
            };
            if let Some(step) = member.and_then(|member| change(env, set, member).into_step()) {
                return Ok(step);
            }
        }
        Ok(Step::Done(Value::EMPTY))
    })
}

fn position(env: &mut Env<Heap>, set: ObjectId, member: Reference) -> Option<usize> {
    let member = member.0.filter(|&member| env.heap().objects.contains(set, member))?;
    let at = env.heap().objects.members(set).position(|id| id == member)?;
    env.budget().charge_steps(4 * at);
    Some(at)
}

fn reorder(env: &mut Env<impl Uses<Heap>>, set: ObjectId, permute: impl FnOnce(&mut [ObjectId])) {
    let count = members(env.heap(), set).map_or(0, Members::len);
    env.budget().charge_steps(16 * count);
    env.heap_mut().objects.reorder(set, permute);
}

/// Removes each member from the group and only then deletes it, from last to first.
fn clear_group(env: &mut Env<World>, group: ObjectId, members: std::vec::IntoIter<ObjectId>) -> Result<Value> {
    let (bytes, mut members, mut leaving) = (size_of_val(members.as_slice()), members, None);
    env.finish_with_memory(bytes, move |env: &mut Env<World>, _| {
        if leaving.is_none() {
            leaving = members.rfind(|&member| env.heap().objects.contains(group, member));
            if let Some(step) = leaving.and_then(|member| env.remove_member(group, member).into_step()) {
                return Ok(step);
            }
        }
        Ok(leaving.take().map_or(Step::Done(Value::EMPTY), |member| Step::Task(Box::new(Deletion::of(member)))))
    })
}

pub(super) fn register(lib: &mut Library) {
    membership(lib);
    queries(lib);
    order(lib);
    lib.method(
        "SimSet::callOnChildren(method, arguments...)",
        "Calls a method on each member that has it, including the members of nested sets.",
        |env: &mut Env<World>, This(set): This, method: Text, arguments: Rest| {
            let calls = env.heap().descendants(set).map(|id| (id, method.clone())).collect();
            broadcast(env, calls, arguments.0, Value::EMPTY)
        },
    );
    lib.method(
        "SimSet::callOnChildrenNoRecurse(method, arguments...)",
        "Calls a method on each direct member that has it.",
        |env: &mut Env<World>, This(set): This, method: Text, arguments: Rest| {
            let calls = env.heap().objects.members(set).map(|id| (id, method.clone())).collect();
            broadcast(env, calls, arguments.0, Value::EMPTY)
        },
    );
}

fn membership(lib: &mut Library) {
    type Change = fn(&mut World, ObjectId, ObjectId) -> MemberCallbacks;
    let changes: [(_, _, _, Change); 3] = [
        (
            "SimSet::add(object, ...)",
            "Adds objects to the set. Adding an object to a group removes it from its previous group.",
            Some("to add to a set"),
            World::add_member,
        ),
        (
            "SimSet::remove(object, ...)",
            "Removes objects from the set without deleting them.",
            Some("to remove from a set"),
            World::remove_member,
        ),
        (
            "SimSet::removeIfMember(object, ...)",
            "Removes objects from the set like `remove`, but does not warn about objects that do not exist.",
            None,
            World::remove_member,
        ),
    ];
    for (signature, help, purpose, change) in changes {
        lib.method(signature, help, move |env: &mut Env<World>, This(set): This, first: Value, rest: Rest| {
            change_each(env, set, std::iter::once(first).chain(rest.0), purpose, change)
        });
    }
    lib.method(
        "SimSet::clear()",
        "Removes all members from the set. In t3d3 and t3d4, a group also deletes them.",
        |env: &mut Env<World>, This(set): This| {
            let members = snapshot(env, set).into_iter();
            if env.rules().objects.group_clear_deletes && env.container(set) == Container::Group {
                return clear_group(env, set, members);
            }
            change_each(env, set, members.rev().map(id_value), None, World::remove_member)
        },
    );
    lib.method(
        "SimSet::deleteAllObjects()",
        "Deletes all members of the set, from last to first.",
        |env: &mut Env<World>, This(set): This| {
            let members = snapshot(env, set);
            delete_members(env, set, members.into_iter())
        },
    );
    lib.method(
        "SimSet::deleteObjects()",
        "Deletes all members of the set, from first to last.",
        |env: &mut Env<World>, This(set): This| {
            let members = snapshot(env, set);
            delete_members(env, set, members.into_iter().rev())
        },
    );
}

fn queries(lib: &mut Library) {
    lib.method(
        "SimSet::getCount()",
        "Returns the number of direct members of the set.",
        |env: &mut Env<Heap>, This(set): This| members(env.heap(), set).map_or(0, Members::len) as i32,
    );
    lib.method(
        "SimSet::getFullCount()",
        "Returns the number of members of the set, including the members of nested sets.",
        |env: &mut Env<Heap>, This(set): This| {
            let count = env.heap().descendants(set).count();
            env.budget().charge_steps(16 * count);
            count as i32
        },
    );
    lib.method(
        "SimSet::getObject(index)",
        "Returns the member at `index`. If there is none, warns and returns empty text (-1 in tge and t2d).",
        |env: &mut Env<Heap>, This(set): This, index: i32| {
            let member = members(env.heap(), set).and_then(|members| members.get(usize::try_from(index).ok()?));
            if member.is_none() {
                env.warn_about(DiagnosticKind::Object, b"getObject", |world| {
                    (format!("{} has no member {index}", world.describe(set)), None)
                });
            }
            env.object_result(member)
        },
    );
    lib.method(
        "SimSet::getObjectIndex(object)",
        "Returns the index of an object in the set, or -1 if it is not a member.",
        |env: &mut Env<Heap>, This(set): This, member: Reference| position(env, set, member).map_or(-1, |at| at as i32),
    );
    lib.method(
        "SimSet::isMember(object)",
        "Returns whether an object is a direct member of the set.",
        |env: &mut Env<Heap>, This(set): This, member: Reference| {
            member.0.is_some_and(|member| env.heap().objects.contains(set, member))
        },
    );
    lib.method("SimSet::acceptsAsChild(object)", "Returns true for any object that exists.", |member: Reference| {
        member.0.is_some()
    });
    lib.method(
        "SimSet::findObjectByInternalName(name, deep)",
        "Returns the first member with this internal name, or empty text (0 in tge and t2d). If `deep` is \
         true, nested sets are searched too.",
        |env: &mut Env<Heap>, This(set): This, name: Text, deep: Option<bool>| match env.heap().find_by_internal_name(
            set,
            &name,
            if deep == Some(true) { Search::Descendants } else { Search::Members },
        ) {
            None if env.rules().objects.missing_child_is_zero => Value::from_int(0),
            found => env.object_result(found),
        },
    );
}

fn order(lib: &mut Library) {
    lib.method(
        "SimSet::bringToFront(object)",
        "Moves a member to the start of the set.",
        |env: &mut Env<Heap>, This(set): This, member: Reference| {
            position(env, set, member).into_iter().for_each(|at| reorder(env, set, |ids| ids[..=at].rotate_right(1)));
        },
    );
    lib.method(
        "SimSet::pushToBack(object)",
        "Moves a member to the end of the set.",
        |env: &mut Env<Heap>, This(set): This, member: Reference| {
            position(env, set, member).into_iter().for_each(|at| reorder(env, set, |ids| ids[at..].rotate_left(1)));
        },
    );
    lib.method(
        "SimSet::reorderChild(object, next)",
        "Moves the member `object` to just before the member `next`.",
        |env: &mut Env<Heap>, This(set): This, member: Reference, next: Reference| match (
            position(env, set, member),
            position(env, set, next),
        ) {
            (Some(from), Some(to)) if from < to => reorder(env, set, |ids| ids[from..to].rotate_left(1)),
            (Some(from), Some(to)) => reorder(env, set, |ids| ids[to..=from].rotate_right(1)),
            _ => {}
        },
    );
    lib.method(
        "SimSet::sort(function)",
        "Sorts the members with a comparison function, which must return a positive integer if its first \
         argument belongs after its second.",
        |env: &mut Env<World>, This(set): This, function: Text| {
            let before = snapshot(env, set);
            sort_by_script(
                env,
                function,
                before.iter().copied().map(id_value).collect(),
                size_of_val(&*before),
                move |env, order| {
                    // The comparison function may have changed the set. New members go last.
                    let ranks: foldhash::HashMap<_, _> =
                        order.iter().enumerate().map(|(rank, &at)| (before[at], rank)).collect();
                    reorder(env, set, |ids| ids.sort_by_key(|id| ranks.get(id).copied().unwrap_or(usize::MAX)));
                },
            )
        },
    );
}

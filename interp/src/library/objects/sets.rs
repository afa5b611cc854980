//! The members of sets and groups.

use tscript_grammar::ast::Search;
use tscript_sim::{MeteredVec, ObjectId, Text, Value};

use super::broadcast::broadcast;
use crate::library::Library;
use crate::library::sort::sort_by_script;
use crate::library::text::position;
use crate::runtime::{
    Container, Deletion, Env, Heap, Leaving, MemberCallbacks, Reference, Rest, Step, This, Uses, World, id_value,
};
use crate::{DiagnosticKind, Result};

fn snapshot(env: &Env<impl Uses<Heap>>, set: ObjectId) -> Result<MeteredVec<ObjectId>> {
    env.collect(env.heap().objects.members(set))
}

/// Deletes members of a set, from last to first.
fn delete_members(
    env: &mut Env<World>,
    set: ObjectId,
    members: impl Iterator<Item = ObjectId>,
    leaving: Leaving,
) -> Result<Value> {
    let deletion = Deletion::of_members(set, members, leaving);
    env.finish_holding(deletion.heap_bytes(), deletion)
}

/// Applies a change to each object in turn, running the set's callbacks after each. With a `purpose`, a missing object
/// causes a warning.
#[inline]
fn change_each(
    env: &mut Env<World>,
    set: ObjectId,
    mut objects: impl Iterator<Item = Value> + 'static,
    purpose: Option<&'static str>,
    change: fn(&mut World, ObjectId, ObjectId) -> MemberCallbacks,
) -> Result<Value> {
    env.finish_with(move |env: &mut Env<World>, _| {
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

pub(super) fn register(lib: &mut Library) {
    membership(lib);
    queries(lib);
    order(lib);
    lib.method(
        "SimSet::callOnChildren(method, arguments...)",
        "Calls a method on each member that has it, including the members of nested sets.",
        |env: &mut Env<World>, This(set): This, method: Text, arguments: Rest| {
            let calls = env.collect(env.heap().objects.descendants(set).map(|id| (id, method.clone())))?;
            broadcast(env, calls, arguments.0.into_vec(), Value::EMPTY)
        },
    );
    lib.method(
        "SimSet::callOnChildrenNoRecurse(method, arguments...)",
        "Calls a method on each direct member that has it.",
        |env: &mut Env<World>, This(set): This, method: Text, arguments: Rest| {
            let calls = env.collect(env.heap().objects.members(set).map(|id| (id, method.clone())))?;
            broadcast(env, calls, arguments.0.into_vec(), Value::EMPTY)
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
            let members = snapshot(env, set)?.into_iter();
            if env.rules().objects.group_clear_deletes && env.container(set) == Container::Group {
                return delete_members(env, set, members, Leaving::Removed);
            }
            change_each(env, set, members.rev().map(id_value), None, World::remove_member)
        },
    );
    lib.method(
        "SimSet::deleteAllObjects()",
        "Deletes all members of the set, from last to first.",
        |env: &mut Env<World>, This(set): This| {
            let members = snapshot(env, set)?;
            delete_members(env, set, members.into_iter(), Leaving::Unlisted)
        },
    );
    lib.method(
        "SimSet::deleteObjects()",
        "Deletes all members of the set, from first to last.",
        |env: &mut Env<World>, This(set): This| {
            let members = snapshot(env, set)?;
            delete_members(env, set, members.into_iter().rev(), Leaving::Stays)
        },
    );
}

fn queries(lib: &mut Library) {
    lib.method(
        "SimSet::getCount()",
        "Returns the number of direct members of the set.",
        |env: &mut Env<Heap>, This(set): This| env.heap().objects.member_count(set) as i32,
    );
    lib.method(
        "SimSet::getFullCount()",
        "Returns the number of members of the set, including the members of nested sets.",
        |env: &mut Env<Heap>, This(set): This| env.heap().objects.descendants(set).count() as i32,
    );
    lib.method(
        "SimSet::getObject(index)",
        "Returns the member at `index`. If there is none, warns and returns empty text (-1 in tge and t2d).",
        |env: &mut Env<Heap>, This(set): This, index: i32| {
            let member = usize::try_from(index).ok().and_then(|index| env.heap().objects.member(set, index));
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
        |env: &mut Env<Heap>, This(set): This, member: Reference| {
            position(member.0.and_then(|member| env.heap().objects.index_of(set, member)))
        },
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
            member.0.into_iter().for_each(|member| env.heap_mut().objects.move_to_front(set, member));
        },
    );
    lib.method(
        "SimSet::pushToBack(object)",
        "Moves a member to the end of the set.",
        |env: &mut Env<Heap>, This(set): This, member: Reference| {
            member.0.into_iter().for_each(|member| env.heap_mut().objects.move_to_back(set, member));
        },
    );
    lib.method(
        "SimSet::reorderChild(object, next)",
        "Moves the member `object` to just before the member `next`.",
        |env: &mut Env<Heap>, This(set): This, member: Reference, next: Reference| {
            if let (Reference(Some(member)), Reference(Some(next))) = (member, next) {
                env.heap_mut().objects.move_before(set, member, next);
            }
        },
    );
    lib.method(
        "SimSet::sort(function)",
        "Sorts the members with a comparison function, which must return a positive integer if its first \
         argument belongs after its second.",
        |env: &mut Env<World>, This(set): This, function: Text| {
            let before = snapshot(env, set)?;
            sort_by_script(env, function, before.iter().copied().map(id_value).collect(), 0, move |env, order| {
                // The comparison function may have changed the set. New members go last.
                let ranks: foldhash::HashMap<_, _> =
                    order.iter().enumerate().map(|(rank, &at)| (before[at], rank)).collect();
                env.heap_mut()
                    .objects
                    .reorder(set, |ids| ids.sort_by_cached_key(|id| ranks.get(id).copied().unwrap_or(usize::MAX)));
            })
        },
    );
}

//! Copying objects and their fields.

use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{ObjectId, Value};

use super::identity::next_free_name;
use crate::Result;
use crate::library::Library;
use crate::runtime::{Container, Env, FieldSelection, Heap, Reference, Registration, Step, Subject, This, Uses, World};

/// Creates a copy of an object. Returns the task that completes its registration and adds it to `parent`, if given.
fn copy(
    env: &mut Env<World>,
    original: ObjectId,
    copying: Option<FieldSelection>,
    parent: Option<ObjectId>,
) -> Result<Option<Step>> {
    env.require(crate::Feature::Objects)?;
    let Some(object) = env.heap().objects.get(original) else { return Ok(None) };
    let (class, name, site) = (object.class, object.name().cloned(), object.site.clone());
    let name = name.filter(|_| env.rules().objects.clone_is_named).and_then(|name| next_free_name(env, name.text()));
    env.begin_object(ObjectKeyword::New, class, name)?;
    copying.map_or(Ok(()), |copying| env.copy_fields(original, Subject::New, copying))?;
    if let Some(object) = env.subject_mut(Subject::New) {
        object.site = site;
    }
    let registration = env.close_declaration(parent)?;
    if env.rules().objects.clone_shares_members && env.container(original) == Container::Set {
        return with_members_of(env, original, registration).map(Some);
    }
    Ok(Some(Step::Task(Box::new(registration))))
}

/// Returns the task that completes the registration of a set, and then adds the members of another set to it.
fn with_members_of(env: &mut Env<World>, original: ObjectId, registration: Registration) -> Result<Step> {
    let (set, mut members) = (registration.id(), env.collect(env.heap().objects.members(original))?.into_iter());
    let mut first = Some(Step::Task(Box::new(registration)));
    Ok(Step::Task(Box::new(move |env: &mut Env<World>, _| {
        let next = first.take().or_else(|| members.find_map(|member| env.add_member(set, member).into_step()));
        Ok(next.unwrap_or(Step::Done(Value::from_int(set.get() as i32))))
    })))
}

/// Returns the group of a clone. Where the engine would leave the clone without an owner, that is RootGroup.
fn group_of_copy(env: &Env<impl Uses<Heap>>, original: ObjectId) -> Option<ObjectId> {
    let group = env.heap().objects.get(original)?.group().filter(|_| env.rules().objects.clone_joins_group);
    group.or(Some(ObjectId::ROOT))
}

/// Copies an object and everything that it owns, depth first.
fn deep_clone(env: &mut Env<World>, This(top): This) -> Result<Value> {
    let mut pending = env.collect([(top, group_of_copy(env, top))])?;
    let (mut last, mut result) = (None, None);
    env.finish_with(move |env: &mut Env<World>, created: Value| {
        if let Some(original) = last.take() {
            let created = env.find(&created);
            result = result.or(created);
            if created.is_some() && env.container(original) == Container::Group {
                pending.extend(
                    env.heap()
                        .objects
                        .members(original)
                        .rev()
                        .filter(|&member| Some(member) != result)
                        .map(|member| (member, created)),
                )?;
            }
        }
        while let Some((original, parent)) = pending.pop() {
            if let Some(step) = copy(env, original, Some(FieldSelection::All), parent)? {
                last = Some(original);
                return Ok(step);
            }
        }
        Ok(Step::Done(env.object_result(result)))
    })
}

pub(super) fn register(lib: &mut Library) {
    lib.method(
        "SimObject::clone(withDynamicFields)",
        "Returns a new copy of the object. The copy of a group is empty. In t3d3 and t3d4, the copy of any other set \
         has the same members, and `withDynamicFields` defaults to true.",
        |env: &mut Env<World>, This(id): This, all: Option<bool>| {
            let copies_first = env.rules().objects.clone_has_fields_on_add;
            let copying = if all.unwrap_or(env.rules().objects.clone_copies_dynamic_fields) {
                FieldSelection::All
            } else {
                FieldSelection::Builtin
            };
            let mut step = copy(env, id, copies_first.then_some(copying), group_of_copy(env, id))?;
            env.finish_with(move |env: &mut Env<World>, created: Value| {
                if let Some(created) = env.find(&created).filter(|_| !copies_first) {
                    env.copy_fields(id, Subject::Registered(created), FieldSelection::Content)?;
                    env.copy_dynamic_fields(id, Subject::Registered(created), copying)?;
                }
                Ok(step.take().unwrap_or(Step::Done(created)))
            })
        },
    );
    lib.method(
        "SimObject::deepClone()",
        "Returns a new copy of the object. The members of a group are copied too, at any depth.",
        deep_clone,
    );
    lib.method(
        "SimObject::assignFieldsFrom(source)",
        "Copies the fields of `source` to the object. In t2d, both must have the same native class, and the \
         name is copied too.",
        |env: &mut Env<World>, This(id): This, source: Reference| {
            let Some((source, target)) =
                source.0.and_then(|source| env.heap().objects.get(source)).zip(env.heap().objects.get(id))
            else {
                return Ok(());
            };
            let (from, name) = (source.id(), source.name().cloned());
            if env.rules().objects.assign_needs_same_class && source.class != target.class {
                return Ok(());
            }
            if env.rules().objects.assign_copies_name {
                env.rename(id, name);
            }
            env.copy_fields(from, Subject::Registered(id), FieldSelection::All)
        },
    );
}

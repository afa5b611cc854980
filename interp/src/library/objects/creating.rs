//! Creating objects other than by a declaration, and choosing the group and the internal name of a new object.

use tscript_grammar::ast::{ObjectKeyword, Search};
use tscript_sim::{NativeData, Text, TextBuf, Value, number};

use crate::diagnostic::abbreviated;
use crate::library::Library;
use crate::library::text::split_number;
use crate::runtime::{Container, Env, Reference, Registration, Step, World};
use crate::{DiagnosticKind, Feature, Result};

const INSTANT_GROUP: &[u8] = b"$instantGroup";
/// How many numbers `getUniqueInternalName` tries.
const MAX_ATTEMPTS: i32 = 100;

/// The values of `$instantGroup` that `popInstantGroup` will restore.
#[derive(Default)]
struct OuterGroups(Vec<Value>);

impl NativeData for OuterGroups {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Value>() + self.0.iter().map(Value::heap_bytes).sum::<usize>()
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "pushInstantGroup(group)",
        "Sets `$instantGroup`, which new objects join, and keeps its old value for `popInstantGroup`.",
        |env: &mut Env<World>, group: Option<Text>| {
            env.require(Feature::GlobalWrites)?;
            let outer = env.global(INSTANT_GROUP)?.unwrap_or_default();
            env.heap.state::<OuterGroups>().0.push(outer);
            env.set_global(INSTANT_GROUP, group.unwrap_or_default().into())
        },
    );
    lib.function(
        "popInstantGroup()",
        "Restores `$instantGroup` to its value before the last `pushInstantGroup`, or else empties it.",
        |env: &mut Env<World>| {
            env.require(Feature::GlobalWrites)?;
            let outer = env.heap.state::<OuterGroups>().0.pop();
            env.set_global(INSTANT_GROUP, outer.unwrap_or(Value::EMPTY))
        },
    );
    lib.function(
        "getUniqueInternalName(name, set, deep)",
        "Returns `name` if no member of the set has that internal name, and otherwise a free name that ends in a \
         higher number, such as `Tree0` for `Tree`. If `deep` is true, nested sets count too.",
        unique_internal_name,
    );
    lib.function(
        "spawnObject(class, datablock, name, fields, script)",
        "Declares an object, with the code `fields` as its body, and stores it in `$SpawnObject`. Then runs the \
         code `script`, and returns the object or -1.",
        spawn,
    );
}

/// Creates an unnamed object, and returns the task that completes it. Warns and returns `None` if the class is missing,
/// as it is once a script has taken its name for a class of its own.
pub(in crate::library) fn new_object(env: &mut Env<World>, class: &str) -> Result<Option<Registration>> {
    env.require(Feature::Objects)?;
    let Some(class) = env.class_named(class.as_bytes()) else {
        env.warn_of_unknown_class(class.as_bytes());
        return Ok(None);
    };
    env.begin_object(ObjectKeyword::New, class, None)?;
    env.close_declaration(None).map(Some)
}

fn unique_internal_name(env: &mut Env<World>, name: Text, set: Reference, deep: bool) -> Result<Option<Text>> {
    let Some(set) = set.0.filter(|&set| env.container(set) != Container::None) else {
        env.warn(DiagnosticKind::Arguments, "getUniqueInternalName needs a set or a group");
        return Ok(None);
    };
    let search = if deep { Search::Descendants } else { Search::Members };
    if env.heap.find_by_internal_name(set, &name, search).is_none() {
        return Ok(Some(name));
    }
    let (stem, last) = split_number(&name, &env.rules.text).unwrap_or((&name, -1));
    for attempt in 1..=MAX_ATTEMPTS {
        let (mut candidate, mut digits) = (TextBuf::new(env.meter()), Vec::new());
        number::write_int(&mut digits, last.wrapping_add(attempt));
        candidate.put_all([stem, &digits])?;
        if env.heap.find_by_internal_name(set, &candidate, search).is_none() {
            return Ok(Some(candidate.into()));
        }
    }
    env.warn(DiagnosticKind::Object, format!("the {MAX_ATTEMPTS} names after `{}` are all taken", abbreviated(&name)));
    Ok(None)
}

fn spawn(
    env: &mut Env<World>,
    class: Text,
    datablock: Option<Text>,
    name: Option<Text>,
    fields: Option<Text>,
    script: Option<Text>,
) -> Result<Value> {
    env.require(Feature::Objects)?;
    env.require(Feature::GlobalWrites)?;
    let [datablock, name, fields, script] = [datablock, name, fields, script].map(Option::unwrap_or_default);
    if class.is_empty() {
        env.warn(DiagnosticKind::Arguments, "spawnObject needs a class");
        return Ok(Value::from_int(-1));
    }
    let mut code = TextBuf::new(env.meter());
    code.put_all([b"$SpawnObject = new ", &class[..], b"(", &name, b") { "])?;
    if !datablock.is_empty() && !datablock.eq_ignore_ascii_case(b"none") {
        code.put_all([b"dataBlock = ", &datablock[..], b"; "])?;
    }
    code.put_all([&fields[..], b" };"])?;
    let mut declaration = env.eval_step(code.into())?;
    let (mut script, mut spawned) = (env.eval_step(script)?, None);
    env.finish_with(move |env: &mut Env<World>, _| {
        if let Some(step) = declaration.take() {
            return Ok(step);
        }
        // The script may spawn another object, so the global is read before it runs.
        let object = env.global(b"$SpawnObject")?.and_then(|object| env.find(&object));
        let id = *spawned.get_or_insert(object.map_or(-1, |id| id.get() as i32));
        Ok(script.take().unwrap_or(Step::Done(Value::from_int(id))))
    })
}

//! Marble Blast Ultra's ArrayObject, which is a list of single *entries*. An entry is the value of a pair, so that one
//! class serves both engines.

use tscript_sim::{Object, ObjectId, Text, Value};

use super::pairs::{Pair, Pairs, Side};
use super::{insert, metered, pairs};
use crate::library::Library;
use crate::library::io::print;
use crate::library::objects::new_object;
use crate::library::text::{Case, int};
use crate::runtime::{Env, Heap, Host, Rest, Step, Task, This, Uses, World, call_once};
use crate::{DiagnosticKind, Result};

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "Array(ignored)",
        "Returns a new ArrayObject whose entries are the arguments after the first, which the engine drops too.",
        |env: &mut Env<World>, arguments: Rest| {
            let entries = env.collect(arguments.0.iter().skip(1).map(|entry| (Text::default(), env.text(entry))))?;
            finish_with_array(env, entries)
        },
    );
    reading(lib);
    changing(lib);
}

/// Finishes a built-in with a new ArrayObject that holds these keys and values.
pub(in crate::library) fn finish_with_array(
    env: &mut Env<World>,
    contents: impl IntoIterator<Item = (Text, Text)>,
) -> Result<Value> {
    let Some(mut registration) = new_object(env, "ArrayObject")? else { return Ok(Value::EMPTY) };
    let array = registration.id();
    if let Err(error) = contents.into_iter().try_for_each(|(key, value)| add_pair(env, array, Pair { key, value })) {
        registration.abandon(env);
        return Err(error);
    }
    env.finish_with(call_once(Step::Task(Box::new(registration))))
}

/// Appends an entry to an array. Warns if the object is not an array.
pub(in crate::library) fn add_entry(env: &mut Env<impl Uses<Heap>>, array: ObjectId, entry: Text) -> Result<()> {
    add_pair(env, array, Pair { key: Text::default(), value: entry })
}

fn add_pair(env: &mut Env<impl Uses<Heap>>, array: ObjectId, pair: Pair) -> Result<()> {
    if env.heap().objects.get(array).and_then(Object::data::<Pairs>).is_none() {
        env.warn(DiagnosticKind::Arguments, format!("object {array} is not an ArrayObject"));
        return Ok(());
    }
    let (meter, pairs) = metered(env, This(array));
    meter.charge_memory(pair.key.heap_bytes() + pair.value.heap_bytes());
    pairs.insert(&meter, usize::MAX, pair)
}

fn index_of(env: &mut Env<Heap>, this: This, entry: &[u8]) -> Result<Option<usize>> {
    let (meter, pairs) = metered(env, this);
    pairs.find(&meter, Side::Value, entry, Case::Exact)
}

fn reading(lib: &mut Library) {
    lib.method(
        "ArrayObject::getSize()",
        "Returns the number of entries. An entry is the value of a pair, whose key these methods ignore.",
        |env: &mut Env<Heap>, this: This| int(pairs(env, this).list().len()),
    );
    lib.methods(
        ["ArrayObject::getEntry(index)", "ArrayObject::getEntryByIndex(index)"],
        "Returns the entry at `index`, or empty text if there is none.",
        |env: &mut Env<Heap>, this: This, index: i32| pairs(env, this).get(index as usize, Side::Value),
    );
    lib.methods(
        ["ArrayObject::contains(entry)", "ArrayObject::containsEntry(entry)"],
        "Returns whether the array has this entry. The search is case-sensitive.",
        |env: &mut Env<Heap>, this: This, entry: Text| index_of(env, this, &entry).map(|index| index.is_some()),
    );
    lib.method(
        "ArrayObject::dumpEntries()",
        "Prints the number of entries, and then each entry with its index.",
        |env: &mut Env<(Heap, Host)>, this: This| {
            let name = env.heap().objects.get(this.0).and_then(Object::name).map(|name| name.text().clone());
            let (name, count) = (name.unwrap_or_default(), pairs(env, this).list().len());
            print(
                env,
                &[format!("Array {} (", this.0).as_bytes(), &name, format!(") has {count} entries:").as_bytes()],
            )?;
            (0..count).try_for_each(|index| {
                let entry = pairs(env, this).get(index, Side::Value).unwrap_or_default();
                print(env, &[format!("{index}: ").as_bytes(), &entry])
            })
        },
    );
}

/// Declares the methods that change an array. Each returns the array, so that calls can be chained.
fn changing(lib: &mut Library) {
    let id = |This(id): This| id.get() as i32;
    lib.method(
        "ArrayObject::addEntry(entry)",
        "Adds an entry at the end, and returns the array.",
        move |env: &mut Env<Heap>, this: This, entry: Text| {
            insert(env, this, Text::default(), entry, usize::MAX).map(|()| id(this))
        },
    );
    lib.method(
        "ArrayObject::insertEntryBefore(index, entry)",
        "Inserts an entry at `index`, unless that is past the end, and returns the array.",
        move |env: &mut Env<Heap>, this: This, index: i32, entry: Text| -> Result<i32> {
            if index as usize <= pairs(env, this).list().len() {
                insert(env, this, Text::default(), entry, index as usize)?;
            }
            Ok(id(this))
        },
    );
    lib.method(
        "ArrayObject::replaceEntryByIndex(index, entry)",
        "Replaces the entry at `index`, if there is one, and returns the array.",
        move |env: &mut Env<Heap>, this: This, index: i32, entry: Text| {
            let (meter, pairs) = metered(env, this);
            pairs.set(&meter, index as usize, Side::Value, entry);
            id(this)
        },
    );
    lib.method(
        "ArrayObject::swap(a, b)",
        "Exchanges the pairs at two indices, and returns the array. Warns if either is missing.",
        move |env: &mut Env<Heap>, this: This, a: i32, b: i32| {
            let ((meter, pairs), [a, b]) = (metered(env, this), [a, b].map(|index| index as usize));
            match pairs.list().get(a).cloned().zip(pairs.list().get(b).cloned()) {
                Some((first, second)) => [(a, second), (b, first)].into_iter().for_each(|(index, pair)| {
                    pairs.set(&meter, index, Side::Key, pair.key);
                    pairs.set(&meter, index, Side::Value, pair.value);
                }),
                None => env.warn(DiagnosticKind::Arguments, "the array has no such entries to swap"),
            }
            id(this)
        },
    );
    let remove = move |env: &mut Env<Heap>, this: This, index: Option<usize>| {
        let (meter, pairs) = metered(env, this);
        index.into_iter().for_each(|index| _ = pairs.remove(&meter, index));
        id(this)
    };
    lib.methods(
        ["ArrayObject::removeEntry(index)", "ArrayObject::removeEntryByIndex(index)"],
        "Removes the entry at `index`, if there is one, and returns the array.",
        move |env: &mut Env<Heap>, this: This, index: i32| remove(env, this, Some(index as usize)),
    );
    lib.methods(
        ["ArrayObject::removeMatching(entry)", "ArrayObject::removeEntriesByContents(entry)"],
        "Removes only the first entry that `contains` would find, and returns the array.",
        move |env: &mut Env<Heap>, this: This, entry: Text| {
            index_of(env, this, &entry).map(|index| remove(env, this, index))
        },
    );
    lib.method(
        "ArrayObject::clear()",
        "Removes all entries, and returns the array.",
        move |env: &mut Env<Heap>, this: This| {
            let (meter, pairs) = metered(env, this);
            pairs.replace(&meter, Vec::new());
            pairs.cursor = 0;
            id(this)
        },
    );
}

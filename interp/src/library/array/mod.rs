//! Torque3D's ArrayObject and Torque2D's Array: lists of keys and values, with a cursor.

mod entries;
mod index;
mod merge_sort;
mod pairs;
mod sort;

use std::rc::Rc;

use tscript_sim::{Key, Meter, MeteredVec, NativeData, Object, Text, TextBuf};

pub(super) use self::entries::{add_entry, finish_with_array};
pub(super) use self::merge_sort::merge_sort;
pub(super) use self::pairs::Pairs;
use self::pairs::{Pair, Side};
use super::Library;
use super::text::{Case, int, position};
use crate::runtime::{Env, Field, Heap, Host, Reference, Storage, This, Uses};
use crate::{DiagnosticKind, Level, Result};

/// Expands to a method's signatures in `ArrayObject` and in `Array`.
macro_rules! both {
    ($method:literal) => {
        [concat!("ArrayObject::", $method), concat!("Array::", $method)]
    };
}
use both;

pub(super) fn register(lib: &mut Library) {
    lib.section("Arrays");
    classes(lib);
    reading(lib);
    adding(lib);
    removing(lib);
    combining(lib);
    cursor(lib);
    sort::register(lib);
    entries::register(lib);
}

fn classes(lib: &mut Library) {
    let (array_object, array) = (lib.class("ArrayObject", "SimObject"), lib.class("Array", "SimObject"));
    let world = &mut *lib.world;
    world.add_field(array_object, "caseSensitive", "TypeBool", 1, Storage::Text("0".into()));
    let key = world.heap.names.intern(b"key");
    let field = Field {
        name: key.clone(),
        type_name: "TypeCaseString".into(),
        count: 1,
        storage: Storage::Keyed(add_by_field),
        converter: None,
    };
    key.mark_builtin_field();
    world.definitions.classes[array_object].fields.insert(key, Rc::new(field));
    world.definitions.classes[array_object].attach_data(Pairs::default);
    world.definitions.classes[array].attach_data(Pairs::default);
    world.definitions.classes[array].attach_data(|| InternsText);
}

/// Marks an object as an `Array`.
struct InternsText;

impl NativeData for InternsText {
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Adds a pair when a script assigns to `key[name]`.
fn add_by_field(object: &mut Object, key: Text, value: Text) {
    if let Some(pairs) = object.data_mut::<Pairs>() {
        pairs.push_unindexed(Pair { key, value });
    }
}

fn pairs<'a>(env: &'a mut Env<impl Uses<Heap>>, this: This) -> &'a mut Pairs {
    env.data(this)
}

/// Returns the pairs together with the meter that pays for work on them.
fn metered<'a>(env: &'a mut Env<impl Uses<Heap>>, this: This) -> (Meter, &'a mut Pairs) {
    (env.meter().clone(), env.data(this))
}

/// Returns whether an array compares its texts case-sensitively.
fn case_of(env: &Env<impl Uses<Heap>>, this: This) -> Case {
    let is_exact = || {
        let fields = &env.heap().objects.get(this.0)?.extras()?.builtin_fields;
        Some(fields.get(&Key::find(b"caseSensitive", &env.heap().names)?)?.is_true(&env.rules().numbers))
    };
    Case::from_flag(is_exact())
}

/// Returns a key or a value as an array stores it. An `Array` interns it as a name, so it takes its first spelling.
fn as_stored(env: &mut Env<Heap>, this: This, text: Text) -> Text {
    let interns = env.heap().objects.get(this.0).is_some_and(|array| array.data::<InternsText>().is_some());
    if !interns || !text.iter().any(u8::is_ascii_alphabetic) {
        return text;
    }
    env.optional_name(&text).map_or(text, |name| name.text().clone())
}

fn copy_of(env: &mut Env<impl Uses<Heap>>, this: This) -> Result<MeteredVec<Pair>> {
    let (meter, pairs) = metered(env, this);
    Ok(MeteredVec::collect(&meter, pairs.list().iter().cloned())?)
}

fn find(env: &mut Env<Heap>, this: This, side: Side, wanted: &[u8]) -> Result<Option<usize>> {
    let (case, (meter, pairs)) = (case_of(env, this), metered(env, this));
    pairs.find(&meter, side, wanted, case)
}

fn reading(lib: &mut Library) {
    lib.methods(
        both!("count()"),
        "Returns the number of key-value pairs in the array.",
        |env: &mut Env<Heap>, this: This| int(pairs(env, this).list().len()),
    );
    let get = |side| move |env: &mut Env<Heap>, this: This, index: i32| pairs(env, this).get(index as usize, side);
    lib.methods(both!("getKey(index)"), "Returns the key of the pair at `index`.", get(Side::Key));
    lib.methods(both!("getValue(index)"), "Returns the value of the pair at `index`.", get(Side::Value));
    let index_of =
        |side| move |env: &mut Env<Heap>, this: This, wanted: Text| find(env, this, side, &wanted).map(position);
    lib.methods(
        both!("getIndexFromKey(key)"),
        "Returns the index of the first pair with this key, or -1. The search starts at the cursor and \
         wraps around.",
        index_of(Side::Key),
    );
    lib.methods(
        both!("getIndexFromValue(value)"),
        "Returns the index of the first pair with this value, or -1. The search starts at the cursor and \
         wraps around.",
        index_of(Side::Value),
    );
    let look_up = |side, other| {
        move |env: &mut Env<Heap>, this: This, wanted: Text| {
            find(env, this, side, &wanted).map(|at| pairs(env, this).get(at?, other))
        }
    };
    lib.method(
        "ArrayObject::getValueFromKey(key)",
        "Returns the value of the pair that `getIndexFromKey` finds, or empty text if there is none.",
        look_up(Side::Key, Side::Value),
    );
    lib.method(
        "ArrayObject::getKeyFromValue(value)",
        "Returns the key of the pair that `getIndexFromValue` finds, or empty text if there is none.",
        look_up(Side::Value, Side::Key),
    );
    let count = |side| {
        move |env: &mut Env<Heap>, this: This, wanted: Text| {
            let (case, (meter, pairs)) = (case_of(env, this), metered(env, this));
            pairs.count(&meter, side, &wanted, case).map(int)
        }
    };
    lib.methods(both!("countKey(key)"), "Returns the number of pairs with this key.", count(Side::Key));
    lib.methods(both!("countValue(value)"), "Returns the number of pairs with this value.", count(Side::Value));
    lib.method(
        "ArrayObject::echo()",
        "Prints the index, key and value of each pair.",
        |env: &mut Env<(Heap, Host)>, this: This| print_pairs(env, this, "ArrayObject", "      "),
    );
    lib.method(
        "Array::echo()",
        "Prints the index, key and value of each pair.",
        |env: &mut Env<(Heap, Host)>, this: This| print_pairs(env, this, "Array", "    "),
    );
}

fn print_pairs(env: &mut Env<(Heap, Host)>, this: This, class: &str, gap: &str) -> Result<()> {
    env.print(Level::Info, format!("{class} Listing:").as_bytes());
    env.print(Level::Info, b"Index   Key       Value");
    let mut index = 0;
    while let Some(Pair { key, value }) = pairs(env, this).list().get(index).cloned() {
        let mut line = TextBuf::new(env.meter());
        line.put_all([format!("{index}{gap}[").as_bytes(), &key, b"]    =>    ", &value])?;
        env.meter().spend(1)?;
        env.print(Level::Info, &line);
        index += 1;
    }
    Ok(())
}

fn adding(lib: &mut Library) {
    let at = |index| {
        move |env: &mut Env<Heap>, this: This, key: Text, value: Option<Text>| {
            insert(env, this, key, value.unwrap_or_default(), index)
        }
    };
    lib.methods(both!("add(key, value)"), "Adds a key-value pair at the end of the array.", at(usize::MAX));
    lib.methods(both!("push_back(key, value)"), "Adds a key-value pair at the end of the array.", at(usize::MAX));
    lib.methods(both!("push_front(key, value)"), "Adds a key-value pair at the start of the array.", at(0));
    lib.method(
        "ArrayObject::insert(key, value, index)",
        "Inserts a pair at `index`, or at the end if `index` is past the last pair.",
        |env: &mut Env<Heap>, this: This, key: Text, value: Text, index: i32| {
            insert(env, this, key, value, index.max(0) as usize)
        },
    );
    lib.method(
        "Array::insert(key, value, index)",
        "Inserts a pair at `index`, or before the last pair if `index` is past it.",
        |env: &mut Env<Heap>, this: This, key: Text, value: Text, index: i32| {
            let index = index.min(pairs(env, this).last_index());
            insert(env, this, key, value, index.max(0) as usize)
        },
    );
    let set = |side: Side| {
        move |env: &mut Env<Heap>, this: This, text: Text, index: i32| {
            let text = as_stored(env, this, text);
            let (meter, pairs) = metered(env, this);
            pairs.set(&meter, index as usize, side, text);
        }
    };
    lib.methods(both!("setKey(key, index)"), "Sets the key of the pair at `index`.", set(Side::Key));
    lib.methods(both!("setValue(value, index)"), "Sets the value of the pair at `index`.", set(Side::Value));
}

fn insert(env: &mut Env<Heap>, this: This, key: Text, value: Text, index: usize) -> Result<()> {
    let pair = Pair { key: as_stored(env, this, key), value: as_stored(env, this, value) };
    let (meter, pairs) = metered(env, this);
    pairs.insert(&meter, index, pair)
}

fn removing(lib: &mut Library) {
    let pop = |end: fn(&Pairs) -> i32| {
        move |env: &mut Env<Heap>, this: This| {
            let (meter, pairs) = metered(env, this);
            pairs.pop(&meter, end(pairs) as usize);
        }
    };
    lib.methods(both!("pop_back()"), "Removes the last pair.", pop(Pairs::last_index));
    lib.methods(both!("pop_front()"), "Removes the first pair.", pop(|_| 0));
    lib.methods(
        both!("erase(index)"),
        "Removes the pair at `index`.",
        |env: &mut Env<Heap>, this: This, index: i32| {
            let (meter, pairs) = metered(env, this);
            pairs.remove(&meter, index as usize);
        },
    );
    lib.methods(both!("empty()"), "Removes all pairs.", |env: &mut Env<Heap>, this: This| {
        let (meter, pairs) = metered(env, this);
        meter.charge_bytes(std::mem::take(pairs).list().len() * size_of::<Pair>());
    });
    lib.methods(both!("uniqueKey()"), "Removes each pair whose key occurs in an earlier pair.", unique([Side::Key]));
    lib.methods(
        both!("uniqueValue()"),
        "Removes each pair whose value occurs in an earlier pair.",
        unique([Side::Value]),
    );
    lib.method(
        "ArrayObject::uniquePair()",
        "Removes each pair that has the same key and value as an earlier pair.",
        unique([Side::Key, Side::Value]),
    );
}

fn unique<const N: usize>(sides: [Side; N]) -> impl Fn(&mut Env<Heap>, This) -> Result<()> + Clone {
    move |env, this| {
        let (case, (meter, pairs)) = (case_of(env, this), metered(env, this));
        pairs.drop_repeats(&meter, sides, case)
    }
}

fn combining(lib: &mut Library) {
    lib.methods(
        both!("duplicate(other)"),
        "Replaces the array's contents with a copy of another array's. Returns false if `other` is not an array.",
        with_other(|env, this, other| {
            let (copy, cursor) = (copy_of(env, other)?, pairs(env, other).cursor);
            let (meter, own) = metered(env, this);
            own.replace(&meter, copy.into_vec());
            own.cursor = cursor;
            Ok(())
        }),
    );
    lib.methods(
        both!("append(other)"),
        "Appends the pairs of another array. Returns false if `other` is not an array.",
        with_other(|env, this, other| {
            let (copy, (meter, own)) = (copy_of(env, other)?, metered(env, this));
            own.append(&meter, copy)
        }),
    );
    lib.methods(
        both!("crop(other)"),
        "Removes each pair whose key occurs in another array. Returns false if `other` is not an array.",
        with_other(|env, this, other| {
            let (copy, case, (meter, own)) = (copy_of(env, other)?, case_of(env, this), metered(env, this));
            own.drop_keys_of(&meter, &copy, case)
        }),
    );
}

/// Builds a method that combines the array with another. The method returns false if its argument is not an array.
fn with_other(
    combine: fn(&mut Env<Heap>, This, This) -> Result<()>,
) -> impl Fn(&mut Env<Heap>, This, Reference) -> Result<bool> + Clone {
    move |env, this, Reference(other)| {
        let other = other.filter(|&other| env.heap().objects.get(other).and_then(Object::data::<Pairs>).is_some());
        other.map_or(Ok(false), |other| combine(env, this, This(other)).map(|()| true))
    }
}

fn cursor(lib: &mut Library) {
    let move_cursor = |target: fn(&Pairs) -> i32| {
        move |env: &mut Env<Heap>, this: This| {
            let pairs = pairs(env, this);
            pairs.cursor = target(pairs);
            pairs.cursor
        }
    };
    lib.methods(both!("moveFirst()"), "Moves the cursor to the first pair, and returns 0.", move_cursor(|_| 0));
    lib.method(
        "ArrayObject::moveLast()",
        "Moves the cursor to the last pair and returns its index, or 0 if the array is empty.",
        move_cursor(|pairs| pairs.last_index().max(0)),
    );
    lib.method(
        "Array::moveLast()",
        "Moves the cursor to the last pair and returns its index, or -1 if the array is empty.",
        move_cursor(Pairs::last_index),
    );
    lib.methods(
        both!("moveNext()"),
        "Moves the cursor to the next pair and returns its index, or returns -1 if there is no next pair.",
        |env: &mut Env<Heap>, this: This| pairs(env, this).step(1),
    );
    lib.methods(
        both!("movePrev()"),
        "Moves the cursor to the previous pair and returns its index, or returns -1 if there is no previous pair.",
        |env: &mut Env<Heap>, this: This| pairs(env, this).step(-1),
    );
    lib.methods(
        both!("getCurrent()"),
        "Returns the index that the cursor is at.",
        |env: &mut Env<Heap>, this: This| pairs(env, this).cursor,
    );
    lib.methods(
        both!("setCurrent(index)"),
        "Moves the cursor to `index`, or warns if there is no pair at that index.",
        |env: &mut Env<Heap>, this: This, index: i32| {
            let pairs = pairs(env, this);
            if (0..=pairs.last_index()).contains(&index) {
                pairs.cursor = index;
            } else {
                env.warn(DiagnosticKind::Arguments, format!("the array has no pair {index} to move the cursor to"));
            }
        },
    );
}

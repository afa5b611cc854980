//! Converting between JSON and objects, as Marble Blast Ultra does.
//!
//! Script cannot tell an object's id from a number. So where a field `key`, or an array's entry number `key`, holds a
//! nested object, the field `__obj[key]` is true.

use serde_json::Value as Json;
use tscript_grammar::lossy_text;
use tscript_sim::{MeteredVec, Object, ObjectId, Reservation, Text, TextBuf, Value, number};

use super::new_object;
use crate::library::Library;
use crate::library::array::{Pairs, add_entry, merge_sort};
use crate::runtime::{Env, Step, Subject, World, id_value};
use crate::{DiagnosticKind, Result};

const IS_NESTED: &[u8] = b"__obj";
/// The most memory that a parsed document takes for each byte of its text.
const PARSED_BYTES: usize = 128;
/// The deepest nesting that is printed, which is as deep as the parser reads.
const MAX_DEPTH: usize = 127;

pub(super) fn register(lib: &mut Library) {
    lib.class("JSONObject", "SimObject");
    lib.function(
        "jsonParse(json)",
        "Converts JSON to text, to a new JSONObject with a field for each key, or to a new ArrayObject of entries. \
         Sets the field `__obj[key]` wherever a value is an object. Warns about invalid JSON.",
        parse,
    );
    lib.function(
        "jsonPrint(value)",
        "Converts text, a JSONObject, a ScriptObject or an ArrayObject to JSON. Leaves out the fields that start \
         with `__`, and includes the objects that `__obj[key]` marks.",
        |env: &mut Env<World>, value: Text| -> Result<Option<TextBuf>> {
            let mut json = TextBuf::new(env.meter());
            if print(env, &mut json, value, true, MAX_DEPTH)? {
                return Ok(Some(json));
            }
            env.warn(DiagnosticKind::Arguments, "the objects nest too deeply for JSON, or contain themselves");
            Ok(None)
        },
    );
}

/// Where a parsed value is stored.
enum Place {
    Result,
    Field(ObjectId, String),
    Entry(ObjectId, usize),
}

fn parse(env: &mut Env<World>, text: Text) -> Result<Value> {
    let memory = env.reserve(text.len().saturating_mul(PARSED_BYTES))?;
    let document = match serde_json::from_slice(&text) {
        Ok(document) => document,
        Err(_) if text.is_empty() => Json::Null,
        Err(error) => {
            env.warn(DiagnosticKind::Arguments, format!("the JSON is not valid: {error}"));
            Json::Null
        }
    };
    let (mut pending, mut result) = (env.collect([(Place::Result, document)])?, Value::EMPTY);
    env.finish_with(move |env: &mut Env<World>, _| {
        let _document = &memory;
        while let Some((place, json)) = pending.pop() {
            env.meter().spend(4)?;
            let registration = match &json {
                Json::Object(_) => new_object(env, "JSONObject")?,
                Json::Array(_) => new_object(env, "ArrayObject")?,
                _ => None,
            };
            let id = registration.as_ref().map(|registration| registration.id());
            let value = id.map_or_else(|| scalar_text(env, &json), |id| env.text(&id_value(id)));
            match place {
                Place::Result => result = value.into(),
                Place::Field(parent, key) => {
                    let value = env.charged(value);
                    env.set_field(Subject::Registered(parent), key.as_bytes(), b"", &value)?;
                    id.map_or(Ok(()), |_| mark_as_nested(env, parent, &key))?;
                }
                Place::Entry(parent, index) => {
                    add_entry(env, parent, value)?;
                    id.map_or(Ok(()), |_| mark_as_nested(env, parent, &index.to_string()))?;
                }
            }
            let Some((registration, id)) = registration.zip(id) else { continue };
            match json {
                Json::Object(mut fields) => {
                    fields.sort_keys();
                    pending.extend(fields.into_iter().rev().map(|(key, json)| (Place::Field(id, key), json)))?;
                }
                Json::Array(entries) => {
                    pending
                        .extend(entries.into_iter().enumerate().rev().map(|(at, json)| (Place::Entry(id, at), json)))?;
                }
                _ => {}
            }
            return Ok(Step::Task(Box::new(registration)));
        }
        Ok(Step::Done(result.clone()))
    })
}

fn mark_as_nested(env: &mut Env<World>, parent: ObjectId, key: &str) -> Result<()> {
    env.set_field(Subject::Registered(parent), IS_NESTED, key.as_bytes(), &"true".into())
}

fn scalar_text(env: &Env<World>, json: &Json) -> Text {
    match json {
        // Script text cannot hold a NUL.
        Json::String(text) => text.split('\0').next().unwrap_or_default().into(),
        Json::Number(float) if float.is_f64() => {
            let mut text = Vec::new();
            number::write_fixed(&mut text, float.as_f64().unwrap_or_default(), 6, env.rules.numbers.notation);
            text.into()
        }
        Json::Number(_) | Json::Bool(_) => json.to_string().into(),
        Json::Null | Json::Array(_) | Json::Object(_) => Text::default(),
    }
}

/// Appends a value, which is taken for an object only if `is_nested`. Returns false if it nests deeper than `depth`.
fn print(env: &Env<World>, out: &mut TextBuf, value: Text, is_nested: bool, depth: usize) -> Result<bool> {
    env.meter().spend(4 + value.len() as u64 / 16)?;
    let object = is_nested.then(|| env.heap.objects.get(env.find(&value.clone().into())?)).flatten();
    let is_of = |object: &Object, class: &[u8]| env.class_named(class) == Some(object.class);
    let mut keys = env.meter().reserve(0)?;
    let (object, members, brackets) = match object.map(|object| (object, object.data::<Pairs>())) {
        Some((object, _)) if is_of(object, b"JSONObject") || is_of(object, b"ScriptObject") => {
            (object, sorted_fields(env, object, &mut keys)?, b"{}")
        }
        Some((array, Some(pairs))) if pairs.last_index() >= 0 => {
            let entries = pairs.iter().enumerate().map(|(index, (_, entry))| (index.to_string().into(), entry.clone()));
            (array, env.collect(entries)?, b"[]")
        }
        // The engine prints an empty array as it prints empty text.
        Some((_, Some(_))) => return print_scalar(env, out, &Text::default()).map(|()| true),
        _ => return print_scalar(env, out, &value).map(|()| true),
    };
    let Some(depth) = depth.checked_sub(1) else { return Ok(false) };
    out.put(&brackets[..1])?;
    for (index, (key, value)) in members.into_iter().enumerate() {
        out.repeat(b",", index.min(1))?;
        if brackets == b"{}" {
            print_string(env, out, &key)?;
            out.put(b":")?;
        }
        let is_nested = env.field(Subject::Registered(object.id()), IS_NESTED, &key)?.is_true(&env.rules.numbers);
        if !print(env, out, value, is_nested, depth)? {
            return Ok(false);
        }
    }
    out.put(&brackets[1..])?;
    Ok(true)
}

/// Returns the names and the values of the fields to print, in byte order. `names` grows to cover the names.
fn sorted_fields(env: &Env<World>, object: &Object, names: &mut Reservation) -> Result<MeteredVec<(Text, Text)>> {
    let mut fields = MeteredVec::new(env.meter());
    for (key, value) in object.fields.iter(env.meter()) {
        names.resize(names.bytes() + key.stem.text().len())?;
        let name = Text::from(key.to_bytes());
        if !matches!(*name, [b'_', b'_', _, ..]) {
            fields.push((name, env.text(value)))?;
        }
    }
    merge_sort(env.meter(), &mut fields, |(a, _), (b, _)| {
        env.meter().charge_bytes(a.len().min(b.len()));
        a[..].cmp(b)
    })?;
    Ok(fields)
}

/// Appends text as whatever it looks like: null, a boolean, a number, or else a string.
fn print_scalar(env: &Env<World>, out: &mut TextBuf, text: &Text) -> Result<()> {
    let is_any = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()));
    let value = Value::from(text.clone());
    let float = match () {
        () if is_any(&["true", "false"]) => return Ok(out.put(&text.to_ascii_lowercase())?),
        () if is_any(&["", "nan", "-nan", "1.#qnan", "-1.#ind"]) => return Ok(out.put(b"null")?),
        () if is_any(&["inf", "1.#inf"]) => f32::INFINITY,
        () if is_any(&["-inf", "-1.#inf"]) => f32::NEG_INFINITY,
        () if !text.iter().all(|byte| b"0123456789.-+eE".contains(byte)) => return print_string(env, out, text),
        () if text.iter().any(|byte| b".e".contains(byte)) => env.float_argument(&value),
        () => return Ok(out.put(value.prefix_int(&env.rules.numbers).to_string().as_bytes())?),
    };
    if float.is_infinite() {
        return Ok(out.put(if float < 0.0 { b"-1e+9999" } else { b"1e+9999" })?);
    }
    let mut digits = Vec::new();
    number::write_general(&mut digits, float.into(), 17, env.rules.numbers.notation);
    let fraction: &[u8] = if digits.iter().any(|byte| b".e".contains(byte)) { b"" } else { b".0" };
    Ok(out.put_all([&digits, fraction])?)
}

fn print_string(env: &Env<World>, out: &mut TextBuf, text: &[u8]) -> Result<()> {
    // An escape takes up to six bytes, in a string that doubles as it grows.
    let _copies = env.meter().reserve(text.len().saturating_mul(16))?;
    Ok(out.put(Json::from(lossy_text(text)).to_string().as_bytes())?)
}

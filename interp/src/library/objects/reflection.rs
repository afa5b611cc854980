//! Listing the fields and the methods of a class, the dynamic fields of an object, and the datablocks.

use std::rc::Rc;

use tscript_sim::{Name, NamespaceId, ObjectId, Text, TextBuf, Value};

use crate::Result;
use crate::library::Library;
use crate::library::array::finish_with_array;
use crate::library::io::{entry, visible_functions};
use crate::library::text::int;
use crate::runtime::{Definitions, Env, Field, Heap, This, World};

/// The callbacks that the library's classes call, by class and in order of their names.
const CALLBACKS: &[(&str, &str, &[&str])] = &[
    ("Message", "onAdd", &[]),
    ("ScriptGroup", "onAdd", &["ID"]),
    ("ScriptMsgListener", "onAdd", &[]),
    ("ScriptObject", "onAdd", &["ID"]),
    ("ScriptTickObject", "onAdvanceTime", &["timeDelta"]),
    ("ScriptTickObject", "onInterpolateTick", &["delta"]),
    ("ScriptMsgListener", "onMessageObjectReceived", &["queue", "msg"]),
    ("ScriptMsgListener", "onMessageReceived", &["queue", "event", "data"]),
    ("SimSet", "onObjectAdded", &["object"]),
    ("SimSet", "onObjectRemoved", &["object"]),
    ("ScriptTickObject", "onProcessTick", &[]),
    ("Message", "onRemove", &[]),
    ("ScriptGroup", "onRemove", &["ID"]),
    ("ScriptMsgListener", "onRemove", &[]),
    ("ScriptObject", "onRemove", &["ID"]),
];

pub(super) fn functions(lib: &mut Library) {
    lib.function(
        "getFieldCountNS(class)",
        "Returns the number of built-in fields that a native class has, or 0 for any other name.",
        |env: &mut Env<Definitions>, class: Text| int(fields_of(env, &class).len()),
    );
    lib.function(
        "getFieldNS(class, index)",
        "Returns the name of a native class's built-in field at `index`.",
        |env: &mut Env<Definitions>, class: Text, index: i32| {
            fields_of(env, &class).get(index as usize).map(|field| field.name.text().clone())
        },
    );
    lib.function(
        "getMethodSigsNS(namespace, methods)",
        "Returns a new ArrayObject that describes a namespace as `SimObject::getMethodSigs` describes an object.",
        |env: &mut Env<World>, name: Text, methods: Option<bool>| {
            let namespace = env.heap.names.get(&name).and_then(Name::namespace);
            signatures(env, namespace, methods)
        },
    );
    lib.function("getDataBlockGroupSize()", "Returns the number of datablocks.", |env: &mut Env<Heap>| {
        int(env.heap().datablock_group.map_or(0, |group| env.heap().objects.member_count(group)))
    });
    lib.function(
        "getDataBlock(index)",
        "Returns the member of DataBlockGroup at `index`. If there is none, returns empty text (-1 in tge and t2d).",
        |env: &mut Env<Heap>, index: i32| {
            let Heap { objects, datablock_group, .. } = env.heap();
            env.object_result(datablock_group.and_then(|group| objects.member(group, usize::try_from(index).ok()?)))
        },
    );
}

pub(super) fn methods(lib: &mut Library) {
    lib.method(
        "SimObject::getMethodSigs(methods)",
        "Returns a new ArrayObject with the names of the object's callbacks, or of its methods if `methods` is \
         true, as keys. Each value is the code of an empty function with that name.",
        |env: &mut Env<World>, This(id): This, methods: Option<bool>| {
            let namespace = env.heap.objects.get(id).map(|object| object.namespace);
            signatures(env, namespace, methods)
        },
    );
    lib.method(
        "SimObject::getTaggedField(index)",
        "Returns the name and the value of the object's dynamic field at `index`, with a tab between them.",
        |env: &mut Env<Heap>, This(id): This, index: i32| tagged_field(env, id, index as usize),
    );
}

fn fields_of(env: &Env<Definitions>, class: &[u8]) -> Vec<Rc<Field>> {
    let fields = env.class_named(class).map(|class| env.definitions().classes.fields(class)).unwrap_or_default();
    env.meter().charge(fields.len() as u64);
    fields
}

fn tagged_field(env: &Env<Heap>, id: ObjectId, index: usize) -> Result<Option<TextBuf>> {
    let Some(fields) = env.heap().objects.get(id).map(|object| &object.fields) else { return Ok(None) };
    let field =
        fields.nth(index, env.meter())?.and_then(|key| Some([key.to_bytes().into(), env.text(fields.get(&key)?)]));
    field.map(|field: [Text; 2]| env.join(field, b'\t')).transpose()
}

fn signatures(env: &mut Env<World>, namespace: Option<NamespaceId>, methods: Option<bool>) -> Result<Value> {
    let mut pairs = env.collect([])?;
    let Some(namespace) = namespace else { return finish_with_array(env, pairs) };
    let namespaces = &env.definitions.namespaces;
    let class = namespaces.name(namespace).map(|name| name.text().clone()).unwrap_or_default();
    // All the texts are built before any is stored, so one reservation has to cover them.
    let mut memory = env.meter().reserve(0)?;
    let mut add = |name: Text, parameters: Option<&[&str]>, help: &str| -> Result<()> {
        let mut code = TextBuf::new(env.meter());
        code.put_all([b"function ", &class[..], b"::", &name])?;
        if let Some(parameters) = parameters {
            code.put(b"(%this")?;
            code.put_all(parameters.iter().flat_map(|parameter| [",%", parameter]))?;
            code.put(b")")?;
        }
        code.put_all(if help.is_empty() { ["\n{", "", "\n}"] } else { ["\n{\n/*", help, "\n*/\n}"] })?;
        memory.resize(memory.bytes() + code.len())?;
        Ok(pairs.push((name, code.into()))?)
    };
    if methods == Some(true) {
        for method in visible_functions(env, namespace)? {
            let method = entry(env, method);
            // The engine knows the parameters only of its own methods.
            let parameters = method.place.is_none().then(|| method.parameters().collect::<Vec<_>>());
            add(method.name.clone(), parameters.as_deref(), &method.help)?;
        }
    } else {
        let chain = env.collect(namespaces.chain(namespace))?;
        for &(class, name, parameters) in CALLBACKS {
            let class = env.class_named(class.as_bytes()).map(|class| env.definitions.classes[class].namespace);
            if class.is_some_and(|class| chain.contains(&class)) {
                add(name.into(), Some(parameters), "")?;
            }
        }
    }
    finish_with_array(env, pairs)
}

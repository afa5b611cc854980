//! Access to an object's fields by name and by index.

use foldhash::HashMap;
use tscript_engines::Rules;
use tscript_sim::{Name, NativeData, Object, ObjectId, Text, TextBuf, Value};

use crate::Result;
use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, Storage, Subject, This, World, split_element};

/// The declared types of an object's dynamic fields. They do not affect the fields' values.
#[derive(Default)]
pub(crate) struct FieldTypes(pub(crate) HashMap<Name, Name>);

impl NativeData for FieldTypes {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * 2 * size_of::<(Name, Name)>()
    }
}

pub(crate) fn set_field_type(object: &mut Object, field: Name, kind: Name) {
    match object.data_mut::<FieldTypes>() {
        Some(types) => _ = types.0.insert(field, kind),
        None => object.extras_mut().data.push(Box::new(FieldTypes(HashMap::from_iter([(field, kind)])))),
    }
}

/// Returns the field name and the element index that the arguments of `getFieldValue` or `setFieldValue` refer to.
fn element<'t>(rules: &Rules, name: &'t Text, index: &'t Option<Text>) -> (&'t [u8], &'t [u8]) {
    match index {
        Some(index) if !index.starts_with(b"-") => (name, index),
        _ if rules.objects.field_names_take_index => split_element(name),
        _ => (name, b""),
    }
}

/// Returns the name of a field's type. A dynamic field has a type even if it has no value.
fn field_type(env: &Env<(Heap, Definitions)>, id: ObjectId, name: &[u8]) -> Text {
    let (known, is_short) = (env.heap().names.get(name), env.rules().objects.short_type_names);
    let declared = || known.and_then(|name| env.heap().objects.get(id)?.data::<FieldTypes>()?.0.get(name));
    match known.and_then(|name| env.builtin_field(Subject::Registered(id), name)) {
        // A host is promised the name that it gave.
        Some(field) if is_short && !matches!(field.storage, Storage::Host(_)) => {
            short_type_name(&field.type_name).into()
        }
        Some(field) => Text::from(&*field.type_name),
        None => declared().map_or(if is_short { "" } else { "TypeString" }.into(), |kind| kind.text().clone()),
    }
}

pub(crate) fn short_type_name(name: &str) -> &str {
    match name.strip_prefix("Type").unwrap_or(name) {
        "Name" | "String" | "StringTableEntryVector" => "string",
        "CaseString" => "caseString",
        "S8" => "char",
        "S32" => "int",
        "S32Vector" => "intList",
        "F32" => "float",
        "F32Vector" => "floatList",
        "Bool" => "bool",
        "Enum" => "enumval",
        "SimObject" => "SimObjectPtr",
        other => other,
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.method(
        "SimObject::getFieldValue(name, index)",
        "Returns the value of the field with this name, or of the field's element at `index`.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, name: Text, index: Option<Text>| {
            let (name, index) = element(env.rules(), &name, &index);
            env.field(Subject::Registered(id), name, index)
        },
    );
    for signature in
        ["SimObject::setFieldValue(name, value, index)", "SimObject::setEditFieldValue(name, value, index)"]
    {
        lib.method(
            signature,
            "Sets the field with this name, or the field's element at `index`.",
            |env: &mut Env<World>, This(id): This, name: Text, value: Value, index: Option<Text>| {
                let (name, index) = element(env.rules(), &name, &index);
                env.set_field(Subject::Registered(id), name, index, &value).map(|()| true)
            },
        );
    }
    lib.method(
        "SimObject::isField(name)",
        "Returns whether the object has a built-in field or a non-empty dynamic field with this name.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, name: Text| {
            let subject = Subject::Registered(id);
            let is_builtin = env.heap().names.get(&name).is_some_and(|name| env.builtin_field(subject, name).is_some());
            Ok(is_builtin || !env.field(subject, &name, b"")?.is_empty())
        },
    );
    lib.method(
        "SimObject::getFieldType(name)",
        "Returns the type of a field, such as `TypeBool`, or `TypeString` for any other name. t2d returns `bool` and \
         empty text instead.",
        |env: &mut Env<(Heap, Definitions)>, This(id): This, name: Text| field_type(env, id, &name),
    );
    lib.method(
        "SimObject::setFieldType(name, type)",
        "Records a dynamic field's type for `getFieldType`. The field's value does not change.",
        |env: &mut Env<Heap>, This(id): This, name: Text, kind: Text| {
            if let (Some(name), Some(kind)) = (env.optional_name(&name), env.optional_name(&kind)) {
                env.data::<FieldTypes>(This(id)).0.insert(name, kind);
            }
        },
    );
    let builtin = |env: &Env<(Heap, Definitions)>, id| {
        let fields = env.heap().objects.get(id).map(|object| env.definitions().classes.fields(object.class));
        fields.inspect(|fields| env.meter().charge(fields.len() as u64)).unwrap_or_default()
    };
    lib.method(
        "SimObject::getFieldCount()",
        "Returns the number of built-in fields that the object has.",
        move |env: &mut Env<(Heap, Definitions)>, This(id): This| builtin(env, id).len() as i32,
    );
    lib.method(
        "SimObject::getField(index)",
        "Returns the name of the object's built-in field at `index`.",
        move |env: &mut Env<(Heap, Definitions)>, This(id): This, index: i32| {
            builtin(env, id).get(index as usize).map(|field| field.name.text().clone())
        },
    );
    lib.method(
        "SimObject::getDynamicFieldCount()",
        "Returns the number of dynamic fields that the object has.",
        |env: &mut Env<Heap>, This(id): This| {
            env.heap().objects.get(id).map_or(0, |object| object.fields.count() as i32)
        },
    );
    lib.method(
        "SimObject::getDynamicField(index)",
        "Returns the name of the object's dynamic field at `index`. In t3d3 and t3d4, a tab and the field's \
         value follow the name.",
        |env: &mut Env<Heap>, This(id): This, index: i32| -> Result<Option<TextBuf>> {
            let (Some(object), Ok(index)) = (env.heap().objects.get(id), usize::try_from(index)) else {
                return Ok(None);
            };
            let Some(key) = object.fields.nth(index, env.meter())? else { return Ok(None) };
            let value = object.fields.get(&key).filter(|_| env.rules().objects.dynamic_field_has_value);
            env.join(std::iter::once(key.to_bytes().into()).chain(value.map(|value| env.text(value))), b'\t').map(Some)
        },
    );
}

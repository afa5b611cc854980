//! Functions that print an object's fields and methods.

use foldhash::HashSet;
use tscript_grammar::ast::ObjectKeyword;
use tscript_sim::{FunctionId, MeteredVec, NamespaceId, Object, Text, Value};

use super::by_name::ByName;
use super::script_text::Script;
use crate::library::Library;
use crate::runtime::{
    Arity, Callable, Container, Definitions, Env, Function, Heap, Host, Parts, Step, Subject, This, Uses, World,
    id_value,
};
use crate::{Level, Location, Result};

/// The description of a function in a dump.
pub(in crate::library) struct Entry {
    pub(in crate::library) name: Text,
    /// The signature, such as `Class::name(a, b)`.
    signature: String,
    arity: Arity,
    pub(in crate::library) help: String,
    /// The location of the definition, for a script function.
    pub(in crate::library) place: Option<Location>,
}

impl Entry {
    /// Returns the names of the parameters, without any `%`.
    pub(in crate::library) fn parameters(&self) -> impl Iterator<Item = &str> {
        let list = self.signature.split_once('(').map_or("", |(_, list)| list);
        list.split([',', ')']).map(|name| name.trim_matches([' ', '%', '.'])).filter(|name| !name.is_empty())
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.method(
        "SimObject::dump(detailed)",
        "Prints the object's class, fields and methods. If `detailed` is true, adds each method's help text \
         or source location.",
        dump,
    );
    lib.method(
        "SimObject::dumpMethods()",
        "Returns a new ArrayObject with the object's method names as keys. Each value has six lines: the \
         minimum and maximum argument counts, the parameters, the file, the line and the help text.",
        dump_methods,
    );
    lib.method(
        "SimObject::dumpClassHierarchy()",
        "Prints the object's native class and each of its base classes.",
        |env: &mut Env<(Heap, Definitions, Host)>, This(id): This| {
            let chain =
                env.heap().objects.get(id).into_iter().flat_map(|object| env.definitions().classes.chain(object.class));
            for class in env.collect(chain)? {
                let name = env.definitions().classes[class].name.text().clone();
                print(env, &[&name, b" ->"])?;
            }
            Ok(())
        },
    );
    lib.method(
        "SimObject::dumpGroupHierarchy()",
        "Prints the object and each group that contains it, innermost first.",
        |env: &mut Env<(Heap, Definitions, Host)>, This(id): This| {
            let mut next = Some(id);
            while let Some(object) = next.and_then(|id| env.heap().objects.get(id)) {
                let (id, [class, name]) = (object.id().to_string(), class_and_name(env, object));
                next = object.group();
                print(env, &[b"[", id.as_bytes(), b"] ", &class, b" - ", &name, b" ->"])?;
            }
            Ok(())
        },
    );
    lib.method(
        "SimSet::listObjects()",
        "Prints the id, name and class of each member. `(g)` marks a member that is itself a set or group.",
        |env: &mut Env<(Heap, Definitions, Host)>, This(id): This| {
            for member in env.collect(env.heap().objects.members(id))? {
                let Some(object) = env.heap().objects.get(member) else { continue };
                let [class, name] = class_and_name(env, object);
                let (open, close): (&[u8], &[u8]) = if name.is_empty() { (b"", b"") } else { (b",\"", b"\"") };
                let is_set = env.definitions().classes[object.class].container != Container::None;
                let mark: &[u8] = if is_set { b" (g)" } else { b" " };
                print(env, &[format!("   {member}").as_bytes(), open, &name, close, b": ", &class, mark])?;
            }
            Ok(())
        },
    );
    lib.method("SimObject::dumpF()", "Prints the object's class and fields, as `dump` does.", dump_fields);
}

fn class_and_name(env: &Env<impl Uses<Definitions>>, object: &Object) -> [Text; 2] {
    let class = &env.definitions().classes[object.class].name;
    [class.text().clone(), object.name().map(|name| name.text().clone()).unwrap_or_default()]
}

fn dump_fields(env: &mut Env<(Heap, Definitions, Host)>, This(id): This) -> Result<()> {
    let Some(object) = env.heap().objects.get(id) else { return Ok(()) };
    let ([class, _], dynamic) = (class_and_name(env, object), dynamic_fields(env, object)?);
    let fields = env.definitions().classes.fields(object.class);
    print(env, &[b"Class: ", &class])?;
    print(env, &[b"Static Fields:"])?;
    for (name, field) in ByName::collect(env.meter(), fields.iter().map(|field| (field.name.text(), field)))?.iter() {
        for index in 0..field.count {
            let value = env.read_builtin(Subject::Registered(id), field, index as i32)?;
            print_field(env, name, &if field.count > 1 { format!("[{index}]") } else { String::new() }, &value)?;
        }
    }
    print(env, &[b"Dynamic Fields:"])?;
    dynamic.iter().try_for_each(|(name, value)| print_field(env, name, "", value))
}

fn dump(env: &mut Env<(Heap, Definitions, Host)>, this: This, detailed: Option<bool>) -> Result<()> {
    let Some(namespace) = env.heap().objects.get(this.0).map(|object| object.namespace) else { return Ok(()) };
    dump_fields(env, this)?;
    print(env, &[b"Methods:"])?;
    let mut methods = visible_functions(env, namespace)?.into_iter();
    methods.try_for_each(|method| print_function(env, entry(env, method), detailed == Some(true)))
}

/// Returns the values of an object's dynamic fields.
pub(super) fn dynamic_fields(env: &Env<impl Parts>, object: &Object) -> Result<ByName<Value>> {
    ByName::collect(env.meter(), object.fields.iter(env.meter()).map(|(key, value)| (key.to_bytes(), value.clone())))
}

/// Returns the functions that a namespace defines or inherits, sorted by name.
pub(in crate::library) fn visible_functions(
    env: &Env<impl Uses<Definitions>>,
    start: NamespaceId,
) -> Result<MeteredVec<FunctionId>> {
    let namespaces = &env.definitions().namespaces;
    let chain: HashSet<_> = namespaces.chain(start).collect();
    let definitions = env.meter().each(namespaces.definitions());
    let names = definitions.filter(|found| chain.contains(&found.layer.namespace)).map(|found| &found.name);
    let (mut functions, mut last) = (MeteredVec::new(env.meter()), None);
    for (_, &name) in ByName::collect(env.meter(), names.map(|name| (name.text(), name)))?.iter() {
        env.meter().spend(1)?;
        if last.replace(name) != Some(name) {
            functions.extend(namespaces.find(start, name))?;
        }
    }
    Ok(functions)
}

pub(in crate::library) fn entry(env: &Env<impl Uses<Definitions>>, function: FunctionId) -> Entry {
    let definition = env.definitions().namespaces.definition(function);
    let (signature, arity, help, place) = match &definition.function {
        Function::Builtin(index) => {
            let builtin = &env.definitions().builtins[*index];
            (builtin.signature.to_owned(), builtin.arity, builtin.help, None)
        }
        Function::Host(host) => (host.signature.clone(), host.arity, &*host.help, None),
        Function::Foreign(foreign) => (foreign.signature.clone(), Arity::ANY, "", Some(foreign.location.clone())),
        Function::Script(code) => (code.signature(), Arity::ANY, "", code.place_of_definition()),
    };
    env.meter().charge(4 + (signature.len() + help.len()) as u64 / 16);
    Entry { name: definition.name.text().clone(), signature, arity, help: help.to_owned(), place }
}

/// Creates an ArrayObject, and then calls its `add` method once for each method of the object.
fn dump_methods(env: &mut Env<World>, This(id): This) -> Result<Value> {
    let (Some(object), Some(class)) = (env.heap().objects.get(id), env.class_named(b"ArrayObject")) else {
        return Ok(Value::EMPTY);
    };
    let mut methods = visible_functions(env, object.namespace)?.into_iter();
    env.begin_object(ObjectKeyword::New, class, None)?;
    let (mut registration, mut array) = (Some(env.close_declaration(None)?), None);
    env.finish_with(move |env: &mut Env<World>, result: Value| {
        if let Some(registration) = registration.take() {
            return Ok(Step::Task(Box::new(registration)));
        }
        array = array.or_else(|| env.find(&result));
        let Some((array, method)) = array.zip(methods.next()) else { return Ok(Step::Done(env.object_result(array))) };
        let method = entry(env, method);
        let parameters = &method.signature[method.signature.find('(').unwrap_or(0)..];
        let (file, line) =
            method.place.as_ref().map(|place| (place.file(), place.line().to_string())).unwrap_or_default();
        let Arity { least, most } = method.arity;
        let description = format!("{least}\n{}\n{parameters}\n{file}\n{line}\n{}", most.unwrap_or(0), method.help);
        env.meter().charge_memory(description.len());
        let arguments = [id_value(array), method.name.into(), Text::from(description).into()];
        Ok(Step::Call(Callable::Method(array, "add".into()), arguments.into()))
    })
}

fn print_function(env: &mut Env<impl Uses<Host>>, entry: Entry, detailed: bool) -> Result<()> {
    print(env, &[b"  ", entry.signature.as_bytes()])?;
    let detail = entry.place.map_or(entry.help, |place| place.to_string());
    if detailed && !detail.is_empty() { print(env, &[b"    ", detail.as_bytes()]) } else { Ok(()) }
}

fn print_field(env: &mut Env<impl Uses<Host>>, name: &[u8], index: &str, value: &Value) -> Result<()> {
    let mut literal = Script::new(env);
    literal.literal(&env.text(value))?;
    print(env, &[b"  ", name, index.as_bytes(), b" = ", &literal])
}

/// Prints the parts as one line.
pub(in crate::library) fn print(env: &mut Env<impl Uses<Host>>, parts: &[&[u8]]) -> Result<()> {
    env.meter().spend(2)?;
    let mut line = env.text_buffer(parts.iter().map(|part| part.len()).sum())?;
    line.put_all(parts)?;
    env.print(Level::Info, &line);
    Ok(())
}

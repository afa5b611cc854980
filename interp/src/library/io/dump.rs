//! Functions that print an object's fields and methods, and list the defined functions.

use std::collections::BTreeMap;

use tscript_grammar::ast::ObjectKeyword;
use tscript_grammar::lossy_text;
use tscript_sim::{Definition, NamespaceId, ObjectId, Text, Value};

use super::script_text::{quoted, reserve_quoted};
use crate::library::Library;
use crate::runtime::{
    Arity, Callable, Container, Definitions, Env, Function, Heap, Host, Step, Subject, This, Uses, World, id_value,
};
use crate::{Level, Location, Result};

/// The description of a function in a dump.
struct Entry {
    name: Text,
    /// The signature, such as `Class::name(a, b)`.
    signature: String,
    arity: Arity,
    help: String,
    /// The location of the definition, for a script function.
    place: Option<Location>,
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
            let lines = chain
                .map(|class| format!("{} ->", lossy_text(env.definitions().classes[class].name.text())))
                .collect::<Vec<_>>();
            print_all(env, lines)
        },
    );
    lib.method(
        "SimObject::dumpGroupHierarchy()",
        "Prints the object and each group that contains it, innermost first.",
        |env: &mut Env<(Heap, Definitions, Host)>, This(id): This| {
            let chain =
                std::iter::successors(env.heap().objects.get(id), |object| env.heap().objects.get(object.group()?));
            let lines = chain.map(|object| {
                let start =
                    format!("[{}] {} - ", object.id(), lossy_text(env.definitions().classes[object.class].name.text()));
                [start.as_bytes(), object.name().map_or(b"", |name| name.text()), b" ->"].concat()
            });
            let lines = lines.collect::<Vec<_>>();
            print_all(env, lines)
        },
    );
    lib.method(
        "SimSet::listObjects()",
        "Prints the id, name and class of each member. `(g)` marks a member that is itself a set or group.",
        |env: &mut Env<(Heap, Definitions, Host)>, This(id): This| {
            let lines =
                env.heap().objects.members(id).filter_map(|member| env.heap().objects.get(member)).map(|object| {
                    let class = &env.definitions().classes[object.class];
                    let name = object.name().map(|name| [b",\"", &name.text()[..], b"\""].concat());
                    let mark = if class.container == Container::None { "" } else { "(g)" };
                    let (start, end) =
                        (format!("   {}", object.id()), format!(": {} {mark}", lossy_text(class.name.text())));
                    [start.as_bytes(), &name.unwrap_or_default(), end.as_bytes()].concat()
                });
            let lines = lines.collect::<Vec<_>>();
            print_all(env, lines)
        },
    );
    lib.function(
        "dumpConsoleFunctions(script, native)",
        "Prints the global functions. Pass false for `script` or `native` to omit the functions of that kind.",
        |env: &mut Env<(Definitions, Host)>, script: Option<bool>, native: Option<bool>| {
            let mut functions = visible_functions(env, NamespaceId::GLOBAL);
            functions.retain(|entry| if entry.place.is_some() { script } else { native }.unwrap_or(true));
            print_functions(env, functions, true)
        },
    );
}

fn dump(env: &mut Env<(Heap, Definitions, Host)>, This(id): This, detailed: Option<bool>) -> Result<()> {
    let Some(object) = env.heap().objects.get(id) else { return Ok(()) };
    let (class, namespace) = (object.class, object.namespace);
    print_all(
        env,
        [format!("Class: {}", lossy_text(env.definitions().classes[class].name.text())), "Static Fields:".to_owned()],
    )?;
    let mut fields = env.definitions().classes.fields(class);
    fields.sort_by_cached_key(|field| field.name.text().to_ascii_lowercase());
    for field in fields {
        for index in 0..field.count {
            let value = env.text(&env.read_builtin(Subject::Registered(id), &field, index as i32)?);
            let name = if field.count > 1 {
                format!("{}[{index}]", lossy_text(field.name.text()))
            } else {
                lossy_text(field.name.text()).into_owned()
            };
            print_field(env, name.as_bytes(), &value)?;
        }
    }
    print_all(env, ["Dynamic Fields:"])?;
    for (name, value) in dynamic_fields(env, id) {
        print_field(env, &name, &value)?;
    }
    print_all(env, ["Methods:"])?;
    print_functions(env, visible_functions(env, namespace), detailed == Some(true))
}

/// Returns the names and values of an object's dynamic fields, sorted by name.
pub(super) fn dynamic_fields(env: &Env<impl Uses<Heap>>, id: ObjectId) -> Vec<(Vec<u8>, Text)> {
    let fields = env.heap().objects.get(id).into_iter().flat_map(|object| object.fields.iter(env.meter()));
    let mut fields: Vec<_> = fields.map(|(key, value)| (key.to_bytes(), env.text(value))).collect();
    fields.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    fields
}

/// Returns the functions that a namespace defines or inherits, sorted by name.
fn visible_functions(env: &Env<impl Uses<Definitions>>, start: NamespaceId) -> Vec<Entry> {
    let chain: Vec<_> = env.definitions().namespaces.chain(start).collect();
    let definitions =
        env.definitions().namespaces.definitions().filter(|definition| chain.contains(&definition.layer.namespace));
    let names: BTreeMap<_, _> =
        definitions.map(|definition| (definition.name.text().to_ascii_lowercase(), &definition.name)).collect();
    let found = names.values().filter_map(|name| env.definitions().namespaces.find(start, name));
    found.map(|function| entry(env, env.definitions().namespaces.definition(function))).collect()
}

fn entry(env: &Env<impl Uses<Definitions>>, definition: &Definition<Function>) -> Entry {
    let (signature, arity, help, place) = match &definition.function {
        Function::Builtin(index) => {
            let builtin = &env.definitions().builtins[*index];
            (builtin.signature.to_owned(), builtin.arity, builtin.help, None)
        }
        Function::Host(host) => (host.signature.clone(), host.arity, &*host.help, None),
        Function::Script(code) => (code.signature(), Arity::ANY, "", code.place_of_definition()),
    };
    Entry { name: definition.name.text().clone(), signature, arity, help: help.to_owned(), place }
}

/// Creates an ArrayObject, and then calls its `add` method once for each method of the object.
fn dump_methods(env: &mut Env<World>, This(id): This) -> Result<Value> {
    let (Some(object), Some(class)) = (env.heap().objects.get(id), env.class_named(b"ArrayObject")) else {
        return Ok(Value::EMPTY);
    };
    let mut methods = visible_functions(env, object.namespace).into_iter();
    env.begin_object(ObjectKeyword::New, class, None)?;
    let (mut registration, mut array) = (Some(env.close_declaration(None)?), None);
    env.finish_with(move |env: &mut Env<World>, result: Value| {
        if let Some(registration) = registration.take() {
            return Ok(Step::Task(Box::new(registration)));
        }
        array = array.or_else(|| env.find(&result));
        let Some((array, method)) = array.zip(methods.next()) else { return Ok(Step::Done(env.object_result(array))) };
        let parameters = &method.signature[method.signature.find('(').unwrap_or(0)..];
        let (file, line) =
            method.place.as_ref().map(|place| (place.file(), place.line().to_string())).unwrap_or_default();
        let Arity { least, most } = method.arity;
        let description = format!("{least}\n{}\n{parameters}\n{file}\n{line}\n{}", most.unwrap_or(0), method.help);
        let arguments = [id_value(array), method.name.into(), Text::from(description).into()];
        Ok(Step::Call(Callable::Method(array, "add".into()), arguments.into()))
    })
}

fn print_functions(env: &mut Env<impl Uses<Host>>, functions: Vec<Entry>, detailed: bool) -> Result<()> {
    for Entry { signature, help, place, .. } in functions {
        let detail = place.map_or(help, |place| place.to_string());
        let detail = (detailed && !detail.is_empty()).then(|| format!("    {detail}"));
        print_all(env, [format!("  {signature}")].into_iter().chain(detail))?;
    }
    Ok(())
}

fn print_field(env: &mut Env<impl Uses<Host>>, name: &[u8], value: &[u8]) -> Result<()> {
    reserve_quoted(env, &[value], 0)?;
    print_all(env, [[b"  ", name, b" = ", &quoted(value, env.rules().syntax.colors)].concat()])
}

fn print_all(env: &mut Env<impl Uses<Host>>, lines: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    for line in lines {
        env.reserve(64 + line.as_ref().len())?;
        env.print(Level::Info, line.as_ref());
    }
    Ok(())
}

//! Printing the classes and the functions in the C++-like layout that the engines write for Doxygen, and that editors
//! read for completion. The odd spaces and brackets are part of that layout.

use foldhash::HashSet;
use tscript_sim::{FunctionId, MeteredVec, NamespaceId, Text, TextBuf};

use super::dump::{entry, print};
use crate::Result;
use crate::library::Library;
use crate::library::array::merge_sort;
use crate::library::objects::fields::short_type_name;
use crate::runtime::{Definitions, Env, Function, Host};

type DumpEnv<'v> = Env<'v, (Definitions, Host)>;

/// The kinds of function and class to print.
#[derive(Clone, Copy)]
struct Wanted {
    script: bool,
    native: bool,
}

impl Wanted {
    fn new(script: Option<bool>, native: Option<bool>) -> Wanted {
        Wanted { script: script.unwrap_or(true), native: native.unwrap_or(true) }
    }
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "dumpConsoleFunctions(script, native)",
        "Prints the global functions in the engines' C++-like layout, with `string` for each type. Pass false for \
         `script` or `native` to omit the functions of that kind.",
        |env: &mut DumpEnv, script: Option<bool>, native: Option<bool>| {
            let functions = current_functions(env, Wanted::new(script, native))?;
            print(env, &[b"namespace Global {"])?;
            print_functions(env, functions_of(&functions, NamespaceId::GLOBAL))?;
            print_end(env)
        },
    );
    lib.function(
        "dumpConsoleClasses(script, native)",
        "Prints the native classes and the scripts' namespaces, with their methods and built-in fields, as \
         `dumpConsoleFunctions` prints functions.",
        |env: &mut DumpEnv, script: Option<bool>, native: Option<bool>| dump_classes(env, Wanted::new(script, native)),
    );
}

/// Returns the wanted functions that no other definition in their namespace hides, sorted by namespace.
fn current_functions(env: &DumpEnv, wanted: Wanted) -> Result<MeteredVec<(NamespaceId, FunctionId)>> {
    let (namespaces, mut functions) = (&env.definitions().namespaces, MeteredVec::new(env.meter()));
    for definition in namespaces.definitions() {
        env.meter().spend(1)?;
        let is_wanted = if matches!(definition.function, Function::Script(_) | Function::Foreign(_)) {
            wanted.script
        } else {
            wanted.native
        };
        let namespace = definition.layer.namespace;
        let found = namespaces.find_uncached(namespace, &definition.name);
        let found = found.filter(|&found| is_wanted && std::ptr::eq(namespaces.definition(found), definition));
        functions.extend(found.map(|function| (namespace, function)))?;
    }
    merge_sort(env.meter(), &mut functions, |(a, _), (b, _)| a.cmp(b))?;
    Ok(functions)
}

fn functions_of(all: &[(NamespaceId, FunctionId)], wanted: NamespaceId) -> &[(NamespaceId, FunctionId)] {
    let rest = &all[all.partition_point(|&(namespace, _)| namespace < wanted)..];
    &rest[..rest.partition_point(|&(namespace, _)| namespace == wanted)]
}

fn dump_classes(env: &mut DumpEnv, wanted: Wanted) -> Result<()> {
    let functions = current_functions(env, wanted)?;
    let Definitions { classes, namespaces, .. } = env.definitions();
    let native = classes.iter().filter(|class| wanted.native && classes.named(&class.name).is_some());
    let listed = native.map(|class| class.namespace).chain(functions.iter().map(|&(namespace, _)| namespace));
    // A class comes after its ancestors, which are printed even if they are empty so that the hierarchy has no gaps.
    let (mut in_order, mut seen) = (MeteredVec::new(env.meter()), HashSet::from_iter([NamespaceId::GLOBAL]));
    for namespace in env.meter().each(listed) {
        let start = in_order.len();
        in_order.extend(namespaces.chain(namespace).take_while(|&ancestor| seen.insert(ancestor)))?;
        in_order[start..].reverse();
    }
    for namespace in in_order {
        let namespaces = &env.definitions().namespaces;
        let Some(name) = namespaces.name(namespace).cloned() else { continue };
        let parent = namespaces.parent(namespace).and_then(|parent| namespaces.name(parent)).cloned();
        let (own, class) = (functions_of(&functions, namespace), env.definitions().classes.named(&name));
        let shows_if_empty = wanted.native && (wanted.script || class.is_some());
        if own.is_empty() && !shows_if_empty {
            continue;
        }
        match parent {
            Some(parent) => print(env, &[b"class  ", name.text(), b" : public ", parent.text(), b" {"])?,
            None => print(env, &[b"class  ", name.text(), b" {"])?,
        }
        print(env, &[b"  public:"])?;
        print_functions(env, own)?;
        let class = class.filter(|_| wanted.native).map(|class| &env.definitions().classes[class]);
        let fields = class.iter().flat_map(|class| class.fields.values());
        for field in env.collect(fields.filter(|field| !field.is_withdrawn()).cloned())? {
            let count = if field.count > 1 { format!("[{}]", field.count) } else { String::new() };
            print(env, &[b"   /*!"])?;
            print(env, &[b"    */"])?;
            print(
                env,
                &[
                    b"   ",
                    short_type_name(&field.type_name).as_bytes(),
                    b" ",
                    field.name.text(),
                    count.as_bytes(),
                    b";",
                ],
            )?;
        }
        print_end(env)?;
    }
    Ok(())
}

/// Prints functions, newest first.
fn print_functions(env: &mut DumpEnv, functions: &[(NamespaceId, FunctionId)]) -> Result<()> {
    for &(_, function) in functions.iter().rev() {
        let function = entry(env, function);
        let mut parameters = TextBuf::new(env.meter());
        for (index, parameter) in env.meter().each(function.parameters()).enumerate() {
            parameters.put_all([if index == 0 { " string " } else { ", string " }, parameter])?;
        }
        parameters.repeat(b" ", parameters.len().min(1))?;
        if !function.help.is_empty() {
            print(env, &[b"   /*! ", function.help.as_bytes(), b" */"])?;
        }
        let result = Text::from(if function.place.is_some() { "Script" } else { "string" });
        print(env, &[b"   virtual ", &result, b" ", &function.name, b"((", &parameters, b")) {}"])?;
    }
    Ok(())
}

fn print_end(env: &mut DumpEnv) -> Result<()> {
    print(env, &[b"};"])?;
    print(env, &[])
}

//! Packages, and links between namespaces.

use tscript_sim::{FunctionId, Text};

use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, World};

fn package_of(env: &Env<Definitions>, function: Option<FunctionId>) -> Option<Text> {
    Some(
        env.definitions()
            .namespaces
            .package_name(env.definitions().namespaces.definition(function?).layer.package?)?
            .text()
            .clone(),
    )
}

fn note_top_layers(world: &mut World) {
    world.calls.note_top_layers(&world.definitions.namespaces);
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "activatePackage(name)",
        "Lays a package's functions over those that exist.",
        |env: &mut Env<World>, name: Text| {
            if let Some(name) = env.optional_name(&name) {
                note_top_layers(env);
                env.definitions_mut().namespaces.activate(&name);
            }
        },
    );
    lib.function(
        "deactivatePackage(name)",
        "Takes a package's functions away again.",
        |env: &mut Env<World>, name: Text| {
            let Some(name) =
                env.heap().names.get(&name).filter(|name| env.definitions().namespaces.is_active(name)).cloned()
            else {
                return;
            };
            note_top_layers(env);
            let above = if env.rules().language.packages_are_a_stack {
                env.definitions().namespaces.active_packages()
            } else {
                Vec::new()
            };
            for package in above.iter().rev().take_while(|&package| *package != name).chain([&name]) {
                env.definitions_mut().namespaces.deactivate(package);
            }
        },
    );
    lib.function(
        "isPackage(name)",
        "Whether a package of this name is defined.",
        |env: &mut Env<(Heap, Definitions)>, name: Text| {
            env.heap().names.get(&name).is_some_and(|name| env.definitions().namespaces.is_package(name))
        },
    );
    lib.function(
        "getPackageList()",
        "The active packages, in the order of their activation.",
        |env: &mut Env<Definitions>| {
            env.definitions()
                .namespaces
                .active_packages()
                .iter()
                .map(|name| &name.text()[..])
                .collect::<Vec<_>>()
                .join(&b' ')
        },
    );
    lib.function(
        "getFunctionPackage(name)",
        "The package that supplies a function, if one does.",
        |env: &mut Env<Definitions>, name: Text| package_of(env, env.function(None, &name)),
    );
    lib.function(
        "getMethodPackage(namespace, name)",
        "The package that supplies a method, if one does.",
        |env: &mut Env<Definitions>, namespace: Text, name: Text| {
            package_of(env, env.function(Some(&namespace), &name))
        },
    );
    lib.function(
        "linkNamespaces(child, parent)",
        "Makes one namespace inherit from another, unless it has a parent.",
        |env: &mut Env<(Heap, Definitions)>, child: Text, parent: Text| {
            let (Some(child), Some(parent)) = (env.optional_name(&child), env.optional_name(&parent)) else {
                return false;
            };
            let [child, parent] = [child, parent].map(|name| env.definitions_mut().namespaces.open(&name));
            let is_linked = env.definitions_mut().namespaces.link(child, parent);
            if is_linked {
                env.definitions_mut().namespaces.hold(child);
            }
            is_linked
        },
    );
}

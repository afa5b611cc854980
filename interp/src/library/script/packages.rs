//! Packages, and links between namespaces.

use tscript_sim::{FunctionId, Name, Text};

use crate::DiagnosticKind;
use crate::diagnostic::abbreviated;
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

fn record_top_layers(world: &mut World) {
    world.calls.record_top_layers(&world.definitions.namespaces);
}

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "activatePackage(name)",
        "Activates a package, so that its functions override those with the same names.",
        |env: &mut Env<World>, name: Text| {
            let Some(name) = env.optional_name(&name) else { return };
            if !env.rules().language.activates_undefined_packages && !env.definitions().namespaces.is_package(&name) {
                let message = format!("there is no package `{}` to activate", abbreviated(name.text()));
                return env.warn(DiagnosticKind::Arguments, message);
            }
            record_top_layers(env);
            env.definitions_mut().namespaces.activate(&name);
        },
    );
    lib.function(
        "deactivatePackage(name)",
        "Deactivates a package, restoring the functions that it overrode. In tge and t2d, all packages that \
         were activated after it are deactivated too.",
        |env: &mut Env<World>, name: Text| {
            let Some(name) =
                env.heap().names.get(&name).filter(|name| env.definitions().namespaces.is_active(name)).cloned()
            else {
                return;
            };
            record_top_layers(env);
            let is_stack = env.rules().language.packages_are_a_stack;
            let namespaces = &mut env.definitions_mut().namespaces;
            while namespaces.is_active(&name) {
                let top = namespaces.active_packages().next_back().filter(|_| is_stack).unwrap_or(&name).clone();
                namespaces.deactivate(&top);
            }
        },
    );
    lib.function(
        "isPackage(name)",
        "Returns whether a package with this name is defined.",
        |env: &mut Env<(Heap, Definitions)>, name: Text| {
            env.heap().names.get(&name).is_some_and(|name| env.definitions().namespaces.is_package(name))
        },
    );
    lib.function(
        "getPackageList()",
        "Returns the names of the active packages in order of activation, separated by spaces.",
        |env: &mut Env<Definitions>| env.join(env.definitions().namespaces.active_packages().map(Name::text), b' '),
    );
    lib.function(
        "getFunctionPackage(name)",
        "Returns the package that provides a function's current definition, or empty text if none does.",
        |env: &mut Env<Definitions>, name: Text| package_of(env, env.function(None, &name)),
    );
    lib.function(
        "getMethodPackage(namespace, name)",
        "Returns the package that provides a method's current definition, or empty text if none does.",
        |env: &mut Env<Definitions>, namespace: Text, name: Text| {
            package_of(env, env.function(Some(&namespace), &name))
        },
    );
    lib.function(
        "linkNamespaces(child, parent)",
        "Makes the namespace `child` inherit from `parent`, and returns whether it succeeded. It fails if \
         `child` already has a different parent, or would become its own ancestor.",
        |env: &mut Env<(Heap, Definitions)>, child: Text, parent: Text| {
            let (Some(child), Some(parent)) = (env.optional_name(&child), env.optional_name(&parent)) else {
                return false;
            };
            let [child, parent] = [child, parent].map(|name| env.definitions_mut().namespaces.open(&name));
            let namespaces = &mut env.definitions_mut().namespaces;
            let is_linked = namespaces.link(child, parent);
            // A link that fails leaves a new parent unused.
            if is_linked {
                namespaces.hold(child)
            } else {
                namespaces.close_if_unused(parent)
            }
            is_linked
        },
    );
}

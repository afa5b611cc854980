//! Tells apart the natives of tscript's library, and those that the porter has supplied in a host or in a shim.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{FunctionInfo, Interpreter};

use crate::emulator::usage::{Kind, NativeName};
use crate::emulator::{self, Emulator};
use crate::key;

/// How a porter has supplied a native.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Supplier {
    Host,
    Shim,
}

pub(super) struct Suppliers {
    /// The keys of what the library has, even if the host has replaced it. They have no class.
    library: HashSet<(Kind, String)>,
    /// What the porter has supplied, by the key of its whole name.
    supplied: IndexMap<(Kind, String), (NativeName, Supplier)>,
}

impl Suppliers {
    pub(super) fn of(emulator: &Emulator, vm: &Interpreter) -> Self {
        let bare = Interpreter::builder().engine(emulator.game.engine).build();
        let (mut library, mut supplied) = (HashSet::new(), IndexMap::new());
        let mut supply = |native: NativeName, supplier| _ = supplied.insert(native.key(), (native, supplier));
        for function in vm.functions() {
            let (space, name) = (function.namespace(), function.name());
            if let Some(name) = name_in_shim(emulator, &function) {
                supply(NativeName::of_definition(&emulator.api, space, &name), Supplier::Shim);
            } else if function.location().is_some_and(|at| at.file().to_ascii_lowercase().ends_with(".lua")) {
                // The analysis reads only TorqueScript, so it takes a function that Lua defines for a native.
                library.insert((space.map_or(Kind::Function, |_| Kind::Method), key(name)));
            } else if function.is_native() && function.help() != emulator::HELP {
                let native = NativeName::of_definition(&emulator.api, space, name);
                if function.section().is_some() || bare.has_function(&native.to_string()) {
                    library.insert((space.map_or(Kind::Function, |_| Kind::Method), key(name)));
                } else {
                    supply(native, Supplier::Host);
                }
            }
        }
        for class in vm.classes() {
            if bare.has_class(&class) {
                library.insert((Kind::Class, key(&class)));
            } else if !emulator.stands_in_for_class(&class) || vm.is_class_extended(&class) {
                supply(NativeName::new(Kind::Class, None, &class), Supplier::Host);
            }
        }
        Self { library, supplied }
    }

    /// Returns whether the library has a class, a function, or a method of any class, by this name.
    pub(super) fn is_in_library(&self, kind: Kind, name: &str) -> bool {
        self.library.contains(&(kind, key(name)))
    }

    pub(super) fn supplier(&self, native: &NativeName) -> Option<Supplier> {
        self.supplied.get(&native.key()).map(|(_, supplier)| *supplier)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &(NativeName, Supplier)> {
        self.supplied.values()
    }
}

/// Returns the name under which a shim defined a function. A shim's native is kept under another name, since its own
/// goes to a wrapper that counts calls.
fn name_in_shim(emulator: &Emulator, function: &FunctionInfo) -> Option<String> {
    let file = function.location()?.file();
    emulator.game.shims.iter().find(|(shim, _)| shim == file && function.package().is_none())?;
    Some(function.signature().split('(').next()?.rsplit("::").next()?.to_owned())
}

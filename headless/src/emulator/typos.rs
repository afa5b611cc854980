//! Tells a typo in new code from a native of the game's own engine. No table has either, but the game's scripts use
//! only the native.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;

use tscript::Interpreter;
use tscript_analysis::{MentionKind, Project};

use super::Emulator;
use super::usage::{Kind, NativeName};
use crate::key;

#[derive(Default)]
pub(crate) struct Typos {
    pub(crate) are_reported: Cell<bool>,
    /// The functions and methods that the game's scripts call, by their keys.
    called: OnceCell<HashSet<(Kind, String)>>,
}

impl Typos {
    fn is_called(&self, project: &Project, native: &NativeName) -> bool {
        let calls = project.mentions().filter_map(|(_, mention)| match mention.kind {
            MentionKind::Call => Some((Kind::Function, key(&mention.name))),
            MentionKind::MethodCall => Some((Kind::Method, key(&mention.name))),
            _ => None,
        });
        self.called.get_or_init(|| calls.collect()).contains(&(native.kind, key(&native.name)))
    }
}

/// Returns whether typos are reported, and nothing shows that the game's own engine has this native.
pub(super) fn is_misspelled_call(emulator: &Emulator, vm: &Interpreter, native: &NativeName) -> bool {
    let (typos, project) = (&emulator.typos, &emulator.game.inventory.project);
    // A call in a script does not name its object's class. If the table lists this class without the method, and
    // another class has it, the call was meant for that one.
    let is_of_another_class = || {
        native.class.as_ref().is_some_and(|class| emulator.stock.is_in_table(class))
            && (project.defines_method(&native.name) || !emulator.api.methods_named(&native.name).is_empty())
    };
    typos.are_reported.get()
        && !emulator.usage.borrow().contains(native)
        && (!typos.is_called(project, native) || is_entered(vm) && is_of_another_class())
}

/// Returns whether a class that no table has and no script declares is to be reported. A script may compute the name
/// of a class that it needs, so only entered code counts.
pub(super) fn is_misspelled_class(emulator: &Emulator, vm: &Interpreter) -> bool {
    emulator.typos.are_reported.get() && is_entered(vm)
}

/// Returns whether the running code comes from no file. Its location then has a name such as `<eval>`.
fn is_entered(vm: &Interpreter) -> bool {
    vm.location().is_some_and(|location| location.file().starts_with('<'))
}

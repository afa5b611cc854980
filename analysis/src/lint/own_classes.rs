//! The classes that a game declares objects of and that no known engine has. The game's own engine added them, with
//! methods that nothing here lists.

use super::Linter;

/// The class that every engine has.
const ROOT_CLASS: &str = "simobject";

/// Returns whether an owner may be an object of one of the game's own classes.
pub(super) fn includes(linter: &Linter, owner: &str) -> bool {
    let mut classes = linter.project.index.owner_classes.get(owner);
    linter.natives.classes.contains(ROOT_CLASS) && classes.any(|class| !linter.natives.classes.contains(class))
}

/// Returns whether some script calls a method on an object of one of the game's own classes.
pub(super) fn may_define(linter: &Linter, method: &str) -> bool {
    linter.project.index.method_owners.get(method).any(|owner| includes(linter, owner))
}

//! The calls and fields that take a name, or code, as text.

use super::{Kind, Side};

/// How a function is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::ide) enum Called {
    Alone,
    OnObject,
}

/// What an argument or a field's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ide) enum Meaning {
    /// The name of a function or a method, which gets the arguments that follow.
    Callee(Kind),
    /// A command, which gets the arguments that follow.
    Command(Side),
    /// Any other name.
    Name(Kind),
    /// The name of a method of objects other than the one before the `.`.
    MemberMethod,
    Code,
}

/// Returns what the argument at `index` means, in a call with `count` arguments.
pub(in crate::ide) fn of_argument(called: Called, callee: &str, index: usize, count: usize) -> Option<Meaning> {
    use {Called::*, Meaning::*};
    Some(match (called, &*callee.to_ascii_lowercase(), index) {
        (Alone, "call", 0) | (Alone, "schedule", 2) => Callee(Kind::Function),
        (OnObject, "call", 0) | (OnObject, "schedule", 1) => Callee(Kind::Method),
        (Alone, "commandtoserver", 0) => Command(Side::Server),
        (Alone, "commandtoall", 0) | (Alone, "commandtoclient", 1) => Command(Side::Client),
        (Alone, "isfunction", 0) | (Alone, "addmessagecallback", 1) => Name(Kind::Function),
        // `bind` takes flags, a dead zone and a scale before its function.
        (OnObject, "bind", 2..) if index + 1 == count => Name(Kind::Function),
        (OnObject, "ismethod" | "starttimer", 0) => Name(Kind::Method),
        (Alone, "ismethod", 1) | (OnObject, "callonchildren" | "callonchildrennorecurse", 0) => MemberMethod,
        (Alone, "ismethod", 0) | (OnObject, "isinnamespacehierarchy" | "ismemberofclass", 0) => Name(Kind::Namespace),
        (OnObject, "setclassnamespace" | "setsuperclassnamespace", 0) => Name(Kind::Namespace),
        (Alone, "activatepackage" | "deactivatepackage" | "ispackage" | "isactivepackage", 0) => Name(Kind::Package),
        (Alone, "isobject" | "nametoid", 0) => Name(Kind::Object),
        (OnObject, "setcontent" | "pushdialog" | "popdialog" | "setdatablock" | "setprofile", 0) => Name(Kind::Object),
        (OnObject, "getfieldvalue" | "setfieldvalue" | "isfield", 0) => Name(Kind::Field),
        (OnObject, "findobjectbyinternalname", 0) => Name(Kind::Child),
        (Alone, "eval", 0) | (OnObject, "bindcmd", 2 | 3) => Code,
        _ => return None,
    })
}

/// The fields that name a script class, in the order in which a method call searches them.
pub(in crate::ide) const CLASS_FIELDS: [&str; 3] = ["class", "className", "superClass"];

/// Returns what the value of a field means.
pub(in crate::ide) fn of_field(name: &str) -> Option<Meaning> {
    let is = |other: &str| name.eq_ignore_ascii_case(other);
    let ending = name.get(name.len().saturating_sub("command".len())..).unwrap_or_default();
    Some(match () {
        () if CLASS_FIELDS.into_iter().any(is) => Meaning::Name(Kind::Namespace),
        () if is("internalName") => Meaning::Name(Kind::Child),
        () if is("dataBlock") => Meaning::Name(Kind::Object),
        () if ending.eq_ignore_ascii_case("command") || is("validate") || is("variable") => Meaning::Code,
        () => return None,
    })
}

/// Returns whether a function only shows its arguments, so that no text in them is a name or code.
pub(in crate::ide) fn is_message(callee: &str) -> bool {
    ["echo", "warn", "error"].iter().any(|name| name.eq_ignore_ascii_case(callee))
}

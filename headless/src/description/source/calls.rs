//! Finds the callbacks that C++ makes by name, without declaring them.

use std::collections::HashMap;

use super::declarations::Arguments;
use super::tokens::{Kind, Token, number, quoted_name, word};
use crate::emulator::is_identifier;

/// A call from C++ to script.
pub(super) struct ScriptCall {
    pub(super) target: Target,
    pub(super) name: String,
    /// The number of arguments, if it is known.
    pub(super) count: Option<usize>,
}

/// What a call is made on.
pub(super) enum Target {
    None,
    /// The object whose code makes the call.
    Own,
    /// That object's datablock.
    Datablock,
    /// The datablock if there is one, and otherwise the object.
    DatablockOrOwn,
    /// An object of this class.
    Class(String),
    Unknown,
}

/// What a file has said so far about its variables, by their names.
#[derive(Default)]
pub(super) struct Variables<'c> {
    /// The name at the start of each array.
    pub(super) arrays: HashMap<&'c str, String>,
    /// The class that each pointer points to.
    pub(super) pointers: HashMap<&'c str, &'c str>,
}

impl Target {
    fn of(object: &[Token], variables: &Variables) -> Self {
        // A cast comes before the object.
        let cast = object.iter().position(|token| token.is(")")).filter(|_| object[0].is("("));
        let object = &object[cast.map_or(0, |end| end + 1)..];
        match object.first().and_then(Token::word) {
            Some("this" | "object") if object.len() == 1 => Self::Own,
            Some("mDataBlock" | "getDataBlock") if object.len() <= 3 => Self::Datablock,
            _ => match word(object).and_then(|name| variables.pointers.get(name)) {
                Some(&class) if class != "SimObject" => Self::Class(class.into()),
                _ => Self::Unknown,
            },
        }
    }
}

/// Reads a call of `function`, if that runs or looks for a script function.
pub(super) fn read(function: &str, arguments: Arguments, variables: &Variables) -> Option<ScriptCall> {
    match (function, arguments) {
        // `executef([object,] [count,] "name", arguments...)`
        ("executef", _) => {
            let (at, name) =
                arguments.iter().take(3).enumerate().find_map(|(at, name)| Some((at, quoted_name(name)?)))?;
            let (before, after) = arguments.split_at(at);
            let written = after.len() - 1;
            // The engine passes no more arguments than it counts.
            let counted = before.last().and_then(|count| number(count)).map(|count| count.saturating_sub(1));
            let object = before.first().filter(|object| number(object).is_none());
            let count = Some(counted.map_or(written, |counted| counted.min(written)));
            Some(ScriptCall {
                target: object.map_or(Target::None, |object| Target::of(object, variables)),
                name,
                count,
            })
        }
        // `execute([object,] count, array)`
        ("execute", [object @ .., count, array]) => {
            let target = object.first().map_or(Target::None, |object| Target::of(object, variables));
            let count = number(count).and_then(|count| count.checked_sub(1 + object.len()));
            Some(ScriptCall { target, name: variables.arrays.get(word(array)?)?.clone(), count })
        }
        ("evaluate" | "evaluatef", [[Token { kind: Kind::Text, text, .. }], ..]) => {
            let (name, rest) = text.split_once('(').filter(|(name, _)| is_identifier(name))?;
            Some(ScriptCall { target: Target::None, name: name.into(), count: rest.starts_with(')').then_some(0) })
        }
        ("isMethod", [name]) => Some(ScriptCall { target: Target::Own, name: quoted_name(name)?, count: None }),
        _ => None,
    }
}

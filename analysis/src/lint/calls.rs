//! Calls, checked against the project's definitions and the natives.

use super::{Finding, Lint, Linter, own_classes};
use crate::index::nearest;
use crate::natives::Overloads;
use crate::{File, Mention, MentionKind, plural};

/// What a name is taken for when no script and no known native has it.
#[derive(Clone)]
pub(super) enum Unknown {
    /// A mistake, with the name that was probably meant.
    Undefined(Option<String>),
    /// A method that the game's own engine probably has.
    OwnNative,
}

pub(super) fn check(linter: &Linter, file: &File) -> impl Iterator<Item = Finding> {
    let calls = file.summary().mentions.iter().filter(|mention| !mention.kind.is_class() && !mention.is_damaged);
    calls.filter_map(|call| check_call(linter, call))
}

fn check_call(linter: &Linter, call: &Mention) -> Option<Finding> {
    let (index, natives) = (&linter.project.index, linter.natives);
    let qualified = call.name.split_once("::").map(|(_, name)| name);
    let name = qualified.unwrap_or(&call.name);
    // A namespace can inherit from any other, so `Namespace::name()` is looked up as a method is.
    let is_method = qualified.is_some() || call.kind == MentionKind::MethodCall;
    let (defined, known, dictionary, lint, noun) = match is_method {
        true => (&index.methods, &natives.methods, &index.method_names, Lint::UndefinedMethod, "method"),
        false => (&index.definitions, &natives.functions, &index.function_names, Lint::UndefinedFunction, "function"),
    };
    let key = name.to_ascii_lowercase();
    if defined.contains(&key) {
        return None;
    }
    let is_optional = || natives.optional.contains(&key) || index.tested_names.contains(&key);
    let Some(native) = known.get(&key) else {
        if is_optional() {
            return None;
        }
        let search = || {
            let scripted = dictionary.candidates(&key);
            let Some(meant) = nearest(&key, known.keys().chain(&scripted)) else {
                let is_own_native = is_method && own_classes::may_define(linter, &key);
                return if is_own_native { Unknown::OwnNative } else { Unknown::Undefined(None) };
            };
            let in_script = || Some(&linter.project.definition_at(defined.get(meant).next()?)?.1.name);
            Unknown::Undefined(known.get(meant).map(|native| &native.spelling).or_else(in_script).cloned())
        };
        let unknown = linter.unknown_names.borrow_mut().entry((lint, key.clone())).or_insert_with(search).clone();
        let Unknown::Undefined(meant) = unknown else { return None };
        let finding = Finding::new(lint, call.span, format!("nothing defines the {noun} `{name}`"));
        return Some(finding.suggest(meant, &[call.span]));
    };
    if let Some(target) = &linter.settings.target
        && !is_method
        && !is_optional()
        && !target.natives.functions.contains_key(&key)
    {
        let message = format!("{} has no function `{}`", target.title(), native.spelling);
        return Some(Finding::new(Lint::RemovedFunction, call.span, message));
    }
    let is_trusted = native.is_certain || linter.settings.natives_are_exact;
    let finding = is_trusted.then(|| wrong_count(call, qualified.is_some(), native))?;
    finding.filter(|_| !call.owner.as_ref().is_some_and(|owner| own_classes::includes(linter, owner)))
}

fn wrong_count(call: &Mention, is_qualified: bool, native: &Overloads) -> Option<Finding> {
    // `Class::name(...)` passes the object too, unless the method is static.
    let written = call.arguments.len();
    let without_object = written.saturating_sub(usize::from(is_qualified));
    if native.counts.iter().any(|counts| counts.contains(&written) || counts.contains(&without_object)) {
        return None;
    }
    let min = native.counts.iter().map(|counts| *counts.start()).min()?;
    let max = native.counts.iter().map(|counts| *counts.end()).max()?;
    let takes = match max {
        // The natives of this name accept different counts, so the message could not name the right one.
        _ if (min..=max).contains(&written) => return None,
        usize::MAX => format!("at least {}", plural(min, "argument")),
        _ if min == max => plural(min, "argument"),
        _ => format!("{min} to {max} arguments"),
    };
    let message = format!("`{}` takes {takes}, not {without_object}", native.spelling);
    let help = "the engine skips a call with the wrong number of arguments".to_owned();
    Some(Finding::new(Lint::ArgumentCount, call.span, message).help(help))
}

//! Calls and definitions, judged against the whole project and the engine.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use tscript::Dialect;
use tscript_grammar::TokenKind;

use super::natives::{Known, Names, Natives};
use super::project::{Project, Script};
use super::survey::{CallKind, CallSite, Definition};
use super::{Finding, Lint, Settings, Target, suggest};
use crate::notice::plural;

/// What the engines have only on some platforms or in some builds, and their tables therefore lack.
const OPTIONAL_NATIVES: &str = include_str!("optional_natives.txt");

pub(super) struct Judge<'p> {
    /// The natives, and over them what the scripts define.
    known: Natives,
    /// What the engine of `--target` has.
    target: Option<Natives>,
    engine_is_named: bool,
    optional: HashSet<String>,
    /// The first definition of each function.
    first: HashMap<String, (&'p Script, &'p Definition)>,
    /// By message, since a search of all names is slow.
    suggestions: RefCell<HashMap<String, Option<String>>>,
}

impl<'p> Judge<'p> {
    pub(super) fn new(project: &'p Project, settings: &Settings) -> Self {
        // Unless the user names the engine, what any engine has is given the benefit of the doubt.
        let dialects = settings.dialect.map_or(Dialect::ALL.to_vec(), |dialect| vec![dialect]);
        let mut judge = Self {
            known: Natives::of(&dialects),
            target: settings.target.map(|Target::T3d4| {
                let mut natives = Natives::default();
                natives.add_engine(Dialect::T3d4);
                natives
            }),
            engine_is_named: settings.dialect.is_some(),
            optional: OPTIONAL_NATIVES.split_whitespace().map(str::to_ascii_lowercase).collect(),
            first: HashMap::new(),
            suggestions: RefCell::default(),
        };
        for script in &project.scripts {
            judge.optional.extend(script.survey.optional_names.iter().map(|name| name.to_ascii_lowercase()));
            for definition in &script.survey.definitions {
                judge.known.entry(definition.namespace.is_some(), &definition.name).counts.clear();
                if definition.span.is_some() {
                    judge.first.entry(key(definition)).or_insert((script, definition));
                }
            }
        }
        judge
    }

    pub(super) fn findings(&self, script: &Script) -> Vec<Finding> {
        let calls = script.survey.calls.iter().filter_map(|call| self.call(call));
        let repeats = script.survey.definitions.iter().filter_map(|definition| self.repeat(script, definition));
        calls.chain(repeats).collect()
    }

    fn call(&self, call: &CallSite) -> Option<Finding> {
        let key = call.name.to_ascii_lowercase();
        let (names, lint, noun) = match call.kind {
            CallKind::Function => (&self.known.functions, Lint::UndefinedFunction, "function"),
            _ => (&self.known.methods, Lint::UndefinedMethod, "method"),
        };
        let is_optional = self.optional.contains(&key);
        let Some(known) = names.get(&key) else {
            let message = format!("nothing defines the {noun} `{}`", call.name);
            return (!is_optional).then(|| self.undefined(call, names, lint, message));
        };
        if let (CallKind::Function, Some(target)) = (&call.kind, &self.target)
            && !is_optional
            && !known.counts.is_empty()
            && !target.functions.contains_key(&key)
        {
            let message = format!("Torque3D 4 has no function `{}`", known.spelling);
            return Some(Finding::new(Lint::RemovedFunction, call.span, message));
        }
        // Many games changed their engine's natives, so those count only if the user names it.
        wrong_count(call, known).filter(|_| known.is_builtin || self.engine_is_named)
    }

    fn undefined(&self, call: &CallSite, names: &Names, lint: Lint, message: String) -> Finding {
        let search = || suggest(&call.name, "", names.values().map(|known| known.spelling.as_str()));
        let help = self.suggestions.borrow_mut().entry(message.clone()).or_insert_with(search).clone();
        Finding::new(lint, call.span, message).help(help)
    }

    fn repeat(&self, script: &Script, definition: &Definition) -> Option<Finding> {
        let span = definition.span?;
        let &(first_script, first) = self.first.get(&key(definition))?;
        // Which of two copies runs last makes no difference.
        if std::ptr::eq(first, definition)
            || !std::ptr::eq(first_script, script) && code(first_script, first).eq(code(script, definition))
        {
            return None;
        }
        let message = format!("`{}` is defined twice, and only the one that runs last counts", full_name(definition));
        let help = format!("the other definition is at {}", first_script.position(first.span?));
        Some(Finding::new(Lint::DuplicateFunction, span, message).help(help))
    }
}

fn wrong_count(call: &CallSite, known: &Known) -> Option<Finding> {
    // `Class::name(...)` passes the object too, unless the method is static.
    let object = usize::from(matches!(call.kind, CallKind::Namespace));
    let given = [call.arguments, call.arguments.saturating_sub(object)];
    if known.counts.iter().any(|counts| given.iter().any(|given| counts.contains(given))) {
        return None;
    }
    let min = known.counts.iter().map(|counts| *counts.start()).min()?;
    let max = known.counts.iter().map(|counts| *counts.end()).max()?;
    let takes = match max {
        // Natives of the same name disagree, so no one count can be named.
        _ if (min..=max).contains(&call.arguments) => return None,
        usize::MAX => format!("at least {}", plural(min, "argument")),
        _ if min == max => plural(min, "argument"),
        _ => format!("{min} to {max} arguments"),
    };
    let message = format!("`{}` takes {takes}, not {}", known.spelling, given[1]);
    let help = "the engine skips a call with the wrong number of arguments".to_owned();
    Some(Finding::new(Lint::ArgumentCount, call.span, message).help(help))
}

/// The tokens of a definition, without its comments.
fn code<'s>(script: &'s Script, definition: &Definition) -> impl Iterator<Item = &'s [u8]> {
    let text = script.source.get(definition.whole.start as usize..definition.whole.end as usize).unwrap_or_default();
    let tokens = tscript_grammar::tokens(text);
    tokens
        .filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment))
        .map(|token| token.text(text))
}

fn full_name(Definition { namespace, name, .. }: &Definition) -> String {
    namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}::{name}"))
}

fn key(definition: &Definition) -> String {
    let package = definition.package.as_deref().unwrap_or_default();
    format!("{package} {}", full_name(definition)).to_ascii_lowercase()
}

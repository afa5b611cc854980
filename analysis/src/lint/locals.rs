//! Local variables that are never assigned, and uses that break where locals are registers.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use tscript_engines::{LocalKind, Rules};

use super::{Finding, Lint, Linter, files};
use crate::index::{Dictionary, nearest};
use crate::summary::{Local, LocalScope};
use crate::{ExecPath, File};

pub(super) fn check(linter: &Linter, file: &File) -> Vec<Finding> {
    let target = linter.settings.target.as_ref();
    let target = target.filter(|target| Rules::of(target.engine).language.locals == LocalKind::Register);
    let mut findings = Vec::new();
    for scope in file.summary().scopes.iter().filter(|scope| !scope.is_damaged) {
        if let Some(title) = target.map(|target| target.title()) {
            findings.extend(scope.plain.iter().filter_map(|(name, local)| array_alias(scope, name, local, title)));
            findings.extend(eval_locals(scope, title));
            findings.extend(top_level_locals(scope, title));
        }
        findings.extend(unassigned_locals(linter, file, scope));
    }
    findings
}

fn unassigned_locals(linter: &Linter, file: &File, scope: &LocalScope) -> Vec<Finding> {
    let rules = linter.settings.engine.map(Rules::of);
    let shares_locals = rules.is_none_or(|rules| rules.language.locals == LocalKind::Named);
    let index = &linter.project.index;
    let visible = if scope.span.is_some() { &index.top_level_locals } else { &index.shared_locals };
    let is_assigned_elsewhere = |name: &str| {
        let in_other_file = scope.is_shared() && visible.contains(name);
        shares_locals && (in_other_file || scope.named_in_text.contains(name))
            || rules.is_none_or(|rules| !rules.text.next_token_is_global) && scope.token_names.contains(name)
    };
    // From this offset on, code that the linter cannot read may have assigned any local.
    let unknown_from = LazyCell::new(|| {
        let is_unknown =
            |path: &Option<ExecPath>| path.as_ref().is_none_or(|path| !files::is_in_project(linter, file, path));
        let unknown = scope.inclusions.iter().filter(|inclusion| shares_locals && is_unknown(&inclusion.path));
        unknown.map(|inclusion| inclusion.visible_from).min()
    });
    let mut findings = Vec::new();
    for (is_array, locals) in [(false, &scope.plain), (true, &scope.arrays)] {
        let assigned = LazyCell::new(|| Dictionary::of(locals.keys().filter(|name| locals[*name].is_assigned)));
        for (name, local) in locals {
            if local.is_assigned || may_be_assigned(scope, name, is_array) || is_assigned_elsewhere(name) {
                continue;
            }
            let meant = nearest(name, assigned.candidates(name).iter()).and_then(|meant| locals.get(meant));
            let may_be_filled = || unknown_from.is_some_and(|from| local.reads.iter().any(|read| read.start >= from));
            // A name that is so like another is a typo, whatever other code runs.
            if meant.is_some() || !may_be_filled() {
                let message = format!("`%{}` is never assigned, so it is always empty", local.spelling);
                let meant = meant.map(|meant| format!("%{}", meant.spelling));
                findings.push(Finding::new(Lint::UnassignedLocal, local.first, message).suggest(meant, &local.reads));
            }
        }
    }
    findings
}

/// Returns whether a local may be assigned under another spelling. An array element is just a longer name, so `%a[1]`
/// and `%a1` are the same variable.
fn may_be_assigned(scope: &LocalScope, name: &str, is_array: bool) -> bool {
    let has_longer = |locals: &BTreeMap<String, Local>| {
        let mut longer = locals.range(name.to_owned()..).take_while(|(other, _)| other.starts_with(name));
        longer.any(|(_, local)| local.is_assigned)
    };
    stems(scope, name).any(|(_, array)| array.is_assigned)
        || is_array && (has_longer(&scope.plain) || has_longer(&scope.arrays))
}

/// Returns each array of which `name` could be an element, as a pair of that element's index and the array.
fn stems<'s>(scope: &'s LocalScope, name: &'s str) -> impl Iterator<Item = (&'s str, &'s Local)> {
    (1..name.len()).filter_map(|end| Some((name.get(end..)?, scope.arrays.get(name.get(..end)?)?)))
}

fn array_alias(scope: &LocalScope, name: &str, local: &Local, target: &str) -> Option<Finding> {
    let is_number = |index: &str| index.split('_').all(|part| part.parse::<u32>().is_ok());
    let (index, array) = stems(scope, name).find(|(index, array)| {
        // Unless the source has that very element, one side must depend on the other for its value.
        let depends = local.is_assigned != array.is_assigned;
        scope.literal_elements.contains(name) || depends && is_number(index)
    })?;
    let (plain, array) = (&local.spelling, &array.spelling);
    let message = format!("in {target}, `%{plain}` and `%{array}[{index}]` are different variables");
    Some(Finding::new(Lint::LocalArrayAlias, local.first, message).help("use one spelling throughout".to_owned()))
}

fn eval_locals(scope: &LocalScope, target: &str) -> impl Iterator<Item = Finding> {
    let mut reported = HashSet::new();
    scope.in_literals.iter().filter(|_| scope.calls_eval).filter_map(move |(name, span)| {
        let local = scope.plain.get(name).filter(|_| reported.insert(name))?;
        let message = format!("in {target}, `eval` cannot see the local `%{}`", local.spelling);
        let help = "join its value into the text, or use `call` or `setFieldValue`".to_owned();
        Some(Finding::new(Lint::EvalLocal, *span, message).help(help))
    })
}

fn top_level_locals(scope: &LocalScope, target: &str) -> impl Iterator<Item = Finding> {
    scope.all().filter(|_| scope.span.is_none()).map(move |(_, local)| {
        let message = format!("{target} does not allow the local `%{}` outside a function", local.spelling);
        let help = "use a global, or move this code into a function".to_owned();
        Finding::new(Lint::TopLevelLocal, local.first, message).help(help)
    })
}

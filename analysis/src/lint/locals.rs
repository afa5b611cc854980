//! Local variables that are never assigned, and uses that break where locals are registers.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use tscript_engines::{LocalKind, Rules};

use super::suggest::Dictionary;
use super::{Finding, Lint, Linter};
use crate::File;
use crate::summary::{Local, LocalScope};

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
        let is_assigned_elsewhere = |name: &str| scope.is_shared() && linter.project.index.shared_locals.contains(name);
        let assigned = LazyCell::new(|| {
            Dictionary::of(scope.all().filter(|(_, local)| local.is_assigned).map(|(_, local)| local.spelling.as_str()))
        });
        for (is_array, locals) in [(false, &scope.plain), (true, &scope.arrays)] {
            for (name, local) in locals {
                if !local.is_assigned && !may_be_assigned(scope, name, is_array) && !is_assigned_elsewhere(name) {
                    findings.push(unassigned(local, &assigned));
                }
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
    scope.named_in_text.contains(name)
        || stems(scope, name).any(|(_, array)| array.is_assigned)
        || is_array && (has_longer(&scope.plain) || has_longer(&scope.arrays))
}

/// Returns each array of which `name` could be an element, as a pair of that element's index and the array.
fn stems<'s>(scope: &'s LocalScope, name: &'s str) -> impl Iterator<Item = (&'s str, &'s Local)> {
    (1..name.len()).filter_map(|end| Some((name.get(end..)?, scope.arrays.get(name.get(..end)?)?)))
}

fn unassigned(local: &Local, assigned: &Dictionary) -> Finding {
    let help = assigned.suggest(&local.spelling, "%");
    let message = format!("`%{}` is never assigned, so it is always empty", local.spelling);
    Finding::new(Lint::UnassignedLocal, local.first, message).help(help)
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

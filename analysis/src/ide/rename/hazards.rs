//! The ways in which a script can reach a name other than by an occurrence that is understood.

use std::collections::{HashMap, HashSet};

use super::search::Search;
use super::{Refusal, refuse};
use crate::ide::occurrences::{Form, Kind, Role, Side, Site, TOP_LEVEL};
use crate::ide::{Ide, key, strip_prefix};

/// Returns whether a global is named like those that engines bind, or that games save between runs.
pub(super) fn is_engine_global(name: &str) -> bool {
    let prefixes = ["pref::", "con::", "sim::", "game::arg", "mv", "instantGroup", "thisControl", "typeMasks::"];
    prefixes.iter().any(|prefix| strip_prefix(name, prefix).is_some())
}

/// Returns whether the engines look up an object of this name, which scripts make.
pub(super) fn is_engine_object(name: &str) -> bool {
    let names = ["canvas", "missiongroup", "missioncleanup", "serverconnection", "defaultcursor", "rootgroup"];
    // A control finds its default profile by a name that is made from its class.
    names.contains(&&*key(name)) || strip_prefix(name, "Gui").is_some_and(|rest| key(rest).ends_with("profile"))
}

/// Refuses if anything but `sites` may reach the name of `site`.
pub(super) fn check<'a>(ide: &Ide<'a>, site: Site<'a>, kind: Kind, sites: &[Site<'a>]) -> Result<(), Refusal> {
    let shown = site.written_name();
    let name = site.name();
    let command = [Side::Server, Side::Client].into_iter().find_map(|side| strip_prefix(&name, side.prefix()));
    let command = command.filter(|_| kind == Kind::Function);
    if let Some(word) = doubtful_word(ide, site, kind, command) {
        return refuse(format!("`{}` at {} may stand for `{shown}`, or be only text.", word.name(), word.position()));
    }
    let is_event = matches!(name.as_bytes(), [b'o' | b'O', b'n', b'A'..=b'Z', ..]);
    let may_be_called = command.is_some() || is_event && matches!(kind, Kind::Function | Kind::Method);
    if (kind == Kind::Global || may_be_called) && sites.iter().all(|own| own.role != Role::Read) {
        return refuse(format!("No script uses `{shown}`, so the engine may."));
    }
    check_elements(ide, site, kind, sites, &site.name())?;
    if kind == Kind::Local {
        check_shared_local(ide, site, &site.name())?;
    }
    let scope = site.enclosing().filter(|_| kind == Kind::Local).map(|scope| scope.span);
    let files = ide.project.files().filter(|file| scope.is_none() || std::ptr::eq(*file, site.file));
    files.into_iter().try_for_each(|file| Search { file, kind, name: key(&site.name()), shown: &shown }.run(scope))
}

/// Refuses a new name that another spelling of a variable or a field may already reach.
pub(super) fn check_new_name<'a>(
    ide: &Ide<'a>,
    site: Site<'a>,
    kind: Kind,
    sites: &[Site<'a>],
    new: &str,
) -> Result<(), Refusal> {
    if kind == Kind::Local {
        check_shared_local(ide, site, new)?;
    }
    check_elements(ide, site, kind, sites, new)
}

/// Returns a bare word or a literal that spells the name or its command, in a place that does not say what it means.
fn doubtful_word<'a>(ide: &Ide<'a>, site: Site<'a>, kind: Kind, command: Option<&str>) -> Option<Site<'a>> {
    let name = site.name();
    let all: Vec<_> = ide.project.occurrences_of(&name).collect();
    let is_only_meaning = !all
        .iter()
        .any(|other| other.role == Role::Declaration && other.kind != Kind::Local && ide.kind_of(*other) != Some(kind));
    let holds_object = |word: Site<'a>| {
        let field = word.to(word.id.checked_sub(1)?).filter(|field| field.assigned() == Some(word))?;
        ide.catalog.class_held_by(ide.native_field(&ide.type_of(field.receiver()?)?, &field.name())?)
    };
    let is_doubtful = |word: &Site<'a>| match (kind, word.form) {
        (Kind::Local, _) => std::ptr::eq(word.file, site.file) && word.scope == site.scope,
        // A bare word that spells an object or a package is how scripts name it. One that spells a function may as
        // well be an animation or a state.
        (Kind::Namespace | Kind::Package, Form::Plain) => !is_only_meaning,
        (Kind::Namespace, _) => holds_object(*word).is_none(),
        _ => true,
    };
    let commands = command.into_iter().flat_map(|command| ide.project.occurrences_of(command));
    all.iter().copied().chain(commands).filter(|word| word.kind == Kind::Word).find(is_doubtful)
}

/// Refuses if an array's element may be spelled as a longer name: `$a[1]` and `$a1` are one variable.
fn check_elements<'a>(
    ide: &Ide<'a>,
    site: Site<'a>,
    kind: Kind,
    sites: &[Site<'a>],
    name: &str,
) -> Result<(), Refusal> {
    if !matches!(kind, Kind::Local | Kind::Global | Kind::Field) {
        return Ok(());
    }
    let is_array = sites.iter().any(|own| own.form == Form::Indexed);
    let files = ide.project.files().filter(|file| kind != Kind::Local || std::ptr::eq(*file, site.file));
    let mut others = files.flat_map(Site::all).filter(|other| other.kind == kind && !other.is_named(&site.name()));
    // An index of text could be anything, but most are numbers, and `%itemCount` is seldom meant as `%item["Count"]`.
    let mut known = HashMap::new();
    let mut is_element = |long: &str, stem: &str| {
        strip_prefix(long, stem).is_some_and(|index| {
            let literals = known.entry(key(stem)).or_insert_with(|| literal_indices(ide, stem));
            let first = index.split('_').next().unwrap_or_default();
            index.starts_with(|c: char| c.is_ascii_digit())
                || [index, first].iter().any(|own| literals.contains(&key(own)))
        })
    };
    let alias = others.find(|other| {
        (kind != Kind::Local || other.scope == site.scope)
            && (is_array && is_element(&other.name(), name)
                || other.form == Form::Indexed && is_element(name, &other.name()))
    });
    alias.map_or(Ok(()), |other| {
        let (own, position) = (format!("{}{name}", kind.sigil()), other.position());
        refuse(format!(
            "`{}` at {position} may be the same as `{own}`, since an index is part of a name.",
            other.written_name()
        ))
    })
}

/// Returns the words that scripts give an array as its first index, in lower case.
fn literal_indices(ide: &Ide, array: &str) -> HashSet<String> {
    let elements = ide.project.occurrences_of(array).filter(|element| element.form == Form::Indexed);
    let indices = elements.filter_map(|element| element.to(element.id + 1)).filter(|index| index.kind == Kind::Word);
    indices.map(|index| key(&index.name())).collect()
}

/// Refuses a local that `exec` may share: a file's top level sees the locals of the code that runs it.
fn check_shared_local<'a>(ide: &Ide<'a>, site: Site<'a>, name: &str) -> Result<(), Refusal> {
    let runs_files = |local: Site| {
        Site::named(local.file, "exec").any(|call| call.kind == Kind::Function && call.scope == local.scope)
    };
    let is_linked = |other: &Site| {
        let is_elsewhere = other.kind == Kind::Local && !std::ptr::eq(other.file, site.file);
        is_elsewhere && (site.scope == TOP_LEVEL && runs_files(*other) || other.scope == TOP_LEVEL && runs_files(site))
    };
    if site.scope != TOP_LEVEL && !runs_files(site) {
        return Ok(());
    }
    ide.project.occurrences_of(name).find(is_linked).map_or(Ok(()), |other| {
        refuse(format!("`%{name}` at {} may be the same variable, since `exec` shares locals.", other.position()))
    })
}

//! The ways in which a script can reach a name other than by an occurrence that is understood.

use std::collections::HashSet;

use tscript_grammar::ast::Span;
use tscript_grammar::{Token, TokenKind, tokens};

use super::{Refusal, refuse};
use crate::File;
use crate::ide::occurrences::{Form, Kind, Role, Site, TOP_LEVEL, naming};
use crate::ide::{Ide, key, strip_prefix};

/// The shortest piece of a name that counts as building that name. Shorter pieces occur in every script.
const MIN_PIECE: usize = 3;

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
    if let Some(word) = sites.iter().find(|own| own.kind == Kind::Word && !is_surely_name(ide, **own, kind)) {
        return refuse(format!("`{shown}` at {} may be this name, or only text.", word.position()));
    }
    let is_used = sites.iter().any(|own| own.role == Role::Read);
    let is_event = matches!(site.name().as_bytes(), [b'o' | b'O', b'n', b'A'..=b'Z', ..]);
    if !is_used && (kind == Kind::Global || is_event && matches!(kind, Kind::Function | Kind::Method)) {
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

/// Returns whether a word that spells the name stands for it.
fn is_surely_name<'a>(ide: &Ide<'a>, word: Site<'a>, kind: Kind) -> bool {
    if word.form == Form::Plain {
        // Scripts quote their text, so a bare word is a name. It must be the only thing of that name.
        let kinds = ide.project.occurrences_of(&word.name()).collect::<Vec<_>>();
        let is_other = |other: &Site| {
            other.role == Role::Declaration && other.kind != Kind::Local && ide.kind_of(*other) != Some(kind)
        };
        return !kinds.iter().any(is_other);
    }
    let holds_object = || {
        let field = word
            .to(word.id.checked_sub(1)?)
            .filter(|field| field.kind == Kind::Field && field.assigned() == Some(word))?;
        ide.catalog.class_held_by(ide.native_field(&ide.type_of(field.receiver()?)?, &field.name())?)
    };
    kind == Kind::Namespace && holds_object().is_some()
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
    let is_element = |long: &str, stem: &str| {
        strip_prefix(long, stem)
            .is_some_and(|index| index.starts_with(|c: char| c.is_ascii_digit()) || has_index(ide, stem, index))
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

/// Returns whether some script gives an array a literal first index with which `index` starts.
fn has_index(ide: &Ide, array: &str, index: &str) -> bool {
    let mut elements = ide.project.occurrences_of(array).filter(|element| element.form == Form::Indexed);
    let first = index.split('_').next().unwrap_or_default();
    elements.any(|element| {
        element
            .to(element.id + 1)
            .is_some_and(|own| own.kind == Kind::Word && (own.is_named(first) || own.is_named(index)))
    })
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

/// A search of one file's tokens for a name.
struct Search<'s> {
    file: &'s File,
    kind: Kind,
    /// The name in lower case.
    name: String,
    shown: &'s str,
}

impl Search<'_> {
    /// Searches the whole file, or one span of it.
    fn run(&self, within: Option<Span>) -> Result<(), Refusal> {
        let text = self.file.text().unwrap_or_default();
        // A local in embedded code has a scope of its own, but `eval` may share it with the function.
        let known = Site::named(self.file, &self.name).filter(|own| own.kind != Kind::Word || own.form == Form::Plain);
        let known: HashSet<_> = known.map(|own| own.span.start).collect();
        let is_code = |token: &Token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment);
        let is_within = |token: &Token| within.is_none_or(|span| (span.start..span.end).contains(&token.span.start));
        let all: Vec<_> = tokens(text).filter(is_code).filter(is_within).collect();
        let mut callees: Vec<&[u8]> = Vec::new();
        for (at, token) in all.iter().enumerate() {
            let neighbour = |at: Option<usize>| at.and_then(|at| all.get(at)).map_or(&[][..], |own| own.text(text));
            let (before, after) = (neighbour(at.checked_sub(1)), neighbour(Some(at + 1)));
            let (shown, position) = (self.shown, || self.file.position(token.span));
            match (token.kind, token.text(text)) {
                (TokenKind::Symbol, b"(") => callees.push(before),
                (TokenKind::Symbol, b")") => _ = callees.pop(),
                (TokenKind::Symbol, b";") => callees.clear(),
                (TokenKind::Text, [_, contents @ .., _]) => {
                    let callee = callees.last().and_then(|callee| str::from_utf8(callee).ok());
                    let contents = contents.to_ascii_lowercase();
                    let is_known =
                        |at: usize| self.kind != Kind::Local && known.contains(&(token.span.start + 1 + at as u32));
                    if callee.is_some_and(naming::is_message) {
                    } else if self.is_named_in(&contents, is_known) {
                        return refuse(format!("The text at {} may refer to `{shown}`.", position()));
                    } else if self.is_built_from(&contents, before == b"@", after == b"@") {
                        return refuse(format!("The text at {} may be joined into the name `{shown}`.", position()));
                    }
                }
                (TokenKind::Word, word)
                    if self.is_built_from(&word.to_ascii_lowercase(), before == b"@", after == b"@")
                        && before != b"."
                        && after != b"(" =>
                {
                    return refuse(format!("The word at {} may be joined into the name `{shown}`.", position()));
                }
                (_, written) if !self.file.errors().is_empty() => {
                    let written = written.to_ascii_lowercase();
                    if self.whole_words(&written).any(|at| !known.contains(&(token.span.start + at as u32))) {
                        return refuse(format!("A syntax error hides what `{shown}` means at {}.", position()));
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the offsets at which lower-case text has the name, with its `%` or `$` if it is a variable's.
    fn whole_words<'t>(&'t self, text: &'t [u8]) -> impl Iterator<Item = usize> + 't {
        memchr::memmem::find_iter(text, &self.name).filter(|&at| {
            let (before, after) = (&text[..at], &text[at + self.name.len()..]);
            let starts = match self.kind.sigil() {
                "" => !before.last().is_some_and(|byte| is_name_byte(byte) || b"%$".contains(byte)),
                sigil => before.ends_with(sigil.as_bytes()) && !after.starts_with(b"::"),
            };
            starts && !after.first().is_some_and(is_name_byte)
        })
    }

    /// Returns whether the lower-case contents of a literal use the name as code would, or match it as a pattern.
    fn is_named_in(&self, contents: &[u8], is_known: impl Fn(usize) -> bool) -> bool {
        let is_variable = !self.kind.sigil().is_empty();
        // `nextToken` and `getVariable` take a variable's name without its sigil.
        let is_whole = contents == self.name.as_bytes() && !is_known(0) && self.kind != Kind::Namespace;
        let pattern = contents.strip_prefix(b"$").unwrap_or(contents).strip_suffix(b"*");
        let is_matched = self.kind == Kind::Global
            && pattern.is_some_and(|stem| !stem.is_empty() && self.name.as_bytes().starts_with(stem));
        let is_used = |at: usize| {
            let (before, after) = (&contents[..at], &contents[at + self.name.len()..]);
            let is_call = after.trim_ascii_start().starts_with(b"(");
            let is_owner = matches!(after, [b'.', b'a'..=b'z', ..] | [b':', b':', ..] | [b'-', b'>' | b'-', ..]);
            let is_argument = before.trim_ascii_end().ends_with(b"(") && after.trim_ascii_start().starts_with(b")");
            let is_listed = before.ends_with(b"/") || after.starts_with(b"/");
            match self.kind {
                Kind::Function | Kind::Method => is_call,
                Kind::Field => before.ends_with(b".") && !contents.contains(&b'/'),
                Kind::Child => before.ends_with(b"->"),
                // A path of objects, such as "MissionGroup/Teams", has no dot, unlike the path of a file.
                _ => {
                    is_variable
                        || is_owner && !contents.contains(&b'/')
                        || is_argument
                        || is_listed && !contents.contains(&b'.')
                }
            }
        };
        is_whole || is_matched || self.whole_words(contents).any(|at| !is_known(at) && is_used(at))
    }

    /// Returns whether lower-case text, with something joined before or after it, may be the start or the end of the name.
    fn is_built_from(&self, text: &[u8], is_joined_before: bool, is_joined_after: bool) -> bool {
        let is_part = |byte: &&u8| is_name_byte(byte) || self.kind == Kind::Global && **byte == b':';
        let (name, sigil) = (self.name.as_bytes(), self.kind.sigil().as_bytes());
        let (rest, last) = text.split_at(text.len() - text.iter().rev().take_while(is_part).count());
        let first = &text[..text.iter().take_while(is_part).count()];
        let is_piece = |piece: &[u8]| (MIN_PIECE..name.len()).contains(&piece.len());
        let is_prose = rest.contains(&b'/') || rest.ends_with(b" ") && !rest.contains(&b';') && !rest.contains(&b'(');
        let starts = is_joined_after && is_piece(last) && name.starts_with(last) && rest.ends_with(sigil) && !is_prose;
        let is_suffix = matches!(text[first.len()..], [] | [b'(' | b'.', ..]);
        starts || is_joined_before && sigil.is_empty() && is_piece(first) && name.ends_with(first) && is_suffix
    }
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

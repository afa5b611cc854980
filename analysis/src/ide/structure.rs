//! The outline of a file, the ranges that an editor can fold, and the search for a symbol in the project.

use std::collections::HashSet;

use tscript_grammar::ast::Span;
use tscript_grammar::{TokenKind, tokens};

use super::declarations::Table;
use super::occurrences::{Kind, Role, Site, TOP_LEVEL};
use super::signature::Prototype;
use super::{Category, Ide, Location, Match, key, offers};
use crate::File;

/// The deepest nesting of an outline. Deeper items are listed at this depth, since editors walk the tree recursively.
const MAX_DEPTH: usize = 48;
const MAX_PROJECT_SYMBOLS: usize = 256;

/// A package, a function, an object, or the first top-level assignment of a global.
#[derive(Debug)]
pub struct OutlineItem {
    /// The name. An object without one goes by its class.
    pub name: String,
    /// A function's parameters, or an object's class.
    pub detail: String,
    /// What the item is.
    pub category: Category,
    /// The whole item.
    pub span: Span,
    /// The name, which is inside `span`.
    pub name_span: Span,
    /// The items inside this one.
    pub children: Vec<OutlineItem>,
}

/// Returns the items of a file as a tree, in order.
pub fn outline(file: &File) -> Vec<OutlineItem> {
    let item = |site: Site, name: String, detail: String, whole: Span| {
        let name_span = site.written_span();
        let span = Span { start: whole.start.min(name_span.start), end: whole.end.max(name_span.end) };
        OutlineItem { name, detail, category: offers::category(site), span, name_span, children: Vec::new() }
    };
    let found = file.occurrences();
    let packages = found.packages.iter().filter_map(|(id, span)| {
        Site::new(file, *id).map(|site| item(site, site.written_name(), String::new(), *span))
    });
    let functions = found.scopes.iter().filter_map(|scope| {
        let header = Site::new(file, scope.name?)?;
        let parameters = Prototype::of_script(header).parameters.join(", ");
        Some(item(header, header.full_name(), format!("({parameters})"), scope.span))
    });
    let objects = found.objects.iter().filter_map(|object| {
        let class = Site::new(file, object.class)?;
        match object.name.or(object.internal_name).and_then(|id| class.to(id)) {
            Some(name) => Some(item(name, name.written_name(), class.name().into_owned(), object.span)),
            None if class.scope != TOP_LEVEL || class.name().is_empty() => None,
            None => Some(OutlineItem {
                category: Category::Object,
                ..item(class, class.written_name(), String::new(), object.span)
            }),
        }
    });
    let mut seen = HashSet::new();
    let globals = Site::all(file)
        .filter(|site| (site.kind, site.role, site.scope) == (Kind::Global, Role::Write, TOP_LEVEL))
        .filter(|site| seen.insert(key(&site.name())))
        .map(|site| item(site, site.written_name(), String::new(), site.span));
    let mut items: Vec<_> = packages.chain(functions).chain(objects).chain(globals).collect();
    items.sort_by_key(|item| (item.span.start, std::cmp::Reverse(item.span.end)));
    nest(&mut items.into_iter().peekable(), u32::MAX, 0)
}

/// Takes the items that end by `end`, each with those inside it.
fn nest(
    items: &mut std::iter::Peekable<impl Iterator<Item = OutlineItem>>,
    end: u32,
    depth: usize,
) -> Vec<OutlineItem> {
    let mut level = Vec::new();
    while let Some(mut item) = items.next_if(|item| item.span.end <= end) {
        if depth < MAX_DEPTH {
            item.children = nest(items, item.span.end, depth + 1);
        }
        level.push(item);
    }
    level
}

/// A range of lines that an editor can hide, all but the first. Lines count from 1.
#[derive(Debug, PartialEq, Eq)]
pub struct Fold {
    /// The line that stays visible.
    pub first: u32,
    /// The last line that is hidden.
    pub last: u32,
    /// What the lines hold.
    pub kind: FoldKind,
}

/// The kinds of [`Fold`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// What is between two braces. The line of the closing brace stays visible.
    Block,
    /// A block comment, or a run of lines that hold only comments.
    Comment,
}

/// Returns the folds of a file, in the order of their first lines.
pub fn folds(file: &File) -> Vec<Fold> {
    let text = file.text().unwrap_or_default();
    let (mut folds, mut open) = (Vec::<Fold>::new(), Vec::new());
    let (mut last_code_line, mut comment) = (0, None::<usize>);
    for token in tokens(text) {
        let (first, last) = (file.line(token.span), file.line(Span { start: token.span.end - 1, ..token.span }));
        if matches!(token.kind, TokenKind::Comment | TokenKind::DocComment) {
            match comment.and_then(|at| folds.get_mut(at)).filter(|run| run.last + 1 == first) {
                Some(run) => run.last = last,
                None => {
                    comment = (first != last_code_line).then_some(folds.len());
                    folds.push(Fold { first, last, kind: FoldKind::Comment });
                }
            }
            continue;
        }
        match token.text(text) {
            // Torque's style puts a brace on a line of its own, so the fold starts at the header above the brace.
            b"{" => open.push(if last_code_line + 1 == first { last_code_line.max(1) } else { first }),
            b"}" => folds.extend(open.pop().map(|start| Fold { first: start, last: first - 1, kind: FoldKind::Block })),
            _ => {}
        }
        (last_code_line, comment) = (last, None);
    }
    folds.retain(|fold| fold.first < fold.last);
    folds.sort_by_key(|fold| fold.first);
    folds
}

/// A function, an object, a package or a global that the project defines.
#[derive(Debug)]
pub struct ProjectSymbol<'a> {
    /// The name, with any namespace or `$`.
    pub name: String,
    /// The package of a function, or the class of an object.
    pub container: Option<String>,
    /// What the name stands for.
    pub category: Category,
    /// Where the name is defined.
    pub location: Location<'a>,
}

impl<'a> Ide<'a> {
    /// Returns the definitions whose names have the letters of `query` in order, the best matches first.
    pub fn search(&self, query: &str) -> Vec<ProjectSymbol<'a>> {
        let (project, query) = (self.project, query.trim());
        let mut found = Vec::new();
        for table in [Table::Functions, Table::Methods, Table::Objects, Table::Packages, Table::Globals] {
            for (name, _) in project.firsts(table, |_| true) {
                for site in project.declared(table, name).take(if table == Table::Globals { 1 } else { usize::MAX }) {
                    let full = format!("{}{}", site.kind.sigil(), site.full_name());
                    let quality = [Match::of(name, query), Match::of(&full, query)].into_iter().flatten().min();
                    found.extend(quality.map(|quality| (quality, full, site)));
                }
            }
        }
        found.sort_by(|(a, a_name, a_site), (b, b_name, b_site)| {
            (a, a_name, a_site.file.path(), a_site.id).cmp(&(b, b_name, b_site.file.path(), b_site.id))
        });
        let symbol = |(_, name, site): (Match, String, Site<'a>)| {
            let container = if site.kind == Kind::Object { site.receiver() } else { site.package() };
            let container = container.map(|container| container.name().into_owned());
            ProjectSymbol { name, container, category: offers::category(site), location: site.location() }
        };
        found.into_iter().take(MAX_PROJECT_SYMBOLS).map(symbol).collect()
    }
}

//! The local variables of one function, or of the top level of a file.

use std::collections::{BTreeMap, BTreeSet};

use tscript_grammar::ast::{Call, Callee, Element, Expr, ExprKind, Name, Span};
use tscript_grammar::{TokenKind, lossy_text, tokens};

use super::constants;
use crate::ExecPath;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

#[derive(Debug)]
pub(crate) struct Local {
    pub(crate) spelling: String,
    /// The first use.
    pub(crate) first: Span,
    pub(crate) is_assigned: bool,
    /// Every use, if the local is never assigned.
    pub(crate) reads: Vec<Span>,
}

/// A call that runs other code with the locals of its scope.
#[derive(Debug)]
pub(crate) struct Inclusion {
    /// The offset from which the scope's code can run after the call.
    pub(crate) visible_from: u32,
    /// The file that runs, or `None` if the code is known only at run time.
    pub(crate) path: Option<ExecPath>,
}

/// The locals of one scope. Every name is in lower case and has no `%`.
#[derive(Debug, Default)]
pub(crate) struct LocalScope {
    /// The function, or `None` for the top level.
    pub(crate) span: Option<Span>,
    pub(crate) plain: BTreeMap<String, Local>,
    pub(crate) arrays: BTreeMap<String, Local>,
    /// The whole names, such as `a1_2`, of the elements whose indices are literals.
    pub(crate) literal_elements: BTreeSet<String>,
    /// The names that `eval` may assign.
    pub(crate) named_in_text: BTreeSet<String>,
    /// The names that `nextToken` may assign.
    pub(crate) token_names: BTreeSet<String>,
    /// Each `%name` in a literal, which may reach `eval`, with the span of the literal.
    pub(crate) in_literals: Vec<(String, Span)>,
    pub(crate) calls_eval: bool,
    calls_exec: bool,
    /// The calls of `exec`, and those of `eval` that may assign a local which no literal names.
    pub(crate) inclusions: Vec<Inclusion>,
    /// The start of the outermost loop around the code that is being visited.
    pub(super) loop_start: Option<u32>,
    /// Whether a syntax error may have hidden some of the scope's code.
    pub(crate) is_damaged: bool,
}

impl LocalScope {
    pub(super) fn of_function(span: Span, is_damaged: bool) -> Self {
        Self { span: Some(span), is_damaged, ..Self::default() }
    }

    /// Returns whether other files can see these locals. A file shares its top-level locals with the caller of `exec`.
    pub(crate) fn is_shared(&self) -> bool {
        self.span.is_none() || self.calls_exec
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (&String, &Local)> {
        self.plain.iter().chain(&self.arrays)
    }

    /// Returns the names that this scope may assign for other files. A damaged scope may assign any that it uses.
    pub(crate) fn shared_assignments(&self) -> impl Iterator<Item = &String> {
        let assigned = self.all().filter(|(_, local)| self.is_shared() && (local.is_assigned || self.is_damaged));
        assigned.map(|(name, _)| name)
    }

    pub(super) fn add_variable(&mut self, name: &Name, access: Access) {
        add(&mut self.plain, name, access);
    }

    pub(super) fn add_element(&mut self, element: &Element, access: Access) {
        add(&mut self.arrays, &element.array.name, access);
        self.literal_elements.extend(whole_name(element));
    }

    pub(super) fn add_call(&mut self, call: &Call, span: Span) {
        if call.callee != Callee::Function {
            return;
        }
        let visible_from = self.loop_start.unwrap_or(span.end);
        let code = call.arguments.first();
        if call.name.text.eq_ignore_ascii_case("eval") {
            self.calls_eval = true;
            self.inclusions
                .extend(code.is_some_and(may_name_any_local).then_some(Inclusion { visible_from, path: None }));
        }
        if call.name.text.eq_ignore_ascii_case("exec") {
            self.calls_exec = true;
            let path = code.and_then(constants::text).map(|path| ExecPath::new(&path));
            self.inclusions.push(Inclusion { visible_from, path });
        }
        if call.name.text.eq_ignore_ascii_case("nextToken") {
            self.token_names.extend(match call.arguments.get(1).map(|name| &name.kind) {
                Some(ExprKind::Text(name)) => Some(lossy_text(name).to_ascii_lowercase()),
                Some(ExprKind::Word(name)) => Some(name.to_ascii_lowercase()),
                _ => None,
            });
        }
    }

    pub(super) fn add_literal(&mut self, text: &[u8], span: Span) {
        if !text.contains(&b'%') {
            return;
        }
        for token in tokens(text).filter(|token| token.kind == TokenKind::Variable) {
            if let [b'%', name @ ..] = token.text(text) {
                let name = lossy_text(name).to_ascii_lowercase();
                self.named_in_text.insert(name.clone());
                self.in_literals.push((name, span));
            }
        }
    }
}

fn add(locals: &mut BTreeMap<String, Local>, name: &Name, access: Access) {
    let new = || Local { spelling: name.text.to_string(), first: name.span, is_assigned: false, reads: Vec::new() };
    let local = locals.entry(name.text.to_ascii_lowercase()).or_insert_with(new);
    local.is_assigned |= access == Access::Write;
    if local.is_assigned {
        local.reads = Vec::new();
    } else {
        local.reads.push(name.span);
    }
}

/// Returns whether code for `eval` starts with computed text that is not a callee or an object, or computes the end of
/// a local's name.
fn may_name_any_local(code: &Expr) -> bool {
    let ExprKind::Chain(chain) = &code.kind else { return !matches!(code.kind, ExprKind::Text(_)) };
    let ends_in_local = |piece: &Expr| {
        let ExprKind::Text(text) = &piece.kind else { return false };
        text.iter().rfind(|byte| !byte.is_ascii_alphanumeric() && **byte != b'_') == Some(&b'%')
    };
    let second = chain.rest.first().map(|(_, piece)| &piece.kind);
    let continues_name =
        matches!(second, Some(ExprKind::Text(text)) if matches!(text.first(), Some(b'(' | b'.' | b':')));
    let mut pieces = std::iter::once(&chain.first).chain(chain.rest.iter().map(|(_, piece)| piece));
    !matches!(chain.first.kind, ExprKind::Text(_)) && !continues_name || pieces.any(ends_in_local)
}

/// Returns the lower-case name of an element whose indices are all literals.
fn whole_name(element: &Element) -> Option<String> {
    let index = |index: &Expr| match &index.kind {
        ExprKind::Decimal(number) => Some(number.to_string()),
        ExprKind::Text(text) => Some(lossy_text(text).into_owned()),
        ExprKind::Word(word) => Some(word.to_string()),
        _ => None,
    };
    let indices: Vec<_> = element.indices.iter().map(index).collect::<Option<_>>()?;
    Some(format!("{}{}", element.array.name.text, indices.join("_")).to_ascii_lowercase())
}

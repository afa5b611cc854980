//! Builds the tree of a script that has syntax errors.
//!
//! The grammar recovers from an error within a statement, but one unbalanced brace shifts all the
//! code after it into or out of a function or a package. So a script with errors is parsed again,
//! in sections. `outline` finds the sections from keywords, brackets and indentation, and `section`
//! runs the grammar on each in isolation. Indentation matters only next to an error.

mod damage;
mod outline;
mod section;

pub(crate) use damage::Damage;

use crate::ast::{Block, Span, Stmt, StmtKind};
use crate::layout::Layout;
use crate::reader::Reader;
use crate::{Options, TokenKind};
use outline::{Package, Part};

/// Returns the statements of `source`, and the spans that contain its errors.
pub(crate) fn recover(source: &[u8], options: Options) -> (Block<'_>, Vec<Span>) {
    let reader = Reader::including_nuls(source, options);
    let layout = Layout::new(reader.readable());
    let mut recovery = Recovery { reader, layout: &layout, damaged: Vec::new(), too_deep_count: 0 };
    let mut statements = Vec::new();
    for part in outline::parts(&layout) {
        match part {
            Part::Code(section) => statements.extend(recovery.section(section)),
            Part::Package(package) => statements.push(recovery.package(package)),
        }
    }
    (statements, recovery.damaged)
}

struct Recovery<'l, 's> {
    reader: Reader<'s>,
    layout: &'l Layout<'s>,
    damaged: Vec<Span>,
    /// The number of statements so far that nested too deeply for pest to match.
    too_deep_count: usize,
}

impl<'s> Recovery<'_, 's> {
    fn package(&mut self, Package { header, sections, end, is_well_formed }: Package) -> Stmt<'s> {
        let (keyword, word) = (self.layout.item(header.start), self.layout.item(header.start + 1));
        let has_name = header.len() > 1 && word.kind == Some(TokenKind::Word);
        let name = self.reader.builder.name_at(if has_name { word.span } else { keyword.span.after() });
        let mut functions = Vec::new();
        for section in sections {
            for statement in self.section(section) {
                match statement.kind {
                    StmtKind::Function(function) => functions.push(*function),
                    _ => self.damaged.push(statement.span),
                }
            }
        }
        if !is_well_formed || functions.is_empty() {
            self.damaged.push(keyword.span);
        }
        let last_token = self.layout.before(end).span;
        let end = functions.last().map_or(0, |last| last.span.end).max(last_token.end);
        Stmt { kind: StmtKind::Package { name, functions }, span: Span { end, ..keyword.span } }
    }
}

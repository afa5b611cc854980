//! Where code came from, so that a place in it can be shown.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use tscript_grammar::LineIndex;
use tscript_grammar::ast::Span;
use tscript_sim::Text;

use crate::Location;

/// An excerpt begins where its line does, so that its columns are true. A place further in than this gets none.
const EXCERPT_BEFORE: usize = 10_000;

/// How much of a line is kept after the place that it shows.
const EXCERPT_AFTER: usize = 240;

pub(crate) struct Source {
    /// What messages call it.
    pub(crate) name: Arc<str>,
    /// The game file that `./` starts from. For `eval`, that of its caller.
    pub(crate) script: Option<Arc<str>>,
    /// `None` for a compiled file, whose spans start at their line number.
    text: Option<Text>,
    lines: OnceCell<LineIndex>,
    is_file: bool,
}

impl Source {
    pub(crate) fn new(name: Arc<str>, script: Option<Arc<str>>, text: Option<Text>) -> Rc<Source> {
        Rc::new(Source { name, script, text, lines: OnceCell::new(), is_file: false })
    }

    /// A game file, or something that stands for one.
    pub(crate) fn file(path: &str, text: Option<Text>) -> Rc<Source> {
        // As in the engines, a compiled script goes by the path of its source.
        let script = Some(tscript_dso::source_path(path).unwrap_or(path).into());
        Rc::new(Source { name: path.into(), script, text, lines: OnceCell::new(), is_file: true })
    }

    pub(crate) fn text(&self) -> Option<&Text> {
        self.text.as_ref()
    }

    pub(crate) fn is_file(&self) -> bool {
        self.is_file
    }

    fn lines(&self, text: &[u8]) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(text))
    }

    pub(crate) fn line(&self, span: Span) -> u32 {
        match &self.text {
            Some(text) => self.lines(text).line(span.start),
            None => span.start,
        }
    }

    /// A place, without the text of its line.
    pub(crate) fn place(&self, span: Span) -> Location {
        Location { file: self.name.clone(), line: self.line(span), excerpt: None }
    }

    /// A place, with the text of its line.
    pub(crate) fn excerpt(&self, span: Span) -> Location {
        let mut location = self.place(span);
        location.excerpt = self.text.as_ref().and_then(|text| {
            let at = (span.start as usize).min(text.len());
            let start = self.lines(text).line_start(location.line) as usize;
            let column = at.checked_sub(start).filter(|&column| column <= EXCERPT_BEFORE)?;
            let rest = text.get(at..text.len().min(at + EXCERPT_AFTER))?;
            let end = at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            let columns = column..(span.end as usize).clamp(at, end) - start;
            Some((text.get(start..end)?.into(), columns))
        });
        location
    }

    /// This owner's share of the memory that it takes.
    pub(crate) fn heap_bytes(self: &Rc<Source>) -> usize {
        self.text.as_ref().map_or(0, Text::heap_bytes) / Rc::strong_count(self)
    }
}

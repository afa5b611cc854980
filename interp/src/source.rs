//! The source of compiled code, which is kept so that messages can show a location in it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use tscript_grammar::LineIndex;
use tscript_grammar::ast::Span;
use tscript_sim::Text;

use crate::Location;

/// The most bytes that an excerpt keeps before its span. An excerpt begins at the start of its line so that its columns
/// are correct, so a span that starts further into its line gets no excerpt.
const EXCERPT_BEFORE: usize = 10_000;

/// The most bytes that an excerpt keeps from the start of its span onward.
const EXCERPT_AFTER: usize = 240;

/// The name and the text of a file or an `eval`.
pub(crate) struct Source {
    /// The name that messages show.
    pub(crate) name: Arc<str>,
    /// The game file to which `./` paths are relative. For an `eval`, this is the caller's file.
    pub(crate) script: Option<Arc<str>>,
    /// The text, or `None` for a `.dso` file. A span in a `.dso` file holds a line number as its start.
    text: Option<Text>,
    /// The bytes of a `.dso` file, which a debugger decompiles.
    compiled: Option<Box<[u8]>>,
    lines: OnceCell<LineIndex>,
    is_file: bool,
}

impl Source {
    /// Returns a source that is not a file, such as the text of an `eval`.
    pub(crate) fn new(name: Arc<str>, script: Option<Arc<str>>, text: Option<Text>) -> Rc<Source> {
        Rc::new(Source { name, script, text, compiled: None, lines: OnceCell::new(), is_file: false })
    }

    /// Returns the source of a game file, or of a script that the host runs as if it were one.
    pub(crate) fn file(path: &str, text: Option<Text>) -> Rc<Source> {
        Source::of_file(path, text, None)
    }

    /// Returns the source of a `.dso` file.
    pub(crate) fn compiled_file(path: &str, compiled: &[u8]) -> Rc<Source> {
        Source::of_file(path, None, Some(compiled.into()))
    }

    fn of_file(path: &str, text: Option<Text>, compiled: Option<Box<[u8]>>) -> Rc<Source> {
        // As in the engines, a compiled script is known by the path of its source file.
        let script = Some(tscript_dso::source_path(path).unwrap_or(path).into());
        Rc::new(Source { name: path.into(), script, text, compiled, lines: OnceCell::new(), is_file: true })
    }

    pub(crate) fn text(&self) -> Option<&Text> {
        self.text.as_ref()
    }

    pub(crate) fn compiled(&self) -> Option<&[u8]> {
        self.compiled.as_deref()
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

    /// Returns the span of a line without its indentation, or `None` if there is no such line.
    pub(crate) fn span_of_line(&self, line: u32) -> Option<Span> {
        let text = self.text.as_ref()?;
        let lines = self.lines(text);
        let start = (1..=lines.line(text.len() as u32)).contains(&line).then(|| lines.line_start(line))?;
        let indent = text.get(start as usize..)?.iter().take(EXCERPT_AFTER).take_while(|byte| b" \t".contains(byte));
        Some(Span { start: start + indent.count() as u32, end: text.len() as u32 })
    }

    /// Returns the location of a span, without the text of its line.
    pub(crate) fn place(&self, span: Span) -> Location {
        Location { file: self.name.clone(), line: self.line(span), excerpt: None }
    }

    /// Returns the location of a span, with the text of its line if that is available.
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

    /// Returns the memory of the text divided by the number of owners, so that summing over them counts it once.
    pub(crate) fn heap_bytes(self: &Rc<Source>) -> usize {
        let lines = self.lines.get().zip(self.text.as_ref()).map_or(0, |(lines, text)| lines.line(text.len() as u32));
        let contents = self.text.as_ref().map_or(0, Text::heap_bytes) + self.compiled().map_or(0, <[u8]>::len);
        let own = 128 + contents + 2 * lines as usize * size_of::<u32>();
        own.div_ceil(Rc::strong_count(self))
    }
}

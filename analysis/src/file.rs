//! A script that has been parsed once.

use std::borrow::Cow;
use std::sync::OnceLock;

use tscript_engines::{CopyForm, Engine, Rules, dso_version};
use tscript_grammar::ast::{Span, Stmt};
use tscript_grammar::{Encoding, LineIndex, Options, SyntaxError, decode, lossy_text, parse, parse_until_error};

use crate::display_path;
use crate::ide::occurrences::{self, Occurrences};
use crate::summary::{self, Argument, MAX_ARGUMENT_BYTES, Mention, Summary, Tree};

/// A script and its summary.
///
/// A span in a source file is a range of bytes in [`File::text`]. A compiled file has no text, and both ends of its
/// spans are the line that the compiler recorded. [`File::line`] reads both kinds.
#[derive(Debug)]
pub struct File {
    path: String,
    /// `None` for a compiled file.
    source: Option<Source>,
    errors: Vec<SyntaxError>,
    summary: Summary,
    occurrences: OnceLock<Occurrences>,
}

#[derive(Debug)]
struct Source {
    text: Vec<u8>,
    lines: LineIndex,
    encoding: Encoding,
    recovery: Recovery,
}

impl File {
    /// Analyses the bytes of a file, which are a compiled script or source in any supported encoding.
    pub fn new(path: impl Into<String>, bytes: &[u8]) -> Self {
        Self::for_purpose(path, bytes, Purpose::Summary)
    }

    /// Does the same as [`File::new`], and also prepares what `purpose` needs.
    pub fn for_purpose(path: impl Into<String>, bytes: &[u8], purpose: Purpose) -> Self {
        Self::read(path.into(), bytes, Recovery::of(bytes), purpose)
    }

    /// Analyses only the statements before the first syntax error, in the default engine's syntax.
    pub(crate) fn until_error(bytes: &[u8]) -> Self {
        Self::read(String::new(), bytes, Recovery::Stop, Purpose::Summary)
    }

    fn read(path: String, bytes: &[u8], recovery: Recovery, purpose: Purpose) -> Self {
        let occurrences = OnceLock::new();
        if let Ok(statements) = tscript_dso::read(bytes, Options::default().max_nesting) {
            let summary = summary::of(Tree::Compiled(&statements));
            return Self { path, source: None, errors: Vec::new(), summary, occurrences };
        }
        let text = decode(bytes).into_owned();
        let (summary, errors) = recovery.parse(&text, |tree| {
            if purpose == Purpose::Editor {
                occurrences.get_or_init(|| occurrences::of(statements(tree), &text));
            }
            summary::of(tree)
        });
        let source = Source { lines: LineIndex::new(&text), encoding: Encoding::of(bytes), recovery, text };
        Self { path, source: Some(source), errors, summary, occurrences }
    }

    pub(crate) fn occurrences(&self) -> &Occurrences {
        self.occurrences.get_or_init(|| match &self.source {
            Some(Source { text, recovery, .. }) => {
                recovery.parse(text, |tree| occurrences::of(statements(tree), text)).0
            }
            None => Occurrences::default(),
        })
    }

    /// Returns the path under which a project holds the file.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns the source, without a byte order mark and converted from UTF-16. A compiled file has none.
    pub fn text(&self) -> Option<&[u8]> {
        Some(&self.source.as_ref()?.text)
    }

    /// Returns the syntax errors. A file that is valid in the syntax of any engine has none.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Returns what the file defines and mentions.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Returns the form in which the file's source first declares an object as a copy of another.
    pub fn copy_form(&self) -> Option<CopyForm> {
        let after = self.text()?.get(self.summary.first_copy_source?.end as usize..)?;
        Some(if after.trim_ascii_start().starts_with(b"{") { CopyForm::AfterHeader } else { CopyForm::InHeader })
    }

    /// Returns the line, counted from 1, on which a span starts.
    pub fn line(&self, span: Span) -> u32 {
        self.source.as_ref().map_or(span.start, |source| source.lines.line(span.start))
    }

    /// Returns the span of a whole line of the source, with its line ending.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let lines = &self.source.as_ref()?.lines;
        Some(Span { start: lines.line_start(line), end: lines.line_start(line.saturating_add(1)) })
    }

    /// Returns the source in a span.
    pub fn slice(&self, span: Span) -> Option<&[u8]> {
        self.text()?.get(span.start as usize..span.end as usize)
    }

    /// Returns the source in a span as the text that an editor shows for the file's encoding.
    pub fn show(&self, span: Span) -> Cow<'_, str> {
        self.source.as_ref().zip(self.slice(span)).map_or("".into(), |(source, bytes)| source.encoding.text(bytes))
    }

    /// Returns `path:line`, for a message.
    pub fn position(&self, span: Span) -> String {
        format!("{}:{}", display_path(&self.path), self.line(span))
    }

    /// Returns the code of each argument of a call in this file, up to its 256th byte.
    pub fn arguments<'f>(&'f self, call: &'f Mention) -> impl Iterator<Item = String> + 'f {
        call.arguments.iter().map(|argument| {
            let code = match argument {
                Argument::Source(span) => self.slice(*span).unwrap_or_default(),
                Argument::Printed(code) => code,
            };
            lossy_text(&code[..code.len().min(MAX_ARGUMENT_BYTES)]).into_owned()
        })
    }
}

/// What a [`File`] is parsed for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Only the summary is kept, so [`crate::ide`] would have to parse the file again.
    #[default]
    Summary,
    /// The file's occurrences are kept too.
    Editor,
}

/// What parsing does at a syntax error.
#[derive(Clone, Copy, Debug)]
enum Recovery {
    Stop,
    Continue,
}

impl Recovery {
    fn of(bytes: &[u8]) -> Self {
        // Error recovery would find names in the tables of a compiled script that cannot be read.
        if dso_version(bytes).is_some() { Self::Stop } else { Self::Continue }
    }

    /// Parses source in the first syntax that accepts it, or else in the syntax that gets furthest, and passes the
    /// tree to `read`.
    ///
    /// The engine is not a parameter, because a game's engine is detected from the summaries of its scripts.
    fn parse<T>(self, text: &[u8], read: impl FnOnce(Tree) -> T) -> (T, Vec<SyntaxError>) {
        let mut failures: Vec<(Options, u32)> = Vec::new();
        for engine in std::iter::once(Engine::default()).chain(Engine::all()) {
            // Color escapes never decide whether a script parses.
            let options = Options { colors: Default::default(), ..Rules::of(engine).syntax.options() };
            if failures.iter().all(|(tried, _)| *tried != options) {
                let prefix = parse_until_error(text, options);
                match (prefix.error, self) {
                    (Some(error), Self::Continue) => failures.push((options, error.span.start)),
                    (error, _) => return (read(Tree::Valid(&prefix.statements)), error.into_iter().collect()),
                }
            }
        }
        let furthest = failures.into_iter().min_by_key(|(_, reached)| std::cmp::Reverse(*reached));
        let parsed = parse(text, furthest.map(|(options, _)| options).unwrap_or_default());
        (read(Tree::Damaged(&parsed, text)), parsed.errors)
    }
}

fn statements(tree: Tree<'_>) -> &[Stmt<'_>] {
    match tree {
        Tree::Valid(statements) | Tree::Compiled(statements) => statements,
        Tree::Damaged(parsed, _) => &parsed.statements,
    }
}

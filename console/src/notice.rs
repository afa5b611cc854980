//! Renders errors and warnings for the user: the message, the source line, a caret and a backtrace.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use path_slash::PathExt;
use tscript::{Diagnostic, Location, Severity};
pub(crate) use tscript_analysis::plural;
use tscript_grammar::lossy_text;

/// The longest source line that is shown. A longer line is generated data, which nobody wants to see.
const MAX_SHOWN_LINE_BYTES: usize = 10_000;

/// The longest message that is shown in full. A script chooses the text of some messages, and rendering one takes many
/// times its length in memory.
const MAX_MESSAGE_BYTES: usize = 10_000;

/// An error, warning or note that is ready to print.
#[derive(Clone)]
pub(crate) struct Notice {
    pub(crate) severity: Severity,
    /// The name of the lint that raised the notice.
    pub(crate) lint: Option<String>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) place: Option<Place>,
    /// The file that the notice is about, if it concerns a whole file.
    pub(crate) file: Option<String>,
    pub(crate) backtrace: Vec<String>,
}

/// The source position of a notice.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: u32,
    /// The column in characters, counted from 1.
    pub(crate) column: Option<usize>,
    /// The text of the line, and the byte range to underline.
    excerpt: Option<(String, Range<usize>)>,
}

impl Place {
    /// Creates a place from `text`, the line's bytes as they are in the file. `marked` is the byte range to underline,
    /// and defaults to the whole line.
    pub(crate) fn new(file: String, line: u32, text: &[u8], marked: Option<Range<usize>>) -> Self {
        let indent = text.len() - text.trim_ascii_start().len();
        let marked = marked.unwrap_or(indent..text.trim_ascii_end().len());
        let start = marked.start.min(text.len());
        let end = marked.end.clamp(start, text.len());
        if text.len() > MAX_SHOWN_LINE_BYTES {
            return Self { file, line, column: Some(start + 1), excerpt: None };
        }
        let [before, inside, after] = [&text[..start], &text[start..end], &text[end..]].map(readable);
        Self {
            file,
            line,
            column: Some(before.chars().count() + 1),
            excerpt: Some((format!("{before}{inside}{after}"), before.len()..before.len() + inside.len())),
        }
    }

    fn of(location: &Location, folders: &[PathBuf]) -> Self {
        let (file, line) = (shown_path(location.file(), folders), location.line());
        match location.source_line() {
            Some(text) => Self::new(file, line, text, location.columns()),
            None => Self { file, line, column: None, excerpt: None },
        }
    }
}

/// Converts part of a line to text. Each byte that is not UTF-8 is converted on its own, so that every character of a
/// line in Windows-1252 takes one column.
fn readable(bytes: &[u8]) -> String {
    let pieces =
        bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().as_bytes()].into_iter().chain(chunk.invalid().chunks(1)));
    let text: String = pieces.map(lossy_text).collect();
    text.replace(|c: char| c.is_control() && !c.is_ascii(), "\u{fffd}")
}

/// Returns the column that follows the start of a line, unless that is too long to be shown.
pub(crate) fn column_after(start: &[u8]) -> Option<usize> {
    (start.len() <= MAX_SHOWN_LINE_BYTES).then(|| readable(start).chars().count() + 1)
}

/// Returns a game path as seen from the working directory, so that an editor can open it. `folders` are in search
/// order, so a mod's copy of a file comes before the game's.
pub(crate) fn shown_path(file: &str, folders: &[PathBuf]) -> String {
    let on_disk = folders.iter().map(|folder| folder.join(file)).find(|path| path.is_file());
    on_disk.map_or_else(|| file.to_owned(), |path| path.to_slash_lossy().into_owned())
}

impl Notice {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity, lint: None, message, help: None, place: None, file: None, backtrace: Vec::new() }
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// Converts an interpreter's diagnostic. `folders` hold the scripts, and are as the user named them.
    pub(crate) fn of(diagnostic: &Diagnostic, folders: &[PathBuf]) -> Self {
        Self {
            help: diagnostic.help().map(shortened),
            place: diagnostic.location().map(|location| Place::of(location, folders)),
            backtrace: backtrace(diagnostic, folders),
            ..Self::new(diagnostic.severity(), shortened(diagnostic.message()))
        }
    }

    /// Writes the notice to standard error. A failure is ignored, since there is nowhere to report it.
    pub(crate) fn print(&self) {
        let _ = anstream::stderr().write_all(self.render().as_bytes());
    }

    /// Returns the notice as text with ANSI colours.
    pub(crate) fn render(&self) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            _ => Level::NOTE,
        };
        let title = level.primary_title(&self.message);
        let mut group = Group::with_title(match &self.lint {
            Some(lint) => title.id(lint),
            None => title,
        });
        if let Some(Place { file, line, column, excerpt }) = &self.place {
            let (file, line) = (sanitize(file), *line as usize);
            group = match (excerpt, column) {
                (Some((text, marked)), _) => {
                    let mark = AnnotationKind::Primary.span(marked.clone());
                    group.element(Snippet::source(text).path(file).line_start(line).annotation(mark))
                }
                (None, Some(column)) => group.element(Origin::path(file).line(line).char_column(*column)),
                (None, None) if line == 0 => group.element(Origin::path(file)),
                (None, None) => group.element(Origin::path(file).line(line)),
            };
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(sanitize(help)));
        }
        if !self.backtrace.is_empty() {
            let calls: Vec<_> = self.backtrace.iter().map(|call| sanitize(call)).collect();
            group = group.element(Level::NOTE.with_name("backtrace").message(calls.join("\n")));
        }
        let gap = if self.place.is_some() { "\n\n" } else { "\n" };
        Renderer::styled().render(&[group]) + gap
    }
}

fn shortened(text: &str) -> String {
    match text.split_at(text.floor_char_boundary(MAX_MESSAGE_BYTES)) {
        (whole, "") => whole.to_owned(),
        (start, _) => format!("{start}..."),
    }
}

/// Replaces control characters, so that text from a script cannot send escape sequences to the terminal.
pub(crate) fn sanitize(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Formats the backtrace, innermost call first. Repeated frames are collapsed into one line with a count.
fn backtrace(diagnostic: &Diagnostic, folders: &[PathBuf]) -> Vec<String> {
    let frames: Vec<_> = (diagnostic.backtrace().iter())
        .map(|frame| (frame.function(), frame.location().map(|at| (at.file(), at.line()))))
        .collect();
    // A single frame adds nothing, unless the diagnostic is in code or a file that the frame was loading.
    let place = diagnostic.location().map(|at| (at.file(), at.line()));
    if frames.len() < 2 && frames.iter().all(|&(_, reached)| reached == place) {
        return Vec::new();
    }
    let describe = |repeats: &[(&str, Option<(&str, u32)>)]| {
        let (function, place) = repeats[0];
        let mut line = shortened(function);
        if let Some((file, number)) = place {
            line += &format!(" at {}", shown_path(file, folders));
            line.extend((number > 0).then(|| format!(":{number}")));
        }
        if repeats.len() > 1 {
            line += &format!(" ({} times)", repeats.len());
        }
        line
    };
    frames.chunk_by(|a, b| a == b).map(describe).collect()
}

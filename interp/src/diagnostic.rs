//! Messages about a script, with their place in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use tscript_grammar::lossy_text;

/// An error, a warning or a note about a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) kind: DiagnosticKind,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) subject: Option<String>,
    pub(crate) location: Option<Location>,
    pub(crate) backtrace: Vec<StackFrame>,
}

/// What a [`Diagnostic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A script is not well formed, or uses what is forbidden.
    Syntax,
    /// No function has the name that was called.
    UnknownFunction,
    /// The object has no method of the name that was called.
    UnknownMethod,
    /// A declaration names a class that does not exist.
    UnknownClass,
    /// A reference finds no object.
    MissingObject,
    /// A native function got the wrong number or type of arguments.
    Arguments,
    /// An object could not be made, named, linked or grouped.
    Object,
    /// A file does not exist.
    MissingFile,
    /// A file was found only by ignoring the case of its path.
    WrongCase,
    /// Something else went wrong with a file.
    File,
    /// Any other warning.
    Other,
    /// What ended a run.
    Fatal,
}

/// How grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// It works, but may surprise.
    Note,
    /// Something was skipped, and the script went on.
    Warning,
    /// Code could not be compiled, or the run ended.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

impl Diagnostic {
    pub(crate) fn new(kind: DiagnosticKind, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            kind,
            severity: match kind {
                DiagnosticKind::Syntax | DiagnosticKind::Fatal => Severity::Error,
                DiagnosticKind::WrongCase => Severity::Note,
                _ => Severity::Warning,
            },
            message: message.into(),
            help: None,
            subject: None,
            location: None,
            backtrace: Vec::new(),
        }
    }

    pub(crate) fn about(mut self, subject: impl ToString) -> Diagnostic {
        self.subject = Some(subject.to_string());
        self
    }

    pub(crate) fn with_help(mut self, help: Option<String>) -> Diagnostic {
        self.help = help;
        self
    }

    /// What it is about.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// How grave it is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What may mend it, such as a name that is nearly the same.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name or the path concerned.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// Where in a script it arose.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// The calls that were running, innermost first. The middle of a very deep stack is one
    /// entry without a location, which says how many calls it stands for.
    pub fn backtrace(&self) -> &[StackFrame] {
        &self.backtrace
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub(crate) file: Arc<str>,
    pub(crate) line: u32,
    pub(crate) excerpt: Option<(Box<[u8]>, Range<usize>)>,
}

impl Location {
    /// The file's path from the game root, or a name such as `<eval>`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1. It is 0 where a compiled script records none.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The text of the line from its start. A long line is cut some way after the place, and a place that is more
    /// than 10,000 bytes into its line has none.
    pub fn source_line(&self) -> Option<&[u8]> {
        self.excerpt.as_ref().map(|(line, _)| &**line)
    }

    /// The bytes of [`source_line`](Self::source_line) to point at.
    pub fn columns(&self) -> Option<Range<usize>> {
        self.excerpt.as_ref().map(|(_, columns)| columns.clone())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// One running call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub(crate) function: String,
    pub(crate) location: Option<Location>,
}

impl StackFrame {
    /// The function with its namespace, or `top level` or `eval`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The place that it has reached.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.function)?;
        match &self.location {
            Some(location) => write!(f, " at {location}"),
            None => Ok(()),
        }
    }
}

/// A script's text as a message shows it: short, and without control characters.
pub(crate) fn abbreviated(text: &[u8]) -> String {
    const MOST_BYTES: usize = 100;
    let start = lossy_text(&text[..text.len().min(MOST_BYTES)]);
    let mut shown = String::new();
    for character in start.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.len() > MOST_BYTES {
        shown.push_str("...");
    }
    shown
}

/// Suggests the candidate that `name` is most likely a slip for.
pub(crate) fn suggest<T: AsRef<[u8]>>(name: &[u8], candidates: impl IntoIterator<Item = T>) -> Option<String> {
    let most_edits = (name.len() / 3).min(3);
    let folded = |text: &[u8]| lossy_text(text).to_ascii_lowercase();
    let wanted = folded(name.get(..100).map_or(name, |_| &[]));
    let (_, nearest) = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(wanted.len()) <= most_edits)
        .map(|candidate| {
            let edits = strsim::osa_distance(&wanted, &folded(candidate.as_ref()));
            (edits, candidate)
        })
        .filter(|(edits, _)| (1..=most_edits).contains(edits) && !wanted.is_empty())
        .map(|(edits, candidate)| (edits, abbreviated(candidate.as_ref())))
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}

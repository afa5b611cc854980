//! Messages about a script, and their source locations.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use tscript_grammar::lossy_text;
use tscript_sim::Meter;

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
    /// A script could not be compiled: it has a syntax error, is nested too deeply, is an unreadable `.dso` file, or
    /// uses a forbidden feature. A built-in that the policy refuses at run time is also reported with this kind.
    Syntax,
    /// A script called a function that does not exist.
    UnknownFunction,
    /// A script called a method that the object does not have.
    UnknownMethod,
    /// A declaration names a class that does not exist.
    UnknownClass,
    /// An id, a name or a path refers to no object.
    MissingObject,
    /// A native function received the wrong number or type of arguments, or a typed field or a bound global was
    /// assigned a value of the wrong type.
    Arguments,
    /// An object could not be created, named, linked or grouped, or is of the wrong class for an operation.
    Object,
    /// A file does not exist.
    MissingFile,
    /// A file was found only by ignoring the letter case of its path.
    WrongCase,
    /// A file operation failed for another reason.
    File,
    /// Any other warning or note.
    Other,
    /// An [`Error`](crate::Error) that is neither of kind `Syntax` nor of kind `Arguments` ended a job or failed a
    /// request.
    Fatal,
}

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The script works, but perhaps not as its author expects.
    Note,
    /// An operation was skipped, and the script continued.
    Warning,
    /// Code could not be compiled, or a job or a request failed.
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

    /// Sets the subject.
    pub(crate) fn about(mut self, subject: impl ToString) -> Diagnostic {
        self.subject = Some(subject.to_string());
        self
    }

    pub(crate) fn with_help(mut self, help: Option<String>) -> Diagnostic {
        self.help = help;
        self
    }

    /// Returns what the diagnostic is about.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// Returns how serious the diagnostic is.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Returns the message, without the location or the help.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns a hint that may fix the problem, such as a similar name that does exist.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Returns the name or the path that the diagnostic concerns, if there is one.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// Returns the location in a script at which the problem arose, if there is one.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Returns the calls that were running, innermost first. The middle of a stack of more than 32 calls is replaced by
    /// one entry that has no location and says how many calls it stands for.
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

/// A location in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub(crate) file: Arc<str>,
    pub(crate) line: u32,
    pub(crate) excerpt: Option<(Box<[u8]>, Range<usize>)>,
}

impl Location {
    /// Creates the location of a line, counted from 1, in a file.
    pub fn new(file: &str, line: u32) -> Location {
        Location { file: file.into(), line, excerpt: None }
    }

    /// Returns the file's path from the game root, or a name such as `<eval>`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the line number, counted from 1. It is 0 where a compiled script records no line.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Returns the text of the line from its start, up to at most 240 bytes past the start of the location.
    ///
    /// The result is `None` for a compiled script, for a location more than 10,000 bytes into its line, and for the
    /// location of a [`StackFrame`] or of a function's definition.
    pub fn source_line(&self) -> Option<&[u8]> {
        self.excerpt.as_ref().map(|(line, _)| &**line)
    }

    /// Returns the range of bytes in [`source_line`](Self::source_line) that the location covers.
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

/// A call in a backtrace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub(crate) function: String,
    pub(crate) location: Option<Location>,
}

impl StackFrame {
    /// Creates a frame, for a [`ForeignStack`](crate::ForeignStack).
    pub fn new(function: impl Into<String>, location: Option<Location>) -> StackFrame {
        StackFrame { function: function.into(), location }
    }

    /// Returns the function's name with its namespace, or `top level` or `eval` for code outside a function. For the
    /// entry that replaces the middle of a deep backtrace, returns text such as `... 100 more calls`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// Returns the location that the call has reached.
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

/// Returns a script's text in the form that messages show: truncated, and with control characters escaped.
pub(crate) fn abbreviated(text: &[u8]) -> String {
    const MAX_BYTES: usize = 100;
    let start = lossy_text(&text[..text.len().min(MAX_BYTES)]);
    let mut shown = String::new();
    for character in start.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.len() > MAX_BYTES {
        shown.push_str("...");
    }
    shown
}

/// Returns help that suggests the candidate of which `name` is most likely a misspelling, if any is close enough.
pub(crate) fn suggest<T: AsRef<[u8]>>(
    name: &[u8],
    candidates: impl Iterator<Item = T>,
    meter: &Meter,
) -> Option<String> {
    let max_edits = (name.len() / 3).min(3);
    let folded = |text: &[u8]| lossy_text(text).to_ascii_lowercase();
    let wanted = folded(name.get(..100).map_or(name, |_| &[]));
    let (_, nearest) = meter
        .each(candidates)
        .take_while(|_| meter.spend(0).is_ok())
        .filter(|candidate| candidate.as_ref().len().abs_diff(wanted.len()) <= max_edits)
        .map(|candidate| {
            meter.charge_bytes(wanted.len() * wanted.len());
            let edits = strsim::osa_distance(&wanted, &folded(candidate.as_ref()));
            (edits, candidate)
        })
        .filter(|(edits, _)| (1..=max_edits).contains(edits) && !wanted.is_empty())
        .map(|(edits, candidate)| (edits, abbreviated(candidate.as_ref())))
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}

//! Diagnostics and errors as JavaScript receives them.

use std::fmt::Display;

use serde::Serialize;
use tscript::{Diagnostic, DiagnosticKind, Error, ErrorKind, Location};
use tscript_grammar::lossy_text;
use wasm_bindgen::JsValue;

use crate::to_json;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// An error that is thrown as a string of JSON. Whatever else a call throws is a trap.
pub struct Failure(Error);

impl Failure {
    pub(crate) fn usage(message: impl Display) -> Self {
        Self(Error::with_kind(ErrorKind::Usage, message.to_string()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        to_json(&(error_kind(error.kind()), JsDiagnostic::of(error.diagnostic()))).into()
    }
}

#[derive(Serialize)]
pub(crate) struct JsDiagnostic<'d> {
    kind: &'static str,
    severity: String,
    message: &'d str,
    help: Option<&'d str>,
    location: Option<JsLocation<'d>>,
    backtrace: Vec<JsFrame<'d>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct JsLocation<'d> {
    file: &'d str,
    line: u32,
    source_line: Option<String>,
    columns: Option<[usize; 2]>,
}

#[derive(Serialize)]
struct JsFrame<'d> {
    function: &'d str,
    location: Option<JsLocation<'d>>,
}

impl<'d> JsDiagnostic<'d> {
    pub(crate) fn of(diagnostic: &'d Diagnostic) -> Self {
        let frames = diagnostic.backtrace().iter();
        Self {
            kind: diagnostic_kind(diagnostic.kind()),
            severity: diagnostic.severity().to_string(),
            message: diagnostic.message(),
            help: diagnostic.help(),
            location: diagnostic.location().map(JsLocation::of),
            backtrace: frames
                .map(|frame| JsFrame { function: frame.function(), location: frame.location().map(JsLocation::of) })
                .collect(),
        }
    }
}

impl<'d> JsLocation<'d> {
    pub(crate) fn of(location: &'d Location) -> Self {
        let line = location.source_line();
        let column = |line: &[u8], end: usize| lossy_text(line.get(..end).unwrap_or(line)).encode_utf16().count();
        Self {
            file: location.file(),
            line: location.line(),
            source_line: line.map(|line| lossy_text(line).into_owned()),
            columns: line
                .zip(location.columns())
                .map(|(line, bytes)| [bytes.start, bytes.end].map(|at| column(line, at))),
        }
    }
}

fn error_kind(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Syntax => "syntax",
        ErrorKind::File => "file",
        ErrorKind::Limit => "limit",
        ErrorKind::Interrupted => "interrupted",
        ErrorKind::NotFound => "not-found",
        ErrorKind::Argument => "argument",
        ErrorKind::Forbidden => "forbidden",
        ErrorKind::Host => "host",
        ErrorKind::Panic => "panic",
        ErrorKind::Usage => "usage",
        _ => "script",
    }
}

fn diagnostic_kind(kind: DiagnosticKind) -> &'static str {
    match kind {
        DiagnosticKind::Syntax => "syntax",
        DiagnosticKind::UnknownFunction => "unknown-function",
        DiagnosticKind::UnknownMethod => "unknown-method",
        DiagnosticKind::UnknownClass => "unknown-class",
        DiagnosticKind::MissingObject => "missing-object",
        DiagnosticKind::Arguments => "arguments",
        DiagnosticKind::Object => "object",
        DiagnosticKind::MissingFile => "missing-file",
        DiagnosticKind::WrongCase => "wrong-case",
        DiagnosticKind::File => "file",
        DiagnosticKind::Fatal => "fatal",
        _ => "other",
    }
}

//! Printed lines and warnings.

use std::ffi::{c_char, c_void};

use tscript::{Diagnostic, DiagnosticKind, Level, Output, Severity, StackFrame};
use tscript_grammar::lossy_text;

use crate::handle::{act, get};
use crate::status::Failure;
use crate::text::{self, to_c};
use crate::{TSCRIPT_LEVEL_ERROR, TSCRIPT_LEVEL_INFO, TSCRIPT_LEVEL_WARNING};
use crate::{tscript_options, tscript_settings, tscript_status, tscript_vm};

/// A diagnostic of no other kind. Treat a kind that you do not know like this one.
pub const TSCRIPT_DIAGNOSTIC_OTHER: u32 = 0;
/// Code that a script loads could not be compiled.
pub const TSCRIPT_DIAGNOSTIC_SYNTAX: u32 = 1;
/// A script called a function that does not exist.
pub const TSCRIPT_DIAGNOSTIC_UNKNOWN_FUNCTION: u32 = 2;
/// A script called a method that the object does not have.
pub const TSCRIPT_DIAGNOSTIC_UNKNOWN_METHOD: u32 = 3;
/// A declaration names a class that does not exist.
pub const TSCRIPT_DIAGNOSTIC_UNKNOWN_CLASS: u32 = 4;
/// An id, a name or a path refers to no object.
pub const TSCRIPT_DIAGNOSTIC_MISSING_OBJECT: u32 = 5;
/// A native, a field or a bound global was given the wrong number or type of values.
pub const TSCRIPT_DIAGNOSTIC_ARGUMENTS: u32 = 6;
/// An object could not be created, named, linked or grouped, or is of the wrong class.
pub const TSCRIPT_DIAGNOSTIC_OBJECT: u32 = 7;
/// A file does not exist.
pub const TSCRIPT_DIAGNOSTIC_MISSING_FILE: u32 = 8;
/// A file was found only by ignoring the letter case of its path.
pub const TSCRIPT_DIAGNOSTIC_WRONG_CASE: u32 = 9;
/// A file operation failed for another reason.
pub const TSCRIPT_DIAGNOSTIC_FILE: u32 = 10;

/// A problem after which the script continues. None of the pointers is NULL.
#[repr(C)]
pub struct tscript_diagnostic {
    /// The size of this struct in the library. A member that ends beyond it is absent.
    pub size: usize,
    /// What the problem is about: one of TSCRIPT_DIAGNOSTIC_*.
    pub kind: u32,
    /// How serious it is: one of TSCRIPT_LEVEL_*. TSCRIPT_LEVEL_INFO marks a note.
    pub level: u32,
    /// The problem, without its location.
    pub message: *const c_char,
    /// A hint that may fix it, or "".
    pub help: *const c_char,
    /// The name or the path that it concerns, or "".
    pub subject: *const c_char,
    /// The path of the script in which it arose, or "".
    pub file: *const c_char,
    /// The line in that script, counted from 1, or 0 if it is unknown.
    pub line: u32,
    /// The byte in that line, counted from 1, or 0 if it is unknown.
    pub column: u32,
    /// The script's call stack, with one call on each line, innermost first.
    pub backtrace: *const c_char,
}

pub(crate) fn file_and_line(diagnostic: &Diagnostic) -> (&str, u32) {
    diagnostic.location().map_or(("", 0), |place| (place.file(), place.line()))
}

pub(crate) fn backtrace_text(frames: &[StackFrame]) -> String {
    frames.iter().map(|frame| format!("{frame}\n")).collect()
}

fn kind_code(kind: DiagnosticKind) -> u32 {
    match kind {
        DiagnosticKind::Syntax => TSCRIPT_DIAGNOSTIC_SYNTAX,
        DiagnosticKind::UnknownFunction => TSCRIPT_DIAGNOSTIC_UNKNOWN_FUNCTION,
        DiagnosticKind::UnknownMethod => TSCRIPT_DIAGNOSTIC_UNKNOWN_METHOD,
        DiagnosticKind::UnknownClass => TSCRIPT_DIAGNOSTIC_UNKNOWN_CLASS,
        DiagnosticKind::MissingObject => TSCRIPT_DIAGNOSTIC_MISSING_OBJECT,
        DiagnosticKind::Arguments => TSCRIPT_DIAGNOSTIC_ARGUMENTS,
        DiagnosticKind::Object => TSCRIPT_DIAGNOSTIC_OBJECT,
        DiagnosticKind::MissingFile => TSCRIPT_DIAGNOSTIC_MISSING_FILE,
        DiagnosticKind::WrongCase => TSCRIPT_DIAGNOSTIC_WRONG_CASE,
        DiagnosticKind::File => TSCRIPT_DIAGNOSTIC_FILE,
        _ => TSCRIPT_DIAGNOSTIC_OTHER,
    }
}

/// The host's callbacks for output. The host keeps them valid until the interpreter is freed.
pub(crate) struct HostOutput {
    pub(crate) options: tscript_options,
    pub(crate) settings: tscript_settings,
}

impl Output for HostOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        let level = match level {
            Level::Info => TSCRIPT_LEVEL_INFO,
            Level::Warning => TSCRIPT_LEVEL_WARNING,
            Level::Error => TSCRIPT_LEVEL_ERROR,
        };
        if let Some(print) = self.options.print {
            // SAFETY: the host keeps the callback valid.
            unsafe { print(self.options.user, level, to_c(line).as_ptr()) }
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        match self.settings.on_diagnostic {
            // SAFETY: the host keeps the callback valid.
            Some(receive) => unsafe { deliver(diagnostic, receive, self.settings.user) },
            // A closure is an output that prints diagnostics in the default way.
            None => (|level: Level, line: &[u8]| self.print(level, line)).diagnostic(diagnostic),
        }
    }
}

/// # Safety
/// It must be valid to call `receive` with `user`.
unsafe fn deliver(
    diagnostic: &Diagnostic,
    receive: unsafe extern "C-unwind" fn(*mut c_void, *const tscript_diagnostic),
    user: *mut c_void,
) {
    let (file, line) = file_and_line(diagnostic);
    let (help, subject) = (diagnostic.help().unwrap_or_default(), diagnostic.subject().unwrap_or_default());
    let texts = [diagnostic.message(), help, subject, file, &backtrace_text(diagnostic.backtrace())].map(to_c);
    let [message, help, subject, file, backtrace] = texts.each_ref().map(|text| text.as_ptr());
    let columns = diagnostic.location().and_then(|place| place.columns());
    let column = columns.and_then(|columns| u32::try_from(columns.start + 1).ok()).unwrap_or(0);
    let level = match diagnostic.severity() {
        Severity::Note => TSCRIPT_LEVEL_INFO,
        Severity::Warning => TSCRIPT_LEVEL_WARNING,
        Severity::Error => TSCRIPT_LEVEL_ERROR,
    };
    let (size, kind) = (size_of::<tscript_diagnostic>(), kind_code(diagnostic.kind()));
    let view = tscript_diagnostic { size, kind, level, message, help, subject, file, line, column, backtrace };
    // SAFETY: this function's own safety contract covers the call.
    unsafe { receive(user, &view) }
}

/// Prints a line at one of TSCRIPT_LEVEL_*, as `echo`, `warn` and `error` do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_print(vm: *mut tscript_vm, level: u32, line: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            let level = match level {
                TSCRIPT_LEVEL_INFO => Level::Info,
                TSCRIPT_LEVEL_WARNING => Level::Warning,
                TSCRIPT_LEVEL_ERROR => Level::Error,
                other => return Err(Failure::usage(format!("{other} is no level"))),
            };
            interpreter.print(level, text::bytes(line, "the line")?);
            Ok(())
        })
    }
}

/// Reports a warning at the location of the running script, which continues. A location reports the same
/// message only once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_warn(vm: *mut tscript_vm, message: *const c_char) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        act(vm, |_, interpreter| {
            interpreter.warn(DiagnosticKind::Other, "", &lossy_text(&text::bytes(message, "the message")?));
            Ok(())
        })
    }
}

/// Reads the script's call stack, which tscript_result then returns as it is in a tscript_error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_get_backtrace(vm: *mut tscript_vm) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { get(vm, |interpreter| Ok(backtrace_text(&interpreter.backtrace()).into())) }
}

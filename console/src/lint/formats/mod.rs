//! The reports of `check` that other programs read.

pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod sarif;

use tscript_analysis::File;
use tscript_grammar::ast::Span;

use super::Location;
use super::problem::{Code, Problem};
use crate::config::paths;
use crate::{notice, options};

/// A range of a file. Lines and columns count from 1, and a column is a character.
struct Region {
    line: u32,
    end_line: u32,
    /// The first column, and the one after the last, unless they are very far into a line.
    columns: Option<(usize, usize)>,
}

impl Region {
    fn of(file: &File, span: Span) -> Self {
        let place = |offset| {
            let line = file.line(Span { start: offset, end: offset });
            let before = file.line_span(line).and_then(|line| file.slice(Span { start: line.start, end: offset }));
            (line, before.and_then(notice::column_after))
        };
        let ((line, column), (end_line, end_column)) = (place(span.start), place(span.end));
        Self { line, end_line, columns: column.zip(end_column) }
    }
}

impl Problem<'_> {
    /// Returns the file's path from the working directory, with `/` between its parts. Standard input has none.
    fn relative_path(&self) -> Option<String> {
        // The system gives the working directory with its links resolved.
        let path = if self.path.is_absolute() { &paths::with_folder_resolved(self.path) } else { self.path };
        (!options::is_stdin(path)).then(|| paths::slashed(&paths::from_working_directory(path)))
    }

    /// Returns the code, if it is the text of the file at [`relative_path`](Self::relative_path).
    fn source(&self) -> Option<Code<'_>> {
        self.code.filter(|code| matches!(&code.script.location, Location::Source(path) if !options::is_stdin(path)))
    }

    /// Returns the message and the help. A place that no region of a file can show comes first.
    fn full_message(&self) -> String {
        let hidden = self.code.filter(|_| self.source().is_none());
        let place = hidden.map(|Code { script, file, span }| format!("{}:{}: ", script.name, file.line(span)));
        let help = self.notice.help.as_ref().map(|help| format!("\nhelp: {}", notice::sanitize(help)));
        let start = notice::sanitize(&(place.unwrap_or_default() + &self.notice.message));
        start + &help.unwrap_or_default()
    }

    /// Returns the name of the lint, or of the kind of error.
    fn rule(&self) -> &'static str {
        self.lint.map_or(if self.code.is_some() { SYNTAX_ERROR } else { UNREADABLE_FILE }, |lint| lint.name())
    }
}

const SYNTAX_ERROR: &str = "syntax-error";
const UNREADABLE_FILE: &str = "unreadable-file";

//! The editor at the other end: how it counts, which files it can open, and the script output that it gets.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_json::{Value as Json, json};
use tscript::{Diagnostic, Level, Output};

use crate::disk::{self, Disk};
use crate::outbox::Outbox;

pub(crate) struct Client {
    pub(crate) outbox: Outbox,
    pub(crate) disk: RefCell<Disk>,
    /// The editor's number for the first line, 0 or 1. `first_column` is the same for columns.
    pub(crate) first_line: Cell<u32>,
    pub(crate) first_column: Cell<u32>,
    pub(crate) completion_start: Cell<Counting>,
}

/// How an editor counts the `start` of a completion. The protocol counts it as a column, but two editors ignore that.
#[derive(Clone, Copy)]
pub(crate) enum Counting {
    AsColumns,
    UnitsFromZero,
    BytesFromZero,
}

impl Counting {
    pub(crate) fn of_client(id: Option<&str>) -> Counting {
        match id {
            Some("vscode") => Counting::UnitsFromZero,
            Some("neovim") => Counting::BytesFromZero,
            _ => Counting::AsColumns,
        }
    }
}

impl Client {
    pub(crate) fn new(outbox: Outbox) -> Rc<Client> {
        let (first_line, first_column, completion_start) = (1.into(), 1.into(), Counting::AsColumns.into());
        Rc::new(Client { outbox, disk: RefCell::default(), first_line, first_column, completion_start })
    }

    pub(crate) fn diagnostic(&self, diagnostic: &Diagnostic) {
        let mut body = json!({"category": "stderr", "output": format!("{}: {diagnostic}\n", diagnostic.severity())});
        if let Some(location) = diagnostic.location()
            && let Some(path) = self.disk.borrow().file_at(location)
        {
            body = self.located(body, disk::source(&path), location.line());
        }
        self.outbox.event("output", body);
    }

    /// Converts a 1-based line number to the editor's numbering.
    pub(crate) fn line(&self, line: u32) -> u32 {
        (line + self.first_line.get()).saturating_sub(1)
    }

    /// Adds a `source`, a `line` and a `column` to a message.
    pub(crate) fn located(&self, mut message: Json, source: Json, line: u32) -> Json {
        message["source"] = source;
        message["line"] = self.line(line).into();
        message["column"] = self.first_column.get().into();
        message
    }
}

/// An interpreter output that sends `output` events.
pub struct ScriptOutput(pub(crate) Rc<Client>);

impl Output for ScriptOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.0.outbox.output(if level == Level::Info { "stdout" } else { "stderr" }, &readable(line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.diagnostic(diagnostic);
    }
}

/// Converts a script's text for an editor. Text that is not UTF-8 is taken for Windows-1252.
pub(crate) fn readable(text: &[u8]) -> Cow<'_, str> {
    str::from_utf8(text).map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0, Cow::from)
}

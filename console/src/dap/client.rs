//! Sends responses, events and script output to the editor.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_json::{Value as Json, json};
use tscript::{Diagnostic, Level, Location, Output};

use super::wire::{self, Request};
use crate::exit::Outcome;
use crate::program::Sources;
use crate::terminal;

/// The most text in one `output` event. Encoding an event copies its text several times, so a longer line is split.
const MAX_OUTPUT_BYTES: usize = 64 << 10;

pub(super) struct Client {
    /// The sequence number of the last message that was sent.
    sent: Cell<u64>,
    /// The error of the first write that failed, if any.
    write_result: RefCell<Outcome>,
    pub(super) sources: RefCell<Sources>,
    /// The editor's number for the first line, 0 or 1. `first_column` is the same for columns.
    pub(super) first_line: Cell<u32>,
    pub(super) first_column: Cell<u32>,
}

impl Client {
    pub(super) fn new() -> Rc<Client> {
        let (sent, sources) = Default::default();
        Rc::new(Client { sent, write_result: Ok(()).into(), sources, first_line: 1.into(), first_column: 1.into() })
    }

    fn send(&self, mut message: Json) {
        self.sent.update(|sent| sent + 1);
        message["seq"] = self.sent.get().into();
        if self.write_result.borrow().is_ok() {
            *self.write_result.borrow_mut() = terminal::print(wire::framed(&message));
        }
    }

    /// Fails if a message could not be sent, and clears that failure.
    pub(super) fn check(&self) -> Outcome {
        self.write_result.replace(Ok(()))
    }

    pub(super) fn respond(&self, request: &Request, answer: Result<Json, String>) {
        let Request { seq, command, .. } = request;
        let mut response =
            json!({"type": "response", "request_seq": seq, "command": command, "success": answer.is_ok()});
        match answer {
            Ok(body) => response["body"] = body,
            // The message is passed as a variable, because braces in `format` are placeholders.
            Err(message) => {
                response["body"] = json!({"error": {"id": 1, "format": "{_text}", "variables": {"_text": message}}});
                response["message"] = message.into();
            }
        }
        self.send(response);
    }

    pub(super) fn event(&self, name: &str, body: Json) {
        self.send(json!({"type": "event", "event": name, "body": body}));
    }

    pub(super) fn output(&self, category: &str, line: &str) {
        let mut rest = line;
        while rest.len() > MAX_OUTPUT_BYTES {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_OUTPUT_BYTES));
            self.event("output", json!({"category": category, "output": piece}));
        }
        self.event("output", json!({"category": category, "output": format!("{rest}\n")}));
    }

    pub(super) fn diagnostic(&self, diagnostic: &Diagnostic) {
        let body = json!({"category": "stderr", "output": format!("{}: {diagnostic}\n", diagnostic.severity())});
        self.event("output", self.located(body, diagnostic.location()));
    }

    /// Converts a 1-based line number to the editor's numbering.
    pub(super) fn line(&self, line: u32) -> u32 {
        (line + self.first_line.get()).saturating_sub(1)
    }

    /// Adds the `source`, `line` and `column` of a location to a message, if an editor can open the file.
    pub(super) fn located(&self, mut message: Json, location: Option<&Location>) -> Json {
        if let Some(location) = location
            && let Some(path) = self.sources.borrow().on_disk(location.file())
            && path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("dso"))
        {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            message["source"] = json!({"name": name, "path": path.to_string_lossy()});
            message["line"] = self.line(location.line()).into();
            message["column"] = self.first_column.get().into();
        }
        message
    }
}

/// An interpreter output that sends `output` events.
pub(super) struct ScriptOutput(pub(super) Rc<Client>);

impl Output for ScriptOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.0.output(if level == Level::Info { "stdout" } else { "stderr" }, &tscript_grammar::lossy_text(line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.diagnostic(diagnostic);
    }
}

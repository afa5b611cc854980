//! What is sent to the editor: responses, events, and the output of scripts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_json::{Value as Json, json};
use tscript::{Diagnostic, Level, Location, Output};

use super::wire::{self, Request};
use crate::exit::Outcome;
use crate::program::Sources;
use crate::terminal;

pub(super) struct Client {
    sent: Cell<u64>,
    /// The first write that failed.
    delivery: RefCell<Outcome>,
    pub(super) sources: RefCell<Sources>,
    /// The numbers that the editor gives to the first line and the first column.
    pub(super) first_line: Cell<u32>,
    pub(super) first_column: Cell<u32>,
}

impl Client {
    pub(super) fn new() -> Rc<Client> {
        let (sent, sources) = Default::default();
        Rc::new(Client { sent, delivery: Ok(()).into(), sources, first_line: 1.into(), first_column: 1.into() })
    }

    fn send(&self, mut message: Json) {
        self.sent.update(|sent| sent + 1);
        message["seq"] = self.sent.get().into();
        if self.delivery.borrow().is_ok() {
            *self.delivery.borrow_mut() = terminal::print(wire::framed(&message));
        }
    }

    /// Fails, once, if a message was lost.
    pub(super) fn check(&self) -> Outcome {
        self.delivery.replace(Ok(()))
    }

    pub(super) fn respond(&self, request: &Request, answer: Result<Json, String>) {
        let Request { seq, command, .. } = request;
        let mut response =
            json!({"type": "response", "request_seq": seq, "command": command, "success": answer.is_ok()});
        match answer {
            Ok(body) => response["body"] = body,
            // The text is a variable, because braces in a format are placeholders.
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
        self.event("output", json!({"category": category, "output": format!("{line}\n")}));
    }

    pub(super) fn diagnostic(&self, diagnostic: &Diagnostic) {
        let body = json!({"category": "stderr", "output": format!("{}: {diagnostic}\n", diagnostic.severity())});
        self.event("output", self.located(body, diagnostic.location()));
    }

    /// The editor's number for a line.
    pub(super) fn line(&self, line: u32) -> u32 {
        (line + self.first_line.get()).saturating_sub(1)
    }

    /// Gives a message the `source`, `line` and `column` of a place, if an editor can open it.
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

pub(super) struct ScriptOutput(pub(super) Rc<Client>);

impl Output for ScriptOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.0.output(if level == Level::Info { "stdout" } else { "stderr" }, &tscript_grammar::lossy_text(line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.0.diagnostic(diagnostic);
    }
}

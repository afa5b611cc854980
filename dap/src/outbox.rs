//! Numbers and writes the messages for an editor.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value as Json, json};

use crate::requests::Answer;
use crate::wire::{self, Request};

/// The sending half of a connection. Its clones share the connection.
#[derive(Clone)]
pub(crate) struct Outbox(Arc<Mutex<State>>);

struct State {
    /// The stream, until a write has failed. No editor could find the start of the next message after that.
    output: Option<Box<dyn Write + Send>>,
    /// The sequence number of the last message that was sent.
    sent: u64,
    failure: Option<io::Error>,
}

impl Outbox {
    pub(crate) fn new(output: impl Write + Send + 'static) -> Outbox {
        Outbox(Arc::new(Mutex::new(State { output: Some(Box::new(output)), sent: 0, failure: None })))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a JSON object as the next message.
    pub(crate) fn send(&self, mut message: Json) {
        let state = &mut *self.lock();
        let Some(output) = &mut state.output else { return };
        state.sent += 1;
        message["seq"] = state.sent.into();
        if let Err(cause) = output.write_all(wire::framed(&message).as_bytes()).and_then(|()| output.flush()) {
            (state.output, state.failure) = (None, Some(cause));
        }
    }

    /// Returns the error of the write that failed, once.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        self.lock().failure.take()
    }

    pub(crate) fn respond(&self, request: &Request, answer: Answer) {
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

    pub(crate) fn event(&self, name: &str, body: Json) {
        self.send(json!({"type": "event", "event": name, "body": body}));
    }

    /// Sends a line of text for the editor's console.
    pub(crate) fn output(&self, category: &str, line: &str) {
        /// The most text in one event. Encoding an event copies its text several times, so a longer line is split.
        const MAX_BYTES: usize = 64 << 10;
        let mut rest = line;
        while rest.len() > MAX_BYTES {
            let piece;
            (piece, rest) = (0..=MAX_BYTES).rev().find_map(|at| rest.split_at_checked(at)).unwrap_or((rest, ""));
            self.event("output", json!({"category": category, "output": piece}));
        }
        self.event("output", json!({"category": category, "output": format!("{rest}\n")}));
    }

    /// Tells the editor that a breakpoint, given as the protocol's object, is no longer as it was answered.
    pub(crate) fn breakpoint_changed(&self, breakpoint: &Json) {
        self.event("breakpoint", json!({"reason": "changed", "breakpoint": breakpoint}));
    }
}

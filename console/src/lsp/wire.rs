//! Reads and writes the protocol's messages.
//!
//! lsp-server's own reader stops for good at a malformed message, and allocates whatever length a header claims.

use std::cell::RefCell;
use std::io::{self, BufRead, Read, Write};
use std::rc::Rc;
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification};
use lsp_types::{MessageType, ShowMessageParams, notification};
use serde_json::Value as Json;

use super::{Event, Failure};

const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_MESSAGE_BYTES: u64 = 256 << 20;

/// Sends each message of the input as an event, and then the input's end.
pub(super) fn read_all(input: &mut impl BufRead, events: &Sender<Event>) {
    while let Ok(Some(event)) = read(input) {
        if events.send(event).is_err() {
            return;
        }
    }
    _ = events.send(Event::EndOfInput);
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Event>> {
    let malformed = |id, code, cause: String| Ok(Some(Event::Malformed(id, Failure(code, cause))));
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        // After a message with a wrong length, the next header follows the rest of that message on one line.
        match tscript_grammar::lossy_text(&line).to_ascii_lowercase().rsplit_once("content-length:") {
            Some((_, number)) => match number.trim().parse() {
                Ok(number @ ..=MAX_MESSAGE_BYTES) => length = Some(number),
                _ => {
                    let cause =
                        format!("Content-Length must be a number of bytes, up to {} MB", MAX_MESSAGE_BYTES >> 20);
                    return malformed(Json::Null, ErrorCode::ParseError, cause);
                }
            },
            None if line.trim_ascii().is_empty() && length.is_some() => break,
            None => {}
        }
    }
    let mut body = Vec::new();
    input.take(length.unwrap_or_default()).read_to_end(&mut body)?;
    let json: Json = match serde_json::from_slice(&body) {
        Ok(json) => json,
        Err(cause) => return malformed(Json::Null, ErrorCode::ParseError, format!("a message is not JSON: {cause}")),
    };
    let id = json.get("id").cloned().unwrap_or_default();
    match serde_json::from_value(json) {
        // A request whose id cannot be read would pass for a notification, and its sender would wait for ever.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => {
            Ok(Some(Event::Message(message)))
        }
        _ => malformed(id, ErrorCode::InvalidRequest, "a message is no request, response or notification".into()),
    }
}

/// The way to the editor. A failure to write is ignored, because the editor has gone, and so the input ends next.
#[derive(Clone)]
pub(super) struct Client(Rc<RefCell<dyn Write>>);

impl Client {
    pub(super) fn new(output: impl Write + 'static) -> Self {
        Self(Rc::new(RefCell::new(output)))
    }

    pub(super) fn send(&self, message: impl Into<Message>) {
        _ = message.into().write(&mut &mut *self.0.borrow_mut());
    }

    /// Sends what lsp-server's types cannot hold, such as a response without an id.
    pub(super) fn write(&self, message: &Json) {
        let (body, mut output) = (message.to_string(), self.0.borrow_mut());
        _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
    }

    pub(super) fn notify<N: notification::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), params));
    }

    /// Shows the user a problem that no document can carry.
    pub(super) fn warn(&self, message: String) {
        self.notify::<notification::ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }
}

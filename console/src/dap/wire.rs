//! The protocol's message framing, and the size limits on incoming messages.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

const MAX_HEADER_BYTES: u64 = 4 << 10;
const MAX_BODY_BYTES: usize = 4 << 20;

#[derive(Debug, Deserialize)]
pub(super) struct Request {
    pub(super) seq: i64,
    pub(super) command: String,
    #[serde(default)]
    arguments: Json,
}

impl Request {
    /// Parses a message body. serde_json rejects JSON that nests deeper than 127 levels.
    pub(super) fn parse(body: &[u8]) -> Result<Request, String> {
        serde_json::from_slice(body).map_err(|cause| match cause.to_string() {
            cause if cause.starts_with("recursion limit") => "it nests deeper than the limit of 127 levels".into(),
            cause => cause,
        })
    }

    pub(super) fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let none = Json::Object(Default::default());
        let arguments = if self.arguments.is_null() { &none } else { &self.arguments };
        T::deserialize(arguments).map_err(|cause| format!("wrong arguments for `{}`: {cause}", self.command))
    }
}

/// Reads the body of the next message, or returns `None` at the end of the input. An error is fatal, because the start
/// of the next message cannot be found.
pub(super) fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut header, mut length, mut has_fields) = (input.take(MAX_HEADER_BYTES), None, false);
    loop {
        let mut line = Vec::new();
        header.read_until(b'\n', &mut line)?;
        let field = tscript_grammar::lossy_text(line.trim_ascii());
        match field.split_once(':') {
            _ if header.limit() == 0 => return invalid_data("a header is longer than the limit of 4 KB"),
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if !field.is_empty() => return invalid_data("expected a header such as `Content-Length: 100`"),
            None if has_fields => break,
            None if line.is_empty() => return Ok(None),
            None => continue,
        }
        has_fields = true;
    }
    let mut body = match length {
        None => return invalid_data("a header has no number for Content-Length"),
        Some(length @ ..=MAX_BODY_BYTES) => vec![0; length],
        Some(length) => return invalid_data(&format!("a message of {length} bytes is longer than the limit of 4 MB")),
    };
    match input.read_exact(&mut body) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => invalid_data("the input ended inside a message"),
        read => read.map(|()| Some(body)),
    }
}

fn invalid_data<T>(cause: &str) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidData, cause))
}

/// Serializes a message with its `Content-Length` header.
pub(super) fn framed(message: &Json) -> String {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

//! The protocol's message framing, and the size limits on incoming messages.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

const MAX_HEADER_BYTES: u64 = 4 << 10;
pub(crate) const MAX_REQUEST_BYTES: usize = 4 << 20;
/// The header's only field that the protocol defines.
const LENGTH_FIELD: &str = "Content-Length";

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Request {
    pub(crate) seq: i64,
    pub(crate) command: String,
    #[serde(default)]
    pub(crate) arguments: Json,
}

impl Request {
    /// Parses a message body. serde_json rejects JSON that nests deeper than 127 levels.
    pub(crate) fn parse(body: &[u8]) -> Result<Request, String> {
        serde_json::from_slice(body).map_err(|cause| match cause.to_string() {
            cause if cause.starts_with("recursion limit") => "it nests deeper than the limit of 127 levels".into(),
            cause => cause,
        })
    }

    /// Returns whether the editor has finished with the program.
    pub(crate) fn is_farewell(&self) -> bool {
        matches!(&*self.command, "disconnect" | "terminate")
    }

    pub(crate) fn arguments<T: DeserializeOwned>(&self) -> Result<T, String> {
        let none = Json::Object(Default::default());
        let arguments = if self.arguments.is_null() { &none } else { &self.arguments };
        T::deserialize(arguments).map_err(|cause| format!("wrong arguments for `{}`: {cause}", self.command))
    }
}

/// Reads the first message of a connection to a port. A web page can send an HTTP request to a port on loopback, with
/// a body of its choice, but it cannot choose the first bytes. Those must therefore be the start of a header.
pub(crate) fn read_first_request(input: &mut impl BufRead) -> Option<Request> {
    let start = format!("{LENGTH_FIELD}:");
    let mut received = input.by_ref().bytes();
    start
        .bytes()
        .all(|wanted| matches!(received.next(), Some(Ok(byte)) if byte.eq_ignore_ascii_case(&wanted)))
        .then_some(())?;
    Request::parse(&read_body(&mut start.as_bytes().chain(input), MAX_REQUEST_BYTES).ok()??).ok()
}

/// Reads the body of the next message, or returns `None` at the end of the input. An error is fatal, because the start
/// of the next message cannot be found.
pub(crate) fn read_body(input: &mut impl BufRead, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let (mut header, mut length, mut has_fields) = (input.take(MAX_HEADER_BYTES), None, false);
    loop {
        let mut line = Vec::new();
        header.read_until(b'\n', &mut line)?;
        let field = tscript_grammar::lossy_text(line.trim_ascii());
        match field.split_once(':') {
            _ if header.limit() == 0 => return invalid_data("a header is longer than the limit of 4 KB"),
            Some((name, value)) if name.eq_ignore_ascii_case(LENGTH_FIELD) => length = value.trim().parse().ok(),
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
        Some(length) if length <= max_bytes => vec![0; length],
        Some(length) => {
            let limit = max_bytes >> 20;
            return invalid_data(&format!("a message of {length} bytes is longer than the limit of {limit} MB"));
        }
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
pub(crate) fn framed(message: &Json) -> String {
    let body = message.to_string();
    format!("{LENGTH_FIELD}: {}\r\n\r\n{body}", body.len())
}

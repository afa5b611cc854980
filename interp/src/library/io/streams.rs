//! The StreamObject and FileStreamObject classes, which read and write lines and binary text at any position in a file.

use std::rc::Rc;

use tscript_sim::{NativeData, Text};

use super::binary::{self, MAX_SHORT_TEXT};
use super::lines::LINE_END;
use super::{FILE_STEPS, expand, files, if_present, or_warn};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Reference, This};
use crate::{DiagnosticKind, Result};

type StreamEnv<'v> = Env<'v, (Heap, Host)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Read,
    Write,
    ReadWrite,
    Append,
}

const MODES: [(&str, Mode); 4] =
    [("Read", Mode::Read), ("Write", Mode::Write), ("ReadWrite", Mode::ReadWrite), ("WriteAppend", Mode::Append)];

/// The outcome of a stream's operations. Nothing is read unless it is `Ok`, and only `setPosition` restores that.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Ok,
    /// A read has gone past the end. Reading the last byte is not enough.
    End,
    Failed,
    /// The stream was used in a way that its mode does not allow.
    Misused,
}

/// An open file. Each write goes to the file at once, so nothing is lost if the stream is never closed.
struct Stream {
    path: Rc<str>,
    mode: Mode,
    status: Status,
    /// A copy of the file's contents.
    bytes: Vec<u8>,
    /// The offset of the next read or write, which may be past the end.
    position: usize,
}

impl Stream {
    fn unread(&self) -> &[u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }
}

#[derive(Default)]
struct OpenStream(Option<Stream>);

impl NativeData for OpenStream {
    fn heap_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |stream| stream.path.len() + stream.bytes.capacity())
    }
}

fn stream<'e>(env: &'e mut StreamEnv, this: This) -> Option<&'e mut Stream> {
    env.data::<OpenStream>(this).0.as_mut()
}

pub(super) fn register(lib: &mut Library) {
    lib.class("StreamObject", "SimObject");
    lib.class("FileStreamObject", "StreamObject");
    lib.method(
        "FileStreamObject::open(path, mode)",
        "Opens a file in the mode `Read`, `Write`, `ReadWrite` or `WriteAppend`, and returns whether it succeeded. \
         All but `Read` create a missing file, and `Write` empties an existing one.",
        open,
    );
    lib.method("FileStreamObject::close()", "Closes the file.", |env: &mut Env<Heap>, this: This| {
        *env.data(this) = OpenStream(None);
    });
    state(lib);
    reading(lib);
    writing(lib);
}

fn open(env: &mut StreamEnv, this: This, path: Text, mode: Text) -> Result<bool> {
    let Some(&(_, mode)) = MODES.iter().find(|(name, _)| mode.eq_ignore_ascii_case(name.as_bytes())) else {
        env.warn(DiagnosticKind::Arguments, "a stream's mode is Read, Write, ReadWrite or WriteAppend");
        return Ok(false);
    };
    *env.data(this) = OpenStream(None);
    let path = expand(env, &path);
    let Some(path) = or_warn(env, path) else { return Ok(false) };
    let exists = match mode {
        Mode::Read => true,
        Mode::Write => files::write(env, &path, b"")?,
        Mode::ReadWrite | Mode::Append => append(env, &path, b"")?,
    };
    if !exists {
        return Ok(false);
    }
    let contents = files::read_expanded(env, &path)?;
    let Some((bytes, _memory)) = if_present(env, contents) else { return Ok(false) };
    env.meter().charge_memory(path.len() + bytes.capacity());
    let position = if mode == Mode::Append { bytes.len() } else { 0 };
    *env.data(this) = OpenStream(Some(Stream { path: path.into(), mode, status: Status::Ok, bytes, position }));
    Ok(true)
}

/// Appends to a file, creating it if necessary. Warns and returns false if that fails.
fn append(env: &mut StreamEnv, path: &str, bytes: &[u8]) -> Result<bool> {
    env.meter().charge(FILE_STEPS);
    env.meter().spend_bytes(bytes.len())?;
    let appended = env.host().files.append_now(path, bytes);
    Ok(or_warn(env, appended).is_some())
}

fn state(lib: &mut Library) {
    lib.method(
        "StreamObject::getStatus()",
        "Returns `Ok`, `EOS` after a read past the end, `IOError` after a failure, `IllegalCall` after a use that \
         the mode forbids, or empty text if the stream is closed.",
        |env: &mut StreamEnv, this: This| {
            stream(env, this).map(|stream| match stream.status {
                Status::Ok => "Ok",
                Status::End => "EOS",
                Status::Failed => "IOError",
                Status::Misused => "IllegalCall",
            })
        },
    );
    lib.methods(
        ["StreamObject::isEOS()", "StreamObject::isEOF()"],
        "Returns whether the stream is closed, or a read has gone past its end.",
        |env: &mut StreamEnv, this: This| stream(env, this).is_none_or(|stream| stream.status == Status::End),
    );
    lib.method(
        "StreamObject::getStreamSize()",
        "Returns the size of the stream in bytes.",
        |env: &mut StreamEnv, this: This| stream(env, this).map_or(0, |stream| stream.bytes.len() as i32),
    );
    lib.method(
        "StreamObject::getPosition()",
        "Returns the offset of the next read or write.",
        |env: &mut StreamEnv, this: This| stream(env, this).map_or(0, |stream| stream.position as i32),
    );
    lib.method(
        "StreamObject::setPosition(offset)",
        "Sets the offset of the next read or write, and resets the status to `Ok`. Returns false if the stream is \
         closed.",
        |env: &mut StreamEnv, this: This, offset: i32| {
            stream(env, this)
                .map(|stream| (stream.position, stream.status) = (offset as u32 as usize, Status::Ok))
                .is_some()
        },
    );
}

/// Returns the stream if it is open in a mode other than those in `wrong_modes`. Otherwise warns.
fn stream_for<'e>(env: &'e mut StreamEnv, this: This, purpose: &str, wrong_modes: &[Mode]) -> Option<&'e mut Stream> {
    match stream(env, this) {
        Some(stream) if wrong_modes.contains(&stream.mode) => stream.status = Status::Misused,
        Some(_) => return stream(env, this),
        None => {}
    }
    env.warn(DiagnosticKind::File, format!("this stream is not open for {purpose}"));
    None
}

/// Reads from a stream. `take` consumes bytes from the front of what is unread, and returns its result and the stream's
/// new status. A read that goes past the end leaves the stream there.
fn read<T: Default>(
    env: &mut StreamEnv,
    this: This,
    take: impl FnOnce(&mut &[u8]) -> Result<(T, Status)>,
) -> Result<T> {
    let stream = stream_for(env, this, "reading", &[Mode::Write, Mode::Append]);
    let Some(stream) = stream.filter(|stream| stream.status == Status::Ok) else { return Ok(T::default()) };
    let mut rest = stream.unread();
    let (result, status) = take(&mut rest)?;
    stream.position += stream.unread().len() - if status == Status::End { 0 } else { rest.len() };
    stream.status = status;
    Ok(result)
}

/// Pairs a text with the status after reading it. `None` stands for a text that the end of the stream has cut off.
fn or_end(text: Option<Text>) -> (Text, Status) {
    text.map_or((Text::default(), Status::End), |text| (text, Status::Ok))
}

fn reading(lib: &mut Library) {
    lib.method(
        "StreamObject::readLine()",
        "Reads through the next LF, and returns the line without that and without any CR.",
        |env: &mut StreamEnv, this: This| {
            let meter = env.meter().clone();
            read(env, this, |rest| {
                let end = memchr::memchr(b'\n', rest);
                let line = &rest[..end.unwrap_or(rest.len())];
                let _copies = meter.reserve(2 * line.len())?;
                let mut kept = line.to_vec();
                kept.retain(|&byte| byte != b'\r');
                *rest = rest.get(line.len() + 1..).unwrap_or_default();
                Ok((binary::to_text(&kept), end.map_or(Status::End, |_| Status::Ok)))
            })
        },
    );
    let read_string =
        |env: &mut StreamEnv, this: This| read(env, this, |rest| Ok(or_end(binary::take_short_text(rest))));
    lib.method("StreamObject::readString()", "Reads a text that `writeString` wrote.", read_string);
    lib.method(
        "StreamObject::readSTString(caseSensitive)",
        "Reads a text like `readString`. The text always keeps its case.",
        move |env: &mut StreamEnv, this: This, _: Option<bool>| read_string(env, this),
    );
    lib.method(
        "StreamObject::readLongString(limit)",
        "Reads a text that `writeLongString` wrote. A text of `limit` bytes or more is an `IOError`.",
        |env: &mut StreamEnv, this: This, limit: i32| {
            let meter = env.meter().clone();
            read(env, this, |rest| {
                let Some(length) = binary::take_number(rest) else { return Ok(or_end(None)) };
                if length >= limit as u32 {
                    return Ok((Text::default(), Status::Failed));
                }
                let _copy = meter.reserve(rest.len().min(length as usize))?;
                Ok(or_end(rest.split_off(..length as usize).map(binary::to_text)))
            })
        },
    );
}

fn writing(lib: &mut Library) {
    let cut = |text: &Text, limit: i32| text.part(0..text.len().min(limit.max(0) as usize));
    lib.method(
        "StreamObject::writeLine(text)",
        "Writes the text, followed by a CRLF line ending.",
        |env: &mut StreamEnv, this: This, text: Text| write(env, this, [&text, LINE_END]).map(drop),
    );
    lib.method(
        "StreamObject::writeString(text, limit)",
        "Writes up to `limit` bytes of the text, after one byte for their number. Warns if more than 255 remain, \
         and writes only those.",
        move |env: &mut StreamEnv, this: This, text: Text, limit: Option<i32>| {
            let text = cut(&text, limit.unwrap_or(i32::MAX));
            if text.len() > MAX_SHORT_TEXT {
                env.warn(DiagnosticKind::File, "writeString cuts a text to 255 bytes; writeLongString does not");
            }
            write(env, this, [&binary::short_text(&text), b""]).map(drop)
        },
    );
    lib.method(
        "StreamObject::writeLongString(limit, text)",
        "Writes up to `limit` bytes of the text, after four bytes for their number.",
        |env: &mut StreamEnv, this: This, limit: i32, text: Text| {
            let text = text.get(..limit as usize).unwrap_or(&text);
            write(env, this, [&(text.len() as u32).to_le_bytes(), text]).map(drop)
        },
    );
    lib.method(
        "StreamObject::copyFrom(other)",
        "Reads the rest of another stream and writes it to this one, and returns whether it succeeded.",
        |env: &mut StreamEnv, this: This, other: Reference| {
            let Some(other) = other.0 else {
                env.warn(DiagnosticKind::MissingObject, "there is no such stream to copy from");
                return Ok(false);
            };
            let meter = env.meter().clone();
            let rest = read(env, This(other), |rest| {
                let memory = meter.reserve(rest.len())?;
                Ok((Some((std::mem::take(rest).to_vec(), memory)), Status::Ok))
            })?;
            rest.map_or(Ok(false), |(rest, _memory)| write(env, this, [&rest, b""]))
        },
    );
}

/// Writes at the stream's position, filling any gap before it with NULs. Warns and returns false if that fails.
fn write(env: &mut StreamEnv, this: This, parts: [&[u8]; 2]) -> Result<bool> {
    let (meter, max_bytes) = (env.meter().clone(), env.limits().file_bytes);
    let Some(stream) = stream_for(env, this, "writing", &[Mode::Read]) else { return Ok(false) };
    let (path, old_size) = (stream.path.clone(), stream.bytes.len());
    let start = if stream.mode == Mode::Append { old_size } else { stream.position };
    let end = start.saturating_add(parts[0].len() + parts[1].len());
    let problem = match stream.status {
        Status::Failed | Status::Misused => Some("an earlier operation on the stream failed"),
        Status::Ok | Status::End => (end > max_bytes).then_some("the file would be too large"),
    };
    if let Some(problem) = problem {
        stream.status = if stream.status == Status::Misused { Status::Misused } else { Status::Failed };
        env.warn(DiagnosticKind::File, format!("nothing is written to `{path}`: {problem}"));
        return Ok(false);
    }
    // The file changes before the copy does, so that a failure leaves the two alike.
    let (from, tail) = (if start < old_size { 0 } else { old_size }, stream.bytes.get(end..).unwrap_or_default());
    let _memory = meter.reserve(2 * (end + tail.len() - from))?;
    let mut changed = stream.bytes[from..start.min(old_size)].to_vec();
    changed.reserve_exact(end + tail.len() - from - changed.len());
    changed.resize(start - from, 0);
    [parts[0], parts[1], tail].iter().for_each(|part| changed.extend_from_slice(part));
    let is_written = if start < old_size { files::write(env, &path, &changed)? } else { append(env, &path, &changed)? };
    let Some(stream) = self::stream(env, this) else { return Ok(false) };
    if is_written {
        let old_capacity = stream.bytes.capacity();
        stream.bytes.truncate(from);
        stream.bytes.extend_from_slice(&changed);
        meter.charge_memory(stream.bytes.capacity() - old_capacity);
        stream.position = end;
    } else {
        stream.status = Status::Failed;
    }
    Ok(is_written)
}

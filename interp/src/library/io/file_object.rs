//! The FileObject class, which reads and writes a file line by line.

use std::rc::Rc;

use tscript_sim::{NativeData, ObjectId, Text};

use super::lines::{LINE_END, lines, split_line};
use super::{appending, expand, expand_from, files, or_warn, save};
use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, Host, Reference, This, Uses};
use crate::{DiagnosticKind, Result};

/// The most bytes that stay buffered before their write is checked. The buffer holds more, so it never writes by itself.
const MAX_UNCHECKED_BYTES: usize = 48 << 10;

#[derive(Default)]
enum OpenFile {
    #[default]
    Closed,
    /// The contents of the file, and the offset of the next line.
    Reading(Vec<u8>, usize),
    /// The path of the file, relative to the game root, and its size with the buffered lines.
    Writing(Rc<str>, u64),
    /// A write has failed. Nothing more is written, because that would leave a gap in the file.
    Failed,
}

impl NativeData for OpenFile {
    fn heap_bytes(&self) -> usize {
        match self {
            OpenFile::Closed | OpenFile::Failed => 0,
            OpenFile::Reading(bytes, _) => bytes.capacity(),
            OpenFile::Writing(path, _) => path.len(),
        }
    }
}

impl OpenFile {
    fn unread(&self) -> &[u8] {
        match self {
            OpenFile::Reading(bytes, position) => &bytes[*position..],
            _ => &[],
        }
    }
}

/// The lines that are buffered. All are from one FileObject, so that a failure can be traced to it.
#[derive(Default)]
struct Unchecked {
    writer: Option<ObjectId>,
    bytes: usize,
    /// The memory that files used after the last line. It includes the buffer, so it changes when another file
    /// operation or the end of a job writes the lines out.
    memory_used: usize,
}

impl NativeData for Unchecked {
    fn heap_bytes(&self) -> usize {
        0
    }
}

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().files;
    lib.class("FileObject", "SimObject");
    lib.method(
        "FileObject::openForRead(path)",
        "Opens a file for reading line by line, and returns whether it succeeded. t3d3, t3d4 and blockland \
         fail on an empty file. mbg and blockland do not resolve `./` against the script's folder here.",
        move |env: &mut Env<(Heap, Host)>, this: This, path: Text| {
            close(env, this);
            let path = path.strip_prefix(b"./").filter(|_| !rules.reads_beside_script).unwrap_or(&path);
            let file = files::read(env, path)?.filter(|(bytes, _)| rules.opens_empty_files || !bytes.is_empty());
            let Some((bytes, _memory)) = file else { return Ok(false) };
            *env.data::<OpenFile>(this) = OpenFile::Reading(bytes, 0);
            Ok(true)
        },
    );
    for (signature, help, appends) in [
        (
            "FileObject::openForWrite(path)",
            "Creates or empties a file for writing, creating its folders too, and returns whether it succeeded. \
             t3d3 and t3d4 do not resolve `./` against the script's folder here.",
            false,
        ),
        (
            "FileObject::openForAppend(path)",
            "Opens a file like `openForWrite`, but keeps its contents and writes at its end.",
            true,
        ),
    ] {
        lib.method(signature, help, move |env: &mut Env<(Heap, Host)>, this: This, path: Text| {
            close(env, this);
            let path = if rules.writes_beside_script { expand(env, &path) } else { expand_from(env, &path, None) };
            let Some(path) = or_warn(env, path) else { return Ok(false) };
            let size = if appends { start_appending(env, &path)? } else { files::write(env, &path, b"")?.then_some(0) };
            env.meter().charge_memory(path.len());
            Ok(size.map(|size| *env.data::<OpenFile>(this) = OpenFile::Writing(path.into(), size)).is_some())
        });
    }
    lib.method("FileObject::close()", "Closes the file, writing out any buffered text.", close);
    lib.method(
        "FileObject::isEOF()",
        "Returns true if there are no more lines to read.",
        |env: &mut Env<Heap>, this: This| env.data::<OpenFile>(this).unread().is_empty(),
    );
    lib.method(
        "FileObject::readLine()",
        "Reads the next line, and returns it without its line ending (CRLF, LF or CR).",
        |env: &mut Env<Heap>, this: This| {
            let meter = env.meter().clone();
            let OpenFile::Reading(bytes, position) = env.data::<OpenFile>(this) else { return Ok(None) };
            let (line, rest) = split_line(&bytes[*position..]);
            let _memory = meter.reserve(line.len())?;
            *position = bytes.len() - rest.len();
            Ok(Some(Text::from(line)))
        },
    );
    lib.method(
        "FileObject::peekLine(skip)",
        "Returns the next line, or the one `skip` lines after it, without advancing the read position.",
        |env: &mut Env<Heap>, this: This, skip: Option<i32>| {
            let meter = env.meter().clone();
            let mut lines = lines(env.data::<OpenFile>(this).unread());
            for skipped in lines.by_ref().take(skip.unwrap_or(0).max(0) as usize) {
                meter.charge(1);
                meter.spend_bytes(skipped.len())?;
            }
            let line = lines.next().unwrap_or_default();
            let _memory = meter.reserve(line.len())?;
            Ok(Text::from(line))
        },
    );
    lib.method(
        "FileObject::writeLine(text)",
        "Writes the text, followed by a CRLF line ending.",
        |env: &mut Env<(Heap, Host)>, this: This, text: Text| write(env, this, [&text, LINE_END]),
    );
    lib.method(
        "FileObject::writeObject(object, prefix)",
        "Writes `prefix` (by default a line ending), followed by script code that recreates an object.",
        |env: &mut Env<(Heap, Definitions, Host)>, this: This, object: Reference, prefix: Option<Text>| {
            let Some(object) = object.0 else {
                env.warn(DiagnosticKind::MissingObject, "there is no such object to write");
                return Ok(());
            };
            let Some(script) = save::script(env, object, save::Members::All)? else { return Ok(()) };
            write(env, this, [prefix.as_deref().unwrap_or(LINE_END), &script])
        },
    );
}

/// Creates a file if it is missing. Returns its size, or warns and returns `None` if it cannot be written.
fn start_appending(env: &mut Env<(Heap, Host)>, path: &str) -> Result<Option<u64>> {
    let started = env.host().files.append_now(path, b"");
    let Some(()) = or_warn(env, started) else { return Ok(None) };
    let size = env.host().files.metadata(path).map_or(0, |file| file.size());
    appending::warn_unless_plain(env, path, size)?;
    Ok(Some(size))
}

fn close(env: &mut Env<(Heap, Host)>, this: This) {
    if let OpenFile::Writing(..) = std::mem::take(env.data::<OpenFile>(this)) {
        flush(env);
    }
}

/// Writes out the buffered lines. If they have not reached the file, stops the FileObject that wrote them.
fn flush(env: &mut Env<impl Uses<Heap> + Uses<Host>>) {
    let Unchecked { writer: Some(writer), bytes, memory_used } = std::mem::take(env.heap_mut().state()) else { return };
    env.meter().charge(super::FILE_STEPS);
    let was_flushed = env.host().files.memory_used() != memory_used;
    let flushed = env.host().files.flush();
    let has_failed = or_warn(env, flushed).is_none();
    let OpenFile::Writing(path, size) = env.data::<OpenFile>(This(writer)) else { return };
    let (path, old_size) = (path.clone(), size.saturating_sub(bytes as u64));
    // The end of a job reports a failure itself, and then only the size of the file shows it.
    if has_failed || (was_flushed && env.host().files.metadata(&path).is_some_and(|file| file.size() == old_size)) {
        *env.data::<OpenFile>(This(writer)) = OpenFile::Failed;
    }
}

fn write(env: &mut Env<impl Uses<Heap> + Uses<Host>>, this: This, parts: [&[u8]; 2]) -> Result<()> {
    let (bytes, memory_used) = (parts[0].len() + parts[1].len(), env.host().files.memory_used());
    let last = env.heap_mut().state::<Unchecked>();
    if last.writer != Some(this.0) || last.memory_used != memory_used || last.bytes + bytes > MAX_UNCHECKED_BYTES {
        flush(env);
    }
    let path = match env.data::<OpenFile>(this) {
        OpenFile::Writing(path, size) => {
            *size += bytes as u64;
            path.clone()
        }
        OpenFile::Failed => {
            env.warn(DiagnosticKind::File, "this FileObject writes nothing more, because an earlier write failed");
            return Ok(());
        }
        _ => {
            env.warn(DiagnosticKind::File, "this FileObject is not open for writing");
            return Ok(());
        }
    };
    if bytes > MAX_UNCHECKED_BYTES {
        let _memory = env.reserve(bytes)?;
        let written = env.host().files.append_now(&path, &parts.concat());
        if or_warn(env, written).is_none() {
            *env.data::<OpenFile>(this) = OpenFile::Failed;
        }
        return Ok(());
    }
    parts.iter().for_each(|part| env.host().files.append(&path, part));
    let memory_used = env.host().files.memory_used();
    let last = env.heap_mut().state::<Unchecked>();
    *last = Unchecked { writer: Some(this.0), bytes: last.bytes + bytes, memory_used };
    Ok(())
}

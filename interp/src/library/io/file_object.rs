//! The FileObject class, which reads and writes a file line by line.

use tscript_sim::Text;

use super::{expand, files, or_warn, save};
use crate::library::Library;
use crate::runtime::{Definitions, Env, Heap, Host, Reference, This, Uses};
use crate::{DiagnosticKind, Result};

pub(super) const LINE_END: &[u8] = b"\r\n";

#[derive(Default)]
enum OpenFile {
    #[default]
    Closed,
    /// The contents of the file, and the offset of the next line.
    Reading(Vec<u8>, usize),
    /// The path of the file, relative to the game root.
    Writing(String),
}

impl OpenFile {
    fn heap_bytes(&self) -> usize {
        match self {
            OpenFile::Closed => 0,
            OpenFile::Reading(bytes, _) => bytes.capacity(),
            OpenFile::Writing(path) => path.capacity(),
        }
    }

    fn unread(&self) -> &[u8] {
        match self {
            OpenFile::Reading(bytes, position) => &bytes[*position..],
            _ => &[],
        }
    }
}

/// Splits a text into its first line and whatever follows that line's CRLF, LF or CR.
pub(super) fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, rest.strip_prefix(LINE_END).or(rest.get(1..)).unwrap_or_default())
}

pub(super) fn register(lib: &mut Library) {
    let rules = &lib.rules().files;
    lib.class("FileObject", "SimObject");
    lib.world
        .budget
        .memory_gauges
        .push(|world| world.heap.objects.iter().filter_map(|object| object.data()).map(OpenFile::heap_bytes).sum());
    lib.method(
        "FileObject::openForRead(path)",
        "Opens a file for reading line by line, and returns whether it succeeded. t3d3 and t3d4 fail on an \
         empty file.",
        move |env: &mut Env<(Heap, Host)>, this: This, path: Text| {
            close(env, this);
            let bytes = files::read(env, &path)?.filter(|bytes| rules.opens_empty_files || !bytes.is_empty());
            let Some(bytes) = bytes else { return Ok(false) };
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
            let path =
                if rules.writes_beside_script { expand(env, &path) } else { env.host().files.expand(&path, None) };
            let opened = path.and_then(|path| {
                let started =
                    if appends { env.host().files.append_now(&path, b"") } else { env.host().files.write(&path, b"") };
                started.map(|()| OpenFile::Writing(path))
            });
            or_warn(env, opened).map(|file| *env.data::<OpenFile>(this) = file).is_some()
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
            let OpenFile::Reading(bytes, position) = env.data::<OpenFile>(this) else { return Ok(None) };
            let (line, rest) = split_line(&bytes[*position..]);
            *position = bytes.len() - rest.len();
            let line = Text::from(line);
            env.reserve(line.len()).map(|()| Some(line))
        },
    );
    lib.method(
        "FileObject::peekLine(skip)",
        "Returns the next line, or the one `skip` lines after it, without advancing the read position.",
        |env: &mut Env<Heap>, this: This, skip: Option<i32>| {
            let unread = env.data::<OpenFile>(this).unread();
            let rests = std::iter::successors(Some(unread), |rest| (!rest.is_empty()).then(|| split_line(rest).1));
            let (line, rest) = split_line({ rests }.nth(skip.unwrap_or(0).max(0) as usize).unwrap_or_default());
            let (line, passed) = (Text::from(line), unread.len() - rest.len());
            env.reserve(passed).map(|()| line)
        },
    );
    lib.method(
        "FileObject::writeLine(text)",
        "Writes the text, followed by a CRLF line ending.",
        |env: &mut Env<(Heap, Host)>, this: This, text: Text| write(env, this, &[&text, LINE_END]),
    );
    lib.method(
        "FileObject::writeObject(object, prefix)",
        "Writes `prefix` (by default a line ending), followed by script code that recreates an object.",
        move |env: &mut Env<(Heap, Definitions, Host)>, this: This, object: Reference, prefix: Option<Text>| {
            let Some(object) = object.0 else {
                env.warn(DiagnosticKind::MissingObject, "there is no such object to write");
                return Ok(());
            };
            let Some(script) = save::declaration(env, rules, object, save::Members::All)? else { return Ok(()) };
            write(env, this, &[prefix.as_deref().unwrap_or(LINE_END), &script])
        },
    );
}

fn close(env: &mut Env<(Heap, Host)>, this: This) {
    if let OpenFile::Writing(_) = std::mem::take(env.data::<OpenFile>(this)) {
        let flushed = env.host().files.flush();
        or_warn(env, flushed);
    }
}

fn write(env: &mut Env<impl Uses<Heap> + Uses<Host>>, this: This, parts: &[&[u8]]) -> Result<()> {
    env.reserve(parts.iter().map(|part| part.len()).sum())?;
    match env.data::<OpenFile>(this) {
        OpenFile::Writing(path) => {
            let path = path.clone();
            parts.iter().for_each(|part| env.host().files.append(&path, part));
        }
        _ => env.warn(DiagnosticKind::File, "this FileObject is not open for writing"),
    }
    Ok(())
}

impl tscript_sim::NativeData for OpenFile {
    fn heap_bytes(&self) -> usize {
        0
    }
}

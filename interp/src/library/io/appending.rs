//! Appending to a file whose encoding or last bytes would spoil what is appended.

use foldhash::HashMap;
use tscript_files::{FileError, name};
use tscript_grammar::decode;
use tscript_sim::{NativeData, TextBuf};

use super::lines::LINE_END;
use super::{files, or_warn};
use crate::runtime::{Env, Heap, Host, Uses};
use crate::{DiagnosticKind, FileMetadata, Result};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// The most files that are remembered. Beyond that, all are forgotten and are read again.
const MAX_FILES: usize = 4096;
/// The size of the largest file that is read only to warn about it.
const MAX_CHECKED_BYTES: u64 = 1 << 20;

/// The files that have been checked, by case-folded path, so that appending in a loop does not read a file each time.
/// A file that [`append_script`] has left ready for more has its metadata from then.
#[derive(Default)]
struct Checked(HashMap<String, Option<FileMetadata>>);

impl NativeData for Checked {
    fn heap_bytes(&self) -> usize {
        self.0.capacity() * size_of::<(String, Option<FileMetadata>)>() + self.0.keys().map(String::len).sum::<usize>()
    }
}

fn checked(env: &mut Env<impl Uses<Heap>>, path: &str) -> Option<Option<FileMetadata>> {
    env.heap_mut().state::<Checked>().0.get(&name::fold(path)).copied()
}

fn remember(env: &mut Env<impl Uses<Heap>>, path: &str, metadata: Option<FileMetadata>) {
    env.meter().charge_memory(path.len() + 2 * size_of::<(String, Option<FileMetadata>)>());
    let Checked(files) = env.heap_mut().state();
    if files.len() >= MAX_FILES {
        files.clear();
    }
    files.insert(name::fold(path), metadata);
}

/// Forgets a file that is being replaced, because its metadata may stay the same.
pub(super) fn forget(env: &mut Env<impl Uses<Heap>>, path: &str) {
    env.heap_mut().state::<Checked>().0.remove(&name::fold(path));
}

/// Returns whether a file is its own source code, and so is neither UTF-16 nor padded.
fn is_plain(file: &[u8], source: &[u8]) -> bool {
    file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file) == source
}

/// Appends whole lines to a script, so that both the old and the new code run. A failure leaves the old file intact.
pub(super) fn append_script(env: &mut Env<(Heap, Host)>, path: &str, script: &[u8]) -> Result<()> {
    let metadata = env.host().files.metadata(path);
    let written = if metadata.is_none() || checked(env, path) == Some(metadata) {
        env.host().files.append_now(path, script)
    } else {
        append_after_reading(env, path, script)?
    };
    if or_warn(env, written).is_some() {
        let metadata = env.host().files.metadata(path);
        remember(env, path, metadata);
    }
    Ok(())
}

fn append_after_reading(env: &mut Env<(Heap, Host)>, path: &str, script: &[u8]) -> Result<Result<(), FileError>> {
    let (old, _memory) = match files::read_for_decoding(env, path)? {
        Ok(old) => old,
        Err(error) => return Ok(Err(error)),
    };
    let source = decode(&old);
    // The last line may end in a comment.
    let line_end = if matches!(source.last(), None | Some(b'\n' | b'\r')) { b"" } else { LINE_END };
    let mut new = TextBuf::new(env.meter());
    if is_plain(&old, &source) {
        new.put_all([line_end, script])?;
        return Ok(env.host().files.append_now(path, &new));
    }
    let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { b"" };
    new.put_all([mark, &source, line_end, script])?;
    Ok(env.host().files.write(path, &new))
}

/// Warns if plain lines do not fit after what a file holds. The file need not be a script, so it is never converted.
pub(super) fn warn_unless_plain(env: &mut Env<(Heap, Host)>, path: &str, size: u64) -> Result<()> {
    if size == 0 {
        forget(env, path);
    }
    if !(1..=MAX_CHECKED_BYTES).contains(&size) || checked(env, path).is_some() {
        return Ok(());
    }
    remember(env, path, None);
    if files::read_for_decoding(env, path)?.is_ok_and(|(old, _memory)| !is_plain(&old, &decode(&old))) {
        let message = format!("`{path}` is UTF-16 or ends in Ctrl-Z or NUL, so appended lines may not read back");
        env.warn(DiagnosticKind::File, message);
    }
    Ok(())
}

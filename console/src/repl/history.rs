//! The REPL's history file, which has one JSON string on each line, oldest first.
//!
//! Each entry is appended at once, so several REPLs can share the file. A line that is not a JSON string is skipped, so
//! a damaged file still opens.

use std::env;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript::Severity;

use crate::notice::Notice;

pub(super) const MAX_ENTRIES: usize = 10_000;
/// The longest entry that is saved. A longer entry is a pasted file, and is remembered only until the REPL exits.
const MAX_ENTRY_BYTES: usize = 64 << 10;
/// The size to which the file is trimmed once it has grown to twice this size.
const KEPT_BYTES: u64 = 2 << 20;

pub(super) struct History {
    /// The history file, or `None` if history is turned off or cannot be written.
    path: Option<PathBuf>,
}

fn default_path() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let state = folder("XDG_STATE_HOME").or_else(|| folder("LOCALAPPDATA"));
    Some(state.or_else(|| Some(folder("HOME")?.join(".local/state")))?.join("tscript/history"))
}

/// Returns options that create a file which only its owner can read, since entries may hold passwords.
fn owner_only() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

impl History {
    pub(super) fn of_user() -> Self {
        let path = env::var_os("TSCRIPT_HISTORY").map(PathBuf::from).or_else(default_path);
        Self { path: path.filter(|path| !path.as_os_str().is_empty()) }
    }

    pub(super) fn load(&self) -> Vec<String> {
        let tail = self.path.as_deref().and_then(|path| read_tail(path).ok()).unwrap_or_default();
        let text = tscript_grammar::lossy_text(&tail);
        text.trim_start_matches('\u{feff}').lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub(super) fn add(&mut self, entry: &str) {
        if let Some(path) = self.path.as_deref().filter(|_| entry.len() <= MAX_ENTRY_BYTES)
            && let Err(cause) = append(path, entry)
        {
            Notice::new(Severity::Warning, format!("cannot keep the history in `{}`: {cause}", path.to_slash_lossy()))
                .print();
            self.path = None;
        }
    }
}

/// Reads the whole lines in the last [`KEPT_BYTES`] of the file.
fn read_tail(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(KEPT_BYTES)))?;
    file.take(length).read_to_end(&mut tail)?;
    if length > KEPT_BYTES {
        tail.drain(..tail.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1));
    }
    Ok(tail)
}

fn append(path: &Path, entry: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if path.metadata().is_ok_and(|file| file.len() > 2 * KEPT_BYTES) {
        let shorter = path.with_extension(format!("{}.new", std::process::id()));
        owner_only().write(true).create_new(true).open(&shorter)?.write_all(&read_tail(path)?)?;
        fs::rename(shorter, path)?;
    }
    let mut file = owner_only().read(true).append(true).create(true).open(path)?;
    // If an earlier write was cut short, start a new line so that this entry stays readable.
    let mut last = *b"\n";
    let _ = file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last));
    let gap = if last == *b"\n" { "" } else { "\n" };
    file.write_all(format!("{gap}{}\n", serde_json::Value::from(entry)).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(stored: &[u8]) -> (tempfile::TempDir, History) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        fs::write(&path, stored).unwrap();
        (folder, History { path: Some(path) })
    }

    /// Users have files in this format, so these bytes must load as these entries in every release.
    #[test]
    fn the_released_format_still_loads() {
        let (_folder, history) = history(b"\"1 + 1\"\n\"function f() {\\n   echo(\\\"\xc3\xa9\\\\n\\\");\\n}\"\n");
        assert_eq!(history.load(), ["1 + 1", "function f() {\n   echo(\"é\\n\");\n}"]);
    }

    #[test]
    fn damage_costs_only_its_own_lines() {
        let (_folder, mut history) = history(b"\xef\xbb\xbf\"first\"\r\n\xff\0\n{\"later\": 1}\n\"cut sh");
        history.add("two\nlines");
        assert_eq!(history.load(), ["first", "two\nlines"]);
    }

    #[test]
    fn a_long_file_loses_its_oldest_entries() {
        let (folder, mut history) = history("\"old entry\"\n".repeat(400_000).as_bytes());
        history.add("new");
        assert!(folder.path().join("history").metadata().unwrap().len() < KEPT_BYTES + 100);
        assert!(matches!(&history.load()[..], [first, .., last] if first == "old entry" && last == "new"));
    }
}

//! Writes the files that options such as `--report` name, without losing what the user may have put in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use path_slash::PathExt;
use tscript::{FileSystem, Folder, Severity};
use tscript_files::{is_device_on_windows, name};

use crate::exit::{Outcome, Stop};
use crate::notice::Notice;

/// The kinds of report, of which an export is one. A report is generated anew on every run, so it replaces an earlier one.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Html,
    Json,
    Export,
    Gltf,
    Junit,
    Lcov,
}

impl Format {
    /// Returns how every report of this kind starts and ends.
    fn frame(self) -> (&'static str, &'static str) {
        match self {
            Self::Html => ("<title>Porting report: ", "</script>\n</html>\n"),
            Self::Json => ("\n  \"game\": {\n    \"root\": ", "\n}\n"),
            Self::Export => ("{\n  \"format\": \"tscript-export\",\n", "\n}\n"),
            Self::Gltf => ("\n    \"generator\": \"tscript export\",\n", "\n}\n"),
            Self::Junit => ("\n<testsuites name=\"tscript\" ", "</testsuites>\n"),
            Self::Lcov => ("TN:\nSF:", "end_of_record\n"),
        }
    }

    /// Returns the words for what a file holds if it is not of this kind.
    fn other_content(self) -> &'static str {
        match self {
            Self::Export | Self::Gltf => "something other than an export",
            _ => "something other than a report",
        }
    }

    /// Returns whether a file is empty, or starts and ends as a report of this kind does.
    fn matches(self, path: &Path) -> io::Result<bool> {
        const PART_BYTES: u64 = 256;
        let (mut file, (opening, closing)) = (File::open(path)?, self.frame());
        let (mut start, mut end) = (Vec::new(), Vec::new());
        (&file).take(PART_BYTES).read_to_end(&mut start)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(PART_BYTES)))?;
        file.take(PART_BYTES).read_to_end(&mut end)?;
        Ok(start.is_empty() || contains(&start, opening) && end.ends_with(closing.as_bytes()))
    }
}

/// Writes a report. If the file holds anything but an earlier report, a copy of it is kept.
pub(crate) fn write_report(path: &Path, format: Format, bytes: &[u8]) -> Outcome {
    let write = || {
        if is_file(path) && !format.matches(path)? {
            keep_copy(path, format.other_content())?;
        }
        replace(path, bytes)
    };
    write().map_err(|cause| Stop::unwritable(path, &cause))
}

/// What a template's first line holds before the checksum of the other lines.
const STAMP: &str = "// Once you edit this file, tscript replaces it only with --force. Stamp v1: ";

/// Puts a stamp before a template, by which a later run can tell whether the user has edited it.
fn stamped(template: &[u8]) -> Vec<u8> {
    [format!("{STAMP}{:08x}\n", crc32fast::hash(template)).as_bytes(), template].concat()
}

/// What stands at the path of a template.
enum Existing {
    /// No file, an empty one, or a template as it was written.
    Disposable,
    Edited,
    /// A file with no stamp. It may be the user's own, or a template from a release that did not stamp them.
    Unknown,
}

impl Existing {
    fn at(path: &Path) -> io::Result<Self> {
        let old = if is_file(path) { fs::read(path)? } else { Vec::new() };
        let template = old.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        Ok(if old.is_empty() || old == stamped(template) {
            Self::Disposable
        } else if contains(&old, STAMP) {
            Self::Edited
        } else {
            Self::Unknown
        })
    }
}

/// Writes source code that the user is meant to edit. With `force`, it replaces whatever is at the path.
pub(crate) fn write_template(path: &Path, template: &[u8], force: bool) -> Outcome {
    let unwritable = |cause| Stop::unwritable(path, &cause);
    if !force {
        match Existing::at(path).map_err(unwritable)? {
            Existing::Disposable => {}
            Existing::Unknown => keep_copy(path, "text that may be your work").map_err(unwritable)?,
            Existing::Edited => {
                let advice = "choose another name, or replace it with --force";
                return Err(Stop::Failed(format!("`{}` has been edited: {advice}", path.to_slash_lossy())));
            }
        }
    }
    replace(path, &stamped(template)).map_err(unwritable)
}

/// Returns whether a path is one such as `NUL`, which Windows may describe as a file.
fn names_device(path: &Path) -> bool {
    cfg!(windows) && path.file_name().is_some_and(|name| is_device_on_windows(&name.to_string_lossy()))
}

fn is_file(path: &Path) -> bool {
    !names_device(path) && path.is_file()
}

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|part| part == text.as_bytes())
}

/// Copies a file to the first free name of `FILE.1.bak`, `FILE.2.bak` and so on, and tells the user what it `held`.
fn keep_copy(path: &Path, held: &str) -> io::Result<()> {
    let mut names = (1..u32::MAX).map(|number| path.with_added_extension(format!("{number}.bak")));
    let copy = names.find(|name| name.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::copy(path, &copy)?;
    let message = format!("`{}` held {held}, which is now in `{}`", path.to_slash_lossy(), copy.to_slash_lossy());
    Notice::new(Severity::Warning, message).print();
    Ok(())
}

/// Replaces a file atomically, so that a failure leaves the old file intact.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if names_device(path) {
        return File::options().write(true).open(path)?.write_all(bytes);
    }
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let name = path.file_name().map(|name| name::decode(name.as_encoded_bytes()));
    match path.parent().zip(name) {
        Some((folder, name)) if path.is_file() || !path.exists() => Folder::new(folder)?.write(&name, bytes),
        // A device or a pipe cannot be replaced.
        _ => fs::write(path, bytes),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_file_of_any_name_is_replaced_and_not_rewritten() {
        for name in [b"a.cs".as_slice(), b"caf\xE9.cs", "\u{F7E9}.cs".as_bytes()] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(OsStr::from_bytes(name));
            fs::write(&path, "old").unwrap();
            let old = File::open(&path).unwrap();
            replace(&path, b"new").unwrap();
            assert_eq!([io::read_to_string(old).unwrap(), fs::read_to_string(&path).unwrap()], ["old", "new"]);
        }
    }
}

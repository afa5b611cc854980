//! Writes the files that options such as `--report` name, without losing what the user may have put in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tscript::{FileSystem, Folder, Severity};

use crate::exit::{Outcome, Stop};
use crate::notice::Notice;

/// The kinds of report. A report is generated anew on every run, so it replaces an earlier one.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Html,
    Json,
    Junit,
    Lcov,
}

impl Format {
    /// Returns how every report of this kind starts and ends.
    fn frame(self) -> (&'static str, &'static str) {
        match self {
            Self::Html => ("<title>Porting report: ", "</script>\n</html>\n"),
            Self::Json => ("\n  \"game\": {\n    \"root\": ", "\n}\n"),
            Self::Junit => ("\n<testsuites name=\"tscript\" ", "</testsuites>\n"),
            Self::Lcov => ("TN:\nSF:", "end_of_record\n"),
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
        let opens = start.windows(opening.len()).any(|part| part == opening.as_bytes());
        Ok(start.is_empty() || opens && end.ends_with(closing.as_bytes()))
    }
}

/// Writes a report. If the file holds anything but an earlier report, a copy of it is kept, and the user is told.
pub(crate) fn write_report(path: &Path, format: Format, bytes: &[u8]) -> Outcome {
    let write = || {
        if path.is_file() && !format.matches(path)? {
            let (path, copy) = (path.display(), keep_copy(path)?);
            let message = format!("`{path}` held something other than a report, which is now in `{}`", copy.display());
            Notice::new(Severity::Warning, message).print();
        }
        replace(path, bytes)
    };
    write().map_err(|cause| Stop::unwritable(path, &cause))
}

/// Writes a file that the user is meant to edit. A different file at that path is replaced only with `force`.
pub(crate) fn write_template(path: &Path, bytes: &[u8], force: bool) -> Outcome {
    let size = path.metadata().ok().filter(fs::Metadata::is_file).map_or(0, |old| old.len());
    let is_same = || size == bytes.len() as u64 && fs::read(path).is_ok_and(|old| old == bytes);
    if size > 0 && !force && !is_same() {
        let advice = "choose another name, or replace it with --force";
        return Err(Stop::Failed(format!("`{}` exists and may hold your work: {advice}", path.display())));
    }
    replace(path, bytes).map_err(|cause| Stop::unwritable(path, &cause))
}

/// Copies a file to the first free name of `FILE.1.bak`, `FILE.2.bak` and so on.
fn keep_copy(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..u32::MAX).map(|number| path.with_added_extension(format!("{number}.bak")));
    let copy = names.find(|name| name.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::copy(path, &copy).and(Ok(copy))
}

/// Replaces a file atomically, so that a failure leaves the old file intact.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let name = path.file_name().and_then(|name| name.to_str());
    match path.parent().zip(name) {
        Some((folder, name)) if path.is_file() || !path.exists() => Folder::new(folder)?.write(name, bytes),
        // A device or a pipe cannot be replaced.
        _ => fs::write(path, bytes),
    }
}

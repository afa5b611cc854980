//! Compares and converts paths on disk.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use tscript_files::name;

/// Returns an absolute path without `.` and `..`. Links keep their names, unless a `..` follows them.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()).components() {
        if part != Component::ParentDir {
            whole.push(part);
            continue;
        }
        if whole.is_symlink() {
            whole = dunce::canonicalize(&whole).unwrap_or(whole);
        }
        whole.pop();
    }
    whole
}

/// Returns an absolute path, with the links resolved in the part of it that exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = absolute(path);
    let resolve = |start: &Path| {
        let mut full = dunce::canonicalize(start).ok()?;
        full.extend(path.strip_prefix(start).ok()?);
        Some(full)
    };
    path.ancestors().find_map(resolve).unwrap_or(path.clone())
}

/// Does the same, except that a link to a file keeps its own name.
pub(crate) fn with_folder_resolved(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) if !path.is_dir() => resolved(folder).join(name),
        _ => resolved(path),
    }
}

/// Returns the way from `folder` to `path`, which are both absolute. A path on another drive stays as it is.
pub(crate) fn relative(path: &Path, folder: &Path) -> PathBuf {
    let way = |(ups, start): (usize, &Path)| {
        let rest = path.strip_prefix(start).ok()?.components();
        Some(std::iter::repeat_n(Component::ParentDir, ups).chain(rest).collect())
    };
    folder.ancestors().enumerate().find_map(way).unwrap_or_else(|| path.to_owned())
}

/// Returns the way to a path from the working directory, which itself is `.`.
pub(crate) fn from_working_directory(path: &Path) -> PathBuf {
    let way = relative(&absolute(path), &absolute(Path::new(".")));
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

/// Returns a path as scripts write it.
pub(crate) fn slashed(path: &Path) -> String {
    name::decode(path.as_os_str().as_encoded_bytes()).replace(MAIN_SEPARATOR, "/")
}

/// Returns the path of a file inside a folder as scripts write it, if the file is in there.
pub(crate) fn inside(path: &Path, folder: &Path) -> Option<String> {
    path.strip_prefix(folder).ok().map(slashed)
}

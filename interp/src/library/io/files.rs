//! Functions that query, create, copy and delete whole files and folders.

use tscript_files::{FileError, name};
use tscript_grammar::Encoding;
use tscript_sim::{Reservation, Text};

use super::search::{self, PathList};
use super::{appending, expand, expand_from, if_present, lookup_steps, or_warn, time};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Uses};
use crate::{FileMetadata, Result};

/// The bytes of a file, and the reservation that covers them.
type Contents = (Vec<u8>, Reservation);

const SCRIPT_SUFFIXES: [&str; 4] = ["", ".dso", ".tscript", ".tscript.dso"];

pub(super) fn register(lib: &mut Library) {
    queries(lib);
    changes(lib);
}

fn queries(lib: &mut Library) {
    let size_expands_path = lib.rules().files.size_expands_path;
    lib.function(
        "isFile(path)",
        "Returns whether a file exists at this path. If the path has no extension, t3d4 also tries `.tscript` and \
         `.tscript.dso`.",
        |env: &mut Env<Host>, path: Text| {
            let Ok(path) = expand(env, &path) else { return false };
            match env.rules().scripts.own_extension.filter(|_| !tscript_files::name::split(&path).1.contains('.')) {
                Some(own) => ["", &format!(".{own}"), &format!(".{own}.dso")]
                    .into_iter()
                    .any(|ending| env.host().files.is_file(&format!("{path}{ending}"))),
                None => env.host().files.is_file(&path),
            }
        },
    );
    lib.function(
        "isDirectory(path)",
        "Returns whether a folder exists at this path.",
        |env: &mut Env<Host>, path: Text| {
            !path.is_empty() && metadata(env, &path).is_some_and(|found| found.is_folder())
        },
    );
    lib.function(
        "isScriptFile(path)",
        "Returns whether a file exists at this path, either as given or with `.dso`, `.tscript` or \
         `.tscript.dso` appended.",
        |env: &mut Env<Host>, path: Text| {
            let exists = |path: String| {
                SCRIPT_SUFFIXES.iter().any(|suffix| env.host().files.is_file(&format!("{path}{suffix}")))
            };
            expand(env, &path).is_ok_and(exists)
        },
    );
    lib.function(
        "isWriteableFileName(path)",
        "Returns whether scripts are allowed to write a file at this path.",
        |env: &mut Env<Host>, path: Text| {
            env.host().files.is_writable() && expand(env, &path).is_ok_and(|path| !env.host().files.is_folder(&path))
        },
    );
    lib.function(
        "fileSize(path)",
        "Returns a file's size in bytes, or -1 if it is missing. t3d4 does not resolve `./` against the \
         script's folder here.",
        move |env: &mut Env<Host>, path: Text| {
            let path = if size_expands_path { expand(env, &path) } else { expand_from(env, &path, None) };
            let file = path.ok().and_then(|path| env.host().files.metadata(&path)).filter(|found| !found.is_folder());
            file.map_or(-1, |file| i32::try_from(file.size()).unwrap_or(i32::MAX))
        },
    );
    lib.function(
        "getFileCRC(path)",
        "Returns a file's CRC-32 without the usual final inversion, or -1 if the file is missing.",
        |env: &mut Env<Host>, path: Text| {
            Ok(read(env, &path)?.map_or(-1, |(bytes, _memory)| !crc32fast::hash(&bytes) as i32))
        },
    );
    for (signature, help) in [
        (
            "fileModifiedTime(path)",
            "Returns the date and time of a file's last change, or empty text if it is missing.",
        ),
        (
            "fileCreatedTime(path)",
            "Returns the same as `fileModifiedTime`, because creation times are lost when a game is copied.",
        ),
    ] {
        lib.function(signature, help, |env: &mut Env<Host>, path: Text| {
            metadata(env, &path).map(|found| time::date_and_time(env, found.modified()))
        });
    }
    lib.function(
        "compareFileTimes(a, b)",
        "Returns 1 if file `a` was changed later than file `b`, -1 if earlier, and 0 if the times are equal \
         or a file is missing.",
        |env: &mut Env<Host>, a: Option<Text>, b: Option<Text>| {
            let modified = |path: Option<Text>| metadata(env, &path?)?.modified();
            modified(a).zip(modified(b)).map_or(0, |(a, b)| a.cmp(&b) as i32)
        },
    );
}

fn changes(lib: &mut Library) {
    lib.function(
        "createPath(path)",
        "Creates the folders of a path up to its last slash, and returns whether it succeeded.",
        |env: &mut Env<Host>, path: Text| {
            let folder = &path[..path.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |at| at + 1)];
            let created = expand(env, folder).and_then(|folder| env.host().files.create_folder(&folder));
            or_warn(env, created).is_some()
        },
    );
    lib.function(
        "fileDelete(path)",
        "Deletes a file, and returns whether it succeeded.",
        |env: &mut Env<Host>, path: Text| {
            let deleted = expand(env, &path).and_then(|path| match env.host().files.is_file(&path) {
                true => env.host().files.remove(&path),
                false => Err(FileError::NotFound(path)),
            });
            if_present(env, deleted).is_some()
        },
    );
    for signature in ["directoryDelete(path)", "deleteDirectory(path)"] {
        lib.function(
            signature,
            "Deletes a folder and its contents, and returns whether it succeeded. The game root cannot be deleted.",
            |env: &mut Env<Host>, path: Text| {
                let path = expand(env, &path);
                if let Some(folder) = path.as_deref().ok().filter(|folder| !folder.is_empty()) {
                    // The removal cannot stop halfway, so it is paid for first.
                    search::walk(env, folder, usize::MAX, |entry| {
                        Ok(env.meter().spend(lookup_steps(entry.name()))?)
                    })?;
                }
                let deleted = path.and_then(|path| env.host().files.remove_tree(&path));
                Ok(if_present(env, deleted).is_some())
            },
        );
    }
    lib.function(
        "pathCopy(from, to, keepOld)",
        "Copies a file or a folder, and returns whether everything was copied. Existing files are \
         overwritten only if `keepOld` is false.",
        copy,
    );
    lib.function(
        "fileCopy(from, to)",
        "Copies like `pathCopy`, and overwrites existing files.",
        |env: &mut Env<(Heap, Host)>, from: Text, to: Text| copy(env, Some(from), Some(to), Some(false)),
    );
}

pub(super) fn metadata(env: &Env<Host>, path: &[u8]) -> Option<FileMetadata> {
    env.host().files.metadata(&expand(env, path).ok()?)
}

/// Reads the file at a path that a script supplied. Warns about any failure other than a missing file.
pub(super) fn read(env: &mut Env<impl Uses<Host>>, path: &[u8]) -> Result<Option<Contents>> {
    let path = expand(env, path);
    let Some(path) = or_warn(env, path) else { return Ok(None) };
    let contents = read_expanded(env, &path)?;
    Ok(if_present(env, contents))
}

/// Reads the file at a path that is relative to the game root. The outer error is a limit that ends the script.
pub(super) fn read_expanded(env: &mut Env<impl Uses<Host>>, path: &str) -> Result<Result<Contents, FileError>> {
    let memory = env.reserve(env.host().files.readable_size(path).unwrap_or(0))?;
    Ok(env.host().files.read(path).map(|(_, bytes)| (bytes, memory)))
}

/// Reads a file like [`read_expanded`], and also reserves the memory that [`tscript_grammar::decode`] needs for it.
pub(super) fn read_for_decoding(env: &mut Env<impl Uses<Host>>, path: &str) -> Result<Result<Contents, FileError>> {
    const UTF16_COPIES: usize = 6;
    let mut contents = read_expanded(env, path)?;
    if let Ok((bytes, memory)) = &mut contents
        && matches!(Encoding::of(bytes), Encoding::Utf16Le | Encoding::Utf16Be)
    {
        memory.resize(bytes.len().saturating_mul(UTF16_COPIES))?;
    }
    Ok(contents)
}

/// Creates or replaces a file. Warns and returns false if that fails.
pub(super) fn write(env: &mut Env<impl Uses<Heap> + Uses<Host>>, path: &str, bytes: &[u8]) -> Result<bool> {
    env.meter().spend_bytes(bytes.len())?;
    appending::forget(env, path);
    let written = env.host().files.write(path, bytes);
    Ok(or_warn(env, written).is_some())
}

fn copy(env: &mut Env<(Heap, Host)>, from: Option<Text>, to: Option<Text>, keep_old: Option<bool>) -> Result<bool> {
    let (Some(from), Some(to)) = (from, to) else { return Ok(false) };
    let paths = expand(env, &from).and_then(|from| Ok((from, expand(env, &to)?)));
    let Some((from, to)) = or_warn(env, paths) else { return Ok(false) };
    let keep_old = keep_old.unwrap_or(true);
    if !env.host().files.is_folder(&from) {
        return copy_file(env, &from, &to, keep_old);
    }
    // The list is complete before the first copy, because the target may be inside the source.
    let (mut folders, mut files) = (PathList::new(env.meter()), PathList::new(env.meter()));
    folders.push(&from)?;
    search::walk(env, &from, usize::MAX, |entry| {
        if entry.is_folder() { &mut folders } else { &mut files }.push(entry.name())
    })?;
    let mut copied_all = true;
    for (at, source) in folders.iter().chain(files.iter()).enumerate() {
        let target = if at == 0 { to.clone() } else { name::join(&to, name::inside(source, &from)) };
        // Expanding the target applies the limit on the length of a path.
        let target = expand_from(env, &name::encode(&tscript_files::paths::full(&target)), None);
        env.meter().spend(lookup_steps(source))?;
        copied_all &= match or_warn(env, target) {
            Some(target) if at < folders.len() => {
                let created = env.host().files.create_folder(&target);
                or_warn(env, created).is_some()
            }
            Some(target) => copy_file(env, source, &target, keep_old)?,
            None => false,
        };
    }
    Ok(copied_all)
}

fn copy_file(env: &mut Env<(Heap, Host)>, from: &str, to: &str, keep_old: bool) -> Result<bool> {
    if keep_old && env.host().files.is_file(to) {
        return Ok(false);
    }
    let contents = read_expanded(env, from)?;
    if_present(env, contents).map_or(Ok(false), |(bytes, _memory)| write(env, to, &bytes))
}

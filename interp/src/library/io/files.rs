//! Functions that query, create, copy and delete whole files and folders.

use tscript_files::{FileError, name};
use tscript_sim::Text;

use super::{expand, if_present, or_warn, time};
use crate::library::Library;
use crate::runtime::{Env, Host, Uses};
use crate::{FileMetadata, Result};

const SCRIPT_SUFFIXES: [&str; 4] = ["", ".dso", ".tscript", ".tscript.dso"];

pub(super) fn register(lib: &mut Library) {
    queries(lib);
    changes(lib);
}

fn queries(lib: &mut Library) {
    let size_expands_path = lib.rules().files.size_expands_path;
    lib.function("isFile(path)", "Returns whether a file exists at this path.", |env: &mut Env<Host>, path: Text| {
        metadata(env, &path).is_some_and(|found| !found.is_folder())
    });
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
            let path = if size_expands_path { expand(env, &path) } else { env.host().files.expand(&path, None) };
            let file = path.ok().and_then(|path| env.host().files.metadata(&path)).filter(|found| !found.is_folder());
            file.map_or(-1, |file| i32::try_from(file.size()).unwrap_or(i32::MAX))
        },
    );
    lib.function(
        "getFileCRC(path)",
        "Returns a file's CRC-32 without the usual final inversion, or -1 if the file is missing.",
        |env: &mut Env<Host>, path: Text| Ok(read(env, &path)?.map_or(-1, |bytes| !crc32fast::hash(&bytes) as i32)),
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
                let deleted = expand(env, &path).and_then(|path| env.host().files.remove_tree(&path));
                if_present(env, deleted).is_some()
            },
        );
    }
    lib.function(
        "pathCopy(from, to, keepOld)",
        "Copies a file or a folder, and returns whether everything was copied. Existing files are \
         overwritten only if `keepOld` is false.",
        copy,
    );
}

fn metadata(env: &Env<Host>, path: &[u8]) -> Option<FileMetadata> {
    env.host().files.metadata(&expand(env, path).ok()?)
}

/// Reads the file at a path that a script supplied, and charges the budget for its size.
pub(super) fn read(env: &mut Env<impl Uses<Host>>, path: &[u8]) -> Result<Option<Vec<u8>>> {
    let path = expand(env, path);
    let Some(path) = or_warn(env, path) else { return Ok(None) };
    read_expanded(env, &path)
}

/// Reads a file like [`read`], given a path that is already relative to the game root.
pub(super) fn read_expanded(env: &mut Env<impl Uses<Host>>, path: &str) -> Result<Option<Vec<u8>>> {
    if let Some(size) = env.host().files.readable_size(path) {
        env.reserve(size)?;
    }
    let bytes = env.host().files.read(path).map(|(_, bytes)| bytes);
    Ok(if_present(env, bytes))
}

fn copy(env: &mut Env<Host>, from: Option<Text>, to: Option<Text>, keep_old: Option<bool>) -> Result<bool> {
    let (Some(from), Some(to)) = (from, to) else { return Ok(false) };
    let paths = expand(env, &from).and_then(|from| Ok((from, expand(env, &to)?)));
    let Some((from, to)) = or_warn(env, paths) else { return Ok(false) };
    let keep_old = keep_old.unwrap_or(true);
    if !env.host().files.is_folder(&from) {
        return copy_file(env, &from, &to, keep_old);
    }
    let mut copied_all = true;
    for entry in super::search::walk(env, &from, usize::MAX)? {
        let target = name::join(&to, name::inside(entry.name(), &from));
        copied_all &= if entry.is_folder() {
            let created = env.host().files.create_folder(&target);
            or_warn(env, created).is_some()
        } else {
            copy_file(env, entry.name(), &target, keep_old)?
        };
    }
    Ok(copied_all)
}

fn copy_file(env: &mut Env<Host>, from: &str, to: &str, keep_old: bool) -> Result<bool> {
    if keep_old && env.host().files.is_file(to) {
        return Ok(false);
    }
    let Some(bytes) = read_expanded(env, from)? else { return Ok(false) };
    let written = env.host().files.write(to, &bytes);
    Ok(or_warn(env, written).is_some())
}

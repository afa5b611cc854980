//! Functions that split, join and expand paths, and that return well-known folders.

use tscript_files::name::{self, encode};
use tscript_files::paths::{ROOT, USER_FOLDER, forward_slashes, full, is_full, simplify};
use tscript_sim::{NativeData, Reservation, Text, Value};

use super::{FILE_STEPS, expand, or_warn, reserve_for_paths};
use crate::Result;
use crate::library::Library;
use crate::runtime::{Budget, Env, Heap, Host, Rest, Uses};

/// The temporary folder. It is inside the game root, because scripts cannot reach files outside it.
const TEMPORARY_FOLDER: &str = "temp";

/// The number in the last temporary file name that was tried.
#[derive(Default)]
struct TemporaryNames(u32);

impl NativeData for TemporaryNames {
    fn heap_bytes(&self) -> usize {
        0
    }
}

pub(super) fn register(lib: &mut Library) {
    parts(lib);
    combinations(lib);
    known_folders(lib);
}

fn parts(lib: &mut Library) {
    let backslash_separates = lib.rules().files.backslash_separates;
    let is_separator = move |&byte: &u8| byte == b'/' || (byte == b'\\' && backslash_separates);
    let start_of_name = move |path: &[u8]| path.iter().rposition(is_separator).map_or(0, |at| at + 1);
    let folder = move |path: Text| -> Vec<u8> {
        let folder = &path[..start_of_name(&path).saturating_sub(1)];
        folder.iter().map(|byte| if is_separator(byte) { b'/' } else { *byte }).collect()
    };
    lib.function(
        "fileExt(path)",
        "Returns the path from its last dot onward, such as `.cs`, or empty text if it has no dot.",
        |path: Text| memchr::memrchr(b'.', &path).map(|dot| Text::from(&path[dot..])),
    );
    lib.function(
        "fileBase(path)",
        "Returns the file name in a path, without its folder and its last extension.",
        move |path: Text| {
            let file = &path[start_of_name(&path)..];
            Text::from(&file[..memchr::memrchr(b'.', file).unwrap_or(file.len())])
        },
    );
    lib.function("fileName(path)", "Returns the file name in a path, without its folder.", move |path: Text| {
        Text::from(&path[start_of_name(&path)..])
    });
    lib.function("filePath(path)", "Returns the folder part of a path, without a final slash.", folder);
    lib.function(
        "getDSOPath(script)",
        "Returns the folder for a script's compiled `.dso` file, which is the script's own folder.",
        folder,
    );
    lib.function(
        "getModNameFromPath(path)",
        "Returns the first folder of a path, counting from the game root.",
        |env: &mut Env<Budget>, path: Text| {
            let _memory = reserve_for_paths(env, path.len())?;
            let path = forward_slashes(&path);
            Ok(name::below(&path, ROOT).unwrap_or(&path).split_once('/').map(|(first, _)| encode(first)))
        },
    );
}

fn combinations(lib: &mut Library) {
    for (signature, help) in [
        (
            "expandFilename(path)",
            "Returns the path with a leading `./`, `~/` or `^name/` replaced by the folder that it stands for. \
             In t2d, `~/` works only after `setModPaths`.",
        ),
        ("expandOldFilename(path)", "Expands a path exactly as `expandFilename` does."),
    ] {
        lib.function(signature, help, |env: &mut Env<Host>, path: Text| {
            let _memory = reserve_for_expanding(env, &path)?;
            Ok(encode(&expand_prefix(env, &name::decode(&path))))
        });
    }
    lib.function(
        "expandPath(path)",
        "Returns the full form of a path, expanding a prefix such as `./` or `^name/` and dropping doubled slashes.",
        |env: &mut Env<Host>, path: Text| {
            let _memory = reserve_for_expanding(env, &path)?;
            let given = forward_slashes(&path);
            let expando = given.strip_prefix('^').and_then(|rest| rest.split('/').next());
            let is_unknown = expando.is_some_and(|name| env.host().files.paths.expando(name).is_none());
            if is_unknown && env.rules().files.keeps_unknown_expandos {
                return Ok(path.to_vec());
            }
            let mut expanded = encode(&match env.host().files.paths.replace_prefix(&given, None) {
                Some(_) if expando.is_some() && !given.contains('/') => expand_to_full(env, &path) + "/",
                Some(_) => expand_to_full(env, &path),
                None => append(folder_or_current(env, b""), &path),
            });
            expanded.dedup_by(|second, first| *first == b'/' && *second == b'/');
            Ok(expanded)
        },
    );
    lib.function(
        "collapseFilename(path)",
        "Returns a full path relative to the game root. Any other path is returned unchanged.",
        |env: &mut Env<Budget>, path: Text| {
            let _memory = reserve_for_paths(env, path.len())?;
            let path = name::decode(&path);
            Ok(encode(name::below(&path, ROOT).unwrap_or(&path)))
        },
    );
    lib.function(
        "makeFullPath(path, folder)",
        "Returns the full form of a path that is relative to `folder` (by default the current directory).",
        |env: &mut Env<Host>, path: Option<Text>, folder: Option<Text>| {
            let (path, folder) = (path.unwrap_or_default(), folder.unwrap_or_default());
            let _memory = reserve_for_paths(env, path.len() + folder.len() + env.host().files.paths.current.len())?;
            Ok(encode(&append(folder_or_current(env, &folder), &path)))
        },
    );
    lib.function(
        "makeRelativePath(path, folder)",
        "Returns a path relative to `folder` (by default the current directory). t2d changes only a full path.",
        |env: &mut Env<Host>, path: Option<Text>, folder: Option<Text>| {
            let (path, folder) = (path.unwrap_or_default(), folder.unwrap_or_default());
            let _memory = reserve_for_paths(env, path.len() + folder.len() + env.host().files.paths.current.len())?;
            let (current, given) = (folder_or_current(env, b""), forward_slashes(&path));
            if env.rules().files.keeps_relative_paths && !is_full(&given) {
                return Ok(path.to_vec());
            }
            Ok(encode(&relative(&resolve(&current, &path), &resolve(&current, &folder))))
        },
    );
    lib.function(
        "pathConcat(folder, paths)",
        "Appends each path to the folder in turn, resolving `.` and `..`. A full path replaces what came before it.",
        |env: &mut Env<Budget>, folder: Option<Text>, paths: Rest| {
            let folder = folder.unwrap_or_default();
            let mut joined = reserve_for_paths(env, folder.len()).map(|_memory| name::decode(&folder))?;
            for path in paths.0.iter().chain(paths.0.is_empty().then_some(&Value::EMPTY)) {
                let path = env.text(path);
                let _memory = reserve_for_paths(env, joined.len() + path.len())?;
                joined = append(joined, &path);
            }
            Ok(encode(&joined))
        },
    );
}

fn known_folders(lib: &mut Library) {
    lib.function("getMainDotCsDir()", "Returns the game root, which scripts always see as `/GameRoot`.", || ROOT);
    lib.function(
        "setMainDotCsDir(folder)",
        "Does nothing, because only the host can choose the game root.",
        |_: Text| {},
    );
    for signature in ["getCurrentDirectory()", "getWorkingDirectory()"] {
        lib.function(
            signature,
            "Returns the current directory, where relative paths without a prefix start. It is initially the \
             game root.",
            |env: &mut Env<Host>| encode(&folder_or_current(env, b"")),
        );
    }
    lib.function(
        "setCurrentDirectory(folder)",
        "Sets the current directory to an existing folder of the game, and returns whether it succeeded.",
        |env: &mut Env<Host>, folder: Text| {
            let folder = expand(env, &folder);
            let folder = or_warn(env, folder).filter(|folder| env.host().files.is_folder(folder));
            folder.map(|folder| env.host_mut().files.paths.current = folder).is_some()
        },
    );
    lib.function("getExecutableName()", "Returns \"tscript\".", || "tscript");
    lib.function(
        "getPrefsPath(file)",
        "Returns `file` unchanged, because preference files are kept in the game root.",
        |file: Option<Text>| file,
    );
    for signature in ["getUserHomeDirectory()", "getUserDataDirectory()"] {
        lib.function(signature, "Returns the full path of the folder `user` in the game root.", || full(USER_FOLDER));
    }
    lib.function("getTemporaryDirectory()", "Returns the full path of the folder `temp` in the game root.", || {
        full(TEMPORARY_FOLDER)
    });
    lib.function(
        "getTemporaryFileName()",
        "Returns an unused file path in the temporary folder.",
        |env: &mut Env<(Heap, Host)>| {
            loop {
                env.meter().spend(FILE_STEPS)?;
                let count = &mut env.heap_mut().state::<TemporaryNames>().0;
                *count = count.wrapping_add(1);
                let path = format!("{TEMPORARY_FOLDER}/{count}.tmp");
                if env.host().files.metadata(&path).is_none() {
                    return Ok(full(&path));
                }
            }
        },
    );
    lib.function(
        "isCurrentScriptToolScript()",
        "Returns whether the running script is inside the game's `tools` folder.",
        |env: &mut Env<Host>| env.script_path().is_some_and(|script| name::below(&script, "tools").is_some()),
    );
}

/// Pays for expanding a path's prefix, which may stand for a much longer folder.
pub(super) fn reserve_for_expanding(env: &mut Env<impl Uses<Host>>, path: &[u8]) -> Result<Reservation> {
    let decoding = reserve_for_paths(env, path.len())?;
    let (given, paths) = (forward_slashes(path), &env.host().files.paths);
    let expando = given.strip_prefix('^').and_then(|rest| paths.expando(rest.split('/').next()?));
    let added = expando.map_or(paths.current.len(), str::len);
    drop(decoding);
    reserve_for_paths(env, path.len() + added)
}

fn expand_prefix(env: &Env<Host>, path: &str) -> String {
    let replaced = env.host().files.paths.replace_prefix(path, env.script_path().as_deref());
    replaced.unwrap_or_else(|| path.to_owned())
}

/// Returns the full form of a path from the calling script, without resolving `..`.
pub(super) fn expand_to_full(env: &Env<impl Uses<Host>>, path: &[u8]) -> String {
    let given = forward_slashes(path);
    match env.host().files.paths.replace_prefix(&given, env.script_path().as_deref()) {
        Some(path) if is_full(&path) => path,
        Some(path) => full(&path),
        None if is_full(&given) => given,
        None => full(&name::join(&env.host().files.paths.current, &given)),
    }
}

/// Returns `folder`, or the current directory if `folder` is empty.
fn folder_or_current(env: &Env<Host>, folder: &[u8]) -> String {
    if folder.is_empty() { full(&env.host().files.paths.current) } else { forward_slashes(folder) }
}

/// Appends a path to a folder, which is taken as it is. A full path is returned instead, and the last part of `path` is
/// appended even if it is empty, `.` or `..`.
fn append(mut folder: String, path: &[u8]) -> String {
    let path = forward_slashes(path);
    if is_full(&path) {
        return path;
    }
    let mut parts = path.split('/').peekable();
    while let Some(part) = parts.next() {
        match (part, parts.peek()) {
            (".", Some(_)) => {}
            ("..", Some(_)) => match folder.rfind('/') {
                Some(slash) => folder.truncate(slash),
                // The engines drop the rest of a path that leaves its folder.
                None => break,
            },
            _ if folder.ends_with('/') => folder.push_str(part),
            _ => folder.extend(["/", part]),
        }
    }
    folder
}

/// Resolves `path` against `folder`, removing `.` and `..` but keeping a final slash.
fn resolve(folder: &str, path: &[u8]) -> String {
    let path = forward_slashes(path);
    let mut resolved = simplify(&if is_full(&path) { path.clone() } else { name::join(folder, &path) });
    if path.ends_with('/') && !resolved.ends_with('/') {
        resolved.push('/');
    }
    resolved
}

/// Returns the full path `path` relative to `folder`, or unchanged if the two have no folder in common.
fn relative(path: &str, folder: &str) -> String {
    let parts: Vec<_> = path.split('/').collect();
    let folders: Vec<_> = folder.trim_end_matches('/').split('/').collect();
    let common = parts.iter().zip(&folders).take_while(|(a, b)| name::same(a, b)).count();
    if parts[..common].iter().all(|part| part.is_empty()) {
        return path.to_owned();
    }
    match (folders.len() - common, &parts[common..]) {
        (0, []) => ".".into(),
        (0, [""]) => "./".into(),
        (up, []) => vec![".."; up].join("/"),
        (up, rest) => "../".repeat(up) + &rest.join("/"),
    }
}

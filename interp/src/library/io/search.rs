//! Finding files by pattern, and listing folders.

use tscript_engines::Patterns;
use tscript_files::name::{self, encode};
use tscript_files::paths::{forward_slashes, full, is_full};
use tscript_sim::Text;

use super::{expand, reserve_for_paths, tab_separated};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Uses};
use crate::{FileEntry, Result, wildcard};

/// The cost of examining one folder entry, expressed as a number of bytes processed.
const ENTRY_COST: usize = 256;

/// The results of the last `findFirstFile` that `findNextFile` has not returned yet.
#[derive(Default)]
struct Search(std::vec::IntoIter<Vec<u8>>);

#[derive(Clone, Copy)]
struct Query {
    patterns: Patterns,
    /// Whether the text is a tab-separated list of patterns.
    is_list: bool,
}

pub(super) fn register(lib: &mut Library) {
    let patterns = lib.rules().files.patterns;
    for (is_list, [first, next, count]) in [
        (
            false,
            [
                (
                    "findFirstFile(pattern, recurse)",
                    "Starts a search for files that match a pattern with `*` and `?`, and returns the first path. Each \
                     folder's files come in name order, before those of its subfolders.",
                ),
                (
                    "findNextFile(pattern)",
                    "Returns the next path of the latest file search, or empty text after the last. \
                     The pattern is ignored.",
                ),
                (
                    "getFileCount(pattern, recurse)",
                    "Returns the number of files that match a pattern with `*` and `?`.",
                ),
            ],
        ),
        (
            true,
            [
                (
                    "findFirstFileMultiExpr(patterns, recurse)",
                    "Starts a file search like `findFirstFile`, but with several patterns separated by tabs.",
                ),
                (
                    "findNextFileMultiExpr(patterns)",
                    "Returns the next path of the latest file search, exactly as `findNextFile` does.",
                ),
                (
                    "getFileCountMultiExpr(patterns, recurse)",
                    "Returns the number of files that match any of several patterns separated by tabs.",
                ),
            ],
        ),
    ] {
        let query = Query { patterns, is_list };
        lib.function(
            first.0,
            first.1,
            move |env: &mut Env<(Heap, Host)>, text: Option<Text>, recurse: Option<bool>| {
                let mut found = query.find(env, &text.unwrap_or_default(), recurse)?.into_iter();
                let first = found.next();
                env.heap_mut().state::<Search>().0 = found;
                Ok(first)
            },
        );
        lib.function(next.0, next.1, |env: &mut Env<Heap>, _: Option<Text>| env.heap_mut().state::<Search>().0.next());
        lib.function(count.0, count.1, move |env: &mut Env<Host>, text: Option<Text>, recurse: Option<bool>| {
            Ok(query.count(env, &text.unwrap_or_default(), recurse)? as i32)
        });
    }
    lib.function(
        "getFileList(folder)",
        "Returns the names of the files in a folder, separated by tabs.",
        |env: &mut Env<Host>, folder: Text| list(env, &folder, 0, |entry| !entry.is_folder()),
    );
    lib.function(
        "getDirectoryList(folder, depth)",
        "Returns the subfolders of a folder, separated by tabs. `depth` is the number of further levels to \
         include, or -1 for all.",
        |env: &mut Env<Host>, folder: Option<Text>, depth: Option<i32>| {
            let depth = usize::try_from(depth.unwrap_or(0)).unwrap_or(usize::MAX);
            list(env, &folder.filter(|folder| **folder != *b"/").unwrap_or_default(), depth, FileEntry::is_folder)
        },
    );
}

/// Returns the entries up to `depth` levels below `folder`, and charges the budget for them.
pub(super) fn walk(env: &mut Env<impl Uses<Host>>, folder: &str, depth: usize) -> Result<Vec<FileEntry>> {
    let entries = env.host().files.walk(folder, depth);
    env.reserve(entries.len() * ENTRY_COST)?;
    Ok(entries)
}

fn list(env: &mut Env<Host>, folder: &[u8], depth: usize, wanted: fn(&FileEntry) -> bool) -> Result<Vec<u8>> {
    let Ok(folder) = expand(env, folder) else { return Ok(Vec::new()) };
    let entries = walk(env, &folder, depth)?;
    let entries = entries.iter().filter(|entry| wanted(entry));
    Ok(tab_separated(entries.map(|entry| name::inside(entry.name(), &folder))))
}

/// Returns the root-relative paths of the files whose whole path matches one of the patterns.
pub(super) fn matching_paths(env: &mut Env<impl Uses<Host>>, patterns: &[&[u8]], recurse: bool) -> Result<Vec<String>> {
    let patterns: Vec<_> = patterns.iter().filter_map(|pattern| expand(env, pattern).ok()).collect();
    let (folder, depth) = match &patterns[..] {
        [] => return Ok(Vec::new()),
        [only] => (name::split(&only[..only.find(['*', '?']).unwrap_or(only.len())]).0, recurse),
        _ => ("", true),
    };
    let patterns: Vec<_> = patterns.iter().map(|pattern| encode(pattern)).collect();
    files_in(env, folder, depth, |path| patterns.iter().any(|pattern| wildcard::matches(pattern, &encode(path))))
}

fn files_in(
    env: &mut Env<impl Uses<Host>>,
    folder: &str,
    recurse: bool,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let entries = walk(env, folder, if recurse { usize::MAX } else { 0 })?;
    let files = entries.iter().filter(|entry| !entry.is_folder()).map(FileEntry::name);
    Ok(files.filter(|path| wanted(path)).map(str::to_owned).collect())
}

impl Query {
    fn split(self, text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| self.is_list && byte == b'\t').filter(|part| !part.is_empty()).collect()
    }

    fn find(self, env: &mut Env<impl Uses<Host>>, text: &[u8], recurse: Option<bool>) -> Result<Vec<Vec<u8>>> {
        reserve_for_paths(env, &[text])?;
        let recurse = recurse.unwrap_or(true);
        let (paths, in_full) = match self.patterns {
            Patterns::FolderAndName => {
                let given = forward_slashes(text);
                (self.matching_names(env, text, recurse)?, is_full(&given) || given.starts_with('^'))
            }
            whole => (matching_paths(env, &self.split(text), recurse)?, whole == Patterns::FullPath),
        };
        Ok(paths.into_iter().map(|path| encode(&if in_full { full(&path) } else { path })).collect())
    }

    fn count(self, env: &mut Env<Host>, text: &[u8], recurse: Option<bool>) -> Result<usize> {
        if self.patterns != Patterns::FullPath {
            return Ok(self.find(env, text, recurse)?.len());
        }
        reserve_for_paths(env, &[text])?;
        let patterns = self.split(text);
        let matches = |path: &str| patterns.iter().any(|pattern| wildcard::matches(pattern, &encode(&full(path))));
        Ok(files_in(env, "", true, matches)?.len())
    }

    /// Returns the files below the pattern's folder whose file name matches the rest of the pattern.
    fn matching_names(self, env: &mut Env<impl Uses<Host>>, text: &[u8], recurse: bool) -> Result<Vec<String>> {
        let patterns = self.split(text);
        let slash = |pattern: &[u8]| pattern.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |at| at + 1);
        // The folder of the first pattern applies to all patterns in a list.
        let Some(Ok(folder)) = patterns.first().map(|first| expand(env, &first[..slash(first)])) else {
            return Ok(Vec::new());
        };
        // `*/*.cs` and `data/*/*.cs` search the folder before the star.
        let folder = folder.strip_suffix('*').map_or(&*folder, |rest| rest.trim_end_matches('/'));
        files_in(env, folder, recurse, |path| {
            let file = encode(name::split(path).1);
            patterns.iter().any(|pattern| wildcard::matches(&pattern[slash(pattern)..], &file))
        })
    }
}

impl tscript_sim::NativeData for Search {
    fn heap_bytes(&self) -> usize {
        self.0.as_slice().iter().map(|path| 48 + path.len()).sum()
    }
}

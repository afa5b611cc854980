//! Finding files by pattern, and listing folders.

use std::ops::Deref;

use tscript_engines::Patterns;
use tscript_files::name::{self, encode};
use tscript_files::paths::{forward_slashes, full, is_full};
use tscript_sim::{Meter, MeteredVec, NativeData, Reservation, Text, TextBuf};

use super::{FILE_STEPS, expand, reserve_for_paths};
use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Uses};
use crate::{FileEntry, Result, wildcard};

/// The steps for examining one entry of a folder, apart from its path.
const ENTRY_STEPS: u64 = 4;

/// Paths that count toward the memory limit while the list lives.
pub(super) struct PathList {
    paths: MeteredVec<String>,
    memory: Reservation,
}

impl PathList {
    pub(super) fn new(meter: &Meter) -> PathList {
        PathList { paths: MeteredVec::new(meter), memory: Reservation::new(meter) }
    }

    pub(super) fn push(&mut self, path: &str) -> Result<()> {
        const ALLOCATOR_OVERHEAD: usize = 24;
        self.memory.resize(self.memory.bytes() + path.len() + ALLOCATOR_OVERHEAD)?;
        Ok(self.paths.push(path.to_owned())?)
    }
}

impl Deref for PathList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.paths
    }
}

/// The results of the last `findFirstFile`, until `findNextFile` has returned all of them.
#[derive(Default)]
struct Search {
    found: Option<PathList>,
    returned: usize,
    /// Whether the paths are returned in their full form.
    in_full: bool,
}

impl NativeData for Search {
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Search {
    fn next(&mut self) -> Option<Vec<u8>> {
        let Some(path) = self.found.as_ref()?.get(self.returned) else {
            self.found = None;
            return None;
        };
        self.returned += 1;
        Some(if self.in_full { encode(&full(path)) } else { encode(path) })
    }
}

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
                let search = query.find(env, &text.unwrap_or_default(), recurse)?;
                let latest = env.heap_mut().state::<Search>();
                *latest = search;
                Ok(latest.next())
            },
        );
        lib.function(next.0, next.1, |env: &mut Env<Heap>, _: Option<Text>| env.heap_mut().state::<Search>().next());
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

/// Visits the entries up to `depth` levels below `folder`, and pays for each.
pub(super) fn walk(
    env: &Env<impl Uses<Host>>,
    folder: &str,
    depth: usize,
    mut visit: impl FnMut(&FileEntry) -> Result<()>,
) -> Result<()> {
    env.host().files.entries(folder, depth).try_for_each(|entry| {
        env.meter().spend(if entry.is_folder() { FILE_STEPS } else { ENTRY_STEPS } + entry.name().len() as u64 / 8)?;
        visit(&entry)
    })
}

fn list(env: &mut Env<Host>, folder: &[u8], depth: usize, wanted: fn(&FileEntry) -> bool) -> Result<Text> {
    let Ok(folder) = expand(env, folder) else { return Ok(Text::default()) };
    let mut names = TextBuf::new(env.meter());
    walk(env, &folder, depth, |entry| {
        if wanted(entry) {
            names.put_all([
                if names.is_empty() { &b""[..] } else { b"\t" },
                &encode(name::inside(entry.name(), &folder)),
            ])?;
        }
        Ok(())
    })?;
    Ok(names.into())
}

/// Returns the root-relative paths of the files whose whole path matches one of the patterns.
pub(super) fn matching_paths(env: &Env<impl Uses<Host>>, patterns: &[&[u8]], recurse: bool) -> Result<PathList> {
    let mut expanded = PathList::new(env.meter());
    patterns.iter().filter_map(|pattern| expand(env, pattern).ok()).try_for_each(|pattern| expanded.push(&pattern))?;
    let (folder, recurse) = match &expanded[..] {
        [] => return Ok(expanded),
        [only] => (name::split(&only[..only.find(['*', '?']).unwrap_or(only.len())]).0, recurse),
        _ => ("", true),
    };
    let _memory = env.meter().reserve(expanded.memory.bytes())?;
    let patterns = MeteredVec::collect(env.meter(), expanded.iter().map(|pattern| encode(pattern)))?;
    matching_files(env, folder, recurse, &patterns, encode)
}

/// Returns the files in a folder for which the text that `part` takes from the path matches one of the patterns.
fn matching_files(
    env: &Env<impl Uses<Host>>,
    folder: &str,
    recurse: bool,
    patterns: &[impl AsRef<[u8]>],
    part: impl Fn(&str) -> Vec<u8>,
) -> Result<PathList> {
    let mut found = PathList::new(env.meter());
    walk(env, folder, if recurse { usize::MAX } else { 0 }, |entry| {
        let text = part(entry.name());
        for pattern in patterns.iter().take_while(|_| !entry.is_folder()) {
            if wildcard::is_match(pattern.as_ref(), &text, env.meter())? {
                return found.push(entry.name());
            }
        }
        Ok(())
    })?;
    Ok(found)
}

impl Query {
    fn split(self, text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| self.is_list && byte == b'\t').filter(|part| !part.is_empty()).collect()
    }

    fn find(self, env: &mut Env<impl Uses<Host>>, text: &[u8], recurse: Option<bool>) -> Result<Search> {
        let _memory = reserve_for_paths(env, text.len())?;
        let recurse = recurse.unwrap_or(true);
        let (paths, in_full) = match self.patterns {
            Patterns::FolderAndName => {
                let given = forward_slashes(text);
                (self.matching_names(env, text, recurse)?, is_full(&given) || given.starts_with('^'))
            }
            whole => (matching_paths(env, &self.split(text), recurse)?, whole == Patterns::FullPath),
        };
        Ok(Search { found: Some(paths), returned: 0, in_full })
    }

    fn count(self, env: &mut Env<Host>, text: &[u8], recurse: Option<bool>) -> Result<usize> {
        if self.patterns != Patterns::FullPath {
            return Ok(self.find(env, text, recurse)?.found.map_or(0, |found| found.len()));
        }
        let _memory = reserve_for_paths(env, text.len())?;
        Ok(matching_files(env, "", true, &self.split(text), |path| encode(&full(path)))?.len())
    }

    /// Returns the files below the pattern's folder whose file name matches the rest of the pattern.
    fn matching_names(self, env: &Env<impl Uses<Host>>, text: &[u8], recurse: bool) -> Result<PathList> {
        let mut patterns = self.split(text);
        let slash = |pattern: &[u8]| pattern.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |at| at + 1);
        // The folder of the first pattern applies to all patterns in a list.
        let Some(Ok(folder)) = patterns.first().map(|first| expand(env, &first[..slash(first)])) else {
            return Ok(PathList::new(env.meter()));
        };
        // `*/*.cs` and `data/*/*.cs` search the folder before the star.
        let folder = folder.strip_suffix('*').map_or(&*folder, |rest| rest.trim_end_matches('/'));
        patterns.iter_mut().for_each(|pattern| *pattern = &pattern[slash(pattern)..]);
        matching_files(env, folder, recurse, &patterns, |path| encode(name::split(path).1))
    }
}

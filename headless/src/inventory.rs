//! Lists a game's files, and analyses its scripts within size limits.

use std::collections::HashSet;

use tscript::FileSystem;
use tscript_analysis::{Project, Summary, find_script};
use tscript_engines::{is_script, is_script_name};

use crate::{MAX_FOLDER_DEPTH, MAX_PATH_BYTES, key, split_path, walk};

/// The limits on what is analysed, which are far above any real game. They are needed because a small archive can
/// unpack to any size.
pub(crate) const MAX_SCRIPT_BYTES: usize = 8 << 20;
const MAX_TOTAL_BYTES: usize = 256 << 20;
const MAX_NAMES: usize = 2_000_000;
/// The most files and folders that are listed, and the most bytes of their paths. Symbolic links can give a small
/// folder an enormous number of paths.
const MAX_LISTED: usize = 1_000_000;
const MAX_LISTED_BYTES: usize = 64 << 20;

pub(crate) struct Inventory {
    /// Every file of the game, in the order of `findFirstFile`.
    pub(crate) files: Vec<String>,
    /// The scripts, by their paths without `.dso`.
    pub(crate) project: Project,
    /// The scripts that exceeded a limit. The project holds them as empty files.
    unread: Vec<String>,
    is_listed_in_full: bool,
}

/// Returns the paths of a game's files, and whether the list is complete.
pub(crate) fn list_files(system: &dyn FileSystem) -> (Vec<String>, bool) {
    let (mut files, mut bytes) = (Vec::new(), 0);
    for (count, entry) in walk(system, "", MAX_FOLDER_DEPTH).enumerate() {
        bytes += entry.name().len();
        if count == MAX_LISTED || bytes > MAX_LISTED_BYTES {
            return (files, false);
        }
        files.extend((!entry.is_folder()).then(|| entry.name().to_owned()));
    }
    (files, true)
}

impl Inventory {
    /// Lists and analyses a game. A file in one of the `searched` folders is listed only under its path at the root.
    pub(crate) fn of(system: &dyn FileSystem, searched: &[String]) -> Self {
        Self::with_texts(system, searched, |bytes| bytes)
    }

    /// Lists a game, and takes each of its scripts to be empty.
    pub(crate) fn of_names(system: &dyn FileSystem, searched: &[String]) -> Self {
        Self::with_texts(system, searched, |_| &[])
    }

    fn with_texts(system: &dyn FileSystem, searched: &[String], analysed: fn(&[u8]) -> &[u8]) -> Self {
        let (mut files, is_listed_in_full) = list_files(system);
        // macOS keeps a file's attributes in a file whose name has this prefix.
        files.retain(|file| !split_path(file).1.starts_with("._"));
        for folder in searched.iter().map(|folder| key(folder) + "/") {
            files.retain(|file| !key(file).starts_with(&folder));
        }
        let (mut project, mut seen, mut unread) = (Project::default(), HashSet::new(), Vec::new());
        let (mut total_bytes, mut names) = (0, 0);
        for file in &files {
            // A source file is listed before its `.dso` file, and so takes precedence.
            let path = without_dso(file);
            if !is_script_name(path) || !seen.insert(key(path)) {
                continue;
            }
            let size = system.metadata(file).map_or(0, |file| file.size()).try_into().unwrap_or(usize::MAX);
            if size > MAX_SCRIPT_BYTES || total_bytes + size > MAX_TOTAL_BYTES || names > MAX_NAMES {
                unread.push(file.clone());
                project.set(path, b"");
            } else {
                let bytes = system.read(file, MAX_SCRIPT_BYTES).unwrap_or_default();
                total_bytes += size;
                if path != file || is_script(path, &bytes) {
                    let Summary { definitions, mentions, execs, .. } = project.set(path, analysed(&bytes)).summary();
                    names += definitions.len() + mentions.len() + execs.len();
                }
            }
        }
        Self { files, project, unread, is_listed_in_full }
    }

    /// Returns a warning for each limit that left something out.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let unlisted = (!self.is_listed_in_full).then(|| {
            let megabytes = MAX_LISTED_BYTES >> 20;
            format!("the report lacks some files: the limits are {MAX_LISTED} paths and {megabytes} MB of paths")
        });
        unlisted.into_iter().chain(self.unread_warning()).collect()
    }

    fn unread_warning(&self) -> Option<String> {
        let (first, more) = self.unread.split_first()?;
        Some(format!(
            "the report lacks what `{first}` and {} more scripts mention: the limits are {} MB a script, \
             {} MB in all and {MAX_NAMES} names",
            more.len(),
            MAX_SCRIPT_BYTES >> 20,
            MAX_TOTAL_BYTES >> 20,
        ))
    }

    /// Returns the path of each script, without `.dso`.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        self.project.files().map(|file| file.path())
    }

    /// Returns each `exec` of a constant path: its script, its line, and the path from the game root.
    pub(crate) fn execs(&self) -> impl Iterator<Item = (&str, u32, String)> {
        self.project.files().flat_map(|file| {
            file.summary().execs.iter().filter_map(move |exec| {
                let line = file.line(file.summary().call_of(exec).span);
                Some((file.path(), line, exec.path.resolve(file.path())?))
            })
        })
    }
}

pub(crate) fn without_dso(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((source, extension)) if extension.eq_ignore_ascii_case("dso") => source,
        _ => path,
    }
}

/// Returns the spelling, without `.dso`, of the script that `exec(path)` would run.
pub(crate) fn locate_script(files: &dyn FileSystem, path: &str) -> Option<String> {
    let path = (path.len() <= MAX_PATH_BYTES).then_some(path)?;
    Some(without_dso(&find_script(files, path)?.path).to_owned())
}

//! The globs that leave scripts, such as editors and tools, out of the report.

use globset::{GlobBuilder, GlobMatcher};
use serde::Serialize;
use tscript::{Error, Interpreter, Result};
use tscript_analysis::File;

use crate::inventory::{Inventory, without_dso};
use crate::{Boot, TestFile, key};

#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions(Vec<Exclusion>);

#[derive(Clone, Debug)]
struct Exclusion {
    written: String,
    matcher: GlobMatcher,
}

/// A glob, and the number of the game's files that it matches.
#[derive(Debug, Serialize)]
pub(super) struct Excluded {
    pub(super) glob: String,
    pub(super) files: usize,
}

impl Exclusion {
    fn new(written: &str) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| Error::new(format!("cannot exclude `{written}`: {cause}"));
        let glob = key(written).replace('\\', "/");
        let glob = glob.trim_end_matches('/');
        let glob = match glob.strip_prefix("./").or(glob.strip_prefix('/')) {
            _ if glob.is_empty() => return Err(unusable(&"it names no file")),
            Some(from_root) => from_root.to_owned(),
            None if glob.contains('/') => glob.to_owned(),
            None => format!("**/{glob}"),
        };
        let glob = GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| unusable(error.kind()))?;
        // A set reports a glob that is too large to compile, where a single matcher would panic.
        globset::GlobSet::new([&glob]).map_err(|error| unusable(error.kind()))?;
        Ok(Self { written: written.to_owned(), matcher: glob.compile_matcher() })
    }

    /// Returns whether the glob matches a path, its compiled copy or one of its folders.
    fn matches(&self, path: &str) -> bool {
        let source = key(without_dso(path));
        let compiled = format!("{source}.dso");
        let folders = source.match_indices('/').map(|(at, _)| &source[..at]);
        folders.chain([&*source, &*compiled]).any(|path| self.matcher.is_match(path))
    }

    fn count(&self, inventory: &Inventory) -> usize {
        inventory.files.iter().filter(|file| self.matches(file)).count()
    }
}

impl Exclusions {
    /// Returns whether the report covers a file.
    pub(crate) fn includes(&self, path: &str) -> bool {
        !self.0.iter().any(|exclusion| exclusion.matches(path))
    }

    /// Returns whether the report covers the script that is running.
    pub(crate) fn includes_caller(&self, vm: &Interpreter) -> bool {
        self.0.is_empty() || vm.location().is_none_or(|location| self.includes(location.file()))
    }

    /// Returns the scripts that the report covers, which are no tests.
    pub(super) fn scripts<'i>(&self, inventory: &'i Inventory) -> impl Iterator<Item = &'i File> {
        inventory.project.files().filter(|file| !TestFile::is_named(file.path()) && self.includes(file.path()))
    }

    pub(super) fn describe(&self, inventory: &Inventory) -> Vec<Excluded> {
        self.0.iter().map(|own| Excluded { glob: own.written.clone(), files: own.count(inventory) }).collect()
    }
}

impl Boot {
    /// Leaves the files that a glob matches out of the [`report`](Self::report), and returns how many of the game's
    /// files it matches. The scripts still run. Call this before [`run`](Self::run), because the calls that a script
    /// has already made stay in the report.
    ///
    /// A glob ignores letter case, and a folder stands for everything in it. `*` stays within a name, and `**` crosses
    /// folders. A glob with no slash before its end, such as `tools` or `*.ed.cs`, matches at any depth, and any other
    /// starts at the game root. A malformed glob is an error.
    pub fn exclude(&mut self, glob: &str) -> Result<usize> {
        let exclusion = Exclusion::new(glob)?;
        let count = exclusion.count(&self.emulator.game.inventory);
        self.emulator.usage.borrow_mut().exclusions.0.push(exclusion);
        Ok(count)
    }
}

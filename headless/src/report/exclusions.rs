//! The globs that leave scripts, such as editors and tools, out of the report.

use serde::Serialize;
use tscript::{Error, Interpreter, Result};
use tscript_analysis::File;
use tscript_files::Glob;

use crate::inventory::Inventory;
use crate::{Boot, TestFile};

#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions(Vec<Exclusion>);

#[derive(Clone, Debug)]
struct Exclusion {
    written: String,
    glob: Glob,
}

/// A glob, and the number of the game's files that it matches.
#[derive(Debug, Serialize)]
pub(super) struct Excluded {
    pub(super) glob: String,
    pub(super) files: usize,
}

impl Exclusion {
    fn new(written: &str) -> Result<Self> {
        let glob = Glob::new(written).map_err(|cause| Error::new(format!("cannot exclude `{written}`: {cause}")))?;
        Ok(Self { written: written.to_owned(), glob })
    }

    fn count(&self, inventory: &Inventory) -> usize {
        inventory.files.iter().filter(|file| self.glob.matches(file)).count()
    }
}

impl Exclusions {
    /// Returns whether the report covers a file.
    pub(crate) fn includes(&self, path: &str) -> bool {
        !self.0.iter().any(|exclusion| exclusion.glob.matches(path))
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

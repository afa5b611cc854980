//! Decides which scripts make up a project: those to check, and those that they can see.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use path_slash::PathExt;
use tscript_analysis::{File, Project, Purpose};

use super::layers::{Contents, Game, is_archive};
use super::lookup::Folders;
use super::script::{Location, Script, Unread};
use crate::config::paths::{resolved, with_folder_resolved};
use crate::config::{self, Config};
use crate::exit::{Outcome, Stop};
use crate::options;

/// The index of the game that the user or the project file names, if there is one.
pub(super) const MAIN_GAME: usize = 0;

/// A project, and where on disk its files came from.
#[derive(Default)]
pub(crate) struct DiskProject {
    pub(crate) project: Project,
    pub(super) unreadable: Vec<Unreadable>,
    /// The origin of each file of the project, by its key there.
    pub(super) scripts: HashMap<String, Script>,
    /// The key of each script, by its identity.
    pub(super) keys: HashMap<PathBuf, String>,
    /// The main game, and one for each path that is checked without a root.
    pub(super) games: Vec<Game>,
    /// The root of the main game.
    pub(super) root: Option<PathBuf>,
    /// The project file's mods, shims and exclusions.
    pub(super) config: Config,
    /// The folder that keys leave out of a path.
    pub(super) base: PathBuf,
    pub(super) folders: Folders,
    pub(super) purpose: Purpose,
}

/// A file or a folder that should have been checked.
pub(super) struct Unreadable {
    pub(super) path: PathBuf,
    pub(super) message: String,
    /// Whether it may hold no script, as an archive that was only met in a folder may.
    pub(super) is_doubtful: bool,
}

impl DiskProject {
    /// Loads the paths that `check` names, or else the whole project. `root` overrides the project's root.
    pub(crate) fn load(paths: &[PathBuf], root: Option<&Path>, config: Option<&Config>) -> Outcome<Self> {
        for path in paths.iter().map(PathBuf::as_path).filter(|path| !options::is_stdin(path)).chain(root) {
            path.metadata().map_err(|cause| Stop::unreadable(path, &cause))?;
        }
        if let Some(config) = config {
            let own_root = [&config.root].into_iter().filter(|_| root.is_none());
            own_root.chain(&config.mods).chain(&config.shims).try_for_each(|path| config.require(path))?;
        } else if paths.is_empty() {
            return Err(config::no_path("PATH"));
        }
        let mut disk = Self::new(root.or(config.map(|config| &*config.root)), config);
        let mut files = Vec::new();
        for path in paths {
            let found = disk.files_at(path);
            files.extend(found.into_iter().map(Unread::reported));
        }
        if paths.is_empty() {
            disk.base = ".".into();
            files.extend(disk.files_of_main_game());
        } else {
            let count = disk.unreadable.len();
            files.extend(disk.files_of_main_game().into_iter().map(Unread::unreported));
            disk.unreadable.truncate(count);
        }
        disk.add(files);
        Ok(disk)
    }

    pub(super) fn new(root: Option<&Path>, config: Option<&Config>) -> Self {
        let config = config.cloned().unwrap_or_default();
        let games = root.map(|root| Game::open(root, &config.mods)).into_iter().collect();
        Self { games, root: root.map(Path::to_owned), config, ..Self::default() }
    }

    pub(super) fn main_game(&self) -> Option<usize> {
        self.root.is_some().then_some(MAIN_GAME)
    }

    /// Returns the script that has a key in the project.
    pub(crate) fn script(&self, key: &str) -> Option<&Script> {
        self.scripts.get(key)
    }

    /// Returns the files whose findings are reported.
    pub(crate) fn reported(&self) -> impl Iterator<Item = (&Script, &File)> {
        let all = self.project.files().filter_map(|file| Some((self.scripts.get(file.path())?, file)));
        all.filter(|(script, _)| script.is_reported)
    }

    pub(crate) fn reported_files(&self) -> usize {
        self.reported().count() + self.unreadable.len()
    }

    /// Returns the root, the mods and the shims.
    pub(super) fn parts(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.root.iter().chain(&self.config.mods).chain(&self.config.shims)
    }

    /// Returns whether the findings in one of the [`parts`](Self::parts) are reported. A part outside the project's
    /// folder is someone else's, such as the game that a mod is made for, unless the folder has no part at all.
    pub(super) fn is_own(&self, part: &Path) -> bool {
        self.config.holds(part) || !self.parts().any(|part| self.config.holds(part))
    }

    /// Returns the scripts of the root, the mods and the shims.
    pub(super) fn files_of_main_game(&mut self) -> Vec<Unread> {
        let mut files = Vec::new();
        for part in self.parts().cloned().collect::<Vec<_>>() {
            let (full, count) = (resolved(&part), self.unreadable.len());
            let found = match self.games.get(MAIN_GAME) {
                _ if part.is_dir() => self.files_in_folder(MAIN_GAME, &part, true),
                Some(game) if game.archives.contains_key(&full) => {
                    let found = self.files_in_archive(MAIN_GAME, &part, &full, false);
                    self.wanted(found, true)
                }
                _ => vec![self.loose(MAIN_GAME, part.clone(), with_folder_resolved(&part))],
            };
            let is_own = self.is_own(&part);
            files.extend(found.into_iter().map(if is_own { Unread::reported } else { Unread::unreported }));
            if !is_own {
                self.unreadable.truncate(count);
            }
        }
        files
    }

    /// Returns the scripts that a path on the command line stands for.
    fn files_at(&mut self, path: &Path) -> Vec<Unread> {
        let full = with_folder_resolved(path);
        if path.is_dir() {
            let game = self.main_game().unwrap_or_else(|| self.add_game(Game::open(path, &[])));
            // The user wants a folder checked even though the project leaves it out.
            return self.files_in_folder(game, path, !self.config.excludes_resolved(&full));
        }
        if is_archive(path) {
            let game = self.add_game(Game::around(path));
            return self.files_in_archive(game, path, &full, false);
        }
        let game = self.main_game().unwrap_or_else(|| self.game_around(path, &full));
        vec![self.loose(game, path.to_owned(), full)]
    }

    fn add_game(&mut self, game: Game) -> usize {
        self.games.push(game);
        self.games.len() - 1
    }

    /// Returns the game of a lone script. A shell may name thousands of scripts in a row that share their folder.
    fn game_around(&mut self, path: &Path, full: &Path) -> usize {
        match self.games.last() {
            Some(last) if last.archives.is_empty() && Some(last.root()) == full.parent() => self.games.len() - 1,
            _ => self.add_game(Game::around(path)),
        }
    }

    fn files_in_folder(&mut self, game: usize, folder: &Path, has_exclusions: bool) -> Vec<Unread> {
        let (contents, full) = (Contents::of(folder), resolved(folder));
        let is_excluded = |config: &Config, path: &Path| has_exclusions && config.excludes(path);
        let errors = contents.errors.into_iter().filter(|(path, _)| !is_excluded(&self.config, path));
        self.unreadable.extend(errors.map(|(path, message)| Unreadable { path, message, is_doubtful: false }));
        let loose = contents.scripts.iter().map(|path| self.loose(game, folder.join(path), full.join(path)));
        let mut files: Vec<_> = loose.map(Unread::doubtful).collect();
        for path in contents.archives {
            let (named, full) = (folder.join(&path), full.join(&path));
            if !is_excluded(&self.config, &named) {
                let is_mounted = self.games.get(game).is_some_and(|game| game.archives.contains_key(&full));
                let game = if is_mounted { game } else { self.add_game(Game::around(&named)) };
                files.extend(self.files_in_archive(game, &named, &full, true));
            }
        }
        self.wanted(files, has_exclusions)
    }

    fn files_in_archive(&mut self, index: usize, named: &Path, full: &Path, is_doubtful: bool) -> Vec<Unread> {
        let Some(game) = self.games.get(index) else { return Vec::new() };
        if let Some(Err(cause)) = game.archives.get(full) {
            let message = format!("cannot read the archive `{}`: {cause}", named.to_slash_lossy());
            self.unreadable.push(Unreadable { path: named.to_owned(), message, is_doubtful });
        }
        let mut files = game.scripts_in(full);
        // A compiled entry counts only if its source is not there.
        files.retain(|file| !options::is_compiled(&file.script.full) || !game.replaces(&file.script));
        for file in &mut files {
            (file.script.game, file.is_doubtful) = (index, true);
            if let Location::Archived { archive, .. } = &mut file.script.location {
                named.clone_into(archive);
            }
        }
        files
    }

    /// Leaves out the files that others replace, and those that the project excludes.
    pub(super) fn wanted(&self, mut files: Vec<Unread>, has_exclusions: bool) -> Vec<Unread> {
        files.retain(|Unread { script, .. }| {
            let is_excluded = has_exclusions && self.config.excludes_resolved(&script.full);
            !is_excluded && !self.games.get(script.game).is_some_and(|game| game.replaces(script))
        });
        files
    }

    /// Returns a file on disk, by its path as named and with its folder resolved.
    pub(super) fn loose(&self, game: usize, named: PathBuf, full: PathBuf) -> Unread {
        let game_path = self.games.get(game).and_then(|game| game.path_of(&full));
        let script = Script { game, ..Script::new(Location::Source(named), full, game_path) };
        Unread { script, archives: None, is_doubtful: false }
    }
}

impl Unread {
    pub(super) fn reported(self) -> Self {
        Self { script: Script { is_reported: true, ..self.script }, ..self }
    }

    pub(super) fn unreported(self) -> Self {
        Self { script: Script { is_reported: false, ..self.script }, ..self }
    }

    pub(super) fn doubtful(self) -> Self {
        Self { is_doubtful: true, ..self }
    }
}

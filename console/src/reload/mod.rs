//! Remembers the scripts that have run, and reloads those that change. This serves `--watch` and the REPL's commands.

mod places;
mod watch;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use path_slash::PathExt;
use tscript::{Error, Interpreter};

use crate::exit::{Outcome, Stop};
use crate::options;
use crate::program::PathBudget;
pub(crate) use places::Places;
use watch::Watcher;

/// The scripts that have run, by the names that the interpreter gives them: a game path, or else a path on disk.
pub(crate) struct Scripts(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    places: Places,
    last_runs: HashMap<String, LastRun>,
    /// The whole path of each script that is not one of the game's files, such as a shim.
    outside: HashMap<String, PathBuf>,
    runs: u64,
    budget: PathBudget,
    watcher: Option<Watcher>,
}

struct LastRun {
    /// The number of runs of any file before this one.
    order: u64,
    /// The file at that moment, if it was on disk.
    version: Option<Version>,
    /// Whether the run was a reload that failed, so that the functions are older than `version`.
    has_failed: bool,
}

/// Tells the saves of a file apart. The time alone cannot, since a file system's clock may be coarse.
#[derive(PartialEq)]
pub(crate) struct Version {
    modified: Option<SystemTime>,
    checksum: Option<u32>,
}

impl Version {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let modified = path.metadata().ok()?.modified().ok();
        Some(Self { modified, checksum: options::read_script(path).ok().map(|bytes| crc32fast::hash(&bytes)) })
    }
}

impl State {
    fn on_disk(&self, name: &str) -> Option<PathBuf> {
        match self.outside.get(name) {
            Some(path) => path.is_file().then(|| path.clone()),
            None => self.places.find(name).map(|(path, _)| path),
        }
    }

    fn version(&self, name: &str) -> Option<Version> {
        Version::of(&self.on_disk(name)?)
    }

    fn record(&mut self, name: &str) {
        // A watcher keeps the file's paths on disk as well.
        let copies = if self.watcher.is_some() { 3 } else { 1 };
        if self.last_runs.contains_key(name) || self.budget.admits(copies * name.len()) {
            self.watch(name);
            let run = LastRun { order: self.runs, version: self.version(name), has_failed: false };
            self.last_runs.insert(name.to_owned(), run);
            self.runs += 1;
        }
    }

    fn watch(&mut self, name: &str) {
        let Some(watcher) = &mut self.watcher else { return };
        match self.outside.get(name) {
            Some(path) => watcher.add(path, path.parent().unwrap_or(path)),
            None => self.places.candidates(name).iter().for_each(|(path, root)| watcher.add(path, root)),
        }
    }

    /// Returns the scripts that `keep` accepts, in the order of their last runs.
    fn names(&self, keep: impl Fn(&str, &LastRun) -> bool) -> Vec<String> {
        let mut kept: Vec<_> = self.last_runs.iter().filter(|(name, run)| keep(name, run)).collect();
        kept.sort_by_key(|(_, run)| run.order);
        kept.into_iter().map(|(name, _)| name.clone()).collect()
    }

    fn is_stale(&self, name: &str, run: &LastRun) -> bool {
        run.has_failed || self.version(name) != run.version
    }
}

impl Scripts {
    /// Starts to record the files that `vm` runs.
    pub(crate) fn follow(vm: &mut Interpreter, places: Places) -> Self {
        let state = Rc::new(RefCell::new(State { places, ..State::default() }));
        let shared = state.clone();
        vm.on_exec(move |name| shared.borrow_mut().record(name));
        Self(state)
    }

    /// Watches the files that run from now on. `wake` is called on another thread when
    /// [`take_saved`](Self::take_saved) is due.
    pub(crate) fn watch(&self, wake: impl Fn() + Send + 'static) -> Outcome {
        self.0.borrow_mut().watcher = Some(Watcher::start(wake)?);
        Ok(())
    }

    /// Adds the files that have defined functions without being announced as they ran: shims, and a main script that
    /// is outside the game.
    pub(crate) fn add_unannounced(&self, vm: &Interpreter) {
        let functions = vm.functions();
        let files: BTreeSet<_> = functions.iter().filter_map(|function| Some(function.location()?.file())).collect();
        for name in files.into_iter().filter(|name| !self.has_run(name)) {
            if vm.read_file(name).is_ok() || self.admit_outside(name) {
                self.0.borrow_mut().record(name);
            }
        }
    }

    /// Takes `name` as the path of a script outside the game, and returns whether there is such a file.
    fn admit_outside(&self, name: &str) -> bool {
        let Some(path) = dunce::canonicalize(name).ok().filter(|path| path.is_file()) else { return false };
        self.0.borrow_mut().outside.insert(name.to_owned(), path);
        true
    }

    /// Returns the name of the script that is at a path on disk, whether or not it has run.
    pub(crate) fn name_of(&self, path: &Path) -> Option<String> {
        let (state, whole) = (self.0.borrow(), dunce::canonicalize(path).ok().filter(|whole| whole.is_file())?);
        let is_this = |name: &str, _: &LastRun| state.on_disk(name).is_some_and(|found| found == whole);
        let in_game = state.places.name_of(path);
        let has_run = in_game.clone().filter(|name| state.last_runs.contains_key(name));
        let known = has_run.or_else(|| state.names(is_this).pop()).or(in_game);
        drop(state);
        known.or_else(|| Some(path.to_str()?.to_owned()).filter(|name| self.admit_outside(name)))
    }

    pub(crate) fn has_run(&self, name: &str) -> bool {
        self.0.borrow().last_runs.contains_key(name)
    }

    pub(crate) fn all(&self) -> Vec<String> {
        self.0.borrow().names(|_, _| true)
    }

    pub(crate) fn count_on_disk(&self) -> usize {
        self.0.borrow().last_runs.values().filter(|run| run.version.is_some()).count()
    }

    /// Returns a script's file. There is none for a script in an archive or in memory.
    pub(crate) fn on_disk(&self, vm: &Interpreter, name: &str) -> Option<PathBuf> {
        self.0.borrow().on_disk(name).filter(|_| !self.is_hidden(vm, name))
    }

    /// Returns whether scripts see something else in place of the file on disk: a copy in an archived mod, or one that
    /// the game has written to memory.
    pub(crate) fn is_hidden(&self, vm: &Interpreter, name: &str) -> bool {
        let on_disk = || options::read_script(&self.0.borrow().on_disk(name)?).ok();
        // The file is read again, in case the difference comes from a save that is under way.
        on_disk().is_some_and(|own| self.read(vm, name).is_ok_and(|seen| seen != own) && on_disk() == Some(own))
    }

    /// Returns where to create a file of the game, if its folder exists.
    pub(crate) fn for_new_file(&self, name: &str) -> Option<PathBuf> {
        self.0.borrow().places.for_new_file(name)
    }

    /// Returns a script's path as seen from the working directory, so that an editor can open it.
    pub(crate) fn shown(&self, name: &str) -> String {
        let state = self.0.borrow();
        let found = state.places.find(name).filter(|_| !state.outside.contains_key(name));
        let shown = found.map_or_else(|| name.to_owned(), |(_, named)| named.to_slash_lossy().into_owned());
        tscript_analysis::display_path(&shown).replace(char::is_control, "\u{fffd}")
    }

    /// Returns whether the functions of a script that has run may be older than its file.
    pub(crate) fn is_stale(&self, name: &str) -> bool {
        let state = self.0.borrow();
        state.last_runs.get(name).is_some_and(|run| state.is_stale(name, run))
    }

    /// Returns every script that [is stale](Self::is_stale), in the order in which they ran.
    pub(crate) fn stale(&self) -> Vec<String> {
        let state = self.0.borrow();
        state.names(|name, run| state.is_stale(name, run))
    }

    /// Waits for the end of a save, and returns the files that have changed, in the order in which they ran. A file
    /// that is missing does not count until it is back.
    pub(crate) fn take_saved(&self) -> Vec<String> {
        let mut state = self.0.borrow_mut();
        if state.watcher.as_mut().is_some_and(Watcher::settle) {
            state.names(|_, _| true).iter().for_each(|name| state.watch(name));
        }
        state.names(|name, run| state.version(name).is_some_and(|now| Some(now) != run.version))
    }

    /// Reads a script as it is now.
    pub(crate) fn read(&self, vm: &Interpreter, name: &str) -> tscript::Result<Vec<u8>> {
        let Some(path) = self.0.borrow().outside.get(name).cloned() else { return vm.read_file(name) };
        options::read_script(&path).map_err(|stop| match stop {
            Stop::Usage(message) | Stop::Failed(message) => Error::new(message),
            _ => Error::new(format!("cannot read `{name}`")),
        })
    }

    /// Redefines a script's functions and packages.
    pub(crate) fn reload(&self, vm: &mut Interpreter, name: &str) -> tscript::Result<()> {
        let (order, is_outside) = {
            let state = self.0.borrow();
            (state.last_runs.get(name).map(|run| run.order), state.outside.contains_key(name))
        };
        if is_outside || order.is_some() {
            self.0.borrow_mut().record(name);
        }
        let reloaded = match is_outside {
            true => self.read(vm, name).and_then(|script| vm.reload_source(name, script)),
            false => vm.reload(name),
        };
        if let Some(run) = self.0.borrow_mut().last_runs.get_mut(name) {
            run.has_failed = reloaded.is_err();
            // The game's own order decides which of two files that are saved together overrides the other.
            run.order = order.unwrap_or(run.order);
        }
        reloaded
    }

    /// Returns the line that tells the user how the reload of a saved file went.
    pub(crate) fn describe_reload(&self, name: &str, reloaded: &tscript::Result<()>) -> String {
        match reloaded {
            Ok(()) => format!("reloaded {}", self.shown(name)),
            Err(_) => format!("{} was not reloaded; its old functions stay", self.shown(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_new_files_are_not_all_kept() {
        let mut state = State::default();
        (0..3000).for_each(|number| state.record(&format!("{number:4000}")));
        assert!((500..1500).contains(&state.last_runs.len()));
    }
}

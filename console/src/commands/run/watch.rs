//! `--watch`: reloads each file that has run when it is saved.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher as _};
use tscript::{Folder, Interpreter, Severity};

use super::session::Wake;
use crate::exit::{Outcome, Stop};
use crate::notice::{self, Notice};
use crate::program::PathBudget;
use crate::terminal::{self, Terminal};

/// The debounce time. An editor saves a file in several steps, and gets this long to finish.
const DEBOUNCE_TIME: Duration = Duration::from_millis(50);

pub(super) struct Watcher {
    files: Arc<Mutex<Files>>,
    root: PathBuf,
}

#[derive(Default)]
struct Files {
    /// The game path of each file that has run, by its path on disk.
    executed: HashMap<PathBuf, String>,
    /// The game paths of the files that wait to be reloaded.
    saved: BTreeSet<String>,
    budget: PathBudget,
}

impl Files {
    /// Records that a file has run, and returns whether it must now be watched.
    fn add(&mut self, path: &Path, game_path: &str) -> bool {
        let is_kept = self.executed.contains_key(path) || self.budget.admits(path.as_os_str().len() + game_path.len());
        is_kept && self.executed.insert(path.to_owned(), game_path.to_owned()).is_none()
    }

    /// Records that a file was saved, and returns whether the session must be woken. Each batch of files wakes it once,
    /// so that messages do not pile up while a script that writes files is running.
    fn save(&mut self, path: &Path) -> bool {
        let was_empty = self.saved.is_empty();
        self.saved.extend(self.executed.get(path).cloned());
        was_empty && !self.saved.is_empty()
    }
}

fn lock(files: &Mutex<Files>) -> MutexGuard<'_, Files> {
    files.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub(super) fn start(vm: &mut Interpreter, folder: Folder, root: PathBuf, waker: Sender<Wake>) -> Outcome<Self> {
        let watcher = Self { files: Arc::default(), root };
        let files = watcher.files.clone();
        let on_event = move |event: notify::Result<Event>| {
            let is_save = |event: &Event| event.kind.is_create() || event.kind.is_modify();
            for path in event.into_iter().filter(is_save).flat_map(|event| event.paths) {
                if lock(&files).save(&path) {
                    let _ = waker.send(Wake::Saved);
                }
            }
        };
        let mut system = notify::recommended_watcher(on_event)
            .map_err(|cause| Stop::Failed(format!("cannot watch files: {cause}")))?;
        let files = watcher.files.clone();
        vm.on_exec(move |game_path: &str| {
            let Ok(path) = folder.disk_path(game_path) else { return };
            // The lock is released first, because `watch` waits for the thread that calls `on_event`.
            let is_new = lock(&files).add(&path, game_path);
            // Watch the folder instead of the file, since many editors save a file by replacing it.
            if is_new
                && let Some(parent) = path.parent()
                && let Err(cause) = system.watch(parent, RecursiveMode::NonRecursive)
            {
                Notice::new(Severity::Warning, format!("cannot watch `{game_path}`: {cause}")).print();
            }
        });
        Ok(watcher)
    }

    pub(super) fn announce(&self) {
        let files = notice::plural(lock(&self.files).executed.len(), "file");
        terminal::say(&format!("watching {files}; press Ctrl-C to stop"));
    }

    /// Reloads the file that was saved, and any others that are saved along with it.
    pub(super) fn reload(&self, vm: &mut Interpreter, wakes: &Receiver<Wake>, terminal: &Terminal) -> Outcome {
        if let Ok(Wake::Interrupt) = wakes.recv_timeout(DEBOUNCE_TIME) {
            return Err(Stop::Interrupted);
        }
        let changed = std::mem::take(&mut lock(&self.files).saved);
        for path in changed {
            let shown = notice::shown_path(&path, &self.root);
            terminal.flush()?;
            terminal::say(&match vm.reload(&path).map_err(|error| terminal.report(&error)) {
                Ok(()) => format!("reloaded {shown}"),
                Err(Stop::Interrupted) => return Err(Stop::Interrupted),
                Err(_) => format!("{shown} was not reloaded; its old functions stay"),
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_saves_wake_the_session_once() {
        let mut files = Files::default();
        assert!(files.add(Path::new("/a.cs"), "a.cs") && files.add(Path::new("/b.cs"), "b.cs"));
        let wakes = ["/log.txt", "/a.cs", "/a.cs", "/b.cs", "/log.txt"].map(|path| files.save(Path::new(path)));
        assert_eq!((wakes, files.saved.len()), ([false, true, false, false, false], 2));
    }

    #[test]
    fn endless_new_files_are_not_all_watched() {
        let mut files = Files::default();
        let paths = (0..3000).map(|number| format!("{number:2000}"));
        assert!((500..1500).contains(&paths.filter(|path| files.add(Path::new(path), path)).count()));
    }
}

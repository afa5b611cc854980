//! Notices that files may have been saved.
//!
//! Many editors save a file by replacing it, and tools such as git replace whole folders. The system's watch ends with
//! the file or the folder that it is on, so every folder on the way to a file is watched, and the watches are made again
//! when one of those folders comes or goes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use path_slash::PathExt;
use tscript::Severity;

use crate::exit::{Outcome, Stop};
use crate::notice::Notice;

/// The debounce time. An editor saves a file in several steps, and gets this long to finish.
const DEBOUNCE_TIME: Duration = Duration::from_millis(50);

pub(super) struct Watcher {
    system: RecommendedWatcher,
    watched: HashSet<PathBuf>,
    filter: Arc<Mutex<Filter>>,
}

/// Picks out the system's events that matter. Its paths have slashes, and are in lower case, as a game ignores letter
/// case.
#[derive(Default)]
struct Filter {
    files: HashSet<String>,
    folders: HashSet<String>,
    pending: Option<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    File,
    Folder,
}

fn folded(path: &Path) -> String {
    path.to_slash_lossy().to_lowercase()
}

impl Filter {
    fn change_of(&self, event: &Event) -> Option<Change> {
        let concerns = |paths: &HashSet<String>| event.paths.iter().any(|path| paths.contains(&folded(path)));
        match event.kind {
            _ if event.need_rescan() => Some(Change::Folder),
            EventKind::Access(_) => None,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
                if concerns(&self.folders) =>
            {
                Some(Change::Folder)
            }
            _ => concerns(&self.files).then_some(Change::File),
        }
    }

    /// Records an event, and returns whether the session must be woken. Each batch of changes wakes it once, so that
    /// messages do not pile up while a script that writes files is running.
    fn record(&mut self, event: &Event) -> bool {
        let was_idle = self.pending.is_none();
        self.pending = self.pending.max(self.change_of(event));
        was_idle && self.pending.is_some()
    }
}

fn lock(filter: &Mutex<Filter>) -> MutexGuard<'_, Filter> {
    filter.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// Starts a watcher that calls `wake`, on another thread, when [`settle`](Self::settle) is due.
    pub(super) fn start(wake: impl Fn() + Send + 'static) -> Outcome<Self> {
        let filter = Arc::<Mutex<Filter>>::default();
        let shared = filter.clone();
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| lock(&shared).record(&event)) {
                wake();
            }
        };
        let system = notify::recommended_watcher(on_event)
            .map_err(|cause| Stop::Failed(format!("cannot watch files: {cause}")))?;
        Ok(Self { system, watched: HashSet::new(), filter })
    }

    /// Watches a file, which need not exist, and the folders that lead to it from `root`.
    pub(super) fn add(&mut self, file: &Path, root: &Path) {
        let mut filter = lock(&self.filter);
        filter.files.insert(folded(file));
        filter.folders.extend(file.ancestors().skip(1).map(folded));
        // `watch` waits for the thread that reports events, which takes the lock.
        drop(filter);
        // The folder above the root reports that the root itself has been made again.
        let top = root.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(root);
        let folders: Vec<_> = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).collect();
        // A folder is watched before its subfolder is looked for, so that no new subfolder can be missed.
        for folder in folders.into_iter().rev() {
            if folder.is_dir()
                && self.watched.insert(folder.to_owned())
                && let Err(cause) = self.system.watch(folder, RecursiveMode::NonRecursive)
                && folder.starts_with(root)
                && folder.is_dir()
            {
                Notice::new(Severity::Warning, format!("cannot watch `{}`: {cause}", folder.to_slash_lossy())).print();
            }
        }
    }

    /// Waits for the rest of a batch of changes. Returns whether the watches have ended, so that every file must be
    /// added again.
    pub(super) fn settle(&mut self) -> bool {
        std::thread::sleep(DEBOUNCE_TIME);
        if lock(&self.filter).pending.take() != Some(Change::Folder) {
            return false;
        }
        for folder in self.watched.drain() {
            // The watch of a deleted folder is already gone.
            let _ = self.system.unwatch(&folder);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{AccessKind, CreateKind};

    use super::*;

    #[test]
    fn many_saves_wake_the_session_once() {
        let (files, folders) = (["/lib/a.cs".to_owned()].into(), ["/lib".to_owned()].into());
        let mut filter = Filter { files, folders, pending: None };
        let (read, made) = (EventKind::Access(AccessKind::Any), EventKind::Create(CreateKind::Any));
        let events =
            [(made, "/lib/log"), (read, "/lib/a.cs"), (made, "/lib/A.cs"), (made, "/lib"), (made, "/lib/a.cs")];
        let wakes = events.map(|(kind, path)| filter.record(&Event::new(kind).add_path(path.into())));
        assert_eq!((wakes, filter.pending), ([false, false, true, false, false], Some(Change::Folder)));
    }
}

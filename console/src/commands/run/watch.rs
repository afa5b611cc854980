//! `--watch`: reloads each file that has run when it is saved.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Event, RecursiveMode, Watcher as _};
use tscript::{Folder, Interpreter, Severity};

use super::session::Wake;
use crate::exit::{Outcome, Stop};
use crate::notice::{self, Notice};
use crate::terminal::{self, Terminal};

/// The debounce time. An editor saves a file in several steps, and gets this long to finish.
const DEBOUNCE_TIME: Duration = Duration::from_millis(50);

pub(super) struct Watcher {
    /// The game path of each file that has run, by its path on disk.
    files: Rc<RefCell<HashMap<PathBuf, String>>>,
    root: PathBuf,
}

impl Watcher {
    pub(super) fn start(vm: &mut Interpreter, folder: Folder, root: PathBuf, waker: Sender<Wake>) -> Outcome<Self> {
        let on_event = move |event: notify::Result<Event>| {
            let is_save = |event: &Event| event.kind.is_create() || event.kind.is_modify();
            for path in event.into_iter().filter(is_save).flat_map(|event| event.paths) {
                let _ = waker.send(Wake::Saved(path));
            }
        };
        let mut system = notify::recommended_watcher(on_event)
            .map_err(|cause| Stop::Failed(format!("cannot watch files: {cause}")))?;
        let files = Rc::<RefCell<HashMap<_, _>>>::default();
        let watcher = Self { files: Rc::clone(&files), root };
        vm.on_exec(move |game_path: &str| {
            let Ok(path) = folder.disk_path(game_path) else { return };
            // Watch the folder instead of the file, since many editors save a file by replacing it.
            if files.borrow_mut().insert(path.clone(), game_path.to_owned()).is_none()
                && let Some(parent) = path.parent()
                && let Err(cause) = system.watch(parent, RecursiveMode::NonRecursive)
            {
                Notice::new(Severity::Warning, format!("cannot watch `{game_path}`: {cause}")).print();
            }
        });
        Ok(watcher)
    }

    pub(super) fn announce(&self) {
        let files = notice::plural(self.files.borrow().len(), "file");
        terminal::say(&format!("watching {files}; press Ctrl-C to stop"));
    }

    /// Reloads the file that was saved, and any others that are saved along with it.
    pub(super) fn reload(
        &self,
        vm: &mut Interpreter,
        saved: PathBuf,
        wakes: &Receiver<Wake>,
        terminal: &Terminal,
    ) -> Outcome {
        let game_path = |path: PathBuf| self.files.borrow().get(&path).cloned();
        let Some(first) = game_path(saved) else { return Ok(()) };
        let mut changed = BTreeSet::from([first]);
        let start = Instant::now();
        while let Some(left) = DEBOUNCE_TIME.checked_sub(start.elapsed()) {
            match wakes.recv_timeout(left) {
                Ok(Wake::Saved(path)) => changed.extend(game_path(path)),
                Ok(Wake::Interrupt) => return Err(Stop::Interrupted),
                Err(_) => break,
            }
        }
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

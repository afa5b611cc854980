//! The files that have run, for `:reload`.

use std::collections::HashMap;
use std::time::SystemTime;

use crate::program::{PathBudget, Sources};

#[derive(Default)]
pub(super) struct Executed {
    files: HashMap<String, LastRun>,
    runs: u64,
    budget: PathBudget,
}

struct LastRun {
    /// The number of runs of any file before this one.
    order: u64,
    /// The file's modification time at that moment.
    modified: Option<SystemTime>,
}

fn modified(sources: &Sources, name: &str) -> Option<SystemTime> {
    sources.on_disk(name)?.metadata().ok()?.modified().ok()
}

impl Executed {
    pub(super) fn record(&mut self, name: &str, sources: &Sources) {
        if self.files.contains_key(name) || self.budget.admits(name.len()) {
            self.files.insert(name.to_owned(), LastRun { order: self.runs, modified: modified(sources, name) });
            self.runs += 1;
        }
    }

    /// Returns the files that have changed since they last ran, in the order of those runs.
    pub(super) fn changed(&self, sources: &Sources) -> Vec<String> {
        let mut changed: Vec<_> =
            self.files.iter().filter(|(name, run)| modified(sources, name) != run.modified).collect();
        changed.sort_by_key(|(_, run)| run.order);
        changed.into_iter().map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn mark_changed(&mut self, name: &str) {
        if let Some(run) = self.files.get_mut(name) {
            run.modified = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_new_files_are_not_all_kept() {
        let mut executed = Executed::default();
        (0..3000).for_each(|number| executed.record(&format!("{number:4000}"), &Sources::default()));
        assert!((500..1500).contains(&executed.files.len()));
    }
}

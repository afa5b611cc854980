//! Finds cases, filters them, and runs them in parallel.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use tscript::{Dialect, Engine, Output};
use walkdir::WalkDir;

use crate::case::has_extension;
use crate::departures::{Departure, Departures};
use crate::report::{Outcome, Run};
use crate::{Case, Error, Failure, Report, Runner};

/// The stack size of a worker thread, which matches that of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// A collection of cases, read from files and folders.
#[derive(Debug)]
pub struct Suite {
    entries: Vec<Arc<Entry>>,
    engines: Vec<Engine>,
}

#[derive(Debug)]
struct Entry {
    path: PathBuf,
    area: String,
    /// The area and the file's name without its extension.
    name: String,
    case: Result<Case, Error>,
    departures: Vec<Departure>,
}

impl Suite {
    /// Reads each file in `paths`, and each `.cs` and `.tscript` file at any depth in each folder in `paths`. A
    /// malformed case is not an error here, but counts as a failure when the suite runs.
    pub fn find(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut entries = Vec::new();
        let mut departures = Departures::default();
        let mut seen = HashSet::new();
        for root in paths.iter().map(AsRef::as_ref) {
            for path in case_files(root)? {
                let full = path.canonicalize().unwrap_or_else(|_| path.clone());
                if !seen.insert(full.clone()) {
                    continue;
                }
                let area = area(root, &path, &full);
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                entries.push(Arc::new(Entry {
                    name: format!("{area}/{stem}"),
                    area,
                    case: Case::read(&path),
                    departures: departures.of(&full)?,
                    path,
                }));
            }
        }
        Ok(Self { entries, engines: Engine::all().collect() })
    }

    /// Keeps only the cases for whose name `wanted` returns `true`. A case's name is its area, a slash, and its file
    /// name without the extension.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.entries.retain(|entry| wanted(&entry.name));
    }

    /// Keeps only the runs on these engines.
    pub fn retain_engines(&mut self, engines: &[Engine]) {
        self.engines.retain(|engine| engines.contains(engine));
    }

    /// Keeps only the runs on the engines that these dialects stand for.
    pub fn retain_dialects(&mut self, dialects: &[Dialect]) {
        self.retain_engines(&dialects.iter().copied().map(Engine::from).collect::<Vec<_>>());
    }

    /// Returns a separate suite for each run, with a name such as `library/strlen::t2d`.
    pub fn split(&self) -> Vec<(String, Suite)> {
        let mut runs = Vec::new();
        for entry in &self.entries {
            let is_tested =
                |&engine: &Engine| entry.case.as_ref().map_or(true, |case| case.expected_for(engine).is_some());
            runs.extend(self.engines.iter().copied().filter(is_tested).map(|engine| {
                (format!("{}::{engine}", entry.name), Self { entries: vec![Arc::clone(entry)], engines: vec![engine] })
            }));
        }
        runs
    }

    /// Runs every case on each engine that it tests. The report's order does not depend on `threads`.
    pub fn run(&self, runner: &Runner, threads: NonZeroUsize) -> Report {
        let results: Vec<_> = self.entries.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(entry) = self.entries.get(index) else { break };
            results[index].get_or_init(|| entry.run(&self.engines, |case, engine| runner.check_engine(case, engine)));
        };
        thread::scope(|scope| {
            for _ in 1..threads.get().min(self.entries.len()) {
                // If a thread cannot be started, the other threads do its share of the work.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
        Report { runs: results.into_iter().filter_map(OnceLock::into_inner).flatten().collect() }
    }

    /// Runs the suite on this thread, and also sends every line and diagnostic of each run to a clone of `observer`.
    /// This method exists for the project's own tests, and is not part of the stable API.
    #[doc(hidden)]
    pub fn run_observed(&self, runner: &Runner, observer: impl Output + Clone + 'static) -> Report {
        let check = |case: &Case, engine| runner.check_observed(case, engine, Some(Box::new(observer.clone())));
        Report { runs: self.entries.iter().flat_map(|entry| entry.run(&self.engines, check)).collect() }
    }
}

impl Entry {
    fn run(&self, engines: &[Engine], check: impl Fn(&Case, Engine) -> Result<(), Failure>) -> Vec<Run> {
        let timed = |engine, outcome: &dyn Fn() -> Outcome| {
            let start = Instant::now();
            Run {
                path: self.path.clone(),
                area: self.area.clone(),
                name: self.name.clone(),
                engine,
                outcome: outcome(),
                time: start.elapsed(),
            }
        };
        match &self.case {
            Ok(case) => (case.engines().filter(|engine| engines.contains(engine)))
                .map(|engine| timed(Some(engine), &|| self.outcome_of(engine, check(case, engine))))
                .collect(),
            Err(error) => vec![timed(None, &|| Outcome::Failed(Failure::new(error)))],
        }
    }

    fn outcome_of(&self, engine: Engine, checked: Result<(), Failure>) -> Outcome {
        let departure = self.departures.iter().find(|listed| listed.engine == engine);
        match (checked, departure) {
            (Ok(()), None) => Outcome::Passed,
            (Ok(()), Some(_)) => {
                Outcome::Failed(Failure::new("it passes, but is listed as a known departure: take it off the list"))
            }
            (Err(failure), None) => Outcome::Failed(failure),
            (Err(_), Some(departure)) => Outcome::Departed(departure.reason.clone()),
        }
    }
}

fn case_files(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|e| !is_hidden(e)) {
        let entry = entry.map_err(|error| Error::Unreadable {
            path: error.path().unwrap_or(root).to_owned(),
            cause: error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()),
        })?;
        let path = entry.path();
        let is_script = has_extension(path, "cs") || has_extension(path, "tscript");
        let was_named = entry.depth() == 0 && !path.is_dir();
        if was_named || is_script && path.is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Returns a case's area: the folders between `root` and the case, or the name of the case's folder if there are none.
fn area(root: &Path, case: &Path, full: &Path) -> String {
    let between = case.strip_prefix(root).ok().and_then(Path::parent);
    let folder = match between.filter(|between| between.iter().next().is_some()) {
        Some(between) => between.as_os_str(),
        None => full.parent().and_then(Path::file_name).unwrap_or_default(),
    };
    folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

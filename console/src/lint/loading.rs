//! Reads files into a project, and parses them on every core.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

use tscript_analysis::{File, Summary};

use super::script::{Script, Unread};
use super::sources::{DiskProject, Unreadable};
use crate::exit::{Outcome, Stop};

/// How many bytes are read before they are parsed.
const BATCH_BYTES: usize = 4 << 20;
/// The limits on what comes out of archives at one time, as in `port`. A small archive can unpack to any size.
const MAX_UNPACKED_BYTES: usize = 256 << 20;
const MAX_UNPACKED_NAMES: usize = 2_000_000;
/// The stack of a thread that parses, which is that of the main thread.
const STACK_BYTES: usize = 8 << 20;

/// A file that is read, and then analysed.
struct Task {
    script: Script,
    key: String,
    bytes: Vec<u8>,
    is_packed: bool,
    file: Option<Outcome<File>>,
}

/// What has come out of archives so far.
#[derive(Default)]
struct Unpacked {
    bytes: usize,
    names: usize,
    has_warned: bool,
}

impl DiskProject {
    /// Adds the files that the project lacks, and then the files that those run by name, for what they define.
    pub(super) fn add(&mut self, mut files: Vec<Unread>) {
        let (mut seen, mut unpacked) = (HashSet::new(), Unpacked::default());
        while !files.is_empty() {
            files.retain(|Unread { script, .. }| !self.keys.contains_key(&script.identity));
            // A file that was passed over for its content is wanted after all if a script runs it.
            files.retain(|file| seen.insert((file.script.identity.clone(), file.may_be_foreign())));
            let added = self.read(files, &mut unpacked);
            files = added.iter().flat_map(|key| self.executed_by(key)).collect();
        }
    }

    pub(super) fn executed_by(&self, key: &str) -> Vec<Unread> {
        let (Some(script), Some(file)) = (self.script(key), self.project.file(key)) else { return Vec::new() };
        file.summary().execs.iter().filter_map(|exec| Some(self.executed(script, &exec.path)?.0)).collect()
    }

    /// Reads files into the project, and returns their keys.
    fn read(&mut self, files: Vec<Unread>, unpacked: &mut Unpacked) -> Vec<String> {
        let (mut added, mut batch, mut batch_bytes) = (Vec::new(), Vec::new(), 0);
        for mut unread in files {
            let (key, is_packed) = (unread.script.name_from(&self.base), unread.archives.is_some());
            if is_packed && (unpacked.bytes > MAX_UNPACKED_BYTES || unpacked.names > MAX_UNPACKED_NAMES) {
                self.note_limit(&unread.script, unpacked);
                continue;
            }
            // An entry that fails to unpack has cost work too.
            unpacked.bytes += unread.packed_size();
            match unread.read() {
                Ok(Some(bytes)) => {
                    batch_bytes += bytes.len();
                    batch.push(Task { script: unread.script, key, bytes, is_packed, file: None });
                }
                Ok(None) => {}
                Err(stop) => self.note_failure(&unread.script, stop),
            }
            if batch_bytes > BATCH_BYTES {
                added.extend(self.insert_all(std::mem::take(&mut batch), unpacked));
                batch_bytes = 0;
            }
        }
        added.extend(self.insert_all(batch, unpacked));
        added
    }

    fn insert_all(&mut self, mut tasks: Vec<Task>, unpacked: &mut Unpacked) -> Vec<String> {
        analyse_all(&mut tasks, self.purpose);
        let mut keys = Vec::new();
        for Task { script, is_packed, file, .. } in tasks {
            match file {
                Some(Ok(file)) if !self.keys.contains_key(&script.identity) => {
                    let Summary { definitions, mentions, execs, .. } = file.summary();
                    unpacked.names += usize::from(is_packed) * (definitions.len() + mentions.len() + execs.len());
                    keys.push(self.insert(script, file).path().to_owned());
                }
                Some(Err(stop)) => self.note_failure(&script, stop),
                _ => {}
            }
        }
        keys
    }

    /// Adds a file, or replaces the one that has its key.
    pub(super) fn insert(&mut self, script: Script, file: File) -> &File {
        self.keys.insert(script.identity.clone(), file.path().to_owned());
        self.scripts.insert(file.path().to_owned(), script);
        self.project.insert(file)
    }

    fn note_failure(&mut self, script: &Script, stop: Stop) {
        if let (true, Stop::Usage(message) | Stop::Failed(message)) = (script.is_reported, stop) {
            self.unreadable.push(Unreadable { path: script.location.file().to_owned(), message, is_doubtful: false });
        }
    }

    fn note_limit(&mut self, script: &Script, unpacked: &mut Unpacked) {
        if script.is_reported && !std::mem::replace(&mut unpacked.has_warned, true) {
            let limits = format!("{} MB and {MAX_UNPACKED_NAMES} names", MAX_UNPACKED_BYTES >> 20);
            let message = format!("`{}` and the later entries are not read: archives may hold {limits}", script.name);
            self.note_failure(script, Stop::Failed(message));
        }
    }
}

fn analyse_all(tasks: &mut [Task], purpose: tscript_analysis::Purpose) {
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(tasks.len());
    let queue = Mutex::new(tasks.iter_mut());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some(task) = next() {
            task.file =
                Some(task.script.analyse(std::mem::take(&mut task.key), std::mem::take(&mut task.bytes), purpose));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // The other threads do the work of one that cannot start.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
        work();
    });
}

//! Records which natives a game used, and where.

use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{Location, Value};

use crate::journal::MAX_ENTRIES;
use crate::{Native, key};

const MAX_SAMPLES: usize = 3;
const MAX_SITES: usize = 5;
const MAX_SAMPLE_ARGUMENTS: usize = 20;
const MAX_ARGUMENT_CHARS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Class,
    Function,
    Method,
}

/// What implements a native during a boot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Provider {
    StandIn,
    /// A simplified implementation, which is enough for a game to continue.
    Model,
    Shim,
}

/// The name of a native. A method's `class` is `None` if it cannot be determined.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct NativeName {
    pub(crate) kind: Kind,
    pub(crate) class: Option<String>,
    pub(crate) name: String,
}

impl NativeName {
    pub(crate) fn new(kind: Kind, class: Option<&str>, name: &str) -> Self {
        let (class, name) = (class.map(Into::into), name.into());
        Self { kind, class, name }
    }

    pub(crate) fn key(&self) -> (Kind, String) {
        (self.kind, key(&self.to_string()))
    }
}

impl From<&Native> for NativeName {
    fn from(native: &Native) -> Self {
        let kind = native.class().map_or(Kind::Function, |_| Kind::Method);
        Self::new(kind, native.class(), native.name())
    }
}

impl std::fmt::Display for NativeName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.class {
            Some(class) => write!(f, "{class}::{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Site {
    pub(crate) file: String,
    pub(crate) line: u32,
}

impl Site {
    pub(crate) fn new(file: &str, line: u32) -> Self {
        let file = file.to_owned();
        Self { file, line }
    }
}

impl From<&Location> for Site {
    fn from(location: &Location) -> Self {
        Self::new(location.file(), location.line())
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The first few distinct argument lists and call sites of a native.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Examples {
    pub(crate) samples: Vec<Vec<String>>,
    pub(crate) sites: Vec<Site>,
}

impl Examples {
    pub(crate) fn add(&mut self, arguments: impl Iterator<Item = String>, site: impl FnOnce() -> Option<Site>) {
        if self.samples.len() < MAX_SAMPLES {
            let sample: Vec<_> = arguments.take(MAX_SAMPLE_ARGUMENTS).map(truncated).collect();
            if !sample.is_empty() && !self.samples.contains(&sample) {
                self.samples.push(sample);
            }
        }
        if self.sites.len() < MAX_SITES {
            let site = site().filter(|site| !self.sites.contains(site));
            self.sites.extend(site);
        }
    }
}

fn truncated(text: String) -> String {
    match text.char_indices().nth(MAX_ARGUMENT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The record of one native's calls.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub(crate) native: NativeName,
    pub(crate) provider: Provider,
    pub(crate) calls: u64,
    pub(crate) examples: Examples,
    pub(super) burst: Burst,
    /// The simulated time and the arguments of the latest call.
    latest: (Duration, Vec<Value>),
}

/// Counts the calls to one native since simulated time last advanced.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Burst {
    pub(super) calls: u64,
    /// How many of the latest calls in a row had the same arguments.
    pub(super) repeats: u64,
}

impl Use {
    pub(super) fn count(&mut self, now: Duration, args: &[Value]) {
        if self.latest.0 != now {
            (self.latest.0, self.burst) = (now, Burst::default());
        }
        if self.latest.1 != args {
            (self.latest.1, self.burst.repeats) = (args.to_vec(), 0);
        }
        self.calls += 1;
        self.burst.calls += 1;
        self.burst.repeats += 1;
    }
}

#[derive(Default)]
pub(crate) struct Usage(IndexMap<(Kind, String), Use>);

impl Usage {
    /// Returns a native's record, creating it if necessary. Returns `None` for a new native once the table is full.
    pub(super) fn entry(&mut self, native: &NativeName, by: Provider) -> Option<&mut Use> {
        let key = native.key();
        if self.0.len() >= MAX_ENTRIES && !self.0.contains_key(&key) {
            return None;
        }
        Some(self.0.entry(key).or_insert_with(|| Use {
            native: native.clone(),
            provider: by,
            calls: 0,
            examples: Examples::default(),
            burst: Burst::default(),
            latest: Default::default(),
        }))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Use> {
        self.0.values()
    }
}

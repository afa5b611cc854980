//! Records which natives a game used, and where.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;
use tscript::{Interpreter, Location, Meter, Result, Value};

use crate::paid::spend;
use crate::record_budget::{MAX_ENTRIES, RecordBudget, shortened};
use crate::report::Exclusions;
use crate::{EngineApi, Native, key};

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

    /// Returns the native that a definition of `space::name` replaces. A static method is a function.
    pub(crate) fn of_definition(api: &EngineApi, space: Option<&str>, name: &str) -> Self {
        let whole = Self::new(Kind::Function, space, name).to_string();
        match space {
            Some(_) if api.function(&whole).is_none() => Self::new(Kind::Method, space, name),
            _ => Self::new(Kind::Function, None, &whole),
        }
    }

    /// Returns whether code can spell the name. One that `call` was given can be any text.
    pub(crate) fn is_plain(&self) -> bool {
        self.to_string().splitn(2, "::").all(super::is_identifier)
    }

    pub(crate) fn key(&self) -> NativeKey {
        (self.kind, key(&self.to_string()))
    }
}

/// The kind and the lowercase name of a native.
pub(crate) type NativeKey = (Kind, String);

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
    /// Adds a call's arguments and its site, each if it is new, there is room for it, and `admit` accepts its texts.
    pub(crate) fn add(
        &mut self,
        arguments: impl Iterator<Item = String>,
        site: impl FnOnce() -> Option<Site>,
        mut admit: impl FnMut(&[String]) -> bool,
    ) {
        if self.samples.len() < MAX_SAMPLES {
            let arguments = arguments.take(MAX_SAMPLE_ARGUMENTS);
            let sample: Vec<_> = arguments.map(|argument| shortened(&argument, MAX_ARGUMENT_CHARS)).collect();
            if !sample.is_empty() && !self.samples.contains(&sample) && admit(&sample) {
                self.samples.push(sample);
            }
        }
        if self.sites.len() < MAX_SITES {
            let site = site().filter(|site| !self.sites.contains(site) && admit(std::slice::from_ref(&site.file)));
            self.sites.extend(site);
        }
    }
}

/// Returns enough of the start of a value to fill a sample.
fn start_of(value: &Value) -> String {
    let bytes = value.as_bytes();
    tscript_grammar::lossy_text(&bytes[..bytes.len().min(4 * (MAX_ARGUMENT_CHARS + 1))]).into_owned()
}

/// The record of one native's calls.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub(crate) native: NativeName,
    pub(crate) provider: Provider,
    /// The calls from the scripts that the report covers. The examples are from those calls.
    pub(crate) calls: u64,
    pub(crate) examples: Examples,
    /// The call at which a loop that waited for the stand-in has accepted another result, and that result.
    pub(crate) ended_loop: Option<(Site, &'static str)>,
    burst: Burst,
    /// The simulated time and the hash of the arguments of the latest call.
    latest: (Duration, u64),
}

/// Counts the calls to one native since simulated time last advanced.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Burst {
    pub(super) calls: u64,
    /// How many of the latest calls in a row had the same arguments.
    pub(super) repeats: u64,
}

impl Use {
    /// Returns the simulated time of the latest call.
    pub(crate) fn last_time(&self) -> Duration {
        self.latest.0
    }

    fn count(&mut self, now: Duration, args: u64) {
        if self.latest.0 != now {
            (self.latest.0, self.burst) = (now, Burst::default());
        }
        if self.latest.1 != args {
            (self.latest.1, self.burst.repeats) = (args, 0);
        }
        self.burst.calls += 1;
        self.burst.repeats += 1;
    }
}

pub(crate) struct Usage {
    uses: IndexMap<NativeKey, Use>,
    /// The scripts whose calls the report leaves out.
    pub(crate) exclusions: Exclusions,
    budget: RecordBudget,
    meter: Meter,
    watcher: Option<Watcher>,
}

/// A hook that receives each stand-in that has answered a call, with its result.
type Watcher = Box<dyn FnMut(&Interpreter, &NativeName, &Value)>;

impl Usage {
    pub(super) fn new(meter: Meter) -> Self {
        Self {
            uses: IndexMap::new(),
            exclusions: Exclusions::default(),
            budget: RecordBudget::new(meter.clone()),
            meter,
            watcher: None,
        }
    }

    pub(crate) fn watch(&mut self, watcher: impl FnMut(&Interpreter, &NativeName, &Value) + 'static) {
        self.watcher = Some(Box::new(watcher));
    }

    /// Notes that a stand-in has begun to give `result`, in case a loop waits for it.
    pub(super) fn offer_to_loop(&mut self, native: &NativeName, site: Site, result: &'static str) {
        self.uses.get_mut(&native.key()).into_iter().for_each(|used| used.ended_loop = Some((site.clone(), result)));
    }

    /// Withdraws that note if the same call is made again, since its loop has then gone on.
    pub(super) fn note_next_call(&mut self, native: &NativeName, site: &Site) {
        self.uses.get_mut(&native.key()).and_then(|used| used.ended_loop.take_if(|(offered, _)| offered == site));
    }

    pub(super) fn add_answer(&mut self, vm: &Interpreter, native: &NativeName, result: &Value) {
        self.watcher.iter_mut().for_each(|watcher| watcher(vm, native, result));
    }

    /// Records a call, and pays for reading its arguments. A new native is left out once the table is full.
    pub(super) fn record(
        &mut self,
        vm: &Interpreter,
        native: &NativeName,
        key: &NativeKey,
        by: Provider,
        args: &[Value],
    ) -> Result<Burst> {
        let mut hasher = DefaultHasher::new();
        for bytes in args.iter().map(Value::as_bytes) {
            spend(&self.meter, 1, bytes.len())?;
            bytes.hash(&mut hasher);
        }
        let mut has_room = || self.uses.len() < MAX_ENTRIES && self.budget.admit(2 * size_of::<Use>(), [&*key.1; 2]);
        let at = match self.uses.get_index_of(key) {
            Some(at) => at,
            None if has_room() => {
                self.uses
                    .insert_full(
                        key.clone(),
                        Use {
                            native: native.clone(),
                            provider: by,
                            calls: 0,
                            examples: Examples::default(),
                            ended_loop: None,
                            burst: Burst::default(),
                            latest: Default::default(),
                        },
                    )
                    .0
            }
            None => return Ok(Burst::default()),
        };
        let used = &mut self.uses[at];
        used.count(vm.time(), hasher.finish());
        if !self.exclusions.includes_caller(vm) {
            return Ok(used.burst);
        }
        used.calls += 1;
        let site = || vm.location().as_ref().map(Into::into);
        let admit = |texts: &[String]| self.budget.admit(0, texts.iter().map(String::as_str));
        used.examples.add(args.iter().map(start_of), site, admit);
        Ok(used.burst)
    }

    pub(super) fn contains(&self, native: &NativeName) -> bool {
        self.uses.contains_key(&native.key())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Use> {
        self.uses.values()
    }
}

//! Counts the work of a port by subsystem, and the share of it that is done.
//!
//! A *task* is one name: of a class, of a function, or of a method whatever its class. Which classes a method is called
//! on depends on how far a boot gets, and a host's natives are not recorded. Names, and the scripts that mention them,
//! depend on neither, so the totals hold still while the port advances.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexMap;
use serde::Serialize;
use tscript_analysis::{File, MentionKind};

use super::ObjectTree;
use super::natives::Entry;
use super::subsystem::{Classifier, Subsystem, lineage};
use super::suppliers::{Supplier, Suppliers};
use crate::emulator::Emulator;
use crate::emulator::usage::{Kind, NativeName, Provider};
use crate::key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum State {
    StandIn,
    Model,
    Shim,
    Host,
}

impl State {
    pub(super) fn is_done(self) -> bool {
        matches!(self, Self::Shim | Self::Host)
    }
}

#[derive(Debug, Serialize)]
pub(super) struct Task {
    #[serde(flatten)]
    pub(super) native: NativeName,
    pub(super) state: State,
    /// Whether the task is not done, and the boot used the native.
    pub(super) needed: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Tally {
    pub(super) total: usize,
    pub(super) done: usize,
    /// The tasks that are not done, and that the model covers.
    pub(super) modelled: usize,
    pub(super) needed: usize,
}

impl Tally {
    pub(super) fn of<'t>(tasks: impl Iterator<Item = &'t Task>) -> Self {
        tasks.fold(Self::default(), |tally, task| Self {
            total: tally.total + 1,
            done: tally.done + usize::from(task.state.is_done()),
            modelled: tally.modelled + usize::from(task.state == State::Model),
            needed: tally.needed + usize::from(task.needed),
        })
    }

    pub(super) fn left(self) -> usize {
        self.total - self.done
    }

    /// Returns the share done. It is 0 or 100 only if that is exact.
    pub(super) fn percent(self) -> usize {
        (100 * self.done).checked_div(self.total).map_or(100, |percent| percent.max(self.done.min(1)))
    }
}

/// The tasks of one subsystem.
#[derive(Debug, Serialize)]
pub(super) struct Group {
    pub(super) name: Subsystem,
    #[serde(flatten)]
    pub(super) tally: Tally,
    pub(super) natives: Vec<Task>,
}

type TaskKey = (Kind, String);

/// Returns the key of a native's task. `Space::name` counts as a method, since a host may register it as one.
pub(super) fn task_key(native: &NativeName) -> TaskKey {
    name_key(native.kind, &native.name)
}

fn name_key(kind: Kind, name: &str) -> TaskKey {
    name.rsplit_once("::").map_or_else(|| (kind, key(name)), |(_, method)| (Kind::Method, key(method)))
}

/// How often each subsystem was suggested. `None` counts the cases that suggest none.
type Votes = BTreeMap<Option<Subsystem>, usize>;

fn winner(votes: impl Iterator<Item = (Option<Subsystem>, usize)>) -> Option<Subsystem> {
    votes.min_by_key(|(_, count)| std::cmp::Reverse(*count))?.0
}

/// What the scripts show about their natives without being run.
pub(super) struct Survey<'a> {
    emulator: &'a Emulator,
    scripts: &'a [&'a File],
    classifier: Classifier<'a>,
    /// What the paths of the scripts that mention each task suggest.
    callers: HashMap<TaskKey, Votes>,
    /// The keys of the classes that scripts declare outside the editors, and of their ancestors.
    classes: HashSet<String>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(emulator: &'a Emulator, scripts: &'a [&'a File]) -> Self {
        let classifier = Classifier::new(emulator);
        let mut spellings: HashMap<_, Votes> = HashMap::new();
        for file in scripts {
            let suggested = classifier.path(file.path());
            for mention in &file.summary().mentions {
                *spellings.entry((mention.kind, &mention.name)).or_default().entry(suggested).or_default() += 1;
            }
        }
        let (mut callers, mut classes) = (HashMap::<_, Votes>::new(), HashSet::new());
        for ((kind, name), votes) in spellings {
            let kind = match kind {
                MentionKind::Call => Kind::Function,
                MentionKind::MethodCall => Kind::Method,
                MentionKind::Object | MentionKind::Datablock => Kind::Class,
            };
            if kind == Kind::Class && !is_for_editors(&votes) {
                classes.extend(lineage(emulator, name).map(key));
            }
            let all = callers.entry(name_key(kind, name)).or_default();
            votes.into_iter().for_each(|(suggested, count)| *all.entry(suggested).or_default() += count);
        }
        Self { emulator, scripts, classifier, callers, classes }
    }

    /// Returns the subsystem of a native. It differs from its task's if classes of several subsystems share the name.
    pub(super) fn subsystem(&self, native: &NativeName) -> Subsystem {
        let of_class = native.class.as_ref().and_then(|class| self.classifier.class(class));
        match self.task_subsystem(native) {
            Subsystem::Editor if self.is_for_editors(native) => Subsystem::Editor,
            of_task => of_class.unwrap_or(of_task),
        }
    }

    fn is_for_editors(&self, native: &NativeName) -> bool {
        self.callers.get(&task_key(native)).is_some_and(is_for_editors)
    }

    fn task_subsystem(&self, native: &NativeName) -> Subsystem {
        if self.is_for_editors(native) {
            return Subsystem::Editor;
        }
        let votes = self.callers.get(&task_key(native)).into_iter().flatten();
        let votes = votes.map(|(suggested, count)| (*suggested, *count));
        let by_callers = winner(votes.filter(|(suggested, _)| *suggested != Some(Subsystem::Editor)));
        let (by_class, otherwise) = match native.kind {
            Kind::Class => (self.classifier.class(&native.name), Subsystem::World),
            Kind::Method => (self.of_declaring_classes(&native.name, by_callers), Subsystem::World),
            Kind::Function => (None, Subsystem::Platform),
        };
        by_class.or_else(|| self.classifier.name(&native.name)).or(by_callers).unwrap_or(otherwise)
    }

    /// Returns the subsystem of the classes that have a method of this name, and prefers those that the game uses.
    fn of_declaring_classes(&self, method: &str, by_callers: Option<Subsystem>) -> Option<Subsystem> {
        let all = self.emulator.api.methods_named(method).iter().filter_map(|method| method.class());
        let (used, unused): (Vec<_>, Vec<_>) = all.partition(|class| self.classes.contains(&key(class)));
        let mut votes = Votes::new();
        for class in if used.is_empty() { unused } else { used } {
            *votes.entry(self.classifier.class(class)).or_default() += 1;
        }
        // The game's own scripts mention the method, so an editor's class is not the one that they mean.
        votes.retain(|subsystem, _| subsystem.is_some_and(|own| own != Subsystem::Editor));
        let preferred = by_callers.or(Some(Subsystem::World));
        if votes.contains_key(&preferred) { preferred } else { winner(votes.into_iter()) }
    }

    /// Returns the tasks of `entries` by subsystem. `entries` includes the host's natives that scripts mention.
    pub(super) fn groups(&self, entries: &[Entry], suppliers: &Suppliers, objects: &ObjectTree) -> Vec<Group> {
        let mut by_task: IndexMap<TaskKey, Vec<&Entry>> = IndexMap::new();
        for entry in entries {
            by_task.entry(task_key(&entry.native)).or_default().push(entry);
        }
        let supplied = suppliers.iter().map(|own| (task_key(&own.0), own));
        let mut supplied: IndexMap<_, _> = supplied.collect();
        let mut tasks = Vec::new();
        for (key, entries) in &by_task {
            let Some(first) = entries.first() else { continue };
            let subsystem = self.task_subsystem(&first.native);
            let waiting = entries.iter().find(|entry| entry.needed && entry.supplier.is_none());
            let task = match supplied.swap_remove(key) {
                Some((native, supplier)) if waiting.is_none() => Task::done(native, *supplier),
                _ => {
                    let mut open = entries.iter().filter(|entry| entry.supplier.is_none());
                    let is_modelled = open.all(|entry| self.is_modelled(entry, subsystem));
                    let state = if is_modelled { State::Model } else { State::StandIn };
                    Task { native: waiting.unwrap_or(first).native.clone(), state, needed: waiting.is_some() }
                }
            };
            tasks.push((subsystem, task));
        }
        let hosted = supplied.into_values().filter(|(_, supplier)| *supplier == Supplier::Host);
        for native in self.used_unseen(hosted.map(|(native, _)| native).collect(), suppliers, objects) {
            tasks.push((self.task_subsystem(native), Task::done(native, Supplier::Host)));
        }
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        tasks.into_iter().for_each(|(subsystem, task)| groups.entry(subsystem).or_default().push(task));
        groups.into_iter().map(|(name, natives)| Group { name, tally: Tally::of(natives.iter()), natives }).collect()
    }

    /// Returns whether the model covers a native. For a method of an unknown class, any class of its subsystem counts.
    fn is_modelled(&self, entry: &Entry, subsystem: Subsystem) -> bool {
        let (emulator, native) = (self.emulator, &entry.native);
        let is_own = |class| self.classifier.class(class) == Some(subsystem);
        let methods = emulator.api.methods_named(&native.name).iter();
        let mut methods = methods.filter(|method| method.class().is_some_and(is_own));
        match (native.kind, &native.class) {
            (Kind::Method, None) => methods.any(|method| emulator.provider(&method.into()) == Provider::Model),
            _ => entry.provider == Provider::Model,
        }
    }

    /// Returns those of the host's natives that the game seems to use, although no mention resolves to them: a class
    /// that has objects, and a name that stands in some script, as in a control's `command`.
    fn used_unseen<'n>(
        &self,
        mut hosted: Vec<&'n NativeName>,
        suppliers: &Suppliers,
        objects: &ObjectTree,
    ) -> Vec<&'n NativeName> {
        let (api, inventory) = (&self.emulator.api, &self.emulator.game.inventory);
        hosted.retain(|native| match &native.class {
            Some(class) if suppliers.is_in_library(Kind::Method, &native.name) => {
                api.method(class, &native.name).and_then(|own| own.class()).is_some_and(|own| key(own) == key(class))
            }
            _ => !inventory.project.defines(&native.to_string()),
        });
        let word_of = |native: &NativeName| task_key(native).1.into_bytes();
        let mut unseen: HashSet<_> = hosted.iter().map(|native| word_of(native)).collect();
        let lengths: HashSet<_> = unseen.iter().map(Vec::len).collect();
        let texts = self.scripts.iter().take_while(|_| !lengths.is_empty());
        let texts = texts.filter_map(|file| file.text());
        let words = texts.flat_map(|text| text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'));
        let classes = objects.nodes.iter().map(|object| object.class.as_bytes());
        for word in words.chain(classes).filter(|word| lengths.contains(&word.len())) {
            unseen.remove(&word.to_ascii_lowercase());
        }
        hosted.retain(|native| !unseen.contains(&word_of(native)));
        hosted
    }
}

fn is_for_editors(votes: &Votes) -> bool {
    votes.keys().all(|suggested| *suggested == Some(Subsystem::Editor))
}

impl Task {
    fn done(native: &NativeName, supplier: Supplier) -> Self {
        let state = match supplier {
            Supplier::Host => State::Host,
            Supplier::Shim => State::Shim,
        };
        Self { native: native.clone(), state, needed: false }
    }
}

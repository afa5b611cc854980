//! Everything that a script can see or change, apart from the value stack.
//!
//! Nothing here runs script. What needs to, such as deleting an object, is a
//! [`Task`](crate::native::Task) that asks the VM for each call.

mod classes;
mod declare;
mod events;
mod fields;
mod frames;
mod globals;
mod lifecycle;
mod linking;
mod lookup;
mod membership;
mod memory;
mod report;
mod tracing;

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use tscript_sim::{ClassId, Events, Name, Names, Namespaces, ObjectId, Registry, Table, Text, Value};

pub(crate) use classes::{Classes, Container, Field, Hook, HostField, Storage};
pub(crate) use declare::{Declared, Opening};
pub(crate) use events::{Action, Advance};
pub(crate) use fields::{Copying, Subject, component_index, split_element};
pub(crate) use frames::{Frame, ParentStart, Stack, TableId};
pub(crate) use globals::BoundGlobal;
pub(crate) use lifecycle::{Arrival, Deletion, Home};
pub(crate) use lookup::id_value;
pub(crate) use membership::Notices;

use crate::bytecode::Code;
use crate::native::{Builtin, HostFunction, Running};
use crate::{Clock, Limits, Output, Policy};
use tscript_engines::Rules;
use tscript_files::GameFiles;

/// 1 January 2000.
const CLOCKLESS_START: Duration = Duration::from_secs(946_684_800);

/// What a namespace holds.
#[derive(Clone)]
pub(crate) enum Function {
    Script(Rc<Code>),
    /// An index into [`World::builtins`].
    Builtin(usize),
    Host(Rc<HostFunction>),
}

/// The names that the interpreter itself looks for.
pub(crate) struct Words {
    pub(crate) on_add: Name,
    pub(crate) on_remove: Name,
    pub(crate) on_object_added: Name,
    pub(crate) on_object_removed: Name,
    pub(crate) instant_group: Name,
}

pub(crate) type ExecHook = Box<dyn FnMut(&str)>;

pub(crate) struct World {
    pub(crate) rules: &'static Rules,
    /// Use no caches and no unprinted text, to check those against.
    pub(crate) plain: bool,
    pub(crate) limits: Limits,
    pub(crate) policy: Policy,

    pub(crate) names: Names,
    pub(crate) words: Words,
    pub(crate) globals: Table,
    bound_globals: foldhash::HashMap<tscript_sim::Key, Rc<BoundGlobal>>,
    pub(crate) objects: Registry,
    pub(crate) datablock_group: Option<ObjectId>,
    pub(crate) classes: Classes,
    pub(crate) namespaces: Namespaces<Function>,
    pub(crate) builtins: Rc<[Builtin]>,
    pub(crate) events: Events<Action>,
    /// Where the running event was scheduled. It is blamed if no script is running.
    event_origin: events::Origin,
    /// Simulated milliseconds.
    pub(crate) time: u64,
    part_of_millisecond: std::time::Duration,
    /// What [`World::now`] was at first.
    pub(crate) made_at: Duration,
    pub(crate) quit_status: Option<i32>,

    pub(crate) frames: Vec<Frame>,
    /// The index of the first frame of the innermost job.
    pub(crate) floor: usize,
    /// The locals that have no slot, by [`TableId`].
    pub(crate) tables: Vec<Table>,
    free_tables: Vec<TableId>,
    /// The objects whose fields are being set, innermost last.
    pub(crate) declared: Vec<Declared>,
    /// The task with which the built-in that has just returned goes on.
    pub(crate) handed_over: Option<Running>,
    /// Calls take the slow path, where the tracers see them.
    pub(crate) tracing: bool,
    pub(crate) tracers: tracing::Tracers,
    /// For a debugger to stop at, once the instruction has ended.
    pub(crate) last_warning: Option<crate::Diagnostic>,
    /// The steps of all runs.
    pub(crate) steps: u64,
    /// The step at which links stop, so that limits and interrupts are looked at. A built-in that
    /// leaves more to do sets it to 0.
    pub(crate) checkpoint: u64,
    /// While links run, the steps that are left to them, plus the index of the instruction.
    pub(crate) fuel: isize,
    /// How many frames there may be before a call must leave the links.
    pub(crate) frame_ceiling: usize,
    /// The error at which links have stopped.
    pub(crate) failure: Option<crate::Error>,
    /// How many more bytes may be taken before memory is measured again.
    allowance: isize,
    /// These measure the memory that built-ins keep for themselves.
    pub(crate) gauges: Vec<fn(&World) -> usize>,
    /// The memory that running tasks own.
    pub(crate) held_by_tasks: Rc<std::cell::Cell<usize>>,

    pub(crate) files: GameFiles,
    pub(crate) on_exec: Vec<ExecHook>,
    /// The files and lines that have declared objects.
    origins: IndexSet<(Arc<str>, u32), RandomState>,
    pub(crate) evals: crate::load::EvalCache,
    pub(crate) keys: crate::vm::KeyCache,
    pub(crate) lambdas: u32,
    output: Box<dyn Output>,
    clock: Option<Box<dyn Clock>>,
    pub(crate) warned: report::Warned,
    /// A script that another engine compiled has been pointed out.
    pub(crate) noted_foreign_dso: bool,
    states: Vec<(TypeId, Box<dyn Any>)>,
    /// Room to build text in.
    pub(crate) scratch: Vec<u8>,
}

/// What the host supplies.
pub(crate) struct Surroundings {
    pub(crate) files: GameFiles,
    pub(crate) output: Box<dyn Output>,
    pub(crate) clock: Option<Box<dyn Clock>>,
}

impl World {
    /// A world with no classes, functions or objects.
    pub(crate) fn new(rules: &'static Rules, limits: Limits, policy: Policy, host: Surroundings) -> World {
        let mut names = Names::default();
        let mut word = |text: &str| names.intern(text.as_bytes());
        let words = Words {
            on_add: word("onAdd"),
            on_remove: word("onRemove"),
            on_object_added: word("onObjectAdded"),
            on_object_removed: word("onObjectRemoved"),
            instant_group: word("$instantGroup"),
        };
        World {
            rules,
            plain: false,
            allowance: memory::first_allowance(&limits),
            limits,
            policy,
            names,
            words,
            globals: Table::default(),
            bound_globals: Default::default(),
            objects: Registry::new(rules.objects.registry),
            datablock_group: None,
            classes: Classes::default(),
            namespaces: Namespaces::default(),
            builtins: Rc::new([]),
            events: Events::new(rules.events.ties),
            event_origin: None,
            time: 0,
            made_at: host.clock.as_ref().map_or(CLOCKLESS_START, |clock| clock.now()),
            part_of_millisecond: Default::default(),
            quit_status: None,
            frames: Vec::new(),
            floor: 0,
            tables: vec![Table::default(); TableId::RESERVED],
            free_tables: Vec::new(),
            declared: Vec::new(),
            handed_over: None,
            tracing: false,
            tracers: Default::default(),
            last_warning: None,
            steps: 0,
            checkpoint: 0,
            fuel: 0,
            frame_ceiling: 0,
            failure: None,
            gauges: Vec::new(),
            held_by_tasks: Rc::default(),
            files: host.files,
            on_exec: Vec::new(),
            origins: IndexSet::default(),
            evals: Default::default(),
            keys: Default::default(),
            lambdas: 0,
            output: host.output,
            clock: host.clock,
            warned: Default::default(),
            noted_foreign_dso: false,
            states: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Makes RootGroup and DataBlockGroup, once there are classes.
    pub(crate) fn make_first_groups(&mut self, group_class: ClassId) {
        self.datablock_group = self.objects.take_id();
        for (id, name) in [(Some(ObjectId::ROOT), "RootGroup"), (self.datablock_group, "DataBlockGroup")] {
            let Some(id) = id else { continue };
            let (group, name) = (self.instantiate(group_class), self.names.intern(name.as_bytes()));
            self.enrol(group, id, Some(name));
            if id != ObjectId::ROOT {
                self.objects.add_to_group(ObjectId::ROOT, id);
            }
        }
    }

    #[inline]
    pub(crate) fn text(&self, value: &Value) -> Text {
        value.to_text(&self.rules.numbers)
    }

    /// A value as text, which stays unprinted unless the mode is plain.
    pub(crate) fn printed(&self, value: &Value) -> Value {
        if self.plain { self.text(value).into() } else { value.printed(&self.rules.numbers) }
    }

    /// The state of this type that built-ins keep for this interpreter.
    pub(crate) fn state<T: Any + Default>(&mut self) -> &mut T {
        let known = self.states.iter().position(|(kind, _)| *kind == TypeId::of::<T>());
        let at = known.unwrap_or_else(|| {
            self.states.push((TypeId::of::<T>(), Box::new(T::default())));
            self.states.len() - 1
        });
        self.states[at].1.downcast_mut().expect("a state is filed under its own type")
    }

    /// That state, if it has been used.
    pub(crate) fn existing_state<T: Any>(&self) -> Option<&T> {
        self.states.iter().find_map(|(_, state)| state.downcast_ref())
    }

    /// The time since the Unix epoch. With no clock, the simulation starts on 1 January 2000.
    pub(crate) fn now(&self) -> Duration {
        match &self.clock {
            Some(clock) => clock.now(),
            None => CLOCKLESS_START.saturating_add(Duration::from_millis(self.time)),
        }
    }

    pub(crate) fn utc_offset(&self) -> i32 {
        self.clock.as_ref().map_or(0, |clock| clock.utc_offset())
    }
}

//! The state machine that the `state...` fields of a `ShapeBaseImageData` describe. It is built when the datablock is
//! added, so later changes to those fields have no effect, as in the engines.

use std::rc::Rc;

use tscript::{DiagnosticKind, Object, Result, Value};

use crate::emulator::Call;
use crate::paid::{HeapSize, heap_size, spend};
use crate::record_budget::{MAX_TEXT_CHARS, shortened};

const MAX_STATES: usize = 31;
/// The steps for reading the fields of one state.
const STATE_STEPS: usize = 32;

/// A condition of an image that its transitions test.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flag {
    Loaded,
    Generic0,
    Generic1,
    Generic2,
    Generic3,
    Ammo,
    Target,
    Wet,
    Motion,
    Trigger,
    AltTrigger,
}

/// The flags in the order in which they are tested, each with the ends of the names of its transitions for off and on.
const TRANSITIONS: [(Flag, [&str; 2]); 11] = [
    (Flag::Loaded, ["OnNotLoaded", "OnLoaded"]),
    (Flag::Generic0, ["Generic0Out", "Generic0In"]),
    (Flag::Generic1, ["Generic1Out", "Generic1In"]),
    (Flag::Generic2, ["Generic2Out", "Generic2In"]),
    (Flag::Generic3, ["Generic3Out", "Generic3In"]),
    (Flag::Ammo, ["OnNoAmmo", "OnAmmo"]),
    (Flag::Target, ["OnNoTarget", "OnTarget"]),
    (Flag::Wet, ["OnNotWet", "OnWet"]),
    (Flag::Motion, ["OnNoMotion", "OnMotion"]),
    (Flag::Trigger, ["OnTriggerUp", "OnTriggerDown"]),
    (Flag::AltTrigger, ["OnAltTriggerUp", "OnAltTriggerDown"]),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Flags([bool; TRANSITIONS.len()]);

impl Flags {
    pub(super) fn has(self, flag: Flag) -> bool {
        self.0[flag as usize]
    }

    pub(super) fn set(&mut self, flag: Flag, is_on: bool) {
        self.0[flag as usize] = is_on;
    }
}

/// The index of a state in its machine. The first state is the default.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct StateId(usize);

#[derive(Default)]
pub(super) struct ImageState {
    pub(super) name: Value,
    pub(super) script: Value,
    /// How long the state lasts, in seconds.
    pub(super) timeout: f32,
    /// Whether the state ignores the flags until its time is up.
    pub(super) waits: bool,
    pub(super) fires: bool,
    pub(super) allows_change: bool,
    /// The energy that the state takes in a second.
    pub(super) drain: f32,
    /// What entering the state does to [`Flag::Loaded`].
    pub(super) loads: Option<bool>,
    pub(super) on_timeout: Option<StateId>,
    transitions: [[Option<StateId>; 2]; TRANSITIONS.len()],
}

impl ImageState {
    /// Returns the state that the first of the flags with a transition leads to.
    pub(super) fn next(&self, flags: Flags) -> Option<StateId> {
        self.transitions.iter().zip(flags.0).find_map(|(targets, is_on)| targets[usize::from(is_on)])
    }
}

#[derive(Default)]
pub(super) struct Machine {
    first: ImageState,
    /// The states after the first, each with its index. One without a name can never be entered, and is left out.
    others: Vec<(StateId, ImageState)>,
}

impl Machine {
    pub(super) fn state(&self, id: StateId) -> &ImageState {
        self.others.iter().find(|(own, _)| *own == id).map_or(&self.first, |(_, state)| state)
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &ImageState> {
        std::iter::once(&self.first).chain(self.others.iter().map(|(_, state)| state))
    }
}

impl HeapSize for Machine {
    fn heap_bytes(&self) -> usize {
        let texts = self.states().map(|state| state.name.heap_bytes() + state.script.heap_bytes());
        self.others.capacity() * size_of::<(StateId, ImageState)>() + texts.sum::<usize>()
    }
}

#[derive(Default)]
struct Built(Option<Rc<Machine>>);
heap_size!(Built(_));

/// Returns the machine of an image's datablock, unless that has been deleted.
pub(super) fn of(call: &Call, image: Object) -> Option<Rc<Machine>> {
    call.read(image, |built: &Built| built.0.clone())
}

/// Builds the machine of the datablock `this`.
pub(super) fn build(call: &mut Call) -> Result<()> {
    spend(call.meter(), MAX_STATES, 0)?;
    let names: Vec<_> = (0..MAX_STATES).map(|index| field(call, "Name", index)).collect();
    let mut machine = Machine { first: read_state(call, 0, &names)?, others: Vec::new() };
    for index in (1..MAX_STATES).filter(|index| !names[*index].is_empty()) {
        machine.others.push((StateId(index), read_state(call, index, &names)?));
    }
    call.change_own(|built: &mut Built| built.0 = Some(Rc::new(machine)))
}

fn field(call: &Call, name: &str, index: usize) -> Value {
    call.vm.field(call.this, &format!("state{name}[{index}]"))
}

fn read_state(call: &mut Call, index: usize, names: &[Value]) -> Result<ImageState> {
    spend(call.meter(), STATE_STEPS, 0)?;
    let mut transitions = <[[_; 2]; TRANSITIONS.len()]>::default();
    for (flag, ends) in TRANSITIONS {
        transitions[flag as usize] = [target(call, ends[0], index, names)?, target(call, ends[1], index, names)?];
    }
    let loaded_flag = field(call, "LoadedFlag", index);
    let is_loaded_flag = |name: &str| loaded_flag.as_bytes().eq_ignore_ascii_case(name.as_bytes());
    Ok(ImageState {
        name: names[index].clone(),
        script: field(call, "Script", index),
        timeout: field(call, "TimeoutValue", index).as_f32(),
        waits: field(call, "WaitForTimeout", index).as_bool(),
        fires: field(call, "Fire", index).as_bool(),
        allows_change: field(call, "AllowImageChange", index).as_bool(),
        drain: field(call, "EnergyDrain", index).as_f32(),
        loads: [("Loaded", true), ("Empty", false)]
            .into_iter()
            .find(|(name, _)| is_loaded_flag(name))
            .map(|(_, on)| on),
        on_timeout: target(call, "OnTimeout", index, names)?,
        transitions,
    })
}

/// Reads a transition. An unknown name leads to the first state, with a warning.
fn target(call: &mut Call, transition: &str, index: usize, names: &[Value]) -> Result<Option<StateId>> {
    let field_name = format!("stateTransition{transition}");
    let wanted = call.vm.field(call.this, &format!("{field_name}[{index}]"));
    // An engine ignores the transitions that only later ones have.
    if wanted.is_empty() || call.emulator.stock.field("ShapeBaseImageData", &field_name).is_none() {
        return Ok(None);
    }
    spend(call.meter(), 1, names.len() * wanted.as_bytes().len())?;
    let found = names.iter().position(|name| name.as_bytes().eq_ignore_ascii_case(&wanted.as_bytes()));
    if found.is_none() {
        let wanted = shortened(&call.string(&wanted)?, MAX_TEXT_CHARS);
        let message = format!("`{field_name}[{index}]` names no state `{wanted}`, and so leads to state 0");
        call.vm.warn(DiagnosticKind::Other, "", &message);
    }
    Ok(Some(StateId(found.unwrap_or(0))))
}

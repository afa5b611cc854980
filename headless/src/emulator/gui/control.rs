//! What every control has: its kind, its state, its profile, its variable and its commands. Here and in the other GUI
//! models, the control is the call's `this`.

use tscript::{Object, Result, Value};

use super::{Toolkit, evaluate};
use crate::emulator::Call;
use crate::paid::{Paid, heap_size, spend};

#[derive(Default)]
pub(super) struct Control {
    pub(super) is_awake: bool,
    /// Whether the control's `onSleep` is running.
    pub(super) is_falling_asleep: bool,
    pub(super) is_inactive: bool,
    /// The layer of the canvas that a dialog was last pushed on.
    pub(super) layer: i32,
    pub(super) profile: Option<Object>,
}
heap_size!(Control { is_awake, is_falling_asleep, is_inactive, layer, profile });

/// The kinds of control that differ in what their value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Button,
    Edit,
    Label,
    ListBox,
    Menu,
    Progress,
    RichText,
    Slider,
    TabBook,
    TextList,
    Other,
}

/// The class of each kind. A class comes before those that it derives from in any engine.
const CLASSES: [(&str, Kind); 16] = [
    ("GuiDropDownCtrl", Kind::ListBox),
    ("GuiButtonBaseCtrl", Kind::Button),
    ("GuiButtonCtrl", Kind::Button),
    ("GuiCheckBoxCtrl", Kind::Button),
    ("GuiRadioCtrl", Kind::Button),
    ("GuiTextEditCtrl", Kind::Edit),
    ("GuiPopUpMenuCtrl", Kind::Menu),
    ("GuiPopUpMenuCtrlEx", Kind::Menu),
    ("GuiProgressCtrl", Kind::Progress),
    ("GuiProgressBitmapCtrl", Kind::Progress),
    ("GuiTextCtrl", Kind::Label),
    ("GuiMLTextCtrl", Kind::RichText),
    ("GuiSliderCtrl", Kind::Slider),
    ("GuiTextListCtrl", Kind::TextList),
    ("GuiListBoxCtrl", Kind::ListBox),
    ("GuiTabBookCtrl", Kind::TabBook),
];

/// The steps for a series of lookups by name.
const LOOKUP_STEPS: usize = 4;

pub(super) fn kind(call: &Call) -> Result<Kind> {
    spend(call.meter(), LOOKUP_STEPS, 0)?;
    Ok(CLASSES.iter().find(|(class, _)| call.vm.is_a(call.this, class)).map_or(Kind::Other, |(_, kind)| *kind))
}

pub(super) fn parent(call: &Call, control: Object) -> Option<Object> {
    call.vm.group(control).filter(|group| call.vm.is_a(*group, "GuiControl"))
}

/// Returns the controls that `this` is inside, from its parent outwards.
pub(super) fn ancestors(call: &Call) -> Result<Paid<Vec<Object>>> {
    let mut all = Paid::<Vec<_>>::default();
    for control in std::iter::successors(parent(call, call.this), |control| parent(call, *control)) {
        spend(call.meter(), 1, 0)?;
        all.push(call.meter(), control)?;
    }
    Ok(all)
}

/// Returns the canvas that `this` is on.
pub(super) fn canvas(call: &Call) -> Result<Option<Object>> {
    Ok(ancestors(call)?.pop().filter(|root| call.vm.is_a(*root, "GuiCanvas")))
}

/// Reads a field, and pays for parsing it. The tables of the older engines have no defaults, so an empty field gives
/// `default`.
pub(super) fn setting(call: &Call, field: &str, default: &str) -> Result<Value> {
    let value = call.vm.field(call.this, field);
    spend(call.meter(), 1, value.as_bytes().len())?;
    Ok(if value.is_empty() { default.into() } else { value })
}

pub(super) fn has_field(call: &Call, field: &str) -> Result<bool> {
    spend(call.meter(), LOOKUP_STEPS, 0)?;
    let mut namespaces = call.vm.class_name(call.this).into_iter().chain(["GuiControl".into()]);
    Ok(namespaces.any(|class| call.emulator.api.field(&class, field).is_some()))
}

/// Shows a part of the control's state in a field, if this engine has the field.
pub(super) fn mirror(call: &mut Call, field: &str, value: impl Into<Value>) -> Result<()> {
    if has_field(call, field)? { call.store(call.this, field, value) } else { Ok(()) }
}

/// Returns a flag of the control's profile, or `None` if it has no profile.
pub(super) fn profile_flag(call: &Call, flag: &str) -> Option<bool> {
    let profile = call.own(|control: &Control| control.profile).filter(|profile| call.vm.exists(*profile));
    profile.map(|profile| call.vm.field(profile, flag).as_bool())
}

/// Returns an object's name, or its id if it has none.
pub(super) fn name_or_id(call: &Call, object: Object) -> Result<Value> {
    let name = call.hold(call.vm.name(object).unwrap_or_default())?;
    Ok(if name.is_empty() { object.into() } else { name.as_str().into() })
}

/// Returns the value of the global that the control's `variable` field names, if it names one.
pub(super) fn variable(call: &Call) -> Result<Option<Value>> {
    let name = call.field(call.this, "variable")?;
    let value = Some(call.vm.global(&name)).filter(|_| !name.is_empty());
    spend(call.meter(), 1, value.as_ref().map_or(0, |value| value.as_bytes().len()))?;
    Ok(value)
}

pub(super) fn set_variable(call: &mut Call, value: impl Into<Value>) -> Result<()> {
    let name = call.field(call.this, "variable")?;
    if name.is_empty() { Ok(()) } else { call.vm.set_global(&name, value) }
}

/// Runs the command in a field, with the control in `$ThisControl`. Returns whether the field holds one.
pub(super) fn run_command(call: &mut Call, field: &str) -> Result<bool> {
    let command = call.vm.field(call.this, field);
    if command.is_empty() {
        return Ok(false);
    }
    // In Torque3D the variable is an object reference, and only holds the control while the command runs.
    let is_reference = Toolkit::of(call) == Toolkit::Torque3d;
    let control = if is_reference { name_or_id(call, call.this)? } else { call.this.into() };
    call.vm.set_global("$ThisControl", control)?;
    evaluate(call, &command)?;
    if is_reference {
        call.vm.set_global("$ThisControl", ())?;
    }
    Ok(true)
}

pub(super) fn notify(call: &mut Call, callback: &str, args: &[Value]) -> Result<()> {
    call.callback(call.this, callback, args).map(drop)
}

/// Makes a function that has no result into the result of a model.
pub(super) fn done<T>(outcome: Result<T>) -> Result<Value> {
    outcome.map(|_| ().into())
}

/// Reads an argument as a control.
pub(super) fn argument(call: &Call, index: usize) -> Option<Object> {
    call.object_of(index, "GuiControl")
}

//! Delivers input events: to the global action map, then to the GUI, then to the other active maps from the newest.

use std::time::Duration;

use tscript::{DiagnosticKind, ErrorKind, Job, Object, Result, Value};

use super::binding::{Binding, BindingKind};
use super::keys::{Input, Kind};
use super::maps;
use crate::emulator::call::ok;
use crate::emulator::gui::{self, Toolkit};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models, ticks};
use crate::paid::{Paid, heap_size, spend};

pub(super) const UNLISTED: Models = &[("Test::press", |c| {
    if c.args.len() != 3 {
        return c.fail("`Test::press` takes a device, an action, and 1 for down or 0 for up (or an axis's value)");
    }
    match maps::parse_input(c)? {
        Some(input) => ok(deliver(c, input)?),
        None => c.fail(&maps::unknown_input(c)?),
    }
})];

/// The buttons that are down, which the engines call the break table. A release goes to the binding that got the press,
/// whatever has happened to the maps and the modifiers since.
#[derive(Default)]
struct Pressed(IndexedList<Press>);

#[derive(Clone)]
struct Press {
    binding: Binding,
    since: Duration,
    /// Whether a held key's function has been called, so that the press is no tap.
    was_held: bool,
}
heap_size!(Pressed(_), Press { binding, since, was_held });

fn button_key(input: Input) -> Key {
    Key::of((input.device, input.action.control))
}

/// The key that all presses of bindings made by `bindHold` or `bindContext` share.
fn holds_key() -> Key {
    Key::of("hold")
}

/// Returns whether something handled the event.
fn deliver(call: &mut Call, input: Input) -> Result<bool> {
    let is_button = input.action.control.is_button();
    if is_button && !call.flag(2, false) {
        return Ok(release(call, input)? || gui::offer_button(call, input, false)?);
    }
    let (exact, bare) = (input, Input { action: input.action.unmodified(), ..input });
    // Torque3D tries all maps with the modifiers before any without. Older engines try both in each map in turn.
    let is_exact_first = Toolkit::of(call) == Toolkit::Torque3d;
    let inputs: &[Input] = if is_exact_first { &[exact] } else { &[exact, bare] };
    let global = maps::active(call)?.first().copied();
    if offer(call, global.into_iter(), inputs)? || (is_button && gui::offer_button(call, input, true)?) {
        return Ok(true);
    }
    let maps = maps::active(call)?;
    let pushed = || maps.iter().skip(1).rev().copied();
    Ok(offer(call, pushed(), inputs)? || (is_exact_first && offer(call, pushed(), &[bare])?))
}

/// Runs the first binding that one of the maps has for one of the inputs, and returns whether there was one.
fn offer(call: &mut Call, maps: impl Iterator<Item = Object>, inputs: &[Input]) -> Result<bool> {
    for (map, &input) in maps.flat_map(|map| inputs.iter().map(move |input| (map, input))) {
        if let Some(binding) = maps::find(call, map, input)? {
            let binding = Binding { input, ..binding };
            if input.action.control.is_button() { press(call, &binding) } else { move_axis(call, &binding) }?;
            return Ok(true);
        }
    }
    Ok(false)
}

fn press(call: &mut Call, binding: &Binding) -> Result<()> {
    let (key, is_hold) = (button_key(binding.input), matches!(binding.kind, BindingKind::Hold(_)));
    let press = Press { binding: binding.clone(), since: call.vm.time(), was_held: false };
    call.change(call.engine(), |pressed: &mut Pressed| {
        pressed.0.swap_remove(key);
        pressed.0.push(press, &[key, if is_hold { holds_key() } else { key }]);
    })?;
    match &binding.kind {
        BindingKind::Function => call_bound(call, binding, binding.response.of_button(true).into()),
        BindingKind::Commands { press, .. } => gui::evaluate(call, press),
        BindingKind::Hold(_) => {
            ticks::request(call);
            Ok(())
        }
    }
}

fn release(call: &mut Call, input: Input) -> Result<bool> {
    let press =
        call.change(call.engine(), |pressed: &mut Pressed| pressed.0.remove(call.meter(), button_key(input)))??;
    let Some(Press { binding, was_held, .. }) = press else { return Ok(false) };
    match &binding.kind {
        BindingKind::Hold(_) if was_held => {}
        BindingKind::Hold(_) => call_bound(call, &binding, 1.into())?,
        BindingKind::Commands { release, .. } if binding.function.is_none() => gui::evaluate(call, release)?,
        _ => call_bound(call, &binding, binding.response.of_button(false).into())?,
    }
    Ok(true)
}

fn move_axis(call: &mut Call, binding: &Binding) -> Result<()> {
    let (Binding { input, response, .. }, value) = (binding, call.arg(2).as_f32());
    let value = match (input.action.control.kind, input.device.name, Toolkit::of(call)) {
        (Kind::Sensor, ..) => call.arg(2),
        (_, "mouse", _) => response.of_mouse(value).into(),
        (.., Toolkit::Torque3d) => response.of_axis(value, |at, low, high| if at > 0.0 { high } else { -low }).into(),
        _ => response.of_axis(value, |_, low, _| low).into(),
    };
    call_bound(call, binding, value)
}

/// Calls the functions of the keys that are held.
pub(super) fn tick(call: &mut Call) -> Result<()> {
    let holds = call.read(call.engine(), |pressed: &Pressed| {
        let holds = pressed.0.scan_key(call.meter(), holds_key())?;
        Paid::collect(call.meter(), holds.map(|press| button_key(press.binding.input)))
    })?;
    for &key in holds.iter() {
        let press = call.read(call.engine(), |pressed: &Pressed| pressed.0.find(key).cloned());
        let Some(Press { binding: Binding { kind: BindingKind::Hold(hold), .. }, since, .. }) = press else { continue };
        ticks::request(call);
        let held_ms = call.vm.time().saturating_sub(since).as_millis() as f32;
        if held_ms >= hold.delay_ms as f32 {
            call.change(call.engine(), |pressed: &mut Pressed| pressed.0.update(key, |press| press.was_held = true))?;
            let args = [Some(1.into()), hold.passes_time.then(|| held_ms.into())];
            call_function(call, None, &hold.function, args.into_iter().flatten().collect())?;
        }
    }
    Ok(())
}

fn call_bound(call: &mut Call, binding: &Binding, value: Value) -> Result<()> {
    binding.function.as_ref().map_or(Ok(()), |function| call_function(call, binding.object, function, vec![value]))
}

/// Calls a function or a method, and warns if there is none. An empty name binds a key to nothing.
fn call_function(call: &mut Call, object: Option<Object>, name: &Value, args: Vec<Value>) -> Result<()> {
    let name = call.string(name)?;
    spend(call.meter(), 2, name.len())?;
    let (exists, job, kind) = match object {
        _ if name.is_empty() => return Ok(()),
        Some(object) if !call.vm.exists(object) => {
            return call.fail(&format!("the object whose `{name}` is bound to this input was deleted")).map(drop);
        }
        Some(object) => {
            (call.vm.has_method(object, &name), Job::method(object, &name, args), DiagnosticKind::UnknownMethod)
        }
        None => (call.vm.has_function(&name), Job::call(&name, args), DiagnosticKind::UnknownFunction),
    };
    match call.vm.run(job) {
        Err(error) if !exists && error.kind() == ErrorKind::NotFound => {
            call.vm.warn(kind, &name, &format!("this input is bound to `{name}`, which is not defined"));
            Ok(())
        }
        outcome => outcome.map(drop),
    }
}

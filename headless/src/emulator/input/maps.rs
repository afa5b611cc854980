//! Models the bindings of an action map, and the stack of active maps.

use tscript::{Level, Object, Result, Value};

use super::binding::{Binding, BindingKind, Hold, Response};
use super::keys::{Action, Control, Device, Input, Kind};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::gui::Toolkit;
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("ActionMap::bind", |c| bind(c, c.args_from(2), None)),
    ("ActionMap::bindObj", |c| {
        let last = c.args.len().saturating_sub(1);
        match c.object(last) {
            Some(object) => bind(c, c.args.get(2..last).unwrap_or_default(), Some(object)),
            None => c.fail(&format!("there is no object `{}` to bind to", c.quoted(last)?)),
        }
    }),
    ("ActionMap::bindCmd", |c| bind_button(c, None, BindingKind::Commands { press: c.arg(2), release: c.arg(3) })),
    ("ActionMap::bindHold", |c| bind_hold(c, ().into(), 0, c.flag(3, false))),
    ("ActionMap::bindContext", |c| bind_hold(c, c.arg(3), c.arg(4).as_i32().try_into().unwrap_or(0), false)),
    ("ActionMap::unbind", |c| unbind(c, None)),
    ("ActionMap::unbindObj", |c| match c.object(2) {
        Some(object) => unbind(c, Some(object)),
        None => c.fail(&format!("there is no object `{}` to unbind from", c.quoted(2)?)),
    }),
    ("ActionMap::getBinding", get_binding),
    ("ActionMap::getCommand", get_command),
    ("ActionMap::getNumBinds", |c| count(c.own(|map: &Map| map.bindings.len()))),
    ("ActionMap::isInverted", |c| ok(response(c)?.is_some_and(|response| response.is_inverted))),
    ("ActionMap::getScale", |c| ok(response(c)?.and_then(|response| response.scale).unwrap_or(1.0))),
    ("ActionMap::getDeadZone", |c| response(c)?.map_or(ok(()), |it| ok(pair(it.dead_zone.unwrap_or_default())))),
    ("ActionMap::push", |c| pop(c).and_then(|()| push(c)).and(ok(()))),
    ("ActionMap::pop", |c| pop(c).and(ok(()))),
    ("getCurrentActionMap", |c| id_or(active(c)?.pop(), 0)),
];

/// The steps for reading the names of a device and an action.
const NAME_STEPS: usize = 4;

#[derive(Default)]
struct Map {
    /// The bindings, by their input and by their serial number.
    bindings: IndexedList<Binding>,
    /// The first input that was bound on each device, by its device.
    devices: IndexedList<Input>,
    made: usize,
}
heap_size!(Map { bindings, devices, made });

/// Puts the global map at the bottom of the stack when the engine creates it.
pub(super) fn added(call: &mut Call) -> Result<()> {
    let is_global = call.vm.is_a(call.this, "ActionMap") && call.vm.find("GlobalActionMap") == Some(call.this);
    if is_global && active(call)?.is_empty() { push(call) } else { Ok(()) }
}

fn stack(call: &Call) -> Option<Object> {
    call.find("ActiveActionMapSet", "SimSet")
}

/// Returns the active maps, from the global map to the newest.
pub(super) fn active(call: &Call) -> Result<Paid<Vec<Object>>> {
    stack(call).map_or(Ok(Paid::default()), |set| call.members(set))
}

fn push(call: &mut Call) -> Result<()> {
    stack(call).filter(|_| call.vm.exists(call.this)).map_or(Ok(()), |set| call.vm.add(set, call.this))
}

fn pop(call: &mut Call) -> Result<()> {
    if let Some(set) = stack(call)
        && call.members(set)?.contains(&call.this)
    {
        call.vm.call_method(set, "remove", (call.this,))?;
    }
    Ok(())
}

/// Reads the first two arguments as a device and an action.
pub(super) fn parse_input(call: &Call) -> Result<Option<Input>> {
    spend(call.meter(), NAME_STEPS, 0)?;
    let (device, action) = (Device::parse(&call.arg(0).as_bytes()), Action::parse(&call.arg(1).as_bytes()));
    Ok(device.zip(action).map(|(device, action)| Input { device, action }))
}

/// Says why [`parse_input`] found nothing.
pub(super) fn unknown_input(call: &Call) -> Result<String> {
    Ok(match Device::parse(&call.arg(0).as_bytes()) {
        Some(_) => format!("there is no key, button or axis `{}`", call.quoted(1)?),
        None => format!("there is no input device `{}`", call.quoted(0)?),
    })
}

/// Reads the input to bind or unbind. Stock games bind devices that their engine may lack, so an unknown name is only
/// reported on the console, as the engines do.
fn input(call: &mut Call) -> Result<Option<Input>> {
    let input = parse_input(call)?;
    if input.is_none() {
        let message = unknown_input(call)?;
        call.vm.print(Level::Warning, format!("ActionMap: {message}"));
    }
    Ok(input)
}

/// Returns the binding that an input reaches in a map.
pub(super) fn find(call: &Call, map: Object, input: Input) -> Result<Option<Binding>> {
    spend(call.meter(), 2, 0)?;
    let any_key = Input { action: Action { control: Control::ANY_KEY, ..input.action }, ..input };
    let inputs = [Some(input), (input.action.control.kind == Kind::AnyKey).then_some(any_key)];
    Ok(call.read(map, |map: &Map| {
        let found = inputs.into_iter().flatten().filter_map(|input| map.bindings.find(Key::of(input)));
        found.min_by_key(|binding| binding.serial).cloned()
    }))
}

/// Returns the bindings of `this`, grouped by device.
pub(super) fn all(call: &Call) -> Result<Paid<Vec<Binding>>> {
    call.own(|map: &Map| {
        spend(call.meter(), 2 * map.bindings.len(), 0)?;
        Ok(map.bindings.copied(call.meter())?.map(|mut all| {
            all.sort_by_cached_key(|binding| map.devices.position(Key::of(binding.input.device)));
            all
        }))
    })
}

/// Returns the key of an input's first binding. With an object, only that object's bindings count.
fn existing(call: &Call, input: Input, object: Option<Object>) -> Result<Option<Key>> {
    call.own(|map: &Map| {
        let mut bindings = map.bindings.scan_key(call.meter(), Key::of(input))?;
        Ok(bindings.find(|binding| object.is_none() || binding.object == object).map(|found| Key::of(found.serial)))
    })
}

/// Changes an input's binding, which is made if there is none.
fn store(call: &mut Call, input: Input, object: Option<Object>, change: impl FnOnce(&mut Binding)) -> Result<Value> {
    let existing = existing(call, input, object)?;
    call.change_own(|map: &mut Map| {
        if map.devices.find(Key::of(input.device)).is_none() {
            map.devices.push(input, &[Key::of(input.device)]);
        }
        let key = existing.unwrap_or_else(|| {
            map.made += 1;
            let (serial, kind, response) = (map.made, BindingKind::Function, Response::default());
            let binding = Binding { input, serial, function: None, object, kind, response };
            map.bindings.push(binding, &[Key::of(input), Key::of(serial)]);
            Key::of(serial)
        });
        map.bindings.update(key, change);
    })?;
    ok(true)
}

/// `args` holds the flags and their values, if there are any, and then the function.
fn bind(call: &mut Call, args: &[Value], object: Option<Object>) -> Result<Value> {
    let Some(input) = input(call)? else { return ok(false) };
    let parsed = args.split_last().and_then(|(function, flags)| Some((function, Response::parse(flags)?)));
    let Some((function, response)) = parsed else {
        return call.fail("a binding takes its flags, a dead zone for `D`, a scale for `S`, and then a function");
    };
    store(call, input, object, |binding| {
        (binding.function, binding.object) = (Some(function.clone()), object);
        (binding.kind, binding.response) = (BindingKind::Function, response);
    })
}

fn bind_hold(call: &mut Call, tap: Value, delay_ms: u32, passes_time: bool) -> Result<Value> {
    bind_button(call, Some(tap), BindingKind::Hold(Hold { function: call.arg(2), delay_ms, passes_time })).and(ok(()))
}

fn bind_button(call: &mut Call, function: Option<Value>, kind: BindingKind) -> Result<Value> {
    let Some(input) = input(call)? else { return ok(false) };
    if input.action.control.kind == Kind::Axis {
        return call.fail(&format!("`{}` is an axis, which only `bind` can take", input.action));
    }
    store(call, input, None, |binding| {
        binding.function = function.or(binding.function.take());
        (binding.kind, binding.response) = (kind, Response::default());
    })
}

fn unbind(call: &mut Call, object: Option<Object>) -> Result<Value> {
    let Some(input) = input(call)? else { return ok(false) };
    if let Some(key) = existing(call, input, object)? {
        call.change_own(|map: &mut Map| map.bindings.remove(call.meter(), key))??;
    }
    ok(true)
}

fn get_binding(call: &mut Call) -> Result<Value> {
    let (wanted, bindings, mut text) = (call.arg(0), all(call)?, Paid::<String>::default());
    let wanted = wanted.as_bytes();
    let calls_it = |binding: &&Binding| {
        !matches!(binding.kind, BindingKind::Commands { .. })
            && binding.function.as_ref().is_some_and(|function| function.as_bytes().eq_ignore_ascii_case(&wanted))
    };
    let limit = if Toolkit::of(call) == Toolkit::Classic { 1 } else { usize::MAX };
    for Binding { input, .. } in bindings.iter().filter(calls_it).take(limit) {
        let separator = if text.is_empty() { "" } else { "\t" };
        text.push_str(call.meter(), &format!("{separator}{}\t{}", input.device, input.action))?;
    }
    ok(&*text)
}

fn named(call: &Call) -> Result<Option<Binding>> {
    parse_input(call)?.map_or(Ok(None), |input| find(call, call.this, input))
}

fn get_command(call: &mut Call) -> Result<Value> {
    match named(call)? {
        Some(Binding { kind: BindingKind::Commands { press, release }, .. }) => {
            ok(format!("{}\t{}", call.string(&press)?, call.string(&release)?))
        }
        binding => binding.and_then(|binding| binding.function).map_or(ok(()), Ok),
    }
}

fn response(call: &mut Call) -> Result<Option<Response>> {
    let binding = named(call)?;
    if binding.is_none() {
        call.fail(&format!("this action map has no binding for `{} {}`", call.quoted(0)?, call.quoted(1)?))?;
    }
    Ok(binding.map(|binding| binding.response))
}

pub(super) fn pair((low, high): (f32, f32)) -> String {
    format!("{} {}", Value::from(low), Value::from(high))
}

//! Who controls what: the control and camera objects of connections, and the moves that reach them.

use tscript::{Object, Result, Value};

use super::bodies::Body;
use super::image_states::Flag;
use super::kinds::Kind;
use super::weapons::Slot;
use super::{damage, datablocks, process};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models, network, ticks};

pub(super) const MODELS: Models = &[
    ("GameConnection::setControlObject", |c| assign(c, Role::Control)),
    ("GameConnection::setCameraObject", |c| assign(c, Role::Camera)),
    ("GameConnection::clearCameraObject", |c| set(c, c.this, Role::Camera, None).and(ok(()))),
    ("GameConnection::getControlObject", |c| id_or(view(c).control, c.emulator.rules.game.play.no_object)),
    ("GameConnection::getCameraObject", |c| {
        let view = view(c);
        let camera = view.camera.filter(|_| view.is_third_person || view.control.is_none());
        id_or(camera.or(view.control), c.emulator.rules.game.play.no_object)
    }),
    ("GameConnection::isFirstPerson", |c| ok(!view(c).is_third_person)),
    ("GameConnection::setFirstPerson", |c| {
        let is_third_person = !c.flag(0, false);
        c.change(network::server_end(c, c.this), |view: &mut View| view.is_third_person = is_third_person).and(ok(()))
    }),
    ("AIConnection::setTrigger", |c| {
        let (index, is_down) = (c.index(0), c.flag(1, false));
        let mut input = c.get::<View>(c.this).input;
        index.and_then(|index| input.triggers.get_mut(index)).into_iter().for_each(|trigger| *trigger = is_down);
        send_move(c, c.this, input).and(ok(()))
    }),
    ("AIConnection::getTrigger", |c| {
        ok(c.index(0).is_some_and(|index| view(c).input.triggers.get(index) == Some(&true)))
    }),
    ("ShapeBase::getControllingClient", |c| id_or(c.get::<Control>(c.this).client, 0)),
    ("ShapeBase::getControllingObject", |c| id_or(c.get::<Control>(c.this).controller, 0)),
    ("Player::setControlObject", |c| {
        let object = c.object(0).filter(|object| c.get::<Body>(*object).kind.is_shape());
        steer(c, c.this, object).and(ok(object.is_some()))
    }),
    ("Player::clearControlObject", |c| steer(c, c.this, None).and(ok(()))),
    ("Player::getControlObject", |c| id_or(c.get::<Control>(c.this).steered, 0)),
];

const TRIGGER_COUNTS: [&str; 6] =
    ["mvTriggerCount0", "mvTriggerCount1", "mvTriggerCount2", "mvTriggerCount3", "mvTriggerCount4", "mvTriggerCount5"];
/// The variables of each axis of a move, which pull in opposite directions.
const AXES: [[&str; 2]; 3] =
    [["mvRightAction", "mvLeftAction"], ["mvForwardAction", "mvBackwardAction"], ["mvUpAction", "mvDownAction"]];

/// The input of one tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Move {
    pub(super) triggers: [bool; TRIGGER_COUNTS.len()],
    /// Whether the client steers in any direction. Images react to that, although nothing moves.
    pub(super) is_moving: bool,
}

#[derive(Clone, Copy)]
enum Role {
    Control,
    Camera,
}

/// What the server's end of a connection has.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    control: Option<Object>,
    camera: Option<Object>,
    is_third_person: bool,
    input: Move,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Control {
    client: Option<Object>,
    /// The player that steers this shape.
    controller: Option<Object>,
    /// The shape that this player steers.
    steered: Option<Object>,
    /// The triggers that the datablock was last told of.
    triggers: [bool; TRIGGER_COUNTS.len()],
}

/// The values of `$mvTriggerCount` at the last move.
#[derive(Clone, Copy, Default)]
pub(super) struct TriggerCounts([i32; TRIGGER_COUNTS.len()]);

/// The client's end has no ghosts, and so sees the server's objects.
fn view(call: &Call) -> View {
    view_of(call, network::server_end(call, call.this))
}

fn view_of(call: &Call, connection: Object) -> View {
    let view = call.get::<View>(connection);
    let living = |object: Option<Object>| object.filter(|object| call.vm.exists(*object));
    View { control: living(view.control), camera: living(view.camera), ..view }
}

fn assign(call: &mut Call, role: Role) -> Result<Value> {
    match call.object_of(0, "GameBase") {
        Some(object) => set(call, call.this, role, Some(object)).and(ok(true)),
        None => ok(false),
    }
}

fn set(call: &mut Call, connection: Object, role: Role, object: Option<Object>) -> Result<()> {
    let view = view_of(call, connection);
    let (old, other) = match role {
        Role::Control => (view.control, view.camera),
        Role::Camera => (view.camera, view.control),
    };
    if old == object {
        return Ok(());
    }
    if let Some(old) = old.filter(|old| Some(*old) != other) {
        set_client(call, old, None)?;
    }
    if let Some(object) = object {
        release(call, object, Some(connection))?;
        set_client(call, object, Some(connection))?;
    }
    call.change(connection, |view: &mut View| match role {
        Role::Control => view.control = object,
        Role::Camera => view.camera = object,
    })?;
    if let (Role::Control, Some(_), Some(client)) = (role, object, network::peer(call, connection)) {
        ticks::request(call);
        if old.is_none() {
            network::reply(call, client, "initialControlSet", Vec::new())?;
        }
        network::reply(call, client, "onControlObjectChange", Vec::new())?;
    }
    Ok(())
}

/// Takes an object from the player that steers it, and from any connection but `keeper`.
fn release(call: &mut Call, object: Object, keeper: Option<Object>) -> Result<()> {
    if let Some(player) = call.get::<Control>(object).controller {
        steer(call, player, None)?;
    }
    if let Some(owner) = call.get::<Control>(object).client.filter(|owner| Some(*owner) != keeper) {
        let role = if view_of(call, owner).control == Some(object) { Role::Control } else { Role::Camera };
        set(call, owner, role, None)?;
    }
    Ok(())
}

fn set_client(call: &mut Call, object: Object, client: Option<Object>) -> Result<()> {
    for object in [Some(object), call.get::<Control>(object).steered].into_iter().flatten() {
        process::update(call, object, |control: &mut Control| control.client = client)?;
    }
    Ok(())
}

/// Makes a player pass its moves on to a shape.
pub(super) fn steer(call: &mut Call, player: Object, object: Option<Object>) -> Result<()> {
    let (old, object) = (call.get::<Control>(player).steered, object.filter(|object| *object != player));
    if old == object {
        return Ok(());
    }
    process::update(call, player, |control: &mut Control| control.steered = None)?;
    if let Some(old) = old {
        process::update(call, old, |control: &mut Control| (control.controller, control.client) = (None, None))?;
    }
    let Some(object) = object else { return Ok(()) };
    release(call, object, None)?;
    let client = call.get::<Control>(player).client;
    process::update(call, object, |control: &mut Control| {
        (control.controller, control.client) = (Some(player), client)
    })?;
    process::update(call, player, |control: &mut Control| control.steered = Some(object)).map(drop)
}

/// Frees what a connection or a shape that is being deleted has controlled, or was steered by.
pub(super) fn removed(call: &mut Call) -> Result<()> {
    let view = view_of(call, call.this);
    [view.control, view.camera].into_iter().flatten().try_for_each(|object| set_client(call, object, None))?;
    call.get::<Control>(call.this).controller.map_or(Ok(()), |player| steer(call, player, None))
}

/// Turns the client's `$mv...` variables into the move of this tick. A script sets them without notice, so ticks go on
/// for as long as the client controls something.
pub(super) fn collect_moves(call: &mut Call) -> Result<()> {
    let Some(client) = network::local_client(call).filter(|client| view_of(call, *client).control.is_some()) else {
        return Ok(());
    };
    ticks::request(call);
    let new = TRIGGER_COUNTS.map(|name| call.vm.global(name).as_i32());
    let old = call.change(call.engine(), |counts: &mut TriggerCounts| std::mem::replace(&mut counts.0, new))?;
    // An odd count is a held trigger, and a count that has gone from even to even is a tap.
    let triggers = std::array::from_fn(|index| new[index] & 1 == 1 || old[index] & 1 == 0 && old[index] != new[index]);
    let is_moving = AXES.iter().any(|[more, less]| call.vm.global(more).as_f32() != call.vm.global(less).as_f32());
    send_move(call, client, Move { triggers, is_moving })
}

fn send_move(call: &mut Call, connection: Object, input: Move) -> Result<()> {
    let view = view_of(call, connection);
    if view.input == input {
        return Ok(());
    }
    call.change(connection, |view: &mut View| view.input = input)?;
    let steered = view.control.and_then(|object| call.get::<Control>(object).steered);
    [view.control, steered].into_iter().flatten().try_for_each(|object| process::wake(call, object))
}

/// Returns the move that reaches `this` in this tick, if any does.
pub(super) fn move_for(call: &Call, kind: Kind) -> Option<Move> {
    let control = call.get::<Control>(call.this);
    let head = control.controller.unwrap_or(call.this);
    match control.client.map(|client| view_of(call, client)).filter(|view| view.control == Some(head)) {
        Some(_) if control.steered.is_some() || head != call.this && !damage::is_enabled(call, head) => {
            Some(Move::default())
        }
        Some(view) => Some(view.input),
        // A bot's own move holds the triggers of its images.
        None if kind == Kind::Bot => {
            let is_held = |index| Slot::numbered(call, index).is_some_and(|slot| slot.has(call, Flag::Trigger));
            Some(Move { triggers: std::array::from_fn(is_held), is_moving: false })
        }
        None => None,
    }
}

/// Calls `onTrigger` for each trigger that has changed.
pub(super) fn report_triggers(call: &mut Call, input: Option<Move>) -> Result<()> {
    for (index, is_down) in input.into_iter().flat_map(|input| input.triggers).enumerate() {
        if process::update(call, call.this, |control: &mut Control| control.triggers[index] = is_down)? {
            datablocks::notify(call, "onTrigger", &[index.into(), is_down.into()])?;
        }
    }
    Ok(())
}

/// Passes the first two triggers of a move on to the images. A player without a move lets go of them.
pub(super) fn pull_triggers(call: &mut Call, kind: Kind, input: Option<Move>) -> Result<()> {
    let input = match kind {
        Kind::Player | Kind::Bot => Some(input.unwrap_or_default()),
        Kind::StaticShape | Kind::Vehicle => input,
        _ => None,
    };
    let (Some(input), Some(first), Some(second)) = (input, Slot::numbered(call, 0), Slot::numbered(call, 1)) else {
        return Ok(());
    };
    if !damage::is_enabled(call, call.this) {
        return Ok(());
    }
    first.set(call, Flag::Trigger, input.triggers[0])?;
    match second.held(call) {
        None if kind.is_player() => first.set(call, Flag::AltTrigger, input.triggers[1]),
        _ => second.set(call, Flag::Trigger, input.triggers[1]),
    }
}

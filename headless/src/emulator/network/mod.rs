//! Models a loopback connection: a client and a server in one interpreter, with no socket.

mod commands;

use std::time::Duration;

use tscript::{Job, NewObject, Object, Result, Value};

use super::call::{id_or, ok};
use super::indexed_list::IndexedList;
use super::{Call, Models, Part};
use crate::paid::{HeapSize, Paid, heap_size, spend};
pub(super) use commands::{is_command, untagged};

pub(super) const PART: Part = Part { models: &[MODELS, commands::MODELS], removed, ..Part::EMPTY };

const MODELS: Models = &[
    ("NetConnection::connectLocal", connect_local),
    ("GameConnection::setConnectArgs", |c| {
        let args = copied(c, c.args)?;
        c.change_own(|end: &mut Endpoint| end.connect_args = args).and(ok(()))
    }),
    ("GameConnection::setJoinPassword", |c| c.change_own(|end: &mut Endpoint| end.password = c.arg(0)).and(ok(()))),
    ("GameConnection::delete", |c| {
        c.change_own(|end: &mut Endpoint| end.disconnect_reason = c.arg(0))?;
        c.delete(c.this).and(ok(()))
    }),
    ("GameConnection::getServerConnection", |c| id_or(to_server(c), -1)),
    ("NetConnection::getAddress", |c| ok(if c.vm.is_a(c.this, "AIConnection") { "ai:local" } else { "local" })),
    ("GameConnection::isAIControlled", |c| ok(c.vm.is_a(c.this, "AIConnection"))),
    ("GameConnection::transmitDataBlocks", |c| reply(c, c.this, "onDataBlocksDone", vec![c.arg(0)])),
    ("GameConnection::activateGhosting", |c| reply(c, c.this, "onGhostAlwaysObjectsReceived", Vec::new())),
    // The client has no ghosts, so an object is its own ghost, and its id is the ghost's index.
    ("NetConnection::getGhostID", |c| id_or(c.object(0), -1)),
    ("NetConnection::resolveGhostID", |c| id_or(c.object(0), 0)),
    ("NetConnection::resolveObjectFromGhostIndex", |c| id_or(c.object(0), 0)),
    ("aiConnect", |c| {
        let bot = c.vm.create(NewObject::new("AIConnection"))?;
        join(c, bot)?;
        // Tribes 2 calls `onAIConnect`, and later engines call `onConnect`.
        let callback = if c.vm.has_method(bot, "onAIConnect") { "onAIConnect" } else { "onConnect" };
        c.callback(bot, callback, c.args).and(ok(bot))
    }),
];

/// The delay of each message. Without one, two commands that answer each other would keep simulated time from passing.
const LATENCY: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Default, PartialEq)]
enum Side {
    /// The end that a script has made, once the server has accepted it.
    Client,
    /// The server's end, which its scripts call the client. The engines also take an unconnected end for this.
    #[default]
    Server,
}

/// The state of one end of a connection.
#[derive(Default)]
struct Endpoint {
    peer: Option<Object>,
    side: Side,
    connect_args: Paid<Vec<Value>>,
    password: Value,
    disconnect_reason: Value,
    /// The commands that this end has sent lately: when each is due, and its event.
    in_flight: IndexedList<(Duration, u32)>,
}

#[derive(Default)]
struct Loopback {
    /// The server's end of the connection.
    client: Option<Object>,
    last_delivery: Duration,
}

crate::paid::owns_nothing!(Side);
heap_size!(
    Endpoint { peer, side, connect_args, password, disconnect_reason, in_flight },
    Loopback { client, last_delivery }
);

fn copied(call: &Call, values: &[Value]) -> Result<Paid<Vec<Value>>> {
    let bytes = size_of_val(values) + values.iter().map(Value::heap_bytes).sum::<usize>();
    Paid::new(call.meter(), bytes, || values.to_vec())
}

/// Returns the server's end of the local connection.
pub(super) fn local_client(call: &Call) -> Option<Object> {
    let client = call.read(call.engine(), |loopback: &Loopback| loopback.client);
    client.filter(|client| call.vm.exists(*client))
}

fn to_server(call: &Call) -> Option<Object> {
    peer(call, local_client(call)?)
}

pub(super) fn peer(call: &Call, connection: Object) -> Option<Object> {
    call.read(connection, |end: &Endpoint| end.peer)
}

fn side(call: &Call, connection: Object) -> Side {
    call.read(connection, |end: &Endpoint| end.side)
}

/// Returns the server's end of the connection that has this end.
pub(super) fn server_end(call: &Call, connection: Object) -> Object {
    peer(call, connection).filter(|_| side(call, connection) == Side::Client).unwrap_or(connection)
}

fn connect_local(call: &mut Call) -> Result<Value> {
    let near = call.this;
    let class = call.vm.class_name(near).unwrap_or_default();
    let far = call.vm.create(NewObject::new(&class))?;
    let args = call.own(|end: &Endpoint| copied(call, &end.connect_args))?;
    let wanted = call.vm.global("pref::Server::Password");
    let rejection = match call.own(|end: &Endpoint| wanted.is_empty() || end.password == wanted) {
        true => call.callback(far, "onConnectRequest", &[&["local".into()], &args[..]].concat())?,
        false => "CHR_PASSWORD".into(),
    };
    if !rejection.is_empty() {
        call.callback(near, "onConnectRequestRejected", &[rejection])?;
        return call.delete(far).and(ok("error"));
    }
    call.change_own(|end: &mut Endpoint| (end.peer, end.side) = (Some(far), Side::Client))?;
    call.change(far, |end: &mut Endpoint| end.peer = Some(near))?;
    call.change(call.engine(), |loopback: &mut Loopback| loopback.client = Some(far))?;
    call.callback(near, "onConnectionAccepted", &[])?;
    join(call, far)?;
    call.callback(far, "onConnect", &args)?;
    if call.vm.exists(far) {
        call.vm.call("SimObject::setName", (far, "LocalClientConnection"))?;
    }
    ok("")
}

fn join(call: &mut Call, client: Object) -> Result<()> {
    match call.vm.find("ClientGroup") {
        Some(clients) if call.vm.exists(client) => call.vm.add(clients, client),
        _ => Ok(()),
    }
}

/// The server's end follows the client's a moment later. A local client does not learn that the server has dropped it.
fn removed(call: &mut Call) -> Result<()> {
    let end = call.this;
    if !call.vm.is_a(end, "NetConnection") {
        return Ok(());
    }
    let other = peer(call, end);
    for sender in [Some(end), other].into_iter().flatten() {
        let lost = call.change(sender, |own: &mut Endpoint| {
            own.peer = None;
            std::mem::take(&mut own.in_flight)
        })?;
        lost.scan(call.meter())?.try_for_each(|(_, event)| call.vm.call("cancel", (*event,)).map(drop))?;
    }
    match (side(call, end), other) {
        (Side::Client, Some(server)) => _ = call.vm.schedule(Duration::ZERO, Job::method(server, "delete", ())),
        (Side::Client, None) => {}
        (Side::Server, _) => {
            _ = call.callback(end, "onDrop", &[call.own(|own: &Endpoint| own.disconnect_reason.clone())])?
        }
    }
    Ok(())
}

/// Schedules a callback on a connection, as the engine does once the other end has answered.
pub(super) fn reply(call: &mut Call, to: Object, callback: &str, args: Vec<Value>) -> Result<Value> {
    call.callback_after(next_delay(call)?, to, callback, args);
    ok(())
}

/// Schedules a command's delivery, which is cancelled if either end is deleted first.
fn post(call: &mut Call, sender: Object, delivery: Job) -> Result<()> {
    let (now, delay) = (call.vm.time(), next_delay(call)?);
    let event = call.vm.schedule(delay, delivery);
    call.change(sender, |end: &mut Endpoint| {
        while end.in_flight.get(0).is_some_and(|(due, _)| *due < now) {
            end.in_flight.remove_at(call.meter(), 0)?;
        }
        end.in_flight.push((now + delay, event), &[]);
        spend(call.meter(), 1, 0)
    })?
}

/// Returns the delay for the next message, such that messages arrive in the order in which they were sent.
fn next_delay(call: &Call) -> Result<Duration> {
    let now = call.vm.time();
    let due = call.change(call.engine(), |loopback: &mut Loopback| {
        let last = &mut loopback.last_delivery;
        let keeps_order = call.emulator.rules.events.ties == tscript_engines::Ties::OldestFirst;
        *last = LATENCY + if keeps_order { now } else { now.max(*last) };
        *last
    })?;
    Ok(due - now)
}

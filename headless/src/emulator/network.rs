//! Models a loopback connection: a client and a server in one interpreter, with no socket.

use std::time::Duration;

use tscript::{DiagnosticKind, Job, NewObject, Object, Result, Value};

use super::call::{id_or, ok};
use super::{Call, Models, Part};
use crate::paid::{HeapSize, Paid, heap_size, spend};

pub(super) const PART: Part = Part { models: &[MODELS], removed, ..Part::EMPTY };

const MODELS: Models = &[
    ("NetConnection::connectLocal", connect_local),
    ("GameConnection::setConnectArgs", |c| {
        let args = copied(c, c.args)?;
        c.change_own(|end: &mut Endpoint| end.connect_args = args)?;
        ok(())
    }),
    ("GameConnection::delete", |c| {
        c.change_own(|end: &mut Endpoint| end.disconnect_reason = c.arg(0))?;
        c.delete(c.this).and(ok(()))
    }),
    ("GameConnection::getServerConnection", |c| {
        id_or(client(c).and_then(|client| c.read(client, |end: &Endpoint| end.peer)), 0)
    }),
    ("GameConnection::isAIControlled", |c| ok(c.vm.is_a(c.this, "AIConnection"))),
    ("GameConnection::transmitDataBlocks", |c| reply(c, c.this, "onDataBlocksDone", vec![c.arg(0)])),
    ("GameConnection::activateGhosting", |c| reply(c, c.this, "onGhostAlwaysObjectsReceived", Vec::new())),
    ("GameConnection::setControlObject", |c| {
        let (object, peer) = (c.object(0), c.own(|end: &Endpoint| end.peer));
        let before = c.change_own(|end: &mut Endpoint| std::mem::replace(&mut end.control, object))?;
        if let (None, Some(_), Some(peer)) = (before, object, peer) {
            reply(c, peer, "initialControlSet", Vec::new())?;
        }
        ok(object.is_some())
    }),
    ("GameConnection::getControlObject", |c| {
        let (own, peer) = c.own(|end: &Endpoint| (end.control, end.peer));
        let control = own.or_else(|| c.read(peer?, |end: &Endpoint| end.control));
        id_or(control.filter(|control| c.vm.exists(*control)), 0)
    }),
    ("aiConnect", |c| {
        let bot = c.vm.create(NewObject::new("AIConnection"))?;
        join(c, bot)?;
        // Tribes 2 calls `onAIConnect`, and later engines call `onConnect`.
        let callback = if c.vm.has_method(bot, "onAIConnect") { "onAIConnect" } else { "onConnect" };
        c.callback(bot, callback, c.args).and(ok(bot))
    }),
    ("commandToServer", |c| {
        let client = match client(c) {
            Some(client) => client,
            None => placeholder_client(c)?,
        };
        send(c, SERVER_PREFIX, Some(client), c.args)
    }),
    ("commandToClient", |c| match c.object(0) {
        Some(client) if !c.vm.is_a(client, "AIConnection") => send(c, CLIENT_PREFIX, None, c.args_from(1)),
        _ => ok(()),
    }),
];

const SERVER_PREFIX: &str = "serverCmd";
const CLIENT_PREFIX: &str = "clientCmd";
/// The delay of each message. Without one, two commands that answer each other would keep simulated time from passing.
const LATENCY: Duration = Duration::from_millis(1);
/// The first byte of a tagged string.
const TAG: u8 = 1;

/// The state of one end of a connection.
#[derive(Default)]
struct Endpoint {
    peer: Option<Object>,
    /// Whether this is the server's end, which the server's scripts call the client.
    is_server: bool,
    control: Option<Object>,
    connect_args: Paid<Vec<Value>>,
    disconnect_reason: Value,
}

#[derive(Default)]
struct Loopback {
    /// The server's end of the connection.
    client: Option<Object>,
    last_delivery: Duration,
}

heap_size!(Endpoint { peer, is_server, control, connect_args, disconnect_reason }, Loopback { client, last_delivery });

fn copied(call: &Call, values: &[Value]) -> Result<Paid<Vec<Value>>> {
    let bytes = size_of_val(values) + values.iter().map(Value::heap_bytes).sum::<usize>();
    Paid::new(call.meter(), bytes, || values.to_vec())
}

/// Returns whether a function's name marks it as the handler of a network command.
pub(super) fn is_command(function: &str) -> bool {
    let start = function.get(..SERVER_PREFIX.len()).unwrap_or_default();
    start.eq_ignore_ascii_case(SERVER_PREFIX) || start.eq_ignore_ascii_case(CLIENT_PREFIX)
}

fn client(call: &Call) -> Option<Object> {
    let client = call.read(call.engine(), |loopback: &Loopback| loopback.client);
    client.filter(|client| call.vm.exists(*client))
}

/// Creates a client for a game that sends commands without connecting. The server's scripts get no `onConnect` for it.
fn placeholder_client(call: &mut Call) -> Result<Object> {
    let client = call.vm.create(NewObject::new("GameConnection"))?;
    call.change(call.engine(), |loopback: &mut Loopback| loopback.client = Some(client))?;
    Ok(client)
}

fn connect_local(call: &mut Call) -> Result<Value> {
    let near = call.this;
    let class = call.vm.class_name(near).unwrap_or_default();
    let far = call.vm.create(NewObject::new(&class).name("LocalClientConnection"))?;
    let args = call.own(|end: &Endpoint| copied(call, &end.connect_args))?;
    let request = [&["local".into()], &args[..]].concat();
    let rejection = call.callback(far, "onConnectRequest", &request)?;
    if !rejection.as_bytes().is_empty() {
        call.callback(near, "onConnectRequestRejected", &[rejection])?;
        return call.delete(far).and(ok("error"));
    }
    call.change_own(|end: &mut Endpoint| end.peer = Some(far))?;
    call.change(far, |end: &mut Endpoint| (end.peer, end.is_server) = (Some(near), true))?;
    call.change(call.engine(), |loopback: &mut Loopback| loopback.client = Some(far))?;
    call.callback(near, "onConnectionAccepted", &[])?;
    join(call, far)?;
    call.callback(far, "onConnect", &args).and(ok(""))
}

fn join(call: &mut Call, client: Object) -> Result<()> {
    match call.vm.find("ClientGroup") {
        Some(clients) if call.vm.exists(client) => call.vm.add(clients, client),
        _ => Ok(()),
    }
}

fn removed(call: &mut Call) -> Result<()> {
    if !call.vm.is_a(call.this, "NetConnection") {
        return Ok(());
    }
    let end = call.take::<Endpoint>(call.this);
    let Some(peer) = end.peer else {
        return Ok(());
    };
    let reason = end.disconnect_reason.clone();
    if end.is_server {
        call.change(peer, |other: &mut Endpoint| other.peer = None)?;
        reply(call, peer, "onConnectionDropped", vec![reason.clone()])?;
        call.callback(call.this, "onDrop", &[reason]).map(drop)
    } else {
        call.delete(peer)
    }
}

/// Schedules a callback on a connection, as the engine does once the other end has answered.
fn reply(call: &mut Call, to: Object, callback: &str, args: Vec<Value>) -> Result<Value> {
    call.callback_after(next_delay(call)?, to, callback, args);
    ok(())
}

fn send(call: &mut Call, prefix: &str, sender: Option<Object>, words: &[Value]) -> Result<Value> {
    let Some((command, args)) = words.split_first() else {
        return ok(());
    };
    let is_tag = |value: &Value| value.as_bytes().first() == Some(&TAG);
    if !is_tag(command) {
        return call.fail(&format!("the command `{}` must be a tagged string", call.string(command)?));
    }
    let command = call.vm.call("getTaggedString", (command.clone(),))?;
    // A tagged string arrives with its text appended, in which `%1` and so on are replaced by the arguments that follow
    // it.
    let (mut args, mut expanded) = (args.to_vec(), Vec::new());
    for index in (0..args.len()).rev() {
        if is_tag(&args[index]) {
            spend(call.meter(), args.len() - index, 0)?;
            let text = call.vm.call("buildTaggedString", &args[index..])?;
            let tag = args[index].as_bytes();
            let tag = tag.split(|byte| *byte == b' ').next().unwrap_or_default();
            expanded.push(call.meter().reserve(tag.len() + text.heap_bytes())?);
            args[index] = [tag, b" ", &text.as_bytes()].concat().into();
        }
    }
    let function = call.string(&command)?.map(|command| format!("{prefix}{command}"));
    // Warn now, rather than on delivery, so that the warning has the sender's line.
    if !call.vm.has_function(&function) && !call.emulator.game.inventory.project.defines(&function) {
        let message = format!("there is no function `{function}` to take the command");
        call.vm.warn(DiagnosticKind::UnknownFunction, &function, &message);
        return ok(());
    }
    args.splice(..0, sender.map(Value::from));
    call.vm.schedule(next_delay(call)?, Job::call(&function, args));
    ok(())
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

//! Remote commands, and the tagged strings in them.

use tscript::{DiagnosticKind, Job, NewObject, Object, Result, Value};

use super::{Loopback, Side, local_client, peer, post, side, to_server};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, spend};

pub(super) const MODELS: Models = &[
    ("commandToServer", |c| match (to_server(c), local_client(c)) {
        (Some(own), Some(client)) => send(c, own, Some(client), c.args),
        _ if never_connects(c) => {
            let client = local_client(c).map_or_else(|| placeholder_client(c), Ok)?;
            send(c, client, Some(client), c.args)
        }
        _ => ok(()),
    }),
    ("commandToClient", |c| match c.object(0) {
        // The engines send over whichever end they are given.
        Some(end) if side(c, end) == Side::Client => {
            peer(c, end).map_or(ok(()), |to| send(c, end, Some(to), c.args_from(1)))
        }
        Some(end) if peer(c, end).is_some() || is_placeholder(c, end) => send(c, end, None, c.args_from(1)),
        _ => ok(()),
    }),
];

const SERVER_PREFIX: &str = "serverCmd";
const CLIENT_PREFIX: &str = "clientCmd";
/// The first byte of a tagged string.
const TAG: u8 = 1;

/// Returns whether a function's name marks it as the handler of a network command.
pub(in crate::emulator) fn is_command(function: &str) -> bool {
    let start = function.get(..SERVER_PREFIX.len()).unwrap_or_default();
    start.eq_ignore_ascii_case(SERVER_PREFIX) || start.eq_ignore_ascii_case(CLIENT_PREFIX)
}

fn is_tag(value: &Value) -> bool {
    value.as_bytes().first() == Some(&TAG)
}

/// Returns the text that a tagged string stands for, or any other value as it is.
pub(in crate::emulator) fn untagged(call: &mut Call, value: &Value) -> Result<Value> {
    if is_tag(value) { call.vm.call("getTaggedString", (value,)) } else { Ok(value.clone()) }
}

/// Creates a client for a mod that sends commands without connecting. The server's scripts get no `onConnect` for it.
fn placeholder_client(call: &mut Call) -> Result<Object> {
    let client = call.vm.create(NewObject::new("GameConnection"))?;
    call.change(call.engine(), |loopback: &mut Loopback| loopback.client = Some(client))?;
    Ok(client)
}

/// Returns whether the scripts are only a part of a game, such as a mod, which would otherwise get no command.
fn never_connects(call: &Call) -> bool {
    !call.emulator.mentions_connecting && to_server(call).is_none()
}

fn is_placeholder(call: &Call, end: Object) -> bool {
    never_connects(call) && call.vm.is_a(end, "NetConnection") && !call.vm.is_a(end, "AIConnection")
}

/// Sends a command from one end. `client` is the server's end if the command goes to the server.
fn send(call: &mut Call, from: Object, client: Option<Object>, words: &[Value]) -> Result<Value> {
    let Some((command, args)) = words.split_first() else {
        return ok(());
    };
    if !is_tag(command) {
        return call.fail(&format!("the command `{}` must be a tagged string", call.string(command)?));
    }
    let (command, prefix) = (untagged(call, command)?, if client.is_some() { SERVER_PREFIX } else { CLIENT_PREFIX });
    let function = call.string(&command)?.map(|command| format!("{prefix}{command}"));
    // Warn now, rather than on delivery, so that the warning has the sender's line.
    if !call.vm.has_function(&function) && !call.emulator.game.inventory.project.defines(&function) {
        let message = format!("there is no function `{function}` to take the command");
        call.vm.warn(DiagnosticKind::UnknownFunction, &function, &message);
        return ok(());
    }
    // The last comes first, so that a tagged argument has its text when an earlier one takes it in.
    let (mut args, mut reservations) = (args.to_vec(), Vec::new());
    for index in (0..args.len()).rev().filter(|index| is_tag(&words[index + 1])) {
        let text = expanded(call, &args[index], &args[index + 1..])?;
        args[index] = text.as_slice().into();
        reservations.push(text);
    }
    args.splice(..0, client.map(Value::from));
    post(call, from, Job::call(&function, args)).and(ok(()))
}

/// Returns a tagged string as it arrives: its tag, a space, and its text. In the text, `%1` to `%9` stand for the
/// arguments after it, without their own tags, or for nothing.
fn expanded(call: &mut Call, tagged: &Value, args: &[Value]) -> Result<Paid<Vec<u8>>> {
    let (format, mut result) = (untagged(call, tagged)?, Paid::<Vec<u8>>::default());
    let mut append = |bytes: &[u8]| {
        spend(call.meter(), 1, bytes.len())?;
        result.grow_to(call.meter(), 3 * (result.len() + bytes.len())).map(|all| all.extend_from_slice(bytes))
    };
    let (tagged, format) = (tagged.as_bytes(), format.as_bytes());
    append(tagged.split(|byte| *byte == b' ').next().unwrap_or_default())?;
    append(b" ")?;
    let mut rest = &*format;
    while let Some(at) = rest.iter().position(|byte| *byte == b'%') {
        append(&rest[..at])?;
        match rest.get(at + 1) {
            Some(digit @ b'1'..=b'9') => {
                let argument = args.get(usize::from(digit - b'1')).cloned().unwrap_or_default();
                let parts = if is_tag(&argument) { 2 } else { 1 };
                append(argument.as_bytes().splitn(parts, |byte| *byte == b' ').nth(parts - 1).unwrap_or_default())?;
            }
            // Any other character after a percent sign stands for itself, without the sign.
            other => append(other.map_or(&[], std::slice::from_ref))?,
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    append(rest)?;
    Ok(result)
}

//! Models `BanList`: the players whom a server refuses, by their id.

use tscript::{FileSystem, Result, Value};

use crate::emulator::call::{FILE_STEPS, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

/// The Unix time at which a game starts, which is 2000-01-01. A fixed one makes every run the same.
const START_SECONDS: i32 = 946_684_800;
/// The end of a ban that has none.
const NEVER: i32 = 0;

pub(super) const MODELS: Models = &[
    ("BanList::add", |c| match c.arg(2).as_i32() {
        -1 => add(c, NEVER),
        seconds => add(c, now(c).saturating_add(seconds)),
    }),
    ("BanList::addAbsolute", |c| add(c, c.arg(2).as_i32())),
    ("BanList::removeBan", |c| {
        c.change(c.engine(), |bans: &mut Bans| bans.0.remove(c.meter(), player(c)))??;
        ok(())
    }),
    ("BanList::isBanned", |c| {
        ok(c.read(c.engine(), |bans: &Bans| bans.0.find(player(c)).is_some_and(|ban| is_in_force(c, ban.until))))
    }),
    ("BanList::export", export),
];

#[derive(Default)]
struct Bans(IndexedList<Ban>);

#[derive(Clone)]
struct Ban {
    id: i32,
    /// The player's address, which is only kept for the exported file.
    address: String,
    until: i32,
}

heap_size!(Bans(_), Ban { id, address, until });

fn now(call: &Call) -> i32 {
    START_SECONDS.saturating_add(call.vm.time().as_secs().try_into().unwrap_or(i32::MAX))
}

fn is_in_force(call: &Call, until: i32) -> bool {
    until == NEVER || until >= now(call)
}

fn player(call: &Call) -> Key {
    Key::of(call.arg(0).as_i32())
}

fn add(call: &mut Call, until: i32) -> Result<Value> {
    if !is_in_force(call, until) {
        return ok(());
    }
    let (id, address) = (call.arg(0).as_i32(), call.text(1)?);
    call.change(call.engine(), |bans: &mut Bans| {
        if bans.0.update(player(call), |ban| ban.until = until).is_none() {
            bans.0.push(Ban { id, address: with_any_port(&address), until }, &[player(call)]);
        }
    })?;
    ok(())
}

/// Replaces the port of an address such as `IP:10.0.0.1:28000` with `*`.
fn with_any_port(address: &str) -> String {
    match address.splitn(3, ':').collect::<Vec<_>>()[..] {
        [protocol, host, _] if protocol.eq_ignore_ascii_case("ip") => format!("{protocol}:{host}:*"),
        _ => address.into(),
    }
}

/// Writes a script that adds the bans again.
fn export(call: &mut Call) -> Result<Value> {
    let (path, mut script) = (call.path(0)?, Paid::<String>::default());
    for Ban { id, address, until } in call.read(call.engine(), |bans: &Bans| bans.0.copied(call.meter()))?.iter() {
        spend(call.meter(), 2, address.len())?;
        let address = call.literal(&address.as_str().into())?;
        let line = address.map(|address| format!("BanList::addAbsolute({id}, {address}, {until});\r\n"));
        script.push_str(call.meter(), &line)?;
    }
    spend(call.meter(), FILE_STEPS, 0)?;
    if let Err(cause) = call.emulator.game.files.write(&path, script.as_bytes()) {
        call.fail(&format!("cannot write `{path}`: {cause}"))?;
    }
    ok(())
}

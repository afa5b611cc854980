//! Models pop-up menus, whose entries are known by their ids. A menu's own text shows the selected entry.

use tscript::{Result, Value};

use super::{List, clear, current, edit, exact_key, find, id_key, id_of, insert, len, rearrange, remove, row};
use super::{announce_once, set_current, sort, text_key, text_of, text_order, with_id};
use crate::emulator::call::{count, ok};
use crate::emulator::gui::control::{done, notify, run_command, set_variable};
use crate::emulator::gui::{Toolkit, values};
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

/// The two classes of menu have the same methods, but neither derives from the other.
macro_rules! models {
    ($class:literal) => {
        &[
            (concat!($class, "::add"), add),
            (concat!($class, "::clear"), |c| clear(c).and_then(|_| done(values::set_text(c, ().into())))),
            (concat!($class, "::clearEntry"), clear_entry),
            (concat!($class, "::size"), |c| count(len(c))),
            (concat!($class, "::findText"), |c| id_of(c, find(c, exact_key(&c.arg(0))), -1)),
            (concat!($class, "::getTextById"), |c| ok(text_of(c, with_id(c)))),
            (concat!($class, "::changeTextById"), |c| done(edit(c, with_id(c), |row| row.text = c.arg(1)))),
            (concat!($class, "::getSelected"), |c| id_of(c, current(c), 0)),
            (concat!($class, "::setSelected"), set_selected),
            (concat!($class, "::setFirstSelected"), set_first_selected),
            (concat!($class, "::setNoneSelected"), |c| done(show(c, None))),
            (concat!($class, "::replaceText"), |c| done(c.change_own(|it: &mut KeepsText| it.0 = !c.flag(0, true)))),
            (concat!($class, "::sort"), sort_by_text),
            (concat!($class, "::sortID"), |c| reorder(c, |c| sort(c, true, |row| row.id))),
        ]
    };
}

pub(in crate::emulator::gui) const MODELS: Models = models!("GuiPopUpMenuCtrl");
pub(in crate::emulator::gui) const EXTENDED_MODELS: Models = models!("GuiPopUpMenuCtrlEx");

/// Whether the menu's own text stays as it is when an entry is selected.
#[derive(Default)]
struct KeepsText(bool);
heap_size!(KeepsText(_));

fn is_extended(call: &Call) -> bool {
    call.vm.is_a(call.this, "GuiPopUpMenuCtrlEx")
}

/// Torque3D drops an entry whose text is taken, numbers one that has no id, and reads what follows a `|` as a colour.
fn add(call: &mut Call) -> Result<Value> {
    let (text, id) = (call.arg(0), call.args.get(1).map_or(-1, Value::as_i32));
    if Toolkit::of(call) != Toolkit::Torque3d {
        return done(insert(call, None, id, text));
    }
    if find(call, exact_key(&text)).is_some() {
        return ok(());
    }
    let id = call.change_own(|list: &mut List| {
        let id = if id == -1 { list.next_id } else { id };
        list.next_id = list.next_id.max(id.saturating_add(1));
        id
    })?;
    let label = text.as_bytes().split(|byte| *byte == b'|').next().unwrap_or_default().into();
    done(insert(call, None, id, label))
}

fn clear_entry(call: &mut Call) -> Result<Value> {
    let (index, selected) = (with_id(call), current(call));
    match remove(call, index)? {
        Some(_) if index == selected => done(show(call, None)),
        Some(_) if index < selected => done(set_current(call, selected.map(|selected| selected - 1))),
        _ => ok(()),
    }
}

/// Makes an entry the selected one, without telling the script.
fn show(call: &mut Call, index: Option<usize>) -> Result<()> {
    set_current(call, index)?;
    if call.own(|keeps: &KeepsText| keeps.0) { Ok(()) } else { values::set_text(call, text_of(call, index)) }
}

/// Calls `onSelect` for the selected entry, or `onCancel` if there is none.
fn announce(call: &mut Call, runs_command: bool) -> Result<()> {
    announce_once(call, |call| {
        match row(call, current(call)) {
            Some(row) => notify(call, "onSelect", &[row.id.into(), row.text])?,
            None => notify(call, "onCancel", &[])?,
        }
        if runs_command { run_command(call, "command").map(drop) } else { Ok(()) }
    })
}

fn set_selected(call: &mut Call) -> Result<Value> {
    let (index, is_torque3d) = (with_id(call), Toolkit::of(call) == Toolkit::Torque3d);
    show(call, index)?;
    let runs_command = match index {
        Some(_) => is_torque3d && !is_extended(call),
        None => !is_torque3d || call.arg(0).as_i32() != -1,
    };
    if call.flag(1, true) { done(announce(call, runs_command)) } else { ok(()) }
}

fn set_first_selected(call: &mut Call) -> Result<Value> {
    show(call, (len(call) > 0).then_some(0))?;
    if call.flag(0, true) { done(announce(call, true)) } else { ok(()) }
}

fn sort_by_text(call: &mut Call) -> Result<Value> {
    let toolkit = Toolkit::of(call);
    reorder(call, |call| sort(call, true, |row| text_order(toolkit, &row.text.as_bytes())))?;
    if is_extended(call) {
        rearrange(call, |rows| rows.iter_mut().zip(0..).for_each(|(row, index)| row.id = index))?;
    }
    ok(())
}

/// Sorts the entries. Torque3D's plain menu then selects the id that `getSelected` gave, which is 0 for no selection.
fn reorder(call: &mut Call, sort: impl FnOnce(&Call) -> Result<()>) -> Result<Value> {
    let id = id_of(call, current(call), 0)?.as_i32();
    sort(call)?;
    if Toolkit::of(call) == Toolkit::Torque3d && !is_extended(call) {
        show(call, find(call, id_key(id)))?;
    }
    ok(())
}

/// Opens the menu and clicks the entry with a text. Returns whether there is one.
pub(in crate::emulator::gui) fn choose(call: &mut Call, text: &Value) -> Result<bool> {
    let index = find(call, exact_key(text)).or_else(|| find(call, text_key(text)));
    let Some(row) = row(call, index) else { return Ok(false) };
    show(call, index)?;
    set_variable(call, row.id)?;
    announce(call, true).map(|()| true)
}

//! Models list boxes, whose items are known by their index, and several of which may be selected. Torque2D's drop-down
//! is a list box with one selection.

use tscript::{Result, Value};

use super::{List, clear, edit, exact_key, find, id_key, id_of, insert, len, position, remove, row, set_active};
use super::{Row, sort, text_key, text_of, text_order};
use crate::emulator::call::{count, id_or, ok};
use crate::emulator::gui::Toolkit;
use crate::emulator::gui::control::{done, notify, run_command, setting};
use crate::emulator::indexed_list::Key;
use crate::emulator::{Call, Models};
use crate::paid::{Paid, spend};

/// The two classes share these methods, but neither derives from the other.
macro_rules! models {
    ($class:literal $(, $own:expr)* $(,)?) => {
        &[
            (concat!($class, "::addItem"), add_item),
            (concat!($class, "::addItemWithID"), add_item),
            (concat!($class, "::insertItem"), insert_item),
            (concat!($class, "::deleteItem"), delete_item),
            (concat!($class, "::clearItems"), clear),
            (concat!($class, "::getItemCount"), |c| count(len(c))),
            (concat!($class, "::getItemText"), |c| ok(text_of(c, c.index(0)))),
            (concat!($class, "::setItemText"), |c| done(edit(c, c.index(0), |row| row.text = c.arg(1)))),
            (concat!($class, "::findItemText"), find_item_text),
            (concat!($class, "::getItemID"), |c| id_of(c, c.index(0), 0)),
            (concat!($class, "::setItemID"), |c| done(edit(c, c.index(0), |row| row.id = c.arg(1).as_i32()))),
            (concat!($class, "::findItemID"), |c| position(find(c, id_key(c.arg(0).as_i32())))),
            (concat!($class, "::getItemActive"), |c| ok(row(c, c.index(0)).is_some_and(|row| row.is_active))),
            (concat!($class, "::setItemActive"), |c| done(set_active(c, c.index(0), true))),
            (concat!($class, "::setItemInactive"), |c| done(set_active(c, c.index(0), false))),
            (concat!($class, "::getSelectedItem"), |c| position(selection(c)?.first().copied())),
            (concat!($class, "::setSelected"), |c| done(if c.flag(1, true) { select(c, c.index(0)) } else { unselect(c) })),
            (concat!($class, "::setCurSel"), set_cur_sel),
            (concat!($class, "::clearSelection"), |c| done(clear_selection(c))),
            (concat!($class, "::sortByID"), |c| done(sort(c, c.flag(0, true), |row| row.id))),
            (concat!($class, "::sortByText"), sort_by_text),
            $($own),*
        ]
    };
}

pub(in crate::emulator::gui) const DROP_DOWN_MODELS: Models = models!("GuiDropDownCtrl");
pub(in crate::emulator::gui) const MODELS: Models = models!(
    "GuiListBoxCtrl",
    ("GuiListBoxCtrl::getItemObject", |c| id_or(row(c, c.index(0)).and_then(|row| c.vm.object(row.id as u32)), ())),
    ("GuiListBoxCtrl::getSelCount", |c| count(c.own(|list: &List| list.selection.len()))),
    ("GuiListBoxCtrl::getSelectedItems", get_selected_items),
    ("GuiListBoxCtrl::setCurSelRange", set_cur_sel_range),
    ("GuiListBoxCtrl::setMultipleSelection", |c| done(c.store(c.this, MULTIPLE, c.flag(0, true)))),
    ("GuiListBoxCtrl::setMultiSelection", |c| done(c.store(c.this, MULTIPLE, c.flag(0, true)))),
    ("GuiListBoxCtrl::getMultiSelection", |c| ok(allows_many(c)?)),
);

const MULTIPLE: &str = "allowMultipleSelections";

fn is_drop_down(call: &Call) -> bool {
    call.vm.is_a(call.this, "GuiDropDownCtrl")
}

fn allows_many(call: &Call) -> Result<bool> {
    Ok(!is_drop_down(call) && setting(call, MULTIPLE, "1")?.as_bool())
}

/// The second argument is a colour if it has several words, and otherwise the item's id or object.
fn add_item(call: &mut Call) -> Result<Value> {
    let id = if call.arg(1).as_bytes().contains(&b' ') { 0 } else { call.arg(1).as_i32() };
    count(insert(call, None, id, call.arg(0))?)
}

fn insert_item(call: &mut Call) -> Result<Value> {
    // Torque3D takes the text first, and the other engines the index.
    let (index, text) = if Toolkit::of(call) == Toolkit::Torque3d { (1, 0) } else { (0, 1) };
    done(insert(call, call.index(index), 0, call.arg(text)))
}

fn delete_item(call: &mut Call) -> Result<Value> {
    done(remove(call, call.index(0))?.map_or(Ok(false), |row| forget(call, &row)))
}

fn find_item_text(call: &mut Call) -> Result<Value> {
    let text = call.arg(0);
    let key = if call.flag(1, false) { exact_key(&text) } else { text_key(&text) };
    position(find(call, key).filter(|_| !text.is_empty()))
}

fn sort_by_text(call: &mut Call) -> Result<Value> {
    let toolkit = Toolkit::of(call);
    done(sort(call, call.flag(0, true), |row| text_order(toolkit, &row.text.as_bytes())))
}

/// Returns the indices of the selected items, in ascending order.
fn selection(call: &Call) -> Result<Paid<Vec<usize>>> {
    call.own(|list: &List| {
        let indices = list.selection.scan(call.meter())?.filter_map(|serial| list.rows.position(Key::of(serial)));
        Ok(Paid::collect(call.meter(), indices)?.map(|mut indices| {
            indices.sort_unstable();
            indices
        }))
    })
}

pub(in crate::emulator::gui) fn selected_text(call: &Call) -> Result<Option<Value>> {
    Ok(row(call, selection(call)?.first().copied()).map(|row| row.text))
}

/// If several items are selected, each index is followed by a space.
fn get_selected_items(call: &mut Call) -> Result<Value> {
    let (indices, mut text) = (selection(call)?, Paid::<String>::default());
    if indices.len() < 2 {
        return position(indices.first().copied());
    }
    indices.iter().try_for_each(|index| text.push_str(call.meter(), &format!("{index} ")))?;
    ok(&*text)
}

/// Takes an item out of the selection, and returns whether it was in it.
fn forget(call: &Call, row: &Row) -> Result<bool> {
    Ok(call.change_own(|list: &mut List| list.selection.remove(call.meter(), Key::of(row.serial)))??.is_some())
}

/// Empties the selection, and returns whether there was one.
fn forget_all(call: &Call) -> Result<bool> {
    call.change_own(|list: &mut List| std::mem::take(&mut list.selection).len() > 0)
}

fn clear_selection(call: &mut Call) -> Result<()> {
    if forget_all(call)? { notify(call, "onClearSelection", &[]) } else { Ok(()) }
}

fn is_selected(call: &Call, row: &Row) -> bool {
    call.own(|list: &List| list.selection.find(Key::of(row.serial)).is_some())
}

/// Adds an item to the selection. Nothing happens if it is selected already.
fn select(call: &mut Call, index: Option<usize>) -> Result<()> {
    let Some(item) = row(call, index).filter(|item| !is_selected(call, item)) else { return Ok(()) };
    if !allows_many(call)? {
        clear_selection(call)?;
    }
    // `onClearSelection` may have deleted or selected the item.
    let key = Key::of(item.serial);
    let Some(index) = find(call, key).filter(|_| !is_selected(call, &item)) else { return Ok(()) };
    call.change_own(|list: &mut List| list.selection.push(item.serial, &[key]))?;
    notify(call, "onSelect", &[count(index)?, item.text])?;
    if is_drop_down(call) { run_command(call, "command").map(drop) } else { Ok(()) }
}

fn unselect(call: &mut Call) -> Result<()> {
    match row(call, call.index(0)) {
        Some(item) if forget(call, &item)? => notify(call, "onUnSelect", &[call.arg(0).as_i32().into(), item.text]),
        _ => Ok(()),
    }
}

fn set_cur_sel(call: &mut Call) -> Result<Value> {
    if call.arg(0).as_i32() == -1 { done(forget_all(call)) } else { done(select(call, call.index(0))) }
}

fn set_cur_sel_range(call: &mut Call) -> Result<Value> {
    let ends = [0, 1].map(|end| if end < call.args.len() { call.index(end).unwrap_or(0) } else { usize::MAX });
    for index in ends[0].min(ends[1])..=ends[0].max(ends[1]).min(len(call)) {
        spend(call.meter(), 4, 0)?;
        select(call, Some(index))?;
    }
    ok(())
}

/// Clicks the item with a text, which then is the only selected one. Returns whether there is such an item.
pub(in crate::emulator::gui) fn choose(call: &mut Call, text: &Value) -> Result<bool> {
    let index = find(call, text_key(text));
    if !row(call, index).is_some_and(|row| row.is_active) {
        return Ok(false);
    }
    if selection(call)?.first().copied() != index {
        clear_selection(call)?;
    }
    select(call, index)?;
    if !is_drop_down(call) {
        notify(call, "onMouseUp", &[position(index)?, 1.into()])?;
        run_command(call, "command")?;
    }
    Ok(true)
}

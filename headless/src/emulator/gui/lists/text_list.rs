//! Models text lists, whose rows have an id and columns that tabs separate. The selection is an index, so it stays in
//! place when rows are sorted or inserted.

use tscript::{Result, Value};

use super::{List, clear, current, edit, find, id_of, insert, len, position, remove, row, set_active, set_current};
use super::{Row, announce_once, sort, text_key, text_of, text_order, with_id};
use crate::emulator::call::{count, ok};
use crate::emulator::gui::control::{done, notify, run_command};
use crate::emulator::gui::{Toolkit, focus};
use crate::emulator::{Call, Models};

pub(in crate::emulator::gui) const MODELS: Models = &[
    ("GuiTextListCtrl::addRow", |c| {
        count(insert(c, c.index(2).filter(|_| c.args.len() > 2), c.arg(0).as_i32(), c.arg(1))?)
    }),
    ("GuiTextListCtrl::setRowById", |c| match with_id(c) {
        None => done(insert(c, None, c.arg(0).as_i32(), c.arg(1))),
        index => done(edit(c, index, |row| row.text = c.arg(1))),
    }),
    ("GuiTextListCtrl::removeRow", |c| remove_row(c, c.index(0))),
    ("GuiTextListCtrl::removeRowById", |c| remove_row(c, with_id(c))),
    ("GuiTextListCtrl::clear", clear),
    ("GuiTextListCtrl::rowCount", |c| count(len(c))),
    ("GuiTextListCtrl::getRowId", |c| id_of(c, c.index(0), -1)),
    ("GuiTextListCtrl::getRowNumById", |c| position(with_id(c))),
    ("GuiTextListCtrl::getRowText", |c| ok(text_of(c, c.index(0)))),
    ("GuiTextListCtrl::getRowTextById", |c| ok(text_of(c, with_id(c)))),
    ("GuiTextListCtrl::findTextIndex", |c| position(find(c, text_key(&c.arg(0))))),
    ("GuiTextListCtrl::getSelectedId", |c| id_of(c, current(c), -1)),
    ("GuiTextListCtrl::getSelectedRow", |c| position(current(c))),
    ("GuiTextListCtrl::setSelectedById", |c| done(select(c, with_id(c)))),
    ("GuiTextListCtrl::setSelectedRow", |c| done(select(c, c.index(0)))),
    ("GuiTextListCtrl::clearSelection", |c| done(set_current(c, None))),
    ("GuiTextListCtrl::isRowActive", |c| ok(row(c, with_id(c)).is_some_and(|row| row.is_active))),
    ("GuiTextListCtrl::setRowActive", |c| {
        if !c.flag(1, true) && with_id(c) == current(c) {
            set_current(c, None)?;
        }
        done(set_active(c, with_id(c), c.flag(1, true)))
    }),
    ("GuiTextListCtrl::sort", |c| {
        let (toolkit, column) = (Toolkit::of(c), c.index(0));
        done(sort(c, c.flag(1, true), |row| text_order(toolkit, from_column(&row.text.as_bytes(), column))))
    }),
    ("GuiTextListCtrl::sortNumerical", |c| {
        let column = c.index(0);
        done(sort(c, c.flag(1, true), |row| number_order(from_column(&row.text.as_bytes(), column))))
    }),
];

/// Returns a row's text from a column on. Later columns therefore decide between equal ones.
fn from_column(text: &[u8], column: Option<usize>) -> &[u8] {
    column.and_then(|column| text.splitn(column + 1, |byte| *byte == b'\t').nth(column)).unwrap_or_default()
}

/// Returns an integer that sorts as the number at the start of a text does.
fn number_order(text: &[u8]) -> i64 {
    let number = Value::from(text).as_f32();
    i64::from(number.abs().to_bits()) * if number < 0.0 { -1 } else { 1 }
}

/// Removing any row clears the selection.
fn remove_row(call: &mut Call, index: Option<usize>) -> Result<Value> {
    if remove(call, index)?.is_some() { done(set_current(call, None)) } else { ok(()) }
}

/// Selects a row if it exists and is active, even if it is selected already. Returns whether it did.
fn select(call: &mut Call, index: Option<usize>) -> Result<bool> {
    let Some(row) = row(call, index).filter(|row| row.is_active) else { return Ok(false) };
    set_current(call, index)?;
    announce_once(call, |call| {
        notify(call, "onSelect", &[row.id.into(), row.text])?;
        run_command(call, "command").map(drop)
    })?;
    Ok(true)
}

pub(in crate::emulator::gui) fn selected_text(call: &Call) -> Value {
    text_of(call, current(call))
}

pub(in crate::emulator::gui) fn select_text(call: &mut Call, text: &Value) -> Result<()> {
    match find(call, text_key(text)) {
        None => set_current(call, None),
        index => select(call, index).map(drop),
    }
}

/// Clicks the row that has a text, as a whole or in one of its columns. Returns whether there is one.
pub(in crate::emulator::gui) fn choose(call: &mut Call, text: &Value) -> Result<bool> {
    let wanted = text.as_bytes();
    let has_column =
        |row: &Row| row.text.as_bytes().split(|byte| *byte == b'\t').any(|own| own.eq_ignore_ascii_case(&wanted));
    let index = match find(call, text_key(text)) {
        None => call.own(|list: &List| list.rows.scan(call.meter()).map(|mut rows| rows.position(has_column)))?,
        index => index,
    };
    focus::take(call)?;
    select(call, index)
}

//! Models lists and menus. A game fills a list, selects a row, and continues in the list's `onSelect` callback.

use tscript::{Result, Value};

use crate::emulator::call::{count, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

/// Menus and text lists identify a row by the id that it was added with. List boxes and drop-downs use its index.
pub(super) const MODELS: Models = &[
    ("GuiPopUpMenuCtrl::add", |c| add(c, c.arg(1).as_i32(), c.arg(0))),
    ("GuiPopUpMenuCtrl::clear", clear),
    ("GuiPopUpMenuCtrl::size", length),
    ("GuiPopUpMenuCtrl::findText", |c| id_of(c, with_text(c), -1)),
    ("GuiPopUpMenuCtrl::getSelected", |c| id_of(c, selected(c), 0)),
    ("GuiPopUpMenuCtrl::getText", |c| text_of(c, selected(c))),
    ("GuiPopUpMenuCtrl::getTextById", |c| text_of(c, with_id(c))),
    ("GuiPopUpMenuCtrl::setSelected", |c| select(c, with_id(c), c.flag(1, true))),
    ("GuiPopUpMenuCtrl::setFirstSelected", |c| select(c, Some(0), c.flag(0, true))),
    ("GuiTextListCtrl::addRow", |c| add(c, c.arg(0).as_i32(), c.arg(1))),
    ("GuiTextListCtrl::clear", clear),
    ("GuiTextListCtrl::rowCount", length),
    ("GuiTextListCtrl::getRowId", |c| id_of(c, c.index(0), -1)),
    ("GuiTextListCtrl::getRowNumById", |c| position(with_id(c))),
    ("GuiTextListCtrl::getRowText", |c| text_of(c, c.index(0))),
    ("GuiTextListCtrl::getRowTextById", |c| text_of(c, with_id(c))),
    ("GuiTextListCtrl::getSelectedId", |c| id_of(c, selected(c), -1)),
    ("GuiTextListCtrl::removeRow", |c| remove(c, c.index(0))),
    ("GuiTextListCtrl::removeRowById", |c| remove(c, with_id(c))),
    ("GuiTextListCtrl::setSelectedById", |c| select(c, with_id(c), true)),
    ("GuiTextListCtrl::setSelectedRow", |c| select(c, c.index(0), true)),
    ("GuiListBoxCtrl::addItem", add_item),
    ("GuiListBoxCtrl::clearItems", clear),
    ("GuiListBoxCtrl::deleteItem", |c| remove(c, c.index(0))),
    ("GuiListBoxCtrl::findItemText", |c| position(with_text(c))),
    ("GuiListBoxCtrl::getItemCount", length),
    ("GuiListBoxCtrl::getItemText", |c| text_of(c, c.index(0))),
    ("GuiListBoxCtrl::getSelectedItem", |c| position(selected(c))),
    ("GuiListBoxCtrl::setCurSel", |c| select(c, c.index(0), true)),
    ("GuiListBoxCtrl::setSelected", |c| select(c, c.index(0), true)),
    ("GuiDropDownCtrl::addItem", add_item),
    ("GuiDropDownCtrl::clearItems", clear),
    ("GuiDropDownCtrl::deleteItem", |c| remove(c, c.index(0))),
    ("GuiDropDownCtrl::findItemText", |c| position(with_text(c))),
    ("GuiDropDownCtrl::getItemCount", length),
    ("GuiDropDownCtrl::getItemText", |c| text_of(c, c.index(0))),
    ("GuiDropDownCtrl::getSelectedItem", |c| position(selected(c))),
    ("GuiDropDownCtrl::setCurSel", |c| select(c, c.index(0), true)),
    ("GuiDropDownCtrl::setSelected", |c| select(c, c.index(0), true)),
];

#[derive(Default)]
struct List {
    rows: IndexedList<Row>,
    selected: Option<usize>,
}

#[derive(Clone)]
struct Row {
    id: i32,
    text: Value,
}

heap_size!(List { rows, selected }, Row { id, text });

fn text_key(text: &Value) -> Key {
    Key::text("text", text.as_bytes())
}

fn add(call: &mut Call, id: i32, text: Value) -> Result<Value> {
    let keys = [Key::of(id), text_key(&text)];
    count(call.change_own(|list: &mut List| {
        list.rows.push(Row { id, text }, &keys);
        list.rows.len() - 1
    })?)
}

fn add_item(call: &mut Call) -> Result<Value> {
    let position = length(call)?.as_i32();
    add(call, position, call.arg(0))
}

fn remove(call: &mut Call, index: Option<usize>) -> Result<Value> {
    call.change_own(|list: &mut List| {
        if let Some(index) = index.filter(|index| *index < list.rows.len()) {
            list.rows.remove_at(call.meter(), index)?;
            list.selected = None;
        }
        ok(())
    })?
}

fn clear(call: &mut Call) -> Result<Value> {
    call.take::<List>(call.this);
    ok(())
}

fn length(call: &mut Call) -> Result<Value> {
    count(call.own(|list: &List| list.rows.len()))
}

fn selected(call: &Call) -> Option<usize> {
    call.own(|list: &List| list.selected)
}

fn with_id(call: &Call) -> Option<usize> {
    call.own(|list: &List| list.rows.position(Key::of(call.arg(0).as_i32())))
}

fn with_text(call: &Call) -> Option<usize> {
    call.own(|list: &List| list.rows.position(text_key(&call.arg(0))))
}

fn row(call: &Call, index: Option<usize>) -> Option<Row> {
    call.own(|list: &List| list.rows.get(index?).cloned())
}

fn position(index: Option<usize>) -> Result<Value> {
    index.map_or(ok(-1), count)
}

fn id_of(call: &Call, index: Option<usize>, none: i32) -> Result<Value> {
    ok(row(call, index).map_or(none, |row| row.id))
}

fn text_of(call: &Call, index: Option<usize>) -> Result<Value> {
    row(call, index).map_or(ok(()), |row| ok(row.text))
}

fn select(call: &mut Call, index: Option<usize>, notify: bool) -> Result<Value> {
    let Some(row) = row(call, index) else {
        return ok(());
    };
    // `onSelect` runs only if the selection changes. Otherwise a callback that selects its own row would never end.
    let change = |list: &mut List| std::mem::replace(&mut list.selected, index) != index;
    if call.change_own(change)? && notify {
        call.callback(call.this, "onSelect", &[row.id.into(), row.text])?;
    }
    ok(())
}

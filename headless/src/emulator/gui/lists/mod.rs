//! The rows that text lists, pop-up menus and list boxes share. A game fills a list, selects a row, and continues in the
//! list's `onSelect` callback.

pub(super) mod list_box;
pub(super) mod menu;
pub(super) mod text_list;

use tscript::{Result, Value};

use super::Toolkit;
use crate::emulator::Call;
use crate::emulator::call::{count, ok};
use crate::emulator::indexed_list::{IndexedList, Key};
use crate::paid::{HeapSize, Paid, heap_size, spend};

/// The steps for indexing one row.
const ROW_STEPS: usize = 3;

#[derive(Default)]
struct List {
    rows: IndexedList<Row>,
    /// The index of the selected row of a text list or a menu.
    current: Option<usize>,
    /// The index of the row whose selection the script is being told of.
    announced: Option<usize>,
    /// The serial numbers of the selected rows of a list box.
    selection: IndexedList<usize>,
    made: usize,
    /// The id that a menu gives to an entry that is added without one.
    next_id: i32,
}

#[derive(Clone)]
struct Row {
    /// A number that stays with the row when it moves.
    serial: usize,
    id: i32,
    text: Value,
    is_active: bool,
}

heap_size!(List { rows, current, announced, selection, made, next_id }, Row { serial, id, text, is_active });

impl List {
    fn push(&mut self, row: Row) {
        let keys = [Key::of(row.serial), id_key(row.id), text_key(&row.text), exact_key(&row.text)];
        self.rows.push(row, &keys);
    }
}

fn id_key(id: i32) -> Key {
    Key::of(("id", id))
}

fn text_key(text: &Value) -> Key {
    Key::text("text", text.as_bytes())
}

/// Returns the key of a text in which letter case matters.
fn exact_key(text: &Value) -> Key {
    Key::of(("exact", text.as_bytes()))
}

fn len(call: &Call) -> usize {
    call.own(|list: &List| list.rows.len())
}

fn find(call: &Call, key: Key) -> Option<usize> {
    call.own(|list: &List| list.rows.position(key))
}

/// Finds the row whose id is the first argument.
fn with_id(call: &Call) -> Option<usize> {
    find(call, id_key(call.arg(0).as_i32()))
}

fn row(call: &Call, index: Option<usize>) -> Option<Row> {
    call.own(|list: &List| list.rows.get(index?).cloned())
}

fn current(call: &Call) -> Option<usize> {
    call.own(|list: &List| list.current)
}

fn set_current(call: &Call, index: Option<usize>) -> Result<()> {
    call.change_own(|list: &mut List| list.current = index)
}

/// Tells the script of the current row, unless that is under way. A callback that selects its own row would otherwise
/// never end.
fn announce_once(call: &mut Call, announce: impl FnOnce(&mut Call) -> Result<()>) -> Result<()> {
    let index = current(call);
    let outer = call.change_own(|list: &mut List| std::mem::replace(&mut list.announced, index))?;
    let outcome = if index.is_some() && outer == index { Ok(()) } else { announce(call) };
    call.change_own(|list: &mut List| list.announced = outer)?;
    outcome
}

fn position(index: Option<usize>) -> Result<Value> {
    index.map_or(ok(-1), count)
}

fn id_of(call: &Call, index: Option<usize>, none: i32) -> Result<Value> {
    ok(row(call, index).map_or(none, |row| row.id))
}

fn text_of(call: &Call, index: Option<usize>) -> Value {
    row(call, index).map_or_else(|| ().into(), |row| row.text)
}

fn clear(call: &mut Call) -> Result<Value> {
    call.take::<List>(call.this);
    ok(())
}

/// Adds a row before the one at `index`, or else at the end. Returns how many rows there were.
fn insert(call: &Call, index: Option<usize>, id: i32, text: Value) -> Result<usize> {
    spend(call.meter(), ROW_STEPS, 2 * text.as_bytes().len())?;
    let before = len(call);
    call.change_own(|list: &mut List| {
        list.made += 1;
        list.push(Row { serial: list.made, id, text, is_active: true });
    })?;
    if let Some(index) = index.filter(|index| *index < before) {
        rearrange(call, |rows| rows.get_mut(index..).unwrap_or_default().rotate_right(1))?;
    }
    Ok(before)
}

fn remove(call: &Call, index: Option<usize>) -> Result<Option<Row>> {
    let Some(index) = index else { return Ok(None) };
    call.change_own(|list: &mut List| list.rows.remove_at(call.meter(), index))?
}

/// Changes the order, the ids or the texts of the rows, and indexes them again.
fn rearrange(call: &Call, change: impl FnOnce(&mut [Row])) -> Result<()> {
    spend(call.meter(), ROW_STEPS * len(call), 0)?;
    let rows = call.own(|list: &List| list.rows.copied(call.meter()))?;
    call.change_own(|list: &mut List| {
        list.rows = IndexedList::default();
        rows.map(|mut rows| {
            change(&mut rows);
            rows.into_iter().for_each(|row| list.push(row));
        });
    })
}

fn edit(call: &Call, index: Option<usize>, change: impl FnOnce(&mut Row)) -> Result<()> {
    index.map_or(Ok(()), |index| rearrange(call, |rows| rows.get_mut(index).map_or((), change)))
}

fn set_active(call: &Call, index: Option<usize>, is_active: bool) -> Result<()> {
    let Some(Row { serial, .. }) = row(call, index) else { return Ok(()) };
    call.change_own(|list: &mut List| _ = list.rows.update(Key::of(serial), |row| row.is_active = is_active))
}

/// Sorts the rows by a key that takes at most a few times the memory of their text. Equal rows keep their order.
fn sort<K: Ord>(call: &Call, is_ascending: bool, key: impl Fn(&Row) -> K) -> Result<()> {
    let bytes = call.own(|list: &List| list.rows.heap_bytes());
    let _keys = Paid::new(call.meter(), 4 * bytes, || ())?;
    spend(call.meter(), len(call), 0)?;
    rearrange(call, |rows| match is_ascending {
        true => rows.sort_by_cached_key(key),
        false => rows.sort_by_cached_key(|row| std::cmp::Reverse(key(row))),
    })
}

/// Returns a key that sorts texts without regard to case. Torque3D also ignores spaces, and sorts `a9` before `a10`.
fn text_order(toolkit: Toolkit, text: &[u8]) -> Vec<u8> {
    if toolkit != Toolkit::Torque3d {
        return text.to_ascii_lowercase();
    }
    let mut key = Vec::new();
    for run in text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        match run.first() {
            // A number is ordered by its length first, unless it starts with a zero.
            Some(b'1'..=b'9') => key.extend([b'1'].iter().chain(&(run.len() as u32).to_be_bytes()).chain(run)),
            _ => key.extend(run.iter().filter(|byte| !byte.is_ascii_whitespace()).map(u8::to_ascii_uppercase)),
        }
    }
    key
}

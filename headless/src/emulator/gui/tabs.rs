//! Models tab books, which show one of their pages at a time.

use tscript::{NewObject, Object, Result, Value};

use super::control::{self, done, notify};
use super::{Toolkit, flags, tree, values};
use crate::emulator::call::{count, ok};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("GuiTabBookCtrl::selectPage", |c| done(c.index(0).map_or(Ok(()), |index| select(c, index)))),
    ("GuiTabBookCtrl::selectPageName", |c| done(select_title(c, &c.arg(0)))),
    ("GuiTabBookCtrl::getSelectedPage", |c| {
        update(c)?;
        selected(c)?.map_or(ok(-1), count)
    }),
    ("GuiTabBookCtrl::addPage", |c| {
        let page = c.vm.create(NewObject::new("GuiTabPageCtrl").field("text", c.arg(0)))?;
        done(tree::add(c, page))
    }),
    ("GuiTabPageCtrl::select", |c| {
        let Some(book) = c.vm.group(c.this).filter(|book| c.vm.is_a(*book, "GuiTabBookCtrl")) else { return ok(()) };
        let (page, book) = (c.this, &mut c.on(book));
        done(pages(book)?.iter().position(|other| *other == page).map_or(Ok(()), |index| select(book, index)))
    }),
];

/// The interpreter adds the pages of a declaration itself, and this callback is how the book hears of them.
pub(super) const UNLISTED: Models = &[("GuiTabBookCtrl::onObjectAdded", |c| done(update(c)))];

#[derive(Default)]
struct Book {
    page: Option<Object>,
    index: usize,
    /// How many pages the book had when it was last updated.
    pages: usize,
    has_woken: bool,
}
heap_size!(Book { page, index, pages, has_woken });

fn pages(call: &Call) -> Result<Paid<Vec<Object>>> {
    let children = call.members(call.this)?;
    Paid::collect(call.meter(), children.iter().copied().filter(|child| call.vm.is_a(*child, "GuiTabPageCtrl")))
}

fn selected(call: &Call) -> Result<Option<usize>> {
    let shown = call.own(|book: &Book| book.page);
    Ok(pages(call)?.iter().position(|page| Some(*page) == shown))
}

/// Reacts to pages that have been added or removed, if the control is a book. Torque3D turns to a new page.
pub(super) fn update(call: &mut Call) -> Result<()> {
    if !call.vm.is_a(call.this, "GuiTabBookCtrl") {
        return Ok(());
    }
    let now = pages(call)?.len();
    let (before, index) = call.change_own(|book: &mut Book| (std::mem::replace(&mut book.pages, now), book.index))?;
    match now {
        _ if now == before => Ok(()),
        0 => control::mirror(call, "selectedPage", -1),
        _ if now > before && Toolkit::of(call) == Toolkit::Torque3d => show(call, now - 1),
        _ => show(call, index),
    }
}

/// Returns whether the control is a page of a book that has never been awake. Such a page wakes even if it is hidden.
pub(super) fn is_in_new_book(call: &Call) -> bool {
    let book = call.vm.group(call.this).filter(|book| call.vm.is_a(*book, "GuiTabBookCtrl"));
    book.is_some_and(|book| !call.read(book, |book: &Book| book.has_woken))
}

/// The first time that a book wakes, it turns to its `defaultPage`.
pub(super) fn woken(call: &mut Call) -> Result<()> {
    if call.change_own(|book: &mut Book| std::mem::replace(&mut book.has_woken, true))? {
        return Ok(());
    }
    update(call)?;
    let pages = pages(call)?;
    let default = usize::try_from(control::setting(call, "defaultPage", "-1")?.as_i32()).ok();
    default.filter(|index| *index < pages.len()).map_or(Ok(()), |index| show(call, index))
}

fn select(call: &mut Call, index: usize) -> Result<()> {
    update(call)?;
    show(call, index)
}

/// Turns to the page with a title, and returns whether there is one.
pub(super) fn select_title(call: &mut Call, title: &Value) -> Result<bool> {
    for (index, &page) in pages(call)?.iter().enumerate() {
        let own = values::text(&call.on(page))?;
        spend(call.meter(), 1, own.as_bytes().len())?;
        if own.as_bytes().eq_ignore_ascii_case(&title.as_bytes()) {
            return select(call, index).map(|()| true);
        }
    }
    Ok(false)
}

/// Shows the page at an index, or the last one, and hides the others.
fn show(call: &mut Call, index: usize) -> Result<()> {
    let pages = pages(call)?;
    let index = index.min(pages.len().saturating_sub(1));
    let Some(&shown) = pages.get(index) else { return Ok(()) };
    let turn = |book: &mut Book| (book.page.replace(shown), std::mem::replace(&mut book.index, index));
    if call.change_own(turn)? == (Some(shown), index) {
        return Ok(());
    }
    control::mirror(call, "selectedPage", count(index)?)?;
    for &page in pages.iter() {
        spend(call.meter(), 4, 0)?;
        flags::set_visible(&mut call.on(page), page == shown)?;
        if page == shown {
            let title = values::text(&call.on(page))?;
            notify(call, "onTabSelected", &[title, count(index)?])?;
        }
    }
    Ok(())
}

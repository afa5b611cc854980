//! Models the canvas. Its first child is its content, and the others are dialogs, in the order of their layers.

use tscript::{NewObject, Object, Result, Value};

use super::control::{self, Control, done};
use super::{Toolkit, focus, geometry, tree};
use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models};
use crate::paid::heap_size;

pub(super) const MODELS: Models = &[
    ("createCanvas", create),
    ("createEffectCanvas", create),
    ("GuiCanvas::setContent", set_content),
    ("GuiCanvas::getContent", |c| id_or(c.members(c.this)?.first().copied(), -1)),
    ("GuiCanvas::pushDialog", push_dialog),
    ("GuiCanvas::popDialog", |c| match control::argument(c, 0) {
        Some(dialog) => pop(c, dialog),
        // Torque3D cannot tell a name that it does not know from no argument.
        None if c.args.is_empty() || Toolkit::of(c) == Toolkit::Torque3d => pop_layer(c, 0),
        None => ok(()),
    }),
    ("GuiCanvas::popLayer", |c| pop_layer(c, c.arg(0).as_i32())),
    ("GuiCanvas::cursorOn", |c| done(c.change_own(|cursor: &mut Cursor| cursor.is_off = false))),
    ("GuiCanvas::cursorOff", |c| done(c.change_own(|cursor: &mut Cursor| cursor.is_off = true))),
    ("GuiCanvas::isCursorOn", |c| ok(!c.own(|cursor: &Cursor| cursor.is_off))),
    ("GuiCanvas::showCursor", |c| done(c.change_own(|cursor: &mut Cursor| cursor.is_hidden = false))),
    ("GuiCanvas::hideCursor", |c| done(c.change_own(|cursor: &mut Cursor| cursor.is_hidden = true))),
    ("GuiCanvas::isCursorShown", |c| ok(!c.own(|cursor: &Cursor| cursor.is_hidden))),
];

#[derive(Default)]
struct Cursor {
    is_off: bool,
    is_hidden: bool,
}
heap_size!(Cursor { is_off, is_hidden });

fn create(call: &mut Call) -> Result<Value> {
    if call.vm.find("Canvas").is_none() {
        call.vm.create(NewObject::new("GuiCanvas").name("Canvas"))?;
    }
    ok(true)
}

fn layer(call: &Call, dialog: Object) -> i32 {
    call.read(dialog, |control: &Control| control.layer)
}

fn is_shown(call: &Call, control: Object) -> bool {
    call.vm.group(control) == Some(call.this)
}

fn set_content(call: &mut Call) -> Result<Value> {
    let Some(new) = control::argument(call, 0) else {
        return call.fail(&format!("there is no control `{}` to show", call.quoted(0)?));
    };
    let old = call.members(call.this)?.first().copied();
    if old == Some(new) && Toolkit::of(call) == Toolkit::Torque2d {
        return ok(());
    }
    if let Some(old) = old {
        call.callback(old, "onUnsetContent", &[new.into()])?;
    }
    // The engines remove every child, but pass over the one after the new content or after a dialog above layer 0.
    let mut is_spared = false;
    for &shown in call.members(call.this)?.iter() {
        if is_shown(call, shown) && !std::mem::take(&mut is_spared) {
            is_spared = shown == new || layer(call, shown) != 0;
            put_away(call, shown)?;
        }
    }
    tree::add(call, new)?;
    tree::inherited(call, "SimSet::bringToFront", &[new.into()])?;
    done(call.callback(new, "onSetContent", &[id_or(old, 0)?]))
}

fn push_dialog(call: &mut Call) -> Result<Value> {
    let Some(dialog) = control::argument(call, 0) else {
        return call.fail(&format!("there is no dialog `{}` to push", call.quoted(0)?));
    };
    if call.flag(2, false) {
        let [x, y] = geometry::pair(call, "extent")?;
        geometry::set_center(&mut call.on(dialog), [x / 2, y / 2])?;
    }
    let own_layer = call.arg(1).as_i32();
    call.change(dialog, |control: &mut Control| control.layer = own_layer)?;
    tree::add(call, dialog)?;
    if let Some(above) = call.members(call.this)?.iter().find(|other| layer(call, **other) > own_layer) {
        tree::inherited(call, "SimSet::reorderChild", &[dialog.into(), (*above).into()])?;
    }
    call.callback(dialog, "onDialogPush", &[])?;
    let stop = focus::first_tab_stop(&mut call.on(dialog))?;
    done(stop.map_or(Ok(()), |stop| focus::take(&mut call.on(stop))))
}

/// Pops the top child of a layer, or else the content.
fn pop_layer(call: &mut Call, wanted: i32) -> Result<Value> {
    let shown = call.members(call.this)?;
    let top = shown.iter().rfind(|dialog| layer(call, **dialog) == wanted).or(shown.first());
    top.map_or(ok(()), |top| pop(call, *top))
}

fn pop(call: &mut Call, dialog: Object) -> Result<Value> {
    if !is_shown(call, dialog) {
        return ok(());
    }
    call.callback(dialog, "onDialogPop", &[])?;
    put_away(call, dialog)?;
    let responder = call.members(call.this)?.pop().and_then(|top| focus::responder(&call.on(top)));
    done(responder.map_or(Ok(()), |responder| focus::take(&mut call.on(responder))))
}

/// Puts a child of the canvas to sleep, and moves it back to `GuiGroup`.
fn put_away(call: &mut Call, control: Object) -> Result<()> {
    tree::leave(&mut call.on(control))?;
    match call.find("GuiGroup", "SimGroup") {
        _ if !is_shown(call, control) => Ok(()),
        Some(group) => call.vm.add(group, control),
        None => tree::inherited(call, "SimSet::remove", &[control.into()]),
    }
}

//! Models the canvas. Games do much of their work in `onWake`, which runs when a screen is shown on the canvas.

use tscript::{Object, Result, Value};

use crate::emulator::call::{id_or, ok};
use crate::emulator::{Call, Models};
use crate::paid::{Paid, heap_size, spend};

pub(super) const MODELS: Models = &[
    ("createCanvas", |c| {
        if c.vm.find("Canvas").is_none() {
            c.vm.create(tscript::NewObject::new("GuiCanvas").name("Canvas"))?;
        }
        ok(true)
    }),
    ("GuiCanvas::setContent", set_content),
    ("GuiCanvas::getContent", |c| id_or(content(c), -1)),
    ("GuiCanvas::pushDialog", |c| match c.object(0) {
        Some(dialog) => show(c, dialog).and_then(|()| c.callback(dialog, "onDialogPush", &[])),
        None => c.fail(&format!("there is no dialog `{}` to push", c.text(0)?)),
    }),
    ("GuiCanvas::popDialog", pop_dialog),
    ("GuiControl::isAwake", |c| ok(canvas(c, c.this)?.is_some() && c.own(|awake: &Awake| awake.0))),
    ("GuiControl::getRoot", |c| id_or(canvas(c, c.this)?, 0)),
    ("GuiControl::getParent", |c| id_or(c.vm.group(c.this).filter(|group| c.vm.is_a(*group, "GuiControl")), 0)),
    ("GuiControl::resize", |c| {
        c.vm.set_field(c.this, "position", format!("{} {}", c.text(0)?, c.text(1)?))?;
        c.vm.set_field(c.this, "extent", format!("{} {}", c.text(2)?, c.text(3)?))?;
        ok(())
    }),
];

#[derive(Default)]
struct Content(Option<Object>);

#[derive(Default)]
struct Awake(bool);

heap_size!(Content(_), Awake(_));

fn content(call: &Call) -> Option<Object> {
    let content = call.own(|content: &Content| content.0);
    content.filter(|control| call.vm.group(*control) == Some(call.this))
}

fn canvas(call: &Call, control: Object) -> Result<Option<Object>> {
    let above = std::iter::successors(Some(control), |control| call.vm.group(*control));
    for control in above.take_while(|control| call.vm.is_a(*control, "GuiControl")) {
        spend(call.meter(), 1, 0)?;
        if call.vm.is_a(control, "GuiCanvas") {
            return Ok(Some(control));
        }
    }
    Ok(None)
}

fn set_content(call: &mut Call) -> Result<Value> {
    let Some(new) = call.object(0) else {
        return call.fail(&format!("there is no control `{}` to show", call.text(0)?));
    };
    let old = content(call);
    if let Some(old) = old {
        call.callback(old, "onUnsetContent", &[new.into()])?;
    }
    call.change_own(|content: &mut Content| content.0 = Some(new))?;
    for &shown in call.members(call.this)?.iter() {
        if shown != new {
            hide(call, shown)?;
        }
    }
    show(call, new)?;
    call.callback(new, "onSetContent", &[id_or(old, 0)?])
}

fn pop_dialog(call: &mut Call) -> Result<Value> {
    let dialog = match call.args {
        [] => call.members(call.this)?.pop().filter(|top| Some(*top) != content(call)),
        _ => call.object(0).filter(|dialog| call.vm.group(*dialog) == Some(call.this)),
    };
    if let Some(dialog) = dialog {
        call.callback(dialog, "onDialogPop", &[])?;
        hide(call, dialog)?;
    }
    ok(())
}

fn show(call: &mut Call, control: Object) -> Result<()> {
    if call.vm.exists(control) && call.vm.exists(call.this) && control != call.this {
        call.vm.add(call.this, control)?;
    }
    set_awake(call, control, true)
}

fn hide(call: &mut Call, control: Object) -> Result<()> {
    set_awake(call, control, false)?;
    match call.vm.find("GuiGroup") {
        Some(group) if call.vm.exists(control) => call.vm.add(group, control),
        _ => Ok(()),
    }
}

/// Wakes a control and its descendants, or puts them to sleep. Children come before their parent.
fn set_awake(call: &mut Call, control: Object, awake: bool) -> Result<()> {
    let (mut pending, mut controls) = (Paid::collect(call.meter(), [control])?, Paid::<Vec<_>>::default());
    while let Some(control) = pending.pop() {
        controls.push(call.meter(), control)?;
        for &child in call.members(control)?.iter().filter(|child| call.vm.is_a(**child, "GuiControl")) {
            pending.push(call.meter(), child)?;
        }
    }
    for &control in controls.iter().rev() {
        let change = |state: &mut Awake| std::mem::replace(&mut state.0, awake) != awake;
        if call.vm.exists(control) && call.change(control, change)? {
            crate::emulator::delays::set_awake(&mut call.on(control), awake)?;
            call.callback(control, if awake { "onWake" } else { "onSleep" }, &[])?;
        }
    }
    Ok(())
}

//! Models whether a control is visible and active, and which profile it has.

use tscript::{Object, Result};

use super::control::{self, Control, done, mirror, notify};
use super::{Toolkit, focus, stack, tree};
use crate::emulator::call::ok;
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("GuiControl::isVisible", |c| ok(is_visible(c))),
    ("GuiControl::setVisible", |c| done(set_visible(c, c.flag(0, true)))),
    ("GuiControl::isActive", |c| ok(is_active(c))),
    ("GuiControl::setActive", |c| done(set_active(c, c.flag(0, true)))),
    ("GuiControl::setProfile", |c| match c.object_of(0, "GuiControlProfile") {
        Some(profile) => done(c.vm.set_field(c.this, "profile", control::name_or_id(c, profile)?)),
        None => done(c.fail(&format!("there is no profile `{}`", c.quoted(0)?))),
    }),
];

pub(super) const UNLISTED: Models = &[("GuiControl::setHidden", |c| done(set_visible(c, !c.flag(0, true))))];

pub(super) fn added(call: &mut Call) -> Result<()> {
    if call.vm.field(call.this, "visible").is_empty() {
        call.store(call.this, "visible", true)?;
    }
    let is_inactive = control::has_field(call, "active")? && !control::setting(call, "active", "1")?.as_bool();
    call.change_own(|control: &mut Control| control.is_inactive = is_inactive)?;
    if Toolkit::of(call) == Toolkit::Torque3d { choose_profile(call) } else { Ok(()) }
}

/// The older engines only choose a profile when a control wakes.
pub(super) fn waking(call: &mut Call) -> Result<()> {
    if call.own(|control: &Control| control.profile.is_none()) { choose_profile(call) } else { Ok(()) }
}

fn find_profile(call: &Call, name: &str) -> Option<Object> {
    call.find(name, "GuiControlProfile")
}

/// Takes the declared profile, or else the one named after the control's class, or else the default one.
fn choose_profile(call: &mut Call) -> Result<()> {
    let declared = find_profile(call, &call.field(call.this, "profile")?);
    let class = call.emulator.class_of(call.vm, call.this);
    let of_class = if class.contains("Ctrl") { class.replacen("Ctrl", "Profile", 1) } else { class + "Profile" };
    let profile =
        declared.or_else(|| find_profile(call, &of_class)).or_else(|| find_profile(call, "GuiDefaultProfile"));
    if let (None, Some(profile)) = (declared, profile) {
        call.store(call.this, "profile", control::name_or_id(call, profile)?)?;
    }
    call.change_own(|control: &mut Control| control.profile = profile)
}

/// In Torque3D, an awake control sleeps and wakes again when it gets another profile.
pub(super) fn profile_written(call: &mut Call) -> Result<()> {
    let Some(new) = find_profile(call, &call.field(call.this, "profile")?) else { return Ok(()) };
    let old = call.change_own(|control: &mut Control| control.profile.replace(new))?;
    if old.is_some_and(|old| old != new) && tree::is_awake(call) && Toolkit::of(call) == Toolkit::Torque3d {
        tree::sleep(call)?;
        tree::wake(call)?;
    }
    Ok(())
}

pub(super) fn is_visible(call: &Call) -> bool {
    call.vm.field(call.this, "visible").as_bool()
}

pub(super) fn visible_written(call: &mut Call) -> Result<()> {
    if Toolkit::of(call) == Toolkit::Torque3d { set_visible(call, is_visible(call)) } else { Ok(()) }
}

/// Shows or hides the control. Hiding does not put it to sleep.
pub(super) fn set_visible(call: &mut Call, is_shown: bool) -> Result<()> {
    call.store(call.this, "visible", is_shown)?;
    call.members(call.this)?.iter().try_for_each(|child| focus::clear(&mut call.on(*child)))?;
    if Toolkit::of(call) != Toolkit::Torque3d {
        return Ok(());
    }
    stack::update_parent(call)?;
    if let Some(parent) = control::parent(call, call.this)
        && is_shown
        && is_visible(&call.on(parent))
        && tree::is_awake(&call.on(parent))
    {
        tree::wake(call)?;
    }
    notify(call, "onVisible", &[is_shown.into()])
}

pub(super) fn is_active(call: &Call) -> bool {
    !call.own(|control: &Control| control.is_inactive)
}

pub(super) fn active_written(call: &mut Call) -> Result<()> {
    set_active(call, control::setting(call, "active", "0")?.as_bool())
}

/// In Torque3D, a change is passed on to the children.
fn set_active(call: &mut Call, active: bool) -> Result<()> {
    let toolkit = Toolkit::of(call);
    let change = |call: &mut Call| {
        if toolkit == Toolkit::Torque3d && is_active(call) == active {
            return Ok(false);
        }
        call.change_own(|control: &mut Control| control.is_inactive = !active)?;
        mirror(call, "active", active)?;
        if !active {
            focus::clear(call)?;
        }
        match toolkit {
            Toolkit::Classic => {}
            Toolkit::Torque2d => notify(call, if active { "onActive" } else { "onInactive" }, &[])?,
            Toolkit::Torque3d => notify(call, "onActive", &[active.into()])?,
        }
        Ok(toolkit == Toolkit::Torque3d)
    };
    tree::walk(call, change, |_| Ok(()))
}

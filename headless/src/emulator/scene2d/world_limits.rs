//! Torque Game Builder's world limits: a rectangle that a moving object is kept in. The object's fields hold them.

use glam::Vec2;
use tscript::Result;

use super::arguments::Arguments;
use super::callbacks::notify;
use super::{Flavor, body, scene};
use crate::emulator::call::ok;
use crate::emulator::computed::numbers::Format;
use crate::emulator::{Call, Models};

pub(super) const MODELS: Models = &[
    ("t2dSceneObject::setWorldLimit", |c| {
        let mode = c.text(0)?.map(|mode| mode.to_ascii_uppercase());
        c.store(c.this, "WorldLimitMode", &*mode)?;
        let mut rest = Arguments::from(c, 1);
        if let Some((a, b)) = rest.two_points() {
            c.store(c.this, "WorldLimitMin", Format::Places(3).point(a.min(b)))?;
            c.store(c.this, "WorldLimitMax", Format::Places(3).point(a.max(b)))?;
            c.store(c.this, "WorldLimitCallback", rest.flag(false))?;
        }
        ok(())
    }),
    ("t2dSceneObject::getWorldLimit", |c| {
        let ((min, max), calls_back) = (corners(c)?, u8::from(c.vm.field(c.this, "WorldLimitCallback").as_bool()));
        ok(format!("{} {} {calls_back}", c.field(c.this, "WorldLimitMode")?, Format::Places(6).corners(min, max)))
    }),
];

/// What happens to an object that reaches its limit.
#[derive(Clone, Copy)]
enum Response {
    Nothing,
    Slide,
    Bounce,
    Stop,
    Delete,
}

const MODES: [(&str, Response); 6] = [
    ("NULL", Response::Nothing),
    ("CLAMP", Response::Slide),
    ("BOUNCE", Response::Bounce),
    ("RIGID", Response::Bounce),
    ("STICKY", Response::Stop),
    ("KILL", Response::Delete),
];

fn corners(call: &Call) -> Result<(Vec2, Vec2)> {
    Ok((body::numbers(call, "WorldLimitMin")?.into(), body::numbers(call, "WorldLimitMax")?.into()))
}

/// Responds if `this` has crossed its limit and is moving further out.
pub(super) fn enforce(call: &mut Call) -> Result<()> {
    if Flavor::own(call) != Flavor::Builder {
        return Ok(());
    }
    let mode = call.field(call.this, "WorldLimitMode")?;
    let Some((mode, response)) = MODES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&mode)) else {
        return Ok(());
    };
    let ((min, max), body) = (corners(call)?, body::own(call));
    let bounds = body.rectangle().bounds();
    let sides = [
        ("left", Vec2::NEG_X, min.x - bounds.min().x),
        ("right", Vec2::X, bounds.max().x - max.x),
        ("top", Vec2::NEG_Y, min.y - bounds.min().y),
        ("bottom", Vec2::Y, bounds.max().y - max.y),
    ];
    for (side, outward, depth) in sides {
        let speed = body::own(call).velocity.dot(outward);
        if !(depth > 0.0 && speed > 0.0) {
            continue;
        }
        let mut push_back = |lost: Vec2| {
            body::change(call, |body| {
                (body.position, body.velocity) = (body.position - outward * depth, body.velocity - lost)
            })
        };
        match response {
            Response::Nothing => {}
            Response::Slide => push_back(outward * speed)?,
            Response::Bounce => push_back(outward * speed * 2.0)?,
            Response::Stop => push_back(body.velocity)?,
            Response::Delete => scene::safe_delete(call)?,
        }
        if call.vm.field(call.this, "WorldLimitCallback").as_bool() {
            notify(call, call.this, "onWorldLimit", &[mode.into(), side.into()])?;
        }
    }
    Ok(())
}

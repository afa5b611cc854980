//! An object's colour, and the gradual changes of its colour and its size.

use glam::{Vec2, Vec4};
use tscript::{Result, Value};

use super::arguments::Arguments;
use super::callbacks::notify;
use super::{body, scene, steps};
use crate::emulator::call::ok;
use crate::emulator::computed::numbers::{Format, first};
use crate::emulator::{Call, Models};
use crate::paid::{owns_nothing, spend};

pub(super) const MODELS: Models = &[
    ("SceneObject::setBlendColor", |c| {
        let mut numbers = Arguments::from(c, 0);
        match numbers.numbers().or_else(|| numbers.numbers().map(|[r, g, b]| [r, g, b, 1.0])) {
            Some(color) => set_color(c, color.into()).and(ok(())),
            None => c.store(c.this, "BlendColor", c.arg(0)).and(ok(())),
        }
    }),
    ("SceneObject::setBlendAlpha", |c| {
        let color = color(c)?.with_w(c.arg(0).as_f32());
        set_color(c, color).and(ok(()))
    }),
    ("SceneObject::getBlendAlpha", |c| ok(color(c)?.w)),
    ("SceneObject::fadeTo", |c| fade(c, Pace::Rate)),
    ("SceneObject::fadeToTime", |c| fade(c, Pace::Milliseconds)),
    ("SceneObject::cancelFadeTo", |c| c.change_own(|all: &mut Transitions| all.fade = None).and(ok(()))),
    ("SceneObject::isFadeToComplete", |c| ok(own(c).fade.is_none())),
    ("SceneObject::growTo", |c| grow(c, Pace::Rate)),
    ("SceneObject::growToTime", |c| grow(c, Pace::Milliseconds)),
    ("SceneObject::cancelGrowTo", |c| c.change_own(|all: &mut Transitions| all.growth = None).and(ok(()))),
    ("SceneObject::isGrowToComplete", |c| ok(own(c).growth.is_none())),
];

#[derive(Clone, Copy, Default)]
struct Transitions {
    fade: Option<Transition>,
    /// A change of size, whose components hold the width and the height twice.
    growth: Option<Transition>,
}
owns_nothing!(Transitions);

#[derive(Clone, Copy)]
struct Transition {
    value: Vec4,
    target: Vec4,
    /// The change of each component in a second.
    rate: Vec4,
}

/// What the second argument of a transition's method gives.
#[derive(Clone, Copy)]
enum Pace {
    Rate,
    Milliseconds,
}

impl Transition {
    fn advanced(self, seconds: f32) -> Self {
        let most = self.rate * seconds;
        Self { value: self.target.max(self.value - most).min(self.value + most), ..self }
    }

    fn is_over(&mut self) -> bool {
        self.value == self.target
    }
}

fn own(call: &Call) -> Transitions {
    call.get(call.this)
}

/// Returns the colour of `this`, whose field holds three numbers, four numbers or a name.
fn color(call: &mut Call) -> Result<Vec4> {
    let mut text = call.field(call.this, "BlendColor")?;
    if text.starts_with(char::is_alphabetic) {
        let numbers = call.vm.call("getStockColorF", (&*text,))?;
        text = call.string(&numbers)?;
    }
    Ok(first(&format!("{text} 1").into()).into())
}

fn set_color(call: &mut Call, color: Vec4) -> Result<()> {
    spend(call.meter(), 4, 0)?;
    call.store(call.this, "BlendColor", Format::Digits(6).list(&color.to_array()))
}

fn fade(call: &mut Call, pace: Pace) -> Result<Value> {
    let (color, speed) = (color(call)?, Vec4::splat(call.arg(1).as_f32()));
    start(call, color, first(&call.arg(0)).into(), pace, speed, |all| &mut all.fade)
}

fn grow(call: &mut Call, pace: Pace) -> Result<Value> {
    let padded = |size: Vec2| Vec4::new(size.x, size.y, size.x, size.y);
    let speed = Arguments::from(call, 1).point().unwrap_or(Vec2::splat(call.arg(1).as_f32()));
    let (size, target) = (body::own(call).size, first(&call.arg(0)).into());
    start(call, padded(size), padded(target), pace, padded(speed), |all| &mut all.growth)
}

fn start(
    call: &mut Call,
    value: Vec4,
    target: Vec4,
    pace: Pace,
    speed: Vec4,
    slot: fn(&mut Transitions) -> &mut Option<Transition>,
) -> Result<Value> {
    if scene::own(call)?.is_none() {
        return call.fail("an object that is in no scene can neither fade nor grow");
    } else if !speed.cmpgt(Vec4::ZERO).all() {
        return call.fail("the rate or the time of a change must be above zero");
    }
    let rate = match pace {
        Pace::Rate => speed,
        Pace::Milliseconds => (target - value).abs() * 1000.0 / speed,
    };
    if value != target {
        call.change_own(|all: &mut Transitions| *slot(all) = Some(Transition { value, target, rate }))?;
    }
    steps::wake(call, call.this).and(ok(true))
}

pub(super) fn are_running(call: &Call) -> bool {
    let Transitions { fade, growth } = own(call);
    fade.or(growth).is_some()
}

pub(super) fn advance(call: &mut Call, seconds: f32) -> Result<()> {
    if !are_running(call) {
        return Ok(());
    }
    let Transitions { fade, growth } = own(call);
    let [fade, growth] = [fade, growth].map(|transition| transition.map(|it| it.advanced(seconds)));
    call.change_own(|all: &mut Transitions| *all = Transitions { fade, growth })?;
    if let Some(fade) = fade {
        set_color(call, fade.value)?;
    }
    growth.map_or(Ok(()), |growth| body::change(call, |body| body.size = growth.value.truncate().truncate()))
}

/// Makes the callbacks for the transitions of `this` that are over.
pub(super) fn report(call: &mut Call) -> Result<()> {
    if !are_running(call) {
        return Ok(());
    }
    if call.change_own(|all: &mut Transitions| all.fade.take_if(Transition::is_over))?.is_some() {
        notify(call, call.this, "onFadeToComplete", &[])?;
    }
    if call.change_own(|all: &mut Transitions| all.growth.take_if(Transition::is_over))?.is_some() {
        notify(call, call.this, "onGrowToComplete", &[])?;
    }
    Ok(())
}

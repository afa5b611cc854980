//! The animation that a sprite plays. Its frame is worked out from the scene's time, so a cycle needs no steps.

use tscript::{Object, Result, Value};

use super::callbacks::notify;
use super::{Flavor, steps};
use crate::emulator::call::{count, ok};
use crate::emulator::computed::numbers::words;
use crate::emulator::{Call, Models};
use crate::paid::{owns_nothing, spend};

pub(super) const MODELS: Models = &[
    ("SpriteBase::playAnimation", |c| ok(play(c, c.arg(0))?)),
    ("SpriteBase::pauseAnimation", pause),
    ("SpriteBase::stopAnimation", |c| {
        change(c, |playback| (playback.is_finished, playback.is_paused) = (true, false)).and(ok(()))
    }),
    ("SpriteBase::getIsAnimationFinished", is_finished),
    ("SpriteBase::getAnimationFrame", get_frame),
    ("SpriteBase::setAnimationFrame", set_frame),
    ("SpriteBase::getAnimationImageFrame", |c| {
        let Some(definition) = own(c).definition else { return ok(-1) };
        let frames = c.field(definition, "AnimationFrames")?;
        ok(words(frames.as_bytes()).nth(own(c).frame()).map_or(-1, |frame| frame as i32))
    }),
    ("SpriteBase::getAnimationTime", |c| ok(own(c).elapsed)),
    ("SpriteBase::setAnimationTimeScale", set_speed),
    ("SpriteBase::getAnimationTimeScale", |c| ok(own(c).speed)),
    ("SpriteBase::isStaticFrameProvider", |c| ok(own(c).definition.is_none())),
    ("SpriteBase::setImage", |c| {
        c.store(c.this, "Image", c.arg(0))?;
        let is_named = c.arg(1).as_bytes().first().is_some_and(u8::is_ascii_alphabetic);
        match is_named {
            true => c.store(c.this, "NamedFrame", c.arg(1))?,
            false => c.store(c.this, "Frame", c.arg(1).as_i32())?,
        }
        show_image(c).and(ok(true))
    }),
    ("SpriteBase::setImageFrame", |c| c.store(c.this, "Frame", c.arg(0).as_i32()).and(ok(true))),
    ("SpriteBase::getImageFrame", |c| ok(c.vm.field(c.this, "Frame"))),
    ("t2dAnimatedSprite::playAnimation", |c| {
        let plays = play(c, c.arg(0))?;
        if let Some(start) = c.index(2).filter(|frame| plays && (1..own(c).frame_count).contains(frame)) {
            change(c, |playback| playback.seek(start))?;
        }
        ok(plays)
    }),
    ("t2dAnimatedSprite::setAnimation", |c| ok(play(c, c.arg(0))?)),
    ("t2dAnimatedSprite::getAnimation", |c| ok(c.vm.field(c.this, "animationName"))),
    ("t2dAnimatedSprite::pauseAnimation", pause),
    ("t2dAnimatedSprite::getIsAnimationFinished", is_finished),
    ("t2dAnimatedSprite::getAnimationFrame", get_frame),
    ("t2dAnimatedSprite::setAnimationFrame", set_frame),
    ("t2dAnimatedSprite::getAnimationTime", |c| ok(own(c).elapsed)),
    ("t2dAnimatedSprite::setSpeedScale", set_speed),
    ("t2dAnimatedSprite::setFrameChangeCallback", |c| {
        let is_wanted = c.flag(0, true);
        change(c, |playback| playback.reported_frame = is_wanted.then(|| playback.frame())).and(ok(()))
    }),
    ("t2dStaticSprite::setImageMap", |c| {
        c.store(c.this, "imageMap", c.arg(0))?;
        c.store(c.this, "frame", c.arg(1).as_i32()).and(ok(true))
    }),
];

/// Times are in seconds.
#[derive(Clone, Copy)]
struct Playback {
    /// The asset or the datablock that is played.
    definition: Option<Object>,
    frame_count: usize,
    duration: f64,
    cycles: bool,
    /// How much had been played when the scene's time was `since`.
    elapsed: f64,
    since: f64,
    speed: f64,
    is_paused: bool,
    is_finished: bool,
    /// The last frame that `onFrameChange` was told, if the script wants that callback.
    reported_frame: Option<usize>,
}
owns_nothing!(Playback);

impl Default for Playback {
    fn default() -> Self {
        Self {
            definition: None,
            frame_count: 0,
            duration: 0.0,
            cycles: false,
            elapsed: 0.0,
            since: 0.0,
            speed: 1.0,
            is_paused: false,
            is_finished: true,
            reported_frame: None,
        }
    }
}

impl Playback {
    fn is_playing(self) -> bool {
        !self.is_finished && !self.is_paused
    }

    fn frame(self) -> usize {
        let played = self.elapsed / self.duration;
        let fraction = if self.cycles { played.rem_euclid(1.0) } else { played };
        // A time that is exactly the start of a frame may have been rounded down.
        ((fraction * self.frame_count as f64 + 1e-6) as usize).min(self.frame_count.saturating_sub(1))
    }

    fn seek(&mut self, frame: usize) {
        self.elapsed = self.duration * frame as f64 / self.frame_count as f64;
    }
}

/// Returns the playback of `this`, as it is now.
fn own(call: &Call) -> Playback {
    let (playback, now) = (call.get::<Playback>(call.this), steps::object_time(call));
    let played = if playback.is_playing() { (now - playback.since) * playback.speed } else { 0.0 };
    Playback { elapsed: playback.elapsed + played, since: now, ..playback }
}

fn change(call: &mut Call, edit: impl FnOnce(&mut Playback)) -> Result<()> {
    let mut new = own(call);
    edit(&mut new);
    call.change_own(|playback: &mut Playback| *playback = new)?;
    steps::wake(call, call.this)
}

/// Keeps the place of the animation of `this` when its clock jumps, as it does from one scene to another.
pub(super) fn shift_clock(call: &Call, jump: f64) -> Result<()> {
    match call.own(|playback: &Playback| playback.definition) {
        Some(_) => call.change_own(|playback: &mut Playback| playback.since += jump),
        None => Ok(()),
    }
}

fn name_field(call: &Call) -> &'static str {
    Flavor::own(call).pick("Animation", "animationName")
}

/// Starts the animation that a new sprite was declared with.
pub(super) fn load_declared(call: &mut Call) -> Result<()> {
    if call.vm.is_a(call.this, Flavor::own(call).pick("SpriteBase", "t2dAnimatedSprite")) { load(call) } else { Ok(()) }
}

/// Starts the animation that the field of `this` names.
pub(super) fn load(call: &mut Call) -> Result<()> {
    match call.vm.field(call.this, name_field(call)) {
        name if name.is_empty() => end(call),
        name => play(call, name).map(drop),
    }
}

/// Makes `this` show its image rather than an animation.
pub(super) fn show_image(call: &mut Call) -> Result<()> {
    call.store(call.this, "Animation", ())?;
    end(call)
}

fn end(call: &mut Call) -> Result<()> {
    if own(call).definition.is_none() {
        return Ok(());
    }
    change(call, |playback| (playback.definition, playback.is_finished) = (None, true))
}

/// Returns the asset or the datablock of an animation, or warns that there is none.
fn definition(call: &mut Call, name: &Value) -> Result<Option<Object>> {
    let flavor = Flavor::own(call);
    let reference = match call.vm.find("AssetDatabase").filter(|_| flavor == Flavor::Torque2d) {
        Some(assets) => call.vm.call_method(assets, "acquireAsset", (name,))?,
        None => name.clone(),
    };
    let class = flavor.pick("AnimationAsset", "t2dAnimationDatablock");
    let found = call.find(&call.string(&reference)?, class);
    // The asset database has warned of an asset that it lacks.
    if found.is_none() && (flavor == Flavor::Builder || !reference.is_empty()) {
        call.fail(&format!("there is no animation `{}`", call.string(name)?))?;
    }
    Ok(found)
}

fn play(call: &mut Call, name: Value) -> Result<bool> {
    let Some(definition) = definition(call, &name)? else { return end(call).and(Ok(false)) };
    let is_named = call.vm.field(definition, "NamedCellsMode").as_bool();
    let frames = call.field(definition, if is_named { "NamedAnimationFrames" } else { "AnimationFrames" })?;
    spend(call.meter(), 8, frames.len())?;
    // An animation that lists no frames plays all of its image's, which are not known.
    let frame_count = frames.split_ascii_whitespace().count().max(1);
    let duration = call.vm.field(definition, "AnimationTime").as_f64();
    let cycles = call.vm.field(definition, "AnimationCycle").as_bool();
    let start = call.vm.field(definition, "startFrame").as_i32().try_into().ok().filter(|frame| *frame < frame_count);
    call.store(call.this, name_field(call), name)?;
    change(call, |playback| {
        let (definition, is_paused, is_finished) = (Some(definition), false, false);
        *playback = Playback { definition, frame_count, duration, cycles, is_paused, is_finished, ..*playback };
        playback.seek(start.unwrap_or_default());
    })?;
    Ok(true)
}

fn pause(call: &mut Call) -> Result<Value> {
    let is_paused = call.flag(0, true);
    change(call, |playback| playback.is_paused = is_paused).and(ok(()))
}

fn set_speed(call: &mut Call) -> Result<Value> {
    let speed = call.arg(0).as_f64();
    change(call, |playback| playback.speed = speed).and(ok(()))
}

fn is_finished(call: &mut Call) -> Result<Value> {
    ok(own(call).is_finished)
}

fn get_frame(call: &mut Call) -> Result<Value> {
    own(call).definition.map_or(ok(-1), |_| count(own(call).frame()))
}

fn set_frame(call: &mut Call) -> Result<Value> {
    let playback = own(call);
    match call.index(0).filter(|frame| playback.definition.is_some() && *frame < playback.frame_count) {
        Some(frame) => change(call, |playback| playback.seek(frame))?,
        None => _ = call.fail(&format!("the sprite plays no animation with a frame {}", call.arg(0).as_i32()))?,
    }
    ok(())
}

pub(super) fn has_callbacks_to_come(call: &Call) -> bool {
    call.own(|it: &Playback| it.is_playing() && it.speed > 0.0 && (!it.cycles || it.reported_frame.is_some()))
}

/// Makes the callbacks for a new frame and for the end of the animation of `this`.
pub(super) fn report(call: &mut Call) -> Result<()> {
    if !has_callbacks_to_come(call) {
        return Ok(());
    }
    let frame = own(call).frame();
    if own(call).reported_frame.is_some_and(|reported| reported != frame) {
        change(call, |playback| playback.reported_frame = Some(frame))?;
        notify(call, call.this, "onFrameChange", &[frame.into()])?;
    }
    let playback = own(call);
    if playback.is_playing() && !playback.cycles && playback.elapsed >= playback.duration {
        change(call, |playback| (playback.is_finished, playback.elapsed) = (true, playback.duration))?;
        notify(call, call.this, "onAnimationEnd", &[])?;
    }
    Ok(())
}

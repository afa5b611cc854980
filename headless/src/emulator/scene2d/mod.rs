//! Models the scenes of Torque2D and Torque Game Builder: what moves where, and when. Nothing collides or falls.
//!
//! Torque Game Builder's objects derive from Torque2D's `SceneObject` here, so they inherit its models.

mod animation;
mod arguments;
mod body;
mod callbacks;
mod camera;
mod config;
mod contacts;
mod flavor;
mod mounts;
mod object_sets;
mod picking;
mod pointer;
mod rectangle;
mod scene;
mod steps;
mod switches;
mod targets;
mod timers;
mod transitions;
mod world_limits;

use tscript::{NewObject, Result};
use tscript_engines::Dimensions;

use super::call::ok;
use super::{Call, Models, Part};
use flavor::Flavor;
pub(super) use scene::add_to_scene;

pub(super) const PART: Part = Part {
    dimensions: Some(Dimensions::Two),
    models: &[
        MODELS,
        animation::MODELS,
        body::MODELS,
        camera::MODELS,
        config::MODELS,
        contacts::MODELS,
        mounts::MODELS,
        object_sets::MODELS,
        picking::MODELS,
        pointer::MODELS,
        scene::MODELS,
        steps::MODELS,
        switches::MODELS,
        targets::MODELS,
        timers::MODELS,
        transitions::MODELS,
        world_limits::MODELS,
    ],
    unlisted: &[contacts::TESTING, pointer::TESTING],
    field_reactions: &[
        ("Scene", "UpdateCallback", |c| steps::request(c, c.this)),
        ("SceneObject", "Active", |c| steps::wake(c, c.this)),
        ("SceneObject", "Angle", body::load_angle),
        ("SceneObject", "AngularVelocity", body::load_angular_velocity),
        ("SceneObject", "BodyType", |c| body::change(c, |_| {})),
        ("SceneObject", "Enabled", |c| steps::wake(c, c.this)),
        ("SceneObject", "Lifetime", body::load_lifetime),
        ("SceneObject", "LinearVelocity", body::load_velocity),
        ("SceneObject", "Position", body::load_position),
        ("SceneObject", "Scene", scene::load_scene),
        ("SceneObject", "Size", body::load_size),
        ("SceneObject", "UpdateCallback", |c| steps::wake(c, c.this)),
        ("SpriteBase", "Animation", animation::load),
        ("SpriteBase", "Image", animation::show_image),
        ("t2dAnimatedSprite", "animationName", animation::load),
        ("t2dSceneObject", "config", config::load),
        ("t2dSceneObject", "Immovable", |c| body::change(c, |_| {})),
        ("t2dSceneObject", "Rotation", body::load_angle),
        ("t2dSceneObject", "sceneGraph", scene::load_scene),
    ],
    added,
    removed,
    ..Part::EMPTY
};

const MODELS: Models =
    &[("ParticleAsset::createEmitter", |c| ok(c.vm.create(NewObject::new("ParticleAssetEmitter"))?))];

fn added(call: &mut Call) -> Result<()> {
    Flavor::assign(call)?;
    if scene::is_scene(call, call.this) {
        steps::start_clock(call)?;
    } else if call.vm.is_a(call.this, "SceneObject") {
        config::load_declared(call)?;
        body::load_all(call)?;
        animation::load_declared(call)?;
        scene::load_scene(call)?;
    }
    Ok(())
}

fn removed(call: &mut Call) -> Result<()> {
    if scene::is_scene(call, call.this) {
        return scene::clear(call, scene::Leavers::Deleted);
    }
    mounts::release(call)?;
    scene::leave(call, call.this)
}

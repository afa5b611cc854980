//! The parts of the model of an engine. Each has its natives, and reacts to what happens to objects.

use tscript::{Result, Value};
use tscript_engines::Dimensions;

use super::{Call, assets, behaviors, computed, delays, gui, input, listeners, modules, network};
use super::{scene2d, settings, taml, testing, world};

/// A simplified implementation of a native whose behaviour games depend on.
pub(crate) type Model = fn(&mut Call) -> Result<Value>;
/// Models by the name of their native. Subclasses inherit the model of a method.
pub(crate) type Models = &'static [(&'static str, Model)];
/// What a part does when something has happened to the call's `this`.
pub(crate) type Reaction = fn(&mut Call) -> Result<()>;
/// The reactions to writes to built-in fields, each with the class and the field.
pub(crate) type FieldReactions = &'static [(&'static str, &'static str, Reaction)];

/// A part of the model of an engine, which a host can leave out with [`Game::without`](crate::Game::without).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelPart {
    /// Damage, repair and energy.
    Damage,
    /// Mounted images, and their state machines.
    Images,
    /// Objects that ride on others.
    Mounting,
    /// Entering triggers, and colliding with items and corpses.
    Contacts,
    /// Container searches and rays.
    Searches,
    /// The lifetimes of projectiles.
    Projectiles,
    /// The control objects of connections, and their moves.
    Control,
    /// Connections and remote commands.
    Network,
    /// Action maps.
    Input,
    /// The canvas and its controls.
    Gui,
    /// The scenes of the two-dimensional engines.
    Scenes2d,
}

pub(crate) struct Part {
    /// The kind of engine that has this part, or `None` if all have it.
    pub(crate) dimensions: Option<Dimensions>,
    pub(crate) models: &'static [Models],
    /// The models of functions that are in no engine's table, such as a class's own version of a method of the library.
    /// They are always defined, and the report does not list them.
    pub(crate) unlisted: &'static [Models],
    /// A write by [`Call::store`] causes no reaction.
    pub(crate) field_reactions: FieldReactions,
    /// Returns whether the engine would make a new object of one of its classes.
    pub(crate) admit: fn(&mut Call) -> Result<bool>,
    /// The reaction to each new object of a class of the engine, which comes before the script's `onAdd`.
    pub(crate) added: Reaction,
    /// The reaction to the deletion of such an object, which comes after the script's `onRemove`.
    pub(crate) removed: Reaction,
    /// The part's work in each tick that some part has [requested](super::ticks::request).
    pub(crate) tick: Reaction,
}

impl Part {
    pub(super) const EMPTY: Part = Part {
        dimensions: None,
        models: &[],
        unlisted: &[],
        field_reactions: &[],
        admit: |_| Ok(true),
        added: |_| Ok(()),
        removed: |_| Ok(()),
        tick: |_| Ok(()),
    };
}

/// The services that only answer calls.
const SERVICES: Part = Part {
    models: &[
        assets::MODELS,
        behaviors::MODELS,
        delays::MODELS,
        listeners::MODELS,
        modules::MODELS,
        settings::MODELS,
        taml::MODELS,
        world::IN_ANY_ENGINE,
    ],
    removed: behaviors::clear,
    ..Part::EMPTY
};

/// A behavior's `onBehaviorAdd` finds its owner in its scene already.
const DECLARED_BEHAVIORS: Part = Part { added: behaviors::attach_declared, ..Part::EMPTY };

/// Every part, in the order of their reactions, and the name by which a host can leave it out.
pub(crate) const PARTS: &[(&Part, Option<ModelPart>)] = &[
    (&SERVICES, None),
    (&computed::PART, None),
    (&gui::PART, Some(ModelPart::Gui)),
    (&input::PART, Some(ModelPart::Input)),
    (&scene2d::PART, Some(ModelPart::Scenes2d)),
    (&DECLARED_BEHAVIORS, None),
    (&testing::PART, None),
    (&world::OBJECTS, None),
    (&world::DATABLOCKS, None),
    (&world::MISSIONS, None),
    (&world::DAMAGE, Some(ModelPart::Damage)),
    (&world::IMAGES, Some(ModelPart::Images)),
    (&world::MOUNTING, Some(ModelPart::Mounting)),
    (&world::CONTACTS, Some(ModelPart::Contacts)),
    (&world::SEARCHES, Some(ModelPart::Searches)),
    (&world::CONTROL, Some(ModelPart::Control)),
    (&network::PART, Some(ModelPart::Network)),
];

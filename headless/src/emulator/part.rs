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

pub(crate) struct Part {
    /// The kind of engine that has this part, or `None` if all have it.
    pub(crate) dimensions: Option<Dimensions>,
    pub(crate) models: &'static [Models],
    /// The models of functions that are in no engine's table, such as a class's own version of a method of the library.
    /// They are always defined, and the report does not list them.
    pub(crate) unlisted: &'static [Models],
    /// The reactions to a write to a built-in field, each with the class and the field. [`Call::store`] causes none.
    pub(crate) field_reactions: &'static [(&'static str, &'static str, Reaction)],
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
    ],
    ..Part::EMPTY
};

/// Every part, in the order of their reactions.
pub(crate) const PARTS: &[&Part] = &[
    &SERVICES,
    &computed::PART,
    &gui::PART,
    &input::PART,
    &network::PART,
    &scene2d::PART,
    &testing::PART,
    &world::PART,
];

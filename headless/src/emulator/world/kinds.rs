//! What each class of the engine is in the world.

use tscript::Object;

use crate::emulator::Call;

/// How an object behaves. A class of the game's own engine has the kind of the class that it seems to derive from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// Anything that has only a place, such as a light.
    #[default]
    Scenery,
    /// Scenery that is everywhere, such as the sky.
    Backdrop,
    Ground,
    /// Scenery with a shape file of its own.
    Model,
    /// A point of a path.
    Marker,
    /// A shape that only the editor shows, such as a spawn point.
    MissionMarker,
    Trigger,
    Projectile,
    Camera,
    Item,
    StaticShape,
    Player,
    Bot,
    Marble,
    Vehicle,
    /// Any other `ShapeBase`.
    Shape,
}

/// The classes that are special, each before its bases, with the class of its datablock.
const KINDS: &[(&str, Kind, Option<&str>)] = &[
    ("AIPlayer", Kind::Bot, Some("PlayerData")),
    ("Player", Kind::Player, Some("PlayerData")),
    ("Marble", Kind::Marble, Some("MarbleData")),
    ("Item", Kind::Item, Some("ItemData")),
    ("StaticShape", Kind::StaticShape, Some("StaticShapeData")),
    ("Camera", Kind::Camera, Some("CameraData")),
    ("Vehicle", Kind::Vehicle, Some("VehicleData")),
    ("RigidShape", Kind::Vehicle, Some("RigidShapeData")),
    ("MissionMarker", Kind::MissionMarker, Some("MissionMarkerData")),
    ("ShapeBase", Kind::Shape, Some("ShapeBaseData")),
    ("Trigger", Kind::Trigger, Some("TriggerData")),
    ("Projectile", Kind::Projectile, Some("ProjectileData")),
    ("Marker", Kind::Marker, None),
    ("TSStatic", Kind::Model, None),
    ("GroundPlane", Kind::Ground, None),
    ("Sun", Kind::Backdrop, None),
    ("Sky", Kind::Backdrop, None),
    ("SkyBox", Kind::Backdrop, None),
    ("ScatterSky", Kind::Backdrop, None),
    ("WaterPlane", Kind::Backdrop, None),
];

/// The types that a class adds to those of its bases. An engine ignores those that its `$TypeMasks` lack.
const TYPES: &[(&str, &str)] = &[
    ("GameBase", "GameBase"),
    ("ShapeBase", "ShapeBase Light"),
    ("StaticShape", "StaticShape Static"),
    ("Item", "Item DynamicShape"),
    ("Player", "Player DynamicShape"),
    ("Marble", "Player"),
    ("Vehicle", "Vehicle DynamicShape"),
    ("RigidShape", "Vehicle DynamicShape"),
    ("TurretShape", "Vehicle DynamicShape"),
    ("Camera", "Camera"),
    ("PathCamera", "Camera"),
    ("MissionMarker", "Static"),
    ("Trigger", "Trigger"),
    ("Projectile", "Projectile DynamicShape Light"),
    ("Explosion", "Explosion Light"),
    ("Debris", "Debris DynamicShape"),
    ("PhysicalZone", "PhysicalZone"),
    ("VehicleBlocker", "VehicleBlocker"),
    ("Marker", "Marker"),
    ("SFXEmitter", "Marker"),
    ("TSStatic", "Static StaticShape StaticTS StaticRendered"),
    ("GroundPlane", "Static StaticShape"),
    ("ConvexShape", "Static StaticShape"),
    ("InteriorInstance", "Interior Static StaticRendered"),
    ("PathedInterior", "Interior"),
    ("TerrainBlock", "Terrain Static StaticRendered"),
    ("WaterObject", "Water"),
    ("WaterBlock", "Water"),
    ("LightBase", "Light"),
    ("Sun", "Environment Light Static"),
    ("ScatterSky", "Environment Light Static"),
    ("SkyBox", "Environment Static"),
    ("Sky", "Environment"),
    ("ParticleEmitterNode", "Environment"),
];

impl Kind {
    pub(super) fn of(call: &Call, object: Object) -> Self {
        KINDS.iter().find(|(class, ..)| call.vm.is_a(object, class)).map_or(Self::Scenery, |(_, kind, _)| *kind)
    }

    pub(super) fn is_shape(self) -> bool {
        use Kind::*;
        matches!(self, MissionMarker | Camera | Item | StaticShape | Player | Bot | Marble | Vehicle | Shape)
    }

    pub(super) fn is_player(self) -> bool {
        matches!(self, Self::Player | Self::Bot)
    }

    /// Returns whether objects of this kind look for triggers to enter and for items to collide with.
    pub(super) fn is_mover(self) -> bool {
        self.is_player() || matches!(self, Self::Marble | Self::Vehicle)
    }
}

/// Returns the class of datablock that an object needs.
pub(super) fn datablock_class(call: &Call, object: Object) -> Option<&'static str> {
    KINDS.iter().find(|(class, ..)| call.vm.is_a(object, class))?.2
}

/// The values of the engine's `$TypeMasks`, which scripts cannot change.
pub(in crate::emulator) struct TypeMasks {
    by_class: Vec<(&'static str, u32)>,
    pub(super) player: u32,
    pub(super) corpse: u32,
    /// The types that block a bot's view.
    pub(super) fixed: u32,
}

impl TypeMasks {
    /// Takes the rows of `globals.tsv` that apply to the engine.
    pub(in crate::emulator) fn new(globals: impl Iterator<Item = Vec<&'static str>>) -> Self {
        let named = |row: Vec<&'static str>| {
            Some((row[1].strip_prefix("TypeMasks::")?.strip_suffix("ObjectType")?, row[2].parse::<u32>().ok()?))
        };
        let masks: Vec<_> = globals.filter_map(named).collect();
        let mask = |names: &str| {
            masks.iter().filter(|(name, _)| names.split(' ').any(|own| own == *name)).fold(0, |all, (_, bit)| all | bit)
        };
        let by_class = TYPES.iter().map(|(class, names)| (*class, mask(names))).collect();
        Self { by_class, player: mask("Player"), corpse: mask("Corpse"), fixed: mask("Static StaticShape Terrain") }
    }

    pub(super) fn of(&self, call: &Call, object: Object) -> u32 {
        self.by_class.iter().filter(|(class, _)| call.vm.is_a(object, class)).fold(0, |all, (_, mask)| all | mask)
    }
}

//! What the type and the name of a field say about its values.

use serde::Serialize;

use crate::{EngineApi, key};

/// How the values of a built-in field are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FieldKind {
    Boolean,
    Integer,
    Number,
    /// A point, a rectangle or a list.
    Numbers,
    /// An axis, and an angle in degrees.
    Rotation,
    /// Channels from 0 to 1.
    Color,
    /// Channels from 0 to 255.
    ColorBytes,
    /// Any text, or the name of a value of an enumeration.
    Text,
    File,
    Asset,
    Reference,
    /// The names of several objects.
    References,
    /// A field that a declaration writes again and again, each time to add a row, such as a node of a road.
    Rows,
}

/// The fields that the engines declare as text, and then read as something else.
const SPECIAL_FIELDS: &[(&str, &str, FieldKind)] = &[
    ("AccumulationVolume", "edge plane point", FieldKind::Rows),
    ("ConvexShape", "surface surfaceTexture", FieldKind::Rows),
    ("DecalRoad", "Node", FieldKind::Rows),
    ("MeshRoad", "Node ProfileNode", FieldKind::Rows),
    ("OcclusionVolume", "edge plane point", FieldKind::Rows),
    ("ParticleEmitterData", "particles", FieldKind::References),
    ("River", "Node", FieldKind::Rows),
    ("SFXSpace", "edge plane point", FieldKind::Rows),
    ("SpawnSphere", "spawnDatablock", FieldKind::Reference),
    ("Zone", "edge plane point", FieldKind::Rows),
    ("t2dAnimatedSprite", "animationName", FieldKind::Reference),
    ("t2dAnimationDatablock", "animationFrames", FieldKind::Numbers),
    ("t2dSceneObject", "BlendColor", FieldKind::Color),
    ("t2dSceneObject", "config sceneGraph", FieldKind::Reference),
    ("t2dStaticSprite", "imageMap", FieldKind::Reference),
];

impl FieldKind {
    pub(crate) fn of(api: &EngineApi, class: &str, field: &str, type_name: &str) -> Self {
        let is_listed = |(base, fields, _): &&(&str, &str, Self)| {
            fields.split(' ').any(|own| own.eq_ignore_ascii_case(field)) && api.lineage(class).any(|own| own == *base)
        };
        if let Some((.., kind)) = SPECIAL_FIELDS.iter().find(is_listed) {
            return *kind;
        }
        let name = type_name.strip_prefix("Type").unwrap_or(type_name);
        match name {
            "Bool" | "bool" => Self::Boolean,
            "S8" | "S32" | "U32" | "int" => Self::Integer,
            "F32" | "F64" | "float" => Self::Number,
            "MatrixRotation" => Self::Rotation,
            "ColorF" => Self::Color,
            "ColorI" | "FluidColorI" => Self::ColorBytes,
            "Point2I" | "Point2F" | "Point3I" | "Point3F" | "Point4F" | "Vector2" | "t2dVector" | "MatrixPosition"
            | "RectI" | "RectF" | "RectUV" | "RectSpacingI" | "Box3F" | "b2AABB" | "TriggerPolyhedron" | "EaseF"
            | "RotationF" | "ByteRange" | "ByteRange2" | "S32Vector" | "F32Vector" | "BoolVector" | "Point2FVector"
            | "intList" | "floatList" => Self::Numbers,
            "String" | "string" | "CaseString" | "caseString" | "RealString" if suggests_file(field) => Self::File,
            "filename" | "AssetLooseFilePath" => Self::File,
            _ if name.ends_with("Filename") => Self::File,
            _ if name.ends_with("AssetId") || name.ends_with("AssetPtr") => Self::Asset,
            "GuiProfile" | "CubemapName" | "SimObject" | "SimObjectPtr" | "SimObjectName" => Self::Reference,
            // A terrain's material is found by its internal name, which no reference can follow.
            "TerrainMaterialName" => Self::Text,
            _ if names_class(api, name) => Self::Reference,
            _ => Self::Text,
        }
    }
}

/// Returns whether a type such as `DecalData`, `DecalDataPtr` or `SFXTrackName` refers to objects of a class.
fn names_class(api: &EngineApi, type_name: &str) -> bool {
    type_name.ends_with("Ptr")
        || ["", "Ref", "Name"].iter().filter_map(|ending| type_name.strip_suffix(ending)).any(|own| api.has_class(own))
}

/// Returns whether a field's name is that of a field which names a file. The older engines have no type for files.
pub(super) fn suggests_file(field: &str) -> bool {
    const ENDINGS: &str = "file filename shape shapename bitmap bitmapname bitmapbase texture textures texturename \
                           texname imagename materiallist diffusemap normalmap detailmap macromap";
    !ends_with_any(field, "profile") && ends_with_any(field, ENDINGS)
}

/// Returns whether a field's name is that of a field which holds words for the player, or a script's own keyword.
pub(super) fn suggests_words(field: &str) -> bool {
    ends_with_any(field, "name text title label description tag type category class mode")
}

/// Returns whether a field's name has one of these endings, before any index.
fn ends_with_any(field: &str, endings: &str) -> bool {
    let name = key(field);
    endings.split(' ').any(|ending| name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(ending))
}

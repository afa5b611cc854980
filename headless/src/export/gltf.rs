//! Writes a level as a glTF scene. Only placed objects are nodes, and all of them are at the top of the scene, because
//! Torque's groups have no transforms.

use gltf_json::accessor::FLOAT;
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Asset, Extras, Node, Root, Scene};
use serde_json::{Map, Value as Json, json};

use super::pose::Pose;
use super::records::Record;
use super::{Document, LEVEL_GROUP};
use crate::split_path;

/// The key of `extras` that holds what is not a field.
const OWN_KEY: &str = "tscript";

pub(super) fn scene(document: &Document) -> Root {
    let asset = Asset { generator: Some("tscript export".into()), ..Asset::default() };
    let mut root = Root { asset, ..Root::default() };
    add_unused_accessor(&mut root);
    let (mut nodes, mut unplaced) = (Vec::new(), Vec::new());
    for object in &document.objects {
        match &object.pose {
            Some(pose) => nodes.push(root.push(node(object, pose))),
            None => unplaced.push(properties(object)),
        }
    }
    let file = document.level.as_ref().and_then(|level| level.file.as_deref());
    let name = file.map_or(LEVEL_GROUP, |file| split_path(file).1.rsplit_once('.').map_or(file, |(stem, _)| stem));
    let own = json!({ "version": document.version, "file": file, "objects": unplaced, "warnings": document.warnings });
    let scene = Scene { name: Some(name.into()), nodes, extras: extras(json!({ OWN_KEY: own })), extensions: None };
    root.scene = Some(root.push(scene));
    root
}

/// Adds one number that nothing uses, because Godot 3.2 refuses a file that has no buffer view or no accessor.
fn add_unused_accessor(root: &mut Root) {
    let buffer = json!({ "byteLength": 4, "uri": "data:application/octet-stream;base64,AAAAAA==" });
    let view = json!({ "buffer": 0, "byteLength": 4 });
    let accessor = json!({ "bufferView": 0, "componentType": FLOAT, "count": 1, "type": "SCALAR" });
    root.buffers.extend(serde_json::from_value(buffer).ok());
    root.buffer_views.extend(serde_json::from_value(view).ok());
    root.accessors.extend(serde_json::from_value(accessor).ok());
}

fn node(object: &Record, pose: &Pose) -> Node {
    // Adding zero turns minus zero into zero.
    let tidy = |number: f32| number + 0.0;
    Node {
        name: Some(object.name.clone()),
        translation: Some(pose.translation.to_array().map(tidy)),
        rotation: Some(UnitQuaternion(pose.rotation.to_array().map(tidy))),
        scale: Some(pose.scale.to_array().map(tidy)),
        extras: extras(properties(object)),
        ..Node::default()
    }
}

/// Returns an object's fields, with the rest of its record under [`OWN_KEY`].
fn properties(object: &Record) -> Json {
    let mut fields: Map<_, _> = object.fields.clone().into_iter().collect();
    let Record { name, id, class, group, declared, shape, dynamic, .. } = object;
    let own = json!({
        "name": name, "id": id, "class": class, "group": group, "declared": declared, "shape": shape, "dynamic": dynamic
    });
    // A dynamic field of this name is still under `dynamic`.
    fields.insert(OWN_KEY.into(), own);
    fields.into()
}

fn extras(mut value: Json) -> Extras {
    drop_nulls(&mut value);
    serde_json::value::to_raw_value(&value).ok()
}

/// Removes each key whose value is null. Blender would import a whole table as text for the sake of one null.
fn drop_nulls(value: &mut Json) {
    match value {
        Json::Object(table) => {
            table.retain(|_, value| !value.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

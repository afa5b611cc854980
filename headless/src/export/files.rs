//! Finds the file that a field names, as the engines do when they load it.

use std::collections::{BTreeSet, HashMap};

use tscript::{Interpreter, Result};

use crate::emulator::Emulator;
use crate::{join_path, key, split_path};

/// The extensions that an engine tries, in order, for a name that has none or has another of the same family.
const IMAGES: &[&str] = &["dds", "png", "jpg", "jpeg", "bmp", "gif", "tga", "jng", "bm8"];
const SOUNDS: &[&str] = &["wav", "ogg"];
const SHAPES: &[&str] = &["dts", "dae"];
/// The folders in which Tribes 2 looks for each kind of file.
const RESOURCE_FOLDERS: [&str; 5] = ["shapes", "interiors", "terrains", "textures", "audio"];
/// The fields in which the classes of assets name their files.
const ASSET_FILE_FIELDS: [(&str, &str); 6] = [
    ("ShapeAsset", "fileName"),
    ("ImageAsset", "imageFile"),
    ("SoundAsset", "soundFile"),
    ("AudioAsset", "audioFile"),
    ("TerrainAsset", "terrainFile"),
    ("LevelAsset", "LevelFile"),
];

/// Returns whether a path starts at the script, at its mod or at an alias.
pub(crate) fn has_path_prefix(path: &[u8]) -> bool {
    [&b"./"[..], b"../", b"~/", b"^"].iter().any(|start| path.starts_with(start))
}

/// Where the name of a file was written.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) script: &'a str,
    pub(super) class: &'a str,
    pub(super) field: &'a str,
}

pub(super) struct Files<'e> {
    /// The spelling of each file of the game, by its key.
    spellings: HashMap<String, &'e str>,
    /// The paths that fields name and that the game does not have.
    pub(super) missing: BTreeSet<String>,
}

impl<'e> Files<'e> {
    pub(super) fn of(emulator: &'e Emulator) -> Self {
        let spellings = emulator.game.inventory.files.iter().map(|file| (key(file), &**file)).collect();
        Self { spellings, missing: BTreeSet::new() }
    }

    /// Returns the path from the root of the file that `name` refers to, or else the path at which it should be.
    pub(super) fn path(&mut self, vm: &Interpreter, name: &str, origin: Origin) -> String {
        if let Some(found) = self.find(vm, name, origin) {
            return found.to_owned();
        }
        let Some(path) = expand(vm, name, origin.script) else { return name.to_owned() };
        if name.ends_with('/') {
            return path + "/";
        }
        // A button adds the suffix of its state to its bitmap, and a shape's sequence has its name after its file.
        let has_states = self.with_extension(&format!("{path}_n"), IMAGES).is_some();
        let is_sequence = path.rsplit_once(' ').is_some_and(|(file, _)| self.spellings.contains_key(&key(file)));
        // `#` and `$` name what the renderer draws.
        if !name.starts_with(['#', '$']) && !has_states && !is_sequence {
            self.missing.insert(path.clone());
        }
        path
    }

    /// Returns the path from the root of the file that `name` refers to, if the game has it.
    pub(super) fn find(&self, vm: &Interpreter, name: &str, origin: Origin) -> Option<&'e str> {
        let path = expand(vm, name, origin.script)?;
        let is_bare = !has_path_prefix(name.as_bytes());
        let beside_script = Some(split_path(origin.script).0).filter(|_| is_bare && !path.contains('/'));
        let folders = beside_script.into_iter().chain(RESOURCE_FOLDERS.into_iter().filter(|_| is_bare));
        let mut candidates = [""].into_iter().chain(folders).filter_map(|folder| join_path(folder, &path));
        candidates.find_map(|path| self.complete(&path, origin))
    }

    fn complete(&self, path: &str, origin: Origin) -> Option<&'e str> {
        if let Some(found) = self.spellings.get(&key(path)) {
            return Some(found);
        }
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let extension = key(extension);
        match [IMAGES, SOUNDS].into_iter().find(|family| family.contains(&&*extension)) {
            Some(family) => self.with_extension(stem, family),
            // Torque3D loads the copy that it has cached of a Collada file, even without the file.
            None if extension == "dae" => self.with_extension(stem, &["cached.dts"]),
            None => self.with_extension(path, likely_extensions(origin)),
        }
    }

    fn with_extension(&self, stem: &str, extensions: &[&str]) -> Option<&'e str> {
        extensions.iter().find_map(|extension| self.spellings.get(&key(&format!("{stem}.{extension}"))).copied())
    }
}

fn likely_extensions(origin: Origin) -> &'static [&'static str] {
    let (class, field) = (key(origin.class), key(origin.field));
    if class.starts_with("sfx") || class.starts_with("audio") || field.contains("sound") || field.contains("wav") {
        SOUNDS
    } else if field.contains("shape") || field.contains("model") {
        SHAPES
    } else {
        IMAGES
    }
}

/// Returns the path from the root of a name that `script` wrote, or `None` if the name leads out of the game.
fn expand(vm: &Interpreter, name: &str, script: &str) -> Option<String> {
    let name = name.replace('\\', "/");
    match name.strip_prefix("~/") {
        Some(rest) => join_path(script.split_once('/').unwrap_or_default().0, rest),
        None if name.starts_with("./") || name.starts_with("../") => join_path(split_path(script).0, &name),
        None => vm.resolve_path(&name).ok(),
    }
}

/// Returns the file of the asset `Module:Name`: its image, shape, sound, terrain or level, or else its declaration.
pub(super) fn of_asset(vm: &mut Interpreter, id: &str) -> Result<Option<String>> {
    let Some(assets) = vm.find("AssetDatabase") else { return Ok(None) };
    let class = vm.call_method(assets, "getAssetType", (id,))?.to_string();
    let declaration = vm.call_method(assets, "getAssetFilePath", (id,))?.to_string();
    let mut file = String::new();
    if let Some((_, field)) = ASSET_FILE_FIELDS.iter().find(|(own, _)| own.eq_ignore_ascii_case(&class)) {
        let asset = vm.call_method(assets, "acquireAsset", (id,))?.to_string();
        file.extend(vm.find(&asset).map(|asset| vm.field(asset, field).to_string()));
    }
    Ok([file, declaration].into_iter().filter(|path| !path.is_empty()).find_map(|path| vm.resolve_path(&path).ok()))
}

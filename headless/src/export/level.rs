//! Finds the running level, or loads another.

use std::collections::HashSet;

use tscript::{FileSystem, Interpreter, Object, Result};
use tscript_analysis::{File, display_path, find_script};

use super::classes::Role;
use super::{ExportError, LEVEL_GROUP, Stage, is_level_file};
use crate::emulator::Emulator;
use crate::inventory::MAX_SCRIPT_BYTES;
use crate::key;

/// The classes of the windows of the two-dimensional engines, each with the method that returns its scene.
const SCENE_WINDOWS: [(&str, &str); 2] = [("t2dSceneWindow", "getSceneGraph"), ("SceneWindow", "getScene")];

pub(super) struct Level {
    pub(super) file: Option<String>,
    /// The level is these objects and their members. A root may also be a member of an earlier root.
    pub(super) roots: Vec<Object>,
    /// Whether the level is all that its file declares, as opposed to a part of a longer script.
    fills_file: bool,
}

impl Level {
    /// Analyses the script that holds the level and nothing else, if there is one.
    pub(super) fn source(&self, emulator: &Emulator) -> Option<File> {
        let path = self.file.as_deref().filter(|path| self.fills_file && !is_taml(path))?;
        let files = &*emulator.game.files;
        let bytes = files.read(&find_script(files, path)?.path, MAX_SCRIPT_BYTES).ok()?;
        Some(File::new(path, &bytes))
    }
}

fn is_taml(path: &str) -> bool {
    key(path).ends_with(".taml")
}

/// Returns the level that the game is running: `MissionGroup`, the root scene of Torque3D 4, or the scenes that the
/// windows of a two-dimensional game show.
pub(super) fn running(vm: &mut Interpreter) -> Result<Option<Level>> {
    let mut roots: Vec<_> = vm.find(LEVEL_GROUP).into_iter().collect();
    if roots.is_empty() && vm.has_function("getRootScene") {
        let scene = vm.call("getRootScene", ())?;
        roots.extend(vm.find(&scene.to_string()));
    }
    for window in if roots.is_empty() { vm.objects() } else { Vec::new() } {
        if let Some((_, method)) = SCENE_WINDOWS.iter().find(|(class, _)| vm.is_a(window, class)) {
            let scene = vm.call_method(window, method, ())?;
            roots.extend(vm.find(&scene.to_string()));
        }
    }
    let Some(&first) = roots.first() else { return Ok(None) };
    let file = vm.declaration(first).map(|place| place.file().to_owned());
    Ok(Some(Level { fills_file: file.as_deref().is_some_and(is_level_file), file, roots }))
}

/// Replaces the running level with the one in a file. The game's own `loadMission` is not called, because it goes on
/// to play the level, which adds, moves and deletes objects.
pub(super) fn load(emulator: &Emulator, vm: &mut Interpreter, path: &str) -> Result<Level, ExportError> {
    // Two objects cannot share a name in every engine, and every level names its sun and its sky alike.
    let old_roots = running(vm)?.map_or(Vec::new(), |level| level.roots);
    let cleanup = vm.find("MissionCleanup").map_or(Vec::new(), |group| vm.members(group));
    for old in old_roots.into_iter().chain(cleanup) {
        if vm.exists(old) {
            vm.delete(old)?;
        }
    }
    let older: HashSet<_> = vm.objects().into_iter().collect();
    emulator.set_export_stage(Stage::LoadingLevel);
    let mut roots = Vec::new();
    if is_taml(path) && vm.has_function("TamlRead") {
        let root = vm.call("TamlRead", (path,))?;
        roots.extend(vm.find(&root.to_string()));
    } else {
        vm.exec(path)?;
    }
    let is_of_file = |object: &Object| vm.declaration(*object).is_some_and(|place| key(place.file()) == key(path));
    let declared = vm.objects().into_iter().filter(is_of_file).filter(|object| Role::of(vm, *object) == Role::Other);
    roots.extend(vm.find(LEVEL_GROUP).into_iter().chain(declared).filter(|object| !older.contains(object)));
    if roots.is_empty() {
        return Err(ExportError::NoLevel(format!("`{}` makes no object of a level", display_path(path))));
    }
    Ok(Level { file: Some(path.to_owned()), roots, fills_file: true })
}

/// Returns the members of a set, and the objects of a two-dimensional scene, which need not be its members.
pub(super) fn contents(vm: &mut Interpreter, object: Object) -> Result<Vec<Object>> {
    let mut contents = vm.members(object);
    let is_scene = vm.is_a(object, "t2dSceneGraph") || vm.is_a(object, "Scene");
    if is_scene && vm.has_method(object, "getSceneObjectList") {
        let list = vm.call_method(object, "getSceneObjectList", ())?.to_string();
        contents.extend(list.split_whitespace().filter_map(|id| vm.find(id)));
    }
    Ok(contents)
}

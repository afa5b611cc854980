//! Infers the part of an engine that a native belongs to, from its class, its name or the path of its caller.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::Serialize;

use crate::api::ROOT_CLASS;
use crate::emulator::{Emulator, lineage_of};
use crate::key;
use crate::purpose::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Subsystem {
    World,
    Gui,
    Input,
    Graphics,
    Sound,
    Network,
    /// Files, settings, debugging and whatever else an operating system gives.
    Platform,
    /// The editors' own classes, and every native that only the editors' scripts mention.
    Editor,
}

use Subsystem::*;

/// The words and the whole names that mark each subsystem. The first row that matches decides, so `GFXCardProfiler` is
/// graphics, and `getMissionAreaServerObject` is the world.
const WORDS: &[(Subsystem, &str)] = &[
    (Editor, "editor inspector gizmo undo brush terraformer creator GuiEditCtrl EditTSCtrl EditManager"),
    (Sound, "al alx audio fmod music openal sfx sound voice play2D play3D"),
    (Input, "controler gamepad input joystick keybind keyboard mouse rumble xinput ActionMap getCurrentActionMap"),
    (Network, "ban connection heartbeat http irc lan live master net network packet socket steam tcp udp won xb"),
    (Gui, "canvas clipboard ctrl cursor dialog font gui hud menu splash messageBox MessageVector"),
    (
        Graphics,
        "animation bitmap cubemap decal display fov fullscreen gamma gfx gl hdr hmd image light lighting material \
         ovr reflect reflector render res resolution screen screenshot shader shadow texture video window zoom \
         PostEffect",
    ),
    (
        World,
        "ai behavior body bot camera collision container explosion forest gravity interior level mission nav \
         particle physics player scene shape sprite terrain tile vector vehicle world Path",
    ),
    (Network, "client ghost invite server"),
    (
        Platform,
        "array asset console dbg debug directory event file journal json lang language log memory module platform \
         profiler setting shell stream taml telnet version web xml zip",
    ),
];

/// The classes whose descendants are the world, whatever else their names say, unless they make sound.
const WORLD_CLASSES: [&str; 4] = ["SceneObject", "GameBaseData", "SceneWindow", "t2dSceneWindow"];

/// The words of a script's path that tell what its natives are for. They are fewer than [`WORDS`], because a folder
/// such as `client` holds scripts of every kind.
const PATH_WORDS: &[(Subsystem, &str)] = &[
    (Sound, "audio music sfx sound"),
    (Input, "bind input"),
    (Graphics, "fx gfx lighting material shader"),
    (Network, "connection irc net network"),
    (Gui, "dlg gui hud menu ui"),
    (World, "ai level mission weapon"),
];

impl Subsystem {
    pub(super) fn label(self) -> &'static str {
        match self {
            World => "World",
            Gui => "GUI",
            Input => "Input",
            Graphics => "Graphics",
            Sound => "Sound",
            Network => "Network",
            Platform => "Platform",
            Editor => "Editor",
        }
    }

    /// Returns the subsystem as the object of a sentence.
    pub(super) fn phrase(self) -> &'static str {
        match self {
            World => "the world",
            Gui => "the GUI",
            Input => "input",
            Graphics => "graphics",
            Sound => "sound",
            Network => "the network",
            Platform => "the platform",
            Editor => "the editors",
        }
    }
}

/// A table of words, indexed by their keys. A whole name is listed with a capital letter, and a word without.
struct Vocabulary {
    /// The first row of each entry, by whether it is a whole name and by its key.
    rows: HashMap<(bool, String), (usize, Subsystem)>,
}

impl Vocabulary {
    fn new(table: &[(Subsystem, &str)]) -> Self {
        let mut rows = HashMap::new();
        for (row, (subsystem, entries)) in table.iter().enumerate() {
            for entry in entries.split(' ') {
                rows.entry((key(entry) != entry, key(entry))).or_insert((row, *subsystem));
            }
        }
        Self { rows }
    }

    fn first_match(&self, name: &str) -> Option<Subsystem> {
        let words = words(name).flat_map(|word| [Some(word), word.strip_suffix('s')]).flatten();
        let entries = words.map(|word| (false, key(word))).chain([(true, key(name))]);
        entries.filter_map(|entry| self.rows.get(&entry)).min().map(|(_, subsystem)| *subsystem)
    }
}

/// The rules that suggest a subsystem. Each gives `None` if it has nothing to go by.
pub(super) struct Classifier<'a> {
    emulator: &'a Emulator,
    names: Vocabulary,
    paths: Vocabulary,
    /// The results for the classes so far, since hundreds of methods ask about the same few.
    classes: RefCell<HashMap<String, Option<Subsystem>>>,
}

impl<'a> Classifier<'a> {
    pub(super) fn new(emulator: &'a Emulator) -> Self {
        let (names, paths) = (Vocabulary::new(WORDS), Vocabulary::new(PATH_WORDS));
        Self { emulator, names, paths, classes: RefCell::default() }
    }

    pub(super) fn name(&self, name: &str) -> Option<Subsystem> {
        self.names.first_match(name)
    }

    /// Returns the subsystem that a script's path suggests for the natives that it calls.
    pub(super) fn path(&self, path: &str) -> Option<Subsystem> {
        editor_part(path).map(|_| Editor).or_else(|| self.paths.first_match(path))
    }

    /// Returns the subsystem of a class and of its methods. A general class, such as `SimGroup`, has none.
    pub(super) fn class(&self, class: &str) -> Option<Subsystem> {
        *self.classes.borrow_mut().entry(class.to_owned()).or_insert_with(|| self.by_lineage(class))
    }

    fn by_lineage(&self, class: &str) -> Option<Subsystem> {
        let lineage: Vec<_> = lineage(self.emulator, class).collect();
        let descends = |ancestor: &str| lineage.iter().any(|own| own.eq_ignore_ascii_case(ancestor));
        // A `NetObject` is anything that clients see, such as an old engine's sun.
        let telling = lineage.iter().filter(|class| **class != "NetObject");
        let named: Vec<_> = telling.filter_map(|class| self.name(class)).collect();
        if named.contains(&Editor) {
            Some(Editor)
        } else if WORLD_CLASSES.into_iter().any(descends) {
            Some(if named.first() == Some(&Sound) { Sound } else { World })
        } else if descends("GuiControl") {
            Some(Gui)
        } else {
            named.first().copied().or(["SimDataBlock", "NetObject"].into_iter().any(descends).then_some(World))
        }
    }
}

/// Returns a class and its ancestors below `SimObject`, nearest first. The parent of an unknown class is a guess.
pub(super) fn lineage<'a>(emulator: &'a Emulator, class: &'a str) -> impl Iterator<Item = &'a str> {
    const MAX_ANCESTORS: usize = 64;
    lineage_of(emulator, class).take_while(|class| !class.eq_ignore_ascii_case(ROOT_CLASS)).take(MAX_ANCESTORS)
}

pub(super) fn descends_from(emulator: &Emulator, class: &str, ancestor: &str) -> bool {
    lineage(emulator, class).any(|own| own.eq_ignore_ascii_case(ancestor))
}

/// Returns the start of a script's path, a folder or all of it, that marks the script as part of an editor.
pub(super) fn editor_part(path: &str) -> Option<&str> {
    let is_one_of = |word: &str, list: [&str; 2]| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    let mut end = 0;
    for name in path.split('/') {
        // Below the root, `tools` may hold what a player carries.
        let is_editor = end == 0 && is_one_of(name, ["tools", "creator"])
            || words(name).any(|word| is_one_of(word, ["editor", "editors"]));
        end += name.len() + 1;
        if is_editor {
            return path.get(..end - 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_of_a_name_decide_its_subsystem() {
        for (name, subsystem) in [
            ("OpenALInitDriver", Some(Sound)),
            ("GFXCardProfiler::getVersion", Some(Graphics)),
            ("getMissionAreaServerObject", Some(World)),
            ("queryLanServers", Some(Network)),
            ("reloadTextures", Some(Graphics)),
            ("MESSAGEBOX", Some(Gui)),
            ("planetLandscape", None),
        ] {
            assert_eq!(Vocabulary::new(WORDS).first_match(name), subsystem, "{name}");
        }
    }

    #[test]
    fn an_editor_is_known_by_its_path() {
        for (path, part) in [
            ("Tools/base/main.cs", Some("Tools")),
            ("common/guiEditor/a.cs", Some("common/guiEditor")),
            ("gui/AIEditorGui.gui", Some("gui/AIEditorGui.gui")),
            ("server/tools/wrench.cs", None),
            ("client/creditors.cs", None),
        ] {
            assert_eq!(editor_part(path), part, "{path}");
        }
    }
}

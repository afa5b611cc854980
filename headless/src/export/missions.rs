//! Finds the file of the level that the user names.

use tscript::Interpreter;
use tscript_analysis::display_path;
use tscript_engines::ScriptKind;

use super::{ExportError, LEVEL_GROUP, files};
use crate::emulator::Emulator;
use crate::inventory::{locate_script, without_dso};
use crate::record_budget::shortened;
use crate::{join_path, key, split_path};

/// The ending of the levels that are not scripts.
const SCENE_ENDING: &str = ".scene.taml";
/// The most levels that a message suggests.
const MAX_SUGGESTIONS: usize = 3;
/// The most characters of a name that are compared and quoted.
const MAX_NAME_CHARS: usize = 200;

pub(crate) fn is_level_file(path: &str) -> bool {
    ScriptKind::of(path) == Some(ScriptKind::Level) || key(path).ends_with(SCENE_ENDING)
}

/// Returns the key of a path without its level's extension.
fn stem(path: &str) -> String {
    let path = key(path);
    let of_script = path.rsplit_once('.').filter(|_| is_level_file(&path)).map(|(stem, _)| stem);
    path.strip_suffix(SCENE_ENDING).or(of_script).unwrap_or(&path).to_owned()
}

fn levels(emulator: &Emulator) -> Vec<&str> {
    let files = emulator.game.inventory.files.iter().map(|file| without_dso(file));
    let mut levels: Vec<_> = files.filter(|file| is_level_file(file)).collect();
    levels.sort_unstable();
    levels.dedup();
    levels
}

/// Returns the path from the root of a mission. `name` is that path, the file's path on disk, the id of a level's
/// asset, or the end of the path of just one level, with or without its extension.
pub(super) fn locate(emulator: &Emulator, vm: &mut Interpreter, name: &str) -> Result<String, ExportError> {
    let name = name.replace('\\', "/");
    let of_asset = if name.contains(':') { files::of_asset(vm, &name)? } else { None };
    let mut paths = [join_path("", &name), from_disk(emulator, &name), of_asset].into_iter().flatten();
    if let Some(path) = paths.find_map(|path| locate_script(&*emulator.game.files, without_dso(&path))) {
        return Ok(path);
    }
    let (mut levels, ending) = (levels(emulator), format!("/{}", key(&name)));
    let fits = |level: &&str| [key(level), stem(level)].iter().any(|path| format!("/{path}").ends_with(&ending));
    let fitting: Vec<_> = levels.iter().copied().filter(fits).collect();
    let name = shortened(&name, MAX_NAME_CHARS);
    let quoted = display_path(&name);
    Err(ExportError::UnknownMission(match fitting[..] {
        [only] => return Ok(only.to_owned()),
        [_, ..] => format!("several missions are called `{quoted}`: choose one, such as {}", listed(&fitting)),
        [] if std::path::Path::new(&name).is_file() => {
            format!("the mission `{quoted}` is not in the game: add its folder with --mod, and give its path in there")
        }
        [] if levels.is_empty() => format!("there is no mission `{quoted}`, and the game has no file of a level"),
        [] => {
            let wanted = stem(split_path(&name).1);
            levels.sort_by_cached_key(|level| strsim::osa_distance(&wanted, &stem(split_path(level).1)));
            format!("there is no mission `{quoted}` in the game: the nearest is {}", listed(&levels))
        }
    }))
}

/// Returns the path in the game of a file on disk, as a shell completes it.
fn from_disk(emulator: &Emulator, name: &str) -> Option<String> {
    let (file, root) = (dunce::canonicalize(name).ok()?, dunce::canonicalize(&emulator.game.root).ok()?);
    Some(file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/"))
}

fn listed(levels: &[&str]) -> String {
    let quoted: Vec<_> =
        levels.iter().take(MAX_SUGGESTIONS).map(|level| format!("`{}`", display_path(level))).collect();
    quoted.join(" or ")
}

/// Returns the message for a boot that left no level.
pub(super) fn advice(emulator: &Emulator) -> String {
    let advice = match &levels(emulator)[..] {
        [] => "and the game has no file of a level".to_owned(),
        levels => format!("so choose one with --mission, such as {}", listed(levels)),
    };
    format!("the boot left no level in {LEVEL_GROUP}, {advice}")
}

//! Decides at which paths the files of an archive appear.

use std::collections::BTreeSet;

use super::{Context, Entry};
use crate::name::{fold, same, split};
use crate::paths::join_path;

/// Where an archive's files appear. Each engine was built for one layout, and a game does not say which. Files are
/// therefore listed in the archive's likely layout, and can also be reached by their path in the other.
#[derive(Clone, Copy)]
pub enum Layout {
    /// In a folder named after the archive: `Add-Ons/Gun.zip` becomes `Add-Ons/Gun/`.
    OwnFolder,
    /// In the folder that holds the archive: the files of `base/scripts.vl2` appear in `base/`.
    Beside,
    /// At the root, over a game. A folder that only wraps the mod's files is left out of their paths.
    Mod,
}

impl Layout {
    /// Returns the usual layout for the extension of `path`, or `None` if the file is not an archive.
    pub fn of(path: &str) -> Option<Self> {
        match fold(path.rsplit_once('.')?.1).as_str() {
            "zip" => Some(Self::OwnFolder),
            "vl2" => Some(Self::Beside),
            _ => None,
        }
    }
}

/// How the names of entries become paths: they are joined to a folder, or lose their first component.
#[derive(Clone, Copy)]
pub(super) enum Placement<'p> {
    Inside(&'p str),
    Unwrapped,
}

impl Placement<'_> {
    pub(super) fn path(self, name: &str) -> Option<String> {
        match self {
            Self::Inside(folder) => join_path(folder, name),
            Self::Unwrapped => Some(name.split_once('/')?.1.to_owned()),
        }
    }

    /// Returns the path of the outermost file or folder that an entry makes.
    pub(super) fn top(self, name: &str) -> Option<String> {
        let depth = if matches!(self, Self::Unwrapped) { 1 } else { 0 };
        self.path(name.match_indices('/').nth(depth).map_or(name, |(end, _)| &name[..end]))
    }
}

/// Returns the placement in which an archive's entries are listed, and the other one.
pub(super) fn placements<'p>(
    path: &'p str,
    layout: Layout,
    entries: &[Entry],
    context: &Context,
) -> [Placement<'p>; 2] {
    let own = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let (beside, inside) = (Placement::Inside(split(path).0), Placement::Inside(own));
    let folders: Option<BTreeSet<_>> = entries.iter().map(|entry| Some(fold(entry.name.split_once('/')?.0))).collect();
    let overlaps = |placement: Placement| {
        let tops: BTreeSet<_> = entries.iter().filter_map(|entry| placement.top(&entry.name)).collect();
        tops.iter().any(|top| (context.has_path)(top))
    };
    // If a folder was zipped, rather than its contents, every entry starts with the folder's name.
    let wrapper = folders.as_ref().filter(|folders| folders.len() == 1).and_then(BTreeSet::first);
    let is_own_wrapper = wrapper.is_some_and(|wrapper| same(wrapper, split(own).1));
    // An archive holds the game's own folders if it has more of a folder that is beside it, or Torque3D's name for
    // the root.
    let has_game_folders = || folders.is_some() && (overlaps(beside) || same(own, "game"));
    match layout {
        Layout::OwnFolder if !is_own_wrapper && !has_game_folders() => [inside, beside],
        Layout::OwnFolder | Layout::Beside => [beside, inside],
        Layout::Mod if wrapper.is_none() || overlaps(beside) => [beside; 2],
        Layout::Mod if is_own_wrapper || overlaps(Placement::Unwrapped) => [Placement::Unwrapped, beside],
        Layout::Mod => [beside; 2],
    }
}

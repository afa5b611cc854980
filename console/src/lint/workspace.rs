//! Keeps a project up to date with an editor and with the disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tscript::Engine;
use tscript_analysis::{File, Purpose};
use tscript_files::name;

use super::layers::{Game, has_script_name, is_archive, is_hidden, source_path};
use super::lookup::Folders;
use super::script::{Location, Script, Unread};
use super::sources::{DiskProject, MAIN_GAME};
use crate::config::Config;
use crate::config::paths::{resolved, with_folder_resolved};
use crate::options;

impl DiskProject {
    /// Loads the project of an editor's folder. Keys are paths from that folder, or whole paths outside it.
    pub(crate) fn of_workspace(folder: &Path, config: Option<&Config>) -> Self {
        let mut disk = Self::new(Some(config.map_or(folder, |config| &config.root)), config);
        (disk.base, disk.purpose) = (folder.to_owned(), Purpose::Editor);
        let files = disk.files_of_main_game();
        disk.add(files);
        disk
    }

    /// Returns the key of a file on disk, if the project has it.
    pub(crate) fn key(&self, path: &Path) -> Option<&str> {
        self.keys.get(&resolved(path)).map(String::as_str)
    }

    /// Sets the source of a file, whatever the disk holds, until the file is [refreshed](Self::refresh). The file may be
    /// new, excluded or outside the root.
    pub(crate) fn set(&mut self, path: &Path, bytes: &[u8]) -> &File {
        let known = self.key(path).and_then(|key| Some((key.to_owned(), self.script(key)?.clone())));
        let (key, mut script) = known.unwrap_or_else(|| {
            let mut script = self.loose(MAIN_GAME, path.to_owned(), with_folder_resolved(path)).script;
            script.is_reported = !self.config.excludes_resolved(&script.full);
            let key = script.name_from(&self.base);
            script.engine = Engine::of_path(&key);
            (key, script)
        });
        script.location = Location::Source(script.location.file().to_owned());
        self.insert(script, File::for_purpose(&key, bytes, Purpose::Editor));
        self.add(self.executed_by(&key));
        self.project.file(&key).expect("the file was just inserted")
    }

    /// Reads a file, an archive or a folder again. Whatever is gone, or was only there by [`set`](Self::set), is dropped.
    pub(crate) fn refresh(&mut self, path: &Path) {
        let (full, identity) = (with_folder_resolved(path), resolved(path));
        self.folders = Folders::default();
        let is_below = |script: &Script| script.full.starts_with(&full) || script.identity.starts_with(&identity);
        let changed: Vec<_> = self.scripts.values().filter(|script| is_below(script)).cloned().collect();
        // Version control changes its hidden folder all the time.
        let game_path = self.games.get(MAIN_GAME).and_then(|game| game.path_of(&full));
        if changed.is_empty() && game_path.is_some_and(|path| path.split('/').any(is_hidden)) {
            return;
        }
        let was_folder = changed.iter().any(|script| script.full != full && script.identity != identity);
        let is_tree = was_folder || path.is_dir() || is_archive(path);
        let (stale, files) = if is_tree { self.reopen(changed) } else { self.rivals_of(path, full, changed) };
        // A file is removed only after the others are read, so that one that stays keeps its place in the order.
        let keys: Vec<_> = stale.iter().filter_map(|script| self.keys.remove(&script.identity)).collect();
        keys.iter().for_each(|key| drop(self.scripts.remove(key)));
        self.unreadable.clear();
        self.add(files);
        // A file that is no part of the project stays if a script runs it.
        if !stale.iter().all(|script| self.keys.contains_key(&script.identity) || !script.location.file().exists()) {
            self.add(self.scripts.keys().flat_map(|key| self.executed_by(key)).collect());
        }
        for key in keys.iter().filter(|key| !self.scripts.contains_key(*key)) {
            self.project.remove(key);
        }
    }

    /// Mounts the game again. Returns `changed` with the scripts that others now replace, and all the game's files.
    fn reopen(&mut self, mut changed: Vec<Script>) -> (Vec<Script>, Vec<Unread>) {
        self.games = self.root.iter().map(|root| Game::open(root, &self.config.mods)).collect();
        let files = self.files_of_main_game();
        let kept: HashSet<_> = files.iter().map(|file| &file.script.identity).collect();
        let is_replaced = |script: &&Script| {
            !kept.contains(&script.identity) && self.games.get(MAIN_GAME).is_some_and(|game| game.replaces(script))
        };
        changed.extend(self.scripts.values().filter(is_replaced).cloned());
        (changed, files)
    }

    /// Does the same for one file, which can only replace or uncover the files that have its game path.
    fn rivals_of(&self, path: &Path, full: PathBuf, mut changed: Vec<Script>) -> (Vec<Script>, Vec<Unread>) {
        let Some(game) = self.games.get(MAIN_GAME) else { return (changed, Vec::new()) };
        let own = self.loose(MAIN_GAME, path.to_owned(), full);
        if self.config.shims.iter().any(|shim| resolved(shim) == own.script.identity) {
            return (changed, vec![self.with_reporting(own)]);
        }
        let is_listed = |game_path: &&str| {
            (has_script_name(path) || options::is_compiled(path)) && !game_path.split('/').any(is_hidden)
        };
        let Some(game_path) = own.script.game_path.as_deref().filter(is_listed).map(source_path) else {
            return (changed, Vec::new());
        };
        let winner = game.script_for(game_path);
        let is_loser = |script: &&Script| {
            script.game_path.as_deref().is_some_and(|other| name::same(source_path(other), game_path))
                && game.replaces(script)
        };
        changed.extend(self.scripts.values().filter(is_loser).cloned());
        // The game's folders hide a link that leads out of them, but a listing finds it.
        let winner =
            winner.or_else(|| path.is_file().then(|| self.loose(MAIN_GAME, path.to_owned(), own.script.full.clone())));
        let files = winner.map(|file| self.with_reporting(file.doubtful()));
        (changed, self.wanted(files.into_iter().collect(), true))
    }

    fn with_reporting(&self, file: Unread) -> Unread {
        let is_own = |part: &PathBuf| file.script.full.starts_with(resolved(part)) && self.is_own(part);
        if self.parts().any(is_own) { file.reported() } else { file }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;
    use crate::lint::{Checker, Options};

    struct Workspace {
        folder: tempfile::TempDir,
        disk: DiskProject,
    }

    impl Workspace {
        fn new(files: &[(&str, &str)]) -> Self {
            let mut workspace = Self { folder: tempfile::tempdir().unwrap(), disk: DiskProject::default() };
            files.iter().for_each(|(name, text)| workspace.write(name, text));
            let config = Config::find(workspace.folder.path()).unwrap();
            workspace.disk = DiskProject::of_workspace(workspace.folder.path(), config.as_ref());
            workspace
        }

        fn path(&self, name: &str) -> PathBuf {
            self.folder.path().join(name)
        }

        /// Writes a file. A name such as `a.zip!b.cs` stands for an archive with one entry.
        fn write(&self, name: &str, text: &str) {
            let (name, entry) = name.split_once('!').unwrap_or((name, ""));
            fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            if entry.is_empty() {
                return fs::write(self.path(name), text).unwrap();
            }
            let mut archive = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
            archive.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }

        /// Refreshes a path, and returns the keys of all files.
        fn refresh(&mut self, name: &str) -> Vec<&str> {
            self.disk.refresh(&self.path(name));
            let mut keys: Vec<_> = self.disk.project.files().map(File::path).collect();
            keys.sort_unstable();
            keys
        }

        fn resolved(&self, key: &str) -> Vec<Option<&str>> {
            let execs = &self.disk.project.file(key).unwrap().summary().execs;
            execs.iter().map(|exec| self.disk.resolve(key, &exec.path)).collect()
        }
    }

    const MODDED: (&str, &str) = ("tscript.toml", "root = 'game'\nmods = ['mod']\nexclude = ['old']");

    #[test]
    fn a_file_replaces_and_uncovers_the_one_below() {
        let mut workspace = Workspace::new(&[MODDED, ("game/base.vl2!a.cs", ""), ("mod/b.cs", "exec(\"./a.cs\");")]);
        assert_eq!(workspace.resolved("mod/b.cs"), [Some("game/base.vl2/a.cs")]);
        for name in ["game/a.cs", "mod/A.cs"] {
            workspace.write(name, "");
            assert_eq!(workspace.refresh(name), [name, "mod/b.cs"]);
            assert_eq!(workspace.resolved("mod/b.cs"), [Some(name)]);
        }
        for (name, uncovered) in [("mod/A.cs", "game/a.cs"), ("game/a.cs", "game/base.vl2/a.cs")] {
            fs::remove_file(workspace.path(name)).unwrap();
            assert_eq!(workspace.refresh(name), [uncovered, "mod/b.cs"]);
        }
    }

    #[test]
    fn folders_and_archives_come_and_go() {
        let mut workspace = Workspace::new(&[("a.cs", ""), ("lib/b.cs", ""), ("lib/c.zip!d.cs", "")]);
        workspace.write("lib/c.zip!e.cs", "");
        assert_eq!(workspace.refresh("lib/c.zip"), ["a.cs", "lib/b.cs", "lib/c.zip/e.cs"]);
        let location = Location::Archived { archive: workspace.path("lib/c.zip"), entry: "e.cs".into() };
        assert_eq!(workspace.disk.script("lib/c.zip/e.cs").unwrap().location, location);
        fs::rename(workspace.path("lib"), workspace.path("new")).unwrap();
        workspace.refresh("lib");
        assert_eq!(workspace.refresh("new"), ["a.cs", "new/b.cs", "new/c.zip/e.cs"]);
    }

    #[test]
    fn unsaved_text_lasts_until_its_file_is_refreshed() {
        let files = [MODDED, ("game/a.cs", "function saved() {}"), ("game/old/b.cs", ""), ("mod/c.cs", "")];
        let mut workspace = Workspace::new(&files);
        for name in ["game/a.cs", "game/new.cs", "game/old/b.cs", "outside.cs"] {
            let path = workspace.path(name);
            assert_eq!(workspace.disk.set(&path, b"function unsaved() {}").path(), name);
            workspace.refresh("mod");
            assert_eq!((workspace.disk.key(&path), workspace.disk.project.defines("unsaved")), (Some(name), true));
            assert_eq!(workspace.refresh(name), ["game/a.cs", "mod/c.cs"]);
            assert!(workspace.disk.project.defines("saved") && !workspace.disk.project.defines("unsaved"));
        }
    }

    #[test]
    fn an_open_file_that_a_mod_replaces_is_no_duplicate() {
        let mut workspace = Workspace::new(&[MODDED, ("game/a.cs", ""), ("mod/a.cs", "function f() { return 1; }")]);
        let path = workspace.path("game/a.cs");
        workspace.disk.set(&path, b"function f() { return 2; }\necho(;");
        let (checker, disk) = (Checker::new(Options::default(), None).unwrap(), &workspace.disk);
        assert!(disk.project.files().all(|file| checker.findings(disk, file).is_empty()));
        let (script, file) = (disk.script("game/a.cs").unwrap(), disk.project.file("game/a.cs").unwrap());
        assert_eq!(file.slice(checker.errors(script, file)[0].span), Some(&b"("[..]));
    }

    #[test]
    fn paths_start_at_the_script_its_mod_or_the_game() {
        let script = "exec(\"~/main.cs\"); exec(\"main.cs\"); exec(\"./main.cs\");";
        let files =
            [("g/main.cs", ""), ("g/fps/main.cs", ""), ("g/fps/server/a.cs", script), ("g/fps/art.zip!b.cs", "")];
        let (workspace, key) = (Workspace::new(&files), "g/fps/server/a.cs");
        assert_eq!(workspace.resolved(key), [Some("g/fps/main.cs"), Some("g/main.cs"), None]);
        let in_mod = ["art.zip", "main.cs", "art", "server"];
        for (folder, expected) in [
            ("./", &["a.cs"][..]),
            ("../", &in_mod),
            ("~/", &in_mod),
            ("", &["main.cs", "fps"]),
            ("FPS\\art\\", &["b.cs"]),
            ("./gone/", &[]),
        ] {
            let entries = workspace.disk.list(key, folder);
            assert_eq!(entries.iter().map(|entry| entry.name()).collect::<Vec<_>>(), expected, "{folder}");
        }
    }
}

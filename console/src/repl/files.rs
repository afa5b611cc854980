//! The REPL's reloading of files, by `:reload` and under `--watch`.

use std::path::Path;

use super::Session;
use crate::exit::Outcome;

pub(super) fn is_lua(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// Splits a file as messages show it, such as `a.cs:3:1`, into its path and its line.
pub(super) fn split_line(given: &str) -> (&str, Option<u32>) {
    let (mut path, mut line) = (given.trim_matches('"'), None);
    while let Some((start, Ok(number))) = path.rsplit_once(':').map(|(start, end)| (start, end.parse())) {
        (path, line) = (start, Some(number));
    }
    (path, line)
}

impl Session {
    /// Returns the script that the user means by a path from the game root, or by a path on disk as messages show it.
    /// If the two readings differ, a file that has changed is preferred, and then one that has run.
    pub(super) fn script_named(&mut self, path: &str) -> Option<String> {
        let (vm, scripts) = (&*self.program.vm(), &self.scripts);
        let in_game = vm.resolve_path(path).ok().filter(|name| vm.read_file(name).is_ok()).map(|name| {
            // The name must have the letter case under which the file ran.
            scripts.all().into_iter().find(|known| tscript_files::name::same(known, &name)).unwrap_or(name)
        });
        let on_disk = scripts.name_of(Path::new(path));
        on_disk.into_iter().chain(in_game).max_by_key(|name| (scripts.is_stale(name), scripts.has_run(name)))
    }

    pub(super) fn reload(&mut self, given: &str) -> Outcome {
        let names = match split_line(given) {
            ("", _) => self.scripts.stale(),
            // The interpreter finds a compiled script by its source's path, and explains a path that leads nowhere.
            (path, _) => vec![self.script_named(path).unwrap_or_else(|| path.to_owned())],
        };
        if names.is_empty() {
            self.screen.say("no file has changed since it ran");
        }
        for name in names {
            match self.scripts.reload(self.program.vm(), &name) {
                Ok(()) => self.screen.say(format!("reloaded {name}")),
                Err(error) => self.screen.error(&error),
            }
        }
        Ok(())
    }

    /// Reloads the files that the watcher has seen change.
    pub(super) fn reload_saved(&mut self) {
        self.scripts.take_saved().iter().for_each(|name| self.reload_changed(name));
    }

    pub(super) fn reload_changed(&mut self, name: &str) {
        let reloaded = self.scripts.reload(self.program.vm(), name);
        match &reloaded {
            Err(error) => self.screen.error(error),
            Ok(()) if self.scripts.is_hidden(self.program.vm(), name) => {
                let message = "has no effect: the game sees a copy in an archive, or one that it has written";
                return self.screen.say(format!("{} {message}", self.scripts.shown(name)));
            }
            Ok(()) => {}
        }
        self.screen.say(self.scripts.describe_reload(name, &reloaded));
    }
}

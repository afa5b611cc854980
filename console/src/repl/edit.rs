//! `:edit`: opens code in the user's editor, and takes in the result.

use std::io::Write;
use std::path::Path;

use path_slash::PathExt;
use tscript::{FunctionInfo, Job, Severity};
use tscript_analysis::File;
use tscript_grammar::{decode, lossy_text};

use super::commands::usage_error;
use super::files::{is_lua, split_line};
use super::{Session, external_editor, source};
use crate::exit::{Outcome, Stop};
use crate::notice::Notice;
use crate::options;
use crate::reload::Version;

fn is_script(name: &str) -> bool {
    tscript_engines::is_script_name(name) || is_lua(name)
}

impl Session {
    pub(super) fn edit(&mut self, given: &str) -> Outcome {
        if given.is_empty() {
            let code = self.edit_copy(&self.last_code.clone())?;
            self.evaluate(&code);
            return Ok(());
        }
        let (path, line) = split_line(given);
        // A function is more often meant than a file without an extension.
        let script = self.script_named(path).filter(|_| !self.program.vm().has_function(given));
        match script {
            Some(name) => self.edit_file(&name, line),
            None if is_script(path) => self.edit_new_file(path),
            None if path.contains('/') && !self.is_method(given) => usage_error(format!("there is no file {path:?}")),
            None => {
                let function = self.definitions(given)?.swap_remove(0);
                self.edit_function(&function)
            }
        }
    }

    /// Returns whether text is an object's path followed by a method.
    fn is_method(&mut self, given: &str) -> bool {
        given.rsplit_once('.').is_some_and(|(object, _)| self.program.vm().find(object).is_some())
    }

    fn note(&self, message: String) {
        self.screen.notice(&Notice::new(Severity::Note, message));
    }

    fn open_editor(&self, path: &Path, line: Option<u32>) -> Outcome<Result<(), String>> {
        self.screen.flush()?;
        Ok(external_editor::open(path, line, self.is_interactive))
    }

    fn edit_function(&mut self, function: &FunctionInfo) -> Outcome {
        let title = function.signature();
        let Some(location) = function.location() else {
            return usage_error(format!("`{title}` is native, and has no code to edit"));
        };
        let name = location.file();
        if let Some(path) = self.scripts.on_disk(self.program.vm(), name).filter(|_| !source::is_compiled(location)) {
            // The function may have moved since the file ran.
            let file = File::new(name, &options::read_script(&path).unwrap_or_default());
            let found = source::definition_in(&file, function, location.line());
            return self.edit_file(name, Some(found.map_or(location.line(), |found| file.line(found.name_span))));
        }
        let code = self.code_of(function, location);
        let mut code = code.or_else(|cause| usage_error(format!("cannot edit `{title}`: {cause}")))?;
        if let Some(package) = function.package() {
            code = [format!("package {package} {{\n").as_bytes(), &code, b"\n};"].concat();
        }
        let code = self.edit_copy(&code)?;
        if !self.scripts.has_run(name) && !self.scripts.has_run(&format!("{name}.dso")) {
            self.evaluate(&code);
            return Ok(());
        }
        // The code runs under the name of its file's source, so that its `./` paths lead where they did.
        let source_name = name.get(..name.len() - if source::is_compiled(location) { ".dso".len() } else { 0 });
        if self.run(Job::source(source_name.unwrap_or(name), code)).is_some() {
            self.note(format!("`{name}` cannot be edited, so the change lasts only until the console ends"));
        }
        Ok(())
    }

    fn edit_file(&mut self, name: &str, line: Option<u32>) -> Outcome {
        match self.scripts.on_disk(self.program.vm(), name) {
            Some(path) if !options::is_compiled(&path) => self.edit_on_disk(name, &path, line),
            Some(_) => {
                usage_error(format!("`{name}` is compiled; edit one of its functions, or use `tscript decompile`"))
            }
            None => usage_error(format!(
                "`{name}` is not on disk, but in an archive or in memory; edit one of its functions"
            )),
        }
    }

    fn edit_new_file(&mut self, given: &str) -> Outcome {
        let name = self.program.vm().resolve_path(given).ok();
        let Some((path, name)) = name.and_then(|name| Some((self.scripts.for_new_file(&name)?, name))) else {
            return usage_error(format!("there is no file {given:?}, and the game has no folder for it"));
        };
        // An empty source file would hide the compiled script.
        match self.script_named(&format!("{given}.dso")) {
            Some(compiled) => self.edit_file(&compiled, None),
            None => self.edit_on_disk(&name, &path, None),
        }
    }

    fn edit_on_disk(&mut self, name: &str, path: &Path, line: Option<u32>) -> Outcome {
        let before = Version::of(path);
        if let Err(cause) = self.open_editor(path, line)? {
            return usage_error(format!("{cause}, so nothing was reloaded"));
        }
        let has_run = self.scripts.has_run(name);
        if Version::of(path) == before && !self.scripts.is_stale(name) {
            self.screen.say(format!("{} has not changed", self.scripts.shown(name)));
        } else if has_run || is_script(name) {
            self.reload_changed(name);
            if !has_run {
                self.note("the file has not run; `exec` also runs the statements outside its functions".to_owned());
            }
        }
        Ok(())
    }

    /// Opens a temporary copy of some code, and returns the text to run. Whatever the user saves is kept for the next
    /// `:edit` and in the history, even if the editor then fails.
    fn edit_copy(&mut self, code: &[u8]) -> Outcome<Vec<u8>> {
        let suffix = format!(
            ".{}",
            tscript_engines::Rules::of(self.program.vm().engine()).scripts.own_extension.unwrap_or("cs")
        );
        let create = || {
            let mut file = tempfile::Builder::new().prefix("tscript-").suffix(&suffix).tempfile()?;
            file.write_all(&[code.trim_ascii_end(), if code.is_empty() { b"" } else { b"\n" }].concat())?;
            // With this time, even a save that changes nothing can be told from no save.
            file.as_file().set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(5))?;
            Ok::<_, std::io::Error>(file.into_temp_path())
        };
        let mut path = create().or_else(|cause| usage_error(format!("cannot create a file to edit: {cause}")))?;
        let before = Version::of(&path);
        let edited = self.open_editor(&path, None)?;
        if Version::of(&path) == before {
            edited.or_else(|cause| usage_error(format!("{cause}, so nothing ran")))?;
            self.screen.say("nothing was saved, so nothing ran");
            return Err(Stop::Reported);
        }
        let saved = options::read_script(&path).map_err(|stop| {
            // The file is the only copy of the user's work.
            path.disable_cleanup(true);
            if let Stop::Failed(message) = stop { Stop::Usage(message) } else { stop }
        })?;
        self.last_code = decode(&saved).into_owned();
        self.edited_code = Some(lossy_text(&self.last_code).replace("\r\n", "\n"));
        if let Err(cause) = edited {
            path.disable_cleanup(true);
            return usage_error(format!(
                "{cause}, so nothing ran; `:edit` opens your text, kept in `{}`",
                path.to_slash_lossy()
            ));
        }
        Ok(self.last_code.clone())
    }
}

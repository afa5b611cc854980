//! Behaviours of script files, paths and the file built-ins.

/// How script files are found, run and compiled.
#[derive(Clone, Copy)]
pub struct ScriptRules {
    /// The extension that marks a script as this engine's. `exec` and `isFile` add it to a name that finds no file.
    pub own_extension: Option<&'static str>,
    /// The only files that `exec` accepts, each as the start of a path and an extension, in lower case. With `None`, it
    /// accepts any file that has an extension.
    pub exec_accepts: Option<&'static [(&'static str, &'static str)]>,
    /// `exec` resolves a `..` inside a path. Otherwise it finds no such file.
    pub exec_resolves_parents: bool,
    /// `$Con::Root` is the top folder of the running script. Otherwise it is empty.
    pub has_root_variable: bool,
    /// The DSO formats that run as this engine. If several rows list a format, the first row wins.
    pub dso_formats: &'static [u32],
    /// `exec` runs a file with a syntax error up to that error, and reports success.
    pub exec_runs_broken_files: bool,
    /// The second argument of `exec` may be the word "true".
    pub exec_flag_is_boolean: bool,
    /// `compile` leaves a `.dso` file beside the script.
    pub compile_leaves_copy: bool,
    /// `compile` returns 1 for a file with a syntax error.
    pub compile_passes_broken_files: bool,
}

impl ScriptRules {
    /// Returns whether `exec` finds no file at a path because of a `..` inside it.
    pub fn refuses_parent_in(&self, path: &[u8]) -> bool {
        !self.exec_resolves_parents && path.windows(4).any(|part| part == b"/../")
    }

    /// Returns whether `exec` accepts the extension of a file name in lower case. An engine may accept an extension only
    /// in some paths, so `path_starts_with` tests the file's path.
    pub fn accepts_extension_of(&self, name: &str, path_starts_with: impl Fn(&str) -> bool) -> bool {
        name.rsplit_once('.').is_some_and(|(_, extension)| {
            let fits = |&(start, own): &(&str, &str)| own == extension && path_starts_with(start);
            self.exec_accepts.is_none_or(|accepted| accepted.iter().any(fits))
        })
    }
}

/// How `findFirstFile` and the other searches read a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patterns {
    /// The pattern matches the whole path from the game root.
    RelativePath,
    /// The pattern matches the whole full path, which is also the result. `getFileCount` does not expand it.
    FullPath,
    /// The pattern is a literal folder, and then a pattern for the names of the files at any depth in it.
    FolderAndName,
}

/// How paths are read, and how the file built-ins behave.
#[derive(Clone, Copy)]
pub struct FileRules {
    /// `../` starts at the script's folder. Otherwise it starts at the game root, and so finds nothing.
    pub parent_starts_at_script: bool,
    /// `~/` is the top folder of the script. Otherwise `~` is an ordinary name.
    pub tilde_is_mod_folder: bool,
    /// `fileBase`, `fileName` and `filePath` treat a backslash as a slash.
    pub backslash_separates: bool,
    /// How searches read a pattern.
    pub patterns: Patterns,
    /// `./` in the path of a file to write starts at the script. Otherwise it starts at the game root.
    pub writes_beside_script: bool,
    /// `./` in the path of `openForRead` starts at the script. Otherwise it starts at the game root.
    pub reads_beside_script: bool,
    /// `expandPath` leaves a path alone if its `^name` is not defined. Otherwise the name is a folder of the game root.
    pub keeps_unknown_expandos: bool,
    /// `makeRelativePath` leaves a path alone unless it is full. Otherwise such a path starts at the current folder.
    pub keeps_relative_paths: bool,
    /// `export` writes a global whose text is empty.
    pub exports_empty_text: bool,
    /// `SimXMLDocument` reads text with its white space. Otherwise it condenses that.
    pub xml_keeps_spaces: bool,
    /// `fileSize` expands `./` and `~/`.
    pub size_expands_path: bool,
    /// `openForRead` succeeds on an empty file.
    pub opens_empty_files: bool,
    /// The built-in fields that `save` writes even when they have their default value.
    pub always_saved: &'static [&'static str],
    /// `save` leaves out an object whose `canSave` is off.
    pub obeys_can_save: bool,
}

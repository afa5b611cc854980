//! What a game's scripts define and mention, read without running them.

use std::collections::HashSet;

use tscript::{FileSystem, Symbol, SymbolKind};

use crate::{MAX_FOLDER_DEPTH, join_path, key, split_path, walk};

const SCRIPT_EXTENSIONS: [&str; 5] = [".cs", ".tscript", ".gui", ".mis", ".ts"];
/// Far more than any real game has. A small archive can unpack to any size.
pub(crate) const MAX_SCRIPT_BYTES: usize = 8 << 20;
const MAX_TOTAL_BYTES: usize = 256 << 20;
const MAX_SYMBOLS: usize = 2_000_000;

pub(crate) struct Survey {
    /// Every file of the game, in the order of `findFirstFile`.
    pub(crate) files: Vec<String>,
    pub(crate) scripts: Vec<Script>,
    /// The scripts that have no symbols here, as they are past a limit.
    unread: Vec<String>,
    /// The keys of `f` and `Namespace::f`.
    defined: HashSet<String>,
    /// The keys of functions in any namespace, without it.
    defined_methods: HashSet<String>,
}

pub(crate) struct Script {
    /// Without `.dso`, as scripts name it.
    pub(crate) path: String,
    pub(crate) symbols: Vec<Symbol>,
}

impl Survey {
    /// What is in the `searched` folders is taken where it shows at the root, and not twice.
    pub(crate) fn of(system: &dyn FileSystem, searched: &[String]) -> Self {
        let mut files = walk(system, "", MAX_FOLDER_DEPTH);
        for folder in searched.iter().map(|folder| key(folder) + "/") {
            files.retain(|file| !key(file).starts_with(&folder));
        }
        let mut seen = HashSet::new();
        let (mut scripts, mut unread) = (Vec::new(), Vec::new());
        let (mut bytes, mut symbol_count) = (0, 0);
        for file in &files {
            let path = without_dso(file);
            let name = key(path);
            if SCRIPT_EXTENSIONS.iter().any(|end| name.ends_with(end)) && seen.insert(name) {
                // A source is listed before its compiled form.
                let size = system.metadata(file).map_or(0, |file| file.size()).try_into().unwrap_or(usize::MAX);
                let mut symbols = Vec::new();
                if size > MAX_SCRIPT_BYTES || bytes + size > MAX_TOTAL_BYTES || symbol_count > MAX_SYMBOLS {
                    unread.push(file.clone());
                } else {
                    symbols = tscript::outline(&system.read(file, MAX_SCRIPT_BYTES).unwrap_or_default());
                    (bytes, symbol_count) = (bytes + size, symbol_count + symbols.len());
                }
                scripts.push(Script { path: path.to_owned(), symbols });
            }
        }
        let symbols = scripts.iter().flat_map(|script| &script.symbols);
        let defined: HashSet<_> =
            symbols.filter(|symbol| symbol.kind() == SymbolKind::Function).map(|symbol| key(symbol.name())).collect();
        let methods = defined.iter().filter_map(|name| name.split_once("::"));
        Self { defined_methods: methods.map(|(_, name)| name.to_owned()).collect(), files, scripts, unread, defined }
    }

    /// Says which scripts were not read, if any.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let (first, more) = self.unread.split_first()?;
        Some(format!(
            "the report lacks what `{first}` and {} more scripts mention: the limits are {} MB a script, \
             {} MB in all and {MAX_SYMBOLS} names",
            more.len(),
            MAX_SCRIPT_BYTES >> 20,
            MAX_TOTAL_BYTES >> 20,
        ))
    }

    /// Each symbol, with the path of its script.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (&str, &Symbol)> {
        self.scripts.iter().flat_map(|script| {
            let path = script.path.as_str();
            script.symbols.iter().map(move |symbol| (path, symbol))
        })
    }

    /// Whether some script defines `f` or `Namespace::f`.
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.defined.contains(&key(name))
    }

    /// Whether some script defines a method of this name, in any namespace.
    pub(crate) fn defines_method(&self, name: &str) -> bool {
        self.defined_methods.contains(&key(name))
    }

    /// Each `exec` of a literal path: its script, its line, and the path from the game root.
    pub(crate) fn execs(&self) -> impl Iterator<Item = (&str, u32, String)> {
        let execs = self.symbols().filter(|(_, s)| s.kind() == SymbolKind::Exec);
        execs.filter_map(|(script, exec)| Some((script, exec.line(), exec_target(script, exec.name())?)))
    }
}

pub(crate) fn without_dso(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((source, extension)) if extension.eq_ignore_ascii_case("dso") => source,
        _ => path,
    }
}

/// `None` where only a run can tell, as for `^Module/file.cs`.
fn exec_target(script: &str, written: &str) -> Option<String> {
    match written.as_bytes() {
        [] | [b'^' | b'/', ..] => None,
        [b'.', ..] => join_path(split_path(script).0, written),
        [b'~', ..] => {
            let first_folder = script.split_once('/').map_or("", |(first, _)| first);
            join_path(first_folder, &written[1..])
        }
        _ => join_path("", written),
    }
}

/// The spelling of the script that `exec(path)` would run, in source or compiled form.
pub(crate) fn locate_script(files: &dyn FileSystem, path: &str) -> Option<String> {
    let endings = ["", ".dso", ".tscript", ".tscript.dso"].into_iter();
    let mut found = endings.filter_map(|ending| files.locate(&format!("{path}{ending}")));
    let file = found.find(|file| files.metadata(file).is_ok_and(|file| !file.is_folder()))?;
    Some(without_dso(&file).to_owned())
}

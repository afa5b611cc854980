//! The globs by which users leave files out.

use globset::{GlobBuilder, GlobSet};

/// A pattern for paths, which ignores letter case, and in which a folder stands for everything in it.
///
/// `*` stays within a name, and `**` crosses folders. A glob with no slash before its end matches at any depth, and any
/// other starts at the top.
#[derive(Clone, Debug)]
pub struct Glob {
    /// The pattern in lower case, as it matches from the top.
    pattern: String,
    /// A set reports a glob that is too large to compile, where a single matcher would panic.
    matcher: GlobSet,
}

fn compile(pattern: &str) -> Result<GlobSet, globset::Error> {
    GlobSet::new([GlobBuilder::new(pattern).literal_separator(true).build()?])
}

impl Glob {
    /// Compiles a glob, or returns what is wrong with it.
    pub fn new(written: &str) -> Result<Self, String> {
        let glob = written.to_lowercase().replace('\\', "/");
        let glob = glob.trim_end_matches('/');
        let pattern = match glob.strip_prefix("./").or(glob.strip_prefix('/')) {
            _ if glob.is_empty() => return Err("it names no file".to_owned()),
            Some(from_top) => from_top.to_owned(),
            None if glob.contains('/') => glob.to_owned(),
            None => format!("**/{glob}"),
        };
        let matcher = compile(&pattern).map_err(|error| error.kind().to_string())?;
        Ok(Self { pattern, matcher })
    }

    /// Returns whether the glob matches a path, its source or compiled copy, or one of its folders.
    pub fn matches(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let source = path.strip_suffix(".dso").unwrap_or(&path);
        let compiled = format!("{source}.dso");
        let folders = source.match_indices('/').map(|(at, _)| &source[..at]);
        folders.chain([source, &*compiled]).any(|path| self.matcher.is_match(path))
    }

    /// Returns the glob as it must be written for paths that start inside `folder`, if it names anything in there.
    pub fn inside(&self, folder: &str) -> Option<String> {
        let mut rest = self.pattern.as_str();
        for name in folder.to_lowercase().split_terminator('/') {
            let (first, after) = rest.split_once('/').unwrap_or((rest, "**"));
            if first == "**" {
                break;
            }
            rest = compile(first).ok()?.is_match(name).then_some(after)?;
        }
        Some(match rest.strip_prefix("**/") {
            Some(name) if !name.contains('/') => name.to_owned(),
            _ if rest.contains('/') => rest.to_owned(),
            _ => format!("./{rest}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_is_rewritten_for_a_folder() {
        for (glob, folder, expected) in [
            ("tools", "game", Some("tools")),
            ("Game/tools", "game", Some("./tools")),
            ("*/tools/*.cs", "game", Some("tools/*.cs")),
            ("game/**/old/*.cs", "game", Some("**/old/*.cs")),
            ("/tools", "", Some("./tools")),
            ("mods/old", "mods/old", Some("./**")),
            ("other/tools", "game", None),
        ] {
            assert_eq!(Glob::new(glob).unwrap().inside(folder).as_deref(), expected, "{glob}");
        }
    }
}

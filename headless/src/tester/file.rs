//! Finds the tests in a file, without running it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tscript::Engine;
use tscript_analysis::{Definition, File, Origin};

use crate::key;

/// A script whose functions named `test...` are tests.
#[derive(Clone, Debug)]
pub struct TestFile {
    pub(super) path: PathBuf,
    pub(super) script: Vec<u8>,
    /// The names of the file's functions that are in no namespace and no package.
    functions: Vec<String>,
}

/// Why a file is no [`TestFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidTestFile {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl std::fmt::Display for InvalidTestFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for InvalidTestFile {}

impl TestFile {
    /// Returns whether a path ends in `.test.cs` or `.test.tscript`.
    pub fn is_named(path: impl AsRef<Path>) -> bool {
        let path = key(&path.as_ref().to_string_lossy());
        path.ends_with(".test.cs") || path.ends_with(".test.tscript")
    }

    /// Finds the tests in the contents of a file. Fails if there is no test, or if one would
    /// never run.
    pub fn parse(path: impl Into<PathBuf>, script: &[u8]) -> Result<Self, InvalidTestFile> {
        let file = File::new("", script);
        let invalid = |span, cause| InvalidTestFile { line: file.line(span) as usize, cause };
        let is_plain = |found: &&Definition| found.namespace.is_none() && found.origin != Origin::Text;
        let (mut functions, mut seen) = (Vec::new(), HashSet::new());
        for Definition { name, package, name_span, .. } in file.summary().definitions.iter().filter(is_plain) {
            if package.is_some() {
                continue;
            }
            if is_test(name) && !seen.insert(key(name)) {
                return Err(invalid(*name_span, format!("there is already a test named `{name}`")));
            }
            functions.push(name.clone());
        }
        if seen.is_empty() {
            let no_test =
                InvalidTestFile { line: 1, cause: "this file has no function whose name starts with `test`".into() };
            let error = file.errors().first();
            return Err(error.map_or(no_test, |error| invalid(error.span, error.message.to_string())));
        }
        Ok(Self { path: path.into(), script: script.to_vec(), functions })
    }

    /// Returns the names of the tests, in the order of the file.
    pub fn tests(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().map(String::as_str).filter(|name| is_test(name))
    }

    pub(super) fn defines(&self, function: &str) -> bool {
        self.functions.iter().any(|name| name.eq_ignore_ascii_case(function))
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn engine(&self) -> Engine {
        Engine::of_path(&self.path.to_string_lossy())
    }
}

fn is_test(function: &str) -> bool {
    key(function).starts_with("test")
}

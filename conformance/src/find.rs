//! Finds the cases and the tests in files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_slash::PathExt;
use tscript_headless::TestFile;
use walkdir::WalkDir;

use crate::case::{has_extension, read_file};
use crate::departures::Departures;
use crate::entry::{Content, Entry};
use crate::{Case, Error};

/// Returns an entry for each case, and for each test in a test file.
pub(crate) fn entries(paths: &[impl AsRef<Path>]) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut departures, mut seen) = (Vec::new(), Departures::default(), HashSet::new());
    let named: HashSet<_> = paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
    for root in paths.iter().map(AsRef::as_ref) {
        for path in case_files(root)? {
            let full = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
            if !seen.insert(full.clone()) {
                continue;
            }
            let (area, stem) = (area(root, &path, &full), path.file_stem().unwrap_or_default().to_string_lossy());
            for content in read(&path).unwrap_or_else(|error| vec![Content::Unusable(error)]) {
                let name = match &content {
                    Content::Test(_, test) => format!("{area}/{stem}::{test}"),
                    _ => format!("{area}/{stem}"),
                };
                let (area, path, departures) = (area.clone(), path.clone(), departures.of(&full)?);
                let was_named = named.contains(&full);
                entries.push(Entry { path, full_path: full.clone(), was_named, area, name, content, departures });
            }
        }
    }
    let is_test = |entry: &&Entry| matches!(entry.content, Content::Test(..));
    let with_tests: HashSet<_> = entries.iter().filter(is_test).filter_map(|test| test.full_path.parent()).collect();
    let with_tests: Vec<_> = with_tests.into_iter().map(Path::to_owned).collect();
    entries.retain(|entry| !with_tests.iter().any(|folder| entry.is_plain_script_in(folder)));
    Ok(entries)
}

fn read(path: &Path) -> Result<Vec<Content>, Error> {
    let bytes = read_file(path)?;
    let case = Case::parse_script(path, &bytes)?;
    if !case.blocks.is_empty() || !TestFile::is_named(path) {
        return Ok(vec![Content::Case(case)]);
    }
    let malformed = |(line, cause)| Error::Malformed { path: path.to_owned(), line, cause };
    let file = Arc::new(TestFile::parse(path, &bytes).map_err(|invalid| malformed((invalid.line, invalid.cause)))?);
    Ok(file.tests().map(|test| Content::Test(Arc::clone(&file), test.to_owned())).collect())
}

fn case_files(root: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|e| !is_hidden(e)) {
        let entry = entry.map_err(|error| Error::Unreadable {
            path: error.path().unwrap_or(root).to_owned(),
            cause: error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()),
        })?;
        let path = entry.path();
        let is_script = has_extension(path, "cs") || has_extension(path, "tscript");
        let was_named = entry.depth() == 0 && !path.is_dir();
        if was_named || is_script && path.is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Returns a case's area: the folders between `root` and the case, or the name of the case's folder if there are none.
fn area(root: &Path, case: &Path, full: &Path) -> String {
    let between = case.strip_prefix(root).ok().and_then(Path::parent);
    let folder = match between.filter(|between| between.iter().next().is_some()) {
        Some(between) => between.as_os_str(),
        None => full.parent().and_then(Path::file_name).unwrap_or_default(),
    };
    Path::new(folder).to_slash_lossy().into_owned()
}

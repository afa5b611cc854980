//! Reads `departures.txt`, which lists the runs that are known to differ from their expected output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tscript::Engine;

use crate::{Error, case};

const FILE_NAME: &str = "departures.txt";

#[derive(Clone, Debug)]
pub(crate) struct Departure {
    pub(crate) engine: Engine,
    pub(crate) reason: String,
}

/// A cache of the lists in the cases' ancestor folders, so that each list is read once.
#[derive(Default)]
pub(crate) struct Departures {
    /// The list of each folder. Each departure is paired with the canonical path of its case.
    lists: HashMap<PathBuf, Vec<(PathBuf, Departure)>>,
}

impl Departures {
    pub(crate) fn of(&mut self, case: &Path) -> Result<Vec<Departure>, Error> {
        let mut found = Vec::new();
        for folder in case.ancestors().skip(1) {
            if !self.lists.contains_key(folder) {
                self.lists.insert(folder.to_owned(), read(folder)?);
            }
            let listed = self.lists[folder].iter().filter(|(path, _)| path == case);
            found.extend(listed.map(|(_, departure)| departure.clone()));
        }
        Ok(found)
    }
}

fn read(folder: &Path) -> Result<Vec<(PathBuf, Departure)>, Error> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let bytes = case::read_file(&path)?;
    let mut list = Vec::new();
    for (text, line) in case::lines(&tscript_grammar::decode(&bytes)).zip(1..) {
        let text = tscript_grammar::lossy_text(text.trim_ascii());
        if !text.is_empty() && !text.starts_with('#') {
            list.push(parse(folder, &text).map_err(|cause| {
                let path = path.clone();
                Error::Malformed { path, line, cause }
            })?);
        }
    }
    Ok(list)
}

fn parse(folder: &Path, line: &str) -> Result<(PathBuf, Departure), String> {
    const FORM: &str = "expected `CASE DIALECT: REASON`";
    let (run, reason) = line.split_once(':').filter(|(_, why)| !why.is_empty()).ok_or(FORM)?;
    let (case, engine) = run.trim_end().rsplit_once([' ', '\t']).ok_or(FORM)?;
    let path = dunce::canonicalize(folder.join(case.trim_end().replace('\\', "/")));
    let departure = Departure { engine: case::parse_engine(engine)?, reason: reason.trim().to_owned() };
    Ok((path.map_err(|_| format!("there is no case `{case}`"))?, departure))
}

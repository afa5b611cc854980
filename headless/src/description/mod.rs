//! Reads the description of a game's own engine: its console dumps, or its C++ source.

mod dump;
pub(crate) mod facts;
mod merge;
mod source;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use path_slash::PathExt;
use tscript::{Error, Limits, Result};

use crate::Native;
use facts::{Counts, Facts};

/// The most entries of each kind. The largest engines have a tenth of this.
const MAX_ENTRIES: usize = 50_000;

/// The natives of a game's own engine. With [`Game::engine_description`](crate::Game::engine_description), they count
/// as stock. A clone shares its contents.
///
/// ```no_run
/// use tscript_headless::{EngineDescription, Game};
///
/// let game = Game::new("MyGame").engine_description(EngineDescription::read("MyEngine/source")?);
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EngineDescription {
    pub(crate) facts: Arc<Facts>,
}

impl EngineDescription {
    /// Reads a folder or a file of C++ source, or else a text file that holds what `dumpConsoleClasses()` or
    /// `dumpConsoleFunctions()` printed.
    ///
    /// Fails if the path cannot be read, is malformed or describes no native. The message names the file and the line.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (facts, expected) = if path.is_dir() || source::is_source(path) {
            (source::scan(path)?, "C++ files that use console macros such as `ConsoleFunction` or `DefineEngineMethod`")
        } else {
            let facts = dump::parse(&read_text(path)?).map_err(|fault| fault.in_file(path))?;
            (facts, "what `dumpConsoleClasses()` or `dumpConsoleFunctions()` prints, or a folder of C++ source")
        };
        if facts.is_empty() {
            return Err(unusable(path.to_slash_lossy(), format!("it describes no natives; expected {expected}")));
        }
        if facts.largest_list() > MAX_ENTRIES {
            let cause = format!("it has more than {MAX_ENTRIES} classes, fields, natives or callbacks");
            return Err(unusable(path.to_slash_lossy(), cause));
        }
        Ok(Self { facts: Arc::new(facts) })
    }

    /// Returns the functions and methods whose argument counts the description gives. Some dumps give none.
    pub fn counted_natives(&self) -> impl Iterator<Item = &Native> {
        self.facts.natives.values().filter(|own| own.counts != Counts::Unknown).map(|own| &own.native)
    }
}

/// What is wrong with a line of a file.
#[derive(Debug)]
struct Fault {
    line: usize,
    cause: String,
}

impl Fault {
    fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    fn in_file(self, path: &Path) -> Error {
        unusable(format_args!("{}:{}", path.to_slash_lossy(), self.line), self.cause)
    }
}

fn unusable(place: impl Display, cause: impl Display) -> Error {
    Error::new(format!("cannot read the engine's description: {place}: {cause}"))
}

/// Reads a file as text whose lines end in `\n`.
fn read_text(path: &Path) -> Result<String> {
    let (limit, mut bytes) = (Limits::default().file_bytes, Vec::new());
    let read = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    let read = read.and_then(|size| match size > limit {
        true => Err(io::Error::other(format!("it is larger than the limit of {} MB for a file", limit >> 20))),
        false => Ok(()),
    });
    read.map_err(|cause| unusable(path.to_slash_lossy(), cause))?;
    let text = tscript_grammar::decode(&bytes);
    Ok(tscript_grammar::lossy_text(&text).replace("\r\n", "\n").replace('\r', "\n"))
}

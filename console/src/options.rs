//! The options and argument parsers that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use path_slash::PathExt;
use tscript::{Engine, Limits, Mode};
use tscript_headless::EngineDescription;

use crate::config::Config;
use crate::exit::{Outcome, Stop};

#[derive(clap::Args, Default)]
pub(crate) struct DialectOption {
    /// The engine to behave as [default: by the format of a .dso, t3d4 for .tscript, else t3d3]
    #[arg(long, value_name = "NAME", value_parser = dialect())]
    pub(crate) dialect: Option<Engine>,
}

impl DialectOption {
    /// Returns the engine for a script: the `--dialect` option, or else the project's, or else `of_dso`, the engine
    /// that compiled the script or its game, or else the engine that the extension implies.
    pub(crate) fn for_script(&self, path: &str, of_dso: Option<Engine>, config: Option<&Config>) -> Engine {
        self.dialect.or(config.and_then(|config| config.dialect)).or(of_dso).unwrap_or_else(|| Engine::of_path(path))
    }
}

#[derive(clap::Args, Default)]
pub(crate) struct EngineOption {
    /// The game's own engine: a folder of its C++ source, or its console dump; may be repeated
    #[arg(long = "engine", value_name = "PATH")]
    pub(crate) descriptions: Vec<PathBuf>,
}

impl EngineOption {
    /// Reads the descriptions that the option names, or else those of the project.
    pub(crate) fn read(&self, config: Option<&Config>) -> Outcome<Vec<EngineDescription>> {
        let mut paths = &self.descriptions;
        if let Some(config) = config.filter(|_| paths.is_empty()) {
            config.engine.iter().try_for_each(|path| config.require(path))?;
            paths = &config.engine;
        }
        let read = |path: &PathBuf| {
            path.metadata().map_err(|cause| Stop::unreadable(path, &cause))?;
            EngineDescription::read(path).map_err(|error| Stop::Failed(error.to_string()))
        };
        paths.iter().map(read).collect()
    }
}

#[derive(clap::Args, Default)]
pub(crate) struct Budgets {
    /// Stop with an error after this many steps
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) max_steps: Option<u64>,

    /// Stop with an error when scripts need more memory than this, such as 64MB
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub(crate) max_memory: Option<usize>,
}

impl Budgets {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.steps = self.max_steps.or(limits.steps);
        limits.memory = self.max_memory.or(limits.memory);
        limits
    }

    /// Returns the same with a default for the steps. A real boot takes a few million, and the limit stops a loop that
    /// waits for the engine.
    pub(crate) fn limits_for_boot(&self) -> Limits {
        let mut limits = self.limits();
        limits.steps.get_or_insert(1_000_000_000);
        limits
    }
}

#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct JitOption {
    /// Compile no script to machine code
    #[arg(long)]
    no_jit: bool,
}

impl JitOption {
    pub(crate) fn mode(self) -> Mode {
        if self.no_jit { Mode::NoJit } else { Mode::default() }
    }
}

pub(crate) fn dialect() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::all().map(Engine::name)).try_map(|name| name.parse::<Engine>())
}

/// Parses `700ms`, `1.5s`, `10m` or `2h`. A bare number is milliseconds, as in `schedule`.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("", 1e6), ("ms", 1e6), ("s", 1e9), ("m", 60e9), ("min", 60e9), ("h", 3600e9)];
    let nanoseconds = quantity(text, &units).ok_or("expected a time such as 700ms, 5s, 10m or 2h")?;
    Ok(Duration::from_nanos(nanoseconds))
}

fn size(text: &str) -> Result<usize, &'static str> {
    let [k, m, g] = [10, 20, 30].map(|bits| f64::from(1 << bits));
    let units = [("", 1.0), ("k", k), ("ki", k), ("m", m), ("mi", m), ("g", g), ("gi", g)];
    let bytes = quantity(text.strip_suffix(['b', 'B']).unwrap_or(text), &units);
    let bytes = bytes.ok_or("expected a size such as 512KB, 64MB or 2GB")?;
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

pub(crate) fn count(text: &str) -> Result<u64, &'static str> {
    quantity(text, &[("", 1.0)]).ok_or("expected a number such as 5000, 1_000_000 or 1e9")
}

/// Parses a non-negative number followed by one of `units`, and returns the number times the unit's scale.
fn quantity(text: &str, units: &[(&str, f64)]) -> Option<u64> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (_, scale) = units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
    let number: f64 = number.trim().replace('_', "").parse().ok()?;
    (number >= 0.0).then(|| (number * scale).round() as u64)
}

pub(crate) fn is_compiled(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("dso"))
}

/// Returns whether a file is compiled and has no source beside it, so that `exec` would run it.
pub(crate) fn is_only_compiled(path: &Path) -> bool {
    is_compiled(path) && !path.with_extension("").is_file()
}

/// Decompiles a script. `path` is used only in the error message.
pub(crate) fn decompile(path: &Path, compiled: &[u8]) -> Outcome<Vec<u8>> {
    tscript::decompile(compiled).map_err(|cause| Stop::Failed(format!("cannot read `{}`: {cause}", script_name(path))))
}

/// Reads a script that the command line names. `-` is standard input.
pub(crate) fn read_script(path: &Path) -> Outcome<Vec<u8>> {
    let bytes = if is_stdin(path) { read_limited(io::stdin()) } else { read_file(path) };
    bytes.map_err(|cause| Stop::unreadable(path, &cause))
}

/// Reads a file that is within the size limit of a script.
pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read_limited(File::open(path)?)
}

fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (Limits::default().file_bytes, Vec::new());
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MB for a file", limit >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Returns the name that messages use for a script from the command line.
pub(crate) fn script_name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.to_slash_lossy().into_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_take_their_units() {
        for (text, milliseconds) in [("700ms", 700), ("700", 700), ("1.5s", 1500), ("2 m", 120_000)] {
            assert_eq!(duration(text), Ok(Duration::from_millis(milliseconds)));
        }
        for (text, bytes) in [("64MB", 64 << 20), ("1.5k", 1536), ("1GiB", 1 << 30), ("9b", 9)] {
            assert_eq!(size(text), Ok(bytes));
        }
        assert_eq!((count("1e6"), count("1_000")), (Ok(1_000_000), Ok(1000)));
    }

    #[test]
    fn malformed_quantities_are_rejected() {
        for text in ["", "s", "-1", "inf", "nan", "5 weeks", "1,5", "é"] {
            assert!(duration(text).is_err() && size(text).is_err() && count(text).is_err(), "{text}");
        }
    }
}

//! The outcomes of a suite, and their text form.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use path_slash::PathExt;
use tscript::Engine;

use crate::Failure;
use crate::failure::printable;

/// The outcome of every run of a [`Suite`](crate::Suite).
///
/// A report displays as a diff for each failure, followed by a table by area and engine. The `{:#}` format adds
/// terminal colours.
#[derive(Debug)]
pub struct Report {
    pub(crate) runs: Vec<Run>,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) path: PathBuf,
    pub(crate) area: String,
    pub(crate) name: String,
    /// The function that ran, if the file holds tests.
    pub(crate) test: Option<String>,
    /// What a test printed.
    pub(crate) printed: Vec<String>,
    /// The engine is `None` for a file that cannot be read, which counts as one failed run.
    pub(crate) engine: Option<Engine>,
    pub(crate) outcome: Outcome,
    pub(crate) time: Duration,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Passed,
    /// The case now expects what the run printed, and did not before.
    Blessed,
    Failed(Failure),
    /// The run failed, and is listed as a known departure with this reason.
    Departed(String),
}

#[derive(Default)]
pub(crate) struct Counts {
    passed: usize,
    pub(crate) failed: usize,
    pub(crate) departed: usize,
}

impl Counts {
    pub(crate) fn of<'r>(runs: impl IntoIterator<Item = &'r Run>) -> Self {
        let mut counts = Self::default();
        for run in runs {
            *match run.outcome {
                Outcome::Passed | Outcome::Blessed => &mut counts.passed,
                Outcome::Failed(_) => &mut counts.failed,
                Outcome::Departed(_) => &mut counts.departed,
            } += 1;
        }
        counts
    }

    fn cell(&self) -> String {
        match self.passed + self.failed {
            0 => "-".to_owned(),
            total => format!("{}/{total}", self.passed),
        }
    }
}

impl Run {
    /// Returns the file, the test and the engine.
    fn title(&self) -> String {
        let test = self.test.as_ref().map_or(String::new(), |test| format!("::{test}"));
        self.label(format_args!("{}{test}", self.path.to_slash_lossy()))
    }

    /// Returns `subject`, followed by the engine's name in brackets.
    pub(crate) fn label(&self, subject: impl fmt::Display) -> String {
        printable(&match self.engine {
            Some(engine) => format!("{subject} [{engine}]"),
            None => subject.to_string(),
        })
    }
}

impl Report {
    /// Returns the number of runs that printed what their case expects, plus the number of tests that passed.
    pub fn passed(&self) -> usize {
        Counts::of(&self.runs).passed
    }

    /// Returns the number of runs that failed, plus the number of cases that could not be read.
    pub fn failed(&self) -> usize {
        Counts::of(&self.runs).failed
    }

    /// Returns the number of runs that differ from their expected output and are listed as known departures.
    pub fn departed(&self) -> usize {
        Counts::of(&self.runs).departed
    }

    /// Returns a line for each run with its outcome, and under each test the last thousand lines that it printed.
    pub fn listing(&self) -> String {
        let mut listing = String::new();
        for run in &self.runs {
            let outcome = match run.outcome {
                Outcome::Passed | Outcome::Blessed => "ok",
                Outcome::Failed(_) => "FAILED",
                Outcome::Departed(_) => "departs",
            };
            listing += &format!("{outcome} {}\n", run.title());
            listing.extend(run.printed.iter().map(|line| format!("    {}\n", printable(line))));
        }
        listing
    }

    pub(crate) fn areas(&self) -> BTreeMap<&str, Vec<&Run>> {
        let mut areas = BTreeMap::<_, Vec<_>>::new();
        for run in &self.runs {
            areas.entry(run.area.as_str()).or_default().push(run);
        }
        areas
    }

    fn write_table(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_run = |&engine: &Engine| self.runs.iter().any(|run| run.engine == Some(engine));
        let engines: Vec<_> = Engine::all().filter(is_run).collect();
        let mut rows: Vec<_> = self.areas().into_iter().collect();
        rows.push(("total", self.runs.iter().collect()));
        let first = rows.iter().map(|(area, _)| area.chars().count()).max().unwrap_or(0);
        let longest_name = engines.iter().map(|engine| engine.name().len()).max().unwrap_or(0);
        let width = Counts::of(&self.runs).cell().len().max(longest_name).max(5) + 2;

        write!(out, "{:first$}", "area")?;
        for engine in &engines {
            write!(out, "{:>width$}", engine.name())?;
        }
        writeln!(out, "{:>width$}", "all")?;
        for (area, runs) in rows {
            write!(out, "{:first$}", printable(area))?;
            for &engine in &engines {
                let runs = runs.iter().copied().filter(|run| run.engine == Some(engine));
                write!(out, "{:>width$}", Counts::of(runs).cell())?;
            }
            writeln!(out, "{:>width$}", Counts::of(runs).cell())?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, yellow, green] = [AnsiColor::Red, AnsiColor::Yellow, AnsiColor::Green]
            .map(|color| if out.alternate() { color.on_default().bold() } else { Style::new() });
        for run in &self.runs {
            let label = run.title();
            match &run.outcome {
                Outcome::Passed => continue,
                Outcome::Blessed => write!(out, "{green}BLESSED{green:#} {label}")?,
                Outcome::Failed(failure) => {
                    write!(out, "{red}FAIL{red:#} {label}: ")?;
                    failure.fmt(out)?;
                }
                Outcome::Departed(reason) => {
                    writeln!(out, "{yellow}DEPARTURE{yellow:#} {label}: {}", printable(reason))?;
                }
            }
            writeln!(out)?;
        }
        self.write_table(out)?;
        let Counts { passed, failed, departed } = Counts::of(&self.runs);
        let style = if failed == 0 { green } else { red };
        write!(out, "\n{style}{passed} passed, {failed} failed{style:#}")?;
        match self.runs.iter().filter(|run| matches!(run.outcome, Outcome::Blessed)).count() {
            0 => {}
            blessed => write!(out, ", {blessed} blessed")?,
        }
        match departed {
            0 => writeln!(out),
            1 => writeln!(out, ", 1 known departure"),
            _ => writeln!(out, ", {departed} known departures"),
        }
    }
}

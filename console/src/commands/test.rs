//! `tscript test`: runs conformance cases.

use std::fs::File;
use std::io::BufWriter;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use anstream::{AutoStream, ColorChoice};
use tscript::{Engine, Mode};
use tscript_conformance::{Error, Runner, Suite};

use crate::exit::{Outcome, Stop};
use crate::options::{self, Budgets};
use crate::terminal;

/// Run conformance cases: scripts that end with their expected output
#[derive(clap::Args)]
#[command(after_help = "A case is a script, then a block for each group of dialects:

    echo(1 / 3);
    //--- tge t3d3
    //> 0.333333")]
pub(crate) struct Args {
    /// Cases, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Only cases whose name, AREA/FILE, contains this; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,

    /// Only runs in this dialect; may be repeated
    #[arg(long, value_name = "NAME", value_parser = options::dialect(), value_delimiter = ',')]
    dialect: Vec<Engine>,

    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Pause and resume each run after every N steps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    slice: Option<u64>,

    /// Use the interpreter's plain mode, without caches or lazy values
    #[arg(long)]
    plain: bool,

    /// Run all code in the interpreter's fast tier from its first instruction
    #[arg(long, conflicts_with = "plain")]
    eager: bool,

    #[command(flatten)]
    budgets: Budgets,
}

pub(super) fn execute(args: Args) -> Outcome {
    let threads = args.jobs.or(thread::available_parallelism().ok());
    let report = args.suite()?.run(&args.runner(), threads.unwrap_or(NonZeroUsize::MIN));
    if report.passed() + report.failed() + report.departed() == 0 {
        return Err(Stop::Failed("no case matches the paths, filters and dialects given".to_owned()));
    }
    // The JUnit file is written first, since a closed pipe ends the command.
    let saved = args.junit.map_or(Ok(()), |path| {
        let written = File::create(&path).and_then(|file| report.write_junit(BufWriter::new(file)));
        written.map_err(|cause| Stop::unwritable(&path, &cause))
    });
    terminal::print(match AutoStream::choice(&std::io::stdout()) {
        ColorChoice::Never => format!("{report}"),
        _ => format!("{report:#}"),
    })?;
    saved?;
    if report.failed() > 0 { Err(Stop::Reported) } else { Ok(()) }
}

impl Args {
    fn suite(&self) -> Outcome<Suite> {
        let mut suite = Suite::find(&self.paths).map_err(|error| match error {
            Error::Unreadable { path, cause } => Stop::unreadable(&path, &cause),
            error => Stop::Failed(error.to_string()),
        })?;
        if !self.filter.is_empty() {
            let filters: Vec<_> = self.filter.iter().map(|text| text.to_lowercase()).collect();
            suite.retain(|name| filters.iter().any(|text| name.to_lowercase().contains(text)));
        }
        if !self.dialect.is_empty() {
            suite.retain_engines(&self.dialect);
        }
        Ok(suite)
    }

    fn runner(&self) -> Runner {
        let mode = match (self.plain, self.eager) {
            (true, _) => Mode::Plain,
            (_, true) => Mode::Eager,
            _ => Mode::default(),
        };
        let mut runner = Runner::new().mode(mode);
        if let Some(steps) = self.slice {
            runner = runner.slice(steps);
        }
        if let Some(steps) = self.budgets.max_steps {
            runner = runner.max_steps(steps);
        }
        if let Some(bytes) = self.budgets.max_memory {
            runner = runner.max_memory(bytes);
        }
        runner
    }
}

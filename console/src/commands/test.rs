//! `tscript test`: runs tests that are written in TorqueScript, and conformance cases.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use tscript::{Engine, Mode, Severity};
use tscript_conformance::{Error, Program, Report, Runner, Suite};
use tscript_headless::{Coverage, TestOptions};

use crate::config::paths::resolved;
use crate::config::{self, Config, ConfigOption};
use crate::exit::{Outcome, Stop};
use crate::game::GameOptions;
use crate::notice::{Notice, plural};
use crate::options::{self, Budgets, JitOption};
use crate::output_file::{Format, write_report};
use crate::program::with_lua;
use crate::{ctrl_c, terminal};

/// Run tests written in TorqueScript, and cases: scripts that end with their expected output
#[derive(clap::Args)]
#[command(
    after_help = "A test is a function whose name starts with `test`, in a file named *.test.cs or *.test.tscript:

    function testSum() { Test::equal(1 + 2, 3); }

A case is a script, then a block for each group of dialects:

    echo(1 / 3);
    //--- tge t3d3
    //> 0.333333"
)]
#[command(mut_arg("writes", |writes| writes.hide(true)))]
pub(crate) struct Args {
    /// Test files and cases, or folders of them [default: the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Only tests and cases whose name, AREA/FILE::TEST, contains this; may be repeated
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

    /// Pause and resume each case after every N steps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    slice: Option<u64>,

    /// Use the interpreter's plain mode, without caches or lazy values
    #[arg(long, group = "mode")]
    plain: bool,

    /// Run all code in the interpreter's fast tier from its first instruction
    #[arg(long, group = "mode")]
    eager: bool,

    /// Compile all code to machine code before its first instruction
    #[arg(long, group = "mode", conflicts_with = "no_jit")]
    eager_jit: bool,

    /// The same, and make the guards of that code fail at random
    #[arg(long, conflicts_with_all = ["plain", "eager", "no_jit"])]
    failing_guards: bool,

    /// List every run, and what each test printed
    #[arg(long)]
    verbose: bool,

    #[command(flatten)]
    config: ConfigOption,

    #[command(flatten)]
    budgets: Budgets,

    #[command(flatten)]
    jit: JitOption,

    /// Write what each case prints into the case, as its expected output
    #[arg(long, help_heading = "Cases")]
    bless: bool,

    /// Run each case through this shell command, such as 'engine {file}'; it may also use {root} and {dialect}
    #[arg(long = "with", value_name = "COMMAND", value_parser = program, help_heading = "Cases")]
    #[arg(conflicts_with_all = ["game", "root", "coverage", "slice", "plain", "eager", "max_steps", "max_memory"])]
    program: Option<Program>,

    /// End a command of --with after this time [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = options::duration, requires = "program", help_heading = "Cases")]
    timeout: Option<Duration>,

    /// Write the lines and functions that the tests ran to this file, as lcov
    #[arg(long, value_name = "FILE", help_heading = "Tests")]
    coverage: Option<PathBuf>,

    /// The game root; it is never written [default: the project's, or the folder of the test file]
    #[arg(long, value_name = "DIR", help_heading = "Tests")]
    root: Option<PathBuf>,

    /// Boot this game before each test, with stand-ins for its engine, as `port` does
    #[arg(long, value_name = "DIR", conflicts_with = "root", help_heading = "Tests")]
    game: Option<PathBuf>,

    /// End the boot at this simulated time, if not before when no event is pending [default: 60s]
    #[arg(long = "for", value_name = "TIME", value_parser = options::duration, requires = "game")]
    #[arg(help_heading = "Tests")]
    boot_time: Option<Duration>,

    #[command(flatten, next_help_heading = "Tests")]
    game_options: GameOptions,
}

fn program(command: &str) -> Result<Program, &'static str> {
    Program::new(command).ok_or("expected a command with {file} or {root} in it")
}

pub(super) fn execute(args: Args) -> Outcome {
    let coverage = args.coverage.as_ref().map(|_| Coverage::default());
    let config = args.config.find(args.paths.iter().chain(&args.game))?;
    let mut suite = args.suite(config.as_ref())?;
    if suite.test_count() > 0 || args.game.is_some() {
        suite.set_test_options(args.test_options(coverage.clone(), config.as_ref())?);
    } else {
        // Cases take nothing from the project, but a wrong option is still an error.
        args.test_options(None, None)?;
    }
    let threads = args.jobs.or(thread::available_parallelism().ok());
    let report = suite.run(&args.runner(), threads.unwrap_or(NonZeroUsize::MIN));
    if args.program.as_ref().is_some_and(Program::is_stopped) {
        return Err(Stop::Interrupted);
    }
    if report.passed() + report.failed() + report.departed() == 0 {
        return Err(Stop::Failed("no case matches the paths, filters and dialects given".to_owned()));
    }
    // The files are written first, since a closed pipe ends the command.
    let saved_junit = args.junit.map_or(Ok(()), |path| write_junit(&path, &report));
    let lcov = args.coverage.zip(coverage.as_ref().map(Coverage::to_lcov));
    let saved_coverage = lcov.map_or(Ok(()), |(path, lcov)| write_report(&path, Format::Lcov, lcov.as_bytes()));
    if args.verbose {
        terminal::print(report.listing() + "\n")?;
    }
    terminal::print(if terminal::has_colour() { format!("{report:#}") } else { format!("{report}") })?;
    coverage.map_or(Ok(()), |coverage| terminal::print(format!("{coverage}\n")))?;
    saved_junit.and(saved_coverage)?;
    if report.failed() > 0 { Err(Stop::Reported) } else { Ok(()) }
}

fn write_junit(path: &Path, report: &Report) -> Outcome {
    let mut xml = Vec::new();
    report.write_junit(&mut xml).map_err(|cause| Stop::unwritable(path, &cause))?;
    write_report(path, Format::Junit, &xml)
}

impl Args {
    fn suite(&self, config: Option<&Config>) -> Outcome<Suite> {
        let paths = match config {
            _ if !self.paths.is_empty() => &self.paths,
            // Blessing rewrites scripts, so it takes only the paths that the user names.
            Some(_) if self.bless => return Err(Stop::Usage("--bless needs the paths of the cases".into())),
            Some(config) => std::slice::from_ref(&config.folder),
            None => return Err(config::no_path("PATH")),
        };
        let mut suite = Suite::find(paths).map_err(|error| match error {
            Error::Unreadable { path, cause } => Stop::unreadable(&path, &cause),
            error => Stop::Failed(error.to_string()),
        })?;
        // In a folder that the user names inside the project's game, a script without a block is still a new case.
        let is_searched = |part: &&PathBuf| paths.iter().any(|path| resolved(part).starts_with(resolved(path)));
        let parts = config
            .into_iter()
            .flat_map(|config| [&config.folder, &config.root].into_iter().chain(&config.mods).chain(&config.shims));
        let of_project = parts.filter(is_searched);
        for folder in self.game.iter().chain(&self.root).chain(&self.game_options.mods).chain(of_project) {
            suite.skip_scripts_of(folder);
        }
        if !self.filter.is_empty() {
            let filters: Vec<_> = self.filter.iter().map(|text| text.to_lowercase()).collect();
            suite.retain(|name| filters.iter().any(|text| name.to_lowercase().contains(text)));
        }
        if !self.dialect.is_empty() {
            suite.retain_engines(&self.dialect);
        }
        if self.bless {
            suite.bless_when_run();
        }
        let note = |message: &str| Notice::new(Severity::Note, message).print();
        if suite.test_count() == 0 && (self.game.is_some() || self.root.is_some() || self.coverage.is_some()) {
            note("--game, --root and --coverage apply only to tests, and there are none to run");
        }
        if let Some(program) = self.program.clone() {
            if suite.test_count() > 0 {
                note(&format!("--with runs only cases, and leaves out {}", plural(suite.test_count(), "test")));
            }
            suite.set_program(self.timeout.into_iter().fold(program.clone(), Program::timeout));
            // The program has a process group of its own, which the terminal's Ctrl-C does not reach.
            ctrl_c::stop_or_exit(move || program.stop());
        }
        Ok(suite)
    }

    fn test_options(&self, coverage: Option<Coverage>, config: Option<&Config>) -> Outcome<TestOptions> {
        let GameOptions { mods, shims, writes, main, engine, arguments } = &self.game_options;
        if writes.is_some() {
            return Err(Stop::Usage("a test has no --writes: what it writes stays in memory".into()));
        }
        if self.game.is_none() && !(mods.is_empty() && shims.is_empty() && main.is_none() && arguments.is_empty()) {
            return Err(Stop::Usage("mods, shims, a main script and a game's arguments need --game".into()));
        }
        if self.game.is_none() && !engine.descriptions.is_empty() {
            return Err(Stop::Usage("--engine needs --game".into()));
        }
        if let Some(root) = &self.root {
            root.read_dir().map_err(|cause| Stop::unreadable(root, &cause))?;
        }
        let mut options = TestOptions::default();
        let setup = self.game.as_deref().map(|path| self.game_options.setup(Some(path), None, config));
        options.game = setup.transpose()?.map(|setup| setup.game);
        options.boot_time = self.boot_time.unwrap_or(options.boot_time);
        (options.root, options.coverage) = (self.root.clone(), coverage);
        if let Some(config) = config.filter(|_| self.game.is_none()) {
            options.engine = config.dialect;
            if self.root.is_none() && !config.root.is_file() {
                config.require_own(&config.root, "with --root")?;
                options.root = Some(config.root.clone());
            }
        }
        options.configure = with_lua;
        Ok(options)
    }

    fn runner(&self) -> Runner {
        let mode = match self {
            Args { plain: true, .. } => Mode::Plain,
            Args { eager: true, .. } => Mode::Eager,
            Args { failing_guards: true, .. } => Mode::FailingGuards,
            Args { eager_jit: true, .. } => Mode::EagerJit,
            _ => self.jit.mode(),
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

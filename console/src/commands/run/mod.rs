//! `tscript run`: runs the entry script, and then its events.

mod entry;
mod profile;
mod session;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

use tscript::{Interpreter, Job};

use crate::config::{self, ConfigOption};
use crate::dap::DebugOptions;
use crate::exit::Outcome;
use crate::options::{self, Budgets, DialectOption, JitOption};
use crate::program::with_lua;
use crate::terminal::Terminal;
pub(crate) use entry::Entry;
pub(crate) use session::WallClock;
use session::{Pace, Session};

/// The file name that messages use for code given with `-e`.
const CODE_NAME: &str = "<command line>";

/// Run a script, and then the events that it schedules
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A script, a .lua or .dso file, or a folder with a main script; - is standard input [default: the project]
    path: Option<PathBuf>,

    /// Run this code, after PATH if there is one; may be repeated
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<OsString>,

    #[command(flatten)]
    dialect: DialectOption,

    /// The game root, which confines all file access [default: the project's, or the folder of PATH]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Jump from event to event instead of waiting in real time
    #[arg(long)]
    fast: bool,

    /// Stop at this simulated time, such as 700ms or 5s [default: at quit(), or when no event is pending]
    #[arg(long = "for", value_name = "TIME", value_parser = options::duration)]
    end: Option<Duration>,

    /// Exit with 1 if there was a run-time warning
    #[arg(long)]
    strict: bool,

    /// Keep running, and reload the functions of each executed file when it is saved
    #[arg(long)]
    watch: bool,

    /// At the end, print the calls and the time of each script function
    #[arg(long)]
    profile: bool,

    #[command(flatten)]
    config: ConfigOption,

    #[command(flatten)]
    debug: DebugOptions,

    #[command(flatten)]
    budgets: Budgets,

    #[command(flatten)]
    jit: JitOption,

    /// What scripts see as $Game::argv1, $Game::argv2 and so on
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

pub(super) fn execute(args: Args) -> Outcome {
    let config = args.config.find(args.path.iter().chain(&args.root).take(1))?;
    let path = match (&args.path, &config) {
        (None, None) if args.code.is_empty() => return Err(config::no_path("PATH")),
        (None, Some(config)) if args.code.is_empty() => Some(args.root.as_ref().unwrap_or(&config.folder)),
        (path, _) => path.as_ref(),
    };
    let entry = Entry::find(path.map(PathBuf::as_path), args.root.as_deref(), config.as_ref())?;
    let terminal = Terminal::new(&entry.root);
    let clock = WallClock::default();
    // `--max-steps` covers the script and all its events together.
    let mut limits = args.budgets.limits();
    limits.total_steps = limits.steps.take();
    let mut vm = with_lua(Interpreter::builder())
        .engine(args.dialect.for_script(&entry.name, entry.dso_engine, config.as_ref()))
        .files(entry.files.clone())
        .output(terminal.clone())
        .clock(clock.clone())
        .limits(limits)
        .mode(args.jit.mode())
        .build();
    set_arguments(&mut vm, &entry.name, &args.arguments).map_err(|error| terminal.report(&error))?;

    let listener = args.debug.listen(&mut vm, &entry.root)?;
    if args.profile {
        vm.start_profile();
    }
    // Freeing every object one by one would only delay the exit. The interpreter flushes its files after each job.
    let mut session = ManuallyDrop::new(Session::new(vm, terminal.clone()));
    session.listener = listener;
    if args.watch {
        session.watch(entry.root.clone())?;
    }
    let code = args.code.iter().map(|code| Job::source(CODE_NAME, code.as_encoded_bytes().to_vec()));
    let pace = if args.fast { Pace::Fast(clock) } else { Pace::Real };
    let ran = session.run(entry.job.into_iter().chain(code), &pace, args.end);
    session.listener = None;
    if args.profile {
        terminal.flush()?;
        profile::print(&session.vm.finish_profile(), &[entry.root]);
    }
    terminal.flush()?;
    ran?;
    if args.strict { terminal.fail_on_warnings() } else { Ok(()) }
}

/// Sets `$Game::argc` and the `$Game::argv` array, whose element 0 is the script's name.
pub(crate) fn set_arguments(vm: &mut Interpreter, script: &str, arguments: &[OsString]) -> tscript::Result<()> {
    let arguments = arguments.iter().map(|argument| argument.as_encoded_bytes());
    let mut count = 0;
    for argument in std::iter::once(script.as_bytes()).chain(arguments) {
        vm.set_global(&format!("$Game::argv{count}"), argument)?;
        count += 1;
    }
    vm.set_global("$Game::argc", count)
}

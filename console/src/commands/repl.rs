//! `tscript repl`: turns the command line into the settings of [`crate::repl`].

use std::path::PathBuf;
use std::time::Duration;

use crate::exit::Outcome;
use crate::game::GameOptions;
use crate::options::{self, Budgets, DialectOption, JitOption};
use crate::program::{Launch, Target};
use crate::repl::{self, Pace, Start};

/// How much simulated time a game's boot gets by default, as in `tscript port`.
const BOOT_TIME: Duration = Duration::from_secs(60);

/// Evaluate code at a prompt; this is the default command
#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// A script to run first, or a folder with a main script
    file: Option<PathBuf>,

    /// Boot this game first, with stand-ins for its engine, as `port` does
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "root"])]
    game: Option<PathBuf>,

    #[command(flatten)]
    dialect: DialectOption,

    /// The game root, which confines all file access [default: the folder of FILE, or the working directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Run the events up to this simulated time before the first prompt [default: 60s for a game, else 0]
    #[arg(long = "for", value_name = "TIME", value_parser = options::duration)]
    boot_time: Option<Duration>,

    /// Let simulated time pass only by :advance, not while the prompt waits
    #[arg(long)]
    paused: bool,

    /// Reload the functions of each executed file when it is saved
    #[arg(long)]
    watch: bool,

    /// Show each warning of a game's boot, and not only their number
    #[arg(long, requires = "game")]
    verbose: bool,

    #[command(flatten)]
    budgets: Budgets,

    #[command(flatten)]
    jit: JitOption,

    #[command(flatten)]
    options: GameOptions,
}

pub(super) fn execute(args: Args) -> Outcome {
    let hides_warnings = args.game.is_some() && !args.verbose;
    let (target, boot_time) = match args.game {
        Some(path) => (Target::Game(path), BOOT_TIME),
        None => (Target::Script { path: args.file, root: args.root }, Duration::ZERO),
    };
    let launch =
        Launch { target, dialect: args.dialect, limits: args.budgets.limits(), jit: args.jit, options: args.options };
    let start = Start { until: args.boot_time.unwrap_or(boot_time), hides_warnings, watches: args.watch };
    repl::run(launch, start, if args.paused { Pace::Paused } else { Pace::Real })
}

//! `tscript port`: boots a game without its engine, and reports what a new engine must supply.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use path_slash::PathExt;
use tscript::{Diagnostic, Engine, Interpreter, Level, Output, Severity};
use tscript_headless::{Boot, Report};

use crate::config::{Config, ConfigOption};
use crate::exit::{self, Outcome, Stop};
use crate::game::{GameOptions, Setup};
use crate::notice::Notice;
use crate::options::{self, Budgets, JitOption};
use crate::output_file::{Format, write_report, write_template};
use crate::program::with_lua;
use crate::terminal::{self, Terminal};

/// Boot a game without its engine, and report what a new engine must supply
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("emit").multiple(true))]
pub(crate) struct Args {
    /// The game's folder, an archive of it, or its main script; it is never written [default: the project's root]
    #[arg(value_name = "GAME")]
    path: Option<PathBuf>,

    /// Write the report to this .html or .json file; may be repeated
    #[arg(long = "report", value_name = "FILE", value_parser = report_file)]
    reports: Vec<ReportFile>,

    /// Leave the files that match, such as editors and tools, out of the report; may be repeated
    #[arg(long = "exclude", value_name = "GLOB")]
    exclusions: Vec<String>,

    /// Write a Rust module that registers the natives
    #[arg(long, value_name = "FILE", group = "emit")]
    emit_rust: Option<PathBuf>,

    /// Write a C file that registers the natives
    #[arg(long, value_name = "FILE", group = "emit")]
    emit_c: Option<PathBuf>,

    /// Replace the file of --emit-rust or --emit-c even if you have edited it
    #[arg(long, requires = "emit")]
    force: bool,

    /// The engine to behave as [default: worked out]
    #[arg(long, value_name = "NAME", value_parser = options::dialect())]
    dialect: Option<Engine>,

    /// Stop at this simulated time, if not before at quit() or when no event is pending
    #[arg(long = "for", value_name = "TIME", default_value = "60s", value_parser = options::duration)]
    end: Duration,

    /// Show each warning as it arises, and not only in the report
    #[arg(long)]
    verbose: bool,

    /// Exit with 1 if there was a run-time warning
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    budgets: Budgets,

    #[command(flatten)]
    jit: JitOption,

    #[command(flatten)]
    config: ConfigOption,

    #[command(flatten)]
    game: GameOptions,
}

/// A file to write, and the function that renders the report for it.
#[derive(Clone)]
struct ReportFile {
    path: PathBuf,
    format: Format,
    render: fn(&Report) -> String,
}

fn report_file(text: &str) -> Result<ReportFile, &'static str> {
    let path = PathBuf::from(text);
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let (format, render): (_, fn(&Report) -> String) = match extension.to_str() {
        Some("html" | "htm") => (Format::Html, Report::to_html),
        Some("json") => (Format::Json, Report::to_json),
        _ => return Err("expected a name that ends in .html or .json"),
    };
    Ok(ReportFile { path, format, render })
}

pub(super) fn execute(args: Args) -> Outcome {
    let config = args.config.find(&args.path)?;
    let setup = args.game.setup(args.path.as_deref(), args.dialect, config.as_ref())?;
    let terminal = Terminal::new(&setup.path);
    let bar = ProgressBar::no_length();
    let output = BootOutput { terminal: terminal.clone(), bar: bar.clone(), verbose: args.verbose };
    let builder = Interpreter::builder().limits(args.budgets.limits_for_boot()).mode(args.jit.mode());
    let mut boot = setup.prepare(builder, &terminal, output)?;
    exclude(&mut boot, &args.exclusions)?;
    config.map_or(Ok(()), |config| exclude_for_project(&mut boot, &config, &setup))?;
    terminal.attach(boot.interpreter().interrupter());
    exit::on_ctrl_c(boot.interpreter().interrupter(), || {});
    show_progress(&mut boot, &bar);

    let ran = boot.run(args.end);
    bar.set_message("looking for what held the boot up");
    boot.find_blame(|| with_lua(Interpreter::builder()).mode(args.jit.mode()), |_| Ok(()));
    bar.finish_and_clear();
    let ran = ran.map_err(|error| terminal.report(&error));
    let flushed = terminal.flush();
    let (report, quit_status) = (boot.report(), boot.interpreter().quit_status());
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(boot);
    terminal::say(&report.to_string());
    let announce = |path: PathBuf| terminal::say(&format!("{:>12}  {}", "Wrote", path.to_slash_lossy()));
    for ReportFile { path, format, render } in args.reports {
        write_report(&path, format, render(&report).as_bytes())?;
        announce(path);
    }
    for (path, generate) in [(args.emit_rust, Report::to_rust as fn(&Report) -> String), (args.emit_c, Report::to_c)] {
        if let Some(path) = path {
            write_template(&path, generate(&report).as_bytes(), args.force)?;
            announce(path);
        }
    }
    ran.and(flushed)?;
    if let Some(status) = quit_status.filter(|&status| status != 0) {
        return Err(Stop::Status(status));
    }
    if args.strict { terminal.fail_on_warnings() } else { Ok(()) }
}

fn exclude(boot: &mut Boot, globs: &[String]) -> Outcome {
    for glob in globs {
        if boot.exclude(glob).map_err(|error| Stop::Usage(error.diagnostic().message().to_owned()))? == 0 {
            let message =
                format!("--exclude `{glob}` matches no file; paths start at `{}`", boot.root().to_slash_lossy());
            Notice::new(Severity::Warning, message).print();
        }
    }
    Ok(())
}

/// Leaves out what the project file excludes. Its globs serve every command, so one may well match no file of the game.
fn exclude_for_project(boot: &mut Boot, config: &Config, setup: &Setup) -> Outcome {
    let layers = setup.mods.iter().map(PathBuf::as_path).chain([boot.root()]);
    let globs: BTreeSet<_> = layers.flat_map(|layer| config.exclusions_inside(layer)).collect();
    // A glob for the whole of one layer would also hide the others, whose paths start at the same root.
    for glob in globs.iter().filter(|glob| *glob != "./**") {
        boot.exclude(glob).map_err(|error| Stop::Usage(error.diagnostic().message().to_owned()))?;
    }
    Ok(())
}

/// Makes the progress bar count the game's scripts as they run. The bar is visible only on a terminal.
fn show_progress(boot: &mut Boot, bar: &ProgressBar) {
    if let Ok(style) = ProgressStyle::with_template("     Booting  [{bar:24}] {pos}/{len} {wide_msg}") {
        bar.set_style(style.progress_chars("=> "));
    }
    let count = boot.script_count();
    bar.set_length(count as u64);
    let (bar, mut seen) = (bar.clone(), HashSet::new());
    boot.interpreter().on_exec(move |path| {
        // A game can write and run new scripts without end.
        if seen.len() < count && seen.insert(path.to_owned()) {
            bar.set_message(path.escape_debug().to_string());
            bar.inc(1);
        }
    });
}

/// An output that keeps lines from overwriting the progress bar. Without `--verbose`, it only counts warnings, since
/// the report lists them.
struct BootOutput {
    terminal: Terminal,
    bar: ProgressBar,
    verbose: bool,
}

impl Output for BootOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        self.bar.suspend(|| self.terminal.print(level, line));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if self.verbose || diagnostic.severity() == Severity::Error {
            self.bar.suspend(|| self.terminal.diagnostic(diagnostic));
        } else {
            self.terminal.count(diagnostic);
        }
    }
}

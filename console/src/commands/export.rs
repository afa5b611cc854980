//! `tscript export`: writes the datablocks, the level and the controls of a game as JSON, or the level as glTF.

use std::path::PathBuf;
use std::time::Duration;

use path_slash::PathExt;
use tscript::{Diagnostic, Engine, ErrorKind, Interpreter, Level, Output, Severity};
use tscript_headless::{Export, ExportError, ExportOptions};

use crate::config::ConfigOption;
use crate::exit::{self, Outcome, Stop};
use crate::game::GameOptions;
use crate::notice::{Notice, plural};
use crate::options::{self, Budgets, JitOption};
use crate::output_file::{Format, write_report};
use crate::terminal::{self, Terminal};

/// The most warnings that are shown without `--verbose`. The files hold all of them.
const SHOWN_WARNINGS: usize = 10;
const STALL_ADVICE: &str = "if a stand-in has stalled the boot, `tscript port` names it and prints a shim for --shim";

/// Write a game's datablocks, level and GUIs as JSON, or its level as glTF
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game's folder, an archive of it, or its main script; it is never written [default: the project's root]
    #[arg(value_name = "GAME")]
    path: Option<PathBuf>,

    /// Write this .json or .gltf file; may be repeated
    #[arg(short, long = "output", value_name = "FILE", required = true, value_parser = output_file)]
    outputs: Vec<OutputFile>,

    /// The level, by its path in the game [default: the one that the boot leaves in MissionGroup]
    #[arg(long, value_name = "PATH")]
    mission: Option<String>,

    /// The engine to behave as [default: worked out]
    #[arg(long, value_name = "NAME", value_parser = options::dialect())]
    dialect: Option<Engine>,

    /// End the boot at this simulated time, if not before at quit() or when no event is pending
    #[arg(long = "for", value_name = "TIME", default_value = "60s", value_parser = options::duration)]
    end: Duration,

    /// Show what the game prints, and every warning
    #[arg(long)]
    verbose: bool,

    #[command(flatten)]
    budgets: Budgets,

    #[command(flatten)]
    jit: JitOption,

    #[command(flatten)]
    config: ConfigOption,

    #[command(flatten)]
    game: GameOptions,
}

type Render = fn(&Export) -> Result<String, ExportError>;

/// A file to write, and the function that renders the export for it.
#[derive(Clone)]
struct OutputFile {
    path: PathBuf,
    format: Format,
    render: Render,
}

fn output_file(text: &str) -> Result<OutputFile, &'static str> {
    let path = PathBuf::from(text);
    let (format, render): (_, Render) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => (Format::Export, |export| Ok(export.to_json())),
        Some("gltf") => (Format::Gltf, Export::to_gltf),
        _ => return Err("expected a name that ends in .json or .gltf"),
    };
    Ok(OutputFile { path, format, render })
}

pub(super) fn execute(args: Args) -> Outcome {
    let config = args.config.find(&args.path)?;
    let setup = args.game.setup(args.path.as_deref(), args.dialect, config.as_ref())?;
    let terminal = Terminal::new(&setup.path);
    let output = GameOutput { terminal: terminal.clone(), verbose: args.verbose };
    let builder = Interpreter::builder().limits(args.budgets.limits_for_boot()).mode(args.jit.mode());
    let mut boot = setup.prepare(builder, &terminal, output)?;
    terminal.attach(boot.interpreter().interrupter());
    exit::on_ctrl_c(boot.interpreter().interrupter(), || {});

    let stop = |error| match error {
        ExportError::Script(error) => {
            let stop = terminal.report(&error);
            if error.kind() == ErrorKind::Limit {
                Notice::new(Severity::Note, STALL_ADVICE).print();
            }
            stop
        }
        ExportError::UnknownMission(message) => Stop::Usage(message),
        other => Stop::Failed(other.to_string()),
    };
    let export = boot.export(&args.mission.into_iter().fold(ExportOptions::new(args.end), ExportOptions::mission));
    // Freeing every object one by one would only delay the exit.
    std::mem::forget(boot);
    let flushed = terminal.flush();
    let export = export.map_err(stop)?;
    // No file is written unless all of them can be rendered.
    let texts: Result<Vec<_>, _> = args.outputs.iter().map(|file| (file.render)(&export)).collect();
    let texts = texts.map_err(stop)?;
    show_warnings(&export.warnings(), if args.verbose { usize::MAX } else { SHOWN_WARNINGS });
    terminal::say(&export.to_string());
    for (file, text) in args.outputs.iter().zip(texts) {
        write_report(&file.path, file.format, text.as_bytes())?;
        terminal::say(&format!("{:>12}  {}", "Wrote", file.path.to_slash_lossy()));
    }
    flushed
}

fn show_warnings(warnings: &[String], most: usize) {
    warnings.iter().take(most).for_each(|warning| Notice::new(Severity::Warning, warning).print());
    if warnings.len() > most {
        let message = format!("--verbose shows {} more", plural(warnings.len() - most, "warning"));
        Notice::new(Severity::Note, message).print();
    }
}

/// An output that shows only errors, such as a script that does not compile, unless it is verbose.
struct GameOutput {
    terminal: Terminal,
    verbose: bool,
}

impl Output for GameOutput {
    fn print(&mut self, level: Level, line: &[u8]) {
        if self.verbose {
            self.terminal.print(level, line);
        }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        if self.verbose || diagnostic.severity() == Severity::Error {
            self.terminal.diagnostic(diagnostic);
        }
    }
}

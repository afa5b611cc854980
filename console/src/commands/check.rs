//! `tscript check`: reports syntax errors and lints, as text or JSON.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use tscript::Engine;
use tscript_analysis::lint::{Lint, Target};

use crate::config::ConfigOption;
use crate::exit::{Outcome, Stop};
use crate::lint::problem::{self, Problem};
use crate::lint::{self, Checker, DiskProject};
use crate::notice::plural;
use crate::options::{DialectOption, EngineOption};
use crate::terminal;

/// The version of the JSON report's format.
const JSON_VERSION: u32 = 1;

/// Find syntax errors and likely mistakes, without running anything
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Scripts, archives, or folders of them; - is standard input [default: the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    dialect: DialectOption,

    #[command(flatten)]
    engine: EngineOption,

    /// The game that the paths belong to: its scripts count as definitions, but are not reported
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    #[command(flatten)]
    config: ConfigOption,

    /// Also list what breaks on moving to this engine
    #[arg(long, value_name = "NAME", value_parser = target())]
    target: Option<Engine>,

    /// Silence a lint; may be repeated
    #[arg(long, value_name = "LINT", value_parser = lint(), value_delimiter = ',')]
    allow: Vec<Lint>,

    /// Report syntax errors only
    #[arg(long, conflicts_with = "target")]
    syntax_only: bool,

    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,

    /// How to report: text goes to standard error, JSON to standard output
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

fn target() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Target::engines().map(Engine::name)).try_map(|name| name.parse::<Engine>())
}

fn lint() -> impl TypedValueParser<Value = Lint> {
    PossibleValuesParser::new(Lint::all().map(Lint::name)).try_map(|name| Lint::named(&name).ok_or("no such lint"))
}

pub(super) fn execute(args: Args) -> Outcome {
    let config = args.config.find(args.paths.iter().chain(&args.root))?;
    let project = DiskProject::load(&args.paths, args.root.as_deref(), config.as_ref())?;
    let files = project.reported_files();
    if files == 0 {
        return Err(Stop::Failed("found no script to check".to_owned()));
    }
    let options = lint::Options {
        engine: args.dialect.dialect,
        descriptions: args.engine,
        target: args.target,
        allowed: args.allow,
    };
    let checker = Checker::new(options, config.as_ref())?;
    let mut problems = if args.syntax_only { Vec::new() } else { problem::warnings(&checker, &project) };
    if matches!(args.format, Format::Text) {
        problems = problem::merge_repeats(problems);
    }
    // Errors are printed last, so that warnings do not scroll them away.
    problems.extend(problem::errors(&checker, &project));
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let warnings = problems.len() - errors;
    match args.format {
        Format::Text => {
            problems.iter().for_each(|problem| problem.notice.print());
            let [files, errors, warnings] =
                [(files, "file"), (errors, "error"), (warnings, "warning")].map(|(count, noun)| plural(count, noun));
            terminal::say(&format!("checked {files}: {errors}, {warnings}"));
        }
        Format::Json => {
            let report = json!({
                "version": JSON_VERSION,
                "files": files,
                "errors": errors,
                "warnings": warnings,
                "findings": problems.iter().map(finding).collect::<Vec<_>>(),
            });
            terminal::print(format!("{report:#}\n"))?;
        }
    }
    if errors > 0 || args.strict && warnings > 0 { Err(Stop::Reported) } else { Ok(()) }
}

fn finding(problem: &Problem) -> serde_json::Value {
    let (notice, place) = (&problem.notice, problem.notice.place.as_ref());
    json!({
        "severity": problem.level(),
        "lint": notice.lint,
        "message": notice.message,
        "help": notice.help,
        "file": place.map(|place| &place.file).or(notice.file.as_ref()),
        "line": place.map(|place| place.line),
        "column": place.and_then(|place| place.column),
    })
}

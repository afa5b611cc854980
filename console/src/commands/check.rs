//! `tscript check`: reports syntax errors and lints, and fixes what is safe to fix.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tscript::Engine;
use tscript_analysis::lint::{Lint, Target};

use crate::config::ConfigOption;
use crate::exit::{Outcome, Stop};
use crate::lint::fixing::{Fixer, fix_of};
use crate::lint::formats::{github, json, sarif};
use crate::lint::problem::{self, Problem};
use crate::lint::{self, Checker, DiskProject, Location};
use crate::notice::plural;
use crate::options::{self, DialectOption, EngineOption};
use crate::terminal;

/// How often `--fix` goes over a project. Each pass takes one of the fixes that overlap, as those of nested code do.
const MAX_PASSES: usize = 10;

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

    /// Apply the safe fixes, and also the fixes of the lints that you name, as in --fix=text-comparison
    #[arg(long, value_name = "LINT", value_parser = lint(), value_delimiter = ',', num_args = 0.., require_equals = true)]
    #[arg(conflicts_with = "syntax_only", hide_possible_values = true)]
    fix: Option<Vec<Lint>>,

    /// Exit with 1 on a warning too
    #[arg(long)]
    strict: bool,

    /// How to report: text goes to standard error, the others to standard output
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

fn target() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Target::engines().map(Engine::name)).try_map(|name| name.parse::<Engine>())
}

fn lint() -> impl TypedValueParser<Value = Lint> {
    PossibleValuesParser::new(Lint::all().map(Lint::name)).try_map(|name| Lint::named(&name).ok_or("no such lint"))
}

pub(super) fn execute(args: Args) -> Outcome {
    let (paths, root, fix) = (&args.paths, &args.root, &args.fix);
    let mut config = args.config.find(paths.iter().chain(root))?;
    if let Some(requested) = fix {
        paths.iter().try_for_each(|path| check_path_to_fix(path))?;
        // Naming a lint overrides the project file, which may silence it until someone fixes its findings.
        config.iter_mut().for_each(|config| config.allow.retain(|lint| !requested.contains(lint)));
    }
    let load = || DiskProject::load(paths, root.as_deref(), config.as_ref());
    let mut project = load()?;
    let files = project.reported_files();
    if files == 0 {
        return Err(Stop::Failed("found no script to check".to_owned()));
    }
    let (engine, descriptions) = (args.dialect.dialect, args.engine);
    let checker = Checker::new(
        lint::Options { engine, descriptions, target: args.target, allowed: args.allow },
        config.as_ref(),
    )?;

    let own_folder = config.iter().filter(|_| paths.is_empty()).map(|config| config.folder.clone());
    let allowed: Vec<_> = paths.iter().cloned().chain(own_folder).collect();
    let mut fixer = fix.clone().map(|requested| Fixer::new(requested, &allowed));
    if let Some(fixer) = &mut fixer {
        for _ in 0..MAX_PASSES {
            if !fixer.run(&checker, &project) {
                break;
            }
            project = load()?;
        }
        terminal::say(&format!("fixed {} in {}", plural(fixer.fixes, "warning"), plural(fixer.changed.len(), "file")));
    }

    let mut problems = if args.syntax_only { Vec::new() } else { problem::warnings(&checker, &project) };
    // Errors are printed last, so that warnings do not scroll them away.
    problems.extend(problem::errors(&checker, &project));
    let has_failed = problems.iter().any(|problem| args.strict || problem.is_error());
    match args.format {
        Format::Text => print_text(&problem::merge_repeats(problems), files, fix.as_deref()),
        Format::Json => terminal::print(json::render(&problems, files, fixer.as_ref().map(|fixer| fixer.fixes)))?,
        Format::Sarif => terminal::print(sarif::render(&problems))?,
        Format::Github => {
            terminal::print(github::render(&problems))?;
            print_summary(&problems, files);
        }
    }
    if has_failed || fixer.is_some_and(|fixer| fixer.has_failed) { Err(Stop::Reported) } else { Ok(()) }
}

fn check_path_to_fix(path: &Path) -> Outcome {
    match path.to_str().and_then(Lint::named) {
        _ if options::is_stdin(path) => Err(Stop::Usage("--fix changes files, and standard input is none".to_owned())),
        Some(lint) if !path.exists() => Err(Stop::Usage(format!("to name a lint, write --fix={}", lint.name()))),
        _ => Ok(()),
    }
}

/// Prints the problems for a person. `fix` is the value of `--fix`.
fn print_text(problems: &[Problem], files: usize, fix: Option<&[Lint]>) {
    problems.iter().for_each(Problem::print);
    if fix.is_none() {
        print_fixable(problems);
    }
    print_summary(problems, files);
}

fn print_fixable(problems: &[Problem]) {
    let broken: HashSet<_> = problems.iter().filter(|problem| problem.is_error()).map(|problem| problem.path).collect();
    let is_fixable = |problem: &&Problem| {
        let is_source = problem.code.is_some_and(|code| matches!(code.script.location, Location::Source(_)));
        is_source && fix_of(problem, &[]).is_some() && !broken.contains(problem.path) && problem.path.is_file()
    };
    match problems.iter().filter(is_fixable).count() {
        0 => {}
        count => terminal::say(&format!("--fix would mend {}", plural(count, "warning"))),
    }
}

fn print_summary(problems: &[Problem], files: usize) {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let counts = [(files, "file"), (errors, "error"), (problems.len() - errors, "warning")];
    let [files, errors, warnings] = counts.map(|(count, noun)| plural(count, noun));
    terminal::say(&format!("checked {files}: {errors}, {warnings}"));
}

//! `tscript fmt`: formats scripts in place, or lists those that are not formatted.

mod scripts;

use std::path::{Path, PathBuf};

use tscript::Engine;
use tscript_engines::Rules;
use tscript_files::archive::Layout;
use tscript_grammar::{FormatError, LineIndex, decode, encode_like};

use self::scripts::{Found, Script};
use crate::config::{Config, ConfigOption};
use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, Place, plural};
use crate::options::{self, script_name};
use crate::{output_file, terminal};

/// Format scripts in the style of Torque's own
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Scripts, or folders of them; - formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,

    /// The engine whose syntax the scripts must have [default: the project's, else any]
    #[arg(long, value_name = "NAME", value_parser = options::dialect())]
    dialect: Option<Engine>,

    #[command(flatten)]
    config: ConfigOption,
}

/// What became of a file.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Changed,
    Unchanged,
    /// The file was in a folder, and only has the extension of a script.
    Foreign,
    /// The user has been told what went wrong.
    Failed,
}

pub(super) fn execute(args: Args) -> Outcome {
    let Found { scripts, errors } = scripts::find(&args.paths, &args.config)?;
    errors.iter().for_each(|message| Notice::error(message).print());
    let mut verdicts = vec![Verdict::Failed; errors.len()];
    for script in &scripts {
        verdicts.push(match format_script(script, &args) {
            Err(Stop::Failed(message) | Stop::Usage(message)) => {
                Notice::error(message).print();
                Verdict::Failed
            }
            verdict => verdict?,
        });
    }
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let [changed, unchanged, foreign, failed] =
        [Verdict::Changed, Verdict::Unchanged, Verdict::Foreign, Verdict::Failed].map(count);
    if changed + unchanged + failed == 0 {
        return Err(Stop::Failed("found no script to format".to_owned()));
    }
    // As a filter, the command prints nothing but its result and its errors.
    if !args.paths.iter().all(|path| options::is_stdin(path)) {
        let verb = if args.check { "would format" } else { "formatted" };
        let mut summary = format!("{verb} {}, {unchanged} already formatted", plural(changed, "file"));
        summary.extend((foreign > 0).then(|| format!(", {foreign} skipped as not TorqueScript source")));
        summary.extend((failed > 0).then(|| format!(", {}", plural(failed, "error"))));
        terminal::say(&summary);
    }
    if failed > 0 || args.check && changed > 0 { Err(Stop::Reported) } else { Ok(()) }
}

fn format_script(script: &Script, args: &Args) -> Outcome<Verdict> {
    let (path, name) = (&script.path, script_name(&script.path));
    let refuse = |cause: &str| Stop::Failed(format!("cannot format `{name}`: {cause}"));
    if Layout::of(&name).is_some() {
        return Err(refuse("it is an archive; unpack it first"));
    }
    let original = options::read_script(path)?;
    let is_compiled = options::is_compiled(path) || Engine::of_dso(&original).is_some();
    if !script.is_named && (is_compiled || !tscript_engines::is_script(&name, &original)) {
        return Ok(Verdict::Foreign);
    }
    if is_compiled {
        return Err(refuse("it is compiled; `tscript decompile` gives its source"));
    }
    let code = decode(&original);
    let formatted = match format_in(&code, path, args.dialect.or(script.dialect)) {
        Ok(formatted) => encode_like(&original, &formatted).ok_or_else(|| refuse("it is malformed UTF-16"))?,
        Err(FormatError::CSharp) if !script.is_named => return Ok(Verdict::Foreign),
        Err(FormatError::Syntax { error, line }) => {
            let start = LineIndex::new(&code).line_start(line);
            let text = code[start as usize..].split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
            let marked = (error.span.start - start) as usize..(error.span.end - start) as usize;
            Notice { place: Some(Place::new(name, line, text, Some(marked))), ..Notice::error(error.message) }.print();
            return Ok(Verdict::Failed);
        }
        Err(error) => return Err(refuse(&error.to_string())),
    };
    let verdict = if formatted == original { Verdict::Unchanged } else { Verdict::Changed };
    match (args.check, verdict) {
        (false, _) if options::is_stdin(path) => terminal::print(formatted)?,
        (false, Verdict::Changed) => {
            output_file::replace(path, &formatted).map_err(|cause| Stop::unwritable(path, &cause))?
        }
        (true, Verdict::Changed) => terminal::print(name.replace(char::is_control, "\u{fffd}") + "\n")?,
        _ => {}
    }
    Ok(verdict)
}

/// Formats the decoded `code` of the file at `path`, as the command does.
pub(crate) fn format_code(code: &[u8], path: &Path, config: Option<&Config>) -> Result<Vec<u8>, String> {
    format_in(code, path, config.and_then(|config| config.dialect)).map_err(|error| error.to_string())
}

/// Formats code in the syntax of `dialect`, or else in that of any engine. The layout is the same in all of them, and
/// the error is that of the engine which the path suggests.
fn format_in(code: &[u8], path: &Path, dialect: Option<Engine>) -> Result<Vec<u8>, FormatError> {
    let syntax = |engine| Rules::of(engine).syntax.options();
    let likeliest = syntax(dialect.unwrap_or_else(|| Engine::of_path(&script_name(path))));
    let mut tried = vec![likeliest];
    tscript_grammar::format(code, likeliest).or_else(|error| {
        for other in Engine::all().map(syntax).filter(|_| dialect.is_none()) {
            if !tried.contains(&other)
                && let Ok(formatted) = tscript_grammar::format(code, other)
            {
                return Ok(formatted);
            }
            tried.push(other);
        }
        Err(error)
    })
}

//! `tscript decompile`: turns `.dso` files back into source files.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use path_slash::PathExt;
use tscript::Engine;
use tscript_engines::Rules;
use walkdir::WalkDir;

use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};
use crate::{options, terminal};

/// Turn compiled .dso files back into source
#[derive(clap::Args)]
pub(crate) struct Args {
    /// .dso files, or folders to search for them; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Where to write [default: standard output for one file, else beside each .dso]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// The engine whose colour escapes to write, such as mbg [default: by the format]
    #[arg(long, value_name = "NAME", value_parser = options::dialect())]
    dialect: Option<Engine>,

    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

/// A compiled file, and the path to write its source to.
struct Task {
    from: PathBuf,
    to: PathBuf,
}

/// The totals for the closing summary.
#[derive(Default)]
struct Tally {
    written: usize,
    unchanged: usize,
    failed: usize,
    dialects: Vec<Engine>,
}

pub(super) fn execute(args: Args) -> Outcome {
    if let ([path], None) = (&*args.paths, &args.output)
        && !path.is_dir()
    {
        return terminal::print(source_of(path, args.dialect)?.0);
    }
    let tasks = find_tasks(&args.paths, args.output.as_deref())?;
    if tasks.is_empty() {
        return Err(Stop::Failed("found no .dso file to decompile".to_owned()));
    }
    let progress = ProgressBar::new(tasks.len() as u64);
    let mut tally = Tally::default();
    let mut taken = HashSet::new();
    for task in &tasks {
        let outcome = match taken.insert(&task.to) {
            true => task.perform(&args, &mut tally),
            false => Err(task.skipped("is the place of another file's source")),
        };
        if let Err(Stop::Failed(message) | Stop::Usage(message)) = outcome {
            tally.failed += 1;
            progress.suspend(|| Notice::error(message).print());
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    tally.print_summary()
}

fn find_tasks(paths: &[PathBuf], output: Option<&Path>) -> Outcome<Vec<Task>> {
    let mut tasks = Vec::new();
    let mut seen = HashSet::new();
    for path in paths {
        if options::is_stdin(path) {
            let message = "standard input has no name to write under: give `-` alone, without -o";
            return Err(Stop::Usage(message.to_owned()));
        }
        let base = if path.is_dir() { Some(&**path) } else { path.parent() };
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let place = error.path().unwrap_or(path).to_owned();
                let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                Stop::unreadable(&place, &cause)
            })?;
            let is_wanted = entry.depth() == 0 || options::is_compiled(entry.path());
            let from = entry.into_path();
            if !is_wanted || from.is_dir() || !seen.insert(dunce::canonicalize(&from).unwrap_or(from.clone())) {
                continue;
            }
            let inside = base.and_then(|base| from.strip_prefix(base).ok());
            let to = match output.zip(inside) {
                Some((output, inside)) => source_path(&output.join(inside)),
                None => source_path(&from),
            };
            tasks.push(Task { from, to });
        }
    }
    Ok(tasks)
}

/// Returns the path of a compiled file's source: `a.gui` for `a.gui.dso`, and `a.cs` for `a.dso`.
fn source_path(compiled: &Path) -> PathBuf {
    let bare = compiled.with_extension("");
    match bare.extension() {
        Some(_) => bare,
        None => bare.with_extension("cs"),
    }
}

/// Returns a compiled file's source, and the engine that the source is written for.
fn source_of(path: &Path, dialect: Option<Engine>) -> Outcome<(Vec<u8>, Option<Engine>)> {
    let compiled = options::read_script(path)?;
    let source = options::decompile(path, &compiled)?;
    match (Engine::of_dso(&compiled), dialect) {
        (Some(usual), Some(wanted)) => Ok((with_colors_of(wanted, &source, usual, path)?, dialect)),
        (usual, _) => Ok((source, usual)),
    }
}

/// Rewrites decompiled source with another engine's colour escapes. Engines that share a format may number them
/// differently.
fn with_colors_of(wanted: Engine, source: &[u8], written_for: Engine, path: &Path) -> Outcome<Vec<u8>> {
    let parsed = tscript_grammar::parse_until_error(source, Rules::of(written_for).syntax.options());
    match parsed.error {
        None => Ok(tscript_grammar::print(&parsed.statements, Rules::of(wanted).syntax.colors)),
        Some(error) => Err(Stop::Failed(format!("cannot write `{}` for {wanted}: {error}", path.to_slash_lossy()))),
    }
}

impl Task {
    fn perform(&self, args: &Args, tally: &mut Tally) -> Outcome {
        let (source, dialect) = source_of(&self.from, args.dialect)?;
        let has_same_size = self.to.metadata().is_ok_and(|old| old.len() == source.len() as u64);
        if has_same_size && self.to.is_file() && fs::read(&self.to).is_ok_and(|old| old == source) {
            tally.unchanged += 1;
        } else {
            self.write(&source, args.force).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists if self.to.symlink_metadata().is_ok() => {
                    self.skipped("exists (choose another folder with -o, or replace it with --force)")
                }
                _ => Stop::unwritable(&self.to, &cause),
            })?;
            tally.written += 1;
        }
        tally.dialects.extend(dialect);
        Ok(())
    }

    /// Writes the source atomically, through a temporary file.
    fn write(&self, source: &[u8], force: bool) -> io::Result<()> {
        let folder = self.to.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        // `make_in` creates the file with the usual permissions. A default temporary file is readable only by its
        // owner.
        let mut temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        temporary.write_all(source)?;
        match force {
            true => temporary.persist(&self.to)?,
            false => temporary.persist_noclobber(&self.to)?,
        };
        Ok(())
    }

    fn skipped(&self, reason: &str) -> Stop {
        let (from, to) = (self.from.to_slash_lossy(), self.to.to_slash_lossy());
        Stop::Failed(format!("skipped `{from}`: `{to}` {reason}"))
    }
}

impl Tally {
    fn print_summary(mut self) -> Outcome {
        let Self { written, unchanged, failed, .. } = self;
        let files = plural(written + unchanged + failed, "file");
        terminal::say(&format!("{files}: {written} written, {unchanged} up to date, {failed} failed"));
        // Source does not record which engine it was compiled for, so the user is told.
        self.dialects.sort();
        self.dialects.dedup();
        if let [dialect] = *self.dialects
            && dialect != Engine::default()
        {
            terminal::say(&format!("run the source with --dialect {dialect}"));
        }
        if failed > 0 { Err(Stop::Reported) } else { Ok(()) }
    }
}

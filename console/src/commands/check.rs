use std::path::{Path, PathBuf};

use tscript::Interpreter;
use walkdir::WalkDir;

use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};
use crate::options::{self, DialectOption};
use crate::terminal;

/// Find syntax errors, without running anything
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Scripts, or folders of .cs, .tscript, .gui and .mis files; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    dialect: DialectOption,
}

pub(super) fn execute(args: Args) -> Outcome {
    let (mut files, mut errors) = (0, 0);
    for path in args.paths.iter().flat_map(|path| scripts(path)) {
        let name = options::script_name(&path);
        let mut vm = Interpreter::builder().dialect(args.dialect.for_path(&name)).build();
        let found = vm.check(&name, &options::read_script(&path)?);
        found.iter().for_each(|error| Notice::of(error, Path::new("")).print());
        (files, errors) = (files + 1, errors + found.len());
    }
    terminal::say(&format!("checked {}: {}", plural(files, "file"), plural(errors, "error")));
    if errors > 0 { Err(Stop::Reported) } else { Ok(()) }
}

fn scripts(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let is_script = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["cs", "tscript", "gui", "mis"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(is_script).collect()
}

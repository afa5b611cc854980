//! The program that the REPL or the debugger runs: a script, or a game with stand-ins for its engine.

use std::ffi::OsString;
use std::path::PathBuf;

use tscript::{Builder, Interpreter, Job, Limits, Output, Severity};
use tscript_headless::Boot;
use tscript_inspect::Sources;
use tscript_lua::Lua;

use crate::commands::{Entry, WallClock, set_arguments};
use crate::config::ConfigOption;
use crate::exit::{Outcome, Stop};
use crate::game::{GameOptions, Setup};
use crate::notice::Notice;
use crate::options::{DialectOption, JitOption};

/// The settings from which a [`Program`] is prepared.
pub(crate) struct Launch {
    pub(crate) target: Target,
    pub(crate) dialect: DialectOption,
    pub(crate) limits: Limits,
    pub(crate) jit: JitOption,
    /// The options for a game. A script accepts only their `arguments`.
    pub(crate) options: GameOptions,
}

pub(crate) enum Target {
    Script { path: Option<PathBuf>, root: Option<PathBuf> },
    Game(PathBuf),
}

pub(crate) struct Program {
    host: Host,
    /// The job that starts the program, until the caller takes it.
    pub(crate) main: Option<Job>,
    pub(crate) sources: Sources,
}

enum Host {
    Script(Box<Interpreter>),
    Game(Box<Boot>),
}

/// Lets an interpreter run Lua files, as every command that runs scripts does.
pub(crate) fn with_lua(builder: Builder) -> Builder {
    builder.language(Lua::default())
}

impl Launch {
    /// Creates the interpreter. No script runs yet, except a game's shims.
    pub(crate) fn prepare(self, output: impl Output + 'static) -> Outcome<Program> {
        let builder =
            with_lua(Interpreter::builder()).limits(self.limits).mode(self.jit.mode()).clock(WallClock::default());
        let failed = |error: tscript::Error| Stop::Failed(error.to_string());
        let GameOptions { mods, shims, writes, main, engine, arguments } = &self.options;
        match self.target {
            Target::Script { .. } if !mods.is_empty() || !shims.is_empty() || writes.is_some() || main.is_some() => {
                Err(Stop::Usage("mods, shims, a folder for writes and a main script are only for a game".into()))
            }
            Target::Script { .. } if !engine.descriptions.is_empty() => {
                Err(Stop::Usage("the description of an engine is only for a game".into()))
            }
            Target::Script { path, root } => {
                let config = ConfigOption::default().find(path.iter().chain(&root).take(1))?;
                let entry = Entry::find(path.as_deref(), root.as_deref(), config.as_ref())?;
                let dialect = self.dialect.for_script(&entry.name, entry.dso_engine, config.as_ref());
                let mut vm = builder.engine(dialect).files(entry.files.clone()).output(output).build();
                let arguments: Vec<_> = arguments.iter().map(OsString::from).collect();
                set_arguments(&mut vm, &entry.name, &arguments).map_err(failed)?;
                let sources = Sources::of_script(entry.root, entry.files);
                Ok(Program { host: Host::Script(Box::new(vm)), main: entry.job, sources })
            }
            Target::Game(path) => {
                let config = ConfigOption::default().find([&path])?;
                let Setup { game, mods, .. } =
                    &self.options.setup(Some(&path), self.dialect.dialect, config.as_ref())?;
                let mut boot = game.prepare(builder, output).map_err(failed)?;
                let sources = Sources::of_game(boot.root().to_owned(), mods);
                let main = Some(boot.take_main_job());
                Ok(Program { host: Host::Game(Box::new(boot)), main, sources })
            }
        }
    }
}

impl Program {
    pub(crate) fn vm(&mut self) -> &mut Interpreter {
        match &mut self.host {
            Host::Script(vm) => vm,
            Host::Game(boot) => boot.interpreter(),
        }
    }

    pub(crate) fn game(&mut self) -> Option<&mut Boot> {
        match &mut self.host {
            Host::Script(_) => None,
            Host::Game(boot) => Some(boot),
        }
    }

    /// Returns the folders that hold the scripts, in search order and as the user named them.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        match &self.host {
            Host::Script(_) => std::slice::from_ref(&self.sources.root),
            Host::Game(boot) => boot.folders(),
        }
    }

    /// Runs a game's `onExit` if a script has called `quit()`.
    pub(crate) fn shut_down(&mut self) -> tscript::Result<()> {
        let (has_quit, now) = (self.vm().quit_status().is_some(), self.vm().time());
        match &mut self.host {
            Host::Game(boot) if has_quit => boot.run(now),
            _ => Ok(()),
        }
    }
}

/// Limits the memory that a command spends on remembering which files have run. A script can write and run new files
/// for ever, and the interpreter's memory limit does not cover the command's own data.
#[derive(Default)]
pub(crate) struct PathBudget {
    spent: usize,
}

impl PathBudget {
    const BYTES: usize = 4 << 20;
    /// The memory that a file takes besides its path.
    const ENTRY_BYTES: usize = 100;

    /// Pays for one more file, and returns whether it may be remembered. Warns when the budget runs out.
    pub(crate) fn admits(&mut self, path_bytes: usize) -> bool {
        if self.spent > Self::BYTES {
            return false;
        }
        self.spent += path_bytes + Self::ENTRY_BYTES;
        if self.spent > Self::BYTES {
            let message = "too many different files have run, so changes to any further ones are not noticed";
            Notice::new(Severity::Warning, message).print();
        }
        true
    }
}

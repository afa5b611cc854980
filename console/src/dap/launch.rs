//! The arguments of `launch`, which users write in their editor's configuration.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use serde::Deserialize;
use tscript::{Engine, Interpreter, Limits, Output};
use tscript_dap::adapter::{self, Launched};

use crate::exit::Stop;
use crate::game::GameOptions;
use crate::options;
use crate::program::{Launch, Program, Target};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Configuration {
    program: Option<PathBuf>,
    root: Option<PathBuf>,
    game: Option<PathBuf>,
    mods: Vec<PathBuf>,
    shims: Vec<PathBuf>,
    writes: Option<PathBuf>,
    main: Option<String>,
    engine: Paths,
    args: Vec<String>,
    dialect: Option<String>,
    fast: bool,
    #[serde(rename = "for")]
    end: Option<String>,
    stop_on_entry: bool,
    no_debug: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a path or an array of paths")]
enum Paths {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl Default for Paths {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl adapter::Program for Program {
    fn vm(&mut self) -> &mut Interpreter {
        self.vm()
    }

    fn shut_down(&mut self) -> tscript::Result<()> {
        self.shut_down()
    }
}

impl Configuration {
    pub(super) fn prepare(self, output: impl Output + 'static) -> Result<Launched, String> {
        let target = match (self.program, self.game) {
            (path @ Some(_), None) if !path.as_deref().is_some_and(is_stream) => {
                Target::Script { path, root: self.root }
            }
            (Some(_), None) => return Err("`program` must be a file or a folder".into()),
            (None, Some(path)) => Target::Game(path),
            _ => return Err("the configuration needs either `program` (a script) or `game` (a folder)".into()),
        };
        let dialect = self.dialect.map(|name| name.parse::<Engine>()).transpose();
        let end = self.end.as_deref().map(options::duration).transpose().map_err(|cause| format!("`for`: {cause}"))?;
        let Self { mods, shims, writes, main, args: arguments, .. } = self;
        let descriptions = match self.engine {
            Paths::One(path) => vec![path],
            Paths::Several(paths) => paths,
        };
        let engine = options::EngineOption { descriptions };
        let launch = Launch {
            target,
            dialect: options::DialectOption { dialect: dialect.map_err(|cause| format!("`dialect`: {cause}"))? },
            limits: Limits::default(),
            jit: options::JitOption::default(),
            options: GameOptions { mods, shims, writes, main, engine, arguments },
        };
        let mut program = launch.prepare(output).map_err(|stop| match stop {
            Stop::Usage(cause) | Stop::Failed(cause) => cause,
            _ => "the program could not be started".into(),
        })?;
        Ok(Launched {
            main: program.main.take(),
            sources: program.sources.clone(),
            warn_of_typos: match program.game() {
                Some(game) => Rc::new(game.typo_switch()),
                None => Rc::new(drop),
            },
            program: Box::new(program),
            is_fast: self.fast,
            end: end.unwrap_or(Duration::MAX),
            stops_on_entry: self.stop_on_entry && !self.no_debug,
            has_breakpoints: !self.no_debug,
        })
    }
}

/// Returns whether a path is a stream, which cannot be the program: standard input carries the protocol.
fn is_stream(path: &std::path::Path) -> bool {
    options::is_stdin(path) || (path.exists() && !path.is_file() && !path.is_dir())
}

//! The options that say which game to boot against stand-ins for its engine, and how.

use std::path::{Path, PathBuf};

use tscript::{Builder, Engine, Output};
use tscript_headless::{Boot, Game};

use crate::exit::{Outcome, Stop};
use crate::options::EngineOption;
use crate::program::with_lua;
use crate::terminal::Terminal;

#[derive(clap::Args, Default)]
pub(crate) struct GameOptions {
    /// Lay this folder or archive over the game; may be repeated, and the last wins
    #[arg(long = "mod", value_name = "DIR")]
    pub(crate) mods: Vec<PathBuf>,

    /// Run this script first; its functions replace natives; may be repeated
    #[arg(long = "shim", value_name = "FILE")]
    pub(crate) shims: Vec<PathBuf>,

    /// Keep what the game writes in this folder [default: in memory]
    #[arg(long, value_name = "DIR")]
    pub(crate) writes: Option<PathBuf>,

    /// The main script, by its path in the game [default: worked out]
    #[arg(long, value_name = "PATH")]
    pub(crate) main: Option<String>,

    #[command(flatten)]
    pub(crate) engine: EngineOption,

    /// The game's own command line, from $Game::argv1 on
    #[arg(last = true, value_name = "ARGS")]
    pub(crate) arguments: Vec<String>,
}

impl GameOptions {
    /// Makes the game at `path` ready to run. `output` is `terminal`, or forwards to it.
    pub(crate) fn prepare(
        &self,
        path: &Path,
        dialect: Option<Engine>,
        builder: Builder,
        terminal: &Terminal,
        output: impl Output + 'static,
    ) -> Outcome<Boot> {
        let builder = with_lua(builder);
        let boot = self.game(path, dialect)?.prepare(builder, output).map_err(|error| terminal.report(&error))?;
        terminal.set_root(boot.root());
        Ok(boot)
    }

    pub(crate) fn game(&self, path: &Path, dialect: Option<Engine>) -> Outcome<Game> {
        for input in self.mods.iter().chain(&self.shims).map(|p| &**p).chain([path]) {
            (input.metadata()).map_err(|cause| Stop::unreadable(input, &cause))?;
        }
        let mut game = Game::new(path).args(&self.arguments);
        game = self.mods.iter().fold(game, Game::add_mod);
        game = self.shims.iter().fold(game, Game::add_shim);
        game = self.engine.read()?.into_iter().fold(game, Game::engine_description);
        game = self.writes.iter().fold(game, Game::writes);
        game = self.main.iter().fold(game, Game::main);
        Ok(dialect.into_iter().fold(game, Game::engine))
    }
}

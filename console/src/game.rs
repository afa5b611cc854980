//! The options that say which game to boot against stand-ins for its engine, and how.

use std::path::{Path, PathBuf};

use tscript::{Builder, Engine, Output};
use tscript_headless::{Boot, Game};

use crate::config::paths::resolved;
use crate::config::{self, Config};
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

/// A game as the command line and the project file describe it together.
pub(crate) struct Setup {
    pub(crate) game: Game,
    pub(crate) path: PathBuf,
    pub(crate) mods: Vec<PathBuf>,
}

impl GameOptions {
    /// Describes the game at `path`, or else the project's game. Each option overrides its key in the project file.
    pub(crate) fn setup(
        &self,
        path: Option<&Path>,
        dialect: Option<Engine>,
        config: Option<&Config>,
    ) -> Outcome<Setup> {
        let path = match (path, config) {
            (Some(path), _) if config.is_none_or(|config| !config.is_project(path)) => path,
            (_, Some(config)) => config.require_own(&config.root, "as the game").map(|()| &config.root)?,
            (_, None) => return Err(config::no_path("GAME")),
        };
        let (mut mods, mut shims, mut main) = (self.mods.clone(), &self.shims, self.main.as_ref());
        if let Some(config) = config {
            if mods.is_empty() {
                // A mod that is booted by itself is not laid over itself.
                mods.extend(config.mods.iter().filter(|mod_| resolved(mod_) != resolved(path)).cloned());
                mods.iter().try_for_each(|path| config.require_own(path, "with --mod"))?;
            }
            if shims.is_empty() {
                config.shims.iter().try_for_each(|path| config.require(path))?;
                shims = &config.shims;
            }
            main = main.or(config.main.as_ref().filter(|_| resolved(path) == resolved(&config.root)));
        }
        for input in mods.iter().chain(shims).map(|p| &**p).chain([path]) {
            (input.metadata()).map_err(|cause| Stop::unreadable(input, &cause))?;
        }
        let mut game = Game::new(path).args(&self.arguments);
        game = mods.iter().fold(game, Game::add_mod);
        game = shims.iter().fold(game, Game::add_shim);
        game = self.engine.read(config)?.into_iter().fold(game, Game::engine_description);
        game = self.writes.iter().fold(game, Game::writes);
        game = main.into_iter().fold(game, Game::main);
        game = dialect.or(config.and_then(|config| config.dialect)).into_iter().fold(game, Game::engine);
        Ok(Setup { game, path: path.to_owned(), mods })
    }
}

impl Setup {
    /// Makes the game ready to run. `output` is `terminal`, or forwards to it.
    pub(crate) fn prepare(
        &self,
        builder: Builder,
        terminal: &Terminal,
        output: impl Output + 'static,
    ) -> Outcome<Boot> {
        let boot = self.game.prepare(with_lua(builder), output).map_err(|error| terminal.report(&error))?;
        terminal.set_folders(boot.folders());
        Ok(boot)
    }
}

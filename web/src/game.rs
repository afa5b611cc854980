//! A game that runs against the stand-ins.

use serde::Deserialize;
use tscript::{Interpreter, Progress};
use tscript_headless::{Boot, Game};
use wasm_bindgen::prelude::*;

use crate::files::GivenFiles;
use crate::host::{Host, duration};
use crate::options::Options;
use crate::vm::{Owner, Vm};
use crate::{Failure, Outcome, from_json, with_stack};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameOptions {
    #[serde(default)]
    path: String,
    main: Option<String>,
    #[serde(default)]
    mods: Vec<String>,
    #[serde(default)]
    shims: Vec<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
}

#[wasm_bindgen(js_name = openGame)]
pub fn open_game(options: &str, game_options: &str, host: Host, files: GivenFiles) -> Outcome<Vm> {
    let (options, GameOptions { path, main, mods, shims, args, exclude }): (Options, _) =
        (from_json(options)?, from_json(game_options)?);
    let mut game = Game::new(if path.is_empty() { "." } else { &path }).args(args);
    game = options.engine()?.into_iter().fold(game, Game::engine);
    game = main.into_iter().fold(game, Game::main);
    game = mods.into_iter().fold(game, Game::add_mod);
    game = shims.into_iter().fold(game, Game::add_shim);
    let builder = options.builder(&host)?;
    let mut boot = with_stack(|| game.prepare_in(files, builder, host))?;
    exclude.iter().try_for_each(|glob| boot.exclude(glob).map(drop))?;
    let files = boot.files();
    Ok(Vm::of(Owner::Game(boot.into()), files))
}

/// What a report says, in each of its forms.
#[wasm_bindgen]
pub struct Report(tscript_headless::Report);

#[wasm_bindgen]
impl Report {
    pub fn summary(&self) -> String {
        self.0.to_string()
    }

    pub fn json(&self) -> String {
        with_stack(|| self.0.to_json())
    }

    pub fn html(&self) -> String {
        with_stack(|| self.0.to_html())
    }
}

impl Vm {
    fn with_boot<T>(&self, work: impl FnOnce(&mut Boot) -> tscript::Result<T>) -> Outcome<T> {
        match self.owner.try_borrow_mut().as_deref_mut() {
            Ok(Owner::Game(boot)) => Ok(with_stack(|| work(boot))?),
            _ => Err(Failure::usage("the game is running: a native may use its interpreter, but not the game")),
        }
    }
}

#[wasm_bindgen]
impl Vm {
    /// Returns whether the run has ended.
    #[wasm_bindgen(js_name = runGame)]
    pub fn run_game(&self, end: f64, steps: f64) -> Outcome<bool> {
        self.with_boot(|boot| Ok(matches!(boot.run_slice(duration(end), steps as u64)?, Progress::Done(_))))
    }

    #[wasm_bindgen(js_name = findBlame)]
    pub fn find_blame(&self) -> Outcome {
        self.with_boot(|boot| {
            boot.find_blame(Interpreter::builder, |_| Ok(()));
            Ok(())
        })
    }

    pub fn report(&self) -> Outcome<Report> {
        self.with_boot(|boot| Ok(Report(boot.report())))
    }
}

//! Booting a game against the stand-ins.

use std::ffi::c_char;
use std::path::PathBuf;
use std::time::Duration;

use tscript_headless::{Boot, EngineDescription, Export, Game, ModelPart};

use crate::handle::{Borrow, Handle, Owner, lend};
use crate::run::start;
use crate::settings::{Sandbox, open};
use crate::sized::{self, Growable};
use crate::status::{Failure, Outcome};
use crate::{TSCRIPT_OK, text, tscript_settings, tscript_status, tscript_vm};

/// The model of damage, repair and energy.
pub const TSCRIPT_PART_DAMAGE: usize = 1;
/// The model of mounted images and their state machines.
pub const TSCRIPT_PART_IMAGES: usize = 2;
/// The model of objects that ride on others.
pub const TSCRIPT_PART_MOUNTING: usize = 4;
/// The model of entering triggers, and of colliding with items and corpses.
pub const TSCRIPT_PART_CONTACTS: usize = 8;
/// The model of container searches and rays.
pub const TSCRIPT_PART_SEARCHES: usize = 16;
/// The model of the lifetimes of projectiles.
pub const TSCRIPT_PART_PROJECTILES: usize = 32;
/// The model of connections' control objects and their moves.
pub const TSCRIPT_PART_CONTROL: usize = 64;
/// The model of connections and remote commands.
pub const TSCRIPT_PART_NETWORK: usize = 128;
/// The model of action maps.
pub const TSCRIPT_PART_INPUT: usize = 256;
/// The model of the canvas and its controls.
pub const TSCRIPT_PART_GUI: usize = 512;
/// The model of the scenes of the two-dimensional engines.
pub const TSCRIPT_PART_SCENES_2D: usize = 1024;

/// Which game to boot, and how. Only `size` and `path` are required. Each list is NULL or ends with NULL.
#[repr(C)]
pub struct tscript_game {
    /// `sizeof(tscript_game)`.
    pub size: usize,
    /// The game's folder, archive or main script.
    pub path: *const c_char,
    /// The game's own command line, without a program's name. It may be `argv + 1`.
    pub args: *const *const c_char,
    /// The folders and archives whose files override the game's. The last one takes priority.
    pub mods: *const *const c_char,
    /// The scripts on disk that run before the main script, and whose functions replace natives.
    pub shims: *const *const c_char,
    /// The descriptions of the game's own engine, whose natives then count as stock. Each is a folder of C++
    /// source, or a file of what `dumpConsoleClasses()` or `dumpConsoleFunctions()` printed.
    pub engines: *const *const c_char,
    /// The path of the main script in the game. By default it is detected.
    pub main_script: *const c_char,
    /// The folder for the files that the game writes, which must be apart from the game. By default they stay
    /// in memory.
    pub writes: *const c_char,
    /// The parts of the model that your engine has itself: any of TSCRIPT_PART_*, combined with `|`. They then
    /// do nothing, and their natives are plain stand-ins.
    pub without: usize,
}

// SAFETY: the struct starts with its size, and any bytes are valid for its members.
unsafe impl Growable for tscript_game {
    const NAME: &'static str = "tscript_game";
}

pub(crate) struct OpenGame {
    pub(crate) boot: Boot,
    pub(crate) sandbox: Sandbox,
    pub(crate) export: Option<Export>,
    has_started: bool,
}

fn model_part(bit: u64) -> Outcome<ModelPart> {
    Ok(match bit as usize {
        TSCRIPT_PART_DAMAGE => ModelPart::Damage,
        TSCRIPT_PART_IMAGES => ModelPart::Images,
        TSCRIPT_PART_MOUNTING => ModelPart::Mounting,
        TSCRIPT_PART_CONTACTS => ModelPart::Contacts,
        TSCRIPT_PART_SEARCHES => ModelPart::Searches,
        TSCRIPT_PART_PROJECTILES => ModelPart::Projectiles,
        TSCRIPT_PART_CONTROL => ModelPart::Control,
        TSCRIPT_PART_NETWORK => ModelPart::Network,
        TSCRIPT_PART_INPUT => ModelPart::Input,
        TSCRIPT_PART_GUI => ModelPart::Gui,
        TSCRIPT_PART_SCENES_2D => ModelPart::Scenes2d,
        other => return Err(Failure::usage(format!("{other} is no part of the model"))),
    })
}

impl tscript_game {
    /// # Safety
    /// The pointers in `self` must follow the header's rules.
    unsafe fn game(&self) -> Outcome<Game> {
        // SAFETY: this function's own safety contract covers the calls.
        unsafe {
            let game =
                Game::new(text::name(self.path, "the game's path")?).args(text::names(self.args, "an argument")?);
            let game = text::names(self.mods, "a mod")?.into_iter().fold(game, Game::add_mod);
            let game = text::names(self.shims, "a shim")?.into_iter().fold(game, Game::add_shim);
            let engines = text::names(self.engines, "an engine")?.into_iter().map(EngineDescription::read);
            let engines = engines.collect::<Result<Vec<_>, _>>().map_err(Failure::of_input)?;
            let game = engines.into_iter().fold(game, Game::engine_description);
            let game = text::optional_name(self.main_script, "main_script")?.into_iter().fold(game, Game::main);
            let game = text::optional_name(self.writes, "writes")?.into_iter().fold(game, Game::writes);
            text::flags(self.without as u64).try_fold(game, |game, bit| Ok(game.without(model_part(bit)?)))
        }
    }
}

/// Creates an interpreter with a game's files and a stand-in for each native of its engine, and runs the
/// shims. Replace the stand-ins that you have natives for, and then call tscript_run_game.
///
/// `settings` may be NULL, and can have neither `files` nor a `root`. A game that cannot be read fails with
/// TSCRIPT_ERROR_FILE. You must pass the interpreter to tscript_free, even after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_open_game(
    game: *const tscript_game,
    settings: *const tscript_settings,
    vm: *mut *mut tscript_vm,
) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe {
        open(settings, vm, |handle, sandbox, output| {
            if !output.options.root.is_null() || !output.settings.files.is_null() {
                return Err(Failure::usage("a game has its own files, so `root` and `files` must be NULL"));
            }
            let named = sized::read(game)?;
            let game = output.options.engine()?.into_iter().fold(named.game()?, Game::engine);
            let boot = game.prepare(sandbox.builder(), output).map_err(Failure::of_input)?;
            let mods = text::names(named.mods, "a mod")?.into_iter().map(PathBuf::from);
            handle.script_folders.replace([boot.root().to_owned()].into_iter().chain(mods).collect());
            Ok(Owner::Game(OpenGame { boot, sandbox, export: None, has_started: false }.into()))
        })
    }
}

/// Calls [`lend`] for a function that needs the whole game. The safety contract is the same.
pub(crate) unsafe fn enter_game(
    vm: *mut tscript_vm,
    body: impl FnOnce(Handle, &mut OpenGame) -> Outcome<tscript_status>,
) -> tscript_status {
    let with_game = |handle, borrow| match borrow {
        // SAFETY: `lend` has taken the borrow out of the handle.
        Borrow::Owner(mut owner) => match unsafe { owner.as_mut() } {
            Owner::Game(game) => body(handle, game),
            Owner::Bare(_) => {
                Err(Failure::usage("the interpreter has no game: it did not come from tscript_open_game"))
            }
        },
        Borrow::Callback(_) => Err(Failure::usage("a game cannot be run or described from a callback")),
    };
    // SAFETY: this function's own safety contract covers the call.
    unsafe { lend(vm, with_game) }
}

impl OpenGame {
    fn require_no_job(&mut self) -> Outcome<()> {
        match self.boot.interpreter().is_paused() {
            true => Err(Failure::usage("the game cannot run while a job is paused")),
            false => Ok(()),
        }
    }

    /// Notes that the game is about to run for this long, and returns the simulated time at which to stop.
    pub(crate) fn begin_run(&mut self, milliseconds: u64) -> Outcome<Duration> {
        self.require_no_job()?;
        self.has_started = true;
        Ok(self.boot.interpreter().time().saturating_add(Duration::from_millis(milliseconds)))
    }

    /// Runs the game for at most this long, and returns the simulated time that is left.
    fn run(&mut self, milliseconds: u64) -> Outcome<Duration> {
        let end = self.begin_run(milliseconds)?;
        self.boot.run(end)?;
        Ok(end.saturating_sub(self.boot.interpreter().time()))
    }
}

/// Starts the game if it has not started, and runs its events for at most this much simulated time, as
/// `tscript port --for` does. The run ends early if no event is pending, or if a script calls `quit`, after
/// which the game's `onPreExit` and `onExit` run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_run_game(vm: *mut tscript_vm, milliseconds: u64) -> tscript_status {
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, |_, game| game.run(milliseconds).and(Ok(TSCRIPT_OK))) }
}

/// Runs one frame of the game. This is tscript_run_game, except that the time passes even if no event is
/// pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_step_game(vm: *mut tscript_vm, milliseconds: u64) -> tscript_status {
    let body = |_: Handle, game: &mut OpenGame| {
        let idle_time = game.run(milliseconds)?;
        if !idle_time.is_zero() && game.boot.interpreter().quit_status().is_none() {
            game.boot.interpreter().advance(idle_time)?;
        }
        Ok(TSCRIPT_OK)
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}

/// Runs the game's main script as a job with a budget of steps, so that you can draw a loading screen between
/// its slices. Without this call, tscript_run_game or tscript_step_game runs the main script.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tscript_start_game(vm: *mut tscript_vm, steps: u64) -> tscript_status {
    let body = |handle: Handle, game: &mut OpenGame| {
        game.require_no_job()?;
        if std::mem::replace(&mut game.has_started, true) {
            return Err(Failure::usage("the game has started already"));
        }
        let job = game.boot.take_main_job();
        start(handle, game.boot.interpreter(), job, steps)
    };
    // SAFETY: the caller follows the header's rules for pointers.
    unsafe { enter_game(vm, body) }
}

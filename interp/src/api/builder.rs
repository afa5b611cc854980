//! Making an interpreter.

use std::rc::Rc;

use crate::runtime::{Host, World};
use crate::{
    Clock, Dialect, Engine, Feature, FileAccess, FileSystem, Interpreter, Level, Limits, MemoryFiles, Mode, Output,
    Overlay, Policy,
};
use tscript_engines::Rules;
use tscript_files::{GameFiles, ReadOnly};

/// The settings of a new [`Interpreter`]. By default it has no files, no clock and no output.
///
/// ```
/// use tscript::{Capture, Dialect, FileSystem, Interpreter, MemoryFiles};
///
/// let (files, output) = (MemoryFiles::new(), Capture::default());
/// files.write("main.cs", b"echo(1 / 3);")?;
/// let mut vm = Interpreter::builder().dialect(Dialect::T2d).files(files).output(output.clone()).build();
/// vm.exec("main.cs")?;
/// assert_eq!(output.stdout(), "0.333333333\n");
/// # Ok::<(), tscript::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    engine: Engine,
    limits: Limits,
    policy: Policy,
    files: Option<Rc<dyn FileSystem>>,
    output: Option<Box<dyn Output>>,
    clock: Option<Box<dyn Clock>>,
    mode: Mode,
}

impl Builder {
    /// Sets the engine whose results to give.
    pub fn engine(self, engine: Engine) -> Builder {
        Builder { engine, ..self }
    }

    /// Sets the engine to the one that stands for a family.
    pub fn dialect(self, dialect: Dialect) -> Builder {
        self.engine(dialect.into())
    }

    /// How much scripts may take.
    pub fn limits(self, limits: Limits) -> Builder {
        Builder { limits, ..self }
    }

    /// What scripts may do.
    pub fn policy(self, policy: Policy) -> Builder {
        Builder { policy, ..self }
    }

    /// The game's files. Scripts reach nothing else.
    pub fn files(self, files: impl FileSystem + 'static) -> Builder {
        Builder { files: Some(Rc::new(files)), ..self }
    }

    /// Where lines and warnings go.
    pub fn output(self, output: impl Output + 'static) -> Builder {
        Builder { output: Some(Box::new(output)), ..self }
    }

    /// Where the date comes from. With no clock it is 1 January 2000 plus the simulated time.
    pub fn clock(self, clock: impl Clock + 'static) -> Builder {
        Builder { clock: Some(Box::new(clock)), ..self }
    }

    /// Sets how code is run. The modes other than the default serve to test the interpreter.
    pub fn mode(self, mode: Mode) -> Builder {
        Builder { mode, ..self }
    }

    /// Chooses [`Mode::Plain`] if `plain` is true, and otherwise the default mode.
    pub fn plain(self, plain: bool) -> Builder {
        self.mode(if plain { Mode::Plain } else { Mode::default() })
    }

    /// Makes the interpreter.
    pub fn build(self) -> Interpreter {
        let files = self.files.and_then(|files| -> Option<Box<dyn FileSystem>> {
            match self.policy.files {
                FileAccess::None => None,
                FileAccess::ReadOnly => Some(Box::new(ReadOnly(files))),
                FileAccess::WriteToMemory => Some(Box::new(Overlay::new(files).layer(MemoryFiles::new()))),
                FileAccess::Full => Some(Box::new(files)),
            }
        });
        let files = GameFiles::new(files, self.engine, self.limits.file_bytes);
        let output = self.output.unwrap_or_else(|| Box::new(|_: Level, _: &[u8]| {}));
        let host = Host::new(files, output, self.clock, self.policy);
        let mut world = World::new(Rules::of(self.engine), self.mode, self.limits, host);
        crate::library::install(&mut world);
        Interpreter::with_world(world)
    }
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new()
    }
}

impl Interpreter {
    /// An interpreter with the settings of a new [`Builder`].
    pub fn new() -> Interpreter {
        Interpreter::builder().build()
    }

    /// Starts the settings of an interpreter.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Returns the engine whose results the interpreter gives.
    pub fn engine(&self) -> Engine {
        self.world.rules.engine()
    }

    /// Returns the family of the interpreter's engine.
    pub fn dialect(&self) -> Dialect {
        Dialect::of_engine(self.engine())
    }

    /// How much scripts may take.
    pub fn limits(&self) -> Limits {
        self.world.budget.limits
    }

    /// Changes the limits. A new limit of steps holds from the next job.
    pub fn set_limits(&mut self, limits: Limits) {
        self.world.budget.set_limits(limits);
    }

    /// Forbids a feature from now on, as [`Policy::forbid`] does from the start. Functions that are
    /// defined already keep their statements, so a game can load its own scripts and then a player's.
    pub fn forbid(&mut self, feature: Feature) {
        self.world.host.policy.add_forbidden(feature);
        self.world.caches.evals.clear();
    }
}

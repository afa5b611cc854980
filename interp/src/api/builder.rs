//! Creating and configuring an interpreter.

use std::rc::Rc;

use tscript_engines::Rules;
use tscript_files::{GameFiles, ReadOnly};

use crate::runtime::{Host, World};
use crate::{
    Clock, Dialect, Engine, Feature, FileAccess, FileSystem, Interpreter, Language, Level, Limits, MemoryFiles, Mode,
    Output, Overlay, Policy,
};

/// The settings for a new [`Interpreter`]. By default, the interpreter has no files and no clock, and discards its
/// output.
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
    languages: Vec<Rc<dyn Language>>,
}

impl Builder {
    /// Sets the engine whose results the interpreter reproduces.
    pub fn engine(self, engine: Engine) -> Builder {
        Builder { engine, ..self }
    }

    /// Sets the engine to the one that represents a family of engines.
    pub fn dialect(self, dialect: Dialect) -> Builder {
        self.engine(dialect.into())
    }

    /// Sets the limits on the resources that scripts may use.
    pub fn limits(self, limits: Limits) -> Builder {
        Builder { limits, ..self }
    }

    /// Sets the policy on what scripts may do.
    pub fn policy(self, policy: Policy) -> Builder {
        Builder { policy, ..self }
    }

    /// Sets the file system that holds the game's files. Scripts can reach no other files.
    pub fn files(self, files: impl FileSystem + 'static) -> Builder {
        Builder { files: Some(Rc::new(files)), ..self }
    }

    /// Sets the destination of printed lines and diagnostics.
    pub fn output(self, output: impl Output + 'static) -> Builder {
        Builder { output: Some(Box::new(output)), ..self }
    }

    /// Sets the source of the date and time. With no clock, the date is 1 January 2000 plus the simulated time.
    pub fn clock(self, clock: impl Clock + 'static) -> Builder {
        Builder { clock: Some(Box::new(clock)), ..self }
    }

    /// Adds a second script language, whose files then run as TorqueScript's do.
    pub fn language(mut self, language: impl Language) -> Builder {
        self.languages.push(Rc::new(language));
        self
    }

    /// Sets how code is run. [`Mode::NoJit`] turns the JIT off, and the other modes serve to test the interpreter.
    pub fn mode(self, mode: Mode) -> Builder {
        Builder { mode, ..self }
    }

    /// Chooses [`Mode::Plain`] if `plain` is true, and otherwise the default mode.
    pub fn plain(self, plain: bool) -> Builder {
        self.mode(if plain { Mode::Plain } else { Mode::default() })
    }

    /// Creates the interpreter.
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
        let mut vm = Interpreter::with_world(world);
        self.languages.into_iter().for_each(|language| vm.add_shared_language(language));
        vm
    }
}

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new()
    }
}

impl Interpreter {
    /// Creates an interpreter with the default settings of a [`Builder`].
    pub fn new() -> Interpreter {
        Interpreter::builder().build()
    }

    /// Returns a [`Builder`] with the default settings.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Returns the engine whose results the interpreter reproduces.
    pub fn engine(&self) -> Engine {
        self.world.rules.engine()
    }

    /// Returns the family of the interpreter's engine.
    pub fn dialect(&self) -> Dialect {
        Dialect::of_engine(self.engine())
    }

    /// Returns the size of the machine code that functions and running scripts have now. It is 0 if there is no JIT.
    pub fn machine_code_bytes(&self) -> usize {
        #[cfg(feature = "jit")]
        return self.world.jit.machine_code_bytes();
        #[cfg(not(feature = "jit"))]
        0
    }

    /// Returns the current limits.
    pub fn limits(&self) -> Limits {
        self.world.budget.limits
    }

    /// Changes the limits. A new step limit applies from the next job on. The limit on the size of files stays as it
    /// was when the interpreter was built.
    pub fn set_limits(&mut self, limits: Limits) {
        self.world.budget.set_limits(limits);
    }

    /// Forbids a feature from now on, as [`Policy::forbid`] does from the start.
    ///
    /// Functions that are already defined keep their statements, so a game can load its own scripts and then restrict a
    /// player's. The built-ins that have the feature's effect, such as `eval` and `setVariable`, are refused in those
    /// functions too.
    pub fn forbid(&mut self, feature: Feature) {
        self.world.host.policy.add_forbidden(feature);
        self.world.caches.evals.clear();
    }
}

//! What scripts may use, and how much of it.

/// How much a script may take. Past a limit, the run ends with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit), and the interpreter stays usable.
///
/// ```
/// use tscript::{ErrorKind, Interpreter, Limits};
///
/// let mut limits = Limits::default();
/// limits.steps = Some(10_000);
/// let mut vm = Interpreter::builder().limits(limits).build();
/// assert_eq!(vm.eval("while (true) {}").unwrap_err().kind(), ErrorKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The steps of one job, with all that it calls. No limit by default.
    pub steps: Option<u64>,
    /// The bytes of all that scripts keep. 2 GB by default.
    pub memory: Option<usize>,
    /// Running calls. 20,000 by default.
    pub frames: usize,
    /// How often host and script may call each other without returning. 256 by default.
    pub host_depth: usize,
    /// Levels of brackets and statements in source. 2,500 by default.
    pub nesting: usize,
    /// The length of one string. 256 MB by default.
    pub string_bytes: usize,
    /// The length of one file. 64 MB by default, and fixed once the interpreter is built.
    pub file_bytes: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            steps: None,
            memory: Some(2 << 30),
            frames: 20_000,
            host_depth: 256,
            nesting: tscript_grammar::Options::default().max_nesting,
            string_bytes: 256 << 20,
            file_bytes: 64 << 20,
        }
    }
}

/// What scripts may do with the interpreter's [`FileSystem`](crate::FileSystem).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileAccess {
    /// There are no files, for the host's jobs either.
    None,
    /// Every write fails.
    ReadOnly,
    /// Writes go to memory, where scripts can read them back.
    WriteToMemory,
    /// Whatever the file system allows.
    #[default]
    Full,
}

/// A part of the language that a [`Policy`] can refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `for`, `while`, `do` and `foreach`.
    Loops,
    /// Defining functions and packages.
    Functions,
    /// `new`, `singleton` and `datablock`.
    Objects,
    /// Assigning to a `$global`.
    GlobalWrites,
    /// `eval`
    Eval,
}

impl Feature {
    /// Says that it is forbidden.
    pub(crate) fn refusal(self) -> &'static str {
        match self {
            Feature::Loops => "loops are not allowed here",
            Feature::Functions => "defining functions is not allowed here",
            Feature::Objects => "making objects is not allowed here",
            Feature::GlobalWrites => "changing globals is not allowed here",
            Feature::Eval => "`eval` is not allowed here",
        }
    }
}

/// What untrusted scripts may do. The default allows everything; no script can ever open a
/// socket or start a process.
///
/// ```
/// use tscript::{ErrorKind, Feature, FileAccess, Interpreter, Policy};
///
/// let policy = Policy::default().files(FileAccess::ReadOnly).forbid(Feature::Loops).without_function("quit");
/// let mut vm = Interpreter::builder().policy(policy).build();
/// assert_eq!(vm.eval("while (true) {}").unwrap_err().kind(), ErrorKind::Forbidden);
/// assert!(!vm.has_function("quit"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Policy {
    pub(crate) files: FileAccess,
    forbidden: Vec<Feature>,
    removed: Vec<String>,
}

impl Policy {
    /// Sets what may be done with files.
    pub fn files(self, files: FileAccess) -> Policy {
        Policy { files, ..self }
    }

    /// Makes a feature an error when a script is compiled.
    pub fn forbid(mut self, feature: Feature) -> Policy {
        self.add_forbidden(feature);
        self
    }

    /// Leaves out a built-in, named as `quit` or `SimObject::save`.
    pub fn without_function(mut self, name: &str) -> Policy {
        self.removed.push(name.to_owned());
        self
    }

    pub(crate) fn add_forbidden(&mut self, feature: Feature) {
        self.forbidden.push(feature);
    }

    pub(crate) fn forbids(&self, feature: Feature) -> bool {
        self.forbidden.contains(&feature)
    }

    /// Refuses a built-in that would do what a forbidden feature does.
    pub(crate) fn require(&self, feature: Feature) -> crate::Result<()> {
        if self.forbids(feature) {
            Err(crate::Error::of(crate::ErrorKind::Forbidden, feature.refusal()))
        } else {
            Ok(())
        }
    }

    pub(crate) fn removes(&self, signature: &str) -> bool {
        self.removed
            .iter()
            .any(|removed| signature.split('(').next().is_some_and(|name| name.eq_ignore_ascii_case(removed)))
    }
}

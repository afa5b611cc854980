//! The limits on what scripts may consume, and the policy on what they may do.

use crate::{Error, ErrorKind, Result};

/// The resources that scripts may use. When a script exceeds a limit, the job ends with
/// [`ErrorKind::Limit`], and the interpreter stays usable. The exceptions are
/// [`nesting`](Self::nesting) and [`file_bytes`](Self::file_bytes).
///
/// The host's own natives count only as far as they charge the [`Meter`](crate::Meter). `docs/limits.md` says how
/// closely each limit holds.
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
    /// The most steps that one job may take, including any jobs that its natives run. There is no limit by default.
    pub steps: Option<u64>,
    /// The most steps that all jobs may take together, as [`Interpreter::steps`](crate::Interpreter::steps) counts
    /// them. Once they are used up, every job fails. There is no limit by default.
    pub total_steps: Option<u64>,
    /// The most bytes that scripts may keep in memory. The default is 2 GB.
    pub memory: Option<usize>,
    /// The greatest depth of calls. The default is 20,000.
    pub frames: usize,
    /// The greatest depth to which the host and scripts may call each other. The default is 256.
    pub host_depth: usize,
    /// The greatest depth of nested brackets and statements in source code. The default is 2,500, and 128 in
    /// WebAssembly. Deeper code is rejected like a syntax error, so a script that passes it to `exec` or `eval`
    /// continues.
    pub nesting: usize,
    /// The greatest length of one string, in bytes. The default is 256 MB.
    pub string_bytes: usize,
    /// The greatest size of one file, in bytes. The default is 64 MB, and it cannot be changed once the interpreter is
    /// built. A script that reads or writes a larger file gets a warning and continues, and a job that runs one fails
    /// with [`ErrorKind::File`].
    pub file_bytes: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            steps: None,
            total_steps: None,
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
    /// No file exists, even for a job that the host runs.
    None,
    /// Every write fails.
    ReadOnly,
    /// Writes go to memory, where scripts can read them back.
    WriteToMemory,
    /// Scripts may do whatever the file system allows.
    #[default]
    Full,
}

/// A part of the language that a [`Policy`] can forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// `for`, `while`, `do` and `foreach`.
    Loops,
    /// Defining functions, including anonymous functions and those in packages.
    Functions,
    /// `new`, `singleton` and `datablock`.
    Objects,
    /// Assigning to a `$global`.
    GlobalWrites,
    /// Calling `eval`.
    Eval,
}

impl Feature {
    /// Returns the message of the error for using this feature when it is forbidden.
    pub(crate) fn forbidden_message(self) -> &'static str {
        match self {
            Feature::Loops => "loops are not allowed here",
            Feature::Functions => "defining functions is not allowed here",
            Feature::Objects => "making objects is not allowed here",
            Feature::GlobalWrites => "changing globals is not allowed here",
            Feature::Eval => "`eval` is not allowed here",
        }
    }
}

/// The rules on what scripts may do. The default policy allows everything. Under any policy, no built-in opens a socket
/// or starts a process.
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
    /// Sets what scripts may do with files.
    pub fn files(self, files: FileAccess) -> Policy {
        Policy { files, ..self }
    }

    /// Forbids a feature. A script that uses it does not compile, and a call of a built-in that has the same effect,
    /// such as `clone` or `setVariable`, ends the job. Both are errors of kind [`ErrorKind::Forbidden`].
    pub fn forbid(mut self, feature: Feature) -> Policy {
        self.add_forbidden(feature);
        self
    }

    /// Removes a built-in, which is named as in `quit` or `SimObject::save`.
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

    /// Fails if a feature is forbidden. A built-in calls this before it does what that feature does.
    pub(crate) fn require(&self, feature: Feature) -> Result<()> {
        if self.forbids(feature) { Err(Error::of(ErrorKind::Forbidden, feature.forbidden_message())) } else { Ok(()) }
    }

    /// Returns whether the policy removes the built-in that has this signature.
    pub(crate) fn removes(&self, signature: &str) -> bool {
        self.removed
            .iter()
            .any(|removed| signature.split('(').next().is_some_and(|name| name.eq_ignore_ascii_case(removed)))
    }
}

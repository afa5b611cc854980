//! The choice of how code is run.

/// How an interpreter runs code. Every mode produces the same results, and the modes other than the default and
/// [`NoJit`](Mode::NoJit) exist only to test the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Code starts in the baseline interpreter, and moves to the fast tier once it is hot. With the feature `jit`, the
    /// hottest code then becomes machine code.
    #[default]
    Tiered,
    /// Code stays in the baseline interpreter, with no caches and no lazily formatted text. This mode is slow, and
    /// is the reference for the others.
    Plain,
    /// Code moves to the fast tier before its first instruction runs. Code that the fast tier never takes, such as
    /// a function with 256 or more locals and temporaries, still runs in the baseline interpreter.
    Eager,
    /// As [`Tiered`](Mode::Tiered), but no code becomes machine code. Without the feature `jit`, the two are the same.
    NoJit,
    /// Code becomes machine code before its first instruction runs, and the script waits for that. Code that is too
    /// large for that, and all code where there is no JIT, runs as in [`Eager`](Mode::Eager).
    EagerJit,
    /// As [`EagerJit`](Mode::EagerJit), but the guards of machine code also fail at random.
    FailingGuards,
}

impl Mode {
    /// Returns whether code leaves the baseline interpreter before its first instruction runs.
    pub(crate) fn is_eager(self) -> bool {
        matches!(self, Mode::Eager | Mode::EagerJit | Mode::FailingGuards)
    }
}

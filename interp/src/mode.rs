//! The choice of how code is run.

/// How an interpreter runs code. Every mode produces the same results, so the modes other than the default exist only
/// to test the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Code starts in the baseline interpreter, and moves to the fast tier once it is hot.
    #[default]
    Tiered,
    /// Code stays in the baseline interpreter, with no caches and no lazily formatted text. This mode is slow, and
    /// is the reference for the others.
    Plain,
    /// Code moves to the fast tier before its first instruction runs. Code that the fast tier never takes, such as
    /// a function with 256 or more locals and temporaries, still runs in the baseline interpreter.
    Eager,
}

//! What a script defines and refers to, read without running it.

pub use tscript_analysis::{Symbol, SymbolKind, outline};

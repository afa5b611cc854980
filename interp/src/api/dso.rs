//! Compiled scripts.

use crate::{Error, Result};

/// Returns source code for a compiled script (a `.dso` file). When it runs with the engine that
/// [`Engine::of_dso`](crate::Engine::of_dso) returns, the source does what the compiled script does.
///
/// A file that is truncated, corrupt or of an unknown format produces an error, never a partial result.
///
/// ```
/// let error = tscript::decompile(&90_u32.to_le_bytes()).unwrap_err();
/// assert!(error.to_string().starts_with("DSO format 90, probably from Blockland"));
/// ```
pub fn decompile(compiled: &[u8]) -> Result<Vec<u8>> {
    tscript_dso::decompile(compiled).map_err(Error::of_dso)
}

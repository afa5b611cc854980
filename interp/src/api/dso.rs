//! Compiled scripts.

use crate::{Error, Result};

/// The source of a compiled script (a `.dso` file). With the engine of
/// [`Engine::of_dso`](crate::Engine::of_dso), the source does what the compiled script does.
///
/// A file that is truncated, corrupt or of an unknown format is an error, never a partial result.
///
/// ```
/// let error = tscript::decompile(&210_u32.to_le_bytes()).unwrap_err();
/// assert!(error.to_string().starts_with("DSO format 210, probably from Blockland"));
/// ```
pub fn decompile(compiled: &[u8]) -> Result<Vec<u8>> {
    tscript_dso::decompile(compiled).map_err(Error::of_dso)
}

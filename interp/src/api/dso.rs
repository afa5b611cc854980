//! Compiled scripts.

use crate::{Dialect, Limits, Result, dso};

/// The source of a compiled script (a `.dso` file). In the dialect of [`Dialect::of_dso`] it does
/// what the compiled script does.
///
/// A file that is truncated, corrupt or of an unknown format is an error, never a partial result.
///
/// ```
/// let error = tscript::decompile(&210_u32.to_le_bytes()).unwrap_err();
/// assert!(error.to_string().starts_with("DSO format 210, probably from Blockland"));
/// ```
pub fn decompile(compiled: &[u8]) -> Result<Vec<u8>> {
    if let Some(source) = compiled.strip_prefix(dso::COPY_MARK) {
        return Ok(source.to_vec());
    }
    let colors = dso::format(compiled)?.dialect.rules().colors;
    Ok(tscript_grammar::print(&dso::read(compiled, Limits::default().nesting)?, colors))
}

impl Dialect {
    /// The dialect nearest to the engine that compiled a script. `None` unless the bytes start
    /// with the number of a DSO format that can be read; the first four are enough.
    pub fn of_dso(compiled: &[u8]) -> Option<Dialect> {
        dso::format(compiled).ok().map(|format| format.dialect)
    }
}

//! The rows and dialects that the environment chooses, since measuring them all is slow.

use tscript::Engine;

use crate::Outcome;

/// Returns whether the name of a row contains one of the texts that `$SPEED_ROWS` lists, with commas between them.
pub(crate) fn is_chosen(row: &str) -> bool {
    std::env::var("SPEED_ROWS").unwrap_or_default().split(',').any(|text| row.contains(text))
}

/// Returns the dialects that `$SPEED_DIALECTS` lists, with commas between them, or else `default`.
pub(crate) fn engines(default: impl IntoIterator<Item = Engine>) -> Outcome<Vec<Engine>> {
    match std::env::var("SPEED_DIALECTS") {
        Ok(names) => names.split(',').map(|name| Ok(name.parse()?)).collect(),
        Err(_) => Ok(default.into_iter().collect()),
    }
}

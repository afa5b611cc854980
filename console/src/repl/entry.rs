//! Decides whether an entry, which is code or a command, needs more lines.

use tscript_inspect::entry;

/// Returns whether an entry is not well formed yet, but more lines could complete it.
pub(super) fn is_incomplete(text: &[u8]) -> bool {
    match text.trim_ascii_start() {
        [b':', b't', b'i', b'm', b'e', b' ', code @ ..] => entry::is_incomplete(code),
        [b':', ..] => false,
        _ => entry::is_incomplete(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_takes_code_can_be_incomplete() {
        assert!(is_incomplete(b"f(") && is_incomplete(b" :time f("));
        assert!(!is_incomplete(b":time f()") && !is_incomplete(b":help ("));
    }
}

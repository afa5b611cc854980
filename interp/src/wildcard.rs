//! Torque's wildcard patterns, in which `*` matches any text and `?` matches any one byte.

use tscript_sim::{Exceeded, Meter};

/// Returns whether the pattern matches the whole text, ignoring ASCII case. In the worst case the work is the product
/// of their lengths, so it is charged as it is done.
pub(crate) fn is_match(pattern: &[u8], text: &[u8], meter: &Meter) -> Result<bool, Exceeded> {
    meter.spend(1)?;
    meter.charge_bytes(pattern.len());
    let mut pieces = pattern.split(|&byte| byte == b'*');
    let first = pieces.next().unwrap_or_default();
    let fits = |piece: &[u8], part: &[u8]| piece.len() == part.len() && fitting(piece, part) == piece.len();
    let Some(last) = pieces.next_back() else {
        return Ok(fits(first, text));
    };
    let Some(middle_length) = text.len().checked_sub(first.len() + last.len()) else {
        return Ok(false);
    };
    let (start, rest) = text.split_at(first.len());
    let (mut middle, end) = rest.split_at(middle_length);
    if !fits(first, start) || !fits(last, end) {
        return Ok(false);
    }
    // Matching each piece as early as possible leaves the most room for the rest, so no backtracking is needed.
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        let Some(at) = find(piece, middle, meter)? else { return Ok(false) };
        middle = &middle[at + piece.len()..];
    }
    Ok(true)
}

/// Returns how many bytes at the start of a text fit a piece of a pattern that has no `*`.
fn fitting(piece: &[u8], text: &[u8]) -> usize {
    piece.iter().zip(text).take_while(|&(wanted, byte)| *wanted == b'?' || wanted.eq_ignore_ascii_case(byte)).count()
}

fn find(piece: &[u8], text: &[u8], meter: &Meter) -> Result<Option<usize>, Exceeded> {
    /// The comparisons are charged in batches, since most places take only one.
    const BATCH: usize = 64;
    let mut compared = 0;
    for (at, part) in text.windows(piece.len()).enumerate() {
        let length = fitting(piece, part);
        if length == piece.len() {
            return Ok(Some(at));
        }
        compared += length + 1;
        if compared >= BATCH {
            meter.spend_bytes(std::mem::take(&mut compared))?;
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use tscript_sim::Meter;

    use super::is_match;

    #[test]
    fn a_pattern_must_match_the_whole_text() {
        let matches = |pattern: &[u8], text: &[u8]| is_match(pattern, text, &Meter::default()).unwrap();
        assert!(matches(b"$Pref::*", b"$pref::Video::mode"));
        assert!(matches(b"*a?c*c", b"xxABCc"));
        assert!(matches(b"**", b""));
        assert!(!matches(b"a*a", b"a"));
        assert!(!matches(b"*ab*ab*", b"aba"));
        assert!(!matches(b"a?", b"abc"));
    }
}

//! Torque's wildcard patterns, in which `*` matches any text and `?` matches any one byte.

/// Returns whether the pattern matches the whole text, ignoring ASCII case.
pub(crate) fn matches(pattern: &[u8], text: &[u8]) -> bool {
    let fits = |piece: &[u8], part: &[u8]| {
        let same = |(wanted, byte): (&u8, &u8)| *wanted == b'?' || wanted.eq_ignore_ascii_case(byte);
        piece.len() == part.len() && piece.iter().zip(part).all(same)
    };
    let mut pieces = pattern.split(|&byte| byte == b'*');
    let first = pieces.next().unwrap_or_default();
    let Some(last) = pieces.next_back() else {
        return fits(first, text);
    };
    let Some(middle_length) = text.len().checked_sub(first.len() + last.len()) else {
        return false;
    };
    let (start, rest) = text.split_at(first.len());
    let (mut middle, end) = rest.split_at(middle_length);
    // Matching each piece as early as possible leaves the most room for the rest, so no backtracking is needed.
    fits(first, start)
        && fits(last, end)
        && pieces.filter(|piece| !piece.is_empty()).all(|piece| {
            let found = middle.windows(piece.len()).position(|part| fits(piece, part));
            found.map(|at| middle = &middle[at + piece.len()..]).is_some()
        })
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_must_match_the_whole_text() {
        assert!(matches(b"$Pref::*", b"$pref::Video::mode"));
        assert!(matches(b"*a?c*c", b"xxABCc"));
        assert!(matches(b"**", b""));
        assert!(!matches(b"a*a", b"a"));
        assert!(!matches(b"*ab*ab*", b"aba"));
        assert!(!matches(b"a?", b"abc"));
    }
}

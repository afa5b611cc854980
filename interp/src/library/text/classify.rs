//! Predicates on the format of a text. They are as lenient as the engine's.

use tscript_sim::{Text, number};

use super::{is_digit, trim_end, trim_start};
use crate::library::Library;
use crate::runtime::Unscanned;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "isInt(text)",
        "Returns whether the text is a decimal integer. A sign without digits also passes.",
        is_int,
    );
    lib.function(
        "isFloat(text, allowExponent)",
        "Returns whether the text is a decimal number, with an exponent only if `allowExponent` is true. A \
         sign or a point without digits also passes.",
        is_float,
    );
    lib.function(
        "isspace(text, offset)",
        "Returns whether the byte at `offset` is white space.",
        |Unscanned(text): Unscanned<Text>, offset: i32| {
            text.get(offset as usize).is_some_and(|&byte| number::is_blank(byte))
        },
    );
    lib.function(
        "isalnum(text, offset)",
        "Returns whether the byte at `offset` is an ASCII letter or digit.",
        |Unscanned(text): Unscanned<Text>, offset: i32| {
            text.get(offset as usize).is_some_and(u8::is_ascii_alphanumeric)
        },
    );
    lib.function(
        "isValidPort(text)",
        "Returns whether the text is an integer. As in the engine, its range is not checked.",
        is_int,
    );
    lib.function("isValidIP(text)", "Returns whether the text is \"localhost\" or a dotted IPv4 address.", is_address);
}

fn is_space(byte: u8) -> bool {
    byte == b' '
}

fn after_sign(text: &[u8]) -> &[u8] {
    match text {
        [b'+' | b'-', rest @ ..] => rest,
        _ => text,
    }
}

fn after_digits(text: &[u8]) -> &[u8] {
    trim_start(text, is_digit)
}

fn is_int(text: Text) -> bool {
    let unsigned = if text.starts_with(b" ") { trim_start(&text, is_space) } else { after_sign(&text) };
    !text.is_empty() && trim_end(after_digits(unsigned), is_space).is_empty()
}

fn is_float(text: Text, allow_exponent: Option<bool>) -> bool {
    let mut rest = after_digits(after_sign(&text));
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction);
    }
    if let ([b'e' | b'E', exponent @ ..], Some(true)) = (rest, allow_exponent) {
        rest = after_digits(after_sign(exponent));
    }
    !text.is_empty() && trim_end(rest, is_space).is_empty()
}

/// Returns whether a text is `localhost` or an IPv4 address. Extra digits and dots may follow the four parts.
fn is_address(text: Text) -> bool {
    let mut parts = text.split(|&byte| byte == b'.');
    let is_byte = |part: &[u8]| (1..=3).contains(&part.len()) && number::parse_int(part) <= 255;
    *text == *b"localhost"
        || text.iter().all(|&byte| is_digit(byte) || byte == b'.')
            && (0..3).all(|_| parts.next().is_some_and(is_byte))
            && parts.next().is_some_and(|last| is_byte(&last[..last.len().min(3)]))
}

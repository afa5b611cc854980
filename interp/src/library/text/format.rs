//! The `strformat` function, which implements one conversion of C's `printf`.

use tscript_sim::{Text, TextBuf, number};

use super::{is_digit, leading};
use crate::library::Library;
use crate::runtime::{Budget, Env};
use crate::{DiagnosticKind, Result};

/// The limit on a conversion's precision, which is more digits than any float has.
const MAX_PRECISION: usize = 1000;

pub(super) fn register(lib: &mut Library) {
    lib.function(
        "strformat(format, number)",
        "Formats a number with one conversion of C's `printf`, such as \"%05.2f\".",
        format,
    );
}

fn format(env: &mut Env<Budget>, format: Text, value: Text) -> Result<Option<TextBuf>> {
    let mut result = TextBuf::new(env.meter());
    let rest = copy_literal(&mut result, &format)?;
    let Some((conversion, mut rest)) = Conversion::parse(rest) else {
        env.warn(
            DiagnosticKind::Arguments,
            "strformat needs a format with one conversion of a number, such as %d or %.2f",
        );
        return Ok(None);
    };
    conversion.write(&mut result, &value)?;
    // There is no value for a second conversion, so it is copied unchanged.
    while let [b'%', after @ ..] = copy_literal(&mut result, rest)? {
        result.put(b"%")?;
        rest = after;
    }
    Ok(Some(result))
}

/// Copies literal text up to the next conversion, and returns the remaining text.
fn copy_literal<'a>(out: &mut TextBuf, mut text: &'a [u8]) -> Result<&'a [u8]> {
    loop {
        let (literal, rest) = text.split_at(leading(text, |byte| byte != b'%'));
        out.put(literal)?;
        let Some(rest) = rest.strip_prefix(b"%%") else { return Ok(rest) };
        out.put(b"%")?;
        text = rest;
    }
}

struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

impl<'a> Conversion<'a> {
    fn parse(text: &'a [u8]) -> Option<(Conversion<'a>, &'a [u8])> {
        let count = |text: &'a [u8]| {
            let (digits, rest) = text.split_at(leading(text, is_digit));
            (number::parse_float(digits) as usize, rest)
        };
        let text = text.strip_prefix(b"%")?;
        let (flags, text) = text.split_at(leading(text, |byte| b"-+ #0".contains(&byte)));
        let (width, text) = count(text);
        let (precision, text) = match text.strip_prefix(b".").map(count) {
            Some((precision, rest)) => (Some(precision.min(MAX_PRECISION)), rest),
            None => (None, text),
        };
        let (&letter, rest) = text.split_first().filter(|(letter, _)| b"cCdiouxXeEfgG".contains(letter))?;
        Some((Conversion { flags, width, precision, letter }, rest))
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn write(&self, out: &mut TextBuf, value: &[u8]) -> Result<()> {
        let (int, float) = (number::parse_int(value), f64::from(number::parse_float(value) as f32));
        let whole = |prefix, digits: String| {
            let digits = if int == 0 && self.precision == Some(0) { "" } else { &digits };
            (prefix, format!("{digits:0>0$}", self.precision.unwrap_or(0)).into_bytes(), self.precision.is_none())
        };
        let marked = |mark| if self.has(b'#') && int != 0 { mark } else { "" };
        let (prefix, digits, may_pad_with_zeros) = match self.letter.to_ascii_lowercase() {
            b'c' => ("", Vec::from_iter(Some(int as u8).filter(|&byte| byte != 0)), false),
            b'd' | b'i' => whole(self.sign(int < 0), int.unsigned_abs().to_string()),
            b'u' => whole("", (int as u32).to_string()),
            b'o' => whole("", format!("{}{int:o}", marked("0"))),
            b'x' => whole(marked("0x"), format!("{int:x}")),
            _ => (self.sign(float.is_sign_negative()), self.format_float(float.abs()).into_bytes(), float.is_finite()),
        };
        let gap = self.width.saturating_sub(prefix.len() + digits.len());
        let (before, zeros, after) = match (self.has(b'-'), self.has(b'0') && may_pad_with_zeros) {
            (true, _) => (0, 0, gap),
            (false, true) => (0, gap, 0),
            (false, false) => (gap, 0, 0),
        };
        let start = out.len();
        out.make_room(gap.saturating_add(prefix.len() + digits.len()))?;
        for (piece, count) in [(&b" "[..], before), (prefix.as_bytes(), 1), (b"0", zeros), (&digits, 1), (b" ", after)]
        {
            out.repeat(piece, count)?;
        }
        if matches!(self.letter, b'X' | b'E' | b'G') {
            out[start..].make_ascii_uppercase();
        }
        Ok(())
    }

    fn sign(&self, negative: bool) -> &'static str {
        match (negative, self.has(b'+'), self.has(b' ')) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    /// Formats a non-negative float for the `e`, `f` and `g` conversions.
    fn format_float(&self, size: f64) -> String {
        if !size.is_finite() {
            return size.to_string().to_lowercase();
        }
        let precision = self.precision.unwrap_or(6);
        let general = self.letter.eq_ignore_ascii_case(&b'g');
        let places = if general { precision.saturating_sub(1) } else { precision };
        let scientific = format!("{size:.places$e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let exponent: isize = exponent.parse().unwrap_or(0);
        let fixed = |places: usize| (format!("{size:.places$}"), String::new());
        let (mut digits, suffix) = match places.checked_add_signed(-exponent) {
            _ if self.letter == b'f' => fixed(places),
            Some(places) if general && exponent >= -4 => fixed(places),
            _ => (mantissa.to_owned(), format!("e{exponent:+03}")),
        };
        match (self.has(b'#'), digits.contains('.')) {
            (true, false) => digits.push('.'),
            (false, true) if general => digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len()),
            _ => {}
        }
        digits + &suffix
    }
}

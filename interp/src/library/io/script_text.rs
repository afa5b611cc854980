//! Formatting of names and values as script source that parses back to the same bytes.

use std::ops::Deref;

use tscript_grammar::{ColorCodes, escape, is_identifier, is_keyword, is_variable_name};
use tscript_sim::{Meter, Reservation, TextBuf};

use super::lines::LINE_END;
use crate::Result;
use crate::runtime::{Env, Parts};

/// Script source that is being generated.
pub(super) struct Script {
    text: TextBuf,
    colors: ColorCodes,
    meter: Meter,
}

impl Deref for Script {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.text
    }
}

impl Script {
    pub(super) fn new(env: &Env<impl Parts>) -> Script {
        Script { text: TextBuf::new(env.meter()), colors: env.rules().syntax.colors, meter: env.meter().clone() }
    }

    /// Appends source code.
    pub(super) fn code(&mut self, code: impl AsRef<[u8]>) -> Result<&mut Script> {
        self.text.put(code.as_ref())?;
        Ok(self)
    }

    /// Appends source code and a line ending.
    pub(super) fn end_line(&mut self, code: &str) -> Result<()> {
        self.meter.spend(1)?;
        self.code(code)?.code(LINE_END).map(drop)
    }

    /// Appends a string literal.
    pub(super) fn literal(&mut self, text: &[u8]) -> Result<&mut Script> {
        let (body, _memory) = self.escaped(text)?;
        self.code("\"")?.code(body)?.code("\"")
    }

    /// Appends an expression whose value is `text`. A literal's value ends at its first NUL, so such a text is escaped
    /// twice and decoded at run time.
    pub(super) fn string(&mut self, text: &[u8]) -> Result<&mut Script> {
        if !text.contains(&0) {
            return self.literal(text);
        }
        let (body, _memory) = self.escaped(text)?;
        self.code("collapseEscape(")?.literal(&body)?.code(")")
    }

    /// Appends the name of a variable or a field, of which the first `stem` bytes can stand in source. The rest becomes
    /// an index, which is only a suffix of the name: `$a["b c"]` is the variable `$ab c`.
    pub(super) fn name(&mut self, name: &[u8], stem: usize) -> Result<&mut Script> {
        match name.split_at(stem) {
            (stem, []) => self.code(stem),
            (stem, index) => self.code(stem)?.code("[")?.string(index)?.code("]"),
        }
    }

    fn escaped(&self, text: &[u8]) -> Result<(Vec<u8>, Reservation)> {
        const LONGEST_ESCAPE: usize = 4;
        let escapes = text.iter().filter(|byte| byte.is_ascii_control() || b"\\\"'".contains(byte)).count();
        self.meter.spend(escapes as u64 / 2)?;
        // The buffer starts at the length of the text, and doubles only if there are escapes.
        let memory =
            self.meter.reserve(if escapes == 0 { text.len() } else { 2 * text.len() + LONGEST_ESCAPE * escapes })?;
        Ok((escape::encode(text, self.colors), memory))
    }
}

pub(super) fn is_word(name: &[u8]) -> bool {
    is_identifier(name) && !is_keyword(name)
}

/// Returns the length of the stem for a variable's name without its `$`, or `None` if no stem can stand in source.
pub(super) fn variable_stem(name: &[u8]) -> Option<usize> {
    let readable = &name[..name.iter().take_while(|&&byte| is_name_byte(byte) || byte == b':').count()];
    Some(readable.iter().rposition(|&byte| byte != b':')? + 1).filter(|&length| is_variable_name(&name[..length]))
}

/// Returns the length of the stem for a dynamic field's name, or `None` if no stem can stand in source. `is_builtin`
/// identifies the stems that would refer to a built-in field instead.
pub(super) fn field_stem(name: &[u8], is_builtin: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let readable = name.iter().take_while(|&&byte| is_name_byte(byte)).count();
    is_identifier(name.get(..1)?).then_some(())?;
    (1..=readable).rev().find(|&length| is_word(&name[..length]) && !is_builtin(&name[..length]))
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

//! Numbers, strings and bare words.

use std::borrow::Cow;

use super::Builder;
use crate::ast::{ExprKind, Span};
use crate::errors::Problem;
use crate::{Keywords, escape, words};

impl<'s> Builder<'s> {
    pub(super) fn number(&self, span: Span) -> ExprKind<'s> {
        let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0);
        match self.bytes(span) {
            [b'0', b'x' | b'X', digits @ ..] => {
                ExprKind::Hex(digits.iter().fold(0, |sum, byte| sum << 4 | digit(byte)))
            }
            digits if digits.iter().all(u8::is_ascii_digit) => {
                let append = |sum: i64, byte| sum.saturating_mul(10).saturating_add(digit(byte).into());
                ExprKind::Decimal(digits.iter().fold(0, append).unsigned_abs())
            }
            _ => ExprKind::Float(self.word(span).parse().unwrap_or_default()),
        }
    }

    pub(super) fn text(&mut self, span: Span) -> ExprKind<'s> {
        let quoted = self.bytes(span);
        let body = &quoted[1..quoted.len() - 1];
        let (mut text, rest) = escape::decode_prefix(body, self.options.colors);
        if !rest.is_empty() {
            let start = span.end - 1 - rest.len() as u32;
            let end = start + 2;
            self.fault(Problem::BadEscape, Span { start, end });
        }
        // The engines keep a literal as a C string, so `\x00` ends it.
        if let Cow::Owned(decoded) = &mut text
            && let Some(end) = memchr::memchr(0, decoded)
        {
            decoded.truncate(end);
        }
        match quoted[0] {
            b'"' => ExprKind::Text(text),
            _ => ExprKind::Tagged(text),
        }
    }

    pub(super) fn bare_word(&mut self, span: Span) -> ExprKind<'s> {
        if self.options.keywords == Keywords::WithAssertAndTypes && words::is_field_type(self.bytes(span)) {
            self.fault(Problem::FieldTypeAsValue, span);
        }
        ExprKind::Word(self.word(span))
    }
}

//! Parsing texts that differ only in their digits, as most of those that a script builds for `eval` do.
//!
//! The grammar treats all digits alike, except the `0` of `0x`. Texts with the same *shape* therefore have the same
//! match, and only their trees need to be built. Matching takes most of the time of a parse.

use std::collections::HashMap;

use crate::build::Builder;
use crate::matcher::{Entry, Nodes};
use crate::parse::read_until_error;
use crate::{Options, ValidPrefix, parse_until_error};

/// A longer text is unlikely to come again.
const MAX_TEXT_BYTES: usize = 256;
/// The cache starts again when it has grown to this size.
const MAX_BYTES: usize = 64 << 10;
/// The memory of a shape in the map, apart from its text and its match.
const BYTES_PER_SHAPE: usize = 96;

/// The matches of short texts without errors, by their shapes.
#[derive(Default)]
pub struct ShapeCache {
    matches: HashMap<Box<[u8]>, Box<[Entry]>>,
    bytes: usize,
}

impl ShapeCache {
    /// Returns what [`parse_until_error`] does.
    pub fn parse<'s>(&mut self, source: &'s [u8], options: Options) -> ValidPrefix<'s> {
        let mut buffer = [0; MAX_TEXT_BYTES];
        let Some(shape) = shape_of(source, &mut buffer) else { return parse_until_error(source, options) };
        if let Some(entries) = self.matches.get(shape) {
            return build(source, entries, options).unwrap_or_else(|| parse_until_error(source, options));
        }
        let mut entries = Vec::new();
        let parsed = read_until_error(source, options, |statement| entries.extend_from_slice(statement));
        if parsed.error.is_none() {
            if self.bytes >= MAX_BYTES {
                *self = Self::default();
            }
            self.bytes += BYTES_PER_SHAPE + shape.len() + size_of_val(&*entries);
            self.matches.insert(shape.into(), entries.into());
        }
        parsed
    }

    /// Estimates the memory that the cache takes.
    pub fn heap_bytes(&self) -> usize {
        self.bytes
    }
}

/// Copies a text into `buffer` with a `1` for each digit that does not come before an `x`, if the text fits.
fn shape_of<'b>(source: &[u8], buffer: &'b mut [u8]) -> Option<&'b [u8]> {
    let shape = buffer.get_mut(..source.len())?;
    for (at, (place, &byte)) in shape.iter_mut().zip(source).enumerate() {
        *place = if byte.is_ascii_digit() && !matches!(source.get(at + 1), Some(b'x' | b'X')) { b'1' } else { byte };
    }
    Some(shape)
}

/// Builds the tree of a known match. Returns `None` if the builder finds an error, such as a bad escape.
fn build<'s>(source: &'s [u8], entries: &[Entry], options: Options) -> Option<ValidPrefix<'s>> {
    let (mut builder, mut statements) = (Builder::new(source, str::from_utf8(source).ok(), options), Vec::new());
    for unit in Nodes::new(entries) {
        builder.statements(unit.children, &mut statements);
    }
    builder.faults.is_empty().then_some(ValidPrefix { statements, error: None })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each `#` becomes a digit.
    const TEMPLATES: [&str; 8] = [
        "####.field# = #.#e# + .# * ##; // #",
        "$a = #x#F; $b = ##X#;",
        r#"echo("\c#", "\x##", '#'); f#(%a#[#, #]);"#,
        "if ($a > #) { Rock#.delete(); } else new Item(A#) { b = \"#\"; };",
        "#.#.f();",
        "f(#); g(# #);",
        "/// #\nfunction f#() { return -#; }",
        "#",
    ];

    proptest! {
        #[test]
        fn a_cached_match_gives_the_same_tree(texts in prop::collection::vec((0..TEMPLATES.len(), "[0-9]{12}"), 40)) {
            let mut cache = ShapeCache::default();
            for (template, digits) in texts {
                let mut digits = digits.bytes().cycle();
                let fill = |byte| if byte == b'#' { digits.next().unwrap() } else { byte };
                let text: Vec<_> = TEMPLATES[template].bytes().map(fill).collect();
                prop_assert_eq!(cache.parse(&text, Options::default()), parse_until_error(&text, Options::default()));
            }
        }
    }

    #[test]
    fn texts_of_one_shape_share_a_match_and_the_cache_stays_small() {
        let mut cache = ShapeCache::default();
        for number in 100..200 {
            cache.parse(format!("f({number});").as_bytes(), Options::default());
        }
        assert_eq!(cache.matches.len(), 1);
        for number in 0..5000_u32 {
            let name: String = number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
            cache.parse(format!("f({name});").as_bytes(), Options::default());
            assert!(cache.heap_bytes() < MAX_BYTES + 1024);
        }
    }
}

//! The rules for identifiers and reserved words.

/// The words that every dialect reserves. The grammar's `keyword` rule lists the same words.
const RESERVED: [&str; 20] = [
    "break",
    "case",
    "continue",
    "datablock",
    "default",
    "else",
    "false",
    "for",
    "function",
    "if",
    "new",
    "or",
    "package",
    "return",
    "switch",
    "true",
    "while",
    "NL",
    "SPC",
    "TAB",
];

/// The field types that both Torque3D 3 and 4 reserve, without their `Type` prefix.
const FIELD_TYPES: &str = "AngAxisF Bool BoolVector Box3F CaseString ColorF ColorI Command \
    CubemapName EaseF F32 F32Vector Filename ImageFilename MaterialName MatrixF MatrixPosition \
    MatrixRotation Name PID Point2F Point2I Point3F Point3I Point4F PrefabFilename RealString \
    RectF RectI RectSpacingI RectUV S32 S32Vector S8 ShapeFilename SimObjectName String \
    StringFilename TransformF UUID";

pub(crate) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

pub(crate) fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(crate) fn is_reserved(word: &[u8]) -> bool {
    RESERVED.iter().any(|reserved| reserved.as_bytes() == word)
}

pub(crate) fn is_field_type(word: &[u8]) -> bool {
    word.strip_prefix(b"Type").is_some_and(|rest| FIELD_TYPES.split(' ').any(|name| name.as_bytes() == rest))
}

/// Whether `word` has the shape of a name. The word may still be a [keyword](is_keyword).
pub fn is_identifier(word: &[u8]) -> bool {
    word.first().is_some_and(|&first| is_letter(first)) && word.iter().all(|&byte| is_identifier_byte(byte))
}

/// Whether `name` can follow `%` or `$`.
pub fn is_variable_name(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| is_letter(first))
        && name.last() != Some(&b':')
        && name.iter().all(|&byte| is_identifier_byte(byte) || byte == b':')
}

/// Whether some dialect rejects `word` as a bare word or as the name of a field.
pub fn is_keyword(word: &[u8]) -> bool {
    is_reserved(word) || is_field_type(word)
}

#[cfg(test)]
mod tests {
    use crate::{Options, parse_until_error};

    #[test]
    fn the_grammar_reserves_the_listed_words() {
        for word in super::RESERVED {
            let error = |source: String| parse_until_error(source.as_bytes(), Options::default()).error;
            assert!(error(format!("%a.{word} = 1;")).is_some(), "{word}");
            assert!(error(format!("%a.{word}s = {word}_;")).is_none(), "{word}");
        }
    }
}

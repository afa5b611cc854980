//! Converts between fields and attributes.

use tscript::Value;
use tscript_files::name::{decode, encode};

use crate::api::EngineField;
use crate::emulator::{Emulator, parent_of};

/// The marks that precede an asset's id, and the path of a file that belongs to an asset.
const ASSET_MARK: &str = "@asset=";
const FILE_MARK: &str = "@assetFile=";

/// Returns a value as text. Each byte that is not UTF-8 becomes a private-use character, which [`value_of`] restores.
pub(in crate::emulator) fn text_of(value: &Value) -> String {
    decode(&value.as_bytes())
}

pub(in crate::emulator) fn value_of(text: &str) -> Value {
    encode(text).as_slice().into()
}

fn strip_mark<'t>(text: &'t str, mark: &str) -> Option<&'t str> {
    text.split_at_checked(mark.len()).filter(|(start, _)| start.eq_ignore_ascii_case(mark)).map(|(_, rest)| rest)
}

pub(in crate::emulator) fn strip_asset_mark(text: &str) -> &str {
    strip_mark(text, ASSET_MARK).unwrap_or(text)
}

/// Returns how an asset's id is written.
pub(in crate::emulator) fn asset_id_text(id: &str) -> String {
    if id.is_empty() { String::new() } else { format!("{ASSET_MARK}{id}") }
}

/// Returns the path in an attribute of an asset, if the attribute names one of the asset's files. The mark is optional
/// on a field that can only name a file.
pub(in crate::emulator) fn loose_file<'t>(
    emulator: &Emulator,
    class: &str,
    field: &str,
    text: &'t str,
) -> Option<&'t str> {
    let is_file_field = || Fields::of(emulator, class).built_in(field).is_some_and(is_loose_file);
    strip_mark(text, FILE_MARK).or_else(|| is_file_field().then_some(text)).filter(|path| !path.is_empty())
}

pub(super) fn is_loose_file(field: &EngineField) -> bool {
    field.type_name == "TypeAssetLooseFilePath"
}

/// Returns how the value of a built-in field is written.
pub(super) fn attribute_text(field: &EngineField, text: String) -> String {
    match &*field.type_name {
        _ if text.is_empty() => text,
        "TypeBool" => Value::from(text).as_bool().to_string(),
        name if name.ends_with("AssetId") || name.ends_with("AssetPtr") => asset_id_text(&text),
        _ if is_loose_file(field) => format!("{FILE_MARK}{text}"),
        _ => text,
    }
}

/// The built-in fields of one class.
pub(super) struct Fields<'e> {
    emulator: &'e Emulator,
    /// The nearest class that a table has.
    class: &'e str,
    /// Whether the table of the stock engine has the class, so that any other field is known to be dynamic.
    is_complete: bool,
}

impl<'e> Fields<'e> {
    pub(super) fn of(emulator: &'e Emulator, class: &str) -> Self {
        let known = emulator.api.class(class).map_or_else(|| parent_of(emulator, class), |class| &class.name);
        Self { emulator, class: known, is_complete: emulator.stock.is_in_table(class) }
    }

    pub(super) fn built_in(&self, name: &str) -> Option<&'e EngineField> {
        self.emulator.api.field(self.class, name)
    }

    pub(super) fn array(&self, name: &str) -> Option<&'e EngineField> {
        self.built_in(name).filter(|field| field.count > 1)
    }

    /// Returns the field that an attribute sets, and its value. The number that ends the name of an attribute selects
    /// an element of a built-in array.
    pub(super) fn assignment(&self, attribute: &str, text: &str) -> (String, Value) {
        let (stem, index) = attribute.split_at(attribute.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let is_built_in = self.built_in(attribute).is_some();
        let array = index.parse::<u32>().ok().and_then(|index| self.array(stem).filter(|array| index < array.count));
        match array {
            Some(_) if !is_built_in => (format!("{stem}[{index}]"), unmarked(text)),
            None if !is_built_in && self.is_complete => (attribute.into(), value_of(text)),
            _ => (attribute.into(), unmarked(text)),
        }
    }
}

/// Returns the value of a built-in field. Only a dynamic field keeps its mark.
pub(super) fn unmarked(text: &str) -> Value {
    value_of(strip_mark(text, FILE_MARK).unwrap_or_else(|| strip_asset_mark(text)))
}

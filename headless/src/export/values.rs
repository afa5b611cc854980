//! Turns the text of fields into typed values.

use serde_json::{Value as Json, json};
use tscript::{Object, Result, Value};

use super::files::{self, Origin, has_path_prefix};
use super::kinds::{FieldKind, suggests_file, suggests_words};
use super::recorder::Recorder;

/// The value of a colour's channel at its brightest, as a byte.
const FULL: f32 = 255.0;
/// The most digits of a number that a reader of JSON is sure to keep.
const MAX_DIGITS: usize = 15;
/// What a tagged string such as `'Flag'` starts with. The number of its tag follows.
const TAG_MARK: char = '\u{1}';

impl Recorder<'_> {
    /// Converts a value of a built-in field. Text that is not of the field's kind stays text.
    pub(super) fn typed(&mut self, kind: FieldKind, value: &Value, origin: Origin) -> Result<Json> {
        let text = self.text(value)?;
        let stock_color = || self.emulator.stock_color(&text);
        let typed = match kind {
            FieldKind::Text => None,
            FieldKind::Boolean => Some(value.as_bool().into()),
            FieldKind::References => Some(text.split_whitespace().map(|name| self.reference(name)).collect()),
            FieldKind::Rows => Some(text.lines().filter(|row| !row.is_empty()).map(row).collect()),
            _ if text.trim().is_empty() => Some(Json::Null),
            FieldKind::Integer | FieldKind::Number => numbers(&text).map(one_or_list),
            FieldKind::Numbers | FieldKind::Rotation => numbers(&text).map(Json::from),
            FieldKind::Color => match stock_color() {
                Some(bytes) => Some(row(&bytes.map(|byte| Value::from(byte as f32 / FULL).to_string()).join(" "))),
                None => numbers(&text).map(Json::from),
            },
            FieldKind::ColorBytes => stock_color().map(Json::from).or_else(|| numbers(&text).map(Json::from)),
            FieldKind::File => {
                // Torque3D 4 also takes an asset in place of a file.
                let of_asset = if text.contains(':') { files::of_asset(self.vm, &text)? } else { None };
                Some(of_asset.unwrap_or_else(|| self.files.path(self.vm, &text, origin)).into())
            }
            FieldKind::Asset => Some(json!({ "asset": text, "file": files::of_asset(self.vm, &text)? })),
            FieldKind::Reference if text == "0" => Some(Json::Null),
            FieldKind::Reference => Some(self.reference(&text)),
        };
        Ok(typed.unwrap_or(Json::String(text)))
    }

    /// Converts the text of a dynamic field to what it looks like.
    pub(super) fn inferred(&mut self, owner: Object, text: &str, origin: Origin) -> Json {
        let is_datablock = |found: Object| found != owner && self.vm.is_a(found, "SimDataBlock");
        if text.split_whitespace().all(is_plain_number)
            && let Some(numbers) = numbers(text).filter(|all| !all.is_empty() && !all.contains(&Json::Null))
        {
            one_or_list(numbers)
        } else if let Ok(truth) = text.parse::<bool>() {
            truth.into()
        } else if has_path_prefix(text.as_bytes()) && text.contains('/') && !text.contains(char::is_control) {
            self.files.path(self.vm, text, origin).into()
        } else if let Some(path) = suggests_file(origin.field).then(|| self.files.find(self.vm, text, origin)).flatten()
        {
            path.into()
        } else if is_name(text) && !suggests_words(origin.field) && self.vm.find(text).is_some_and(is_datablock) {
            self.reference(text)
        } else {
            text.into()
        }
    }

    /// Returns a value as text. A tag means nothing outside this run, so a tagged string gives its text.
    pub(super) fn text(&mut self, value: &Value) -> Result<String> {
        let text = value.to_string();
        let is_tag = text.strip_prefix(TAG_MARK).is_some_and(|tag| tag.parse::<u32>().is_ok());
        if !is_tag || !self.vm.has_function("getTaggedString") {
            return Ok(text);
        }
        let tagged = self.vm.call("getTaggedString", (value,))?;
        Ok(if tagged.is_empty() { text } else { tagged.to_string() })
    }

    /// Returns a reference to the object that a name or an id refers to. Its `id` is null if there is no such object.
    fn reference(&mut self, name: &str) -> Json {
        self.vm.find(name.trim()).map_or_else(|| json!({ "ref": name, "id": null }), |found| self.reference_to(found))
    }
}

/// Returns whether text is a name, and not an id or a path, which would also find an object.
fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains('/')
}

/// Returns whether a word is surely meant as a number. `007`, `nan` and a long serial number are not.
fn is_plain_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    (whole > 0 || digits.starts_with('.')) && whole <= MAX_DIGITS && !(whole > 1 && digits.starts_with('0'))
}

/// Returns the words of a text as numbers, unless one is something else. JSON has null for what is not finite.
fn numbers(text: &str) -> Option<Vec<Json>> {
    let number = |number: f64| match number as i64 {
        whole if whole as f64 == number && whole.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => Json::from(whole),
        _ => Json::from(number),
    };
    text.split_whitespace().map(|word| word.parse().ok().map(number)).collect()
}

fn one_or_list(numbers: Vec<Json>) -> Json {
    <[Json; 1]>::try_from(numbers).map_or_else(Json::Array, |[only]| only)
}

fn row(text: &str) -> Json {
    numbers(text).map_or_else(|| text.into(), Json::from)
}

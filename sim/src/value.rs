//! The tagged value.
//!
//! To a script, every value is a float, an integer or text. Much of that text is a number or a vector that is formatted
//! only to be parsed again. Such text is *lazily formatted*: the value stores the number that the text would contain,
//! rounded as formatting would round it, and behaves exactly as the text would. The bytes are produced only when
//! something needs them.

use std::rc::Rc;

use crate::long_text::LongText;
use crate::number::{self, Buffer, Decimal, Notation, Sink, exact_int};
use crate::number_rules::{NumberRules, Precision, Truth};
use crate::scalar::{Form, Number};
use crate::text::{Packed, Short, Text};

/// The contents of a variable, a field or a slot of the value stack.
#[derive(Debug, Default)]
#[repr(u8)]
pub enum Value {
    /// The fields of a [`Number`], flattened so that the small ones share a word with the tag.
    #[allow(missing_docs)]
    Number { form: Form, exponent: i16, int: i32, float: f64 },
    /// The value of something that was never assigned. It reads as empty text.
    #[default]
    Unset,
    /// Text of up to 14 bytes, stored inline.
    Short(Short),
    /// The result of an integer operator, when it is negative or above [`Number::SMALL`].
    Wide(i64),
    /// The lazily formatted text `"x y z"`, in `%g` format. The components are the floats that the text parses to.
    Vector([f32; 3]),
    /// Longer text, which is reference-counted.
    Shared(Rc<LongText>),
}

const _: () = assert!(size_of::<Value>() == 16);

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Value {
        match *self {
            Value::Number { form, exponent, int, float } => Value::Number { form, exponent, int, float },
            Value::Unset => Value::Unset,
            Value::Short(ref short) => Value::Short(short.copied()),
            Value::Wide(int) => Value::Wide(int),
            Value::Vector([x, y, z]) => Value::Vector([x, y, z]),
            Value::Shared(ref text) => Value::Shared(text.clone()),
        }
    }
}

impl From<Number> for Value {
    #[inline(always)]
    fn from(Number { form, exponent, int, float }: Number) -> Value {
        Value::Number { form, exponent, int, float }
    }
}

impl From<Text> for Value {
    #[inline]
    fn from(text: Text) -> Value {
        match text {
            Text::Short(short) => Value::Short(short.copied()),
            Text::Shared(bytes) => Value::Shared(bytes),
        }
    }
}

impl From<&[u8]> for Value {
    #[inline]
    fn from(bytes: &[u8]) -> Value {
        Text::from(bytes).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Text::from(text).into()
    }
}

impl Value {
    /// Empty text.
    pub const EMPTY: Value = Value::Short(Short::EMPTY);

    /// Creates a float.
    #[inline(always)]
    pub fn from_float(float: f64) -> Value {
        Number::float(float).into()
    }

    /// Creates a signed integer, as built-ins return them.
    #[inline(always)]
    pub fn from_int(int: i32) -> Value {
        Number::int(int).into()
    }

    /// Creates the result of an integer operator, truncated to the engine's integer width.
    #[inline]
    pub fn from_int_result(int: i64, rules: &NumberRules) -> Value {
        let int = rules.width.truncate(int);
        if int as u64 <= u64::from(Number::SMALL) { Value::from_int(int as i32) } else { Value::Wide(int) }
    }

    /// Converts a vector to text, which is lazily formatted if possible.
    #[inline(always)]
    pub fn from_vector(vector: [f32; 3], notation: Notation) -> Value {
        Value::lazy_vector(vector, notation).map_or_else(|| format_vector(vector, notation), Value::Vector)
    }

    /// Returns the components of a vector's lazily formatted text, unless the text must be formatted at once.
    #[inline(always)]
    pub fn lazy_vector([x, y, z]: [f32; 3], notation: Notation) -> Option<[f32; 3]> {
        let round = |component| number::through_six_digits(component, notation);
        let mut vector = [round(x), round(y), round(z)];
        // A subnormal float has too little precision for six digits to survive a round trip.
        if vector.iter().any(|component| component.is_subnormal()) {
            return None;
        }
        if notation == Notation::Microsoft {
            // The text of a special value does not parse back to it, and the text of a zero has no sign.
            if !(x.is_finite() && y.is_finite() && z.is_finite()) {
                return None;
            }
            vector = vector.map(|component| component + 0.0);
        }
        Some(vector)
    }

    /// Converts a float to text, which is lazily formatted if possible.
    #[inline]
    pub fn lazy_float(float: f64, precision: Precision, notation: Notation) -> Value {
        match Number::lazy_float(float, precision, notation) {
            Some(number) => number.into(),
            None => Buffer::default().fill(|out| number::write_general(out, float, precision as u8, notation)).into(),
        }
    }

    /// Creates a text value, which is lazily formatted if the text is exactly how a number or a vector is formatted.
    pub fn recognize(text: &[u8]) -> Value {
        let scan = |text| Decimal::scan_canonical(text, 6);
        let vector = |x: Decimal, rest: &[u8]| {
            let (y, rest) = Decimal::scan_canonical(rest.strip_prefix(b" ")?, 6)?;
            let (z, rest) = Decimal::scan_canonical(rest.strip_prefix(b" ")?, 6)?;
            rest.is_empty().then(|| Value::Vector([x, y, z].map(|part| part.to_f64() as f32)))
        };
        match scan(text) {
            Some((whole, [])) if whole.exponent == 0 => Number::digits(whole.mantissa).into(),
            Some((decimal, [])) => Number::from_decimal(decimal, Precision::Six).into(),
            Some((x, rest)) => vector(x, rest).unwrap_or_else(|| text.into()),
            None => text.into(),
        }
    }

    /// Returns the [`Number`] in this value, if it is that variant.
    #[inline(always)]
    pub fn number(&self) -> Option<Number> {
        match *self {
            Value::Number { form, exponent, int, float } => Some(Number { form, exponent, int, float }),
            _ => None,
        }
    }

    /// Returns the small whole number that the value's text consists of, if that is known without formatting or
    /// parsing.
    #[inline(always)]
    pub fn small_whole(&self, precision: Precision) -> Option<u32> {
        let number = self.number()?;
        match number.form {
            Form::Int | Form::Digits => (number.int as u32 <= Number::SMALL).then_some(number.int as u32),
            Form::Float => Some(exact_int(number.float)? as u32).filter(|&n| n < precision.whole_limit()),
            _ => None,
        }
    }

    /// Returns the integer of any sign that the value's text consists of, if that is known without formatting or
    /// parsing.
    #[inline(always)]
    pub fn whole(&self, rules: &NumberRules) -> Option<i32> {
        match *self {
            Value::Number { form: Form::Int | Form::Digits | Form::LongDigits, int, .. } => Some(int),
            Value::Number { form: Form::Float, float, .. } => Some(Number::lazy_whole(float, rules.precision)?.int),
            Value::Wide(int) if rules.ints_print_wide => int.try_into().ok(),
            Value::Wide(int) => Some(int as i32),
            _ => None,
        }
    }

    /// Returns whether the value was ever assigned.
    #[inline(always)]
    pub fn is_set(&self) -> bool {
        !matches!(self, Value::Unset)
    }

    /// Returns whether the value's text is empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Value::Unset => true,
            Value::Short(short) => short.is_empty(),
            _ => false,
        }
    }

    /// Returns whether a script sees the value as text rather than as a float or an integer.
    #[inline]
    pub fn is_text(&self) -> bool {
        self.number().map_or(!matches!(self, Value::Wide(_)), Number::is_text)
    }

    /// Returns the value's text if its bytes exist, so that no formatting is needed.
    #[inline(always)]
    pub fn existing_text(&self) -> Option<&[u8]> {
        match self {
            Value::Short(short) => Some(short),
            Value::Shared(bytes) => Some(bytes),
            Value::Unset => Some(&[]),
            _ => None,
        }
    }

    /// Returns the value's text in packed form, if it is short text or a small whole number.
    #[inline(always)]
    pub fn packed(&self, precision: Precision) -> Option<Packed> {
        match self {
            Value::Short(short) => Some(short.into()),
            _ => self.small_whole(precision).map(Packed::digits),
        }
    }

    /// Returns a cache key for the value, whose top byte is below 64. Two values with the same identity have the same
    /// text, except for shared text, whose identity is only a hash.
    #[inline(always)]
    pub fn identity(&self) -> u128 {
        // The top byte is the length for short text, and a larger tag for the other kinds.
        let pack = |tag: u8, high: u64, low: u64| u128::from(tag) << 120 | u128::from(high) << 64 | u128::from(low);
        match *self {
            Value::Short(ref short) => pack(short.len() as u8, short.halves().0, short.halves().1),
            Value::Number { form, exponent, int, float } => {
                pack(32 + form as u8, u64::from(exponent as u16) << 32 | u64::from(int as u32), float.to_bits())
            }
            Value::Unset => 0,
            Value::Wide(int) => pack(16, 0, int as u64),
            Value::Vector(vector) => {
                let [x, y, z] = vector.map(|component| u64::from(component.to_bits()));
                pack(17, x, y << 32 | z)
            }
            Value::Shared(ref text) => pack(18, 0, text.hash().into()),
        }
    }

    /// Returns the value's text, and formats it into `buffer` if necessary.
    #[inline]
    pub fn bytes<'a>(&'a self, buffer: &'a mut Buffer, rules: &NumberRules) -> &'a [u8] {
        match self.existing_text() {
            Some(bytes) => bytes,
            None => buffer.fill(|out| self.write(out, rules)),
        }
    }

    /// Appends the value's text to `out`.
    pub fn write(&self, out: &mut impl Sink, rules: &NumberRules) {
        match *self {
            Value::Number { form, exponent, int, float } => Number { form, exponent, int, float }.write(out, rules),
            Value::Wide(int) if rules.ints_print_wide => number::write_int(out, int),
            Value::Wide(int) => number::write_int(out, int as i32),
            Value::Vector(vector) => write_vector(out, vector, rules.notation),
            Value::Unset => {}
            Value::Short(ref short) => out.put(short),
            Value::Shared(ref bytes) => out.put(bytes),
        }
    }

    /// Returns the value's text, formatting it if necessary.
    #[inline]
    pub fn to_text(&self, rules: &NumberRules) -> Text {
        match self {
            Value::Short(short) => Text::Short(short.copied()),
            Value::Shared(bytes) => Text::Shared(bytes.clone()),
            _ => self.format_now(rules),
        }
    }

    #[inline(never)]
    fn format_now(&self, rules: &NumberRules) -> Text {
        self.bytes(&mut Buffer::default(), rules).into()
    }

    /// Converts the value to text, which is lazily formatted if possible.
    #[inline]
    pub fn to_lazy_text(&self, rules: &NumberRules) -> Value {
        match *self {
            Value::Number { form: Form::Float, float, .. } => Value::lazy_float(float, rules.precision, rules.notation),
            Value::Number { form: Form::Int, int, .. } => Number::digits(int).into(),
            Value::Wide(int) if !rules.ints_print_wide || i32::try_from(int).is_ok() => {
                Number::digits(int as i32).into()
            }
            Value::Number { form: Form::Unsigned, .. } | Value::Wide(_) => self.format_now(rules).into(),
            Value::Unset => Value::EMPTY,
            _ => self.clone(),
        }
    }

    /// Returns one word of a lazily formatted vector, or `None` for any other value.
    #[inline]
    pub fn component(&self, index: usize, notation: Notation) -> Option<Value> {
        let Value::Vector(vector) = self else {
            return None;
        };
        Some(vector.get(index).map_or(Value::EMPTY, |&x| Value::lazy_float(x.into(), Precision::Six, notation)))
    }

    /// Returns the float that has this value's text as a component of a lazily formatted vector, if there is one.
    #[inline(always)]
    pub fn as_component(&self, precision: Precision) -> Option<f32> {
        let text = match self.number()? {
            Number { form: Form::Float, float, .. } => Number::lazy_float_fast(float, precision)?,
            text => text,
        };
        let prints_in_full = |float: f64| float.abs() < f64::from(Precision::Six.whole_limit());
        match text.form {
            Form::Int | Form::Digits => prints_in_full(text.int.into()).then_some(text.int as f32),
            Form::Decimal6 => Some(text.float as f32),
            Form::Decimal9 if text.int % 1000 == 0 && prints_in_full(text.float) => Some(text.float as f32),
            _ => None,
        }
    }

    /// Replaces one word of a lazily formatted vector. Returns `None` if the result cannot be lazily formatted.
    #[inline]
    pub fn with_component(&self, index: usize, word: &Value, precision: Precision) -> Option<Value> {
        let &Value::Vector(mut vector) = self else { return None };
        *vector.get_mut(index)? = word.as_component(precision)?;
        Some(Value::Vector(vector))
    }

    /// Reads the value as a float. Text is read as its numeric prefix, rounded to 32 bits.
    #[inline]
    pub fn to_float(&self, rules: &NumberRules) -> f64 {
        match *self {
            Value::Number { float, .. } => float,
            Value::Wide(int) if rules.int_result_reads_as_single => f64::from(int as f32),
            Value::Wide(int) => int as f64,
            Value::Vector([x, ..]) => x.into(),
            Value::Shared(ref text) => f64::from(text.to_float(rules) as f32),
            _ => f64::from(rules.parse_float(self.existing_text().unwrap_or_default()) as f32),
        }
    }

    /// Reads the value as a float, without rounding text to 32 bits.
    #[inline]
    pub fn to_double(&self, rules: &NumberRules) -> f64 {
        match (self.number(), self) {
            (Some(number), _) => number.double(),
            (_, Value::Shared(text)) => text.to_float(rules),
            _ => rules.parse_float(self.bytes(&mut Buffer::default(), rules)),
        }
    }

    /// Returns what C's `atoi` reads from the value's text.
    #[inline]
    pub fn prefix_int(&self, rules: &NumberRules) -> i32 {
        match self.number() {
            Some(Number { form: Form::Int | Form::Digits | Form::LongDigits, int, .. }) => int,
            // Numbers in this range are formatted without an exponent.
            Some(number) if number.form >= Form::Decimal6 && (1e-3..1e5).contains(&number.float.abs()) => {
                number.decimal().to_f64() as i32
            }
            _ => match self {
                Value::Shared(text) => text.to_int(rules),
                _ => rules.parse_int(self.bytes(&mut Buffer::default(), rules)),
            },
        }
    }

    /// Returns what C's `atol` reads from the value's text, where `long` has 64 bits.
    pub fn prefix_long(&self, rules: &NumberRules) -> i64 {
        match self {
            Value::Shared(text) => text.to_long(rules),
            Value::Number { .. } if self.is_text() => self.prefix_int(rules).into(),
            _ => number::parse_long(self.bytes(&mut Buffer::default(), rules)),
        }
    }

    /// Reads the value as a boolean, as built-ins do.
    pub fn is_true(&self, rules: &NumberRules) -> bool {
        let is = |word: &&str| self.existing_text().is_some_and(|text| text.eq_ignore_ascii_case(word.as_bytes()));
        match (rules.truth, self) {
            (Truth::Numbers, _) | (_, Value::Number { .. } | Value::Wide(_)) => {
                is(&"true") || self.to_float(rules) != 0.0
            }
            (Truth::AllButZeroWords, _) => !["", "0", "0.0", "0.0f", "null", "false"].iter().any(is),
        }
    }

    /// Reads the value as a vector.
    #[inline]
    pub fn to_vector(&self, rules: &NumberRules) -> [f32; 3] {
        match self {
            Value::Vector(vector) => *vector,
            _ => number::parse_vector(self.bytes(&mut Buffer::default(), rules), rules.notation),
        }
    }

    /// Compares the text of two values as `$=` does, ignoring ASCII case.
    #[inline]
    pub fn text_eq(&self, other: &Value, rules: &NumberRules) -> bool {
        match (self, other) {
            (Value::Short(a), Value::Short(b)) => a.eq_ignore_case(b),
            _ => self.mixed_text_eq(other, rules),
        }
    }

    fn mixed_text_eq(&self, other: &Value, rules: &NumberRules) -> bool {
        if self.is_empty() || other.is_empty() {
            return self.is_empty() && other.is_empty();
        }
        if let (Some(a), Some(b)) = (self.small_whole(rules.precision), other.small_whole(rules.precision)) {
            return a == b;
        }
        let (mut left, mut right) = (Buffer::default(), Buffer::default());
        self.bytes(&mut left, rules).eq_ignore_ascii_case(other.bytes(&mut right, rules))
    }

    /// Returns the heap memory that the value points to, divided by the number of references to it.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match self {
            Value::Shared(bytes) => bytes.heap_bytes(),
            _ => 0,
        }
    }
}

#[cold]
#[inline(never)]
fn format_vector(vector: [f32; 3], notation: Notation) -> Value {
    Buffer::default().fill(|out| write_vector(out, vector, notation)).into()
}

fn write_vector(out: &mut impl Sink, vector: [f32; 3], notation: Notation) {
    for (index, component) in vector.into_iter().enumerate() {
        if index > 0 {
            out.put(b" ");
        }
        number::write_general(out, component.into(), 6, notation);
    }
}

//! Formats values and objects for the REPL and the debugger.

use tscript::{Interpreter, Object, Value};
use tscript_engines::Rules;
use tscript_grammar::ast::{Assign, Change, Expr, ExprKind};
use tscript_grammar::{ColorCodes, Options, escape, parse_expression};

/// The lowest number that is assumed to be an object id. Lower numbers are the ids of datablocks, but are more often
/// plain numbers.
const MIN_LIKELY_ID: u32 = 1024;

/// The built-ins whose result is always an id, however small.
const ID_FUNCTIONS: [&str; 7] =
    ["getId", "nameToId", "getObject", "getGroup", "getDataBlock", "findObjectByInternalName", "getRandomObject"];

/// Formats an object as `id Class "name"`.
pub fn title(vm: &Interpreter, object: Object) -> String {
    let name =
        vm.name(object).map_or(String::new(), |name| format!(" {}", quoted(name.as_bytes(), ColorCodes::default())));
    format!("{object} {}{name}", vm.class_name(object).unwrap_or_default())
}

/// Formats a value as a script literal: a number bare, and anything else in quotes.
pub fn literal(value: &Value) -> String {
    let text = value.as_bytes();
    let digits = text.strip_prefix(b"-").unwrap_or(&text);
    match parse_expression(digits.get(..32).map_or(digits, |_| &[]), Options::default()) {
        Ok(Expr { kind: ExprKind::Decimal(_) | ExprKind::Float(_), span })
            if (span.start, span.end as usize) == (0, digits.len()) && digits[0] != b'(' =>
        {
            value.to_string()
        }
        _ => quoted(&text, ColorCodes::default()),
    }
}

/// Formats a value as a literal that gives exactly the same text in this interpreter, so that the user can edit it.
/// Unlike [`literal`], this quotes a number such as `007` or `1.50`, which is printed differently once it has been parsed.
pub fn exact_literal(vm: &Interpreter, value: &Value) -> String {
    let text = value.as_bytes();
    match str::from_utf8(&text) {
        Ok(number) if survives_as_number(vm, number) => number.to_owned(),
        _ => quoted(&text, Rules::of(vm.engine()).syntax.options().colors),
    }
}

/// Returns whether the engine prints a number as it is written. A whole number without a sign keeps its digits. Any
/// other is a float, which an engine may narrow to 32 bits.
fn survives_as_number(vm: &Interpreter, text: &str) -> bool {
    let is_whole = |number: i32| number >= 0 && number.to_string() == text;
    let prints_the_same = |number: Value| vm.value(number) == text;
    let is_exact =
        |number: f64| number.is_normal() && prints_the_same(number.into()) && prints_the_same((number as f32).into());
    text.parse().is_ok_and(is_whole) || text.parse().is_ok_and(is_exact)
}

/// Shows bytes as text, with an escape such as `\xE9` for each byte that is not UTF-8.
pub fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

/// Formats text as a string literal. Very long text is cut off, and its length follows.
pub fn quoted(text: &[u8], colors: ColorCodes) -> String {
    const MAX_BYTES: usize = 10_000;
    let body = escape::encode(&text[..text.len().min(MAX_BYTES)], colors);
    let rest = if text.len() > MAX_BYTES { format!("... ({} bytes)", text.len()) } else { String::new() };
    format!("\"{}\"{rest}", escape_invalid(&body).replace("\\'", "'"))
}

/// Returns the object whose id or name is exactly this value. Scripts are laxer, and also accept `3 4 5` for object 3.
pub fn referent(vm: &Interpreter, value: &Value) -> Option<Object> {
    let text = value.to_string();
    let is_named = |object| vm.name(object).is_some_and(|name| name.eq_ignore_ascii_case(&text));
    vm.find(&text).filter(|&object| object.to_string() == text || is_named(object))
}

/// Returns the object for a value that is very likely an id, and not a plain number.
pub fn likely_object(vm: &Interpreter, value: &Value) -> Option<Object> {
    referent(vm, value).filter(|object| object.id() >= MIN_LIKELY_ID && *value == Value::from(*object))
}

/// Returns the object that an expression evaluated to. Every value is text, so only the expression distinguishes the
/// result of `1 + 2` from the datablock with id 3.
pub fn object_of(vm: &Interpreter, expression: &Expr, value: &Value) -> Option<Object> {
    match &expression.kind {
        ExprKind::Assign(assign) => match &**assign {
            Assign { change: Change::Set(source), .. } => object_of(vm, source, value),
            _ => None,
        },
        ExprKind::Word(_) => referent(vm, value),
        ExprKind::Object(_) | ExprKind::Child(_) => vm.find(&value.to_string()),
        ExprKind::Call(call) if ID_FUNCTIONS.iter().any(|name| name.eq_ignore_ascii_case(&call.name.text)) => {
            referent(vm, value)
        }
        ExprKind::Call(_) | ExprKind::Read(_) | ExprKind::Conditional(_) => likely_object(vm, value),
        _ => None,
    }
}

/// Returns the line that a prompt shows for the value of an expression. Most functions return nothing, so the empty
/// result of a call has no line.
pub fn result(vm: &Interpreter, expression: &Expr, value: &Value) -> Option<Vec<u8>> {
    match object_of(vm, expression, value) {
        Some(object) => Some(title(vm, object).into()),
        None if !value.is_empty() => Some(value.as_bytes().into()),
        None if matches!(expression.kind, ExprKind::Call(_)) => None,
        None => Some("\"\"".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_literal_gives_its_value_in_every_engine() {
        let numbers = "0 7 -7 007 -0 1.50 0.1 -0.25 .5 5. 0.0001 0.00001 999999 1234567 -1234567 2147483647 2147483648 \
                       1.2345678 0.333333 0.100000001 0.333333343 1e-05 -1e+06 3e+09 123456.5 1e+06 0x10 inf NaN +1";
        let bytes = (1..=255).flat_map(|byte| [vec![byte], vec![b'a', byte, b'1']]);
        let others = [&b"\\'"[..], b"\x02\x01a", b"caf\xE9 caf\xC3\xA9", b""].into_iter();
        let texts: Vec<_> = numbers.split(' ').map(str::as_bytes).chain(others).map(Vec::from).chain(bytes).collect();
        for engine in tscript::Engine::all() {
            let mut vm = Interpreter::builder().engine(engine).build();
            for text in &texts {
                let shown = exact_literal(&vm, &Value::from(&text[..]));
                vm.eval(format!("$copy = {shown};")).unwrap();
                assert_eq!(&*vm.global("copy").as_bytes(), text, "{shown} in {engine}");
            }
            let shown = ["-0.25", "1234567", "1.50", "é"].map(|text| exact_literal(&vm, &text.into()));
            assert_eq!(shown, ["-0.25", "1234567", "\"1.50\"", "\"é\""]);
        }
    }
}

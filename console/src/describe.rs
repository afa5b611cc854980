//! Formats values and objects for the REPL and the debugger.

use tscript::{Interpreter, Object, Value};
use tscript_grammar::ast::{Assign, Change, Expr, ExprKind};
use tscript_grammar::{ColorCodes, Options, escape, parse_expression};

/// The lowest number that is assumed to be an object id. Lower numbers are the ids of datablocks, but are more often
/// plain numbers.
const MIN_LIKELY_ID: u32 = 1024;

/// The built-ins whose result is always an id, however small.
const ID_FUNCTIONS: [&str; 7] =
    ["getId", "nameToId", "getObject", "getGroup", "getDataBlock", "findObjectByInternalName", "getRandomObject"];

/// Formats an object as `id Class "name"`.
pub(crate) fn title(vm: &Interpreter, object: Object) -> String {
    let name = vm.name(object).map_or(String::new(), |name| format!(" {}", quoted(name.as_bytes())));
    format!("{object} {}{name}", vm.class_name(object).unwrap_or_default())
}

/// Formats a value as a script literal: a number bare, and anything else in quotes.
pub(crate) fn literal(value: &Value) -> String {
    let text = value.as_bytes();
    let digits = text.strip_prefix(b"-").unwrap_or(&text);
    match parse_expression(digits.get(..32).map_or(digits, |_| &[]), Options::default()) {
        Ok(Expr { kind: ExprKind::Decimal(_) | ExprKind::Float(_), span })
            if (span.start, span.end as usize) == (0, digits.len()) && digits[0] != b'(' =>
        {
            value.to_string()
        }
        _ => quoted(&text),
    }
}

fn quoted(text: &[u8]) -> String {
    const MAX_BYTES: usize = 10_000;
    let body = escape::encode(&text[..text.len().min(MAX_BYTES)], ColorCodes::default());
    let rest = if text.len() > MAX_BYTES { format!("... ({} bytes)", text.len()) } else { String::new() };
    format!("\"{}\"{rest}", tscript_grammar::lossy_text(&body).replace("\\'", "'"))
}

/// Returns the object whose id or name is exactly this value. Scripts are laxer, and also accept `3 4 5` for object 3.
pub(crate) fn referent(vm: &Interpreter, value: &Value) -> Option<Object> {
    let text = value.to_string();
    let is_named = |object| vm.name(object).is_some_and(|name| name.eq_ignore_ascii_case(&text));
    vm.find(&text).filter(|&object| object.to_string() == text || is_named(object))
}

/// Returns the object for a value that is very likely an id, and not a plain number.
pub(crate) fn likely_object(vm: &Interpreter, value: &Value) -> Option<Object> {
    referent(vm, value).filter(|object| object.id() >= MIN_LIKELY_ID && *value == Value::from(*object))
}

/// Returns the object that an expression evaluated to. Every value is text, so only the expression distinguishes the
/// result of `1 + 2` from the datablock with id 3.
pub(crate) fn object_of(vm: &Interpreter, expression: &Expr, value: &Value) -> Option<Object> {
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

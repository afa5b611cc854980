//! Values and objects as people read them at the REPL and in the debugger.

use tscript::{Interpreter, Object, Value};
use tscript_grammar::ast::{Assign, Change, Expr, ExprKind};
use tscript_grammar::{ColorCodes, Options, escape, parse_expression};

/// Datablocks have the ids below this, and so have most numbers that are not ids.
const FIRST_TELLING_ID: u32 = 1024;

/// The built-ins whose result is an id, however small.
const FINDERS: [&str; 7] =
    ["getId", "nameToId", "getObject", "getGroup", "getDataBlock", "findObjectByInternalName", "getRandomObject"];

/// `id Class "name"`
pub(crate) fn title(vm: &Interpreter, object: Object) -> String {
    let name = vm.name(object).map_or(String::new(), |name| format!(" {}", quoted(name.as_bytes())));
    format!("{object} {}{name}", vm.class_name(object).unwrap_or_default())
}

/// A value as a script would write it: a number as it is, and all else in quotes.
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
    const MOST_BYTES: usize = 10_000;
    let body = escape::encode(&text[..text.len().min(MOST_BYTES)], ColorCodes::default());
    let rest = if text.len() > MOST_BYTES { format!("... ({} bytes)", text.len()) } else { String::new() };
    format!("\"{}\"{rest}", tscript_grammar::lossy_text(&body).replace("\\'", "'"))
}

/// The object whose id or name is exactly this value. Scripts also take `3 4 5` for object 3.
pub(crate) fn referent(vm: &Interpreter, value: &Value) -> Option<Object> {
    let text = value.to_string();
    let is_named = |object| vm.name(object).is_some_and(|name| name.eq_ignore_ascii_case(&text));
    vm.find(&text).filter(|&object| object.to_string() == text || is_named(object))
}

/// The object of a value that is unlikely to be anything but its id.
pub(crate) fn evident_object(vm: &Interpreter, value: &Value) -> Option<Object> {
    referent(vm, value).filter(|object| object.id() >= FIRST_TELLING_ID && *value == Value::from(*object))
}

/// The object that an expression gave. Every value is text, so it is the expression that tells
/// `1 + 2` from the third datablock.
pub(crate) fn object_of(vm: &Interpreter, expression: &Expr, value: &Value) -> Option<Object> {
    match &expression.kind {
        ExprKind::Assign(assign) => match &**assign {
            Assign { change: Change::Set(source), .. } => object_of(vm, source, value),
            _ => None,
        },
        ExprKind::Word(_) => referent(vm, value),
        ExprKind::Object(_) | ExprKind::Child(_) => vm.find(&value.to_string()),
        ExprKind::Call(call) if FINDERS.iter().any(|name| name.eq_ignore_ascii_case(&call.name.text)) => {
            referent(vm, value)
        }
        ExprKind::Call(_) | ExprKind::Read(_) | ExprKind::Conditional(_) => evident_object(vm, value),
        _ => None,
    }
}

//! The macros and functions with which each generation of engines declares its natives.

use super::tokens::{Kind, Token, items, number, quoted_name, word};
use crate::api::Returns;
use crate::callbacks::{EngineCallback, Receiver};
use crate::description::facts::{Counts, NativeFacts};
use crate::emulator::is_identifier;

pub(super) type Arguments<'a, 't> = &'a [&'a [Token<'t>]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Declaration {
    Native(Form, Style),
    /// `Con::addCommand([class,] "name", function, usage, min, max)`
    Command,
    /// `IMPLEMENT_CONOBJECT(Class)`
    Class,
    /// `addField("name", Type, offset, ..., count, ...)`
    Field,
    /// `addNamedField(name, Type, Class)`
    NamedField,
    /// `addDeprecatedField("name")`
    DeprecatedField,
    /// `IMPLEMENT_CALLBACK([Class,] name, result, (parameters), (names), usage)`
    Callback(Form),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Function,
    Method,
    Static,
}

/// How a macro gives a native's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// `([Class,] name, result, min, max, usage)`
    Counted,
    /// `([Class,] name, result, (parameters), (defaults), usage)`
    Typed,
}

impl Declaration {
    pub(super) fn named(word: &str) -> Option<Self> {
        use {Form::*, Style::*};
        Some(match word.strip_suffix("WithDocs").unwrap_or(word) {
            "ConsoleFunction" | "ConsoleToolFunction" | "DefineEngineStringlyVariadicFunction" => {
                Self::Native(Function, Counted)
            }
            "ConsoleMethod" | "ConsoleToolMethod" | "DefineEngineStringlyVariadicMethod" => {
                Self::Native(Method, Counted)
            }
            "ConsoleStaticMethod" | "ConsoleNamespaceFunction" => Self::Native(Static, Counted),
            "DefineEngineFunction" | "DefineConsoleFunction" => Self::Native(Function, Typed),
            "DefineEngineMethod" | "DefineConsoleMethod" => Self::Native(Method, Typed),
            "DefineEngineStaticMethod" | "DefineConsoleStaticMethod" => Self::Native(Static, Typed),
            "addCommand" => Self::Command,
            "addField" | "addFieldV" | "addProtectedField" | "addProtectedFieldV" | "addNetworkedField" => Self::Field,
            "addNamedField" | "addNamedFieldV" => Self::NamedField,
            "addDeprecatedField" | "addDepricatedField" => Self::DeprecatedField,
            "IMPLEMENT_CALLBACK" | "IMPLEMENT_CONSOLE_CALLBACK" => Self::Callback(Method),
            "IMPLEMENT_GLOBAL_CALLBACK" => Self::Callback(Function),
            "IMPLEMENT_RUNTIME_CONOBJECT" | "IMPLEMENT_ABSTRACT_CONOBJECT" => Self::Class,
            _ if word.starts_with("IMPLEMENT_CONOBJECT") || word.starts_with("IMPLEMENT_CO_") => Self::Class,
            _ => return None,
        })
    }

    /// Returns whether a macro must not be expanded, because its name already says what it declares.
    pub(super) fn is_final(word: &str) -> bool {
        // The `DefineNewEngine` macros declare functions for other languages, which scripts cannot call.
        Self::named(word).is_some() || word.starts_with("DefineNewEngine")
    }
}

/// Splits the class, if the form has one, and the name from a macro's other arguments.
fn named<'a, 't>(form: Form, all: Arguments<'a, 't>) -> Option<(Option<&'a str>, &'a str, Arguments<'a, 't>)> {
    match (form, all) {
        (Form::Function, [name, rest @ ..]) => Some((None, word(name)?, rest)),
        (_, [class, name, rest @ ..]) => Some((Some(word(class)?), word(name)?, rest)),
        _ => None,
    }
}

/// Reads a macro that declares a native. The error is the cause of a fault.
pub(super) fn native(form: Form, style: Style, arguments: Arguments) -> Result<NativeFacts, String> {
    let Some((class, name, [result, rest @ ..])) = named(form, arguments) else {
        return Err("expected the name and the result of a native".into());
    };
    let returns = word(result).map_or(Returns::String, Returns::of_type);
    let native = match (form, class) {
        (Form::Static, Some(class)) => NativeFacts::new(None, &format!("{class}::{name}"), returns),
        _ => NativeFacts::new(class, name, returns),
    }?;
    Ok(match (style, rest) {
        (Style::Counted, [min, max, ..]) => counted(native, min, max),
        (Style::Typed, [parameters, defaults, ..]) => {
            let count = items(parameters).len();
            native.taking(count.saturating_sub(items(defaults).len()), Some(count), Counts::Exact)
        }
        _ => native,
    })
}

/// Sets counts that include the native's name and a method's object. A maximum of 0 means that there is none.
fn counted(native: NativeFacts, min: &[Token], max: &[Token]) -> NativeFacts {
    let implicit = 1 + usize::from(native.native.class().is_some());
    let Some(min) = number(min) else { return native };
    let max = number(max).filter(|&max| max > 0).map(|max| max.saturating_sub(implicit));
    native.taking(min.saturating_sub(implicit), max, Counts::Exact)
}

/// Reads a call of `addCommand`, if it spells out its names. `returns` gives the result of a C++ function.
pub(super) fn command(arguments: Arguments, returns: impl Fn(&str) -> Returns) -> Option<Result<NativeFacts, String>> {
    let [class @ .., name, function, _, min, max] =
        arguments.get(..6).filter(|all| is_count(all[5])).or(arguments.get(..5))?
    else {
        return None;
    };
    let class = match class {
        [class] if !matches!(word(class), Some("NULL" | "nullptr")) => Some(quoted_name(class)?),
        _ => None,
    };
    let returns = function.last().and_then(Token::word).map_or(Returns::String, returns);
    Some(NativeFacts::new(class.as_deref(), &quoted_name(name)?, returns).map(|native| counted(native, min, max)))
}

/// Returns whether an argument can be a count, unlike the flags and headers that may follow the counts.
fn is_count(argument: &[Token]) -> bool {
    word(argument).is_none_or(|word| !matches!(word, "true" | "false"))
}

/// Reads the names in a macro that lists typed parameters after its result.
pub(super) fn parameter_names(form: Form, arguments: Arguments) -> Option<Vec<Option<String>>> {
    let (_, _, [_, parameters, ..]) = named(form, arguments)? else { return None };
    let name_of = |parameter: &[Token]| Some(parameter.get(1..)?.last()?.word()?.to_owned());
    Some(items(parameters).into_iter().map(name_of).collect())
}

pub(super) fn callback(form: Form, arguments: Arguments) -> Option<EngineCallback> {
    let (class, name, _) = named(form, arguments)?;
    Some(EngineCallback {
        receiver: class.map_or(Receiver::None, |class| Receiver::Class(class.into())),
        name: name.into(),
        arguments: Some(parameter_names(form, arguments)?),
    })
}

/// The number of elements of a field.
pub(super) enum Elements {
    Number(usize),
    Constant(String),
    Unknown,
}

/// Reads the name, the type and the size of a field.
pub(super) fn field(declaration: Declaration, arguments: Arguments) -> Option<(String, String, Elements)> {
    match (declaration, arguments) {
        (Declaration::DeprecatedField, [name]) => Some((quoted_name(name)?, "deprecated".into(), Elements::Number(1))),
        (Declaration::NamedField, [name, kind, ..]) => {
            Some((word(name)?.into(), word(kind)?.into(), Elements::Number(1)))
        }
        (Declaration::Field, [name, kind, _, rest @ ..]) => {
            // A name that macros have spelled is in several literals, with code that joins them.
            let parts = name.iter().filter(|token| token.kind == Kind::Text).map(|token| &*token.text);
            let is_formatted = name.iter().any(|token| token.is(","));
            let name = Some(parts.collect::<String>()).filter(|name| is_identifier(name) && !is_formatted)?;
            // `TYPEID<Class>()` is the type of a pointer to a class, or of an enumeration.
            let kind = kind.iter().filter_map(Token::word).next_back()?;
            let kind = if kind.starts_with("Type") { kind.into() } else { format!("Type{kind}") };
            Some((name, kind, elements(rest)))
        }
        _ => None,
    }
}

/// Finds the count among the arguments that follow a field's offset. Accessors may come before it.
fn elements(arguments: Arguments) -> Elements {
    for argument in arguments {
        let last = argument.last().and_then(Token::word).unwrap_or_default();
        let is_accessor = argument.first().is_some_and(|first| first.is("&") || first.is("new"))
            || matches!(last, "NULL" | "nullptr")
            || last.starts_with(|first: char| first.is_lowercase() || first == '_') && !last.starts_with("sm");
        match number(argument) {
            _ if argument.iter().any(|token| token.kind == Kind::Text) => break,
            // A 0 is a null pointer.
            Some(0) => {}
            Some(count) => return Elements::Number(count),
            None if is_accessor => {}
            None if argument.iter().all(|token| token.kind == Kind::Word || token.is("::")) => {
                return Elements::Constant(last.into());
            }
            None => return Elements::Unknown,
        }
    }
    Elements::Number(1)
}

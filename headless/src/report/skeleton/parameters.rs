//! Infers the names and the types of a native's parameters from the game's calls.

use std::collections::HashMap;

use tscript::Interpreter;
use tscript_analysis::{File, Mention, MentionKind, Project};

use crate::emulator::is_identifier;
use crate::emulator::usage::{Kind, NativeName};
use crate::{Native, key};

/// The most arguments that get their own parameter. A closure takes eight, which include `this` and the rest.
const MAX_NAMED: usize = 6;
/// The most calls of one name that are looked at.
const MAX_CALLS: usize = 50;
/// The lengths of the points, colours, boxes and transforms of the engines.
const VECTOR_LENGTHS: [usize; 5] = [2, 3, 4, 6, 7];
/// The lowest id that is taken for an object's. Lower numbers are more likely to be plain numbers.
const FIRST_LIKELY_ID: i32 = 2000;

/// The name of the parameter that takes the remaining arguments.
pub(super) const REST: &str = "args";

/// The words that generated code uses, and the keywords of Rust, C and C++ that a script might name a variable.
const RESERVED: &str = "abstract alignas alignof and argc args argv as asm async auto await become bitand bitor bool box \
    break case catch char class compl concept const consteval constexpr constinit continue crate decltype default delete \
    do double dyn else enum errno explicit export extern false final float fn for friend gen goto if impl in inline int \
    let linux long loop macro match mod move mut mutable namespace new noexcept not nullptr operator or override priv \
    private protected pub public ref register requires restrict return self short signed sizeof static stderr stdin \
    stdout struct super switch template this throw trait true try type typedef typeid typename typeof union unix unsafe \
    unsigned unsized use user using virtual vm void volatile where while xor yield";

#[derive(Debug)]
pub(super) struct Parameters {
    pub(super) named: Vec<Parameter>,
    /// Whether any number of arguments may follow the named ones.
    pub(super) takes_more: bool,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) kind: Type,
    pub(super) is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Bool,
    Int,
    Float,
    Vector(usize),
    Object,
    Text,
    /// The calls show no type, or they show several.
    Any,
}

/// The calls in a game's scripts, by whether they are method calls and by the key of the name.
pub(super) struct Calls<'p>(HashMap<(bool, String), Vec<(&'p File, &'p Mention)>>);

impl<'p> Calls<'p> {
    pub(super) fn new(project: &'p Project) -> Self {
        let mut calls = HashMap::<_, Vec<_>>::new();
        for (file, mention) in project.mentions().filter(|(_, mention)| !mention.kind.is_class()) {
            let same = calls.entry((mention.kind == MentionKind::MethodCall, key(&mention.name))).or_default();
            same.extend((same.len() < MAX_CALLS).then_some((file, mention)));
        }
        Self(calls)
    }

    /// Returns the source of the arguments of each call that may be one of this native.
    pub(super) fn of(&self, native: &NativeName) -> Vec<Vec<String>> {
        let calls = self.0.get(&(native.kind == Kind::Method, key(&native.name))).into_iter().flatten();
        calls.map(|(file, mention)| file.arguments(mention).collect()).collect()
    }
}

impl Parameters {
    /// `values` has the arguments of calls that ran, and `sources` the code of the arguments of calls in the scripts.
    pub(super) fn infer(
        vm: &Interpreter,
        known: Option<&Native>,
        values: &[Vec<String>],
        mut sources: Vec<Vec<String>>,
    ) -> Self {
        // Methods are matched by name, so a call that does not fit is one of another class's method.
        let fits = |count| {
            known.is_none_or(|known| count >= known.min_args() && known.max_args().is_none_or(|max| count <= max))
        };
        sources.retain(|call| fits(call.len()));
        let counts = || values.iter().chain(&sources).map(Vec::len);
        let least = known.map(Native::min_args).into_iter().chain(counts()).min().unwrap_or(0);
        let limit = known.and_then(Native::max_args);
        // What follows the fixed arguments of a native such as `commandToClient` differs from call to call.
        let is_variadic = known.is_some() && limit.is_none();
        let most = if is_variadic { least } else { limit.into_iter().chain(counts()).max().unwrap_or(0) };
        let mut named: Vec<Parameter> = Vec::new();
        for index in 0..most.min(MAX_NAMED) {
            let code = || sources.iter().filter_map(|call| call.get(index));
            let of_values = values.iter().filter_map(|call| Type::of_value(vm, call.get(index)?));
            let kinds: Vec<_> = of_values.chain(code().filter_map(|code| Type::of_code(vm, code))).collect();
            let is_free = |name: &String| named.iter().all(|other| other.name != *name);
            let name =
                code().filter_map(|code| name_of(code)).find(is_free).unwrap_or_else(|| format!("arg{}", index + 1));
            let kind = kinds.into_iter().reduce(Type::join).unwrap_or(Type::Any);
            let is_flag = values.iter().filter_map(|call| call.get(index)).all(|value| value == "0" || value == "1");
            let kind = if kind == Type::Bool && !is_flag { Type::Int } else { kind };
            named.push(Parameter { name, kind, is_optional: index >= least });
        }
        Self { named, takes_more: most > MAX_NAMED || is_variadic || known.is_none() && counts().next().is_none() }
    }
}

impl Type {
    /// Returns the type of a value, or `None` for empty text, which stands for a missing value of any type.
    fn of_value(vm: &Interpreter, value: &str) -> Option<Self> {
        let is_number = |word: &str| word.parse::<f32>().is_ok_and(f32::is_finite);
        let words: Vec<_> = value.split(' ').collect();
        Some(match value.parse::<i32>() {
            _ if value.is_empty() => return None,
            Ok(id) if id >= FIRST_LIKELY_ID && vm.find(value).is_some() => Self::Object,
            Ok(_) => Self::Int,
            _ if is_number(value) => Self::Float,
            _ if VECTOR_LENGTHS.contains(&words.len()) && words.iter().all(|word| is_number(word)) => {
                Self::Vector(words.len())
            }
            _ if is_identifier(value) && vm.find(value).is_some() => Self::Object,
            _ => Self::Text,
        })
    }

    /// Returns the type of an argument that is a constant. A name in quotes may be text that an object happens to have
    /// as its name.
    fn of_code(vm: &Interpreter, code: &str) -> Option<Self> {
        let quoted = code.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains('"'));
        match (code, quoted) {
            ("true" | "false", _) | (_, Some("true" | "false")) => Some(Self::Bool),
            (_, Some(text)) if is_identifier(text) => Some(Self::Text),
            (_, Some(text)) => Self::of_value(vm, text),
            _ if is_identifier(code) => Self::of_value(vm, code),
            _ => code.parse::<f32>().ok().and(Some(if code.parse::<i32>().is_ok() { Self::Int } else { Self::Float })),
        }
    }

    /// Returns a type that takes the values of both types.
    fn join(self, other: Self) -> Self {
        use Type::*;
        match (self, other) {
            _ if self == other => self,
            (Bool, Int) | (Int, Bool) => Bool,
            (Float, Bool | Int) | (Bool | Int, Float) => Float,
            (Any, _) | (_, Any) => Any,
            (Text, _) | (_, Text) => Text,
            _ => Any,
        }
    }
}

/// Returns a name for the parameter that an argument such as `%maxSpeed` or `$Pref::Server::Port` is passed for.
fn name_of(code: &str) -> Option<String> {
    let last = code.strip_prefix(['%', '$'])?.rsplit(['.', ':']).next().filter(|_| !code.contains([' ', '(', '[']))?;
    let mut name = String::new();
    for (before, letter) in " ".chars().chain(last.chars()).zip(last.chars()) {
        name.extend((before.is_ascii_lowercase() && letter.is_ascii_uppercase()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    let is_usable =
        name.starts_with(|first: char| first.is_ascii_lowercase()) && is_identifier(&name) && name.len() <= 32;
    let is_taken = RESERVED.split(' ').any(|word| word == name)
        || ["arg", "tscript_", "native_", "read_"].iter().any(|prefix| name.starts_with(prefix))
        || ["_t", "_cast", "_assert", "_local", "_eq"].iter().any(|suffix| name.ends_with(suffix))
        || name.contains("__");
    (is_usable && !is_taken).then_some(name)
}

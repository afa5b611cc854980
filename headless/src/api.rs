//! The natives (classes, fields, functions and methods) of each engine, read from the tables in `data/`.

use std::borrow::Cow;

use arrayvec::ArrayString;
use indexmap::IndexMap;
use tscript::{Dialect, Engine};

use crate::emulator::usage::{Kind, NativeName};
use crate::key;
use tscript_engines::{NativeTable, Rules};

/// The native functions and methods that an engine provides to scripts.
///
/// ```
/// use tscript::Dialect;
/// use tscript_headless::EngineApi;
///
/// let api = EngineApi::of(Dialect::T3d3);
/// let method = api.methods().find(|method| method.name() == "setEnergyLevel").unwrap();
/// assert_eq!(method.class(), Some("ShapeBase"));
/// assert_eq!((method.min_args(), method.max_args()), (1, Some(1)));
/// ```
#[derive(Debug)]
pub struct EngineApi {
    pub(crate) classes: IndexMap<String, EngineClass>,
    pub(crate) functions: IndexMap<String, Native>,
    /// The methods by lowercase name, without the class, since scripts seldom reveal an object's class.
    pub(crate) methods: IndexMap<String, Vec<Native>>,
}

/// The longest name of a native, with the class of a static method.
pub(crate) const MAX_NATIVE_BYTES: usize = 100;

/// A name in a [`Native`]. It is stored inline, because a `Native` is `Copy` and may come from a user's file.
type NativeText = ArrayString<MAX_NATIVE_BYTES>;

/// A function or method that an engine implements in C++.
#[derive(Clone, Copy, Debug)]
pub struct Native {
    class: Option<NativeText>,
    name: NativeText,
    pub(crate) min_args: usize,
    pub(crate) max_args: Option<usize>,
    pub(crate) returns: Returns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Returns {
    Void,
    Bool,
    Int,
    Float,
    String,
}

#[derive(Debug)]
pub(crate) struct EngineClass {
    pub(crate) name: Cow<'static, str>,
    pub(crate) parent: Option<Cow<'static, str>>,
    pub(crate) fields: Vec<EngineField>,
    pub(crate) origin: ClassOrigin,
}

/// How a class is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClassOrigin {
    Table,
    /// Only the description of the game's own engine has the class.
    Description,
    /// A dump lists the name with no native member, as it also lists the namespaces of scripts.
    Namespace,
}

#[derive(Debug)]
pub(crate) struct EngineField {
    pub(crate) name: Cow<'static, str>,
    pub(crate) type_name: Cow<'static, str>,
    pub(crate) count: u32,
    pub(crate) default: String,
    /// Whether the default was read from a running engine, which therefore has the field.
    pub(crate) is_recorded: bool,
}

pub(crate) const ROOT_CLASS: &str = "SimObject";

/// The size assumed for an array field whose size the table lacks. No real array field is this large.
pub(crate) const UNKNOWN_COUNT: u32 = 64;

fn text_of(table: NativeTable) -> &'static str {
    match table {
        NativeTable::Tge => include_str!("../data/tge.tsv"),
        NativeTable::T2d => include_str!("../data/t2d.tsv"),
        NativeTable::T3d3 => include_str!("../data/t3d3.tsv"),
        NativeTable::T3d4 => include_str!("../data/t3d4.tsv"),
        NativeTable::Tge14 => include_str!("../data/tge14.tsv"),
        NativeTable::Blockland => include_str!("../data/blockland.tsv"),
    }
}

impl EngineApi {
    /// Returns the natives of the engine that represents the family `dialect`.
    pub fn of(dialect: Dialect) -> Self {
        Self::of_engine(dialect.into())
    }

    /// Returns the natives of an engine.
    pub fn of_engine(engine: Engine) -> Self {
        Self::of_table(Rules::of(engine).game.natives)
    }

    pub(crate) fn of_table(table: NativeTable) -> Self {
        let mut api = Self { classes: IndexMap::new(), functions: IndexMap::new(), methods: IndexMap::new() };
        // Rows are sorted, so every class comes before its fields.
        for row in rows(text_of(table)) {
            api.add(&row);
        }
        api
    }

    /// Returns the natives of an engine, plus those that only related engines have. Few games were made with exactly
    /// the release that the table was recorded from.
    pub(crate) fn with_related_engines(engine: Engine) -> Self {
        let mut api = Self::of_engine(engine);
        let tables = Rules::of(engine).game.related_natives.iter().copied().map(text_of);
        for table in tables.chain([include_str!("../data/related.tsv")]) {
            let own_classes = api.classes.len();
            for row in rows(table) {
                let is_lacking = match row[..] {
                    ["class", name, ..] => !api.has_class(name),
                    ["field", class, ..] => api.classes.get_index_of(&key(class)) >= Some(own_classes),
                    ["function", name, ..] => api.function(name).is_none(),
                    ["method", class, name, ..] => {
                        api.classes.get_index_of(&key(class)) >= Some(own_classes) || api.method(class, name).is_none()
                    }
                    _ => false,
                };
                if is_lacking {
                    api.add(&row);
                }
            }
        }
        api
    }

    fn add(&mut self, row: &[&'static str]) {
        match *row {
            ["class", name, parent] => {
                let parent = Some(parent.into()).filter(|_| !parent.is_empty());
                let class = EngineClass { name: name.into(), parent, fields: Vec::new(), origin: ClassOrigin::Table };
                self.classes.insert(key(name), class);
            }
            ["field", class, name, type_name, count, default] => {
                if let Some(class) = self.classes.get_mut(&key(class)) {
                    class.fields.push(EngineField {
                        name: name.into(),
                        type_name: type_name.into(),
                        count: count.parse().unwrap_or(UNKNOWN_COUNT),
                        default: unescape(if default == "?" { "" } else { default }),
                        is_recorded: default != "?",
                    });
                }
            }
            ["function", name, min, max, returns] => {
                self.functions.extend(Native::of_row(None, name, min, max, returns).map(|row| (key(name), row)));
            }
            ["method", class, name, min, max, returns] => {
                let method = Native::of_row(Some(class), name, min, max, returns);
                self.methods.entry(key(name)).or_insert_with(|| Vec::with_capacity(1)).extend(method);
            }
            _ => {}
        }
    }

    /// Returns whether the engine has this class.
    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.class(name).is_some()
    }

    /// Returns whether a table has this class, and not only a description. The models know only such classes.
    pub(crate) fn is_in_table(&self, name: &str) -> bool {
        self.class(name).is_some_and(|class| class.origin == ClassOrigin::Table)
    }

    /// Returns whether a class is only known from the source of an engine whose other classes were recorded. Most such
    /// classes belong to editors and options, and so are not in a game's engine.
    pub(crate) fn is_optional(&self, class: &str) -> bool {
        let is_recorded =
            |class: &str| self.class(class).is_none_or(|own| own.fields.iter().any(|field| field.is_recorded));
        is_recorded("SimObject") && !is_recorded(class)
    }

    /// Returns the class and then its ancestors, nearest first. The result is empty for an unknown class.
    pub(crate) fn lineage<'a>(&'a self, class: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        std::iter::successors(self.class(class), |class| self.class(class.parent.as_ref()?)).map(|class| &*class.name)
    }

    /// Looks up a function, or a static method written as `Class::name`.
    pub(crate) fn function(&self, name: &str) -> Option<&Native> {
        self.functions.get(&key(name))
    }

    /// Returns all functions and static methods.
    pub fn functions(&self) -> impl Iterator<Item = &Native> {
        self.functions.values()
    }

    /// Returns the name of every class.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.classes.values().map(|class| &*class.name)
    }

    /// Looks up a method that `class` declares or inherits.
    pub(crate) fn method(&self, class: &str, name: &str) -> Option<&Native> {
        let candidates = self.methods_named(name);
        let declared_by = |class: &str| {
            let is_owner = |owner: &str| owner.eq_ignore_ascii_case(class);
            candidates.iter().find(|m| m.class().is_some_and(is_owner))
        };
        declared_by(class).or_else(|| self.lineage(class).find_map(declared_by))
    }

    /// Returns the methods with this name, one for each class that declares it.
    pub(crate) fn methods_named(&self, name: &str) -> &[Native] {
        self.methods.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    /// Returns the methods of all classes, except static methods.
    pub fn methods(&self) -> impl Iterator<Item = &Native> {
        self.methods.values().flatten()
    }

    pub(crate) fn class(&self, name: &str) -> Option<&EngineClass> {
        self.classes.get(&key(name))
    }

    /// Looks up a built-in field that `class` declares or inherits.
    pub(crate) fn field(&self, class: &str, name: &str) -> Option<&EngineField> {
        let classes = self.lineage(class).filter_map(|class| self.class(class));
        let mut fields = classes.flat_map(|class| &class.fields);
        fields.find(|field| field.name.eq_ignore_ascii_case(name))
    }

    /// Looks up a function or method. For a method of an unknown class, returns the first method with that name.
    pub(crate) fn native(&self, native: &NativeName) -> Option<&Native> {
        match (native.kind, &native.class) {
            (Kind::Class, _) => None,
            (Kind::Function, _) => self.function(&native.name),
            (Kind::Method, Some(class)) => self.method(class, &native.name),
            (Kind::Method, None) => self.methods_named(&native.name).first(),
        }
    }
}

impl EngineClass {
    /// Returns whether a description has the class, but does not say what its parent is.
    pub(crate) fn lacks_parent(&self) -> bool {
        self.parent.is_none() && self.origin != ClassOrigin::Table
    }
}

impl Returns {
    /// Returns what scripts get from a native with this C++ type, or with this type in a table or a dump.
    pub(crate) fn of_type(name: &str) -> Self {
        match name {
            "void" | "ConsoleVoid" => Self::Void,
            "bool" | "ConsoleBool" => Self::Bool,
            "int" | "S32" | "U32" | "SimObjectId" | "ConsoleInt" => Self::Int,
            "float" | "F32" | "ConsoleFloat" => Self::Float,
            _ => Self::String,
        }
    }
}

impl Native {
    /// Creates a native that takes any arguments. Returns `None` if a name is longer than [`MAX_NATIVE_BYTES`].
    pub(crate) fn new(class: Option<&str>, name: &str, returns: Returns) -> Option<Self> {
        let class = class.map(NativeText::from).transpose().ok()?;
        Some(Self { class, name: NativeText::from(name).ok()?, min_args: 0, max_args: None, returns })
    }

    fn of_row(class: Option<&str>, name: &str, min: &str, max: &str, returns: &str) -> Option<Self> {
        let native = Self::new(class, name, Returns::of_type(returns))?;
        Some(Self { min_args: min.parse().unwrap_or(0), max_args: max.parse().ok(), ..native })
    }

    /// Returns the class that declares the method, or `None` for a function or a static method.
    pub fn class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// Returns the native's name. The name of a static method is `Class::name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the minimum number of arguments, not counting `%this`.
    pub fn min_args(&self) -> usize {
        self.min_args
    }

    /// Returns the maximum number of arguments, not counting `%this`, or `None` if it is unlimited or unknown.
    pub fn max_args(&self) -> Option<usize> {
        self.max_args
    }
}

/// Returns the rows of a file in `data/`, split into columns.
pub(crate) fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    table.lines().map(|row| row.split('\t').collect())
}

/// Decodes the escapes `\t`, `\n` and `\\` in a table's value.
pub(crate) fn unescape(value: &str) -> String {
    let parts: Vec<_> = value.split("\\\\").map(|part| part.replace("\\t", "\t").replace("\\n", "\n")).collect();
    parts.join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_every_table_is_read() {
        for engine in Engine::all() {
            let api = EngineApi::of_engine(engine);
            let fields: usize = api.classes.values().map(|class| class.fields.len()).sum();
            let read = api.classes.len() + fields + api.functions.len() + api.methods().count();
            assert_eq!(read, rows(text_of(Rules::of(engine).game.natives)).count(), "{engine}");
        }
    }

    #[test]
    fn dialects_have_their_own_natives() {
        let (old, new) = (EngineApi::of(Dialect::Tge), EngineApi::of(Dialect::T3d4));
        assert!(new.has_class("sfxprofile") && !old.has_class("SFXProfile"));
        assert!(old.function("getScene").is_none() && new.function("GETSCENE").is_some());
        assert!(new.method("GuiControl", "setTransform").is_none());
        assert_eq!(new.method("Player", "setTransform").unwrap().class(), Some("SceneObject"));
    }
}

//! The functions and methods that scripts can call without defining them.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

/// Who supplies a native.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// The interpreter's own library, whose signatures are certain.
    Library,
    /// An engine. Many games changed their engine's natives.
    Engine,
    /// The engine that the game was made for, as the user has described it.
    OwnEngine,
}

/// The declaration of a native.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    /// The class of a method or a static method.
    pub namespace: Option<&'a str>,
    /// The name without its namespace.
    pub name: &'a str,
    /// The fewest arguments, not counting `%this`.
    pub min_args: usize,
    /// The most arguments, or `None` if there is no limit.
    pub max_args: Option<usize>,
}

/// All natives of one name.
#[derive(Debug)]
pub(crate) struct Overloads {
    pub(crate) spelling: String,
    /// Whether the game is known to call these natives, and not an engine's changed versions of them.
    pub(crate) is_certain: bool,
    /// The argument counts that each native accepts.
    pub(crate) counts: Vec<RangeInclusive<usize>>,
}

/// The built-ins and natives that a project can call, as its caller describes them.
#[derive(Debug, Default)]
pub struct Natives {
    /// The functions, by lower-case name.
    pub(crate) functions: HashMap<String, Overloads>,
    /// The methods of all classes together, by lower-case name, because scripts seldom state an object's class.
    pub(crate) methods: HashMap<String, Overloads>,
    pub(crate) optional: HashSet<String>,
    /// The names of the classes, in lower case.
    pub(crate) classes: HashSet<String>,
}

impl Natives {
    /// Adds a native. Several natives may have one name, and messages use the first spelling.
    pub fn add(&mut self, provider: Provider, Signature { namespace, name, min_args, max_args }: Signature) {
        let names = if namespace.is_some() { &mut self.methods } else { &mut self.functions };
        let new = || Overloads { spelling: name.to_owned(), is_certain: false, counts: Vec::new() };
        let overloads = names.entry(name.to_ascii_lowercase()).or_insert_with(new);
        overloads.is_certain |= provider != Provider::Engine;
        overloads.counts.push(min_args..=max_args.unwrap_or(usize::MAX));
    }

    /// Adds the name of a class. Once `SimObject` is among them, any other class counts as a game's own.
    pub fn add_class(&mut self, name: &str) {
        self.classes.insert(name.to_ascii_lowercase());
    }

    /// Adds the name of a function or method that exists only on some platforms or in some builds. No lint reports
    /// it as missing.
    pub fn add_optional(&mut self, name: &str) {
        self.optional.insert(name.to_ascii_lowercase());
    }
}

//! The functions and methods that scripts get from tscript's library and from the engines.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use tscript::{Dialect, Interpreter};
use tscript_headless::EngineApi;

/// A name, and every count of arguments that some native of that name takes.
pub(super) struct Known {
    pub(super) spelling: String,
    /// tscript's own library has it.
    pub(super) is_builtin: bool,
    /// Empty for a name that a script defines, which takes any count.
    pub(super) counts: Vec<RangeInclusive<usize>>,
}

/// By lower-case name.
pub(super) type Names = HashMap<String, Known>;

#[derive(Default)]
pub(super) struct Natives {
    pub(super) functions: Names,
    /// Scripts seldom say what class an object has, so all classes are taken together.
    pub(super) methods: Names,
}

impl Natives {
    pub(super) fn of(dialects: &[Dialect]) -> Self {
        let mut natives = Self::default();
        for &dialect in dialects {
            natives.add_engine(dialect);
            for function in Interpreter::builder().dialect(dialect).build().functions() {
                let counts = (function.min_args(), function.max_args());
                natives.add(function.namespace().is_some(), function.name(), counts).is_builtin = true;
            }
        }
        natives
    }

    pub(super) fn add_engine(&mut self, dialect: Dialect) {
        let api = EngineApi::of(dialect);
        for native in api.functions().chain(api.methods()) {
            let static_name = native.name().split_once("::").map(|(_, name)| name);
            let is_method = native.class().is_some() || static_name.is_some();
            self.add(is_method, static_name.unwrap_or(native.name()), (native.min_args(), native.max_args()));
        }
    }

    fn add(&mut self, is_method: bool, name: &str, (min, max): (usize, Option<usize>)) -> &mut Known {
        let known = self.entry(is_method, name);
        known.counts.push(min..=max.unwrap_or(usize::MAX));
        known
    }

    pub(super) fn entry(&mut self, is_method: bool, name: &str) -> &mut Known {
        let names = if is_method { &mut self.methods } else { &mut self.functions };
        let known = || Known { spelling: name.to_owned(), is_builtin: false, counts: Vec::new() };
        names.entry(name.to_ascii_lowercase()).or_insert_with(known)
    }
}

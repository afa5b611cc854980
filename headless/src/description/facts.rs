//! What a description says about an engine, whichever form it was read from.

use indexmap::IndexMap;

use crate::api::{MAX_NATIVE_BYTES, Returns};
use crate::callbacks::EngineCallback;
use crate::{Native, key};

/// The most ancestors that a class can have. Real classes have fewer than 15.
pub(super) const MAX_ANCESTORS: usize = 64;
/// The most elements of an array field. A larger count is treated as unknown.
const MAX_ELEMENTS: u32 = 1024;

/// Each map is by the key of a name, which is `Class::name` for a member.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(super) classes: IndexMap<String, ClassFacts>,
    pub(super) fields: IndexMap<String, FieldFacts>,
    pub(super) natives: IndexMap<String, NativeFacts>,
    pub(crate) callbacks: Vec<EngineCallback>,
    /// The names of the parameters of those natives whose declarations have them.
    parameters: IndexMap<String, Vec<Option<String>>>,
}

#[derive(Debug)]
pub(super) struct ClassFacts {
    pub(super) name: String,
    /// The candidates for the parent. The first that is a class of the engine is the parent.
    pub(super) bases: Vec<String>,
    /// Whether the name is known to be a class, and not only a namespace of scripts.
    pub(super) is_native: bool,
}

#[derive(Debug)]
pub(super) struct FieldFacts {
    pub(super) class: String,
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) count: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NativeFacts {
    pub(super) native: Native,
    pub(super) counts: Counts,
    /// Whether a method may really be static. A dump prints both kinds alike.
    pub(super) may_be_static: bool,
}

/// How well a native's argument counts are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counts {
    Unknown,
    /// They are read from a usage text, which the engine does not enforce.
    Documented,
    Exact,
}

impl NativeFacts {
    /// Describes a native whose counts are unknown. The error is the cause of a fault.
    pub(super) fn new(class: Option<&str>, name: &str, returns: Returns) -> Result<Self, String> {
        let native = Native::new(class, name, returns);
        let native = native.ok_or_else(|| format!("the name of a native is longer than {MAX_NATIVE_BYTES} bytes"))?;
        Ok(Self { native, counts: Counts::Unknown, may_be_static: false })
    }

    pub(super) fn taking(mut self, min_args: usize, max_args: Option<usize>, counts: Counts) -> Self {
        (self.native.min_args, self.native.max_args) = (min_args, max_args.map(|max| max.max(min_args)));
        Self { counts, ..self }
    }
}

impl Native {
    fn key(&self) -> String {
        key(&(self.class().map(|class| format!("{class}::")).unwrap_or_default() + self.name()))
    }

    /// Makes the native also accept the argument counts of `other`.
    pub(super) fn widen(&mut self, other: &Self) {
        self.min_args = self.min_args.min(other.min_args);
        self.max_args = self.max_args.zip(other.max_args).map(|(own, other)| own.max(other));
    }
}

impl Facts {
    pub(super) fn is_empty(&self) -> bool {
        self.natives.is_empty() && !self.classes.values().any(|class| class.is_native)
    }

    pub(super) fn largest_list(&self) -> usize {
        self.classes.len().max(self.fields.len()).max(self.natives.len()).max(self.callbacks.len())
    }

    /// Adds a native. One that is declared twice, as for two platforms, accepts the arguments of both.
    pub(super) fn add_native(&mut self, new: NativeFacts) {
        let known = self.natives.entry(new.native.key()).or_insert(new);
        if new.counts > known.counts {
            *known = new;
        } else if new.counts == known.counts {
            known.native.widen(&new.native);
        }
    }

    pub(super) fn name_parameters(&mut self, native: &Native, mut names: Vec<Option<String>>) {
        names.truncate(EngineCallback::MAX_ARGUMENTS);
        if names.iter().any(Option::is_some) {
            self.parameters.entry(native.key()).or_insert(names);
        }
    }

    pub(crate) fn parameters_of(&self, native: &Native) -> Option<&[Option<String>]> {
        self.parameters.get(&native.key()).map(Vec::as_slice)
    }

    pub(super) fn add_field(&mut self, mut field: FieldFacts) {
        field.count = field.count.filter(|count| (1..=MAX_ELEMENTS).contains(count));
        self.fields.entry(key(&format!("{}::{}", field.class, field.name))).or_insert(field);
    }
}

//! From what scripts write to objects and functions.

use tscript_grammar::ast::Search;
use tscript_sim::number::Buffer;
use tscript_sim::{Form, FunctionId, Name, NamespaceId, Number, ObjectId, Value};

use super::World;
use crate::diagnostic::shown;

/// The text that refers to an object. RootGroup's is unsigned, or it would not.
#[inline(always)]
pub(crate) fn id_value(id: ObjectId) -> Value {
    match i32::try_from(id.get()) {
        Ok(id) => Number::digits(id).into(),
        Err(_) => long_id(id),
    }
}

#[cold]
#[inline(never)]
fn long_id(id: ObjectId) -> Value {
    id.to_string().as_str().into()
}

impl World {
    /// The id that a value is, if that shows without printing it. No object need have it.
    #[inline(always)]
    pub(crate) fn plain_id(value: &Value) -> Option<u32> {
        match *value {
            Value::Number { form: Form::Int | Form::Digits, int, .. } => u32::try_from(int).ok(),
            _ => None,
        }
    }

    /// The object that a value refers to.
    #[inline]
    pub(crate) fn find(&self, reference: &Value) -> Option<ObjectId> {
        match World::plain_id(reference) {
            Some(id) => Some(self.objects.numbered(id)?.id()),
            None => self.find_by_text(reference),
        }
    }

    #[inline(never)]
    fn find_by_text(&self, reference: &Value) -> Option<ObjectId> {
        match *reference {
            // The text of a negative number is a name.
            Value::Number { form: Form::LongDigits, int: id @ 0.., .. } => Some(self.objects.numbered(id as u32)?.id()),
            _ => self.objects.find(reference.bytes(&mut Buffer::default(), &self.rules.numbers), &self.names),
        }
    }

    /// The object whose fields a value has.
    #[inline(never)]
    pub(crate) fn find_for_field(&self, reference: &Value) -> Option<ObjectId> {
        let is_word_list = match reference.spelled() {
            Some(text) => text.first().is_some_and(u8::is_ascii_digit) && text.contains(&b' '),
            None => matches!(reference, Value::Vector(_)),
        };
        if is_word_list && self.rules.objects.word_lists_have_no_fields { None } else { self.find(reference) }
    }

    /// How a built-in gives an object that may be missing.
    #[inline]
    pub(crate) fn object_result(&self, id: Option<ObjectId>) -> Value {
        match (id, self.rules.objects.returns_objects_as_text) {
            (Some(id), true) => id_value(id),
            (None, true) => Value::EMPTY,
            (id, false) => Value::from_int(id.map_or(-1, |id| id.get() as i32)),
        }
    }

    /// An object as a message names it.
    pub(crate) fn describe(&self, id: ObjectId) -> String {
        let Some(object) = self.objects.get(id) else { return format!("object {id}") };
        let class = &self.classes[object.class].name;
        match object.name() {
            Some(name) => format!("{class} `{}`", shown(name.text())),
            None => format!("{class} {id}"),
        }
    }

    /// A name, unless the text is empty.
    pub(crate) fn optional_name(&mut self, text: &[u8]) -> Option<Name> {
        self.charge(if text.is_empty() { 0 } else { 96 + text.len() });
        (!text.is_empty()).then(|| self.names.intern(text))
    }

    /// The members of a set, and then of each set in it, depth first. Each set is entered once.
    pub(crate) fn descendants(&self, set: ObjectId) -> impl Iterator<Item = ObjectId> {
        let mut entered = foldhash::HashSet::from_iter([set]);
        let mut open = vec![self.objects.members(set)];
        std::iter::from_fn(move || {
            loop {
                let Some(member) = open.last_mut()?.next() else {
                    open.pop();
                    continue;
                };
                if self.objects.members(member).next().is_some() && entered.insert(member) {
                    open.push(self.objects.members(member));
                }
                return Some(member);
            }
        })
    }

    pub(crate) fn find_by_internal_name(&self, set: ObjectId, name: &[u8], search: Search) -> Option<ObjectId> {
        let name = self.names.get(name)?;
        let is_it = |&id: &ObjectId| self.objects.get(id).is_some_and(|object| object.internal_name() == Some(name));
        match search {
            Search::Members => self.objects.members(set).find(is_it),
            Search::Descendants => self.descendants(set).find(is_it),
        }
    }

    #[inline]
    pub(crate) fn function_in(&self, namespace: NamespaceId, name: &Name) -> Option<FunctionId> {
        if self.plain { self.namespaces.find_uncached(namespace, name) } else { self.namespaces.find(namespace, name) }
    }

    /// A function by the text of its name, and of its namespace if it has one.
    pub(crate) fn function(&self, namespace: Option<&[u8]>, name: &[u8]) -> Option<FunctionId> {
        let namespace = match namespace {
            Some(namespace) => self.names.get(namespace)?.namespace()?,
            None => NamespaceId::GLOBAL,
        };
        self.function_in(namespace, self.names.get(name)?)
    }

    #[inline]
    pub(crate) fn method(&self, id: ObjectId, name: &Name) -> Option<FunctionId> {
        self.function_in(self.objects.get(id)?.namespace, name)
    }

    pub(crate) fn method_named(&self, id: ObjectId, name: &[u8]) -> Option<FunctionId> {
        self.method(id, self.names.get(name)?)
    }
}

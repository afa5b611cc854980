//! Handling functions and classes that do not exist, through the host's fallback or with a warning.

use std::rc::Rc;

use tscript_grammar::lossy_text;
use tscript_sim::{ClassId, NamespaceId, ObjectId, Text, Value};

use super::Interpreter;
use super::calls::Invocation;
use crate::diagnostic::abbreviated;
use crate::runtime::{World, catch_panic};
use crate::{DiagnosticKind, Result};

type FunctionFallback = Rc<dyn Fn(&mut Interpreter, MissingCall) -> Result<Option<Value>>>;
type ClassFallback = Rc<dyn Fn(&mut Interpreter, &str) -> Result<()>>;

/// The host's callbacks for unknown functions and classes.
#[derive(Default)]
pub(crate) struct Fallbacks {
    pub(crate) function: Option<FunctionFallback>,
    pub(crate) class: Option<ClassFallback>,
}

/// A call of a function that does not exist, as the host's fallback receives it.
pub(crate) struct MissingCall {
    pub(crate) namespace: Option<String>,
    pub(crate) name: String,
    pub(crate) this: Option<ObjectId>,
    /// The arguments, without `%this`.
    pub(crate) arguments: Vec<Value>,
}

/// Where the failed lookup of a function started.
pub(super) enum Missing {
    /// In the named namespace, or else in the global one.
    Function(Option<Text>),
    Parent,
    Method(ObjectId),
}

impl Interpreter {
    #[cold]
    pub(super) fn call_missing(&mut self, missing: Missing, name: &Text, call: Invocation) -> Result<()> {
        let mut answer = None;
        self.world.meter().charge_bytes(name.len());
        if let Some(fallback) = self.fallbacks.function.clone() {
            let (name, this) = (self.name_for_host(name)?, call.this);
            let namespace = match &missing {
                Missing::Function(namespace) => namespace.as_ref().map(|name| self.name_for_host(name)).transpose()?,
                Missing::Parent => Some("Parent".into()),
                Missing::Method(_) => None,
            };
            let arguments = self.stack[call.base..call.base + call.count].iter().skip(call.this.iter().count());
            let arguments = arguments.inspect(|argument| self.world.charge_for_reading(argument)).cloned().collect();
            answer = catch_panic(|| fallback(self, MissingCall { namespace, name, this, arguments }))?;
        }
        if answer.is_none() {
            self.world.warn_of_missing_function(&missing, name);
        }
        let answer = self.world.charged_for_host(answer.unwrap_or(Value::EMPTY));
        self.finish_native(answer, call.result, call.convert)
    }

    fn name_for_host(&self, name: &[u8]) -> Result<String> {
        self.world.check_room_for_name(name.len())?;
        Ok(lossy_text(name).into_owned())
    }

    /// Finds a class. If there is none, the host's fallback first gets a chance to register it.
    pub(crate) fn class_or_fallback(&mut self, name: &[u8]) -> Result<Option<ClassId>> {
        if let (None, Some(fallback)) = (self.world.class_named(name), self.fallbacks.class.clone()) {
            let name = self.name_for_host(name)?;
            catch_panic(|| fallback(self, &name))?;
        }
        Ok(self.world.class_named(name))
    }

    /// Finds the class of a declaration, through the host's fallback if necessary, and warns if there is none.
    pub(super) fn find_class(&mut self, name: &[u8]) -> Result<Option<ClassId>> {
        let is_spelled = |world: &World, class: ClassId| {
            !world.rules.objects.computed_classes_keep_case || **world.definitions.classes[class].name.text() == *name
        };
        let class = self.class_or_fallback(name)?.filter(|&class| is_spelled(&self.world, class));
        if class.is_none() {
            self.world.warn_of_unknown_class(name);
        }
        Ok(class)
    }
}

impl World {
    fn warn_of_missing_function(&mut self, missing: &Missing, name: &[u8]) {
        let (kind, subject) = match missing {
            Missing::Function(None) => (DiagnosticKind::UnknownFunction, name.to_vec()),
            Missing::Function(Some(namespace)) => {
                self.meter().charge_bytes(namespace.len());
                (DiagnosticKind::UnknownFunction, [namespace, &b"::"[..], name].concat())
            }
            Missing::Parent => (DiagnosticKind::UnknownFunction, [b"Parent::", name].concat()),
            Missing::Method(_) => (DiagnosticKind::UnknownMethod, name.to_vec()),
        };
        self.warn_about(kind, &subject, |world| {
            let start = match missing {
                Missing::Function(None) => Some(NamespaceId::GLOBAL),
                Missing::Function(Some(namespace)) => world.heap.names.get(namespace).and_then(|name| name.namespace()),
                Missing::Parent => None,
                Missing::Method(id) => world.heap.objects.get(*id).map(|object| object.namespace),
            };
            let message = match missing {
                Missing::Method(id) => format!("{} has no method `{}`", world.describe(*id), abbreviated(name)),
                _ => format!("there is no function `{}`", abbreviated(&subject)),
            };
            (message, world.suggest_function(start, name))
        });
    }
}

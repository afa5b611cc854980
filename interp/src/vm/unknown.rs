//! Functions and classes that do not exist: the host's fallback, or a warning.

use std::rc::Rc;

use tscript_sim::{ClassId, NamespaceId, ObjectId, Text, Value};

use super::Interpreter;
use super::calls::Invocation;
use crate::diagnostic::{shown, suggest};
use crate::native::guarded;
use crate::world::World;
use crate::{DiagnosticKind, Result, UnknownCall};

type FunctionFallback = Rc<dyn Fn(&mut Interpreter, &UnknownCall) -> Result<Option<crate::Value>>>;
type ClassFallback = Rc<dyn Fn(&mut Interpreter, &str) -> Result<()>>;

#[derive(Default)]
pub(crate) struct Fallbacks {
    pub(crate) function: Option<FunctionFallback>,
    pub(crate) class: Option<ClassFallback>,
}

/// Where a function was looked for.
pub(super) enum Missing {
    /// With this namespace.
    Function(Option<Text>),
    Parent,
    Method(ObjectId),
}

impl Interpreter {
    #[cold]
    pub(super) fn call_missing(&mut self, missing: Missing, name: &Text, call: Invocation) -> Result<()> {
        let mut answer = None;
        if let Some(fallback) = self.fallbacks.function.clone() {
            let namespace = match &missing {
                Missing::Function(namespace) => namespace.as_ref().map(Text::to_string),
                Missing::Parent => Some("Parent".into()),
                Missing::Method(_) => None,
            };
            let arguments = self.stack[call.base..call.base + call.count].iter().skip(call.this.iter().count());
            let arguments = arguments.map(|argument| self.export(argument.clone())).collect();
            let unknown = UnknownCall::new(namespace, name.to_string(), call.this, arguments);
            answer = guarded(|| fallback(self, &unknown))?.map(crate::Value::into_raw);
        }
        if answer.is_none() {
            self.world.warn_of_missing_function(&missing, name);
        }
        self.finish_native(answer.unwrap_or(Value::EMPTY), call.result, call.convert)
    }

    /// A class, which the host's fallback may register now.
    pub(crate) fn class_or_fallback(&mut self, name: &[u8]) -> Result<Option<ClassId>> {
        if let (None, Some(fallback)) = (self.world.class_named(name), self.fallbacks.class.clone()) {
            guarded(|| fallback(self, &String::from_utf8_lossy(name)))?;
        }
        Ok(self.world.class_named(name))
    }

    /// As that, with a warning if there is none.
    pub(super) fn find_class(&mut self, name: &[u8]) -> Result<Option<ClassId>> {
        let is_spelled = |world: &World, class: ClassId| {
            !world.rules.objects.computed_classes_keep_case || **world.classes[class].name.text() == *name
        };
        let class = self.class_or_fallback(name)?.filter(|&class| is_spelled(&self.world, class));
        if class.is_none() {
            self.world.warn_of_unknown_class(name);
        }
        Ok(class)
    }
}

impl World {
    /// Suggests a function that a search from this namespace would find.
    pub(crate) fn suggest_function(&self, start: Option<NamespaceId>, name: &[u8]) -> Option<String> {
        let chain: Vec<_> = self.namespaces.chain(start?).collect();
        let nearby = self.namespaces.definitions().filter(|definition| chain.contains(&definition.layer.namespace));
        let mut inactive = nearby.clone().filter(|definition| definition.name.text().eq_ignore_ascii_case(name));
        if let Some(package) = inactive.find_map(|definition| self.namespaces.package_name(definition.layer.package?)) {
            return Some(format!("it is in the package `{package}`, which is not active"));
        }
        suggest(name, nearby.map(|definition| definition.name.text()))
    }

    fn warn_of_missing_function(&mut self, missing: &Missing, name: &[u8]) {
        let (kind, subject) = match missing {
            Missing::Function(None) => (DiagnosticKind::UnknownFunction, name.to_vec()),
            Missing::Function(Some(namespace)) => {
                (DiagnosticKind::UnknownFunction, [namespace, &b"::"[..], name].concat())
            }
            Missing::Parent => (DiagnosticKind::UnknownFunction, [b"Parent::", name].concat()),
            Missing::Method(_) => (DiagnosticKind::UnknownMethod, name.to_vec()),
        };
        self.warn_about(kind, &subject, |world| {
            let start = match missing {
                Missing::Function(None) => Some(NamespaceId::GLOBAL),
                Missing::Function(Some(namespace)) => world.names.get(namespace).and_then(|name| name.namespace()),
                Missing::Parent => None,
                Missing::Method(id) => world.objects.get(*id).map(|object| object.namespace),
            };
            let message = match missing {
                Missing::Method(id) => format!("{} has no method `{}`", world.describe(*id), shown(name)),
                _ => format!("there is no function `{}`", shown(&subject)),
            };
            (message, world.suggest_function(start, name))
        });
    }
}

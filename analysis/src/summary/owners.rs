//! The names by which a script reaches objects, as far as they tell the class of an object without running it.
//!
//! An *owner* is such a name in lower case: that of an object, of a class or of a script class, or `$` and that of a
//! global.

use std::collections::HashMap;

use tscript_grammar::ast::{Assign, Call, Callee, Change, Expr, ExprKind, Function, Object, Place, Scope, Variable};

use super::constants;

/// The owner that each local of one function stands for, by its lower-case name.
#[derive(Default)]
pub(super) struct LocalOwners(HashMap<String, String>);

impl LocalOwners {
    /// Starts with the first parameter of a method, which is an object of the method's namespace.
    pub(super) fn of(function: &Function) -> Self {
        let this = function.parameters.first().map(|parameter| parameter.variable.name.text.to_ascii_lowercase());
        Self(this.zip(function.namespace.as_ref().map(|name| name.text.to_ascii_lowercase())).into_iter().collect())
    }

    /// Returns the owner on which a method is called.
    pub(super) fn of_call(&self, call: &Call) -> Option<String> {
        match &call.callee {
            Callee::Namespace(namespace) => Some(namespace.text.to_ascii_lowercase()),
            Callee::Method(object) => self.of_value(object),
            Callee::Function | Callee::Parent => None,
        }
    }

    fn of_value(&self, value: &Expr) -> Option<String> {
        match &value.kind {
            ExprKind::Object(object) => class_of(object),
            ExprKind::Read(Place::Variable(variable)) if variable.scope == Scope::Global => Some(global(variable)),
            ExprKind::Read(Place::Variable(variable)) => self.0.get(&variable.name.text.to_ascii_lowercase()).cloned(),
            _ => Some(constants::name(value)?.to_ascii_lowercase()),
        }
    }

    /// Follows an assignment. Returns the owner and the class if it gives a new object to a global.
    pub(super) fn assign(&mut self, assign: &Assign) -> Option<(String, String)> {
        let (Place::Variable(variable), Change::Set(value)) = (&assign.place, &assign.change) else { return None };
        if variable.scope == Scope::Global {
            let ExprKind::Object(object) = &value.kind else { return None };
            return Some((global(variable), class_of(object)?));
        }
        let name = variable.name.text.to_ascii_lowercase();
        match self.of_value(value) {
            Some(owner) => self.0.insert(name, owner),
            None => self.0.remove(&name),
        };
        None
    }
}

fn global(variable: &Variable) -> String {
    format!("${}", variable.name.text).to_ascii_lowercase()
}

fn class_of(object: &Object) -> Option<String> {
    Some(constants::name(&object.class)?.to_ascii_lowercase())
}

/// Returns each owner that a declaration makes, with its class.
pub(super) fn declared(object: &Object, name: Option<&str>) -> Vec<(String, String)> {
    let Some(class) = class_of(object) else { return Vec::new() };
    let is_script_class =
        |name: &str| ["class", "superClass", "className"].iter().any(|own| own.eq_ignore_ascii_case(name));
    let script_classes = object.fields.iter().filter(|field| is_script_class(&field.name.text));
    let names = script_classes.filter_map(|field| constants::name(&field.value)).chain(name.map(str::to_owned));
    names.chain([class.clone()]).map(|owner| (owner.to_ascii_lowercase(), class.clone())).collect()
}

//! Fields, script globals and the declaration of objects.

use std::collections::HashSet;

use mlua::{LuaString, Table};
use tscript::{Declaration, DeclarationKind, Feature, Interpreter, Object, Reservation, Result};

use crate::convert;
use crate::errors::{Reported, script_error};
use crate::state::State;

/// An estimate of the memory of one entry of [`Booleans`], apart from its name.
const ENTRY_BYTES: usize = 96;

/// A field of an object, or a global if there is no object.
pub(crate) struct Variable {
    owner: Option<Object>,
    name: String,
}

impl Variable {
    /// Names a variable. An array element may be written `slot[2]` or `grid[2,3]`, as in TorqueScript.
    pub(crate) fn new(owner: Option<Object>, name: String) -> Variable {
        let element = name.strip_suffix(']').and_then(|unclosed| unclosed.split_once('['));
        let joined = element.map(|(stem, indices)| {
            let index = indices.split(',').map(str::trim).collect::<Vec<_>>().join("_");
            // A field keeps its brackets, because a class may have an array of that name.
            if owner.is_some() { format!("{stem}[{index}]") } else { format!("{stem}{index}") }
        });
        Variable { owner, name: joined.unwrap_or(name) }
    }

    /// Returns what every spelling of the variable has in common.
    fn key(&self) -> (Option<Object>, String) {
        (self.owner, self.name.replace(['[', ']'], "").to_ascii_lowercase())
    }
}

/// The variables in which Lua has last stored a boolean. Their text is 0 or 1, and both of those are true in Lua.
pub(crate) struct Booleans {
    variables: HashSet<(Option<Object>, String)>,
    reservation: Reservation,
    /// The size at which the fields of deleted objects are next dropped.
    next_sweep: usize,
}

impl Booleans {
    pub(crate) fn new(vm: &Interpreter) -> Result<Booleans> {
        Ok(Booleans { variables: HashSet::new(), reservation: vm.meter().reserve(0)?, next_sweep: 0 })
    }

    fn contains(&self, variable: &Variable) -> bool {
        !self.variables.is_empty() && self.variables.contains(&variable.key())
    }

    fn record(&mut self, vm: &Interpreter, variable: &Variable, value: &mlua::Value) -> Result<()> {
        if value.is_boolean() == self.contains(variable) {
            return Ok(());
        }
        let key = variable.key();
        let size = |(_, name): &(_, String)| ENTRY_BYTES + name.len();
        if self.variables.remove(&key) {
            return self.reservation.resize(self.reservation.bytes().saturating_sub(size(&key)));
        }
        if self.variables.len() >= self.next_sweep {
            self.variables.retain(|(owner, _)| owner.is_none_or(|owner| vm.exists(owner)));
            self.reservation.resize(self.variables.iter().map(size).sum())?;
            self.next_sweep = 2 * self.variables.len() + 64;
        }
        self.reservation.resize(self.reservation.bytes() + size(&key))?;
        self.variables.insert(key);
        Ok(())
    }
}

impl State {
    pub(crate) fn read(&self, vm: &mut Interpreter, variable: &Variable) -> Result<mlua::Value> {
        let value = variable.owner.map_or_else(|| vm.global(&variable.name), |owner| vm.field(owner, &variable.name));
        if value.is_empty() {
            return Ok(mlua::Nil);
        }
        let is_boolean = |vm: &Interpreter| {
            variable.owner.and_then(|owner| vm.field_type(owner, &variable.name)) == Some("TypeBool")
                || self.booleans.borrow().contains(variable)
        };
        Ok(match self.to_lua(vm, &value)? {
            mlua::Value::Integer(truth @ (0 | 1)) if is_boolean(vm) => mlua::Value::Boolean(truth == 1),
            other => other,
        })
    }

    pub(crate) fn write(&self, vm: &mut Interpreter, variable: &Variable, value: &mlua::Value) -> Result<()> {
        let text = self.to_script(vm, value)?;
        if variable.owner.is_none() {
            vm.require_feature(Feature::GlobalWrites)?;
        }
        self.booleans.borrow_mut().record(vm, variable, value)?;
        match variable.owner {
            Some(owner) => vm.set_field(owner, &variable.name, text),
            None => vm.set_global(&variable.name, text),
        }
    }

    /// Declares an object from the string keys of a table. The items of the table's list become its members.
    pub(crate) fn declare(
        &self,
        vm: &mut Interpreter,
        kind: DeclarationKind,
        (class, table, source): (LuaString, Table, mlua::Value),
    ) -> Result<Option<u32>> {
        let mut declaration = Declaration::default();
        (declaration.kind, declaration.class) = (kind, convert::name(self, &class)?);
        if !source.is_nil() {
            let source = self.object(vm, &source, || "to copy fields from".into())?;
            declaration.source = vm.name(source).ok_or_else(|| script_error("the object to copy from needs a name"))?;
        }
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        for pair in table.pairs::<mlua::Value, mlua::Value>() {
            self.budget.meter.spend(1)?;
            match pair.reported()? {
                (mlua::Value::String(key), name) if key == "name" => {
                    declaration.name = self.to_script(vm, &name)?.to_string();
                }
                (mlua::Value::String(key), value) => fields.push((convert::name(self, &key)?, value)),
                (mlua::Value::Integer(index), member) => {
                    members.push((index, self.object(vm, &member, || "to make a member".into())?));
                }
                (key, _) => return Err(script_error(format!("a {} cannot name a field", key.type_name()))),
            }
        }
        // The order of a table differs from run to run.
        fields.sort_by(|(first, _), (second, _)| first.cmp(second));
        members.sort_unstable();
        let values = self.all_to_script(vm, fields.iter().map(|(_, value)| value))?;
        let names = fields.iter().map(|(name, _)| Variable::new(Some(vm.root()), name.clone()).name);
        declaration.fields = names.zip(values).collect();
        let Some(object) = vm.declare_object(declaration)? else { return Ok(None) };
        for (name, value) in fields.into_iter().filter(|(_, value)| value.is_boolean()) {
            self.booleans.borrow_mut().record(vm, &Variable::new(Some(object), name), &value)?;
        }
        members.into_iter().try_for_each(|(_, member)| vm.add(object, member))?;
        Ok(Some(object.id()))
    }
}

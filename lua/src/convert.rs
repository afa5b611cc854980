//! Converts values between Lua and TorqueScript, whose every value is text.

use mlua::{LuaString, Table};
use tscript::{Interpreter, Object, Result, Value};

use crate::errors::{Reported, script_error};
use crate::state::State;

/// A longer text is never the way that a number is written.
const MAX_NUMBER_BYTES: usize = 32;
/// Floats up to this size hold every whole number exactly.
const MAX_WHOLE_FLOAT: f64 = (1_u64 << 53) as f64;

fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= MAX_WHOLE_FLOAT).then_some(number as i64)
}

/// Returns the number that is written as exactly this text, so that reading it as a number loses nothing.
fn exact_number(vm: &Interpreter, text: &[u8]) -> Option<mlua::Value> {
    let is_candidate = text.len() <= MAX_NUMBER_BYTES && matches!(text, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]);
    let text = is_candidate.then(|| str::from_utf8(text))?.ok()?;
    if let Ok(integer) = text.parse::<i64>() {
        return (!matches!(text.as_bytes(), [b'0', _, ..] | [b'-', b'0', ..])).then_some(mlua::Value::Integer(integer));
    }
    let float = text.parse::<f64>().ok().filter(|&float| vm.value(float) == text)?;
    Some(whole(float).map_or(mlua::Value::Number(float), mlua::Value::Integer))
}

/// Returns whether TorqueScript treats a value as true.
pub(crate) fn is_true(state: &State, vm: &Interpreter, value: &mlua::Value) -> Result<bool> {
    Ok(state.to_script(vm, value)?.as_bool())
}

/// Returns the name of a function, a field or a global.
pub(crate) fn name(state: &State, text: &LuaString) -> Result<String> {
    state.budget.pay_for_bytes(text.as_bytes().len())?;
    Ok(text.to_str().map_err(|_| script_error("a name must be valid UTF-8"))?.to_owned())
}

impl State {
    pub(crate) fn to_lua(&self, vm: &mut Interpreter, value: &Value) -> Result<mlua::Value> {
        let text = value.as_bytes();
        exact_number(vm, &text).map_or_else(|| self.string(vm, &text), Ok)
    }

    /// Creates a string, and pays for it.
    pub(crate) fn string(&self, vm: &mut Interpreter, text: &[u8]) -> Result<mlua::Value> {
        self.budget.pay_for_string(text.len())?;
        self.make_room(vm, text.len())?;
        self.lua.create_string(text).map(mlua::Value::String).reported()
    }

    pub(crate) fn to_script(&self, vm: &Interpreter, value: &mlua::Value) -> Result<Value> {
        match value {
            mlua::Value::Table(list) => self.words(vm, list),
            scalar => self.scalar(vm, scalar),
        }
    }

    /// Converts the values of a call or a declaration. Their copies must fit in memory together.
    pub(crate) fn all_to_script<'v>(
        &self,
        vm: &Interpreter,
        values: impl Iterator<Item = &'v mlua::Value>,
    ) -> Result<Vec<Value>> {
        let mut copies = self.budget.meter.reserve(0)?;
        let convert = |value: &mlua::Value| {
            let converted = self.to_script(vm, value)?;
            if value.is_string() || value.is_table() {
                copies.resize(copies.bytes() + converted.as_bytes().len())?;
            }
            Ok(converted)
        };
        values.map(convert).collect()
    }

    fn scalar(&self, vm: &Interpreter, value: &mlua::Value) -> Result<Value> {
        Ok(match value {
            mlua::Value::Nil => Value::default(),
            mlua::Value::Boolean(truth) => vm.value(*truth),
            mlua::Value::Integer(integer) => vm.value(*integer),
            mlua::Value::Number(float) => whole(*float).map_or_else(|| vm.value(*float), |integer| vm.value(integer)),
            mlua::Value::String(text) => {
                let text = text.as_bytes();
                self.budget.pay_for_string(text.len())?;
                vm.value(&*text)
            }
            other => return Err(script_error(format!("a {} cannot be passed to TorqueScript", other.type_name()))),
        })
    }

    /// Joins the items of a list with spaces, which is how TorqueScript writes positions and colours.
    fn words(&self, vm: &Interpreter, list: &Table) -> Result<Value> {
        let (mut text, mut copy) = (Vec::new(), self.budget.meter.reserve(0)?);
        let count = list.raw_len();
        if list.has_metatable()
            || list.pairs::<mlua::Value, mlua::Value>().take(count.saturating_add(1)).count() != count
        {
            return Err(script_error("a table can be passed to TorqueScript only if it is a plain list"));
        }
        for index in 1..=count {
            let word = self.scalar(vm, &list.raw_get(index).reported()?)?;
            let (word, space) = (word.as_bytes(), &b" "[..usize::from(index > 1)]);
            self.budget.meter.spend(1)?;
            self.budget.meter.check_length(text.len() + space.len() + word.len())?;
            copy.resize(text.len() + space.len() + word.len())?;
            text.extend([space, &word].concat());
        }
        Ok(vm.value(text))
    }

    /// Returns the object that an id, a name or a path refers to.
    pub(crate) fn find(&self, vm: &Interpreter, reference: &mlua::Value) -> Result<Option<Object>> {
        if let Some(id) = reference.as_integer().and_then(|id| id.try_into().ok()) {
            return Ok(vm.object(id));
        }
        Ok(vm.find(&self.to_script(vm, reference)?.to_string()))
    }

    /// Returns the object that a value refers to, or fails. `purpose` ends the sentence "there is no object X ...".
    pub(crate) fn object(
        &self,
        vm: &Interpreter,
        reference: &mlua::Value,
        purpose: impl FnOnce() -> String,
    ) -> Result<Object> {
        self.find(vm, reference)?.ok_or_else(|| {
            let shown = self.to_script(vm, reference).unwrap_or_default();
            let hint = if reference.as_integer().is_some_and(|id| id > 0) { "; was it deleted?" } else { "" };
            script_error(format!("there is no object \"{shown:.100}\" {}{hint}", purpose()))
        })
    }
}

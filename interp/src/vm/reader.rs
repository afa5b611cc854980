//! Reading an operand of any type as a number, and computing with it.

use tscript_sim::{NumberRules, Value};

use crate::bytecode::{Arithmetic, BitOperator, Convert, Operand, Slot, result_int, variable_float, variable_int};

/// Reads operands as numbers. A local is converted by the engine's rules for variables, and any other operand by the
/// rules for results.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    local_count: u32,
    rules: &'static NumberRules,
}

impl Reader {
    #[inline(always)]
    pub(super) fn new(local_count: u32, rules: &'static NumberRules) -> Reader {
        Reader { local_count, rules }
    }

    #[inline(always)]
    fn is_local(self, operand: &Operand) -> bool {
        matches!(operand, Operand::Slot(slot) if slot.0 < self.local_count)
    }

    #[inline(always)]
    pub(super) fn float(self, operand: &Operand, slots: &[Value]) -> f64 {
        match operand.get(slots) {
            &Value::Number { float, .. } => float,
            value if value.is_empty() => 0.0,
            value if self.is_local(operand) => variable_float(value, self.rules),
            value => value.to_float(self.rules),
        }
    }

    #[inline(always)]
    pub(super) fn int(self, operand: &Operand, slots: &[Value]) -> i64 {
        let value = operand.get(slots);
        if self.is_local(operand) { variable_int(value, self.rules) } else { result_int(value, self.rules) }
    }

    #[inline(always)]
    pub(super) fn arithmetic(
        self,
        operator: Arithmetic,
        convert: Convert,
        [left, right]: [&Operand; 2],
        slots: &[Value],
    ) -> Value {
        convert.apply_to_float(operator.apply(self.float(left, slots), self.float(right, slots)), self.rules)
    }

    #[inline(always)]
    pub(super) fn bits(
        self,
        operator: BitOperator,
        convert: Convert,
        [left, right]: [&Operand; 2],
        slots: &[Value],
    ) -> Value {
        convert
            .apply_to_int(operator.apply(self.int(left, slots), self.int(right, slots), self.rules.width), self.rules)
    }

    /// Stores a value that has been read from a place.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn store(self, value: &Value, convert: Convert, dst: Slot, slots: &mut [Value]) {
        match value {
            Value::Unset if convert == Convert::Existing => self.keep(dst, slots),
            _ => convert.store(value, &mut slots[dst], self.rules),
        }
    }

    /// Copies a variable that does not exist. A local keeps its value and exists from now on, and a temporary stands
    /// for the missing variable.
    #[inline]
    pub(super) fn keep(self, dst: Slot, slots: &mut [Value]) {
        if dst.0 >= self.local_count {
            slots[dst] = Value::Unset;
        } else if !slots[dst].is_set() {
            slots[dst] = Value::EMPTY;
        }
    }

    /// Returns the new value of a place after a compound assignment such as `old += amount`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn updated(
        self,
        old: &Value,
        [read, convert]: [Convert; 2],
        operator: Arithmetic,
        amount: f64,
    ) -> Value {
        convert.apply_to_float(operator.apply(read.apply(old, self.rules).to_float(self.rules), amount), self.rules)
    }
}

//! Assignments. The value is evaluated first, and a compound assignment reads its target last, as in the engines.

use std::rc::Rc;

use tscript_grammar::ast::*;
use tscript_sim::Value;

use super::Compiler;
use super::effects::{self, Effect};
use super::operators::{arithmetic, last_operator};
use super::place::{self, Lvalue};
use super::precision::{Expected, Producer, Type};
use crate::bytecode::{self, Arithmetic, Convert, Op, Operand, Slot};

/// The result of an assignment whose value is not used.
const NO_VALUE: (Operand, Producer) = (Operand::Constant(Value::EMPTY), Producer::Computed(Type::Text));

impl Compiler<'_> {
    /// Compiles an assignment. `outer` is what is expected of its result, or `None` if it is a statement. The result is
    /// the assigned value before the place narrows it.
    pub(super) fn assign(&mut self, assign: &Assign, outer: Option<Expected>) -> (Operand, Producer) {
        let place = &assign.place;
        let may_be_clobbered = effects::of_place(place) == Effect::Locals;
        let one = Operand::Constant(Value::from_float(1.0));
        match &assign.change {
            Change::Set(value) => match &value.kind {
                ExprKind::Chain(chain) if !may_be_clobbered && self.appends(place, chain) => {
                    self.append(place, chain, outer)
                }
                _ if matches!(place, Place::Field(_)) => self.set_field(place, std::slice::from_ref(value), outer),
                _ => self.set_variable(place, value, outer, may_be_clobbered),
            },
            Change::SetList(values) => self.set_field(place, values, outer),
            Change::Update(op, amount) => {
                let amount = self.operand(amount, Type::of_operands(*op), may_be_clobbered);
                self.update(place, *op, amount, outer)
            }
            Change::Increment => self.update(place, BinaryOp::Add, one, outer),
            Change::Decrement => self.update(place, BinaryOp::Sub, one, outer),
        }
    }

    fn set_variable(
        &mut self,
        place: &Place,
        value: &Expr,
        outer: Option<Expected>,
        may_be_clobbered: bool,
    ) -> (Operand, Producer) {
        let (narrow, assigned) = (self.store_conversion(place), self.static_type(value));
        let local = match place {
            Place::Variable(variable) => self.slot_of(variable),
            _ => None,
        };
        let mut result = NO_VALUE;
        if outer.is_some() {
            let expected = self.expected_for_assignment(value, outer, Convert::Keep);
            let value = self.expression(value, expected, None);
            let lvalue = self.resolve_for_writing(place);
            self.write(lvalue, value.clone(), narrow);
            result = (value, Producer::Computed(expected.requested_type()));
            // A copy may be of any type.
            if let Expected::Copy(_) = expected {
                result.1 = Producer::Variable;
            }
        } else {
            let expected = self.expected_for_assignment(value, None, narrow);
            let reads_last = matches!(expected, Expected::Copy(_)) && self.rules.language.copies_keep_type;
            let (value, convert) = match local {
                None if reads_last || !may_be_clobbered => self.defer_conversion(value, expected),
                _ => (self.expression(value, expected, local), Convert::Keep),
            };
            let convert = if reads_last { Convert::Existing } else { convert };
            if local.is_none() {
                let lvalue = self.resolve_for_writing(place);
                self.write(lvalue, value, convert);
            }
        }
        if let Some(slot) = local {
            self.note_assignment(slot, assigned);
        }
        result
    }

    /// Compiles an assignment that stores text. Of a list of values, all are evaluated and only the first is stored.
    fn set_field(&mut self, place: &Place, values: &[Expr], outer: Option<Expected>) -> (Operand, Producer) {
        let Some((first, others)) = values.split_first() else { return NO_VALUE };
        let is_copied = outer.is_some() || !others.is_empty() || effects::of_place(place) == Effect::Locals;
        let (handed_on, producer) = self.handed_on(Type::Text);
        let value = self.expression(first, if is_copied { handed_on } else { Expected::ReadAs(Type::Text) }, None);
        for other in others {
            self.discard(other);
        }
        let lvalue = self.resolve_for_writing(place);
        self.write(lvalue, value.clone(), self.text_conversion());
        (value, producer)
    }

    /// Returns whether an assignment looks like `place = place @ more`, for a place that is looked up by name. Only the
    /// names are compared, because the VM checks at run time that it can append in place.
    fn appends(&mut self, place: &Place, chain: &Chain) -> bool {
        let ExprKind::Read(start) = &chain.first.kind else { return false };
        let same = |a: &Name, b: &Name| a.text.eq_ignore_ascii_case(&b.text);
        !self.plain
            && Type::of_result(last_operator(chain)) == Type::Text
            && match (place, start) {
                (Place::Variable(a), Place::Variable(b)) => same(&a.name, &b.name) && self.slot_of(a).is_none(),
                (Place::Element(a), Place::Element(b)) => same(&a.array.name, &b.array.name),
                (Place::Field(a), Place::Field(b)) => same(&a.name, &b.name),
                _ => false,
            }
    }

    fn append(&mut self, place: &Place, chain: &Chain, outer: Option<Expected>) -> (Operand, Producer) {
        let parts = self.join_parts(chain);
        // The result replaces the first part, which is a temporary unless it is an alias of a local.
        let first = match parts.first() {
            Some(&Operand::Slot(first)) if !self.is_local(first) => Some(first),
            _ => None,
        };
        let joined = self.or_temporary(first);
        match self.resolve_for_writing(place) {
            Lvalue::Named(place) if first.is_some() => self.emit(Op::Append { place, join: self.join_site(parts) }),
            lvalue => {
                self.emit(Op::Join { dst: joined, join: self.join_site(parts) });
                self.write(lvalue, Operand::Slot(joined), Convert::Keep);
            }
        }
        if outer.is_some() { (Operand::Slot(joined), Producer::Computed(Type::Text)) } else { NO_VALUE }
    }

    /// Compiles a compound assignment, `++` or `--`.
    fn update(&mut self, place: &Place, op: BinaryOp, amount: Operand, outer: Option<Expected>) -> (Operand, Producer) {
        let (kind, narrow) = (Type::of_result(op), self.store_conversion(place));
        let lvalue = self.resolve_for_writing(place);
        let in_one_step = arithmetic(op).filter(|_| outer.is_none() && !self.plain);
        let mut result = NO_VALUE;
        match (lvalue.clone(), in_one_step) {
            (Lvalue::Local(slot), _) if outer.is_none() => {
                self.binary(op, Operand::Slot(slot), amount, Expected::Converted(kind, narrow), Some(slot));
            }
            (Lvalue::Named(place), Some(operator)) => self.update_in_place(place, operator, amount, narrow),
            (Lvalue::Component(component), Some(operator)) => {
                let (is_object, end) = (self.label(), self.label());
                self.emit(Op::JumpObject { when: true, src: component.list, target: is_object });
                self.update_in_steps(lvalue.clone(), op, amount.clone(), narrow);
                self.jump(end);
                self.bind(is_object);
                self.update_in_place(component.field, operator, amount, narrow);
                self.bind(end);
            }
            _ => result = (self.update_in_steps(lvalue.clone(), op, amount, narrow), Producer::Computed(kind)),
        }
        if let Lvalue::Local(slot) = lvalue {
            self.note_assignment(slot, Some(kind));
        }
        result
    }

    /// Emits a compound assignment as one instruction.
    fn update_in_place(&mut self, place: Rc<bytecode::Place>, operator: Arithmetic, amount: Operand, convert: Convert) {
        let steps = self.conversions(place::producer(&place), Expected::ReadAs(Type::Float));
        let read = steps.first().copied().unwrap_or(Convert::Keep);
        self.emit(Op::Update { operator, read, convert, amount, place });
    }

    /// Emits a compound assignment as a read, an operation and a write. Returns the new value.
    fn update_in_steps(&mut self, lvalue: Lvalue, op: BinaryOp, amount: Operand, narrow: Convert) -> Operand {
        let kind = Type::of_result(op);
        let old = self.read(lvalue.clone(), Expected::ReadAs(kind), None);
        let new = self.binary(op, old, amount, Expected::Converted(kind, Convert::Keep), None);
        self.write(lvalue, new.clone(), narrow);
        new
    }

    /// Stores a temporary of any type in a variable.
    pub(super) fn store(&mut self, variable: &Variable, src: Slot) {
        let lvalue = self.resolve_for_writing(&Place::Variable(variable.clone()));
        self.write(lvalue, Operand::Slot(src), Convert::Variable);
    }
}

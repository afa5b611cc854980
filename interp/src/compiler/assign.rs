//! Assignments. The value is evaluated first, and the place is read last.

use tscript_grammar::ast::*;
use tscript_sim::Value;

use super::Compiler;
use super::effects::{self, Effect};
use super::operators::{arithmetic, last_operator};
use super::place::{self, Location};
use super::precision::{Origin, Type, Want};
use crate::bytecode::{self, Arithmetic, Convert, Op, Operand, Slot};

const NO_VALUE: (Operand, Origin) = (Operand::Constant(Value::EMPTY), Origin::Computed(Type::Text));

impl Compiler<'_> {
    /// Gives the value before the place narrowed it, if `outer` wants one.
    pub(super) fn assign(&mut self, assign: &Assign, outer: Option<Want>) -> (Operand, Origin) {
        let place = &assign.place;
        let is_threatened = effects::of_place(place) == Effect::Locals;
        let one = Operand::Constant(Value::from_float(1.0));
        match &assign.change {
            Change::Set(value) => match &value.kind {
                ExprKind::Chain(chain) if !is_threatened && self.appends(place, chain) => {
                    self.append(place, chain, outer)
                }
                _ if matches!(place, Place::Field(_)) => self.set_field(place, std::slice::from_ref(value), outer),
                _ => self.set_variable(place, value, outer, is_threatened),
            },
            Change::SetList(values) => self.set_field(place, values, outer),
            Change::Update(op, amount) => {
                let amount = self.operand(amount, Type::of_operands(*op), is_threatened);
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
        outer: Option<Want>,
        is_threatened: bool,
    ) -> (Operand, Origin) {
        let (narrow, assigned) = (self.storing(place), self.static_type(value));
        let local = match place {
            Place::Variable(variable) => self.slot_of(variable),
            _ => None,
        };
        let mut result = NO_VALUE;
        if outer.is_some() {
            let want = self.assigning(value, outer, Convert::Keep);
            let value = self.expression(value, want, None);
            let location = self.locate_for_writing(place);
            self.write(location, value.clone(), narrow);
            result = (value, Origin::Computed(want.request()));
            // A copy may be of any type.
            if let Want::Copy(_) = want {
                result.1 = Origin::Variable;
            }
        } else {
            let want = self.assigning(value, None, narrow);
            let reads_last = matches!(want, Want::Copy(_)) && self.rules.language.copies_keep_type;
            let (value, convert) = match local {
                None if reads_last || !is_threatened => self.converted(value, want),
                _ => (self.expression(value, want, local), Convert::Keep),
            };
            if local.is_none() {
                let location = self.locate_for_writing(place);
                self.write(location, value, convert);
            }
        }
        if let Some(slot) = local {
            self.note_assignment(slot, assigned);
        }
        result
    }

    /// Of a list, a field keeps the first.
    fn set_field(&mut self, place: &Place, values: &[Expr], outer: Option<Want>) -> (Operand, Origin) {
        let Some((first, others)) = values.split_first() else { return NO_VALUE };
        let is_copied = outer.is_some() || !others.is_empty() || effects::of_place(place) == Effect::Locals;
        let value = self.expression(first, if is_copied { Want::TEXT } else { Want::Read(Type::Text) }, None);
        for other in others {
            self.discard(other);
        }
        let location = self.locate_for_writing(place);
        self.write(location, value.clone(), self.to_text());
        (value, Origin::Computed(Type::Text))
    }

    /// Whether it looks like `place = place @ more`, for a place that is kept by name.
    fn appends(&self, place: &Place, chain: &Chain) -> bool {
        let ExprKind::Read(start) = &chain.first.kind else { return false };
        let same = |a: &Name, b: &Name| a.text.eq_ignore_ascii_case(&b.text);
        !self.plain
            && Type::of_result(last_operator(chain)) == Type::Text
            && match (place, start) {
                (Place::Variable(a), Place::Variable(b)) => a.scope == Scope::Global && same(&a.name, &b.name),
                (Place::Element(a), Place::Element(b)) => same(&a.array.name, &b.array.name),
                (Place::Field(a), Place::Field(b)) => same(&a.name, &b.name),
                _ => false,
            }
    }

    fn append(&mut self, place: &Place, chain: &Chain, outer: Option<Want>) -> (Operand, Origin) {
        let parts = self.join_parts(chain);
        // The result replaces the first part, which is a temporary unless it is an alias of a local.
        let first = match parts.first() {
            Some(&Operand::Slot(first)) if !self.is_local(first) => Some(first),
            _ => None,
        };
        let joined = self.or_temporary(first);
        match self.locate_for_writing(place) {
            Location::Named(place) if first.is_some() => self.emit(Op::Append { place, join: self.join_site(parts) }),
            location => {
                self.emit(Op::Join { dst: joined, join: self.join_site(parts) });
                self.write(location, Operand::Slot(joined), Convert::Keep);
            }
        }
        if outer.is_some() { (Operand::Slot(joined), Origin::Computed(Type::Text)) } else { NO_VALUE }
    }

    fn update(&mut self, place: &Place, op: BinaryOp, amount: Operand, outer: Option<Want>) -> (Operand, Origin) {
        let (kind, narrow) = (Type::of_result(op), self.storing(place));
        let location = self.locate_for_writing(place);
        let in_one_step = arithmetic(op).filter(|_| outer.is_none() && !self.plain);
        let mut result = NO_VALUE;
        match (location.clone(), in_one_step) {
            (Location::Local(slot), _) if outer.is_none() => {
                self.binary(op, Operand::Slot(slot), amount, Want::Hold(kind, narrow), Some(slot));
            }
            (Location::Named(place), Some(operator)) => self.update_in_place(place, operator, amount, narrow),
            (Location::Component(component), Some(operator)) => {
                let (is_object, end) = (self.label(), self.label());
                self.emit(Op::JumpObject { when: true, src: component.list, target: is_object });
                self.update_in_steps(location.clone(), op, amount.clone(), narrow);
                self.jump(end);
                self.bind(is_object);
                self.update_in_place(component.field, operator, amount, narrow);
                self.bind(end);
            }
            _ => result = (self.update_in_steps(location.clone(), op, amount, narrow), Origin::Computed(kind)),
        }
        if let Location::Local(slot) = location {
            self.note_assignment(slot, Some(kind));
        }
        result
    }

    fn update_in_place(
        &mut self,
        place: std::rc::Rc<bytecode::Place>,
        operator: Arithmetic,
        amount: Operand,
        convert: Convert,
    ) {
        let steps = self.conversions(place::origin(&place), Want::Read(Type::Float));
        let read = steps.first().copied().unwrap_or(Convert::Keep);
        self.emit(Op::Update { operator, read, convert, amount, place });
    }

    fn update_in_steps(&mut self, location: Location, op: BinaryOp, amount: Operand, narrow: Convert) -> Operand {
        let kind = Type::of_result(op);
        let old = self.read(location.clone(), Want::Read(kind), None);
        let new = self.binary(op, old, amount, Want::Hold(kind, Convert::Keep), None);
        self.write(location, new.clone(), narrow);
        new
    }

    /// Stores a temporary in a variable, whatever its type.
    pub(super) fn store(&mut self, variable: &Variable, src: Slot) {
        let location = self.locate_for_writing(&Place::Variable(variable.clone()));
        self.write(location, Operand::Slot(src), Convert::Variable);
    }

    pub(super) fn store_global_parameters(&mut self, parameters: &[Variable]) {
        for (slot, parameter) in (0..).map(Slot).zip(parameters) {
            if parameter.scope == Scope::Global {
                self.store(parameter, slot);
            }
        }
    }
}

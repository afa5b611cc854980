//! Calls, returns and function definitions.

use std::rc::Rc;

use tscript_grammar::ast::{self, Call, Expr, ExprKind, Function, Parameter, Stmt};
use tscript_sim::{Name, Value};

use super::operators::{arithmetic, last_operator};
use super::precision::{Expected, PassedAs, Producer, Type};
use super::{Compiler, Selection};
use crate::Feature;
use crate::bytecode::{CallSite, Callee, Convert, FunctionHeader, Op, Operand, Slot};

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &Call, expected: Expected, dst: Option<Slot>) -> Operand {
        let arguments = self.temporary_top();
        let callee = match &call.callee {
            ast::Callee::Function => Callee::Function,
            ast::Callee::Namespace(namespace) => Callee::Namespace(self.name(&namespace.text)),
            ast::Callee::Parent => Callee::Parent,
            ast::Callee::Method(object) => {
                let this = self.temporary();
                self.expression(object, Expected::TEXT, Some(this));
                Callee::Method(self.literal_name(object))
            }
        };
        let name = self.name(&call.name.text);
        if matches!(callee, Callee::Function) && call.name.text.eq_ignore_ascii_case("eval") {
            self.require(Feature::Eval, call.name.span);
        }
        let mut narrows_ints = false;
        for argument in &call.arguments {
            let (slot, expected) = (self.temporary(), self.expected_for_passing(argument, PassedAs::Argument));
            narrows_ints |= self.is_narrowed_on_entry(argument, expected);
            self.expression(argument, expected, Some(slot));
        }
        let count = self.temporary_top().0 - arguments.0;
        self.release_to(arguments);
        if self.selection == Selection::NoCalls {
            return self.coerce(Operand::Constant(Value::EMPTY), Producer::Computed(Type::Text), expected, dst);
        }
        let outer_span = std::mem::replace(&mut self.body.span, call.name.span);
        let result = self.emit_and_coerce(Producer::Call, expected, dst, |dst, convert| Op::Call {
            site: Rc::new(CallSite { callee, name, arguments, count, dst, convert, narrows_ints }),
        });
        self.body.span = outer_span;
        result
    }

    pub(super) fn return_value(&mut self, value: &Expr) {
        let expected = self.expected_for_passing(value, PassedAs::Result);
        self.return_as(value, expected);
    }

    /// Compiles a `return`. Each branch of a `?:` gets its own return instruction.
    pub(super) fn return_as(&mut self, value: &Expr, expected: Expected) {
        if let ExprKind::Conditional(choice) = &value.kind {
            let otherwise = self.label();
            self.test(&choice.test, false, otherwise);
            tscript_grammar::with_stack(|| {
                self.return_as(&choice.then, expected);
                self.bind(otherwise);
                self.return_as(&choice.otherwise, expected);
            });
            return;
        }
        let top = self.temporary_top();
        // A function leaves its result in its first slot, so arithmetic can write there directly.
        let is_arithmetic = matches!(&value.kind, ExprKind::Chain(chain) if arithmetic(last_operator(chain)).is_some());
        let (src, convert) = match is_arithmetic && self.body.parameter_count > 0 {
            true => (self.expression(value, expected, Some(Slot(0))), Convert::Keep),
            false => self.defer_conversion(value, expected),
        };
        self.emit(Op::Return { convert, src });
        self.release_to(top);
    }

    pub(super) fn define_named(&mut self, function: &Function, package: Option<Name>) {
        let namespace = function.namespace.as_ref().map(|namespace| self.name(&namespace.text));
        let header =
            FunctionHeader { package, namespace, name: self.name(&function.name.text), span: function.name.span };
        self.define(header, &function.parameters, &function.body);
    }

    /// Compiles a function, and emits the instruction that defines it when execution gets there.
    pub(super) fn define(&mut self, header: FunctionHeader, parameters: &[Parameter], body: &[Stmt]) {
        if self.selection != Selection::NoCalls {
            let (span, outer) = (header.span, std::mem::replace(&mut self.selection, Selection::All));
            let function = self.function(header, parameters, body);
            self.selection = outer;
            self.emit_at(span, Op::Define { function });
        }
    }
}

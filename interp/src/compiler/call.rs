//! Calls, returns and definitions.

use std::rc::Rc;

use tscript_grammar::ast::{self, Call, Expr, ExprKind, Function, Stmt, Variable};
use tscript_sim::{Name, Value};

use super::operators::{arithmetic, last_operator};
use super::precision::{Origin, Route, Type, Want};
use super::{Compiler, Selection};
use crate::Feature;
use crate::bytecode::{CallSite, Callee, Convert, FunctionHeader, Op, Operand, Slot};

impl Compiler<'_> {
    pub(super) fn call(&mut self, call: &Call, want: Want, dst: Option<Slot>) -> Operand {
        let arguments = self.mark();
        let callee = match &call.callee {
            ast::Callee::Function => Callee::Function,
            ast::Callee::Namespace(namespace) => Callee::Namespace(self.name(&namespace.text)),
            ast::Callee::Parent => Callee::Parent,
            ast::Callee::Method(object) => {
                let this = self.temporary();
                self.expression(object, Want::TEXT, Some(this));
                Callee::Method(self.written_name(object))
            }
        };
        let name = self.name(&call.name.text);
        if matches!(callee, Callee::Function) && call.name.text.eq_ignore_ascii_case("eval") {
            self.require(Feature::Eval, call.name.span);
        }
        let mut narrows_ints = false;
        for argument in &call.arguments {
            let (slot, want) = (self.temporary(), self.passing(argument, Route::Argument));
            narrows_ints |= self.is_narrowed_on_entry(argument, want);
            self.expression(argument, want, Some(slot));
        }
        let count = self.mark().0 - arguments.0;
        self.release(arguments);
        if self.selection == Selection::NoCalls {
            return self.settle(Operand::Constant(Value::EMPTY), Origin::Computed(Type::Text), want, dst);
        }
        let outer_span = std::mem::replace(&mut self.body.span, call.name.span);
        let result = self.produce(Origin::Call, want, dst, |dst, convert| Op::Call {
            site: Rc::new(CallSite { callee, name, arguments, count, dst, convert, narrows_ints }),
        });
        self.body.span = outer_span;
        result
    }

    pub(super) fn return_value(&mut self, value: &Expr) {
        let want = self.passing(value, Route::Result);
        self.return_as(value, want);
    }

    pub(super) fn return_as(&mut self, value: &Expr, want: Want) {
        if let ExprKind::Conditional(choice) = &value.kind {
            let otherwise = self.label();
            self.test(&choice.test, false, otherwise);
            tscript_grammar::with_stack(|| {
                self.return_as(&choice.then, want);
                self.bind(otherwise);
                self.return_as(&choice.otherwise, want);
            });
            return;
        }
        let mark = self.mark();
        // A function leaves its result in its first slot, so a sum may as well go there at once.
        let is_sum = matches!(&value.kind, ExprKind::Chain(chain) if arithmetic(last_operator(chain)).is_some());
        let (src, convert) = match is_sum && self.body.parameter_count > 0 {
            true => (self.expression(value, want, Some(Slot(0))), Convert::Keep),
            false => self.converted(value, want),
        };
        self.emit(Op::Return { convert, src });
        self.release(mark);
    }

    pub(super) fn define_named(&mut self, function: &Function, package: Option<Name>) {
        let namespace = function.namespace.as_ref().map(|namespace| self.name(&namespace.text));
        let header =
            FunctionHeader { package, namespace, name: self.name(&function.name.text), span: function.name.span };
        self.define(header, &function.parameters, &function.body);
    }

    pub(super) fn define(&mut self, header: FunctionHeader, parameters: &[Variable], body: &[Stmt]) {
        if self.selection != Selection::NoCalls {
            let (span, outer) = (header.span, std::mem::replace(&mut self.selection, Selection::All));
            let function = self.function(header, parameters, body);
            self.selection = outer;
            self.emit_at(span, Op::Define { function });
        }
    }
}

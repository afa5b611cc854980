//! Statements and control flow.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::body::LoopLabels;
use super::effects::{self, Effect};
use super::precision::{Expected, Type};
use super::{Compiler, Selection};
use crate::Feature;
use crate::bytecode::{Convert, Op, Operand, Target};

const RETURN_NOTHING: Op = Op::Return { convert: Convert::Keep, src: Operand::Constant(Value::EMPTY) };

/// Whether a statement is in tail position, which means that it is the last one that its function runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Last,
    Earlier,
}

impl Compiler<'_> {
    /// Compiles the statements of a function or a top level, followed by an implicit `return`.
    pub(super) fn outermost_block(&mut self, statements: &[Stmt]) {
        if self.selection == Selection::Definitions {
            let is_definition =
                |statement: &&Stmt| matches!(statement.kind, StmtKind::Function(_) | StmtKind::Package { .. });
            for statement in statements.iter().filter(is_definition) {
                self.statement(statement, Position::Earlier);
            }
        } else {
            self.block(statements, Position::Last);
        }
        self.emit(RETURN_NOTHING);
    }

    fn block(&mut self, statements: &[Stmt], position: Position) {
        for (at, statement) in statements.iter().enumerate() {
            let position = match statements.get(at + 1) {
                None => position,
                Some(Stmt { kind: StmtKind::Return(None), .. }) => Position::Last,
                Some(_) => Position::Earlier,
            };
            let top = self.temporary_top();
            with_stack(|| self.statement(statement, position));
            self.release_to(top);
        }
    }

    fn statement(&mut self, statement: &Stmt, position: Position) {
        self.body.span = statement.span;
        match &statement.kind {
            StmtKind::Expr(last) if position == Position::Last && self.leaves_text(last) => {
                self.return_as(last, Expected::TEXT)
            }
            StmtKind::Expr(expression) => self.discard(expression),
            StmtKind::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref(), position),
            StmtKind::While { test, body } => {
                self.with_prepared_locals(|compiler| compiler.test_first_loop(Some(test), None, body))
            }
            StmtKind::For(each) => self.with_prepared_locals(|compiler| {
                if let Some(init) = &each.init {
                    compiler.discard(init);
                }
                compiler.test_first_loop(each.test.as_ref(), each.step.as_ref(), &each.body);
            }),
            StmtKind::DoWhile { body, test } => self.with_prepared_locals(|compiler| {
                let (start, end) = compiler.loop_body(|compiler| compiler.block(body, Position::Earlier));
                compiler.body.span = test.span;
                compiler.test(test, true, start);
                compiler.bind(end);
            }),
            StmtKind::Foreach(each) => self.with_prepared_locals(|compiler| compiler.foreach(each)),
            StmtKind::Switch(switch) => self.switch(switch, position),
            StmtKind::Break | StmtKind::Continue => {
                if let Some(&LoopLabels { continue_target, break_target }) = self.body.loops.last() {
                    self.jump(if statement.kind == StmtKind::Break { break_target } else { continue_target });
                }
            }
            StmtKind::Return(Some(value)) => self.return_value(value),
            StmtKind::Return(None) => self.emit(RETURN_NOTHING),
            StmtKind::Function(function) => self.define_named(function, None),
            StmtKind::Package { .. } if self.selection == Selection::NoCalls => {}
            StmtKind::Package { name, functions } => {
                let name = self.name(&name.text);
                self.emit(Op::DefinePackage { name: name.clone() });
                for function in functions {
                    self.define_named(function, Some(name.clone()));
                }
            }
        }
    }

    /// Returns whether a statement in tail position leaves text that the engine uses as the result.
    fn leaves_text(&mut self, last: &Expr) -> bool {
        self.body.yields_last_text
            && matches!(last.kind, ExprKind::Call(_) | ExprKind::Assign(_))
            && self.static_type(last) == Some(Type::Text)
    }

    fn if_chain(&mut self, arms: &[Arm], otherwise: Option<&[Stmt]>, position: Position) {
        let end = self.label();
        for (at, arm) in arms.iter().enumerate() {
            self.body.span = arm.test.span;
            let next = self.label();
            self.test_of_if(&arm.test, next);
            self.block(&arm.body, position);
            if at + 1 < arms.len() || otherwise.is_some() {
                self.jump(end);
            }
            self.bind(next);
        }
        self.block(otherwise.unwrap_or_default(), position);
        self.bind(end);
    }

    /// Compiles the body of a loop. Returns the label of its start and the label for `break`, which the caller must
    /// bind.
    fn loop_body(&mut self, compile_body: impl FnOnce(&mut Self)) -> (Target, Target) {
        let (span, start, continue_target, end) = (self.body.span, self.label(), self.label(), self.label());
        self.require(Feature::Loops, span);
        self.bind(start);
        self.body.loops.push(LoopLabels { continue_target, break_target: end });
        compile_body(self);
        self.body.loops.pop();
        self.bind(continue_target);
        self.body.span = span;
        (start, end)
    }

    /// Compiles a `while` or `for` loop. The condition is placed after the body, so that an iteration takes one jump.
    fn test_first_loop(&mut self, test: Option<&Expr>, step: Option<&Expr>, body: &[Stmt]) {
        let first_test = self.label();
        self.jump(first_test);
        let (start, end) = self.loop_body(|compiler| compiler.block(body, Position::Earlier));
        if let Some(step) = step {
            self.discard(step);
        }
        self.bind(first_test);
        match test {
            Some(test) => self.test(test, true, start),
            None => self.jump(start),
        }
        self.bind(end);
    }

    fn foreach(&mut self, each: &Foreach) {
        let (list, position, fetch_next) = (self.temporary(), self.temporary(), self.label());
        self.expression(&each.source, Expected::TEXT, Some(list));
        self.emit(Op::Load { dst: position, value: Value::Wide(0) });
        self.emit(match each.kind {
            ForeachKind::Members => Op::EnterSet { set: list },
            ForeachKind::Words => Op::Move { convert: Convert::Spell, dst: list, src: list },
        });
        self.jump(fetch_next);
        let local = self.slot_of(&each.variable);
        let dst = self.or_temporary(local);
        self.note_assignment(dst, None);
        let (target, end) = self.loop_body(|compiler| {
            if local.is_none() {
                compiler.store(&each.variable, dst);
            }
            compiler.block(&each.body, Position::Earlier);
        });
        self.bind(fetch_next);
        self.emit(match each.kind {
            ForeachKind::Members => Op::NextMember { dst, list, target },
            ForeachKind::Words => Op::NextWord { dst, list, target },
        });
        self.bind(end);
    }

    /// Compiles a `switch`. The engines evaluate the subject again for each label, so it is evaluated just once only if
    /// neither it nor any label has a side effect.
    fn switch(&mut self, switch: &Switch, position: Position) {
        let (request, op) = match switch.kind {
            SwitchKind::Number => (Type::Float, BinaryOp::Eq),
            SwitchKind::Text => (Type::Text, BinaryOp::TextEq),
        };
        let (top, subject, end) = (self.temporary_top(), &switch.subject, self.label());
        let mut tested = switch.cases.iter().flat_map(|case| &case.labels).chain([subject]);
        let evaluated_subject: Option<Operand> =
            tested.all(|part| effects::of(part) == Effect::None).then(|| self.read_as(subject, request));
        let bodies: Vec<_> = switch.cases.iter().map(|_| self.label()).collect();
        for (case, &body) in switch.cases.iter().zip(&bodies) {
            for label in &case.labels {
                let top = self.temporary_top();
                let (left, right) = match (&evaluated_subject, switch.kind) {
                    (Some(subject), _) => (subject.clone(), self.read_as(label, request)),
                    (None, SwitchKind::Number) => (self.operand(label, request, true), self.read_as(subject, request)),
                    (None, SwitchKind::Text) => (self.operand(subject, request, true), self.read_as(label, request)),
                };
                self.compare(op, left, right, true, body);
                self.release_to(top);
            }
        }
        self.release_to(top);
        self.block(switch.default.as_deref().unwrap_or_default(), position);
        for (case, body) in switch.cases.iter().zip(bodies) {
            self.jump(end);
            self.bind(body);
            self.block(&case.body, position);
        }
        self.bind(end);
    }
}

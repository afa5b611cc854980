//! Statements.

use tscript_grammar::ast::*;
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::body::LoopLabels;
use super::effects::{self, Effect};
use super::precision::{Type, Want};
use super::{Compiler, Selection};
use crate::Feature;
use crate::bytecode::{Convert, Op, Operand, Target};

const RETURN_NOTHING: Op = Op::Return { convert: Convert::Keep, src: Operand::Constant(Value::EMPTY) };

/// Whether a statement is the last that its function runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Last,
    Earlier,
}

impl Compiler<'_> {
    pub(super) fn whole_body(&mut self, statements: &[Stmt]) {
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
            let mark = self.mark();
            with_stack(|| self.statement(statement, position));
            self.release(mark);
        }
    }

    fn statement(&mut self, statement: &Stmt, position: Position) {
        self.body.span = statement.span;
        match &statement.kind {
            StmtKind::Expr(last) if position == Position::Last && self.leaves_text(last) => {
                self.return_as(last, Want::TEXT)
            }
            StmtKind::Expr(expression) => self.discard(expression),
            StmtKind::If { arms, otherwise } => self.if_chain(arms, otherwise.as_deref(), position),
            StmtKind::While { test, body } => self.test_first_loop(Some(test), None, body),
            StmtKind::For(each) => {
                if let Some(init) = &each.init {
                    self.discard(init);
                }
                self.test_first_loop(each.test.as_ref(), each.step.as_ref(), &each.body);
            }
            StmtKind::DoWhile { body, test } => {
                let (start, end) = self.loop_body(|compiler| compiler.block(body, Position::Earlier));
                self.body.span = test.span;
                self.test(test, true, start);
                self.bind(end);
            }
            StmtKind::Foreach(each) => self.foreach(each),
            StmtKind::Switch(switch) => self.switch(switch, position),
            StmtKind::Break | StmtKind::Continue => {
                if let Some(&LoopLabels { next_turn, end }) = self.body.loops.last() {
                    self.jump(if statement.kind == StmtKind::Break { end } else { next_turn });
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

    /// Whether a last statement leaves the text that some dialects take for the result.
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
            self.test(&arm.test, false, next);
            self.block(&arm.body, position);
            if at + 1 < arms.len() || otherwise.is_some() {
                self.jump(end);
            }
            self.bind(next);
        }
        self.block(otherwise.unwrap_or_default(), position);
        self.bind(end);
    }

    /// Compiles one turn. Gives the label of its start, and the one for `break`, yet unbound.
    fn loop_body(&mut self, turn: impl FnOnce(&mut Self)) -> (Target, Target) {
        let (span, start, next_turn, end) = (self.body.span, self.label(), self.label(), self.label());
        self.require(Feature::Loops, span);
        self.bind(start);
        self.body.loops.push(LoopLabels { next_turn, end });
        turn(self);
        self.body.loops.pop();
        self.bind(next_turn);
        self.body.span = span;
        (start, end)
    }

    /// The test stands after the body, so that a turn takes one jump.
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
        let (list, position, first_turn) = (self.temporary(), self.temporary(), self.label());
        self.expression(&each.source, Want::TEXT, Some(list));
        self.emit(Op::Load { dst: position, value: Value::Wide(0) });
        self.emit(match each.kind {
            ForeachKind::Members => Op::EnterSet { set: list },
            ForeachKind::Words => Op::Move { convert: Convert::Spell, dst: list, src: list },
        });
        self.jump(first_turn);
        let local = self.slot_of(&each.variable);
        let dst = self.or_temporary(local);
        self.note_assignment(dst, None);
        let (target, end) = self.loop_body(|compiler| {
            if local.is_none() {
                compiler.store(&each.variable, dst);
            }
            compiler.block(&each.body, Position::Earlier);
        });
        self.bind(first_turn);
        self.emit(match each.kind {
            ForeachKind::Members => Op::NextMember { dst, list, target },
            ForeachKind::Words => Op::NextWord { dst, list, target },
        });
        self.bind(end);
    }

    /// The subject is evaluated for each label, unless nothing could tell.
    fn switch(&mut self, switch: &Switch, position: Position) {
        let (request, op) = match switch.kind {
            SwitchKind::Number => (Type::Float, BinaryOp::Eq),
            SwitchKind::Text => (Type::Text, BinaryOp::TextEq),
        };
        let (mark, subject, end) = (self.mark(), &switch.subject, self.label());
        let mut tested = switch.cases.iter().flat_map(|case| &case.labels).chain([subject]);
        let steady: Option<Operand> =
            tested.all(|part| effects::of(part) == Effect::None).then(|| self.read_as(subject, request));
        let bodies: Vec<_> = switch.cases.iter().map(|_| self.label()).collect();
        for (case, &body) in switch.cases.iter().zip(&bodies) {
            for label in &case.labels {
                let mark = self.mark();
                let (left, right) = match (&steady, switch.kind) {
                    (Some(subject), _) => (subject.clone(), self.read_as(label, request)),
                    (None, SwitchKind::Number) => (self.operand(label, request, true), self.read_as(subject, request)),
                    (None, SwitchKind::Text) => (self.operand(subject, request, true), self.read_as(label, request)),
                };
                self.compare(op, left, right, true, body);
                self.release(mark);
            }
        }
        self.release(mark);
        self.block(switch.default.as_deref().unwrap_or_default(), position);
        for (case, body) in switch.cases.iter().zip(bodies) {
            self.jump(end);
            self.bind(body);
            self.block(&case.body, position);
        }
        self.bind(end);
    }
}

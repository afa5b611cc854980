//! Loops, and the jumps out of them.
//!
//! `for (init; test; step) body` is compiled as `init; if (test) do { body step } while (test)`, and `continue` jumps
//! to the step. If the file records lines, the step and the first test are recognised by having no line of their own.

use std::collections::HashMap;

use tscript_grammar::ast::*;

use super::regions::{JUMP_WORDS, PendingStmts};
use super::{Builder, PendingStmt, RegionKind};
use crate::code::{Code, Instruction, LoopVariable};
use crate::error::Read;
use crate::format::{Kind, Op};
use crate::resugar;

/// An index of the code's jumps, which lets the pass look ahead.
#[derive(Default)]
pub(super) struct Jumps {
    /// The backward jumps to each position, with the innermost loop's jump first.
    back: HashMap<usize, Vec<Instruction>>,
    /// For each position, the position of the last jump that skips code to reach it.
    last_forward: HashMap<usize, usize>,
}

impl Jumps {
    pub(super) fn find(code: &Code<'_>) -> Self {
        let mut jumps = Self::default();
        for jump in code.instructions() {
            let target = code.target(jump);
            match jump.op {
                Op::JumpIf(_) => jumps.back.entry(target).or_default().push(jump),
                Op::Jump if target == jump.end => {}
                Op::Jump | Op::JumpUnless(_) => drop(jumps.last_forward.insert(target, jump.at)),
                _ => {}
            }
        }
        jumps
    }

    /// Removes and returns the backward jump of the outermost loop that starts at `at` and has not been entered.
    pub(super) fn take_loop_from(&mut self, at: usize) -> Option<Instruction> {
        self.back.get_mut(&at)?.pop()
    }
}

/// The targets of `break` and `continue` in a loop.
pub(super) struct LoopTargets {
    exit: usize,
    /// The target of `continue`. In a loop with a test, the target is unknown until the first `continue`.
    resume: Option<usize>,
}

/// A loop whose test follows its body.
pub(super) struct Loop<'b> {
    pub(super) test: Expr<'b>,
    pub(super) span: Span,
    /// Every statement of the body except `last`.
    body: Block<'b>,
    last: Option<(PendingStmt<'b>, LastStmt)>,
}

/// Whether the last statement of a loop is the step of a `for`.
#[derive(Clone, Copy, PartialEq)]
enum LastStmt {
    Step,
    Body,
    /// The statement has no line of its own, and has the same effect as a step or as part of the body.
    Either,
}

impl<'b> Builder<'_, 'b> {
    /// Returns the jump that ends the first branch of `test`, if there is a second branch.
    pub(super) fn jump_over_else(&self, test: Instruction) -> Option<Instruction> {
        let second = self.code.target(test);
        let jump = self.code.ending_at(second, JUMP_WORDS, Op::Jump)?;
        let end = self.code.target(jump);
        // A jump that fails this check is a `break` or a `continue`, or belongs to a nested `if`.
        let fits = (second..=self.region.end).contains(&end) && self.jumps.last_forward.get(&second) == Some(&test.at);
        // `if (a) continue; b;` and `if (a) {} else b;` compile to the same code, except that the `continue` has a
        // line.
        let continues = self.code.line(jump.at).is_some()
            && self.loops.last().is_some_and(|targets| {
                targets.resume.is_none_or(|resume| resume == end) && self.code.last_line_in(end..targets.exit).is_none()
            });
        (fits && !continues).then_some(jump)
    }

    pub(super) fn break_or_continue(&mut self, jump: Instruction) -> Read<()> {
        let target = self.code.target(jump);
        let kind = match self.loops.last_mut() {
            Some(targets) if target == targets.exit => StmtKind::Break,
            Some(targets) if targets.resume.is_none_or(|resume| resume == target) => {
                targets.resume = Some(target);
                StmtKind::Continue
            }
            _ => return self.bad_jump(),
        };
        self.statement(kind)
    }

    pub(super) fn open_loop(&mut self, back: Instruction) -> Read<()> {
        if back.end > self.region.end {
            return self.bad_jump();
        }
        self.loops.push(LoopTargets { exit: back.end, resume: None });
        self.open(RegionKind::Loop(back), back.at)
    }

    pub(super) fn close_loop(
        &mut self,
        mut pending: PendingStmts<'b>,
        (kind, mut test): (Kind, Expr<'b>),
        test_start: usize,
    ) -> Read<()> {
        if kind == Kind::Float {
            self.literals.make_float(&mut test);
        }
        let resume = self.loops.pop().and_then(|targets| targets.resume);
        let last_start = pending.last().map(|(_, extent)| extent.start);
        let position = match resume {
            Some(resume) if resume == test_start => LastStmt::Body,
            Some(_) if resume == last_start => LastStmt::Step,
            Some(_) => return self.bad_jump(),
            None if last_start.and_then(|at| self.code.line(at)).is_some() => LastStmt::Body,
            None => LastStmt::Either,
        };
        // A nested loop stays in the body, so that pending statements do not nest.
        let last = pending.pop_if(|(stmt, _)| matches!(stmt, PendingStmt::Effect(_) | PendingStmt::If(..)));
        if position == LastStmt::Step && last.is_none() {
            return self.misplaced();
        }
        if let Some((_, extent)) = last {
            self.include(extent);
            self.add_level()?;
        }
        let inner = Loop {
            test,
            span: self.code.line(self.consumed.start).map_or(self.span, super::line_span),
            body: self.block(pending)?,
            last: last.map(|(stmt, _)| (stmt, position)),
        };
        self.add_pending(PendingStmt::Loop(Box::new(inner)))
    }

    pub(super) fn do_while(&self, inner: Loop<'b>) -> Read<StmtKind<'b>> {
        let Loop { test, mut body, last, .. } = inner;
        match last {
            None => {}
            Some((_, LastStmt::Step)) => return self.misplaced(),
            Some((last, _)) => body.push(self.finish(last)?),
        }
        Ok(StmtKind::DoWhile { body, test })
    }

    /// Builds a `while` or a `for` from its first test and the loop that the test guards.
    pub(super) fn close_while(&mut self, test: Expr<'b>, inner: Loop<'b>) -> Read<()> {
        let Loop { mut body, last, .. } = inner;
        self.discard_leftover(Kind::Any)?;
        let code = self.code;
        let test_has_line = code.line(self.consumed.start).is_some();
        let before = match self.region.pending.last() {
            Some((PendingStmt::Effect(before), extent)) if !test_has_line => Some((before, extent.start)),
            _ => None,
        };
        let has_lines = test_has_line || before.is_some_and(|(_, at)| code.line(at).is_some());
        let before = before.map(|(before, _)| before);

        let step = match last {
            None => None,
            Some((step, LastStmt::Step)) => Some(self.as_step(step)?),
            Some((PendingStmt::Effect(step), LastStmt::Either))
                if has_lines
                    || !step.has_effect()
                    || before.is_some_and(|before| resugar::assign_one_variable(before, &step)) =>
            {
                Some(step)
            }
            Some((last, _)) => {
                body.push(self.finish(last)?);
                None
            }
        };
        let has_init = before.is_some_and(|before| {
            has_lines
                || !before.has_effect()
                || step.as_ref().is_some_and(|step| resugar::assign_one_variable(before, step))
        });
        let init = match self.region.pending.pop_if(|_| has_init) {
            Some((PendingStmt::Effect(init), extent)) => {
                self.include(extent);
                Some(init)
            }
            _ => None,
        };
        self.statement(match (&init, &step) {
            (None, None) => StmtKind::While { test, body },
            _ => StmtKind::For(Box::new(For { init, test: Some(test), step, body })),
        })
    }

    /// Converts a statement to the step of a `for`. A step of the form `test ? a : b` was first read as an `if`.
    fn as_step(&self, step: PendingStmt<'b>) -> Read<Expr<'b>> {
        match step {
            PendingStmt::Effect(step) => Ok(step),
            PendingStmt::If(mut arms, otherwise) if arms.len() == 1 => {
                let Arm { test, body } = arms.remove(0);
                let span = test.span;
                let then = self.as_branch(body, span)?;
                let otherwise = self.as_branch(otherwise.unwrap_or_default(), span)?;
                let kind = ExprKind::Conditional(Box::new(Conditional { test, then, otherwise }));
                Ok(Expr { kind, span })
            }
            _ => self.misplaced(),
        }
    }

    /// Converts a block to a branch of a `?:` in the header of a `for`. A branch without an effect has no code.
    pub(super) fn as_branch(&self, mut block: Block<'b>, span: Span) -> Read<Expr<'b>> {
        match (block.pop(), block.is_empty()) {
            (None, _) => Ok(Expr { kind: ExprKind::Decimal(0), span }),
            (Some(Stmt { kind: StmtKind::Expr(effect), .. }), true) if !resugar::is_datablock(&effect) => Ok(effect),
            _ => self.misplaced(),
        }
    }

    /// Opens a `foreach`. `begin` is followed by `EachNext`, the body, a jump back to `EachNext`, and `EachEnd`.
    pub(super) fn open_foreach(&mut self, begin: Instruction, kind: ForeachKind) -> Read<()> {
        let code = self.code;
        let variable = match (code.loop_variable(begin)?, kind) {
            (LoopVariable::Named(name), _) => self.declared(name, 0)?,
            (LoopVariable::Register(register), ForeachKind::Members) => self.assigned_local(register, Kind::Int)?,
            (LoopVariable::Register(register), ForeachKind::Words) => self.assigned_local(register, Kind::Text)?,
        };
        let source = self.value(Kind::Text)?;
        let next = self.require(Op::EachNext)?;
        let exit = code.target(next);
        let end = code.ending_at(code.target(begin), 1, Op::EachEnd);
        let back = code.ending_at(exit, JUMP_WORDS, Op::Jump);
        let back = back.filter(|&back| code.target(back) == next.at);
        let (Some(back), true) = (back, end.is_some_and(|end| end.at == exit)) else {
            return self.bad_jump();
        };
        self.loops.push(LoopTargets { exit, resume: Some(next.at) });
        let each = Foreach { kind, variable, source, body: Vec::new() };
        self.open(RegionKind::Foreach(Box::new(each)), back.at)
    }

    pub(super) fn close_foreach(&mut self, each: Box<Foreach<'b>>) -> Read<()> {
        self.loops.pop();
        self.require(Op::Jump)?;
        self.require(Op::EachEnd)?;
        self.statement(StmtKind::Foreach(each))
    }
}

//! Loops, and the jumps out of them.
//!
//! `for (start; test; step) body` is compiled as `start; if (test) do { body step } while (test)`,
//! with `continue` going to the step. Where the file records lines, the step and the first test
//! are known by having none of their own.

use std::collections::HashMap;

use tscript_grammar::ast::*;

use super::regions::{Drafts, JUMP_WORDS};
use super::{Builder, Draft, Role};
use crate::code::{Code, Instruction};
use crate::error::Read;
use crate::format::{Kind, Op};
use crate::{literals, tidy};

/// What the pass needs to know of the jumps that lie ahead of it.
#[derive(Default)]
pub(super) struct Jumps {
    /// The jumps back to each place, the innermost loop's first.
    back: HashMap<usize, Vec<Instruction>>,
    /// For each place, where the last jump that skips code to reach it is.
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

    /// The jump back of the outermost loop that starts at `at` and has not been entered.
    pub(super) fn take_loop_from(&mut self, at: usize) -> Option<Instruction> {
        self.back.get_mut(&at)?.pop()
    }
}

/// Where `break` and `continue` go.
pub(super) struct LoopTargets {
    exit: usize,
    /// For a loop with a test, this is only learnt from its first `continue`.
    resume: Option<usize>,
}

/// A body with its test after it.
pub(super) struct Loop<'b> {
    pub(super) test: Expr<'b>,
    pub(super) span: Span,
    /// All but the last statement.
    body: Block<'b>,
    last: Option<(Draft<'b>, Last)>,
}

/// Whether the last statement of a loop is the step of a `for`.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Step,
    Body,
    /// Either reading has the same effect, and it has no line of its own.
    Either,
}

impl<'b> Builder<'_, 'b> {
    /// The jump that ends the first branch of `test`, if there is a second branch.
    pub(super) fn jump_over_else(&self, test: Instruction) -> Option<Instruction> {
        let second = self.code.target(test);
        let jump = self.code.ending_at(second, JUMP_WORDS, Op::Jump)?;
        let end = self.code.target(jump);
        // Otherwise the jump is a `break` or a `continue`, or belongs to an `if` inside this one.
        let fits = (second..=self.region.end).contains(&end) && self.jumps.last_forward.get(&second) == Some(&test.at);
        // `if (a) continue; b;` is `if (a) {} else b;` but for the line of the `continue`.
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
            _ => return self.stray_jump(),
        };
        self.statement(kind)
    }

    pub(super) fn open_loop(&mut self, back: Instruction) -> Read<()> {
        if back.end > self.region.end {
            return self.stray_jump();
        }
        self.loops.push(LoopTargets { exit: back.end, resume: None });
        self.open(Role::Loop(back), back.at)
    }

    pub(super) fn close_loop(
        &mut self,
        mut drafts: Drafts<'b>,
        (kind, mut test): (Kind, Expr<'b>),
        test_start: usize,
    ) -> Read<()> {
        if kind == Kind::Float {
            literals::make_float(&mut test);
        }
        let resume = self.loops.pop().and_then(|targets| targets.resume);
        let last_start = drafts.last().map(|(_, extent)| extent.start);
        let role = match resume {
            Some(resume) if resume == test_start => Last::Body,
            Some(_) if resume == last_start => Last::Step,
            Some(_) => return self.stray_jump(),
            None if last_start.and_then(|at| self.code.line(at)).is_some() => Last::Body,
            None => Last::Either,
        };
        // A loop stays in the body, so that drafts do not nest.
        let last = drafts.pop_if(|(draft, _)| matches!(draft, Draft::Effect(_) | Draft::If(..)));
        if role == Last::Step && last.is_none() {
            return self.misplaced();
        }
        if let Some((_, extent)) = last {
            self.include(extent);
            self.deepen()?;
        }
        let inner = Loop {
            test,
            span: self.code.line(self.taken.start).map_or(self.span, super::line_span),
            body: self.block(drafts)?,
            last: last.map(|(draft, _)| (draft, role)),
        };
        self.draft(Draft::Loop(Box::new(inner)))
    }

    pub(super) fn do_while(&self, inner: Loop<'b>) -> Read<StmtKind<'b>> {
        let Loop { test, mut body, last, .. } = inner;
        match last {
            None => {}
            Some((_, Last::Step)) => return self.misplaced(),
            Some((last, _)) => body.push(self.finish(last)?),
        }
        Ok(StmtKind::DoWhile { body, test })
    }

    /// A `while` or a `for`, from its first test and the loop that the test guards.
    pub(super) fn close_while(&mut self, test: Expr<'b>, inner: Loop<'b>) -> Read<()> {
        let Loop { mut body, last, .. } = inner;
        let code = self.code;
        let test_has_line = code.line(self.taken.start).is_some();
        let before = match self.region.drafts.last() {
            Some((Draft::Effect(before), extent)) if !test_has_line => Some((before, extent.start)),
            _ => None,
        };
        let has_lines = test_has_line || before.is_some_and(|(_, at)| code.line(at).is_some());
        let before = before.map(|(before, _)| before);

        let step = match last {
            None => None,
            Some((step, Last::Step)) => Some(self.as_step(step)?),
            Some((Draft::Effect(step), Last::Either))
                if has_lines
                    || !step.has_effect()
                    || before.is_some_and(|before| tidy::assign_one_variable(before, &step)) =>
            {
                Some(step)
            }
            Some((last, _)) => {
                body.push(self.finish(last)?);
                None
            }
        };
        let starts = before.is_some_and(|before| {
            has_lines
                || !before.has_effect()
                || step.as_ref().is_some_and(|step| tidy::assign_one_variable(before, step))
        });
        let init = match self.region.drafts.pop_if(|_| starts) {
            Some((Draft::Effect(init), extent)) => {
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

    /// The step of a `for`. If it is `test ? a : b`, it has been taken for an `if`.
    fn as_step(&self, step: Draft<'b>) -> Read<Expr<'b>> {
        let branch = |mut block: Block<'b>, span| match (block.pop(), block.is_empty()) {
            (None, _) => Ok(Expr { kind: ExprKind::Decimal(0), span }),
            (Some(Stmt { kind: StmtKind::Expr(effect), .. }), true) if !tidy::is_datablock(&effect) => Ok(effect),
            _ => self.misplaced(),
        };
        match step {
            Draft::Effect(step) => Ok(step),
            Draft::If(mut arms, otherwise) if arms.len() == 1 => {
                let Arm { test, body } = arms.remove(0);
                let span = test.span;
                let then = branch(body, span)?;
                let otherwise = branch(otherwise.unwrap_or_default(), span)?;
                let kind = ExprKind::Conditional(Box::new(Conditional { test, then, otherwise }));
                Ok(Expr { kind, span })
            }
            _ => self.misplaced(),
        }
    }

    /// After `begin` come `EachNext`, the body, a jump back to `EachNext`, and `EachEnd`.
    pub(super) fn open_foreach(&mut self, begin: Instruction, kind: ForeachKind) -> Read<()> {
        let code = self.code;
        let variable = self.declared(code.name(begin, 0)?, 0)?;
        let source = self.value(Kind::Text)?;
        let next = self.require(Op::EachNext)?;
        let exit = code.target(next);
        let end = code.ending_at(code.target(begin), 1, Op::EachEnd);
        let back = code.ending_at(exit, JUMP_WORDS, Op::Jump);
        let back = back.filter(|&back| code.target(back) == next.at);
        let (Some(back), true) = (back, end.is_some_and(|end| end.at == exit)) else {
            return self.stray_jump();
        };
        self.loops.push(LoopTargets { exit, resume: Some(next.at) });
        let each = Foreach { kind, variable, source, body: Vec::new() };
        self.open(Role::Foreach(Box::new(each)), back.at)
    }

    pub(super) fn close_foreach(&mut self, each: Box<Foreach<'b>>) -> Read<()> {
        self.loops.pop();
        self.require(Op::Jump)?;
        self.require(Op::EachEnd)?;
        self.statement(StmtKind::Foreach(each))
    }
}

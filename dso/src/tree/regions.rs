//! Regions, which are ranges of code that a jump skips: functions, the branches of `if` and `?:`, and the right sides
//! of `&&` and `||`.

use tscript_grammar::ast::*;

use super::loops::Loop;
use super::{Builder, Extent, StackItem, line_span};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op, Operand};
use crate::resugar;

/// The number of words in a jump, including its target.
pub(super) const JUMP_WORDS: usize = 2;

pub(super) struct Region<'b> {
    region_kind: RegionKind<'b>,
    pub(super) end: usize,
    /// The height of the stack below the region.
    pub(super) base: usize,
    /// Whether `end` is only an upper bound, and the region ends as soon as its stack holds one integer.
    open_ended: bool,
    /// The extent of the syntax that `region_kind` holds.
    header: Extent,
    pub(super) pending: PendingStmts<'b>,
}

pub(super) enum RegionKind<'b> {
    File,
    /// The body of a function. The variant holds the function's header and its package.
    Function(Box<Function<'b>>, Option<Name<'b>>),
    /// The first branch of a test. The variant holds the test, and the end of the second branch if there is one.
    Then(Expr<'b>, Option<usize>),
    /// The `else` branch of an `if`.
    Else(Arm<'b>),
    /// The last operand of `test ? then : otherwise`.
    Otherwise(Expr<'b>, Kind, Expr<'b>),
    /// The right side of `left &&` or `left ||`.
    Logic(Expr<'b>, BinaryOp),
    /// A loop's body and test, which are followed by the given backward jump.
    Loop(Instruction),
    Foreach(Box<Foreach<'b>>),
}

/// A statement that may still become part of another statement, depending on the code around it.
pub(super) enum PendingStmt<'b> {
    /// An expression whose value is discarded, which may belong in the header of a `for`.
    Effect(Expr<'b>),
    /// An `if` whose arms are in reverse order, since the earlier arms are completed later.
    If(Vec<Arm<'b>>, Option<Block<'b>>),
    Loop(Box<Loop<'b>>),
    Done(Stmt<'b>),
}

pub(super) type PendingStmts<'b> = Vec<(PendingStmt<'b>, Extent)>;

impl<'b> Region<'b> {
    pub(super) fn new(region_kind: RegionKind<'b>, end: usize, base: usize) -> Self {
        let (header, pending) = Default::default();
        Self { region_kind, end, base, open_ended: false, header, pending }
    }
}

impl<'b> Builder<'_, 'b> {
    pub(super) fn open(&mut self, region_kind: RegionKind<'b>, end: usize) -> Read<()> {
        let inside = (self.at..=self.region.end).contains(&end);
        if !inside || self.code.instruction(end).is_none() {
            return self.bad_jump();
        }
        let mut region = Region::new(region_kind, end, self.stack.len());
        region.header = self.consumed;
        self.outer.push(std::mem::replace(&mut self.region, region));
        Ok(())
    }

    pub(super) fn open_function(&mut self, header: Instruction) -> Read<()> {
        let code = self.code;
        let last = [Op::ReturnNothing, Op::Return(Kind::Text)]
            .into_iter()
            .find_map(|op| code.ending_at(code.target(header), 1, op));
        let Some(last) = last.filter(|last| self.outer.is_empty() && last.at < self.region.end) else {
            return self.misplaced();
        };
        self.span = line_span(match code.operand(header, Operand::FunctionLine) >> 1 {
            0 => code.line(header.end).unwrap_or(0),
            line => line,
        });
        let mut function = Function {
            name: self.name(header, 0)?,
            namespace: self.optional_name(header, 1)?,
            parameters: Vec::new(),
            body: Vec::new(),
            span: self.span,
        };
        function.parameters = match code.function_registers(header) {
            Some((count, parameters)) => {
                self.locals.enter(code, &function, count);
                parameters.map(|register| Ok(self.register(register)?.into())).collect::<Read<_>>()?
            }
            None => {
                let parameters = code.parameters(header).zip(1..);
                parameters.map(|(name, position)| Ok(self.declared(name?, position)?.into())).collect::<Read<_>>()?
            }
        };
        let package = self.optional_name(header, 2)?;
        self.constants = &code.functions;
        self.open(RegionKind::Function(Box::new(function), package), last.at)
    }

    pub(super) fn open_if(&mut self, jump: Instruction, kind: Kind) -> Read<()> {
        let test = self.typed(kind)?;
        match self.jump_over_else(jump) {
            Some(over) => self.open(RegionKind::Then(test, Some(self.code.target(over))), over.at),
            None => self.open(RegionKind::Then(test, None), self.code.target(jump)),
        }
    }

    pub(super) fn open_logic(&mut self, jump: Instruction, op: BinaryOp) -> Read<()> {
        let end = self.code.target(jump);
        // `a || (b || c)`, as the labels of a case are compiled, means `(a || b) || c`.
        if matches!(self.region.region_kind, RegionKind::Logic(_, outer) if outer == op)
            && self.region.end == end
            && self.stack.len() == self.region.base + 1
            && let Some(outer) = self.outer.pop()
        {
            self.close(outer)?;
        }
        let left = self.value(Kind::Int)?;
        match self.code.format.short_jumps && end <= jump.at {
            true => self.open(RegionKind::Logic(left, op), self.at),
            false => self.open(RegionKind::Logic(left, op), end),
        }
    }

    /// Returns whether the pass has reached the end of the innermost region.
    ///
    /// Some compilers emit a jump that is too short, and that lands inside the right side of its `&&` or `||`. The pass
    /// corrects this defect by reading that side to its real end.
    pub(super) fn reached_end(&mut self) -> bool {
        let is_past_end = self.at >= self.region.end;
        let (RegionKind::Logic(..), Some(outer)) = (&self.region.region_kind, self.outer.last()) else {
            return is_past_end;
        };
        if !self.code.format.short_jumps || !(is_past_end || self.region.open_ended) {
            return is_past_end;
        }
        let holds_int = self.stack.len() == self.region.base + 1
            && matches!(self.top(), Some(StackItem::Value(kind, _)) if kind.fits(Kind::Int));
        if self.at >= outer.end || holds_int && !self.next_saves_non_int() {
            return true;
        }
        self.region.end = outer.end;
        self.region.open_ended = true;
        false
    }

    /// Returns whether the next instructions assign a float or a text to a variable. The result of `&&` or `||` would be
    /// assigned as an integer, so such an assignment belongs to the right side.
    fn next_saves_non_int(&self) -> bool {
        let save = match self.code.instruction(self.at) {
            Some(Instruction { op: Op::VariableToWrite, end, .. }) => self.code.instruction(end),
            next => next,
        };
        save.is_some_and(|save| matches!(save.op, Op::SaveLocal(kind) | Op::SaveVariable(kind) if kind != Kind::Int))
    }

    /// Ends the innermost region, and returns to `outer`.
    pub(super) fn close(&mut self, outer: Region<'b>) -> Read<()> {
        let is_loop = matches!(self.region.region_kind, RegionKind::Loop(_));
        if is_loop {
            self.note_static_type();
        }
        let value = if self.stack_is_empty() { None } else { Some(self.pop()?) };
        if is_loop {
            self.discard_leftover(Kind::Any)?;
        }
        self.require_empty_stack()?;
        let value_start = self.consumed.start;
        let Region { region_kind, header, pending, .. } = std::mem::replace(&mut self.region, outer);
        self.consumed.start = header.start;
        let value = match (value, &region_kind) {
            (None, _) => None,
            (Some(StackItem::Value(kind, value)), RegionKind::Loop(_)) => Some((kind, value)),
            (Some(StackItem::Value(kind, value)), _) if pending.is_empty() => Some((kind, value)),
            _ => return self.misplaced(),
        };
        if !matches!(region_kind, RegionKind::Logic(..)) {
            self.include(header);
        }
        match (region_kind, value) {
            (RegionKind::Function(mut function, package), None) => {
                function.body = self.block(pending)?;
                self.close_function(*function, package)
            }
            (RegionKind::Then(test, None), None) => self.close_if(test, pending),
            (RegionKind::Then(test, Some(end)), then) => {
                self.at += JUMP_WORDS;
                let region_kind = match then {
                    Some((kind, then)) => RegionKind::Otherwise(test, kind, then),
                    None => RegionKind::Else(Arm { test, body: self.block(pending)? }),
                };
                self.open(region_kind, end)
            }
            (RegionKind::Else(arm), None) => self.close_else(arm, pending),
            (RegionKind::Otherwise(test, kind, then), Some((other, otherwise))) if kind.fits(other) => {
                self.push_conditional(kind, Conditional { test, then, otherwise })
            }
            // In the header of a `for`, one branch of `?:` may leave a value on a value stack while the other does not.
            (RegionKind::Else(Arm { test, body }), Some((Kind::Any, otherwise))) => {
                let then = self.as_branch(body, test.span)?;
                self.push_conditional(Kind::Any, Conditional { test, then, otherwise })
            }
            (RegionKind::Otherwise(test, Kind::Any, then), None) => {
                let block = self.block(pending)?;
                let otherwise = self.as_branch(block, test.span)?;
                self.push_conditional(Kind::Any, Conditional { test, then, otherwise })
            }
            (RegionKind::Logic(left, op), Some((kind, right))) if kind.fits(Kind::Int) => {
                self.push_binary(Kind::Int, (left, header.depth), op, right)
            }
            (RegionKind::Loop(back), Some((kind, test))) if matches!(back.op, Op::JumpIf(wanted) if kind.fits(wanted)) =>
            {
                self.at = back.end;
                self.close_loop(pending, (kind, test), value_start)
            }
            (RegionKind::Foreach(mut each), None) => {
                each.body = self.block(pending)?;
                self.close_foreach(each)
            }
            _ => self.misplaced(),
        }
    }

    fn push_conditional(&mut self, kind: Kind, mut choice: Conditional<'b>) -> Read<()> {
        self.literals.unquote_branch(&mut choice.then);
        self.literals.unquote_branch(&mut choice.otherwise);
        self.push_result(kind, ExprKind::Conditional(Box::new(choice)))
    }

    fn close_function(&mut self, function: Function<'b>, package: Option<Name<'b>>) -> Read<()> {
        // Skip the return that ends every function.
        self.at += 1;
        self.constants = &self.code.file;
        self.locals.leave();
        self.span = function.span;
        match (package, self.region.pending.last_mut()) {
            (None, _) => self.statement(StmtKind::Function(Box::new(function)))?,
            (Some(package), Some((PendingStmt::Done(Stmt { kind: StmtKind::Package { name, functions }, .. }), _)))
                if name.text == package.text =>
            {
                functions.push(function)
            }
            (Some(name), _) => {
                let functions = vec![function];
                self.statement(StmtKind::Package { name, functions })?;
            }
        }
        self.span = Span::default();
        self.require_empty_stack()
    }

    fn close_if(&mut self, test: Expr<'b>, mut pending: PendingStmts<'b>) -> Read<()> {
        // A `while` is compiled as `if (test) do { .. } while (test)`.
        let guards = |(stmt, _): &mut (PendingStmt<'b>, Extent)| match stmt {
            PendingStmt::Loop(inner) => resugar::same_ignoring_spans(&inner.test, &test),
            _ => false,
        };
        if pending.len() == 1
            && let Some((PendingStmt::Loop(inner), extent)) = pending.pop_if(guards)
        {
            self.include(extent);
            return self.close_while(test, *inner);
        }
        let body = self.block(pending)?;
        self.add_pending(PendingStmt::If(vec![Arm { test, body }], None))
    }

    fn close_else(&mut self, arm: Arm<'b>, mut pending: PendingStmts<'b>) -> Read<()> {
        if pending.len() == 1
            && let Some((PendingStmt::If(mut arms, otherwise), extent)) =
                pending.pop_if(|(stmt, _)| matches!(stmt, PendingStmt::If(..)))
        {
            self.include(extent);
            arms.push(arm);
            return self.add_pending(PendingStmt::If(arms, otherwise));
        }
        let otherwise = Some(self.block(pending)?).filter(|block| !block.is_empty());
        self.add_pending(PendingStmt::If(vec![arm], otherwise))
    }

    pub(super) fn add_pending(&mut self, stmt: PendingStmt<'b>) -> Read<()> {
        self.require_empty_stack()?;
        self.region.pending.push((stmt, self.consumed));
        Ok(())
    }

    /// Adds a statement, at the line where its code starts.
    pub(super) fn statement(&mut self, kind: StmtKind<'b>) -> Read<()> {
        let span = self.code.line(self.consumed.start).map_or(self.span, line_span);
        self.add_pending(PendingStmt::Done(Stmt { kind, span }))
    }

    /// Finishes the statements of a block, and adds the block's depth to `self.consumed`.
    pub(super) fn block(&mut self, pending: PendingStmts<'b>) -> Read<Block<'b>> {
        let deepest = pending.iter().map(|(_, extent)| extent.depth).max();
        let others = std::mem::replace(&mut self.consumed.depth, deepest.unwrap_or(0));
        self.add_level()?;
        self.consumed.depth = self.consumed.depth.max(others);
        (pending.into_iter().map(|(stmt, _)| self.finish(stmt))).collect()
    }

    pub(super) fn finish(&self, stmt: PendingStmt<'b>) -> Read<Stmt<'b>> {
        let (span, kind) = match stmt {
            PendingStmt::Done(statement) => return Ok(statement),
            PendingStmt::Effect(effect) if effect.has_effect() => (effect.span, StmtKind::Expr(effect)),
            PendingStmt::Effect(_) => return Err(self.corrupt("a statement without an effect")),
            PendingStmt::If(mut arms, otherwise) => {
                arms.reverse();
                (arms[0].test.span, resugar::if_or_switch(arms, otherwise))
            }
            PendingStmt::Loop(inner) => (inner.span, self.do_while(*inner)?),
        };
        Ok(Stmt { kind, span })
    }
}

//! Stretches of code that a jump skips: functions, the branches of `if` and `?:`, and the right
//! sides of `&&` and `||`.

use tscript_grammar::ast::*;

use super::loops::Loop;
use super::{Builder, Extent, Piece, line_span};
use crate::code::Instruction;
use crate::error::Read;
use crate::format::{Kind, Op, Operand};
use crate::tidy;

/// The words of a jump and its target.
pub(super) const JUMP_WORDS: usize = 2;

pub(super) struct Region<'b> {
    role: Role<'b>,
    pub(super) end: usize,
    /// The height of the stack below the region.
    pub(super) base: usize,
    /// Whether `end` is only a bound, and the region ends as soon as it holds an int.
    open_ended: bool,
    /// The extent of what the role holds.
    header: Extent,
    pub(super) drafts: Drafts<'b>,
}

pub(super) enum Role<'b> {
    File,
    /// A function that lacks its body, and its package.
    Function(Box<Function<'b>>, Option<Name<'b>>),
    /// What a test guards, and where the other branch ends if there is one.
    Then(Expr<'b>, Option<usize>),
    /// The other branch of an `if`.
    Else(Arm<'b>),
    /// The other branch of `test ? then :`.
    Otherwise(Expr<'b>, Kind, Expr<'b>),
    /// The right side of `left &&` or `left ||`.
    Logic(Expr<'b>, BinaryOp),
    /// A body and the test after it, which the given jump follows.
    Loop(Instruction),
    Foreach(Box<Foreach<'b>>),
}

/// A statement that the code around it may still make a part of another.
pub(super) enum Draft<'b> {
    /// An expression whose value is dropped. It may belong in the header of a `for`.
    Effect(Expr<'b>),
    /// An `if` with its last arm first, since the arms before it are found later.
    If(Vec<Arm<'b>>, Option<Block<'b>>),
    Loop(Box<Loop<'b>>),
    Done(Stmt<'b>),
}

pub(super) type Drafts<'b> = Vec<(Draft<'b>, Extent)>;

impl<'b> Region<'b> {
    pub(super) fn new(role: Role<'b>, end: usize, base: usize) -> Self {
        let (header, drafts) = Default::default();
        Self { role, end, base, open_ended: false, header, drafts }
    }
}

impl<'b> Builder<'_, 'b> {
    pub(super) fn open(&mut self, role: Role<'b>, end: usize) -> Read<()> {
        let inside = (self.at..=self.region.end).contains(&end);
        if !inside || self.code.instruction(end).is_none() {
            return self.stray_jump();
        }
        let mut region = Region::new(role, end, self.stack.len());
        region.header = self.taken;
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
        let parameters = code.parameters(header).zip(1..).map(|(name, position)| self.declared(name?, position));
        let function = Function {
            name: self.name(header, 0)?,
            namespace: self.optional_name(header, 1)?,
            parameters: parameters.collect::<Read<_>>()?,
            body: Vec::new(),
            span: self.span,
        };
        let package = self.optional_name(header, 2)?;
        self.constants = code.functions;
        self.open(Role::Function(Box::new(function), package), last.at)
    }

    pub(super) fn open_if(&mut self, jump: Instruction, kind: Kind) -> Read<()> {
        let test = self.typed(kind)?;
        match self.jump_over_else(jump) {
            Some(over) => self.open(Role::Then(test, Some(self.code.target(over))), over.at),
            None => self.open(Role::Then(test, None), self.code.target(jump)),
        }
    }

    pub(super) fn open_logic(&mut self, jump: Instruction, op: BinaryOp) -> Read<()> {
        let end = self.code.target(jump);
        // `a || (b || c)`, as the labels of a case are compiled, means `(a || b) || c`.
        if matches!(self.region.role, Role::Logic(_, outer) if outer == op)
            && self.region.end == end
            && self.stack.len() == self.region.base + 1
            && let Some(outer) = self.outer.pop()
        {
            self.close(outer)?;
        }
        let left = self.value(Kind::Int)?;
        match self.code.format.short_jumps && end == jump.at {
            true => self.open(Role::Logic(left, op), self.at),
            false => self.open(Role::Logic(left, op), end),
        }
    }

    /// Whether the pass has come to the end of the innermost region.
    ///
    /// A jump that is too short lands inside the right side of its `&&` or `||`. That is a
    /// miscompilation, so the side is read on to its real end.
    pub(super) fn reached_end(&mut self) -> bool {
        let complete =
            self.stack.len() == self.region.base + 1 && matches!(self.top(), Some(Piece::Value(Kind::Int, _)));
        if self.at >= self.region.end
            && !complete
            && self.code.format.short_jumps
            && let (Role::Logic(..), Some(outer)) = (&self.region.role, self.outer.last())
        {
            self.region.end = outer.end;
            self.region.open_ended = true;
        }
        self.at >= self.region.end || (self.region.open_ended && complete)
    }

    /// Ends the innermost region, and goes back to `outer`.
    pub(super) fn close(&mut self, outer: Region<'b>) -> Read<()> {
        let value = if self.is_idle() { None } else { Some(self.pop()?) };
        self.between_statements()?;
        let value_start = self.taken.start;
        let Region { role, header, drafts, .. } = std::mem::replace(&mut self.region, outer);
        self.taken.start = header.start;
        let value = match (value, &role) {
            (None, _) => None,
            (Some(Piece::Value(kind, value)), Role::Loop(_)) => Some((kind, value)),
            (Some(Piece::Value(kind, value)), _) if drafts.is_empty() => Some((kind, value)),
            _ => return self.misplaced(),
        };
        if !matches!(role, Role::Logic(..)) {
            self.include(header);
        }
        match (role, value) {
            (Role::Function(mut function, package), None) => {
                function.body = self.block(drafts)?;
                self.close_function(*function, package)
            }
            (Role::Then(test, None), None) => self.close_if(test, drafts),
            (Role::Then(test, Some(end)), then) => {
                self.at += JUMP_WORDS;
                let role = match then {
                    Some((kind, then)) => Role::Otherwise(test, kind, then),
                    None => Role::Else(Arm { test, body: self.block(drafts)? }),
                };
                self.open(role, end)
            }
            (Role::Else(arm), None) => self.close_else(arm, drafts),
            (Role::Otherwise(test, kind, then), Some((other, otherwise))) if kind == other => {
                let choice = Conditional { test, then, otherwise };
                self.produce(kind, ExprKind::Conditional(Box::new(choice)))
            }
            (Role::Logic(left, op), Some((Kind::Int, right))) => self.link(Kind::Int, (left, header.depth), op, right),
            (Role::Loop(back), Some((kind, test))) if back.op == Op::JumpIf(kind) => {
                self.at = back.end;
                self.close_loop(drafts, (kind, test), value_start)
            }
            (Role::Foreach(mut each), None) => {
                each.body = self.block(drafts)?;
                self.close_foreach(each)
            }
            _ => self.misplaced(),
        }
    }

    fn close_function(&mut self, function: Function<'b>, package: Option<Name<'b>>) -> Read<()> {
        // Past the return that ends every function.
        self.at += 1;
        self.constants = self.code.file;
        self.span = function.span;
        match (package, self.region.drafts.last_mut()) {
            (None, _) => self.statement(StmtKind::Function(Box::new(function)))?,
            (Some(package), Some((Draft::Done(Stmt { kind: StmtKind::Package { name, functions }, .. }), _)))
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
        self.between_statements()
    }

    fn close_if(&mut self, test: Expr<'b>, mut drafts: Drafts<'b>) -> Read<()> {
        // A `while` is compiled as `if (test) do { .. } while (test)`.
        let guards = |(draft, _): &mut (Draft<'b>, Extent)| match draft {
            Draft::Loop(inner) => tidy::same(&inner.test, &test),
            _ => false,
        };
        if drafts.len() == 1
            && let Some((Draft::Loop(inner), extent)) = drafts.pop_if(guards)
        {
            self.include(extent);
            return self.close_while(test, *inner);
        }
        let body = self.block(drafts)?;
        self.draft(Draft::If(vec![Arm { test, body }], None))
    }

    fn close_else(&mut self, arm: Arm<'b>, mut drafts: Drafts<'b>) -> Read<()> {
        if drafts.len() == 1
            && let Some((Draft::If(mut arms, otherwise), extent)) =
                drafts.pop_if(|(draft, _)| matches!(draft, Draft::If(..)))
        {
            self.include(extent);
            arms.push(arm);
            return self.draft(Draft::If(arms, otherwise));
        }
        let otherwise = Some(self.block(drafts)?).filter(|block| !block.is_empty());
        self.draft(Draft::If(vec![arm], otherwise))
    }

    pub(super) fn draft(&mut self, draft: Draft<'b>) -> Read<()> {
        self.between_statements()?;
        self.region.drafts.push((draft, self.taken));
        Ok(())
    }

    /// Adds a statement, at the line where its code starts.
    pub(super) fn statement(&mut self, kind: StmtKind<'b>) -> Read<()> {
        let span = self.code.line(self.taken.start).map_or(self.span, line_span);
        self.draft(Draft::Done(Stmt { kind, span }))
    }

    /// Finishes the statements of a block, which counts as taken.
    pub(super) fn block(&mut self, drafts: Drafts<'b>) -> Read<Block<'b>> {
        let deepest = drafts.iter().map(|(_, extent)| extent.depth).max();
        let others = std::mem::replace(&mut self.taken.depth, deepest.unwrap_or(0));
        self.deepen()?;
        self.taken.depth = self.taken.depth.max(others);
        (drafts.into_iter().map(|(draft, _)| self.finish(draft))).collect()
    }

    pub(super) fn finish(&self, draft: Draft<'b>) -> Read<Stmt<'b>> {
        let (span, kind) = match draft {
            Draft::Done(statement) => return Ok(statement),
            Draft::Effect(effect) if effect.has_effect() => (effect.span, StmtKind::Expr(effect)),
            Draft::Effect(_) => return Err(self.corrupt("a statement without an effect")),
            Draft::If(mut arms, otherwise) => {
                arms.reverse();
                (arms[0].test.span, tidy::choice(arms, otherwise))
            }
            Draft::Loop(inner) => (inner.span, self.do_while(*inner)?),
        };
        Ok(Stmt { kind, span })
    }
}

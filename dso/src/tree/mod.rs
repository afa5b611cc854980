//! Runs the code on pieces of syntax instead of values.
//!
//! Each instruction takes its operands from one stack and leaves a larger piece there. A jump
//! opens a region, which becomes part of a statement or an expression when the pass reaches its
//! end. Nothing recurses, and code that no compiler writes is an error.

mod expressions;
mod loops;
mod objects;
mod regions;

use tscript_grammar::ast::*;

use super::code::{Code, Constants, Instruction};
use super::error::{Fault, Read};
use super::format::{Kind, Op};
use super::{literals, names};
use loops::{Jumps, LoopTargets};
use regions::{Draft, Region, Role};

/// What waits on the stack.
enum Piece<'b> {
    Value(Kind, Expr<'b>),
    /// `i, j`
    Indices(Vec<Expr<'b>>),
    /// Text that is the left side of an operator. With `@`, it may be taken back instead.
    Held(BinaryOp, Expr<'b>),
    /// `i, j` set aside for a field.
    HeldIndices(Vec<Expr<'b>>),
    /// `i, j,`
    OpenIndices(Vec<Expr<'b>>),
    /// `%array[`
    Array(Variable<'b>),
    /// `object->`
    Owner(Expr<'b>),
    Arguments(Vec<Expr<'b>>),
    /// An object that is taking its fields.
    Created(Box<Object<'b>>, Span),
    /// An object that is taking its children.
    Added(Box<Object<'b>>, Span),
}

/// Where the code of a piece starts, and the levels of its tree.
#[derive(Clone, Copy, Default)]
struct Extent {
    start: usize,
    depth: usize,
}

struct Builder<'c, 'b> {
    code: &'c Code<'b>,
    jumps: Jumps,
    spare_names: names::SpareNames,
    max_nesting: usize,
    constants: Constants<'b>,
    /// The next instruction.
    at: usize,
    /// The line of the statement in hand.
    span: Span,
    /// The extent of everything that the instruction in hand has taken.
    taken: Extent,
    stack: Vec<(Piece<'b>, Extent)>,
    /// The innermost region, and those around it.
    region: Region<'b>,
    outer: Vec<Region<'b>>,
    loops: Vec<LoopTargets>,
}

pub(super) fn build<'b>(code: &Code<'b>, max_nesting: usize) -> Read<Block<'b>> {
    let last = code.ending_at(code.len(), 1, Op::Return(Kind::Text));
    let last = last.ok_or(Fault::Tables("its code does not end with a return"))?;
    let mut builder = Builder {
        code,
        jumps: Jumps::find(code),
        spare_names: names::SpareNames::avoiding(code.all_names()),
        max_nesting,
        constants: code.file,
        at: 0,
        span: Span::default(),
        taken: Extent::default(),
        stack: Vec::new(),
        region: Region::new(Role::File, last.at, 0),
        outer: Vec::new(),
        loops: Vec::new(),
    };
    loop {
        builder.taken = Extent { start: builder.at, depth: 0 };
        if !builder.reached_end() {
            builder.step()?;
        } else if let Some(outer) = builder.outer.pop() {
            builder.close(outer)?;
        } else {
            builder.between_statements()?;
            let drafts = std::mem::take(&mut builder.region.drafts);
            return builder.block(drafts);
        }
    }
}

fn line_span(line: u32) -> Span {
    Span { start: line, end: line }
}

impl<'b> Builder<'_, 'b> {
    fn step(&mut self) -> Read<()> {
        if let Some(line) = self.code.line(self.at) {
            self.span = line_span(line);
        }
        if let Some(back) = self.jumps.take_loop_from(self.at) {
            return self.open_loop(back);
        }
        let next = self.next()?;
        match next.op {
            Op::Function => self.open_function(next),
            Op::JumpUnless(kind) => self.open_if(next, kind),
            Op::ShortCircuit(op) => self.open_logic(next, op),
            Op::EachMember => self.open_foreach(next, ForeachKind::Members),
            Op::EachWord => self.open_foreach(next, ForeachKind::Words),
            Op::Jump => self.break_or_continue(next),
            Op::Return(Kind::Text) | Op::ReturnNothing if self.is_idle() => self.statement(StmtKind::Return(None)),
            Op::Return(kind) => {
                let mut value = self.typed(kind)?;
                self.passed(&mut value);
                self.statement(StmtKind::Return(Some(value)))
            }
            Op::Discard(kind) => self.discard(kind),
            Op::Assert => {
                let test = Box::new(self.value(Kind::Int)?);
                let message = Some(self.code.text(self.constants, next)?.into());
                let assertion = self.node(ExprKind::Assert { test, message })?;
                self.draft(Draft::Effect(assertion))
            }
            Op::DocComment => self.between_statements(),
            Op::CreateObject => self.create_object(next),
            Op::NewOwner => self.initialise_field(),
            Op::AddObject => self.add_object(),
            Op::EndObject => self.end_object(),
            _ => self.expression(next),
        }
    }

    fn corrupt(&self, problem: &'static str) -> Fault {
        Fault::Code(self.at, problem)
    }

    fn misplaced<T>(&self) -> Read<T> {
        Err(self.corrupt("an instruction out of place"))
    }

    fn stray_jump<T>(&self) -> Read<T> {
        Err(self.corrupt("a jump to a wrong place"))
    }

    // The code

    /// The next instruction, if it lies inside the region.
    fn peek(&self) -> Option<Instruction> {
        (self.code.instruction(self.at)).filter(|next| next.end <= self.region.end)
    }

    fn next(&mut self) -> Read<Instruction> {
        let Some(next) = self.peek() else { return self.stray_jump() };
        self.at = next.end;
        Ok(next)
    }

    /// Takes the next instructions if they are `ops`.
    fn accept(&mut self, ops: &[Op]) -> bool {
        let start = self.at;
        let found = (ops.iter()).all(|&op| self.next().is_ok_and(|next| next.op == op));
        if !found {
            self.at = start;
        }
        found
    }

    fn require(&mut self, op: Op) -> Read<Instruction> {
        let next = self.next()?;
        if next.op == op { Ok(next) } else { self.misplaced() }
    }

    fn name(&self, of: Instruction, index: usize) -> Read<Name<'b>> {
        (self.optional_name(of, index)?).ok_or(self.corrupt("a missing name"))
    }

    fn optional_name(&self, of: Instruction, index: usize) -> Read<Option<Name<'b>>> {
        match self.code.name(of, index)? {
            [] => Ok(None),
            word => self.well_formed(names::name(word, self.span)).map(Some),
        }
    }

    fn variable(&self, word: &'b [u8]) -> Read<Variable<'b>> {
        self.well_formed(names::variable(word, self.span))
    }

    /// A parameter, or at position 0 the variable of a `foreach`. It has no name if nothing uses it.
    fn declared(&self, word: &'b [u8], position: usize) -> Read<Variable<'b>> {
        if word.is_empty() { Ok(self.spare_names.at(position, self.span)) } else { self.variable(word) }
    }

    fn well_formed<T>(&self, name: Option<T>) -> Read<T> {
        name.ok_or(self.corrupt("a malformed name"))
    }

    // The stack

    /// Whether the region has nothing on the stack.
    fn is_idle(&self) -> bool {
        self.stack.len() == self.region.base
    }

    fn between_statements(&self) -> Read<()> {
        match self.is_idle() {
            true => Ok(()),
            false => Err(self.corrupt("an unfinished expression")),
        }
    }

    fn top(&self) -> Option<&Piece<'b>> {
        self.stack[self.region.base..].last().map(|(piece, _)| piece)
    }

    fn push(&mut self, piece: Piece<'b>) -> Read<()> {
        self.stack.push((piece, self.taken));
        Ok(())
    }

    fn pop(&mut self) -> Read<Piece<'b>> {
        let top = if self.is_idle() { None } else { self.stack.pop() };
        let (piece, extent) = top.ok_or(self.corrupt("a missing operand"))?;
        self.include(extent);
        Ok(piece)
    }

    fn include(&mut self, extent: Extent) {
        self.taken.start = self.taken.start.min(extent.start);
        self.taken.depth = self.taken.depth.max(extent.depth);
    }

    fn value(&mut self, kind: Kind) -> Read<Expr<'b>> {
        match self.pop()? {
            Piece::Value(found, value) if found == kind => Ok(value),
            _ => self.misplaced(),
        }
    }

    /// A value for a context whose instruction was chosen by the value's static type.
    fn typed(&mut self, kind: Kind) -> Read<Expr<'b>> {
        let mut value = self.value(kind)?;
        if kind == Kind::Float {
            literals::make_float(&mut value);
        }
        Ok(value)
    }

    /// Tidies an argument or a result.
    fn passed(&self, value: &mut Expr<'b>) {
        literals::unquote_passed(value, self.code.format);
    }

    /// Counts one level above everything taken.
    fn deepen(&mut self) -> Read<()> {
        self.taken.depth += 1;
        match self.taken.depth > self.max_nesting {
            true => Err(Fault::TooDeep(self.max_nesting)),
            false => Ok(()),
        }
    }

    fn node(&mut self, kind: ExprKind<'b>) -> Read<Expr<'b>> {
        self.deepen()?;
        Ok(Expr { kind, span: self.span })
    }

    /// Leaves a new expression on the stack.
    fn produce(&mut self, form: Kind, kind: ExprKind<'b>) -> Read<()> {
        let value = self.node(kind)?;
        self.push(Piece::Value(form, value))
    }

    fn discard(&mut self, kind: Kind) -> Read<()> {
        let value = self.value(kind)?;
        self.draft(Draft::Effect(value))
    }
}

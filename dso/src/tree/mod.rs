//! Builds a syntax tree by executing the code symbolically, on syntax nodes instead of values.
//!
//! Each instruction pops its operands from one stack and pushes a larger node. A jump opens a region, which becomes
//! part of a statement or an expression when the pass reaches its end. The pass does not recurse, and it rejects code
//! that no compiler emits.

mod expressions;
mod locals;
mod loops;
mod objects;
mod places;
mod regions;
mod text;

use std::collections::HashSet;

use tscript_grammar::ast::*;

use super::code::{Bytes, Code, Constants, Instruction};
use super::error::{Fault, Read};
use super::format::{Kind, Op};
use super::literals::Literals;
use super::names;
use locals::Locals;
use loops::{Jumps, LoopTargets};
use regions::{PendingStmt, Region, RegionKind};

/// The instruction that pops the top of a value stack.
const POP: Op = Op::Discard(Kind::Any);

/// An entry of the stack: an expression, or an incomplete construct.
enum StackItem<'b> {
    Value(Kind, Expr<'b>),
    /// A list of indices: `i, j`.
    Indices(Vec<Expr<'b>>),
    /// Text that is the left side of an operator. If the operator is `@`, `PopText` may instead use the text alone.
    PushedText(BinaryOp, Expr<'b>),
    /// A list of indices that is saved for a field access.
    PushedIndices(Vec<Expr<'b>>),
    /// A list of indices that expects another: `i, j,`.
    OpenIndices(Vec<Expr<'b>>),
    /// An array that expects its indices: `%array[`.
    Array(Variable<'b>),
    /// An object that expects the name of a child: `object->`.
    Parent(Expr<'b>),
    Arguments(Vec<Expr<'b>>),
    /// An object declaration whose fields are being read.
    Created(Box<Object<'b>>, Span),
    /// An object declaration whose children are being read.
    Added(Box<Object<'b>>, Span),
}

/// The position at which a node's code starts, and the depth of its tree.
#[derive(Clone, Copy, Default)]
struct Extent {
    start: usize,
    depth: usize,
}

struct Builder<'c, 'b> {
    code: &'c Code<'b>,
    jumps: Jumps,
    generated_names: names::GeneratedNames,
    locals: Locals<'b>,
    literals: Literals,
    max_nesting: usize,
    constants: &'c Constants<'b>,
    /// The position of the next instruction.
    at: usize,
    /// The line of the current statement.
    span: Span,
    /// The combined extent of everything that the current instruction has consumed.
    consumed: Extent,
    stack: Vec<(StackItem<'b>, Extent)>,
    /// The innermost region. `outer` holds the regions that enclose it.
    region: Region<'b>,
    outer: Vec<Region<'b>>,
    loops: Vec<LoopTargets>,
}

pub(super) fn build<'b>(code: &Code<'b>, max_nesting: usize) -> Read<Block<'b>> {
    // The first pass finds the assignments that must be spelled out, which few files have.
    let (statements, spelled_out) = pass(code, max_nesting, HashSet::new())?;
    if spelled_out.is_empty() { Ok(statements) } else { Ok(pass(code, max_nesting, spelled_out)?.0) }
}

/// Returns the statements, and [`Locals::spelled_out`] with the positions that the pass added.
fn pass<'b>(code: &Code<'b>, max_nesting: usize, spelled_out: HashSet<usize>) -> Read<(Block<'b>, HashSet<usize>)> {
    let last = code.ending_at(code.len(), 1, code.format.last_op);
    let last = last.ok_or(Fault::Tables("its code does not end with a return"))?;
    let mut builder = Builder {
        code,
        jumps: Jumps::find(code),
        generated_names: names::GeneratedNames::for_unused(code),
        locals: Locals::new(code, spelled_out),
        literals: Literals::of(code.format),
        max_nesting,
        constants: &code.file,
        at: 0,
        span: Span::default(),
        consumed: Extent::default(),
        stack: Vec::new(),
        region: Region::new(RegionKind::File, last.at, 0),
        outer: Vec::new(),
        loops: Vec::new(),
    };
    loop {
        builder.consumed = Extent { start: builder.at, depth: 0 };
        if !builder.reached_end() {
            builder.step()?;
        } else if let Some(outer) = builder.outer.pop() {
            builder.close(outer)?;
        } else {
            builder.require_empty_stack()?;
            let pending = std::mem::take(&mut builder.region.pending);
            return Ok((builder.block(pending)?, builder.locals.spelled_out));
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
            Op::Return(Kind::Text) | Op::ReturnNothing if self.stack_is_empty() => {
                self.statement(StmtKind::Return(None))
            }
            Op::Return(kind) => {
                let mut value = self.typed(kind)?;
                self.literals.unquote_passed(&mut value);
                self.statement(StmtKind::Return(Some(value)))
            }
            Op::Discard(kind) => self.discard(kind),
            Op::IncrementLocal => self.increment_local(next),
            Op::Assert => {
                let test = Box::new(self.value(Kind::Int)?);
                let message = Some(self.code.text(self.constants, next)?);
                let assertion = self.node(ExprKind::Assert { test, message })?;
                self.add_pending(PendingStmt::Effect(assertion))
            }
            Op::DocComment => self.require_empty_stack(),
            Op::CreateObject => self.create_object(next),
            Op::SetNewObject => self.initialise_field(),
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

    fn bad_jump<T>(&self) -> Read<T> {
        Err(self.corrupt("a jump to a wrong place"))
    }

    // Reading instructions

    /// Returns the next instruction, if it lies inside the region.
    fn peek(&self) -> Option<Instruction> {
        (self.code.instruction(self.at)).filter(|next| next.end <= self.region.end)
    }

    fn next(&mut self) -> Read<Instruction> {
        let Some(next) = self.peek() else { return self.bad_jump() };
        self.at = next.end;
        Ok(next)
    }

    /// Consumes the next instructions if they are `ops`, and returns whether they were.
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
            word if word.is_empty() => Ok(None),
            word => self.well_formed(names::name(word, self.span)).map(Some),
        }
    }

    fn variable(&self, word: Bytes<'b>) -> Read<Variable<'b>> {
        self.well_formed(names::variable(word, self.span))
    }

    /// Returns a parameter, or for position 0 the variable of a `foreach`. A compiler may omit the name of an unused
    /// variable, which then gets a generated name.
    fn declared(&self, word: Bytes<'b>, position: usize) -> Read<Variable<'b>> {
        if word.is_empty() { Ok(self.generated_names.at(position, self.span)) } else { self.variable(word) }
    }

    fn well_formed<T>(&self, name: Option<T>) -> Read<T> {
        name.ok_or(self.corrupt("a malformed name"))
    }

    // Using the stack

    /// Returns whether the innermost region has nothing on the stack.
    fn stack_is_empty(&self) -> bool {
        self.stack.len() == self.region.base
    }

    fn require_empty_stack(&self) -> Read<()> {
        match self.stack_is_empty() {
            true => Ok(()),
            false => Err(self.corrupt("an unfinished expression")),
        }
    }

    fn top(&self) -> Option<&StackItem<'b>> {
        self.stack[self.region.base..].last().map(|(item, _)| item)
    }

    fn push(&mut self, item: StackItem<'b>) -> Read<()> {
        self.stack.push((item, self.consumed));
        Ok(())
    }

    fn pop(&mut self) -> Read<StackItem<'b>> {
        let top = if self.stack_is_empty() { None } else { self.stack.pop() };
        let (item, extent) = top.ok_or(self.corrupt("a missing operand"))?;
        self.include(extent);
        Ok(item)
    }

    fn include(&mut self, extent: Extent) {
        self.consumed.start = self.consumed.start.min(extent.start);
        self.consumed.depth = self.consumed.depth.max(extent.depth);
    }

    fn value(&mut self, kind: Kind) -> Read<Expr<'b>> {
        match self.pop()? {
            StackItem::Value(found, value) if found.fits(kind) => Ok(value),
            _ => self.misplaced(),
        }
    }

    /// Pops a value for an instruction that the compiler chose by the value's static type.
    fn typed(&mut self, kind: Kind) -> Read<Expr<'b>> {
        self.note_static_type();
        let is_float = matches!(self.top(), Some(StackItem::Value(Kind::Float, _)));
        let mut value = self.value(kind)?;
        if is_float {
            self.literals.make_float(&mut value);
        }
        Ok(value)
    }

    /// Returns the type that the result of an operation has on the stack. On a value stack any instruction can take
    /// it, whereas a constant or a variable is always loaded in the type that is wanted.
    fn result_type(&self, computed: Kind) -> Kind {
        if self.code.format.value_stack { Kind::Any } else { computed }
    }

    /// Adds one level of nesting above everything consumed, and checks the limit.
    fn add_level(&mut self) -> Read<()> {
        self.consumed.depth += 1;
        match self.consumed.depth > self.max_nesting {
            true => Err(Fault::TooDeep(self.max_nesting)),
            false => Ok(()),
        }
    }

    fn node(&mut self, kind: ExprKind<'b>) -> Read<Expr<'b>> {
        self.add_level()?;
        Ok(Expr { kind, span: self.span })
    }

    /// Pushes a constant or a read, which was loaded as `value_type`.
    fn push_loaded(&mut self, value_type: Kind, kind: ExprKind<'b>) -> Read<()> {
        let value = self.node(kind)?;
        self.push(StackItem::Value(value_type, value))
    }

    /// Pushes the result of an operation.
    fn push_result(&mut self, computed: Kind, kind: ExprKind<'b>) -> Read<()> {
        self.push_loaded(self.result_type(computed), kind)
    }

    fn discard(&mut self, kind: Kind) -> Read<()> {
        let value = self.value(kind)?;
        self.add_pending(PendingStmt::Effect(value))
    }

    /// Discards a value that the header of a `for` left on the stack. Compilers emit no instruction to discard a
    /// concatenation there or, on a value stack, the result of any operator.
    fn discard_leftover(&mut self, kind: Kind) -> Read<()> {
        if matches!(self.top(), Some(StackItem::Value(found, _)) if *found == kind) {
            let consumed = std::mem::replace(&mut self.consumed, Extent { start: self.at, depth: 0 });
            self.discard(kind)?;
            self.consumed = consumed;
        }
        Ok(())
    }
}

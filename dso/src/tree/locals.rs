//! Locals that are registers.
//!
//! A table names the registers of each function, but not those of the code outside functions. The compiler gives a
//! local a static type, which the source must preserve. The source does so by having the same assignments in the same
//! order, except that `%a += b` and `%a = %a + b` compile to the same code. As the first mention of `%a`, the former gives
//! it a type and the latter does not, so the later uses of `%a` decide between the two.

use std::collections::{HashMap, HashSet};

use tscript_grammar::ast::*;

use super::{Builder, PendingStmt, StackItem};
use crate::code::{Code, Instruction};
use crate::error::Read;
use crate::format::{Kind, Op, Operand};
use crate::names::{self, GeneratedNames};

/// The namespace under which the table lists a function that has none.
const NO_NAMESPACE: &str = "(null)";

pub(super) struct Locals<'b> {
    file: Frame<'b>,
    function: Option<Frame<'b>>,
    generated_names: GeneratedNames,
    /// For each list in the table, the number of names that earlier functions have taken.
    taken: HashMap<Vec<u8>, usize>,
    /// The positions of the reads that start an `%a = %a + b` which must not become `%a += b`.
    pub(super) spelled_out: HashSet<usize>,
}

/// The registers of a function, or of the code outside functions.
#[derive(Default)]
struct Frame<'b> {
    /// The number of registers, which only a function declares.
    count: Option<u32>,
    /// The variable of each register that has a usable name.
    variables: Vec<Option<Variable<'b>>>,
    /// The registers that have been mentioned. A register has a value while its type rests on a compound assignment.
    mentioned: HashMap<u32, Option<FirstUpdate>>,
}

/// A compound assignment that is the first mention of its local.
#[derive(Clone, Copy)]
struct FirstUpdate {
    at: usize,
    kind: Kind,
}

impl<'b> Locals<'b> {
    pub(super) fn new(code: &Code<'b>, spelled_out: HashSet<usize>) -> Self {
        let generated_names = GeneratedNames::for_registers(code);
        Self { file: Frame::default(), function: None, generated_names, taken: HashMap::new(), spelled_out }
    }

    /// Starts the frame of `function`, which has `count` registers.
    pub(super) fn enter(&mut self, code: &Code<'b>, function: &Function<'b>, count: u32) {
        let namespace = function.namespace.as_ref().map_or(NO_NAMESPACE, |namespace| &namespace.text);
        let mut key = format!("{namespace}::{}", function.name.text).into_bytes();
        key.make_ascii_lowercase();
        // The table cuts its strings to a length that fits in a byte, which can make two names equal.
        key.truncate(u8::MAX.into());
        let listed = code.registers.get(&key).map_or(&[][..], |names| names);
        let taken = self.taken.entry(key).or_default();
        let mut seen = HashSet::new();
        let variable = |&name: &&'b [u8]| {
            names::variable(name.into(), function.span).filter(|_| seen.insert(name.to_ascii_lowercase()))
        };
        let variables: Vec<_> = listed[*taken..].iter().take(count as usize).map(variable).collect();
        *taken += variables.len();
        self.function = Some(Frame { count: Some(count), variables, mentioned: HashMap::new() });
    }

    pub(super) fn leave(&mut self) {
        self.function = None;
    }

    fn frame(&mut self) -> &mut Frame<'b> {
        self.function.as_mut().unwrap_or(&mut self.file)
    }
}

impl<'b> Builder<'_, 'b> {
    /// Returns the variable of a register. A parameter that was written as a global has a register too.
    pub(super) fn register(&mut self, register: u32) -> Read<Variable<'b>> {
        let frame = self.locals.frame();
        if frame.count.is_some_and(|count| register >= count) {
            return Err(self.corrupt("a missing register"));
        }
        frame.mentioned.entry(register).or_default();
        let named = frame.variables.get(register as usize).cloned().flatten();
        let mut variable = named.unwrap_or_else(|| self.locals.generated_names.at(register as usize, self.span));
        variable.name.span = self.span;
        self.code.charge_text(variable.name.text.len())?;
        Ok(variable)
    }

    fn local(&mut self, register: u32) -> Read<Variable<'b>> {
        let variable = self.register(register)?;
        self.well_formed(Some(variable).filter(|variable| variable.scope == Scope::Local))
    }

    /// Returns the local of a register that is assigned a value of type `kind`.
    pub(super) fn assigned_local(&mut self, register: u32, kind: Kind) -> Read<Variable<'b>> {
        // A local loses its static type at an assignment of another type.
        if let Some(first) = self.locals.frame().mentioned.get_mut(&register) {
            first.take_if(|first| first.kind != kind);
        }
        self.local(register)
    }

    pub(super) fn load_local(&mut self, load: Instruction, kind: Kind) -> Read<()> {
        let register = self.code.operand(load, Operand::Number);
        let save = self.code.instruction(load.end).and_then(|operator| self.code.instruction(operator.end));
        if save.is_some_and(|save| self.code.operand(save, Operand::Number) == register)
            && !self.locals.spelled_out.contains(&load.at)
            && let Some(change) = self.update(kind, Op::SaveLocal(kind))?
        {
            self.locals.frame().mentioned.entry(register).or_insert(Some(FirstUpdate { at: load.at, kind }));
            let place = Place::Variable(self.assigned_local(register, kind)?);
            return self.push_assignment(kind, place, change);
        }
        let place = Place::Variable(self.local(register)?);
        self.push_loaded(kind, ExprKind::Read(place))
    }

    pub(super) fn save_local(&mut self, save: Instruction, kind: Kind) -> Read<()> {
        let value = self.typed(kind)?;
        let variable = self.assigned_local(self.code.operand(save, Operand::Number), kind)?;
        self.push_assignment(kind, Place::Variable(variable), Change::Set(value))
    }

    pub(super) fn increment_local(&mut self, increment: Instruction) -> Read<()> {
        let place = Place::Variable(self.assigned_local(self.code.operand(increment, Operand::Number), Kind::Float)?);
        let effect = self.node(ExprKind::Assign(Box::new(Assign { place, change: Change::Increment })))?;
        self.add_pending(PendingStmt::Effect(effect))
    }

    /// Notes that the value on top of the stack was loaded in its static type. If the value is a local whose first
    /// mention would have given it another type, that mention was not a compound assignment.
    pub(super) fn note_static_type(&mut self) {
        if let Some((StackItem::Value(_, Expr { kind: ExprKind::Read(Place::Variable(_)), .. }), extent)) =
            self.stack.last()
            && let Some(load @ Instruction { op: Op::LoadLocal(kind), .. }) = self.code.instruction(extent.start)
            && let Some(first) = self.locals.frame().mentioned.get_mut(&self.code.operand(load, Operand::Number))
            && let Some(first) = first.take_if(|first| first.kind != kind)
        {
            self.locals.spelled_out.insert(first.at);
        }
    }
}

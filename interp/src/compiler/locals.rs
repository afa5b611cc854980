//! The pass that assigns a slot to each local of a function before its code is emitted, and the tracking of those
//! locals' static types.

use std::rc::Rc;

use tscript_engines::LocalKind;
use tscript_grammar::ast::*;
use tscript_grammar::visit::{self, Visitor};
use tscript_sim::{Key, Number};

use super::Compiler;
use super::body::Body;
use super::precision::Type;
use crate::bytecode::{Locals, Slot};

/// What the compiler knows about a [register](LocalKind::Register) local.
#[derive(Clone, Copy, Default)]
pub(super) struct LocalType {
    state: TypeState,
    /// Whether any assignment in the function may store an integer that does not fit in 32 bits.
    pub(super) may_be_wide: bool,
}

/// The static type of a local, according to the assignments that have been compiled so far.
#[derive(Clone, Copy, Default, PartialEq)]
enum TypeState {
    #[default]
    Unassigned,
    /// Every assignment had this type.
    Always(Type),
    /// The local is a parameter, or its assignments had different or unknown types.
    Unknown,
}

/// Collects the locals that a body mentions, without entering nested functions.
struct Collector<'c, 'w> {
    compiler: &'c mut Compiler<'w>,
    locals: Locals,
    types: Vec<LocalType>,
}

impl Collector<'_, '_> {
    /// Assigns a slot to a local that has none yet, and returns its type. Returns `None` for a global.
    fn add(&mut self, variable: &Variable) -> Option<&mut LocalType> {
        if variable.scope == Scope::Global {
            return None;
        }
        let key = self.compiler.key(variable);
        let slot = self.locals.slot(&key).unwrap_or_else(|| {
            self.types.push(LocalType::default());
            self.locals.push(key)
        });
        self.types.get_mut(slot.index())
    }
}

impl<'t> Visitor<'t> for Collector<'_, '_> {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        if let StmtKind::Foreach(each) = &statement.kind {
            self.add(&each.variable);
        }
        visit::walk_statement(self, statement);
    }

    fn function(&mut self, _: &'t Function<'t>) {}

    fn expression(&mut self, expression: &'t Expr<'t>) {
        match &expression.kind {
            ExprKind::Lambda { .. } => return,
            ExprKind::Read(Place::Variable(variable)) => _ = self.add(variable),
            ExprKind::Assign(assign) => {
                if let Place::Variable(variable) = &assign.place
                    && let Some(local) = self.add(variable)
                {
                    local.may_be_wide |= may_assign_wide_int(&assign.change);
                }
            }
            _ => {}
        }
        visit::walk_expression(self, expression);
    }
}

fn may_assign_wide_int(change: &Change) -> bool {
    match change {
        Change::Set(value) => match &value.kind {
            ExprKind::Decimal(number) => *number > Number::SMALL.into(),
            ExprKind::Chain(chain) => chain.rest.last().is_some_and(|&(op, _)| Type::of_result(op) == Type::Int),
            ExprKind::Bool(_) | ExprKind::Object(_) | ExprKind::Call(_) => false,
            _ => true,
        },
        Change::Update(op, _) => Type::of_result(*op) == Type::Int,
        Change::SetList(_) | Change::Increment | Change::Decrement => false,
    }
}

impl Compiler<'_> {
    /// Returns an empty body with a slot for each parameter, and for each local that the statements mention.
    pub(super) fn new_body(&mut self, parameters: &[Parameter], statements: &[Stmt]) -> Body {
        let mut locals = Locals::default();
        for parameter in parameters {
            locals.push(self.key(&parameter.variable));
        }
        let untyped = LocalType { state: TypeState::Unknown, may_be_wide: true };
        let mut collector = Collector { compiler: self, locals, types: vec![untyped; parameters.len()] };
        visit::walk_definition(&mut collector, parameters, statements);
        let Collector { locals, types, .. } = collector;
        let mut body = Body::sharing(Rc::new(locals), types.len() as u32);
        body.parameter_count = parameters.len() as u32;
        if self.rules.language.locals == LocalKind::Register {
            body.local_types = types;
        }
        body
    }

    /// Writes a variable's name to the scratch buffer. The name keeps its sigil, so that interning it cannot decide the
    /// letter case of the same bare word.
    pub(super) fn write_name_to_scratch(&mut self, variable: &Variable) {
        self.scratch.clear();
        self.scratch.push(match variable.scope {
            Scope::Local => b'%',
            Scope::Global => b'$',
        });
        self.scratch.extend_from_slice(variable.name.text.as_bytes());
    }

    fn key(&mut self, variable: &Variable) -> Key {
        self.write_name_to_scratch(variable);
        Key::intern(&self.scratch, self.names)
    }

    /// Returns the slot of a variable, if it has one, and prepares it for use.
    pub(super) fn slot_of(&mut self, variable: &Variable) -> Option<Slot> {
        if variable.scope == Scope::Global {
            return None;
        }
        let key = self.key(variable);
        self.body.locals.slot(&key).map(|slot| self.prepared(slot))
    }

    /// Returns the slot of a local, if the expression only reads that local.
    pub(super) fn lone_local(&mut self, expression: &Expr) -> Option<Slot> {
        match &expression.kind {
            ExprKind::Read(Place::Variable(variable)) => self.slot_of(variable),
            _ => None,
        }
    }

    pub(super) fn local_type(&self, slot: Slot) -> Option<Type> {
        match self.body.local_types.get(slot.index())?.state {
            TypeState::Always(known) => Some(known),
            _ => None,
        }
    }

    /// Updates the static type of a local after an assignment. `None` stands for an unknown type.
    pub(super) fn note_assignment(&mut self, slot: Slot, assigned: Option<Type>) {
        if let Some(LocalType { state, .. }) = self.body.local_types.get_mut(slot.index()) {
            *state = match (*state, assigned) {
                (TypeState::Unassigned, Some(first)) => TypeState::Always(first),
                (TypeState::Always(known), Some(same)) if known == same => *state,
                _ => TypeState::Unknown,
            };
        }
    }
}

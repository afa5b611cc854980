//! The code of one function while it is being compiled: its instructions, labels and temporaries.

use std::rc::Rc;

use tscript_grammar::ast::Span;

use super::Compiler;
use super::locals::LocalType;
use crate::ErrorKind;
use crate::bytecode::{Code, GroupSet, LocalGroups, Locals, Op, Operand, Role, Slot, Target, estimate_bytes};
use crate::source::Source;

/// A function or a top level under construction, which becomes a [`Code`].
#[derive(Default)]
pub(super) struct Body {
    ops: Vec<Op>,
    spans: Vec<Span>,
    labels: Vec<Label>,
    pub(super) locals: Rc<Locals>,
    pub(super) groups: LocalGroups,
    /// The groups of locals that are ready on every path to the next instruction.
    ready: GroupSet,
    /// The index of the instruction that prepares the locals of the outermost loop, while that loop is compiled.
    loop_preparation: Option<usize>,
    /// The static type of each local, by slot. The list is empty unless the locals are registers of this body.
    pub(super) local_types: Vec<LocalType>,
    pub(super) parameter_count: u32,
    /// The first free slot. Temporaries are allocated and released in stack order.
    next_temporary: u32,
    slot_count: u32,
    /// The enclosing loops, innermost last.
    pub(super) loops: Vec<LoopLabels>,
    /// The source span for the instructions that are being emitted.
    pub(super) span: Span,
    /// Whether the code returns the text of its last call or assignment when it returns no value of its own.
    pub(super) yields_last_text: bool,
}

struct Label {
    /// The index of the instruction to which the label is bound.
    position: u32,
    /// The groups of locals that were ready where the label was created. Every path to the label passes that point.
    ready: GroupSet,
}

/// The labels to which `continue` and `break` jump.
#[derive(Clone, Copy)]
pub(super) struct LoopLabels {
    pub(super) continue_target: Target,
    pub(super) break_target: Target,
}

impl Body {
    /// Returns an empty body that uses these locals, and whose temporaries start at `first_temporary`.
    pub(super) fn sharing(locals: Rc<Locals>, first_temporary: u32) -> Body {
        let groups = LocalGroups::none(locals.keys.len() as u32);
        Body { locals, groups, next_temporary: first_temporary, slot_count: first_temporary, ..Body::default() }
    }

    /// Replaces each label with the index of its instruction, and returns the finished code.
    pub(super) fn finish(mut self, role: Role, source: Rc<Source>) -> Rc<Code> {
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            target.0 = self.labels[target.0 as usize].position;
        }
        // Preparing locals must not give a debugger a line to stop at that it would not have otherwise.
        for (at, op) in self.ops.iter().enumerate().rev() {
            if let (Op::Prepare { .. }, Some(&next)) = (op, self.spans.get(at + 1)) {
                self.spans[at] = next;
            }
        }
        let own_locals = if Rc::strong_count(&self.locals) == 1 { self.locals.keys.len() } else { 0 };
        Rc::new(Code {
            bytes: estimate_bytes(&self.ops, own_locals),
            ops: self.ops.into(),
            spans: self.spans.into(),
            parameter_count: self.parameter_count,
            local_count: self.locals.keys.len() as u32,
            groups: self.groups,
            slot_count: self.slot_count,
            locals: self.locals,
            role,
            source,
        })
    }
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        self.emit_at(self.body.span, op);
    }

    pub(super) fn emit_at(&mut self, span: Span, op: Op) {
        self.body.ops.push(op);
        self.body.spans.push(span);
        self.charge_instructions(1);
    }

    /// Deducts from the instruction budget, and records an error when it runs out.
    pub(super) fn charge_instructions(&mut self, instructions: usize) {
        if self.instruction_budget > 0 && instructions >= self.instruction_budget {
            let message = "this compiles to too much code; keep the subject of a `switch` in a variable";
            self.fail(ErrorKind::Limit, message.into(), self.body.span);
        }
        self.instruction_budget = self.instruction_budget.saturating_sub(instructions);
    }

    /// Creates a label, to which jumps can refer before it is bound.
    pub(super) fn label(&mut self) -> Target {
        self.body.labels.push(Label { position: 0, ready: self.body.ready });
        Target(self.body.labels.len() as u32 - 1)
    }

    /// Binds a label to the next instruction that will be emitted.
    pub(super) fn bind(&mut self, label: Target) {
        let label = &mut self.body.labels[label.0 as usize];
        (label.position, self.body.ready) = (self.body.ops.len() as u32, label.ready);
    }

    /// Makes sure that a local is ready for the next instruction, and returns its slot.
    pub(super) fn prepared(&mut self, local: Slot) -> Slot {
        let missing = self.body.groups.of(local).without(self.body.ready);
        if let Some(Op::Prepare { groups }) = self.body.loop_preparation.map(|at| &mut self.body.ops[at]) {
            *groups = *groups | missing;
        } else if missing != GroupSet::EMPTY {
            self.emit(Op::Prepare { groups: missing });
            self.body.ready = self.body.ready | missing;
        }
        local
    }

    /// Compiles a loop, after one instruction that prepares all its locals.
    pub(super) fn with_prepared_locals(&mut self, compile_loop: impl FnOnce(&mut Self)) {
        if self.body.groups.is_empty() || self.body.loop_preparation.is_some() {
            return compile_loop(self);
        }
        self.body.loop_preparation = Some(self.body.ops.len());
        self.emit(Op::Prepare { groups: GroupSet::EMPTY });
        compile_loop(self);
        self.body.loop_preparation = None;
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.emit(Op::Jump { target });
    }

    /// Returns the slot that the next temporary will get.
    pub(super) fn temporary_top(&self) -> Slot {
        Slot(self.body.next_temporary)
    }

    /// Frees the temporaries that were allocated since [`temporary_top`](Self::temporary_top) returned `top`.
    pub(super) fn release_to(&mut self, top: Slot) {
        self.body.next_temporary = top.0;
    }

    pub(super) fn temporary(&mut self) -> Slot {
        let slot = self.temporary_top();
        self.body.next_temporary += 1;
        self.body.slot_count = self.body.slot_count.max(self.body.next_temporary);
        slot
    }

    /// Returns `dst`, or a new temporary if there is none.
    pub(super) fn or_temporary(&mut self, dst: Option<Slot>) -> Slot {
        dst.unwrap_or_else(|| self.temporary())
    }

    pub(super) fn is_local(&self, slot: Slot) -> bool {
        slot.index() < self.body.locals.keys.len()
    }

    /// Returns the slot of an operand. A constant is first loaded into a temporary.
    pub(super) fn in_slot(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Slot(slot) => slot,
            Operand::Constant(value) => {
                let dst = self.temporary();
                self.emit(Op::Load { dst, value });
                dst
            }
        }
    }
}

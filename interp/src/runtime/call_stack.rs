//! The frames of the running calls, and the tables for their locals that have no slot.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use tscript_grammar::ast::Span;
use tscript_sim::{FunctionId, Layer, Meter, Namespaces, NumberRules, ObjectId, Table, Value};

use super::scheduler::Origin;
use super::tracing::Tracers;
use super::{CodeBlock, Foreign, Function, Hook, PendingObject, RunningTask, World};
use crate::Error;
use crate::bytecode::{Convert, GroupSet, Role, Slot};

/// An index into [`CallStack::tables`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TableId(u32);

impl TableId {
    /// A shared table that always stays empty. A frame gets a table of its own on its first write.
    pub(crate) const NONE: TableId = TableId(0);
    /// The locals of code that the host evaluates. They persist between evaluations.
    pub(crate) const CONSOLE: TableId = TableId(1);
    const RESERVED: usize = 2;

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The layer below which a running function's `Parent::` calls start their lookup.
///
/// The engines swap a package's functions into the namespace itself, so a function that was in
/// the top layer stays "in the top layer" when the packages change under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ParentStart {
    /// The function's own layer, since no package has been activated or deactivated during the call.
    Unchanged,
    /// The function's own layer, which was not the top layer when the packages changed.
    Own,
    /// The current top layer, since the function was in the top layer when the packages changed.
    Top,
}

/// What remains to be done when a frame ends. Threaded code runs the two most common tasks without a frame of their
/// own, and leaves their last step here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Plain,
    /// The frame was called by `call`, which turns its result into text.
    ResultAsText,
    /// The frame is the `onRemove` that `delete` called. Its receiver is destroyed, and its result is dropped.
    Destroy,
}

/// A read-only view of the lower part of the value stack, which is needed to measure memory.
///
/// Running code borrows its own slots mutably, so the view is a linked list of slices to which each caller adds its
/// part.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stack<'s> {
    slots: &'s [Value],
    lower_stack: Option<&'s Stack<'s>>,
}

impl<'s> Stack<'s> {
    pub(crate) const EMPTY: &'static Stack<'static> = &Stack { slots: &[], lower_stack: None };

    #[inline(always)]
    pub(crate) fn of(slots: &'s [Value]) -> Stack<'s> {
        Stack { slots, lower_stack: None }
    }

    /// Returns this view with `slots` added on top.
    #[inline(always)]
    pub(crate) fn with(&'s self, slots: &'s [Value]) -> Stack<'s> {
        Stack { slots, lower_stack: Some(self) }
    }

    /// Returns the slices of the view, the topmost first.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &[Value]> {
        std::iter::successors(Some(self), |stack| stack.lower_stack).map(|stack| stack.slots)
    }
}

/// The activation record of a function, a file, an `eval` or a task.
pub(crate) struct Frame {
    pub(crate) code: Rc<CodeBlock>,
    /// The position of slot 0 on the value stack.
    pub(crate) base: usize,
    /// The position on the value stack that receives the result, after `convert` is applied to it.
    pub(crate) result: usize,
    pub(crate) convert: Convert,
    /// The index of the next instruction.
    pub(crate) pc: u32,
    /// The receiver, if this is a method call.
    pub(crate) this: Option<ObjectId>,
    /// The groups of locals that have been unset. The slots of the others hold what earlier calls have left.
    pub(crate) ready: GroupSet,
    /// The table of the locals that have no slot.
    pub(crate) table: TableId,
    /// Whether the table is freed with the frame. An `eval` may share the table of its caller.
    pub(crate) owns_table: bool,
    pub(crate) parent_start: ParentStart,
    pub(crate) ending: Ending,
}

impl Frame {
    #[inline(always)]
    pub(crate) fn new(
        code: Rc<CodeBlock>,
        base: usize,
        result: usize,
        convert: Convert,
        this: Option<ObjectId>,
    ) -> Frame {
        Frame {
            code,
            base,
            result,
            convert,
            pc: 0,
            this,
            ready: GroupSet::EMPTY,
            table: TableId::NONE,
            owns_table: false,
            parent_start: ParentStart::Unchanged,
            ending: Ending::Plain,
        }
    }

    /// Unsets those of these groups of locals that are not ready yet. `slots` starts at the frame.
    #[inline(always)]
    pub(crate) fn prepare(&mut self, groups: GroupSet, slots: &mut [Value]) {
        for group in self.code.groups.slots(groups.without(self.ready)) {
            unset_all(&mut slots[group]);
        }
        self.ready = self.ready | groups;
    }

    /// Returns the value of a local, which is unset if its group is not ready. `slots` starts at the frame.
    pub(crate) fn local<'s>(&self, local: Slot, slots: &'s [Value]) -> &'s Value {
        const UNSET: &Value = &Value::Unset;
        let is_ready = self.code.groups.of(local).without(self.ready) == GroupSet::EMPTY;
        slots.get(local.index()).filter(|_| is_ready).unwrap_or(UNSET)
    }

    /// Sets a local whose group may not be ready. `slots` starts at the frame.
    pub(crate) fn set_local(&mut self, local: Slot, value: Value, slots: &mut [Value]) {
        self.prepare(self.code.groups.of(local), slots);
        slots[local] = value;
    }

    /// Converts the value that the frame returns to what its caller receives.
    #[inline(always)]
    pub(crate) fn convert_result(&self, result: Value, rules: &NumberRules) -> Value {
        let result = match self.ending {
            Ending::Plain => result,
            Ending::ResultAsText => Convert::Text.apply_owned(result, rules),
            Ending::Destroy => Value::EMPTY,
        };
        self.convert.apply_owned(result, rules)
    }

    /// Returns whether the frame runs script rather than a task.
    pub(crate) fn is_script(&self) -> bool {
        !matches!(self.code.role, Role::Task)
    }

    /// Returns the span of the instruction that is running.
    pub(crate) fn span(&self) -> Span {
        self.span_at(self.pc.saturating_sub(1))
    }

    pub(crate) fn span_at(&self, pc: u32) -> Span {
        self.code.spans.get(pc as usize).copied().unwrap_or_default()
    }
}

/// Unsets slots, with no call unless one holds shared text.
#[inline(always)]
pub(crate) fn unset_all(slots: &mut [Value]) {
    #[cold]
    #[inline(never)]
    fn release(slot: &mut Value) {
        *slot = Value::Unset;
    }

    for slot in slots {
        if let Value::Shared(_) = slot {
            release(slot);
        }
        std::mem::forget(std::mem::take(slot));
    }
}

/// The running calls, and the work that they have in progress. Their slots are on the VM's value stack.
pub(crate) struct CallStack {
    pub(crate) frames: Vec<Frame>,
    /// The index of the first frame of the innermost job.
    pub(crate) first_frame: usize,
    /// The number of frames at which a call must leave threaded code, to bound the depth of the Rust stack.
    pub(crate) frame_ceiling: usize,
    /// The locals that have no slot, by [`TableId`].
    pub(crate) tables: Vec<Table>,
    free_tables: Vec<TableId>,
    /// The objects whose fields are being set, innermost last.
    pub(crate) declared: Vec<PendingObject>,
    /// The task that continues the built-in which has just returned.
    pub(crate) pending_task: Option<RunningTask>,
    /// The hooks of the fields that the running instruction has written, each with its object.
    pub(crate) field_hooks: VecDeque<(Hook, ObjectId)>,
    /// The new object that a hook has just refused, and destroyed.
    pub(crate) refused: Option<ObjectId>,
    /// The function that a handler has found for its call, and its receiver.
    pub(crate) callee: (FunctionId, Option<ObjectId>),
    /// The error at which threaded code has stopped.
    pub(crate) failure: Option<Error>,
    /// Where the running event was scheduled. Warnings point there if the event is running no script.
    pub(super) event_origin: Origin,
    /// The number of frames below the running event. A native may advance time while script is running.
    pub(super) frames_below_event: usize,
    pub(crate) tracers: Tracers,
    /// Whether a tracer is on. Calls then stay in the baseline interpreter, where the tracers see them.
    pub(crate) tracing: bool,
    pub(crate) foreign: Foreign,
    meter: Meter,
}

impl CallStack {
    pub(super) fn new(meter: &Meter) -> CallStack {
        CallStack {
            frames: Vec::new(),
            first_frame: 0,
            frame_ceiling: 0,
            tables: vec![Table::default(); TableId::RESERVED],
            free_tables: Vec::new(),
            declared: Vec::new(),
            pending_task: None,
            field_hooks: VecDeque::new(),
            refused: None,
            callee: Default::default(),
            failure: None,
            event_origin: None,
            frames_below_event: 0,
            tracers: Tracers::default(),
            tracing: false,
            foreign: Foreign::default(),
            meter: meter.clone(),
        }
    }

    #[inline(always)]
    pub(crate) fn save_pc(&mut self, pc: usize) {
        if let [.., frame] = &mut self.frames[..] {
            frame.pc = pc as u32;
        }
    }

    /// Records which running functions are in the top layer of their namespace. Call this method before a package is
    /// activated or deactivated. See [`ParentStart`].
    pub(crate) fn record_top_layers(&mut self, namespaces: &Namespaces<Function>) {
        // If a frame has been recorded, so have all the frames below it.
        let unrecorded = self.frames.iter_mut().rev().take_while(|frame| frame.parent_start == ParentStart::Unchanged);
        for frame in self.meter.each(unrecorded) {
            let is_top = |layer: Layer| namespaces.top_layer(layer.namespace) == layer;
            frame.parent_start =
                if frame.code.layer.get().is_some_and(is_top) { ParentStart::Top } else { ParentStart::Own };
        }
    }

    /// Returns the position of the first slot of the value stack that no frame uses.
    pub(crate) fn stack_top(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.base + frame.code.slot_count as usize)
    }

    /// Returns the frames from the innermost on, and charges a step for each.
    #[inline]
    pub(crate) fn innermost_first(&self) -> impl Iterator<Item = &Frame> + Clone {
        self.meter.each(self.frames.iter().rev())
    }

    /// Returns the frames from the innermost on, as far as the innermost call of foreign code.
    #[inline]
    pub(super) fn frames_above_foreign(&self) -> impl Iterator<Item = &Frame> {
        let below = self.foreign.calls.last().map_or(0, |call| call.frames_below);
        self.innermost_first().take(self.frames.len().saturating_sub(below))
    }

    /// Returns the index of the innermost script frame of the current job.
    pub(crate) fn caller(&self) -> Option<usize> {
        self.meter.each((self.first_frame..self.frames.len()).rev()).find(|&at| self.frames[at].is_script())
    }

    /// Returns the file of the innermost code that has one.
    pub(crate) fn script_path(&self) -> Option<Arc<str>> {
        let of_script = self.frames_above_foreign().find_map(|frame| frame.code.source.script.clone());
        of_script.or_else(|| self.foreign.running_place()?.0.script.clone())
    }

    /// Returns a frame's table for writing, and allocates one if the frame has none yet.
    pub(crate) fn own_table(&mut self, frame: usize) -> TableId {
        let frame = &mut self.frames[frame];
        if frame.table == TableId::NONE {
            frame.owns_table = true;
            frame.table = self.free_tables.pop().unwrap_or_else(|| {
                self.meter.charge_memory(size_of::<Table>());
                self.tables.push(Table::default());
                TableId(self.tables.len() as u32 - 1)
            });
        }
        frame.table
    }
}

impl World {
    /// Drops the innermost frame, whether it has returned or is being unwound.
    #[inline(always)]
    pub(crate) fn pop_frame(&mut self) {
        if self.calls.frames.last().is_some_and(|frame| frame.owns_table || frame.ending == Ending::Destroy) {
            self.release_frame();
        }
        if let Some(Frame { code, .. }) = self.calls.frames.pop() {
            drop(code);
        }
    }

    #[cold]
    #[inline(never)]
    fn release_frame(&mut self) {
        let Some(&Frame { table, owns_table, ending, this, .. }) = self.calls.frames.last() else { return };
        if owns_table {
            self.calls.tables[table.index()].recycle();
            self.calls.free_tables.push(table);
        }
        if let (Ending::Destroy, Some(id)) = (ending, this) {
            self.destroy(id);
        }
    }
}

//! Running machine code.
//!
//! A compiled function has the signature [`Entry`]. It works on the interpreter's value stack, and keeps its locals up
//! to date there, so that leaving it at any guard costs little.
//!
//! One compiled function calls another without pushing a frame. It fills in an [`Activation`] instead, and the frames
//! are pushed only when the interpreter is needed. The interpreter therefore always sees every frame.

mod call_table;
mod frames;
mod key_table;
mod values;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use memmap2::Mmap;
use tscript_sim::{Name, Names, NamespaceId, ObjectId, Registry, Table, Value};

pub(crate) use call_table::{CallTable, Line};

pub(crate) use key_table::{HintedStem, KeyLine};

use crate::{Pins, Plan};

/// The interpreter, as machine code needs it. A value of this type is what the interpreter keeps for one function.
///
/// Fuel is counted as in threaded code: it is the number of instructions that may still run, plus the index of the
/// running instruction. `stack` starts at the frame that was [entered](Function::enter), and the frame in question
/// starts at `base`.
///
/// A method that returns `Ok` must have left the parts in the [`View`] where they were, and the `version` unchanged.
pub trait Runtime: Sized {
    /// The state of a run.
    type Machine<'m>;
    /// The reason that machine code has stopped.
    type Exit: Copy;
    /// The instructions that the interpreter runs for an [`Op::Interpret`](crate::Op::Interpret), or after a guard has
    /// failed.
    type Stretch;

    /// Returns the parts of the interpreter that machine code uses.
    fn view<'v>(machine: &'v mut Self::Machine<'_>) -> View<'v>;

    /// Returns the fuel.
    fn fuel<'v>(machine: &'v mut Self::Machine<'_>) -> &'v mut isize;

    /// Returns the index in [`View::tables`] of the innermost frame's table.
    fn frame_table(machine: &Self::Machine<'_>) -> u32;

    /// Pushes the frame for the call that the innermost frame makes at `pc`.
    fn push_frame(&self, machine: &mut Self::Machine<'_>, pc: u32, callee: &Self, this: Option<ObjectId>);

    /// Pops the innermost frame.
    fn pop_frame(machine: &mut Self::Machine<'_>);

    /// Returns the stretch that starts at an instruction.
    fn stretch(&self, pc: u32) -> &Self::Stretch;

    /// Tries to run a stretch while the running function may have no frame. Returns the next instruction, which must be
    /// a successor of the stretch's last, or else what [`interpret`](Self::interpret) needs to go on.
    fn interpret_without_frame(
        stretch: &Self::Stretch,
        machine: &mut Self::Machine<'_>,
        slots: &mut [Value],
    ) -> Result<u32, Self::Exit>;

    /// Runs a stretch in the innermost frame, from its start or from where an attempt without the frame has got.
    /// Returns the next instruction, which must be a successor of the stretch's last.
    fn interpret(
        &self,
        stretch: &Self::Stretch,
        progress: Option<Self::Exit>,
        machine: &mut Self::Machine<'_>,
        stack: &mut [Value],
        base: usize,
    ) -> Result<u32, Self::Exit>;

    /// Notes that a guard has failed at `pc`. Machine code must not be entered there until that instruction has run.
    fn note_miss(&self, pc: u32);

    /// Returns the exit that continues the entered frame at `pc`.
    fn continue_at(pc: u32) -> Self::Exit;

    /// Runs the innermost frame, which machine code has called, from `pc` until it returns. Its result is then in its
    /// first slot, and it is still pushed.
    fn finish_frame(
        machine: &mut Self::Machine<'_>,
        pc: u32,
        stack: &mut [Value],
        base: usize,
    ) -> Result<(), Self::Exit>;

    /// Returns the stem of the [keyed](crate::Stem::Keyed) place at the start of a stretch, and the number that its
    /// text ends in, if the key has the form that the plan expects. This method must not panic.
    fn find_key(stretch: &Self::Stretch, machine: &Self::Machine<'_>, slots: &[Value]) -> Option<(Name, i32)>;

    /// Finds the function that the call at the start of a stretch goes to. `remember` gets the call's instruction, the
    /// namespace where its lookup begins, and the machine code of a script function or `None` for the built-in of an
    /// intrinsic. It is not called for any other function.
    fn find_callee(
        &self,
        stretch: &Self::Stretch,
        machine: &Self::Machine<'_>,
        slots: &[Value],
        remember: impl FnOnce(u32, NamespaceId, Option<&Function<Self>>),
    );
}

/// The parts of the interpreter that machine code uses.
pub struct View<'v> {
    /// The global variables.
    pub globals: &'v mut Table,
    /// The tables of locals. The first is always empty.
    pub tables: &'v mut Vec<Table>,
    /// The objects.
    pub objects: &'v mut Registry,
    /// The names, by which text refers to objects.
    pub names: &'v Names,
    /// The version of each namespace's link.
    pub link_versions: &'v Vec<u64>,
    /// Changes whenever a call may find another function, other than by a change of a link.
    pub version: u64,
    /// How many more frames the limit allows.
    pub frames_left: usize,
}

/// The signature of machine code. The last argument is the instruction at which to enter a frame that is running, or
/// the bitwise complement of the number of arguments of a new call. The result is the fuel, or [`STOPPED`].
type Entry = unsafe extern "C" fn(*mut Registers, *mut Value, *mut Activation, i64, i64) -> i64;

/// The result of machine code and of its helpers if all machine code must return at once.
pub(crate) const STOPPED: i64 = i64::MIN;

/// How many compiled calls may nest on the Rust stack.
const MAX_NESTED_CALLS: usize = 48;

/// A running call of a compiled function. The activation of its caller is just before it.
#[repr(C, align(32))]
pub(crate) struct Activation {
    /// The [`Code`] of the function.
    pub(crate) code: *const (),
    /// The id of the receiver, or 0.
    pub(crate) this: u32,
    /// The index of the frame's table. A caller sets it to 0 by storing `this` with 64 bits.
    pub(crate) table: u32,
    /// The instruction of the caller that made the call.
    pub(crate) call: u32,
}

/// The part of a [`Context`] that machine code reads and writes.
#[repr(C)]
pub(crate) struct Registers {
    pub(crate) globals: *mut Table,
    pub(crate) tables: *mut Vec<Table>,
    pub(crate) objects: *mut Registry,
    pub(crate) names: *const Names,
    pub(crate) link_versions: *const Vec<u64>,
    pub(crate) stack_end: *mut Value,
    /// The activation of the frame that was entered.
    pub(crate) first: *mut Activation,
    /// The innermost activation that has been given a frame, or null if only the first has one.
    pub(crate) pushed: *mut Activation,
    /// The last activation that may be used.
    pub(crate) last: *mut Activation,
    /// The instruction that follows those which the interpreter has just run.
    pub(crate) next: u64,
    /// Room for a value that a helper must read, but that is in no slot. It owns nothing.
    pub(crate) scratch: MaybeUninit<Value>,
    /// The state of the random failures of guards.
    pub(crate) random: u64,
}

/// The state of one entry into machine code.
#[repr(C)]
struct Context<'c, 'm, R: Runtime> {
    registers: Registers,
    machine: &'c mut R::Machine<'m>,
    shared: &'c Shared<R>,
    stack_start: *mut Value,
    /// Why machine code has been told to stop: an exit, or the payload of a helper's panic.
    stop: Option<Result<R::Exit, Box<dyn Any + Send>>>,
}

/// The addresses of the functions that machine code calls.
#[derive(Clone, Copy)]
pub(crate) struct Helpers {
    pub(crate) attempt: usize,
    pub(crate) interpret: usize,
    pub(crate) call: usize,
    pub(crate) find_key: usize,
    pub(crate) leave: usize,
    pub(crate) pop_frame: usize,
    pub(crate) unset: usize,
    pub(crate) convert: usize,
    pub(crate) read_float: usize,
    pub(crate) read_int: usize,
    pub(crate) find_entry: usize,
    pub(crate) find_object: usize,
    pub(crate) find_named_object: usize,
    pub(crate) member_count: usize,
    pub(crate) member: usize,
}

impl Helpers {
    pub(crate) fn of<R: Runtime>() -> Helpers {
        let address = |function: *const ()| function.expose_provenance();
        Helpers {
            attempt: address(frames::attempt::<R> as _),
            interpret: address(frames::interpret::<R> as _),
            call: address(frames::call::<R> as _),
            find_key: address(frames::find_key::<R> as _),
            leave: address(frames::leave::<R> as _),
            pop_frame: address(frames::pop_frame::<R> as _),
            unset: address(values::unset as _),
            convert: address(values::convert as _),
            read_float: address(values::read_float as _),
            read_int: address(values::read_int as _),
            find_entry: address(values::find_entry as _),
            find_object: address(values::find_object as _),
            find_named_object: address(values::find_named_object as _),
            member_count: address(values::member_count as _),
            member: address(values::member as _),
        }
    }
}

/// What the functions of one compiler share.
pub(crate) struct Shared<R> {
    calls: CallTable,
    /// The table of keys, once a plan has needed it.
    keys: OnceCell<Box<[KeyLine]>>,
    /// The [`View::version`] for which the table of calls is valid.
    version: Cell<u64>,
    /// How many entries into machine code are in progress.
    depth: Cell<u32>,
    /// The code of the functions that were dropped during those entries, because it may still be running.
    retired: RefCell<Vec<Rc<Code<R>>>>,
    random: Cell<u64>,
    /// The sum of [`Function::bytes`] over the functions.
    pub(crate) code_bytes: Cell<usize>,
}

impl<R> Shared<R> {
    pub(crate) const BYTES: usize = CallTable::BYTES + KeyLine::COUNT * size_of::<KeyLine>();

    pub(crate) fn new() -> Self {
        let (version, depth, retired, random, code_bytes) = Default::default();
        Shared { calls: CallTable::new(), keys: OnceCell::new(), version, depth, retired, random, code_bytes }
    }

    pub(crate) fn key_table_address(&self) -> usize {
        self.keys.get_or_init(KeyLine::new_table).as_ptr().expose_provenance()
    }

    pub(crate) fn call_table_address(&self) -> usize {
        self.calls.address()
    }
}

/// What must be known of a plan to enter its machine code.
pub(crate) struct Shape {
    slot_count: usize,
    /// The locals that are unset when the code starts.
    unset: std::ops::Range<usize>,
    parameter_count: i64,
    entry_steps: i64,
    starts_with_loop: bool,
    first_site: u64,
}

impl Shape {
    pub(crate) fn of(plan: &Plan, first_site: u64) -> Shape {
        Shape {
            slot_count: plan.slot_count as usize,
            unset: plan.parameter_count as usize..plan.unset_count as usize,
            parameter_count: plan.parameter_count.into(),
            entry_steps: plan.entry_steps.into(),
            starts_with_loop: plan.graph.is_loop_head(0),
            first_site,
        }
    }
}

/// Machine code, and everything that it refers to.
struct Code<R> {
    memory: Mmap,
    shape: Shape,
    runtime: Box<R>,
    _pins: Pins,
}

/// A compiled function. Dropping it frees its machine code.
pub struct Function<R> {
    code: Rc<Code<R>>,
    shared: Rc<Shared<R>>,
}

impl<R: Runtime> Function<R> {
    pub(crate) fn new(shared: Rc<Shared<R>>, memory: Mmap, shape: Shape, pins: Pins, runtime: Box<R>) -> Self {
        let function = Function { code: Rc::new(Code { memory, shape, runtime, _pins: pins }), shared };
        function.shared.code_bytes.update(|bytes| bytes + function.bytes());
        function
    }

    /// Runs the innermost frame, which `slots` starts at, from instruction 0 or the head of a loop. Returns `Ok` if the
    /// frame has returned, with its result in its first slot. Returns `None`, with nothing done, if the frame is not as
    /// the code needs it.
    #[inline]
    pub fn enter(&self, pc: u32, slots: &mut [Value], machine: &mut R::Machine<'_>) -> Option<Result<(), R::Exit>> {
        let (shape, shared) = (&self.code.shape, &*self.shared);
        let is_call = pc == 0 && !shape.starts_with_loop;
        if slots.len() < shape.slot_count || is_call && slots[shape.unset.clone()].iter().any(Value::is_set) {
            return None;
        }
        let (start, prepaid) = if is_call { (!shape.parameter_count, shape.entry_steps) } else { (pc.into(), 0) };
        let (fuel, table) = (*R::fuel(machine) as i64 + prepaid, R::frame_table(machine));
        let mut activations = [const { MaybeUninit::<Activation>::uninit() }; MAX_NESTED_CALLS + 1];
        activations[0].write(Activation { code: Rc::as_ptr(&self.code).cast(), call: 0, this: 0, table });
        let (first, stack) = (activations.as_mut_ptr().cast::<Activation>(), slots.as_mut_ptr_range());
        let view = R::view(machine);
        if shared.version.replace(view.version) != view.version {
            shared.calls.clear();
        }
        let registers = Registers {
            globals: view.globals,
            tables: view.tables,
            objects: view.objects,
            names: view.names,
            link_versions: view.link_versions,
            stack_end: stack.end,
            first,
            pushed: ptr::null_mut(),
            last: first.wrapping_add(view.frames_left.min(MAX_NESTED_CALLS)),
            next: 0,
            scratch: MaybeUninit::uninit(),
            random: shared.random.get(),
        };
        let mut context = Context::<R> { registers, machine, shared, stack_start: stack.start, stop: None };
        shared.depth.set(shared.depth.get() + 1);
        // SAFETY: The memory holds a function with this signature. That function touches only its own slots, which have
        // been checked to exist, and what it reaches from the registers, which `machine` keeps borrowed. Any code that
        // it calls is in the table of calls, which is cleared when code is dropped, and no code is freed while `depth`
        // is above 0.
        let fuel = unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.memory.as_ptr());
            entry(ptr::from_mut(&mut context).cast(), stack.start, first, fuel, start)
        };
        shared.depth.set(shared.depth.get() - 1);
        shared.random.set(context.registers.random);
        if shared.depth.get() == 0 && !shared.retired.borrow().is_empty() {
            shared.retired.take();
        }
        Some(match context.stop {
            None => {
                *R::fuel(context.machine) = fuel as isize;
                Ok(())
            }
            Some(Ok(exit)) => Err(exit),
            Some(Err(panic)) => std::panic::resume_unwind(panic),
        })
    }

    /// Returns the function as the table of calls stores it.
    fn target(&self) -> call_table::Target {
        call_table::Target {
            entry: self.code.memory.as_ptr(),
            code: NonNull::from(&*self.code).cast().as_ptr(),
            frame_bytes: self.code.shape.slot_count * size_of::<Value>(),
        }
    }
}

impl<R> Function<R> {
    /// Returns what the interpreter keeps for the function.
    pub fn runtime(&self) -> &R {
        &self.code.runtime
    }

    /// Returns the size of the pages of machine code.
    pub fn bytes(&self) -> usize {
        self.code.memory.len().next_multiple_of(4096)
    }
}

impl<R> Drop for Function<R> {
    fn drop(&mut self) {
        self.shared.code_bytes.update(|bytes| bytes - self.bytes());
        self.shared.calls.clear();
        if self.shared.depth.get() > 0 {
            self.shared.retired.borrow_mut().push(self.code.clone());
        }
    }
}

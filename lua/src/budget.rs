//! Charges Lua's steps, memory and depth of calls to the interpreter's limits.
//!
//! Lua's heap is covered by a reservation, which is brought up to date at every payment. That includes garbage, so the
//! garbage is collected before the limit is enforced. Between payments, a looser limit in Lua's allocator is the guard.

use std::cell::{Cell, OnceCell, RefCell};

use mlua::{Lua, Table};
use tscript::{Error, ErrorKind, Interpreter, Limits, Meter, Reservation, Result};

use crate::errors::Reported;
use crate::rewrite::LONG_STRING;
use crate::state::State;

const BYTES_PER_STEP: usize = 64;
const CALLBACK_STEPS: u64 = 4;

pub(crate) struct Budget {
    pub(crate) meter: Meter,
    reservation: RefCell<Reservation>,
    /// The size of the heap when it held only the library, which is not counted. Nothing is charged until it is known.
    empty_heap: OnceCell<usize>,
    /// The limits as they were when Lua was last entered.
    limits: Cell<Limits>,
    /// The size of the heap at which it is next compared with the room that the interpreter has left.
    next_review: Cell<usize>,
    /// The table whose `exists` tells rewritten code that a long string has been made.
    pub(crate) long_strings: Table,
}

impl Budget {
    pub(crate) fn new(lua: &Lua, vm: &Interpreter) -> Result<Budget> {
        Ok(Budget {
            meter: vm.meter(),
            reservation: RefCell::new(vm.meter().reserve(0)?),
            empty_heap: OnceCell::new(),
            limits: Cell::new(vm.limits()),
            next_review: Cell::new(usize::MAX),
            long_strings: lua.create_table_from([("exists", false)]).reported()?,
        })
    }

    fn pay_for_steps(&self, steps: u64) -> Result<()> {
        self.empty_heap.get().map_or(Ok(()), |_| self.meter.spend(steps))
    }

    pub(crate) fn pay_for_bytes(&self, bytes: usize) -> Result<()> {
        self.meter.spend((bytes / BYTES_PER_STEP) as u64)
    }

    /// Pays for making or reading a string, which must be within the limit on strings.
    pub(crate) fn pay_for_string(&self, length: usize) -> Result<()> {
        if length >= LONG_STRING {
            self.long_strings.raw_set("exists", true).reported()?;
        }
        self.meter.check_length(length)?;
        self.pay_for_bytes(length)
    }

    /// Returns the interpreter's own error for too much memory.
    pub(crate) fn memory_error(&self) -> Error {
        let refusal = self.limits.get().memory.and_then(|limit| self.meter.reserve(limit.saturating_add(1)).err());
        refusal.unwrap_or_else(|| Error::with_kind(ErrorKind::Limit, "Lua has run out of memory"))
    }
}

pub(crate) fn recursion_error(limit: &str) -> Error {
    let message = format!("calls are nested deeper than {limit}; is there a recursion that never ends?");
    Error::with_kind(ErrorKind::Limit, message)
}

impl State {
    fn heap(&self) -> usize {
        self.budget.empty_heap.get().map_or(0, |&empty| self.lua.used_memory().saturating_sub(empty))
    }

    pub(crate) fn start_counting_memory(&self) -> Result<()> {
        self.lua.gc_collect().reported()?;
        self.budget.empty_heap.get_or_init(|| self.lua.used_memory());
        // Measuring the interpreter takes many steps, and the reservation is guard enough for a small heap.
        let limit = self.budget.limits.get().memory;
        self.budget.next_review.set(limit.map_or(usize::MAX, |limit| limit / 16));
        self.limit_allocator(limit.unwrap_or(usize::MAX))
    }

    /// Lets the heap grow somewhat beyond its room, so that an excess is usually found at a payment, where the line is
    /// known.
    fn limit_allocator(&self, room: usize) -> Result<()> {
        let slack = self.budget.limits.get().memory.unwrap_or(0) / 4 * 3 + self.budget.empty_heap.get().unwrap_or(&0);
        self.lua.set_memory_limit(room.saturating_add(slack)).map(drop).reported()
    }

    /// Takes up any change that the host has made to the limits.
    pub(crate) fn follow_limits(&self, vm: &mut Interpreter) -> Result<()> {
        if self.budget.limits.replace(vm.limits()).memory == vm.limits().memory {
            return Ok(());
        }
        self.review_memory(vm, 0)
    }

    pub(crate) fn pay_for_callback(&self, vm: &mut Interpreter) -> Result<()> {
        self.budget.pay_for_steps(CALLBACK_STEPS)?;
        self.make_room(vm, 0)
    }

    /// Pays for steps that Lua code has taken.
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        let frames = self.budget.limits.get().frames;
        if self.lua.inspect_stack(frames, |_| ()).is_some() {
            return Err(recursion_error(&format!("the limit of {frames} frames")));
        }
        self.budget.pay_for_steps(steps)
    }

    /// Brings the reservation up to date, and fails unless Lua may allocate this many more bytes.
    pub(crate) fn make_room(&self, vm: &mut Interpreter, wanted: usize) -> Result<()> {
        let reserve = || self.budget.reservation.borrow_mut().resize(self.heap());
        if self.heap().saturating_add(wanted) >= self.budget.next_review.get() || reserve().is_err() {
            self.review_memory(vm, wanted)?;
            reserve()?;
        }
        Ok(())
    }

    /// Measures the room that the rest of the interpreter leaves, and collects the garbage if room is short.
    fn review_memory(&self, vm: &mut Interpreter, wanted: usize) -> Result<()> {
        let budget = &self.budget;
        let Some(limit) = budget.limits.get().memory else {
            budget.next_review.set(usize::MAX);
            return self.limit_allocator(usize::MAX);
        };
        let room = limit.saturating_sub(vm.memory_used().saturating_sub(budget.reservation.borrow().bytes()));
        self.limit_allocator(room)?;
        if self.heap().saturating_add(wanted) > room / 2 {
            self.collect_garbage()?;
        }
        let left = room.checked_sub(self.heap().saturating_add(wanted)).ok_or_else(|| budget.memory_error())?;
        budget.next_review.set((room - left).saturating_add((left / 2).max(limit / 32)));
        Ok(())
    }

    pub(crate) fn collect_garbage(&self) -> Result<()> {
        let heap = self.lua.used_memory();
        self.lua.gc_collect().reported()?;
        let mut reservation = self.budget.reservation.borrow_mut();
        let smaller = self.heap().min(reservation.bytes());
        reservation.resize(smaller)?;
        self.budget.pay_for_bytes(heap)
    }

    /// Accounts for the heap when a call into Lua has ended. What a runaway has left behind is freed at once, so that
    /// it does not count against the next job.
    pub(crate) fn settle_memory<T>(&self, vm: &mut Interpreter, outcome: Result<T>) -> Result<T> {
        match &outcome {
            Ok(_) => self.make_room(vm, 0)?,
            Err(error) if error.kind() == ErrorKind::Limit && self.entries.borrow().is_empty() => {
                // The first error is the one to report.
                _ = self.collect_garbage();
            }
            Err(_) => {}
        }
        outcome
    }
}

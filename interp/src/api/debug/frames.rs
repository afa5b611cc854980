//! Looking into the calls that are running. A frame is an index into the call stack; `None` stands
//! for the locals that last from one [`Interpreter::eval`] to the next.

use tscript_sim::{Key, Text, Value as Raw};

use crate::native::{Env, Step};
use crate::world::{Frame, TableId};
use crate::{Error, ErrorKind, Interpreter, Result, StackFrame, Value};

/// The frames that an evaluation may use beyond the limit, so that it works where that was reached.
const SPARE_FRAMES: usize = 64;

impl Interpreter {
    /// As [`backtrace`](Self::backtrace), with no call left out. An index into it names a frame.
    pub fn call_stack(&self) -> Vec<StackFrame> {
        self.world.script_frames().map(Frame::describe).collect()
    }

    /// Where a frame of the call stack is among the VM's frames.
    fn frame_index(&self, frame: usize) -> Result<usize> {
        let frames = &self.world.frames;
        let found = (0..frames.len()).rev().filter(|&at| frames[at].is_script()).nth(frame);
        found.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no frame {frame}")))
    }

    /// The parameters of a frame and its other locals that are set, each named with its `%`.
    /// Those of `None` are the locals of [`eval`](Self::eval).
    pub fn locals(&self, frame: Option<usize>) -> Result<Vec<(String, Value)>> {
        let frame = frame.map(|frame| self.frame_index(frame)).transpose()?.map(|at| &self.world.frames[at]);
        let named =
            |key: &Key, value: &Raw| (String::from_utf8_lossy(&key.spell()).into_owned(), self.export(value.clone()));
        let mut locals = Vec::new();
        if let Some(Frame { code, base, .. }) = frame {
            for (slot, (key, value)) in code.locals.keys.iter().zip(&self.stack[*base..]).enumerate() {
                if value.is_set() || slot < code.parameter_count as usize {
                    locals.push(named(key, value));
                }
            }
        }
        let table = &self.world.tables[frame.map_or(TableId::CONSOLE, |frame| frame.table).index()];
        locals.extend(table.iter().map(|(key, value)| named(&key, value)));
        Ok(locals)
    }

    /// Sets a local of a frame, named with or without its `%`.
    pub fn set_local(&mut self, frame: Option<usize>, name: &str, value: impl Into<Value>) -> Result<()> {
        let value = self.world.printed(&value.into().into_raw());
        let key = self.world.intern_key(format!("%{}", name.trim_start_matches('%')).as_bytes());
        let Some(at) = frame.map(|frame| self.frame_index(frame)).transpose()? else {
            self.world.tables[TableId::CONSOLE.index()].set(&key, value);
            return Ok(());
        };
        let frame = &self.world.frames[at];
        match frame.code.locals.slot(&key) {
            Some(slot) => self.stack[frame.base + slot.index()] = value,
            None => {
                let table = self.world.own_table(at);
                self.world.tables[table.index()].set(&key, value);
            }
        }
        Ok(())
    }

    /// As [`eval`](Self::eval), but with the locals of a frame, and without stopping at breakpoints.
    pub fn evaluate(&mut self, frame: Option<usize>, code: impl AsRef<[u8]>) -> Result<Value> {
        let frame = frame.map(|frame| self.frame_index(frame)).transpose()?;
        // Its warnings are blamed on the stopped line, and must neither hide nor be hidden by that line's own.
        let warned = std::mem::take(&mut self.world.warned);
        let result = self.undebugged(|vm, _| vm.run_in_frame(frame, code.as_ref()));
        self.world.warned = warned;
        result
    }

    pub(super) fn run_in_frame(&mut self, frame: Option<usize>, code: &[u8]) -> Result<Value> {
        let mut code = Some(Text::from(code));
        let task = move |env: &mut Env, result| match code.take() {
            Some(code) => env.host_eval_step(code, frame),
            None => Ok(Step::Done(result)),
        };
        let limit = self.world.limits.frames;
        self.world.limits.frames = limit.saturating_add(SPARE_FRAMES);
        let result = self.run_task(Box::new(task));
        self.world.limits.frames = limit;
        result.map(|result| self.export(result))
    }
}

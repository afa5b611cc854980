//! Inspecting and changing the calls that are running.
//!
//! A frame is identified by its index in [`Interpreter::call_stack`]. `None` stands for the locals that persist from
//! one [`Interpreter::eval`] to the next.

use tscript_files::FileError;
use tscript_grammar::lossy_text;
use tscript_sim::{Key, Value as Raw};

use crate::bytecode::Slot;
use crate::runtime::{Frame, TableId};
use crate::{Error, ErrorKind, Interpreter, Object, Result, StackFrame, Value};

/// The variables that [`Interpreter::variables`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableSet {
    /// The globals that are set or bound.
    Globals,
    /// The [locals](Interpreter::locals) of a frame, or with no frame those of [`eval`](Interpreter::eval).
    Locals(Option<usize>),
    /// The dynamic fields of an object. A deleted object has none.
    DynamicFields(Object),
}

impl Interpreter {
    /// Returns every running call of script code, innermost first. Unlike [`backtrace`](Self::backtrace), this never
    /// omits the middle of a deep stack. An index into the result identifies a frame to [`locals`](Self::locals),
    /// [`set_local`](Self::set_local) and [`evaluate`](Self::evaluate).
    pub fn call_stack(&self) -> Vec<StackFrame> {
        self.world.calls.script_frames().map(Frame::describe).collect()
    }

    /// Converts an index into [`call_stack`](Self::call_stack) to an index into the VM's frames, which include tasks.
    fn frame_index(&self, frame: usize) -> Result<usize> {
        let frames = &self.world.calls.frames;
        let found = (0..frames.len()).rev().filter(|&at| frames[at].is_script()).nth(frame);
        found.ok_or_else(|| Error::of(ErrorKind::NotFound, format!("there is no frame {frame}")))
    }

    /// Returns the names and values of a frame's parameters, and of its other locals that are set. Each name includes
    /// its sigil. With no frame, returns the locals of [`eval`](Self::eval).
    pub fn locals(&self, frame: Option<usize>) -> Result<Vec<(String, Value)>> {
        let locals = self.raw_locals(frame)?.into_iter();
        Ok(locals.map(|(name, value)| (lossy_text(&name).into_owned(), value)).collect())
    }

    /// Returns the names and values of a set of variables. A name is given as its exact bytes, because the index of an
    /// array element need not be UTF-8. The name of a global or a local includes its sigil.
    pub fn variables(&self, set: VariableSet) -> Result<Vec<(Vec<u8>, Value)>> {
        let named = |key: Key, value: Raw| (key.to_bytes().to_vec(), self.host_value(value));
        let global = |key: Key| {
            let value = self.world.global_at(&key).ok().flatten().unwrap_or_default();
            named(key, value)
        };
        Ok(match set {
            VariableSet::Globals => self.world.heap.global_keys().map(global).collect(),
            VariableSet::Locals(frame) => self.raw_locals(frame)?,
            VariableSet::DynamicFields(object) => {
                let found = self.world.heap.objects.get(object.0).into_iter();
                let fields = found.flat_map(|object| object.fields.iter(self.world.meter()));
                fields.map(|(key, value)| named(key, value.clone())).collect()
            }
        })
    }

    /// Reads one of the game's files, given by its path from the game root in any letter case. A debugger shows such a
    /// file when its user cannot open it, as in an archive.
    pub fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        // Anything but a plain path from the root must not reach the host's file system.
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(FileError::OutsideRoot(path.to_owned()).into());
        }
        Ok(self.world.host.files.read(path)?.1)
    }

    fn raw_locals(&self, frame: Option<usize>) -> Result<Vec<(Vec<u8>, Value)>> {
        let frame = frame.map(|frame| self.frame_index(frame)).transpose()?.map(|at| &self.world.calls.frames[at]);
        let named = |key: &Key, value: &Raw| (key.to_bytes().to_vec(), self.host_value(value.clone()));
        let mut locals = Vec::new();
        if let Some(frame @ Frame { code, base, .. }) = frame {
            for (slot, key) in (0..).zip(&code.locals.keys) {
                let value = frame.local(Slot(slot), &self.stack[*base..]);
                if value.is_set() || slot < code.parameter_count {
                    locals.push(named(key, value));
                }
            }
        }
        let table = &self.world.calls.tables[frame.map_or(TableId::CONSOLE, |frame| frame.table).index()];
        locals.extend(table.iter(self.world.meter()).map(|(key, value)| named(&key, value)));
        Ok(locals)
    }

    /// Sets a local of a frame, or with no frame a local of [`eval`](Self::eval). The `%` of the name is optional.
    pub fn set_local(&mut self, frame: Option<usize>, name: &str, value: impl Into<Value>) -> Result<()> {
        let value = self.world.to_lazy_text(&value.into().into_raw());
        let key = self.world.intern_key(format!("%{}", name.trim_start_matches('%')).as_bytes());
        let Some(at) = frame.map(|frame| self.frame_index(frame)).transpose()? else {
            self.world.calls.tables[TableId::CONSOLE.index()].set(&key, value);
            return Ok(());
        };
        let frame = &mut self.world.calls.frames[at];
        match frame.code.locals.slot(&key) {
            Some(slot) => frame.set_local(slot, value, &mut self.stack[frame.base..]),
            None => {
                let table = self.world.calls.own_table(at);
                self.world.calls.tables[table.index()].set(&key, value);
            }
        }
        Ok(())
    }

    /// Evaluates code as [`eval`](Self::eval) does, but with the locals of a frame if one is given, and without
    /// stopping at breakpoints.
    pub fn evaluate(&mut self, frame: Option<usize>, code: impl AsRef<[u8]>) -> Result<Value> {
        let frame = frame.map(|frame| self.frame_index(frame)).transpose()?;
        // The code's warnings are attributed to the stopped line, and a line reports each warning only once. A separate
        // record keeps the two from suppressing each other's warnings.
        let warned = std::mem::take(&mut self.world.host.warned);
        let result = self.without_debugger(|vm, _| vm.run_in_frame(frame, code.as_ref()));
        self.world.host.warned = warned;
        result.map(|result| self.host_value(result))
    }
}

//! Reads Lua's stack, for backtraces and for the location of the running code.

use std::cell::RefCell;

use mlua::debug::Debug;
use mlua::{Function, Lua, Table};
use tscript::{Location, StackFrame};

use crate::state::State;

/// The chunk name of the library's scripts, whose frames are hidden.
pub(crate) const LIBRARY_CHUNK: &str = "=[library]";
/// The chunk name of the function through which the interpreter enters Lua.
pub(crate) const ENTRY_CHUNK: &str = "=[entry]";

/// Finding a level takes time in proportion to its depth, so only this many are read at each end of a deep stack.
const LEVELS_AT_EACH_END: usize = 1024;
/// The steps that reading one level costs.
const LEVEL_STEPS: u64 = 4;

#[derive(Clone)]
enum Level {
    Frame(StackFrame),
    /// The interpreter called Lua here.
    Entry,
    /// This many levels were not read.
    Gap(usize),
}

pub(crate) struct Stack {
    /// The levels of each thread that waits for a coroutine, innermost last. Only the running thread can be inspected.
    suspended: RefCell<Vec<Vec<Level>>>,
    /// The name that the interpreter knows a function by. The keys are weak.
    pub(crate) titles: Table,
}

impl Stack {
    pub(crate) fn new(lua: &Lua) -> mlua::Result<Stack> {
        let titles = lua.create_table()?;
        titles.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Stack { suspended: RefCell::default(), titles })
    }

    pub(crate) fn suspended_count(&self) -> usize {
        self.suspended.borrow().len()
    }

    /// Forgets the threads that were suspended after the first `count`.
    pub(crate) fn resume_to(&self, count: usize) {
        self.suspended.borrow_mut().truncate(count);
    }

    fn title(&self, function: &Function) -> Option<String> {
        self.titles.raw_get(function).ok().flatten()
    }
}

/// Returns the line that a level has reached, if its code is in a file.
pub(crate) fn file_location(level: &Debug) -> Option<Location> {
    let source = level.source().source?;
    Some(Location::new(source.strip_prefix('@')?, level.current_line()? as u32))
}

/// Returns where a function was defined, if that is in a file.
pub(crate) fn definition(function: &Function) -> Option<Location> {
    let info = function.info();
    Some(Location::new(info.source?.strip_prefix('@')?, info.line_defined? as u32))
}

pub(crate) fn is_library(level: &Debug) -> bool {
    level.source().source.is_some_and(|chunk| chunk == LIBRARY_CHUNK)
}

impl State {
    pub(crate) fn location(&self) -> Option<Location> {
        let mut levels = (0..LEVELS_AT_EACH_END).map_while(|level| self.lua.inspect_stack(level, file_location));
        levels.find_map(|location| location).or_else(|| {
            self.stack.suspended.borrow().iter().rev().flatten().find_map(|level| match level {
                Level::Frame(frame) => frame.location().cloned(),
                Level::Entry | Level::Gap(_) => None,
            })
        })
    }

    /// Records the running thread's levels, before it resumes a coroutine. Returns the count for [`Stack::resume_to`].
    pub(crate) fn suspend(&self) -> usize {
        let (count, levels) = (self.stack.suspended_count(), self.levels());
        self.stack.suspended.borrow_mut().push(levels);
        count
    }

    fn describe(&self, level: &Debug) -> Option<Level> {
        let source = level.source();
        match source.source.as_deref() {
            Some(ENTRY_CHUNK) => return Some(Level::Entry),
            chunk if chunk == Some(LIBRARY_CHUNK) || source.what == "C" => return None,
            _ => {}
        }
        let title = self.stack.title(&level.function()).or_else(|| Some(level.names().name?.into_owned()));
        let in_text = || Some(Location::new(source.short_src.as_deref()?, level.current_line()? as u32));
        let title = title.filter(|title| title != "?").unwrap_or_else(|| "function".into());
        Some(Level::Frame(StackFrame::new(title, file_location(level).or_else(in_text))))
    }

    /// Returns the number of levels of the running thread.
    fn depth(&self) -> usize {
        let exists = |level| self.lua.inspect_stack(level, |_| ()).is_some();
        let (mut least, mut most) = (0, 1);
        while exists(most) {
            (least, most) = (most + 1, 2 * most);
        }
        while least < most {
            let middle = least.midpoint(most);
            (least, most) = if exists(middle) { (middle + 1, most) } else { (least, middle) };
        }
        least
    }

    /// Returns the levels of the running thread, innermost first.
    fn levels(&self) -> Vec<Level> {
        let read = |level| self.lua.inspect_stack(level, |level| self.describe(level)).flatten();
        let depth = self.depth();
        let inner = depth.min(LEVELS_AT_EACH_END);
        let unread = depth.saturating_sub(2 * LEVELS_AT_EACH_END);
        // If this exceeds the limit, the next payment fails.
        _ = self.budget.meter.spend(LEVEL_STEPS * depth as u64);
        let gap = (unread > 0).then_some(Level::Gap(unread));
        (0..inner).filter_map(read).chain(gap).chain((inner + unread..depth).filter_map(read)).collect()
    }

    /// Returns the frames of each running call into Lua, innermost first.
    pub(crate) fn frames(&self) -> Vec<Vec<StackFrame>> {
        let entries = self.entries.borrow();
        let mut levels = self.levels();
        levels.extend(self.stack.suspended.borrow().iter().rev().flatten().cloned());
        let mut unread_entries =
            entries.len().saturating_sub(levels.iter().filter(|level| matches!(level, Level::Entry)).count());
        let (mut calls, mut frames) = (Vec::new(), Vec::new());
        for level in levels {
            match level {
                Level::Frame(frame) => frames.push(frame),
                Level::Entry => calls.push(std::mem::take(&mut frames)),
                Level::Gap(count) => {
                    frames.extend(std::iter::repeat_n(StackFrame::new("function", None), count));
                    calls.extend((0..std::mem::take(&mut unread_entries)).map(|_| std::mem::take(&mut frames)));
                }
            }
        }
        // A function that has made a tail call has no frame, so its definition stands for it.
        for (frames, entry) in calls.iter_mut().zip(entries.iter().rev()) {
            let title = self.stack.title(&entry.function);
            let title = title.filter(|title| frames.last().is_none_or(|frame| frame.function() != title));
            frames.extend(title.map(|title| StackFrame::new(title, definition(&entry.function))));
        }
        calls
    }
}

//! Sorting with a comparison function that is written in script.

use smallvec::smallvec;
use tscript_sim::{Text, Value};

use crate::Result;
use crate::runtime::{Argument, Callable, Env, Step, Task, World};

/// Finishes a built-in with a stable sort of `keys`. `finish` receives their indices in sorted order. `held` is the
/// number of bytes that `finish` owns.
pub(crate) fn sort_by_script(
    env: &mut Env<World>,
    function: Text,
    keys: Vec<Value>,
    held: usize,
    finish: impl FnMut(&mut Env<World>, &[usize]) + 'static,
) -> Result<Value> {
    let held = held + function.heap_bytes() + keys.len() * (size_of::<Value>() + 3 * size_of::<usize>());
    let order = (0..keys.len()).collect();
    env.finish_holding(
        held,
        MergeSort {
            function,
            keys,
            finish,
            order,
            merged: Vec::new(),
            width: 1,
            runs: [0..0, 0..0],
            is_comparing: false,
        },
    )
}

/// A resumable bottom-up merge sort. It terminates even if the comparison function is inconsistent.
struct MergeSort<F> {
    function: Text,
    keys: Vec<Value>,
    finish: F,
    order: Vec<usize>,
    merged: Vec<usize>,
    /// The length of the runs that the current pass merges.
    width: usize,
    /// The unmerged parts of the two current runs.
    runs: [std::ops::Range<usize>; 2],
    /// Whether the next `resume` receives the result of a comparison.
    is_comparing: bool,
}

impl<F: FnMut(&mut Env<World>, &[usize])> Task for MergeSort<F> {
    fn resume(&mut self, env: &mut Env<World>, comparison: Value) -> Result<Step> {
        if self.is_comparing {
            let first = self.runs[usize::from(i32::read(&comparison, env) > 0)].next();
            self.merged.extend(first.map(|at| self.order[at]));
        }
        let count = self.order.len();
        while self.runs.iter().any(|run| run.is_empty()) {
            for run in &mut self.runs {
                self.merged.extend(run.map(|at| self.order[at]));
            }
            if self.merged.len() == count {
                self.order = std::mem::take(&mut self.merged);
                self.width *= 2;
            }
            if self.width >= count {
                (self.finish)(env, &self.order);
                return Ok(Step::Done(Value::EMPTY));
            }
            let [start, middle, end] = [0, 1, 2].map(|runs| count.min(self.merged.len() + runs * self.width));
            self.runs = [start..middle, middle..end];
        }
        self.is_comparing = true;
        env.meter().charge_bytes(self.function.len());
        let [left, right] = [0, 1].map(|run| self.keys[self.order[self.runs[run].start]].clone());
        Ok(Step::Call(Callable::qualified(self.function.clone()), smallvec![left, right]))
    }
}

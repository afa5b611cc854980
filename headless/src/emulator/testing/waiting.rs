//! The `Test::` functions that let simulated time pass.

use std::time::Duration;

use tscript::{Error, Result, Value};

use super::{TestCall, quoted, start_of};
use crate::emulator::ticks::TICK_MS;
use crate::paid::spend;

/// The longest wait, which is the longest delay that an engine's `schedule` takes: nearly 25 days.
const MAX_WAIT_MS: f64 = i32::MAX as f64;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// The steps for each moment that a wait stops at, and for compiling its condition there. They make the limit on steps
/// end an endless wait about as soon as an endless loop.
const MOMENT_STEPS: usize = 32;
const CONDITION_STEPS: usize = 256;

impl TestCall<'_> {
    fn time(&self, value: &Value) -> Result<Duration> {
        let milliseconds = self.amount(value, "a number of milliseconds")?;
        if milliseconds > MAX_WAIT_MS {
            let (name, value) = (self.name, quoted(value));
            return Err(Error::new(format!("{name} waits for at most {MAX_WAIT_MS} ms, but got {value}")));
        }
        Ok(Duration::from_millis(milliseconds.round() as u64))
    }

    /// Runs the next events, or lets `most` pass if there are none in that time. Returns whether more may be due.
    fn advance(&mut self, most: Duration) -> Result<bool> {
        if self.vm.quit_status().is_some() {
            return Err(Error::new(format!("{} cannot let time pass, because a script has called quit()", self.name)));
        }
        spend(&self.vm.meter(), MOMENT_STEPS, 0)?;
        let next = self.vm.next_event().filter(|next| *next < most);
        self.vm.advance(next.unwrap_or(most))?;
        Ok(next.is_some())
    }
}

pub(super) fn wait(call: &mut TestCall) -> Result<()> {
    let [time] = call.required(0, "milliseconds")?;
    let end = call.vm.time().saturating_add(call.time(time)?);
    while call.advance(end.saturating_sub(call.vm.time()))? && call.vm.quit_status().is_none() {}
    Ok(())
}

pub(super) fn wait_until(call: &mut TestCall) -> Result<()> {
    let [expression] = call.required(2, "expression, [milliseconds], [message]")?;
    let timeout = call.args.get(1).map_or(Ok(DEFAULT_TIMEOUT), |time| call.time(time))?;
    let end = call.vm.time().saturating_add(timeout);
    let caller = (!call.vm.backtrace().is_empty()).then_some(0);
    let mut has_advanced = false;
    loop {
        spend(&call.vm.meter(), CONDITION_STEPS, 0)?;
        let value = call.vm.evaluate(caller, expression.as_bytes())?;
        let left = end.saturating_sub(call.vm.time());
        if value.as_bool() || has_advanced && left.is_zero() {
            let (expression, timeout) = (start_of(expression), timeout.as_millis());
            let details = || format!("`{expression}` is still {} after {timeout} ms", quoted(&value));
            return call.conclude(value.as_bool(), 2, details);
        }
        // The expression may depend on the time alone, so it is also tried when no event runs.
        call.advance(left.min(Duration::from_millis(TICK_MS.into())))?;
        has_advanced = true;
    }
}

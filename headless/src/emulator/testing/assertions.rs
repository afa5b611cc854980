//! The `Test::` functions that check values and expect warnings.

use tscript::{Error, Result, Value};

use super::{TestCall, number, quoted, start_of};
use crate::paid::spend;
use crate::record_budget::MAX_TEXT_CHARS;

const DEFAULT_TOLERANCE: f64 = 0.001;

impl TestCall<'_> {
    /// Ends a check. `details` describes the check if it did not hold.
    pub(super) fn conclude(&self, holds: bool, message: usize, details: impl FnOnce() -> String) -> Result<()> {
        if !holds {
            return Err(self.failure(message, &details()));
        }
        self.state.passed_checks.update(|count| count + 1);
        Ok(())
    }
}

pub(super) fn check(call: &mut TestCall) -> Result<()> {
    let [condition] = call.required(1, "condition, [message]")?;
    call.conclude(condition.as_bool(), 1, || format!("got {}, which is false", quoted(condition)))
}

pub(super) fn equal(call: &mut TestCall) -> Result<()> {
    let [got, want] = call.required(1, "got, want, [message]")?;
    let details = || format!("got {}, want {}{}", quoted(got), quoted(want), hint(&got.as_bytes(), &want.as_bytes()));
    call.conclude(got.as_bytes() == want.as_bytes(), 2, details)
}

/// Explains a difference that is easy to overlook.
fn hint(got: &[u8], want: &[u8]) -> String {
    let same = got.iter().zip(want).take_while(|(a, b)| a == b).count();
    if got.len().max(want.len()) > MAX_TEXT_CHARS / 10 {
        format!(" (the first {same} bytes are the same)")
    } else if got.eq_ignore_ascii_case(want) {
        " (only the letter case differs)".into()
    } else if are_near(got, want, DEFAULT_TOLERANCE) {
        " (Test::near compares numbers)".into()
    } else {
        String::new()
    }
}

pub(super) fn not_equal(call: &mut TestCall) -> Result<()> {
    let [got, unwanted] = call.required(1, "got, unwanted, [message]")?;
    call.conclude(got.as_bytes() != unwanted.as_bytes(), 2, || format!("got {}, want anything else", quoted(got)))
}

pub(super) fn contains(call: &mut TestCall) -> Result<()> {
    let [text, part] = call.required(1, "text, part, [message]")?;
    let holds = memchr::memmem::find(&text.as_bytes(), &part.as_bytes()).is_some();
    call.conclude(holds, 2, || format!("got {}, want it to contain {}", quoted(text), quoted(part)))
}

pub(super) fn near(call: &mut TestCall) -> Result<()> {
    let [got, want] = call.required(2, "got, want, [tolerance], [message]")?;
    let tolerance = call.args.get(2).map_or(Ok(DEFAULT_TOLERANCE), |value| call.amount(value, "a tolerance"))?;
    // Parsing numbers is slower than copying them.
    spend(&call.vm.meter(), got.as_bytes().len().min(want.as_bytes().len()) / 8, 0)?;
    let holds = are_near(&got.as_bytes(), &want.as_bytes(), tolerance);
    call.conclude(holds, 3, || format!("got {}, want {} within {tolerance}", quoted(got), quoted(want)))
}

/// Returns whether two texts are lists of as many numbers, and no two numbers differ by more than the tolerance.
fn are_near(got: &[u8], want: &[u8], tolerance: f64) -> bool {
    fn numbers(text: &[u8]) -> impl Iterator<Item = Option<f64>> {
        text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).map(number)
    }
    // The slack covers the rounding of decimals, by which 1.1 - 1 is more than 0.1.
    let is_near = |a: f64, b: f64| (a - b).abs() <= tolerance + 2.0 * f64::EPSILON * a.abs().max(b.abs());
    let (mut rest, mut wanted) = (numbers(got), numbers(want).peekable());
    wanted.peek().is_some()
        && wanted.all(|want| want.zip(rest.next().flatten()).is_some_and(|(a, b)| is_near(a, b)))
        && rest.next().is_none()
}

pub(super) fn fail(call: &mut TestCall) -> Result<()> {
    call.required::<0>(1, "[message]")?;
    Err(Error::new(format!("Test::fail: {}", call.args.first().map_or("this line was reached".into(), start_of))))
}

pub(super) fn expect_warning(call: &mut TestCall) -> Result<()> {
    let text = warning_text(call)?;
    let failure = format!("Test::expectWarning failed: no later warning contained {text:?}");
    call.state.accept_warnings(&text, Some((call.vm.location(), failure)))?;
    // A warning that was allowed earlier would be dropped as a repeat.
    call.vm.forget_warnings();
    Ok(())
}

pub(super) fn allow_warning(call: &mut TestCall) -> Result<()> {
    call.state.accept_warnings(&warning_text(call)?, None)
}

fn warning_text(call: &TestCall) -> Result<String> {
    call.required::<0>(1, "[text]")?;
    Ok(start_of(call.args.first().unwrap_or(&Value::default())))
}

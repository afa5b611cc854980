//! Handles Ctrl-C. The interpreter stops a script at its next step, but one step can take long: it may parse a huge
//! `eval`, free many objects, or write to a full pipe. A script therefore gets only a grace period.
//!
//! No handler is installed if the process was started with SIGINT ignored, as a shell starts its background jobs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tscript::Severity;

use crate::exit::INTERRUPTED;
use crate::notice::Notice;

/// How long a script gets to stop. [`crate::terminal`] flushes standard output several times in this period.
const GRACE_PERIOD: Duration = Duration::from_millis(700);
/// How long the last message gets, because standard error may be a full pipe too.
const MESSAGE_TIME: Duration = Duration::from_millis(50);

/// The time of the Ctrl-C that has not been acknowledged yet, if there is one.
static PRESSED_AT: Mutex<Option<Instant>> = Mutex::new(None);

/// Whether another program has the terminal, so that Ctrl-C is meant for that program.
static IS_LENT: AtomicBool = AtomicBool::new(false);

fn pressed_at() -> MutexGuard<'static, Option<Instant>> {
    PRESSED_AT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C call `stop`, and end the process if [`acknowledge`] is not called within the grace period.
pub(crate) fn stop_or_exit(mut stop: impl FnMut() + Send + 'static) {
    // If the handler cannot be installed, Ctrl-C still ends the process, but prints no backtrace.
    let _ = ctrlc::try_set_handler(move || {
        start_grace_period(|| {
            let message = "the script did not stop after Ctrl-C, so a file that it had open may be incomplete";
            let _ = thread::Builder::new().spawn(move || Notice::error(message).print());
            thread::sleep(MESSAGE_TIME);
            exit();
        });
        stop();
    });
}

/// Makes Ctrl-C call `stop`. If [`acknowledge`] is not called within the grace period, the user may press Ctrl-C again
/// to end the process. This suits an interactive session, whose state is worth waiting for.
pub(crate) fn stop_or_offer_exit(stop: impl Fn() + Send + 'static) {
    let _ = ctrlc::try_set_handler(move || {
        if IS_LENT.load(Ordering::SeqCst) {
            return;
        }
        if pressed_at().is_some_and(|time| time.elapsed() > GRACE_PERIOD) {
            exit();
        }
        start_grace_period(|| {
            let message = "the script has not stopped yet; wait, or press Ctrl-C again to end the console";
            Notice::new(Severity::Note, message).print();
        });
        stop();
    });
}

/// Runs `work`, which lends the terminal to another program. Meanwhile, an interactive session ignores Ctrl-C.
pub(crate) fn ignore_during<T>(work: impl FnOnce() -> T) -> T {
    IS_LENT.store(true, Ordering::SeqCst);
    let result = work();
    IS_LENT.store(false, Ordering::SeqCst);
    result
}

/// Records that the script has stopped, so that the command may take its time from here on.
pub(crate) fn acknowledge() {
    *pressed_at() = None;
}

/// Starts a grace period unless one is running. `overdue` is called if the period ends without an acknowledgement.
fn start_grace_period(overdue: fn()) {
    let now = Instant::now();
    if *pressed_at().get_or_insert(now) != now {
        return;
    }
    let watch = move || {
        thread::sleep(GRACE_PERIOD);
        if *pressed_at() == Some(now) {
            overdue();
        }
    };
    // If the thread cannot start, the script gets as long as it needs.
    let _ = thread::Builder::new().spawn(watch);
}

pub(crate) fn exit() -> ! {
    std::process::exit(INTERRUPTED.into())
}

//! The time of day and stopwatches, both read from the host's clock.

use std::collections::BTreeMap;
use std::time::Duration;

use chrono::{DateTime, Datelike, NaiveDateTime, Timelike};
use tscript_engines::LocalTime;
use tscript_sim::NativeData;

use crate::library::Library;
use crate::runtime::{Env, Heap, Host, Uses};

/// The maximum number of stopwatches. Starting another drops the oldest, so that forgotten ones do not accumulate.
const MAX_TIMERS: usize = 4096;
/// An estimate of the memory that one stopwatch takes.
const TIMER_BYTES: usize = 48;

#[derive(Default)]
struct Timers {
    last_id: i32,
    starts: BTreeMap<i32, Duration>,
}

impl NativeData for Timers {
    fn heap_bytes(&self) -> usize {
        self.starts.len() * TIMER_BYTES
    }
}

pub(super) fn register(lib: &mut Library) {
    stopwatches(lib);
    calendar(lib);
}

fn stopwatches(lib: &mut Library) {
    lib.function(
        "getRealTime()",
        "Returns the real time since the interpreter was created, in milliseconds.",
        |env: &mut Env<Host>| milliseconds_since(env, env.host().created_at),
    );
    lib.function(
        "startPrecisionTimer()",
        "Starts a stopwatch, and returns its id for `stopPrecisionTimer`.",
        |env: &mut Env<(Heap, Host)>| {
            let now = env.now();
            env.meter().charge_memory(TIMER_BYTES);
            let timers = env.heap_mut().state::<Timers>();
            if timers.starts.len() == MAX_TIMERS {
                timers.starts.pop_first();
            }
            timers.last_id = timers.last_id.wrapping_add(1);
            timers.starts.insert(timers.last_id, now);
            timers.last_id
        },
    );
    lib.function(
        "stopPrecisionTimer(timer)",
        "Stops a stopwatch and returns the elapsed milliseconds, or -1 if there is no such stopwatch.",
        |env: &mut Env<(Heap, Host)>, id: i32| {
            let start = env.heap_mut().state::<Timers>().starts.remove(&id);
            start.map_or(-1, |start| milliseconds_since(env, start))
        },
    );
    lib.function("getInitTime()", "Returns 0, because tscript has no engine start-up to measure.", || 0);
    lib.function("resetTimeStamp()", "Does nothing, because tscript's output has no time stamps.", || {});
}

fn calendar(lib: &mut Library) {
    let layout = lib.rules().release.local_time;
    lib.function(
        "getLocalTime()",
        "Returns the local time as `weekday month day year hh mm ss`, or in tge and t2d as `month/day/year \
         hh:mm:ss`.",
        move |env: &mut Env<Host>| {
            let now = local(env, env.now());
            let [year, month, day, hour, minute, second] = parts(now);
            let weekday = now.weekday().num_days_from_sunday();
            match layout {
                LocalTime::DateAndTime => date_and_time(env, Some(env.now())),
                LocalTime::Words => format!("{weekday} {month} {day} {year} {hour:02} {minute:02} {second:02}"),
            }
        },
    );
    lib.function(
        "getCurrentDate(yearFirst)",
        "Returns the local time as `month/day/year:h:m:s`, or as `year/month/day:h:m:s` if `yearFirst` is true.",
        |env: &mut Env<Host>, year_first: bool| {
            let [year, month, day, hour, minute, second] = parts(local(env, env.now()));
            let date = if year_first { format!("{year}/{month}/{day}") } else { format!("{month}/{day}/{year}") };
            format!("{date}:{hour}:{minute}:{second}")
        },
    );
    lib.function(
        "getTimestamp()",
        "Returns the local time as `year-month-day_h-m-s`, which is safe to use in a file name.",
        |env: &mut Env<Host>| {
            let [year, month, day, hour, minute, second] = parts(local(env, env.now()));
            format!("{year}-{month}-{day}_{hour}-{minute}-{second}")
        },
    );
}

/// Returns the elapsed milliseconds. The result wraps after 24 days, as the engines' counter does.
fn milliseconds_since(env: &Env<impl Uses<Host>>, start: Duration) -> i32 {
    env.now().saturating_sub(start).as_millis() as i32
}

/// Formats a time since the Unix epoch. `None`, from a file system without times, is shown as the time at which the
/// interpreter was created.
pub(super) fn date_and_time(env: &Env<Host>, time: Option<Duration>) -> String {
    let [year, month, day, hour, minute, second] = parts(local(env, time.unwrap_or(env.host().created_at)));
    format!("{month}/{day}/{year} {hour:02}:{minute:02}:{second:02}")
}

pub(super) fn local(env: &Env<Host>, time: Duration) -> NaiveDateTime {
    let seconds = i64::try_from(time.as_secs()).unwrap_or(i64::MAX).saturating_add(env.host().utc_offset().into());
    DateTime::from_timestamp(seconds, 0).unwrap_or_default().naive_utc()
}

pub(super) fn parts(time: NaiveDateTime) -> [u32; 6] {
    [time.year_ce().1, time.month(), time.day(), time.hour(), time.minute(), time.second()]
}

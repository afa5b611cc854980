//! The dates of Blockland and Marble Blast Ultra: today's, and that of a file's last change.

use std::time::Duration;

use tscript_sim::Text;

use super::files::metadata;
use super::time::{local, parts};
use crate::library::Library;
use crate::runtime::{Env, Host};

const DAYS_OF_MONTHS: [i32; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

pub(super) fn register(lib: &mut Library) {
    lib.function("getDateTime()", "Returns the local time as `mm/dd/yy hh:mm:ss`.", |env: &mut Env<Host>| {
        date_and_time(env, env.now())
    });
    for (signature, help, part) in [
        ("getYearNum()", "Returns the current year, such as 2024.", 0),
        ("getMonthNum()", "Returns the current month, from 1 to 12.", 1),
        ("getDayNum()", "Returns the current day of the month, from 1 to 31.", 2),
    ] {
        lib.function(signature, help, move |env: &mut Env<Host>| parts(local(env, env.now()))[part] as i32);
    }
    lib.function(
        "getDayOfYear(month, day)",
        "Returns the number of a day in a year of 365 days, which is 1 for the first of January.",
        |month: i32, day: i32| day.wrapping_add(DAYS_OF_MONTHS.iter().take(month.max(1) as usize - 1).sum::<i32>()),
    );
    lib.function(
        "getFileModifiedTime(path)",
        "Returns the time of a file's last change as `mm/dd/yy hh:mm:ss`, or empty text if it is missing.",
        |env: &mut Env<Host>, path: Text| modified(env, &path).map(|time| date_and_time(env, time)),
    );
    lib.function(
        "getFileModifiedSortTime(path)",
        "Returns the time of a file's last change as `yyyymmddhhmmss`, which is all zeros if it is missing.",
        |env: &mut Env<Host>, path: Text| {
            let [year, month, day, hour, minute, second] =
                modified(env, &path).map(|time| parts(local(env, time))).unwrap_or_default();
            format!("{year:04}{month:02}{day:02}{hour:02}{minute:02}{second:02}")
        },
    );
}

/// Returns the time of a file's last change. Without times in the file system, that is when the interpreter was created.
fn modified(env: &Env<Host>, path: &[u8]) -> Option<Duration> {
    metadata(env, path).map(|file| file.modified().unwrap_or(env.host().created_at))
}

fn date_and_time(env: &Env<Host>, time: Duration) -> String {
    let [year, month, day, hour, minute, second] = parts(local(env, time));
    format!("{month:02}/{day:02}/{:02} {hour:02}:{minute:02}:{second:02}", year % 100)
}

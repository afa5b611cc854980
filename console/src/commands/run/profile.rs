//! `--profile`: prints the call count and the time of each script function.

use std::path::PathBuf;
use std::time::Duration;

use tscript::FunctionProfile;

use crate::notice::shown_path;
use crate::terminal;

pub(super) fn print(functions: &[FunctionProfile], folders: &[PathBuf]) {
    let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
    let all = milliseconds(functions.iter().map(FunctionProfile::own_time).sum()).max(f64::MIN_POSITIVE);
    terminal::say(&format!("{:>10} {:>11} {:>6} {:>11}  function", "calls", "own ms", "own %", "total ms"));
    for function in functions {
        let (own, total) = (milliseconds(function.own_time()), milliseconds(function.total_time()));
        let (calls, share, name, at) = (function.calls(), 100.0 * own / all, function.name(), function.location());
        let (file, line) = (shown_path(at.file(), folders), at.line());
        terminal::say(&format!("{calls:>10} {own:>11.3} {share:>6.1} {total:>11.3}  {name}  {file}:{line}"));
    }
}

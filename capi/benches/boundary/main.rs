//! Measures the crossings between a host and its scripts, from Rust and from C, as ratios to the same crossings through
//! Lua 5.4's C API. It needs `cc`, `pkg-config` and Lua's static library, which is in Debian's `liblua5.4-dev`.
//! A second table shows what a debugger and the profiler cost.
//!
//! Run it with `cargo bench -p tscript-capi --bench boundary`. An argument selects the rows whose titles contain it,
//! and `debugger` selects the second table.

mod c_host;
mod debugging;
mod rust_host;

use std::error::Error;

use c_host::CHost;

type Outcome<T> = Result<T, Box<dyn Error>>;

const SCRIPT: &str = include_str!("script.cs");
const LUA_SCRIPT: &str = include_str!("script.lua");

/// The crossings of one measurement. The sums of the scripts stay below a million, which every dialect keeps exact.
const CALLS: u32 = 300_000;
/// How often each measurement is taken. The hosts take turns, and the shortest time of each counts.
const ROUNDS: usize = 25;

/// The title of each row, and the name of its function in both scripts.
const ROWS: [(&str, &str); 10] = [
    ("The host calls a function through a handle, with two numbers", "add"),
    ("The host calls a function through a handle, with a text", "isImp"),
    ("The host calls a method through a handle, with two numbers", "addTo"),
    ("The host calls a function by name, with two numbers", "addByName"),
    ("Script calls a host function, with two numbers", "callAdd"),
    ("Script calls a host function, with a text", "callLength"),
    ("Script calls a host function, through two script functions", "callNested"),
    ("Script calls a method of a host class", "callMethod"),
    ("Script reads a field of a host class", "readField"),
    ("Script writes a field of a host class", "writeField"),
];

/// The result of making one crossing [`CALLS`] times.
struct Measurement {
    sum: f64,
    nanoseconds: f64,
}

/// Returns the nanoseconds of one crossing for Lua, for a Rust host and for a C host.
fn measure(c_host: &CHost, function: &str) -> Outcome<[f64; 3]> {
    let mut best = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let lua = c_host.measure("lua", function, LUA_SCRIPT)?;
        let (expected, rust) = (lua.sum, rust_host::measure(function)?);
        for (best, found) in best.iter_mut().zip([lua, rust, c_host.measure("tscript", function, SCRIPT)?]) {
            if found.sum != expected {
                return Err(format!("`{function}` gave {}, and Lua gave {expected}", found.sum).into());
            }
            *best = best.min(found.nanoseconds);
        }
    }
    Ok(best)
}

fn print_crossings(wanted: &str) -> Outcome<()> {
    let c_host = CHost::build()?;
    println!("| {:60} | Lua, ns | Rust |    C |\n|---|--:|--:|--:|", "Crossing");
    for (title, function) in ROWS.into_iter().filter(|(title, _)| title.contains(wanted)) {
        let [lua, rust, c] = measure(&c_host, function)?;
        println!("| {title:60} | {lua:7.1} | {:.2} | {:.2} |", rust / lua, c / lua);
    }
    Ok(())
}

fn main() -> Outcome<()> {
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')).as_deref() {
        Some("debugger") => debugging::print_table(),
        Some(wanted) => print_crossings(wanted),
        None => {
            print_crossings("")?;
            println!();
            debugging::print_table()
        }
    }
}

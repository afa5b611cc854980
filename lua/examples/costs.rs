//! Measures what a call between the languages costs, and how much slower Lua runs here than it does alone.
//!
//! Run it with `cargo run --release -p tscript-lua --example costs`.

use std::error::Error;
use std::time::{Duration, Instant};

use tscript::{Interpreter, Job};

const CALLS: u32 = 20_000;

/// What is measured, the file that it runs in, and the statement that is repeated.
const CROSSINGS: [(&str, &str, &str); 4] = [
    ("Script calls Lua", "a.cs", "inLua(%i);"),
    ("Lua calls script", "a.lua", "Torque.inScript(i)"),
    ("Lua calls a Lua method of an object", "a.lua", "gate:same(i)"),
    ("Lua reads a field", "a.lua", "local _ = gate.width"),
];

const WORKLOADS: [(&str, &str); 5] = [
    ("Arithmetic", "local sum = 0 for i = 1, 2e6 do sum = sum + i * 2 % 7 end"),
    ("Recursion", "local function f(n) if n < 2 then return n end return f(n - 1) + f(n - 2) end f(27)"),
    ("Tables", "local t = {} for i = 2, 2e5 do if not t[i] then for j = 2 * i, 2e5, i do t[j] = true end end end"),
    ("Methods", "local p = { x = 0 } function p:move(by) self.x = self.x + by end for i = 1, 5e5 do p:move(1) end"),
    (
        "Library calls",
        "local t = {} for i = 1, 2e4 do table.insert(t, ('%d items'):format(i):match('%a+'):upper()) end",
    ),
];

/// Returns the shortest time of a few runs.
fn time<E>(mut work: impl FnMut() -> Result<(), E>) -> Result<Duration, E> {
    (0..3).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        work().map(|()| best.min(start.elapsed()))
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut vm = Interpreter::new();
    tscript_lua::install(&mut vm);
    let mut run = |name: &str, code: &str| vm.run(Job::source(name, code)).map(drop);
    run("a.cs", "function inScript(%x) { return %x; } new ScriptObject(Gate) { width = 3; };")?;
    run("a.lua", "function Torque.inLua(x) return x end function ScriptObject:same(x) return x end")?;
    for (title, file, statement) in CROSSINGS {
        let code = match file {
            "a.cs" => format!("for (%i = 0; %i < {CALLS}; %i++) {statement}"),
            _ => format!("local gate = Gate for i = 1, {CALLS} do {statement} end"),
        };
        println!("{title}: {} ns", (time(|| run(file, &code))? / CALLS).as_nanos());
    }
    for (title, code) in WORKLOADS {
        let (here, alone) = (time(|| run("a.lua", code))?, time(|| mlua::Lua::new().load(code).exec())?);
        println!("{title}: {:.1} times as long as plain Lua", here.div_duration_f64(alone));
    }
    Ok(())
}

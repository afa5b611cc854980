//! Measures how time and memory grow with the size of the work.

use crate::Outcome;
use crate::process::{Run, median, run_checked, tscript};

/// The workloads, by name. Each script runs with `$n` set to the size, and prints how many items it processed.
const SCALING_WORKLOADS: [(&str, &str); 7] = [
    (
        "objects with two fields",
        "for ($i = 0; $i < $n; $i++) new ScriptObject() { a = $i; b = 2; }; echo(RootGroup.getCount() - 1 | 0);",
    ),
    ("set members", "$s = new SimSet(); for ($i = 0; $i < $n; $i++) $s.add(new SimObject()); echo($s.getCount());"),
    (
        "members removed oldest first",
        "$s = new SimSet(); for ($i = 0; $i < $n; $i++) $s.add(new SimObject());
         for ($i = 0; $s.getCount(); $i++) $s.remove($s.getObject(0)); echo($i | 0);",
    ),
    (
        "members deleted oldest first",
        "$s = new SimGroup(); for ($i = 0; $i < $n; $i++) $s.add(new SimObject());
         for ($i = 0; $s.getCount(); $i++) $s.getObject(0).delete(); echo($i | 0);",
    ),
    (
        "pending events",
        "function f() { if ($ran++ == $n) echo($ran | 0); } for ($i = 0; $i < $n; $i++) schedule($i % 977, 0, f);",
    ),
    ("array elements", "for ($i = 0; $i < $n; $i++) $a[$i] = $i; echo($a[$n - 1] + 1 | 0);"),
    ("appends to a string", "for ($i = 0; $i < $n; $i++) $s = $s @ \"x\"; echo(strlen($s));"),
];

/// A soak test for leaks. Each round creates names that were never used before, and then frees all that it created.
const SOAK: &str = r#"
function tick() { $ticks++; }
function round(%tag)
{
   %object = new ScriptObject("Thing" @ %tag) { class = "Kind" @ %tag; };
   %object.stat[%tag] = %tag;
   $Seen[%tag] = %object.stat[%tag];
   deleteVariables("$Seen" @ %tag);
   eval("function latest() { %local" @ %tag @ " = \"" @ %tag @ "\"; return %local" @ %tag @ "; }");
   if (latest() !$= %tag)
      echo("wrong");
   %object.schedule(100000, never, %tag);
   cancel(schedule(100000, 0, never));
   schedule(0, 0, tick);
   %object.delete();
}
function batch(%number)
{
   $ticks = 0;
   for (%i = 0; %i < 1000; %i++)
      round(%number @ "x" @ %i @ "y");
   schedule(1, 0, next, %number + 1);
}
function next(%number) { if (%number * 1000 < $n) batch(%number); else echo(%number * $ticks | 0); }
next(0);
"#;

fn run_with(count: u32, script: &str) -> Outcome<Run> {
    run_checked(tscript().args(["-e", &format!("$n = {count}; {script}")]), format!("{count}\n").as_bytes())
}

pub(crate) fn growth() -> Outcome {
    println!("| Work | 100,000 | 1,000,000 | Time grows by |\n|---|--:|--:|--:|");
    for (name, script) in SCALING_WORKLOADS {
        let measure = |count| -> Outcome<(f64, f64)> {
            let runs = (0..5).map(|_| run_with(count, script)).collect::<Outcome<Vec<_>>>()?;
            Ok((median(runs.iter().map(|run| run.seconds * 1e3).collect()), runs[0].megabytes))
        };
        let (small, large) = (measure(100_000)?, measure(1_000_000)?);
        println!(
            "| {name} | {:.0} ms, {:.0} MB | {:.0} ms, {:.0} MB | {:.1} |",
            small.0,
            small.1,
            large.0,
            large.1,
            large.0 / small.0
        );
    }
    Ok(())
}

pub(crate) fn soak() -> Outcome {
    println!("| Rounds | CPU time | Peak memory |\n|--:|--:|--:|");
    for rounds in [100_000, 1_000_000, 10_000_000] {
        let run = run_with(rounds, SOAK)?;
        println!("| {rounds} | {:.1} s | {:.1} MB |", run.seconds, run.megabytes);
    }
    Ok(())
}

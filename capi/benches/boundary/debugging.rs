//! The cost of breakpoints that are never reached, and of the profiler, as ratios to a run with neither.

use std::time::{Duration, Instant};

use tscript::{Breakpoint, Capture, Debugger, Interpreter, Job, Proceed, StopReason};

use crate::Outcome;

const WORKLOADS: [&str; 8] =
    ["arithmetic", "calls", "objects", "strings", "games/evals", "games/mission", "games/schedules", "programs/json"];
const ROUNDS: usize = 3;
const FILE: &str = "workload.cs";
const UNREACHED: &str = "$reached = 1;";

/// What watches a run.
#[derive(Clone, Copy)]
enum Watcher {
    Nothing,
    /// Breakpoints in another file, on another function and on errors.
    Elsewhere,
    /// A breakpoint on a line that is never reached, in every function and every loop.
    UnreachedLines,
    Warnings,
    Profiler,
}

const WATCHERS: [Watcher; 5] =
    [Watcher::Nothing, Watcher::Elsewhere, Watcher::UnreachedLines, Watcher::Warnings, Watcher::Profiler];

/// A debugger that ends the run if it ever stops.
struct Unexpected;

impl Debugger for Unexpected {
    fn stopped(&mut self, vm: &mut Interpreter, _: StopReason) -> Proceed {
        vm.interrupter().interrupt();
        Proceed::Continue
    }
}

/// Adds a line that is never reached to the start of each function and each loop whose brace has a line to itself.
fn with_unreached_lines(script: &str) -> String {
    let mut lines = Vec::new();
    for (before, line) in std::iter::once("").chain(script.lines()).zip(script.lines()) {
        lines.push(line);
        if line.trim() == "{" && ["function", "for", "while"].iter().any(|word| before.trim_start().starts_with(word)) {
            lines.extend(["if (%never)", UNREACHED]);
        }
    }
    lines.join("\n")
}

impl Watcher {
    fn attach(self, vm: &mut Interpreter, script: &str) {
        let unreached = (1..).zip(script.lines()).filter(|&(_, line)| line == UNREACHED);
        let breakpoints = match self {
            Watcher::Nothing => return,
            Watcher::Profiler => return vm.start_profile(),
            Watcher::Elsewhere => {
                vec![Breakpoint::line("other.cs", 3), Breakpoint::function("other"), Breakpoint::errors()]
            }
            Watcher::UnreachedLines => unreached.map(|(number, _)| Breakpoint::line(FILE, number)).collect(),
            Watcher::Warnings => vec![Breakpoint::warnings()],
        };
        vm.attach_debugger(Unexpected);
        vm.set_breakpoints(breakpoints);
    }
}

/// Runs a script and its events, or makes the host's calls of its function `add`.
type Work = fn(&mut Interpreter) -> tscript::Result<()>;

fn run_events(vm: &mut Interpreter) -> tscript::Result<()> {
    while let Some(delay) = vm.next_event().filter(|_| vm.quit_status().is_none()) {
        vm.advance(delay)?;
    }
    Ok(())
}

fn call_from_host(vm: &mut Interpreter) -> tscript::Result<()> {
    let add = vm.function_handle("add");
    let sum =
        (0..3_000_000).try_fold(0.0, |sum, n| add.call(vm, (n & 1023, 0.5)).map(|result| sum + result.as_f64()))?;
    vm.call("echo", (sum,)).map(drop)
}

fn print_row(title: &str, script: &str, work: Work) -> Outcome<()> {
    let (script, mut best, mut expected) = (with_unreached_lines(script), [Duration::MAX; WATCHERS.len()], None);
    for _ in 0..ROUNDS {
        for (watcher, best) in WATCHERS.into_iter().zip(&mut best) {
            let output = Capture::default();
            let mut vm = Interpreter::builder().output(output.clone()).build();
            watcher.attach(&mut vm, &script);
            let start = Instant::now();
            vm.run(Job::source(FILE, script.as_str()))?;
            work(&mut vm)?;
            *best = start.elapsed().min(*best);
            if output.stdout().is_empty() || *expected.get_or_insert_with(|| output.stdout()) != output.stdout() {
                return Err(format!("{title} printed {:?}, and not {expected:?}", output.stdout()).into());
            }
        }
    }
    let [alone, watched @ ..] = best;
    println!("| {title:20} | {} |", watched.map(|time| format!("{:5.2}", time.div_duration_f64(alone))).join(" | "));
    Ok(())
}

pub(crate) fn print_table() -> Outcome<()> {
    println!(
        "| Workload | Breakpoints elsewhere | On unreached lines | On warnings | Profiler |\n|---|--:|--:|--:|--:|"
    );
    for name in WORKLOADS {
        let path = format!("{}/../conformance/bench/{name}.cs", env!("CARGO_MANIFEST_DIR"));
        print_row(name, &std::fs::read_to_string(path)?, run_events)?;
    }
    print_row("calls from the host", "function add(%a, %b)\n{\nreturn %a + %b;\n}", call_from_host)
}

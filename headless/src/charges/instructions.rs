//! Compares the machine instructions of each probe with its steps. The test runs itself again under Callgrind, which
//! counts the same instructions however busy the machine is.

use std::fmt::Write;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use tscript::{Dialect, Engine};
use tscript_testing::Process;

use super::{Counter, Probe, Size, World, assert_none, call, probe_share, probes};

const SIZE: Size = Size { items: 6000, bytes: 96 << 10 };

/// What any probe may do without paying, for its frame or for a warning.
const FREE_INSTRUCTIONS: u64 = 12_000;
/// The most instructions that one step may stand for. Most steps take fewer than 100.
const INSTRUCTIONS_PER_STEP: u64 = 3_000;
/// Freeing is paid for by allocating, at this many instructions for each block and for each byte.
const INSTRUCTIONS_PER_FREED_BLOCK: u64 = 500;
const INSTRUCTIONS_PER_FREED_BYTE: u64 = 4;

/// The variable that names the file to which the run under Callgrind writes its log.
const LOG: &str = "TSCRIPT_PROBE_LOG";
/// The variable that tells that run which share of the probes is its own.
const SHARE: &str = "TSCRIPT_PROBE_SHARE";
/// How many runs under Callgrind share the probes.
const SHARES: usize = 2;

/// A line for each probe, with the instructions that it has paid for and its description.
#[derive(Default)]
struct Log(String);

impl Counter for Log {
    fn count(&mut self, world: &mut World, probe: &Probe) {
        let (mut steps, mut in_call) = Default::default();
        let in_all = allocation_counter::measure(|| {
            world.arrange(probe);
            world.vm.call("useParsedDigits", ()).unwrap();
            in_call = allocation_counter::measure(|| steps = call(&mut world.vm));
            world.tidy();
        });
        world.drift += in_all.bytes_current;
        let [blocks, bytes] = [in_call.count_current, in_call.bytes_current].map(|net| (-net).max(0) as u64);
        let freeing = blocks * INSTRUCTIONS_PER_FREED_BLOCK + bytes * INSTRUCTIONS_PER_FREED_BYTE;
        let paid = FREE_INSTRUCTIONS + steps * INSTRUCTIONS_PER_STEP + freeing;
        writeln!(self.0, "{paid} {}: {steps} steps", world.title(probe)).unwrap();
    }
}

#[test]
#[ignore = "needs Valgrind and an optimised build"]
fn no_probe_works_more_than_it_pays_for() {
    if let Some(path) = env::var_os(LOG) {
        let mut log = Log::default();
        let share = env::var(SHARE).unwrap().parse().unwrap();
        probe_share(Engine::default(), probes::all(Engine::default()), SIZE, (share, SHARES), &mut log);
        probe_share(Dialect::T2d.into(), probes::two_dimensional(), SIZE, (share, SHARES), &mut log);
        return fs::write(path, log.0).unwrap();
    }
    let runs: Vec<_> = (0..SHARES).map(|share| thread::spawn(move || unpaid(share))).collect();
    assert_none(&runs.into_iter().flat_map(|run| run.join().unwrap()).collect::<Vec<_>>());
}

/// Runs a share of the probes under Callgrind, and describes those that have not paid.
fn unpaid(share: usize) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (log, counts) = (folder.path().join("log"), folder.path().join("counts"));
    let mut valgrind = Command::new("valgrind");
    valgrind
        .args(["--tool=callgrind", "--quiet", "--combine-dumps=yes", "--dump-line=no"])
        .args(["--toggle-collect", "--dump-after"].map(|option| format!("{option}=tscript_headless::charges::call")))
        .arg(format!("--callgrind-out-file={}", counts.display()))
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "no_probe_works_more_than_it_pays_for"])
        .env(LOG, &log)
        .env(SHARE, share.to_string());
    assert!(Process::spawn_for(Duration::from_secs(3000), &mut valgrind).wait().success());

    let (log, counts) = (fs::read_to_string(log).unwrap(), fs::read_to_string(counts).unwrap());
    let totals = counts.lines().filter_map(|line| line.strip_prefix("totals: ")?.parse::<u64>().ok());
    let counts: Vec<_> = totals.filter(|&count| count > 0).collect();
    assert_eq!(counts.len(), log.lines().count(), "Callgrind has not counted each probe");
    let unpaid = log.lines().zip(counts).filter_map(|(line, count)| {
        let (paid, probe) = line.split_once(' ').unwrap();
        (count > paid.parse().unwrap()).then(|| format!("{probe} for {count} instructions"))
    });
    unpaid.collect()
}

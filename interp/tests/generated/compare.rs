//! What must hold of any program.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use tscript::{Engine, Interpreter, Job, Level, Limits, MemoryFiles, Mode, Object, Progress};

use super::features::MISMATCH;

/// The ways to run a program that are compared with the plain mode: a mode, and the steps of a slice.
pub(crate) const INTERPRETED: &[(Mode, u64)] =
    &[(Mode::Tiered, u64::MAX), (Mode::Tiered, 97), (Mode::Eager, u64::MAX), (Mode::Eager, 97)];
/// The same, for machine code.
pub(crate) const COMPILED: &[(Mode, u64)] =
    &[(Mode::EagerJit, u64::MAX), (Mode::EagerJit, 97), (Mode::FailingGuards, u64::MAX)];

/// Returns the lines and warnings that a program prints, and then the state that it leaves. No byte is lost.
fn transcript(program: &str, engine: Engine, (mode, steps): (Mode, u64)) -> Vec<String> {
    let printed = Rc::new(RefCell::new(Vec::new()));
    let sink = printed.clone();
    let output = move |level: Level, line: &[u8]| sink.borrow_mut().push(format!("{level:?} {}", line.escape_ascii()));
    let mut limits = Limits::default();
    limits.steps = Some(10_000_000);
    let builder = Interpreter::builder().engine(engine).mode(mode).limits(limits);
    let mut vm = builder.files(MemoryFiles::new()).output(output).build();
    for job in [Job::source("main.cs", program), Job::advance(Duration::from_millis(100))] {
        vm.start(job).expect("no other job is paused");
        while let Progress::Paused = vm.resume(steps).unwrap_or_else(|error| panic!("{error} in\n{program}")) {}
    }
    let mut lines = printed.take();
    assert!(!lines.contains(&format!("Info {MISMATCH}")), "in {engine} and {mode:?}, `same` fails in\n{program}");
    lines.extend(
        vm.globals().into_iter().map(|name| format!("{name} = {}", vm.global(&name).as_bytes().escape_ascii())),
    );
    for object in vm.objects() {
        check_object(&vm, object, program);
        for field in vm.fields(object) {
            lines.push(format!("{object}.{} = {}", field.name(), field.value().as_bytes().escape_ascii()));
        }
        lines.push(format!("{object} {:?} {:?}", vm.namespaces(object), vm.members(object)));
    }
    lines
}

/// The invariants of the registry, as a host sees them.
fn check_object(vm: &Interpreter, object: Object, program: &str) {
    let members = vm.members(object);
    let owners = || std::iter::successors(vm.group(object), |&owner| vm.group(owner));
    let is_its_group = |&member: &Object| vm.group(member) == Some(object);
    // An object keeps a superclass that a script has linked elsewhere.
    let may_lack_base = program.contains("linkNamespaces");
    let rules = [
        (vm.find(&object.to_string()) == Some(object), "its id finds it"),
        (
            vm.name(object).is_none_or(|name| vm.find(&name).is_some_and(|holder| vm.name(holder) == Some(name))),
            "its name finds a holder",
        ),
        (members.iter().all(|&member| vm.exists(member)), "its members exist"),
        (members.iter().enumerate().all(|(at, member)| !members[..at].contains(member)), "it has each member once"),
        (!vm.is_a(object, "SimGroup") || members.iter().all(is_its_group), "it owns its members"),
        (vm.group(object).is_none_or(|group| vm.members(group).contains(&object)), "its group has it"),
        (owners().take(10_000).all(|owner| owner != object), "it does not own itself"),
        (
            may_lack_base || vm.namespaces(object).last().is_some_and(|base| base == "SimObject"),
            "its namespaces lead to SimObject",
        ),
    ];
    for (holds, rule) in rules {
        assert!(holds, "for object {object} in {} it is false that {rule}, after\n{program}", vm.engine());
    }
}

/// Each of these runs must give the same bytes as the plain mode.
pub(crate) fn assert_modes_agree(program: &str, engine: Engine, runs: &[(Mode, u64)]) {
    let plain = transcript(program, engine, (Mode::Plain, u64::MAX));
    for &run in runs {
        let other = transcript(program, engine, run);
        let difference = plain.iter().zip(&other).enumerate().find(|(_, (plain, other))| plain != other);
        assert!(plain == other, "in {engine}, (line, (plain, {run:?})) is {difference:?} for\n{program}");
    }
}

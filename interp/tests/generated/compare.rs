//! What must hold of any program.

use std::time::Duration;

use tscript::{Capture, Dialect, Interpreter, Job, Limits, Object, Progress};

#[derive(Clone, Copy)]
enum Mode {
    Plain,
    Fast,
    Sliced(u64),
}

/// What a program prints and leaves behind.
fn transcript(program: &str, dialect: Dialect, mode: Mode) -> String {
    let output = Capture::default();
    let mut limits = Limits::default();
    limits.steps = Some(10_000_000);
    let mut vm = Interpreter::builder()
        .dialect(dialect)
        .plain(matches!(mode, Mode::Plain))
        .limits(limits)
        .output(output.clone())
        .build();
    for job in [Job::source("main.cs", program), Job::advance(Duration::from_millis(100))] {
        vm.start(job).expect("no other job is paused");
        let steps = if let Mode::Sliced(steps) = mode { steps } else { u64::MAX };
        while let Progress::Paused = vm.resume(steps).unwrap_or_else(|error| panic!("{error} in\n{program}")) {}
    }
    let mut state: Vec<_> = vm.globals().into_iter().map(|name| format!("{name} = {:?}", vm.global(&name))).collect();
    for object in vm.objects() {
        check_object(&vm, object, program);
        state.extend(vm.fields(object).iter().map(|field| format!("{object}.{} = {:?}", field.name(), field.value())));
        state.push(format!("{object} {:?} {:?}", vm.namespaces(object), vm.members(object)));
    }
    // A name has the case of whatever used it first, and the modes build names at different times.
    let mut state: Vec<_> = state.iter().map(|line| line.to_lowercase()).collect();
    state.sort();
    output.stdout() + &state.join("\n")
}

/// The invariants of the registry, as a host sees them.
fn check_object(vm: &Interpreter, object: Object, program: &str) {
    let members = vm.members(object);
    let owners = || std::iter::successors(vm.group(object), |&owner| vm.group(owner));
    let is_its_group = |&member: &Object| vm.group(member) == Some(object);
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
        (vm.namespaces(object).last().is_some_and(|base| base == "SimObject"), "its namespaces lead to SimObject"),
    ];
    for (holds, rule) in rules {
        assert!(holds, "for object {object} in {} it is false that {rule}, after\n{program}", vm.dialect());
    }
}

/// The fast mode, whole and in slices, must give what the plain mode gives.
pub(crate) fn assert_modes_agree(program: &str, dialect: Dialect) {
    let plain = transcript(program, dialect, Mode::Plain);
    for mode in [Mode::Fast, Mode::Sliced(97)] {
        let fast = transcript(program, dialect, mode);
        let difference = plain.lines().zip(fast.lines()).enumerate().find(|(_, (plain, fast))| plain != fast);
        assert!(plain == fast, "in {dialect}, (line, (plain, fast)) is {difference:?} for\n{program}");
    }
}

//! The memory of machine code.

use tscript::{Limits, Mode};

use crate::{HOT, builder, warmed_up};

#[test]
fn machine_code_is_counted_and_is_freed_with_its_function() {
    let mut vm = warmed_up(builder(Mode::EagerJit), HOT);
    let mut threaded = builder(Mode::Eager).build();
    threaded.eval(format!("{HOT} main();")).unwrap();
    assert!(vm.memory_used() >= threaded.memory_used() + vm.machine_code_bytes());

    let mut redefine = |versions: std::ops::Range<i32>| {
        for version in versions {
            assert_eq!(
                vm.eval(format!("function step() {{ return {version}; }} return step();")).unwrap().as_i32(),
                version
            );
        }
        (vm.memory_used(), vm.machine_code_bytes())
    };
    let ((memory, code), (later_memory, later_code)) = (redefine(100..120), redefine(120..300));
    assert!(later_code == code && later_memory <= memory, "{code} and {memory} became {later_code} and {later_memory}");
}

#[test]
fn a_script_that_fits_its_limit_without_machine_code_runs_without_it() {
    let mut limits = Limits::default();
    limits.memory = Some(600 << 10);
    let mut vm = builder(Mode::EagerJit).limits(limits).build();
    assert_eq!(
        vm.eval(format!("{HOT} return main();")).unwrap(),
        builder(Mode::Plain).build().eval(format!("{HOT} return main();")).unwrap()
    );
    assert_eq!(vm.machine_code_bytes(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn no_page_is_writable_and_executable() {
    let _vm = warmed_up(builder(Mode::EagerJit), HOT);
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let anonymous =
        maps.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).filter(|fields| fields.len() == 5);
    let executable: Vec<_> = anonymous.map(|fields| fields[1]).filter(|rights| rights.contains('x')).collect();
    assert!(!executable.is_empty() && executable.iter().all(|&rights| rights == "r-xp"), "{executable:?}");
}

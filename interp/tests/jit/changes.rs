//! Machine code yields to whatever changes around it.

use std::cell::Cell;
use std::rc::Rc;

use tscript::{Breakpoint, Class, Debugger, Interpreter, Job, Mode, Proceed, Progress, StopReason};

use crate::{COMPILED, builder, warmed_up};

const SUM: &str = "function part(%n) {\n return 1; }
    function main() { for (%i = 0; %i < 1000; %i++) { if (%i == $at) call($change); %sum += part(%i); } return %sum; }
    package Double { function part(%n) { return 2 * Parent::part(%n); } };
    function activate() { activatePackage(Double); }
    function redefine() { eval(\"function part(%n) { return 3; }\"); }
    $at = -1;";

#[test]
fn a_running_loop_sees_a_new_package_and_a_new_definition() {
    for mode in COMPILED {
        let mut vm = warmed_up(builder(mode), SUM);
        assert_eq!(vm.eval("$at = 600; $change = activate; return main();").unwrap(), "1400");
        assert_eq!(vm.eval("$change = redefine; return main();").unwrap(), "3600");
        assert_eq!(vm.eval("deactivatePackage(Double); $at = -1; return main();").unwrap(), "3000");
    }
}

#[test]
fn a_paused_loop_sees_a_reload() {
    let mut vm = warmed_up(builder(Mode::EagerJit), SUM);
    vm.start(Job::call("main", ())).unwrap();
    assert_eq!(vm.resume(2000).unwrap(), Progress::Paused);
    vm.reload_source("main.cs", SUM.replace("return 1;", "$new++; return 0;")).unwrap();
    let Progress::Done(sum) = vm.resume(u64::MAX).unwrap() else { panic!("the job has not ended") };
    assert!(sum.as_i32() > 100);
    assert_eq!(sum.as_i32() + vm.global("new").as_i32(), 1000);
}

#[test]
fn a_function_may_replace_itself_while_it_runs() {
    let script = "function leaf(%n) { if (%n == $at) eval(\"function leaf(%n) { return 0; }\"); return 1; }
        function main() { for (%i = 0; %i < 100; %i++) %sum += leaf(%i); return %sum; } $at = -1;";
    for mode in COMPILED {
        assert_eq!(warmed_up(builder(mode), script).eval("$at = 50; return main();").unwrap(), "51");
    }
}

#[test]
fn a_script_may_replace_an_intrinsic() {
    let mut vm = warmed_up(
        builder(Mode::EagerJit),
        "function main() { for (%i = 0; %i < 50; %i++) %n += mFloor(1.5); return %n; }",
    );
    assert_eq!(vm.eval("function mFloor(%x) { return 2; } return main();").unwrap(), "100");
}

#[test]
fn a_new_binding_or_built_in_field_hides_what_machine_code_has_read() {
    let script = "function main() { for (%i = 0; %i < 50; %i++) %n += $level[1] + $o.watts; return %n; }
        $level[0] = 0; $level[1] = 1; $level[2] = 0; $o = new ScriptObject() { watts = 2; };";
    let mut vm = warmed_up(builder(Mode::EagerJit), script);
    vm.bind_global("level1", || 10, |_: i32| {});
    (0..5).for_each(|_| assert_eq!(vm.call("main", ()).unwrap(), "600"));
    vm.extend_class(Class::plain("ScriptObject").stored_field("watts", "TypeS32", 1, "5")).unwrap();
    (0..5).for_each(|_| assert_eq!(vm.call("main", ()).unwrap(), "750"));
}

struct Counter(Rc<Cell<u32>>);

impl Debugger for Counter {
    fn stopped(&mut self, _: &mut Interpreter, _: StopReason) -> Proceed {
        self.0.update(|stops| stops + 1);
        Proceed::Continue
    }
}

#[test]
fn a_debugger_and_the_profiler_see_every_call_of_compiled_code() {
    let (mut vm, stops) = (warmed_up(builder(Mode::EagerJit), SUM), Rc::default());
    vm.attach_debugger(Counter(Rc::clone(&stops)));
    vm.set_breakpoints([Breakpoint::line("main.cs", 2)]);
    assert_eq!((vm.call("main", ()).unwrap().as_i32(), stops.get()), (1000, 1000));
    vm.detach_debugger();

    vm.start_profile();
    vm.call("main", ()).unwrap();
    let profile = vm.finish_profile();
    assert_eq!(profile.iter().find(|function| function.name() == "part").unwrap().calls(), 1000);
    assert_eq!(vm.call("main", ()).unwrap(), "1000");
}

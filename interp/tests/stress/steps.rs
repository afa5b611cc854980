//! Tests that work which grows with its input costs steps, and that the limits on steps are exact.

use std::time::Duration;

use tscript::{Dialect, ErrorKind, Interpreter, Job, Limits, Mode};

use crate::{Game, numbered, refused_under};

fn limited_to(steps: u64) -> Limits {
    let mut limits = Limits::default();
    limits.steps = Some(steps);
    limits
}

#[test]
fn a_scan_costs_steps_in_proportion() {
    let twins = "$g = new SimGroup(); $g.add($h = new SimGroup());
        for ($i = 0; $i < 3000; $i++) { $g.add(new SimObject()); new SimObject() { internalName = m; }; }";
    for (setup, scan) in [
        (twins, "$x = $g-->m;"),
        (twins, "$x = $g.findObjectByInternalName(m, true);"),
        ("$s = strrepeat(x, 192000);", "$x = $s.y;"),
        ("$s = strrepeat(1, 192000);", "$x = $s.field;"),
        ("$s = strrepeat(x, 192000);", "foreach$ ($word in $s) {}"),
        ("$s = strrepeat(x, 192000);", "$x = $a[$s];"),
        ("$s = strrepeat(x, 192000);", "$x = $s $= $s @ x;"),
    ] {
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.run(setup).unwrap();
        let before = game.vm.steps();
        game.vm.eval(scan).unwrap();
        assert!(game.vm.steps() - before >= 3000, "`{scan}` took {} steps", game.vm.steps() - before);
    }
}

#[test]
fn a_loop_pays_for_the_locals_of_its_callee_and_for_missing_files() {
    let definition = format!("function f({}) {{}}", numbered(6400, "%v#x", ", "));
    for call in ["f();", r#"exec("missing.cs");"#] {
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.run(&definition).unwrap();
        let before = game.vm.steps();
        game.run(format!("for ($i = 0; $i < 1000; $i++) {call}")).unwrap();
        assert!(game.vm.steps() - before > 100_000, "{call}");
    }
}

#[test]
fn a_wildcard_match_stops_at_the_limit() {
    let script = r#"strIsMatchExpr("*" @ strrepeat("a?", 50000) @ "b*", strrepeat("a", 200000));"#;
    refused_under(limited_to(100_000), script, "100000 steps");
}

#[test]
fn a_limit_is_overshot_by_no_more_than_one_call() {
    const LIMIT: u64 = 200_000;
    // Each statement passes over its 64,000 bytes up to five times, for 1,000 steps each time.
    for statement in ["%x = strupr($s);", "%x = $s @ %i;", "%x = $s $= $t;", "%x = $a[$s];", "%x = $s.y;"] {
        for mode in [Mode::default(), Mode::Plain, Mode::Eager] {
            let mut vm = Interpreter::builder().mode(mode).limits(limited_to(LIMIT)).build();
            let body = statement.repeat(50);
            vm.eval(format!("$s = strrepeat(x, 64000); $t = strupr($s); function spin() {{ while (1) {{ {body} }} }}"))
                .unwrap();
            let before = vm.steps();
            assert_eq!(vm.call("spin", ()).unwrap_err().kind(), ErrorKind::Limit);
            let overshoot = vm.steps() - before - LIMIT;
            assert!(overshoot <= 5100, "`{statement}` overshot by {overshoot} steps in {mode:?}");
        }
    }
}

#[test]
fn the_total_steps_include_every_event() {
    let mut limits = Limits::default();
    limits.total_steps = Some(50_000);
    let mut vm = Interpreter::builder().limits(limits).build();
    vm.eval("function tick() { for (%i = 0; %i < 1000; %i++) {} schedule(1, 0, tick); } tick();").unwrap();
    let error = (0..1000).find_map(|_| vm.run(Job::advance(Duration::from_millis(1))).err()).unwrap();
    assert!(error.to_string().contains("its events ran for more than the limit of 50000 steps"), "{error}");
    assert!((50_000..50_020).contains(&vm.steps()), "{}", vm.steps());
}

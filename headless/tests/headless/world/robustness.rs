//! Scripts that would crash or hang an engine.

use tscript::{Capture, ErrorKind, Interpreter, Limits};

use super::{game, play};
use crate::{MINUTE, Run};

#[test]
fn any_callback_may_delete_its_object() {
    let callbacks = "onNewDataBlock onAdd onMount onDamage onDisabled onCollision onUnmount onTrigger";
    for callback in callbacks.split(' ') {
        let main = format!(
            r#"function Body::{callback}(%data, %who) {{ %who.delete(); }}
            datablock ShapeBaseImageData(Gun) {{ stateName[0] = "Ready"; }};
            function step(%code) {{ if (isObject(Ann)) eval(%code); }}
            new StaticShape(Cart) {{ dataBlock = Crate; }}; new Item() {{ dataBlock = Gem; }};
            new Trigger(Hall) {{ dataBlock = Room; polyhedron = $Cube; }};
            new AIPlayer(Ann) {{ dataBlock = Body; position = "0 0 0"; }};
            step("Ann.mountImage(Gun, 0); Ann.setImageTrigger(0, true);");
            schedule(100, 0, step, "Cart.mountObject(Ann, 0);"); schedule(200, 0, step, "Ann.unmount();");
            schedule(300, 0, step, "Ann.applyDamage(100);");
            schedule(900, 0, eval, "echo(isObject(Ann) SPC Hall.getNumObjects() SPC Cart.getMountedObjectCount());");"#
        );
        assert_eq!(play("t3d3", &main).lines(), ["0 0 0"], "{callback}");
    }
}

#[test]
fn endless_states_and_circles_of_riders_are_warnings() {
    let run = play(
        "t3d3",
        r#"datablock ShapeBaseImageData(Spin) {
            stateName[0] = "A"; stateTransitionOnTimeout[0] = "B"; stateName[1] = "B"; stateTransitionOnTimeout[1] = "A";
        };
        new StaticShape(A) { dataBlock = Crate; }; new StaticShape(B) { dataBlock = Crate; };
        A.mountImage(Spin, 0);
        echo(A.getMountedImage(0) SPC A.mountObject(B, 0) SPC B.mountObject(A, 0) SPC A.mountObject(A, 0));"#,
    );
    assert_eq!(run.lines(), ["0 1 0 0"]);
    assert!(run.warnings().contains("for ever") && run.warnings().contains("ride on itself"));
}

#[test]
fn numbers_that_are_none_break_nothing() {
    let main = r#"new Player(Ann) { dataBlock = Body; }; new Item() { dataBlock = Gem; scale = "0 0 0"; };
        foreach$ (%n in "nan inf -inf 1e39") {
            %v = %n SPC %n SPC %n;
            Ann.setTransform(%v SPC %v SPC %n); Ann.setScale(%v); Ann.setRechargeRate(%n); Ann.setEnergyLevel(%n);
            initContainerRadiusSearch(%v, %n, -1); containerRayCast(%v, "0 0 0", -1); Test::wait(64);
        }
        Ann.setScale("1 1 1"); Ann.setTransform("1 2 3 0 0 1 0"); echo(Ann.getWorldBoxCenter());"#;
    assert_eq!(play("t3d3", main).lines(), ["1 2 4"]);
}

fn limited(limits: Limits, main: &str) -> (Run, tscript::Result<()>) {
    let ((_tree, game), output) = (game("t3d3", main), Capture::default());
    let boot = game.prepare(Interpreter::builder().limits(limits), output.clone()).unwrap();
    let mut run = Run { boot, output };
    let outcome = run.boot.run(MINUTE);
    (run, outcome)
}

#[test]
fn ticks_count_as_steps_and_go_on_after_an_error() {
    let mut limits = Limits::default();
    limits.total_steps = Some(200_000);
    let main = "for ($i = 0; $i < 100; $i++) { $last = new StaticShape() { dataBlock = Crate; }; $last.setRechargeRate(0.125); }";
    let (mut run, outcome) = limited(limits, main);
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Limit);
    let vm = run.boot.interpreter();
    vm.set_limits(Limits::default());
    vm.advance(MINUTE).unwrap();
    assert_eq!(vm.eval("return $last.getEnergyLevel();").unwrap(), "100");
}

#[test]
fn the_worlds_state_counts_as_memory_and_is_freed_with_its_objects() {
    let (mut run, outcome) = limited(Limits::default(), "");
    outcome.unwrap();
    let vm = run.boot.interpreter();
    let mut used_after = |code: &str| {
        vm.eval(code).unwrap();
        vm.advance(MINUTE).unwrap();
        vm.memory_used()
    };
    let fill = r#"$g = new SimGroup(); for ($i = 0; $i < 300; $i++) $g.add(new Player() { dataBlock = Body; });"#;
    let (full, empty) = (used_after(fill), used_after("$g.delete();"));
    assert!(full - empty > 300 * 1000, "{full} {empty}");
    used_after(fill);
    assert!(used_after("$g.delete();") < empty + 20_000);
}

//! An object that has nothing to do is not ticked. No script may be able to tell.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{game, play};
use crate::Run;

const LEVEL: &str = r#"
    datablock ItemData(Lamp) { shapeFile = "lamp.dts"; maxEnergy = 5; inheritEnergyFromMount = true; };
    datablock ShapeBaseImageData(Beam) {
        usesEnergy = true; minEnergy = 3;
        stateName[0] = "Flat"; stateScript[0] = "onState"; stateTransitionOnAmmo[0] = "Ready";
        stateName[1] = "Ready"; stateScript[1] = "onState";
        stateTransitionOnNoAmmo[1] = "Flat"; stateTransitionOnTriggerDown[1] = "Burn";
        stateName[2] = "Burn"; stateScript[2] = "onState"; stateEnergyDrain[2] = 40;
        stateTimeoutValue[2] = 0.1; stateTransitionOnTimeout[2] = "Ready";
    };
    function Beam::onState(%image, %who) { echo(tick() SPC %who SPC %who.getImageState(0)); }
    function ShapeBaseData::onDamage(%data, %who, %by) { echo(tick() SPC %who SPC %by); }
    function ShapeBaseData::onTrigger(%data, %who, %index, %down) { echo(tick() SPC %who SPC %index SPC %down); }
    function ShapeBaseData::onCollision(%data, %who, %other) { echo(tick() SPC %who SPC %other); }
    function Room::onEnterTrigger(%data, %room, %who) { echo(tick() SPC "in" SPC %who); }
    function Room::onLeaveTrigger(%data, %room, %who) { echo(tick() SPC "out" SPC %who); }
    $o0 = new StaticShape() { dataBlock = Crate; }; $o1 = new Item() { dataBlock = Lamp; };
    $o2 = new Player() { dataBlock = Body; position = "3 0 0"; }; $o3 = new AIPlayer() { dataBlock = Body; position = "6 0 0"; };
    new Trigger() { dataBlock = Room; polyhedron = $Cube; position = "3 0 0"; };
    function show() { for (%i = 0; %i < 4; %i++) echo($o[%i].getEnergyLevel() SPC $o[%i].getPosition()); }
    // Writing a limit wakes every shape.
    function wakeAll() { Crate.repairRate = Crate.repairRate; }
"#;

const ACTIONS: [&str; 14] = [
    "$a.applyDamage($n * 30);",
    "$a.setRepairRate($n * 10);",
    "$a.applyRepair($n / 100);",
    "$a.setRechargeRate($n - 1);",
    "$a.setEnergyLevel($n * 4);",
    "$a.mountImage(Beam, 0);",
    "$a.setImageTrigger(0, $n & 1);",
    "$a.mountObject($o[$n], 0);",
    "$a.unmount();",
    "$a.setTransform($n * 3 SPC \"0 0\");",
    "$a.setHidden($n == 0);",
    "$a.setDamageState($n ? Enabled : Disabled);",
    "$a.getDataBlock().maxEnergy = $n * 5;",
    "$o1.setCollisionTimeout($a);",
];

fn lines(steps: &[(usize, u8, u8, u8)], between_ticks: &str) -> Vec<String> {
    let (_tree, game) = game("t3d3", LEVEL);
    let mut run = Run::prepared(&game);
    run.boot.run(Duration::ZERO).unwrap();
    let vm = run.boot.interpreter();
    for (action, object, number, ticks) in steps {
        vm.eval(format!("$a = $o{object}; $n = {number}; {}", ACTIONS[*action])).unwrap();
        for _ in 0..*ticks {
            vm.advance(Duration::from_millis(32)).unwrap();
            vm.eval(between_ticks).unwrap();
        }
        vm.call("show", ()).unwrap();
    }
    run.lines()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, max_shrink_iters: 40, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn sleeping_changes_nothing(steps in prop::collection::vec((0..ACTIONS.len(), 0..4_u8, 0..4_u8, 0..12_u8), 300)) {
        prop_assert_eq!(lines(&steps, "return;"), lines(&steps, "wakeAll();"));
    }
}

#[test]
fn a_world_at_rest_needs_no_ticks() {
    let run =
        play("t3d3", &format!("{LEVEL} $o2.setTransform(\"9 9 9\"); $o0.setRechargeRate(5); $o0.mountImage(Beam, 0);"));
    assert_eq!(run.json()["ending"], "idle");
}

//! Calls the models at random, while every callback deletes objects or calls models in turn. Nothing may panic.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tscript::{Engine, ErrorKind, Interpreter, Level, Limits};
use tscript_engines::Rules;

use super::part::PARTS;
use crate::Game;

const CALLBACKS: &str = "onAIConnect onAction onActive onAdd onAddToScene onAnimationEnd onBehaviorAdd onBehaviorMissing \
    onBehaviorRemove onCancel onClearSelection onClick onCollision onConnect onConnectRequest \
    onConnectRequestRejected onConnectionAccepted onControlObjectChange onDNSFailed onDamage \
    onDataBlocksDone onDestroyed onDialogPop onDialogPush onDisabled onDone onDrop onEnabled onEnter \
    onEnterMissionArea onEnterPad onEnterTrigger onExplode onFadeToComplete onFrameChange \
    onGainFirstResponder onGhostAlwaysObjectsReceived onGrowToComplete onInactive onInputEvent \
    onLeaveMissionArea onLeavePad onLeaveTrigger onLoseFirstResponder onModulePostLoad \
    onModulePostUnload onModulePreLoad onModulePreUnload onModuleRegister onMount onMouseDown \
    onMouseDragged onMouseEnter onMouseLeave onMouseMove onMouseUp onMoveToComplete onNewDataBlock \
    onOOBClick onPositionTarget onPowerUpUsed onRemove onRemoveFromScene onReturn onRightMouseDown \
    onRightMouseUp onRotateToComplete onRotationTarget onSafeDelete onSceneCollision onSceneUpdate \
    onSelect onSetContent onSleep onTabSelected onTickTrigger onTimer onTouch onTouchDown \
    onTouchDragged onTouchEnter onTouchLeave onTouchMoved onTouchUp onTrigger onTriggerTick onUnSelect \
    onUnmount onUnsetContent onUpdate onUpdateScene onUpdateSceneTick onValidate onVisible onWake \
    onWorldLimit";

/// `$object[CLASS]` is an object of that class, which is made anew when it has been deleted.
const FIXTURE: &str = r#"
    datablock PlayerData(DataForPlayer) { shapeFile = "a"; };
    datablock PlayerData(DataForAIPlayer) { shapeFile = "a"; };
    datablock PlayerData(DataForShapeBase) { shapeFile = "a"; };
    datablock ItemData(DataForItem) { shapeFile = "a"; };
    datablock TriggerData(DataForTrigger) { tickPeriodMS = 0; };
    datablock ProjectileData(DataForProjectile) { lifetime = 100; };
    datablock ShapeBaseImageData(Gun) {
        stateName[0] = "A"; stateScript[0] = "onAdd"; stateTransitionOnTriggerDown[0] = "B";
        stateName[1] = "B"; stateScript[1] = "onAdd"; stateTimeoutValue[1] = 0.05; stateTransitionOnTimeout[1] = "A";
    };
    function any(%class) {
        if (!isObject($object[%class])) {
            $object[%class] = new (%class)() {
                dataBlock = isObject(DataFor @ %class) ? DataFor @ %class : DataForPlayer; position = "0 0 0";
                polyhedron = "-1 1 0 2 0 0 0 -2 0 0 0 2"; command = "meddle();"; altCommand = "meddle();";
            };
            if (%class !$= GuiCanvas && $object[%class].isMemberOfClass(GuiControl))
                any(GuiCanvas).add($object[%class]);
        }
        return $object[%class];
    }
    function meddle(%this, %other) {
        $meddled++;
        if ($depth++ < 4) {
            %victim = getRandom(1) ? %this : %other;
            if (getRandom(3) == 0 && !%victim.isMemberOfClass(SimDataBlock)) %victim.delete();
            else if (getRandom(1)) eval($statement[getRandom($count)]);
        }
        $depth--;
    }"#;

const ARGUMENTS: [&str; 18] = [
    "0",
    "1",
    "2",
    "-1",
    "100",
    "\"1 2\"",
    "\"0 0 0\"",
    "\"\"",
    "Gun",
    "keyboard",
    "a",
    "any(Player)",
    "any(Item)",
    "any(Trigger)",
    "any(SceneObject)",
    "any(Scene)",
    "any(GuiButtonCtrl)",
    "any(GuiControl)",
];

/// Returns the start of a call of each model of an engine.
fn calls(engine: Engine) -> Vec<String> {
    let dimensions = Rules::of(engine).game.dimensions;
    let parts = PARTS.iter().map(|(part, _)| part).filter(|part| part.dimensions.is_none_or(|own| own == dimensions));
    let models = parts.flat_map(|part| part.models.iter().chain(part.unlisted)).copied().flatten();
    let call = |name: &str| match name.split_once("::").filter(|(space, _)| *space != "Test") {
        Some((class, method)) => format!("any({class}).{method}"),
        None => name.to_owned(),
    };
    models.map(|(name, _)| call(name)).collect()
}

fn play(engine: Engine, steps: &[(Index, Vec<&str>)]) {
    let (folder, discard) = (tempfile::tempdir().unwrap(), |_: Level, _: &[u8]| {});
    std::fs::write(folder.path().join("main.cs"), "").unwrap();
    let mut limits = Limits::default();
    limits.steps = Some(200_000);
    let boot = Game::new(folder.path()).engine(engine).prepare(Interpreter::builder().limits(limits), discard);
    let (mut vm, calls) = (boot.unwrap().into_interpreter(), calls(engine));
    vm.eval(FIXTURE).unwrap();
    for callback in CALLBACKS.split(' ') {
        vm.eval(format!("function SimObject::{callback}(%this, %other) {{ meddle(%this, %other); }}")).unwrap();
    }
    for (number, (call, arguments)) in steps.iter().enumerate() {
        let statement = format!("{}({});", call.get(&calls), arguments.join(", "));
        vm.set_global(&format!("statement{number}"), statement.as_str()).unwrap();
        let called = vm.eval(format!("$depth = 0; $count = {number}; {statement}")).map(drop);
        for error in [called, vm.advance(Duration::from_millis(8))].into_iter().filter_map(Result::err) {
            assert_ne!(error.kind(), ErrorKind::Panic, "{engine}: {statement} {error}");
        }
    }
    assert!(vm.global("meddled").as_i32() > 100, "{engine}: too few callbacks have run");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, max_shrink_iters: 0, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_model_panics(steps in prop::collection::vec((any::<Index>(), prop::collection::vec(select(&ARGUMENTS), 0..4)), 3000)) {
        for engine in ["t3d3", "tge14", "t2d", "tgb"] {
            play(engine.parse().unwrap(), &steps);
        }
    }
}

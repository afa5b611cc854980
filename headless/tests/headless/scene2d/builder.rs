//! Tests of Torque Game Builder's scenes. The expected results were inferred from its games, and not recorded.

use super::{boot, printed};

/// Runs a script that has the scene `Stage`, and the function `make` that puts a named object in it.
#[track_caller]
fn on_stage(main: &str) -> String {
    let make = "function make(%name) { return new t2dStaticSprite(%name) { scenegraph = Stage; }; }";
    printed("tgb", &format!("{make} new t2dSceneGraph(Stage); {main}"))
}

#[test]
fn a_level_is_a_scene_with_its_objects_and_mounts() {
    let main = r#"function Ship::onAddToScene(%this, %scene) { echo(%scene.getName() SPC %scene.getCount()); }
        new t2dSceneGraph(Cave) {
            new t2dStaticSprite(Ship) { Position = "10 0"; size = "4 2"; mountID = 2; };
            new t2dStaticSprite(Gun) { MountOffset = "1 0"; mountID = 3; mountToID = 2; };
        };
        echo(Gun.getSceneGraph().getName()); Cave.performPostInit(); Ship.setRotation(450);
        echo(Gun.getPosition() SPC Gun.Position SPC Gun.Rotation SPC Gun.getSize());
        new SimGroup(Cleanup); Cleanup.add(Gun); Cave.removeFromScene(Ship); echo(Cave.getCount());
        Cave.delete(); echo(isObject(Gun) SPC isObject(Ship));"#;
    assert_eq!(on_stage(main), "Cave 1|Cave|10.000000 2.000000 10.000 2.000 90 10.000000 10.000000|1|0 1");
}

#[test]
fn riders_go_with_their_parent() {
    let main = r#"make(A); make(B).mount(A, "0 -1"); make(C).mount(B, 1, 0, 0, false, true, false);
        A.setPosition(1, 1); echo(C.Position); A.delete();
        function show() { echo(isObject(B) SPC isObject(C) SPC C.getIsMounted()); } schedule(100, 0, show);"#;
    assert_eq!(on_stage(main), "6.000 -4.000|0 1 0");
    let main = "new t2dSceneObject(A); new t2dSceneObject(B); A.mount(B); B.mount(A);";
    assert!(boot("tgb", &[("main.cs", main)]).warnings().contains("one that it carries"));
}

#[test]
fn a_config_datablock_gives_what_the_declaration_does_not() {
    let main = r#"datablock t2dSceneObjectDatablock(Foe) { class = Enemy; size = "3 3"; Layer = 4; health = 5; };
        function Enemy::onAdd(%this) { echo(%this.getWidth() SPC %this.getLayer() SPC %this.health @ %this.angle); }
        new t2dStaticSprite(A) { config = Foe; health = 9; };
        new t2dStaticSprite(B) { health = 1; }; B.setConfigDatablock(Foe); B.onAdd();"#;
    assert_eq!(on_stage(main), "3 4 9|3 4 5");
}

#[test]
fn timers_repeat_until_they_are_stopped() {
    let main = r#"function A::onTimer(%this) { echo(getSimTime()); if ($count++ == 2) %this.setTimerOff(); }
        make(A).setTimerOn(50); A.setTimerOn(300); make(B).setTimerOn(10); B.delete();"#;
    assert_eq!(on_stage(main), "300|600");
}

#[test]
fn targets_call_back_only_when_asked_to() {
    let main = r#"function t2dSceneObject::onPositionTarget(%this) { echo(%this.getName() SPC getSimTime() SPC %this.Position); }
        function t2dSceneObject::onRotationTarget(%this) { echo(getSimTime() SPC %this.getRotation() SPC %this.getAtRest()); }
        make(A).moveTo("0 10", 100, true, true); make(B).moveTo(5, 0, 100); make(C).moveTo(0, 0, 1, true, true);
        make(D).setAngularVelocity(1000); D.setRotationTarget(270, true, true, true, 0.001);
        new t2dSceneObject(E); E.setLinearVelocityPolar(0, 2); echo(E.LinearVelocity);"#;
    assert_eq!(on_stage(main), "0.000 -2.000|C 32 0.000 0.000|A 128 0.000 10.000|288 270 1");
}

#[test]
fn world_limits_keep_objects_in() {
    let main = r#"function t2dSceneObject::onWorldLimit(%this, %mode, %side) {
            echo(%mode SPC %side SPC %this.getPositionX() SPC %this.getLinearVelocityX()); %this.setAtRest(); }
        function limit(%mode, %speed) { %it = make(%mode); %it.setWorldLimit(%mode, "-10 -10 10 10", true); %it.setLinearVelocityX(%speed); }
        limit(Bounce, 200); limit(Clamp, -100); limit(Kill, 62.5);
        function show() { echo(isObject(Kill)); } schedule(200, 0, show);"#;
    assert_eq!(on_stage(main), "BOUNCE right 5 -200|CLAMP left -5 0|KILL right 6 62.5|0");
}

#[test]
fn animations_report_their_frames_and_their_end() {
    let main = r#"datablock t2dAnimationDatablock(Blast) { animationFrames = "0 1 2"; animationTime = 0.3; animationCycle = false; };
        function A::onFrameChange(%this, %frame) { echo(%frame); } function A::onAnimationEnd() { echo("end" SPC getSimTime()); }
        new t2dAnimatedSprite(A) { scenegraph = Stage; }; A.setFrameChangeCallback(true); A.playAnimation(Blast);"#;
    assert_eq!(on_stage(main), "1|2|end 320");
    assert_eq!(on_stage(&main.replace("playAnimation(Blast)", "playAnimation(Blast, false, 2)")), "2|end 128");
}

#[test]
fn picking_leaves_out_invisible_and_excluded_objects() {
    let main = r#"make(A); make(B).setVisible(false); make(C).setLayer(2);
        echo(getWordCount(Stage.pickPoint("1 1")) SPC getWordCount(Stage.pickRect("0 0", "1 1", -1, -1, true)));
        echo(getWordCount(Stage.pickRadius(9, 0, 5, -1, bit(2))) SPC getWordCount(Stage.pickLine("0 0 1 1", -1, -1, false, A)));"#;
    assert_eq!(on_stage(main), "2 3|1 1");
}

#[test]
fn a_collision_needs_a_sender_and_a_receiver() {
    let main = r#"function A::onCollision(%this, %other, %ref, %otherRef, %time, %normal, %count) { echo(%other.getName() SPC %normal SPC %count); }
        function Zone::onEnter(%this, %object) { echo("enter" SPC %object.getName()); }
        make(A).setCollisionCallback(true); make(B).setPositionX(10); echo(Test::touch(A, B));
        A.setCollisionActive(true, false); B.setCollisionActiveReceive(true); Test::touch(B, A);
        B.setGraphGroup(1); A.setCollisionGroups(0); A.setCollisionCallback(false); echo(Test::touch(A, B));
        Test::touch(A, new t2dTrigger(Zone) { scenegraph = Stage; CollisionActiveReceive = true; });"#;
    assert_eq!(on_stage(main), "0|B -1.000000 0.000000 1|0|enter A");
}

#[test]
fn the_mouse_reaches_objects_under_it_and_objects_that_lock_it() {
    let main = r#"function t2dSceneObject::onMouseDown(%this, %keys, %at) { echo(%this.getName() SPC %at); }
        new t2dSceneWindow(View) { Extent = "800 600"; useObjectMouseEvents = true; }; View.setSceneGraph(Stage);
        View.setCurrentCameraPosition("0 0 200 150"); echo(View.getWorldPoint(0, 0));
        make(A).setUseMouseEvents(true); make(B).setPosition(50, 50); B.setMouseLocked(true); make(C);
        Test::clickAt(View, 1, 2);"#;
    assert_eq!(on_stage(main), "-100.000000 -75.000000|A 1.000000 2.000000|B 1.000000 2.000000");
}

#[test]
fn behaviors_get_the_callbacks_of_their_owner() {
    let main = r#"new BehaviorTemplate(Spin);
        function Spin::onUpdate(%this) { echo(%this.owner.getName() SPC getSimTime()); %this.owner.disableUpdateCallback(); }
        make(A).addBehavior(Spin.createInstance()); A.enableUpdateCallback();"#;
    assert_eq!(on_stage(main), "A 32");
}

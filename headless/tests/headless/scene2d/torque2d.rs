//! Tests of Torque2D's scenes. The expected results were worked out from the engine's source, and not recorded.

use super::{boot, printed};

const NAMES: &str = r#"function names(%list) {
    for (%i = 0; %i < getWordCount(%list); %i++) %names = %names @ getWord(%list, %i).getName();
    return "[" @ %names @ "]"; }"#;

/// Runs a script that has the scene `World` and the function `names`.
#[track_caller]
fn in_world(main: &str) -> String {
    printed("t2d", &format!("{NAMES} new Scene(World); {main}"))
}

#[test]
fn objects_join_and_leave_scenes() {
    let main = r#"function Ball::onAddToScene(%this, %scene) { echo("in" SPC %scene.getName()); }
        function Ball::onRemoveFromScene(%this, %scene) { echo("out" SPC %scene.getName()); }
        new Scene(Other); new Sprite(Ball) { scene = World; }; World.add(Ball); Ball.scene = Other;
        echo(World.getCount() SPC Ball.getScene().getName() SPC names(Other.getSceneObjectList()));
        Other.clear(false); echo(Ball.getScene());"#;
    assert_eq!(in_world(main), "in World|out World|in Other|0 Other [Ball]|out Other|0");
}

#[test]
fn fields_and_methods_agree_on_the_body() {
    let main = r#"new Sprite(A) { Position = "1.0 2"; Size = 4; };
        echo(A.getPosition() SPC A.Position SPC A.getSize() SPC A.getArea());
        A.setPosition(3, 4); A.Angle = 90; A.setSizeY(2); echo(A.Position SPC A.getAngle() SPC A.Size SPC A.getAABB());
        echo(A.getWorldPoint("1 0") SPC A.getLocalPoint(3, 5) SPC A.getIsPointInOOBB("3 5.5") @ A.getIsPointInOOBB("4.5 4"));
        A.setLinearVelocityPolar(90, 2); echo(A.LinearVelocity SPC A.getLinearVelocityPolar());"#;
    assert_eq!(in_world(main), "1 2 1 2 4 4 -1 0 3 4|3 4 90 4 2 2 2 4 6|3 5 1 0 10|0 2 90 2");
}

#[test]
fn only_enabled_moving_bodies_move_and_only_while_the_scene_runs() {
    let main = r#"function make(%name) { return new Sprite(%name) { LinearVelocity = "10 0"; scene = World; }; }
        make(A).setAngularVelocity(100); make(B).setEnabled(false); make(C).setBodyType(static); make(D).removeFromScene();
        function show() { echo(A.Position SPC mRound(A.getAngle()) SPC B.Position.x SPC C.Position.x SPC D.Position.x SPC World.getSceneTime()); }
        World.schedule(160, setScenePause, true); schedule(320, 0, show);
        World.schedule(320, setScenePause, false); B.schedule(320, setEnabled, true); schedule(480, 0, show);
        World.schedule(480, delete);"#;
    assert_eq!(in_world(main), "1.6 0 16 0 0 0 0.16|3.2 0 32 1.6 0 0 0.32");
}

#[test]
fn a_scene_at_rest_has_no_events() {
    let main = r#"new Scene(World); new Sprite(A) { scene = World; }; A.moveTo("1 0", 10);"#;
    let mut run = boot("t2d", &[("main.cs", main)]).boot.into_interpreter();
    assert_eq!((run.next_event(), run.time().as_secs()), (None, 0));
    assert_eq!(run.eval("return A.Position;").unwrap(), "1 0");
}

#[test]
fn targets_are_reached_or_given_up() {
    let main = r#"function Sprite::onMoveToComplete(%this) { echo(%this.getName() SPC getSimTime() SPC %this.Position SPC %this.LinearVelocity); }
        function A::onRotateToComplete(%this, %angle) { echo(getSimTime() SPC %angle SPC %this.getAngle() SPC %this.getAngularVelocity()); }
        World.add(new Sprite(A)); World.add(new Sprite(B)); World.add(new Sprite(C));
        A.moveTo("30 40", 100); A.rotateTo(270, 90); echo(A.isMoveToComplete() SPC A.getAngularVelocity());
        B.moveTo(5, 0, 1); B.setLinearVelocity(-1, 0); C.moveTo(5, 0, 1); C.cancelMoveTo();
        function end() { echo(B.isMoveToComplete() SPC C.Position); B.delete(); } schedule(2000, 0, end);"#;
    assert_eq!(in_world(main), "0 -90|A 512 30 40 0 0|1000 270 270 0|1 0 0");
    let run = boot("t2d", &[("main.cs", "new Sprite(A); echo(A.moveTo(1, 1, 1));")]);
    assert!(run.lines() == ["0"] && run.warnings().contains("in no scene"));
}

#[test]
fn objects_fade_and_grow() {
    let main = r#"function A::onFadeToComplete() { echo(getSimTime() SPC A.getBlendAlpha()); }
        function A::onGrowToComplete() { echo(getSimTime() SPC A.Size); }
        World.add(new Sprite(A)); A.fadeToTime("1 1 1 0", 100); A.growTo("3 2", 10);"#;
    assert_eq!(in_world(main), "112 0|208 3 2");
}

#[test]
fn deletion_waits_for_the_next_step() {
    let main = r#"function Sprite::onRemove(%this) { echo(%this.getName() SPC getSimTime()); }
        function World::onSafeDelete(%this, %object) { echo("safe"); }
        World.add(new Sprite(A) { Lifetime = 0.1; }); World.add(new Sprite(B)); new Sprite(C);
        B.safeDelete(); B.safeDelete(); C.safeDelete();"#;
    assert_eq!(in_world(main), "C 0|safe|B 16|safe|A 128");
}

#[test]
fn updates_come_in_the_scenes_order_and_may_delete_anything() {
    let main = r#"function Sprite::onUpdate(%this) { echo(%this.getName()); if (getSimTime() == 32) World.delete(); }
        function World::onSceneUpdate() { echo("scene"); }
        World.add(new Sprite(A)); World.add(new Sprite(B)); World.add(new Sprite(C));
        C.setUpdateCallback(true); A.UpdateCallback = true; World.UpdateCallback = true;"#;
    assert_eq!(in_world(main), "A|C|scene|A");
}

#[test]
fn objects_are_picked() {
    let main = r#"World.add(new Sprite(A) { Position = "10 0"; Size = "4 4"; Angle = 45; SceneGroup = 3; });
        World.add(new Sprite(B) { Size = "2 2"; SceneLayer = 5; }); World.add(new Sprite(C) { PickingAllowed = false; });
        echo(names(World.pickPoint(0, 0)) @ names(World.pickPoint("12 2")) @ names(World.pickPoint("12 2", "", "", aabb)));
        echo(names(World.pickArea("-5 -5", "20 5", bit(3))) @ names(World.pickArea("-5 -5 20 5", -1, bit(5))) @ names(World.pickArea(12, 2, 13, 3)));
        echo(names(World.pickCircle("3 0", 2)) @ names(World.pickCircle(3, 0, 1.9)));
        echo(names(World.pickRay("-5 0", "20 0")) @ names(World.pickRay("0 0", "20 0")) @ names(World.pickRay("-5 3", "20 3")));
        A.createCircleCollisionShape(1); echo(names(World.pickCircle("0 0", 99, "", "", collision)));"#;
    assert_eq!(in_world(main), "[B][][A]|[A][B][]|[B][]|[BA][A][]|[A]");
}

#[test]
fn animations_play_to_their_end() {
    let main = r#"ModuleDatabase.scanModules("modules"); ModuleDatabase.loadExplicit("Art"); new Scene(World);
        function Sprite::onAnimationEnd(%this) { show(%this); %this.Animation = "Art:Walk"; }
        function show(%it) { echo(getSimTime() SPC %it.getAnimationFrame() SPC %it.getAnimationImageFrame() SPC %it.getIsAnimationFinished()); }
        new Sprite(A) { Animation = "Art:Blast"; }; World.schedule(160, add, A);
        schedule(480, 0, show, A); schedule(2800, 0, show, A);"#;
    let module = r#"<ModuleDefinition ModuleId="Art" VersionId="1"><DeclaredAssets Path="." Extension="asset.taml"/></ModuleDefinition>"#;
    let blast = r#"<AnimationAsset AssetName="Blast" AnimationFrames="4 5 6 7" AnimationTime="1" AnimationCycle="0"/>"#;
    let walk = r#"<AnimationAsset AssetName="Walk" AnimationFrames="8 9" AnimationTime="1"/>"#;
    let files = [
        ("main.cs", main),
        ("modules/Art/module.taml", module),
        ("modules/Art/blast.asset.taml", blast),
        ("modules/Art/walk.asset.taml", walk),
    ];
    let run = boot("t2d", &files);
    assert_eq!(run.warnings(), "");
    assert_eq!(run.lines(), ["480 1 5 0", "1168 3 7 1", "2800 1 9 0"]);
}

#[test]
fn a_touch_follows_the_collision_filters() {
    let main = r#"function Sprite::onCollision(%this, %other, %details) { echo(%this.getName() @ %other.getName() SPC %details); }
        function World::onSceneCollision(%this, %a, %b) { echo("scene" SPC %a.getName() @ %b.getName()); }
        function Zone::onEnter(%this, %object) { echo("enter" SPC %object.getName()); }
        World.add(new Sprite(A)); World.add(new Sprite(B) { Position = "1 0"; SceneGroup = 2; }); World.add(new Trigger(Zone));
        Test::touch(A, B); Test::touch(A, Zone); A.setCollisionCallback(true); Test::touch(A, B);
        A.setCollisionGroups("0 1"); Test::touch(A, B); B.setCollisionLayers(none); echo(Test::touch(A, B));
        A.setCollisionGroups(); B.safeDelete(); echo(Test::touch(A, B));"#;
    let (ab, ba) =
        ("AB 0 0 -1.0000 0.0000 0.5000 0.0000 0.0000 0.0000", "BA 0 0 1.0000 0.0000 0.5000 0.0000 0.0000 0.0000");
    assert_eq!(in_world(main), format!("enter A|scene AB|{ab}|{ba}|scene AB|{ba}|0|0"));
    let run = boot("t2d", &[("main.cs", "Test::touch(new Sprite(), new Sprite());")]);
    assert!(run.warnings().contains("in the same scene"));
}

#[test]
fn a_window_converts_points_through_its_camera() {
    let main = r#"new SceneWindow(View) { Extent = "800 600"; }; View.setScene(World);
        echo(View.getWorldPoint(0, 0) SPC View.getCameraArea());
        View.setCameraPosition(10, 0); View.setCameraZoom(2); echo(View.getWorldPoint("800 600") SPC View.getWindowPoint(10, 0));
        View.setViewLimitOn(-25, -99, 25, 99); echo(View.getWorldPoint(400, 300));
        View.setTargetCameraPosition(20, 0); View.startCameraMove(1);
        function show() { echo(View.getCameraPosition() SPC View.getIsCameraMoving()); } schedule(500, 0, show); schedule(1000, 0, show);
        function follow() { View.mount(new Sprite(A)); A.setPosition(7, 8); show(); } schedule(2000, 0, follow);"#;
    assert_eq!(in_world(main), "-50 37.5 -50 -37.5 50 37.5|35 -18.75 400 300|0 0|15 0 1|20 0 0|7 8 0");
}

#[test]
fn a_click_reaches_the_window_its_listeners_and_the_objects_under_it() {
    let main = r#"function SimObject::onTouchDown(%this, %id, %at) { echo("down" SPC %this.getName() SPC %at); }
        function A::onTouchEnter() { echo("enter"); } function A::onTouchUp() { echo("up"); } function A::onTouchLeave() { echo("leave"); }
        new SceneWindow(View) { UseObjectInputEvents = true; }; View.setScene(World); View.addInputListener(new ScriptObject(Ear));
        World.add(new Sprite(A) { UseInputEvents = true; }); World.add(new Sprite(Deaf));
        World.add(new Sprite(Hidden) { UseInputEvents = true; Visible = false; });
        Test::clickAt(View, "0.25 0"); Test::pointAt(View, 9, 9); echo(View.getMousePosition());"#;
    assert_eq!(in_world(main), "down View 0.25 0|down Ear 0.25 0|down A 0.25 0|enter|up|leave|9 9");
}

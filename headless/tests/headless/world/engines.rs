//! Where the engines differ, and what only some have.

use super::play;

const OLD_ENGINES: [&str; 4] = ["tge", "tge14", "mbg", "blockland"];

#[test]
fn damage_weapons_triggers_and_items_work_in_every_engine() {
    let main = r#"datablock ShapeBaseImageData(Gun) {
            stateName[0] = "Ready"; stateTransitionOnTriggerDown[0] = "Fire";
            stateName[1] = "Fire"; stateScript[1] = "onFire"; stateTimeoutValue[1] = 0.1; stateTransitionOnTimeout[1] = "Ready";
        };
        function Gun::onFire(%image, %holder) { echo(tick() SPC "fire"); }
        function Room::onEnterTrigger(%data, %trigger, %who) { echo(tick() SPC "enter"); }
        function Gem::onCollision(%data, %gem, %who) { echo(tick() SPC "gem"); %gem.hide(true); %who.applyDamage(100); }
        function Body::onDisabled(%data, %who) { echo(tick() SPC %who.getState()); }
        new Trigger() { dataBlock = Room; polyhedron = $Cube; };
        new Item() { dataBlock = Gem; };
        new Player(Ann) { dataBlock = Body; position = "0 0 0"; };
        Ann.mountImage(Gun, 0); Ann.setImageTrigger(0, true);"#;
    for engine in OLD_ENGINES.into_iter().chain(["t3d3", "t3d4", "t3d4-dev"]) {
        let run = play(engine, main);
        assert_eq!(run.lines(), ["0 fire", "1 enter", "1 gem", "1 Dead"], "{engine}: {}", run.warnings());
    }
}

#[test]
fn an_old_image_drains_for_whole_ticks_and_passes_no_time_to_its_scripts() {
    let main = r#"datablock ShapeBaseImageData(Beam) {
            usesEnergy = true; stateName[0] = "Burn"; stateEnergyDrain[0] = 125; stateTimeoutValue[0] = 0.04;
            stateTransitionOnTimeout[0] = "Off"; stateName[1] = "Off"; stateScript[1] = "onOff";
        };
        function Beam::onOff(%image, %holder, %slot, %left) { echo(%holder.getEnergyLevel() @ "/" @ %left); }
        new StaticShape(Post) { dataBlock = Crate; };
        Post.setEnergyLevel(100); Post.mountImage(Beam, 0); echo(Post.mountImage(Beam, 7)); Post.unmountImage(7);"#;
    assert_eq!(play("t3d3", main).lines(), ["0", "95/0.000000"]);
    assert_eq!(play("tge14", main).lines(), ["0", "92/"]);
    assert_eq!(play("tge", main).lines(), ["1", "92/"]);
}

#[test]
fn old_engines_tell_fewer_datablocks_remount_loudly_and_keep_missing_words() {
    let main = r#"datablock CameraData(Lens) { mode = 1; };
        function Lens::onAdd() { echo("camera"); }
        function Room::onAdd() { echo("trigger"); }
        function Gem::onUnmount() { echo("unmount"); }
        new Camera() { dataBlock = Lens; };
        new Trigger() { dataBlock = Room; };
        new StaticShape(Cart) { dataBlock = Crate; position = "1 2 3"; };
        new Item(Ruby) { dataBlock = Gem; };
        Cart.mountObject(Ruby, 0); Cart.mountObject(Ruby, 1);
        Cart.setTransform("9"); echo(Cart.getPosition());
        initContainerRadiusSearch("50 0 0", 1, -1); echo("[" @ containerSearchNext() @ "]");"#;
    assert_eq!(play("t3d3", main).lines(), ["camera", "trigger", "9 0 0", "[]"]);
    assert_eq!(play("tge14", main).lines(), ["unmount", "9 2 3", "[0]"]);
}

#[test]
fn an_old_trigger_tells_its_group_by_default() {
    let main = r#"function Door::onTrigger(%this, %trigger, %state) { echo("door" SPC %state); }
        new SimGroup() { new Trigger() { dataBlock = Room; polyhedron = $Cube; }; new ScriptObject(Door); };
        new Player(Ann) { dataBlock = Body; position = "0 0 0"; };
        Ann.schedule(100, setTransform, "9 0 0");"#;
    assert_eq!(play("tge14", main).lines(), ["door 1", "door 0"]);
}

#[test]
fn both_ways_of_hiding_show_in_every_engine() {
    let main = r#"$a = new Item() { dataBlock = Gem; }; $a.setHidden(true);
        $b = new Item() { dataBlock = Gem; }; $b.hide(true);
        $c = new TSStatic() { shapeName = "a.dts"; }; $c.setHidden(true);
        initContainerRadiusSearch("0 0 0", 9, -1);
        echo($a.isHidden() SPC $b.isHidden() SPC isObject(containerSearchNext()));"#;
    for engine in OLD_ENGINES.into_iter().chain(["t3d3", "t3d4"]) {
        assert_eq!(play(engine, main).lines(), ["1 1 0"], "{engine}");
    }
}

#[test]
fn a_marble_keeps_time_and_finds_its_pad() {
    let main = r#"datablock MarbleData(Ball) { shapeFile = "ball.dts"; };
        function Ball::onEnterPad(%data, %marble) { echo("on" SPC %marble.getMarbleTime()); %marble.setMode(Victory); }
        function Ball::onLeavePad(%data, %marble) { echo("off" SPC %marble.getMarbleTime() SPC %marble.isFrozen()); }
        new StaticShape(Pad) { dataBlock = Crate; position = "20 0 0"; };
        $marble = new Marble() { dataBlock = Ball; };
        $marble.setPad(Pad.getId()); $marble.setMode(Normal); $marble.setMarbleBonusTime(100);
        $marble.schedule(970, setPosition, "20 0 2", 0);
        $marble.schedule(2000, setPosition, "20 0 9", 0);"#;
    // The clock starts after 10 ticks, and the marble arrives in tick 31.
    assert_eq!(play("tge14", main).lines(), ["on 572", "off 572 1"]);
}

//! Tests of the stand-ins and models for an engine's classes.

use tscript::Dialect;

use crate::{Run, Tree};

#[test]
fn classes_have_their_fields_and_defaults() {
    let main = r#"new GuiControl(Hud) { own = 1; extent = "9 9"; new GuiTextCtrl(Label); };
        echo(Hud.getCount() SPC Hud.getDynamicFieldCount() SPC Hud.getGroup().getName());
        echo(Label.visible SPC Label.position SPC Label.isMemberOfClass(GuiControl));
        datablock ItemData(Gem) { mass = 3; };
        echo(DataBlockGroup.getObject(0).getName() SPC Gem.getDynamicFieldCount());"#;
    let run = Run::of_main(Dialect::T3d3, main);
    assert_eq!(run.lines(), ["1 1 GuiGroup", "1 0 0 1", "Gem 0"]);
}

#[test]
fn a_game_object_calls_its_datablock() {
    let main = r#"function Pickup::onAdd(%this, %item) { echo("add" SPC %this.getName() SPC %item.getName()); }
        function Gem::onRemove(%this, %item) { echo("remove" SPC %item.getDataBlock().getName()); }
        datablock ItemData(Gem) { className = "Pickup"; };
        new Item(Ruby) { dataBlock = Gem; };
        Ruby.delete();"#;
    for dialect in [Dialect::Tge, Dialect::T3d3, Dialect::T3d4] {
        assert_eq!(Run::of_main(dialect, main).lines(), ["add Gem Ruby", "remove Gem"], "{dialect}");
    }
}

#[test]
fn a_games_own_classes_get_a_likely_parent() {
    let main = r#"function Glass::onAdd(%this, %marble) { echo("rolls"); }
        datablock PebbleData(Glass) {};
        new Pebble(Mine) { dataBlock = Glass; };
        new ShellPane(Pane) { extent = "1 1"; new ShellPane(); };
        echo(Pane.getCount() SPC DataBlockGroup.isMember(Glass) SPC "[" @ Mine.setPad(3) @ "]");"#;
    let run = Run::of_main(Dialect::T3d3, main);
    assert_eq!(run.lines(), ["rolls", "1 1 []"]);
    for (class, parent) in [("PebbleData", "SimDataBlock"), ("Pebble", "GameBase"), ("ShellPane", "GuiControl")] {
        assert_eq!(run.native(class)["parent"], parent);
        assert_eq!(run.native(class)["known"], false);
    }
    assert_eq!(run.native("setPad")["class"], "Pebble");
}

#[test]
fn getters_return_what_setters_stored() {
    let main = r#"datablock PlayerData(Body) {}; new Player(P) { dataBlock = Body; }; new GuiControl(G);
        P.setEnergyLevel(40); G.setVisible(false); G.setExtent(30, 4);
        echo(P.getEnergyLevel() SPC P.getDamageLevel() SPC G.visible SPC G.isVisible() SPC G.extent);
        P.setTransform("1 2 3 0 0 1 1.5");
        echo(P.getPosition() @ ", " @ P.getTransform());"#;
    let run = Run::of_main(Dialect::T3d3, main);
    assert_eq!(run.lines(), ["40 0 0 0 30 4", "1 2 3, 1 2 3 0 0 1 1.5"]);
}

#[test]
fn screens_wake_and_sleep_on_the_canvas() {
    let main = r#"function GuiControl::onWake(%this) { echo("wake" SPC %this.getName()); }
        function GuiControl::onSleep(%this) { echo("sleep" SPC %this.getName()); }
        createCanvas("Title");
        new GuiControl(Menu) { new GuiControl(Logo); }; new GuiControl(Arena); new GuiControl(Ask);
        Canvas.setContent(Menu); Canvas.pushDialog(Ask); Canvas.popDialog(Ask); Canvas.setContent(Arena);
        echo(Canvas.getContent().getName() SPC Menu.isAwake() SPC Arena.isAwake());"#;
    let expected = "wake Logo,wake Menu,wake Ask,sleep Ask,sleep Logo,sleep Menu,wake Arena,Arena 0 1";
    assert_eq!(Run::of_main(Dialect::Tge, main).lines().join(","), expected);
}

#[test]
fn selecting_a_row_calls_the_script() {
    let main = r#"function Levels::onSelect(%this, %id, %text) { echo(%id SPC %text); %this.setSelected(%id); }
        new GuiPopUpMenuCtrl(Levels);
        Levels.add("Cave", 7); Levels.add("Hill", 9);
        Levels.setSelected(Levels.findText("Hill"));
        echo(Levels.size() SPC Levels.getText());"#;
    assert_eq!(Run::of_main(Dialect::T3d3, main).lines(), ["9 Hill", "2 Hill"]);
}

#[test]
fn objects_are_spawned() {
    let main = r#"datablock ItemData(Gem) {}; new SimGroup(MissionCleanup);
        new SpawnSphere() { autoSpawn = 1; spawnClass = Item; spawnDatablock = Gem; spawnProperties = "worth = 5;"; };
        echo(MissionCleanup.getObject(0).worth SPC spawnObject(Item, Gem, Ruby).getName());"#;
    assert_eq!(Run::of_main(Dialect::T3d3, main).lines(), ["5 Ruby"]);
}

#[test]
fn torque2d_scenes_hold_objects_with_behaviors_and_listeners() {
    let main = r#"function Spin::onBehaviorAdd(%this) { echo(%this.owner.getName() SPC %this.speed); }
        function Spin::faster(%this) { return %this.speed++; }
        function Ear::onBang(%this, %size) { echo("bang" SPC %size); }
        new BehaviorTemplate(Spin); Spin.addBehaviorField(speed, "", int, 4);
        new Scene(World); World.add(new Sprite(Ball));
        Ball.addBehavior(Spin.createInstance());
        new ScriptObject(Ear); Ear.startListening(Ball); Ball.postEvent("Bang", Ball.faster());
        echo(World.getCount()); World.delete(); echo(isObject(Ball));"#;
    assert_eq!(Run::of_main(Dialect::T2d, main).lines(), ["Ball 4", "bang 5", "1", "0"]);
}

#[test]
fn settings_are_read_and_read_back() {
    let main = r#"new Settings(Options) { file = "options.xml"; };
        Options.read(); Options.setDefaultValue("Video/Depth", 32);
        echo(Options.value("Video/Width") SPC Options.value("Video/Depth") SPC Options.value("None", 1));
        Options.beginGroup("A<b>"); Options.setValue("c/\"d", "</Setting> &amp;"); Options.endGroup();
        Options.write();
        new Settings(Again) { file = "options.xml"; }; Again.read();
        echo(Again.value("A<b>/c/\"d") SPC Again.findFirstValue("Video") @ Again.findNextValue());"#;
    let xml = r#"<Options><Group name="Video"><Setting name="Width">800</Setting></Group></Options>"#;
    let tree = Tree::new(&[("main.cs", main), ("options.xml", xml)]);
    assert_eq!(Run::of(&tree.game()).lines(), ["800 32 1", "</Setting> &amp; Video/Width"]);
}

#[test]
fn a_field_that_a_class_removes_is_dynamic() {
    let main = r#"new GroundPlane(Floor) { scale = "2 2 2"; }; new Item(Gem) { scale = "2 2 2"; };
        echo(Floor.getDynamicField(0) SPC Gem.getDynamicFieldCount());"#;
    assert_eq!(Run::of_main(Dialect::T3d3, main).lines(), ["scale\t2 2 2 0"]);
}

#[test]
fn a_class_that_only_a_related_engine_has_is_borrowed() {
    let main = r#"function GuiPopUpMenuCtrl::size() { return "own"; }
        function t2dSceneObject::hello(%this) { return %this.getName(); }
        new GuiPopUpMenuCtrl(Levels); Levels.add("Cave", 7); new t2dStaticSprite(Ball);
        echo(Levels.findText("Cave") SPC Levels.size() SPC Ball.hello());"#;
    let run = Run::of_main(Dialect::T2d, main);
    assert_eq!(run.lines(), ["7 own Ball"]);
    assert_eq!(run.native("GuiPopUpMenuCtrl")["known"], false);
}

#[test]
fn script_objects_are_those_of_later_tge_releases() {
    let main = r#"function Rules::onAdd(%this) { echo("add"); } function Game::play(%this) { echo("play"); }
        new ScriptObject(Game) { class = Rules; }; Game.play();"#;
    assert_eq!(Run::of_main(Dialect::Tge, main).lines(), ["add", "play"]);
}

#[test]
fn datablocks_are_deleted_together() {
    let main = "datablock ItemData(Gem) {}; deleteDataBlocks(); echo(isObject(Gem) SPC DataBlockGroup.getCount());";
    assert_eq!(Run::of_main(Dialect::T3d3, main).lines(), ["0 0"]);
}

#[test]
fn asynchronous_work_completes() {
    let main = r#"function Intro::onDone(%this) { echo("done" SPC %this.done SPC getSimTime()); }
        function Skipped::onDone(%this) { echo("never"); }
        function lit() { echo("lit"); }
        function News::onDNSFailed(%this) { echo("offline"); }
        new GuiCanvas(Canvas);
        Canvas.setContent(new GuiFadeinBitmapCtrl(Skipped));
        Canvas.setContent(new GuiFadeinBitmapCtrl(Intro) { fadeInTime = 100; waitTime = 200; fadeOutTime = 0; });
        new HTTPObject(News); News.get("news.invalid:80", "/"); lightScene("lit", "");"#;
    for dialect in [Dialect::Tge, Dialect::T3d3] {
        assert_eq!(Run::of_main(dialect, main).lines(), ["lit", "done 1 301", "offline"], "{dialect}");
    }
}

/// The dialect's row lists these by name, because the interpreter does not have the engine's table.
#[test]
fn blockland_keeps_exactly_the_built_ins_of_its_table_from_being_replaced() {
    let blockland = "blockland".parse().unwrap();
    let library = tscript::Interpreter::builder().engine(blockland).build().functions();
    let is_built_in = |name: &String| {
        let (class, name) = name.split_once("::").map_or((None, &**name), |(class, name)| (Some(class), name));
        let in_class =
            |function: &&tscript::FunctionInfo| function.namespace().map(str::to_lowercase).as_deref() == class;
        library.iter().filter(in_class).any(|function| function.name().eq_ignore_ascii_case(name))
    };
    let table = include_str!("../../data/blockland.tsv").to_lowercase();
    let natives = table.lines().filter_map(|line| match line.split('\t').collect::<Vec<_>>()[..] {
        ["function", name, ..] => Some(name.to_owned()),
        ["method", class, name, ..] => Some(format!("{class}::{name}")),
        _ => None,
    });
    let mut expected: Vec<_> = natives.filter(is_built_in).collect();
    expected.sort();
    let listed = tscript_engines::Rules::of(blockland).language.final_builtins.to_lowercase();
    assert_eq!(listed.split_whitespace().collect::<Vec<_>>(), expected);
}

#[test]
fn a_level_of_torque_game_builder_declares_behaviors_which_go_with_their_owner() {
    let main = r#"new BehaviorTemplate(Spin); Spin.addBehaviorField(speed, "", int, 4); Spin.addBehaviorField(axis, "", int, 1);
        function Spin::onBehaviorAdd(%this) { echo(%this.owner.getName() SPC %this.speed SPC %this.axis); }
        function Spin::onBehaviorRemove(%this) { echo("removed"); }
        new t2dStaticSprite(Ball) { _behavior0 = "Missing"; _behavior1 = "Spin\tspeed\t9"; };
        $spin = Ball.getBehavior(Spin); Ball.delete(); echo(isObject($spin));"#;
    let run = Run::of(&Tree::new(&[("main.cs", main)]).game());
    assert_eq!(run.lines(), ["Ball 9 1", "removed", "0"]);
    assert!(run.warnings().contains("no behavior template `Missing`"));
}

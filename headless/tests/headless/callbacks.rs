//! Tests of the report's list of the callbacks that a game defines.

use tscript::Dialect;
use tscript_headless::{EngineDescription, Game, ModelPart};

use super::{Run, Tree};

/// Returns each callback as `Class::name(arguments) marks: definitions`.
fn listed(game: &Game) -> Vec<String> {
    let report = Run::of(game).json();
    let join = |all: Vec<&str>| all.join(", ");
    let callbacks = report["callbacks"].as_array().unwrap().iter().map(|callback| {
        let class = callback["class"].as_str().map(|class| format!("{class}::")).unwrap_or_default();
        let arguments = callback["arguments"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let examples = callback["examples"].as_array().unwrap().iter().map(|own| own["name"].as_str().unwrap());
        let marks =
            ["known", "modelled"].map(|mark| if callback[mark] == true { format!(" {mark}") } else { "".into() });
        let name = callback["name"].as_str().unwrap();
        format!("{class}{name}({}){}: {}", join(arguments.collect()), marks.concat(), join(examples.collect()))
    });
    let mut callbacks: Vec<_> = callbacks.collect();
    callbacks.sort();
    callbacks
}

/// Returns a game whose code is in a script that never runs.
fn unreached(code: &str) -> Tree {
    Tree::new(&[("main.cs", ""), ("more.cs", code)])
}

#[test]
fn definitions_are_matched_through_their_namespaces() {
    let tree = unreached(
        r#"datablock PlayerData(Runner) { className = Armor; };
        datablock ProjectileData(Bolt) { };
        new GuiTextListCtrl() { class = "Scores"; };
        function Armor::onDamage(%this, %who) {}
        function Runner::ONDAMAGE(%this) {}
        function Armor::onCollision(%this) {}
        function Bolt::onCollision(%this) {}
        function Scores::onWake(%this) {}
        function Armor::heal(%this) {}
        function onExit() {}"#,
    );
    let expected = [
        "GuiControl::onWake() known modelled: Scores::onWake",
        "ProjectileData::onCollision(proj, col, fade, pos, normal) known modelled: Bolt::onCollision",
        "ShapeBaseData::onCollision(obj, collObj, vec, len) known modelled: Armor::onCollision",
        "ShapeBaseData::onDamage(obj, delta) known modelled: Armor::onDamage, Runner::ONDAMAGE",
        "onExit() known modelled: onExit",
    ];
    assert_eq!(listed(&tree.game().dialect(Dialect::T3d3)), expected);
}

#[test]
fn an_object_with_a_computed_name_counts_once_it_exists() {
    let main = r#"%name = "Ma" @ 1; new GuiPopUpMenuCtrl(%name); function Ma1::onSelect(%this, %id, %text) {}"#;
    let tree = Tree::new(&[("main.cs", main)]);
    let expected = ["GuiPopUpMenuCtrl::onSelect(id, text) known modelled: Ma1::onSelect"];
    assert_eq!(listed(&tree.game().dialect(Dialect::Tge)), expected);
}

#[test]
fn data_names_callbacks() {
    let tree = unreached(
        r#"datablock ShapeBaseImageData(Bow) { className = Weapon; stateScript[2] = "loose"; };
        function Weapon::loose(%this, %holder) {}
        function serverCmdTaunt(%client, %line) {}
        function clientCmdScore() {}"#,
    );
    let game = tree.game().dialect(Dialect::Tge);
    let expected = [
        "ShapeBaseImageData::loose(obj, slot) known modelled: Weapon::loose",
        "clientCmdScore() known modelled: clientCmdScore",
        "serverCmdTaunt(client, line) known modelled: serverCmdTaunt",
    ];
    assert_eq!(listed(&game), expected);
    let bare = listed(&game.without(ModelPart::Images).without(ModelPart::Network));
    assert_eq!(bare, expected.map(|line| line.replace(" modelled", "")));
}

#[test]
fn an_event_that_no_script_uses_is_inferred() {
    let tree = unreached(
        r#"datablock ItemData(Gem) { };
        function Gem::onSparkle(%this, %item) { error("Gem::onSparkle failed"); }
        function Gem::onCalled(%this) {} function onScheduled() {} function onEvaluated() {} function online() {}
        function start() { Gem.onCalled(); schedule(1, 0, onScheduled); Button.command = "onEvaluated();"; }"#,
    );
    assert_eq!(listed(&tree.game().dialect(Dialect::T3d3)), ["ItemData::onSparkle(item): Gem::onSparkle"]);
}

#[test]
fn a_description_adds_its_callbacks() {
    let source = r#"class Kettle : public GameBase {}; IMPLEMENT_CO_NETOBJECT_V1(Kettle);
        class KettleData : public GameBaseData {}; IMPLEMENT_CO_DATABLOCK_V1(KettleData);
        IMPLEMENT_CALLBACK(Kettle, onBoil, void, (F32 heat), (heat), "");
        void Kettle::tick() {
            Con::executef(mDataBlock, 3, "whistle", scriptThis(), Con::getIntArg(pitch(1, 2)));
            Con::executef("teaTime", "now");
            tell(mIsFull ? "onFull" : "onDry");
        }"#;
    let tree = unreached(
        "new Kettle(K); datablock KettleData(Copper) { }; new ScriptObject(Bird);
        function K::onBoil(%this, %degrees) {} function Copper::whistle(%this, %kettle) {}
        function Copper::onDry(%this, %kettle) {} function Bird::whistle(%this) {} function teaTime(%when) {}",
    );
    let description = EngineDescription::read(Tree::new(&[]).write("kettle.cpp", source)).unwrap();
    let expected = [
        "Kettle::onBoil(heat) known: K::onBoil",
        "KettleData::onDry(kettle) known: Copper::onDry",
        "KettleData::whistle(kettle, argument2) known: Copper::whistle",
        "teaTime(when) known: teaTime",
    ];
    assert_eq!(listed(&tree.game().dialect(Dialect::T3d3).engine_description(description)), expected);
}

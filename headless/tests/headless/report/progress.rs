//! Tests of the subsystems, and of the share that is done.

use serde_json::{Value as Json, json};
use tscript::{Class, Dialect, Interpreter, Object, Rest, Value};

use crate::{MINUTE, Run, Tree};

const MAIN: &str = r#"
    setNetPort(1); eval("hiddenCall();");
    new Player(Ann); new Rocket(Apollo) { position = "1 2 3"; }; new GuiTextCtrl(Label); new GuiPopUpMenuCtrl(Menu);
    Ann.setEnergyLevel(5); Apollo.ignite(); Label.setText("a"); Menu.add("a", 1);
    function later(%player) { %player.getWhiteOut(); sfxPlay(1); new Item(); }
"#;

/// Returns the total of each subsystem, and the natives that are done.
fn progress(report: &Json) -> (Json, Vec<String>) {
    let groups = report["subsystems"].as_array().unwrap();
    let totals = groups.iter().map(|group| (group["name"].as_str().unwrap().to_owned(), group["total"].clone()));
    let tasks = groups.iter().flat_map(|group| group["natives"].as_array().unwrap());
    let done = tasks.filter(|task| task["state"] == "host" || task["state"] == "shim");
    let mut done: Vec<_> = done.map(|task| task["name"].as_str().unwrap().to_owned()).collect();
    done.sort();
    assert_eq!(report["progress"]["done"], done.len());
    (Json::Object(totals.collect()), done)
}

#[test]
fn class_name_and_caller_decide_the_subsystem() {
    let main = r#"function f(%object) { new SFXEmitter(); new GuiShinyCtrl(); new HoverTank() { position = "0 0 0"; };
        new GuiInspector(); %object.setEnergyLevel(1); myOpenSocket(); frobnicate(); shared(); }"#;
    let tool = "function g() { new GuiTreeViewCtrl(); shared(); }";
    let files = [("main.cs", main), ("audio/a.cs", "function h() { wobble(); }"), ("tools/a.cs", tool)];
    let run = Run::of(&Tree::new(&files).game().dialect(Dialect::T3d3));
    for (subsystem, names) in [
        ("world", "HoverTank setEnergyLevel"),
        ("gui", "GuiShinyCtrl"),
        ("sound", "SFXEmitter wobble"),
        ("network", "myOpenSocket"),
        ("platform", "frobnicate shared"),
        ("editor", "GuiInspector GuiTreeViewCtrl"),
    ] {
        names.split(' ').for_each(|name| assert_eq!(run.native(name)["subsystem"], subsystem, "{name}"));
    }
}

#[test]
fn the_model_is_counted_apart_from_what_is_done() {
    let report =
        Run::of_main(Dialect::T3d3, "new Player(Ann); Ann.getTransform(); function f() { sfxPlay(1); }").json();
    assert_eq!(report["progress"], json!({"total": 3, "done": 0, "modelled": 1, "needed": 2}));
}

#[test]
fn a_shim_is_progress_whether_or_not_it_is_called() {
    let (tree, outside) = (Tree::new(&[("main.cs", MAIN)]), Tree::new(&[]));
    let shim = "function setNetPort() {} function sfxPlay() {} function Player::getWhiteOut() {} function helper() {}";
    let game = tree.game().dialect(Dialect::T3d3);
    let (totals, done) = progress(&Run::of(&game).json());
    assert_eq!((&totals, done), (&json!({"world": 6, "gui": 4, "sound": 1, "network": 1, "platform": 1}), vec![]));
    let run = Run::of(&game.add_shim(outside.write("shim.cs", shim)));
    assert_eq!(progress(&run.json()), (totals, ["getWhiteOut", "setNetPort", "sfxPlay"].map(Into::into).into()));
    assert_eq!(run.native("sfxPlay")["provider"], "shim");
    assert!(run.boot.report().to_string().contains("Done  3 of 13 natives (23%)"));
}

#[test]
fn a_host_gets_to_the_end_with_the_same_totals() {
    let tree = Tree::new(&[("main.cs", MAIN)]);
    let game = tree.game().dialect(Dialect::T3d3);
    let (totals, _) = progress(&Run::of(&game).json());
    let mut run = Run::prepared(&game);
    let vm = run.boot.interpreter();
    vm.register_class(Class::plain("Rocket").parent("SceneObject")).unwrap();
    for class in ["Player", "Item", "GuiTextCtrl", "GuiPopUpMenuCtrl"] {
        vm.extend_class(Class::plain(class)).unwrap();
    }
    // The last two are no work of this game: one is the library's, and no script names the other.
    for name in ["setNetPort", "hiddenCall", "sfxPlay", "eval2", "strlen"] {
        vm.register_function(&format!("{name}(args)"), "", |_: Rest<Value>| ()).unwrap();
    }
    let methods =
        "ShapeBase::setEnergyLevel Rocket::ignite GuiTextCtrl::setText GuiPopUpMenuCtrl::add Player::getWhiteOut";
    for name in methods.split(' ') {
        vm.register_method(&format!("{name}(args)"), "", |_: &mut Interpreter, _: Object, _: Rest<Value>| ()).unwrap();
    }
    run.boot.run(MINUTE).unwrap();
    let report = run.json();
    let (after, done) = progress(&report);
    assert_eq!((after, done.len(), &report["plan"]), (totals, 13, &json!([])));
    assert!(
        run.native("setNetPort").is_null() && run.native("getWhiteOut").is_null() && run.native("Rocket").is_null()
    );
}

#[test]
fn a_method_is_not_done_while_the_boot_calls_a_stand_in_of_its_name() {
    let tree = Tree::new(&[("main.cs", "new GuiTextCtrl(A); new GuiButtonCtrl(B); A.setText(1); B.setText(2);")]);
    let mut run = Run::prepared(&tree.game().dialect(Dialect::T3d3));
    let set_text = |_: &mut Interpreter, _: Object, _: Value| ();
    run.boot.interpreter().register_method("GuiTextCtrl::setText(text)", "", set_text).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(progress(&run.json()), (json!({"gui": 3}), vec![]));
}

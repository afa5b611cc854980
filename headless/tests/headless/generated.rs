//! Tests of the generated Rust module, and of replacing stand-in classes. `capi` tests the generated C.

use std::path::Path;

use tscript::{Class, Dialect, Interpreter, Object};
use tscript_headless::Game;

use crate::{MINUTE, Run, Tree};

/// The output of `to_rust` for [`sample`], compiled as part of these tests.
#[rustfmt::skip]
#[allow(unreachable_pub)]
#[path = "sample/natives.rs"]
mod natives;

fn sample() -> Game {
    Game::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/headless/sample")).dialect(Dialect::T3d3)
}

/// Set `UPDATE_SKELETON` to accept a change.
#[test]
fn the_skeleton_is_the_one_that_is_compiled_here() {
    let run = Run::of(&sample());
    let skeleton = run.boot.report().to_rust();
    if std::env::var_os("UPDATE_SKELETON").is_some() {
        std::fs::write(run.boot.root().join("natives.rs"), &skeleton).unwrap();
    }
    assert_eq!(skeleton, include_str!("sample/natives.rs"));
}

#[test]
fn the_unedited_skeleton_changes_nothing_in_a_boot() {
    let plain = Run::of(&sample());
    let mut run = Run::prepared(&sample());
    natives::register(run.boot.interpreter()).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["11", "5 blue", "3 0 0 0 1 0 0 0", "connected"]);
    assert_eq!((run.lines(), run.warnings(), run.json()), (plain.lines(), plain.warnings(), plain.json()));
}

#[test]
fn the_skeleton_registers_everything_on_a_bare_interpreter() {
    let mut bare = Interpreter::new();
    natives::register(&mut bare).unwrap();
    let code =
        "return setNetPort(1) SPC new Player().getEnergyLevel() SPC isFunction(steamFade) SPC isObject(new Rocket());";
    assert_eq!(bare.eval(code).unwrap().to_string(), "1 0 1 1");
}

#[test]
fn a_class_of_the_games_own_engine_can_be_extended_before_the_boot() {
    let mut run = Run::prepared(&sample());
    let vm = run.boot.interpreter();
    natives::register(vm).unwrap();
    let rocket =
        Class::new("Rocket", || 0).method("setFuel(litres)", "", |fuel: &mut i32, litres: i32| *fuel = 2 * litres);
    vm.extend_class(rocket.method("getFuel()", "", |fuel: &mut i32| *fuel)).unwrap();
    vm.register_method("Player::getSkinName()", "", |_: Object| "red").unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["11", "5 red", "6 0 0 0 1 0 0 0", "connected"]);
}

#[test]
fn the_hosts_field_takes_the_place_of_the_engines_in_every_subclass_and_object() {
    let main = "new GuiButtonCtrl(B) { extent = \"4 5\"; }; GlobalActionMap.extent = \"6 7\";\necho(B.extent SPC GlobalActionMap.extent);";
    let tree = Tree::new(&[("main.cs", main)]);
    let mut run = Run::prepared(&tree.game().dialect(Dialect::T3d3));
    for name in ["GuiControl", "ActionMap"] {
        let class =
            Class::new(name, || [0.0; 2]).field("extent", |size| *size, |size, [x, y]: [f32; 2]| *size = [y, x]);
        run.boot.interpreter().extend_class(class).unwrap();
    }
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["5 4 7 6"]);
}

#[test]
fn extending_a_misspelled_class_warns() {
    let mut run = Run::prepared(&sample());
    for name in ["Rocket", "Player", "Rockit"] {
        run.boot.interpreter().extend_class(Class::plain(name)).unwrap();
    }
    assert!(run.warnings().contains("the class `Rockit`") && run.warnings().lines().count() == 1, "{}", run.warnings());
}

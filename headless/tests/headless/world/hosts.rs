//! A host replaces parts of the model, and keeps the rest.

use tscript::{Class, Interpreter, Object};
use tscript_headless::ModelPart;

use super::game;
use crate::{MINUTE, Run};

const PICK_UP: &str = r#"function Gem::onCollision(%data, %gem, %who) { %who.applyDamage(5); %gem.delete(); }
    function report() { echo(Ann.getDamageLevel() SPC isObject(Ruby)); }
    new Item(Ruby) { dataBlock = Gem; position = "9 0 0"; };
    new Player(Ann) { dataBlock = Body; position = "0 0 0"; };
    Ann.setTransform("9 0 0"); schedule(100, 0, report);"#;

#[test]
fn the_model_follows_a_host_that_moves_objects_through_their_fields() {
    let (_tree, game) = game("t3d3", &PICK_UP.replace(r#"setTransform("9 0 0")"#, "setTransform(anything)"));
    let mut run = Run::prepared(&game);
    let slide = |vm: &mut Interpreter, this: Object, _: String| vm.set_field(this, "position", "9 0 0");
    run.boot.interpreter().register_method("SceneObject::setTransform(to)", "Slides.", slide).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["5 0"]);
}

#[test]
fn a_part_that_is_left_out_does_nothing_and_its_natives_are_stand_ins() {
    let (_tree, game) = game("t3d3", PICK_UP);
    assert_eq!(Run::of(&game.clone().without(ModelPart::Contacts)).lines(), ["0 1"]);
    let run = Run::of(&game.without(ModelPart::Damage));
    assert_eq!(run.lines(), ["0 0"]);
    assert_eq!(run.native("applyDamage")["provider"], "stand-in");
}

#[test]
fn a_class_of_the_host_is_in_the_world_like_its_parent() {
    let (_tree, game) = game("t3d3", &PICK_UP.replace("new Player", "new Knight"));
    let mut run = Run::prepared(&game);
    run.boot.interpreter().register_class(Class::plain("Knight").parent("Player")).unwrap();
    run.boot.run(MINUTE).unwrap();
    assert_eq!(run.lines(), ["5 0"]);
    assert!(run.native("Knight").is_null());
}

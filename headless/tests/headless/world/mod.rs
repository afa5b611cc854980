//! The three-dimensional world, beyond the recorded cases. The expectations here are read from the engines' source.

mod engines;
mod fields;
mod hosts;
mod meetings;
mod robustness;
mod sleep;

use tscript::Engine;

use crate::{Run, Tree};

const DATABLOCKS: &str = r#"
    datablock StaticShapeData(Crate) { shapeFile = "crate.dts"; maxDamage = 100; maxEnergy = 100; };
    datablock ItemData(Gem) { shapeFile = "gem.dts"; };
    datablock PlayerData(Body) { shapeFile = "body.dts"; boundingBox = "1 1 2"; maxDamage = 100; };
    datablock TriggerData(Room) { tickPeriodMS = 100; };
    $Cube = "-0.5 0.5 0  1 0 0  0 -1 0  0 0 1";
    function tick() { return mFloor(getSimTime() / 32); }
"#;

fn game(engine: &str, main: &str) -> (Tree, tscript_headless::Game) {
    let tree = Tree::new(&[("main.cs", &format!("{DATABLOCKS}{main}"))]);
    let game = tree.game().engine(engine.parse::<Engine>().unwrap());
    (tree, game)
}

/// Plays a script, after the common datablocks, for a minute.
fn play(engine: &str, main: &str) -> Run {
    Run::of(&game(engine, main).1)
}

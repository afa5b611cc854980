//! The types of built-in fields, and the boxes of shapes.

use tscript::Dialect;

use super::play;
use crate::{Run, Tree};

#[test]
fn a_file_name_is_expanded_and_a_position_has_three_numbers() {
    let level = r#"new TSStatic(Rock) { shapeName = "./rock.dts"; position = "1 2 3 0 0 1 1.5"; };"#;
    let main = r#"exec("sub/level.cs"); echo(Rock.shapeName); echo(Rock.position @ ", " @ Rock.getPosition());"#;
    let tree = Tree::new(&[("main.cs", main), ("sub/level.cs", level)]);
    assert_eq!(Run::of(&tree.game().dialect(Dialect::T3d3)).lines(), ["sub/rock.dts", "1 2 3, 1 2 3"]);
}

#[test]
fn every_way_of_writing_a_field_moves_the_object() {
    let main = r#"new StaticShape(A) { dataBlock = Crate; }; new StaticShape(B) { dataBlock = Crate; position = "7 8 9"; };
        for ($i = 0; $i < 500; $i++) { A.position = $i SPC "0 0"; $sum += getWord(A.getWorldBoxCenter(), 0); }
        echo($sum);
        A.setFieldValue(position, "4 5 6"); echo(A.getWorldBoxCenter());
        A.assignFieldsFrom(B); echo(A.getWorldBoxCenter());"#;
    assert_eq!(play("t3d3", main).lines(), ["124750", "4 5 6", "7 8 9"]);
}

#[test]
fn a_table_without_defaults_has_those_of_torque3d() {
    let main = r#"datablock PlayerData(Plain) { shapeFile = "a.dts"; }; $p = new Player() { dataBlock = Plain; };
        echo(Plain.boundingBox SPC Plain.maxDamage SPC $p.scale SPC $p.position);"#;
    for engine in ["tge", "tge14", "blockland"] {
        assert_eq!(play(engine, main).lines(), ["1 1 2.3 1 1 1 1 0 0 100"], "{engine}");
    }
}

#[test]
fn colours_and_polyhedra_read_back_in_the_engines_form() {
    let main = r#"$p = new GuiControlProfile() { fillColor = "1 2 300"; fontColor = "white"; }; echo($p.fillColor SPC $p.fontColor);
        $t = new Trigger() { dataBlock = Room; polyhedron = $Cube; }; $t.polyhedron = "1 2"; echo(getWords($t.polyhedron, 0, 2));"#;
    assert_eq!(play("t3d3", main).lines(), ["1 2 44 255 White", "-0.5000000 0.5000000 0.0000000"]);
}

#[test]
fn a_shapes_box_comes_from_its_file() {
    let counts = [24, 0, 0, 0].into_iter().chain([1; 19]).chain([0]);
    let numbers = [3.0, 2.0, 0.0, 0.0, 1.0, -1.0, -2.0, 0.0, 1.0, 2.0, 3.0_f32].map(f32::to_bits);
    let header: Vec<u8> = counts.chain(numbers).chain([1]).flat_map(u32::to_le_bytes).collect();
    let main = r#"foreach$ (%file in "art/Tree.dts art/bush.dae art/cut.dts")
        echo(new TSStatic() { shapeName = %file; }.getObjectBox());"#;
    let tree = Tree::new(&[("main.cs", main)]);
    tree.write("art/Tree.dts", &header);
    tree.write("art/bush.cached.dts", &header);
    tree.write("art/cut.dts", &header[..110]);
    let lines = Run::of(&tree.game().dialect(Dialect::T3d3)).lines();
    assert_eq!(lines, ["-1 -2 0 1 2 3", "-1 -2 0 1 2 3", "-0.5 -0.5 -0.5 0.5 0.5 0.5"]);
}

#[test]
fn a_refused_object_is_a_warning_with_its_cause_and_a_placeholder_is_kept() {
    let run = play(
        "t3d3",
        r#"datablock PlayerData(Anybody) {};
        echo(new Item() { dataBlock = Gme; } SPC new Item() { dataBlock = Crate; });
        echo(isObject(new Item()) SPC isObject(new Player() { dataBlock = Anybody; }));"#,
    );
    assert_eq!(run.lines(), ["0 0", "1 1"]);
    for cause in
        ["no datablock `Gme`", "`Crate` is no ItemData", "would not make this Item, because it has no datablock"]
    {
        assert!(run.warnings().contains(cause), "{}", run.warnings());
    }
}

#[test]
fn names_skins_and_cameras_read_back() {
    let main = r#"datablock CameraData(Lens) { cameraMaxFov = 100; }; new Camera(Eye) { dataBlock = Lens; skin = "red"; };
        Eye.setShapeName(addTaggedString("Ann")); echo(Eye.getShapeName() SPC Eye.getSkinName() SPC Eye.getCameraFov());
        Eye.setSkinName("blue"); Eye.setCameraFov(170); echo(Eye.skin SPC Eye.getCameraFov());
        Eye.setRotation("0.5 0 1"); echo(VectorDist(Eye.getRotation(), "0.5 0 1") < 0.001);"#;
    assert_eq!(play("t3d3", main).lines(), ["Ann red 75", "blue 100", "1"]);
}

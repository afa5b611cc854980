//! Tests of the export of a game's data, as JSON and as glTF.

use glam::{Quat, Vec3};
use serde_json::{Value as Json, json};
use tscript::{Capture, Interpreter, Limits};
use tscript_headless::{Export, ExportError, ExportOptions, Game};

use crate::{MINUTE, Run, Tree};

fn yard() -> Game {
    Game::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/yard")).engine("t3d3".parse().unwrap())
}

fn try_export(game: &Game, mission: Option<&str>) -> Result<Export, ExportError> {
    Run::prepared(game).boot.export(&mission.into_iter().fold(ExportOptions::new(MINUTE), ExportOptions::mission))
}

fn export(dialect: &str, files: &[(&str, &str)], mission: Option<&str>) -> Export {
    try_export(&Tree::new(files).game().engine(dialect.parse().unwrap()), mission).unwrap()
}

fn data(export: &Export) -> Json {
    serde_json::from_str(&export.to_json()).unwrap()
}

fn scene(export: &Export) -> Json {
    serde_json::from_str(&export.to_gltf().unwrap()).unwrap()
}

fn names(list: &Json) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|object| object["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn named<'j>(list: &'j Json, name: &str) -> &'j Json {
    list.as_array().unwrap().iter().find(|object| object["name"] == name).unwrap()
}

/// Asserts the value of each field that `expected` has.
#[track_caller]
fn assert_fields(object: &Json, expected: &Json) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(object["fields"].get(name), Some(value), "{name}");
    }
}

/// Returns where a node puts a point of its own space.
fn place(node: &Json, point: Vec3) -> Vec3 {
    let vector = |key: &str| Vec3::from_array(serde_json::from_value(node[key].clone()).unwrap());
    let rotation = Quat::from_array(serde_json::from_value(node["rotation"].clone()).unwrap());
    vector("translation") + rotation * (vector("scale") * point)
}

fn y_up([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, z, -y)
}

#[test]
fn a_game_at_its_menu_exports_its_server_and_the_chosen_level() {
    let export = try_export(&yard(), Some("levels/yard.mis")).unwrap();
    let all = data(&export);
    assert_eq!((&all["format"], &all["version"]), (&json!("tscript-export"), &json!(1)));
    assert_eq!((&all["level"]["file"], &all["server_started_by"]), (&json!("levels/yard.mis"), &json!("createServer")));
    assert_eq!(names(&all["datablocks"]), ["MenuSound", "Treasure", "HeavyTreasure"]);
    assert_eq!(names(&all["objects"]), ["MissionGroup", "Info", "Props", "Rock", "Coin", "StaticShape#1", "Road"]);
    assert_eq!(names(&all["guis"]), ["Menu", "GuiButtonCtrl#1"]);

    let (heavy, coin) = (named(&all["datablocks"], "HeavyTreasure"), named(&all["objects"], "Coin"));
    assert_fields(heavy, &json!({ "mass": 9, "shapeFile": "art/coin.dts", "maxVelocity": 25, "sticky": false }));
    assert_eq!(heavy["assigned"], json!(["mass", "shapeFile"]));
    assert_eq!(heavy["declared"], json!({ "file": "art/datablocks.cs", "line": 2 }));
    assert_fields(coin, &json!({ "position": [5, 0, 0], "dataBlock": { "ref": "HeavyTreasure", "id": heavy["id"] } }));
    assert_eq!((&coin["shape"], &coin["group"]["ref"]), (&json!("art/coin.dts"), &json!("Props")));
    assert_fields(named(&all["objects"], "Road"), &json!({ "Node": [[0, 0, 0, 4], [10, 0, 1, 4]] }));
    assert_fields(&all["guis"][1], &json!({ "text": "Play", "horizSizing": "center" }));
    assert_fields(named(&all["resources"], "MenuProfile"), &json!({ "fillColor": [255, 255, 255, 255] }));
    assert_eq!(all["classes"]["Item"]["fields"]["dataBlock"], "reference");
    assert_eq!(all["missing_files"], json!(["art/coin.dts", "art/rock.dts"]));
    let warning = "levels/yard.mis:7: there is no datablock `Undeclared`: exported 1 object without it";
    assert_eq!(export.warnings(), [warning]);
    assert_eq!(export.to_json(), try_export(&yard(), Some("YARD")).unwrap().to_json());
}

#[test]
fn only_placed_objects_are_nodes_and_the_scene_keeps_the_rest() {
    let gltf = scene(&try_export(&yard(), Some("levels/yard.mis")).unwrap());
    assert_eq!(names(&gltf["nodes"]), ["Rock", "Coin", "StaticShape#1", "Road"]);
    let (rock, own) = (&gltf["nodes"][0], &gltf["scenes"][0]["extras"]["tscript"]);
    assert_eq!((&rock["translation"], &rock["scale"]), (&json!([1.0, 3.0, -2.0]), &json!([2.0, 4.0, 3.0])));
    assert_eq!(rock["extras"]["shapeName"], "art/rock.dts");
    assert_eq!(gltf["nodes"][1]["extras"]["tscript"]["shape"], "art/coin.dts");
    assert_eq!(gltf["scenes"][0]["nodes"], json!([0, 1, 2, 3]));
    assert_eq!(own["objects"][1]["visibleDistance"], 500);
}

#[test]
fn a_rotated_and_scaled_object_lands_where_the_engine_puts_it() {
    // Rock is turned by one radian about `0.6 0 0.8`, and its scale makes this point `1 2 3`. The case
    // `matrix_MatrixMulPoint` records that the engines turn `1 2 3` to `2.714 1.922 1.714`. Rock then adds `1 2 3`.
    let gltf = scene(&try_export(&yard(), Some("levels/yard.mis")).unwrap());
    let landed = place(named(&gltf["nodes"], "Rock"), y_up([0.5, 2.0 / 3.0, 0.75]));
    assert!(landed.abs_diff_eq(y_up([3.714, 3.922, 4.714]), 1e-3), "{landed}");

    for rotation in ["0 0 1 90", "1 0 0 -30", "0 1 0 180", "0 -0.6 0.8 250", "0.48 0.6 0.64 725"] {
        let main = format!(
            "new SimGroup(MissionGroup) {{
                new TSStatic(Rock) {{ position = \"10 20 30\"; rotation = \"{rotation}\"; scale = \"2 3 4\"; }};
             }};"
        );
        let tree = Tree::new(&[("main.cs", &main)]);
        let mut boot = Run::prepared(&tree.game()).boot;
        let gltf = scene(&boot.export(&ExportOptions::new(MINUTE)).unwrap());
        let expected = boot.interpreter().eval("MatrixMulPoint(Rock.getTransform(), \"2 -6 12\")").unwrap();
        let landed = place(&gltf["nodes"][0], y_up([1.0, -2.0, 3.0]));
        assert!(landed.abs_diff_eq(y_up(expected.as_vector()), 1e-2), "{rotation}: {landed}, not {expected}");
    }
}

#[test]
fn odd_values_give_finite_numbers_and_unit_rotations() {
    let export = try_export(&yard(), Some("levels/odd.mis")).unwrap();
    let gltf = scene(&export);
    assert_eq!(names(&gltf["nodes"]), ["NoAxis", "LongAxis", "NotNumbers", "a \"b\"\t\\ <é>"]);
    for node in gltf["nodes"].as_array().unwrap() {
        assert!(place(node, Vec3::ONE).is_finite(), "{node}");
        assert!(Quat::from_array(serde_json::from_value(node["rotation"].clone()).unwrap()).is_normalized());
    }
    assert_eq!(gltf["nodes"][3]["extras"]["tscript"]["dynamic"]["tscript"], "mine");
    assert_fields(named(&data(&export)["objects"], "NotNumbers"), &json!({ "position": [null, 1, null] }));
    assert!(export.warnings()[0].starts_with("levels/odd.mis:5: the "), "{:?}", export.warnings());
    assert_eq!(scene(&try_export(&yard(), Some("levels/empty.mis")).unwrap()).get("nodes"), None);
}

#[test]
fn dynamic_fields_are_inferred_and_keep_their_text() {
    let main = r#"datablock ItemData(Ammo) {};
        datablock ItemData(Gun) {
           clip = "1.50"; spread = "1 -2e3"; code = "007"; serial = "12345678901234567890"; word = "nan";
           ammo = Ammo; hudName = "Ammo"; mode = "Gun"; slot[2] = "true"; icon = "./gun"; hint = 'Reload';
        };"#;
    let all = data(&export("t3d3", &[("main.cs", "exec(\"a/b.cs\");"), ("a/b.cs", main), ("a/Gun.PNG", "")], None));
    let gun = &all["datablocks"][1];
    let expected = json!({
        "clip": 1.5, "spread": [1, -2000], "code": "007", "serial": "12345678901234567890", "word": "nan",
        "ammo": { "ref": "Ammo", "id": all["datablocks"][0]["id"] }, "hudName": "Ammo", "mode": "Gun", "slot2": true,
        "icon": "a/Gun.PNG", "hint": "Reload"
    });
    assert_fields(gun, &expected);
    assert_eq!((&gun["dynamic"]["clip"], &gun["dynamic"]["icon"]), (&json!("1.50"), &json!("./gun")));
}

#[test]
fn an_old_engine_has_paths_and_arrays_but_no_guessed_defaults() {
    let files = [
        ("main.cs", r#"exec("mod/a/base.cs"); exec("mod/b/copy.cs");"#),
        ("mod/a/base.cs", r#"datablock ShapeBaseImageData(Base) { shapeFile = "./gun.dts"; stateName[1] = "Fire"; };"#),
        (
            "mod/b/copy.cs",
            r#"datablock ShapeBaseImageData(Copy) : Base {};
               datablock ParticleData(Spark) { textureName = "special/spark"; };
               datablock AudioProfile(Bang) { fileName = "~/bang"; };"#,
        ),
        ("textures/special/spark.png", ""),
        ("mod/bang.png", ""),
        ("mod/bang.wav", ""),
    ];
    let blocks = &data(&export("tge", &files, None))["datablocks"];
    assert_fields(&blocks[1], &json!({ "shapeFile": "mod/a/gun.dts", "stateName": [null, "Fire"] }));
    assert_eq!(blocks[1]["fields"].get("mass"), None);
    assert_fields(&blocks[2], &json!({ "textureName": "textures/special/spark.png" }));
    assert_fields(&blocks[3], &json!({ "fileName": "mod/bang.wav" }));
}

#[test]
fn a_game_that_quits_is_exported_before_it_cleans_up() {
    let main = "datablock ItemData(Gem) {};
                new SimGroup(MissionGroup) { new Item(A) { dataBlock = Gem; }; new Item(B) { dataBlock = Typo; }; };
                function onExit() { MissionGroup.delete(); deleteDataBlocks(); }
                quit();";
    let all = data(&export("t3d3", &[("main.cs", main)], None));
    assert_eq!((names(&all["datablocks"]), names(&all["objects"])), (vec!["Gem"], vec!["MissionGroup", "A", "B"]));
    assert_fields(&all["objects"][2], &json!({ "dataBlock": { "ref": "Typo", "id": null } }));
}

#[test]
fn what_the_export_lacks_is_named() {
    let files = [
        ("main.cs", r#"exec("a.mis"); Gone.delete();"#),
        (
            "a.mis",
            "new SimGroup(MissionGroup) {\nnew TSStatic(Gone);\nnew TSStatic(Twin); new TSStatic(Twin);\n};
             function later() { new TSStatic(); }",
        ),
        ("unused.cs", "datablock ItemData(A) {}; datablock ItemData(B) {}; new GuiControl(C);"),
    ];
    let export = export("t3d3", &files, None);
    let places: Vec<_> =
        export.warnings().iter().map(|warning| warning.split(": the").next().unwrap().to_owned()).collect();
    assert_eq!(places, ["a.mis:2: this TSStatic is not exported", "a.mis:3: this TSStatic is not exported"]);
    assert_eq!(data(&export)["absent_scripts"], json!([{ "file": "unused.cs", "datablocks": 2, "guis": 1 }]));
    assert!(export.to_string().contains("Left out  2 datablocks"), "{export}");
}

#[test]
fn a_script_or_a_declaration_that_fails_is_a_warning() {
    let main = r#"exec("broken.cs"); exec("prefs.cs"); exec("a.mis"); eval("1 +"); Nobody.x = 1;
        datablock ItemData(Orphan : Typo) {};
        datablock ItemData(Gem) {};
        datablock PlayerData(Gem) {};"#;
    let level = "new SimGroup(MissionGroup) {};\nexec(\"props.cs\");";
    let export = export("t3d3", &[("main.cs", main), ("broken.cs", "\n\n$a = ;"), ("a.mis", level)], None);
    let warnings = export.warnings();
    let places: Vec<_> =
        warnings.iter().map(|warning| warning.split(": the export may lack").next().unwrap()).collect();
    assert_eq!(places, ["broken.cs:3", "a.mis:2", "main.cs:2", "main.cs:4"]);
    assert!(warnings[2].contains("Typo"), "{warnings:?}");
}

#[test]
fn a_copied_path_starts_at_the_script_that_wrote_it() {
    for (dialect, copy) in [("t3d3", "(Copy : Base)"), ("tge", "(Copy) : Base")] {
        let copy = format!(r#"datablock KiteData{copy} {{ icon = "./icon.png"; }};"#);
        let last = copy.replace("Copy", "Last").replace("Base", "Copy").replace("icon =", "other =");
        let files = [
            ("main.cs", r#"exec("a/base.cs"); exec("b/copy.cs"); exec("c/last.cs");"#),
            ("a/base.cs", r#"datablock KiteData(Base) { shapeFile = "./kite.dts"; icon = "./icon.png"; };"#),
            ("b/copy.cs", &copy),
            ("c/last.cs", &last),
        ];
        let blocks = &data(&export(dialect, &files, None))["datablocks"];
        assert_fields(&blocks[2], &json!({ "shapeFile": "a/kite.dts", "icon": "b/icon.png", "other": "c/icon.png" }));
    }
}

#[test]
fn text_that_is_not_utf8_is_a_warning() {
    let tree = Tree::new(&[]);
    tree.write("main.cs", b"\ndatablock ItemData(Cup) { label = \"Caf\xe9\"; };");
    let warnings = try_export(&tree.game(), None).unwrap().warnings();
    assert_eq!(warnings[1], "main.cs:2: the label of `Cup` loses letters: save the script as UTF-8");
}

#[test]
fn names_are_spelled_as_they_are_declared() {
    let main = "function door() {} function PAINT() {} function gadget() {}
                new SimGroup(MissionGroup) { new Gadget( Door ) { paint = 3; }; };";
    let door = &data(&export("t3d3", &[("main.cs", main)], None))["objects"][1];
    assert_eq!([&door["name"], &door["class"], &door["dynamic"]["paint"]], ["Door", "Gadget", "3"]);
}

#[test]
fn numbers_keep_the_digits_that_the_engine_keeps() {
    let main = r#"datablock ItemData(Gem) { mass = "1234567"; friction = "0.1"; };
                  new SimGroup(MissionGroup) {
                     new Item() { dataBlock = Gem; position = "1000.125 0 0"; rotation = "1 0 0 20"; };
                  };"#;
    let all = data(&export("t3d3", &[("main.cs", main)], None));
    assert_fields(&all["datablocks"][0], &json!({ "mass": 1_234_567, "friction": 0.1 }));
    assert_fields(&all["objects"][1], &json!({ "position": [1000.125, 0, 0], "rotation": [1, 0, 0, 0] }));
}

#[test]
fn a_chosen_level_replaces_the_running_one() {
    let level = |x| format!("new SimGroup(MissionGroup) {{ new Sun(theSun) {{ position = \"{x} 0 0\"; }}; }};");
    let files = [("main.cs", r#"exec("menu.mis");"#), ("menu.mis", &level(1)), ("real.mis", &level(2))];
    for dialect in ["t3d3", "tge"] {
        let export = export(dialect, &files, Some("real.mis"));
        assert_eq!(names(&data(&export)["objects"]), ["MissionGroup", "theSun"]);
        assert_eq!(scene(&export)["nodes"][0]["translation"], json!([2.0, 0.0, 0.0]));
    }
}

#[test]
fn a_server_is_started_even_if_its_script_has_not_run_and_its_functions_are_given_back() {
    let server = r#"function CreateServer(%mission, %missionType) {
                       datablock ItemData(Gem) { got = %mission @ "," @ %missionType; };
                       loadMission(%mission);
                    }
                    function loadMission(%mission) { $loaded = $loaded @ %mission; }"#;
    let tree = Tree::new(&[("main.cs", ""), ("server.cs", server), ("a.mis", "new SimGroup(MissionGroup);")]);
    let mut boot = Run::prepared(&tree.game().engine("tge".parse().unwrap())).boot;
    let all = data(&boot.export(&ExportOptions::new(MINUTE).mission("a.mis")).unwrap());
    assert_fields(&all["datablocks"][0], &json!({ "got": "a.mis," }));
    assert_eq!(boot.interpreter().eval("loadMission(\"b.mis\"); return $loaded;").unwrap(), "b.mis");
}

#[test]
fn a_two_dimensional_level_stands_in_the_xy_plane() {
    let main = r#"new t2dImageMapDatablock(Hero) { imageName = "./hero.png"; };"#;
    let level = r#"%levelContent = new t2dSceneGraph() {
                      new t2dStaticSprite(A) { imageMap = Hero; Position = "3 4"; size = "2 6"; Rotation = 90; };
                   };"#;
    let gltf = scene(&export("tgb", &[("main.cs", main), ("one.t2d", level)], Some("one.t2d")));
    // The sprite turns clockwise on the screen, so its right edge points down.
    assert!(place(&gltf["nodes"][0], Vec3::X).abs_diff_eq(Vec3::new(3.0, -6.0, 0.0), 1e-4), "{gltf}");
    assert_eq!(gltf["nodes"][0]["extras"]["tscript"]["shape"], "hero.png");

    let taml = r#"<Scene><Sprite Name="B" Position="3 4" Size="2 6" Angle="90"/></Scene>"#;
    let gltf = scene(&export("t2d", &[("main.cs", ""), ("one.scene.taml", taml)], Some("one")));
    assert!(place(named(&gltf["nodes"], "B"), Vec3::X).abs_diff_eq(Vec3::new(3.0, 6.0, 0.0), 1e-4), "{gltf}");
}

#[test]
fn a_mission_that_cannot_be_exported_is_an_error() {
    let files = [("main.cs", ""), ("a/twin.mis", ""), ("b/twin.mis", ""), ("broken.mis", "\nnew SimGroup(A) {")];
    let tree = Tree::new(&files);
    let error = |mission| try_export(&tree.game(), Some(mission)).unwrap_err().to_string();
    assert!(
        error("borken.mis").starts_with("there is no mission `borken.mis` in the game: the nearest is `broken.mis`")
    );
    assert!(error("../broken.mis").starts_with("there is no mission"));
    assert_eq!(error("twin"), "several missions are called `twin`: choose one, such as `a/twin.mis` or `b/twin.mis`");
    assert_eq!(error("a/twin.mis"), "`a/twin.mis` makes no object of a level");
    assert!(error("broken.mis").starts_with("broken.mis:2"), "{}", error("broken.mis"));
    assert!(matches!(try_export(&tree.game(), None).unwrap().to_gltf(), Err(ExportError::NoLevel(_))));
}

#[test]
fn shared_text_cannot_make_an_export_outgrow_the_memory_limit() {
    let main = r#"%text = "x"; for (%i = 0; %i < 20; %i++) %text = %text @ %text;
                  datablock ItemData(Big) {}; for (%i = 0; %i < 1000; %i++) Big.copy[%i] = %text;"#;
    let (tree, mut limits) = (Tree::new(&[("main.cs", main)]), Limits::default());
    limits.memory = Some(64 << 20);
    let mut boot = tree.game().prepare(Interpreter::builder().limits(limits), Capture::default()).unwrap();
    let error = boot.export(&ExportOptions::new(MINUTE)).unwrap_err();
    assert!(error.to_string().contains("the export does not fit in the memory limit"), "{error}");
}

#[test]
fn deep_groups_and_sets_that_hold_each_other_are_listed_once() {
    let main = "%group = new SimGroup(MissionGroup);
                for (%i = 0; %i < 3000; %i++) { %inner = new SimGroup(); %group.add(%inner); %group = %inner; }
                %group.add(new SimSet(Loop)); Loop.add(MissionGroup, RootGroup);";
    assert_eq!(names(&data(&export("t3d3", &[("main.cs", main)], None))["objects"]).len(), 3002);
}

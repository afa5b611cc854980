//! Tests of modules, assets and TAML.

use tscript::Dialect;

use crate::{Run, Tree};

/// Adds a module that prints a line when it is created and when it is destroyed.
fn add_module(tree: &Tree, id: &str, version: u32, attributes: &str, inside: &str) {
    let definition = format!(
        r#"<ModuleDefinition ModuleId="{id}" VersionId="{version}" ScriptFile="main.cs"
            CreateFunction="create" DestroyFunction="destroy" {attributes}>{inside}</ModuleDefinition>"#
    );
    let script = format!(
        r#"function {id}::create() {{ echo("+{id}{version}"); }}
           function {id}::destroy() {{ echo("-{id}{version}"); }}"#
    );
    tree.write(&format!("modules/{id}/{version}/module.taml"), definition);
    tree.write(&format!("modules/{id}/{version}/main.cs"), script);
}

fn run(tree: &Tree, dialect: Dialect, code: &str) -> Run {
    tree.write("main.cs", format!(r#"ModuleDatabase.scanModules("modules"); {code}"#));
    Run::of(&tree.game().dialect(dialect))
}

#[test]
fn dependencies_load_first_and_unload_when_no_longer_needed() {
    let tree = Tree::new(&[]);
    add_module(&tree, "Alpha", 1, r#"Group="game" Dependencies="Zed=1, Mid=*""#, "");
    add_module(&tree, "Beta", 1, r#"Group="game""#, "");
    add_module(&tree, "Off", 1, r#"Group="game" Enabled="false""#, "");
    for (id, version) in [("Mid", 1), ("Mid", 2), ("Zed", 1), ("Zed", 2)] {
        add_module(&tree, id, version, "", "");
    }
    let code = r#"ModuleDatabase.loadGroup("Game"); ModuleDatabase.loadExplicit("Zed");
        echo(getWordCount(ModuleDatabase.findModules(true)) SPC ModuleDatabase.findModule("Zed", 1).ScopeSet.getName());
        ModuleDatabase.unloadGroup("game"); echo(isObject(Alpha), isObject(Zed));"#;
    for dialect in [Dialect::T2d, Dialect::T3d3, Dialect::T3d4] {
        let expected = "+Zed1,+Mid2,+Alpha1,+Beta1,4 Zed,-Beta1,-Alpha1,-Mid2,01";
        assert_eq!(run(&tree, dialect, code).lines().join(","), expected, "{dialect}");
    }
}

#[test]
fn a_module_that_cannot_load_says_why() {
    let tree = Tree::new(&[("modules/bad/module.taml", "<ModuleDefinition\n\nModuleId>")]);
    add_module(&tree, "Hen", 1, r#"Dependencies="Egg=1""#, "");
    add_module(&tree, "Egg", 1, r#"Dependencies="Hen=1""#, "");
    add_module(&tree, "Lone", 1, r#"Dependencies="Gone=3""#, "");
    let code = "echo(ModuleDatabase.loadExplicit(Hen), ModuleDatabase.loadExplicit(Lone));";
    let run = run(&tree, Dialect::T2d, code);
    assert_eq!(run.lines(), ["00"]);
    for cause in ["Hen -> Egg -> Hen", "version 3 of the module `Gone`", "bad/module.taml`: line 3"] {
        assert!(run.warnings().contains(cause), "{}", run.warnings());
    }
}

#[test]
fn a_project_without_a_main_script_loads_its_app_core() {
    let tree = Tree::new(&[]);
    add_module(&tree, "AppCore", 1, "", "");
    add_module(&tree, "Toy", 1, "", "");
    let run = Run::of(&tree.game().dialect(Dialect::T2d));
    assert_eq!(run.lines(), ["+AppCore1"]);
}

#[test]
fn assets_are_found_and_run_their_scripts_once() {
    let tree = Tree::new(&[
        ("modules/Art/1/a/hud.asset.taml", r#"<GUIAsset AssetName="Hud" GUIFile="@assetFile=hud.gui"/>"#),
        ("modules/Art/1/a/hud.gui", r#"echo("hud");"#),
        ("modules/Art/1/b/cave.asset.taml", r#"<LevelAsset AssetName="Cave" LevelFile="cave.mis"/>"#),
    ]);
    let inside = r#"<DeclaredAssets Extension="asset.taml" Recurse="true"/><AutoloadAssets AssetType="GUIAsset"/>"#;
    add_module(&tree, "Art", 1, "", inside);
    let code = r#"ModuleDatabase.loadExplicit("Art"); AssetDatabase.acquireAsset("art:hud");
        new AssetQuery(Found);
        echo(AssetDatabase.findAssetType(Found, "LevelAsset") SPC Found.getAsset(0));
        echo(AssetDatabase.acquireAsset(Found.getAsset(0)).getLevelPath());
        ModuleDatabase.unloadExplicit("Art"); echo(AssetDatabase.isDeclaredAsset("Art:Cave"));"#;
    let expected = ["hud", "+Art1", "1 Art:Cave", "modules/Art/1/b/cave.mis", "-Art1", "0"];
    assert_eq!(run(&tree, Dialect::T3d4, code).lines(), expected);
}

#[test]
fn taml_makes_objects() {
    let taml = r#"<GuiControl Name="Panel" class="Fancy" note="a &lt; b">
        <GuiControl.Custom><Point/></GuiControl.Custom>
        <GuiSpriteCtrl Name="Icon" Image="@asset=Art:Icon"/><OwnCtrl/></GuiControl>"#;
    let main = r#"function Fancy::onAdd(%this) { echo(%this.note); }
        echo(TamlRead("./ui/panel.taml").getCount() SPC Icon.Image SPC "[" @ TamlRead("none.taml") @ "]");"#;
    let tree = Tree::new(&[("main.cs", main), ("ui/panel.taml", taml)]);
    let run = Run::of(&tree.game().dialect(Dialect::T2d));
    assert_eq!(run.lines(), ["a < b", "2 Art:Icon []"]);
    assert_eq!(run.json()["files"]["missing"][0]["path"], "none.taml");
}

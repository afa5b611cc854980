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
    let code = r#"ModuleDatabase.loadGroup("Game"); ModuleDatabase.loadExplicit("Zed", 1);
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
fn an_exact_version_replaces_the_first_choice_once() {
    let tree = Tree::new(&[]);
    for version in 1..=3 {
        add_module(&tree, "Lib", version, r#"Group="g""#, "");
    }
    add_module(&tree, "Map", 1, r#"Group="g" Dependencies="Lib=1""#, "");
    add_module(&tree, "Mix", 1, r#"Dependencies="Lib=*,Map=1,Lib=2""#, "");
    let code = "echo(ModuleDatabase.loadExplicit(Mix)); ModuleDatabase.loadGroup(g);
        echo(ModuleDatabase.loadExplicit(Lib)); ModuleDatabase.unloadGroup(g);";
    for dialect in [Dialect::T2d, Dialect::T3d4] {
        let run = run(&tree, dialect, code);
        assert_eq!(run.lines().join(" "), "0 +Lib1 +Map1 0 -Map1 -Lib1");
        for cause in ["but so is version 1", "version 3 of the module `Lib` is needed, but version 1 is loaded"] {
            assert!(run.warnings().contains(cause), "{}", run.warnings());
        }
    }
}

#[test]
fn modules_are_listed_in_the_engines_order() {
    let tree = Tree::new(&[]);
    add_module(&tree, "App", 1, r#"Dependencies="Lib=1""#, "");
    add_module(&tree, "Lib", 1, r#"Type="t" Dependencies="X=1,Y=1""#, "");
    for (id, version, attributes) in [("Lib", 2, r#"Type="t""#), ("X", 1, ""), ("Y", 1, "")] {
        add_module(&tree, id, version, attributes, "");
    }
    let code = r#"function show(%all) { foreach$ (%m in trim(%all)) %s = %s @ %m.ModuleId @ %m.VersionId; echo(%s); }
        show(ModuleDatabase.findModules(false)); show(ModuleDatabase.findModuleTypes(t, false));
        show(ModuleDatabase.findModule(Lib) SPC ModuleDatabase.findModule(Lib, 0));
        ModuleDatabase.loadExplicit(X); ModuleDatabase.loadExplicit(Y); ModuleDatabase.loadExplicit(Lib);
        ModuleDatabase.unloadExplicit(X); show(ModuleDatabase.findModules());"#;
    let expected = "Lib2X1Y1Lib1App1 Lib2Lib1 Lib1 +X1 +Y1 +Lib2 -X1 Lib2Y1";
    assert_eq!(run(&tree, Dialect::T3d4, code).lines().join(" "), expected);
}

#[test]
fn a_module_cannot_join_a_loaded_group_or_change_its_type() {
    let late = r#"<ModuleDefinition ModuleId="Late" VersionId="1" Group="g"/>"#;
    let tree = Tree::new(&[("late/a.module.taml", late)]);
    add_module(&tree, "A", 1, r#"Group="g""#, "");
    add_module(&tree, "A", 2, r#"Group="g" Type="other""#, "");
    let code = r#"ModuleDatabase.loadGroup(g);
        function scan() { ModuleDatabase.scanModules(late); echo(isObject(ModuleDatabase.findModule(Late, 1))); }
        scan(); ModuleDatabase.ignoreLoadedGroups(true); scan();"#;
    let run = run(&tree, Dialect::T3d4, code);
    assert_eq!(run.lines(), ["+A1", "0", "1"]);
    for cause in ["version 1 has another Group or Type", "its group is already loaded"] {
        assert!(run.warnings().contains(cause), "{}", run.warnings());
    }
}

#[test]
fn clearing_the_database_unloads_its_modules() {
    let tree = Tree::new(&[]);
    add_module(&tree, "A", 1, r#"Group="g""#, "");
    add_module(&tree, "B", 1, "", "");
    let code = r#"ModuleDatabase.loadExplicit(B); ModuleDatabase.loadExplicit(B); ModuleDatabase.loadGroup(g);
        ModuleDatabase.clearDatabase(); echo(ModuleDatabase.findModules(false) @ ModuleDatabase.scanModules(none));"#;
    assert_eq!(run(&tree, Dialect::T2d, code).lines(), ["+B1", "+A1", "-A1", "-B1", "0"]);
}

#[test]
fn an_asset_is_written_with_paths_from_its_folder() {
    let asset = r#"<LevelAsset AssetName="Cave" LevelFile="@assetFile=../cave.mis"/>"#;
    let tree = Tree::new(&[("modules/Art/1/b/cave.asset.taml", asset)]);
    add_module(&tree, "Art", 1, "", r#"<DeclaredAssets Extension="asset.taml" Recurse="true"/>"#);
    let code = r#"ModuleDatabase.loadExplicit("Art"); $cave = AssetDatabase.acquireAsset("Art:Cave");
        TamlWrite($cave, "copy.taml"); echo($cave.LevelFile SPC TamlRead("copy.taml").LevelFile);"#;
    assert_eq!(run(&tree, Dialect::T3d4, code).lines(), ["+Art1", "modules/Art/1/cave.mis ../cave.mis"]);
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

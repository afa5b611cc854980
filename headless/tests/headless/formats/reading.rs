//! Tests of reading TAML and XML.

use tscript::Dialect;
use tscript_headless::check_taml;

use super::{assert_warns, run};
use crate::{Run, Tree};

#[test]
fn json_has_typed_values_and_repeated_or_numbered_keys() {
    let json = r#"{"SimGroup": {"Name": "Party", "gold": 5, "luck": 0.5, "alive": true,
        "ScriptObject": {"TamlId": 1, "hp": "5"}, "ScriptObject": {}, "SimSet[2]": {"ScriptObject[0]": {"TamlRefId": 1}}}}"#;
    let code = r#"TamlRead("party.json"); echo(Party.gold SPC Party.luck SPC Party.alive SPC Party.getCount());
        echo(Party.getObject(2).getObject(0).hp);"#;
    let run = run(Dialect::T2d, &[("party.json", json)], code);
    assert_eq!((run.lines().join(","), run.warnings()), ("5 0.500000 1 3,5".into(), String::new()));
}

#[test]
fn attributes_need_no_quotes() {
    let code = r#"TamlRead("m.taml"); echo(Box.size);"#;
    assert_eq!(run(Dialect::T2d, &[("m.taml", "<ScriptObject Name=Box size=3 />")], code).lines(), ["3"]);
}

#[test]
fn arrays_are_set_by_numbered_attributes_and_by_custom_nodes() {
    let taml = r#"<Material Name="Rock" NormalMapAsset1="@asset=Cave:bump" slot0="@asset=Cave:kept">
        <Material.Stages><Stages_beginarray/><Stages_beginarray DiffuseMapAsset="@asset=Cave:moss"/></Material.Stages>
        <Material.GlowMuls><GlowMul glowMul="2"/><GlowMul glowMul="3"/></Material.GlowMuls></Material>"#;
    let code = r#"TamlRead("m.taml");
        echo(Rock.NormalMapAsset[1] SPC Rock.DiffuseMapAsset[0] @ Rock.DiffuseMapAsset[1] SPC Rock.glowMul[1] SPC Rock.slot[0]);"#;
    assert_eq!(run(Dialect::T3d4, &[("m.taml", taml)], code).lines(), ["Cave:bump Cave:moss 3 @asset=Cave:kept"]);
}

#[test]
fn what_cannot_be_created_is_named_and_the_rest_is_read() {
    let taml = r#"<SimSet Name="Taken"><ScriptObject><SimObject/></ScriptObject><SimObject TamlRefId="7"/>
        <Size>3</Size></SimSet>"#;
    let code = r#"$old = new SimObject(Taken); $set = TamlRead("a.taml"); echo($set.getCount(), isObject($old));"#;
    let run = run(Dialect::T3d4, &[("a.taml", taml)], code);
    assert_eq!(run.lines(), ["11"]);
    assert_warns(&run, &["`a.taml`: <SimObject> is left out: its parent cannot", "TamlId 7", "<Size> is left out"]);
}

/// An uncompressed file, assembled from the engines' layout.
const BINARY: &[u8] = b"\x04Taml\x02\0\0\0\0\x0cScriptObject\x03Box\0\0\0\0\0\0\0\0\
    \x01\0\0\0\x02hp\x01\0\0\x005\0\0\0\0\0\0\0\0";

#[test]
fn a_binary_file_has_the_engines_layout() {
    let (tree, writes) = (Tree::new(&[]), Tree::new(&[]));
    tree.write("main.cs", r#"echo(TamlRead("a.baml").hp); TamlWrite(Box, "b.baml", binary, false);"#);
    tree.write("a.baml", BINARY);
    assert_eq!(Run::of(&tree.game().dialect(Dialect::T2d).writes(writes.path())).lines(), ["5"]);
    assert_eq!(std::fs::read(writes.path().join("b.baml")).unwrap(), BINARY);
}

#[test]
fn a_bad_file_is_refused_with_its_place_and_cause() {
    let deep_json = r#"{"A":"#.repeat(1000);
    let deep_binary = [&BINARY[..10], &b"\x01A\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0".repeat(1000)].concat();
    let cases: [(&str, &[u8], &str); 9] = [
        ("a.json", b"{\"A\":\n{\"b\": 1,}}", "line 2: it is not valid JSON TAML: trailing comma"),
        ("a.json", b"{\"A\": {\n\n\"b\": [1, 2]}}", "line 3: it is not valid JSON TAML: an array must"),
        ("a.json", b"{\"A\": 1}", "line 1: it holds no object"),
        ("a.json", deep_json.as_bytes(), "line 1: it is not valid JSON TAML: recursion limit"),
        ("a.baml", b"<A/>", "offset 0: it does not start with the header"),
        ("a.baml", &BINARY[..30], "offset 27: it ends in the middle"),
        ("a.baml", b"\x04Taml\x02\0\0\0\x01\xff\xff", "offset 11: it cannot be decompressed"),
        ("a.baml", &deep_binary, "offset 2442: elements nest more than 128 deep"),
        ("a.taml", BINARY, "line 1: it is not XML"),
    ];
    for (path, bytes, cause) in cases {
        let tree = Tree::new(&[("main.cs", &format!(r#"echo("[" @ TamlRead("{path}") @ "]");"#))]);
        tree.write(path, bytes);
        let run = Run::of(&tree.game().dialect(Dialect::T2d));
        assert_eq!(run.lines(), ["[]"]);
        assert_warns(&run, &[&format!("cannot read `{path}`: {cause}")]);
    }
}

#[test]
fn every_truncated_binary_file_is_refused() {
    assert_eq!(check_taml(BINARY).unwrap(), "ScriptObject");
    assert!((0..BINARY.len()).all(|length| check_taml(&BINARY[..length]).is_err()));
}

#[test]
fn a_game_is_configured_by_an_xml_file_beside_its_script() {
    let setup = r#"$x = new SimXMLDocument();
        if ($x.loadFile("./setup.xml") && $x.pushFirstChildElement("Setup")) echo($x.attribute("port") SPC $x.getData());"#;
    let tree = Tree::new(&[
        ("main.cs", r#"new t2dSceneGraph(Stage); exec("net/setup.cs");"#),
        ("net/setup.cs", setup),
        ("net/setup.xml", "<Setup port=80>online</Setup>"),
    ]);
    assert_eq!(Run::of(&tree.game()).lines(), ["80 online"]);
}

#[test]
fn a_class_named_like_a_namespace_is_only_a_warning() {
    let code =
        r#"new ScriptObject(Hero) { class = Weapon; }; new Weapon(); new Hero(); TamlRead("a.taml"); echo(after);"#;
    let run = run(Dialect::T3d3, &[("a.taml", "<Weapon/>")], code);
    assert_eq!(run.lines(), ["after"]);
    assert_warns(&run, &["Weapon"]);
}

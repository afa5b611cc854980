//! Tests of writing TAML.

use tscript::Dialect;

use super::{FORMATS, assert_warns, copier, run};

const PARTY: &str = r#"new SimGroup(Party) { gold = "<5>"; Aim = 1;
    new ScriptObject(Hero) { class = "Knight"; }; new SimSet(Front); }; Front.add(Hero);"#;

#[test]
fn xml_and_json_have_the_engines_layout() {
    let code =
        format!(r#"{PARTY} TamlWrite(Party, "a.taml"); TamlWrite(Party, "a.json"); show("a.taml"); show("a.json");"#);
    let expected = r#"<SimGroup
    Name="Party"
    Aim="1"
    gold="&lt;5&gt;">
    <ScriptObject
        TamlId="1"
        Name="Hero"
        class="Knight" />
    <SimSet
        Name="Front">
        <ScriptObject
            TamlRefId="1" />
    </SimSet>
</SimGroup>
{
    "SimGroup": {
        "Name": "Party",
        "Aim": "1",
        "gold": "<5>",
        "ScriptObject[0]": {
            "TamlId": 1,
            "Name": "Hero",
            "class": "Knight"
        },
        "SimSet[1]": {
            "Name": "Front",
            "ScriptObject[0]": {
                "TamlRefId": 1
            }
        }
    }
}"#;
    assert_eq!(run(Dialect::T2d, &[], &code).lines().join("\n"), expected);
}

#[test]
fn any_text_and_any_shape_reads_back() {
    for (dialect, format) in
        [Dialect::T2d, Dialect::T3d3, Dialect::T3d4].into_iter().flat_map(|d| FORMATS.map(|f| (d, f)))
    {
        let code = format!(
            r#"{} {PARTY} Front.add(Party); $text = " a\t\"'&amp;\r\n\c1\xe9 é ]]> "; Hero.says[07] = $text;
            Hero.image = "@asset=A:b"; copy(Party);
            echo(strcmp(Hero.says[07], $text) SPC Hero.image SPC Front.isMember(Hero) @ Front.isMember(Party) SPC Party.gold);"#,
            copier(format)
        );
        assert_eq!(run(dialect, &[], &code).lines(), ["0 @asset=A:b 11 <5>"], "{dialect} {format}");
    }
}

#[test]
fn arrays_read_back() {
    for format in FORMATS {
        let code = copier(format)
            + r#"$m = copy(new Material(Rock) { DiffuseMapAsset[2] = "Cave:moss"; effectColor[1] = "1 0 0 1"; });
            echo($m.DiffuseMapAsset[0] @ $m.DiffuseMapAsset[2] SPC $m.effectColor[1]);"#;
        assert_eq!(run(Dialect::T3d4, &[], &code).lines(), ["Cave:moss 1 0 0 1"], "{format}");
        let code =
            copier(format) + "echo(copy(new GuiMessageVectorCtrl() { allowedMatches[3] = a; }).allowedMatches[3]);";
        assert_eq!(run(Dialect::T2d, &[], &code).lines(), ["a"], "{format}");
    }
}

#[test]
fn custom_nodes_are_written_back_with_their_objects() {
    let taml = r#"<Scene><Sprite TamlId="8" Name="A"><Sprite.CollisionShapes><Circle Radius="2"/>
        <Polygon><Point> 1 2 </Point></Polygon></Sprite.CollisionShapes></Sprite><Sprite TamlId="9" Name="B"/>
        <Scene.Joints><Rope><Sprite TamlRefId="8"/></Rope><Weld><Sprite TamlRefId="9"/></Weld></Scene.Joints></Scene>"#;
    let expected = r#"<Scene> <Sprite TamlId="1" Name="A"> <Sprite.CollisionShapes> <Circle Radius="2" /> <Polygon>
        <Point>1 2</Point> </Polygon> </Sprite.CollisionShapes> </Sprite>
        <Scene.Joints> <Rope> <Sprite TamlRefId="1" /> </Rope> </Scene.Joints> </Scene>"#;
    for format in FORMATS {
        let code =
            copier(format) + r#"$s = copy(TamlRead("s.taml")); B.delete(); TamlWrite($s, "t.taml"); show("t.taml");"#;
        let written = run(Dialect::T2d, &[("s.taml", taml)], &code).lines().join(" ");
        assert!(written.split_whitespace().eq(expected.split_whitespace()), "{format}: {written}");
    }
}

#[test]
fn collision_shapes_are_created_and_a_scripts_own_are_reported_as_unwritten() {
    let taml = "<Sprite><Sprite.CollisionShapes><Circle Radius='1'/><Edge/></Sprite.CollisionShapes></Sprite>";
    let code = copier("xml") + r#"$s = copy(TamlRead("s.taml")); echo($s.getCollisionShapeCount());"#;
    let unchanged = run(Dialect::T2d, &[("s.taml", taml)], &code);
    assert_eq!((unchanged.lines().join(""), unchanged.warnings()), ("2".into(), String::new()));
    let changed = run(Dialect::T2d, &[("s.taml", taml)], &(code + "$s.createCircleCollisionShape(2); copy($s);"));
    assert_warns(&changed, &["does not show the collision shapes"]);
}

#[test]
fn a_taml_object_has_options() {
    let code = r#"$t = new Taml(); $set = new SimSet(); $set.add(new SimObject());
        $t.setJSONStrict(false); $t.write($set, "a.json"); show("a.json");
        $t.setAutoFormatBinaryExtension("sav"); $t.write($set, "a.SAV"); echo(TamlRead("a.sav", binary).getCount());
        $t.setAutoFormat(false); $t.setFormat("JSON"); $t.setFormat("yaml"); $t.setWriteDefaults(true);
        $t.write($set, "a.taml"); echo($t.getFormat() SPC $t.read("a.taml").getCount()); show("a.taml");"#;
    let run = run(Dialect::T2d, &[], code);
    let lines: Vec<_> = run.lines().iter().map(|line| line.trim().to_owned()).collect();
    assert_eq!(lines[..7], ["{", r#""SimSet": {"#, r#""SimObject": {}"#, "}", "}", "1", "json 1"]);
    assert!(lines.iter().any(|line| line.starts_with(r#""canSaveDynamicFields": "true""#)), "{lines:?}");
    assert_warns(&run, &["`yaml` is no TAML format"]);
}

#[test]
fn torque_3d_writes_xml_whatever_the_extension() {
    let run = run(Dialect::T3d4, &[], r#"TamlWrite(new ScriptObject(), "a.json"); show("a.json");"#);
    assert_eq!((run.lines().join(""), run.warnings()), ("<ScriptObject />".into(), String::new()));
}

#[test]
fn a_write_that_fails_says_why_and_keeps_the_old_file() {
    for (setup, cause) in [
        ("$o = 0;", "there is no such object"),
        (r#"$o.a["b c"] = 1;"#, "`ab c` cannot be a name in XML"),
        (r#"$o.a = strrepeat("a", 17000000);"#, "it is larger than 16 MB"),
        (
            "for ($i = 0; $i < 5000; $i++) { $s = new SimSet(); $s.add($o); $o = $s; }",
            "objects nest more than 126 deep",
        ),
    ] {
        let code = format!(r#"$o = new ScriptObject(); {setup} echo(TamlWrite($o, "a.taml")); show("a.taml");"#);
        let run = run(Dialect::T2d, &[("a.taml", "old")], &code);
        assert_eq!(run.lines(), ["0", "old"]);
        assert_warns(&run, &[&format!("cannot write `a.taml`: {cause}")]);
    }
}

#[test]
fn the_deepest_tree_that_is_written_reads_back() {
    for format in FORMATS {
        let code = copier(format)
            + "$o = new SimGroup(Last); for ($i = 1; $i < 126; $i++) { $g = new SimGroup(); $g.add($o); $o = $g; }
            copy($o); echo(isObject(Last));";
        assert_eq!(run(Dialect::T2d, &[], &code).lines(), ["1"], "{format}");
    }
}

//! Tests of the map of scripts and the maps of levels.

use serde_json::json;

use super::column;
use crate::{Run, Tree};

fn page_of(files: &[(&str, &str)]) -> String {
    let tree = Tree::new(files);
    tree.write("main.cs", "");
    Run::of(&tree.game()).boot.report().to_html()
}

/// Returns the element that draws the object with this title.
fn mark<'p>(page: &'p str, title: &str) -> &'p str {
    page.lines().find(|line| line.contains(&format!("<title>{title}"))).unwrap_or_else(|| panic!("no {title}"))
}

fn center(page: &str, title: &str) -> (i32, i32) {
    let number = |name| mark(page, title).split(name).nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
    (number("cx=\""), number("cy=\""))
}

fn placed(class: &str, name: &str, position: &str) -> String {
    format!("new {class}({name}) {{ position = \"{position}\"; }};\n")
}

#[test]
fn each_script_is_matched_to_the_call_that_runs_it() {
    let main = "exec(\"./a.cs\");\n%mod = game; exec(%mod @ \"/start.cs\");\n%path = \"far.cs\"; exec(%path);\n\
        exec(findFirstFile(\"*/materials.cs\"));";
    let files = [
        ("main.cs", main),
        ("a.cs", ""),
        ("game/start.cs", ""),
        ("far.cs", ""),
        ("art/materials.cs", ""),
        ("idle/one.cs", "exec(\"./TWO.cs\"); exec(\"a.cs\");"),
        ("idle/two.cs", "exec(\"./one.cs\");"),
    ];
    let run = Run::of(&Tree::new(&files).game());
    let site = |file, line| json!({"file": file, "line": line});
    let expected = json!([
        {"script": "main.cs", "site": null, "ran": true, "literal": false},
        {"script": "a.cs", "site": site("main.cs", 1), "ran": true, "literal": true},
        {"script": "game/start.cs", "site": site("main.cs", 2), "ran": true, "literal": false},
        {"script": "far.cs", "site": site("main.cs", 3), "ran": true, "literal": false},
        {"script": "art/materials.cs", "site": site("main.cs", 4), "ran": true, "literal": false},
        {"script": "idle/two.cs", "site": site("idle/one.cs", 1), "ran": false, "literal": true},
        {"script": "a.cs", "site": site("idle/one.cs", 1), "ran": false, "literal": true},
        {"script": "idle/one.cs", "site": site("idle/two.cs", 1), "ran": false, "literal": true},
    ]);
    assert_eq!(run.json()["execs"], expected);
    let page = run.boot.report().to_html();
    for (path, _) in files {
        assert_eq!(page.matches(&format!("title=\"{path}")).count(), 1, "{path}");
    }
    assert!(page.contains("unreached\" title=\"idle/two.cs, from idle/one.cs:1"));
}

#[test]
fn a_long_chain_of_scripts_is_drawn_whole() {
    let tree = Tree::new(&[("main.cs", "")]);
    (0..300).for_each(|number| _ = tree.write(&format!("s{number}.cs"), format!("exec(\"s{}.cs\");", number + 1)));
    assert_eq!(Run::of(&tree.game()).boot.report().to_html().matches("item unreached").count(), 300);
}

#[test]
fn north_is_up_and_an_outlier_is_on_the_edge() {
    let objects = [("A", "0 0 0"), ("B", "100 0 9"), ("C", "0 50 0"), ("D", "50 25 0"), ("Lost", "90000 25 0")];
    let level: String = objects.map(|(name, at)| placed("TSStatic", name, at)).concat();
    let page = page_of(&[("levels/a.mis", &(level + &placed("Sky", "Above", "-200 25 0")))]);
    let centers = ["A", "B", "C"].map(|name| center(&page, &format!("TSStatic {name}")));
    assert_eq!(centers, [(36, 357), (564, 357), (36, 93)]);
    assert_eq!((center(&page, "TSStatic Lost at 90000 25"), center(&page, "Sky Above")), ((593, 225), (7, 225)));
    assert!(mark(&page, "TSStatic Lost").contains(" far\"") && !mark(&page, "TSStatic D").contains(" far\""));
    // 20 m of the 100 m between A and B.
    assert!(page.contains("v6h106v-6") && page.contains(">20 m</text>") && page.contains("</i>TSStatic 5</span>"));
}

#[test]
fn flat_scenes_have_their_own_axes_and_sizes() {
    let builder = r#"%level = new t2dSceneGraph() { new t2dStaticSprite(Back) { size = "100 50"; imageMap = "Grass"; };
        new t2dStaticSprite(Low) { Position = "0 20"; size = "20 10"; Rotation = "90"; }; };"#;
    let scene = r#"<Scene><Sprite Name="Floor" Size="100 50"/><Sprite Name="High" Position="0 20"/></Scene>"#;
    let page = page_of(&[("a.t2d", builder), ("b.scene.taml", scene), ("c.gui.taml", "<GuiControl/>")]);
    assert!(mark(&page, "t2dStaticSprite Back, Grass at 0 0").contains("564,344 36,344 36,80 564,80"));
    assert!(mark(&page, "t2dStaticSprite Low at 0 20").contains("274,370 274,265 326,265 326,370"));
    assert_eq!(center(&page, "Sprite High at 0 20"), (300, 119));
    assert_eq!(page.matches("<figure").count(), 2);
    assert!(page.contains("class\">t2dStaticSprite</code>"), "the classes of a level that did not load are work too");
}

#[test]
fn every_level_is_listed_and_a_faulty_one_says_so() {
    let odd = placed("Item", "\"<b>\"", "1 1 1") + &placed("Item", "", "nan 1e99") + "new Item() { position = ; };";
    let tree = Tree::new(&[("main.cs", "exec(\"z.mis\");"), ("a.MIS", &odd), ("empty.mis", ""), ("z.mis", "echo();")]);
    let run = Run::of(&tree.game());
    assert_eq!(column(&run.json()["levels"], "file"), ["z.mis", "a.MIS", "empty.mis"]);
    let page = run.boot.report().to_html();
    assert_eq!(center(&page, "Item &lt;b&gt; at 1 1"), (300, 225));
    assert!(page.contains("A syntax error on line 3 may hide objects") && !page.contains("NaN"));
    assert!(page.contains("Not drawn: 2 objects whose position"));
}

#[test]
fn a_crowded_level_is_thinned_but_keeps_what_is_rare() {
    let trees = (0..3000).map(|number| placed("TSStatic", "", &format!("{} {} 0", number % 60, number / 60)));
    let page = page_of(&[("a.mis", &(trees.collect::<String>() + &placed("Item", "Flag", "30 25 0")))]);
    assert_eq!(page.matches("<circle").count(), 2000);
    assert!(
        page.contains("<title>Item Flag") && page.contains("2000 of them are drawn") && page.contains("TSStatic 3000")
    );
}

//! Tests that what the editor is shown can be given back to the adapter.

use serde_json::{Value as Json, json};

use super::Editor;

const ODD_NAMES: &str = r#"$cell[-1] = 1; $score["Big Bob"] = "caf\xe9"; $score["caf\xe9"] = "007"; $at[1.5, "a:"] = "\c2x";
$q["\"\\"] = 5; $Pref::key["a b"] = 6;
%o = new ScriptObject(Odd) { slot[-1] = 7; slot["caf\xe9"] = 8; slot["[1]"] = 9; e5 = 10; };
%o.setFieldValue("default", 11); %o.setFieldValue("1st", 12); %o.setFieldValue("class-1", 13);
%list[-2] = 14; %list["caf\xe9"] = "1.50";
echo($score["Big Bob"] $= "caf\xe9", $score["caf\xe9"], %o.slot["caf\xe9"], %o.slot["[1]"], %list["caf\xe9"]);
"#;

fn stopped_at_odd_names(dialect: &str) -> (Editor, [Json; 4]) {
    let mut editor = Editor::new(&[("main.cs", ODD_NAMES)]);
    editor.set_breakpoints("main.cs", json!([{"line": 6}]));
    editor.launch(json!({"dialect": dialect}));
    editor.stop();
    let [locals, globals] = [0, 1].map(|index| editor.scope(1, index));
    let (object, group) = (editor.child(&locals, "%o"), editor.child(&globals, "$Pref::"));
    (editor, [locals, globals, object, group])
}

#[test]
fn the_name_and_the_value_of_each_variable_evaluate_to_it() {
    for dialect in ["tge", "t2d", "t3d3"] {
        let (mut editor, parents) = stopped_at_odd_names(dialect);
        let mut values = Vec::new();
        for parent in parents {
            let all = editor.ask("variables", json!({"variablesReference": parent["variablesReference"]}));
            for variable in all["variables"].as_array().unwrap().iter().filter(|found| found["variablesReference"] == 0)
            {
                let [name, value] = ["evaluateName", "value"].map(|key| variable[key].as_str().unwrap());
                assert_eq!(editor.evaluate(1, name), value, "{name} in {dialect}");
                assert_eq!(editor.evaluate(1, &format!("{name} $= {value}")), "1", "{name} in {dialect}");
                values.push(value.to_owned());
            }
        }
        for value in [r#""caf\xE9""#, r#""\c2x""#, r#""1.50""#, "5", "6", "7", "8", "9", "10", "11", "12", "13", "14"] {
            assert!(values.iter().any(|shown| shown == value), "{value} in {dialect}: {values:?}");
        }
        assert!(editor.evaluate(1, "1 / 3").as_str().unwrap().starts_with("0.333333"));
        editor.disconnect();
    }
}

#[test]
fn a_variable_of_any_name_can_be_set() {
    let (mut editor, [locals, globals, object, _]) = stopped_at_odd_names("t3d3");
    let shown = editor.child(&globals, "$scoreBig Bob")["value"].clone();
    assert_eq!(editor.set(&globals, "$scoreBig Bob", shown.as_str().unwrap()), shown);
    for (parent, name, value) in [
        (&globals, r"$scorecaf\xE9", "2"),
        (&object, r"slotcaf\xE9", "3"),
        (&object, "slot[1]", "4"),
        (&locals, r"%listcaf\xE9", "5"),
    ] {
        assert_eq!(editor.set(parent, name, value), value);
    }
    assert_eq!(editor.finish().1, "12345\n");
}

#[test]
fn a_completion_starts_where_its_editor_counts() {
    for (capabilities, column, start) in [
        (json!({}), 14, 13),
        (json!({"columnsStartAt1": false}), 13, 12),
        (json!({"clientID": "vscode"}), 14, 12),
        (json!({"clientID": "neovim"}), 15, 13),
    ] {
        let mut editor = Editor::with_capabilities(&[("main.cs", "%obj = 1;\necho(1);")], capabilities);
        editor.set_breakpoints("main.cs", json!([{"line": 2}]));
        editor.launch(json!({}));
        editor.stop();
        let request = json!({"frameId": 1, "text": "1\necho(\"é\", %ob", "line": 2, "column": column});
        assert_eq!(
            editor.ask("completions", request)["targets"],
            json!([{"label": "%obj", "start": start, "length": 3}])
        );
        editor.disconnect();
    }
}

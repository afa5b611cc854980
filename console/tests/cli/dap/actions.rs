//! Tests of logpoints and hit counts.

use serde_json::json;

use super::Editor;

const COUNTING: &str = "function count(%n)
{
   $sum += %n;
}
for (%i = 1; %i <= 9; %i++)
   count(%i);
echo($sum);
";

fn counting() -> Editor {
    Editor::new(&[("main.cs", COUNTING)])
}

#[test]
fn a_logpoint_prints_and_never_stops() {
    let mut editor = counting();
    let each =
        json!({"line": 3, "logMessage": "{{n}} is {%n} of {$sum + 0}", "condition": "%n > 2", "hitCondition": "%3"});
    let faulty = json!({"line": 7, "logMessage": "{1 +} {ecoh()}then {\"caf\\xE9}\"}"});
    editor.set_breakpoints("main.cs", json!([each, faulty]));
    editor.launch(json!({}));
    let (_, output) = editor.end();
    let lines: Vec<_> = output.lines().collect();
    assert_eq!(lines[..2], ["{n} is 5 of 10", "{n} is 8 of 28"]);
    assert!(lines[2].starts_with("warning: ") && lines[2].contains("`ecoh`"), "{output}");
    assert!(lines[3].starts_with("<error in `1 +`: ") && lines[3].ends_with("> then café}"), "{output}");
    assert_eq!(lines[4..], ["45"]);
}

#[test]
fn a_step_passes_a_logpoint_and_ends_on_one() {
    let mut editor = counting();
    let logs = |line| json!({"line": line, "logMessage": format!("line {line}")});
    editor.set_breakpoints("main.cs", json!([logs(3), logs(5), {"line": 6, "hitCondition": "1"}, logs(6)]));
    editor.launch(json!({}));
    assert_eq!(editor.stop(), "breakpoint: top level:6");
    assert_eq!(editor.step("next"), "step: top level:5");
    editor.set_breakpoints("main.cs", json!([]));
    assert_eq!(editor.finish().1, "line 5\nline 6\nline 3\nline 5\n45\n");
}

#[test]
fn hits_are_counted_while_the_condition_holds() {
    let mut editor = counting();
    let on_function = json!({"name": "count", "condition": "%n % 2", "hitCondition": ">3"});
    editor.ask("setFunctionBreakpoints", json!({"breakpoints": [on_function]}));
    editor.set_breakpoints("main.cs", json!([{"line": 2, "hitCondition": "%4"}]));
    editor.launch(json!({}));
    for (reason, count) in
        [("breakpoint", "4"), ("function breakpoint", "7"), ("breakpoint", "8"), ("function breakpoint", "9")]
    {
        assert_eq!(editor.event("stopped")["reason"], reason);
        assert_eq!(editor.evaluate(1, "%n"), count);
        // The first breakpoint is unchanged, though it has moved, and keeps its count.
        editor.set_breakpoints("main.cs", json!([{"line": 3, "hitCondition": "%4"}, {"line": 7, "hitCondition": "2"}]));
        editor.ask("continue", json!({"threadId": 1}));
    }
    assert_eq!(editor.end().1, "45\n");
}

#[test]
fn a_bad_count_or_message_is_reported_on_its_breakpoint() {
    let mut editor = counting();
    let wanted = json!([
        {"line": 3, "hitCondition": "often"},
        {"line": 3, "hitCondition": "%0"},
        {"line": 3, "logMessage": "{%n"},
        {"line": 7, "hitCondition": " ", "logMessage": ""},
    ]);
    let set = editor.set_breakpoints("main.cs", wanted);
    for (index, cause) in
        ["in the hit count: expected", "`%0` never holds", "in the log message: a `{`"].iter().enumerate()
    {
        assert!(set[index]["verified"] == false && set[index]["message"].as_str().unwrap().contains(cause), "{set}");
    }
    let set = editor.ask("setFunctionBreakpoints", json!({"breakpoints": [{"name": "count", "hitCondition": "-1"}]}));
    assert_eq!(set["breakpoints"][0]["verified"], false);
    editor.launch(json!({}));
    assert_eq!(editor.stop(), "breakpoint: top level:7");
    editor.disconnect();
}

#[test]
fn pause_ends_a_log_message_that_does_not_return() {
    let mut editor = Editor::new(&[("main.cs", "function spin() { echo(1); while (true) {} }\necho(2);\necho(3);")]);
    editor.set_breakpoints("main.cs", json!([{"line": 2, "logMessage": "{spin()}"}, {"line": 3}]));
    editor.launch(json!({}));
    editor.event("output");
    editor.ask("pause", json!({"threadId": 1}));
    assert_eq!(editor.event("output")["output"], "<error in `spin()`: the script was interrupted>\n");
    assert_eq!(editor.finish().1, "2\n3\n");
}

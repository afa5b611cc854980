//! Tests that ten times the work costs about ten times the steps. Steps stand for time because all work is charged,
//! which the tests of `headless/src/charges` check.

use tscript::{Dialect, Limits};

use crate::{Game, numbered};

#[track_caller]
fn assert_linear(script: impl Fn(usize) -> String) {
    let [small, large] = [500, 5000].map(|count| {
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.run(script(count)).unwrap();
        game.vm.steps()
    });
    assert!(large < 14 * small, "{small} steps grew to {large} in {}", script(1));
}

/// Checks a script that runs `setup`, and then each of `loops` for `%i` from 0 up to `%n`.
#[track_caller]
fn assert_loops_linear(setup: &str, loops: &[&str]) {
    let loops: String = loops.iter().map(|body| format!("for (%i = 0; %i < %n; %i++) {{ {body} }}")).collect();
    assert_linear(|count| format!("function run(%n) {{ {setup} {loops} }} run({count});"));
}

#[test]
fn words_in_any_order() {
    for read in [
        "%x = getWord(%s, %n - 1 - %i);",
        "%x = getWord(%s, %i) @ getWord(%t, %i);",
        "%x = getWord(%s, %i * 1021 % %n);",
        "%x = getField(%t, %n - 1 - %i) @ getFieldCount(%t);",
        "%x = %s.y;",
        "%s = %s SPC a; %x = getWordCount(%s);",
    ] {
        assert_loops_linear(r#"%s = strrepeat("word ", %n); %t = strrepeat("item\t", %n);"#, &[read]);
    }
}

#[test]
fn members_in_any_order() {
    for change in [
        "%x = %s.getObject(%i * 1021 % (%n - 1));",
        "%x = %s.getObjectIndex(%s.getObject(%i % (%n - 1)));",
        "%s.bringToFront(%s.getObject(%n / 2));",
        "if (%s.getCount()) %s.remove(%s.getObject(%s.getCount() / 2));",
        "%x = %s-->absent;",
        "%s.reorderChild(%s.getObject(%i * 1021 % (%n - 1)), %s.getObject(%i * 7 % (%n - 1)));",
    ] {
        let fill = "%s.add(new SimObject()); if (%i == %n - 1) %s.remove(%s.getObject(5));";
        assert_loops_linear("%s = new SimSet();", &[fill, change]);
    }
}

#[test]
fn sparse_fields_by_position() {
    assert_loops_linear("%o = new ScriptObject();", &["%o.a[%i * 13 + 20000] = 1;", "%x = %o.getDynamicField(%i);"]);
}

#[test]
fn fields_by_position_while_they_change() {
    let loops =
        ["%o.a[%i] = 1; %x = %o.getDynamicField(%i);", r#"%o.a[%i * 1021 % %n] = ""; %x = %o.getDynamicField(0);"#];
    assert_loops_linear("%o = new ScriptObject();", &loops);
}

#[test]
fn cancelling_the_events_of_each_object() {
    assert_loops_linear("", &["$o[%i] = new ScriptObject(); $o[%i].schedule(1000, getId);", "cancelAll($o[%i]);"]);
}

#[test]
fn cancelling_the_events_of_an_object_that_has_none() {
    assert_loops_linear("%o = new ScriptObject();", &["schedule(100000, 0, f);", "cancelAll(%o);"]);
}

#[test]
fn clones_of_a_named_object() {
    assert_loops_linear("%o = new ScriptObject(Tree);", &["%o.clone();"]);
}

#[test]
fn posting_after_subscribers_have_been_deleted() {
    let round = "%o = new ScriptObject(); %m.subscribe(%o, e, getId); %m.postEvent(e); %o.delete();";
    assert_loops_linear("%m = new EventManager(); %m.registerEvent(e);", &[round]);
}

#[test]
fn warnings_about_missing_objects_among_many() {
    assert_linear(|count| {
        numbered(count, "new ScriptObject(Brick_#);", "\n") + &numbered(count, "Other_#.go();", "\n")
    });
}

#[test]
fn appending_to_a_variable_of_the_console() {
    let [small, large] = [500, 5000].map(|count| {
        let mut vm = Game::new(Dialect::default(), Limits::default()).vm;
        let script = format!("for (%i = 0; %i < {count}; %i++) %s = %s SPC strupr(abcdefghi); return strlen(%s);");
        assert_eq!(vm.eval(script).unwrap().as_i32(), 10 * count);
        vm.steps()
    });
    assert!(large < 14 * small, "{small} steps grew to {large}");
}

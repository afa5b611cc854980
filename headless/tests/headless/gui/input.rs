//! Tests of action maps. Their expectations were read from the engines' source.

use super::{assert_warns, printed};

const MAP: &str = r#"
    function one(%value) { echo("one " @ %value); }
    function two(%value) { echo("two " @ %value); }
    new ActionMap(Map);
    Map.push();
"#;

fn with_map(engine: &str, script: &str) -> String {
    printed(engine, &format!("{MAP}{script}"))
}

#[test]
fn axes_are_scaled_and_inverted_and_only_sticks_have_dead_zones() {
    let script = r#"
        Map.bind(mouse, xaxis, SDI, "-0.5 0.5", 2, one);
        Map.bind(joystick1, xaxis, D, "-0.5 0.5", two);
        Test::press(mouse0, xaxis, 0.125);
        Test::press(joystick1, xaxis, 0.25);
        Test::press(joystick1, xaxis, -0.75);
        echo(Test::press(joystick0, xaxis, 1));
        echo(Map.getScale(mouse, xaxis) SPC Map.isInverted(mouse, xaxis) SPC Map.getDeadZone(mouse, xaxis));
    "#;
    assert_eq!(with_map("t3d3", script), "one -0.25|two 0|two -0.5|0|2 1 -0.5 0.5");
    assert_eq!(with_map("tge14", script), "one -0.25|two 0|two -0.833333|0|2 1 -0.5 0.5");
}

#[test]
fn older_engines_drop_modifiers_in_each_map_and_report_one_binding() {
    let script = r#"
        Map.bind(keyboard, "shift w", one);
        Map.bind(mouse, button1, one);
        Map.bind(keyboard, tilde, one);
        new ActionMap(Top);
        Top.bind(keyboard, w, two);
        Top.push();
        Test::press(keyboard, "shift w", true);
        echo(strreplace(Map.getBinding(ONE), "\t", ","));
    "#;
    assert_eq!(with_map("t3d4", script), "one 1|keyboard,shift w,keyboard,grave,mouse0,button1");
    assert_eq!(with_map("tge", script), "two 1|keyboard,shift w");
}

#[test]
fn anykey_takes_letters_that_no_earlier_binding_has() {
    let script = r#"
        Map.bind(keyboard, a, one);
        Map.bind(keyboard, anykey, two);
        Map.bind(keyboard, b, one);
        foreach$ (%key in "a b f3 space")
            echo(Test::press(keyboard, %key, 1));
    "#;
    assert_eq!(with_map("t3d3", script), "one 1|1|two 1|1|two 1|1|0");
}

#[test]
fn each_object_has_its_own_binding_of_a_key() {
    let script = r#"
        function SimObject::honk(%this, %value) { echo(%this.getName()); }
        Map.bindObj(keyboard, h, honk, new ScriptObject(Car));
        Map.bindObj(keyboard, h, honk, new ScriptObject(Bus));
        Test::press(keyboard, h, 1);
        Map.unbindObj(keyboard, h, Car);
        Test::press(keyboard, h, 1);
    "#;
    assert_eq!(with_map("t2d", script), "Car|Bus");
}

#[test]
fn a_saved_map_reads_back() {
    let script = r#"
        Map.bind(gamepad, thumblx, DSR, "-0.1 0.2", 3, one);
        Map.bindCmd(keyboard, "alt-ctrl \\", "echo(\"a\\tb\");", "");
        Map.bind(keyboard, q, "x); quit(");
        Map.bind(keyboard, r, "while");
        Map.save("./keys.cs");
        GlobalActionMap.bind(keyboard, enter, two);
        GlobalActionMap.save("./keys.cs", true);
        Map.unbind(keyboard, q);
        exec("./keys.cs");
        Map.save();
        GlobalActionMap.save();
    "#;
    let expected = [
        r#"Map.bind(gamepad0, "thumblx", SRD, "-0.1 0.2", 3, one);"#,
        r#"Map.bindCmd(keyboard, "ctrl-alt backslash", "echo(\"a\\tb\");", "");"#,
        r#"Map.bind(keyboard, "q", "x); quit(");"#,
        r#"Map.bind(keyboard, "r", "while");"#,
        r#"GlobalActionMap.bind(keyboard, "return", two);"#,
    ];
    assert_eq!(with_map("t3d3", script), expected.join("|"));
}

#[test]
fn a_saved_map_loads_if_its_function_is_named_like_a_field_type() {
    let script = r#"
        Map.bind(keyboard, a, "TypeString");
        Map.save("./keys.cs");
        Map.delete();
        exec("./keys.cs");
        Map.save();
    "#;
    assert_eq!(with_map("t3d3", script), r#"Map.bind(keyboard, "a", "TypeString");"#);
}

#[test]
fn a_context_binding_tells_a_tap_from_a_hold() {
    let script = r#"
        function key(%down) { Test::press(keyboard, e, %down); }
        Map.bindContext(keyboard, e, one, two, 100);
        key(1);
        schedule(50, 0, key, 0);
        schedule(200, 0, key, 1);
        schedule(360, 0, key, 0);
    "#;
    assert_eq!(with_map("t3d4", script), "two 1|one 1|one 1");
}

#[test]
fn bad_input_is_named() {
    let script = r#"
        package Inactive { function undefined() {} };
        GlobalActionMap.bind(keyboard, a, S, one);
        GlobalActionMap.bindCmd(mouse, xaxis, "", "");
        Test::press(trumpet, a, 1);
        Test::press(keyboard, "ctrl f25", 1);
        Test::press(keyboard, a);
        GlobalActionMap.bind(keyboard, a, undefined);
        Test::press(keyboard, a, 1);
        GlobalActionMap.bindCmd(keyboard, b, "1 +", "");
        Test::press(keyboard, b, 1);
    "#;
    let parts =
        ["a scale for `S`", "is an axis", "device `trumpet`", "`ctrl f25`", "takes a device", "undefined", "expected"];
    assert_warns("t3d3", script, &parts);
}

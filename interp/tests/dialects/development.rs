//! Torque3D 4 and its development branch. The expected values were read from the engine's source, except that those of
//! swizzles follow the description of the change that added them.

use crate::{PUT, check};

#[test]
fn a_missing_argument_takes_its_default() {
    let script = r#"function area(%w = 2, %h? = $height, %unit?) { return %w * %h @ %unit; }
        $height = 3; echo(area(5)); echo(area()); echo(area(5, "")); $height = 4; echo(area(1)); echo(area(1, 1, m));"#;
    check("t3d4-dev t3d4 tge", script, "15|6|0|4|1m");
}

#[test]
fn a_default_is_evaluated_only_if_it_is_needed() {
    let script = r#"function next() { return $count++; }
        function Box::label(%this, %text = "box" @ next()) { return %text; }
        new ScriptObject(Box); echo(Box.label(given) SPC Box.label() SPC Box.call(label));"#;
    check("t3d4-dev", script, "given box1 box2");
}

#[test]
fn if_takes_most_text_as_true() {
    let script = r#"function show(%text) { if (%text) return 1; return 0; }
        foreach$ (%text in "Captain 0.00 true 2 0 0.0 0.0f NULL false") $all = $all @ show(%text);
        echo($all SPC show("") SPC show(1 - 1) SPC show(VectorScale("1 1 1", 0)));"#;
    check("t3d4-dev", script, "111100000 0 0 1");
    check("t3d4", script, "000100000 0 0 0");
}

#[test]
fn other_conditions_still_read_a_number() {
    let script = r#"$text = "Captain"; while ($text) { echo(loop); break; } echo($text ? 1 : 0, !$text, $text && 1);"#;
    check("t3d4-dev", script, "010");
}

#[test]
fn a_boolean_argument_or_field_takes_most_text_as_true() {
    let script = "$o = new SimObject() { hidden = yes; }; $o.setLocked(on); echo($o.hidden, $o.locked);";
    check("t3d4-dev", script, "11");
    check("t3d4", script, "00");
}

#[test]
fn a_conditional_has_the_type_of_both_its_branches() {
    let script = "function f(%c) { %x = %c ? 1 / %c : 0.5; %y = %c ? 2 : word; return %x * 3 - 1 SPC %y; } echo(f(3));";
    check("t3d4-dev", script, "0 2");
    check("t3d4", script, "2.98023224e-08 2");
}

#[test]
fn a_swizzle_selects_several_words() {
    let script = r#"$spot = "4 5 6"; echo($spot.xy); echo($spot.ZYX); echo(VectorAdd($spot, "1 1 1").bg); echo($spot.v);
        $object = new ScriptObject() { xy = own; }; echo($object.xy, $missing.xy, Missing.xy, $spot.xq);"#;
    check("t3d4-dev", script, "4 5|6 5 4|7 6|5|own");
    check("t3d4", script, "||||own");
}

#[test]
fn the_extension_of_scripts_is_known_and_tried() {
    let script = format!(
        r#"{PUT} put("rules/score.tscript", "//"); put("rules/a.b.tscript", "//");
        echo($TorqueScriptFileExtension, isFile("rules/score"), isFile("rules/a.b"), isFile("rules"));"#
    );
    check("t3d4 t3d4-dev", &script, "tscript100");
    check("t3d3", &script, "000");
}

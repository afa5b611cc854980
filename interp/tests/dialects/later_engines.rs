//! The engines after TGE 1.0. The expected values follow from the rules that their recorded cases show, and for `tgb`
//! from the source of Torque2D 2.0 and the files of its games.

use tscript::Mode;

use crate::{PUT, check, run};

#[test]
fn blockland_keeps_all_32_bits_of_a_word_that_passes_through_text() {
    let script = r#"function rotate(%word, %by) { return (%word >> %by) | (%word << (32 - %by)); }
        $word = 0x6A09E667; for ($i = 0; $i < 40; $i++) $word = rotate($word, 4); echo($word);"#;
    check("blockland tge14", script, "1779033703");
    assert_ne!(run("tge", Mode::Tiered, script).stdout(), "1779033703\n");
}

#[test]
fn a_loop_in_mbg_continues_while_its_limit_is_nan() {
    let nan = "function f() { %zero = 0; %nan = %zero / %zero;
        for (%i = 0; %i < %nan; %i++) if (%i > 99) break;
        for (%j = 0; %j <= %nan; %j++) if (%j > 49) break;
        for (%k = 0; %k > %nan; %k++) if (%k > 9) break;
        echo(%i SPC %j SPC %k); } f();";
    check("mbg", nan, "100 50 0");
    check("blockland", nan, "0 0 0");
}

#[test]
fn blockland_ignores_a_definition_only_of_a_function_that_it_has() {
    let script = "function strlen() { return mine; } function mSaturate() { return mine; }
        function Crate::getName() { return mine; } new ScriptObject(Crate);
        package Patch { function strupr() { return mine; } }; activatePackage(Patch);
        echo(strlen(ab) SPC mSaturate(2) SPC Crate.getName() SPC strupr(a));";
    check("blockland", script, "2 mine mine mine");
    let warnings = run("blockland", Mode::Tiered, script).diagnostics();
    assert!(matches!(&warnings[..], [only] if only.to_string().contains("`strlen` is built into")), "{warnings:?}");
}

#[test]
fn blockland_runs_the_mission_only_of_a_map() {
    let script = format!(
        r#"{PUT} put("Add-Ons/Map_Slate/a.mis", "//"); put("Add-Ons/Tool/a.mis", "//");
        echo(exec("Add-Ons/Map_Slate/a.mis"), exec("Add-Ons/Tool/a.mis"));"#
    );
    check("blockland", &script, "10");
    check("tge14", &script, "11");
}

#[test]
fn blockland_strips_line_breaks_with_other_markup() {
    let script = r#"echo(StripMLControlChars("a<br>b<spush>c"));"#;
    check("blockland", script, "abc");
    check("tge14", script, "a<br>bc");
}

#[test]
fn tgb_has_radians_six_digits_and_no_name_field() {
    let script = r#"function fade(%to) { return %to; }
        $pack = new ScriptObject() { Class = "Tiles"; Name = "Tiles"; };
        echo(mSin(mDegToRad(90)) SPC mAtan(1, 0) SPC fade(0.7) SPC $pack.Name, "/", $pack.getName());"#;
    check("tgb", script, "1 1.5708 0.7 Tiles/");
}

/// This one is read from the source of Torque2D 4.
#[test]
fn torque2d_also_selects_words_by_size_and_by_number_and_counts_them() {
    let script = r#"$v = "a b c d e"; $v._1 = "B"; $v.width = "A";
        echo($v._4 @ "," @ $v.height @ "," @ $v.x @ "," @ $v.count @ "," @ $v._9);"#;
    check("t2d", script, "e,B,A,5,");
    check("t3d3 t3d4", script, ",,a,,");
}

/// Both are inferred: the first from games, and the second from the default of TinyXML-2.
#[test]
fn a_renamed_object_of_tgb_keeps_its_methods_and_torque3d_4_keeps_the_spaces_of_xml() {
    let script = r#"function Stack::size() { return 3; } $s = new ScriptObject(Stack); $s.setName("");
        echo($s.isMethod(size));"#;
    check("tgb", script, "1");
    check("t2d", script, "0");
    let script =
        r#"$d = new SimXMLDocument(); $d.parse("<a> b  c </a>"); $d.pushChildElement(0); echo($d.getText() @ "|");"#;
    check("t3d3", script, "b c|");
    check("t3d4", script, " b  c |");
}

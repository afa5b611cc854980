//! The neighbours of recorded cases. The expected values were printed by the consoles of the engines, built from the
//! commits that were recorded.

use crate::check;

#[test]
fn t3d3_does_not_copy_a_variable_that_does_not_exist() {
    let script = r#"function f(%missing) {
            %a = 1; %a = %none; %b = %none; %c = 5; %c = %b; $g[1] = 3; $g[1] = %missing; $h = 4; $h = $q[2];
            %e = 7; %e = %k[1]; $new = $nope;
            echo(%a, ",", %c, ",", $g1, ",", $h, ",", %e, ",", isDefined("$new"));
            for (%i = 0; %i < 3; %i++) { %t = %i; %t = $u[%i]; $u2 = 9; echo(%t); }
        } f();"#;
    check("t3d3", script, "1,,3,4,7,1|0|1|9");
}

#[test]
fn a_repeated_parameter_takes_the_last_argument_that_is_given() {
    let script = r#"function f(%a, %b, %a, %a) { return %a @ %b; } echo(f(), "/", f(1), "/", f(1, 2, 3), "/", f(1, 2, 3, 4));
        function g($g) { } $g = 5; g(); echo($g);"#;
    check("tge14 t2d t3d3 t3d4", script, "/1/32/42|5");
}

#[test]
fn a_word_is_signed_as_an_integer_and_a_field_is_not() {
    let script = r#"$o = new ScriptObject() { x = -5; p = "-7 1"; }; echo($o.x % 16, " ", $o.p.x % 16);"#;
    check("t2d t3d3", script, "11 -7");
    check("t3d4", script, "-5 -7");
}

#[test]
fn t3d4_passes_a_result_on_as_it_is() {
    let script = "function third(%x) { return %x / 3; } function same(%x) { return %x * 3 - 1; }
        echo(same(third(1)), same(1 ? $one++ / 3 : 0), same($o.f = $one / 3));";
    check("t3d4", script, "000");
}

#[test]
fn a_large_float_in_a_variable_becomes_an_integer() {
    let script = "$big = 4294967295.0 + 1234567; echo($big | 0);";
    check("t2d", script, "-2147483648");
    check("t3d3", script, "1234432");
}

const SHEEP: &str = r#"function S::onRemove(%t) { echo(%t.n, $g.getCount(), %t.getGroup() == $g, $g.isMember(%t)); }
    function G::onObjectRemoved(%t, %o) { echo("left", %o.n); }
    $g = new SimGroup(G); for ($i = 0; $i < 3; $i++) $g.add(new ScriptObject() { class = S; n = $i; });"#;

#[test]
fn members_see_their_group_as_it_is_emptied() {
    check("t3d3 t3d4", &format!("{SHEEP} $g.deleteAllObjects();"), "2210|1110|0010");
    check("t3d3 t3d4", &format!("{SHEEP} $g.clear();"), "left2|2200|left1|1100|left0|0000");
    check("t2d", &format!("{SHEEP} $g.deleteObjects();"), "0311|1211|2111");
}

#[test]
fn a_dying_group_of_an_older_engine_lists_every_member() {
    let script =
        "function S::onRemove(%t) { echo(%t.n, $g.getCount(), %t.getGroup() == $g, isObject($g.getObject(2))); }
        $g = new SimGroup(); for ($i = 0; $i < 3; $i++) $g.add(new ScriptObject() { class = S; n = $i; });
        $g.bringToFront($g.getObject(2)); $g.delete();";
    check("tge14 t2d", script, "2301|1300|0300");
}

#[test]
fn a_member_may_change_its_dying_group() {
    let script = "function S::onRemove(%t) { if (%t.n == 2) $g.add($late); $g.pushToBack($g.getObject(0)); }
        $late = new SimObject(); $g = new SimGroup();
        for ($i = 0; $i < 3; $i++) $g.add($member[$i] = new ScriptObject() { class = S; n = $i; });
        $g.delete(); echo(isObject($g), isObject($member0), isObject($member1), isObject($member2));";
    check("t3d3 t3d4", &format!("{script} echo(isObject($late));"), "0000|0");
    // The older engines crash here, so this holds only that nothing is left behind.
    check("tge14 t2d blockland", &format!("{script} echo(isObject($late));"), "0000|0");
}

#[test]
fn built_in_fields_are_copied_from_a_base_class_only_in_torque3d() {
    let script =
        "new SimObject(P) { internalName = inner; a = 1; }; $x = new ScriptObject(: P); echo($x.internalName, $x.a);";
    check("t3d3 t3d4", script, "inner1");
    check("t2d", script, "1");
}

#[test]
fn a_clone_in_t2d_has_only_the_classes_and_joins_no_group() {
    let script =
        "$instantGroup = new SimGroup(); $p = new SimObject() { class = K; internalName = inner; locked = 1; };
        $c = $p.clone(); echo($c.class, $c.internalName, $c.locked, $instantGroup.getCount());";
    check("t2d", script, "K01");
}

#[test]
fn setting_inherit_from_copies_fields() {
    let script = "new ScriptObject(P) { class = K; a = 1; b = 2; };
        $x = new ScriptObject() { b = 5; inheritFrom = P; a = 7; }; echo($x.class, $x.a, $x.b, $x.inheritFrom);";
    check("t3d4", script, "K72P");
    check("t3d3", script, "75P");
}

#[test]
fn a_datablock_may_share_its_name_with_another_kind_of_object() {
    check("t3d4", "new ScriptObject(N); datablock SimDataBlock(N) { q = 1; }; echo(N.getClassName());", "SimDataBlock");
}

#[test]
fn only_a_group_accepts_arguments_after_its_name() {
    check("t3d3 t2d tge14", "echo(isObject(new SimGroup(A, 1)), isObject(new SimSet(B, 1)));", "10");
}

#[test]
fn an_overdue_event_has_negative_time_left() {
    let script =
        "function plan() { %e = schedule(-20, 0, echo, late); echo(getEventTimeLeft(%e) SPC getScheduleDuration(%e)); }
        schedule(100, 0, plan);";
    check("t2d t3d3", script, "-20 -20|late");
}

#[test]
fn paths_are_joined_and_made_relative() {
    let script = r#"$m = getMainDotCsDir(); echo(pathConcat("a/b", "../c") SPC pathConcat("a/b", ".."));
        echo(makeRelativePath($m @ "/a", $m @ "/a") SPC makeRelativePath($m @ "/a/", $m @ "/a"));"#;
    check("t2d t3d3", script, "a/c a/b/..|. ./");
    check("t2d", r#"echo(makeRelativePath("a/b.cs", "/x"));"#, "a/b.cs");
}

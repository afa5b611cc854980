//! Tests of large numbers of calls, objects, variables and events, and of objects and functions that are removed while
//! in use.

use crate::{in_function, numbered, prints};

const EACH: &str = "for (%i = 0; %i < 50000; %i++)";

#[test]
fn deep_recursion() {
    prints("function down(%n) { if (%n == 0) return 0; return down(%n - 1) + 1; } echo(down(10000));", 10_000);
    prints(r#"function down(%n) { return %n ? "x" @ down(%n - 1) : ""; } echo(strlen(down(10000)));"#, 10_000);
    prints(r#"function down(%n) { $calls++; if (%n) eval("down(" @ %n - 1 @ ");"); } down(2000); echo($calls);"#, 2001);
}

#[test]
fn objects_deleted_oldest_first() {
    let body = format!("{EACH} $o[%i] = new ScriptObject() {{ n = %i; }}; echo($o49999.n); {EACH} $o[%i].delete();");
    prints(in_function(body + "echo(isObject($o49999));"), "49999\n0");
}

#[test]
fn a_wide_group_and_a_deep_one_are_deleted() {
    let end = "echo(%top.getCount()); %top.delete(); echo(isObject(%g));";
    prints(in_function(format!("%top = new SimGroup(); {EACH} %top.add(%g = new SimObject()); {end}")), "50000\n0");
    let chain = format!("{EACH} {{ %next = new SimGroup(); %g.add(%next); %g = %next; }}");
    prints(in_function(format!("%g = %top = new SimGroup(); {chain} {end}")), "1\n0");
}

#[test]
fn fields_and_variables() {
    for item in ["%o.item[%i]", "$item[%i]", "%item[%i, x]"] {
        let body = format!("%o = new SimObject(); {EACH} {item} = %i; {EACH} %same += {item} == %i; echo(%same);");
        prints(in_function(body), 50_000);
    }
}

#[test]
fn events_and_evals() {
    let events = format!("{EACH} schedule(1 + %i % 500, 0, tick); schedule(600, 0, eval, \"echo($ticks);\");");
    prints(format!("function tick() {{ $ticks++; }} {}", in_function(events)), 50_000);
    let evals = r#"for (%i = 0; %i < 5000; %i++) eval("$count++; $last = " @ %i @ ";"); echo($count SPC $last);"#;
    prints(in_function(evals), "5000 4999");
}

#[test]
fn packages() {
    let layer = "package Layer# { function depth() { return Parent::depth() + 1; } }; activatePackage(Layer#);";
    prints(format!("function depth() {{ return 0; }} {} echo(depth());", numbered(600, layer, "\n")), 600);
}

#[test]
fn an_object_can_delete_itself_or_its_owner_at_any_time() {
    for (method, action, expected) in [
        (
            r#"leave(%this) { %this.delete(); %this.hp = 1; return "[" @ %this.hp @ "]"; }"#,
            "echo($o.leave());",
            "[]\n0",
        ),
        ("onRemove(%this) { echo(bye); %this.delete(); }", "$o.delete();", "bye\n0"),
        ("onRemove(%this) { echo(bye); G.delete(); }", "G.add($o); $o.delete();", "bye\n0"),
        ("onAdd(%this) { %this.delete(); }", "", "0"),
    ] {
        let objects = "new SimGroup(G); $o = new ScriptObject() { class = Thing; hp = 5; };";
        prints(format!("function Thing::{method} {objects} {action} echo(isObject($o));"), expected);
    }
}

#[test]
fn a_group_cannot_hold_itself() {
    let groups = "new SimGroup(A) { new SimGroup(B); }; A.add(A); B.add(A);";
    prints(format!("{groups} echo(A.getCount(), B.getCount()); A.delete(); echo(isObject(B));"), "10\n0");
}

#[test]
fn a_function_that_is_redefined_while_it_runs_finishes() {
    let redefine = r#"eval("function who() { return \"new\"; }");"#;
    prints(format!(r#"function who() {{ {redefine} return "old"; }} echo(who()); echo(who());"#), "old\nnew");
}

//! Tests of very deep and very long source code.

use crate::{in_function, numbered, prints, refused};

#[test]
fn a_thousand_levels_of_nesting_run_and_far_more_are_refused() {
    let same = "function same(%v) { return %v; }";
    let depth = "for ($d = 0; $g.getCount() > 0; $d++) $g = $g.getObject(0); echo($d - 993);";
    for (start, open, middle, close, end) in [
        ("echo(", "(", "7", ")", ");"),
        ("echo(", "same(", "7", ")", ");"),
        ("echo(", "- ", "7", "", ");"),
        ("$a7 = 7; echo(", "$a[", "7", "]", ");"),
        ("$on = 1;", "if ($on) {", "echo(7);", "}", ""),
        ("$g = ", "new SimGroup() {", "new SimGroup();", "};", depth),
    ] {
        let nested = |levels| format!("{same}{start}{}{middle}{}{end}", open.repeat(levels), close.repeat(levels));
        prints(nested(1000), 7);
        refused(nested(30_000), "nest");
    }
}

#[test]
fn chains_are_not_nesting() {
    let branches = numbered(5000, "if (%v == #) echo(#);", " else ");
    prints(in_function(format!("%v = 4999; {branches}")), 4999);
    let cases = numbered(5000, "case #: echo(#);", "\n");
    prints(in_function(format!("%v = 4999; switch (%v) {{ {cases} }}")), 4999);
    prints(in_function(format!("%c = x; echo(strlen({}));", numbered(20_000, "%c", " @ "))), 20_000);
    prints(in_function(format!("%c = 1; echo({});", numbered(20_000, "%c", " + "))), 20_000);
}

#[test]
fn statements_literals_and_locals_have_no_limit() {
    prints(in_function(format!("{} echo(%n);", "%n++;".repeat(70_000))), 70_000);
    prints(numbered(70_000, "$last = \"text #\";", "\n") + "echo($last);", "text 69999");
    let (set, add) = (numbered(5000, "%v# = 1;", ""), numbered(5000, "%sum += %v#;", ""));
    prints(in_function(format!("{set}{add} echo(%sum);")), 5000);
}

#[test]
fn arguments_have_no_limit() {
    let (parameters, arguments) = (numbered(1000, "%a#", ","), numbered(1000, "#", ","));
    prints(format!("function last({parameters}) {{ return %a999; }} echo(last({arguments}));"), 999);
    prints(format!("echo({arguments});"), numbered(1000, "#", ""));
}

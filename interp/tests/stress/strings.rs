//! Tests of text that is longer than any buffer of the real engines.

use crate::{in_function, prints};

const LENGTH: usize = 300_000;

#[track_caller]
fn with_long_text(body: &str, expected: impl ToString) {
    prints(in_function(format!("%s = \"{}\"; {body}", "x".repeat(LENGTH))), expected);
}

#[test]
fn long_text_is_stored_and_printed_in_full() {
    with_long_text("$copy = %s; echo(strlen($copy));", LENGTH);
    with_long_text("%o = new ScriptObject() { a = %s; }; %o.b = %s; echo(strlen(%o.a @ %o.b));", 2 * LENGTH);
    with_long_text(r#"eval("$v = \"" @ %s @ "\";"); echo($v);"#, "x".repeat(LENGTH));
}

#[test]
fn long_text_can_be_a_key() {
    with_long_text("$t[%s, 1] = 1; $t[%s, 2] = 2; echo($t[%s, 1], $t[%s, 2]);", 12);
    with_long_text("%o = new SimObject(); %o.t[%s, 1] = 1; %o.t[%s, 2] = 2; echo(%o.t[%s, 1], %o.t[%s, 2]);", 12);
}

#[test]
fn the_library_does_not_truncate_long_text() {
    for (call, length) in [
        (r#"getWord("a" SPC %s SPC "b", 1)"#, LENGTH),
        (r#"getWords("a" SPC %s SPC "b c", 1, 2)"#, LENGTH + 2),
        (r#"setWord(%s SPC "a b", 1, "c")"#, LENGTH + 4),
        (r#"removeWord(%s SPC "a b", 1)"#, LENGTH + 2),
        (r#"strreplace(%s, "x", "yz")"#, 2 * LENGTH),
        (r#"getSubStr(trim(strupr(" " @ %s)), 1, 200000)"#, 200_000),
    ] {
        with_long_text(&format!("echo(strlen({call}));"), length);
    }
}

#[test]
fn long_text_can_be_a_line_of_a_file() {
    let write = r#"%f = new FileObject(); %f.openForWrite("a"); %f.writeLine(%s);"#;
    with_long_text(&format!(r#"{write} %f.openForRead("a"); echo(strlen(%f.readLine()));"#), LENGTH);
}

//! Tests of script files as other editors, older systems and interrupted saves leave them, and of the cost of files.

use tscript::{Dialect, FileSystem, Limits};

use crate::{Game, prints, refused, refused_under};

const SCRIPT: &str = "echo(\"one\");\n// a comment\necho(\"two\");\n";

fn utf16(to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{SCRIPT}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn a_script_runs_however_it_was_saved() {
    for bytes in [
        format!("\u{feff}{SCRIPT}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"// \x93quoted\x94\n", SCRIPT.as_bytes()].concat(),
        SCRIPT.replace('\n', "\r\n").into(),
        SCRIPT.replace('\n', "\r").into(),
        format!("{SCRIPT}\0\0\0\0").into(),
        format!("{SCRIPT}\x1a").into(),
        format!("{SCRIPT}// the end").into(),
    ] {
        prints(&bytes, "one\ntwo");
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.files.write("my gäme/a.cs", &bytes).unwrap();
        assert_eq!(game.run(r#"exec("My Gäme\\A.cs");"#).unwrap(), "one\ntwo");
    }
    prints("", "");
    prints(b"echo(\"caf\xe9\" $= \"caf\\xe9\");", 1);
}

#[test]
fn a_damaged_script_is_refused_with_the_cause() {
    refused(format!("{SCRIPT}\0{SCRIPT}"), "NUL");
    refused(format!("{SCRIPT}/* never closed\n{SCRIPT}"), "comment");
    refused(format!("{SCRIPT}echo(\"never closed);\n"), "string");
    refused("using System;\nnamespace Game { public class Player {} }\n", "C#");
}

/// Checks that a script takes at most 15 times the steps when `$n` is ten times as large.
#[track_caller]
pub(crate) fn assert_linear(script: &str) {
    let [few, many] = [200, 2000].map(|count| {
        let mut game = Game::new(Dialect::default(), Limits::default());
        game.run(format!("$n = {count}; {script}")).unwrap();
        assert_eq!(game.record.warnings.take(), [""; 0]);
        game.vm.steps()
    });
    assert!(many <= 15 * few, "{few} and {many} steps for {script}");
}

#[test]
fn writing_and_reading_in_a_loop_takes_linear_steps() {
    let start = "$f = new FileObject(); $line = strrepeat(x, 100);";
    for statement in [
        r#"$v[$i] = $line; export("$v" @ $i, "a.cs", true);"#,
        r#"$f.openForAppend("a.txt"); $f.writeLine($line); $f.close();"#,
    ] {
        assert_linear(&format!("{start} for ($i = 0; $i < $n; $i++) {{ {statement} }}"));
    }
    assert_linear(&format!(
        r#"{start} $f.openForWrite("a.txt"); for ($i = 0; $i < $n; $i++) $f.writeLine($line);
        $f.openForRead("a.txt"); while (!$f.isEOF()) $f.readLine();"#
    ));
}

#[test]
fn work_on_many_files_and_expandos_stops_at_the_step_limit() {
    for call in [
        r#"getFileCount("d/*")"#,
        r#"getFileList("d")"#,
        r#"pathCopy("d", "e")"#,
        r#"directoryDelete("d")"#,
        "getTemporaryFileName()",
        r#"collapsePath("/GameRoot/a")"#,
        "removePathExpando(e0)",
        r#"$f.openForRead("lines"); $f.peekLine(5000)"#,
    ] {
        let mut game = Game::new(Dialect::default(), Limits::default());
        for number in 1..=3000 {
            game.files.write(&format!("d/{number}"), b"").unwrap();
            game.files.write(&format!("temp/{number}.tmp"), b"").unwrap();
        }
        game.files.write("lines", &[b'\n'; 5000]).unwrap();
        game.run("$f = new FileObject(); for ($i = 0; $i < 3000; $i++) addPathExpando(e @ $i, a);").unwrap();
        let mut limits = Limits::default();
        limits.steps = Some(2000);
        game.vm.set_limits(limits);
        assert!(
            game.run(format!("{call}; echo(done);")).is_err_and(|error| error.to_string().contains("2000")),
            "{call}"
        );
        assert!(game.record.printed.take().is_empty(), "{call}");
    }
}

#[test]
fn copies_of_a_long_expando_count_toward_the_memory_limit() {
    let mut limits = Limits::default();
    limits.memory = Some(2 << 20);
    let script = r#"addPathExpando(a, strrepeat(x, 10000)); for ($i = 0; $i < 500; $i++) addPathExpando($i, "^a");"#;
    refused_under(limits, script, "memory limit");
}

//! Tests of `:globals`, `:objects`, `:callers` and `:more`.

use super::source::compiled;
use super::{repl, zoo};
use crate::Game;

#[test]
fn globals_match_as_in_scripts() {
    let set = "$Pref::b = \"x\\ty\"; $pref::A[10] = 1; $pref::A[2] = new ScriptObject(O); $Prefix = 2;\n";
    let list = |pattern| repl(&format!("{set}:globals {pattern}")).clean();
    assert_eq!(list("$PREF::*"), "$pref::A2 = 16452 ScriptObject \"O\"\n$pref::A10 = 1\n$Pref::b = \"x\\ty\"\n");
    for pattern in ["prefix", "$pref??", "*FIX", "efi"] {
        assert_eq!(list(pattern), "$Prefix = 2\n", "{pattern}");
    }
    assert_eq!(list("$pref::a[10]"), "$pref::A10 = 1\n");
    assert_eq!(list("efi*"), "no global matches efi*\n");
    assert_eq!(repl("$n[\"\\xe9\"] = 5;\n:globals n?").clean(), "$n\u{fffd} = 5\n");
    assert!(list("").contains("$Prefix = 2\n"));
}

#[test]
fn a_long_value_is_cut_between_characters() {
    let stdout = repl("$long = \"a\" @ strrepeat(\"é\", 5000);\n:globals long").clean();
    assert_eq!(stdout, format!("$long = \"a{}\"... (10001 bytes)\n", "é".repeat(99)));
}

#[test]
fn a_long_listing_comes_in_pages() {
    let ran = repl("for (%i = 0; %i < 700; %i++) $a[%i] = %i;\n:globals a*\n:more\n:more").ended(0, "no more lines");
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!(lines[499..502], ["$a499 = 499", "... and 200 more lines; :more continues", "$a500 = 500"]);
    assert_eq!(lines.len(), 701);
}

#[test]
fn objects_include_subclasses_and_script_classes() {
    let names = |class| {
        let stdout = zoo(&format!(":objects {class}")).clean();
        stdout.lines().map(|line| line.split('"').nth(1).unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("simset"), "DataBlockGroup Zoo Pets RootGroup");
    assert_eq!([names("Dog"), names("ANIMAL"), names("ScriptObject")], ["Rex"; 3]);
    assert!(zoo(":objects Dog").clean().ends_with("  main.cs:6\n"));
    assert_eq!(zoo(":objects").clean(), "     3  SimGroup\n     1  ScriptObject\n     1  SimSet\n");
    assert_eq!(zoo(":objects FileObject").clean(), "no object is of the class FileObject\n");
    zoo(":objects Dgo").ended(0, "there is no class \"Dgo\"");
}

#[test]
fn a_prefix_keeps_its_meaning() {
    assert_eq!(repl(":e").clean(), "at 0.000s: 0 events pending\n");
}

#[test]
fn callers_include_the_names_in_strings() {
    let main = r#"function hit() {}
function A::later(%this)
{
   schedule(10, 0, "Hit");
   call(hit); // hit()
   echo("hit");
}
function serverCmdJump() { commandToClient(0, 'Land'); }
new ScriptObject(A) { command = "hit(); commandToServer('Jump');"; };
exec("./lib.cs");"#;
    let game = Game::new(&[("game/main.cs", main), ("game/unused.cs", "hit();")]);
    game.write("game/lib.cs.dso", compiled());
    let input = "function typed() { hit(1); } function kept() {}\nfunction typed() {\nhit(2); }\n\
                 :callers hit\n:callers serverCmdJump\n:callers clientCmdLand\n:callers A.later\n:callers isOdd";
    let stdout = game.tscript_with_input(&["repl", "game"], input).stdout;
    insta::assert_snapshot!(&stdout[stdout.find("game/main.cs").unwrap()..], @r#"
    game/main.cs:4 in A::later: schedule(10, 0, "Hit");
    game/main.cs:5 in A::later: call(hit); // hit()
    game/main.cs:9 at the top level: new ScriptObject(A) { command = "hit(); commandToServer('Jump');"; };
    <eval>:2 in typed: hit(2); }
    game/main.cs:9 at the top level: new ScriptObject(A) { command = "hit(); commandToServer('Jump');"; };
    game/main.cs:8 in serverCmdJump: function serverCmdJump() { commandToClient(0, 'Land'); }
    no call of A::later was found in the 2 files that ran
    game/lib.cs.dso (decompiled):8 in isEven: return %n == 0 ? "even" : isOdd(%n - 1);
    "#);
}

#[test]
fn a_call_in_a_long_line_is_shown_with_what_is_near_it() {
    let padding = "$a = 1; ".repeat(1000);
    let game = Game::new(&[("main.cs", &format!("function f() {{}} {padding}f(); {padding}"))]);
    let stdout = game.tscript_with_input(&["repl", "main.cs"], ":callers f").clean();
    assert!(stdout.starts_with("main.cs:1 at the top level: ...") && stdout.ends_with("...\n"), "{stdout}");
    assert!(stdout.contains("; f(); ") && stdout.len() < 200, "{stdout}");
}

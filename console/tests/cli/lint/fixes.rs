//! The fixes of findings: each must parse, remove its finding, and do what was meant.

use tscript::Interpreter;
use tscript_analysis::lint::{Edit, Finding, Fix, Lint, Linter, Safety, Settings, apply, silence};
use tscript_analysis::{File, Natives, Project, Provider, Signature};
use tscript_files::{FileSystem, MemoryFiles, name};
use tscript_grammar::ast::Span;

use crate::eval;

const SCRIPT: &str = "mod/lib/main.cs";

/// Lints a script that has no syntax error, in a game that has the files at `paths`.
fn lint(script: &[u8], paths: &[&[u8]]) -> Vec<Finding> {
    let (mut project, mut natives, files) = (Project::default(), Natives::default(), MemoryFiles::new());
    paths.iter().for_each(|path| files.write(&name::decode(path), b"").unwrap());
    for function in Interpreter::builder().build().functions() {
        let (namespace, name) = (function.namespace(), function.name());
        natives.add(Provider::Engine, Signature { namespace, name, min_args: 0, max_args: None });
    }
    assert_eq!(project.set(SCRIPT, script).errors(), [], "{}", script.escape_ascii());
    let settings = Settings { finder: Some(&files), ..Settings::default() };
    Linter::new(&project, &natives, &settings).lint(project.file(SCRIPT).unwrap())
}

/// Applies the fix of every finding, checks that no finding remains, and returns the new script.
#[track_caller]
fn fix_all(script: &[u8], paths: &[&[u8]], safety: Safety) -> Vec<u8> {
    let findings = lint(script, paths);
    let fixes: Vec<_> = findings.iter().flat_map(|finding| &finding.fixes).collect();
    assert!(!fixes.is_empty() && fixes.iter().all(|fix| fix.safety == safety), "{}", script.escape_ascii());
    assert!(fixes.iter().all(|fix| fix.edits.is_sorted_by(|a, b| a.span.end <= b.span.start)), "{fixes:?}");
    let fixed = apply(script, fixes);
    assert_eq!((fixed.applied, lint(&fixed.text, paths)), (findings.len(), vec![]));
    fixed.text
}

fn fix_text(script: &str, safety: Safety) -> String {
    String::from_utf8(fix_all(script.as_bytes(), &[], safety)).unwrap()
}

#[track_caller]
fn assert_no_fix(script: &[u8], paths: &[&[u8]], expected: Lint) {
    let findings = lint(script, paths);
    assert_eq!(findings.iter().map(|finding| (finding.lint, finding.fixes.len())).collect::<Vec<_>>(), [(expected, 0)]);
}

#[test]
fn a_comparison_of_text_groups_as_it_did() {
    let cases = [
        (r#"$a == "red""#, r#"$a $= "red""#, 1),
        (r#"$a=="blue""#, r#"$a$="blue""#, 0),
        (r#""blue" != $a"#, r#""blue" !$= $a"#, 1),
        (r#"$a /* == */ == /* ( */ "red""#, r#"$a /* == */ $= /* ( */ "red""#, 1),
        (r#"$a @ "dy" == "reddy""#, r#"$a @ "dy" $= "reddy""#, 1),
        (r#""reddy" == $a @ "dy""#, r#""reddy" $= ($a @ "dy")"#, 1),
        (r#""reddy" == ($a) @ ("dy")"#, r#""reddy" $= (($a) @ ("dy"))"#, 1),
        (r#""reddy" == ($a @ "dy")"#, r#""reddy" $= ($a @ "dy")"#, 1),
        (r#""red" != $a $= "red""#, r#""red" !$= ($a $= "red")"#, 1),
        (r#"2 < 3 != "red""#, r#"(2 < 3) !$= "red""#, 1),
        (r#"(2 < 3) != "red""#, r#"(2 < 3) !$= "red""#, 1),
        (r#""red" != 3 < 1"#, r#""red" !$= (3 < 1)"#, 1),
        (r#""red" != 1 + 1"#, r#""red" !$= 1 + 1"#, 1),
        (r#"$a == "blue" == 0"#, r#"$a $= "blue" == 0"#, 1),
        (r#"0 == (2) != "red""#, r#"(0 == (2)) !$= "red""#, 1),
        (r#"$a == "x" != "y" != "z""#, r#"(($a $= "x") !$= "y") !$= "z""#, 1),
        (r#"$a == "blue" || $a != "red""#, r#"$a $= "blue" || $a !$= "red""#, 0),
    ];
    let mut script = "$a = \"red\";".to_owned();
    for (before, after, _) in cases {
        let fixed = fix_text(&format!("echo({before});"), Safety::OnRequest);
        assert_eq!(fixed, format!("echo({after});"));
        script += &fixed;
    }
    assert_eq!(eval(&script, &[]).clean(), cases.map(|(_, _, result)| format!("{result}\n")).concat());
}

#[test]
fn a_switch_compares_text_only_if_every_label_is_text() {
    let script = r#"switch ("b") { case "a": echo(1); case "c" or b: echo(2); }"#;
    assert_eq!(eval(&fix_text(script, Safety::OnRequest), &[]).clean(), "2\n");
    for label in ["1", "\"1\"", "\"true\"", "$b"] {
        assert_no_fix(
            format!(r#"switch ($a) {{ case "a" or {label}: return; }}"#).as_bytes(),
            &[],
            Lint::TextComparison,
        );
    }
}

#[test]
fn only_the_letters_of_a_path_change() {
    let paths: [&[u8]; 7] = [
        b"mod/lib/Ai/Bot.cs",
        b"mod/new.tscript",
        b"mod/old.cs.dso",
        b"default/a.cs",
        "mod/\u{c9}t\u{e9}.cs".as_bytes(),
        b"mod/caf\xC9s.cs",
        b"mod/~.cs",
    ];
    let cases: [(&[u8], &[u8]); 13] = [
        (br#""./ai/BOT.cs""#, br#""./Ai/Bot.cs""#),
        (br#"".\\AI\\bot.CS""#, br#"".\\Ai\\Bot.cs""#),
        (br#""~/LIB//ai/./bot.cs""#, br#""~/lib//Ai/./Bot.cs""#),
        (br#""../Other/../Lib/ai/Bot.cs""#, br#""../Other/../lib/Ai/Bot.cs""#),
        (br#""MOD/" @ /* "X" */ ("lib/a") @ "i/bot.cs""#, br#""mod/" @ /* "X" */ ("lib/A") @ "i/Bot.cs""#),
        (br#""./\x61i/\bot.cs""#, br#""./\x41i/Bot.cs""#),
        (br#""~/\New""#, br#""~/new""#),
        (br#""~/NEW." @ $TorqueScriptFileExtension"#, br#""~/new." @ $TorqueScriptFileExtension"#),
        (br#""~/Old.cs""#, br#""~/old.cs""#),
        (br#"DefaulT @ "/a.cs""#, br#""default" @ "/a.cs""#),
        ("\"~/\u{e9}T\u{c9}.cs\"".as_bytes(), "\"~/\u{c9}t\u{e9}.cs\"".as_bytes()),
        (b"\"~/Caf\xE9S.cs\"", b"\"~/caf\xC9s.cs\""),
        (br#""Mod/~.CS""#, br#""mod/~.cs""#),
    ];
    let script = |path: &[u8]| [b"exec(", path, b");"].concat();
    for (before, after) in cases {
        let fixed = fix_all(&script(before), &paths, Safety::Safe);
        assert_eq!(fixed.escape_ascii().to_string(), script(after).escape_ascii().to_string());
    }
    // The name on disk is UTF-8, which a file in Windows-1252 cannot hold.
    assert_no_fix(b"exec(\"~/\xC9T\xE9.cs\");", &paths, Lint::WrongCase);
    assert_no_fix(br#"exec("~/B.cs");"#, &[b"mod/b.cs.DSO"], Lint::WrongCase);
}

#[test]
fn a_misspelled_name_changes_wherever_it_is_used() {
    let script = "function A::double(%this, %count) { %rows[1] = 1; return %cuont + %CUONT + %rwos[1]; }
        function triple(%n) { return 3 * %n; }
        ecoh(tripel(A::doubel(0, 2)), (new ScriptObject() { class = A; }).duoble(1));";
    assert_eq!(eval(&fix_text(script, Safety::Guess), &[]).clean(), "153\n");
}

#[test]
fn a_finding_is_silenced_by_a_comment_in_the_style_of_its_file() {
    for (before, after) in [
        ("gone();", "// @\ngone();"),
        ("if (1)\r\n\t gone();", "if (1)\r\n\t // @\r\n\t gone();"),
        ("echo(1,\r  gone());\r", "echo(1,\r  // @\r  gone());\r"),
        (
            "$a = 1;\n/// One.\n/// Two.\nfunction f() { gone(); }",
            "$a = 1;\n// @\n/// One.\n/// Two.\nfunction f() { gone(); }",
        ),
        ("$a = 1; /// One.\ngone();", "$a = 1; /// One.\n// @\ngone();"),
        ("$a = 1; /* one\n */ gone();", "$a = 1; /* one\n */ /* @ */ gone();"),
        ("gone(); // tscript: allow(wrong-case) why", "gone(); // tscript: allow(wrong-case, undefined-function) why"),
        ("// tscript: allow()\n\ngone();", "// @\n\ngone();"),
        ("// tscript: allow-file(wrong-case)\ngone();", "// tscript: allow-file(wrong-case)\n// @\ngone();"),
    ] {
        let fix = silence(&File::new(SCRIPT, before.as_bytes()), &lint(before.as_bytes(), &[])[0]).unwrap();
        let text = String::from_utf8(apply(before.as_bytes(), [&fix]).text).unwrap();
        assert_eq!(text, after.replace('@', "tscript: allow(undefined-function)"));
        assert_eq!(lint(text.as_bytes(), &[]), []);
    }
}

#[test]
fn a_fix_that_overlaps_another_or_does_not_fit_is_left_out_whole() {
    let fix = |spans: &[(u32, u32)]| {
        let edits = spans.iter().map(|&(start, end)| Edit { span: Span { start, end }, text: b"_".into() });
        Fix { title: String::new(), safety: Safety::Safe, edits: edits.collect() }
    };
    let fixes = [fix(&[(2, 4)]), fix(&[(0, 1), (3, 5)]), fix(&[(3, 3)]), fix(&[(5, 9)]), fix(&[(2, 2), (4, 5)])];
    let fixed = apply(b"abcdef", &fixes);
    assert_eq!((&*fixed.text, fixed.applied), (&b"ab___f"[..], 2));
}

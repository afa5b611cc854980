//! Tests that the output of `save` and `export` reads back unchanged, whatever the names and values contain.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript::{Dialect, Engine, FileSystem, Limits};
use tscript_grammar::lossy_text;

use crate::files::assert_linear;
use crate::{Game, refused_under};

const PIECES: &[&str] = &[
    "a",
    "B",
    "_",
    "0",
    "17",
    "::",
    ":",
    " ",
    "\"",
    "'",
    "\\",
    "\n",
    "\r",
    "\t",
    "\x01",
    "\x02",
    "\0",
    "\x1a",
    "é",
    "$",
    "%",
    "[",
    "]",
    "/*",
    "//",
    "new",
    "if",
    "singleton",
    "TypeF32",
    "\"; $ran = 1; //",
    ") {}; $ran = 1; //",
    "\n//--- OBJECT WRITE END ---\n",
];

/// Generates a string literal without relying on the escaping that is under test.
fn awkward_literal() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 1..5).prop_map(|pieces| {
        let escaped: String = pieces.concat().bytes().map(|byte| format!("\\x{byte:02x}")).collect();
        format!("\"{escaped}\"")
    })
}

fn dialect() -> impl Strategy<Value = Engine> {
    prop::sample::select(Engine::all().collect::<Vec<_>>())
}

/// Checks that `show` prints the same before `forget` runs as after `saved.cs` has restored the state.
fn round_trip(dialect: Engine, make_and_write: &str, forget: &str, show: &str) {
    let mut game = Game::new(dialect, Limits::default());
    let before = game.run(format!("{make_and_write} {show}")).unwrap();
    let after = game.run(format!("{forget} exec(\"saved.cs\"); {show}")).unwrap();
    let saved = game.files.read("saved.cs", usize::MAX).unwrap();
    let context = (lossy_text(&saved), game.record.warnings.take());
    assert_eq!((&after, &context.1[..]), (&before, &[][..]), "{}", context.0);
    assert_eq!(game.run("echo($ran);").unwrap(), "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn variables_read_back(dialect in dialect(), name in awkward_literal(), value in awkward_literal()) {
        // mbg exports no empty variable, and so would write no file.
        let make = format!(r#"$old = 1; export("$old", "saved.cs"); setVariable("$" @ {name}, {value}); export("$" @ {name}, "saved.cs");"#);
        let forget = format!(r#"deleteVariables("$" @ {name});"#);
        round_trip(dialect, &make, &forget, &format!(r#"echo(getVariable("$" @ {name}), ".");"#));
    }

    #[test]
    fn objects_read_back(
        dialect in dialect(),
        name in awkward_literal(),
        field in awkward_literal(),
        value in awkward_literal(),
    ) {
        let inner = "Top.getObject(1).getObject(0)";
        let make = format!(
            r#"new SimGroup(Top) {{ new SimObject(); new SimGroup() {{
            new SimObject({name}) {{ internalName = {value}; cla["ss"] = 1; }}; }}; }};
            {inner}.setFieldValue({field}, {value}); Top.save("saved.cs"); Top.save("saved.cs");"#
        );
        let show = format!(
            r#"$o = {inner}; echo($o.getName(), $o.internalName, $o.cla["ss"], $o.getFieldValue({field}), ".");"#
        );
        round_trip(dialect, &make, "Top.delete();", &show);
    }
}

#[test]
fn numbers_read_back() {
    for dialect in Engine::all() {
        let make = r#"$n0 = -7; $n1 = ~0; $n2 = 1e30 * 1e30; $n3 = 0.25; $n4 = -$n2; export("$n*", "saved.cs");"#;
        round_trip(dialect, make, r#"deleteVariables("$n*");"#, "echo($n0 SPC $n1 SPC $n2 SPC $n3 SPC $n4);");
    }
}

#[test]
fn sets_that_hold_each_other_are_written_once() {
    let mut game = Game::new(Dialect::Tge, Limits::default());
    game.run(r#"new SimSet(A); new SimSet(B); A.add(A); A.add(B); B.add(A); A.save("saved.cs");"#).unwrap();
    let saved = game.files.read("saved.cs", usize::MAX).unwrap();
    assert_eq!(String::from_utf8(saved).unwrap().matches("new SimSet").count(), 2);
}

#[test]
fn a_write_that_cannot_succeed_leaves_the_old_file() {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.nesting) = (10_000, 40);
    let chain = "$g = $o = new SimGroup(); for ($i = 0; $i < 40; $i++) { $g.add($next = new SimGroup()); $g = $next; }";
    for (script, cause) in [
        (r#"$big = strrepeat(x, 10000); export("$big", "old.cs");"#.to_owned(), "larger than the limit"),
        (r#"$big = strrepeat(x, 10000); export("$big", "old.cs", true);"#.to_owned(), "larger than the limit"),
        (r#"RootGroup.big = strrepeat(x, 10000); RootGroup.save("old.cs");"#.to_owned(), "larger than the limit"),
        (format!(r#"{chain} $o.save("old.cs");"#), "nest too deeply"),
    ] {
        let mut game = Game::new(Engine::default(), limits);
        game.files.write("old.cs", b"old").unwrap();
        game.run(script).unwrap();
        assert!(game.record.warnings.take().concat().contains(cause));
        assert_eq!(game.files.read("old.cs", usize::MAX).unwrap(), b"old");
    }
}

#[test]
fn long_field_names_count_toward_the_memory_limit() {
    let mut limits = Limits::default();
    limits.memory = Some(4 << 20);
    let fill = "$s = strrepeat(x, 100000); $o = new SimObject(); for ($i = 0; $i < 100; $i++) $o.a[$s, $i] = 1;";
    Game::new(Engine::default(), limits).run(fill).unwrap();
    for call in [r#"save("a.cs")"#, "dump()"] {
        refused_under(limits, format!("{fill} $o.{call};"), "memory limit");
    }
}

#[test]
fn saving_takes_linear_steps_whatever_the_shape() {
    for step in [
        "$top.add(new SimObject());",
        r#"$last.add($next = new SimGroup()); $last = $next; $last.setFieldValue("1", 1);"#,
        // Each set is reached by two ways, so the ways to the last one double with each step.
        "$a = new SimSet(); $b = new SimSet(); $next = new SimSet(); $last.add($a, $b); $top.add($a, $b, $next); \
         $a.add($next); $b.add($next); $last = $next;",
    ] {
        assert_linear(&format!(
            r#"$top = $last = new SimGroup(); for ($i = 0; $i < $n; $i++) {{ {step} }} $top.save("a.cs");"#
        ));
    }
}

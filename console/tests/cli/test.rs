//! Tests of `tscript test` on test files, and of `--bless`.

use crate::Game;

const TESTS: &str = "function testPasses() { echo(getRandom(), \" \", getRealTime()); Test::equal(twice(2), 4); }
function testFails() { Test::equal(twice(2), \"<5>\"); }";

fn game() -> Game {
    Game::new(&[
        ("game/main.cs", "function twice(%x) { return 2 * %x; }"),
        ("game/tests/a.test.cs", TESTS),
        ("game/tests/helper.cs", "echo(1);"),
        ("game/tests/case.test.cs", "function testNot() {} echo(1);\n//--- t2d\n//> 1\n"),
    ])
}

#[test]
fn tests_and_cases_share_the_report_the_filters_and_the_status() {
    let game = game();
    let test = |options: &[&str]| game.tscript(&[&["test", "game", "--game", "game"], options].concat());
    let ran = test(&["--junit", "r.xml", "--coverage", "r.lcov", "--dialect", "t2d"]).ended(1, "");
    assert!(ran.stdout.starts_with("FAIL game/tests/a.test.cs::testFails [t2d]: game/tests/a.test.cs:2: "), "{ran:#?}");
    assert!(ran.stdout.contains("2 passed, 1 failed\ncoverage: the tests ran 1 of 2 lines"), "{ran:#?}");
    assert!(game.read("r.xml").contains("name=\"tests/a.test::testFails [t2d]\""));
    assert!(game.read("r.xml").contains("&lt;5&gt;") && game.read("r.lcov").contains("SF:game/main.cs\nFN:1,twice\n"));
    assert!(test(&["--filter", "PASSES"]).clean().contains("1 passed, 0 failed"));
    test(&["--filter", "none"]).ended(1, "no case matches");
    test(&["--writes", "out"]).ended(2, "stays in memory");
    game.tscript(&["test", "game", "--shim", "game/main.cs"]).ended(2, "need --game");
    game.tscript(&["test", "game", "--root", "none"]).ended(2, "cannot read `none`");
}

#[test]
fn results_depend_neither_on_the_order_nor_on_the_jobs() {
    let game = game();
    game.write("b.test.cs", TESTS);
    let lines = |files: [&str; 2], jobs| {
        let ran = game.tscript(&[&["test", "--verbose", "--game", "game", "-j", jobs], &files[..]].concat());
        let mut lines: Vec<_> = ran.ended(1, "").stdout.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    let first = lines(["b.test.cs", "game/tests"], "1");
    assert!(first.iter().any(|line| line.starts_with("ok b.test.cs::testPasses")), "{first:#?}");
    assert_eq!(first, lines(["game/tests", "b.test.cs"], "3"));
}

#[test]
fn the_test_functions_work_in_a_shim_at_the_prompt_and_under_check() {
    let game = game();
    game.write("shim.cs", "function play() { Test::wait(50);\nTest::equal(getSimTime(), 1); } schedule(1, 0, play);");
    game.tscript(&["port", "game", "--shim", "shim.cs"]).ended(1, "got \"51\", want \"1\"").ended(1, "shim.cs:2");
    let input = "%t = 40;\nTest::check(0);\nTest::waitUntil(\"getSimTime() > %t\");\necho(\"at\" SPC getSimTime());\n";
    let ran = game.tscript_with_input(&["repl", "--game", "game", "--paused"], input);
    assert!(ran.stderr.contains("Test::check failed") && ran.stdout.contains("at 64"), "{ran:#?}");
    game.write("b.test.cs", "function testA() { Test::equal(1, 1); Test::eqal(1, 1); }");
    let ran = game.tscript(&["check", "b.test.cs"]);
    assert!(ran.stderr.contains("`eqal`") && ran.stderr.contains("1 warning"), "{ran:#?}");
}

#[test]
fn bless_changes_only_the_blocks_that_were_asked_for() {
    let third = "echo(1 / 3);\n";
    for (before, dialects, after) in [
        ("echo(\"a\\\\ \"); echo($a);", "", "echo(\"a\\\\ \"); echo($a);\n\n//--- t3d3\n//> a\\x5c\\x20\n//>\n"),
        ("@", "tge,t2d,t3d3", "@\n//--- tge t3d3\n//> 0.333333\n\n//--- t2d\n//> 0.333333333\n"),
        (
            "@//--- tge\n//> 1\n// note\n//> 2\n//--- t2d\n//> 3",
            "tge",
            "@//--- tge\n//> 0.333333\n// note\n//--- t2d\n//> 3",
        ),
        ("@//--- tge t3d3\n//> 1\n", "t3d3", "@//--- tge\n//> 1\n\n//--- t3d3\n//> 0.333333\n"),
        ("@//--- t2d, tge\n//> 1\n", "", "@//--- tge\n//> 0.333333\n\n//--- t2d\n//> 0.333333333\n"),
        ("@//---  tge\n//>0.333333", "", "@//---  tge\n//>0.333333"),
    ] {
        let encodings: [fn(String) -> Vec<u8>; 4] = [
            String::into_bytes,
            |text| format!("\u{feff}{}\x1a", text.replace('\n', "\r\n")).into_bytes(),
            |text| [b"// \xe9\r", text.replace('\n', "\r").as_bytes()].concat(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for encode in encodings.iter().take(if before.contains(['@', '\n']) { 4 } else { 1 }) {
            let game = Game::new(&[]);
            game.write("a.cs", encode(before.replace('@', third)));
            let dialect = ["--dialect", dialects];
            game.tscript(&[&["test", "--bless", "a.cs"], &dialect[..2.min(dialects.len())]].concat()).clean();
            let blessed = std::fs::read(game.0.path().join("a.cs")).unwrap();
            assert_eq!(
                blessed.escape_ascii().to_string(),
                encode(after.replace('@', third)).escape_ascii().to_string()
            );
        }
    }
}

#[test]
fn bless_records_no_broken_run_and_no_departure() {
    let files = [
        ("syntax.cs", "echo(;\n//--- tge\n//> 1\n"),
        ("endless.cs", "while (1) {}\n"),
        ("departs.cs", "echo(2);\n//--- tge\n//> 1\n"),
        ("departures.txt", "departs.cs tge: why"),
    ];
    let game = Game::new(&files);
    let ran = game.tscript(&["test", "--bless", ".", "--max-steps", "1000"]).ended(1, "");
    assert!(ran.stdout.contains("not blessed") && ran.stdout.contains("0 passed, 2 failed, 1 known"), "{ran:#?}");
    files.iter().for_each(|(name, text)| assert_eq!(game.read(name), *text));
}

#[test]
fn the_example_game_passes_its_tests_and_a_broken_line_fails_one() {
    let vault = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/vault");
    let (game, tests) = (Game::new(&[]), format!("{vault}/tests"));
    assert!(game.tscript(&["test", &tests, "--game", vault]).clean().contains("4 passed, 0 failed"));

    let level = std::fs::read_to_string(format!("{vault}/scripts/level.cs")).unwrap();
    game.write("broken/scripts/level.cs", level.replace("%coin.setHidden(true);", ""));
    let ran = game.tscript(&["test", &tests, "--game", vault, "--mod", "broken", "--filter", "Coin"]).ended(1, "");
    assert!(ran.stdout.contains("coins after standing there") && ran.stdout.contains("Coin::onCollision"), "{ran:#?}");
}

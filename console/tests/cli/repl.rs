//! Tests of the REPL with piped input, and of `run --profile`.

#[cfg(unix)]
mod edit;
mod reloading;
mod searches;
mod source;

use std::io::{BufRead, BufReader, Write};

use super::{Game, Ran};

fn repl(input: &str) -> Ran {
    Game::new(&[]).tscript_with_input(&[], input)
}

const ZOO: &str = "function Animal::speak(%this) { return \"...\"; }
function Dog::speak(%this) { return \"woof\"; }
package Loud { function Dog::speak(%this) { return strupr(Parent::speak(%this)); } };
package Quiet { function hush() {} };
activatePackage(Loud);
new SimGroup(Zoo) { new ScriptObject(Rex) { class = Dog; superClass = Animal; age = 3; motto = \"a\\tb\"; }; };
new SimSet(Pets); Pets.add(Rex);";

fn zoo(input: &str) -> Ran {
    Game::new(&[("main.cs", ZOO)]).tscript_with_input(&["repl", "main.cs"], input)
}

#[test]
fn expressions_print_and_statements_do_not() {
    let input = "1 + 1\n%a = 6;\n%a * 7\n\"x\" SPC %a\necho(1)\n%unset\n%b = 2; %b + 1\nif (%a) echo(2)\n1 / 3;";
    assert_eq!(repl(input).clean(), "2\n42\nx 6\n1\n\"\"\n3\n2\n0.333333\n");
}

#[test]
fn objects_print_with_their_class_but_small_numbers_stay_numbers() {
    let input =
        "%o = new ScriptObject(A)\n%o\nA\nA.getName()\n%o + 0\ndatablock SimDataBlock(D) {};\nD.getId()\n%n = 3";
    let object = "16452 ScriptObject \"A\"\n";
    assert_eq!(repl(input).clean(), format!("{}A\n16452\n3 SimDataBlock \"D\"\n3\n", object.repeat(3)));
}

#[test]
fn a_whole_file_can_be_piped_however_it_was_saved() {
    let file = "/* a\n { */\nfunction f(%n)\n{\n  return %n\n    + 1;\n}\n\nif (f(1) == 3)\n  echo(\"no\");\n// why\nelse\n\
                {\n  echo(\"yes\");\n}\nnew ScriptObject(A)\n{\n  a = 1;\n}\n;\n$t = \"x\"\n  @ A.a;\necho($t);\n";
    for saved in [file.to_owned(), file.replace('\n', "\r\n"), file.replace('\n', "\r"), format!("\u{feff}{file}\x1a")]
    {
        assert_eq!(repl(&saved).clean(), "yes\nx1\n", "{saved:?}");
    }
}

#[test]
fn an_entry_can_have_thousands_of_lines() {
    for (first, repeated, last) in [
        ("mAbs(0", "- 1", ")"),
        ("mAbs(0 -", "1 -", "0)"),
        ("/*", "a note", "*/ 3000"),
        ("if (0)", "f();\nelse if (0)", "f();\nelse\necho(3000)"),
    ] {
        let input = format!("{first}\n{}{last}\n7", format!("{repeated}\n").repeat(3000));
        assert_eq!(repl(&input).clean(), "3000\n7\n", "{first}");
    }
}

#[test]
fn errors_do_not_end_the_repl() {
    let input = "%kept = 1;\necho(1 +;\nnope()\nfunction f() { f(); }\nf()\n:nope\n:advance soon\n:inspect\n%kept\nf(";
    let ran = repl(input);
    assert_eq!((ran.status, &*ran.stdout), (Some(0), "1\n"));
    for cause in ["`nope`", "limit of 20000 frames", "no command `:nope`", "such as 700ms", "`:inspect object`"] {
        assert!(ran.stderr.contains(cause), "{cause}: {ran:#?}");
    }
}

#[test]
fn only_an_entered_quit_ends_the_repl() {
    let ran = repl("schedule(5, 0, quit);\n:advance 1s\n1\nquitWithStatus(3)\n2").ended(3, "the console stays open");
    assert_eq!(ran.stdout, "1\n");
    assert_eq!(repl(":quit\n1").clean(), "");
}

#[test]
fn time_passes_by_advance() {
    let input = "schedule(2000, 0, echo, late);\n:events\n:advance 1.5s\n:events\n:advance 1s\n:events";
    let ran = Game::new(&[]).tscript_with_input(&["repl", "--paused"], input);
    insta::assert_snapshot!(ran.clean(), @r#"
    at 0.000s: 1 event pending
         1  in    2.000s  echo("late")
    at 1.500s: 1 event pending
         1  in    0.500s  echo("late")
    late
    at 2.500s: 0 events pending
    "#);
}

#[test]
fn commands_show_objects_and_packages() {
    let stdout = zoo(":tree\n:packages\n:help Rex.speak\n:help strLen\n:inspect Zoo.getObject(0)").clean();
    insta::assert_snapshot!(stdout.split("  ScriptObject\n").next().unwrap(), @r#"
    4294967295 SimGroup "RootGroup"
      16451 SimGroup "DataBlockGroup"
      16452 SimGroup "Zoo"
        16453 ScriptObject "Rex"
      16454 SimSet "Pets"
        -> 16453 ScriptObject "Rex"
    Loud (active)
      Dog::speak
    Quiet (inactive)
      hush
    Dog::speak(%this)
      main.cs:3, package Loud
    strlen(text)
      Returns the length of the text in bytes.
    16453 ScriptObject "Rex"
      in 16452 SimGroup "Zoo"
    built-in fields
      Name = "Rex"
      parentGroup = "Zoo"
      class = "Dog"
      superClass = "Animal"
      className = "Dog"
      hidden = 0
      locked = 0
      canSave = 1
      canSaveDynamicFields = 1
    dynamic fields
      age = 3
      motto = "a\tb"
    namespaces
      Rex
      Dog
        speak(%this)                              main.cs:3, package Loud
        speak(%this)                              main.cs:2 (overridden)
      Animal
        speak(%this)                              main.cs:1 (overridden)
    "#);
    assert!(stdout.contains("  SimObject\n    native:\n") && stdout.contains("getName"), "{stdout}");
}

#[test]
fn commands_show_bytecode_and_time() {
    let stdout = zoo(":disasm Animal::speak\n:time Rex.speak()\n:help spea").clean();
    assert!(stdout.starts_with("Animal::speak:\n") && stdout.contains("WOOF\ntook "), "{stdout}");
    assert_eq!(stdout.matches("::speak(%this)").count(), 3, "{stdout}");
}

#[test]
fn reload_takes_changed_functions_and_keeps_state() {
    let game = Game::new(&[("main.cs", "$n = 1; function f() { return \"old\" @ $n; }")]);
    let mut child = game.spawn(&["repl", "main.cs"]);
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |entry: &str| writeln!(stdin, "{entry}").map(|()| lines.next().unwrap().unwrap()).unwrap();
    assert_eq!(ask(":reload"), "no file has changed since it ran");
    game.write("main.cs", "$n = 2; function f() { return \"new\" @ $n; }");
    let file = std::fs::File::options().append(true).open(game.0.path().join("main.cs")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!([ask(":reload"), ask("f()")], ["reloaded main.cs", "new1"]);
    assert_eq!(ask("schedule(10, 0, echo, waited);"), "waited");
    drop(stdin);
    assert!(child.wait().success());
}

#[test]
fn a_game_boots_first() {
    let main = "setNetPort(28000); Nobody.act(); schedule(5000, 0, eval, \"$late = $Game::argv1;\");";
    let game = Game::new(&[("game/main.cs", main)]);
    let ran = game.tscript_with_input(&["repl", "--game", "game", "--", "-dedicated"], "$late");
    assert_eq!(ran.ended(0, "the boot gave").stdout, "-dedicated\n");
    game.tscript(&["repl", "--mod", "game"]).ended(2, "only for a game");
}

#[test]
fn a_game_reports_typos_but_not_the_natives_of_its_own_engine() {
    let main = "function createServer() { ownNative(); RootGroup.ownMethod(); new OwnClass(); %p.setEnergyLevel(1); }";
    let game = Game::new(&[("main.cs", main)]);
    let enter = |code| game.tscript_with_input(&["repl", "--game", "."], code);
    for (code, warning) in [
        ("createServr()", "did you mean `createServer`?"),
        ("RootGroup.getCuont()", "has no method `getCuont`"),
        ("RootGroup.setEnergyLevel(1)", "has no method `setEnergyLevel`"),
        ("ownMethod()", "no function `ownMethod`"),
        ("Nowhere::act()", "no function `Nowhere::act`"),
        ("new ScriptObjct();", "no class `ScriptObjct`"),
        ("call(\"tpyo\")", "no function `tpyo`"),
        ("schedule(0, 0, tpyo);", "no function `tpyo`"),
        ("function f() { tpyo(); }\nf()", "no function `tpyo`"),
    ] {
        enter(code).ended(0, warning);
    }
    enter("ownNative();\nRootGroup.ownMethod();\nnew OwnClass();\nsetNetPort(1);").clean();
}

#[test]
fn piped_line_ends_of_any_kind_count_as_one_line() {
    for end in ["\n", "\r\n", "\r"] {
        for start in [["function f()", "{", ""], ["function f() {", "", "// why"], ["function f()", "", "{"]] {
            let ran = repl(&[&["echo(1);"], &start[..], &["   nope();", "}", "f();", ""]].concat().join(end));
            assert_eq!(ran.ended(0, "<eval>:4:4").stdout, "1\n", "{start:?} {end:?}");
        }
    }
}

#[test]
fn a_profile_lists_calls() {
    let game = Game::new(&[("main.cs", "function f() {}\nfunction g() { f(); f(); }\nschedule(1, 0, g); g();")]);
    let ran = game.tscript(&["run", "main.cs", "--profile"]).ended(0, "total ms  function");
    let calls = |end| ran.stderr.lines().find(|line| line.ends_with(end)).and_then(|it| it.split_whitespace().next());
    assert_eq!((calls("f  main.cs:1"), calls("g  main.cs:2")), (Some("4"), Some("2")));
}

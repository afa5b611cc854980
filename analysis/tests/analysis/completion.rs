//! Completion from a project's texts.

use tscript_analysis::completion::{Callee, Context, Expected, Operand, ProjectNames, complete};

use crate::{natives, project};

const LIBRARY: &str = "function spawn(%other) {} function Bot::gather() {} $score = 0; new ScriptObject(Spawner);";

/// Returns the candidates at the end of `code`, which is the unfinished file `main.cs`.
fn candidates(code: &str) -> Vec<String> {
    let (project, natives) = (project(&[("main.cs", code), ("lib/bots.cs", LIBRARY)]), natives());
    let file = project.file("main.cs").unwrap();
    complete(code, &ProjectNames { project: &project, natives: &natives, file, offset: code.len() as u32 }).candidates
}

#[test]
fn candidates_come_from_the_project_and_the_natives() {
    assert_eq!(candidates("SP"), ["spawn(", "Spawner"]);
    assert_eq!(candidates("ec"), ["echo("]);
    assert_eq!(candidates("bo"), ["Bot::"]);
    assert_eq!(candidates("Bot::"), ["Bot::gather("]);
    assert_eq!(candidates("$a.g"), ["gather(", "getId("]);
    assert_eq!(candidates("echo($s"), ["$score"]);
    assert_eq!(candidates("new Scr"), ["ScriptObject"]);
    assert_eq!(candidates("exec(\"./l"), ["lib/"]);
    assert_eq!(candidates("exec(\"lib/"), ["bots.cs"]);
    assert_eq!(candidates("echo(1, \"sp"), [""; 0]);
}

#[test]
fn locals_are_those_of_the_unfinished_function() {
    assert_eq!(candidates("function a(%old) {}\nfunction b(%one) {\n   %only = 1;\n   echo(%o"), ["%one", "%only"]);
}

#[test]
fn the_owner_of_a_member_is_read_without_running_it() {
    let list = Operand::Variable { name: "$list", indices: vec![Operand::Literal("1")] };
    let owner = Operand::Field { owner: Box::new(list), name: "player", indices: vec![] };
    let context = Context::at_end_of("echo($list[1].player.na").unwrap();
    assert_eq!((context.start, context.expected), (21, Expected::Member(Some(owner))));
    assert_eq!(Context::at_end_of("find().na").unwrap().expected, Expected::Member(None));
    assert_eq!(Operand::parse("$a = $b"), None);
}

#[test]
fn the_callee_is_that_of_the_innermost_open_call() {
    assert_eq!(Callee::at_end_of("a(B::c(d(), (1 + "), Some(Callee::Function("B::c".into())));
    assert_eq!(Callee::at_end_of("Bot.move("), Some(Callee::Method(Operand::Literal("Bot"), "move")));
    assert_eq!((Callee::at_end_of("function a("), Callee::at_end_of("a()")), (None, None));
}

//! What the code before a prompt's cursor asks for.

use tscript_analysis::completion::{Callee, Context, Expected, Operand};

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

//! Single cases of data that is hard to write.

use tscript::{Engine, FileSystem};

use crate::Game;

/// Checks in every dialect that an expression has the same value after `saved.cs` is loaded, and that nothing warns.
#[track_caller]
fn reads_back(make_and_write: &str, expression: &str) {
    for dialect in Engine::all() {
        let mut game = Game::new(dialect);
        game.run(make_and_write);
        let before = game.get(expression);
        assert_eq!(game.warnings(), [""; 0]);
        assert_eq!(game.reloaded(dialect).get(expression), before, "{dialect:?}\n{}", game.saved());
    }
}

#[track_caller]
fn warns(code: &str, expected: &str) {
    let mut game = Game::new(Engine::default());
    game.run(code);
    let warnings = game.warnings();
    assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
}

#[test]
fn negative_integers() {
    reads_back(
        r#"function set(%x) { $n3 = %x; } $n0 = ~1234567; $n1 = 1 << 31; $n2 = ~0; set(~1234567);
        export("$n*", "saved.cs");"#,
        "$n0 SPC $n1 SPC $n2 SPC $n3 SPC $n0 + 0 SPC $n2 + 0 SPC $n3 + 0",
    );
}

#[test]
fn text_with_a_nul() {
    reads_back(
        r#"$z = collapseEscape("a\\x00\\\\b"); $z[$z] = 1; export("$z*", "saved.cs");
        new ScriptObject(O) { v = $z; }; O.save("saved.cs");"#,
        "$z SPC $z[$z] SPC O.v",
    );
}

#[test]
fn the_pairs_of_an_array() {
    for class in ["ArrayObject", "Array"] {
        reads_back(
            &format!(r#"new {class}(A); A.add(k, v); A.add(k, ""); A.moveNext(); A.save("saved.cs");"#),
            "A.count() SPC A.getValue(0) SPC A.getIndexFromKey(k)",
        );
    }
}

#[test]
fn a_member_of_both_a_group_and_a_set() {
    reads_back(
        r#"new SimGroup(G) { new SimSet(S); new ScriptObject(P); }; S.add(P, new SimObject(Q)); G.save("saved.cs");"#,
        "G.getCount() SPC S.getCount() SPC (S.getObject(0) == G.getObject(1)) SPC S.getObject(1).getName()",
    );
}

#[test]
fn selected_objects_in_several_statements() {
    reads_back(
        r#"new SimGroup(G) { new SimObject(); new SimGroup() { new SimObject(P); }; new SimSet(S); };
        S.add(P); S.setIsSelected(true); P.setIsSelected(true); G.save("saved.cs", true);"#,
        "S.getCount() SPC S.isMember(P)",
    );
}

#[test]
fn a_script_class_that_overrides_a_method_does_not_disturb_loading() {
    let mut game = Game::new(Engine::default());
    game.files.write("saved.cs", b"function A::add() {}").unwrap();
    game.run(r#"new ArrayObject(A); A.add(k, v); A.save("saved.cs");"#);
    assert_eq!(game.reloaded(Engine::default()).get("A.count()"), "1");
}

#[test]
fn what_is_left_out_is_named() {
    warns(r#"$a = 1234566 + 1; $b = 0.1; export("$?", "a.cs");"#, "for `$a`, the file leaves out the digits");
    warns(r#"for ($i = 0; $i < 10; $i++) $a[$i] = 1 / 3; export("$a*", "a.cs");"#, "`$a7` and 2 more");
    warns(r#"new SimObject(O) { t = 'x'; }; O.save("a.cs");"#, "for `t` of object");
    warns(r#"new SimObject(O); O.addListener(O); O.save("a.cs");"#, "(`O`), the file leaves out native state");
}

#[test]
fn a_variable_that_no_script_can_spell_is_named() {
    let mut game = Game::new(Engine::default());
    game.vm.set_global("1.x", 5).unwrap();
    game.run(r#"export("$1*", "a.cs");"#);
    assert!(game.warnings().concat().contains("for `$1.x`"));
}

#[test]
fn save_warns_when_it_replaces_the_rest_of_a_file() {
    let mut game = Game::new(Engine::default());
    game.files.write("a.cs", b"//--- OBJECT WRITE BEGIN ---\nfunction mine() {}\n").unwrap();
    game.run(r#"new SimObject(O); O.save("a.cs");"#);
    assert!(game.warnings().concat().contains("no `OBJECT WRITE END` marker"));
}

#[test]
fn a_copy_of_an_empty_folder_exists() {
    let mut game = Game::new(Engine::default());
    assert_eq!(game.get(r#"createPath("a/") SPC pathCopy("a", "b") SPC isDirectory("b")"#), "1 1 1");
}

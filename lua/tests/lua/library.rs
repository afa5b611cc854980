//! Compares the rewritten language and its library with plain Lua.

use crate::Game;

/// Runs a script in both, and compares what it passes to `show`.
#[track_caller]
fn assert_same_as_plain_lua(script: &str) {
    let header = "local lines = {} local function show(...) local all = table.pack(...) \
        for i = 1, all.n do all[i] = type(all[i]) == 'table' and 'table' or tostring(all[i]) end \
        lines[#lines + 1] = table.concat(all, '|') end \
        local function try(f, ...) local all = table.pack(pcall(f, ...)) \
        if all[1] then show(table.unpack(all, 1, all.n)) else show(false, type(all[2])) end end";
    let code = |ending: &str| format!("{header} do {script}\nend {ending}(table.concat(lines, '\\n') .. '\\n.')");
    let plain: String = mlua::Lua::new().load(code("return")).set_name("@test.lua").eval().unwrap();
    let ours = Game::new().lua(&code("print"));
    assert!(plain.lines().count() > 10);
    for (number, (ours, plain)) in ours.lines().zip(plain.lines()).enumerate() {
        assert_eq!(ours, plain, "result {}", number + 1);
    }
    assert_eq!(ours, plain);
}

#[test]
fn the_language_is_unchanged() {
    assert_same_as_plain_lua(include_str!("scripts/language.lua"));
}

#[test]
fn assignments_are_unchanged() {
    assert_same_as_plain_lua(include_str!("scripts/assignments.lua"));
}

#[test]
fn the_library_is_unchanged() {
    assert_same_as_plain_lua(include_str!("scripts/library.lua"));
}

#[test]
fn generated_patterns_match_as_in_plain_lua() {
    assert_same_as_plain_lua(include_str!("scripts/patterns.lua"));
}

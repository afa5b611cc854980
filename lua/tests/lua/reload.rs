//! Hot reload of a Lua file.

use crate::Game;

const DOOR: &str = "local gate = ScriptObject{ class = 'Door' }
    local opened, log
    local WORD <const> = 'WORD'
    local function describe() return WORD .. ' helper' end
    function Torque.open() opened = (opened or 0) + 1 return describe() .. ' ' .. opened .. ' ' .. gate end
    Torque.close = function() return 'WORD' end
    for i = 1, 2 do print('ran') end
    return print('ran')";

#[test]
fn a_reload_keeps_the_locals_and_runs_only_definitions() {
    let mut game = Game::new();
    game.write("door.lua", DOOR.replace("'WORD'", "'old'"));
    game.vm.exec("door.lua").unwrap();
    let (first, objects) = (game.script("echo(open());"), game.vm.objects());
    for (word, count) in [("new", 2), ("newer", 3)] {
        game.write("door.lua", DOOR.replace("'WORD'", &format!("'{word}'")));
        game.output.clear();
        game.vm.reload("door.lua").unwrap();
        assert_eq!((game.output.stdout(), game.vm.objects()), (String::new(), objects.clone()));
        let expected = first.replace("old helper 1", &format!("{word} helper {count}"));
        assert_eq!(game.script("echo(open()); echo(close());"), format!("{expected}\n{word}"));
    }
}

#[test]
fn a_reload_withdraws_packaged_functions_unless_it_fails() {
    let mut game = Game::new();
    game.script("function f() { return plain; } function g() { return plain; }");
    game.write(
        "mod.lua",
        "inPackage('Mod', function() function Torque.f() return 'f' end function Torque.g() return 'g' end end)",
    );
    game.script(r#"exec("mod.lua"); activatePackage(Mod);"#);
    game.write("mod.lua", "inPackage(");
    game.vm.reload("mod.lua").unwrap_err();
    assert_eq!(game.script("echo(f() SPC g());"), "f g");
    game.write("mod.lua", "local word = 'new' inPackage('Mod', function() function Torque.g() return word end end)");
    game.vm.reload("mod.lua").unwrap();
    assert_eq!(game.script("echo(f() SPC g());"), "plain new");
}

//! Objects, functions, packages and files, shared between the two languages.

use std::time::Duration;

use tscript::{Engine, Interpreter};

use crate::Game;

#[test]
fn a_field_and_a_method_can_share_a_name_in_every_engine() {
    for engine in Engine::all() {
        let mut game = Game::with(Interpreter::builder().engine(engine));
        game.script("function Door::width(%this) { return 2 * %this.width; }");
        let code = "local gate = ScriptObject{ name = 'Gate', class = 'Door', paint = 'red', width = 3 }
            Torque.echo(gate.paint, ' ', gate.width, ' ', gate:width(), ' ', Gate:getName())
            function ScriptObject:area(height) return self.width * height end";
        assert_eq!(game.lua(code), "red 3 6 Gate", "{engine}");
        assert_eq!(game.script("echo(Gate.area(5));"), "15", "{engine}");
    }
}

#[test]
fn a_package_overrides_a_lua_method_for_both_languages() {
    let mut game = Game::new();
    game.lua("ScriptObject{ name = 'Gate', class = 'Door' } function Door:open(key) return 'open ' .. key end");
    game.script(r#"package Loud { function Door::open(%this, %key) { return Parent::open(%this, %key) @ "!"; } };"#);
    assert_eq!(game.script("activatePackage(Loud); echo(Gate.open(a));"), "open a!");
    assert_eq!(
        game.lua("print(Gate:open('b')) Torque.deactivatePackage('Loud') print(Gate:open('c'))"),
        "open b!\nopen c"
    );
}

#[test]
fn lua_calls_parents_from_classes_and_packages() {
    let mut game = Game::new();
    game.script(r#"function greet(%who) { return "hi" SPC %who; } new ScriptObject(Gate) { class = Door; };"#);
    let code = "function Door:getName() return '<' .. Parent.getName(self) .. '>' end
        inPackage('Loud', function()
            function Torque.greet(who) return Parent.greet(who):upper() end
        end)
        function Torque.outside() return 1 end";
    game.lua(code);
    assert_eq!(
        game.script("echo(Gate.getName(), greet(a), outside()); activatePackage(Loud); echo(greet(a));"),
        "<Gate>hi a1\nHI A"
    );
    let error = game.failure("function Torque.lone() Parent.lone() end Torque.lone()");
    assert!(error.to_string().contains("there is no function `Parent::lone`"), "{error}");
}

#[test]
fn a_lua_function_counts_as_a_script_function() {
    let mut game = Game::new();
    game.lua("\nfunction Door:open() end function Door.count() return 7 end");
    let open = game.vm.function("door::OPEN").unwrap();
    assert_eq!((open.is_native(), open.location().unwrap().to_string()), (false, "test.lua:2".to_owned()));
    assert_eq!(game.lua("print(Door.count(), Torque['Door::count'](), Torque.isMethod('Door', 'open'))"), "7\t7\ttrue");
}

#[test]
fn tables_keep_their_own_methods() {
    let code = "Stack = {} Stack.__index = Stack
        function Stack.new() return setmetatable({}, Stack) end
        function Stack:push(item) self[#self + 1] = item return self end
        function Make(fields) return fields.a end
        print(#Stack.new():push(1):push(2), Make{ a = 4 }, Torque.isMethod('Stack', 'push'), Unset, player)";
    assert_eq!(Game::new().lua(code), "2\t4\tfalse\tnil\tnil");
}

#[test]
fn globals_and_arrays_are_shared() {
    let mut game = Game::new();
    game.script("$Pref::volume = 3; $grid[1, 2] = x; new ScriptObject(Bag) { slot[2] = key; cell[0, 1] = y; };");
    let code = "print(Torque['$pref::Volume'], Torque['$grid[1, 2]'], Torque['$none'], Bag['slot[2]'], Bag.slot2, Bag['cell[0,1]'])
        Torque['$Score[Ada]'] = 5; Bag['slot[3]'] = 'map'; Bag.slot2 = nil";
    assert_eq!(game.lua(code), "3\tx\tnil\tkey\tkey\ty");
    assert_eq!(game.script(r#"echo($Score["Ada"], Bag.slot[3], Bag.slot[2]);"#), "5map");
}

#[test]
fn an_object_is_its_id_or_its_name() {
    let mut game = Game::new();
    let code = "local red = SimGroup{ name = 'Red', ScriptObject{ name = 'Ada', friend = 'Bram' }, ScriptObject{ name = 'Bram', hp = 4 } }
        print(Ada:getGroup() == red, findObject('Red/Bram') == Bram, findObject(Ada.friend) == Bram, ({ [Ada] = 1 })[Ada:getId()])
        Ada.friend.hp = Ada.friend.hp + 1
        for _, member in ipairs(members(red)) do print(member:getName(), member.hp) member:delete() end
        print(red:getCount(), Ada, findObject('Bram'))";
    assert_eq!(game.lua(code), "true\ttrue\ttrue\t1\nAda\tnil\nBram\t5\n0\tnil\tnil");
}

#[test]
fn using_a_deleted_object_is_an_error() {
    for (usage, purpose) in
        [("print(o.hp)", "read `hp` from"), ("o.hp = 1", "set `hp` on"), ("o:dump()", "call `dump` on")]
    {
        let error = Game::new().failure(&format!("local o = ScriptObject{{}} o:delete()\n{usage}")).to_string();
        assert!(error.starts_with("test.lua:2: there is no object") && error.contains(purpose), "{error}");
    }
}

#[test]
fn datablocks_and_singletons_can_be_declared_again_and_copied() {
    let mut game = Game::new();
    let code = "local sword = datablock(SimDataBlock, { name = 'Sword', damage = 14, reach = 2 })
        datablock('SimDataBlock', { name = 'Axe', damage = 24 }, Sword)
        print(datablock(SimDataBlock, { name = 'Sword', damage = 15 }) == sword, Sword.damage, Axe.damage, Axe.reach)
        print(singleton(ScriptObject, { name = 'One', a = 1 }) == singleton(ScriptObject, { name = 'One', b = 2 }), One.a)
        print(ScriptObject({ b = 3 }, One).a, Axe:getGroup():getName(), Axe:getDeclarationLine())";
    assert_eq!(game.lua(code), "true\t15\t24\t2\ntrue\t1\n1\tDataBlockGroup\t2");
    assert_eq!(game.failure("Nonesuch{}").to_string(), "test.lua:1: there is no class `Nonesuch`");
}

#[test]
fn callbacks_and_events_reach_lua() {
    let mut game = Game::new();
    let code = "function Door:onAdd() print('added', self.paint) self:schedule(20, 'slam', 2) end
        function Door:slam(times) print('slam', times + 1) self:delete() end
        function Door:onRemove() print('removed') end
        function Torque.ring(text) print(text) end
        Torque.schedule(10, 0, 'ring', 'ding')
        Torque.cancel(Torque.schedule(10, 0, 'ring', 'never'))
        ScriptObject{ class = 'Door', paint = 'red' }";
    game.lua(code);
    game.vm.advance(Duration::from_secs(1)).unwrap();
    assert_eq!(game.output.stdout(), "added\tred\nding\nslam\t3\nremoved\n");
}

#[test]
fn paths_are_relative_to_the_running_lua_code() {
    let mut game = Game::new();
    game.write("a/door.lua", "Torque.exec('./b/hinge.LUA') function Torque.later() return Torque.exec('./key.cs') end");
    game.write(
        "a/b/hinge.LUA",
        "\u{feff}#!/usr/bin/env tscript\nprint(Torque['$Con::File']) Torque.eval('exec(\"./pin.cs\");')",
    );
    game.write("a/b/pin.cs", "echo(pin);");
    game.write("a/key.cs", "echo(key);");
    assert_eq!(game.script(r#"echo(exec("./a/door.lua")); echo(later());"#), "a/b/hinge.LUA\npin\n1\nkey\n1");
}

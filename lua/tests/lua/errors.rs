//! Errors, their locations and their backtraces.

use tscript::{ErrorKind, Interpreter};

use crate::{Game, backtrace};

#[test]
fn a_backtrace_runs_through_both_languages() {
    let mut game = Game::new();
    game.write("main.cs", "function ping(%n) {\n return pong(%n);\n}\nexec(\"./door.lua\");");
    let door = "local function fail() local none\n return none.x end
        function Torque.pong(n)
          if n == 0 then fail() end
          return Torque.ping(n - 1)
        end
        Torque.ping(1)";
    game.write("door.lua", door);
    let error = game.vm.exec("main.cs").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Script);
    assert_eq!(error.to_string(), "door.lua:2: attempt to index a nil value (local 'none')");
    assert_eq!(error.diagnostic().location().unwrap().source_line(), Some(&b" return none.x end"[..]));
    let expected = [
        "fail at door.lua:2",
        "pong at door.lua:4",
        "ping at main.cs:2",
        "pong at door.lua:5",
        "ping at main.cs:2",
        "top level at door.lua:7",
        "top level at main.cs:4",
    ];
    assert_eq!(backtrace(&error), expected);
}

#[test]
fn a_backtrace_runs_through_coroutines() {
    let mut game = Game::new();
    game.script("function middle() { inner(); }");
    let code = "function Torque.inner()
          coroutine.wrap(function()
            error('deep') end)()
        end
        coroutine.wrap(function()
          Torque.middle() end)()";
    let error = game.failure(code);
    assert_eq!(error.to_string(), "test.lua:3: deep");
    let lines = ["function at test.lua:3", "inner at test.lua:3", "middle at test.cs:1", "function at test.lua:6"];
    assert_eq!(backtrace(&error), [&lines[..], &["top level at test.lua:6"]].concat());
}

#[test]
fn a_long_alternation_keeps_both_ends() {
    let mut game = Game::new();
    game.script("function ping(%n) { return pong(%n); }");
    let error =
        game.failure("function Torque.pong(n)\nassert(n > 0, 'end')\nreturn Torque.ping(n - 1) end\nTorque.ping(80)");
    let frames = backtrace(&error);
    assert_eq!(frames[..3], ["pong at test.lua:2", "ping at test.cs:1", "pong at test.lua:3"]);
    assert_eq!((&*frames[16], &*frames[32]), ("... 131 more calls", "top level at test.lua:4"));
}

#[test]
fn errors_name_the_line_of_the_script_and_never_the_library() {
    let cases = [
        ("Torque.nonesuch()", "there is no function `nonesuch`"),
        ("RootGroup:nonesuch()", "has no method `nonesuch`"),
        ("Torque.strlen()", "`strlen` takes 1 argument, but got 0"),
        ("return ('%d'):format('x')", "to 'format' (number expected, got string)"),
        ("return string.rep()", "bad argument #1 to 'rep' (string expected, got nil)"),
        ("return ('a'):find('[a')", "malformed pattern (missing ']')"),
        ("local door; door:open()", "attempt to call a method of a nil value ('door')"),
        ("local door = {} door.keys[#door] = 1", "attempt to index a nil value ('keys')"),
        ("return 'a' + 1", "attempt to"),
        ("error({})", "an error was raised with a table value"),
        ("error(setmetatable({}, { __tostring = function() return 'own' end }))", "own"),
        ("local t = {} t.__call = t setmetatable(t, t)()", "`__call` must be a function"),
        ("Torque['f(x)'] = print", "cannot be the name of a function"),
        ("Torque.speed = 5", "`speed` must be a function"),
        ("members(ScriptObject{})", "is not a set"),
        ("local __tscript_steps = 0", "are reserved"),
    ];
    for (code, message) in cases {
        let error = Game::new().failure(&format!("\n{code}")).to_string();
        assert!(error.starts_with("test.lua:2: ") && error.contains(message) && !error.contains("library"), "{error}");
    }
}

#[test]
fn pcall_catches_ordinary_errors_of_both_languages() {
    let mut game = Game::new();
    game.vm.register_function("refuse()", "", || Err::<(), _>(tscript::Error::new("no"))).unwrap();
    game.script("function wrapper() {\nrefuse(); }");
    let code = "print(pcall(Torque.wrapper))
        print(pcall(function() Torque.nonesuch() end))
        print(select(2, pcall(error, { 7 }))[1], pcall(function() error('stack overflow') end))
        print(coroutine.resume(coroutine.create(function() Torque.refuse() end)))";
    let expected = "false\ttest.cs:2: no\nfalse\ttest.lua:2: there is no function `nonesuch`
7\tfalse\ttest.lua:3: stack overflow\nfalse\ttest.lua:4: no";
    assert_eq!(game.lua(code), expected);
}

#[test]
fn a_syntax_error_runs_nothing_and_lets_exec_continue() {
    let mut game = Game::new();
    game.write("bad.lua", "print(1)\nif x then = end");
    let error = game.vm.exec("bad.lua").unwrap_err();
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Syntax, "bad.lua:2: unexpected symbol near '='"));
    assert_eq!(game.vm.eval(r#"exec("bad.lua")"#).unwrap(), "0");
    assert_eq!((game.warnings(), game.output.stdout()), (vec![error.to_string()], String::new()));
    let deep = format!("return {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(game.failure(&deep).kind(), ErrorKind::Syntax);
}

#[test]
fn warnings_point_to_the_lua_line() {
    let mut game = Game::new();
    game.write("a.lua", "\nTorque.exec('./none.cs')\nTorque.schedule(0, 0, 'none')\nreturn ('Nobody').hp");
    game.vm.exec("a.lua").unwrap();
    game.vm.advance(std::time::Duration::ZERO).unwrap();
    let places: Vec<_> =
        game.output.diagnostics().iter().map(|warning| warning.location().unwrap().to_string()).collect();
    assert_eq!(places, ["a.lua:2", "a.lua:4", "a.lua:3"]);
}

#[test]
fn a_panic_of_the_host_cannot_be_caught() {
    let mut vm = Interpreter::builder().output(|_: tscript::Level, _: &[u8]| panic!("no output")).build();
    tscript_lua::install(&mut vm);
    for code in ["pcall(print, 1)", "pcall(Torque.echo, 1)"] {
        assert_eq!(vm.run(tscript::Job::source("a.lua", code)).unwrap_err().kind(), ErrorKind::Panic);
    }
}

#[test]
fn a_metatable_in_use_cannot_get_a_call_that_is_not_a_function() {
    let writes = [
        ("m", "m.__call = {}"),
        ("m", "m['__c\\97ll'] = {}"),
        ("m", "local key = '__call' m[key] = {}"),
        ("m", "local a a, m['__' .. 'call'], m[1] = 1, {}, 2"),
        ("m", "m[-setmetatable({}, { __unm = function() return '__call' end })] = {}"),
        ("m", "rawset(m, '__call', {})"),
        ("m", "local _ENV = m __call = {}"),
        ("m", "setmetatable({}, { __newindex = m, __metatable = false }).__call = {}"),
        ("n", "n.__call, setmetatable({}, { __newindex = function() setmetatable({}, n) end }).x = {}, 1"),
        ("getmetatable('')", "getmetatable('').__call = 'a'"),
        ("getmetatable(0)", "getmetatable(0).__call = 1"),
        ("getmetatable(_G)", "getmetatable(_G).__call = {}"),
        ("getmetatable(Torque)", "getmetatable(Torque).__call = {}"),
    ];
    for (metatable, write) in writes {
        let mut game = Game::new();
        let error = game.failure(&format!("m, n = {{}}, {{}} setmetatable({{}}, m)\n{write}"));
        assert_eq!(error.to_string(), "test.lua:2: `__call` must be a function", "{write}");
        assert_eq!(game.lua(&format!("print(rawget({metatable}, '__call'))")), "nil", "{write}");
    }
}

//! What Lua does not get, and the interpreter's policy.

use tscript::{ErrorKind, Feature, FileAccess, FileSystem, Interpreter, Policy};

use crate::Game;

fn with_policy(policy: Policy) -> Game {
    Game::with(Interpreter::builder().policy(policy))
}

#[test]
fn nothing_reaches_the_operating_system() {
    let code = "for _, name in ipairs{ 'os', 'io', 'debug', 'package', 'require', 'dofile', 'loadfile' } do assert(not _G[name], name) end
        print(string.dump, load('return os, io')())";
    assert_eq!(Game::new().lua(code), "nil\tnil\tnil");
}

#[test]
fn binary_chunks_are_refused() {
    let binary = mlua::Lua::new().load("return 1").into_function().unwrap().dump(false);
    let mut game = Game::new();
    game.write("binary.lua", &binary);
    let error = game.vm.exec("binary.lua").unwrap_err();
    assert!(error.kind() == ErrorKind::Syntax && error.to_string().contains("binary chunk"), "{error}");
    let literal: String = binary.iter().map(|byte| format!("\\{byte:03}")).collect();
    for mode in ["nil", "'b'", "'bt'"] {
        let printed = game.lua(&format!("print(load('{literal}', 'x', {mode}))"));
        assert!(printed.starts_with("nil\t") && printed.contains("binary chunk"), "{printed}");
    }
}

#[test]
fn a_finalizer_never_runs() {
    let mut game = Game::new();
    assert_eq!(game.failure("setmetatable({}, { __gc = true })").to_string(), "test.lua:1: `__gc` is not available");
    assert_eq!(game.lua("local m = {} setmetatable({}, m) m.__gc = function() print('ran') end collectgarbage()"), "");
}

#[test]
fn random_numbers_are_the_same_in_every_run() {
    let run = || Game::new().lua("print(math.random(1 << 60)) math.randomseed() print(math.random(1 << 60))");
    let first = run();
    assert_eq!(first.lines().next(), first.lines().nth(1));
    assert_eq!(first, run());
}

#[test]
fn forbidden_syntax_keeps_the_whole_file_from_running() {
    let cases = [
        (Feature::Loops, "while false do end"),
        (Feature::Loops, "repeat until true"),
        (Feature::Loops, "for _ in pairs({}) do end"),
        (Feature::Loops, "goto done ::done::"),
        (Feature::Functions, "local f = function() end"),
        (Feature::Functions, "function Door:open() end"),
    ];
    for (feature, code) in cases {
        let mut game = with_policy(Policy::default().forbid(feature));
        let error = game.failure(&format!("print('while function') -- for\n{code}"));
        assert_eq!((error.kind(), error.diagnostic().location().unwrap().line()), (ErrorKind::Forbidden, 2), "{code}");
        assert_eq!(game.output.stdout(), "");
        assert_eq!(game.failure(&format!("pcall(load, [[{code}]])")).kind(), ErrorKind::Forbidden, "{code}");
        assert_eq!(game.lua("print((('a b'):gsub(' ', '-')))"), "a-b");
    }
}

#[test]
fn forbidden_effects_end_the_job() {
    let cases = [
        (Feature::Objects, "ScriptObject{}"),
        (Feature::Objects, "datablock(SimDataBlock, { name = 'A' })"),
        (Feature::GlobalWrites, "Torque['$a'] = 1"),
        (Feature::Functions, "Torque.say = print"),
        (Feature::Eval, "load('return 1')"),
        (Feature::Eval, "Torque.eval('1;')"),
    ];
    for (feature, code) in cases {
        let mut game = with_policy(Policy::default().forbid(feature));
        let caught =
            if feature == Feature::Functions { code.to_owned() } else { format!("pcall(function() {code} end)") };
        assert_eq!(game.failure(&caught).kind(), ErrorKind::Forbidden, "{code}");
    }
}

#[test]
fn the_policy_on_files_and_built_ins_holds() {
    let write = "local file = FileObject{} print(file:openForWrite('out.txt')) file:close()";
    assert_eq!(Game::new().lua(write), "1");
    let mut game = with_policy(Policy::default().files(FileAccess::ReadOnly).without_function("quit"));
    game.write("write.lua", write);
    game.vm.exec("write.lua").unwrap();
    assert!(game.output.stdout() == "0\n" && game.files.metadata("out.txt").is_err());
    assert_eq!(game.failure("Torque.quit()").kind(), ErrorKind::NotFound);
    let mut game = with_policy(Policy::default().files(FileAccess::None));
    game.write("a.lua", "");
    assert_eq!(game.vm.exec("a.lua").unwrap_err().kind(), ErrorKind::File);
}

//! Steps, memory, depth and interrupts bind Lua, and nothing in Lua can catch them.

use tscript::{ErrorKind, Interpreter, Limits};
use tscript_testing::within_deadline;

use crate::{Game, backtrace};

const LOOP: &str = "function() while true do end end";

/// Code that never ends. `LOOP` stands for a function that never returns.
const ENDLESS: &[&str] = &[
    "while true do end",
    "repeat until false",
    "for i = 1, math.huge do end",
    "::again:: goto again",
    "::a:: ; ::b:: do goto b end ::c::",
    "local function f() return f() end f()",
    "for _ in rawlen, {} do end",
    "while true do pcall(LOOP) end",
    "pcall(LOOP)",
    "xpcall(LOOP, LOOP)",
    "xpcall(error, LOOP)",
    "coroutine.resume(coroutine.create(LOOP))",
    "pcall(coroutine.wrap(function() pcall(LOOP) end))",
    "load(LOOP)",
    "pcall(load('while true do end'))",
    "pcall(function() local x <close> = setmetatable({}, { __close = LOOP }) while true do end end)",
    "pcall(function() local x <close> = setmetatable({}, { __close = function() error('other') end }) while true do end end)",
    "pcall(function() for _ in rawlen, {}, nil, setmetatable({}, { __close = LOOP }) do end end)",
    "local c = coroutine.create(function() local x <close> = setmetatable({}, { __close = LOOP }) coroutine.yield() end)
     coroutine.resume(c) coroutine.close(c)",
    "error(setmetatable({}, { __tostring = LOOP }))",
    "pcall(table.sort, { 1, 2 }, LOOP)",
    "pcall(string.gsub, 'a', 'a', LOOP)",
    "pcall(Torque.eval, 'while (true) {}')",
    "Torque.spin = LOOP pcall(Torque.eval, 'spin();')",
    "pcall(string.find, ('a'):rep(100), ('a*'):rep(30) .. 'b')",
    "pcall(string.match, ('a'):rep(100), ('a-'):rep(30) .. 'b')",
    "pcall(string.gsub, ('a'):rep(100), ('a?'):rep(90) .. ('a'):rep(100) .. 'b', '')",
    "pcall(('a'):rep(100):gmatch(('(.*)'):rep(30) .. 'b'))",
    "pcall(table.move, {}, 1, 1 << 60, 2)",
    "pcall(table.insert, setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
    "pcall(table.remove, setmetatable({}, { __len = function() return 1 << 60 end }), 1)",
    "pcall(table.sort, setmetatable({}, { __len = function() return 1 << 30 end, __index = rawlen, __newindex = rawequal }))",
];

/// Statements whose work is in proportion to a megabyte or to 16,000 items.
const HEAVY: &[&str] = &[
    "local _ = a .. 'x'",
    "local _ = a == b",
    "local _ = pair[1] <= pair[2]",
    "local _ = keyed[b]",
    "local _ = { [b] = 1 }",
    "local _ = rawequal(a, b)",
    "local _ = rawget(keyed, b)",
    "local _ = spaces + 1",
    "tonumber(spaces)",
    "a:find('b')",
    "a:find('b', 1, true)",
    "a:find('%d')",
    "a:match('.*')",
    "a:gmatch('%d')()",
    "a:gsub('%d', '')",
    "('x'):gsub('x', a)",
    "('x'):rep(1e6)",
    "a:upper()",
    "a:lower()",
    "a:reverse()",
    "a:sub(2)",
    "a:byte(1, 16000)",
    "('%s'):format(a)",
    "pcall(string.format, '%s%d', a)",
    "('c1000000'):pack('')",
    "pcall(string.pack, 'c1000000i', '')",
    "('c1000000'):unpack(a)",
    "pcall(string.unpack, 'z', a)",
    "utf8.len(a)",
    "utf8.codepoint(a, 1, 16000)",
    "utf8.offset(a, 999999)",
    "table.concat(pair)",
    "table.concat(list)",
    "table.insert(list, 1, 0)",
    "table.remove(list, 1)",
    "table.move(list, 1, 16000, 1, {})",
    "table.sort(list)",
    "table.sort(pair)",
    "table.unpack(list)",
    "local function pass(...) for _ = 1, 200 do math.max(...) end end pass(table.unpack(list, 1, 100))",
    "collectgarbage()",
    "collectgarbage('step')",
    "pcall(error, a)",
    "load(spaces)",
    "print(a)",
    "Torque.strlen(a)",
    "local _ = Holder.text",
    "Holder.text = a",
    "local _ = Holder[a]",
];

fn limited(change: impl FnOnce(&mut Limits)) -> Game {
    let mut limits = Limits::default();
    change(&mut limits);
    Game::with(Interpreter::builder().limits(limits))
}

/// Checks that code ends with an error of this kind, and that nothing runs after it.
#[track_caller]
fn assert_stopped(game: &mut Game, code: &str, kind: ErrorKind, message: &str) {
    let error = game.failure(&format!("{}\nSurvived = true", code.replace("LOOP", LOOP)));
    assert!(error.kind() == kind && error.to_string().contains(message), "{code}: {error}");
    assert_eq!(error.diagnostic().location().map(|location| location.file()), Some("test.lua"), "{code}: {error}");
    assert_eq!(game.lua("print(Survived, ('usable'):upper())"), "nil\tUSABLE", "{code}");
}

#[test]
fn the_step_limit_ends_whatever_is_endless() {
    within_deadline(|| {
        let mut game = limited(|limits| limits.steps = Some(50_000));
        for code in ENDLESS {
            assert_stopped(&mut game, code, ErrorKind::Limit, "limit of 50000 steps");
        }
    });
}

#[test]
fn an_interrupt_ends_whatever_is_endless() {
    within_deadline(|| {
        let mut game = Game::new();
        let interrupter = game.vm.interrupter();
        let interrupt_soon = move || {
            let interrupter = interrupter.clone();
            std::thread::spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(10));
                interrupter.interrupt();
            });
        };
        game.vm.register_function("interruptSoon()", "", interrupt_soon).unwrap();
        for code in ENDLESS {
            assert_stopped(&mut game, &format!("Torque.interruptSoon() {code}"), ErrorKind::Interrupted, "interrupted");
        }
    });
}

#[test]
fn work_on_large_values_is_paid_for() {
    within_deadline(|| {
        let mut game = Game::new();
        let setup = "a, b, spaces = ('a'):rep(1e6), ('a'):rep(1e6), (' '):rep(1e6) .. 1
            pair, keyed, list = { a, b }, { [a] = 1 }, {}
            for i = 1, 16010 do list[i] = i end
            ScriptObject{ name = 'Holder', text = a }";
        game.lua(setup);
        let mut steps = |statement: &str| {
            game.lua(&format!("function Torque.work() {statement} end"));
            let before = game.vm.steps();
            game.vm.call("work", ()).unwrap_or_else(|error| panic!("{statement}: {error}"));
            game.vm.steps() - before
        };
        for statement in HEAVY {
            let paid = steps(statement);
            assert!(paid > 15_000, "{statement}: {paid} steps");
        }
        for cheap in
            ["a:sub(1, 2)", "a:byte(9)", "a:find('a')", "a:match('^a')", "local _ = #a, a == ''", "utf8.offset(a, 2)"]
        {
            let paid = steps(cheap);
            assert!(paid < 1000, "{cheap}: {paid} steps");
        }
        assert!(steps("(''):rep(1 << 60)") < 1000);
    });
}

#[test]
fn a_long_chain_of_jumps_pays_before_it_is_compiled() {
    within_deadline(|| {
        let mut game = limited(|limits| limits.steps = Some(10_000_000));
        assert_stopped(&mut game, "load('return ' .. ('a or '):rep(5e5) .. 'a')", ErrorKind::Limit, "steps");
    });
}

#[test]
fn a_small_file_fits_small_limits() {
    let mut game = limited(|limits| (limits.steps, limits.memory) = (Some(500), Some(1 << 20)));
    assert_eq!(game.lua("print(1 + 1)"), "2");
}

#[test]
fn the_memory_limit_ends_whatever_grows() {
    let growing = [
        "local t = {} for i = 1, math.huge do t[i] = i end",
        "local t while true do t = { t } end",
        "local s = 'x' while true do s = s .. s end",
        "local s = 'x' while true do s = s .. s .. s .. s .. s .. s .. s .. s .. s end",
        "local s = ('x'):rep(1e8)",
        "local s = ('c100000000'):pack('')",
        "local s = ('x'):rep(1e5) table.concat({ 1, 2, 3 }, s:rep(30))",
        "local s = ('x'):rep(1e5) s:gsub('x', s:sub(1, 1000))",
        "local s, t = ('x'):rep(1e6), {} for i = 1, 999 do t[i] = s end Torque.echo(table.unpack(t))",
        "local s, t = ('x'):rep(1e6), {} for i = 1, 999 do t[i] = s end Torque.echo(t)",
        "local t = {} while true do t[#t + 1] = coroutine.create(print) end",
    ];
    let catchers = [
        "(function() CODE end)()",
        "pcall(function() CODE end)",
        "coroutine.resume(coroutine.create(function() CODE end))",
        "pcall(function() local x <close> = setmetatable({}, { __close = function() error('other') end }) CODE end)",
        "pcall(function() for _ in rawlen, {}, nil, setmetatable({}, { __close = error }) do CODE end end)",
    ];
    within_deadline(move || {
        let mut game = limited(|limits| limits.memory = Some(4 << 20));
        for (code, catcher) in growing.iter().flat_map(|code| catchers.map(|catcher| (code, catcher))) {
            assert_stopped(&mut game, &catcher.replace("CODE", code), ErrorKind::Limit, "memory limit of 4 MB");
        }
    });
}

#[test]
fn both_languages_share_one_memory_limit() {
    let (keep_in_lua, keep_in_script) = ("Kept = ('x'):rep(5e6)", r#"$kept = strrepeat("x", 5000000);"#);
    let mut game = limited(|limits| limits.memory = Some(8 << 20));
    game.lua(keep_in_lua);
    assert!(game.vm.memory_used() > 5_000_000);
    assert_eq!(game.vm.eval(keep_in_script).unwrap_err().kind(), ErrorKind::Limit);
    game.lua("Kept = nil collectgarbage()");
    game.script(keep_in_script);
    assert_eq!(game.failure(keep_in_lua).kind(), ErrorKind::Limit);
}

#[test]
fn garbage_does_not_count_against_the_limit() {
    let mut game = limited(|limits| limits.memory = Some(4 << 20));
    let code = "Kept = ('x'):rep(2.5e6) collectgarbage('stop')
        for i = 1, 500 do local s, o = ('y'):rep(1e5), ScriptObject{ open = true } o:delete() end print('done')";
    assert_eq!(game.lua(code), "done");
}

#[test]
fn a_string_has_the_limit_on_its_length() {
    let mut game = limited(|limits| limits.string_bytes = 1 << 20);
    for code in ["pcall(string.rep, 'x', 1e15)", "local s = ('x'):rep(1e6) pcall(function() return s .. s end)"] {
        assert_stopped(&mut game, code, ErrorKind::Limit, "longer than the limit of 1 MB");
    }
}

#[test]
fn endless_recursion_is_an_error_even_on_a_small_stack() {
    let recursions = [
        "local function f() return 1 + f() end pcall(f)",
        "local function f() pcall(f) end f()",
        "local function f() coroutine.wrap(f)() end pcall(f)",
        "local function f() coroutine.resume(coroutine.create(f)) end f()",
        "local function f() table.sort({ 1, 2 }, f) end pcall(f)",
        "local function f() xpcall(error, f) end f()",
        "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) pcall(function() return t.x end)",
        "local t = setmetatable({}, { __tostring = function(t) return tostring(t) end }) pcall(tostring, t)",
        "function Torque.f() pcall(Torque.f) end Torque.f()",
        "function Torque.f() pcall(Torque.eval, 'f();') end Torque.f()",
    ];
    let run = move || {
        let mut game = Game::new();
        recursions.iter().for_each(|code| assert_stopped(&mut game, code, ErrorKind::Limit, "deeper than"));
        let frames = backtrace(&game.failure("local function f()\nreturn 1 + f() end\nf()"));
        assert_eq!((&*frames[1], &*frames[32]), ("f at test.lua:2", "top level at test.lua:3"));
        let mut game = limited(|limits| limits.frames = usize::MAX);
        assert_stopped(&mut game, recursions[0], ErrorKind::Limit, "deeper than Lua allows");
    };
    within_deadline(move || std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap());
}

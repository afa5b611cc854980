//! How values convert each way.

use crate::Game;

#[test]
fn text_becomes_a_number_only_if_nothing_is_lost() {
    let mut game = Game::new();
    game.lua("function Torque.show(value) print(math.type(value) or type(value), value) end");
    let cases = [
        ("5", "integer\t5"),
        ("-12", "integer\t-12"),
        ("9007199254740993", "integer\t9007199254740993"),
        ("1e+06", "integer\t1000000"),
        ("0.25", "float\t0.25"),
        ("007", "string\t007"),
        ("1.50", "string\t1.50"),
        ("3.14159265", "string\t3.14159265"),
        ("99999999999999999999", "string\t99999999999999999999"),
        ("1 2 3", "string\t1 2 3"),
        ("inf", "string\tinf"),
        ("", "string"),
    ];
    for (text, expected) in cases {
        assert_eq!(game.script(&format!("show(\"{text}\");")), expected);
    }
    assert_eq!(game.script("show();"), "nil\tnil");
}

#[test]
fn lua_values_become_the_text_that_script_would_give() {
    let code = "Torque.echo(1 / 3, '|', 10 / 2, '|', 2 ^ 40, '|', true, false, nil, '|', { 1, 0.5, 'x' }, '|', math.maxinteger)";
    assert_eq!(Game::new().lua(code), "0.333333|5|1099511627776|10|1 0.5 x|9223372036854775807");
    assert_eq!(Game::new().lua(r"local o = ScriptObject{ raw = '\xff\xfe' } print(o.raw == '\xff\xfe')"), "true");
}

#[test]
fn what_has_no_text_is_refused() {
    for value in ["print", "{ a = 1 }", "{ 1, a = 1 }", "{ {} }", "coroutine.create(print)", "Torque"] {
        let error = Game::new().failure(&format!("Torque.echo({value})")).to_string();
        assert!(error.starts_with("test.lua:1: a ") && error.contains("passed to TorqueScript"), "{error}");
    }
    let error = Game::new().failure("\nfunction Torque.f() return print end\nTorque.f()").to_string();
    assert_eq!(error, "test.lua:2: a function cannot be passed to TorqueScript");
}

#[test]
fn fields_work_in_arithmetic_and_comparisons() {
    let mut game = Game::new();
    game.script(
        r#"new ScriptObject(Gate) { width = 3; hp = "4.50"; open = false; barred = "true"; locked = false; };"#,
    );
    let code = "print(Gate.width * 2, Gate.hp < 5, 5 <= Gate.hp, Gate.hp * 2, Gate.unset, Gate.width == 3)
        print(Gate.open, toboolean(Gate.open), toboolean(Gate.barred), toboolean(Gate.unset), Gate.locked)";
    assert_eq!(game.lua(code), "6\ttrue\tfalse\t9.0\tnil\ttrue\n0\tfalse\ttrue\tfalse\tfalse");
    assert_eq!(game.failure("return Gate.barred < 5").to_string(), "test.lua:1: attempt to compare string with number");
}

#[test]
fn a_boolean_that_lua_stores_reads_as_a_boolean() {
    let mut game = Game::new();
    let code =
        "ScriptObject{ name = 'Gate', open = false } ScriptObject{ name = 'Other', open = 0 } Torque['$on'] = false
        print(Gate.open, Other.open, Torque['$ON'])";
    assert_eq!(game.lua(code), "false\t0\tfalse");
    assert_eq!(game.script("echo(Gate.open, $on); Gate.open = true;"), "00");
    assert_eq!(game.lua("print(Gate.open) Gate.open = 1 print(Gate.open)"), "true\n1");
}

#[test]
fn questions_give_booleans() {
    let code = "print(Torque.isObject('Nobody'), RootGroup:isMethod('add'), Torque.strlen(''), Torque.strlen('a'))";
    assert_eq!(Game::new().lua(code), "false\ttrue\t0\t1");
}

#[test]
fn values_between_lua_functions_keep_their_types() {
    let mut game = Game::new();
    game.script("package P { function same(%a) { return Parent::same(%a); } }; function zero() { same(1); return 0; }");
    let code = "function Torque.same(value) return value end
        local function all() return Torque.same(false), Torque.same(true), Torque.same(nil), type(Torque.same('5')), Torque.same(0) end
        print(all()) Torque.activatePackage('P') print(all()) print(Torque.zero(false))";
    assert_eq!(game.lua(code), "false\ttrue\tnil\tstring\t0\nfalse\ttrue\t\tstring\t0\n0");
}

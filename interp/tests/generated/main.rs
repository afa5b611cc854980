//! Generated programs: every mode against the plain mode, and the invariants of objects.
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` give a longer or another run.

mod compare;
mod features;
mod formatting;
mod hot;
mod program;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tscript::{Engine, Interpreter, Mode};

use compare::{COMPILED, INTERPRETED};

fn config() -> ProptestConfig {
    let given = ProptestConfig::default();
    let rng_seed = if given.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { given.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, max_shrink_iters: 500, ..given }
}

fn engines() -> impl Strategy<Value = Engine> {
    proptest::sample::select(Engine::all().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_mode_gives_what_the_plain_mode_gives(bytes in vec(any::<u8>(), 0..1500), engine in engines()) {
        compare::assert_modes_agree(&program::program(&bytes), engine, INTERPRETED);
    }

    #[test]
    fn features_that_keep_state_agree_in_every_mode(bytes in vec(any::<u8>(), 0..120), engine in engines()) {
        compare::assert_modes_agree(&program::feature_program(&bytes), engine, INTERPRETED);
    }

    #[test]
    fn objects_stay_consistent(bytes in vec(any::<u8>(), 0..300), engine in engines()) {
        compare::assert_modes_agree(&program::object_program(&bytes), engine, INTERPRETED);
    }
}

/// Compiling takes much longer than running, above all in a debug build.
fn config_for_machine_code() -> ProptestConfig {
    let divisor = if cfg!(debug_assertions) { 64 } else { 4 };
    ProptestConfig { cases: config().cases.div_ceil(divisor), ..config() }
}

proptest! {
    #![proptest_config(config_for_machine_code())]

    #[test]
    fn machine_code_agrees_on_programs(bytes in vec(any::<u8>(), 0..1500), engine in engines()) {
        compare::assert_modes_agree(&program::program(&bytes), engine, COMPILED);
    }

    #[test]
    fn machine_code_agrees_on_features(bytes in vec(any::<u8>(), 0..120), engine in engines()) {
        compare::assert_modes_agree(&program::feature_program(&bytes), engine, COMPILED);
    }

    #[test]
    fn machine_code_agrees_on_objects(bytes in vec(any::<u8>(), 0..300), engine in engines()) {
        compare::assert_modes_agree(&program::object_program(&bytes), engine, COMPILED);
    }

    #[test]
    fn machine_code_agrees_when_its_types_change(bytes in vec(any::<u8>(), 0..300), engine in engines()) {
        compare::assert_modes_agree(&hot::program(&bytes), engine, COMPILED);
    }
}

#[test]
fn an_empty_index_is_the_plain_local() {
    let output = tscript::Capture::default();
    let mut vm = tscript::Interpreter::builder().output(output.clone()).build();
    vm.eval("function f(%a) { return %a[%none]; } for ($i = 0; $i < 20; $i++) $all = $all @ f(7); echo($all);")
        .unwrap();
    assert_eq!(output.stdout(), "7".repeat(20) + "\n");
}

/// Threaded code reaches 256 slots, and a call with no arguments starts just past the last one.
#[test]
fn a_call_leaves_the_locals_alone_however_many_there_are() {
    for count in 250..260 {
        let locals: String = (0..count).map(|number| format!("%v{number}x = 1; ")).collect();
        let program = format!(
            "function g() {{ %own = 7; return %own; }} function f(%first) {{ {locals} %v0x = g(); return %first; }}"
        );
        let mut vm = tscript::Interpreter::new();
        vm.eval(program).unwrap();
        assert_eq!(
            vm.eval("for (%i = 0; %i < 9; %i++) %all = %all @ f(2); return %all;").unwrap(),
            "222222222",
            "{count}"
        );
    }
}

#[test]
fn the_name_of_a_missing_object_has_no_components() {
    for plain in [false, true] {
        let mut vm = tscript::Interpreter::builder().plain(plain).build();
        assert_eq!(vm.eval(r#"%list = "Ash"; return Ash.x @ "|" @ Ash.r @ "|" @ %list.x;"#).unwrap(), "||Ash");
    }
}

#[test]
fn a_negative_number_of_any_size_can_name_an_object() {
    for (name, plain) in ["-5", "-20000000", "-2147483647"].into_iter().flat_map(|name| [(name, false), (name, true)]) {
        let mut vm = tscript::Interpreter::builder().dialect(tscript::Dialect::T2d).plain(plain).build();
        let script = format!(r#"%o = new SimObject(); %o.setName("{name}"); return isObject({name} | 0);"#);
        assert_eq!(vm.eval(script).unwrap(), "1", "{name}");
    }
}

/// A name keeps the letter case of its first use. The compiler joins constant indices to a name ahead of time,
/// which must not count as a use.
#[test]
fn the_first_write_decides_how_a_name_is_spelled() {
    for (statements, expected) in [
        (r#"%x = %o.hp["BOB"]; %o.hp["bob"] = 1;"#, "hpbob"),
        (r#"if (%never) %o.hp["BOB"] = 2; %o.hp["bob"] = 1;"#, "hpbob"),
        (r#"%k = "bob"; %o.hp[%k] = 1; %o.hp["BOB"] = 2;"#, "hpbob"),
        (r#"%i = 1; %x = %o.hp["BOB", %i]; %o.hp["bob", %i]++;"#, "hpbob_1"),
        (r#"%x = %o.HP1; %o.setFieldValue("hp2", 1);"#, "hp2"),
        (r#"%x = %o.hp["BOB"]; %o = new ScriptObject() { hp["bob"] = 1; };"#, "hpbob"),
        (r#"%x = %o.hp["BOB"]; %o.hp["bob"] = %o.hp["Bob"] @ "x";"#, "hpbob"),
    ] {
        for mode in [Mode::Tiered, Mode::Plain, Mode::Eager] {
            let mut vm = Interpreter::builder().mode(mode).build();
            let body = format!("%o = new ScriptObject(); {statements} return getField(%o.getDynamicField(0), 0);");
            assert_eq!(
                vm.eval(format!("function f() {{ {body} }} return f();")).unwrap(),
                expected,
                "{mode:?}: {body}"
            );
        }
    }
}

#[test]
fn a_failed_read_does_not_decide_how_an_object_or_a_class_is_spelled() {
    for mode in [Mode::Tiered, Mode::Plain, Mode::Eager] {
        let mut vm = Interpreter::builder().mode(mode).build();
        let script = r#"%x = %none.B["OB"] @ %none.C["AT"];
            %o = new ScriptObject() { class = "Cat"; }; %o.setName("Bob"); return %o.getName() SPC %o.class;"#;
        assert_eq!(vm.eval(script).unwrap(), "Bob Cat", "{mode:?}");
    }
}

#[test]
fn a_refused_class_is_reported_once_at_its_declaration() {
    let script = "new ScriptObject() { class = Dog; };
        for ($i = 0; $i < 20; $i++) {
            strlen($i);
            new SimSet() { class = Dog; };
        }";
    for mode in [Mode::Tiered, Mode::Plain, Mode::Eager] {
        let output = tscript::Capture::default();
        let mut vm = Interpreter::builder().mode(mode).output(output.clone()).build();
        vm.run(tscript::Job::source("main.cs", script)).unwrap();
        let lines: Vec<_> = output.diagnostics().iter().map(|warning| warning.location().unwrap().line()).collect();
        assert_eq!(lines, [4], "{mode:?}");
    }
}

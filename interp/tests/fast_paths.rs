//! Checks that the fast tier's special cases agree with `Mode::Plain`, at the values where one case ends and another
//! begins. Each statement meets every value, so its handler also changes from one function to another.

use std::cell::RefCell;
use std::rc::Rc;

use tscript::{Class, Engine, Interpreter, Job, Level, Mode};

const NUMBERS: &str = r#"0; 1; 7; -1; -7; 2.5; -2.5; 0 * -1; 999999; 1000000; 16777216; 16777217; -16777217; 999999999;
    1000000000; 2147483647; 1 << 31; 3 << 30; ~5; 3e9; -3e10; ""; "12"; "-3"; "007"; "1e3"; "x""#;
const TEXTS: &str = r#"0; 2; 20; -1; 1.5; ""; "a"; "A"; "inf"; "5"; "1 2 3"; VectorAdd("1.5 2 3", "0 0 0");
    "a\tb c\n-4\t07"; "fourteen bytes"; "fifteen bytes.."; "FIFTEEN BYTES.."; "word averyveryverylongword 12";
    "\xc3\xa9"; Set; Set.getId()"#;

/// Returns what a script prints and warns.
fn output(engine: Engine, mode: Mode, script: &str) -> Vec<String> {
    let lines = Rc::new(RefCell::new(Vec::new()));
    let sink = lines.clone();
    let output = move |_: Level, line: &[u8]| sink.borrow_mut().push(line.escape_ascii().to_string());
    let mut vm = Interpreter::builder().engine(engine).mode(mode).output(output).build();
    vm.run(Job::source("main.cs", script)).unwrap();
    lines.take()
}

fn assert_modes_agree(script: &str) {
    for engine in Engine::all() {
        let expected = output(engine, Mode::Plain, script);
        assert!(expected.len() > 1);
        // Cranelift is slow in a debug build.
        let compiles = !cfg!(debug_assertions) || engine == Engine::default();
        for mode in [Mode::Eager, Mode::Tiered].into_iter().chain(compiles.then_some(Mode::EagerJit)) {
            let found = output(engine, mode, script);
            found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected, "{engine}, {mode:?}"));
            assert_eq!(found.len(), expected.len(), "{engine}, {mode:?}");
        }
    }
}

/// Runs the statements for each pair of values, which are in `%a` and `%b` and, as text, in `%o.a` and `%o.b`.
fn assert_modes_agree_on_pairs(values: &str, statements: &str) {
    let values: Vec<_> = values.split(';').collect();
    let choose = |variable: &str, index: &str| -> String {
        let choice =
            |(at, value)| format!("if (%{index} == {at}) {{ %{variable} = {value}; %o.{variable} = {value}; }}");
        values.iter().enumerate().map(choice).collect()
    };
    assert_modes_agree(&format!(
        "function same(%x) {{ return %x; }}
        function main() {{
            %o = new ScriptObject(); new SimSet(Set); Set.add(%o, Set);
            for (%i = 0; %i < {count}; %i++) for (%j = 0; %j < {count}; %j++) {{ {} {} echo(%i SPC %j); {statements} }}
        }}
        main();",
        choose("a", "i"),
        choose("b", "j"),
        count = values.len(),
    ));
}

#[test]
fn integer_operators_agree_on_negative_and_wide_operands() {
    let statements = ["%", "&", "|", "^", "<<", ">>"].map(|op| {
        format!(
            "%c = %a {op} %b; $c = %o.a {op} %o.b; %o.c = (%a | 0) {op} (%b + 0);
            echo(%c SPC %c + 0 SPC $c SPC ($c & -1) SPC %o.c SPC same(%a {op} -3) SPC (-3 {op} %b));
            echo((%a {op} 1) SPC (%a {op} 9973) SPC (%o.a {op} 2147483647) SPC (%a {op} 0));"
        )
    });
    assert_modes_agree_on_pairs(NUMBERS, &statements.concat());
}

#[test]
fn counters_and_conditions_agree() {
    assert_modes_agree_on_pairs(
        NUMBERS,
        "%c = %a; %c++; %d = %a; %d--; %e = %a; %e += %b; %n = 0;
        for (%f = %a; %f >= %b && %n < 2; %f--) %n++;
        echo(%c SPC %d SPC %e SPC %n SPC %f SPC (%a < %b) SPC (%o.a && %b) SPC %a * %b + 1);
        echo(mFloor(%a / 2) SPC mFloor(%o.b));",
    );
}

#[test]
fn every_spelling_of_an_element_reaches_one_entry() {
    let statements = r#"$t[%a, %b] = %i; %t[%a] += 1; %o.t1[%b] = %j; $u["x", %a]++;
        $v[%a, 1, %b, %a] = %j; %o.e[%a, %b] = %b; %copy = $absent[%a @ %b];
        %o.w[%a, %j % 2, %b] = %b; $w[1, 2, -1] += %a; %o.w[0, 1] = %b;
        echo(%o.w[%b, 1, %a] SPC %o.w["0_1"] SPC $w[1, 2, -1]);
        $w[%i % 2, %a, %b] = %i; echo($w[0, %b, %a] SPC $w["1_" @ %b, %a] SPC $w["0_" @ %a @ "_" @ %b]);
        echo($t[%a @ "_" @ %b] SPC $t[%b, %a] SPC %t[%o.b] SPC %o.t["1" @ %a] SPC $u["x_" @ %b] SPC $v[%b, 1, %a, %b]
            SPC %o.e[%b, %a] SPC %copy SPC %o.getDynamicFieldCount());"#;
    assert_modes_agree_on_pairs(NUMBERS, statements);
    assert_modes_agree_on_pairs(TEXTS, statements);
}

/// There are more keys than their cache has lines, so lines are replaced.
#[test]
fn many_keys_reach_their_own_entries() {
    let script = r#"function main() {
            for (%i = 0; %i < 40000; %i++) $t[%key[%i] = "k" @ %i @ "x"] = %i;
            for (%turn = 0; %turn < 10; %turn++)
                for (%i = 0; %i < 40000; %i++) %right += $t[%key[%i]]++ == %i + %turn + 1;
            echo(%right);
        }
        main();"#;
    assert_eq!(output(Engine::default(), Mode::Tiered, script), ["400000"]);
}

/// Each call reaches other locals, and starts on slots that `litter` has filled.
#[test]
fn locals_that_a_call_has_not_reached_are_unset() {
    let each = |count: usize, code: &str| (0..count).map(|at| code.replace('#', &at.to_string())).collect::<String>();
    for count in [30, 100, 2000] {
        let (last, middle) = (count - 1, count / 2 + 12);
        assert_modes_agree(&format!(
            r#"function litter() {{ {litter} }}
            function large(%case, %at) {{
                if (%case == 0) {{ {assign} }}
                if (%case == 1) %v[%at] = "by name";
                if (%case == 2) eval("%v{last} = %v{middle} @ 2;");
                if (%case == 3) echo(%v[%at] SPC isDefined("%v{last}") SPC isDefined("%v{middle}", 3));
                if (%case == 4 && (%v{last} = 4)) %v{middle}++;
                for (%turn = 0; %turn < %case - 4; %turn++) if (%turn) echo(%v{last}); else %v{last} = %v{last} @ 5;
                switch (%case) {{ case 7: %v[{middle}] = 7; case 8: foreach$ (%v{middle} in "a b") continue; }}
                echo(%case SPC (%case % 2 ? %v{last} : %v{middle}) SPC %v{middle} SPC %v{last});
                return {join} "";
            }}
            for (%i = 0; %i < 200; %i++) {{ litter(); echo(large(%i % 10, {last})); }}"#,
            litter = each(count + 8, r#"%w# = "a text that is left over";"#),
            assign = each(count, "%v# = #;"),
            join = each(count.min(100), "%v# @ "),
        ));
    }
}

#[test]
fn intrinsics_agree_with_their_built_ins() {
    assert_modes_agree_on_pairs(
        TEXTS,
        r#"echo(strlen(%a) SPC strasc(%o.a) SPC isObject(%a) SPC getSubStr(%a, %b, 1) SPC getSubStr(%o.a, 1, %b));
        echo(getWord(%a, %b) SPC getField(%a, %b) SPC getWord(%a, 1) + 1 SPC getWordCount(%a) SPC getFieldCount(%o.a));
        echo(%a.getCount() SPC %a.getId() SPC Set.getObject(%b) SPC (%a $= %b) SPC (%a $= "inf") SPC (%a $= "a"));
        echo(%a.isMethod(%b) SPC Set.isMethod(%b) SPC Set.isMethod("getId") SPC %o.isMethod("getCount") + 1);
        foreach$ (%word in %a) echo(%word SPC %word + 1);"#,
    );
}

#[test]
fn an_intrinsic_gives_way_to_a_function_that_replaces_it() {
    assert_modes_agree(
        r#"function probe(%set) { echo(strlen("abc") SPC %set.getCount() SPC isObject(%set)); }
        package Longer { function strlen(%text) { return Parent::strlen(%text) + 1; } };
        function Own::getCount() { return "own"; }
        %set = new SimSet();
        for (%i = 0; %i < 9; %i++) probe(%set);
        activatePackage(Longer); probe(%set); probe(new ScriptObject() { class = Own; });
        eval("function isObject() { return 7; } function SimSet::getCount() { return 8; }"); probe(%set);
        deactivatePackage(Longer); probe(%set);"#,
    );
}

#[test]
fn call_and_delete_agree_with_their_tasks() {
    assert_modes_agree(
        r#"function third(%x, %y) { return %x / 3 + %y; }
        function Node::half(%this, %x) { return %this.name SPC %x / 2; }
        function Node::onRemove(%this, %again) {
            echo("removing" SPC %this SPC %again SPC isObject(%this));
            %this.delete();
            if (%this.next) %this.next.delete();
            return 5;
        }
        for (%i = 0; %i < 40; %i++) {
            %node = new ScriptObject() { class = Node; next = %node; };
            %kept = call("third", %i);
            echo(%kept * 3 SPC call(third, 1 << 30 | 1, 0) SPC (call(third, 7) | 0));
            echo(%node.call(half, %i) SPC call(strlen, %i));
        }
        for (%i = 0; %i < 3; %i++) echo("[" @ %node.delete() @ "]" SPC isObject(%node - 39));"#,
    );
}

#[test]
fn a_limit_inside_on_remove_still_destroys_the_object() {
    let mut vm = Interpreter::builder().mode(Mode::Eager).build();
    vm.eval("function endless() { endless(); } function Doomed::onRemove() { endless(); } new ScriptObject(Doomed);")
        .unwrap();
    vm.eval("function end() { Doomed.delete(); } end();").unwrap_err();
    assert_eq!(vm.eval("return isObject(Doomed);").unwrap(), "0");
}

#[test]
fn a_field_that_a_class_gains_is_seen_by_hot_code() {
    let mut vm = Interpreter::builder().mode(Mode::Eager).build();
    vm.register_class(Class::plain("Other").stored_field("mass", "float", 1, "1")).unwrap();
    vm.register_class(Class::plain("Crate")).unwrap();
    vm.eval("function mass(%o) { return %o.mass; } new Crate(Box); new ScriptObject(Plain) { mass = 3; };").unwrap();
    let masses = "return mass(Box.getId()) @ \"|\" @ mass(Plain.getId());";
    assert_eq!(vm.eval(masses).unwrap(), "|3");
    vm.extend_class(Class::plain("Crate").stored_field("mass", "float", 1, "2")).unwrap();
    assert_eq!(vm.eval(masses).unwrap(), "2|3");
}

#[test]
fn built_in_fields_agree_at_sites_that_meet_several_classes() {
    let run = |mode| {
        let lines = Rc::new(RefCell::new(Vec::new()));
        let sink = lines.clone();
        let output = move |_: Level, line: &[u8]| sink.borrow_mut().push(line.escape_ascii().to_string());
        let mut vm = Interpreter::builder().mode(mode).output(output).build();
        let hosted = Class::new("Unit", || 0).field("mass", |mass| *mass, |mass: &mut i32, new| *mass = new);
        vm.register_class(hosted.on_field_set("mass", |vm, _| vm.eval("$writes++;").map(drop))).unwrap();
        vm.register_class(Class::plain("Crate").stored_field("mass", "float", 1, "2")).unwrap();
        let script = r#"function weigh(%o, %mass) {
                %old = %o.mass;
                %o.mass = %mass;
                Hero.mass = %mass;
                echo(%old SPC %o.mass + 1 SPC Hero.mass SPC %o.name SPC $writes);
            }
            %objects = new Unit(Hero) SPC new Crate() SPC new ScriptObject() SPC "Hero Nobody";
            for (%i = 0; %i < 60; %i++) weigh(getWord(%objects, %i / 2 % 5), %i % 7 ? %i / 4 : "heavy");"#;
        vm.run(Job::source("main.cs", script)).unwrap();
        lines.take()
    };
    let expected = run(Mode::Plain);
    assert!(expected.iter().any(|line| line.contains("main.cs:3: there is no object")), "{expected:?}");
    assert_eq!(run(Mode::Eager), expected);
    assert_eq!(run(Mode::Tiered), expected);
}

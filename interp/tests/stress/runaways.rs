//! Tests of scripts that never finish.

use tscript::{Interpreter, Limits, Mode};

use crate::{Game, refused, refused_under};

#[test]
fn recursion_by_any_route() {
    for script in [
        "function again() { again(); } again();",
        r#"function again() { eval("again();"); } again();"#,
        "function again() { call(again); } again();",
        "function Thing::onAdd() { new ScriptObject() { class = Thing; }; } Thing::onAdd();",
        r#"exec("./main.cs");"#,
    ] {
        refused(script, "limit of 20000");
    }
}

#[test]
fn loops_under_a_step_limit() {
    let mut limits = Limits::default();
    limits.steps = Some(100_000);
    for script in ["while (true) $n++;", "for (;;) {}", "function f() { schedule(0, 0, f); } f();"] {
        refused_under(limits, script, "100000 steps");
    }
}

#[test]
fn text_that_doubles() {
    let mut limits = Limits::default();
    limits.string_bytes = 1 << 20;
    for double in ["$s @ $s", r#"strreplace($s, "x", "xx")"#, "strrepeat($s, 2)", r#"expandEscape($s @ "\\")"#] {
        refused_under(limits, format!("$s = x; while (true) $s = {double};"), "limit of 1 MB");
    }
}

#[test]
fn work_that_takes_many_times_its_text_is_refused_before_it_starts() {
    let mut limits = Limits::default();
    limits.memory = Some(2 << 20);
    for script in [
        r#"eval("$a = " @ strrepeat("1+", 30000) @ "1;");"#,
        r#"$b = strrepeat(x, 50000); for ($i = 0; $i < 100; $i++) $v[$i] = $b; export("$v*", "a.cs");"#,
        r#"makeFullPath(strrepeat("a/", 100000));"#,
        r#"$a = strrepeat("\x1f", 300000); export("$a", "a.cs");"#,
        r#"RootGroup.a = strrepeat("\x1f", 300000); RootGroup.save("a.cs");"#,
    ] {
        refused_under(limits, script, "memory limit of 2 MB");
    }
}

#[test]
fn growth_under_a_memory_limit() {
    let mut limits = Limits::default();
    limits.memory = Some(2 << 20);
    for statement in [
        "new ScriptObject();",
        "$a[$n++] = 1;",
        "$a[$n++, x] = 1;",
        "RootGroup.a[$n++] = 1;",
        "schedule(1000, 0, f);",
        r#"eval("function f" @ $n++ @ "() {}");"#,
        r#"{ $f = new FileObject(); $f.openForRead("main.cs"); }"#,
        r#"addPathExpando($n++, "a");"#,
        r#"export("$n", "file" @ $n++);"#,
    ] {
        refused_under(limits, format!("while (true) {statement}"), "memory limit of 2 MB");
    }
}

#[test]
fn copies_of_a_long_text_count_wherever_they_are_kept() {
    let mut limits = Limits::default();
    (limits.memory, limits.steps) = (Some(4 << 20), Some(100_000_000));
    for statement in [
        "$a[$n++] = $list.x;",
        "foreach$ ($word in $list) $a[$n++] = $word;",
        "$manager.subscribe(new SimObject(), e, $long @ $n++);",
        "new SimObject().setFilename($long @ $n++);",
        "new SimObject($long @ $n++);",
        "$a[$long, $n++, x] = 1;",
        r#"eval("function f" @ $n++ @ "() { return \"" @ $long @ "\"; }");"#,
        "linkNamespaces($long @ $n++, Base);",
    ] {
        let script = format!(
            "$long = strrepeat(x, 50000); $list = $long SPC b; $manager = new EventManager(); $manager.registerEvent(e);
             for ($i = 0; $i < 200; $i++) {statement}"
        );
        refused_under(limits, script, "memory limit of 4 MB");
    }
}

#[test]
fn what_is_freed_can_be_used_again() {
    for (setup, round) in [
        ("$o = new ScriptObject();", r#"$o.item[%i] = 1; $o.item[%i - 1] = "";"#),
        ("$o = new ScriptObject();", r#"$o.item[%i, 7] = 1; $o.item[%i - 1, 7] = "";"#),
        ("$o = new ArrayObject();", "$o.push_back(%i, 1); $o.pop_front();"),
        ("$m = new EventManager(); $m.registerEvent(e);", "%o = new SimObject(); $m.subscribe(%o, e); %o.delete();"),
        ("", "%o = new ScriptMsgListener(); registerMessageListener(q, %o); %o.delete();"),
        ("", "%o = new SimObject(); %o.setFilename(file @ %i); %o.delete();"),
        (
            "$f = new FileObject();",
            r#"%p = %i @ ".cs"; $f.openForWrite(%p); $f.writeLine("new SimObject().delete();"); $f.close();
               exec(%p); fileDelete(%p);"#,
        ),
        ("", "activatePackage(missing @ %i); deactivatePackage(missing @ %i);"),
    ] {
        // The JIT allocates its tables when it first compiles, which would look like growth here.
        let mut game = Game::from_builder(Interpreter::builder().mode(Mode::NoJit));
        game.run(format!("{setup} function go(%from, %to) {{ for (%i = %from; %i < %to; %i++) {{ {round} }} }}"))
            .unwrap();
        let [early, late] = [(1, 2000), (2000, 30_000)].map(|rounds| {
            game.vm.call("go", rounds).unwrap();
            game.vm.memory_used()
        });
        assert!(late < early + 30_000, "`{round}` grew from {early} to {late} bytes");
    }
}

#[test]
fn the_source_that_an_event_keeps_counts() {
    let mut limits = Limits::default();
    limits.memory = Some(4 << 20);
    let script = r#"$comment = "//" @ strrepeat(x, 50000);
        function again() { schedule(0, 0, eval, "schedule(100000, 0, f);" @ $comment); schedule(1, 0, again); }
        again();"#;
    refused_under(limits, script, "memory limit of 4 MB");
}

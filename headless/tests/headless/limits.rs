//! Tests that the stand-ins, the models and the report stay within the limits on memory and steps.

use tscript::{Capture, Dialect, Interpreter, Limits};

use crate::{MINUTE, Run, Tree};

/// Defines `$s` as 20,000 bytes, and functions that write a file and a module.
const PRELUDE: &str = r#"
    $s = strrepeat("x", 20000);
    function put(%path, %text) {
        %file = new FileObject(); %file.openForWrite(%path); %file.writeLine(%text); %file.close(); %file.delete();
    }
    function module(%id, %attributes) {
        put("m.taml", "<ModuleDefinition ModuleId='" @ %id @ "' VersionId='1' " @ %attributes @ "/>");
        ModuleDatabase.registerModule("", "m.taml");
        return ModuleDatabase.findModule(%id, 1);
    }
    function asset(%module, %name, %attributes) {
        put("a.taml", "<ImageAsset AssetName='" @ %name @ "' " @ %attributes @ "/>");
        AssetDatabase.addDeclaredAsset(%module, "a.taml");
    }
"#;

fn limited(dialect: Dialect, memory: usize, code: &str) -> (Run, tscript::Result<()>) {
    let tree = Tree::new(&[("main.cs", &format!("{PRELUDE}{code}"))]);
    let (mut limits, output) = (Limits::default(), Capture::default());
    (limits.memory, limits.steps) = (Some(memory), Some(1_000_000_000));
    let boot = tree.game().dialect(dialect).prepare(Interpreter::builder().limits(limits), output.clone());
    let mut run = Run { boot: boot.unwrap(), output };
    let outcome = run.boot.run(MINUTE);
    (run, outcome)
}

#[test]
fn what_a_model_keeps_counts_as_memory() {
    use Dialect::{T2d, T3d3};
    for (dialect, setup, repeated) in [
        (T3d3, "$o = new GuiTextListCtrl();", "$o.addRow($i, $s @ $i);"),
        (T3d3, "$o = new GuiPopUpMenuCtrl();", "$o.add($s @ $i, $i);"),
        (T3d3, "", "new ScriptObject().setColor($s @ $i);"),
        (T3d3, "", "new GameConnection().setConnectArgs($s @ $i);"),
        (T3d3, "$o = new Settings();", "$o.beginGroup($s @ $i);"),
        (T3d3, "function serverCmdGo() {}", "commandToServer('Go', $s @ $i);"),
        (T2d, "$o = new BehaviorTemplate();", "$o.addBehaviorField(a @ $i, b, c, $s @ $i);"),
        (T2d, "", r#"module("M" @ $i, "Dependencies='" @ $s @ "'").Dependencies = "";"#),
        (T2d, "$m = module(M);", r#"asset($m, $i, "a='" @ $s @ "'");"#),
        (T2d, "asset(module(M), $s); $q = new AssetQuery();", "AssetDatabase.findAllAssets($q);"),
    ] {
        let code = format!("{setup} for ($i = 0; $i < 1000; $i++) {{ {repeated} }}");
        let (_, outcome) = limited(dialect, 8 << 20, &code);
        assert!(outcome.is_err_and(|error| error.to_string().contains("memory limit")), "{repeated}");
    }
}

#[test]
fn a_pending_command_counts_its_whole_text() {
    let code = "function serverCmdGo() {} for ($i = 0; $i < 100; $i++) commandToServer('Go', $s @ $i);";
    let mut run = Run::prepared(&Tree::new(&[("main.cs", "")]).game().dialect(Dialect::T3d3));
    let vm = run.boot.interpreter();
    let before = vm.memory_used();
    vm.eval(format!("{PRELUDE}{code}")).unwrap();
    assert!(vm.memory_used() - before > 100 * 20_000);
}

#[test]
fn what_a_model_builds_is_paid_for_first() {
    for code in [
        r#"put("a.taml", "<A>" @ strrepeat("<a/>", 200000) @ "</A>"); TamlRead("a.taml");"#,
        r#"put("a.xml", "<A><Group name='" @ $s @ "'>" @ strrepeat("<Setting name='a'/>", 1000) @ "</Group></A>");
           new Settings(S) { file = "a.xml"; }; S.read();"#,
        r#"$n = strrepeat(1, 20000); eval("new ScriptObject().setSize($n" @ strrepeat(",$n", 1000) @ ");");"#,
        r#"for ($i = 0; $i < 20000; $i++) new ("Custom" @ $i)().delete();"#,
    ] {
        let (_, outcome) = limited(Dialect::T3d4, 8 << 20, code);
        assert!(outcome.is_err_and(|error| error.to_string().contains("memory limit")), "{code}");
    }
}

#[test]
fn state_is_freed_with_its_object() {
    let code = "$source = new ScriptObject();
        for ($i = 0; $i < 5000; $i++) {
            $o = new ScriptObject(); $o.setColor($s @ $i); $source.addListener($o); $o.delete();
            $l = new GuiListBoxCtrl(); $l.addItem($s @ $i); $l.delete();
            if ($i == 100) measure();
        }";
    let mut run = Run::prepared(&Tree::new(&[("main.cs", "")]).game().dialect(Dialect::T2d));
    let vm = run.boot.interpreter();
    vm.register_function("measure()", "", |vm: &mut Interpreter| {
        let used = vm.memory_used();
        vm.set_global("early", used)
    })
    .unwrap();
    vm.eval(format!("{PRELUDE}{code}")).unwrap();
    let (early, late) = (vm.global("early").as_i32() as usize, vm.memory_used());
    assert!(late < early + 50_000, "{early} bytes grew to {late}");
}

#[test]
fn ten_times_the_work_costs_about_ten_times_the_steps() {
    use Dialect::{T2d, T3d3};
    let rows = "$o = new GuiTextListCtrl();";
    for (dialect, setup, loops) in [
        (T3d3, rows, ["$o.addRow($i, a);", "$o.getRowTextById($i);", "$o.removeRowById($i);"]),
        (T3d3, rows, ["$o.addRow($i, a);", "$o.getRowNumById($i);", "$o.removeRow($n - $i - 1);"]),
        (T3d3, "$o = new GuiPopUpMenuCtrl();", ["$o.add(a @ $i, $i);", "$o.findText(A @ $i);", "$o.setSelected($i);"]),
        (
            T2d,
            "$o = new ScriptObject();",
            ["$l[$i] = new SimObject();", "$o.addListener($l[$i]);", "$o.removeListener($l[$i]);"],
        ),
        (T2d, "$o = new Scene();", ["$o.create(Sprite);", "$o.getObject($i);", "$o.getObject(0).delete();"]),
        (T2d, "", ["$l[$i] = new Scene();", "", "$l[$i].delete();"]),
        (
            T2d,
            "",
            ["module(M @ $i);", "ModuleDatabase.loadExplicit(M @ $i);", "ModuleDatabase.isModuleLoaded(M @ $i);"],
        ),
        (T2d, "", ["module(M @ $i);", "", "ModuleDatabase.unregisterModule(M @ $i, 1);"]),
        (T2d, "$m = module(M);", ["asset($m, $i);", "AssetDatabase.acquireAsset(\"M:\" @ $i);", ""]),
    ] {
        let [small, large] = [200, 2000].map(|count| {
            let loops = loops.map(|body| format!("for ($i = 0; $i < $n; $i++) {{ {body} }}")).concat();
            let mut run = Run::prepared(&Tree::new(&[("main.cs", "")]).game().dialect(dialect));
            let vm = run.boot.interpreter();
            vm.eval(format!("{PRELUDE} $n = {count}; {setup}")).unwrap();
            let before = vm.steps();
            vm.eval(loops).unwrap();
            let steps = vm.steps() - before;
            assert_eq!(run.warnings(), "");
            steps
        });
        assert!(large < 13 * small, "{loops:?} took {small} and {large} steps");
    }
}

#[test]
fn a_scan_costs_steps() {
    for (setup, added, scan) in [
        ("$o = new ScriptObject();", "$o.addListener(new SimObject());", "$o.postEvent(Nothing);"),
        ("$o = new Sprite();", "$o.addBehavior(new BehaviorInstance());", "$o.getBehavior(Nothing);"),
        ("", "module(M @ $i);", "ModuleDatabase.findModuleByFilePath(nowhere);"),
        ("$m = module(M); $q = new AssetQuery();", "asset($m, $i);", "AssetDatabase.findAssetType($q, Nothing);"),
        ("", "put(\"d/\" @ $i, a);", "ModuleDatabase.scanModules(d);"),
        ("$o = new GuiControl();", "$c = new GuiControl(); $o.add($c); $o = $c;", "$o.getRoot();"),
    ] {
        let code = format!("{setup} for ($i = 0; $i < 1000; $i++) {{ {added} }}");
        let (mut run, outcome) = limited(Dialect::T2d, 64 << 20, &code);
        outcome.unwrap();
        let vm = run.boot.interpreter();
        let before = vm.steps();
        vm.eval(scan).unwrap();
        assert!(vm.steps() - before >= 1000, "{scan}");
    }
}

#[test]
fn the_report_of_a_runaway_script_is_small() {
    let code = r#"for ($i = 0; $i < 3; $i++) Canvas.setContent($s @ $i);
        new GuiCanvas().setContent($s);
        for ($i = 0; $i < 101000; $i++) new SimObject();
        new SimObject($s);
        while (true) $s = $s @ $s;"#;
    let (run, outcome) = limited(Dialect::T3d3, 64 << 20, code);
    assert!(outcome.is_err());
    let report = run.json();
    assert_eq!(report["objects"].as_array().unwrap().len(), 100_000);
    assert!(report["objects_left_out"].as_u64().unwrap() > 1000);
    let warnings = report["warnings"].as_array().unwrap();
    assert!(warnings.iter().all(|warning| warning["message"].as_str().unwrap().len() < 1010));
    assert!(warnings.last().unwrap()["message"].as_str().unwrap().contains("memory limit"));
}

#[test]
fn the_records_of_natives_count_as_memory_and_keep_no_arguments() {
    let code = r#"for ($i = 0; $i < 1000; $i++) eval("native" @ $i @ "($s @ $i);");"#;
    let [before, after] =
        ["", code].map(|code| limited(Dialect::T3d3, 64 << 20, code).0.boot.interpreter().memory_used());
    assert!((500_000..5_000_000).contains(&(after - before)), "{before} bytes grew to {after}");
}

#[test]
fn a_very_long_name_gets_no_stand_in() {
    let (run, outcome) = limited(Dialect::T3d3, 64 << 20, "eval($s @ \"();\"); echo(isObject(new ($s)()));");
    outcome.unwrap();
    assert_eq!(run.lines(), ["0"]);
    assert!(
        run.json()["natives"].as_array().unwrap().iter().all(|native| native["name"].as_str().unwrap().len() < 300)
    );
}

#[test]
fn a_taml_file_that_reads_itself_ends_at_a_limit() {
    let code = r#"put("a.taml", strrepeat("<SimGroup>", 127) @ "<ScriptObject class='Loop'/>" @ strrepeat("</SimGroup>", 127));
        function Loop::onAdd() { TamlRead("a.taml"); }
        TamlRead("a.taml");"#;
    assert_eq!(limited(Dialect::T3d4, 1 << 30, code).1.unwrap_err().kind(), tscript::ErrorKind::Limit);
}

#[test]
fn settings_read_back_or_warn() {
    let code = r#"new Settings(S) { file = "s.xml"; };
        S.setValue("a\rb/c", "1\r\n2"); S.write(); S.read(); echo(S.value("a\rb/c") $= "1\r\n2");
        S.setValue(latin, "caf\xe9"); echo(S.write());
        S.setValue(large, strrepeat($s, 900)); echo(S.write()); S.read(); echo(strlen(S.value("a\rb/c")));"#;
    let (run, outcome) = limited(Dialect::T3d3, 1 << 30, code);
    outcome.unwrap();
    assert_eq!(run.lines(), ["1", "1", "0", "4"]);
    for warning in ["bytes that are not UTF-8", "cannot write `s.xml`: it is larger than 16 MB"] {
        assert!(run.warnings().contains(warning), "{}", run.warnings());
    }
}

#[test]
fn a_class_that_is_named_after_an_object_is_unknown() {
    let (run, outcome) = limited(Dialect::T3d3, 64 << 20, "new ScriptObject(Taken); echo(isObject(new Taken()));");
    outcome.unwrap();
    assert_eq!(run.lines(), ["0"]);
    assert!(run.warnings().contains("Taken"), "{}", run.warnings());
}

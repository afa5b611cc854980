//! Tests of the description of a game's own engine. The samples were written for these tests.

use std::path::Path;

use serde_json::json;
use tscript::Dialect;
use tscript_headless::{EngineApi, EngineDescription};

use super::{Run, Tree};

/// Returns `name min..max` for each native whose counts are given.
fn counted(path: &Path) -> Vec<String> {
    let description = EngineDescription::read(path).unwrap();
    let natives = description.counted_natives().map(|native| {
        let class = native.class().map(|class| format!("{class}.")).unwrap_or_default();
        let max = native.max_args().map(|max| max.to_string()).unwrap_or_default();
        format!("{class}{} {}..{max}", native.name(), native.min_args())
    });
    natives.collect()
}

fn counted_in(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    counted(&Tree::new(&[]).write(name, bytes))
}

fn error_in(name: &str, text: &str) -> String {
    EngineDescription::read(Tree::new(&[]).write(name, text)).unwrap_err().to_string()
}

fn boot(dialect: Dialect, engine: &[(&str, &str)], main: &str) -> Run {
    let (engine, game) = (Tree::new(engine), Tree::new(&[("main.cs", main)]));
    let mut paths: Vec<_> = engine.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let descriptions = paths.iter().map(|path| EngineDescription::read(path).unwrap());
    Run::of(&descriptions.fold(game.game().dialect(dialect), tscript_headless::Game::engine_description))
}

#[test]
fn the_macros_of_every_generation_are_read() {
    let source = r#"
        ConsoleFunction(brew, bool, 2, 3, "(tea [, milk])") { return true; }
        ConsoleFunction(stir, void, 1, 0, "") {}
        ConsoleMethod(Kettle, fill, void, 3, 3, "a, (b" "c") {}
        ConsoleStaticMethod(Kettle, count, S32, 1, 1, "") { return 0; }
        ConsoleMethodWithDocs(Kettle, pour, ConsoleVoid, 2, 2 + CUPS, (cups...)) {}
        DefineEngineFunction(steep, F32, (S32 a, Point3F b, const char* c), (Point3F(0, 0, 1), ""), "") { return 0; }
        DefineEngineMethod(Kettle, boil, void, (),, "") {}
        DefineConsoleStaticMethod(Kettle, find, S32, (const char* name),, "") { return 0; }
        DefineEngineStringlyVariadicFunction(sip, void, 2, 5, "") {}
        DefineNewEngineFunction(notForScripts, void, (),, "") {}
        void init() {
            Con::addCommand("whistle", cWhistle, "", 1, 2);
            Con::addCommand("Kettle", "descale", cDescale, "", 3, 3);
            Con::addCommand(name, callback, usage, min, max);
        }
        #ifdef WINDOWS
        ConsoleFunction(serve, void, 2, 2, "") {
        #else
        ConsoleFunction(serve, void, 4, 4, "") {
        #endif
        }
    "#;
    let expected = "brew 1..2, stir 0.., Kettle.fill 1..1, Kettle::count 0..0, Kettle.pour 0.., steep 1..3, \
        Kettle.boil 0..0, Kettle::find 1..1, sip 1..4, whistle 0..1, Kettle.descale 1..1, serve 1..3";
    assert_eq!(counted_in("tea.cc", source).join(", "), expected);
}

#[test]
fn comments_strings_and_dead_code_declare_nothing() {
    let source = r##"
        // ConsoleFunction(a, void, 1, 1, "") \
           ConsoleFunction(b, void, 1, 1, "")
        /* ConsoleFunction(c, void, 1, 1, "") */
        const char* text = "\" ConsoleFunction(d, void, 1, 1, 0) /*"; char quote = '"';
        const char* raw = R"x( )" ConsoleFunction(e, void, 1, 1, "") )x";
        #define ConsoleFunction(name, result, min, max, usage) result name()
        #define UNUSED ConsoleFunction(f, void, 1, 1, "")
        #if 0
        It isn't compiled.
        #ifdef ANY
        #else
        ConsoleFunction(g, void, 1, 1, "") {}
        #endif
        #else
        ConsoleFunction /* here */ (real, void, 1, 1, "// no comment") {}
        #endif
    "##;
    assert_eq!(counted_in("a.cpp", source), ["real 0..0"]);
}

#[test]
fn an_engines_own_macros_are_expanded() {
    let binds = "#define GETTER(type, name) DefineEngineMethod(type, get##name, S32, (),, #name)\n\
        #define BOTH(type, name) GETTER(type, name) {} \\\n ConsoleMethod(type, set##name, void, 3, 3, \"\") {}\n\
        #define LOOP(x) LOOP(x) GETTER(Pot, x)";
    let tree = Tree::new(&[("a.cpp", "BOTH(Kettle, Heat) LOOP(Lid)"), ("z/binds.h", binds)]);
    assert_eq!(counted(tree.path()), ["Kettle.getHeat 0..0", "Kettle.setHeat 1..1", "Pot.getLid 0..0"]);
}

const KETTLE: &str = r#"
    class Vessel : public Ticking, public GameBase { protected: static void initPersistFields(); };
    class Kettle : public Vessel { enum { Spouts = 2 }; struct Lid : public SimSet { }; };
    IMPLEMENT_CO_NETOBJECT_V1(Kettle);
    void Vessel::initPersistFields() { addField("litres", TypeF32, Offset(mLitres, Vessel)); }
    void Kettle::initPersistFields() { addField("spout", TypeS32, Offset(mSpout, Kettle), Spouts, NULL, "a, b"); }
    ConsoleMethod(Kettle, isHot, bool, 2, 2, "") { return false; }
    ConsoleFunction(brew, S32, 2, 3, "") { return 0; }
"#;

#[test]
fn the_boot_uses_parents_fields_and_results() {
    let main = r#"
        new Kettle(K) { litres = "1.50 l"; spout[1] = 2.7; };
        function K::name(%this) { return "own"; }
        echo(K.litres SPC K.spout[1] SPC K.isHot() SPC brew("tea") SPC K.getTransform() SPC K.name());
        other();
    "#;
    for dialect in [Dialect::Tge, Dialect::T3d3] {
        let run = boot(dialect, &[("kettle.cpp", KETTLE)], main);
        assert_eq!(run.lines(), ["1.5 2 0 0 0 0 0 1 0 0 0 own"], "{dialect}");
        let known = ["Kettle", "isHot", "brew", "other"].map(|name| run.native(name)["known"].clone());
        assert_eq!(known, [true, true, true, false]);
        let brew = run.native("brew");
        assert_eq!(json!([brew["min_args"], brew["max_args"], brew["returns"]]), json!([1, 2, "int"]));
        assert_eq!(run.native("Kettle")["parent"], "GameBase");
    }
}

#[test]
fn a_native_with_broken_code_keeps_its_name() {
    let source = "DefineEngineFunction(broken, bool, (S32 a,, \"\") { return true; }";
    let run = boot(Dialect::T3d3, &[("a.cpp", source)], "echo(broken(1));");
    assert_eq!((run.lines(), run.native("broken")["known"].clone()), (vec!["0".into()], json!(true)));
}

const OLD_DUMP: &str = "Loading the café...
==>dumpConsoleClasses();
class  SimObject {
  public:
   virtual int getId() {}
};

/// Stub class
class  Lobby : public SimObject {
  public:
};

class  Kettle : public SimObject {
  public:
   /*!  Fills it.
class Example {
}; */
   virtual void fill(float litres [, bool hot]) {}
   virtual Script onBoil() {}
   virtual bool isHot() {}

   /*! @name Sizes
   @{ */
   /*!
    */
   float litres;
   /// @}
};

class  Pantry {
  public:
   virtual int count(string item,
      bool fresh = true) {}
};
==>dumpConsoleFunctions();
namespace Global {
   /*! This comment was cut o
   virtual bool brew(tea, ...) {}
};
Shutting down };
";

#[test]
fn an_old_dump_is_read_however_it_was_saved() {
    let expected = ["Kettle.fill 1..2", "Pantry.count 1..2", "brew 1.."];
    let stamped = |stamp: &str| OLD_DUMP.lines().map(|line| format!("{stamp}{line}\r\n")).collect::<String>();
    let utf16 = format!("\u{feff}{OLD_DUMP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = OLD_DUMP.chars().map(|character| character as u8).collect();
    let stamps = ["", "[2020-1-2 03:04:05][+  12.345] ", "2020-01-02 03:04:05.678 "];
    for bytes in stamps.map(|stamp| stamped(stamp).into_bytes()).into_iter().chain([utf16, latin]) {
        assert_eq!(counted_in("console.log", bytes), expected);
    }
}

#[test]
fn a_dumps_namespaces_are_not_classes() {
    let main = r#"
        new ScriptObject(Lobby);
        new Kettle(K) { litres = "2.50"; };
        echo(Lobby.getClassName() SPC K.litres SPC K.isHot() SPC Pantry::count("tea") SPC isClass(Lobby));
        K.onBoil();
    "#;
    let run = boot(Dialect::T3d3, &[("dump.txt", OLD_DUMP)], main);
    assert_eq!(run.lines(), ["ScriptObject 2.5 0 0 0"]);
    assert_eq!(["isHot", "Pantry::count", "onBoil"].map(|name| run.native(name)["known"].clone()), [true, true, false]);
}

#[test]
fn a_dumped_method_may_be_static() {
    let dump = "class  Kettle : public SimObject {\n   virtual int count(()) {}\n   virtual bool isHot(()) {}\n};";
    let run = boot(Dialect::T3d3, &[("dump.txt", dump)], "echo(Kettle::count() SPC new Kettle().isHot());");
    assert_eq!((run.lines(), run.warnings()), (vec!["0 0".into()], String::new()));
}

#[test]
fn a_declaration_replaces_the_tables_counts_and_a_usage_text_widens_them() {
    let dump = r#"class  ShapeBase : public GameBase {
      /*! Called when it boils. */
      void onBoil( float heat );
   virtual void setEnergyLevel(( float level, Point3F at=Point3F(0, 0, 0), string why="a, b" )) {}
   virtual const char* setRechargeRate(( float rate, int slot )) {}
   virtual void setRepairRate(rate, slot) {}
   virtual void setDamageLevel(( float levels... )...) {}
   float heat[4];
};"#;
    let description = EngineDescription::read(Tree::new(&[]).write("dump", dump)).unwrap();
    let api = EngineApi::of(Dialect::T3d3).with_description(&description);
    let counts = ["setEnergyLevel", "setRechargeRate", "setRepairRate", "setDamageLevel"].map(|name| {
        let method = api.methods().find(|method| method.name() == name && method.class() == Some("ShapeBase")).unwrap();
        (method.min_args(), method.max_args().unwrap())
    });
    assert_eq!(counts, [(1, 3), (2, 2), (1, 2), (1, 1)]);
}

#[test]
fn tscripts_own_dump_changes_no_stand_in() {
    let main = "echo(new AIPlayer().getEnergyLevel() SPC physicsPluginPresent());";
    let dump = Run::of_main(Dialect::T3d3, "dumpConsoleClasses(); dumpConsoleFunctions();").output.stdout();
    let (plain, described) = (Run::of_main(Dialect::T3d3, main), boot(Dialect::T3d3, &[("dump", &dump)], main));
    assert_eq!(plain.lines(), described.lines());
    assert_eq!(plain.json()["natives"], described.json()["natives"]);
    assert_eq!(boot(Dialect::Tge, &[("dump", &dump)], main).native("physicsPluginPresent")["known"], true);
}

#[test]
fn a_malformed_description_names_its_line_and_cause() {
    let long_name = format!("\nConsoleFunction({}, void, 1, 1, 0)", "a".repeat(200));
    let doubling = (1..12).map(|n| format!("#define M{n} {}\n", format!("M{} ", n - 1).repeat(20)));
    let bomb = format!("#define M0 ConsoleFunction(a, void, 1, 1, 0)\n{}M11", doubling.collect::<String>());
    for (name, text, message) in [
        (
            "d.log",
            "hi\nclass  A : public B {\n   virtual void f() {}\n",
            "d.log:2: `class A` has no `};` before the file ends",
        ),
        ("d.log", "namespace Global {\nclass  A {\n};", "d.log:1: `namespace Global` has no `};` before line 2"),
        (
            "d.log",
            "namespace Global {\n virtual void f(\n};",
            "d.log:2: expected a function, a field or `};`, but found `virtual void f(`",
        ),
        ("d.log", "namespace Global {\n virtual void f() {}\n};\nclass  A : pub", "d.log:4: the file ends inside"),
        ("d.log", "clas A {\n virtual void f() {}\n};", "d.log:2: `virtual void f() {}` is in no `class`"),
        ("d.log", "\nclass  A : public B {\n};\nclass  B : public A {\n};", "d.log:2: the parents of `A` form a cycle"),
        ("d.log", "namespace Global {\n virtual Script f() {}\n};", "d.log: it describes no natives"),
        ("d.log", "", "d.log: it describes no natives"),
        ("a.cpp", "int main() {}", "a.cpp: it describes no natives"),
        ("a.cpp", "\n\nConsoleMethod(Kettle", "a.cpp:3: `ConsoleMethod`: expected the name and the result"),
        ("a.cpp", &long_name, "a.cpp:2: `ConsoleFunction`: the name of a native is longer than 100 bytes"),
        ("a.cpp", &bomb, "a.cpp:13: macros expand to over 64 MB"),
    ] {
        let error = error_in(name, text);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_description_that_is_cut_anywhere_does_not_panic() {
    let tree = Tree::new(&[]);
    for (name, text) in [("a.cpp", KETTLE), ("a.log", OLD_DUMP)] {
        let read = |end| EngineDescription::read(tree.write(name, &text.as_bytes()[..end])).is_ok();
        let results: Vec<_> = (0..=text.len()).map(read).collect();
        assert_eq!((results.first(), results.last()), (Some(&false), Some(&true)));
    }
}

#[test]
fn cycles_of_parents_do_not_stop_a_boot() {
    let source = "class A : public B {}; class B : public A {}; IMPLEMENT_CONOBJECT(A); IMPLEMENT_CONOBJECT(B);
        class ShapeBase : public Player {}; IMPLEMENT_CONOBJECT(ShapeBase);
        class SimObject : public A {}; IMPLEMENT_CONOBJECT(SimObject);
        class SimGroup : public C {}; IMPLEMENT_CONOBJECT(SimGroup); IMPLEMENT_CONOBJECT(C);";
    let main = "echo(isObject(new A()) SPC isObject(new B()) SPC isObject(new C()) SPC isObject(new Player()));";
    let run = boot(Dialect::T3d3, &[("a.cpp", source)], main);
    assert_eq!((run.lines(), run.native("Player")["parent"].clone()), (vec!["1 1 1 1".into()], json!("ShapeBase")));
}

#[test]
fn the_models_assume_nothing_about_a_described_class() {
    let main = r#"
        datablock GameBaseData(Copper) { category = "pots"; };
        function Copper::onAdd(%this, %kettle) { echo("added"); }
        new Kettle() { dataBlock = Copper; };
    "#;
    assert_eq!(boot(Dialect::T3d3, &[("kettle.cpp", KETTLE)], main).lines(), ["added"]);
}

//! Shows that a new engine needs one row of rules and nothing else.

use tscript::{Capture, Dialect, Engine, Interpreter, Job};
use tscript_analysis::lint::{Lint, Linter, Settings};
use tscript_analysis::{Natives, Project, Provider, Signature};
use tscript_engines::{EventRules, MathRules, Rules, TGE, Ties};
use tscript_headless::EngineApi;

use crate::{Run, Tree};

static MADE_UP: Rules = Rules {
    name: "made-up",
    events: EventRules { ties: Ties::OldestFirst, ..TGE.events },
    math: MathRules { atan_takes_x_first: true, ..TGE.math },
    ..TGE
};

fn output(engine: Engine, script: &str) -> String {
    let output = Capture::default();
    let mut vm = Interpreter::builder().engine(engine).output(output.clone()).build();
    vm.run(Job::source("main.cs", script)).unwrap();
    vm.advance(crate::MINUTE).unwrap();
    output.stdout()
}

#[test]
fn an_interpreter_shows_the_two_differences_and_otherwise_the_base() {
    let (made_up, tge) = (MADE_UP.engine(), Dialect::Tge.into());
    let differing = "echo(mAtan(0, 1)); schedule(1, 0, echo, first); schedule(1, 0, echo, second);";
    assert_eq!(output(tge, differing), "0\nsecond\nfirst\n");
    assert_eq!(output(made_up, differing), "1.5708\nfirst\nsecond\n");

    let inherited = r#"echo(new SimObject(), " ", strcmp("a", "c"), " ", 1 / 3, " ", getRandom(1000));"#;
    assert_eq!(output(made_up, inherited), output(tge, inherited));
    for other in [Dialect::T2d, Dialect::T3d3, Dialect::T3d4] {
        assert_ne!(output(made_up, inherited), output(other.into(), inherited));
    }
}

#[test]
fn a_game_boots_and_is_reported_under_the_new_name() {
    let main = "new AudioProfile(Beep); echo($TypeMasks::WaterObjectType, isObject(ClientGroup), mAtan(0, 1));";
    let tree = Tree::new(&[("main.cs", main)]);
    let mut run = Run::of(&tree.game().engine(MADE_UP.engine()));
    assert_eq!((run.lines(), run.warnings()), (vec!["1611.5708".to_owned()], String::new()));
    assert_eq!(run.json()["game"]["dialect"], "made-up");
    assert_eq!(run.native("AudioProfile")["known"], true);
    assert_eq!(run.boot.engine(), MADE_UP.engine());
    assert_eq!((run.boot.dialect(), run.boot.interpreter().dialect()), (Dialect::Tge, Dialect::Tge));
}

#[test]
fn a_project_is_linted_against_the_natives_of_the_base() {
    let mut natives = Natives::default();
    for native in EngineApi::of_engine(MADE_UP.engine()).functions() {
        let (name, min_args, max_args) = (native.name(), native.min_args(), native.max_args());
        natives.add(Provider::Engine, Signature { namespace: None, name, min_args, max_args });
    }
    let mut project = Project::default();
    project.set("main.cs", b"setModPaths(base);\nsetModPaths();\ngetScene(0);");
    let (file, settings) =
        (project.file("main.cs").unwrap(), Settings { natives_are_exact: true, ..Default::default() });
    let findings = Linter::new(&project, &natives, &settings).lint(file);
    let found: Vec<_> = findings.iter().map(|finding| (file.line(finding.span), finding.lint)).collect();
    assert_eq!(found, [(2, Lint::ArgumentCount), (3, Lint::UndefinedFunction)]);
}

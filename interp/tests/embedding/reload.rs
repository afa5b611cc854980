//! Tests of hot reload.

use std::time::Duration;

use tscript::{Dialect, Engine, ErrorKind, FileSystem, Interpreter, Job, MemoryFiles, Progress};

use crate::{files, value};

const GAME: &str = r#"
    $runs++;
    function Hero::greet(%this) { return "hello1" SPC %this.level; }
    function tick() { $ticked = "tick1"; }
    function wait() { while (!$go) {} return "wait1" SPC Ann.greet(); }
    package Loud { function Hero::greet(%this) { return Parent::greet(%this) SPC "loud1"; } };
    package Quiet { function Hero::greet(%this) { return "quiet1"; } };
    new ScriptObject(Ann) { class = Hero; level = 1; };
    schedule(100, 0, tick);
    activatePackage(Loud);"#;

fn running(dialect: Engine) -> (Interpreter, MemoryFiles) {
    let files = files(&[("game.cs", GAME)]);
    let mut vm = Interpreter::builder().engine(dialect).files(files.clone()).build();
    vm.exec("game.cs").unwrap();
    assert_eq!(
        value(&mut vm, "function greet() { return Ann.greet(); } Ann.level = 7; return greet();"),
        "hello1 7 loud1"
    );
    (vm, files)
}

fn second_version() -> String {
    GAME.replace("1\"", "2\"")
}

#[test]
fn functions_and_packages_change_and_all_else_stays() {
    for dialect in Engine::all() {
        let (mut vm, files) = running(dialect);
        let objects = vm.objects();
        files.write("game.cs", second_version().as_bytes()).unwrap();
        vm.reload("game.cs").unwrap();
        assert_eq!((vm.objects(), vm.events().len()), (objects, 1));
        vm.advance(Duration::from_millis(100)).unwrap();
        assert_eq!(value(&mut vm, "greet() SPC $runs SPC $ticked"), "hello2 7 loud2 1 tick2", "{dialect}");
        assert_eq!(value(&mut vm, "deactivatePackage(Loud); return greet();"), "hello2 7");
        assert_eq!(value(&mut vm, "activatePackage(Quiet); return greet();"), "quiet2");
    }
}

#[test]
fn a_file_with_a_syntax_error_changes_nothing() {
    for dialect in Engine::all() {
        let (mut vm, files) = running(dialect);
        files.write("game.cs", (second_version() + "\nfunction half( {").as_bytes()).unwrap();
        let error = vm.reload("game.cs").unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().location().unwrap().line()), (ErrorKind::Syntax, 11));
        assert_eq!(value(&mut vm, "greet()"), "hello1 7 loud1");
    }
}

#[test]
fn a_running_function_finishes_with_its_old_code() {
    let (mut vm, files) = running(Dialect::T3d3.into());
    vm.start(Job::call("wait", ())).unwrap();
    assert_eq!(vm.resume(50).unwrap(), Progress::Paused);
    files.write("game.cs", second_version().as_bytes()).unwrap();
    vm.reload("game.cs").unwrap();
    vm.set_global("go", true).unwrap();
    assert_eq!(vm.resume(1000).unwrap(), Progress::Done("wait1 hello2 7 loud2".into()));
}

#[test]
fn an_override_that_was_deleted_from_a_package_is_gone() {
    let (mut vm, files) = running(Dialect::T3d3.into());
    let edited = GAME.replace("package Loud { function Hero::greet", "package Loud { function Hero::shout");
    files.write("game.cs", edited.as_bytes()).unwrap();
    vm.reload("game.cs").unwrap();
    assert_eq!(value(&mut vm, "greet()"), "hello1 7");
}

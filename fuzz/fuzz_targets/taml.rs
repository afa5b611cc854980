//! Checks that any bytes are either rejected with a line number, or read as objects that can be deleted again.

#![no_main]

use std::cell::RefCell;
use std::fs;

use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;
use tscript::{Dialect, Interpreter, Level};
use tscript_headless::{Game, check_taml};

const FILE: &str = "input.taml";

thread_local! {
    /// The game that every input shares, because booting takes far longer than reading a file.
    static GAME: RefCell<(TempDir, Interpreter)> = RefCell::new(boot());
}

fn boot() -> (TempDir, Interpreter) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["main.cs", FILE] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let game = Game::new(folder.path()).dialect(Dialect::T2d);
    let boot = game.prepare(Interpreter::builder(), |_: Level, _: &[u8]| {}).unwrap();
    (folder, boot.into_interpreter())
}

fuzz_target!(|file: &[u8]| {
    if let Err(error) = check_taml(file) {
        return assert!(error.to_string().starts_with("line "), "{error}");
    }
    GAME.with_borrow_mut(|(folder, vm)| {
        fs::write(folder.path().join(FILE), file).unwrap();
        let before = vm.objects();
        vm.call("TamlRead", (FILE,)).unwrap();
        for object in vm.objects() {
            if !before.contains(&object) && vm.exists(object) {
                vm.delete(object).unwrap();
            }
        }
        assert!(vm.objects().iter().all(|object| before.contains(object)));
    });
});

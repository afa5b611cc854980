//! Checks that any bytes are either rejected with a line or an offset, or read as objects that can be written in each
//! format and deleted again.

#![no_main]

use std::cell::RefCell;
use std::fs;

use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;
use tscript::{Dialect, Interpreter, Level};
use tscript_headless::{Game, check_taml};

const FILE: &str = "input.taml";
const FORMATS: [&str; 3] = ["xml", "json", "binary"];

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
        return assert!(["line ", "offset "].iter().any(|place| error.to_string().starts_with(place)), "{error}");
    }
    GAME.with_borrow_mut(|(folder, vm)| {
        fs::write(folder.path().join(FILE), file).unwrap();
        let before = vm.objects();
        for format in FORMATS {
            let root = vm.call("TamlRead", (FILE, format)).unwrap();
            for format in FORMATS {
                if vm.call("TamlWrite", (&root, "copy", format)).unwrap().as_bool() {
                    assert_ne!(vm.call("TamlRead", ("copy", format)).unwrap(), "", "{format} does not read back");
                }
            }
        }
        for object in vm.objects() {
            if !before.contains(&object) && vm.exists(object) {
                vm.delete(object).unwrap();
            }
        }
        assert!(vm.objects().iter().all(|object| before.contains(object)));
    });
});

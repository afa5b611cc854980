//! Games that a host keeps in its own file system, or runs in slices.

use tscript::{Capture, FileSystem, Interpreter, Limits, MemoryFiles, Progress};
use tscript_headless::{Boot, Game};

use crate::files::zip;
use crate::{MINUTE, Tree};

fn in_memory(files: &[(&str, &[u8])]) -> MemoryFiles {
    let memory = MemoryFiles::new();
    files.iter().for_each(|(path, bytes)| memory.write(path, bytes).unwrap());
    memory
}

fn printed(game: &Game, files: MemoryFiles) -> (Boot, String) {
    let output = Capture::default();
    let mut boot = game.prepare_in(files, Interpreter::builder(), output.clone()).unwrap();
    boot.run(MINUTE).unwrap();
    (boot, output.stdout())
}

#[test]
fn a_game_its_archives_its_mods_and_its_shims_come_from_the_hosts_files() {
    let main = br#"exec("a.cs"); exec("pack/b.cs"); echo($a, $b, getDesktopResolution()); export("$a", "out.cs");"#;
    let files = in_memory(&[
        ("Games/One/main.cs", main),
        ("Games/One/a.cs", b"$a = 1;"),
        ("Games/One/pack.zip", &zip(&[("b.cs", "$b = 2;")])),
        ("mod/a.cs", b"$a = 3;"),
        ("shim.cs", b"function getDesktopResolution() { return 4; }"),
    ]);
    let (boot, output) = printed(&Game::new("games").add_mod("mod").add_shim("shim.cs"), files.clone());
    assert_eq!(output, "324\n");
    assert!(boot.files().locate("OUT.cs").is_some() && boot.folders().is_empty());
    assert_eq!(files.locate("games/one/out.cs"), None);
}

#[test]
fn the_game_can_be_all_the_files_a_main_script_or_an_archive() {
    let packed = zip(&[("inner/main.cs", "echo(packed);")]);
    let files = in_memory(&[("main.cs", b"echo(whole);"), ("tools/start.cs", b"echo(named);"), ("a.zip", &packed)]);
    for (path, expected) in
        [("", "whole\n"), ("main.cs", "whole\n"), ("tools/start.cs", "named\n"), ("a.zip", "packed\n")]
    {
        assert_eq!(printed(&Game::new(path), files.clone()).1, expected);
    }
    for path in ["missing", "../main.cs"] {
        let opened = Game::new(path).prepare_in(files.clone(), Interpreter::builder(), Capture::default());
        assert!(opened.err().unwrap().to_string().starts_with(&format!("cannot use `{path}`")));
    }
}

#[test]
fn a_run_in_slices_gives_the_report_of_a_whole_run() {
    let tick = "function tick(%n) { for (%i = 0; %i < 50; %i++) {} echo(%n); schedule(7000, 0, tick, %n + 1); }";
    for ending in ["", "tick(0);", "schedule(9000, 0, quit); tick(0); function onExit() { echo(bye); }", "while (1) {}"]
    {
        let tree =
            Tree::new(&[("main.cs", &format!("{tick} new GuiControl(); for (%i = 0; %i < 50; %i++) {{}} {ending}"))]);
        let boot = |run: &dyn Fn(&mut Boot) -> bool| {
            let (output, mut limits) = (Capture::default(), Limits::default());
            limits.steps = Some(100_000);
            let mut boot = tree.game().prepare(Interpreter::builder().limits(limits), output.clone()).unwrap();
            (run(&mut boot), output.stdout(), boot.report().to_json())
        };
        let in_slices = boot(&|boot| {
            assert!(matches!(boot.run_slice(MINUTE, 10), Ok(Progress::Paused)));
            let mut slices = (0..100_000).map(|_| boot.run_slice(MINUTE, 10));
            slices.find(|progress| !matches!(progress, Ok(Progress::Paused))).unwrap().is_ok()
        });
        assert_eq!(in_slices, boot(&|boot| boot.run(MINUTE).is_ok()), "{ending}");
    }
}

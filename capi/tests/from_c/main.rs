//! Checks that the header is up to date, and that C and C++ programs built against it work.
//!
//! The ignored tests need a C++ compiler and Valgrind: `cargo test -p tscript-capi -- --ignored`.

#![cfg(target_os = "linux")]

mod generated;
mod program;

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::{env, fs};

use tscript_testing::Process;

use program::{C, CPP, CRATE, Program, SHARED, STATIC, in_crate, stdout_of};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let bindings = cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs")).generate().unwrap();
    let (mut header, path) = (Vec::new(), in_crate("include/tscript.h"));
    bindings.write(&mut header);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &header).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed.as_bytes() == header, "include/tscript.h is out of date: test again with INSTA_UPDATE=always");
}

#[test]
fn every_function_of_the_header_is_tested_and_documented() {
    let read = |path| fs::read_to_string(path).unwrap();
    let programs = fs::read_dir(in_crate("tests/programs")).unwrap().map(|entry| read(entry.unwrap().path()));
    let programs = programs.chain([read(in_crate("tests/released/interface.c"))]);
    let (programs, manual): (String, _) = (programs.collect(), read(in_crate("../docs/c-api.md")));
    let header = read(in_crate("include/tscript.h"));
    let declarations = header.lines().filter(|line| !line.starts_with([' ', '/', '#']) && !line.starts_with("typedef"));
    let names: Vec<_> = declarations.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next()).collect();
    assert!(names.contains(&"tscript_open_game"));
    let untested: Vec<_> = names.iter().filter(|name| !programs.contains(&format!("{name}("))).collect();
    let undocumented: Vec<_> = names.iter().filter(|name| !manual.contains(&format!("`{name}`"))).collect();
    assert!(untested.is_empty() && undocumented.is_empty(), "untested: {untested:?}\nundocumented: {undocumented:?}");
}

/// Padding holds arbitrary bytes, which another release of the library would take for a member.
#[test]
fn only_the_released_structs_have_padding() {
    let paddings = |header| {
        let output = Process::output(Command::new("cc").args(["-Wpadded", "-fsyntax-only"]).arg(in_crate(header)));
        tscript_grammar::lossy_text(&output.stderr).matches("[-Wpadded]").count()
    };
    assert_ne!(paddings("tests/released/tscript.h"), 0);
    assert_eq!(paddings("include/tscript.h"), paddings("tests/released/tscript.h"));
}

/// Makes two tests of each of these programs in `tests/programs`.
macro_rules! programs {
    ($($name:ident)*) => {$(
        mod $name {
            use super::*;

            const SOURCE: &str = concat!("tests/programs/", stringify!($name), ".c");

            #[test]
            fn passes_as_c() {
                assert_eq!(stdout_of(&mut Program::build(C, SOURCE, SHARED).command()), "passed\n");
            }

            #[test]
            #[ignore = "needs a C++ compiler and Valgrind"]
            fn is_clean_as_cpp() {
                assert_eq!(stdout_of(&mut Program::build(CPP, SOURCE, SHARED).under_valgrind()), "passed\n");
            }
        }
    )*};
}

programs!(basics failures handles natives objects settings);

#[test]
fn an_editor_attaches_to_c() {
    assert_eq!(stdout_of(&mut Program::build(C, "tests/programs/debug.c", SHARED).command()), "passed\n");
}

/// Rust never frees its record of a C thread that has waited on a channel, which Valgrind takes for a leak.
#[test]
#[ignore = "needs a C++ compiler with sanitizers"]
fn an_editor_attaches_cleanly_to_cpp() {
    let compiler = [CPP, &["-fsanitize=address,undefined"]].concat();
    assert_eq!(stdout_of(&mut Program::build(&compiler, "tests/programs/debug.c", SHARED).command()), "passed\n");
}

#[test]
fn games_boot_from_c() {
    assert_eq!(stdout_of(&mut Program::build(C, "tests/programs/game.c", SHARED).command()), "passed\n");
}

/// So many boots would miss the deadline under Valgrind.
#[test]
#[ignore = "needs a C++ compiler with sanitizers"]
fn games_boot_cleanly_from_cpp() {
    let compiler = [CPP, &["-fsanitize=address,undefined"]].concat();
    assert_eq!(stdout_of(&mut Program::build(&compiler, "tests/programs/game.c", SHARED).command()), "passed\n");
}

const OGRE: &str = "\
Ogre has 30 left
Ogre has 10 left
Ogre has -10 left
a monster falls at 1, 2
paused at game.cs:10
thought of 500500
game.cs:13: a sound needs a name
cheat at game.cs:13
";

#[test]
fn the_c_example_runs_with_the_static_library() {
    assert_eq!(stdout_of(&mut Program::build(C, "examples/game.c", STATIC).command()), OGRE);
}

#[test]
fn the_programs_in_the_manual_run() {
    let manual = fs::read_to_string(in_crate("../docs/c-api.md")).unwrap();
    let blocks = manual.split("```").filter_map(|block| block.strip_prefix("c\n"));
    let outputs = blocks.map(|block| {
        let source = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
        fs::write(&source, block).unwrap();
        let program = Program::build(C, source.path().to_str().unwrap(), SHARED);
        stdout_of(program.command().arg(in_crate("../examples/vault")))
    });
    let outputs: Vec<_> = outputs.collect();
    let [first, game, handle] = &outputs[..] else { panic!("{outputs:?}") };
    assert_eq!((first.as_str(), handle.as_str()), ("42\n", "3\n"));
    assert!(game.starts_with("showing MainMenu\n") && game.contains("main.cs"), "{game}");
}

/// `tests/released` holds the first released header, with that release's test and example. Never edit them.
#[test]
fn programs_built_against_the_released_header_still_run() {
    for library in [STATIC, SHARED] {
        assert_eq!(stdout_of(&mut Program::build(C, "tests/released/interface.c", library).command()), "passed\n");
        assert_eq!(stdout_of(&mut Program::build(C, "tests/released/game.c", library).command()), OGRE);
    }
}

#[test]
#[ignore = "needs a C++ compiler and Valgrind"]
fn the_cpp_example_plays_vault_and_is_clean() {
    let program = Program::build(CPP, "examples/vault/main.cpp", STATIC);
    let printed = stdout_of(program.under_valgrind().arg(in_crate("../examples/vault")));
    let (played, summary) = printed.split_once("\n\n").unwrap();
    let expected = "\
the level has 2 items in the dialect t3d3
after 35 frames, the hero reaches the item at 10, 0
the screen shows \"Coins: 1\"
after 44 frames, the hero reaches the item at 20, 5
the screen shows \"Coins: 2\"
2 items are hidden";
    assert_eq!(played, expected);
    assert!(summary.contains("main.cs"), "{summary}");
}

#[test]
#[ignore = "needs a C++ compiler and Valgrind"]
fn an_exception_becomes_an_error_if_it_is_guarded_and_otherwise_aborts() {
    const SIGABRT: i32 = 6;
    let program = Program::build(CPP, "tests/programs/exceptions.cpp", SHARED);
    assert_eq!(stdout_of(&mut program.under_valgrind()), "passed\n");
    assert_eq!(Process::output(program.command().arg("unguarded")).status.signal(), Some(SIGABRT));
}

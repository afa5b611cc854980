//! Running untrusted mods. Each mod gets its own interpreter, with limits, a policy and one of the game's functions.
//!
//!     cargo run -p tscript --example sandboxed_mod

use tscript::{Feature, FileAccess, FileSystem, Interpreter, Limits, MemoryFiles, Policy, Result};

const MODS: [(&str, &str); 7] = [
    ("fair", "function bonus(%level) { return %level * baseReward(); }"),
    ("endless", "function bonus(%level) { while (true) {} }"),
    ("recursive", "function bonus(%level) { return bonus(%level); }"),
    ("greedy", r#"function bonus(%level) { for (%s = "x"; true; %s = %s @ %s) {} }"#),
    ("hoarding", r#"function bonus(%level) { while (true) new ScriptObject(); }"#),
    ("sly", r#"function bonus(%level) { return eval("return 1000;"); }"#),
    ("nosy", r#"function bonus(%level) { quit(); return isFile("../saves/slot1") + fileDelete("main.cs"); }"#),
];

/// Builds the interpreter for one mod. A real game would pass `Folder::new("mods/name")?` as the files.
fn sandbox(files: impl FileSystem + 'static) -> Result<Interpreter> {
    let mut limits = Limits::default();
    limits.steps = Some(1_000_000);
    limits.memory = Some(4 << 20);
    limits.string_bytes = 64 << 10;
    limits.frames = 200;
    let policy = Policy::default().files(FileAccess::ReadOnly).forbid(Feature::Eval).without_function("quit");
    let mut vm = Interpreter::builder().files(files).limits(limits).policy(policy).build();
    vm.register_function("baseReward()", "The reward of level 1.", || 25)?;
    Ok(vm)
}

fn bonus_of(script: &str) -> Result<i32> {
    let files = MemoryFiles::new();
    files.write("main.cs", script.as_bytes())?;
    let mut vm = sandbox(files)?;
    vm.exec("main.cs")?;
    Ok(vm.call("bonus", (3,))?.as_i32())
}

fn report() -> String {
    let line = |(name, script)| match bonus_of(script) {
        Ok(bonus) => format!("{name}: {bonus}\n"),
        Err(error) => format!("{name}: {error}\n"),
    };
    MODS.map(line).concat()
}

fn main() {
    print!("{}", report());
}

#[test]
fn each_mod_is_contained() {
    let expected = "\
fair: 75
endless: main.cs:1: the script ran for more than the limit of 1000000 steps (is there a loop that never ends?)
recursive: main.cs:1: calls are nested deeper than the limit of 200 frames (is there a recursion that never ends?)
greedy: main.cs:1: a string would be longer than the limit of 64 KB
hoarding: main.cs:1: the script needs more than the memory limit of 4 MB
sly: main.cs:1: `eval` is not allowed here
nosy: 0
";
    assert_eq!(report(), expected);
}

//! Checks that every built-in accepts any arguments within the limits, and returns the same result in every mode.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;
use tscript::{Engine, FunctionInfo, Interpreter, Job};
use tscript_fuzz::{EDGE_VALUES, Sandbox, assert_same};
use tscript_grammar::{ColorCodes, escape};

const MAX_CALLS: usize = 100;
const MAX_ARGUMENTS: usize = 8;

const SETUP: &str = r#"
    function f(%a, %b) { return %a - %b; }
    package P { function f(%a, %b) { return Parent::f(%b, %a); } };
    new SimGroup(G) { new ScriptObject(O) { class = C; v = 1; internalName = i; }; new SimSet(S); };
    S.add(O, G);
"#;
/// Arguments that refer to what `SETUP` defines, and to earlier results.
const KNOWN: &[&str] =
    &["f", "P", "G", "O", "S", "C", "v", "i", "\"G/O\"", "O.getId()", "$r0", "$r1", "$r2", "\"$r0\""];

static BUILTINS: LazyLock<Vec<FunctionInfo>> = LazyLock::new(|| Interpreter::new().functions());

fn argument(input: &mut Unstructured) -> Result<Vec<u8>> {
    Ok(match input.int_in_range(0..=7)? {
        0..=2 => input.choose(EDGE_VALUES)?.as_bytes().to_vec(),
        3 | 4 => input.choose(KNOWN)?.as_bytes().to_vec(),
        5 => input.arbitrary::<i8>()?.to_string().into(),
        _ => {
            let length = input.int_in_range(0..=24)?.min(input.len());
            [&b"\""[..], &escape::encode(input.bytes(length)?, ColorCodes::FromByte1), b"\""].concat()
        }
    })
}

/// Generates one call, whose result is printed and stored in a global.
fn call(input: &mut Unstructured, result: usize) -> Result<Vec<u8>> {
    let builtin = input.choose(&BUILTINS)?;
    let max_count = builtin.max_args().unwrap_or(MAX_ARGUMENTS).max(builtin.min_args());
    let count = if input.ratio(15, 16)? { input.int_in_range(builtin.min_args()..=max_count)? } else { max_count + 1 };
    let mut arguments = (0..count).map(|_| argument(input)).collect::<Result<Vec<_>>>()?;
    let name = builtin.name();
    let start = match builtin.namespace() {
        None => name.to_owned(),
        // Call the method on an object of its class, which is kept for later calls.
        Some(class) if input.ratio(3, 4)? => {
            format!("(isObject($o{class}) ? $o{class} : $o{class} = new {class}()).{name}")
        }
        Some(class) => {
            arguments.insert(0, argument(input)?);
            format!("{class}::{name}")
        }
    };
    Ok([format!("echo($r{result} = {start}(").as_bytes(), &arguments.join(&b','), b"));"].concat())
}

fuzz_target!(|bytes: &[u8]| {
    let input = &mut Unstructured::new(bytes);
    let Ok(&engine) = input.choose(&Engine::all().collect::<Vec<_>>()) else { return };
    let mut modes = Sandbox::every_mode(engine);
    // Each call is a separate job, so that later calls still run after one has reached a limit.
    let mut run = |job: Job| {
        modes.iter_mut().for_each(|sandbox| sandbox.run(job.clone(), u64::MAX));
        assert_same(&modes);
    };
    run(Job::eval(SETUP));
    for index in 0..MAX_CALLS {
        if !input.is_empty() {
            let script = call(input, index % 3).unwrap_or_default();
            tscript_fuzz::show(engine, &script);
            run(Job::source("base/case.cs", script));
        }
    }
    run(Job::advance(Duration::from_secs(1)));
});

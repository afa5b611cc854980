//! Checks that no argument makes a built-in panic, and that the plain mode agrees with the default mode.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tscript::{Capture, Engine, ErrorKind, FunctionInfo, Interpreter, Limits, MemoryFiles};

use crate::full_name;

const EDGE_CASES: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "7",
    "0.5",
    "-0.0",
    "255",
    "1e9",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e38 * 10",
    "1e-40",
    "mSqrt(-1)",
    "1 << 31",
    "1 / 3",
    "1234567 + 1",
    r#"VectorAdd("1 2 3", "0.1 1e9 -0")"#,
    r#"strrepeat("ab c\t", 40)"#,
    "%unset",
    "'a %1 tag'",
    "RootGroup",
    "DataBlockGroup",
    "Thing",
    "Thing.getId()",
    "Box",
    "Pairs",
    "compare",
    "remove",
    "name",
    "class",
    "SimGroup",
    r#""""#,
    r#"" ""#,
    r#""*""#,
    r#""$a*""#,
    r#""%a""#,
    r#""dir/a.cs""#,
    r#""../a""#,
    r#""/""#,
    r#""^a/""#,
    r#""1 2 3 4 5 6 7""#,
    r#""nan inf -inf 1e99""#,
    r#""%099.99f""#,
    r#""a\nb\tc d""#,
    r#""Box/Thing""#,
];

const SETUP: &str = r#"
    function compare(%a, %b) { return %a < %b ? -1 : 1; }
    function remove(%a) { Target.delete(); }
    new SimGroup(Box) { new ScriptObject(Thing) { a = 1; internalName = "in"; }; };
    new ArrayObject(Pairs) { key[a] = 2; key[b] = 1; };
    new FileObject(Out).openForWrite("dir/a.cs"); Out.writeLine("$a = 1;"); Out.close();"#;

/// Generates a script expression to pass as an argument.
fn argument() -> impl Strategy<Value = String> {
    let quote =
        |bytes: Vec<u8>| format!("\"{}\"", bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>());
    prop_oneof![
        6 => select(EDGE_CASES).prop_map(str::to_owned),
        2 => "[-0-9ae. \t%*/:<>\\\\_]{0,12}".prop_map(move |text| quote(text.into_bytes())),
        1 => prop::collection::vec(1..=255_u8, 0..40).prop_map(quote),
        1 => any::<i32>().prop_map(|number| number.to_string()),
    ]
}

/// Makes the calls in a new interpreter, and returns what they print, including their results.
fn run_calls(
    dialect: Engine,
    plain: bool,
    function: &FunctionInfo,
    calls: &[Vec<String>],
) -> Result<String, TestCaseError> {
    let mut limits = Limits::default();
    (limits.steps, limits.memory, limits.string_bytes) = (Some(200_000), Some(8 << 20), 1 << 16);
    let output = Capture::default();
    let mut vm = Interpreter::builder()
        .engine(dialect)
        .plain(plain)
        .limits(limits)
        .files(MemoryFiles::new())
        .output(output.clone())
        .build();
    vm.eval(SETUP).unwrap();
    let mut callee = function.name().to_owned();
    if let Some(class) = function.namespace() {
        vm.eval(format!("new {class}(Target);")).unwrap();
        vm.eval(r#"Target.add(Thing, Pairs); Target.add(Pairs, Box); Target.openForRead("dir/a.cs");"#).unwrap();
        callee = format!("Target.{callee}");
    }
    for arguments in calls {
        if let Err(error) = vm.eval(format!("echo({callee}({}));", arguments.join(", "))) {
            prop_assert_eq!(error.kind(), ErrorKind::Limit, "{}", error);
        }
    }
    Ok(output.stdout())
}

#[test]
fn every_built_in_takes_any_arguments() {
    // Set PROPTEST_CASES for a longer search.
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { 2 };
    let mut failures = Vec::new();
    for (seed, function) in (0..).zip(Interpreter::new().functions()) {
        let counts = function.min_args()..=function.max_args().unwrap_or(function.min_args() + 3);
        let calls = prop::collection::vec(prop::collection::vec(argument(), counts), 1..24);
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 200,
            ..Config::default()
        };
        let result =
            TestRunner::new(config).run(&(select(Engine::all().collect::<Vec<_>>()), calls), |(dialect, calls)| {
                prop_assert_eq!(
                    run_calls(dialect, false, &function, &calls)?,
                    run_calls(dialect, true, &function, &calls)?
                );
                Ok(())
            });
        failures.extend(result.err().map(|failure| format!("{}: {failure}", full_name(&function))));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

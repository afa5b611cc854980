//! Generates `docs/library.md` from the built-ins' declarations, and checks that the committed page is current.

use std::fmt::Write;
use std::{env, fs};

use indexmap::IndexMap;
use tscript::{FunctionInfo, Interpreter};

use crate::full_name;

const INTRODUCTION: &str = "\
# Built-in library

<!-- Generated from the declarations: INSTA_UPDATE=always cargo test -p tscript --test library -->

This page lists tscript's built-in functions and methods. All of them exist in every [dialect](dialects.md), even if
that dialect's engine lacks them. Where the result depends on the dialect, the description names the main differences.

The library covers the engines' general-purpose functions and nearly all of their general-purpose classes: `ZipObject`
and `NameTags` are missing. A test checks that each function in `interp/tests/library/engine_functions.txt` exists and
accepts the argument counts that any of the engines accepts. Some functions that only make sense inside an engine exist
as stubs, and their descriptions say so. Blockland's source is not public, so its own functions, such as `striPos` and
`getSafeVariableName`, are inferred from how its scripts use them.

In a signature, `[a]` is an optional argument and `a...` stands for any number of further arguments. A call with too few
or too many arguments causes a warning: the function does not run, and the script continues.

Text is a sequence of bytes. Lengths and offsets count bytes, offsets and indices start at 0, and only ASCII letters
have a case. Functions read numeric arguments as 32-bit integers or floats, except for the delay of `schedule` and
event ids, which they read as 64-bit floats.
";

/// Formats a signature, marking its optional and variadic parameters.
fn signature(function: &FunctionInfo) -> String {
    let (_, parameters) = function.signature().trim_end_matches(')').split_once('(').unwrap();
    let parameters: Vec<_> = parameters.split(", ").filter(|name| !name.is_empty()).collect();
    let count = parameters.len();
    assert!(
        function.max_args().map_or(count > 0, |most| most == count),
        "{} misnames its parameters",
        function.signature()
    );
    let show = |(index, name): (usize, &&str)| match function.max_args() {
        None if index + 1 == count => format!("{}...", name.trim_end_matches('.')),
        _ if index >= function.min_args() => format!("[{name}]"),
        _ => name.to_string(),
    };
    format!("`{}({})`", full_name(function), parameters.iter().enumerate().map(show).collect::<Vec<_>>().join(", "))
}

/// Returns the page. Adjacent functions with the same help text share a row.
fn reference() -> String {
    let functions = Interpreter::new().functions();
    let mut sections = IndexMap::<_, Vec<(Vec<String>, &str)>>::new();
    for function in &functions {
        assert!(function.help().ends_with('.'), "{} needs a sentence of help", function.signature());
        let rows = sections.entry(function.section().unwrap()).or_default();
        match rows.last_mut().filter(|(_, help)| *help == function.help()) {
            Some((signatures, _)) => signatures.push(signature(function)),
            None => rows.push((vec![signature(function)], function.help())),
        }
    }
    let link =
        |title: &&str| format!("[{title}](#{})", title.to_lowercase().replace([',', '\''], "").replace(' ', "-"));
    let mut page = format!("{INTRODUCTION}\n{}\n", sections.keys().map(link).collect::<Vec<_>>().join(" ·\n"));
    for (title, rows) in sections {
        write!(page, "\n## {title}\n\n| Function | What it does |\n|---|---|\n").unwrap();
        for (signatures, help) in rows {
            writeln!(page, "| {} | {} |", signatures.join("<br>"), help.replace('|', "\\|")).unwrap();
        }
    }
    page
}

#[test]
fn the_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/library.md");
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(path, reference()).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == reference(), "docs/library.md is out of date: test again with INSTA_UPDATE=always");
}

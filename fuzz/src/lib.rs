//! Code that the fuzz targets share.

mod mutate;
mod sandbox;

pub use mutate::mutate_script;
pub use sandbox::{Sandbox, assert_same, engine_of};

/// Prints a generated script if `SHOW_SCRIPT` is set, so that a failing input can be read.
pub fn show(engine: tscript::Engine, script: &[u8]) {
    if std::env::var_os("SHOW_SCRIPT").is_some() {
        eprintln!("// {engine}\n{}", tscript_grammar::lossy_text(script));
    }
}

/// Source expressions for the edge values at which conversions, indices and lookups change their behaviour.
#[rustfmt::skip]
pub const EDGE_VALUES: &[&str] = &[
    "0", "1", "2", "3", "7", "-1", "-2", "31", "32", "64", "255", "256", "999999", "1000000", "1234567", "16777217",
    "2147483647", "2147483648", "-2147483648", "4294967295", "4294967296", "0xFFFFFFFF", "(~0)", "(1 << 40)",
    "0.5", "0.1", "-0.0", "1e-5", "1e-40", "1e9", "1e19", "3e38", "(1 / 3)", "(1 / 0)", "(-1 / 0)", "(0 / 0)",
    "(1000 * 1000)", "(0.1 + 0.2)", "(2 * 2)", "true", "word", "'tag'",
    r#""""#, r#"" ""#, r#""0""#, r#""007""#, r#""-0""#, r#"" 1""#, r#""1e3""#, r#""0x10""#, r#""nan""#, r#""true""#,
    r#""1_2""#, r#""a""#, r#""A1""#, r#""a b  c ""#, r#""a\tb\nc""#, r#""\xE9\xFF""#, r#""\xC3\xA9""#, r#""\c0x""#,
    r#""*""#, r#""$*""#, r#""%s %d %5.2f""#, r#""/""#, r#""./a.cs""#, r#""~/../..""#, r#""^a/b""#, r#""a::b""#,
    r#""1 2""#, r#""1 2 3""#, r#""0 0 0""#, r#""1e20 -1e20 0.1""#, r#""1 2 3 0 0 1 1.5""#, r#"VectorAdd("1 2 3", 0.1)"#,
    r#""a text that is too long to be kept inline""#, "RootGroup", "RootGroup.getId()",
];

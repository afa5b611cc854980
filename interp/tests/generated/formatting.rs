//! Formatting a program that has white space and comments anywhere keeps its bytecode and its comments.

use proptest::collection::vec;
use proptest::prelude::*;
use tscript::{Engine, Interpreter};
use tscript_engines::Rules;
use tscript_grammar::{Options, format, lossy_text, parse, tokens};

use crate::{config, engines, program};

/// The syntax that the generator does not write.
const OTHER_SYNTAX: &str = r#"
    package Mod { function A::f(%a, %b) { if (%a) if (%b) return - -1; else g(); else if (%b) {} else h(); } };
    datablock SimDataBlock(Data : Base) { x = 1; y[0, 1] = 'tag'; };
    $set.add(new SimSet([inner]) { z = $a ? $b::c : A::f(); new (%class)() { k = -2; }; }, 1 .e5);
    switch$ ($a) { case $b or "c": f(); break; case 1: default: if ($a) f(); }
    do $a--; while ($a-- > $b % $c) do { $o->a-->b.c[1] = !$a $= ~$b; } while (0)
    foreach$ (%word in "a b") for (;;) while (1) $o.v = { 1, 2 };
    $f = function(%a?, %b = 2) { return %a; };"#;

/// What may lie between two tokens. No gap is empty, since that would join some tokens.
const GAPS: &[&str] = &[
    "  ",
    "     ",
    "\t",
    "\n",
    "\n\n",
    "\r\n   ",
    "\r \n\t\t",
    "\n      ",
    "\n              ",
    " /* block */ ",
    "\n/**/",
    " /* two\r\n  lines */ ",
    "\n  /* two\nlines */\n",
    " // line \n",
    "   // é\n    // more\n ",
    "\n//code();\n   //code();\n   ",
    " /// doc\n",
    "\n   /// doc\r",
];

/// The same, for comments that tell the formatter something.
const DIRECTIVES: &[&str] = &[" // tscript: fmt off\n", "\n// tscript: fmt on\n", " // tscript: allow(unused)\n"];

/// Puts the tokens of `program` together again, with the gaps that `choices` pick, in turn.
fn scatter(program: &str, choices: &[u8]) -> Vec<u8> {
    let gap = |&choice: &u8| match usize::from(choice) {
        choice @ 0..120 => GAPS[choice % GAPS.len()],
        choice @ 120..123 => DIRECTIVES[choice % DIRECTIVES.len()],
        _ => " ",
    };
    let texts = tokens(program.as_bytes()).map(|token| token.text(program.as_bytes()));
    texts.zip(choices.iter().cycle().map(gap)).flat_map(|(text, gap)| [text, gap.as_bytes()].concat()).collect()
}

fn bytecode(source: &[u8], engine: Engine) -> Vec<String> {
    let listing = Interpreter::builder().engine(engine).build().disassemble("main.cs", source).unwrap();
    let without_line = |line: &str| line.rsplit_once("// line ").map_or(line, |(code, _)| code).to_owned();
    listing.lines().map(without_line).collect()
}

fn comments(source: &[u8], options: Options) -> Vec<&[u8]> {
    let comments = parse(source, options).comments;
    comments.iter().map(|comment| &source[comment.span.start as usize..comment.span.end as usize]).collect()
}

fn assert_only_layout_changes(source: &[u8], engine: Engine) {
    let (options, shown) = (Rules::of(engine).syntax.options(), lossy_text(source));
    let formatted = format(source, options).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!(bytecode(&formatted, engine), bytecode(source, engine), "{shown}");
    assert_eq!(comments(&formatted, options), comments(source, options), "{shown}");
    assert_eq!(lossy_text(&format(&formatted, options).unwrap()), lossy_text(&formatted), "{shown}");
}

proptest! {
    // A case has thousands of gaps, and takes long.
    #![proptest_config(ProptestConfig { cases: config().cases / 4, max_shrink_iters: 50, ..config() })]

    #[test]
    fn formatting_keeps_a_generated_program(
        bytes in vec(any::<u8>(), 0..400),
        choices in vec(any::<u8>(), 1..200),
        engine in engines(),
    ) {
        assert_only_layout_changes(&scatter(&program::program(&bytes), &choices), engine);
    }

    #[test]
    fn formatting_keeps_every_other_construct(choices in vec(any::<u8>(), 1..300), engine in engines()) {
        assert_only_layout_changes(&scatter(OTHER_SYNTAX, &choices), engine);
    }
}

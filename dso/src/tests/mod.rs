//! Tests of code that the fixtures in `conformance/dso` do not contain, built with a small assembler.

mod assembler;
mod formats;
mod registers;

use tscript_grammar::ast::{BinaryOp, StmtKind, UnaryOp};

use super::error::Fault;
use super::format::{Kind::*, Op::*};
use super::*;
use assembler::{Code, Code::*, DROP_TEXT, assemble, call, get, set, source};

#[test]
fn a_jump_that_is_too_short_still_skips_the_assignment() {
    let and = [Do(ShortCircuit(BinaryOp::And)), To(1)];
    let end = [Do(Convert(Text, Int)), Do(Return(Int))];
    let (a, assign) = (get("$a", Int), set("$b", Text));
    let program: &[&[Code]] = &[&a, &and, &call("f"), &[Label(1)], &assign, &end];
    assert_eq!(source(48, program), "return $a && ($b = f());");

    let word = [Do(Word), Name("yes")];
    let program: &[&[Code]] = &[&a, &[Label(1)], &and, &word, &assign, &end];
    assert_eq!(source(48, program), "return $a && ($b = yes);");

    let program: &[&[Code]] = &[
        &a,
        &and,
        &call("f"),
        &[Do(PushText), Do(Word), Name("$b"), Do(PushText)],
        &get("$i", Text),
        &[Label(1), Do(Join), Do(ElementToWrite), Do(PopText), Do(SaveVariable(Text))],
        &end,
    ];
    assert_eq!(source(48, program), "return $a && ($b[$i] = f());");
}

#[test]
fn a_constant_keeps_its_value_and_its_static_type() {
    let single = f64::from(0.1_f32);
    for (version, value, stored, operand) in [
        (33, 2.0, "2.0", "2"),
        (33, 0.1, "0.1", "0.1"),
        (33, single, "0.1", "\"0.1\""),
        (48, single, "0.1", "0.1"),
        (190, single, "0.10000000149011612", "0.10000000149011612"),
        (48, -3.0, "-3", "(-3)"),
        (48, 4e9, "4000000000.0", "4000000000.0"),
    ] {
        let constant = [Do(Literal(Float)), Real(value)];
        let store: &[&[Code]] = &[&set("$a", Float), &[Do(Discard(Float))]];
        let negate = [Do(Unary(UnaryOp::Negate, Float, Float))];
        let program = [&[&constant[..]], store, &[&constant, &negate], store].concat();
        assert_eq!(source(version, &program), format!("$a = {stored}; $a = -{operand};"));
    }
}

#[test]
fn a_parameter_without_a_name_gets_a_free_one() {
    let program: &[&[Code]] = &[
        &[Do(Function), Name("f"), Name(""), Name(""), Number(0), To(1), Number(3)],
        &[Name(""), Name(""), Name("%Unused1"), Do(Return(Text)), Label(1)],
    ];
    let expected = "function f(%unused1_parameter, %unused2, %Unused1) { }";
    assert_eq!(source(33, program), expected);
}

#[test]
fn a_loop_variable_without_a_name_gets_one() {
    let program: &[&[Code]] = &[
        &get("$set", Text),
        &[Do(EachMember), Name(""), To(2), Label(0), Do(EachNext), To(1)],
        &[Do(Jump), To(0), Label(1), Do(EachEnd), Label(2)],
    ];
    assert_eq!(source(46, program), "foreach (%unused0 in $set) { }");
}

/// Decompiles `while ($a) { if ($b) continue; f(); step(); }`, in which `continue` jumps to the label `resume`.
fn loop_source(resume: usize, lines: bool) -> String {
    let line = |line| if lines { Line(line) } else { Label(0) };
    let program: &[&[Code]] = &[
        &[line(1)],
        &get("$a", Float),
        &[Do(JumpUnless(Float)), To(1), Label(2), line(2)],
        &get("$b", Float),
        &[Do(JumpUnless(Float)), To(3), line(3), Do(Jump), To(resume), Label(3), line(4)],
        &call("f"),
        &[Do(Discard(Text)), Label(4), if resume == 4 { Label(0) } else { line(5) }],
        &call("step"),
        &[Do(Discard(Text)), Label(5)],
        &get("$a", Float),
        &[Do(JumpIf(Float)), To(2), Label(1)],
    ];
    source(33, program)
}

#[test]
fn continue_goes_to_the_step_if_there_is_one() {
    let body = "if ($b) { continue; } f();";
    assert_eq!(loop_source(4, true), format!("for (; $a; step()) {{ {body} }}"));
    assert_eq!(loop_source(5, true), format!("while ($a) {{ {body} step(); }}"));
    assert_eq!(loop_source(4, false), "while ($a) { if ($b) { } else { f(); } step(); }");
    assert_eq!(loop_source(5, false), "while ($a) { if ($b) { } else { f(); step(); } }");
}

#[test]
fn long_chains_do_not_nest() {
    const LENGTH: usize = 5_000;
    let (mut arms, mut labels) = (Vec::new(), vec![Do(Literal(Int)), Number(0)]);
    for label in 1..=LENGTH {
        arms.extend(get("$a", Float));
        arms.extend([Do(JumpUnless(Float)), To(label), Do(Jump), To(0), Label(label)]);
        labels.extend([Do(ShortCircuit(BinaryOp::Or)), To(0), Do(Literal(Int)), Number(1)]);
    }
    let chain = source(48, &[&arms, &call("f"), DROP_TEXT, &[Label(0)]]);
    assert_eq!(chain.matches("else if").count(), LENGTH - 1);
    let chain = source(48, &[&labels, &[Label(0), Do(Return(Int))]]);
    assert_eq!(chain, format!("return 0{};", " || 1".repeat(LENGTH)));
}

#[test]
fn deep_nesting_is_refused() {
    const LEVELS: usize = 20_000;
    let test = get("$a", Float);
    let nots = [Do(Unary(UnaryOp::Not, Int, Int))].repeat(LEVELS);
    let ifs = [&test[..], &[Do(JumpUnless(Float)), To(0)]].concat().repeat(LEVELS);
    let loops = [&test[..], &[Do(JumpIf(Float)), To(0)]].concat().repeat(LEVELS);
    let programs: [&[&[Code]]; 3] =
        [&[&get("$a", Int), &nots, &[Do(Return(Int))]], &[&ifs, &[Label(0)]], &[&[Label(0)], &loops]];
    for program in programs {
        let error = read(&assemble(48, program), 2_500).err();
        assert_eq!(error, Some(DsoError::Unreadable(48, Fault::TooDeep(2_500))));
    }
}

#[test]
fn a_small_file_cannot_expand_to_a_huge_script() {
    let long = "x".repeat(100_000).leak();
    let again = [Do(Literal(Text)), Number(0), Do(Return(Text))].repeat(1_000);
    let file = assemble(48, &[&[Do(Literal(Text)), Str(long), Do(Return(Text))], &again]);
    assert_eq!(read(&file, 100).err(), Some(DsoError::Unreadable(48, Fault::TooMuchText)));
}

#[test]
fn code_that_no_compiler_writes_is_refused() {
    let programs: [(&[&[Code]], &str); 7] = [
        (&[&[Number(200)]], "an unknown instruction at word 0"),
        (&[DROP_TEXT], "a missing operand"),
        (&[&get("$a", Int)], "an unfinished expression"),
        (&[&[Label(0), Do(Jump), To(0)]], "a jump to a wrong place"),
        (&[&call("f(); g"), DROP_TEXT], "a malformed name"),
        (&[&[Do(StartArguments), Do(Call), Name("f"), Name("Parent"), Number(0)]], "an unknown kind of call"),
        (&[&[Do(Literal(Float)), Number(7)]], "a missing float"),
    ];
    for (program, problem) in programs {
        let message = read(&assemble(44, program), 100).unwrap_err().to_string();
        assert!(message.starts_with("corrupt DSO of format 44"), "{message}");
        assert!(message.contains(problem), "{message}");
    }
}

#[test]
fn spans_hold_lines() {
    let file = assemble(44, &[&[Line(12)], &call("f"), DROP_TEXT]);
    let statements = read(&file, 100).unwrap();
    let StmtKind::Expr(call) = &statements[0].kind else {
        panic!("{statements:?}");
    };
    assert_eq!((statements[0].span.start, call.span.start), (12, 12));
}

//! Tests of what tells the formats apart: their numbers, tables and opcodes.

use tscript_engines::Engine;
use tscript_grammar::ast::BinaryOp::{Add, And, Lt};

use super::assembler::{Code, Code::*, DROP_TEXT, assemble, get, set, source};
use crate::format::{FORMATS, Format, Kind::*, Op::*};
use crate::{DsoError, Fault, decompile};

const SAMPLE_SOURCE: &str = "function count(%n) { for (%i = 0; %i < %n; %i++) { \
    if (%i && %n) { echo(\"turn\" SPC %i); } } } \
    new SimObject(Gem) { Default = 25; }; while ($done) { } count(2.5);";

/// Returns the code of [`SAMPLE_SOURCE`], for a format that has a stack for each type.
fn sample(format: &Format) -> Vec<Code> {
    let test = [&get("%n", Float)[..], &get("%i", Float), &[Do(Binary(Lt, Float, Int))]].concat();
    let parts: &[&[Code]] = &[
        &[Do(Function), Name("count"), Name(""), Name(""), Number(1), To(0), Number(1), Name("%n")],
        &[Line(2), Do(Literal(Int)), Number(0)],
        &set("%i", Int),
        &[Do(Discard(Int))],
        &test,
        &[Do(JumpUnless(Int)), To(1), Label(2), Line(3)],
        &get("%i", Int),
        &[Do(ShortCircuit(And)), To(3)],
        &get("%n", Int),
        &[Label(3), Do(JumpUnless(Int)), To(4), Line(4), Do(StartArguments)],
        &[Do(Literal(Text)), Str("turn"), Do(PushTextWithSeparator), Number(b' '.into())],
        &get("%i", Text),
        &[Do(Join), Do(Argument(Text)), Do(Call), Name("echo"), Name(""), Number(0), Do(Discard(Text))],
        &[Label(4), Do(Literal(Float)), Real(1.0), Do(VariableToWrite), Name("%i"), Do(LoadVariable(Float))],
        &[Do(Binary(Add, Float, Float)), Do(SaveVariable(Float)), Do(Discard(Float))],
        &test,
        &[Do(JumpIf(Int)), To(2), Label(1), Do(Return(Text)), Label(0)],
        &[Do(Literal(Int)), Number(0), Do(StartArguments), Do(Word), Name("SimObject"), Do(Argument(Text))],
        &[Do(Word), Name("Gem"), Do(Argument(Text)), Do(CreateObject), Name("")],
        &vec![Number(0); format.operands(CreateObject).len() - 1],
        &[Do(Literal(Text)), Str("25"), Do(PushText), Do(SetNewObject)],
        &[Do(Field), Name("default"), Do(PopText), Do(SaveField(Text)), Do(Discard(Text))],
        &[Do(AddObject), Number(1), Do(EndObject), Number(1), Do(Discard(Int)), Line(8)],
        &get("$done", Float),
        &[Do(JumpUnless(Float)), To(5), Label(6)],
        &get("$done", Float),
        &[Do(JumpIf(Float)), To(6), Label(5), Do(StartArguments)],
        &match format.max_unquoted_argument {
            Some(_) => [Do(Literal(Text)), Str("2.5"), Do(Argument(Text))],
            None => [Do(Literal(Float)), Real(2.5), Do(Argument(Float))],
        },
        &[Do(Call), Name("count"), Name(""), Number(0)],
        DROP_TEXT,
    ];
    parts.concat()
}

#[test]
fn every_format_with_typed_stacks_reads_the_same_script() {
    for format in FORMATS.iter().filter(|format| !format.value_stack) {
        assert_eq!(source(format.version, &[&sample(format)]), SAMPLE_SOURCE, "format {}", format.version);
    }
}

/// The stored files pin the layouts that no fixture has, and seed the tests of damaged files.
#[test]
fn the_assembled_files_hold_the_sample() {
    for (name, version) in [("tribes2", 174), ("blockland20", 190), ("blockland21", 210), ("tgb174", 0xDECA_FB84)] {
        let path = format!("{}/../conformance/dso/assembled/{name}.cs.dso", env!("CARGO_MANIFEST_DIR"));
        let assembled = assemble(version, &[&sample(Format::of(version).unwrap())]);
        assert_eq!(std::fs::read(path).unwrap(), assembled, "{name}");
    }
}

#[test]
fn a_declaration_keeps_its_copy_source() {
    let program: &[&[Code]] = &[
        &[Do(Literal(Int)), Number(0), Do(StartArguments), Do(Word), Name("Item"), Do(Argument(Text))],
        &[Do(Word), Name("Gem"), Do(Argument(Text)), Do(CreateObject), Name("Base"), Number(0), Number(0)],
        &[Do(AddObject), Number(1), Do(EndObject), Number(1), Do(Discard(Int))],
    ];
    assert_eq!(source(210, program), "new Item(Gem : Base);");
}

#[test]
fn blockland_shuffles_the_opcodes_of_format_33() {
    let sorted = |version| {
        let used = Format::of(version).unwrap().opcodes.concat().into_iter().filter(|&op| op != Unused);
        let mut names: Vec<_> = used.map(|op| format!("{op:?}")).collect();
        names.sort();
        names
    };
    assert_eq!(sorted(190), sorted(33));
    assert_eq!(sorted(210), sorted(33));
}

#[test]
fn a_build_that_renumbered_its_opcodes_is_refused() {
    // The last instruction of every file is the only one here. Each added opcode raises its number by one.
    for added in [1, 2] {
        let mut file = assemble(50, &[]);
        let last_op = file.len() - size_of::<u32>() - 1;
        file[last_op] += added;
        let error = decompile(&file).unwrap_err();
        assert_eq!(error, DsoError::Unreadable(50, Fault::OtherOpcodes));
        assert!(error.to_string().starts_with("unsupported DSO of format 50"), "{error}");
    }
}

#[test]
fn the_engines_claim_exactly_the_formats_that_can_be_read() {
    for version in (0..=u32::from(u16::MAX)).chain(FORMATS.iter().map(|format| format.version)) {
        let engine = Engine::of_dso(&version.to_le_bytes());
        assert_eq!(engine.is_some(), Format::of(version).is_some(), "format {version}");
    }
}

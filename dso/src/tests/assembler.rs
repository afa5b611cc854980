//! An assembler for every format.

use crate::format::{Format, Kind, Kind::Text, Op, Op::*, Table};
use crate::read;

/// An item of assembly: a word of code, or a label or line number for the next word.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Do(Op),
    Number(u32),
    Name(&'static str),
    Str(&'static str),
    Real(f64),
    /// A jump target, which is the position of a label.
    To(usize),
    Label(usize),
    Line(u32),
    /// An entry of the table of registers: a function's `namespace::name`, and the names of its locals.
    Registers(&'static str, &'static [&'static str]),
}
use Code::*;

/// Assembles a file from `program` and the return that ends every file.
pub(super) fn assemble(version: u32, program: &[&[Code]]) -> Vec<u8> {
    let format = Format::of(version).unwrap();
    let opcodes = format.opcodes.concat();
    let (mut strings, mut floats, mut code) = (Vec::new(), Vec::new(), Vec::new());
    let (mut lines, mut names, mut jumps) = (Vec::new(), Vec::new(), Vec::new());
    let mut registers = Vec::new();
    let mut labels = std::collections::HashMap::new();
    let mut string = |text: &str| {
        strings.extend(text.bytes().chain([0]));
        (strings.len() - text.len() - 1) as u32
    };
    for word in program.concat().into_iter().chain([Do(format.last_op)]) {
        let at = code.len();
        match word {
            Do(op) => code.push(opcodes.iter().position(|&known| known == op).unwrap() as u32),
            Number(number) => code.push(number),
            Str(text) => code.push(string(text)),
            Name(name) => {
                names.push([string(name), 1, at as u32]);
                code.resize(at + format.name_words, 0);
            }
            Real(value) => {
                code.push(floats.len() as u32);
                floats.push(value.to_le_bytes());
            }
            To(label) => {
                jumps.push((at, label));
                code.push(0);
            }
            Label(label) => drop(labels.insert(label, at as u32)),
            Line(line) => lines.push([line, at as u32]),
            Registers(function, names) => registers.push((function, names)),
        }
    }
    for (at, label) in jumps {
        code[at] = labels[&label];
    }

    let count = |count: usize| (count as u32).to_le_bytes().to_vec();
    let numbers = |all: &[u32]| all.iter().flat_map(|one| one.to_le_bytes()).collect();
    for (byte, mask) in strings.iter_mut().zip(format.string_key.iter().cycle()) {
        *byte ^= mask;
    }
    let short = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
    let entry = |(function, names): &(&str, &[&str])| {
        [short(function), count(names.len()), names.iter().flat_map(|name| short(name)).collect()].concat()
    };
    let mut parts = vec![numbers(&[version])];
    for table in format.tables {
        parts.extend(match table {
            Table::FileStrings | Table::FunctionStrings => [count(strings.len()), strings.clone()],
            Table::FileFloats | Table::FunctionFloats => [count(floats.len()), floats.concat()],
            Table::Registers => [count(registers.len()), registers.iter().flat_map(entry).collect()],
        });
    }
    parts.extend([count(code.len()), count(lines.len())]);
    parts.extend(code.iter().map(|&word| match word {
        ..0xFF => vec![word as u8],
        _ => [vec![0xFF], numbers(&[word])].concat(),
    }));
    parts.extend([numbers(&lines.concat()), count(names.len()), numbers(&names.concat())]);
    parts.concat()
}

/// Decompiles a program to one line of source.
pub(super) fn source(version: u32, program: &[&[Code]]) -> String {
    let file = assemble(version, program);
    let printed = tscript_grammar::print(&read(&file, 100).unwrap(), Default::default());
    let words: Vec<_> = str::from_utf8(&printed).unwrap().split_whitespace().collect();
    words.join(" ")
}

pub(super) fn get(name: &'static str, kind: Kind) -> [Code; 3] {
    [Do(Variable), Name(name), Do(LoadVariable(kind))]
}

pub(super) fn set(name: &'static str, kind: Kind) -> [Code; 3] {
    [Do(VariableToWrite), Name(name), Do(SaveVariable(kind))]
}

pub(super) fn call(name: &'static str) -> [Code; 5] {
    [Do(StartArguments), Do(Call), Name(name), Name(""), Number(0)]
}

pub(super) const DROP_TEXT: &[Code] = &[Do(Discard(Text))];

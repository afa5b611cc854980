//! Parses a file into its constants, its instructions, and their names and line numbers.
//!
//! The version is followed by the format's tables, the code, a line number for each statement, and the positions at
//! which each name is used.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;

use super::error::{Fault, Read};
use super::format::{Format, Op, Operand, Table};
use super::input::Input;

/// Strings are stored once, so a small file could expand to a huge script. The expanded text is limited to this many
/// times the file's size, plus `TEXT_ALLOWANCE`.
const TEXT_PER_BYTE: usize = 100;
const TEXT_ALLOWANCE: usize = 1 << 20;

/// A string of the file. It is owned only if the file holds it scrambled.
pub(super) type Bytes<'b> = Cow<'b, [u8]>;

#[derive(Default)]
pub(super) struct Constants<'b> {
    strings: Bytes<'b>,
    floats: &'b [[u8; 8]],
}

/// A word of code, with its decoded meaning.
#[derive(Clone, Copy, Default)]
struct Word {
    value: u32,
    /// The instruction that starts here.
    op: Option<Op>,
    /// The name that the table of names assigns to this word, as an offset in the file's strings.
    name: Option<u32>,
}

pub(super) struct Code<'b> {
    pub(super) format: &'static Format,
    /// The constants of the code outside functions. These also hold all names.
    pub(super) file: Constants<'b>,
    pub(super) functions: Constants<'b>,
    /// The names of the registers, by their function's `namespace::name` in lower case. Functions that have the same
    /// name share a list, in which they follow each other.
    pub(super) registers: HashMap<Vec<u8>, Vec<&'b [u8]>>,
    words: Vec<Word>,
    /// The position and line number of each statement, sorted by position.
    lines: Vec<(usize, u32)>,
    text_budget: Cell<usize>,
}

/// An instruction whose operands all lie inside the code.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) at: usize,
    /// The position of the next instruction.
    pub(super) end: usize,
}

pub(super) enum LoopVariable<'b> {
    Register(u32),
    Named(Bytes<'b>),
}

impl<'b> Code<'b> {
    pub(super) fn read(bytes: &'b [u8], format: &'static Format) -> Read<Self> {
        let text_budget = bytes.len().saturating_mul(TEXT_PER_BYTE);
        let mut code = Self {
            format,
            file: Constants::default(),
            functions: Constants::default(),
            registers: HashMap::new(),
            words: Vec::new(),
            lines: Vec::new(),
            text_budget: Cell::new(text_budget.saturating_add(TEXT_ALLOWANCE)),
        };
        let mut input = Input(bytes);
        input.number("version")?;
        for table in format.tables {
            match table {
                Table::FileStrings => code.file.strings = input.strings(format.string_key)?,
                Table::FileFloats => code.file.floats = input.counted("floats")?,
                Table::FunctionStrings => code.functions.strings = input.strings(format.string_key)?,
                Table::FunctionFloats => code.functions.floats = input.counted("floats")?,
                Table::Registers => code.read_registers(&mut input)?,
            }
        }
        // A corrupt count could be huge, so nothing is preallocated. The lists grow as their entries are read.
        let (words, lines) = (input.count("code")?, input.count("code")?);
        for _ in 0..words {
            let value = input.word()?;
            code.words.push(Word { value, ..Word::default() });
        }
        for _ in 0..lines {
            let (line, at) = (input.number("lines")?, input.count("lines")?);
            if at >= words {
                return Err(Fault::Tables("a line number belongs to no code"));
            }
            code.lines.push((at, line));
        }
        code.lines.sort_by_key(|&(at, _)| at);
        code.read_names(&mut input)?;
        if input.0.iter().any(|&byte| byte != 0) {
            return Err(Fault::Tables("more bytes follow its last table"));
        }
        if code.words.last().is_some_and(|last| format.renumbered_last_ops.contains(&last.value)) {
            return Err(Fault::OtherOpcodes);
        }
        code.find_instructions()?;
        Ok(code)
    }

    fn read_registers(&mut self, input: &mut Input<'b>) -> Read<()> {
        const PART: &str = "names of locals";
        for _ in 0..input.count(PART)? {
            let names = self.registers.entry(input.short_string(PART)?.to_ascii_lowercase()).or_default();
            for _ in 0..input.count(PART)? {
                names.push(input.short_string(PART)?);
            }
        }
        Ok(())
    }

    fn read_names(&mut self, input: &mut Input<'_>) -> Read<()> {
        for _ in 0..input.count("names")? {
            let offset = input.number("names")?;
            for &place in input.counted("names")? {
                let word = self.words.get_mut(u32::from_le_bytes(place) as usize);
                word.ok_or(Fault::Tables("a name belongs to no code"))?.name = Some(offset);
            }
        }
        Ok(())
    }

    fn find_instructions(&mut self) -> Read<()> {
        let opcodes = self.format.opcodes.concat();
        let mut at = 0;
        while let Some(word) = self.words.get_mut(at) {
            let op = opcodes.get(word.value as usize).copied();
            word.op = op.filter(|&op| op != Op::Unused && word.name.is_none());
            if word.op.is_none() {
                return Err(Fault::Code(at, "an unknown instruction"));
            }
            let instruction = self.instruction(at);
            at = instruction.ok_or(Fault::Code(at, "an unfinished instruction"))?.end;
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// Returns the instruction that starts at `at`, if there is one.
    pub(super) fn instruction(&self, at: usize) -> Option<Instruction> {
        let op = self.words.get(at)?.op?;
        let mut end = at + 1;
        for &operand in self.format.operands(op) {
            end = end.checked_add(self.width(operand, end)?)?;
        }
        (end <= self.len()).then_some(Instruction { op, at, end })
    }

    /// Returns the number of words of the operand that starts at `at`.
    fn width(&self, operand: Operand, at: usize) -> Option<usize> {
        let (first, name_words) = (self.words.get(at)?.value as usize, self.format.name_words);
        match operand {
            Operand::Name => Some(name_words),
            Operand::Parameters => first.checked_mul(name_words)?.checked_add(1),
            Operand::ParameterRegisters => first.checked_add(2),
            Operand::RegisterOrName => Some(1 + if first == 0 { 1 } else { name_words }),
            _ => Some(1),
        }
    }

    /// Returns the instruction of `width` words that ends at `end`, if its opcode is `op`.
    pub(super) fn ending_at(&self, end: usize, width: usize, op: Op) -> Option<Instruction> {
        (self.instruction(end.checked_sub(width)?)).filter(|found| found.op == op)
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = Instruction> {
        std::iter::successors(self.instruction(0), |last| self.instruction(last.end))
    }

    /// Returns the positions of an instruction's operands of one kind, in order.
    fn operand_offsets(&self, of: Instruction, wanted: Operand) -> impl Iterator<Item = usize> {
        let mut next = of.at + 1;
        (self.format.operands(of.op).iter()).filter_map(move |&operand| {
            let at = next;
            next += self.width(operand, at)?;
            (operand == wanted).then_some(at)
        })
    }

    /// Returns the value of an operand, or 0 if the format lacks that operand.
    pub(super) fn operand(&self, of: Instruction, wanted: Operand) -> u32 {
        (self.operand_offsets(of, wanted).next()).map_or(0, |at| self.words[at].value)
    }

    pub(super) fn target(&self, of: Instruction) -> usize {
        self.operand(of, Operand::Target) as usize
    }

    /// Returns an instruction's name operand at `index`, or an empty name if there is none.
    pub(super) fn name(&self, of: Instruction, index: usize) -> Read<Bytes<'b>> {
        (self.operand_offsets(of, Operand::Name).nth(index)).map_or(Ok(Bytes::default()), |at| self.name_at(at))
    }

    /// Returns the names of a function's parameters.
    pub(super) fn parameters(&self, of: Instruction) -> impl Iterator<Item = Read<Bytes<'b>>> {
        let count = self.operand_offsets(of, Operand::Parameters).next();
        (count.map_or(of.end, |at| at + 1)..of.end).step_by(self.format.name_words).map(|at| self.name_at(at))
    }

    fn name_at(&self, at: usize) -> Read<Bytes<'b>> {
        match self.words[at].name {
            // Older compilers leave out the name of a parameter that nothing uses.
            Some(offset) if (offset as usize) < self.file.strings.len() => self.string(&self.file, offset, at),
            _ => Ok(Bytes::default()),
        }
    }

    /// Returns the number of registers of a function, and the register of each parameter, if the format has registers.
    pub(super) fn function_registers(&self, of: Instruction) -> Option<(u32, impl Iterator<Item = u32>)> {
        let at = self.operand_offsets(of, Operand::ParameterRegisters).next()?;
        Some((self.words[at + 1].value, self.words[at + 2..of.end].iter().map(|word| word.value)))
    }

    /// Returns the variable of a `foreach`.
    pub(super) fn loop_variable(&self, of: Instruction) -> Read<LoopVariable<'b>> {
        Ok(match self.operand_offsets(of, Operand::RegisterOrName).next() {
            Some(at) if self.words[at].value == 0 => LoopVariable::Register(self.words[at + 1].value),
            Some(at) => LoopVariable::Named(self.name_at(at + 1)?),
            None => LoopVariable::Named(self.name(of, 0)?),
        })
    }

    /// Returns every name, among other strings.
    pub(super) fn all_names(&self) -> impl Iterator<Item = &[u8]> {
        self.file.strings.split(|&byte| byte == 0).chain(self.registers.values().flatten().copied())
    }

    /// Returns the string constant that an instruction's `Number` operand refers to.
    pub(super) fn text(&self, constants: &Constants<'b>, of: Instruction) -> Read<Bytes<'b>> {
        self.string(constants, self.operand(of, Operand::Number), of.at)
    }

    fn string(&self, constants: &Constants<'b>, offset: u32, at: usize) -> Read<Bytes<'b>> {
        let start = offset as usize;
        let rest = constants.strings.get(start..).unwrap_or_default();
        let length = memchr::memchr(0, rest).ok_or(Fault::Code(at, "a missing string"))?;
        self.charge_text(length)?;
        Ok(match constants.strings {
            Cow::Borrowed(strings) => strings[start..][..length].into(),
            Cow::Owned(_) => rest[..length].to_vec().into(),
        })
    }

    /// Counts `length` more bytes of the script's text against the limit.
    pub(super) fn charge_text(&self, length: usize) -> Read<()> {
        let left = self.text_budget.get().checked_sub(length);
        self.text_budget.set(left.ok_or(Fault::TooMuchText)?);
        Ok(())
    }

    /// Returns the float constant that an instruction's `Number` operand refers to.
    pub(super) fn float(&self, constants: &Constants<'b>, of: Instruction) -> Read<f64> {
        let bytes = constants.floats.get(self.operand(of, Operand::Number) as usize);
        Ok(f64::from_le_bytes(*bytes.ok_or(Fault::Code(of.at, "a missing float"))?))
    }

    /// Returns the line of the last recorded statement that starts inside `range`.
    pub(super) fn last_line_in(&self, range: std::ops::Range<usize>) -> Option<u32> {
        let before = self.lines.partition_point(|&(at, _)| at < range.end);
        let &(at, line) = self.lines[..before].last()?;
        (at >= range.start).then_some(line)
    }

    /// Returns the line of the recorded statement that starts at `at`. Format 33 records no statements outside
    /// functions.
    pub(super) fn line(&self, at: usize) -> Option<u32> {
        self.last_line_in(at..at + 1)
    }
}

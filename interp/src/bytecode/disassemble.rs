//! The disassembler, which shows bytecode as text. Locals appear under their names, and temporaries as `t0`, `t1` and
//! so on.

use std::fmt::Write;

use tscript_grammar::ast::Search;
use tscript_grammar::lossy_text;
use tscript_sim::{NumberRules, Value};

use super::{Arithmetic, BitOperator, Callee, Code, Comparison, Convert, Op, Operand, Owner, Place, Slot, Target};
use crate::diagnostic::abbreviated;

impl Code {
    /// Returns a listing of this code, followed by listings of the functions that it defines.
    pub(crate) fn disassemble(&self, rules: &NumberRules) -> String {
        let mut listing = String::new();
        let mut pending = vec![self];
        while let Some(code) = pending.pop() {
            let gap = if listing.is_empty() { "" } else { "\n" };
            let _ = writeln!(listing, "{gap}{}:", code.title());
            for (at, (op, &span)) in code.ops.iter().zip(&code.spans).enumerate() {
                let text = Disassembler { code, rules }.op(op);
                let _ = writeln!(listing, "{at:>4}  {text:<52} // line {}", code.source.line(span));
            }
            pending.extend(code.functions().rev());
        }
        listing
    }

    /// Returns the functions that this code defines directly.
    pub(crate) fn functions(&self) -> impl DoubleEndedIterator<Item = &Code> {
        self.ops.iter().filter_map(|op| match op {
            Op::Define { function } => Some(&**function),
            _ => None,
        })
    }
}

struct Disassembler<'c> {
    code: &'c Code,
    rules: &'c NumberRules,
}

fn converted(convert: Convert, value: String) -> String {
    match convert {
        Convert::Keep => value,
        _ => format!("{convert:?}({value})"),
    }
}

fn jump(when: bool, test: String, target: Target) -> String {
    format!("{} {test} goto {}", if when { "if" } else { "unless" }, target.0)
}

fn symbol(operator: Arithmetic) -> char {
    match operator {
        Arithmetic::Add => '+',
        Arithmetic::Subtract => '-',
        Arithmetic::Multiply | Arithmetic::Negate => '*',
        Arithmetic::Divide => '/',
    }
}

fn test_symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::LessEqual => "<=",
        Comparison::Equal => "==",
        Comparison::LessOrGreater => "<>",
        Comparison::Same => "$=",
    }
}

fn bit_symbol(operator: BitOperator) -> &'static str {
    match operator {
        BitOperator::Remainder => "%",
        BitOperator::And => "&",
        BitOperator::Or => "|",
        BitOperator::Xor => "^",
        BitOperator::ShiftLeft => "<<",
        BitOperator::ShiftRight => ">>",
    }
}

impl Disassembler<'_> {
    fn slot(&self, slot: Slot) -> String {
        match self.code.locals.keys.get(slot.index()) {
            Some(key) => abbreviated(&key.to_bytes()),
            None => format!("t{}", slot.0 - self.code.local_count),
        }
    }

    fn value(&self, value: &Value) -> String {
        let text = abbreviated(&value.to_text(self.rules));
        if value.is_text() { format!("\"{text}\"") } else { text }
    }

    fn operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Slot(slot) => self.slot(*slot),
            Operand::Constant(value) => self.value(value),
        }
    }

    fn list(&self, operands: &[Operand], separator: &str) -> String {
        let items: Vec<_> = operands.iter().map(|item| self.operand(item)).collect();
        items.join(separator)
    }

    fn place(&self, place: &Place) -> String {
        let owner = match &place.owner {
            Owner::Globals | Owner::Locals => String::new(),
            Owner::Object(slot) => self.slot(*slot) + ".",
            Owner::Named(name) => format!("{}.", lossy_text(name.text())),
            Owner::Declared => "new.".into(),
        };
        match &*place.indices {
            [] => format!("{owner}{}", lossy_text(place.name.text())),
            indices => format!("{owner}{}[{}]", lossy_text(place.name.text()), self.list(indices, ", ")),
        }
    }

    fn op(&self, op: &Op) -> String {
        let s = |slot: &Slot| self.slot(*slot);
        let set = |dst, convert: &Convert, value| format!("{} = {}", s(dst), converted(*convert, value));
        let o = |operand| self.operand(operand);
        match op {
            Op::Load { dst, value } => set(dst, &Convert::Keep, self.value(value)),
            Op::Move { convert, dst, src } => set(dst, convert, s(src)),
            Op::Arithmetic { operator, convert, dst, left, right } => {
                set(dst, convert, format!("{} {} {}", o(left), symbol(*operator), o(right)))
            }
            Op::Bits { operator, convert, dst, left, right } => {
                set(dst, convert, format!("{} {} {}", o(left), bit_symbol(*operator), o(right)))
            }
            Op::Jump { target } => format!("goto {}", target.0),
            Op::JumpFloat { when, src, target } => jump(*when, s(src), *target),
            Op::JumpInt { when, src, target } => jump(*when, format!("Int({})", s(src)), *target),
            Op::Compare { comparison, when, target, left, right } => {
                jump(*when, format!("{} {} {}", o(left), test_symbol(*comparison), o(right)), *target)
            }
            Op::JumpBool { when, src, target } => jump(*when, format!("Bool({})", s(src)), *target),
            Op::JumpSet { when, src, target } => jump(*when, format!("set {}", s(src)), *target),
            Op::JumpObject { when, src, target } => jump(*when, format!("object {}", s(src)), *target),
            Op::EnterSet { set } => format!("enter set {}", s(set)),
            Op::NextMember { dst, list, target } => {
                jump(true, format!("{} = next member of {}", s(dst), s(list)), *target)
            }
            Op::NextWord { dst, list, target } => jump(true, format!("{} = next word of {}", s(dst), s(list)), *target),
            Op::Get { convert, dst, place } => set(dst, convert, self.place(place)),
            Op::Set { convert, src, place } => format!("{} = {}", self.place(place), converted(*convert, o(src))),
            Op::Update { operator, convert, place, amount, .. } => {
                converted(*convert, format!("{} {}= {}", self.place(place), symbol(*operator), o(amount)))
            }
            Op::Append { place, join } => format!("{} = {}", self.place(place), self.list(&join.parts, " @ ")),
            Op::Join { dst, join } => set(dst, &Convert::Keep, self.list(&join.parts, " @ ")),
            Op::SetWord { word, list, src } => format!("word {word} of {} = {}", s(list), s(src)),
            Op::Prepare { groups } => {
                let name = |index: usize| self.slot(Slot(index as u32));
                let ranges = self.code.groups.slots(*groups);
                ranges.fold("prepare".into(), |text, slots| {
                    format!("{text} {}..{}", name(slots.start), name(slots.end - 1))
                })
            }
            Op::Tag { dst, text } => set(dst, &Convert::Keep, format!("tag {}", self.value(text))),
            Op::Call { site } => {
                let mut arguments: Vec<_> = (0..site.count).map(|n| s(&Slot(site.arguments.0 + n))).collect();
                let prefix = match &site.callee {
                    Callee::Function => String::new(),
                    Callee::Namespace(namespace) => format!("{}::", lossy_text(namespace.text())),
                    Callee::Parent => "Parent::".into(),
                    Callee::Method(_) => arguments.remove(0) + ".",
                };
                set(
                    &site.dst,
                    &site.convert,
                    format!("{prefix}{}({})", lossy_text(site.name.text()), arguments.join(", ")),
                )
            }
            Op::Return { convert, src } => format!("return {}", converted(*convert, o(src))),
            Op::Define { function } => format!("define {}", function.title()),
            Op::DefinePackage { name } => format!("define package {}", lossy_text(name.text())),
            Op::Declare { target, declaration, .. } => {
                let (class, name) = (self.operand(&declaration.class), self.operand(&declaration.name));
                jump(false, format!("declare {class}({name})"), *target)
            }
            Op::Register { dst, parent: Some(parent) } => format!("{} = register in {}", s(dst), s(parent)),
            Op::Register { dst, parent: None } => format!("{} = register", s(dst)),
            Op::Child { search, dst, set, name } => {
                format!("{} = {}{}{}", s(dst), s(set), if *search == Search::Members { "->" } else { "-->" }, s(name))
            }
        }
    }
}

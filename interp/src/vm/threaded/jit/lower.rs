//! Describing a block of code and its feedback to `tscript_jit`.

use tscript_engines::FloatWidth;
use tscript_jit::{
    self as jit, Input, Instruction, Lookup, OnMiss, Pins, Plan, Receiver, Seen, SlotSet, Source, Stem, Test,
};
use tscript_sim::{NamespaceId, Value};

use super::super::Handler;
use super::super::trampoline::handlers_of;
use super::record::numbers_of;
use super::stretches::{callee_of, join_stretches, may_lack_frame};
use crate::Mode;
use crate::bytecode::{
    CallSite, Callee, Comparison, Convert, Op, Operand, Owner, Place, Role, Shape, Slot, result_int,
};
use crate::runtime::jit::{Callees, Profile, Types};
use crate::runtime::{CodeBlock, Intrinsic, World};
use crate::vm::calls::LOCALS_PER_STEP;

struct Lowering<'l> {
    code: &'l CodeBlock,
    world: &'l World,
    pins: Pins,
    /// The instruction that is being lowered, and its feedback.
    op: &'l Op,
    types: Types,
}

/// Returns the plan of a block of code, or `None` if machine code could not count its steps.
pub(super) fn plan(code: &CodeBlock, profile: &Profile, world: &World) -> Option<(Plan, Pins)> {
    let is_function = matches!(code.role, Role::Function(_));
    let entry_steps = if is_function { code.local_count / LOCALS_PER_STEP } else { 0 };
    // Those steps would then depend on the number of arguments.
    if entry_steps > 0 && code.groups.first == code.parameter_count {
        return None;
    }
    let mut lowering = Lowering { code, world, pins: Pins::default(), op: code.ops.first()?, types: Types::default() };
    let mut instructions: Vec<_> = (0..code.ops.len()).map(|pc| lowering.instruction(pc, profile)).collect();
    join_stretches(code, profile, &mut instructions);
    let plan = Plan {
        instructions,
        graph: profile.graph.clone(),
        // A call with no arguments, or a return, may leave its result just past the slots that the code names.
        slot_count: code.slot_count + 1,
        local_count: code.local_count,
        parameter_count: if is_function { code.parameter_count } else { 0 },
        unset_count: if is_function { code.groups.first } else { 0 },
        entry_steps,
        rules: &world.rules.numbers,
        has_displaced_objects: world.jit.has_displaced_objects.get(),
        is_unstable: world.mode == Mode::FailingGuards,
    };
    Some((plan, lowering.pins))
}

/// Invents the feedback of an instruction that has never run, for the modes that test the JIT.
fn guess_types(handler: &Handler, random: &mut fastrand::Rng) -> Types {
    let mut guess = || Seen::guess(random.u32(..));
    let (inputs, entry, result) = (std::array::from_fn(|_| guess()), guess(), guess());
    let (position, is_irregular) = (Some(handler.hint.get()), random.u8(..4) > 0);
    Types { inputs, entry, result, position, is_irregular, ..Types::default() }
}

impl<'l> Lowering<'l> {
    fn instruction(&mut self, pc: usize, profile: &Profile) -> Instruction {
        let (code, site, mode) = (self.code, &profile.sites[pc], self.world.mode);
        let (runs, mut arrivals) = (site.runs.get(), site.arrivals.borrow().clone());
        (self.op, self.types) = (&code.ops[pc], site.types.get());
        let is_guessed = runs == 0 && mode.is_eager();
        if is_guessed {
            let seed = (pc * 31 + code.ops.len()) as u64 * 16 + u64::from(profile.generation.get());
            self.types = guess_types(&handlers_of(code)[pc], &mut fastrand::Rng::with_seed(seed));
        }
        if site.is_unpredictable.get() {
            arrivals = Box::default();
        }
        let leaves_code = matches!(self.op, Op::Return { .. }) && !matches!(code.role, Role::Function(_));
        // Looking for a key in vain costs more than any other guard that fails.
        let is_keyed = self.types.key_numbers.is_some();
        let tolerated_quarters = if is_keyed { 1 } else { 3 };
        let op = match self.operation(site.is_unpredictable.get()) {
            _ if runs == 0 && !is_guessed || leaves_code => jit::Op::Exit,
            _ if is_keyed && site.is_unpredictable.get() => jit::Op::Interpret { count: 1 },
            Some(op) if 4 * site.fallbacks.get() <= tolerated_quarters * runs => op,
            _ => jit::Op::Interpret { count: 1 },
        };
        // A key that no cache has yet is nothing unusual, and a wrong guess must not keep the rest of the code from
        // being tested.
        let is_tolerant = self.types.has_fallen_back
            || is_keyed
            || site.is_unpredictable.get()
            || is_guessed && mode == Mode::EagerJit;
        let numbers = |slots: &[Slot]| slots.iter().map(|slot| slot.0).collect::<SlotSet>();
        Instruction {
            op,
            on_miss: if is_tolerant { OnMiss::Interpret } else { OnMiss::Exit },
            // Only a run with a frame is recorded, which half of the guesses are given.
            needs_frame: !may_lack_frame(self.op, self.types, self.world) || is_guessed && pc.is_multiple_of(2),
            reads: numbers(&self.op.reads()),
            writes: numbers(&code.written_by(self.op)),
            overwrites: numbers(code.overwritten_by(self.op).as_slice()),
            arrivals,
        }
    }

    /// Returns the operation with which machine code runs the instruction itself, if there is one.
    fn operation(&mut self, is_unpredictable: bool) -> Option<jit::Op> {
        let (result, rules) = (self.types.result, &self.world.rules.numbers);
        let as_float = |value: &Value| Value::from_float(value.to_float(rules));
        let branch = |test, when| jit::Op::Branch { test, when };
        Some(match *self.op {
            Op::Load { dst, ref value } if value.is_set() => {
                jit::Op::Move { convert: Convert::Keep, dst: dst.0, src: self.pins.constant(value) }
            }
            Op::Move { convert, dst, src } => jit::Op::Move { convert, dst: dst.0, src: self.slot(src) },
            Op::Arithmetic { operator, convert, dst, ref left, ref right } => {
                let [left, right] = [left, right].map(|operand| self.input(operand, as_float));
                jit::Op::Arithmetic { operator, convert, dst: dst.0, left, right, result }
            }
            Op::Bits { operator, convert, dst, ref left, ref right } => {
                let as_int = |value: &Value| Value::from_int_result(result_int(value, rules), rules);
                let [left, right] = [left, right].map(|operand| self.input(operand, as_int));
                jit::Op::Bits { operator, convert, dst: dst.0, left, right, result }
            }
            Op::Jump { .. } => jit::Op::Jump,
            Op::JumpFloat { when, src, .. } => branch(Test::Float(self.slot(src)), when),
            Op::JumpBool { when, src, .. } => {
                branch(Test::Float(Some(self.slot(src)).filter(|src| src.seen.is_number())?), when)
            }
            Op::JumpInt { when, src, .. } => branch(Test::Int(self.slot(src)), when),
            Op::JumpSet { when, src, .. } => branch(Test::IsSet(self.slot(src)), when),
            Op::JumpObject { when, src, .. } => branch(Test::IsObject(self.slot(src)), when),
            Op::Compare { comparison: Comparison::Same, when, ref left, ref right, .. } => {
                let is_short = |operand: &Operand| matches!(operand, Operand::Constant(Value::Short(_)));
                let (left, right) = if is_short(left) { (right, left) } else { (left, right) };
                let [a, b] = [left, right].map(|operand| self.input(operand, Value::clone));
                let is_inline = is_short(right) || a.seen.is_whole() && b.seen.is_whole();
                is_inline.then(|| branch(Test::Compare(Comparison::Same, a, b), when))?
            }
            Op::Compare { comparison, when, ref left, ref right, .. } => {
                let [left, right] = [left, right].map(|operand| self.input(operand, as_float));
                branch(Test::Compare(comparison, left, right), when)
            }
            Op::Get { convert, dst, ref place } => jit::Op::Get { convert, dst: dst.0, access: self.access(place)? },
            Op::Set { convert, ref src, ref place } => {
                let (src, convert) = self.converted(src, convert)?;
                jit::Op::Set { convert, src, access: self.access(place)? }
            }
            Op::Update { operator, read, convert, ref amount, ref place } => {
                let (amount, access) = (self.input(amount, as_float), self.access(place)?);
                jit::Op::Update { operator, read, convert, amount, access, result }
            }
            Op::Call { ref site } => self.call(site)?,
            Op::Return { convert, ref src } => {
                let (src, convert) = self.converted(src, convert)?;
                jit::Op::Return {
                    convert,
                    src: if is_unpredictable { Input { seen: Seen::ANYTHING, ..src } } else { src },
                }
            }
            _ => return None,
        })
    }

    fn slot(&self, slot: Slot) -> Input {
        let seen = self.op.reads().iter().position(|&read| read == slot).and_then(|at| self.types.inputs.get(at));
        Input { source: Source::Slot(slot.0), seen: seen.copied().unwrap_or(Seen::ANYTHING) }
    }

    /// Returns an operand. A constant is first read as the instruction would read it.
    fn input(&mut self, operand: &Operand, read: impl Fn(&Value) -> Value) -> Input {
        match operand {
            Operand::Slot(slot) => self.slot(*slot),
            Operand::Constant(value) => self.pins.constant(&read(value)),
        }
    }

    /// Returns an operand and the conversion that remains to be applied to it, which for a constant is none.
    fn converted(&mut self, operand: &Operand, convert: Convert) -> Option<(Input, Convert)> {
        let input = self.input(operand, |value| convert.apply(value, &self.world.rules.numbers));
        match operand {
            Operand::Constant(Value::Unset) if convert == Convert::Existing => None,
            Operand::Constant(_) => Some((input, Convert::Keep)),
            Operand::Slot(_) => Some((input, convert)),
        }
    }

    fn access(&mut self, place: &Place) -> Option<jit::Access> {
        // The class may have gained a built-in field since it was recorded.
        let usual_class = self.types.class.filter(|&class| place.name.is_dynamic_in(class));
        let class = if place.name.is_dynamic_in_all() { Some(None) } else { usual_class.map(Some) };
        let owner = match &place.owner {
            Owner::Globals if !place.stem.is_bound() => jit::Owner::Globals,
            Owner::Locals if !place.may_have_slot => jit::Owner::Locals,
            Owner::Object(slot) => jit::Owner::Object(Receiver::Value(self.slot(*slot)), class?),
            Owner::Named(name) => jit::Owner::Object(Receiver::Named(self.pins.name(name)), class?),
            _ => return None,
        };
        let (stem, indices) = match place.shape {
            Shape::Fixed(index) => {
                let numbers =
                    numbers_of(index).into_iter().map(|int| self.pins.constant(&Value::from_int(int))).collect();
                (Stem::Fixed(self.pins.name(&place.stem)), numbers)
            }
            _ => self.computed_key(place)?,
        };
        let position = self.types.position.unwrap_or(0);
        let lookup = if self.types.is_irregular { Lookup::Search(position) } else { Lookup::At(position) };
        Some(jit::Access { owner, stem, indices, lookup, seen: self.types.entry })
    }

    /// Divides the indices of a place into those that decide its stem, and the whole numbers that follow.
    fn computed_key(&mut self, place: &Place) -> Option<(Stem, Vec<Input>)> {
        let open = &place.indices[place.indices.len() - place.open_index_count()..];
        let mut texts: Vec<_> = open.iter().map(|index| self.input(index, Value::clone)).collect();
        let whole_count = texts.iter().rev().take_while(|index| index.seen.is_whole()).count();
        let Some(key_numbers) = self.types.key_numbers else {
            let is_numbered =
                !matches!(place.shape, Shape::Computed) && (whole_count == open.len() || self.world.mode.is_eager());
            return is_numbered.then(|| (Stem::Fixed(self.pins.name(&place.stem)), texts));
        };
        let numbers = texts.split_off(open.len() - whole_count.min(open.len() - 1).min(key_numbers));
        texts.retain(|index| matches!(index.source, Source::Slot(_)));
        let in_text = key_numbers - numbers.len();
        ((1..=Stem::MAX_INDICES).contains(&texts.len()) && in_text <= 1)
            .then_some((Stem::Keyed(texts, in_text == 1), numbers))
    }

    fn call(&mut self, site: &CallSite) -> Option<jit::Op> {
        let callee = match &site.callee {
            Callee::Function => jit::Callee::From(NamespaceId::GLOBAL),
            Callee::Namespace(name) => jit::Callee::From(name.namespace()?),
            Callee::Parent => jit::Callee::From(self.code.layer.get()?.namespace),
            Callee::Method(None) => {
                let receiver = self.slot(site.arguments);
                jit::Callee::Method(
                    Receiver::Value(receiver),
                    self.world.rules.language.this_is_id && !receiver.seen.is_whole(),
                )
            }
            Callee::Method(Some(name)) => {
                jit::Callee::Method(Receiver::Named(self.pins.name(name)), self.world.rules.language.this_is_id)
            }
        };
        let &CallSite { arguments, count, dst, convert, narrows_ints, .. } = site;
        let result = match self.types.result {
            result if result == Seen::default() => Seen::ANYTHING,
            result if convert <= Convert::Text || result.is_whole() => result.before_text(),
            _ => Seen::ANYTHING,
        };
        let call = jit::Call { callee, arguments: arguments.0, count, dst: dst.0, convert, narrows_ints, result };
        match callee_of(self.op, self.types, self.world) {
            Callees::Script => Some(jit::Op::Call(call)),
            Callees::Builtin(index) => {
                let intrinsic = self.intrinsic(index, site)?;
                let inputs = [0, 1].map(|at| self.slot(Slot(arguments.0 + at.min(count - 1))));
                let suits = match intrinsic {
                    jit::Intrinsic::IsObject => inputs[0].seen.is_id_or_empty() || !self.types.has_fallen_back,
                    jit::Intrinsic::GetObject(_) => inputs[1].seen.is_whole(),
                    _ => true,
                };
                suits.then_some(jit::Op::Intrinsic { intrinsic, call, inputs })
            }
            _ => None,
        }
    }

    /// Returns the intrinsic for a call of a built-in, if there is one.
    fn intrinsic(&self, builtin: usize, site: &CallSite) -> Option<jit::Intrinsic> {
        let (builtin, rules) = (&self.world.definitions.builtins[builtin], self.world.rules);
        let is_single = rules.math.scalar_width == FloatWidth::Single;
        Some(match (builtin.intrinsic?, &site.callee, site.count) {
            (Intrinsic::IsObject, Callee::Function, 1) => jit::Intrinsic::IsObject,
            (Intrinsic::Floor, Callee::Function, 1) if is_single => jit::Intrinsic::Floor,
            (Intrinsic::Abs, Callee::Function, 1) if is_single => jit::Intrinsic::Abs,
            (Intrinsic::Sqrt, Callee::Function, 1) if is_single => jit::Intrinsic::Sqrt,
            (Intrinsic::GetId, Callee::Method(_), 1) => jit::Intrinsic::GetId,
            (Intrinsic::GetCount, Callee::Method(_), 1) => jit::Intrinsic::GetCount,
            (Intrinsic::GetObject, Callee::Method(_), 2) => {
                jit::Intrinsic::GetObject(rules.objects.returns_objects_as_text)
            }
            _ => return None,
        })
    }
}

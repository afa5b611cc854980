//! The dispatch loop. It takes short cuts for as long as it can, then one general step, and so on.

use std::sync::atomic::Ordering;

use tscript_sim::{Index, Value};

use super::operands::{copy, copy_within, count, float, natural, put, put_float, put_int};
use super::{Interpreter, calls, places, quick_calls, quick_places, text};
use crate::Result;
use crate::bytecode::{Arithmetic, Convert, Quick, WINDOW};
use crate::native::Env;
use crate::world::Function;

/// Short cuts only stop at a jump or a call, so a budget of fewer steps is spent without them.
const FEW_STEPS: u64 = 64;
/// An interrupt is noticed within about this many steps.
const STEPS_BETWEEN_CHECKS: u64 = 10_000;

/// Why the loop stopped.
pub(crate) enum Stop {
    Finished,
    OutOfSteps,
}

/// What comes after a run of short cuts.
#[derive(PartialEq)]
enum Next {
    GeneralStep,
    Checks,
}

/// The value of an `Option`. With `None`, leaves the instruction to the general step.
macro_rules! sure {
    ($option:expr) => {
        match $option {
            Some(value) => value,
            None => break,
        }
    };
}

impl Interpreter {
    /// Runs the innermost job, up to about step `stop_at`.
    pub(crate) fn dispatch(&mut self, stop_at: u64) -> Result<Stop> {
        while self.world.frames.len() > self.world.floor {
            let world = &mut self.world;
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(self.interrupted());
            }
            let steps_left = stop_at.saturating_sub(world.steps);
            if steps_left == 0 {
                return Ok(Stop::OutOfSteps);
            }
            world.checkpoint = world.steps + steps_left.min(STEPS_BETWEEN_CHECKS);
            if steps_left < FEW_STEPS || world.plain || world.tracing || self.take_short_cuts()? == Next::GeneralStep {
                self.step()?;
            }
            if self.world.must_measure() {
                self.measure()?;
            }
        }
        Ok(Stop::Finished)
    }

    /// An arm finishes its instruction (`continue`), gives the target of a jump, or gives up.
    /// Steps are counted by the straight run of instructions, from `run_start`.
    #[rustfmt::skip]
    #[inline(never)]
    fn take_short_cuts(&mut self) -> Result<Next> {
        let Interpreter { world, stack, builtins, .. } = self;
        'frames: loop {
            let Some(frame) = world.frames.last() else { return Ok(Next::Checks) };
            let (code, base, mut pc) = (frame.code.clone(), frame.base, frame.pc as usize);
            let (ops, mut run_start) = (code.quick(&world.rules.numbers), pc);
            let Some(mut slots) = stack[base..].first_chunk_mut::<WINDOW>() else { return Ok(Next::GeneralStep) };
            loop {
                let (op, rules) = (&ops[pc], &world.rules.numbers);
                pc += 1;
                macro_rules! arithmetic {
                    ($op:ident, $result:expr) => {{ let result = $result; put_float(&mut slots[$op.dst], result, $op.convert, rules); continue }};
                }
                macro_rules! bits {
                    ($op:ident, $result:expr) => {{ let result = $result; put_int(&mut slots[$op.dst], result, $op.convert, rules); continue }};
                }
                macro_rules! branch {
                    ($op:ident, $test:expr) => { if ($test) == $op.when { $op.target } else { continue } };
                }
                macro_rules! float { ($reg:expr) => { sure!(float(&slots[$reg])) }; }
                macro_rules! natural { ($reg:expr) => { sure!(natural(&slots[$reg])) }; }

                let target = match *op {
                    Quick::General => break,
                    Quick::LoadNumber { dst, number } => { put(&mut slots[dst], number.into()); continue }
                    Quick::Load { dst, ref value } => { put(&mut slots[dst], value.clone()); continue }
                    Quick::Move { convert, dst, src } => { copy_within(slots, dst.index(), src.index(), convert, rules); continue }

                    Quick::Add(ref op) => arithmetic!(op, float!(op.left) + float!(op.right)),
                    Quick::Subtract(ref op) => arithmetic!(op, float!(op.left) - float!(op.right)),
                    Quick::Multiply(ref op) => arithmetic!(op, float!(op.left) * float!(op.right)),
                    Quick::Divide(ref op) => arithmetic!(op, float!(op.left) / float!(op.right)),
                    Quick::AddK(ref op, k) => arithmetic!(op, float!(op.left) + k),
                    Quick::MultiplyK(ref op, k) => arithmetic!(op, float!(op.left) * k),
                    Quick::DivideK(ref op, k) => arithmetic!(op, float!(op.left) / k),
                    Quick::KSubtract(ref op, k) => arithmetic!(op, k - float!(op.right)),
                    Quick::KDivide(ref op, k) => arithmetic!(op, k / float!(op.right)),
                    Quick::Remainder(ref op) => bits!(op, sure!(natural!(op.left).checked_rem(natural!(op.right))).into()),
                    Quick::RemainderK(ref op, k) => bits!(op, sure!(natural!(op.left).checked_rem(k)).into()),
                    Quick::Bits(ref op, operator) => bits!(op, operator.apply(natural!(op.left).into(), natural!(op.right).into(), rules.width)),
                    Quick::BitsK(ref op, operator, k) => bits!(op, operator.apply(natural!(op.left).into(), k, rules.width)),
                    Quick::KBits(ref op, operator, k) => bits!(op, operator.apply(k, natural!(op.right).into(), rules.width)),
                    Quick::Increment { convert, counter } => { sure!(count(&mut slots[counter], convert)); continue }
                    Quick::Loop { convert, inclusive, counter, target, limit } => {
                        let (limit, count) = (float!(limit), sure!(count(&mut slots[counter], convert)));
                        pc += 1;
                        if count < limit || (inclusive && count == limit) { target } else { continue }
                    }
                    Quick::LoopK { convert, inclusive, counter, target, limit } => {
                        let count = sure!(count(&mut slots[counter], convert));
                        pc += 1;
                        if count < limit || (inclusive && count == limit) { target } else { continue }
                    }

                    Quick::Jump(target) => target,
                    Quick::JumpFloat(ref op) => branch!(op, !slots[op.left].is_empty() && float!(op.left) != 0.0),
                    Quick::JumpInt(ref op) => branch!(op, !slots[op.left].is_empty() && natural!(op.left) != 0),
                    Quick::Less(ref op) => branch!(op, float!(op.left) < float!(op.right)),
                    Quick::LessEqual(ref op) => branch!(op, float!(op.left) <= float!(op.right)),
                    Quick::Equal(ref op) => branch!(op, float!(op.left) == float!(op.right)),
                    Quick::LessK(ref op, k) => branch!(op, float!(op.left) < k),
                    Quick::LessEqualK(ref op, k) => branch!(op, float!(op.left) <= k),
                    Quick::GreaterK(ref op, k) => branch!(op, float!(op.left) > k),
                    Quick::GreaterEqualK(ref op, k) => branch!(op, float!(op.left) >= k),
                    Quick::EqualK(ref op, k) => branch!(op, float!(op.left) == k),
                    Quick::Same(ref op) => branch!(op, text::same(&slots[op.left], &slots[op.right], world)),
                    Quick::SameK { when, left, target, ref k } => if text::same(&slots[left], k, world) == when { target } else { continue },
                    Quick::Empty(ref op) => branch!(op, slots[op.left].is_empty()),
                    Quick::HasFields(ref op) => branch!(op, places::has_fields(&slots[op.left], world)),
                    Quick::NextMember { dst, list, target } => if text::next_member(slots, list, dst, world) { target } else { continue },
                    Quick::NextWord { dst, list, target } => if text::next_word(slots, list, dst) { target } else { continue },

                    Quick::GetGlobal { convert, dst, ref global } => {
                        copy(&mut slots[dst], sure!(quick_places::global(world, global, Index::None)), convert, rules);
                        continue;
                    }
                    Quick::GetElement { convert, dst, index, ref array } => {
                        let index = sure!(quick_places::element(&slots[index], world));
                        copy(&mut slots[dst], sure!(quick_places::global(world, array, index)), convert, rules);
                        continue;
                    }
                    Quick::GetField { convert, dst, object, ref field } => {
                        let value = sure!(quick_places::field(world, &slots[object], field));
                        copy(&mut slots[dst], value, convert, rules);
                        continue;
                    }
                    Quick::SetGlobal { convert, src, ref global } => {
                        copy(sure!(quick_places::global_mut(world, global, Index::None)), &slots[src], convert, rules);
                        continue;
                    }
                    Quick::SetElement { convert, src, index, ref array } => {
                        let index = sure!(quick_places::element(&slots[index], world));
                        copy(sure!(quick_places::global_mut(world, array, index)), &slots[src], convert, rules);
                        continue;
                    }
                    Quick::SetField { convert, src, object, ref field } => {
                        // Empty text removes a field.
                        if slots[src].is_empty() { break }
                        copy(sure!(quick_places::field_mut(world, &slots[object], field)), &slots[src], convert, rules);
                        continue;
                    }
                    Quick::AddToGlobal { convert, amount, ref global } => {
                        let value = sure!(quick_places::global_mut(world, global, Index::None));
                        sure!(quick_places::combine(value, Arithmetic::Add, &slots[amount], [Convert::Keep, convert], rules));
                        continue;
                    }
                    Quick::AddToField { read, amount, object, ref field } => {
                        let value = sure!(quick_places::field_mut(world, &slots[object], field));
                        sure!(quick_places::combine(value, Arithmetic::Add, &slots[amount], [read, Convert::Text], rules));
                        continue;
                    }
                    Quick::Get { convert, dst, ref place } => { sure!(quick_places::get(place, dst, convert, slots, world)); continue }
                    Quick::Set { convert, src, ref place } => { sure!(quick_places::set(place, src, convert, slots, world)); continue }
                    Quick::Update { operator, read, convert, amount, ref place } => {
                        sure!(quick_places::update(place, operator, amount, [read, convert], slots, world));
                        continue;
                    }
                    Quick::Join { dst, ref join } => { sure!(text::join_short(join, dst, slots, world)); continue }

                    Quick::Call { arguments, count, dst, ref site } | Quick::CallMethod { arguments, count, dst, ref site } => {
                        let (function, this) = match op {
                            Quick::Call { .. } => (sure!(quick_calls::function(site, &code, world)), None),
                            _ => sure!(quick_calls::method(site, arguments, slots, world)),
                        };
                        let builtin = match world.namespaces.definition(function).function {
                            Function::Script(ref callee) => {
                                let callee = sure!(quick_calls::enter(callee, site, this, base, stack, world));
                                world.end_run(run_start, pc);
                                world.frames.push(callee);
                                if world.steps < world.checkpoint { continue 'frames } else { return Ok(Next::Checks) }
                            }
                            Function::Builtin(index) => &builtins[index],
                            Function::Host(_) => break,
                        };
                        let (below, above) = stack.split_at_mut(base + arguments.index());
                        let arguments = sure!(quick_calls::accepted(builtin, this, &above[..count.into()]));
                        world.end_run(std::mem::replace(&mut run_start, pc), pc);
                        calls::charge_arguments(world, arguments);
                        let result = (builtin.body)(&mut Env { world, stack: below, this }, arguments)?;
                        if world.handed_over.is_some() || world.must_measure() || world.steps >= world.checkpoint {
                            return self.finish_native(result, base + dst.index(), site.convert).and(Ok(Next::Checks));
                        }
                        let Some(window) = stack[base..].first_chunk_mut() else { return Ok(Next::Checks) };
                        slots = window;
                        match result {
                            Value::Number { .. } => copy(&mut slots[dst], &result, site.convert.for_native(), &world.rules.numbers),
                            text => put(&mut slots[dst], site.convert.for_native().apply_owned(text, &world.rules.numbers)),
                        }
                        continue;
                    }
                    Quick::Return { convert, src } => {
                        world.steps += (pc - run_start) as u64;
                        quick_calls::leave_with_slot(base + src.index(), convert, stack, world);
                        continue 'frames;
                    }
                    Quick::ReturnK(ref value) => {
                        world.steps += (pc - run_start) as u64;
                        quick_calls::leave_with(value, stack, world);
                        continue 'frames;
                    }
                };
                world.steps += (pc - run_start) as u64;
                (pc, run_start) = (target.0 as usize, target.0 as usize);
                if world.steps >= world.checkpoint {
                    world.save_pc(pc);
                    return Ok(Next::Checks);
                }
            }
            world.end_run(run_start, pc - 1);
            return Ok(Next::GeneralStep);
        }
    }
}

impl crate::world::World {
    /// Counts a straight run of instructions, and notes where the frame goes on.
    #[inline(always)]
    fn end_run(&mut self, start: usize, pc: usize) {
        self.steps += (pc - start) as u64;
        self.save_pc(pc);
    }
}

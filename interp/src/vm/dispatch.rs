//! The dispatch loop. An arm either finishes its instruction (`continue`), gives the target of
//! a jump, or leaves it to [`Interpreter::execute`] (`break`).

use std::sync::atomic::Ordering;

use super::operands::Operands;
use super::{Interpreter, calls, places};
use crate::Result;
use crate::bytecode::{Convert, Op, Operand};
use crate::native::Env;
use crate::world::Function;

/// Why the loop stopped.
pub(crate) enum Stop {
    Finished,
    OutOfSteps,
}

impl Interpreter {
    /// Runs the innermost job. If `COUNTED`, each instruction is a step, up to step `stop_at`.
    #[rustfmt::skip]
    pub(crate) fn dispatch<const COUNTED: bool>(&mut self, stop_at: u64) -> Result<Stop> {
        let interrupt = self.interrupt.clone();
        'frames: loop {
            let world = &mut self.world;
            let Some(frame) = world.frames.last() else { return Ok(Stop::Finished) };
            let (code, base, mut pc) = (frame.code.clone(), frame.base, frame.pc as usize);
            if interrupt.load(Ordering::Relaxed) {
                return Err(self.interrupted());
            }
            let rules = &world.rules.numbers;
            let o = Operands { code: &code, rules };
            let ops = &code.ops[..];
            let mut slots = &mut self.stack[base..];

            let unfinished = loop {
                if COUNTED {
                    if world.steps >= stop_at {
                        world.save_pc(pc);
                        return Ok(Stop::OutOfSteps);
                    }
                    world.steps += 1;
                }
                let op = &ops[pc];
                pc += 1;
                let target = match *op {
                    Op::Load { dst, ref value } => { slots[dst] = Convert::Keep.apply(value, rules); continue }
                    Op::Move { convert, dst, src } => { slots[dst] = convert.apply(&slots[src], rules); continue }

                    Op::Add { convert, dst, left, right } => {
                        let sum = o.float(slots, left) + o.float(slots, right);
                        o.put_float(&mut slots[dst], sum, convert);
                        continue;
                    }
                    Op::Subtract { convert, dst, left, right } => {
                        let difference = o.float(slots, left) - o.float(slots, right);
                        o.put_float(&mut slots[dst], difference, convert);
                        continue;
                    }
                    Op::Multiply { convert, dst, left, right } => {
                        let product = o.float(slots, left) * o.float(slots, right);
                        o.put_float(&mut slots[dst], product, convert);
                        continue;
                    }
                    Op::Divide { convert, dst, left, right } => {
                        let quotient = o.float(slots, left) / o.float(slots, right);
                        o.put_float(&mut slots[dst], quotient, convert);
                        continue;
                    }
                    Op::AddK { convert, dst, left, k } => {
                        let sum = o.float(slots, left) + k;
                        o.put_float(&mut slots[dst], sum, convert);
                        continue;
                    }
                    Op::MultiplyK { convert, dst, left, k } => {
                        let product = o.float(slots, left) * k;
                        o.put_float(&mut slots[dst], product, convert);
                        continue;
                    }
                    Op::DivideK { convert, dst, left, k } => {
                        let quotient = o.float(slots, left) / k;
                        o.put_float(&mut slots[dst], quotient, convert);
                        continue;
                    }
                    Op::KSubtract { convert, dst, right, k } => {
                        let difference = k - o.float(slots, right);
                        o.put_float(&mut slots[dst], difference, convert);
                        continue;
                    }
                    Op::KDivide { convert, dst, right, k } => {
                        let quotient = k / o.float(slots, right);
                        o.put_float(&mut slots[dst], quotient, convert);
                        continue;
                    }
                    Op::Bits { operator, convert, dst, left, right } => {
                        let int = operator.apply(o.int(slots, left), o.int(slots, right), rules.width);
                        o.put_int(&mut slots[dst], int, convert);
                        continue;
                    }
                    Op::BitsK { operator, convert, dst, left, k } => {
                        let int = operator.apply(o.int(slots, left), k, rules.width);
                        o.put_int(&mut slots[dst], int, convert);
                        continue;
                    }

                    Op::Jump { target } => target,
                    Op::JumpFloat { when, src, target } => if (o.float(slots, src) != 0.0) == when { target } else { continue },
                    Op::JumpInt { when, src, target } => if (o.int(slots, src) != 0) == when { target } else { continue },
                    Op::JumpLess { when, left, right, target } => if (o.float(slots, left) < o.float(slots, right)) == when { target } else { continue },
                    Op::JumpLessEqual { when, left, right, target } => if (o.float(slots, left) <= o.float(slots, right)) == when { target } else { continue },
                    Op::JumpEqual { when, left, right, target } => if (o.float(slots, left) == o.float(slots, right)) == when { target } else { continue },
                    Op::JumpLessK { when, left, target, k } => if (o.float(slots, left) < k) == when { target } else { continue },
                    Op::JumpLessEqualK { when, left, target, k } => if (o.float(slots, left) <= k) == when { target } else { continue },
                    Op::JumpGreaterK { when, left, target, k } => if (o.float(slots, left) > k) == when { target } else { continue },
                    Op::JumpGreaterEqualK { when, left, target, k } => if (o.float(slots, left) >= k) == when { target } else { continue },
                    Op::JumpEqualK { when, left, target, k } => if (o.float(slots, left) == k) == when { target } else { continue },
                    Op::JumpSame { when, left, right, target } => {
                        if COUNTED { world.charge_steps(slots[left].spelled().map_or(0, <[u8]>::len)) }
                        if slots[left].text_eq(&slots[right], rules) == when { target } else { continue }
                    }
                    Op::JumpSameK { when, left, target, ref k } => if slots[left].text_eq(k, rules) == when { target } else { continue },
                    Op::JumpEmpty { when, src, target } => if slots[src].is_empty() == when { target } else { continue },
                    Op::JumpObject { when, src, target } => if places::has_fields(&slots[src], world) == when { target } else { continue },

                    Op::Step { convert, inclusive, counter, limit, target } => {
                        let Some(limit) = slots[limit].number() else { continue };
                        let Some(count) = o.count(&mut slots[counter], convert) else { continue };
                        if count < limit.float || (inclusive && count == limit.float) { target } else { pc += 2; continue }
                    }
                    Op::StepK { convert, inclusive, counter, target, k } => {
                        let Some(count) = o.count(&mut slots[counter], convert) else { continue };
                        if count < k || (inclusive && count == k) { target } else { pc += 2; continue }
                    }
                    Op::NextMember { dst, list, target } => if super::text::next_member(slots, list, dst, world) { target } else { continue },
                    Op::NextWord { dst, list, target } => if super::text::next_word(slots, list, dst) { target } else { continue },

                    Op::Get { convert, dst, ref place } => {
                        let Some(value) = places::peek(place, slots, world) else { break op };
                        slots[dst] = convert.apply(value, rules);
                        continue;
                    }
                    Op::Set { convert, src, ref place } => {
                        if places::overwrite(place, &slots[src], convert, slots, world) { continue } else { break op }
                    }
                    Op::SetK { ref place, ref k } => {
                        if places::overwrite(place, k, Convert::Keep, slots, world) { continue } else { break op }
                    }
                    Op::Update { operator, read, convert, ref place, ref amount } => {
                        let amount = match **amount {
                            Operand::Slot(slot) => o.float(slots, slot),
                            Operand::Constant(ref k) => k.to_float(rules),
                        };
                        let Some(value) = places::peek_mut(place, slots, world) else { break op };
                        let Some(old) = value.number().and_then(|old| read.number(old, rules)) else { break op };
                        o.put_float(value, operator.apply(old.float, amount), convert);
                        continue;
                    }

                    Op::Call { ref site } | Op::CallMethod { ref site } => {
                        let Some((function, this)) = calls::cached(op, site, &code, slots, world) else { break op };
                        world.save_pc(pc);
                        match world.namespaces.definition(function).function {
                            Function::Script(ref callee) => {
                                let callee = callee.clone();
                                if calls::enter_quickly(callee, site, this, base, slots, world) { continue 'frames } else { break op }
                            }
                            Function::Builtin(index) => {
                                let builtin = &self.builtins[index];
                                let (stack, above) = self.stack.split_at_mut(base + site.arguments.index());
                                let Some(arguments) = calls::accepted(builtin, this, &above[..site.count as usize]) else { break op };
                                if COUNTED { calls::charge_arguments(world, arguments) }
                                let result = (builtin.body)(&mut Env { world, stack, this }, arguments)?;
                                if world.handed_over.is_some() || world.must_measure() {
                                    self.finish_native(result, base + site.dst.index(), site.convert)?;
                                    continue 'frames;
                                }
                                slots = &mut self.stack[base..];
                                slots[site.dst] = site.convert.for_native().apply_owned(result, rules);
                                continue;
                            }
                            Function::Host(_) => break op,
                        }
                    }
                    Op::Return { convert, src } => {
                        let result = convert.apply(&slots[src], rules);
                        self.leave(result);
                        continue 'frames;
                    }
                    Op::ReturnK { ref value } => {
                        self.leave(Convert::Keep.apply(value, rules));
                        continue 'frames;
                    }
                    _ => break op,
                };
                pc = target.0 as usize;
                if interrupt.load(Ordering::Relaxed) {
                    world.save_pc(pc + 1);
                    return Err(self.interrupted());
                }
            };

            self.world.save_pc(pc);
            self.execute(unfinished, &code, base)?;
            if self.world.frames.len() <= self.world.floor {
                return Ok(Stop::Finished);
            }
            if self.world.must_measure() {
                self.measure()?;
            }
        }
    }
}

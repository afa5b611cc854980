//! Handlers that run the common case of a few built-ins themselves. These built-ins do what other languages do with an
//! operator, such as taking a length or an element, so a call would cost several times as much as their work.
//!
//! The moves of the last arguments are fused with the call, and those arguments are read where they are. Any other case
//! takes the moves and the call one by one, so the built-in's body remains the definition of what it does.

use tscript_engines::FloatWidth;
use tscript_sim::number::scan_int;
use tscript_sim::units::{FIELDS, List, Separators, WORDS};
use tscript_sim::{Number, NumberRules, ObjectId, Short, Value};

use super::calls::{self, Found, cached_function, cached_method};
use super::decode::CONSTANT;
use super::operands::{float, put_at, word_of};
use super::{Handler, Machine, Next, Run, handler, numbers, restart, slow_path, specialise, within_limits};
use crate::bytecode::{Callee, Convert, Op};
use crate::runtime::{CodeBlock, Function, Intrinsic, World, numeric_id};

/// The most arguments that an intrinsic takes.
const MAX_ARGUMENTS: usize = 3;

/// Selects the function for a call of an intrinsic, or for a move of one of its last arguments.
pub(super) fn select(code: &CodeBlock, this: &mut Handler, world: &World) -> Option<Run> {
    let ahead = code.ops.get(this.pc as usize..)?;
    let moves = ahead.iter().take(MAX_ARGUMENTS + 1).position(|op| matches!(op, Op::Call { .. }))?;
    let Op::Call { site } = &ahead[moves] else { return None };
    let first_moved = site.arguments.0 + site.count.checked_sub(moves as u32)?;
    let moves_argument = |(op, argument): (&Op, u32)| match *op {
        Op::Load { dst, .. } => dst.0 == argument,
        Op::Move { convert: Convert::Text | Convert::Keep, dst, src } => dst.0 == argument && src < site.arguments,
        _ => false,
    };
    if !ahead[..moves].iter().zip(first_moved..).all(moves_argument) {
        return None;
    }
    let &Function::Builtin(index) = calls::likely_callee(site, world)? else { return None };
    let intrinsic = world.definitions.builtins[index].intrinsic?;
    let (is_method, count) = intrinsic.shape()?;
    // A move rounds a float as text would, which `mFloor` can tell.
    let can_floor = moves == 0 && world.rules.math.scalar_width == FloatWidth::Single;
    if is_method != matches!(site.callee, Callee::Method(_))
        || count != site.count as usize
        || intrinsic == Intrinsic::Floor && !can_floor
    {
        return None;
    }
    this.distance = index.try_into().ok()?;
    specialise!(
        INTRINSIC: Intrinsic = intrinsic, [
            IsObject, IsMethod, GetId, GetCount, GetObject, Strlen, Strasc, GetSubStr, GetWord, GetField, GetWordCount,
            GetFieldCount, Floor
        ] => Some(match moves {
            0 => handler!(run(INTRINSIC, 0)),
            1 => handler!(run(INTRINSIC, 1)),
            2 => handler!(run(INTRINSIC, 2)),
            _ => handler!(run(INTRINSIC, 3)),
        }),
        else None
    )
}

/// Runs `moves` moves and the call that follows them.
#[inline(always)]
fn run(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine, intrinsic: Intrinsic, moves: usize) -> Next {
    let Some([_, next, ..]) = sequence.get(moves..) else { return restart(sequence) };
    let Some(callee) = intrinsic.callee(&sequence[..=moves], slots, machine.world) else {
        return look_up(sequence, slots, machine);
    };
    match intrinsic.call(callee, &sequence[..=moves], slots, machine.world) {
        Some(()) => next.run.get()(&sequence[moves + 1..], slots, machine),
        None => unfused(sequence, slots, machine),
    }
}

/// Runs one instruction of a call whose callee is in no cache.
#[inline(never)]
fn look_up(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    let Some(this) = sequence.first() else { return restart(sequence) };
    select_argument(&this.op).unwrap_or(calls::any_call)(sequence, slots, machine)
}

/// Runs one instruction with the function that it would have if there were no intrinsics. A handler that keeps coming
/// here changes to that function.
#[inline(never)]
fn unfused(sequence: &[Handler], slots: &mut [Value], machine: &mut Machine) -> Next {
    const MAX_MISSES: u32 = 1000;
    let Some(this) = sequence.first() else { return restart(sequence) };
    let run = match &*this.op {
        Op::Call { site } => calls::select(site, machine.world),
        op => select_argument(op).unwrap_or(slow_path),
    };
    if this.hint.replace(this.hint.get() + 1) == MAX_MISSES {
        this.run.set(run);
    }
    run(sequence, slots, machine)
}

/// Selects the function for a move or a load that is not fused.
pub(super) fn select_argument(op: &Op) -> Option<Run> {
    match *op {
        Op::Move { convert, .. } => Some(numbers::select_move(convert)),
        _ => numbers::select(op),
    }
}

impl Intrinsic {
    /// Returns whether the intrinsic is a method, and its number of arguments including any receiver.
    #[inline(always)]
    fn shape(self) -> Option<(bool, usize)> {
        Some(match self {
            Intrinsic::IsObject | Intrinsic::Strlen | Intrinsic::Strasc | Intrinsic::Floor => (false, 1),
            Intrinsic::GetWordCount | Intrinsic::GetFieldCount => (false, 1),
            Intrinsic::GetWord | Intrinsic::GetField => (false, 2),
            Intrinsic::GetSubStr => (false, 3),
            Intrinsic::GetId | Intrinsic::GetCount => (true, 1),
            Intrinsic::GetObject | Intrinsic::IsMethod => (true, 2),
            Intrinsic::Call | Intrinsic::Delete | Intrinsic::Abs | Intrinsic::Sqrt => return None,
        })
    }

    /// Finds the callee of the call that ends `fused` in the caches.
    #[inline(always)]
    fn callee(self, fused: &[Handler], slots: &[Value], world: &World) -> Option<Found> {
        let ((call, moves), (is_method, count)) = (fused.split_last()?, self.shape()?);
        let receiver = match is_method {
            false => return Some((cached_function(call, world)?, None)),
            true if call.object == CONSTANT => call.owner.object()?.get(),
            true => match argument(call, moves, count.checked_sub(moves.len())?, 0, slots)? {
                // The usual reason to ask for an id is to have a name.
                Value::Short(name) if self == Intrinsic::GetId => {
                    world.heap.objects.find_short(name, &world.heap.names)?.get()
                }
                receiver => numeric_id(receiver)?,
            },
        };
        cached_method(receiver, call, world)
    }

    /// Stores the result of the call that ends `fused`, if that call still goes to the built-in.
    #[inline(always)]
    fn call(self, (function, this): Found, fused: &[Handler], slots: &mut [Value], world: &World) -> Option<()> {
        let ((call, moves), (_, count)) = (fused.split_last()?, self.shape()?);
        let (rules, objects) = (&world.rules.numbers, &world.heap.objects);
        let in_place = count.checked_sub(moves.len())?;
        let argument = inlined(
            #[inline(always)]
            |at: usize| argument(call, moves, in_place, at, slots),
        );
        let function = &world.definitions.namespaces.definition(function).function;
        if !matches!(*function, Function::Builtin(index) if index == fused[0].distance as usize) {
            return None;
        }
        let whole = inlined(
            #[inline(always)]
            |at| Some(argument(at)?.small_whole(rules.precision)? as usize),
        );
        let int = match self {
            Intrinsic::IsObject => match argument(0)? {
                Value::Shared(_) => return None,
                reference => world.find(reference).is_some().into(),
            },
            Intrinsic::IsMethod => {
                let Value::Short(name) = argument(1)? else { return None };
                world.heap.names.get_short(name).and_then(|name| world.method(this?, name)).is_some().into()
            }
            Intrinsic::GetId => this.map(ObjectId::get)? as i32,
            Intrinsic::GetCount => objects.member_count(this?) as i32,
            Intrinsic::Strlen => argument(0)?.existing_text()?.len().try_into().ok()?,
            Intrinsic::Strasc => argument(0)?.existing_text()?.first().copied().filter(u8::is_ascii)?.into(),
            Intrinsic::Floor => floor(float(slots, call.left)? as f32)?,
            Intrinsic::GetObject => {
                let id = i32::try_from(objects.member(this?, whole(1)?)?.get()).ok()?;
                return store(
                    call,
                    if world.rules.objects.returns_objects_as_text { Number::digits(id) } else { Number::int(id) },
                    slots,
                    rules,
                );
            }
            Intrinsic::GetSubStr => {
                let rest = argument(0)?.existing_text()?.get(whole(1)?..)?;
                return store_text(call, Short::new(&rest[..rest.len().min(whole(2)?)])?, slots);
            }
            Intrinsic::GetWordCount => list(argument(0)?, WORDS, world)?.count().try_into().ok()?,
            Intrinsic::GetFieldCount => list(argument(0)?, FIELDS, world)?.count().try_into().ok()?,
            Intrinsic::GetWord | Intrinsic::GetField => {
                let (text, index) = (argument(0)?, whole(1)?);
                let unit = match (self, text) {
                    (Intrinsic::GetWord, Value::Vector(vector)) => {
                        return store(call, word_of(vector, index)?, slots, rules);
                    }
                    (Intrinsic::GetWord, _) => list(text, WORDS, world)?.find(index),
                    _ => list(text, FIELDS, world)?.find(index),
                };
                let unit = text.existing_text()?.get(unit.unwrap_or_default())?;
                return match scan_int(unit) {
                    Some(int) => store(call, Number::digits(int), slots, rules),
                    None if unit.len() > Short::CAPACITY && call.convert.keeps_text() => {
                        let long = world.charged(unit.into());
                        slots.get_mut(call.dst.index()).map(|dst| *dst = long)
                    }
                    None => store_text(call, Short::new(unit)?, slots),
                };
            }
            Intrinsic::Call | Intrinsic::Delete | Intrinsic::Abs | Intrinsic::Sqrt => return None,
        };
        store(call, Number::int(int), slots, rules)
    }
}

#[inline(always)]
fn store(call: &Handler, result: Number, slots: &mut [Value], rules: &NumberRules) -> Option<()> {
    let result = call.convert.for_native().number(result, rules)?;
    put_at(slots, call.dst, || result.into())
}

#[inline(always)]
fn store_text(call: &Handler, result: Short, slots: &mut [Value]) -> Option<()> {
    if call.convert.keeps_text() { put_at(slots, call.dst, || Value::Short(result)) } else { None }
}

/// Reads text as a list, which charges for what it scans.
#[inline(always)]
fn list<'v, S: Separators>(text: &'v Value, separators: S, world: &'v World) -> Option<List<'v, S>> {
    let long = if let Value::Shared(long) = text { Some(&**long) } else { None };
    Some(List::borrowed(text.existing_text()?, long, separators, within_limits(world)?.meter()))
}

/// Returns an argument of a call. The first `in_place` are in their slots, and the others are the sources of `moves`.
#[inline(always)]
fn argument<'v>(
    call: &Handler,
    moves: &'v [Handler],
    in_place: usize,
    at: usize,
    slots: &'v [Value],
) -> Option<&'v Value> {
    match at.checked_sub(in_place) {
        Some(at) => moves.get(at).map(|this| this.value(this.left, slots)),
        None => slots.get(call.left.index() + at),
    }
}

/// Rounds down without a call, if the float is far from overflowing.
#[inline(always)]
fn floor(x: f32) -> Option<i32> {
    (x.abs() < 1e9).then(|| x as i32 - i32::from(x as i32 as f32 > x))
}

/// Returns a closure as it is. Rust allows an attribute on a closure only where the closure is an argument.
#[inline(always)]
fn inlined<T, F: Fn(usize) -> T>(closure: F) -> F {
    closure
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Interpreter};

    #[test]
    fn every_intrinsic_has_its_built_in() {
        for engine in Engine::all() {
            let vm = Interpreter::builder().engine(engine).build();
            let mut found: Vec<_> =
                vm.builtins.iter().filter_map(|builtin| Some(builtin.intrinsic? as usize)).collect();
            found.sort_unstable();
            found.dedup();
            assert_eq!(found, (0..=Intrinsic::Sqrt as usize).collect::<Vec<_>>(), "{engine}");
        }
    }
}

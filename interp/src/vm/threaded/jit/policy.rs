//! Deciding what to compile, and when.
//!
//! Compiling an instruction takes as long as running it tens of thousands of times, so code is compiled only when the
//! time that it is expected to save is well above that cost. All times here are in steps.

use std::rc::Rc;

use tscript_jit::{Compiler, Failure, Function, Op, Pins, Plan};
use tscript_sim::Version;

use super::super::Handler;
use super::super::trampoline::handlers_of;
use super::{lower, stretches};
use crate::runtime::jit::{Callees, Compiled, Profile, Stage};
use crate::runtime::{self, CodeBlock, World};

/// The steps between two samples.
const SAMPLE_PERIOD: u64 = 10_000;
/// The samples of compiled code between two check-ups.
const SAMPLES_PER_CHECK: u64 = 16;
/// The heat at which code is first recorded, for each of its instructions up to `WARM_INSTRUCTIONS`.
const WARM: u64 = 3_000;
const WARM_INSTRUCTIONS: usize = 50;
/// A program is expected to run for as long again as it has run, and for at least this long.
const HORIZON: u64 = 20_000_000;
/// The cost of compiling one instruction that machine code runs itself. A function costs a few more.
const COMPILE_STEPS: u64 = 16_000;
/// What a guard that fails costs.
const MISS_STEPS: u64 = 40;
/// What it costs when an instruction makes all machine code exit, as a change of packages does.
const DISTURBANCE_STEPS: u64 = 80;
/// The steps that machine code must run before it returns, to win back the time of entering it from threaded code.
const STEPS_PER_ENTRY: isize = 14;
/// By how many steps in all the entries may fall short of that between two check-ups.
pub(super) const FIRST_ENTRY_CREDIT: isize = 500;
/// The most times that one block of code is compiled.
const MAX_GENERATIONS: u32 = 5;
/// The most instructions that are compiled for one block, which bounds the time and the memory of compiling.
const MAX_COMPILED: usize = 1_500;
/// An estimate of the memory for one compiled instruction.
const BYTES_PER_INSTRUCTION: usize = 400;

/// Returns whether the JIT may take this much memory. It leaves the last of the memory limit to the script.
pub(super) fn has_memory_for(bytes: usize, world: &World) -> bool {
    world.meter().has_allowance(4 * bytes)
}

/// Credits the running code with the steps since the last sample, and installs the machine code that is ready.
#[cold]
pub(in crate::vm) fn sample(world: &mut World) {
    let now = world.meter().steps();
    // A period that varies cannot fall in step with a loop.
    world.jit.next_sample = now + SAMPLE_PERIOD / 2 + fastrand::Rng::with_seed(now).u64(..SAMPLE_PERIOD);
    if world.jit.is_suspended {
        return;
    }
    for (code, pending) in std::mem::take(&mut world.jit.pending) {
        match (pending.poll(), code.upgrade()) {
            (Ok(outcome), Some(code)) => install(&code, outcome, world),
            (Err(pending), Some(_)) => world.jit.pending.push((code, pending)),
            (_, None) => {}
        }
    }
    if let Some(code) = sampled_code(world) {
        code.heat.update(|heat| heat + SAMPLE_PERIOD);
        review(&code, world);
    }
    // A function that is called through `call`, or by one that is not worth compiling, is noticed only as it starts.
    if let Some(code) = world.calls.frames.last().filter(|frame| frame.pc == 0).map(|frame| frame.code.clone()) {
        code.heat.update(|heat| heat + SAMPLE_PERIOD / 2);
        review(&code, world);
    }
    if let Some(code) = world.jit.nominee.take().upgrade() {
        review(&code, world);
    }
}

/// Guesses which code was running when the fuel ran out. That is noticed only at the next call or turn of a loop, so
/// this goes back by as many instructions as the fuel is overdrawn, and takes the last function that has returned.
fn sampled_code(world: &World) -> Option<Rc<CodeBlock>> {
    let (code, pc) = match &world.calls.frames[..] {
        [.., caller, own] if own.pc == 0 && caller.is_script() => (&caller.code, caller.pc.saturating_sub(1)),
        frames => frames.last().map(|own| (&own.code, own.pc))?,
    };
    let overdrawn = usize::try_from(-world.budget.fuel).unwrap_or(0);
    let recent = handlers_of(code).get(..pc as usize).unwrap_or_default().iter().rev().take(overdrawn);
    let has_called = |handler: &&Handler| handler.version.get() != Version::default();
    let callee = recent.filter(has_called).find_map(|call| {
        match &world.definitions.namespaces.definition(call.function.get()).function {
            runtime::Function::Script(callee) => Some(callee),
            _ => None,
        }
    });
    Some(callee.unwrap_or(code).clone())
}

/// Credits a function with calls that machine code has had to leave to the interpreter.
pub(super) fn credit_calls(code: &Rc<CodeBlock>, calls: u64, world: &World) {
    const STEPS_PER_CALL: u64 = 12;
    code.heat.update(|heat| heat + calls * STEPS_PER_CALL);
    world.jit.nominee.set(Rc::downgrade(code));
}

/// Notes that threaded code has entered machine code, and that it has returned after these steps.
#[inline(always)]
pub(super) fn note_return(profile: &Profile, steps: isize) {
    profile.entry_credit.update(|credit| credit.saturating_add(steps - STEPS_PER_ENTRY));
}

/// Notes that machine code has exited. Code whose guards keep failing is nominated, because no sample need ever find
/// it, as when a built-in calls it back.
#[inline(always)]
pub(super) fn note_exit(code: &Rc<CodeBlock>, profile: &Profile, world: &World) {
    if has_missed_too_often(profile) {
        world.jit.nominee.set(Rc::downgrade(code));
    }
}

/// Returns whether failed guards have cost as much as compiling again would.
fn has_missed_too_often(profile: &Profile) -> bool {
    u64::from(profile.misses.get()) * MISS_STEPS >= profile.next_review.get()
}

/// Returns whether threaded code should try to enter machine code. After runs that were too short to pay for that, only
/// other machine code calls it until the next check-up.
#[inline(always)]
pub(super) fn is_worth_entering(profile: &Profile) -> bool {
    profile.stage.get() != Stage::Recording && profile.entry_credit.get() >= 0
}

/// Takes the next step toward machine code, if the code has become hot enough for it.
fn review(code: &Rc<CodeBlock>, world: &mut World) {
    code.profile.get().inspect(|profile| discard_if_outdated(code, profile, world));
    let heat = code.heat.get();
    if heat < WARM * code.ops.len().min(WARM_INSTRUCTIONS) as u64 {
        return;
    }
    let Some(profile) = code.profile_or_new(world) else { return };
    match profile.stage.get() {
        Stage::Recording if heat >= profile.next_review.get() => {
            let has_feedback = profile.next_review.replace(heat + heat / 2) > 0;
            let expected = heat as f64 * (HORIZON as f64 / world.meter().steps() as f64).max(1.0);
            match has_feedback.then(|| lower::plan(code, profile, world)).flatten() {
                Some((plan, pins)) if is_worthwhile(&plan, profile, heat, expected) => {
                    start(code, profile, plan, pins, world)
                }
                _ => code.start_recording(profile),
            }
        }
        Stage::Compiled if has_missed_too_often(profile) => {
            if let Some((plan, pins)) = plan_again(code, profile, world) {
                start(code, profile, plan, pins, world);
            }
        }
        Stage::Compiled if (heat / SAMPLE_PERIOD).is_multiple_of(SAMPLES_PER_CHECK) => check_up(code, profile),
        _ => {}
    }
}

/// Looks after compiled code from time to time.
fn check_up(code: &CodeBlock, profile: &Profile) {
    const STEPS: u64 = SAMPLES_PER_CHECK * SAMPLE_PERIOD;
    code.hook_entries(profile);
    // Misses that take under 2% of the time never add up to a reason for compiling again.
    profile.misses.update(|misses| misses.saturating_sub((STEPS / 50 / MISS_STEPS) as u32));
    let Some(function) = profile.function.borrow().clone() else { return };
    // No other plan would avoid these exits, so code that spends much of its time on them stays threaded.
    if u64::from(function.runtime().disturbances.take()) * DISTURBANCE_STEPS > STEPS {
        return refuse(profile);
    }
    for (stretch, site) in function.runtime().stretches.iter().zip(&profile.sites) {
        // With more keys than the table of keys holds, threaded code is faster.
        if u64::from(stretch.key_searches.take()) * MISS_STEPS > STEPS {
            site.is_unpredictable.set(true);
            profile.misses.set(u32::MAX);
        }
    }
}

/// Drops machine code of an earlier epoch. Its block must then become hot again.
fn discard_if_outdated(code: &CodeBlock, profile: &Profile, world: &World) {
    let outdated = profile.function.borrow_mut().take_if(|function| function.runtime().epoch != world.jit.epoch);
    if outdated.is_some() && profile.stage.get() == Stage::Compiled {
        profile.stage.set(Stage::Recording);
        profile.generation.set(0);
        profile.next_review.set(0);
        code.heat.set(0);
    }
}

/// Plans code whose guards have failed. If that has been tried too often, the code stays threaded instead.
fn plan_again(code: &CodeBlock, profile: &Profile, world: &World) -> Option<(Plan, Pins)> {
    let generation = profile.generation.get();
    for site in &profile.sites {
        let misses_often = site.misses.get() > profile.misses.get() / 16;
        if misses_often && (!site.has_news.get() || generation > 2) {
            site.is_unpredictable.set(true);
        }
    }
    let plan = lower::plan(code, profile, world).filter(|_| generation < MAX_GENERATIONS);
    if plan.is_none() {
        refuse(profile);
    }
    plan
}

fn refuse(profile: &Profile) {
    profile.stage.set(Stage::Refused);
    profile.function.take();
}

fn compiled_count(plan: &Plan) -> usize {
    plan.instructions.iter().filter(|instruction| !matches!(instruction.op, Op::Exit | Op::Covered)).count()
}

fn cost_of(plan: &Plan) -> u64 {
    COMPILE_STEPS * (compiled_count(plan) as u64 + 4)
}

/// Returns whether compiling is likely to pay, if the code runs for `expected` more steps.
fn is_worthwhile(plan: &Plan, profile: &Profile, heat: u64, expected: f64) -> bool {
    // Rough costs in steps, which were fitted to the benchmarks.
    const ENTERING: f64 = 6.0;
    const EXITING: f64 = 8.0;
    const CALLING_HANDLERS: f64 = 1.5;
    const FALLING_BACK: f64 = 3.0;
    // A smaller saving for each step is within the error of those costs, and may be a loss.
    const MIN_SAVING: f64 = 0.13;
    // A compiled caller must leave its machine code for as long as this code has none.
    let mut saved = EXITING * f64::from(profile.compiled_calls.get());
    saved -= ENTERING * f64::from(profile.outside_calls.get());
    let mut steps = 0.0;
    for (instruction, site) in plan.instructions.iter().zip(&profile.sites) {
        let runs = f64::from(site.weight.get());
        let fallbacks = runs * f64::from(site.fallbacks.get()) / f64::from(site.runs.get().max(1));
        let overhead = if site.types.get().callee == Callees::Host { EXITING } else { 0.0 };
        steps += runs;
        saved += match instruction.op {
            Op::Exit | Op::Covered => 0.0,
            Op::Interpret { .. } => -CALLING_HANDLERS * runs,
            Op::Call(_) => 3.0 * runs,
            Op::Get { .. } | Op::Set { .. } | Op::Update { .. } | Op::Intrinsic { .. } => {
                runs - FALLING_BACK * fallbacks
            }
            _ => 0.6 * runs,
        } - overhead * runs;
    }
    let (cost, saving) = (cost_of(plan), saved / steps);
    // A program that ends early loses the cost, so the code must first have run for a part of it.
    4 * heat >= cost && saving >= MIN_SAVING && expected * saving >= 2.0 * cost as f64
}

/// Prepares to compile a plan. Returns `None` if the plan is too large, or the memory too scarce.
fn begin(code: &Rc<CodeBlock>, profile: &Profile, plan: &Plan, world: &mut World) -> Option<Compiled> {
    let count = compiled_count(plan);
    let shared_bytes = if world.jit.compiler.is_none() { Compiler::<Compiled>::BYTES } else { 0 };
    if count > MAX_COMPILED || !has_memory_for(shared_bytes + count * BYTES_PER_INSTRUCTION, world) {
        return None;
    }
    world.meter().charge_memory(shared_bytes);
    let services = stretches::services(code, profile, plan, world);
    profile.stage.set(Stage::Compiling);
    profile.generation.update(|generation| generation + 1);
    profile.next_review.set(cost_of(plan));
    profile.sites.iter().for_each(|site| site.has_news.set(false));
    Some(services)
}

/// Has a plan compiled on the compiler's thread.
fn start(code: &Rc<CodeBlock>, profile: &Profile, plan: Plan, pins: Pins, world: &mut World) {
    let Some(services) = begin(code, profile, &plan, world) else {
        return profile.next_review.update(|next| next.saturating_mul(2));
    };
    match world.jit.compiler.get_or_insert_default().start(plan, pins, services) {
        Ok(pending) => world.jit.pending.push((Rc::downgrade(code), pending)),
        Err(failure) => install(code, Err(failure), world),
    }
}

/// Compiles code at once if it has no machine code, or if that has met other types. This is for the modes that test the
/// JIT, in which a few misses are enough.
#[cold]
pub(super) fn compile_eagerly(code: &Rc<CodeBlock>, profile: &Profile, world: &mut World) {
    discard_if_outdated(code, profile, world);
    let generation = profile.generation.get();
    let is_due = match profile.stage.get() {
        Stage::Recording => true,
        Stage::Compiled => generation < MAX_GENERATIONS && profile.misses.get() >> (3 * generation - 2) > 0,
        Stage::Compiling | Stage::Refused => false,
    };
    if let Some((plan, pins)) = is_due.then(|| lower::plan(code, profile, world)).flatten()
        && let Some(services) = begin(code, profile, &plan, world)
    {
        let outcome = world.jit.compiler.get_or_insert_default().compile_now(plan, pins, services);
        if let Err(Failure::Bug(report)) = &outcome {
            panic!("`{}` was translated wrongly: {report}", code.title());
        }
        install(code, outcome, world);
    } else if is_due && generation == 0 {
        refuse(profile);
    }
}

fn install(code: &CodeBlock, outcome: Result<Function<Compiled>, Failure>, world: &mut World) {
    let Some(profile) = code.profile.get() else { return };
    if let Err(Failure::Unsupported) = outcome {
        world.jit.next_sample = u64::MAX;
    }
    let function = outcome
        .ok()
        .inspect(|function| world.meter().charge_memory(function.bytes() + function.runtime().heap_bytes()));
    profile.stage.set(if function.is_some() { Stage::Compiled } else { Stage::Refused });
    profile.function.replace(function.map(Rc::new));
    profile.misses.set(0);
    profile.sites.iter().for_each(|site| site.misses.set(0));
    code.hook_entries(profile);
}

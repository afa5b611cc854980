//! The baseline interpreter, which defines what each instruction does in every case. [`execute_in_frame`] is also the
//! slow path of threaded code.

use std::rc::Rc;

use tscript_sim::{Layer, NamespaceId, ObjectId, Site, Value};

use super::reader::Reader;
use super::{Interpreter, cached_slot, foreach, places, text};
use crate::bytecode::{Comparison, Convert, Declaration, Op, Operand, Role, Slot, Target};
use crate::runtime::{CodeBlock, Container, DeclarationStart, Deletion, Env, Function, Stack, Storage, World};
use crate::{DiagnosticKind, Result};

/// Where execution continues after an instruction.
pub(super) enum Flow {
    Next,
    Jump(Target),
    /// The instruction has left a task pending, whose result goes to this slot.
    TaskPending(Slot),
    /// The instruction has not run, because it needs the whole interpreter and not only its frame.
    NeedsInterpreter,
}

fn jump_if(is_taken: bool, target: Target) -> Flow {
    if is_taken { Flow::Jump(target) } else { Flow::Next }
}

/// Runs an instruction that neither pushes nor pops a frame. `slots` starts at the frame, and `lower_stack` is the
/// value stack below it.
#[inline(never)]
pub(super) fn execute_in_frame(
    code: &CodeBlock,
    pc: usize,
    lower_stack: &Stack,
    slots: &mut [Value],
    world: &mut World,
) -> Result<Flow> {
    let hint = || &code.feedback(pc).hint;
    let rules = &world.rules.numbers;
    let reader = Reader::new(code.local_count, rules);
    match code.ops[pc] {
        Op::Load { dst, ref value } => slots[dst] = value.clone(),
        Op::Move { convert: Convert::Existing, dst, src } if !slots[src].is_set() => reader.keep(dst, slots),
        Op::Move { convert, dst, src } => slots[dst] = convert.apply(&slots[src], rules),
        Op::Arithmetic { operator, convert, dst, ref left, ref right } => {
            slots[dst] = reader.arithmetic(operator, convert, [left, right], slots)
        }
        Op::Bits { operator, convert, dst, ref left, ref right } => {
            slots[dst] = reader.bits(operator, convert, [left, right], slots)
        }

        Op::Jump { target } => return Ok(Flow::Jump(target)),
        Op::JumpFloat { when, src, target } => {
            return Ok(jump_if((reader.float(&Operand::Slot(src), slots) != 0.0) == when, target));
        }
        Op::JumpInt { when, src, target } => {
            return Ok(jump_if((reader.int(&Operand::Slot(src), slots) != 0) == when, target));
        }
        Op::JumpBool { when, src, target } => return Ok(jump_if(slots[src].is_true(rules) == when, target)),
        Op::JumpSet { when, src, target } => return Ok(jump_if(slots[src].is_set() == when, target)),
        Op::Compare { comparison, when, target, ref left, ref right } => {
            let holds = match comparison {
                Comparison::Same => text::same(left.get(slots), right.get(slots), world),
                _ => comparison.of_floats(reader.float(left, slots), reader.float(right, slots)),
            };
            return Ok(jump_if(holds == when, target));
        }
        Op::JumpObject { when, src, target } => {
            return Ok(jump_if(places::has_fields(&slots[src], world) == when, target));
        }
        Op::EnterSet { set } => {
            slots[set] = Value::from_int(world.enter_set(&slots[set]).map_or(0, |id| id.get() as i32))
        }
        Op::NextMember { dst, list, target } => {
            return Ok(jump_if(foreach::next_member(slots, list, dst, world), target));
        }
        Op::NextWord { dst, list, target } => return Ok(jump_if(foreach::next_word(slots, list, dst, world), target)),

        Op::Get { convert, dst, ref place } => match cached_slot::get((place, hint()), slots, world) {
            Some(value) => reader.store(value, convert, dst, slots),
            None => reader.store(&places::get(place, slots, world)?, convert, dst, slots),
        },
        Op::Set { convert: Convert::Existing, ref src, ref place } if !src.get(slots).is_set() => {
            if !places::get(place, slots, world)?.is_set() {
                places::set(place, Value::EMPTY, slots, world)?;
            }
        }
        Op::Set { convert, ref src, ref place } => {
            if cached_slot::set((place, hint()), src.get(slots), convert, slots, world).is_none() {
                places::set(place, convert.apply(src.get(slots), rules), slots, world)?;
            }
        }
        Op::Update { operator, read, convert, ref amount, ref place } => {
            let amount = reader.float(amount, slots);
            let updated = |old: &Value| reader.updated(old, [read, convert], operator, amount);
            if cached_slot::change((place, hint()), slots, world, |value| *value = updated(value)).is_none() {
                places::set(place, updated(&places::get(place, slots, world)?), slots, world)?;
            }
        }
        Op::Join { dst, ref join } => {
            if text::join_short(join, dst, slots, world).is_none() {
                text::join(join, (dst, None), lower_stack, slots, world)?;
            }
        }
        Op::Append { ref place, ref join } => {
            if let Some(&Operand::Slot(first)) = join.parts.first() {
                text::join(join, (first, Some(place)), lower_stack, slots, world)?;
                places::set(place, slots[first].clone(), slots, world)?;
            }
        }
        Op::SetWord { word, list, src } => {
            if let Some(vector) = slots[list].with_component(word.into(), &slots[src], rules.precision) {
                slots[list] = vector;
                return Ok(Flow::Next);
            }
            let changed = text::with_word((list, word.into()), src, lower_stack, slots, world)?;
            if !changed.is_empty() {
                slots[list] = changed;
            }
        }
        Op::Tag { dst, ref text } => slots[dst] = crate::library::tags::tag_literal(world, world.text(text)),

        Op::Prepare { groups } => {
            world.calls.frames.last_mut().into_iter().for_each(|frame| frame.prepare(groups, slots))
        }
        Op::Define { ref function } => {
            world.define(code.feedback(pc).function.get_or_init(|| CodeBlock::new(function.clone())))
        }
        Op::DefinePackage { ref name } => _ = world.definitions.namespaces.define_package(name),
        Op::Register { dst, parent } => {
            let registration = world.close_declaration(parent.and_then(|parent| id_in(&slots[parent])))?;
            slots[dst] = Env::new(world, slots, lower_stack, None).finish_with(registration)?;
            return Ok(if world.calls.pending_task.is_some() { Flow::TaskPending(dst) } else { Flow::Next });
        }
        Op::Child { search, dst, set, name } => {
            let name = world.text(&slots[name]);
            let set = world.find_or_warn(&slots[set], "to look for a child in");
            let child = set.and_then(|set| world.heap.find_by_internal_name(set, &name, search));
            slots[dst] = Value::from_int(child.map_or(0, |id| id.get() as i32));
        }
        Op::Declare { .. } | Op::Call { .. } | Op::Return { .. } => return Ok(Flow::NeedsInterpreter),
    }
    Ok(Flow::Next)
}

impl Interpreter {
    /// Runs the next instruction of the innermost frame.
    pub(super) fn step(&mut self) -> Result<()> {
        let Some(frame) = self.world.calls.frames.last_mut() else { return Ok(()) };
        let (code, base, pc) = (frame.code.clone(), frame.base, frame.pc as usize);
        frame.pc += 1;
        self.world.meter().charge(1);
        match code.ops[pc] {
            Op::Call { ref site } => self.call_site(site, &code, base)?,
            Op::Return { convert, ref src } => {
                self.leave(convert.apply(src.get(&self.stack[base..]), &self.world.rules.numbers))
            }
            Op::Declare { dst, target, ref declaration } => {
                self.declare(declaration, (&code, pc), base, dst, target)?
            }
            _ => {
                let (lower_stack, slots) = self.stack.split_at_mut(base);
                match execute_in_frame(&code, pc, &Stack::of(lower_stack), slots, &mut self.world)? {
                    Flow::Jump(target) => self.world.calls.save_pc(target.0 as usize),
                    Flow::TaskPending(dst) => self.finish_native(Value::EMPTY, base + dst.index(), Convert::Keep)?,
                    Flow::Next | Flow::NeedsInterpreter => {}
                }
            }
        }
        code.count_instruction(&self.world);
        Ok(())
    }

    /// Opens the declaration of an object. If it is refused, `dst` becomes 0 and execution jumps to `failed`.
    fn declare(
        &mut self,
        declaration: &Declaration,
        (code, pc): (&CodeBlock, usize),
        base: usize,
        dst: Slot,
        failed: Target,
    ) -> Result<()> {
        let class = declaration.class_name.as_ref().and_then(|name| self.world.definitions.classes.named(name));
        let class = match class {
            Some(class) => Some(class),
            None => self.find_class(&self.world.text(declaration.class.get(&self.stack[base..])))?,
        };
        let world = &mut self.world;
        let name = world.object_name(&world.text(declaration.name.get(&self.stack[base..])))?;
        let (name, internal_name) = if declaration.name_is_internal { (None, name) } else { (name, None) };
        let start = match class {
            None => DeclarationStart::Refused,
            Some(class)
                if declaration.has_arguments && world.definitions.classes[class].container != Container::Group =>
            {
                world.refuse("a declaration takes nothing but a name".into())
            }
            Some(class) => world.open_declaration(declaration.keyword, class, name, declaration.source.as_ref())?,
        };
        match start {
            DeclarationStart::Begun => world.initialize(declaration, code.site(pc), internal_name),
            DeclarationStart::Refused => {
                self.stack[base + dst.index()] = Value::from_int(0);
                world.calls.save_pc(failed.0 as usize);
            }
            DeclarationStart::Replaces(old) => {
                self.repeat_instruction();
                self.push_task(Box::new(Deletion::of(old)), None, base + dst.index(), Convert::Keep)?;
            }
        }
        Ok(())
    }

    /// Makes the innermost frame run its current instruction again.
    pub(super) fn repeat_instruction(&mut self) {
        if let Some(frame) = self.world.calls.frames.last_mut() {
            frame.pc -= 1;
        }
    }

    /// Drops the values in the unused part of the stack, so that they are not measured.
    pub(crate) fn drop_stale_slots(&mut self) {
        let top = self.world.calls.stack_top().min(self.stack.len());
        self.stack[top..].fill(Value::Unset);
    }

    /// Measures the live memory, and fails if it exceeds the limit.
    #[cold]
    pub(super) fn measure(&mut self) -> Result<()> {
        self.drop_stale_slots();
        self.world.measure(0, &Stack::of(&self.stack))
    }
}

/// Reads an object's id that an earlier instruction has stored as an integer.
pub(super) fn id_in(value: &Value) -> Option<ObjectId> {
    ObjectId::new(value.number()?.int as u32)
}

impl World {
    fn define(&mut self, function: &Rc<CodeBlock>) {
        let Role::Function(header) = &function.role else { return };
        let layer = Layer {
            namespace: header
                .namespace
                .as_ref()
                .map_or(NamespaceId::GLOBAL, |name| self.definitions.namespaces.open(name)),
            package: header.package.as_ref().map(|name| self.definitions.namespaces.define_package(name)),
        };
        if self.refuses_definition(layer, &header.name, || function.title()) {
            return;
        }
        function.layer.set(Some(layer));
        self.definitions.namespaces.define(layer, &header.name, Function::Script(function.clone()));
    }

    /// Resolves the set of a `foreach`, and warns if the object is missing or is not a set.
    fn enter_set(&mut self, reference: &Value) -> Option<ObjectId> {
        let set = self.find_or_warn(reference, "for `foreach` to go through")?;
        if self.container(set) == Container::None {
            let message =
                format!("`foreach` needs a set, and {} is none; `foreach$` goes through words", self.describe(set));
            self.warn(DiagnosticKind::Object, message);
        }
        Some(set)
    }

    /// Sets the site, the internal name and the field types of the object that is being declared.
    #[inline]
    fn initialize(
        &mut self,
        declaration: &Declaration,
        site: Option<Rc<Site>>,
        internal_name: Option<tscript_sim::Name>,
    ) {
        self.meter().charge(declaration.field_types.len() as u64);
        self.meter().charge_memory(64 * declaration.field_types.len());
        let Some(subject) = self.calls.declared.last().map(|declared| declared.subject()) else { return };
        if internal_name.is_some() {
            self.write_name(subject, &Storage::InternalName, internal_name);
        }
        if let Some(object) = self.subject_mut(subject) {
            object.site = site;
            for (field, kind) in &declaration.field_types {
                crate::library::objects::fields::set_field_type(object, field.clone(), kind.clone());
            }
        }
    }
}

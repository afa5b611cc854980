//! What each instruction does, in every case.

use std::rc::Rc;

use tscript_sim::{Layer, NamespaceId, ObjectId, Value};

use super::operands::Operands;
use super::{Interpreter, places, text};
use crate::bytecode::{Code, Comparison, Convert, Declaration, Op, Operand, Role, Slot, Target};
use crate::native::Env;
use crate::world::{Container, Deletion, Function, Opening, Storage, World};
use crate::{DiagnosticKind, Result};

impl Interpreter {
    /// Runs the next instruction of the innermost frame.
    pub(super) fn step(&mut self) -> Result<()> {
        let Some(frame) = self.world.frames.last_mut() else { return Ok(()) };
        let (code, base, pc) = (frame.code.clone(), frame.base, frame.pc as usize);
        frame.pc += 1;
        self.world.steps += 1;
        self.execute(&code.ops[pc], &code, base)
    }

    #[inline(always)]
    fn execute(&mut self, op: &Op, code: &Code, base: usize) -> Result<()> {
        let (world, slots) = (&mut self.world, &mut self.stack[base..]);
        let rules = &world.rules.numbers;
        let read = Operands { code, rules };
        match *op {
            Op::Load { dst, ref value } => slots[dst] = value.clone(),
            Op::Move { convert, dst, src } => slots[dst] = convert.apply(&slots[src], rules),
            Op::Arithmetic { operator, convert, dst, ref left, ref right } => {
                let result = operator.apply(read.float(left, slots), read.float(right, slots));
                slots[dst] = convert.apply(&Value::from_float(result), rules);
            }
            Op::Bits { operator, convert, dst, ref left, ref right } => {
                let result = operator.apply(read.int(left, slots), read.int(right, slots), rules.width);
                slots[dst] = convert.apply(&Value::from_int_result(result, rules), rules);
            }

            Op::Jump { target } => world.jump_if(true, target),
            Op::JumpFloat { when, src, target } => {
                world.jump_if((read.float(&Operand::Slot(src), slots) != 0.0) == when, target)
            }
            Op::JumpInt { when, src, target } => {
                world.jump_if((read.int(&Operand::Slot(src), slots) != 0) == when, target)
            }
            Op::Compare { comparison: Comparison::Same, when, target, ref left, ref right } => {
                let is_same = text::same(left.get(slots), right.get(slots), world);
                world.jump_if(is_same == when, target);
            }
            Op::Compare { comparison, when, target, ref left, ref right } => {
                world.jump_if(comparison.of_floats(read.float(left, slots), read.float(right, slots)) == when, target);
            }
            Op::JumpObject { when, src, target } => {
                world.jump_if(places::has_fields(&slots[src], world) == when, target)
            }
            Op::NextMember { dst, list, target } => world.jump_if(text::next_member(slots, list, dst, world), target),
            Op::NextWord { dst, list, target } => world.jump_if(text::next_word(slots, list, dst), target),

            Op::Get { convert, dst, ref place } => {
                slots[dst] = convert.apply_owned(places::get(place, slots, world)?, rules)
            }
            Op::Set { convert, ref src, ref place } => {
                places::set(place, convert.apply(src.get(slots), rules), slots, world)?
            }
            Op::Update { operator, read: as_float, convert, amount, ref place } => {
                let old = as_float.apply(&places::get(place, slots, world)?, rules).to_float(rules);
                let new = Value::from_float(operator.apply(old, read.float(&Operand::Slot(amount), slots)));
                places::set(place, convert.apply(&new, rules), slots, world)?;
            }
            Op::Join { dst, ref join } => self.join(join, base, dst, None)?,
            Op::Append { ref place, ref join } => {
                if let Some(&Operand::Slot(first)) = join.parts.first() {
                    self.join(join, base, first, Some(place))?;
                    let slots = &mut self.stack[base..];
                    places::set(place, slots[first].clone(), slots, &mut self.world)?;
                }
            }
            Op::SetWord { word, list, src } => {
                let changed = text::with_word(&world.text(&slots[list]), word.into(), &world.text(&slots[src]));
                world.check_length(changed.len())?;
                world.charge(changed.len());
                slots[list] = if world.plain { changed[..].into() } else { Value::recognize(&changed) };
            }
            Op::Tag { dst, ref text } => slots[dst] = crate::library::tags::tag_literal(world, &world.text(text)),
            Op::EnterSet { set } => {
                slots[set] = Value::from_int(world.enter_set(&slots[set]).map_or(0, |id| id.get() as i32))
            }
            Op::Call { ref site } => self.call_site(site, code, base)?,
            Op::Return { convert, ref src } => {
                let result = convert.apply(src.get(slots), rules);
                self.leave(result);
            }
            Op::Resume => self.resume_task(base)?,
            Op::Define { ref function } => world.define(function),
            Op::DefinePackage { ref name } => _ = world.namespaces.define_package(name),
            Op::Declare { dst, target, ref declaration } => self.declare(declaration, code, base, dst, target)?,
            Op::Register { dst, parent } => {
                let arrival = world.close_declaration(parent.and_then(|parent| id_in(&slots[parent])))?;
                let id = Env { world, stack: &mut self.stack, this: None }.finish_with(arrival)?;
                self.finish_native(id, base + dst.index(), Convert::Keep)?;
            }
            Op::Child { search, dst, set, name } => {
                let name = world.text(&slots[name]);
                let set = world.find_or_warn(&slots[set], "to look for a child in");
                let child = set.and_then(|set| world.find_by_internal_name(set, &name, search));
                slots[dst] = Value::from_int(child.map_or(0, |id| id.get() as i32));
            }
        }
        Ok(())
    }

    fn declare(
        &mut self,
        declaration: &Declaration,
        code: &Code,
        base: usize,
        dst: Slot,
        failed: Target,
    ) -> Result<()> {
        let class = declaration.class_name.as_ref().and_then(|name| self.world.classes.named(name));
        let class = match class {
            Some(class) => Some(class),
            None => self.find_class(&self.world.text(declaration.class.get(&self.stack[base..])))?,
        };
        let world = &mut self.world;
        let name = world.optional_name(&world.text(declaration.name.get(&self.stack[base..])));
        let (name, internal_name) = if declaration.name_is_internal { (None, name) } else { (name, None) };
        let opening = match class {
            None => Opening::Refused,
            Some(_) if declaration.has_arguments => world.refuse("a declaration takes nothing but a name".into()),
            Some(class) => world.open_declaration(declaration.keyword, class, name, declaration.source.as_ref())?,
        };
        match opening {
            Opening::Begun => world.furnish(declaration, code, internal_name),
            Opening::Refused => {
                self.stack[base + dst.index()] = Value::from_int(0);
                world.save_pc(failed.0 as usize);
            }
            Opening::Replaces(old) => {
                self.repeat_instruction();
                self.push_task(Box::new(Deletion::of(old)), None, base + dst.index(), Convert::Keep)?;
            }
        }
        Ok(())
    }

    pub(super) fn repeat_instruction(&mut self) {
        if let Some(frame) = self.world.frames.last_mut() {
            frame.pc -= 1;
        }
    }

    /// Measures the memory, without what the unused part of the stack still holds.
    #[cold]
    pub(super) fn measure(&mut self) -> Result<()> {
        let top = self.world.stack_top().min(self.stack.len());
        self.stack[top..].fill(Value::Unset);
        self.world.measure(0, &self.stack)
    }
}

pub(super) fn id_in(value: &Value) -> Option<ObjectId> {
    ObjectId::new(value.number()?.int as u32)
}

impl World {
    #[inline(always)]
    pub(super) fn save_pc(&mut self, pc: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.pc = pc as u32;
        }
    }

    #[inline(always)]
    fn jump_if(&mut self, is_taken: bool, target: Target) {
        if is_taken {
            self.save_pc(target.0 as usize);
        }
    }

    fn define(&mut self, function: &Rc<Code>) {
        let Role::Function(heading) = &function.role else { return };
        let layer = Layer {
            namespace: heading.namespace.as_ref().map_or(NamespaceId::GLOBAL, |name| self.namespaces.open(name)),
            package: heading.package.as_ref().map(|name| self.namespaces.define_package(name)),
        };
        function.layer.set(Some(layer));
        self.charge(400);
        self.namespaces.define(layer, &heading.name, Function::Script(function.clone()));
    }

    pub(crate) fn find_or_warn(&mut self, reference: &Value, purpose: &str) -> Option<ObjectId> {
        let found = self.find(reference);
        if found.is_none() {
            self.warn_of_missing_object(&self.text(reference), purpose);
        }
        found
    }

    fn enter_set(&mut self, reference: &Value) -> Option<ObjectId> {
        let set = self.find_or_warn(reference, "for `foreach` to go through")?;
        if self.container(set) == Container::None {
            let message =
                format!("`foreach` needs a set, and {} is none; `foreach$` goes through words", self.describe(set));
            self.warn(DiagnosticKind::Object, message);
        }
        Some(set)
    }

    /// Gives the object that is being declared what its head says about it.
    #[inline]
    fn furnish(&mut self, declaration: &Declaration, code: &Code, internal_name: Option<tscript_sim::Name>) {
        let origin = declaration.origin.get().unwrap_or_else(|| {
            let line =
                self.frames.last().filter(|_| code.source.is_file()).map_or(0, |frame| code.source.line(frame.span()));
            code.source.script.clone().map_or(0, |file| self.origin_number(file, line))
        });
        declaration.origin.set(Some(origin));
        let Some(subject) = self.declared.last().map(|declared| declared.subject()) else { return };
        if internal_name.is_some() {
            self.write_name(subject, &Storage::InternalName, internal_name);
        }
        if let Some(object) = self.subject_mut(subject) {
            object.origin = origin;
            for (field, kind) in &declaration.field_types {
                crate::library::objects::fields::set_field_type(object, field.clone(), kind.clone());
            }
        }
    }
}

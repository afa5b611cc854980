//! Resolving, reading and writing variables and fields.

use std::rc::Rc;

use tscript_engines::LocalKind;
use tscript_grammar::ast::{self, Expr, ExprKind, Scope};
use tscript_sim::{Index, Key, Name};

use super::precision::{Expected, Producer, Type};
use super::{Compiler, effects};
use crate::Feature;
use crate::bytecode::{Convert, Op, Operand, Owner, Place, Shape, Slot, component_index, selected_words};

/// A variable or a field whose object and indices have been evaluated, so that it can be read and written without
/// evaluating them again.
#[derive(Clone)]
pub(super) enum Lvalue {
    /// A local that has a slot.
    Local(Slot),
    /// A variable or a field that is looked up by name.
    Named(Rc<Place>),
    Component(Box<Component>),
}

/// An assignment target such as `list.x`. It is a field if `list` refers to an object at run time, and otherwise a word
/// of `list`.
#[derive(Clone)]
pub(super) struct Component {
    pub(super) field: Rc<Place>,
    word: u8,
    pub(super) list: Slot,
    /// The place that `list` was read from, to which the changed text is written back.
    list_lvalue: Lvalue,
}

impl Compiler<'_> {
    /// Compiles the indices and then the object of a place.
    pub(super) fn resolve(&mut self, place: &ast::Place) -> Lvalue {
        let (variable, indices) = match place {
            ast::Place::Variable(variable) => match self.slot_of(variable) {
                Some(slot) => return Lvalue::Local(slot),
                None => (variable, &[][..]),
            },
            ast::Place::Element(element) => (&element.array, &element.indices[..]),
            ast::Place::Field(field) => {
                let indices = self.indices(&field.indices, Some(&field.object));
                let named = match &field.object.kind {
                    // A bare word is never a list, not even in the plain mode.
                    ExprKind::Word(word) if selected_words(field.name.text.as_bytes(), self.rules).is_some() => {
                        Some(self.name(word))
                    }
                    _ => self.literal_name(&field.object),
                };
                let owner = match named {
                    Some(name) => Owner::Named(name),
                    None => {
                        let object = self.read_as(&field.object, Type::Text);
                        Owner::Object(self.in_slot(object))
                    }
                };
                let name = self.name(&field.name.text);
                return Lvalue::Named(self.place(owner, name, indices));
            }
        };
        let indices = self.indices(indices, None);
        self.write_name_to_scratch(variable);
        let name = self.names.intern(&self.scratch);
        let place = match variable.scope {
            Scope::Global => self.place(Owner::Globals, name, indices),
            Scope::Local => self.place(Owner::Locals, name, indices),
        };
        if let (Owner::Locals, Shape::Fixed(index), LocalKind::Named) =
            (&place.owner, place.shape, self.rules.language.locals)
            && let Some(alias) = self.body.locals.slot(&Key { stem: place.stem.clone(), index })
        {
            return Lvalue::Local(self.prepared(alias));
        }
        Lvalue::Named(place)
    }

    /// Resolves the target of an assignment, which may be a [`Component`], and checks it against the policy.
    pub(super) fn resolve_for_writing(&mut self, place: &ast::Place) -> Lvalue {
        if let ast::Place::Variable(variable) = place {
            self.check_write(variable);
        } else if let ast::Place::Element(element) = place {
            self.check_write(&element.array);
        } else if let ast::Place::Field(field) = place
            && let (ExprKind::Read(list_lvalue), []) = (&field.object.kind, &field.indices[..])
            && let Some(word) = component_index(field.name.text.as_bytes(), self.rules)
            && !self.is_protected(list_lvalue)
        {
            let list_lvalue = self.resolve(list_lvalue);
            let list = self.read(list_lvalue.clone(), Expected::ReadAs(Type::Text), None);
            let (list, name) = (self.in_slot(list), self.name(&field.name.text));
            let field = self.place(Owner::Object(list), name, Vec::new());
            return Lvalue::Component(Box::new(Component { field, word, list, list_lvalue }));
        }
        self.resolve(place)
    }

    /// Records an error if the variable is a global and the policy forbids writing to globals.
    pub(super) fn check_write(&mut self, variable: &ast::Variable) {
        if variable.scope == Scope::Global {
            self.require(Feature::GlobalWrites, variable.name.span);
        }
    }

    /// Returns whether a place is a global that the policy protects from changes, including changes to one of its
    /// words.
    fn is_protected(&self, place: &ast::Place) -> bool {
        let scope = match place {
            ast::Place::Variable(variable) => variable.scope,
            ast::Place::Element(element) => element.array.scope,
            ast::Place::Field(_) => return false,
        };
        scope == Scope::Global && self.policy.forbids(Feature::GlobalWrites)
    }

    /// Returns the name if the expression is a bare word, so that the VM can skip a lookup by text. Always returns
    /// `None` in the plain mode.
    pub(super) fn literal_name(&mut self, expression: &Expr) -> Option<Name> {
        match &expression.kind {
            ExprKind::Word(word) if !self.plain => Some(self.name(word)),
            _ => None,
        }
    }

    /// Compiles the indices of a place. `next` is the expression that will be evaluated after them, and may clobber
    /// them.
    pub(super) fn indices(&mut self, indices: &[Expr], next: Option<&Expr>) -> Vec<Operand> {
        let clobbered = effects::clobbered_count(indices.iter().chain(next));
        let evaluate = |(at, index)| self.operand(index, Type::Text, at < clobbered);
        indices.iter().enumerate().map(evaluate).collect()
    }

    pub(super) fn place(&mut self, owner: Owner, name: Name, indices: Vec<Operand>) -> Rc<Place> {
        let (stem, shape) = self.shape(&name, &indices).unwrap_or_else(|| (name.clone(), Shape::Computed));
        let may_have_slot = matches!(owner, Owner::Locals)
            && (matches!(shape, Shape::Computed) || self.body.locals.has_element_of(&stem));
        Rc::new(Place { owner, shape, stem, may_have_slot, name, indices: indices.into() })
    }

    /// Splits a name and its indices into a stem and a [`Shape`]. Returns `None` if the VM must build the name as text.
    fn shape(&mut self, name: &Name, indices: &[Operand]) -> Option<(Name, Shape)> {
        if self.plain {
            return None;
        }
        if indices.is_empty() && Index::is_stem(name.text()) {
            return Some((name.clone(), Shape::Fixed(Index::None)));
        }
        // Leading constants become part of the stem.
        self.scratch.clear();
        self.scratch.extend_from_slice(name.text());
        let mut rest = indices;
        while let [Operand::Constant(index), others @ ..] = rest {
            index.write(&mut self.scratch, &self.rules.numbers);
            rest = others;
            self.scratch.extend((!rest.is_empty()).then_some(b'_'));
        }
        if rest.is_empty() {
            let (stem, index) = Index::split(&self.scratch);
            return Some((self.names.intern_provisional(stem), Shape::Fixed(index)));
        }
        let stem = match Index::is_stem(&self.scratch) {
            true => self.names.intern_provisional(&self.scratch),
            false => {
                rest = indices;
                Index::is_stem(name.text()).then(|| name.clone())?
            }
        };
        let is_text = |index: &Operand| matches!(index, Operand::Constant(k) if k.whole(&self.rules.numbers).is_none());
        let shape = match rest {
            _ if rest.iter().any(is_text) => return None,
            [only] => Shape::One(self.in_slot(only.clone())),
            [first, second] => Shape::Two(self.in_slot(first.clone()), self.in_slot(second.clone())),
            [first, second, third] => {
                let [first, second, third] = [first, second, third].map(|index| self.in_slot(index.clone()));
                Shape::Three(first, second, third)
            }
            _ => return None,
        };
        Some((stem, shape))
    }

    pub(super) fn read(&mut self, lvalue: Lvalue, expected: Expected, dst: Option<Slot>) -> Operand {
        let place = match lvalue {
            Lvalue::Local(slot) => return self.coerce(Operand::Slot(slot), Producer::Local(slot), expected, dst),
            Lvalue::Named(place) => place,
            Lvalue::Component(component) => component.field,
        };
        if let Owner::Object(list) = place.owner
            && component_index(place.name.text(), self.rules).is_some()
            && self.conversions(Producer::Word, expected) != self.conversions(Producer::Field, expected)
        {
            let (dst, is_object, end) = (Some(self.or_temporary(dst)), self.label(), self.label());
            self.emit(Op::JumpObject { when: true, src: list, target: is_object });
            self.get(place.clone(), Producer::Word, expected, dst);
            self.jump(end);
            self.bind(is_object);
            let field = self.get(place, Producer::Field, expected, dst);
            self.bind(end);
            return field;
        }
        self.get(place.clone(), producer(&place), expected, dst)
    }

    fn get(&mut self, place: Rc<Place>, producer: Producer, expected: Expected, dst: Option<Slot>) -> Operand {
        self.emit_and_coerce(producer, expected, dst, |dst, convert| Op::Get { convert, dst, place })
    }

    pub(super) fn write(&mut self, lvalue: Lvalue, value: Operand, convert: Convert) {
        match (lvalue, value) {
            (Lvalue::Local(dst), Operand::Slot(src)) => self.emit(Op::Move { convert, dst, src }),
            (Lvalue::Local(dst), Operand::Constant(value)) => {
                self.emit(Op::Load { dst, value: convert.apply(&value, &self.rules.numbers) })
            }
            (Lvalue::Component(component), value) => self.write_component(*component, value, convert),
            (Lvalue::Named(place), src) => self.emit(Op::Set { convert, src, place }),
        }
    }

    fn write_component(
        &mut self,
        Component { field, word, list, list_lvalue }: Component,
        value: Operand,
        convert: Convert,
    ) {
        let (is_object, end) = (self.label(), self.label());
        self.emit(Op::JumpObject { when: true, src: list, target: is_object });
        let src = self.in_slot(value.clone());
        self.emit(Op::SetWord { word, list, src });
        self.write(list_lvalue, Operand::Slot(list), Convert::Keep);
        self.jump(end);
        self.bind(is_object);
        self.write(Lvalue::Named(field), value, convert);
        self.bind(end);
    }
}

/// Returns whether reading a place produces a variable's value or a field's.
pub(super) fn producer(place: &Place) -> Producer {
    match place.owner {
        Owner::Globals | Owner::Locals => Producer::Variable,
        Owner::Object(_) | Owner::Named(_) | Owner::Declared => Producer::Field,
    }
}

//! Finding, reading and writing variables and fields.

use std::rc::Rc;

use tscript_grammar::ast::{self, Expr, ExprKind, Scope};
use tscript_sim::{Index, Key, Name};

use super::precision::{Origin, Type, Want};
use super::{Compiler, effects};
use crate::bytecode::{Convert, Op, Operand, Owner, Place, Shape, Slot, component_index};
use tscript_engines::LocalKind;

/// A place whose object and indices are evaluated.
#[derive(Clone)]
pub(super) enum Location {
    Local(Slot),
    Named(Rc<Place>),
    Component(Box<Component>),
}

/// `list.x`: a field if `list` refers to an object, and otherwise a word of `list`.
#[derive(Clone)]
pub(super) struct Component {
    pub(super) field: Rc<Place>,
    word: u8,
    pub(super) list: Slot,
    /// Where `list` was read from.
    home: Location,
}

impl Compiler<'_> {
    pub(super) fn locate(&mut self, place: &ast::Place) -> Location {
        let (variable, indices) = match place {
            ast::Place::Variable(variable) => match self.slot_of(variable) {
                Some(slot) => return Location::Local(slot),
                None => (variable, &[][..]),
            },
            ast::Place::Element(element) => (&element.array, &element.indices[..]),
            ast::Place::Field(field) => {
                let indices = self.indices(&field.indices, Some(&field.object));
                let named = match &field.object.kind {
                    // A bare word is never a list, not even in the plain mode.
                    ExprKind::Word(word) if component_index(field.name.text.as_bytes()).is_some() => {
                        Some(self.name(word))
                    }
                    _ => self.written_name(&field.object),
                };
                let owner = match named {
                    Some(name) => Owner::Named(name),
                    None => {
                        let object = self.read_as(&field.object, Type::Text);
                        Owner::Object(self.in_slot(object))
                    }
                };
                let name = self.name(&field.name.text);
                return Location::Named(self.place(owner, name, indices));
            }
        };
        let indices = self.indices(indices, None);
        self.spell(variable);
        let name = self.names.intern(&self.scratch);
        let place = match variable.scope {
            Scope::Global => self.place(Owner::Globals, name, indices),
            Scope::Local => self.place(Owner::Locals, name, indices),
        };
        if let (Owner::Locals, Shape::Fixed(index), LocalKind::Named) =
            (&place.owner, place.shape, self.rules.language.locals)
            && let Some(alias) = self.body.locals.slot(&Key { stem: place.stem.clone(), index })
        {
            return Location::Local(alias);
        }
        Location::Named(place)
    }

    pub(super) fn locate_for_writing(&mut self, place: &ast::Place) -> Location {
        if let ast::Place::Variable(variable) = place {
            self.check_write(variable);
        } else if let ast::Place::Element(element) = place {
            self.check_write(&element.array);
        } else if let ast::Place::Field(field) = place
            && let (ExprKind::Read(home), []) = (&field.object.kind, &field.indices[..])
            && let Some(word) = component_index(field.name.text.as_bytes()).filter(|_| self.rules.language.components)
            && !self.is_protected(home)
        {
            let home = self.locate(home);
            let list = self.read(home.clone(), Want::Read(Type::Text), None);
            let (list, name) = (self.in_slot(list), self.name(&field.name.text));
            let field = self.place(Owner::Object(list), name, Vec::new());
            return Location::Component(Box::new(Component { field, word, list, home }));
        }
        self.locate(place)
    }

    pub(super) fn check_write(&mut self, variable: &ast::Variable) {
        if variable.scope == Scope::Global {
            self.require(crate::Feature::GlobalWrites, variable.name.span);
        }
    }

    /// Whether it is a global that the policy keeps from changing, also word by word.
    fn is_protected(&self, place: &ast::Place) -> bool {
        let scope = match place {
            ast::Place::Variable(variable) => variable.scope,
            ast::Place::Element(element) => element.array.scope,
            ast::Place::Field(_) => return false,
        };
        scope == Scope::Global && self.policy.forbids(crate::Feature::GlobalWrites)
    }

    /// The name of an object, if that is all that an expression is.
    pub(super) fn written_name(&mut self, expression: &Expr) -> Option<Name> {
        match &expression.kind {
            ExprKind::Word(word) if !self.plain => Some(self.name(word)),
            _ => None,
        }
    }

    /// Evaluates indices, after which `next` will be evaluated.
    pub(super) fn indices(&mut self, indices: &[Expr], next: Option<&Expr>) -> Vec<Operand> {
        let threatened = effects::threatened(indices.iter().chain(next));
        let evaluate = |(at, index)| self.operand(index, Type::Text, at < threatened);
        indices.iter().enumerate().map(evaluate).collect()
    }

    pub(super) fn place(&mut self, owner: Owner, name: Name, indices: Vec<Operand>) -> Rc<Place> {
        let (stem, shape) = self.shape(&name, &indices).unwrap_or_else(|| (name.clone(), Shape::Spelled));
        let may_have_slot = matches!(owner, Owner::Locals)
            && (matches!(shape, Shape::Spelled) || self.body.locals.has_element_of(&stem));
        Rc::new(Place { owner, shape, stem, may_have_slot, name, indices: indices.into() })
    }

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
        let precision = self.rules.numbers.precision;
        let is_text = |index: &Operand| matches!(index, Operand::Constant(k) if k.small_whole(precision).is_none());
        let shape = match rest {
            _ if rest.iter().any(is_text) => return None,
            [only] => Shape::One(self.in_slot(only.clone())),
            [first, second] => Shape::Two(self.in_slot(first.clone()), self.in_slot(second.clone())),
            _ => return None,
        };
        Some((stem, shape))
    }

    pub(super) fn read(&mut self, location: Location, want: Want, dst: Option<Slot>) -> Operand {
        let place = match location {
            Location::Local(slot) => return self.settle(Operand::Slot(slot), Origin::Local(slot), want, dst),
            Location::Named(place) => place,
            Location::Component(component) => component.field,
        };
        self.produce(origin(&place), want, dst, |dst, convert| Op::Get { convert, dst, place })
    }

    pub(super) fn write(&mut self, location: Location, value: Operand, convert: Convert) {
        match (location, value) {
            (Location::Local(dst), Operand::Slot(src)) => self.emit(Op::Move { convert, dst, src }),
            (Location::Local(dst), Operand::Constant(value)) => {
                self.emit(Op::Load { dst, value: convert.apply(&value, &self.rules.numbers) })
            }
            (Location::Component(component), value) => self.write_component(*component, value, convert),
            (Location::Named(place), src) => self.emit(Op::Set { convert, src, place }),
        }
    }

    fn write_component(&mut self, Component { field, word, list, home }: Component, value: Operand, convert: Convert) {
        let (is_object, end) = (self.label(), self.label());
        self.emit(Op::JumpObject { when: true, src: list, target: is_object });
        let src = self.in_slot(value.clone());
        self.emit(Op::SetWord { word, list, src });
        self.write(home, Operand::Slot(list), Convert::Keep);
        self.jump(end);
        self.bind(is_object);
        self.write(Location::Named(field), value, convert);
        self.bind(end);
    }
}

pub(super) fn origin(place: &Place) -> Origin {
    match place.owner {
        Owner::Globals | Owner::Locals => Origin::Variable,
        Owner::Object(_) | Owner::Named(_) | Owner::Declared => Origin::Field,
    }
}

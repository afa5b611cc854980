//! Object declarations: `new`, `singleton` and `datablock`.

use std::rc::Rc;

use tscript_grammar::ast::{Expr, ExprKind, Object, ObjectName};
use tscript_grammar::with_stack;
use tscript_sim::Value;

use super::effects::{self, Effect};
use super::place::Lvalue;
use super::precision::{Expected, Type};
use super::{Compiler, Selection};
use crate::Feature;
use crate::bytecode::{Declaration, Op, Operand, Owner, Slot};

impl Compiler<'_> {
    /// Compiles a declaration with its fields and children. Returns a temporary that holds the object's id, or 0 if the
    /// declaration fails.
    pub(super) fn declare(&mut self, object: &Object, parent: Option<Slot>) -> Slot {
        self.require(Feature::Objects, object.class.span);
        let (dst, failed) = (self.temporary(), self.label());
        if self.selection == Selection::NoCalls {
            self.emit(Op::Load { dst, value: Value::from_int(0) });
            return dst;
        }
        let outer_span = std::mem::replace(&mut self.body.span, object.class.span);
        let declaration = Rc::new(self.declaration(object));
        self.emit(Op::Declare { dst, target: failed, declaration });
        for field in &object.fields {
            self.release_to(dst.next());
            self.body.span = field.name.span;
            let name = self.name(&field.name.text);
            let may_be_clobbered = field.indices.iter().any(|index| effects::of(index) == Effect::Locals);
            let value = self.operand(&field.value, Type::Text, may_be_clobbered);
            let indices = self.indices(&field.indices, None);
            let place = self.place(Owner::Declared, name, indices);
            self.write(Lvalue::Named(place), value, self.text_conversion());
        }
        self.emit_at(object.class.span, Op::Register { dst, parent });
        for child in &object.children {
            self.release_to(dst.next());
            if let ExprKind::Object(child) = &child.kind {
                with_stack(|| self.declare(child, Some(dst)));
            }
        }
        self.release_to(dst.next());
        self.bind(failed);
        self.body.span = outer_span;
        dst
    }

    /// Compiles the part of a declaration that comes before its fields.
    fn declaration(&mut self, object: &Object) -> Declaration {
        let text = |compiler: &mut Self, part: &Expr| compiler.expression(part, Expected::TEXT, None);
        let class = text(self, &object.class);
        let name = match &object.name {
            Some(ObjectName::Global(name) | ObjectName::Internal(name)) => text(self, name),
            None => Operand::Constant(Value::EMPTY),
        };
        for argument in &object.arguments {
            self.discard(argument);
        }
        let typed = object.fields.iter().filter_map(|field| Some((&field.name, field.type_name.as_ref()?)));
        Declaration {
            keyword: object.keyword,
            class,
            class_name: self.literal_name(&object.class),
            name,
            name_is_internal: matches!(object.name, Some(ObjectName::Internal(_))),
            source: object.source.as_ref().map(|source| self.name(&source.text)),
            has_arguments: !object.arguments.is_empty(),
            field_types: typed.map(|(field, kind)| (self.name(&field.text), self.name(&kind.text))).collect(),
        }
    }
}

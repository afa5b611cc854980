//! Object declarations: `new`, `singleton` and `datablock`.

use super::Builder;
use crate::ast::*;
use crate::errors::Problem;
use crate::matcher::{Node, Nodes, Rule};

impl<'s> Builder<'s> {
    pub(super) fn object(&mut self, node: Node<'_>) -> ExprKind<'s> {
        let (keyword, word) = match self.bytes(node.span) {
            [b'd', ..] => (ObjectKeyword::Datablock, "datablock"),
            [b's', ..] => (ObjectKeyword::Singleton, "singleton"),
            _ => (ObjectKeyword::New, "newmsg"),
        };
        let mut parts = node.children;
        let class = match parts.accept(Rule::arguments) {
            None => self.word_or_group(&mut parts),
            // Without a header after it, `singleton(x)` calls a function of that name.
            Some(arguments) if parts.peek().is_none() => {
                let end = node.span.start + word.len() as u32;
                let name = self.name_at(Span { end, ..node.span });
                return self.function_call(name, None, arguments.children);
            }
            Some(mut class) => {
                if class.children.count() != 1 {
                    self.fault(Problem::NotOneClass, class.span);
                }
                self.value(&mut class.children)
            }
        };

        let mut header = parts.children_of(Rule::object_header);
        let name = match header.children_of(Rule::internal_name).next() {
            Some(name) => Some(ObjectName::Internal(self.expression(name))),
            None => (header.accept(Rule::expression)).map(|name| ObjectName::Global(self.expression(name))),
        };
        let source = self.optional_name(&mut header, Rule::member);
        let trailing_source = self.optional_name(&mut parts, Rule::member);
        if let (Some(_), Some(second)) = (&source, &trailing_source) {
            self.fault(Problem::SecondSource, second.span);
        }
        let mut object = Box::new(Object {
            keyword,
            class,
            name,
            source: source.or(trailing_source),
            arguments: self.values(header.children_of(Rule::extra_values)),
            fields: Vec::new(),
            children: Vec::new(),
        });
        self.object_body(parts.children_of(Rule::object_body), &mut object);
        ExprKind::Object(object)
    }

    fn object_body(&mut self, items: Nodes<'_>, object: &mut Object<'s>) {
        let fields = items.take_while(|item| item.rule == Rule::field);
        object.fields.reserve_exact(fields.count());
        for item in items {
            if item.rule == Rule::field {
                let field = self.field(item.children);
                if !object.children.is_empty() {
                    self.fault(Problem::FieldAfterChild, field.name.span);
                }
                object.fields.push(field);
            } else if let Some(child) = item.children.peek() {
                let span = child.span;
                if object.keyword == ObjectKeyword::Datablock {
                    self.fault(Problem::ChildOfDatablock, span);
                }
                match self.nested(span, |this| this.object(child)) {
                    Some(kind @ ExprKind::Object(_)) => object.children.push(Expr { kind, span }),
                    Some(_) => self.fault(Problem::NotOneClass, span),
                    None => return,
                }
            }
        }
    }

    fn field(&mut self, mut parts: Nodes<'_>) -> FieldInit<'s> {
        FieldInit {
            type_name: self.optional_name(&mut parts, Rule::type_name),
            name: self.name(&mut parts, Rule::field_name),
            indices: self.values(parts.children_of(Rule::indices)),
            value: match parts.accept(Rule::text) {
                Some(Node { span, .. }) => Expr { kind: self.text(span), span },
                None => self.value(&mut parts),
            },
        }
    }
}

//! Prints expressions, with the parentheses that they need.

use super::{Printer, has_body};
use crate::ast::*;
use crate::{escape, with_stack};

/// How tightly an expression binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Assignment,
    Conditional,
    Binary(u8),
    Unary,
    /// `%a++` and `%a--`
    Step,
    Primary,
}

fn binding(expression: &Expr<'_>) -> Binding {
    match &expression.kind {
        ExprKind::Assign(assign) => match assign.change {
            Change::Increment | Change::Decrement => Binding::Step,
            _ => Binding::Assignment,
        },
        ExprKind::Conditional(_) => Binding::Conditional,
        ExprKind::Chain(chain) => Binding::Binary(chain.rest.first().map_or(0, |(op, _)| op.level())),
        ExprKind::Unary(..) => Binding::Unary,
        _ => Binding::Primary,
    }
}

impl Printer {
    pub(super) fn expression(&mut self, expression: &Expr<'_>) {
        with_stack(|| self.unparenthesized(expression));
    }

    /// Writes an operand, in parentheses unless it binds more tightly than `around`.
    fn operand(&mut self, operand: &Expr<'_>, around: Binding) {
        if binding(operand) > around {
            self.expression(operand);
        } else {
            self.list("(", std::slice::from_ref(operand), ")");
        }
    }

    fn list(&mut self, open: &str, values: &[Expr<'_>], close: &str) {
        self.write(open);
        self.separated(values, ", ", Self::expression);
        self.write(close);
    }

    fn indices(&mut self, indices: &[Expr<'_>]) {
        if !indices.is_empty() {
            self.list("[", indices, "]");
        }
    }

    fn quoted(&mut self, quote: u8, text: &[u8]) {
        self.out.push(quote);
        escape::encode_into(&mut self.out, text, self.colors, &[quote]);
        self.out.push(quote);
    }

    pub(super) fn variable(&mut self, variable: &Variable<'_>) {
        self.write(match variable.scope {
            Scope::Local => "%",
            Scope::Global => "$",
        });
        self.write(&variable.name.text);
    }

    fn unparenthesized(&mut self, expression: &Expr<'_>) {
        match &expression.kind {
            ExprKind::Decimal(value) => self.write(&value.to_string()),
            ExprKind::Hex(value) => self.write(&format!("0x{value:X}")),
            ExprKind::Bool(value) => self.write(&value.to_string()),
            ExprKind::Float(value) if value.is_infinite() => self.write("1e999"),
            ExprKind::Float(value) => self.write(&format!("{value:?}")),
            ExprKind::Text(text) => self.quoted(b'"', text),
            ExprKind::Tagged(text) => self.quoted(b'\'', text),
            ExprKind::Word(word) => self.write(word),
            ExprKind::Error => {}
            ExprKind::Read(place) => self.place(place),
            ExprKind::Assign(assign) => self.assignment(assign),
            ExprKind::Unary(op, operand) => {
                self.write(op.symbol());
                match (op, &operand.kind) {
                    // Two minus signs together would be a decrement.
                    (UnaryOp::Negate, ExprKind::Unary(UnaryOp::Negate, _)) => self.operand(operand, Binding::Unary),
                    _ => self.operand(operand, Binding::Binary(u8::MAX)),
                }
            }
            ExprKind::Chain(chain) => {
                let around = binding(expression);
                self.operand(&chain.first, around);
                for (op, operand) in &chain.rest {
                    self.write(&format!(" {} ", op.symbol()));
                    self.operand(operand, around);
                }
            }
            ExprKind::Conditional(choice) => {
                // `?:` groups to the left, which no reader expects, so a nested conditional gets parentheses.
                self.operand(&choice.test, Binding::Conditional);
                self.write(" ? ");
                self.operand(&choice.then, Binding::Conditional);
                self.write(" : ");
                self.operand(&choice.otherwise, Binding::Conditional);
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Child(child) => {
                self.operand(&child.object, Binding::Step);
                self.write(match child.search {
                    Search::Members => "->",
                    Search::Descendants => "-->",
                });
                self.word_or_group(&child.name);
            }
            ExprKind::Object(object) => self.object(object),
            ExprKind::Lambda { parameters, body } => {
                self.write("function");
                self.definition(parameters, body);
            }
            ExprKind::Assert { test, message } => {
                self.write("assert(");
                self.expression(test);
                if let Some(message) = message {
                    self.write(", ");
                    self.quoted(b'"', message);
                }
                self.write(")");
            }
        }
    }

    fn word_or_group(&mut self, expression: &Expr<'_>) {
        match &expression.kind {
            ExprKind::Word(word) if word != "break" => self.write(word),
            _ => self.operand(expression, Binding::Primary),
        }
    }

    fn place(&mut self, place: &Place<'_>) {
        match place {
            Place::Variable(variable) => self.variable(variable),
            Place::Element(element) => {
                self.variable(&element.array);
                self.indices(&element.indices);
            }
            Place::Field(field) => {
                self.operand(&field.object, Binding::Step);
                self.write(".");
                self.write(&field.name.text);
                self.indices(&field.indices);
            }
        }
    }

    fn assignment(&mut self, assign: &Assign<'_>) {
        self.place(&assign.place);
        match &assign.change {
            Change::Set(value) => {
                self.write(" = ");
                self.expression(value);
            }
            Change::SetList(values) => self.list(" = {", values, "}"),
            Change::Update(op, value) => {
                self.write(&format!(" {}= ", op.symbol()));
                self.expression(value);
            }
            Change::Increment => self.write("++"),
            Change::Decrement => self.write("--"),
        }
    }

    fn call(&mut self, call: &Call<'_>) {
        match &call.callee {
            Callee::Function => {}
            Callee::Namespace(namespace) => {
                self.write(&namespace.text);
                self.write("::");
            }
            Callee::Parent => self.write("Parent::"),
            Callee::Method(object) => {
                self.operand(object, Binding::Step);
                self.write(".");
            }
        }
        self.write(&call.name.text);
        self.list("(", &call.arguments, ")");
    }

    fn object(&mut self, object: &Object<'_>) {
        self.write(match object.keyword {
            ObjectKeyword::New => "new ",
            ObjectKeyword::Singleton => "singleton ",
            ObjectKeyword::Datablock => "datablock ",
        });
        self.word_or_group(&object.class);
        self.write("(");
        match &object.name {
            None => {}
            Some(ObjectName::Global(name)) => self.expression(name),
            Some(ObjectName::Internal(name)) => self.indices(std::slice::from_ref(name)),
        }
        if let Some(source) = &object.source {
            self.write(if object.name.is_some() { " : " } else { ": " });
            self.write(&source.text);
        }
        let open = if object.arguments.is_empty() { "" } else { ", " };
        self.list(open, &object.arguments, ")");
        if has_body(object) {
            self.braces(|this| this.object_body(object));
        }
    }

    fn object_body(&mut self, object: &Object<'_>) {
        for field in &object.fields {
            self.line("");
            if let Some(type_name) = &field.type_name {
                self.write(&type_name.text);
                self.write(" ");
            }
            self.write(&field.name.text);
            self.indices(&field.indices);
            self.write(" = ");
            self.expression(&field.value);
            self.write(";\n");
        }
        for (index, child) in object.children.iter().enumerate() {
            if index > 0 || !object.fields.is_empty() {
                self.write("\n");
            }
            self.line("");
            self.expression(child);
            self.write(";\n");
        }
    }
}

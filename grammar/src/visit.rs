//! Walking a tree in source order.
//!
//! A [`Visitor`] overrides the methods for the nodes that it cares about, and calls the matching
//! `walk_*` function to continue into their children. The walk grows the stack as needed.

use crate::ast::*;
use crate::with_stack;

/// Callbacks for the nodes of a tree that lives for `'t`.
pub trait Visitor<'t> {
    /// Called for every statement.
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        walk_statement(self, statement);
    }

    /// Called for every named function, including those in packages.
    fn function(&mut self, function: &'t Function<'t>) {
        walk_definition(self, &function.parameters, &function.body);
    }

    /// Called for every expression.
    fn expression(&mut self, expression: &'t Expr<'t>) {
        walk_expression(self, expression);
    }
}

/// Visits each statement of a block.
pub fn walk_block<'t, V: Visitor<'t> + ?Sized>(visitor: &mut V, block: &'t [Stmt<'t>]) {
    for statement in block {
        visitor.statement(statement);
    }
}

/// Visits the default arguments and the body of a function or a lambda.
pub fn walk_definition<'t, V: Visitor<'t> + ?Sized>(
    visitor: &mut V,
    parameters: &'t [Parameter<'t>],
    body: &'t [Stmt<'t>],
) {
    walk_each(visitor, parameters.iter().filter_map(|parameter| parameter.default.as_ref()));
    walk_block(visitor, body);
}

fn walk_each<'t, V: Visitor<'t> + ?Sized>(visitor: &mut V, expressions: impl IntoIterator<Item = &'t Expr<'t>>) {
    for expression in expressions {
        visitor.expression(expression);
    }
}

/// Visits the expressions, blocks and functions directly inside a statement.
pub fn walk_statement<'t, V: Visitor<'t> + ?Sized>(visitor: &mut V, statement: &'t Stmt<'t>) {
    with_stack(|| match &statement.kind {
        StmtKind::Expr(expression) => visitor.expression(expression),
        StmtKind::If { arms, otherwise } => {
            for arm in arms {
                visitor.expression(&arm.test);
                walk_block(visitor, &arm.body);
            }
            walk_block(visitor, otherwise.as_deref().unwrap_or_default());
        }
        StmtKind::While { test, body } => {
            visitor.expression(test);
            walk_block(visitor, body);
        }
        StmtKind::DoWhile { body, test } => {
            walk_block(visitor, body);
            visitor.expression(test);
        }
        StmtKind::For(each) => {
            walk_each(visitor, [&each.init, &each.test, &each.step].into_iter().flatten());
            walk_block(visitor, &each.body);
        }
        StmtKind::Foreach(each) => {
            visitor.expression(&each.source);
            walk_block(visitor, &each.body);
        }
        StmtKind::Switch(switch) => {
            visitor.expression(&switch.subject);
            for case in &switch.cases {
                walk_each(visitor, &case.labels);
                walk_block(visitor, &case.body);
            }
            walk_block(visitor, switch.default.as_deref().unwrap_or_default());
        }
        StmtKind::Break | StmtKind::Continue => {}
        StmtKind::Return(value) => walk_each(visitor, value),
        StmtKind::Function(function) => visitor.function(function),
        StmtKind::Package { functions, .. } => {
            for function in functions {
                visitor.function(function);
            }
        }
    });
}

/// Visits the expressions directly inside an expression, and the body of a lambda.
pub fn walk_expression<'t, V: Visitor<'t> + ?Sized>(visitor: &mut V, expression: &'t Expr<'t>) {
    with_stack(|| match &expression.kind {
        ExprKind::Decimal(_)
        | ExprKind::Hex(_)
        | ExprKind::Bool(_)
        | ExprKind::Float(_)
        | ExprKind::Text(_)
        | ExprKind::Tagged(_)
        | ExprKind::Word(_)
        | ExprKind::Error => {}
        ExprKind::Read(place) => walk_place(visitor, place),
        ExprKind::Assign(assign) => {
            walk_place(visitor, &assign.place);
            match &assign.change {
                Change::Set(value) | Change::Update(_, value) => visitor.expression(value),
                Change::SetList(values) => walk_each(visitor, values),
                Change::Increment | Change::Decrement => {}
            }
        }
        ExprKind::Unary(_, operand) | ExprKind::Assert { test: operand, .. } => {
            visitor.expression(operand);
        }
        ExprKind::Chain(chain) => {
            visitor.expression(&chain.first);
            walk_each(visitor, chain.rest.iter().map(|(_, operand)| operand));
        }
        ExprKind::Conditional(choice) => {
            walk_each(visitor, [&choice.test, &choice.then, &choice.otherwise]);
        }
        ExprKind::Call(call) => {
            if let Callee::Method(object) = &call.callee {
                visitor.expression(object);
            }
            walk_each(visitor, &call.arguments);
        }
        ExprKind::Child(child) => walk_each(visitor, [&child.object, &child.name]),
        ExprKind::Object(object) => {
            visitor.expression(&object.class);
            if let Some(ObjectName::Global(name) | ObjectName::Internal(name)) = &object.name {
                visitor.expression(name);
            }
            walk_each(visitor, &object.arguments);
            for field in &object.fields {
                walk_each(visitor, field.indices.iter().chain([&field.value]));
            }
            walk_each(visitor, &object.children);
        }
        ExprKind::Lambda { parameters, body } => walk_definition(visitor, parameters, body),
    });
}

/// Visits the object and the indices of a place.
pub fn walk_place<'t, V: Visitor<'t> + ?Sized>(visitor: &mut V, place: &'t Place<'t>) {
    match place {
        Place::Variable(_) => {}
        Place::Element(element) => walk_each(visitor, &element.indices),
        Place::Field(field) => walk_each(visitor, [&field.object].into_iter().chain(&field.indices)),
    }
}

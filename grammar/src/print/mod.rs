//! Prints a tree as source, in the layout of Torque's own scripts.

mod expressions;

use crate::ast::*;
use crate::{ColorCodes, with_stack};

const INDENT: &str = "   ";

/// The deepest indentation. The limit keeps the size of the output proportional to the size of the tree.
const MAX_INDENTS: usize = 40;

/// Returns indented source that parses back to `statements`, with only the parentheses that it needs.
pub fn print(statements: &[Stmt<'_>], colors: ColorCodes) -> Vec<u8> {
    Printer::run(colors, |printer| printer.statements(statements))
}

/// Returns the source of one expression.
pub fn print_expression(expression: &Expr<'_>, colors: ColorCodes) -> Vec<u8> {
    Printer::run(colors, |printer| printer.expression(expression))
}

struct Printer {
    out: Vec<u8>,
    level: usize,
    colors: ColorCodes,
}

impl Printer {
    fn run(colors: ColorCodes, write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut printer = Self { out: Vec::new(), level: 0, colors };
        write(&mut printer);
        printer.out
    }

    fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Starts a line with `text`.
    fn line(&mut self, text: &str) {
        for _ in 0..self.level.min(MAX_INDENTS) {
            self.write(INDENT);
        }
        self.write(text);
    }

    fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        self.level += 1;
        with_stack(|| inside(self));
        self.level -= 1;
    }

    /// Ends the line, and writes braces on lines of their own. The last line is left open.
    fn braces(&mut self, inside: impl FnOnce(&mut Self)) {
        self.write("\n");
        self.line("{\n");
        self.indented(inside);
        self.line("}");
    }

    fn block(&mut self, block: &[Stmt<'_>]) {
        self.braces(|this| this.statements(block));
    }

    fn separated<T>(&mut self, items: &[T], separator: &str, mut write: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.write(separator);
            }
            write(self, item);
        }
    }

    fn statements(&mut self, statements: &[Stmt<'_>]) {
        let mut previous = None;
        for statement in statements {
            if previous.is_some_and(|previous| is_long(previous) || is_long(statement)) {
                self.write("\n");
            }
            self.line("");
            self.statement(statement);
            self.write("\n");
            previous = Some(statement);
        }
    }

    fn header(&mut self, keyword: &str, test: &Expr<'_>) {
        self.write(keyword);
        self.write(" (");
        self.expression(test);
        self.write(")");
    }

    fn statement(&mut self, statement: &Stmt<'_>) {
        match &statement.kind {
            StmtKind::Expr(expression) => {
                self.expression(expression);
                self.write(";");
            }
            StmtKind::If { arms, otherwise } => self.if_else(arms, otherwise.as_deref()),
            StmtKind::While { test, body } => {
                self.header("while", test);
                self.block(body);
            }
            StmtKind::DoWhile { body, test } => {
                self.write("do");
                self.block(body);
                self.header(" while", test);
            }
            StmtKind::For(each) => self.for_loop(each),
            StmtKind::Foreach(each) => {
                self.write(match each.kind {
                    ForeachKind::Members => "foreach (",
                    ForeachKind::Words => "foreach$ (",
                });
                self.variable(&each.variable);
                self.write(" in ");
                self.expression(&each.source);
                self.write(")");
                self.block(&each.body);
            }
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Break => self.write("break;"),
            StmtKind::Continue => self.write("continue;"),
            StmtKind::Return(value) => {
                self.write("return");
                self.spaced(value.as_ref());
                self.write(";");
            }
            StmtKind::Function(function) => self.function(function),
            StmtKind::Package { name, functions } => {
                self.write("package ");
                self.write(&name.text);
                self.braces(|this| {
                    this.separated(functions, "\n", |this, function| {
                        this.line("");
                        this.function(function);
                        this.write("\n");
                    });
                });
                self.write(";");
            }
        }
    }

    fn spaced(&mut self, expression: Option<&Expr<'_>>) {
        if let Some(expression) = expression {
            self.write(" ");
            self.expression(expression);
        }
    }

    fn if_else(&mut self, arms: &[Arm<'_>], otherwise: Option<&[Stmt<'_>]>) {
        for (index, arm) in arms.iter().enumerate() {
            if index > 0 {
                self.write("\n");
                self.line("else ");
            }
            self.header("if", &arm.test);
            self.block(&arm.body);
        }
        if let Some(body) = otherwise {
            self.write("\n");
            self.line("else");
            self.block(body);
        }
    }

    fn for_loop(&mut self, each: &For<'_>) {
        self.write("for (");
        if let Some(init) = &each.init {
            self.expression(init);
        }
        for part in [&each.test, &each.step] {
            self.write(";");
            self.spaced(part.as_ref());
        }
        self.write(")");
        self.block(&each.body);
    }

    fn switch(&mut self, switch: &Switch<'_>) {
        let keyword = match switch.kind {
            SwitchKind::Number => "switch",
            SwitchKind::Text => "switch$",
        };
        self.header(keyword, &switch.subject);
        self.braces(|this| {
            for case in &switch.cases {
                this.line("case ");
                this.separated(&case.labels, " or ", Self::expression);
                this.write(":\n");
                this.indented(|this| this.statements(&case.body));
            }
            if let Some(body) = &switch.default {
                this.line("default:\n");
                this.indented(|this| this.statements(body));
            }
        });
    }

    fn function(&mut self, function: &Function<'_>) {
        self.write("function ");
        if let Some(namespace) = &function.namespace {
            self.write(&namespace.text);
            self.write("::");
        }
        self.write(&function.name.text);
        self.definition(&function.parameters, &function.body);
    }

    fn definition(&mut self, parameters: &[Parameter<'_>], body: &[Stmt<'_>]) {
        self.write("(");
        self.separated(parameters, ", ", Self::parameter);
        self.write(")");
        self.block(body);
    }

    fn parameter(&mut self, parameter: &Parameter<'_>) {
        self.variable(&parameter.variable);
        if parameter.is_optional {
            self.write("?");
        }
        if let Some(default) = &parameter.default {
            self.write(" = ");
            self.expression(default);
        }
    }
}

/// Whether a statement is set off by blank lines.
fn is_long(statement: &Stmt<'_>) -> bool {
    match &statement.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => false,
        StmtKind::Expr(expression) => {
            matches!(&expression.kind, ExprKind::Object(object) if has_body(object))
        }
        _ => true,
    }
}

fn has_body(object: &Object<'_>) -> bool {
    object.keyword == ObjectKeyword::Datablock || !object.fields.is_empty() || !object.children.is_empty()
}

//! What one script defines, calls and runs.

use tscript_grammar::ast::{BinaryOp, Call, Callee, Expr, ExprKind, Function, Place, Span, Stmt, StmtKind};
use tscript_grammar::visit::{self, Visitor};
use tscript_grammar::{Keywords, Options, TokenKind};

use super::{Finding, comparisons, locals};

#[derive(Default)]
pub(super) struct Survey {
    pub(super) definitions: Vec<Definition>,
    pub(super) calls: Vec<CallSite>,
    pub(super) execs: Vec<Exec>,
    /// The names that it passes to `isFunction` or `isMethod`: it knows that they may be missing.
    pub(super) optional_names: Vec<String>,
    /// The paths that it tests or writes: they need not exist yet.
    pub(super) optional_paths: Vec<String>,
    pub(super) locals: locals::Usage,
    /// The mistakes that show in this script alone.
    pub(super) findings: Vec<Finding>,
}

pub(super) struct Definition {
    pub(super) package: Option<String>,
    pub(super) namespace: Option<String>,
    pub(super) name: String,
    /// Its name. One that was only guessed, from an `eval` or past a syntax error, has none.
    pub(super) span: Option<Span>,
    /// All of it.
    pub(super) whole: Span,
}

pub(super) struct CallSite {
    pub(super) kind: CallKind,
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) arguments: usize,
}

pub(super) enum CallKind {
    Function,
    Namespace,
    Method,
}

pub(super) struct Exec {
    pub(super) path: String,
    pub(super) span: Span,
}

impl Survey {
    pub(super) fn of(source: &[u8]) -> Self {
        let mut parsed = tscript_grammar::parse_until_error(source, Options::default());
        if parsed.error.is_some() {
            // The older engines reserve fewer words, so this gets at least as far.
            parsed =
                tscript_grammar::parse_until_error(source, Options { keywords: Keywords::Basic, ..Options::default() });
        }
        let mut survey = Self::default();
        for statement in &parsed.statements {
            match &statement.kind {
                StmtKind::Function(function) => survey.define(None, function),
                StmtKind::Package { name, functions } => {
                    functions.iter().for_each(|function| survey.define(Some(&name.text), function));
                }
                _ => {}
            }
        }
        if parsed.error.is_some() {
            survey.guess_definitions(source);
        }
        visit::walk_block(&mut survey, &parsed.statements);
        survey.locals.add_top_level(&parsed.statements);
        survey
    }

    fn define(&mut self, package: Option<&str>, function: &Function) {
        let start = function.namespace.as_ref().unwrap_or(&function.name).span.start;
        self.definitions.push(Definition {
            package: package.map(str::to_owned),
            namespace: function.namespace.as_ref().map(|name| name.text.to_string()),
            name: function.name.text.to_string(),
            span: Some(Span { start, end: function.name.span.end }),
            whole: function.span,
        });
    }

    /// Finds each `function name` and `function namespace::name` in text that does not parse.
    fn guess_definitions(&mut self, source: &[u8]) {
        let words: Vec<_> = tscript_grammar::tokens(source)
            .filter(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::DocComment))
            .map(|token| str::from_utf8(token.text(source)).unwrap_or_default())
            .collect();
        for start in 0..words.len() {
            let (namespace, name) = match words[start..] {
                ["function", namespace, "::", name, ..] => (Some(namespace.to_owned()), name),
                ["function", name, "(", ..] => (None, name),
                _ => continue,
            };
            self.definitions.push(Definition {
                package: None,
                namespace,
                name: name.to_owned(),
                span: None,
                whole: Span::default(),
            });
        }
    }

    fn call(&mut self, call: &Call) {
        let kind = match &call.callee {
            Callee::Function => CallKind::Function,
            Callee::Namespace(_) => CallKind::Namespace,
            Callee::Method(_) => CallKind::Method,
            // Packages call a parent in case there is one.
            Callee::Parent => return,
        };
        let mut texts = call.arguments.iter().filter_map(constant_text);
        match call.name.text.to_ascii_lowercase().as_str() {
            "exec" if matches!(kind, CallKind::Function) => {
                let first = call.arguments.first();
                self.execs.extend(first.and_then(|path| Some(Exec { path: constant_text(path)?, span: path.span })));
            }
            "isfunction" | "ismethod" => self.optional_names.extend(texts),
            "isfile" | "isscriptfile" | "save" | "openforwrite" | "openforappend" => {
                self.optional_paths.extend(texts);
            }
            "export" | "pathcopy" => self.optional_paths.extend(texts.next_back()),
            _ => {}
        }
        let name = call.name.text.to_string();
        self.calls.push(CallSite { kind, name, span: call.name.span, arguments: call.arguments.len() });
    }
}

impl<'t> Visitor<'t> for Survey {
    fn statement(&mut self, statement: &'t Stmt<'t>) {
        if let StmtKind::Switch(switch) = &statement.kind {
            self.findings.extend(comparisons::in_switch(switch));
        }
        visit::walk_statement(self, statement);
    }

    fn function(&mut self, function: &'t Function<'t>) {
        self.locals.add_function(&function.parameters, &function.body);
        visit::walk_block(self, &function.body);
    }

    fn expression(&mut self, expression: &'t Expr<'t>) {
        match &expression.kind {
            ExprKind::Call(call) => self.call(call),
            ExprKind::Chain(chain) => self.findings.extend(comparisons::in_chain(chain)),
            ExprKind::Lambda { parameters, body } => self.locals.add_function(parameters, body),
            ExprKind::Text(text) if text.windows(9).any(|word| word == b"function ") => self.guess_definitions(text),
            _ => {}
        }
        visit::walk_expression(self, expression);
    }
}

/// The text of a literal, a bare word, or a join of them.
fn constant_text(expression: &Expr) -> Option<String> {
    let part = |part: &Expr| match &part.kind {
        ExprKind::Text(text) => String::from_utf8(text.to_vec()).ok(),
        ExprKind::Word(word) => Some(word.to_string()),
        // Torque3D 4 games end their paths with this variable.
        ExprKind::Read(Place::Variable(variable))
            if variable.name.text.eq_ignore_ascii_case("TorqueScriptFileExtension") =>
        {
            Some("tscript".to_owned())
        }
        _ => None,
    };
    let ExprKind::Chain(chain) = &expression.kind else { return part(expression) };
    let rest = chain.rest.iter().map(|(operator, next)| part(next).filter(|_| *operator == BinaryOp::Join));
    std::iter::once(part(&chain.first)).chain(rest).collect()
}

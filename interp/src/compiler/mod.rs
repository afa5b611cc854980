//! From a syntax tree to bytecode.
//!
//! Each expression is compiled for what its context wants of it. `precision` holds every rule
//! about what that does to a value; the other modules hold the order of evaluation.

mod assign;
mod body;
mod call;
mod condition;
mod effects;
mod expression;
mod locals;
mod object;
mod operators;
mod place;
mod precision;
mod statement;

use std::rc::Rc;

use tscript_grammar::ast::{Span, Stmt, Variable};
use tscript_sim::{Name, Names};

use crate::bytecode::{Code, FunctionHeader, Role, Scope};
use crate::source::Source;
use crate::{Error, ErrorKind, Feature, Limits, Mode, Policy};
use body::Body;
use tscript_engines::Rules;

/// Which statements of a script to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selection {
    All,
    /// Only functions and packages, for a reload.
    Definitions,
    /// No calls, declarations or definitions.
    NoCalls,
}

/// What the compiler needs from the interpreter for which it compiles.
pub(crate) struct Context<'w> {
    pub(crate) rules: &'static Rules,
    pub(crate) mode: Mode,
    pub(crate) policy: &'w Policy,
    pub(crate) limits: &'w Limits,
    pub(crate) names: &'w mut Names,
    pub(crate) lambda_count: &'w mut u32,
}

pub(crate) struct Compiler<'w> {
    rules: &'static Rules,
    policy: &'w Policy,
    names: &'w mut Names,
    /// Counts the anonymous functions, to name them.
    lambdas: &'w mut u32,
    /// Use no short cuts and no unprinted text.
    plain: bool,
    selection: Selection,
    source: Rc<Source>,
    body: Body,
    /// How many more instructions may be made. A `switch` repeats its subject, so that a small
    /// script could otherwise make a huge one.
    allowance: usize,
    errors: Vec<Error>,
    scratch: Vec<u8>,
}

impl<'w> Compiler<'w> {
    pub(crate) fn new(context: Context<'w>, source: Rc<Source>, selection: Selection) -> Self {
        let Context { rules, mode, policy, limits, names, lambda_count } = context;
        let size = source.text().map_or(limits.file_bytes / 16, |text| text.len());
        Compiler {
            rules,
            policy,
            names,
            lambdas: lambda_count,
            plain: mode == Mode::Plain,
            selection,
            source,
            body: Body::default(),
            allowance: size.saturating_mul(4).saturating_add(1 << 20),
            errors: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Compiles the top level of a file or an `eval`.
    pub(crate) fn script(mut self, statements: &[Stmt], role: Role, scope: Scope) -> Result<Rc<Code>, Vec<Error>> {
        self.body = match scope {
            Scope::Own => self.new_body(&[], statements),
            Scope::Shared(locals, first_temporary) => Body::sharing(locals, first_temporary),
        };
        self.body.yields_last_text = matches!(role, Role::Eval) && self.rules.language.eval_yields_last_text;
        self.body.span = statements.first().map(|first| first.span).unwrap_or_default();
        self.whole_body(statements);
        let code = std::mem::take(&mut self.body).finish(role, self.source);
        if self.errors.is_empty() { Ok(code) } else { Err(self.errors) }
    }

    fn function(&mut self, header: FunctionHeader, parameters: &[Variable], statements: &[Stmt]) -> Rc<Code> {
        self.require(Feature::Functions, header.span);
        let body = self.new_body(parameters, statements);
        let outer = std::mem::replace(&mut self.body, body);
        self.body.yields_last_text = self.rules.language.functions_yield_last_text;
        self.body.span = header.span;
        self.store_global_parameters(parameters);
        self.whole_body(statements);
        std::mem::replace(&mut self.body, outer).finish(Role::Function(header), self.source.clone())
    }

    fn name(&mut self, text: &str) -> Name {
        self.names.intern(text.as_bytes())
    }

    fn require(&mut self, feature: Feature, span: Span) {
        if self.policy.forbids(feature) {
            self.fail(ErrorKind::Forbidden, feature.refusal().into(), span);
        }
    }

    fn fail(&mut self, kind: ErrorKind, message: String, span: Span) {
        const MOST_ERRORS: usize = 100;
        if self.errors.len() < MOST_ERRORS {
            let mut error = Error::of(kind, message);
            error.diagnostic_mut().location = Some(self.source.excerpt(span));
            self.errors.push(error);
        }
    }
}

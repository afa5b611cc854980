//! The compiler from a syntax tree to bytecode.
//!
//! The compiler first assigns a slot to each local of a function (`locals`), and then emits the function's code in one
//! pass. Each expression is compiled for the type that its context expects, because the engines choose their
//! conversions that way. `precision` holds every rule about those conversions. The other modules hold the order of
//! evaluation.

mod assign;
mod body;
mod call;
mod condition;
mod effects;
mod expression;
mod locals;
mod object;
mod operators;
mod parameters;
mod place;
mod precision;
mod statement;

use std::rc::Rc;

use tscript_engines::Rules;
use tscript_grammar::ast::{Parameter, Span, Stmt};
use tscript_sim::{Name, Names};

use crate::bytecode::{Code, FunctionHeader, LocalGroups, Role, Scope};
use crate::source::Source;
use crate::{Error, ErrorKind, Feature, Limits, Mode, Policy};
use body::Body;

/// Which parts of a script to compile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selection {
    All,
    /// Only the functions and packages, for a reload.
    Definitions,
    /// Everything but calls, object declarations and definitions, for the `noCalls` argument of `exec`.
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

/// The state of compiling one file or `eval`, including the functions in it.
pub(crate) struct Compiler<'w> {
    rules: &'static Rules,
    policy: &'w Policy,
    names: &'w mut Names,
    /// The number of anonymous functions so far, from which each gets a unique name.
    lambda_count: &'w mut u32,
    /// Whether to compile for [`Mode::Plain`], with no specialized instructions and no lazily formatted text.
    plain: bool,
    selection: Selection,
    source: Rc<Source>,
    /// The innermost function or top level that is being compiled.
    body: Body,
    /// How many more instructions may be emitted. A `switch` repeats the code of its subject, so without this limit a
    /// small script could compile to a huge amount of code.
    instruction_budget: usize,
    errors: Vec<Error>,
    /// A reusable buffer for building names.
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
            lambda_count,
            plain: mode == Mode::Plain,
            selection,
            source,
            body: Body::default(),
            instruction_budget: size.saturating_mul(4).saturating_add(1 << 20),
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
        self.outermost_block(statements);
        let code = std::mem::take(&mut self.body).finish(role, self.source);
        if self.errors.is_empty() { Ok(code) } else { Err(self.errors) }
    }

    /// Compiles a function, and then returns to the enclosing body.
    fn function(&mut self, header: FunctionHeader, parameters: &[Parameter], statements: &[Stmt]) -> Rc<Code> {
        self.require(Feature::Functions, header.span);
        let body = self.new_body(parameters, statements);
        let outer = std::mem::replace(&mut self.body, body);
        if !self.plain {
            self.body.groups = LocalGroups::of_function(self.body.parameter_count, self.body.locals.keys.len() as u32);
        }
        self.body.yields_last_text = self.rules.language.functions_yield_last_text;
        self.body.span = header.span;
        self.bind_parameters(parameters);
        self.outermost_block(statements);
        std::mem::replace(&mut self.body, outer).finish(Role::Function(header), self.source.clone())
    }

    fn name(&mut self, text: &str) -> Name {
        self.names.intern(text.as_bytes())
    }

    /// Records an error if the policy forbids a feature.
    fn require(&mut self, feature: Feature, span: Span) {
        if self.policy.forbids(feature) {
            self.fail(ErrorKind::Forbidden, feature.forbidden_message().into(), span);
        }
    }

    /// Records an error. Compilation continues, so that later errors are found too.
    fn fail(&mut self, kind: ErrorKind, message: String, span: Span) {
        const MAX_ERRORS: usize = 100;
        if self.errors.len() < MAX_ERRORS {
            let mut error = Error::of(kind, message);
            error.diagnostic_mut().location = Some(self.source.excerpt(span));
            self.errors.push(error);
        }
    }
}

//! The loader, which reads, parses and compiles scripts and returns code that is ready to run.

mod eval;
mod exec;

use std::rc::Rc;

use tscript_grammar::ast::Span;
use tscript_grammar::{Options, ShapeCache, SyntaxError, SyntaxErrorKind};
use tscript_sim::{NativeData, Text};

use crate::bytecode::{Code, Role, Scope};
use crate::compiler::{Compiler, Context, Selection};
use crate::runtime::{CodeBlock, Env, World};
use crate::source::Source;
use crate::{DiagnosticKind, Error, ErrorKind, Result};

/// An estimate of the memory that one token takes as a syntax tree and as bytecode, until the tree is dropped. Source
/// with no comments and no long names takes up to one and a half times as much.
const BYTES_PER_TOKEN: usize = 80;

/// The matches of the texts that `eval` has parsed.
#[derive(Default)]
struct EvalShapes(ShapeCache);

impl NativeData for EvalShapes {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// The result of compiling a script that may have errors.
pub(crate) struct Compiled {
    /// The code of the statements before the first syntax error, or `None` if those cannot run either.
    pub(crate) code: Option<Rc<CodeBlock>>,
    pub(crate) errors: Vec<Error>,
}

impl Compiled {
    /// Returns the code if the whole script compiled, and otherwise the first error.
    pub(crate) fn whole(self) -> Result<Rc<CodeBlock>> {
        match (self.errors.into_iter().next(), self.code) {
            (Some(error), _) => Err(error),
            (None, code) => code.ok_or_else(|| Error::of(ErrorKind::Syntax, "the script has no code")),
        }
    }
}

impl From<Result<Rc<Code>, Vec<Error>>> for Compiled {
    fn from(outcome: Result<Rc<Code>, Vec<Error>>) -> Compiled {
        match outcome {
            Ok(code) => Compiled { code: Some(CodeBlock::new(code)), errors: Vec::new() },
            Err(errors) => Compiled { code: None, errors },
        }
    }
}

/// Returns the source of a script file, decoded from the encoding in which it was saved.
pub(crate) fn file_source(path: &str, bytes: &[u8]) -> Rc<Source> {
    Source::file(path, Some(Text::from(&*tscript_grammar::decode(bytes))))
}

fn syntax_error(error: SyntaxError, source: &Source) -> Error {
    let kind = if error.kind == SyntaxErrorKind::TooDeep { ErrorKind::Limit } else { ErrorKind::Syntax };
    let mut found = Error::of(kind, error.message);
    found.diagnostic_mut().kind = DiagnosticKind::Syntax;
    found.diagnostic_mut().location = Some(source.excerpt(error.span));
    found
}

impl World {
    pub(crate) fn parse_options(&self) -> Options {
        Options { max_nesting: self.budget.limits.nesting, ..self.rules.syntax.options() }
    }

    fn compiler(&mut self, source: Rc<Source>, selection: Selection) -> Compiler<'_> {
        let context = Context {
            rules: self.rules,
            mode: self.mode,
            policy: &self.host.policy,
            limits: &self.budget.limits,
            names: &mut self.heap.names,
            lambda_count: &mut self.definitions.lambda_count,
        };
        Compiler::new(context, source, selection)
    }

    /// Compiles the statements of a source text that come before its first syntax error.
    fn compile(&mut self, source: &Rc<Source>, role: Role, selection: Selection, scope: Scope) -> Compiled {
        let text = source.text().map_or(&[][..], |text| text);
        let options = self.parse_options();
        let parsed = match role {
            Role::Eval if !self.is_plain() => self.heap.state::<EvalShapes>().0.parse(text, options),
            _ => tscript_grammar::parse_until_error(text, options),
        };
        let mut compiled =
            Compiled::from(self.compiler(source.clone(), selection).script(&parsed.statements, role, scope));
        compiled.errors.extend(parsed.error.map(|error| syntax_error(error, source)));
        compiled
    }

    fn compile_dso(&mut self, path: &str, bytes: &[u8], selection: Selection, scope: Scope) -> Compiled {
        let source = Source::compiled_file(path, bytes);
        match tscript_dso::read(bytes, self.budget.limits.nesting) {
            Ok(statements) => self.compiler(source, selection).script(&statements, Role::File, scope).into(),
            Err(cause) => {
                let mut error = Error::of_dso(cause);
                error.diagnostic_mut().location = Some(source.place(Span::default()));
                Compiled { code: None, errors: vec![error] }
            }
        }
    }

    /// Compiles a source file or a `.dso` file, with locals of its own.
    pub(crate) fn compile_file(&mut self, path: &str, bytes: &[u8], selection: Selection) -> Compiled {
        self.compile_file_in(path, bytes, selection, Scope::Own)
    }

    /// Compiles a file that will not run. The compiler numbers anonymous functions, and scripts can see those numbers,
    /// so the count is restored.
    pub(crate) fn compile_aside(
        &mut self,
        path: &str,
        bytes: &[u8],
        selection: Selection,
        scope: Scope,
    ) -> Result<Rc<CodeBlock>> {
        let lambdas = self.definitions.lambda_count;
        let compiled = self.compile_file_in(path, bytes, selection, scope);
        self.definitions.lambda_count = lambdas;
        compiled.whole()
    }

    fn compile_file_in(&mut self, path: &str, bytes: &[u8], selection: Selection, scope: Scope) -> Compiled {
        if tscript_dso::is_compiled(path, bytes) {
            return self.compile_dso(path, bytes, selection, scope);
        }
        self.compile(&file_source(path, bytes), Role::File, selection, scope)
    }

    /// Returns the errors of a script file. Unlike compiling, this continues past the first syntax error. If there are
    /// syntax errors, only they are returned.
    pub(crate) fn errors_in_file(&mut self, path: &str, bytes: &[u8]) -> Vec<Error> {
        let errors = self.compile_file(path, bytes, Selection::All).errors;
        if errors.is_empty() || tscript_dso::is_compiled(path, bytes) {
            return errors;
        }
        let source = file_source(path, bytes);
        let all = tscript_grammar::all_errors(source.text().map_or(&[][..], |text| text), self.parse_options());
        if all.is_empty() { errors } else { all.into_iter().map(|error| syntax_error(error, &source)).collect() }
    }

    /// Reports compile errors as diagnostics, for a calling script that continues after them.
    pub(crate) fn report_errors(&mut self, errors: &[Error]) {
        for error in errors {
            if self.should_report(error.diagnostic().kind(), error.to_string().as_bytes()) {
                self.report(error.diagnostic().clone());
            }
        }
    }
}

impl Env<'_, World> {
    /// Charges the estimated steps and memory of compiling a script, and fails if the memory limit does not allow it.
    pub(crate) fn reserve_for_script(&mut self, script: &[u8]) -> Result<()> {
        let cost =
            rough_token_count(script).saturating_mul(BYTES_PER_TOKEN).saturating_add(script.len().saturating_mul(4));
        self.reserve(cost).map(drop)
    }
}

/// Counts words and punctuation characters, including those in comments and literals.
fn rough_token_count(script: &[u8]) -> usize {
    // Summing into a `u8` over chunks that are too short to overflow it lets the loop be vectorized.
    let ends_token = |(byte, next): (&u8, &u8)| {
        byte.is_ascii_punctuation() | (byte.is_ascii_alphanumeric() & !next.is_ascii_alphanumeric())
    };
    let pieces = script.chunks(128).zip(script.get(1..).unwrap_or_default().chunks(128));
    pieces
        .map(|(bytes, next)| bytes.iter().zip(next).fold(0u8, |count, pair| count + u8::from(ends_token(pair))))
        .map(usize::from)
        .sum()
}

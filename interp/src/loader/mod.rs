//! From the bytes of a script to its code.

mod eval;
mod exec;

use std::rc::Rc;

use tscript_grammar::ast::Span;
use tscript_grammar::{Options, SyntaxError, SyntaxErrorKind};
use tscript_sim::Text;

use crate::bytecode::{Code, Role, Scope};
use crate::compiler::{Compiler, Context, Selection};
use crate::runtime::CodeBlock;
use crate::runtime::World;
use crate::source::Source;
use crate::{Error, ErrorKind, Result};

/// What a token takes as a syntax tree and as code, until the tree is dropped. Source with no
/// comments and no long names takes up to two and a half times this.
const BYTES_PER_TOKEN: usize = 48;

/// A script, as far as it could be compiled.
pub(crate) struct Compiled {
    /// The statements before a syntax error. `None` if those cannot run either.
    pub(crate) code: Option<Rc<CodeBlock>>,
    pub(crate) errors: Vec<Error>,
}

impl Compiled {
    /// The code, unless anything is wrong with the script.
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

/// The text of a script file, however it was saved.
pub(crate) fn file_source(path: &str, bytes: &[u8]) -> Rc<Source> {
    Source::file(path, Some(Text::from(&*tscript_grammar::decode(bytes))))
}

fn syntax_error(error: SyntaxError, source: &Source) -> Error {
    let kind = if error.kind == SyntaxErrorKind::TooDeep { ErrorKind::Limit } else { ErrorKind::Syntax };
    let mut found = Error::of(kind, error.message);
    found.diagnostic_mut().kind = crate::DiagnosticKind::Syntax;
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

    fn compile(&mut self, source: &Rc<Source>, role: Role, selection: Selection, scope: Scope) -> Compiled {
        let text = source.text().map_or(&[][..], |text| text);
        let parsed = tscript_grammar::parse_until_error(text, self.parse_options());
        let mut compiled =
            Compiled::from(self.compiler(source.clone(), selection).script(&parsed.statements, role, scope));
        compiled.errors.extend(parsed.error.map(|error| syntax_error(error, source)));
        compiled
    }

    fn compile_dso(&mut self, path: &str, bytes: &[u8], selection: Selection, scope: Scope) -> Compiled {
        let source = Source::file(path, None);
        match tscript_dso::read(bytes, self.budget.limits.nesting) {
            Ok(statements) => self.compiler(source, selection).script(&statements, Role::File, scope).into(),
            Err(cause) => {
                let mut error = Error::of_dso(cause);
                error.diagnostic_mut().location = Some(source.place(Span::default()));
                Compiled { code: None, errors: vec![error] }
            }
        }
    }

    pub(crate) fn compile_file(&mut self, path: &str, bytes: &[u8], selection: Selection) -> Compiled {
        self.compile_file_in(path, bytes, selection, Scope::Own)
    }

    fn compile_file_in(&mut self, path: &str, bytes: &[u8], selection: Selection, scope: Scope) -> Compiled {
        if tscript_dso::is_compiled(path, bytes) {
            return self.compile_dso(path, bytes, selection, scope);
        }
        self.compile(&file_source(path, bytes), Role::File, selection, scope)
    }

    /// Every error of a script file, and not only those that stop it from running.
    pub(crate) fn errors_in_file(&mut self, path: &str, bytes: &[u8]) -> Vec<Error> {
        let errors = self.compile_file(path, bytes, Selection::All).errors;
        if errors.is_empty() || tscript_dso::is_compiled(path, bytes) {
            return errors;
        }
        let source = file_source(path, bytes);
        let all = tscript_grammar::parse(source.text().map_or(&[][..], |text| text), self.parse_options()).errors;
        if all.is_empty() { errors } else { all.into_iter().map(|error| syntax_error(error, &source)).collect() }
    }

    /// Reports errors after which the calling script goes on.
    pub(crate) fn report_errors(&mut self, errors: &[Error]) {
        for error in errors {
            if self.is_unreported(error.diagnostic().kind(), error.to_string().as_bytes()) {
                self.report(error.diagnostic().clone());
            }
        }
    }
}

impl crate::runtime::Env<'_, World> {
    /// Checks the limits before a script is compiled, and pays for it.
    pub(crate) fn admit_script(&mut self, script: &[u8]) -> Result<()> {
        let cost =
            rough_token_count(script).saturating_mul(BYTES_PER_TOKEN).saturating_add(script.len().saturating_mul(4));
        self.reserve_for_work(cost)
    }
}

/// Counts words and marks, in comments and literals too.
fn rough_token_count(script: &[u8]) -> usize {
    // Sums of bytes over short pieces are done many at a time.
    let ends_token = |(byte, next): (&u8, &u8)| {
        byte.is_ascii_punctuation() | (byte.is_ascii_alphanumeric() & !next.is_ascii_alphanumeric())
    };
    let pieces = script.chunks(128).zip(script.get(1..).unwrap_or_default().chunks(128));
    pieces
        .map(|(bytes, next)| bytes.iter().zip(next).fold(0u8, |count, pair| count + u8::from(ends_token(pair))))
        .map(usize::from)
        .sum()
}

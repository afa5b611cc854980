//! Running text as code.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use tscript_grammar::ast::{Stmt, StmtKind};
use tscript_sim::Text;

use crate::bytecode::{Code, Locals, Role};
use crate::compiler::{Compiler, Scope, Selection};
use crate::native::{Env, Sharing, Step};
use crate::source::Source;
use crate::world::TableId;
use crate::{Feature, Result};
use tscript_engines::LocalKind;

const MOST_CACHED: usize = 512;
const LONGEST_CACHED: usize = 2048;

/// The code of recent texts, since games evaluate the same few again and again.
#[derive(Default)]
pub(crate) struct EvalCache {
    entries: HashMap<Text, (Rc<Code>, Scope)>,
    name: Option<Arc<str>>,
}

impl EvalCache {
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }

    fn get(&self, text: &Text, scope: &Scope, script: &Option<Arc<str>>) -> Option<Rc<Code>> {
        let (code, cached_scope) = self.entries.get(text)?;
        let is_same_scope = match (scope, cached_scope) {
            (Scope::Own, Scope::Own) => true,
            (Scope::Shared(locals, first), Scope::Shared(cached, cached_first)) => {
                Rc::ptr_eq(locals, cached) && first == cached_first
            }
            _ => false,
        };
        (is_same_scope && code.source.script == *script).then(|| code.clone())
    }

    fn insert(&mut self, text: Text, code: &Rc<Code>, scope: Scope) {
        if self.entries.len() >= MOST_CACHED {
            self.clear();
        }
        if text.len() <= LONGEST_CACHED {
            self.entries.insert(text, (code.clone(), scope));
        }
    }

    fn source(&mut self, text: Text, script: Option<Arc<str>>) -> Rc<Source> {
        Source::new(self.name.get_or_insert_with(|| "<eval>".into()).clone(), script, Some(text))
    }
}

impl Env<'_> {
    /// The locals of a frame, for code that a task above `task_top` runs.
    fn share(&mut self, frame: usize, task_top: usize) -> (Scope, Sharing) {
        let table = self.own_table(frame);
        let frame = &self.frames[frame];
        (Scope::Shared(frame.code.locals.clone(), (task_top - frame.base) as u32), Sharing { base: frame.base, table })
    }

    /// The locals of what `eval` or `exec` runs, from a task that is yet to start.
    pub(super) fn scope_of_caller(&mut self) -> (Scope, Option<Sharing>) {
        let caller = self.caller().filter(|_| self.rules.language.locals == LocalKind::Named);
        let (scope, sharing) = caller.map(|caller| self.share(caller, self.stack_top() + 1)).unzip();
        (scope.unwrap_or(Scope::Own), sharing)
    }

    /// The step that runs the argument of a script's `eval`, from a task that is yet to start.
    pub(crate) fn eval_step(&mut self, text: Text) -> Result<Option<Step>> {
        self.policy.require(Feature::Eval)?;
        let (scope, sharing) = self.scope_of_caller();
        let script = self.script_path();
        if let Some(code) = self.evals.get(&text, &scope, &script) {
            return Ok(Some(Step::Run(code, sharing)));
        }
        self.admit_script(&text)?;
        let source = self.evals.source(text.clone(), script);
        let compiled = self.compile(&source, Role::Eval, Selection::All, scope.clone());
        self.report_errors(&compiled.errors);
        if let Some(code) = compiled.code.as_ref().filter(|_| compiled.errors.is_empty() && !self.plain) {
            self.evals.insert(text, code, scope);
        }
        Ok(compiled.code.map(|code| Step::Run(code, sharing)))
    }

    /// The step that runs the host's expression or statements, from a task that is running.
    /// They use the locals of `frame`, or else those that last from one evaluation to the next.
    pub(crate) fn host_eval_step(&mut self, text: Text, frame: Option<usize>) -> Result<Step> {
        self.admit_script(&text)?;
        let top = self.stack_top();
        let (scope, sharing) = match frame {
            Some(frame) => self.share(frame, top),
            None => (Scope::Shared(Rc::new(Locals::default()), 0), Sharing { base: top, table: TableId::CONSOLE }),
        };
        let script = self.script_path();
        let source = self.evals.source(text.clone(), script);
        let code = match tscript_grammar::parse_expression(&text, self.parse_options()) {
            Ok(expression) => {
                let statement = Stmt { span: expression.span, kind: StmtKind::Return(Some(expression)) };
                let compiler = Compiler::new(self, source, Selection::All);
                super::Compiled::from(compiler.script(&[statement], Role::Eval, scope)).whole()?
            }
            Err(_) => self.compile(&source, Role::Eval, Selection::All, scope).whole()?,
        };
        Ok(Step::Run(code, Some(sharing)))
    }
}

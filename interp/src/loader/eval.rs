//! Running text as code.

use std::rc::Rc;

use tscript_grammar::ast::{Stmt, StmtKind};
use tscript_sim::Text;

use crate::bytecode::{Locals, Role, Scope};
use crate::compiler::Selection;
use crate::runtime::TableId;
use crate::runtime::World;
use crate::runtime::{Env, Sharing, Step};
use crate::{Feature, Result};
use tscript_engines::LocalKind;

impl Env<'_, World> {
    /// The locals of a frame, for code that a task above `task_top` runs.
    fn share(&mut self, frame: usize, task_top: usize) -> (Scope, Sharing) {
        let table = self.calls.own_table(frame);
        let frame = &self.calls.frames[frame];
        (Scope::Shared(frame.code.locals.clone(), (task_top - frame.base) as u32), Sharing { base: frame.base, table })
    }

    /// The locals of what `eval` or `exec` runs, from a task that is yet to start.
    pub(super) fn scope_of_caller(&mut self) -> (Scope, Option<Sharing>) {
        let caller = self.calls.caller().filter(|_| self.rules.language.locals == LocalKind::Named);
        let (scope, sharing) = caller.map(|caller| self.share(caller, self.calls.stack_top() + 1)).unzip();
        (scope.unwrap_or(Scope::Own), sharing)
    }

    /// The step that runs the argument of a script's `eval`, from a task that is yet to start.
    pub(crate) fn eval_step(&mut self, text: Text) -> Result<Option<Step>> {
        self.host.policy.require(Feature::Eval)?;
        let (scope, sharing) = self.scope_of_caller();
        let script = self.script_path();
        if let Some(code) = self.caches.evals.get(&text, &scope, &script) {
            return Ok(Some(Step::Run(code, sharing)));
        }
        self.admit_script(&text)?;
        let source = self.caches.evals.source(text.clone(), script);
        let compiled = self.compile(&source, Role::Eval, Selection::All, scope.clone());
        self.report_errors(&compiled.errors);
        if let Some(code) = compiled.code.as_ref().filter(|_| compiled.errors.is_empty() && !self.is_plain()) {
            self.caches.evals.insert(text, code, scope);
        }
        Ok(compiled.code.map(|code| Step::Run(code, sharing)))
    }

    /// The step that runs the host's expression or statements, from a task that is running.
    /// They use the locals of `frame`, or else those that last from one evaluation to the next.
    pub(crate) fn host_eval_step(&mut self, text: Text, frame: Option<usize>) -> Result<Step> {
        self.admit_script(&text)?;
        let top = self.calls.stack_top();
        let (scope, sharing) = match frame {
            Some(frame) => self.share(frame, top),
            None => (Scope::Shared(Rc::new(Locals::default()), 0), Sharing { base: top, table: TableId::CONSOLE }),
        };
        let script = self.script_path();
        let source = self.caches.evals.source(text.clone(), script);
        let code = match tscript_grammar::parse_expression(&text, self.parse_options()) {
            Ok(expression) => {
                let statement = Stmt { span: expression.span, kind: StmtKind::Return(Some(expression)) };
                let compiler = self.compiler(source, Selection::All);
                super::Compiled::from(compiler.script(&[statement], Role::Eval, scope)).whole()?
            }
            Err(_) => self.compile(&source, Role::Eval, Selection::All, scope).whole()?,
        };
        Ok(Step::Run(code, Some(sharing)))
    }
}

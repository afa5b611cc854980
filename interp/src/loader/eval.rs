//! Compiling text for a script's `eval` and for the host's.

use std::rc::Rc;

use tscript_engines::LocalKind;
use tscript_grammar::ast::{Stmt, StmtKind};
use tscript_sim::Text;

use super::Compiled;
use crate::bytecode::{Locals, Role, Scope};
use crate::compiler::Selection;
use crate::runtime::{Env, Frame, SharedLocals, Step, World};
use crate::{Feature, Result};

impl Env<'_, World> {
    /// Returns what code needs in order to use the locals of `frame`: a scope to compile it in, and the locals to run
    /// it with. Its temporaries start at the stack index `task_top`, above the task that runs it.
    fn share_locals(&self, frame: usize, task_top: usize) -> (Scope, SharedLocals) {
        let Frame { code, base, .. } = &self.calls.frames[frame];
        (Scope::Shared(code.locals.clone(), (task_top - base) as u32), SharedLocals::Frame(frame))
    }

    /// Returns the scope for the code that `eval` or `exec` runs, which shares the caller's locals unless they are
    /// registers. The task that will run the code must not have its frame yet.
    pub(super) fn scope_of_caller(&self) -> (Scope, Option<SharedLocals>) {
        let caller = self.calls.caller().filter(|_| self.rules.language.locals == LocalKind::Named);
        let (scope, sharing) = caller.map(|caller| self.share_locals(caller, self.calls.stack_top() + 1)).unzip();
        (scope.unwrap_or(Scope::Own), sharing)
    }

    /// Returns the step that runs the argument of a script's `eval`, or `None` if none of it can run. The task that
    /// will run the code must not have its frame yet.
    pub(crate) fn eval_step(&mut self, text: Text) -> Result<Option<Step>> {
        self.host.policy.require(Feature::Eval)?;
        let (scope, sharing) = self.scope_of_caller();
        let script = self.script_path();
        self.host.last_eval_had_error = false;
        if let Some(code) = self.caches.evals.get(&text, &scope, &script) {
            return Ok(Some(Step::Run(code, sharing)));
        }
        self.reserve_for_script(&text)?;
        let source = self.caches.evals.source(text.clone(), script);
        let compiled = self.compile(&source, Role::Eval, Selection::All, scope.clone());
        self.report_errors(&compiled.errors);
        self.host.last_eval_had_error = !compiled.errors.is_empty();
        if let Some(code) = compiled.code.as_ref().filter(|_| compiled.errors.is_empty() && !self.is_plain()) {
            self.caches.evals.insert(text, code, scope);
        }
        Ok(compiled.code.map(|code| Step::Run(code, sharing)))
    }

    /// Returns the step that runs an expression or statements for the host, from a task that already has its frame. The
    /// code uses the locals of `frame`, or else the locals that persist from one evaluation to the next.
    pub(crate) fn host_eval_step(&mut self, text: Text, frame: Option<usize>) -> Result<Step> {
        self.reserve_for_script(&text)?;
        let top = self.calls.stack_top();
        let (scope, sharing) = match frame {
            Some(frame) => self.share_locals(frame, top),
            None => (Scope::Shared(Rc::new(Locals::default()), 0), SharedLocals::Console),
        };
        let script = self.script_path();
        let source = self.caches.evals.source(text.clone(), script);
        let code = match tscript_grammar::parse_expression(&text, self.parse_options()) {
            Ok(expression) => {
                let statement = Stmt { span: expression.span, kind: StmtKind::Return(Some(expression)) };
                let compiler = self.compiler(source, Selection::All);
                Compiled::from(compiler.script(&[statement], Role::Eval, scope)).whole()?
            }
            Err(_) => self.compile(&source, Role::Eval, Selection::All, scope).whole()?,
        };
        Ok(Step::Run(code, Some(sharing)))
    }
}

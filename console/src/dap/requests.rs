//! Dispatches requests, and handles those that control the program.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::{Interpreter, Proceed};

use super::client::ScriptOutput;
use super::launch::Configuration;
use super::wire::Request;
use super::{Adapter, Phase, THREAD, breakpoints};

/// The body of a response, or its error message.
pub(super) type Answer = Result<Json, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
}

impl Adapter {
    pub(super) fn answer(&mut self, request: &Request, vm: &mut Interpreter) {
        let answer = self.dispatch(request, vm);
        let is_initialized = answer.is_ok() && request.command == "initialize";
        self.client.respond(request, answer);
        if is_initialized {
            self.client.event("initialized", json!({}));
        }
    }

    fn dispatch(&mut self, request: &Request, vm: &mut Interpreter) -> Answer {
        match &*request.command {
            "initialize" => return self.initialize(request.arguments()?),
            "launch" => self.launch(request.arguments()?)?,
            "attach" => return Err("tscript cannot attach to a process: use a `launch` configuration".into()),
            "configurationDone" => {
                if let Phase::Preparing { is_configured } = &mut self.phase {
                    *is_configured = true;
                }
            }
            "setBreakpoints" | "setFunctionBreakpoints" | "setExceptionBreakpoints" => {
                return self.set_breakpoints(request, vm);
            }
            "pause" if self.phase == Phase::Running => self.request_stop(vm, "pause"),
            "pause" => {}
            "continue" => return self.resume(Proceed::Continue).and(Ok(json!({"allThreadsContinued": true}))),
            "next" => self.resume(Proceed::StepOver)?,
            "stepIn" => self.resume(Proceed::StepIn)?,
            "stepOut" => self.resume(Proceed::StepOut)?,
            "terminate" => self.phase = Phase::Over,
            "disconnect" => self.exit_outcome = Some(Ok(())),
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "TorqueScript"}]})),
            "stackTrace" => return self.stack_trace(request.arguments()?, vm),
            "scopes" => return self.scopes(request.arguments()?, vm),
            "variables" => return self.children(request.arguments()?, vm),
            "setVariable" => return self.set_variable(request.arguments()?, vm),
            "evaluate" => return self.evaluate(request.arguments()?, vm),
            "completions" => return self.completions(request.arguments()?, vm),
            "exceptionInfo" => return self.exception_info(),
            other => return Err(format!("tscript does not support the request `{other}`")),
        }
        Ok(json!({}))
    }

    fn initialize(&mut self, editor: Initialize) -> Answer {
        if editor.path_format.is_some_and(|format| format != "path") {
            return Err("tscript supports only the `pathFormat` `path`".into());
        }
        self.client.first_line.set(editor.lines_start_at1.unwrap_or(true).into());
        self.client.first_column.set(editor.columns_start_at1.unwrap_or(true).into());
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsFunctionBreakpoints": true,
            "supportsEvaluateForHovers": true,
            "supportsSetVariable": true,
            "supportsExceptionInfoRequest": true,
            "supportsDelayedStackTraceLoading": true,
            "supportsTerminateRequest": true,
            "supportsCompletionsRequest": true,
            "completionTriggerCharacters": [".", "$", "%"],
            "exceptionBreakpointFilters": breakpoints::filters(),
        }))
    }

    fn launch(&mut self, configuration: Configuration) -> Result<(), String> {
        if self.launched.is_some() || !matches!(self.phase, Phase::Preparing { .. }) {
            return Err("a program has been launched already".into());
        }
        let launched = configuration.prepare(ScriptOutput(self.client.clone()))?;
        self.client.sources.replace(launched.program.sources.clone());
        self.launched = Some(launched);
        Ok(())
    }

    fn set_breakpoints(&mut self, request: &Request, vm: &mut Interpreter) -> Answer {
        let answer = match &*request.command {
            "setBreakpoints" => self.breakpoints.set_in_file(request.arguments()?, vm, &self.client),
            "setFunctionBreakpoints" => self.breakpoints.set_on_functions(request.arguments()?, vm),
            _ => self.breakpoints.set_on_filters(request.arguments()?),
        };
        self.apply_breakpoints(vm);
        Ok(answer)
    }

    fn resume(&mut self, proceed: Proceed) -> Result<(), String> {
        if self.phase != Phase::Stopped {
            return Err("the program is not stopped".into());
        }
        (self.phase, self.proceed) = (Phase::Running, proceed);
        Ok(())
    }
}

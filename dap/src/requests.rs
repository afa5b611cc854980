//! Dispatches requests, and handles those that control the program.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::{Interpreter, Proceed};

use crate::client::Counting;
use crate::finder::Finder;
use crate::session::{Ending, Phase, Role, Session, THREAD};
use crate::wire::Request;
use crate::{breakpoints, disk, served};

/// The body of a response, or its error message.
pub(crate) type Answer = Result<Json, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    #[serde(rename = "clientID")]
    client_id: Option<String>,
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attach {
    #[serde(default)]
    stop_on_entry: bool,
}

impl Session {
    pub(crate) fn answer(&mut self, request: &Request, vm: &mut Interpreter) {
        let answer = self.dispatch(request, vm);
        let is_initialized = answer.is_ok() && request.command == "initialize";
        self.client.outbox.respond(request, answer);
        if is_initialized {
            self.client.outbox.event("initialized", json!({}));
        }
    }

    fn dispatch(&mut self, request: &Request, vm: &mut Interpreter) -> Answer {
        match &*request.command {
            "initialize" => return self.initialize(request.arguments()?),
            "launch" | "attach" if self.role == Role::Launcher => {
                return Err("a program has been launched already".into());
            }
            "launch" => return Err("this program is running already: use an `attach` configuration".into()),
            "attach" => self.attach(request.arguments()?)?,
            "configurationDone" => {
                if let Phase::Preparing { is_configured, .. } = &mut self.phase {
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
            "disconnect" => self.ending = Some(Ending::Disconnected),
            "threads" => return Ok(json!({"threads": [{"id": THREAD, "name": "TorqueScript"}]})),
            "stackTrace" => return self.stack_trace(request.arguments()?, vm),
            "scopes" => return self.scopes(request.arguments()?, vm),
            "variables" => return self.children(request.arguments()?, vm),
            "setVariable" => return self.set_variable(request.arguments()?, vm),
            "evaluate" => return self.evaluate(request.arguments()?, vm),
            "completions" => return self.completions(request.arguments()?, vm),
            "source" => return self.served.content(request.arguments()?, vm),
            "loadedSources" => return Ok(self.loaded_sources(vm)),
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
        self.client.completion_start.set(Counting::of_client(editor.client_id.as_deref()));
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsLoadedSourcesRequest": true,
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

    fn attach(&mut self, configuration: Attach) -> Result<(), String> {
        let Phase::Preparing { has_program: has_program @ false, .. } = &mut self.phase else {
            return Err("the editor is attached already".into());
        };
        (*has_program, self.stops_on_entry) = (true, configuration.stop_on_entry);
        Ok(())
    }

    fn set_breakpoints(&mut self, request: &Request, vm: &mut Interpreter) -> Answer {
        let answer = match &*request.command {
            "setBreakpoints" => {
                let has_program =
                    self.role == Role::Guest || !matches!(self.phase, Phase::Preparing { has_program: false, .. });
                let mut finder = Finder { vm, client: &self.client, served: &self.served, has_program };
                self.breakpoints.set_in_source(request.arguments()?, &mut finder)?
            }
            "setFunctionBreakpoints" => self.breakpoints.set_on_functions(request.arguments()?, vm),
            _ => self.breakpoints.set_on_filters(request.arguments()?),
        };
        self.apply_breakpoints(vm);
        Ok(answer)
    }

    /// Lists the files that have defined a function, so that the user can open those that are not on disk.
    fn loaded_sources(&mut self, vm: &Interpreter) -> Json {
        let functions = vm.functions();
        let files: BTreeSet<_> = functions.iter().filter_map(|function| Some(function.location()?.file())).collect();
        let source = |file| match self.client.disk.borrow().file_of(vm, file) {
            Some(path) => Some(disk::source(&path)),
            None => Some(self.served.add(file, &served::text_of_file(vm, file).ok()?)),
        };
        json!({"sources": files.into_iter().filter_map(source).collect::<Vec<_>>()})
    }

    fn resume(&mut self, proceed: Proceed) -> Result<(), String> {
        if self.phase != Phase::Stopped {
            return Err("the program is not stopped".into());
        }
        (self.phase, self.proceed) = (Phase::Running, proceed);
        Ok(())
    }
}

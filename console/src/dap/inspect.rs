//! Handles the requests that inspect the program: stack traces, variables, evaluation and completion.

use serde::Deserialize;
use serde_json::json;
use tscript::{Interpreter, Object, Value};
use tscript_analysis::completion;

use super::requests::Answer;
use super::variables::{self, Node};
use super::{Adapter, Phase};
use crate::describe;
use crate::names::Scope;
use crate::repl::entry::Code;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StackTrace {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InFrame {
    frame_id: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Parent {
    variables_reference: usize,
}

#[derive(Deserialize)]
pub(super) struct SetVariable {
    #[serde(flatten)]
    parent: Parent,
    name: String,
    value: String,
}

#[derive(Deserialize)]
pub(super) struct Evaluate {
    #[serde(flatten)]
    frame: InFrame,
    expression: String,
    context: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Complete {
    #[serde(flatten)]
    frame: InFrame,
    text: String,
    line: Option<usize>,
    column: usize,
}

impl Adapter {
    /// Converts a frame id, which is the frame's index plus 1, to the index. Returns `None` between events, when there
    /// is no frame and the locals of `eval` are used.
    fn frame(&self, InFrame { frame_id }: InFrame, vm: &Interpreter) -> Option<usize> {
        frame_id.filter(|_| self.phase == Phase::Stopped && vm.location().is_some()).map(|id| id.wrapping_sub(1))
    }

    pub(super) fn stack_trace(&self, StackTrace { start_frame, levels }: StackTrace, vm: &Interpreter) -> Answer {
        if self.phase != Phase::Stopped {
            return Err("the program is not stopped".into());
        }
        let stack = vm.call_stack();
        let frame = |index: usize| {
            let name = stack.get(index).map_or("(waiting for an event)", |call| call.function());
            let frame = json!({"id": index + 1, "name": name, "line": 0, "column": 0});
            self.client.located(frame, stack.get(index).and_then(|call| call.location()))
        };
        let (count, levels) = (stack.len().max(1), levels.filter(|&levels| levels > 0).unwrap_or(usize::MAX));
        let frames: Vec<_> = (start_frame.unwrap_or(0)..count).take(levels).map(frame).collect();
        Ok(json!({"stackFrames": frames, "totalFrames": count}))
    }

    pub(super) fn scopes(&mut self, frame: InFrame, vm: &Interpreter) -> Answer {
        let frame = self.frame(frame, vm);
        vm.locals(frame).map_err(|error| error.to_string())?;
        Ok(self.variables.scopes(vm, frame))
    }

    pub(super) fn children(&mut self, parent: Parent, vm: &Interpreter) -> Answer {
        self.variables.children(vm, parent.variables_reference)
    }

    /// Handles `setVariable`. The new value is an expression, which is evaluated in the frame of a local, and otherwise
    /// in the innermost frame.
    pub(super) fn set_variable(&mut self, change: SetVariable, vm: &mut Interpreter) -> Answer {
        let reference = change.parent.variables_reference;
        let frame = match self.variables.node(reference)? {
            Node::Locals(frame) => frame,
            _ => self.frame(InFrame { frame_id: Some(1) }, vm),
        };
        let code = Code::of(change.value.as_bytes());
        if code.expression().is_none() || !code.statements.is_empty() {
            return Err("expected an expression, such as 5, \"some text\" or %count + 1".into());
        }
        let value = self.run(vm, frame, code.last)?;
        let value = self.variables.set(vm, reference, &change.name, value)?;
        let (text, object) = variables::shown(vm, &value);
        Ok(json!({"value": text, "variablesReference": self.variables.reference(object.map(Node::Object))}))
    }

    fn run(&self, vm: &mut Interpreter, frame: Option<usize>, code: &[u8]) -> Result<Value, String> {
        self.canceller.during(|| vm.evaluate(frame, code)).map_err(|error| error.diagnostic().message().to_owned())
    }

    pub(super) fn evaluate(&mut self, request: Evaluate, vm: &mut Interpreter) -> Answer {
        let frame = self.frame(request.frame, vm);
        let (text, object) = match request.context.as_deref() {
            Some("hover") => {
                self.hover(vm, frame, &request.expression).ok_or("this is no variable, field or object")?
            }
            _ => self.entry(vm, frame, &request.expression)?,
        };
        Ok(json!({"result": text, "variablesReference": self.variables.reference(object.map(Node::Object))}))
    }

    /// Returns the value under the mouse pointer. Hovering must not run code, so only variables, fields and names have
    /// one.
    fn hover(&self, vm: &Interpreter, frame: Option<usize>, code: &str) -> Option<(String, Option<Object>)> {
        let scope = Scope { vm, frame, sources: &self.client.sources.borrow() };
        // VS Code treats `%` as an operator, and leaves it out of the hovered text.
        let value = scope.peek(&format!("%{code}")).or_else(|| scope.peek(code))?;
        Some(variables::shown(vm, &value)).filter(|(_, object)| object.is_some() || value != code)
    }

    /// Evaluates `text` as the REPL would. Returns the result's text, and the object that it refers to.
    fn entry(
        &self,
        vm: &mut Interpreter,
        frame: Option<usize>,
        text: &str,
    ) -> Result<(String, Option<Object>), String> {
        let code = Code::of(text.as_bytes());
        self.run(vm, frame, &code.statements)?;
        let Some(expression) = code.expression() else { return Ok(Default::default()) };
        let value = self.run(vm, frame, code.last)?;
        Ok(match describe::object_of(vm, &expression, &value) {
            Some(object) => (describe::title(vm, object), Some(object)),
            None => (describe::literal(&value), describe::referent(vm, &value)),
        })
    }

    /// Handles `completions`. The protocol counts columns in UTF-16 code units.
    pub(super) fn completions(&self, request: Complete, vm: &Interpreter) -> Answer {
        let (first_line, first_column) =
            (self.client.first_line.get() as usize, self.client.first_column.get() as usize);
        let line = request.text.lines().nth(request.line.map_or(0, |line| line.saturating_sub(first_line)));
        let units = line.unwrap_or_default().encode_utf16().take(request.column.saturating_sub(first_column));
        let code = String::from_utf16_lossy(&units.collect::<Vec<_>>());
        let scope = Scope { vm, frame: self.frame(request.frame, vm), sources: &self.client.sources.borrow() };
        let found = completion::complete(&code, &scope);
        let length = code[found.start..].encode_utf16().count();
        // Editors disagree on where `start` counts from, so it is left out. `length` then counts back from the cursor.
        let targets = found.candidates.iter().map(|label| json!({"label": label, "length": length}));
        Ok(json!({"targets": targets.collect::<Vec<_>>()}))
    }

    pub(super) fn exception_info(&self) -> Answer {
        let found = self.exception.as_ref().ok_or("the program is not stopped at a warning or an error")?;
        let description =
            found.help().map_or(found.message().to_owned(), |help| format!("{} ({help})", found.message()));
        Ok(json!({"exceptionId": found.severity().to_string(), "description": description, "breakMode": "always"}))
    }
}

//! Handles the requests that inspect the program: stack traces, variables, evaluation and completion.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;
use tscript::{Interpreter, Object, Value};
use tscript_analysis::completion;
use tscript_grammar::ast::ExprKind;
use tscript_inspect::describe;
use tscript_inspect::entry::Code;
use tscript_inspect::names::Scope;

use crate::client::Counting;
use crate::disk;
use crate::requests::Answer;
use crate::session::{Phase, Session};
use crate::variables::{self, Node};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StackTrace {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InFrame {
    frame_id: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parent {
    variables_reference: usize,
}

#[derive(Deserialize)]
pub(crate) struct SetVariable {
    #[serde(flatten)]
    parent: Parent,
    name: String,
    value: String,
}

#[derive(Deserialize)]
pub(crate) struct Evaluate {
    #[serde(flatten)]
    frame: InFrame,
    expression: String,
    context: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Complete {
    #[serde(flatten)]
    frame: InFrame,
    text: String,
    line: Option<usize>,
    column: usize,
}

impl Session {
    /// Converts a frame id, which is the frame's index plus 1, to the index. Returns `None` between events, when there
    /// is no frame and the locals of `eval` are used.
    fn frame(&self, InFrame { frame_id }: InFrame, vm: &Interpreter) -> Option<usize> {
        frame_id.filter(|_| self.phase == Phase::Stopped && vm.location().is_some()).map(|id| id.wrapping_sub(1))
    }

    pub(crate) fn stack_trace(
        &mut self,
        StackTrace { start_frame, levels }: StackTrace,
        vm: &mut Interpreter,
    ) -> Answer {
        if self.phase != Phase::Stopped {
            return Err("the program is not stopped".into());
        }
        let (stack, sources) = (vm.call_stack(), vm.frame_sources());
        // The frames of a deep stack share a few texts, so each text is looked up once.
        let mut shown = HashMap::new();
        let frame = |index: usize| {
            let name = stack.get(index).map_or("(waiting for an event)", |call| call.function());
            let frame = json!({"id": index + 1, "name": name, "line": 0, "column": 0});
            let (Some(location), Some(Some(source))) =
                (stack.get(index).and_then(|call| call.location()), sources.get(index))
            else {
                return frame;
            };
            let (file, text) = (location.file(), source.text());
            let shown = shown.entry((file, text.as_ptr())).or_insert_with(|| {
                let on_disk = self.client.disk.borrow().file_of(vm, file);
                on_disk.map_or_else(|| self.served.add(file, text), |path| disk::source(&path))
            });
            self.client.located(frame, shown.clone(), source.line())
        };
        let (count, levels) = (stack.len().max(1), levels.filter(|&levels| levels > 0).unwrap_or(usize::MAX));
        let frames: Vec<_> = (start_frame.unwrap_or(0)..count).take(levels).map(frame).collect();
        Ok(json!({"stackFrames": frames, "totalFrames": count}))
    }

    pub(crate) fn scopes(&mut self, frame: InFrame, vm: &Interpreter) -> Answer {
        let frame = self.frame(frame, vm);
        vm.locals(frame).map_err(|error| error.to_string())?;
        Ok(self.variables.scopes(vm, frame))
    }

    pub(crate) fn children(&mut self, parent: Parent, vm: &Interpreter) -> Answer {
        self.variables.children(vm, parent.variables_reference)
    }

    /// Handles `setVariable`. The new value is an expression, which is evaluated in the frame of a local, and otherwise
    /// in the innermost frame.
    pub(crate) fn set_variable(&mut self, change: SetVariable, vm: &mut Interpreter) -> Answer {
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
        self.evaluator.run(|| vm.evaluate(frame, code))
    }

    pub(crate) fn evaluate(&mut self, request: Evaluate, vm: &mut Interpreter) -> Answer {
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
        let scope = Scope { vm, frame, sources: &self.client.disk.borrow().sources };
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
            None => {
                // The result of arithmetic is a number, even if it has more digits than a variable would keep.
                let is_computed = matches!(expression.kind, ExprKind::Chain(_) | ExprKind::Unary(..));
                let number = Some(describe::literal(&value)).filter(|text| is_computed && !text.starts_with('"'));
                (number.unwrap_or_else(|| describe::exact_literal(vm, &value)), describe::referent(vm, &value))
            }
        })
    }

    /// Handles `completions`. The protocol counts columns in UTF-16 code units.
    pub(crate) fn completions(&self, request: Complete, vm: &Interpreter) -> Answer {
        let (first_line, first_column) =
            (self.client.first_line.get() as usize, self.client.first_column.get() as usize);
        let mut lines = request.text.split_inclusive('\n');
        let earlier: String =
            lines.by_ref().take(request.line.map_or(0, |line| line.saturating_sub(first_line))).collect();
        let line = lines.next().unwrap_or_default().trim_end_matches(['\r', '\n']);
        let units = line.encode_utf16().take(request.column.saturating_sub(first_column));
        let code = String::from_utf16_lossy(&units.collect::<Vec<_>>());
        let scope = Scope { vm, frame: self.frame(request.frame, vm), sources: &self.client.disk.borrow().sources };
        let found = completion::complete(&code, &scope);
        let length = code[found.start..].encode_utf16().count();
        let before = earlier + &code[..found.start];
        let start = match self.client.completion_start.get() {
            Counting::AsColumns => before.encode_utf16().count() + first_column,
            Counting::UnitsFromZero => before.encode_utf16().count(),
            Counting::BytesFromZero => before.len(),
        };
        let targets = found.candidates.iter().map(|label| json!({"label": label, "start": start, "length": length}));
        Ok(json!({"targets": targets.collect::<Vec<_>>()}))
    }

    pub(crate) fn exception_info(&self) -> Answer {
        let found = self.exception.as_ref().ok_or("the program is not stopped at a warning or an error")?;
        let description =
            found.help().map_or(found.message().to_owned(), |help| format!("{} ({help})", found.message()));
        Ok(json!({"exceptionId": found.severity().to_string(), "description": description, "breakMode": "always"}))
    }
}

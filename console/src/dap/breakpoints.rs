//! The editor's breakpoints, which may be set before the program is launched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::{Breakpoint, Interpreter};
use tscript_grammar::{Options, is_identifier, parse_expression};

use super::client::Client;
use crate::options;
use crate::program::Sources;

/// The arguments of `setBreakpoints`.
#[derive(Deserialize)]
pub(super) struct SetBreakpoints {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Requested<Line>>,
}

/// The arguments of `setFunctionBreakpoints`.
#[derive(Deserialize)]
pub(super) struct SetFunctionBreakpoints {
    breakpoints: Vec<Requested<Function>>,
}

/// The arguments of `setExceptionBreakpoints`.
#[derive(Deserialize)]
pub(super) struct SetExceptionBreakpoints {
    filters: Vec<Filter>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

/// A breakpoint as the editor requested it.
#[derive(Deserialize)]
struct Requested<Place> {
    #[serde(flatten)]
    place: Place,
    condition: Option<String>,
}

#[derive(Deserialize)]
struct Line {
    line: u32,
}

#[derive(Deserialize)]
struct Function {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Filter {
    Warnings,
    Errors,
}

/// A breakpoint that was accepted.
struct Verified<Place> {
    id: u64,
    place: Place,
    condition: Option<String>,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    lines: BTreeMap<PathBuf, Vec<Verified<u32>>>,
    functions: Vec<Verified<String>>,
    filters: Vec<Filter>,
    last_id: u64,
}

/// Returns the exception filters that the adapter offers.
pub(super) fn filters() -> Json {
    json!([
        {"filter": "warnings", "label": "Run-time warnings", "default": false,
         "description": "An unknown function, a missing object, a wrong argument count and the like"},
        {"filter": "errors", "label": "Errors that end the program", "default": true,
         "description": "A limit that was reached, such as that of recursion"},
    ])
}

fn lines_with_code(vm: &mut Interpreter, path: &Path) -> Result<Vec<u32>, String> {
    let script = path.is_file().then(|| options::read_script(&Path::new(".").join(path)).ok()).flatten();
    let script = script.ok_or("this file cannot be read")?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    vm.breakpoint_lines(&name, &script).map_err(|error| error.to_string())
}

impl<Place> Verified<Place> {
    fn breakpoint(&self, unconditional: Breakpoint) -> Breakpoint {
        self.condition.iter().fold(unconditional, |breakpoint, condition| breakpoint.when(condition))
    }
}

impl Breakpoints {
    /// Adds a breakpoint to `list` if its place and condition are valid. Returns the protocol's `Breakpoint` object.
    fn place<P>(&mut self, list: &mut Vec<Verified<P>>, place: Result<P, String>, condition: Option<String>) -> Json {
        self.last_id += 1;
        let (id, condition) = (self.last_id, condition.filter(|condition| !condition.trim().is_empty()));
        let error = condition.as_ref().and_then(|code| parse_expression(code.as_bytes(), Options::default()).err());
        match error.map_or(place, |error| Err(format!("in the condition: {error}"))) {
            Ok(place) => {
                list.push(Verified { id, place, condition });
                json!({"id": id, "verified": true})
            }
            Err(message) => json!({"id": id, "verified": false, "message": message}),
        }
    }

    /// Replaces a file's breakpoints. A breakpoint on a line without code moves to the next line that has code.
    pub(super) fn set_in_file(&mut self, request: SetBreakpoints, vm: &mut Interpreter, client: &Client) -> Json {
        let (lines, mut verified) = (lines_with_code(vm, &request.source.path), Vec::new());
        let answer = |Requested { place: Line { line }, condition }| {
            let found = lines.as_ref().map_err(String::clone).and_then(|lines| {
                let next = lines.get(lines.partition_point(|&with_code| client.line(with_code) < line));
                next.copied().ok_or("there is no code from this line on".to_owned())
            });
            let shown = found.as_ref().map_or(line, |&found| client.line(found));
            let mut answer = self.place(&mut verified, found, condition);
            answer["line"] = shown.into();
            answer
        };
        let answers: Vec<_> = request.breakpoints.into_iter().map(answer).collect();
        self.lines.insert(request.source.path, verified);
        json!({"breakpoints": answers})
    }

    pub(super) fn set_on_functions(&mut self, request: SetFunctionBreakpoints, vm: &Interpreter) -> Json {
        let mut verified = Vec::new();
        let answer = |Requested { place: Function { name }, condition }| {
            let name = name.trim().trim_end_matches("()").to_owned();
            let is_name = name.splitn(2, "::").all(|part| is_identifier(part.as_bytes()));
            let is_native = vm.function(&name).is_some_and(|function| function.is_native());
            let place = is_name.then_some(name).ok_or("expected a name such as `onAdd` or `Player::onAdd`".to_owned());
            let mut answer = self.place(&mut verified, place, condition);
            if is_native {
                answer["message"] = "this function is native: only a script function of its name stops".into();
            }
            answer
        };
        let answers: Vec<_> = request.breakpoints.into_iter().map(answer).collect();
        self.functions = verified;
        json!({"breakpoints": answers})
    }

    pub(super) fn set_on_filters(&mut self, request: SetExceptionBreakpoints) -> Json {
        self.filters = request.filters;
        json!({})
    }

    /// Returns all breakpoints for the interpreter. Line breakpoints come first and function breakpoints next, as
    /// [`hit`](Self::hit) expects.
    pub(super) fn all(&self, sources: &Sources) -> Vec<Breakpoint> {
        let mut all = Vec::new();
        for (path, lines) in &self.lines {
            let file = sources.name_of(path);
            all.extend(lines.iter().map(|line| line.breakpoint(Breakpoint::line(&file, line.place))));
        }
        all.extend(self.functions.iter().map(|function| function.breakpoint(Breakpoint::function(&function.place))));
        all.extend(self.filters.iter().map(|filter| match filter {
            Filter::Warnings => Breakpoint::warnings(),
            Filter::Errors => Breakpoint::errors(),
        }));
        all
    }

    /// Returns the body of the `stopped` event for the breakpoint at `index` in [`all`](Self::all).
    pub(super) fn hit(&self, index: usize) -> Json {
        let lines = self.lines.values().flatten().map(|line| ("breakpoint", line.id));
        let functions = self.functions.iter().map(|function| ("function breakpoint", function.id));
        let (reason, id) = lines.chain(functions).nth(index).unzip();
        json!({"reason": reason.unwrap_or("breakpoint"), "hitBreakpointIds": id.as_slice()})
    }
}

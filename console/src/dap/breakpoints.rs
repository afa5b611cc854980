//! The editor's breakpoints. They may be set before the program is known.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::{Breakpoint, Interpreter};
use tscript_grammar::{Options, is_identifier, parse_expression};

use super::client::Client;
use crate::options;
use crate::program::Sources;

#[derive(Deserialize)]
pub(super) struct InFile {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Wanted<Line>>,
}

#[derive(Deserialize)]
pub(super) struct OnFunctions {
    breakpoints: Vec<Wanted<Function>>,
}

#[derive(Deserialize)]
pub(super) struct OnFilters {
    filters: Vec<Filter>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
struct Wanted<Place> {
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

struct Placed<Place> {
    id: u64,
    place: Place,
    condition: Option<String>,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    lines: BTreeMap<PathBuf, Vec<Placed<u32>>>,
    functions: Vec<Placed<String>>,
    filters: Vec<Filter>,
    last_id: u64,
}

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

impl<Place> Placed<Place> {
    fn breakpoint(&self, unconditional: Breakpoint) -> Breakpoint {
        self.condition.iter().fold(unconditional, |breakpoint, condition| breakpoint.when(condition))
    }
}

impl Breakpoints {
    /// Adds a breakpoint to a list unless something is wrong with it, and gives what the editor is told.
    fn place<P>(&mut self, list: &mut Vec<Placed<P>>, place: Result<P, String>, condition: Option<String>) -> Json {
        self.last_id += 1;
        let (id, condition) = (self.last_id, condition.filter(|condition| !condition.trim().is_empty()));
        let mistake = condition.as_ref().and_then(|code| parse_expression(code.as_bytes(), Options::default()).err());
        match mistake.map_or(place, |mistake| Err(format!("in the condition: {mistake}"))) {
            Ok(place) => {
                list.push(Placed { id, place, condition });
                json!({"id": id, "verified": true})
            }
            Err(message) => json!({"id": id, "verified": false, "message": message}),
        }
    }

    /// Each moves to the first line from its own on that has code.
    pub(super) fn set_in_file(&mut self, wanted: InFile, vm: &mut Interpreter, client: &Client) -> Json {
        let (lines, mut placed) = (lines_with_code(vm, &wanted.source.path), Vec::new());
        let answer = |Wanted { place: Line { line }, condition }| {
            let found = lines.as_ref().map_err(String::clone).and_then(|lines| {
                let next = lines.get(lines.partition_point(|&with_code| client.line(with_code) < line));
                next.copied().ok_or("there is no code from this line on".to_owned())
            });
            let shown = found.as_ref().map_or(line, |&found| client.line(found));
            let mut answer = self.place(&mut placed, found, condition);
            answer["line"] = shown.into();
            answer
        };
        let answers: Vec<_> = wanted.breakpoints.into_iter().map(answer).collect();
        self.lines.insert(wanted.source.path, placed);
        json!({"breakpoints": answers})
    }

    pub(super) fn set_on_functions(&mut self, wanted: OnFunctions, vm: &Interpreter) -> Json {
        let mut placed = Vec::new();
        let answer = |Wanted { place: Function { name }, condition }| {
            let name = name.trim().trim_end_matches("()").to_owned();
            let is_name = name.splitn(2, "::").all(|part| is_identifier(part.as_bytes()));
            let is_native = vm.function(&name).is_some_and(|function| function.is_native());
            let place = is_name.then_some(name).ok_or("expected a name such as `onAdd` or `Player::onAdd`".to_owned());
            let mut answer = self.place(&mut placed, place, condition);
            if is_native {
                answer["message"] = "this function is native: only a script function of its name stops".into();
            }
            answer
        };
        let answers: Vec<_> = wanted.breakpoints.into_iter().map(answer).collect();
        self.functions = placed;
        json!({"breakpoints": answers})
    }

    pub(super) fn set_on_filters(&mut self, wanted: OnFilters) -> Json {
        self.filters = wanted.filters;
        json!({})
    }

    /// Those on lines come first, then those on functions, as [`hit`](Self::hit) expects.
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

    /// The body of the event for a stop at the breakpoint of this index.
    pub(super) fn hit(&self, index: usize) -> Json {
        let lines = self.lines.values().flatten().map(|line| ("breakpoint", line.id));
        let functions = self.functions.iter().map(|function| ("function breakpoint", function.id));
        let (reason, id) = lines.chain(functions).nth(index).unzip();
        json!({"reason": reason.unwrap_or("breakpoint"), "hitBreakpointIds": id.as_slice()})
    }
}

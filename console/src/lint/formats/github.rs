//! The workflow commands from which GitHub Actions makes annotations.

use tscript_analysis::display_path;

use super::Region;
use crate::lint::problem::Problem;

/// Returns one line for each problem. Errors come first, because GitHub shows only the first few annotations.
pub(crate) fn render(problems: &[Problem]) -> String {
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.is_error());
    errors.into_iter().chain(warnings).map(command).collect()
}

fn command(problem: &Problem) -> String {
    let mut properties = Vec::new();
    properties.extend(problem.relative_path().map(|path| format!("file={}", property(&display_path(&path)))));
    if let Some(code) = problem.source() {
        let Region { line, end_line, columns } = Region::of(code.file, code.span);
        properties.push(format!("line={line},endLine={end_line}"));
        // GitHub takes columns only within one line.
        properties
            .extend(columns.filter(|_| line == end_line).map(|(start, end)| format!("col={start},endColumn={end}")));
    }
    properties.push(format!("title={}", problem.rule()));
    format!("::{} {}::{}\n", problem.level(), properties.join(","), data(&problem.full_message()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, "\u{fffd}")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

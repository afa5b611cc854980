//! tscript's own JSON report.

use path_slash::PathExt;
use serde_json::{Value, json};
use tscript_analysis::display_path;

use crate::lint::Location;
use crate::lint::problem::Problem;

/// The version of the format.
const VERSION: u32 = 1;

/// Returns the report. `fixed` is the number of fixes that `--fix` applied.
pub(crate) fn render(problems: &[Problem], files: usize, fixed: Option<usize>) -> String {
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let mut report = json!({
        "version": VERSION,
        "files": files,
        "errors": errors,
        "warnings": problems.len() - errors,
        "findings": problems.iter().map(finding).collect::<Vec<_>>(),
    });
    if let Some(fixed) = fixed {
        report["fixed"] = fixed.into();
    }
    format!("{report:#}\n")
}

fn finding(problem: &Problem) -> Value {
    let (notice, place) = (&problem.notice, problem.place());
    let place = place.as_ref();
    let mut finding = json!({
        "severity": problem.level(),
        "lint": notice.lint,
        "message": notice.message,
        "help": notice.help,
        "file": place.map(|place| &place.file).or(notice.file.as_ref()),
        "line": place.map(|place| place.line),
        "column": place.and_then(|place| place.column),
    });
    if let Some(Location::Archived { archive, entry }) = problem.code.map(|code| &code.script.location) {
        finding["archive"] = archive.to_slash_lossy().into();
        finding["entry"] = display_path(entry).into();
    }
    finding
}

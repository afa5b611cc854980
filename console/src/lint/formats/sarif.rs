//! SARIF 2.1.0, the format of code scanning services.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use tscript_analysis::File;
use tscript_analysis::lint::{Edit, Fix, Lint};
use tscript_files::name;

use super::{Region, SYNTAX_ERROR, UNREADABLE_FILE};
use crate::lint::problem::Problem;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// The bytes of a path that a URI holds in percent-encoding.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Returns the name, the description and the level of each rule.
fn rules() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let errors = [
        (SYNTAX_ERROR, "A script that does not compile.", "error"),
        (UNREADABLE_FILE, "A script, an archive or a folder that cannot be read.", "error"),
    ];
    errors.into_iter().chain(Lint::all().map(|lint| (lint.name(), lint.description(), "warning")))
}

pub(crate) fn render(problems: &[Problem]) -> String {
    let rules = rules().map(|(id, description, level)| {
        json!({
            "id": id,
            "shortDescription": { "text": description },
            "fullDescription": { "text": description },
            "help": { "text": help(id, description) },
            "defaultConfiguration": { "level": level },
        })
    });
    let driver = json!({ "name": "tscript", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() });
    let results: Vec<_> = problems.iter().map(result).collect();
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn help(id: &str, description: &str) -> String {
    let silencing = Lint::named(id).map(|_| format!(" The comment `// tscript: allow({id})` silences it on one line."));
    format!("{description}{}", silencing.unwrap_or_default())
}

fn result(problem: &Problem) -> Value {
    let mut result = json!({
        "ruleId": problem.rule(),
        "ruleIndex": rules().take_while(|(id, ..)| *id != problem.rule()).count(),
        "level": problem.level(),
        "message": message(&problem.full_message()),
    });
    let Some(path) = problem.relative_path() else { return result };
    let artifact = json!({ "uri": percent_encode(&name::encode(&path), ENCODED).to_string() });
    let mut location = json!({ "artifactLocation": artifact });
    if let Some(code) = problem.source() {
        location["region"] = region(&Region::of(code.file, code.span));
        let fixes: Vec<_> = problem.fixes.iter().filter_map(|found| fix(found, code.file, &artifact)).collect();
        if !fixes.is_empty() {
            result["fixes"] = fixes.into();
        }
    }
    result["locations"] = json!([{ "physicalLocation": location }]);
    result
}

/// Escapes the braces that would be placeholders, and the brackets that would be links.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let has_link = text.contains("](");
    json!({ "text": if has_link { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text } })
}

fn region(Region { line, end_line, columns }: &Region) -> Value {
    match columns {
        Some((start, end)) => json!({ "startLine": line, "startColumn": start, "endLine": end_line, "endColumn": end }),
        None => json!({ "startLine": line, "endLine": end_line }),
    }
}

/// Describes a fix, unless one of its edits has no columns or is not Unicode.
fn fix(fix: &Fix, file: &File, artifact: &Value) -> Option<Value> {
    let replacement = |Edit { span, text }: &Edit| {
        let deleted = Some(Region::of(file, *span)).filter(|deleted| deleted.columns.is_some())?;
        Some(json!({ "deletedRegion": region(&deleted), "insertedContent": { "text": str::from_utf8(text).ok()? } }))
    };
    let replacements: Vec<_> = fix.edits.iter().map(replacement).collect::<Option<_>>()?;
    let change = json!({ "artifactLocation": artifact, "replacements": replacements });
    Some(json!({ "description": message(&fix.title), "artifactChanges": [change] }))
}

//! Checks, formats and decompiles one script, and answers an editor's questions about it.
//!
//! JavaScript counts offsets in UTF-16 code units, and `analysis` counts them in bytes.

use serde_json::json;
use tscript::{Engine, Error, ErrorKind, FileEntry, Interpreter, Location, Severity};
use tscript_analysis::ide::{Catalog, Files, Ide};
use tscript_analysis::lint::{Finding, Fix, Linter, Settings};
use tscript_analysis::{ExecPath, File, Natives, Project};
use tscript_engines::Rules;
use tscript_files::name::{decode, encode};
use tscript_grammar::ast::Span;
use tscript_grammar::{FormatError, TokenKind, tokens};
use tscript_inspect::library;
use wasm_bindgen::prelude::*;

use crate::options::engine;
use crate::{Outcome, to_json, with_stack};

const NAME: &str = "script.cs";

/// The library of one dialect.
#[wasm_bindgen]
pub struct Analyser {
    engine: Engine,
    catalog: Catalog,
    natives: Natives,
}

/// The files around a script that stands alone.
struct NoFiles;

impl Files for NoFiles {
    fn resolve(&self, _: &str, _: &ExecPath) -> Option<&str> {
        None
    }

    fn list(&self, _: &str, _: &str) -> Vec<FileEntry> {
        Vec::new()
    }

    fn is_editable(&self, _: &str) -> bool {
        true
    }
}

/// A script, and the offset in bytes of each of its UTF-16 code units and of its end.
struct Script<'p> {
    project: &'p Project,
    file: &'p File,
    offsets: Vec<u32>,
}

impl Script<'_> {
    fn byte(&self, offset: usize) -> u32 {
        self.offsets.get(offset).or(self.offsets.last()).copied().unwrap_or_default()
    }

    fn range(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|byte| self.offsets.partition_point(|&start| start < byte))
    }

    fn fix(&self, fix: &Fix) -> serde_json::Value {
        let edits = fix.edits.iter().map(|edit| json!({ "range": self.range(edit.span), "text": decode(&edit.text) }));
        json!({ "title": fix.title, "edits": edits.collect::<Vec<_>>() })
    }
}

fn with_script(source: &str, answer: impl FnOnce(&Script) -> serde_json::Value) -> String {
    // A byte order mark counts as a character in JavaScript, but is no part of a file's text.
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let units = text.char_indices().flat_map(|(at, character)| std::iter::repeat_n(at as u32, character.len_utf16()));
    let offsets =
        (text.len() < source.len()).then_some(0).into_iter().chain(units).chain([text.len() as u32]).collect();
    with_stack(|| {
        let mut project = Project::default();
        project.set(NAME, text.as_bytes());
        to_json(&project.file(NAME).map(|file| answer(&Script { project: &project, file, offsets })))
    })
}

fn lower_case(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_ascii_lowercase()
}

#[wasm_bindgen]
impl Analyser {
    #[wasm_bindgen(constructor)]
    pub fn new(dialect: Option<String>) -> Outcome<Analyser> {
        let engine = engine(dialect.as_deref())?.unwrap_or_default();
        let (vm, mut catalog, mut natives) =
            (Interpreter::builder().engine(engine).build(), Catalog::default(), Natives::default());
        library::add_to_catalog(&vm, &mut catalog);
        library::add_to_natives(&vm, &mut natives);
        for class in vm.classes() {
            catalog.add_class(&class, vm.parent_class(&class).as_deref());
            natives.add_class(&class);
        }
        Ok(Analyser { engine, catalog, natives })
    }

    /// Returns the errors, which the compiler finds, and then the likely mistakes.
    pub fn check(&self, source: &str) -> String {
        with_script(source, |script| {
            let found =
                Interpreter::builder().engine(self.engine).build().check(NAME, script.file.text().unwrap_or_default());
            let problem = |span, lint: Option<&str>, message: &str, help: Option<&str>, fixes: &[Fix]| {
                json!({
                    "severity": if lint.is_some() { "warning" } else { "error" },
                    "lint": lint,
                    "message": message,
                    "help": help,
                    "line": script.file.line(span),
                    "range": script.range(span),
                    "fixes": fixes.iter().map(|fix| script.fix(fix)).collect::<Vec<_>>(),
                })
            };
            let errors = found.iter().filter(|found| found.severity() == Severity::Error);
            let errors =
                errors.map(|own| problem(library::span_of(own, script.file), None, own.message(), own.help(), &[]));
            let settings = Settings { engine: Some(self.engine), natives_are_exact: true, ..Settings::default() };
            let findings = Linter::new(script.project, &self.natives, &settings).lint(script.file);
            let warnings = findings.iter().map(|Finding { lint, span, message, help, fixes, .. }| {
                problem(*span, Some(lint.name()), message, help.as_deref(), fixes)
            });
            errors.chain(warnings).collect()
        })
    }

    pub fn format(&self, source: &str) -> Outcome<String> {
        let options = Rules::of(self.engine).syntax.options();
        let formatted =
            with_stack(|| tscript_grammar::format(&encode(source), options)).map_err(|cause| match cause {
                FormatError::Syntax { error, line } => {
                    Error::with_kind(ErrorKind::Syntax, error.to_string()).at(Location::new(NAME, line))
                }
                other => Error::with_kind(ErrorKind::Syntax, other.to_string()),
            })?;
        Ok(decode(&formatted))
    }

    pub fn complete(&self, source: &str, offset: usize) -> String {
        with_script(source, |script| {
            let found = Ide::new(script.project, &self.catalog, &NoFiles).complete(script.file, script.byte(offset));
            let candidates = found.best.iter().map(|own| {
                let category = lower_case(own.category);
                json!({ "name": own.name, "text": own.text, "category": category, "detail": own.detail, "docs": own.docs })
            });
            json!({ "range": script.range(found.span), "candidates": candidates.collect::<Vec<_>>() })
        })
    }

    pub fn hover(&self, source: &str, offset: usize) -> String {
        with_script(source, |script| {
            let found = Ide::new(script.project, &self.catalog, &NoFiles).hover(script.file, script.byte(offset));
            found.map(|own| json!({ "range": script.range(own.span), "code": own.code, "text": own.text })).into()
        })
    }

    /// Returns what each name, literal, keyword and comment is, in order.
    pub fn highlight(&self, source: &str) -> String {
        with_script(source, |script| {
            let names = Ide::new(script.project, &self.catalog, &NoFiles).highlights(script.file);
            let names = names.iter().map(|name| (name.span, lower_case(name.category)));
            let text = script.file.text().unwrap_or_default();
            let others = tokens(text).filter_map(|token| {
                let category = match token.kind {
                    TokenKind::Comment | TokenKind::DocComment | TokenKind::UnclosedComment => "comment",
                    TokenKind::Text | TokenKind::UnclosedText => "string",
                    TokenKind::Number => "number",
                    TokenKind::Keyword => "keyword",
                    _ => return None,
                };
                Some((token.span, category.to_owned()))
            });
            let mut all: Vec<_> = names.chain(others).collect();
            all.sort_by_key(|(span, _)| span.start);
            all.dedup_by(|(next, _), (last, _)| next.start < last.end);
            all.iter().map(|(span, category)| json!({ "range": script.range(*span), "category": category })).collect()
        })
    }
}

/// Returns the source of a compiled script, and the dialect that compiled it.
#[wasm_bindgen]
pub fn decompile(compiled: &[u8]) -> Outcome<Vec<String>> {
    let source = with_stack(|| tscript::decompile(compiled))?;
    Ok(vec![decode(&source), Engine::of_dso(compiled).unwrap_or_default().name().to_owned()])
}

/// Returns the text of a script in any of the encodings that `exec` reads.
#[wasm_bindgen(js_name = decodeScript)]
pub fn decode_script(bytes: &[u8]) -> String {
    decode(&tscript_grammar::decode(bytes))
}

/// Returns whether a file's name and content are those of a script.
#[wasm_bindgen(js_name = isScript)]
pub fn is_script(name: &str, bytes: &[u8]) -> bool {
    tscript_engines::is_script(name, bytes)
}

//! `:callers`: lists the calls of a function in the scripts that have run.

use std::collections::{HashMap, HashSet};

use tscript::{Interpreter, Severity};
use tscript_analysis::Project;
use tscript_analysis::ide::{self, Caller};

use super::files::is_lua;
use super::listings::full_name;
use super::{Session, colour};
use crate::exit::Outcome;
use crate::notice::{Notice, plural};
use crate::reload::Scripts;

/// How much of a call's line is shown before the function's name, and from that name on.
const BYTES_BEFORE: u32 = 60;
const BYTES_AFTER: u32 = 80;

/// The code that has run, as a project.
#[derive(Default)]
struct Code {
    project: Project,
    /// What a listing calls each file of the project.
    titles: HashMap<String, String>,
    /// For each text that is no file, the functions of it that are still defined, in lower case.
    live_functions: HashMap<String, HashSet<String>>,
}

impl Code {
    fn add(&mut self, path: &str, title: String, script: &[u8]) {
        self.project.set(path, script);
        self.titles.insert(path.to_owned(), title);
    }

    fn add_file(&mut self, vm: &Interpreter, scripts: &Scripts, name: &str) -> tscript::Result<()> {
        let script = scripts.read(vm, name)?;
        match tscript::decompile(&script) {
            Ok(source) => self.add(name, format!("{} (decompiled)", scripts.shown(name)), &source),
            Err(cause) if tscript::Engine::of_dso(&script).is_some() => return Err(cause),
            Err(_) => self.add(name, scripts.shown(name), &script),
        }
        Ok(())
    }

    /// Adds the entries and the `eval`s that have defined functions.
    fn add_other_texts(&mut self, vm: &Interpreter, scripts: &Scripts) {
        for (function, script) in vm.function_scripts() {
            let Some(name) = function.location().map(|at| at.file()).filter(|name| !scripts.has_run(name)) else {
                continue;
            };
            // Every `eval` has the same name, but its own text.
            let path = format!("{name} {:p}", script.as_ptr());
            if !self.live_functions.contains_key(&path) {
                self.add(&path, scripts.shown(name), script);
            }
            self.live_functions.entry(path).or_default().insert(full_name(&function).to_lowercase());
        }
    }

    fn is_live(&self, caller: &Caller) -> bool {
        let is_in =
            |live: &HashSet<_>| caller.function.as_ref().is_some_and(|name| live.contains(&name.to_lowercase()));
        self.live_functions.get(caller.file.path()).is_none_or(is_in)
    }

    fn describe(&self, caller: &Caller) -> String {
        let title = self.titles.get(caller.file.path()).map_or("", String::as_str);
        let function = caller.function.as_ref().map_or("at the top level".to_owned(), |name| format!("in {name}"));
        format!("{title}:{} {function}: {}", caller.file.line(caller.span), excerpt(caller).unwrap_or_default())
    }
}

/// Returns the part of a call's line that is near the call.
fn excerpt(Caller { file, span, .. }: &Caller) -> Option<String> {
    let (text, line) = (file.text()?, file.line_span(file.line(*span))?);
    let start = line.start.max(span.start.saturating_sub(BYTES_BEFORE)) as usize;
    let end = text.len().min(line.end.min(span.start.saturating_add(BYTES_AFTER)) as usize);
    let is_cut_before = start > line.start as usize;
    let is_cut_after = end < text.len() && end < line.end as usize && !matches!(text.get(end), Some(b'\r' | b'\n'));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    Some(format!(
        "{}{}{}",
        dots(is_cut_before),
        colour::listing(text.get(start..end)?.trim_ascii()),
        dots(is_cut_after)
    ))
}

impl Session {
    pub(super) fn callers(&mut self, given: &str) -> Outcome {
        // A name needs no definition, since the calls of a missing function are worth finding too.
        let name = match given.contains('.') {
            true => full_name(&self.definitions(given)?.swap_remove(0)).to_owned(),
            false => self.function_name(given)?,
        };
        let (vm, mut code) = (&*self.program.vm(), Code::default());
        let mut files = self.scripts.all();
        files.retain(|file| !is_lua(file));
        files.sort();
        for file in &files {
            if let Err(cause) = code.add_file(vm, &self.scripts, file) {
                self.screen.notice(&Notice::new(Severity::Warning, format!("`{file}` was not searched: {cause}")));
            }
        }
        code.add_other_texts(vm, &self.scripts);
        let callers = ide::callers(&code.project, &name);
        let mut lines: Vec<_> = callers.iter().filter(|it| code.is_live(it)).map(|it| code.describe(it)).collect();
        if lines.is_empty() {
            lines.push(format!("no call of {name} was found in the {} that ran", plural(files.len(), "file")));
        }
        self.show_paged(lines)
    }
}

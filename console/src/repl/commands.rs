//! The REPL's commands, which start with a colon.

use std::time::Instant;

use tscript::{Job, Object};
use tscript_analysis::completion::{self, Completions};
use tscript_inspect::names::Scope;

use super::{Session, listings, searches};
use crate::exit::{Outcome, Stop};
use crate::notice::{Notice, plural};
use crate::options;

/// The most lines that a search prints at a time.
const PAGE_LINES: usize = 500;

struct Command {
    name: &'static str,
    /// The argument's name for the usage line, in brackets if it is optional.
    argument: &'static str,
    help: &'static str,
    run: fn(&mut Session, &str) -> Outcome,
}

#[rustfmt::skip]
const COMMANDS: [Command; 16] = [
    Command { name: "help", argument: "[name]", help: "Describe a function or a method, or search their names", run: Session::help },
    Command { name: "source", argument: "function", help: "Show a function's code, in every package that has it", run: Session::source },
    Command { name: "callers", argument: "function", help: "List the calls of a function in the scripts that have run", run: Session::callers },
    Command { name: "edit", argument: "[what]", help: "Open a function, a file or the last entry in your editor", run: Session::edit },
    Command { name: "globals", argument: "[pattern]", help: "List the globals that match, such as $Pref::*", run: Session::globals },
    Command { name: "objects", argument: "[class]", help: "List the objects of a class, or count those of each", run: Session::objects },
    Command { name: "more", argument: "", help: "Continue a long listing", run: Session::more },
    Command { name: "tree", argument: "[object]", help: "Show a group and all that is in it", run: Session::tree },
    Command { name: "inspect", argument: "object", help: "Show an object's fields, namespaces and methods", run: Session::inspect },
    Command { name: "packages", argument: "", help: "List the packages, the active ones first", run: Session::packages },
    Command { name: "events", argument: "", help: "List the pending events", run: Session::events },
    Command { name: "advance", argument: "time", help: "Let simulated time pass, such as 700ms or 5s", run: Session::advance },
    Command { name: "reload", argument: "[file]", help: "Redefine the functions of the files that have changed", run: Session::reload },
    Command { name: "disasm", argument: "function", help: "Show a function's bytecode", run: Session::disasm },
    Command { name: "time", argument: "code", help: "Run code and say how long it took", run: Session::time },
    Command { name: "quit", argument: "", help: "Leave, as Ctrl-D does", run: |_, _| Err(Stop::Status(0)) },
];

/// Returns the only command whose name starts with `name`.
fn find(name: &str) -> Option<&'static Command> {
    // `:e` meant `:events` before there was `:edit`.
    let name = if name == "e" { "events" } else { name };
    let mut found = COMMANDS.iter().filter(|command| command.name.starts_with(name));
    found.next().filter(|_| found.next().is_none())
}

impl Command {
    fn usage(&self) -> String {
        format!(":{} {}", self.name, self.argument).trim_end().to_owned()
    }

    fn summary(&self) -> String {
        format!("{:<19} {}", self.usage(), self.help)
    }
}

/// Completes a command or code.
pub(super) fn complete(scope: &Scope, entry: &str) -> Completions {
    let Some(command) = entry.trim_start().strip_prefix(':') else { return completion::complete(entry, scope) };
    let Some((name, argument)) = command.split_once(' ') else {
        let names = COMMANDS.iter().map(|command| format!(":{} ", command.name));
        return Completions::matching(entry, entry.len() - command.len() - 1, names);
    };
    let start = entry.len() - argument.trim_start().len();
    match find(name).map(|command| command.name) {
        Some("reload") => completion::complete_path(entry, start, scope),
        Some("help" | "disasm" | "source" | "callers") => complete_name(scope, entry),
        Some("edit") => {
            let (mut paths, names) = (completion::complete_path(entry, start, scope), complete_name(scope, entry));
            if names.start == paths.start && !entry[start..].contains('/') {
                paths.candidates.extend(names.candidates);
            } else if paths.candidates.is_empty() && !entry[start..].contains('/') {
                return names;
            }
            paths
        }
        Some("globals") => {
            let sigil = usize::from(!entry[start..].starts_with('$'));
            let names = scope.vm.globals().into_iter().filter_map(|name| Some(name.get(sigil..)?.to_owned()));
            Completions::matching(entry, start, names.filter(|name| !name.contains(char::is_control)))
        }
        Some("objects") => Completions::matching(entry, start, searches::class_names(scope.vm)),
        _ => completion::complete(entry, scope),
    }
}

/// Completes the name of a function that is not being called.
fn complete_name(scope: &Scope, entry: &str) -> Completions {
    let mut found = completion::complete(entry, scope);
    found.candidates.iter_mut().for_each(|name| name.truncate(name.trim_end_matches('(').len()));
    found
}

pub(super) fn usage_error<T>(message: String) -> Outcome<T> {
    Err(Stop::Usage(message))
}

impl Session {
    /// Runs a command, given without its colon. Only `:quit` ends the REPL.
    pub(super) fn command(&mut self, entry: &str) -> Outcome {
        let (name, argument) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let outcome = match (find(name), argument.trim()) {
            (None, _) => usage_error(format!("there is no command `:{}`; `:help` lists them", name.escape_debug())),
            (Some(command), given)
                if given.is_empty() != command.argument.is_empty() && !command.argument.starts_with('[') =>
            {
                usage_error(format!("the command is `{}`", command.usage()))
            }
            (Some(command), given) => (command.run)(self, given),
        };
        match outcome {
            Err(Stop::Usage(message)) => self.screen.notice(&Notice::error(message)),
            Err(Stop::Reported) => {}
            other => return other,
        }
        Ok(())
    }

    fn show(&self, lines: Vec<String>) -> Outcome {
        lines.iter().for_each(|line| self.screen.say(line));
        Ok(())
    }

    /// Shows the first page of a listing, and keeps the rest for `:more`.
    pub(super) fn show_paged(&mut self, lines: Vec<String>) -> Outcome {
        self.unlisted = lines.into_iter();
        self.more("")
    }

    /// Resolves an id, a name, a path or an expression to an object.
    pub(super) fn object(&mut self, given: &str) -> Outcome<Object> {
        let is_reference = given.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '/'));
        let reference = match is_reference {
            true => given.to_owned(),
            false => self.run(Job::eval(given.trim_end_matches(';'))).ok_or(Stop::Reported)?.to_string(),
        };
        self.program.vm().find(&reference).map_or_else(|| usage_error(format!("there is no object {reference:?}")), Ok)
    }

    /// Returns the function name that `given` refers to. `object.name` becomes `Namespace::name`; other names are
    /// unchanged.
    pub(super) fn function_name(&mut self, given: &str) -> Outcome<String> {
        let given = given.trim_end_matches(['(', ')', ';']);
        let Some((object, name)) = given.rsplit_once('.') else { return Ok(given.to_owned()) };
        let object = self.object(object)?;
        Ok(format!("{}::{name}", self.program.vm().namespaces(object).first().map_or("", String::as_str)))
    }

    fn help(&mut self, topic: &str) -> Outcome {
        if topic.is_empty() {
            let introduction = "Enter statements, or an expression to see its value. Tab completes, Ctrl-R searches\n\
                                the history, Alt-Enter adds a line, Ctrl-C stops a script, and Ctrl-D leaves.\n";
            return self.show([introduction.to_owned()].into_iter().chain(COMMANDS.map(|it| it.summary())).collect());
        }
        if let Some(command) = topic.strip_prefix(':').and_then(find) {
            return self.show(vec![command.summary()]);
        }
        let name = self.function_name(topic)?;
        match listings::help(self.program.vm(), &name) {
            lines if lines.is_empty() => usage_error(format!("no function has {name:?} in its name")),
            lines => self.show(lines),
        }
    }

    fn tree(&mut self, top: &str) -> Outcome {
        let top = if top.is_empty() { self.program.vm().root() } else { self.object(top)? };
        let lines = listings::tree(self.program.vm(), top);
        self.show(lines)
    }

    fn inspect(&mut self, object: &str) -> Outcome {
        let object = self.object(object)?;
        let lines = listings::inspection(self.program.vm(), object);
        self.show(lines)
    }

    fn packages(&mut self, _: &str) -> Outcome {
        let lines = listings::packages(self.program.vm());
        self.show(lines)
    }

    fn events(&mut self, _: &str) -> Outcome {
        let lines = listings::events(self.program.vm());
        self.show(lines)
    }

    fn advance(&mut self, time: &str) -> Outcome {
        self.advance_time(options::duration(time).or_else(|expected| usage_error(expected.to_owned()))?);
        Ok(())
    }

    fn globals(&mut self, pattern: &str) -> Outcome {
        let lines = searches::globals(self.program.vm(), pattern);
        self.show_paged(lines)
    }

    fn objects(&mut self, class: &str) -> Outcome {
        let lines = match class {
            "" => searches::object_counts(self.program.vm()),
            _ => searches::objects(self.program.vm(), class, &self.scripts)?,
        };
        self.show_paged(lines)
    }

    fn more(&mut self, _: &str) -> Outcome {
        if self.unlisted.len() == 0 {
            return usage_error("the last listing has no more lines".to_owned());
        }
        self.unlisted.by_ref().take(PAGE_LINES).for_each(|line| self.screen.say(line));
        if let left @ 1.. = self.unlisted.len() {
            self.screen.say(format!("... and {}; :more continues", plural(left, "more line")));
        }
        Ok(())
    }

    fn disasm(&mut self, function: &str) -> Outcome {
        let name = self.function_name(function)?;
        let vm = self.program.vm();
        match vm.disassemble_function(&name) {
            Some(listing) => self.show(vec![listing.trim_end().to_owned()]),
            None if vm.has_function(&name) => usage_error(format!("`{name}` is native, and has no bytecode")),
            None => usage_error(format!("there is no function {name:?}")),
        }
    }

    fn time(&mut self, code: &str) -> Outcome {
        let start = Instant::now();
        self.evaluate(code.as_bytes());
        self.show(vec![format!("took {:.2?}", start.elapsed())])
    }
}

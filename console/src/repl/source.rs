//! `:source`: finds the definitions of a function, and their code.

use std::cmp::Reverse;

use tscript::{FunctionInfo, Interpreter, Location};
use tscript_analysis::{Definition, File, Origin};

use super::commands::usage_error;
use super::listings::full_name;
use super::{Session, colour};
use crate::exit::Outcome;
use crate::notice::plural;

/// How many similar names the error for an unknown function gives.
const MAX_SUGGESTIONS: usize = 5;

/// Returns a function's definition in a file. A later definition replaces an earlier one, so the last is chosen unless
/// `line` tells them apart.
pub(super) fn definition_in<'f>(file: &'f File, function: &FunctionInfo, line: u32) -> Option<&'f Definition> {
    let package = function.package().unwrap_or_default();
    let definitions = file.summary().definitions.iter().filter(|definition| {
        definition.origin != Origin::Text
            && definition.full_name().eq_ignore_ascii_case(full_name(function))
            && definition.package.as_deref().unwrap_or_default().eq_ignore_ascii_case(package)
    });
    definitions.max_by_key(|definition| file.line(definition.name_span) == line)
}

/// Returns the code of a definition, with its indentation and the `///` comments above it.
fn code_with_comments<'f>(file: &'f File, definition: &Definition) -> Option<&'f [u8]> {
    let mut span = definition.span;
    let first_line = file.line(span);
    let line_start = file.line_span(first_line)?.start;
    if file.text()?.get(line_start as usize..span.start as usize)?.trim_ascii().is_empty() {
        let above = (1..first_line).rev().map_while(|line| file.line_span(line));
        let is_comment = |line: &_| file.slice(*line).is_some_and(|text| text.trim_ascii_start().starts_with(b"///"));
        span.start = above.take_while(is_comment).last().map_or(line_start, |line| line.start);
    }
    file.slice(span)
}

/// Returns the definitions of `name` in the namespaces, in the order of lookup. Those of inactive packages come last.
fn stack(vm: &Interpreter, namespaces: &[String], name: &str) -> Vec<FunctionInfo> {
    let packages = vm.packages();
    let rank = |function: &FunctionInfo| {
        let space = function.namespace().unwrap_or_default();
        let space = namespaces.iter().position(|known| known.eq_ignore_ascii_case(space))?;
        let layer = packages.iter().position(|package| Some(package.name()) == function.package());
        let is_inactive = layer.is_some_and(|layer| !packages[layer].is_active());
        // The script function behind a native that wraps it, such as a shim's, is kept under another name.
        let is_wrapped = !function.is_native()
            && full_name(function).rsplit("::").next().is_some_and(|own| own.eq_ignore_ascii_case(name));
        (function.name().eq_ignore_ascii_case(name) || is_wrapped)
            .then(|| (is_inactive, space, Reverse(layer), function.is_native()))
    };
    let mut ranked: Vec<_> = vm.functions().into_iter().filter_map(|found| Some((rank(&found)?, found))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    // A wrapper has the same place as the function that it wraps, and only hands the call on.
    ranked.dedup_by_key(|((_, space, layer, _), _)| (*space, *layer));
    ranked.into_iter().map(|(_, function)| function).collect()
}

fn no_function<T>(vm: &Interpreter, given: &str, name: &str) -> Outcome<T> {
    let (wanted, functions) = (name.to_lowercase(), vm.functions());
    let mut similar: Vec<_> =
        functions.iter().map(full_name).filter(|it| it.to_lowercase().contains(&wanted)).collect();
    similar.sort_by_key(|found| (!found.to_lowercase().ends_with(&wanted), found.len(), *found));
    similar.dedup();
    let mut message = format!("there is no function {given:?}");
    if !similar.is_empty() {
        message += &format!("; similar names are {}", similar[..similar.len().min(MAX_SUGGESTIONS)].join(", "));
    }
    if similar.len() > MAX_SUGGESTIONS {
        message += &format!(", and `:help {name}` lists all {}", similar.len());
    }
    usage_error(message)
}

impl Session {
    /// Returns the definitions of `name`, `Space::name` or `object.name`, starting with the one that a call runs. The
    /// list is never empty.
    pub(super) fn definitions(&mut self, given: &str) -> Outcome<Vec<FunctionInfo>> {
        let given = given.trim_end_matches(['(', ')', ';']);
        let (namespaces, name) = match (given.rsplit_once('.'), given.split_once("::")) {
            (Some((object, name)), _) => {
                let object = self.object(object)?;
                (self.program.vm().namespaces(object), name)
            }
            (None, Some((namespace, name))) => {
                let inherited = self.program.vm().function(given).and_then(|found| Some(found.namespace()?.to_owned()));
                ([namespace.to_owned()].into_iter().chain(inherited).collect(), name)
            }
            (None, None) => (vec![String::new()], given),
        };
        let vm = self.program.vm();
        match stack(vm, &namespaces, name) {
            found if found.is_empty() => no_function(vm, given, name),
            found => Ok(found),
        }
    }

    /// Returns a script function's code as it was defined, or decompiled. The error says why there is none.
    pub(super) fn code_of(&mut self, function: &FunctionInfo, location: &Location) -> Result<Vec<u8>, String> {
        let is_same = |other: &FunctionInfo| {
            (other.name(), other.namespace(), other.package())
                == (function.name(), function.namespace(), function.package())
        };
        let vm = &*self.program.vm();
        let file = match vm.function_scripts().find(|(other, _)| is_same(other)) {
            Some((_, script)) => File::new("", script),
            None if is_compiled(location) => {
                let script = self.scripts.read(vm, location.file()).and_then(|bytes| tscript::decompile(&bytes));
                File::new("", &script.map_err(|error| error.to_string())?)
            }
            None => return Err("it is not written in TorqueScript".to_owned()),
        };
        let code = definition_in(&file, function, location.line()).and_then(|found| code_with_comments(&file, found));
        code.map(<[u8]>::to_vec).ok_or_else(|| "its script has no definition of that name".to_owned())
    }

    pub(super) fn source(&mut self, given: &str) -> Outcome {
        let (definitions, packages) = (self.definitions(given)?, self.program.vm().packages());
        let mut text = Vec::new();
        for (rank, function) in definitions.iter().enumerate() {
            let package = packages.iter().find(|package| Some(package.name()) == function.package());
            let (mut heading, code) = match function.location() {
                Some(location) => self.describe_script(function, location),
                None => ("native".to_owned(), self.describe_native(function).into_bytes()),
            };
            heading.extend(package.map(|package| format!(", package {}", package.name())));
            heading += match package {
                Some(package) if !package.is_active() => " (inactive)",
                _ if rank > 0 => " (overridden)",
                _ => "",
            };
            let gap = if rank > 0 { "\n\n" } else { "" };
            text.extend(format!("{gap}// {heading}\n").bytes().chain(code));
        }
        self.show_paged(colour::listing(&text).lines().map(str::to_owned).collect())
    }

    /// Returns the heading and the code of a script function.
    fn describe_script(&mut self, function: &FunctionInfo, location: &Location) -> (String, Vec<u8>) {
        let mut heading = match self.scripts.is_hidden(self.program.vm(), location.file()) {
            true => format!("{location}, not from the file on disk"),
            false => Location::new(&self.scripts.shown(location.file()), location.line()).to_string(),
        };
        match self.code_of(function, location) {
            Ok(code) => {
                heading += if is_compiled(location) { ", decompiled" } else { "" };
                heading += if self.scripts.is_stale(location.file()) { ", before the file changed" } else { "" };
                (heading, code)
            }
            Err(cause) => (heading, format!("// The code cannot be shown: {cause}\n{}", function.signature()).into()),
        }
    }

    fn describe_native(&mut self, function: &FunctionInfo) -> String {
        let mut text = format!("/// {}\n", function.help());
        // A stand-in takes any arguments, so only the engine's table knows how many the real native takes.
        if let Some(game) = self.program.game().filter(|_| function.section().is_none()) {
            let mut natives = game.engine_api().functions().chain(game.engine_api().methods());
            let native = natives.find(|native| {
                let class = native.class().map_or(String::new(), |class| format!("{class}::"));
                (class + native.name()).eq_ignore_ascii_case(full_name(function))
            });
            text.extend(native.map(|native| {
                let count = match (native.min_args(), native.max_args()) {
                    (least, None) => format!("at least {}", plural(least, "argument")),
                    (least, Some(most)) if least == most => plural(most, "argument"),
                    (least, Some(most)) => format!("{least} to {most} arguments"),
                };
                format!("/// In the engine, it takes {count}.\n")
            }));
        }
        text + function.signature()
    }
}

pub(super) fn is_compiled(location: &Location) -> bool {
    crate::options::is_compiled(location.file().as_ref())
}

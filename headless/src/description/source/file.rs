//! Walks over the tokens of one C++ file, and keeps track of the class that they belong to.

use std::collections::{HashMap, HashSet};

use super::calls::{self, ScriptCall, Target, Variables};
use super::declarations::{self, Declaration, Form};
use super::tokens::{Code, Kind, Token, number, quoted_name, word};
use super::{Findings, FoundField};
use crate::api::Returns;
use crate::callbacks::is_event_name;
use crate::description::Fault;

/// The most tokens between `class` and its `{`.
const MAX_HEADER_TOKENS: usize = 200;

pub(super) fn scan(tokens: &[Token], findings: &mut Findings) -> Result<(), Fault> {
    let mut scanner = Scanner {
        code: Code::new(tokens),
        findings,
        depth: 0,
        bodies: Vec::new(),
        owner: None,
        variables: Variables::default(),
        results: HashMap::new(),
        called: HashSet::new(),
        named: Vec::new(),
    };
    (0..tokens.len()).try_for_each(|at| scanner.read(at).map_err(|cause| Fault::new(tokens[at].line, cause)))?;
    // A name that no call spells out reaches a call through a variable.
    for (owner, name) in scanner.named.into_iter().filter(|(_, name)| !scanner.called.contains(*name)) {
        let call = ScriptCall { target: Target::DatablockOrOwn, name: name.into(), count: None };
        scanner.findings.calls.push((owner.map(String::from), call));
    }
    Ok(())
}

struct Scanner<'c, 't> {
    code: Code<'c, 't>,
    findings: &'c mut Findings,
    /// The number of open braces.
    depth: usize,
    /// The classes whose bodies are open, each with the depth outside it.
    bodies: Vec<(&'c str, usize)>,
    /// The class of the latest method. The braces do not say where that ends, since both branches of an `#if` are read.
    owner: Option<&'c str>,
    variables: Variables<'c>,
    /// The names of the script functions that the file calls.
    called: HashSet<String>,
    /// The literals that look like the names of callbacks, each with the class whose code has it.
    named: Vec<(Option<&'c str>, &'c str)>,
    /// The result of each function that can be given to `addCommand`.
    results: HashMap<&'c str, Returns>,
}

impl<'c> Scanner<'c, '_> {
    fn read(&mut self, at: usize) -> Result<(), String> {
        let [first, rest @ ..] = &self.code.tokens[at..] else { return Ok(()) };
        match (first.kind, &*first.text, rest) {
            (Kind::Symbol, "{", _) => self.depth += 1,
            (Kind::Symbol, "}", _) => {
                self.depth = self.depth.saturating_sub(1);
                if self.bodies.pop_if(|(_, outside)| *outside >= self.depth).is_some() {
                    self.owner = self.bodies.last().map(|(class, _)| *class);
                }
            }
            (Kind::Text, name, _) if is_event_name(name) => self.named.push((self.owner, name)),
            (Kind::Word, class, [star, name, end, ..])
                if star.is("*") && ["=", ",", ")", ";"].iter().any(|own| end.is(own)) =>
            {
                self.variables.pointers.extend(name.word().map(|name| (name, class)));
            }
            (Kind::Word, "class" | "struct", _) => self.read_class(rest),
            (Kind::Word, "Parent", [next, ..]) => self.read_parent(at, next),
            (Kind::Word, name, [next, ..]) if next.is("(") => return self.read_call(at, name),
            (Kind::Word, name, [next, after @ ..]) if next.is("[") => self.read_array(name, after),
            (Kind::Word, name, [next, value, end, ..])
                if next.is("=") && [",", ";", "}"].iter().any(|own| end.is(own)) =>
            {
                if let Some(value) = number(std::slice::from_ref(value)) {
                    self.findings.add_constant(name, value);
                    self.owner
                        .into_iter()
                        .for_each(|class| self.findings.add_constant(&format!("{class}::{name}"), value));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads `Name : public Base, public Other<T> {`.
    fn read_class(&mut self, tokens: &'c [Token]) {
        let is_end = |token: &Token| ["{", ";", "(", ")"].iter().any(|end| token.is(end));
        let end = tokens.iter().take(MAX_HEADER_TOKENS).position(is_end);
        let Some(end) = end.filter(|&end| tokens[end].is("{")) else { return };
        let mut parts = tokens[..end].splitn(2, |token| token.is(":"));
        let head = parts.next().unwrap_or_default();
        // The `class` of a template's parameter is followed by `,` or `>`.
        let is_name = head.iter().all(|token| token.kind == Kind::Word || token.is("::"));
        let name = head.iter().filter_map(Token::word).rfind(|word| *word != "final");
        let Some(name) = name.filter(|_| is_name) else { return };
        let known = self.findings.bases.entry(name.into()).or_default();
        for (index, base) in parts.next().unwrap_or_default().split(|token| token.is(",")).enumerate() {
            // A first base such as `Mixin<SceneObject>` usually derives from its argument.
            let names = base.split(|token| token.is("<")).take(if index == 0 { 2 } else { 1 });
            known.extend(names.filter_map(|name| name.iter().rev().find_map(Token::word)).map(String::from));
        }
        self.bodies.push((name, self.depth));
        self.owner = Some(name);
    }

    /// Reads `typedef Base Parent;` or `using Parent = Base;`, from which the engine takes a class's parent.
    fn read_parent(&mut self, at: usize, next: &Token) {
        let base = match at.checked_sub(2).map(|start| &self.code.tokens[start..]) {
            Some([keyword, base, ..]) if keyword.is("typedef") && next.is(";") => base,
            Some([_, keyword, _, _, base, ..]) if keyword.is("using") && next.is("=") => base,
            _ => return,
        };
        if let Some(((class, _), base)) = self.bodies.last().zip(base.word()) {
            self.findings.bases.entry((*class).into()).or_default().insert(0, base.into());
        }
    }

    /// Reads what follows the `[` of `argv[0] = "name";` or `argv[4] = { "name", ... }`.
    fn read_array(&mut self, array: &'c str, tokens: &[Token]) {
        let (index, rest) = tokens.split_at(usize::from(tokens.first().is_some_and(|first| !first.is("]"))));
        let value = match rest {
            [_, equals, brace, value, ..] if equals.is("=") && brace.is("{") => value,
            [_, equals, value, ..] if equals.is("=") && number(index) == Some(0) => value,
            // Torque3D 4 writes `argv[0].setString("name")`.
            [_, dot, _, open, value, ..] if dot.is(".") && open.is("(") && number(index) == Some(0) => value,
            _ => return,
        };
        match quoted_name(std::slice::from_ref(value)) {
            Some(name) => self.variables.arrays.insert(array, name),
            None => self.variables.arrays.remove(array),
        };
    }

    /// Reads `name(`, which is a macro, a call or a definition.
    fn read_call(&mut self, at: usize, name: &'c str) -> Result<(), String> {
        let before = |distance| at.checked_sub(distance).map(|at| &self.code.tokens[at]);
        let scope = before(2).and_then(Token::word).filter(|_| before(1).is_some_and(|token| token.is("::")));
        let is_of_object = before(1).is_some_and(|token| token.is(".") || token.is("->"));
        if self.code.is_at(at + 2, "SimObject") {
            self.results.insert(name, before(1).and_then(Token::word).map_or(Returns::String, Returns::of_type));
        }
        let after = self.code.closer(at + 1).map(|end| end + 1 + usize::from(self.code.is_at(end + 1, "const")));
        if scope.is_some() && after.is_some_and(|after| self.code.is_at(after, "{") || scope == Some(name)) {
            self.owner = scope;
        } else if let Some(declaration) = Declaration::named(name).filter(|_| !is_of_object) {
            return self.read_declaration(at, declaration).map_err(|cause| format!("`{name}`: {cause}"));
        } else if (scope == Some("Con") || name == "isMethod")
            && let Some(arguments) = self.code.arguments(at + 1)
            && let Some(mut call) = calls::read(name, &arguments, &self.variables)
        {
            if is_of_object {
                call.target = Target::Unknown;
            }
            self.called.insert(call.name.clone());
            self.findings.calls.push((self.owner.map(String::from), call));
        }
        Ok(())
    }

    fn read_declaration(&mut self, at: usize, declaration: Declaration) -> Result<(), String> {
        // Released engines have broken code under an `#ifdef`. The first arguments still give a native's name.
        let first_arguments = || {
            let inside = self.code.tokens.get(at + 2..).unwrap_or_default();
            let whole = inside[..inside.len().min(MAX_HEADER_TOKENS)].split_inclusive(|token| token.is(","));
            let count = if matches!(declaration, Declaration::Native(Form::Function, _)) { 2 } else { 3 };
            whole.take(count).filter_map(|argument| Some(argument.split_last()?.1)).collect()
        };
        let arguments = self.code.arguments(at + 1).unwrap_or_else(first_arguments);
        let facts = &mut self.findings.facts;
        match declaration {
            Declaration::Native(form, style) => {
                let native = declarations::native(form, style, &arguments)?;
                if matches!(style, declarations::Style::Typed) {
                    facts.name_parameters(
                        &native.native,
                        declarations::parameter_names(form, &arguments).unwrap_or_default(),
                    );
                }
                facts.add_native(native);
                self.owner = arguments.first().and_then(|class| word(class)).filter(|_| form == Form::Method);
            }
            Declaration::Command => {
                let returns = |function: &str| self.results.get(function).copied().unwrap_or(Returns::String);
                declarations::command(&arguments, returns)
                    .transpose()?
                    .into_iter()
                    .for_each(|new| facts.add_native(new));
            }
            Declaration::Callback(form) => facts.callbacks.extend(declarations::callback(form, &arguments)),
            Declaration::Class => {
                self.findings
                    .classes
                    .extend(arguments.first().and_then(|class| class.last()?.word()).map(String::from));
            }
            Declaration::Field | Declaration::NamedField | Declaration::DeprecatedField => {
                if let Some((class, (name, type_name, elements))) =
                    self.owner.zip(declarations::field(declaration, &arguments))
                {
                    self.findings.fields.push(FoundField { class: class.into(), name, type_name, elements });
                }
            }
        }
        Ok(())
    }
}

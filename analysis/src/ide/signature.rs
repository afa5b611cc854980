//! How a function is called: its parameters, and which of them the cursor is at.

use super::catalog::NativeFunction;
use super::cursor::{Cursor, Open};
use super::occurrences::naming::{Called, Meaning};
use super::occurrences::{Form, Kind, Owner, Side, Site};
use super::resolve::Callees;
use super::{Ide, comments};
use crate::File;

/// The most functions that are shown for one call, whose object may be of any class.
pub(super) const MAX_PROTOTYPES: usize = 8;

/// The header of a function, and its documentation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prototype {
    /// `name` or `Namespace::name`
    pub name: String,
    /// Each parameter as it is shown.
    pub parameters: Vec<String>,
    /// The type of a native's result.
    pub returns: Option<String>,
    /// The comment above a script function, or a native's help.
    pub docs: String,
}

/// The functions that the call at a cursor may run.
#[derive(Debug)]
pub struct CallHelp {
    /// The functions, each without the parameters that the call fills by itself, such as `%this`.
    pub prototypes: Vec<Prototype>,
    /// The index of the argument at the cursor.
    pub argument: usize,
}

impl Prototype {
    pub(super) fn of_script(header: Site) -> Self {
        let parameters = header.enclosing().into_iter().flat_map(|scope| &scope.parameters);
        let parameters = parameters.map(|(_, span)| header.file.show(*span).into_owned()).collect();
        let start = header.enclosing().map_or(header.span, |scope| scope.span);
        Self { name: header.full_name(), parameters, returns: None, docs: comments::above(header.file, start) }
    }

    pub(super) fn of_native(native: &NativeFunction) -> Self {
        let name = native.class.iter().map(|class| format!("{class}::")).collect::<String>() + &native.name;
        Self { name, parameters: native.parameters.clone(), returns: native.returns.clone(), docs: native.help.clone() }
    }

    /// Returns the index of the parameter that takes an argument.
    pub fn parameter_for(&self, argument: usize) -> Option<usize> {
        let last = self.parameters.len().checked_sub(1)?;
        (argument <= last || self.parameters[last].contains("...")).then_some(argument.min(last))
    }
}

impl std::fmt::Display for Prototype {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))?;
        self.returns.iter().try_for_each(|returns| write!(f, " -> {returns}"))
    }
}

impl<'a> Ide<'a> {
    /// Describes the innermost call whose arguments contain an offset.
    pub fn call_help(&self, file: &'a File, offset: u32) -> Option<CallHelp> {
        let cursor = Cursor::new(file, offset)?;
        cursor.in_literal().and_then(|inner| self.help_at(&inner)).or_else(|| self.help_at(&cursor))
    }

    fn help_at(&self, cursor: &Cursor<'a>) -> Option<CallHelp> {
        let open = cursor.open_brackets();
        let mut in_statement = open.iter().rev().take_while(|open| cursor.text(open.at) != "{");
        let open = in_statement.find(|open| cursor.called(open).is_some())?;
        self.forwarded_help(cursor, open).or_else(|| {
            let call = cursor.site(open.at - 1).filter(|call| matches!(call.kind, Kind::Function | Kind::Method))?;
            self.help_for(call, cursor.called(open)?, open.commas.len())
        })
    }

    /// Describes the function that gets the later arguments of `schedule`, `commandToServer` and their kin.
    fn forwarded_help(&self, cursor: &Cursor<'a>, open: &Open) -> Option<CallHelp> {
        open.commas.iter().enumerate().find_map(|(index, comma)| {
            let (Meaning::Callee(_) | Meaning::Command(_)) = cursor.argument_meaning(open, index)? else { return None };
            let named = cursor.site(comma - 1).filter(|named| matches!(named.kind, Kind::Function | Kind::Method))?;
            // A server's command gets its client as a method gets its object.
            let gets_object = named.form == Form::Command(Side::Server) || cursor.called(open)? == Called::OnObject;
            let called = if gets_object { Called::OnObject } else { Called::Alone };
            self.help_for(named, called, open.commas.len() - index - 1)
        })
    }

    fn help_for(&self, call: Site<'a>, called: Called, argument: usize) -> Option<CallHelp> {
        let Callees { scripted, natives, .. } = self.refuelled(|| self.callees(call));
        let scripted = scripted.into_iter().map(Prototype::of_script).map(|mut prototype| {
            prototype.parameters.drain(..usize::from(called == Called::OnObject).min(prototype.parameters.len()));
            prototype
        });
        let natives = natives.into_iter().map(Prototype::of_native).map(|mut prototype| {
            if call.owner == Owner::Parent && call.kind == Kind::Method {
                prototype.parameters.insert(0, "%this".to_owned());
            }
            prototype
        });
        let mut prototypes: Vec<_> = scripted.chain(natives).take(MAX_PROTOTYPES).collect();
        prototypes.dedup();
        (!prototypes.is_empty()).then_some(CallHelp { prototypes, argument })
    }
}

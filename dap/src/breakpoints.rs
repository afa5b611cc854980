//! The editor's breakpoints, which may be set before the program is launched.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tscript::{Breakpoint, Interpreter};
use tscript_grammar::{Options, is_identifier, parse_expression};

use crate::finder::Finder;
use crate::hit_condition::HitCondition;
use crate::log_message::LogMessage;
use crate::requests::Answer;
use crate::served::Source;

/// The arguments of `setBreakpoints`.
#[derive(Deserialize)]
pub(crate) struct SetBreakpoints {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Requested>,
}

/// The arguments of `setFunctionBreakpoints`.
#[derive(Deserialize)]
pub(crate) struct SetFunctionBreakpoints {
    breakpoints: Vec<Requested>,
}

/// The arguments of `setExceptionBreakpoints`.
#[derive(Deserialize)]
pub(crate) struct SetExceptionBreakpoints {
    filters: Vec<Filter>,
}

/// A breakpoint as the editor requested it, at a line or on the function of a name.
#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
struct Requested {
    line: Option<u32>,
    name: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Filter {
    Warnings,
    Errors,
}

/// What a breakpoint does when a run reaches it.
#[derive(Default)]
pub(crate) struct Action {
    pub(crate) condition: Option<String>,
    pub(crate) hit_condition: Option<HitCondition>,
    /// The message that is printed in place of a stop.
    pub(crate) log_message: Option<LogMessage>,
}

/// One of the editor's breakpoints.
pub(crate) struct Entry {
    requested: Requested,
    /// The protocol's `Breakpoint` object, as the editor knows it.
    pub(crate) state: Json,
    /// The interpreter's breakpoints for this one. There are none if it was refused.
    triggers: Vec<Breakpoint>,
    pub(crate) action: Action,
    /// How often a run has reached the breakpoint with a true condition.
    pub(crate) hits: u64,
}

/// The breakpoints that one request replaces.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Source(Source),
    Functions,
}

#[derive(Default)]
pub(crate) struct Breakpoints {
    groups: BTreeMap<Rc<Group>, Vec<Entry>>,
    filters: Vec<Filter>,
    last_id: u64,
    /// The group and the position of the entry behind each breakpoint that the interpreter has.
    applied: Vec<(Rc<Group>, usize)>,
}

/// Returns the exception filters that the adapter offers.
pub(crate) fn filters() -> Json {
    json!([
        {"filter": "warnings", "label": "Run-time warnings", "default": false,
         "description": "An unknown function, a missing object, a wrong argument count and the like"},
        {"filter": "errors", "label": "Errors that end the program", "default": true,
         "description": "A limit that was reached, such as that of recursion"},
    ])
}

impl Requested {
    fn action(&self) -> Result<Action, String> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let condition = given(&self.condition);
        if let Some(Err(error)) = condition.as_ref().map(|code| parse_expression(code.as_bytes(), Options::default())) {
            return Err(format!("in the condition: {error}"));
        }
        let hit_condition = given(&self.hit_condition).map(|text| text.parse()).transpose();
        let log_message = given(&self.log_message).map(|text| text.parse()).transpose();
        Ok(Action {
            condition,
            hit_condition: hit_condition.map_err(|cause| format!("in the hit count: {cause}"))?,
            log_message: log_message.map_err(|cause| format!("in the log message: {cause}"))?,
        })
    }
}

impl Entry {
    /// Gives the breakpoint its triggers, or refuses it if they or its action are invalid.
    fn place(&mut self, triggers: Result<Vec<Breakpoint>, String>) {
        self.state = json!({"id": self.state["id"], "verified": true});
        match self.requested.action().and_then(|action| Ok((action, triggers?))) {
            Ok(placed) => (self.action, self.triggers) = placed,
            Err(cause) => {
                self.triggers.clear();
                self.doubt(&cause);
            }
        }
    }

    fn doubt(&mut self, cause: &str) {
        self.state["verified"] = false.into();
        self.state["message"] = cause.into();
    }

    /// Marks a breakpoint that was in doubt as verified, and returns whether it was.
    pub(crate) fn confirm(&mut self) -> bool {
        let was_in_doubt = self.state["verified"] == false;
        if was_in_doubt {
            self.state = json!({"id": self.state["id"], "verified": true, "line": self.state["line"]});
        }
        was_in_doubt
    }

    /// Returns the body of the `stopped` event for this breakpoint.
    pub(crate) fn stop_event(&self) -> Json {
        let reason = if self.requested.name.is_some() { "function breakpoint" } else { "breakpoint" };
        json!({"reason": reason, "hitBreakpointIds": [self.state["id"]]})
    }
}

/// Places the breakpoints of a source. A breakpoint on a line without code moves to the next line that has code.
fn place_in_source(entries: &mut [Entry], source: &Source, finder: &mut Finder) {
    if entries.is_empty() {
        return;
    }
    let target = finder.target(source);
    for entry in entries {
        let wanted = entry.requested.line.unwrap_or_default();
        let found = target
            .as_ref()
            .map_err(String::clone)
            .and_then(|target| Ok((target, target.line_from(wanted, finder.client)?)));
        entry.place(found.clone().map(|(target, line)| target.breakpoints(line)));
        entry.state["line"] = found.as_ref().map_or(wanted, |&(_, line)| finder.client.line(line)).into();
        if let Some(doubt) = found.ok().and_then(|(target, _)| target.doubt).filter(|_| entry.state["verified"] == true)
        {
            entry.doubt(doubt);
        }
    }
}

fn states(entries: &[Entry]) -> Json {
    json!({"breakpoints": entries.iter().map(|entry| &entry.state).collect::<Vec<_>>()})
}

impl Breakpoints {
    /// Replaces a group. An editor sends the whole group for each change, so an unchanged breakpoint keeps its hits.
    fn replace(&mut self, group: Group, requested: Vec<Requested>) -> &mut Vec<Entry> {
        let entries = self.groups.entry(group.into()).or_default();
        let mut hits = BTreeMap::new();
        for entry in entries.drain(..) {
            // An editor may ask for a breakpoint again at the line to which it has moved.
            let line = entry.state["line"].as_u64().and_then(|line| line.try_into().ok());
            hits.extend([(Requested { line, ..entry.requested.clone() }, entry.hits), (entry.requested, entry.hits)]);
        }
        for requested in requested {
            self.last_id += 1;
            let (state, hits) = (json!({"id": self.last_id}), hits.get(&requested).copied().unwrap_or(0));
            entries.push(Entry { requested, state, triggers: Vec::new(), action: Action::default(), hits });
        }
        entries
    }

    pub(crate) fn set_in_source(
        &mut self,
        SetBreakpoints { source, breakpoints }: SetBreakpoints,
        finder: &mut Finder,
    ) -> Answer {
        if breakpoints.iter().any(|breakpoint| breakpoint.line.is_none()) {
            return Err("a breakpoint needs a `line`".into());
        }
        // The path alone identifies a source, whatever reference an earlier request gave with it.
        self.groups.retain(|group, _| !matches!(&**group, Group::Source(old) if old.path.is_some() && old.path == source.path && *old != source));
        let entries = self.replace(Group::Source(source.clone()), breakpoints);
        place_in_source(entries, &source, finder);
        Ok(states(entries))
    }

    /// Places the line breakpoints again, now that the program is known, and tells the editor of those that change.
    pub(crate) fn place_again(&mut self, finder: &mut Finder) {
        for (group, entries) in &mut self.groups {
            let Group::Source(source) = &**group else { continue };
            let before: Vec<_> = entries.iter().map(|entry| entry.state.clone()).collect();
            place_in_source(entries, source, finder);
            let changed = entries.iter().zip(before).filter(|(entry, before)| entry.state != *before);
            changed.for_each(|(entry, _)| finder.client.outbox.breakpoint_changed(&entry.state));
        }
    }

    pub(crate) fn set_on_functions(&mut self, request: SetFunctionBreakpoints, vm: &Interpreter) -> Json {
        let entries = self.replace(Group::Functions, request.breakpoints);
        for entry in entries.iter_mut() {
            let name = entry.requested.name.as_deref().unwrap_or_default().trim().trim_end_matches("()").to_owned();
            let is_name = name.splitn(2, "::").all(|part| is_identifier(part.as_bytes()));
            let triggers = is_name.then(|| vec![Breakpoint::function(&name)]);
            entry.place(triggers.ok_or("expected a name such as `onAdd` or `Player::onAdd`".to_owned()));
            if entry.state["verified"] == true && vm.function(&name).is_some_and(|function| function.is_native()) {
                entry.state["message"] = "this function is native: only a script function of its name stops".into();
            }
        }
        states(entries)
    }

    pub(crate) fn set_on_filters(&mut self, request: SetExceptionBreakpoints) -> Json {
        self.filters = request.filters;
        json!({})
    }

    /// Gives the interpreter all breakpoints.
    pub(crate) fn apply(&mut self, vm: &mut Interpreter) {
        let mut all = Vec::new();
        self.applied.clear();
        for (group, entries) in &self.groups {
            for (position, entry) in entries.iter().enumerate() {
                all.extend(entry.triggers.iter().cloned());
                self.applied.resize(all.len(), (group.clone(), position));
            }
        }
        all.extend(self.filters.iter().map(|filter| match filter {
            Filter::Warnings => Breakpoint::warnings(),
            Filter::Errors => Breakpoint::errors(),
        }));
        vm.set_breakpoints(all);
    }

    /// Returns the editor's breakpoint behind the interpreter's breakpoint at `index`.
    pub(crate) fn at(&mut self, index: usize) -> Option<&mut Entry> {
        let (group, position) = self.applied.get(index)?;
        self.groups.get_mut(group)?.get_mut(*position)
    }
}

//! Builds what Lua code sees. The scripts in `scripts/` do most of that, from a table of the callbacks here.

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LuaString, MultiValue, Table, Value};
use tscript::{DeclarationKind, DiagnosticKind, ErrorKind, Feature, Interpreter, Level, Result};

use crate::calls::Lookup;
use crate::compile::Chunk;
use crate::convert::{self, name};
use crate::errors::{Reported, script_error};
use crate::objects::Variable;
use crate::pattern::{Capture, Matcher};
use crate::rewrite::LONG_STRING;
use crate::stack::{ENTRY_CHUNK, LIBRARY_CHUNK};
use crate::state::{State, Support};

const LIBRARIES: [&str; 6] = ["_G", "coroutine", "math", "string", "table", "utf8"];

const SUPPORT: &str = include_str!("scripts/support.lua");

/// The scripts that are rewritten like any other, so that their loops pay. Each may use what those before it share.
const SCRIPTS: [&str; 5] = [
    include_str!("scripts/base.lua"),
    include_str!("scripts/tables.lua"),
    include_str!("scripts/strings.lua"),
    include_str!("scripts/patterns.lua"),
    include_str!("scripts/torque.lua"),
];

/// The function through which the interpreter enters Lua. It makes no tail call, so that its frame marks the place.
const ENTER: &str = "local xpcall, handler = ...
    return function(f, ...) local succeeded, result = xpcall(f, handler, ...) return succeeded, result end";

/// The table of callbacks that the scripts receive.
struct Host<'h> {
    state: &'h State,
    table: Table,
}

impl Host<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&State, &mut Interpreter, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.table.set(name, self.state.callback(body)?).reported()
    }

    fn add_payments(&self) -> Result<()> {
        self.table.set("long_strings", &self.state.budget.long_strings).reported()?;
        self.table.set("long_length", LONG_STRING).reported()?;
        self.add("spend", |state, _, steps: f64| state.spend(steps as u64))?;
        self.add("pay_for_string", |state, _, length: usize| state.budget.pay_for_string(length))?;
        self.add("make_room_for_string", |state, vm, length: f64| {
            state.budget.pay_for_string(length as usize)?;
            state.make_room(vm, length as usize)
        })?;
        self.add("collect_garbage", |state, _, ()| state.collect_garbage())
    }

    fn add_error_handling(&self) -> Result<()> {
        let caught = self.state.handler(|state, vm, thrown: Value| {
            state.failures.is_passed_on.set(false);
            Ok((state.handle(vm, thrown, None)?.0, state.failures.check().is_err()))
        })?;
        let uncaught = self.state.handler(|state, vm, (thrown, text)| {
            let (value, error) = state.handle(vm, thrown, text)?;
            let passed_on = state.failures.uncaught.take().filter(|_| state.failures.is_passed_on.get());
            state.failures.is_passed_on.set(false);
            state.failures.uncaught.replace(Some(passed_on.unwrap_or_else(|| vm.locate(error))));
            Ok(value)
        })?;
        self.table.set("on_caught", caught).and(self.table.set("on_uncaught", uncaught)).reported()?;
        self.add("check_caught", |state, _, thrown| state.check_caught(thrown))?;
        self.add("pass_on", |state, _, ()| Ok(state.failures.is_passed_on.replace(true)))?;
        self.add("suspend", |state, _, ()| {
            state.failures.uncaught.take();
            Ok(state.suspend())
        })?;
        self.add("resume_to", |state, _, count| {
            state.stack.resume_to(count);
            Ok(())
        })
    }

    fn add_standard_library(&self) -> Result<()> {
        self.add("print", |state, vm, (is_warning, line): (bool, LuaString)| {
            state.budget.pay_for_bytes(line.as_bytes().len())?;
            vm.print(if is_warning { Level::Warning } else { Level::Info }, line.as_bytes());
            Ok(())
        })?;
        self.add("require_eval", |_, vm, ()| vm.require_feature(Feature::Eval))?;
        self.add("load", load)?;
        self.add("search", search)?;
        self.add("search_plain", |state, _, (subject, wanted, start): (LuaString, LuaString, usize)| {
            let (subject, wanted) = (subject.as_bytes(), wanted.as_bytes());
            let rest = subject.get(start.saturating_sub(1)..).unwrap_or_default();
            let found = memchr::memmem::find(rest, &wanted);
            state.budget.pay_for_bytes(found.unwrap_or(rest.len()) + wanted.len())?;
            Ok(found.map(|at| start + at))
        })
    }

    fn add_functions(&self) -> Result<()> {
        self.add("function_caller", |state, _, name| state.caller(Lookup::Function, name))?;
        self.add("method_caller", |state, _, name| state.caller(Lookup::Method, name))?;
        self.add("parent_caller", |state, _, name| state.caller(Lookup::Parent, name))?;
        self.add("define", |state, vm, (key, function)| state.define(vm, &name(state, &key)?, function))?;
        self.add("swap_package", |state, _, package: Option<LuaString>| {
            let package = package.map(|package| name(state, &package)).transpose()?;
            Ok(state.entries.borrow_mut().last_mut().and_then(|entry| std::mem::replace(&mut entry.package, package)))
        })?;
        self.add("has_namespace", |state, vm, key| Ok(vm.has_namespace(&name(state, &key)?)))
    }

    fn add_objects(&self) -> Result<()> {
        self.add("new", |state, vm, arguments| state.declare(vm, DeclarationKind::New, arguments))?;
        self.add("singleton", |state, vm, arguments| state.declare(vm, DeclarationKind::Singleton, arguments))?;
        self.add("datablock", |state, vm, arguments| state.declare(vm, DeclarationKind::Datablock, arguments))?;
        self.add("find", |state, vm, reference| Ok(state.find(vm, &reference)?.map(|object| object.id())))?;
        self.add("is_true", |state, vm, value| convert::is_true(state, vm, &value))?;
        self.add("name_of", |state, vm, reference| {
            let name = vm.name(state.object(vm, &reference, || "to define a method for".into())?);
            name.ok_or_else(|| script_error("a method can be defined only for an object that has a name"))
        })?;
        self.add("members", |state, vm, reference| {
            let set = state.object(vm, &reference, || "to list the members of".into())?;
            let members = vm.members(set);
            if members.is_empty() && !vm.is_a(set, "SimSet") {
                return Err(script_error(format!("object {set} is not a set")));
            }
            state.budget.meter.spend(members.len() as u64)?;
            state.lua.create_sequence_from(members.iter().map(|member| member.id())).reported()
        })?;
        self.add("get_global", |state, vm, key| state.read(vm, &Variable::new(None, name(state, &key)?)))?;
        self.add("set_global", |state, vm, (key, value)| {
            state.write(vm, &Variable::new(None, name(state, &key)?), &value)
        })?;
        self.add("get_field", get_field)?;
        self.add("set_field", |state, vm, (reference, key, value)| {
            let field = field_name(state, &key)?;
            let object = state.object(vm, &reference, || format!("to set `{field}` on"))?;
            state.write(vm, &Variable::new(Some(object), field), &value)
        })
    }
}

fn field_name(state: &State, key: &Value) -> Result<String> {
    let refusal =
        || script_error(format!("attempt to index an object or a number with a key of type {}", key.type_name()));
    name(state, key.as_string().ok_or_else(refusal)?)
}

fn get_field(state: &State, vm: &mut Interpreter, (reference, key): (Value, Value)) -> Result<Value> {
    let field = field_name(state, &key)?;
    match state.object(vm, &reference, || format!("to read `{field}` from")) {
        Ok(object) => state.read(vm, &Variable::new(Some(object), field)),
        // In plain Lua, any field of a string is nil.
        Err(error) if reference.is_string() && error.kind() == ErrorKind::Script => {
            vm.warn(DiagnosticKind::MissingObject, "", error.diagnostic().message());
            Ok(Value::Nil)
        }
        Err(error) => Err(error),
    }
}

/// Compiles text for `load`, and returns its function, or else the message of its syntax error.
fn load(
    state: &State,
    vm: &mut Interpreter,
    (source, name, environment): (LuaString, LuaString, Option<Table>),
) -> Result<(Option<Function>, Option<String>)> {
    let name: String = convert::name(state, &name)?.chars().filter(|&letter| letter != '\0').take(50).collect();
    let (name, source) = (format!("={}", name.trim_start_matches(['=', '@', '['])), source.as_bytes());
    let chunk = Chunk { environment, ..Chunk::new(&name, &source) };
    match state.compile(vm, &chunk, &state.lua.create_table().reported()?) {
        Err(error) if error.kind() == ErrorKind::Syntax => Ok((None, Some(error.to_string()))),
        compiled => Ok((Some(compiled?), None)),
    }
}

/// Returns what `string.find` does. A match that ends at the position `refused_end` is skipped.
fn search(
    state: &State,
    vm: &mut Interpreter,
    (subject, pattern, start, refused_end): (LuaString, LuaString, usize, Option<usize>),
) -> Result<MultiValue> {
    let (subject, pattern) = (subject.as_bytes(), pattern.as_bytes());
    let matcher = Matcher::new(&subject, &pattern, &state.budget.meter);
    let Some((range, captures)) = matcher.find(start.saturating_sub(1).min(subject.len()), refused_end)? else {
        return Ok(MultiValue::from_vec(vec![Value::Nil]));
    };
    let position = |offset: usize| Ok(Value::Integer(offset as i64));
    let captures = captures.into_iter().map(|capture| match capture {
        Capture::Text(range) => state.string(vm, &subject[range]),
        Capture::Position(offset) => position(offset + 1),
        Capture::Open(_) => Err(script_error("unfinished capture")),
    });
    [position(range.start + 1), position(range.end)].into_iter().chain(captures).collect()
}

impl State {
    pub(crate) fn install_library(&self, vm: &mut Interpreter) -> Result<()> {
        let host = Host { state: self, table: self.lua.create_table().reported()? };
        host.add_payments()?;
        host.add_error_handling()?;
        host.add_standard_library()?;
        host.add_functions()?;
        host.add_objects()?;
        let support = self.start_support(&host.table).reported()?;
        self.support.get_or_init(|| support);
        for script in SCRIPTS {
            let function = self.compile_library(&Chunk::new(LIBRARY_CHUNK, script.as_bytes()))?;
            self.enter(vm, &function, |_| Ok(MultiValue::from_vec(vec![Value::Table(host.table.clone())])))?;
        }
        self.lua.set_type_metatable::<mlua::Number>(host.table.get("number_metatable").reported()?);
        self.list_library_names().reported()
    }

    fn start_support(&self, host: &Table) -> mlua::Result<Support> {
        // Errors search the loaded modules for the names of functions. No script can make these copies large.
        let copy = |name| self.lua.create_table_from(self.library(name)?);
        let copies = LIBRARIES.into_iter().map(|name| Ok((name, copy(name)?))).collect::<mlua::Result<Vec<_>>>()?;
        self.lua.set_named_registry_value("_LOADED", self.lua.create_table_from(copies)?)?;
        for raiser in ["error", "assert"] {
            self.stack.titles.raw_set(self.lua.globals().get::<Function>(raiser)?, raiser)?;
        }
        let upvalues: MultiValue = self.lua.load(SUPPORT).set_name(LIBRARY_CHUNK).call(host)?;
        let (xpcall, handler) = (self.lua.globals().get::<Function>("xpcall")?, host.get::<Function>("handler")?);
        let enter = self.lua.load(ENTER).set_name(ENTRY_CHUNK).call((xpcall, handler))?;
        Ok(Support { enter, upvalues: upvalues.into_vec() })
    }

    /// Returns the functions of one of Lua's libraries, by name.
    fn library(&self, name: &str) -> mlua::Result<Vec<(String, Function)>> {
        let members = self.lua.globals().get::<Table>(name)?.pairs().collect::<mlua::Result<Vec<(String, Value)>>>()?;
        Ok(members.into_iter().filter_map(|(name, value)| Some((name, value.as_function()?.clone()))).collect())
    }

    fn list_library_names(&self) -> mlua::Result<()> {
        for library in LIBRARIES {
            let in_lua = self.library(library)?.into_iter().filter(|(_, function)| function.info().what != "C");
            self.library_names.borrow_mut().extend(in_lua.map(|(name, _)| name));
        }
        Ok(())
    }
}

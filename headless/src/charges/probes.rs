//! The table of probes: each operator, built-in and model, with each shape of arguments.

use std::sync::LazyLock;

use tscript::{Engine, Interpreter};
use tscript_engines::{Dimensions, Rules};

use super::world::Kind;
use crate::EngineApi;
use crate::emulator::part::PARTS;

/// A statement to measure.
pub(super) struct Probe {
    pub(super) code: String,
    /// The class of the object `%this`, if the statement needs one.
    pub(super) class: Option<String>,
}

/// The arguments that are tried in every position at once. `fixture.cs` says what each holds.
const ARGUMENTS: &[&str] =
    &["$words", "$word", "$digits", "$path", "2000000000", "$last", "BigSet", "Deepest", "e", "m1", "\"*\"", "%this"];

/// The mixed arguments that are tried as well. The last of each list fills the remaining positions.
const MIXES: &[&[&str]] = &[
    &["$words", "2000000000"],
    &["$words", "$last"],
    &["$words", "\" \"", "$last"],
    &["$word", "a", "$word"],
    &["$pattern", "$word"],
    &["e", "$word"],
    &["e", "m1", "$word"],
    &["m1", "e", "$word"],
    &["0", "0", "$word"],
    &["\"*\"", "\"out.cs\"", "1"],
    &["\"dir/big.txt\"", "\"dir/copy.txt\"", "0"],
];

/// The arguments with which a call is repeated, to find the small leaks that one call would hide.
const REPEATED: &[&[&str]] = &[&["\"k\" @ %i @ x"], &["m @ %i", "e", "\"k\" @ %i @ x"], &["e", "m @ %i"]];

const BINARY_OPERATORS: &str = "* / % + - << >> @ SPC TAB NL $= !$= < <= > >= == != & ^ | && ||";

/// Every other construct that does something with a value. `%a` is the operand, and `%this` is a large set.
const CONSTRUCTS: &[&str] = &[
    "%x = -%a + !%a + ~%a;",
    "%x = %a ? 1 : 2;",
    "if (%a) %x = 1;",
    "%a++;",
    "%a |= %a;",
    "$x = %a; $x += %a;",
    "$x = %a; $x = $x @ %a;",
    "%this.x = %a; %this.x *= %a;",
    "%x = same(%a) + 1;",
    "switch (%a) { case 1: %x = 1; }",
    "switch$ (%a) { case $word: %x = 1; }",
    "$kept = %a.x;",
    "$kept = %a.z;",
    "%a.y = %a; $kept = %a;",
    "%x = %a.field;",
    "%a.field = 1;",
    "%a.method();",
    "%a.getId();",
    "%x = $array[%a];",
    "$array[%a, %a] = 1;",
    "%array[%a] = 1;",
    "%x = %this.array[%a];",
    "%this.array[%a] = 1;",
    "%this.name[%a] = %a;",
    "%this.class = %a;",
    "%this.internalName = %a;",
    "%this.parentGroup = %a;",
    "%x = %this->(%a);",
    "%x = %this-->(%a);",
    "%x = %this-->twin + %a-->twin + %a->twin;",
    "foreach (%x in %a) {}",
    "foreach$ (%x in %a) $kept = %x;",
    "new ScriptObject(%a);",
    "new (%a)();",
    "new GuiControl(%a) { internalName = %a; };",
    "new ScriptObject() { class = %a; superClass = %a; field[%a] = %a; };",
    "new SimSet(Copy @ $count++ : Target);",
    "singleton ScriptObject(%a);",
    "%x = 'tag'; missing(%a);",
    "Leaf::missing(%a); Leaf::inherited(%a);",
    "overridden(%a);",
    "for (%i = 0; %i < 100; %i++) manyLocals(%a);",
    r#"eval("schedule(1000, 0, f); /*" @ %a @ "*/");"#,
    r#"eval("function f" @ $count++ @ "() { return \"" @ $word @ "\"; }");"#,
];

/// The natives that have no model. They share their code, so these stand for all.
const STAND_INS: &[&str] = &["GuiControl::setThing", "GuiControl::getThing", "unknownNative"];

/// Returns the probes, grouped by the kind of world that they need.
pub(super) fn all(engine: Engine) -> Vec<(Kind, Vec<Probe>)> {
    let vm = Interpreter::builder().engine(engine).build();
    let functions = vm.functions();
    let built_ins = functions.iter().flat_map(|function| {
        let count = function.max_args().unwrap_or(function.min_args() + 2);
        match function.namespace() {
            Some(space) if !vm.has_class(space) => calls(None, &format!("{space}::{}", function.name()), count),
            class => calls(class, function.name(), count),
        }
    });
    let dimensions = Rules::of(engine).game.dimensions;
    let models = models(|own| own.is_none_or(|own| own == dimensions)).chain(STAND_INS.iter().copied());
    vec![
        (Kind::Baseline, operators().chain(by_class(built_ins)).collect()),
        (Kind::Threaded, operators().collect()),
        (Kind::Headless, operators().chain(by_class(models.flat_map(native_calls))).collect()),
    ]
}

/// Returns the probes of the models that only the two-dimensional engines have.
pub(super) fn two_dimensional() -> Vec<(Kind, Vec<Probe>)> {
    vec![(Kind::Headless, by_class(models(|own| own == Some(Dimensions::Two)).flat_map(native_calls)))]
}

/// Returns the names of the models of the parts whose dimensions are wanted.
fn models(is_wanted: impl Fn(Option<Dimensions>) -> bool) -> impl Iterator<Item = &'static str> {
    let parts = PARTS.iter().map(|(part, _)| part).filter(move |part| is_wanted(part.dimensions));
    parts.flat_map(|part| part.models.iter().chain(part.unlisted)).copied().flatten().map(|(name, _)| *name)
}

fn native_calls(name: &str) -> Vec<Probe> {
    static APIS: LazyLock<Vec<EngineApi>> = LazyLock::new(|| Engine::all().map(EngineApi::of_engine).collect());
    let method = name.split_once("::").filter(|(space, _)| *space != "Test");
    let (class, name) = method.map_or((None, name), |(class, name)| (Some(class), name));
    let declared = APIS.iter().filter_map(|api| class.map_or(api.function(name), |class| api.method(class, name)));
    if declared.map(|native| native.max_args() != Some(0)).max() != Some(false) {
        return calls(class, name, 3);
    }
    // No engine gives this native an argument, so one shape stands for all. Each of the others would have to build
    // the large target of a `clear` or a `delete` again.
    calls(class, name, 0).into_iter().chain(calls(class, name, 3).into_iter().take(1)).collect()
}

/// Groups probes by their class, so that its large object is seldom built.
fn by_class(probes: impl Iterator<Item = Probe>) -> Vec<Probe> {
    let mut probes: Vec<_> = probes.collect();
    probes.sort_by(|a, b| a.class.cmp(&b.class));
    probes
}

fn calls(class: Option<&str>, name: &str, count: usize) -> Vec<Probe> {
    let call = |shape: &[&str]| {
        let arguments: Vec<_> = (0..count).map(|at| shape[at.min(shape.len() - 1)]).collect();
        format!("$kept = {}{name}({});", if class.is_some() { "%this." } else { "" }, arguments.join(", "))
    };
    let once = ARGUMENTS.iter().map(std::slice::from_ref).chain(MIXES.iter().copied()).map(call);
    let repeated = REPEATED.iter().map(|shape| format!("for (%i = 0; %i < 100; %i++) {}", call(shape)));
    let codes: indexmap::IndexSet<_> = once.chain(repeated).collect();
    codes.into_iter().map(|code| Probe { code, class: class.map(Into::into) }).collect()
}

fn operators() -> impl Iterator<Item = Probe> {
    let binary = BINARY_OPERATORS.split(' ').map(|operator| format!("$kept = %a {operator} %a;"));
    let statements = binary.chain(CONSTRUCTS.iter().map(|&construct| construct.to_owned()));
    statements.flat_map(|statement| {
        let code = move |argument| format!("%a = {argument}; {statement}");
        ARGUMENTS.iter().map(code).map(|code| Probe { code, class: Some("SimSet".into()) })
    })
}

//! Describes tscript's library and the engines' natives to the linter.

use std::collections::HashSet;

use tscript::{Engine, Interpreter};
use tscript_analysis::{Natives, Provider, Signature};
use tscript_headless::{EngineApi, EngineDescription, Native};
use tscript_inspect::library;

/// The natives that engines have only on some platforms or in some builds, and that their tables therefore lack.
const OPTIONAL_NATIVES: &str = include_str!("optional_natives.txt");
/// The natives of the engines that have no table of their own, as far as they differ from the table that they use.
const ENGINE_NATIVES: &str = include_str!("engine_natives.tsv");

/// Returns everything that a script can call in any of the engines, with the descriptions of the game's own engine.
pub(super) fn callable_in(apis: &[(Engine, EngineApi)], descriptions: &[EngineDescription]) -> Natives {
    let mut natives = Natives::default();
    let described = || descriptions.iter().flat_map(EngineDescription::counted_natives).map(signature);
    let key = |native: &Signature| (native.namespace.map(str::to_ascii_lowercase), native.name.to_ascii_lowercase());
    let replaced: HashSet<_> = described().map(|native| key(&native)).collect();
    for (engine, api) in apis {
        add_engine(&mut natives, api);
        api.class_names().for_each(|class| natives.add_class(class));
        for signature in extra_natives(*engine).filter(|native| !replaced.contains(&key(native))) {
            natives.add(Provider::Engine, signature);
            signature.namespace.into_iter().for_each(|class| natives.add_class(class));
        }
        library::add_to_natives(&Interpreter::builder().engine(*engine).build(), &mut natives);
    }
    described().for_each(|native| natives.add(Provider::OwnEngine, native));
    OPTIONAL_NATIVES.split_whitespace().for_each(|name| natives.add_optional(name));
    natives
}

/// Returns the natives of the real engine, without tscript's library.
pub(super) fn of_engine(engine: Engine) -> Natives {
    let mut natives = Natives::default();
    add_engine(&mut natives, &EngineApi::of_engine(engine));
    natives
}

fn add_engine(natives: &mut Natives, api: &EngineApi) {
    api.functions().chain(api.methods()).for_each(|native| natives.add(Provider::Engine, signature(native)));
}

fn extra_natives(engine: Engine) -> impl Iterator<Item = Signature<'static>> {
    let rows = ENGINE_NATIVES.lines().filter_map(move |row| row.strip_prefix(engine.name())?.strip_prefix('\t'));
    rows.filter_map(|row| {
        let mut columns = row.split('\t');
        let (namespace, name) = (Some(columns.next()?).filter(|class| !class.is_empty()), columns.next()?);
        Some(Signature {
            namespace,
            name,
            min_args: columns.next()?.parse().ok()?,
            max_args: columns.next()?.parse().ok(),
        })
    })
}

fn signature(native: &Native) -> Signature<'_> {
    let (namespace, name) = match native.name().split_once("::") {
        Some((class, name)) => (Some(class), name),
        None => (native.class(), native.name()),
    };
    Signature { namespace, name, min_args: native.min_args(), max_args: native.max_args() }
}

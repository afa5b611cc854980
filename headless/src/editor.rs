//! Describes an engine to the language server. This module is internal to `tscript`, and may change in any release.

use tscript::Engine;
use tscript_analysis::Project;
use tscript_analysis::ide::{Callback, Catalog, NativeField, NativeFunction};
use tscript_engines::Rules;

use crate::api::{ROOT_CLASS, Returns};
use crate::callbacks::{EngineCallback, Receiver};
use crate::emulator::rows_of;
use crate::{EngineApi, EngineDescription, Native};

/// The most optional parameters that are listed one by one.
const MAX_OPTIONAL: usize = 8;

/// Returns the engine that a project's scripts suggest.
pub fn engine_of(project: &Project) -> Engine {
    crate::detect_engine::of_scripts(project)
}

/// Adds the natives, callbacks, objects and globals of an engine to a catalog.
pub fn describe(engine: Engine, descriptions: &[EngineDescription], scripts: &Project, catalog: &mut Catalog) {
    let api = EngineApi::with_related_engines(engine).with_descriptions(descriptions, scripts);
    for class in api.classes.values() {
        catalog.add_class(&class.name, class.parent.as_deref());
        for field in class.fields.iter().filter(|field| field.type_name != "deprecated") {
            catalog.add_field(NativeField {
                class: class.name.to_string(),
                name: field.name.to_string(),
                type_name: field.type_name.to_string(),
                default: field.is_recorded.then(|| field.default.clone()),
            });
        }
    }
    for native in api.functions().chain(api.methods()) {
        let names = descriptions.iter().find_map(|own| own.facts.parameters_of(native));
        catalog.add_function(function(native, names.unwrap_or_default()));
    }
    let rows = |table| rows_of(Rules::of(engine), table);
    let stock = rows(include_str!("../data/callbacks.tsv")).map(|row| EngineCallback::of_row(row[1], row[2], row[3]));
    let described = descriptions.iter().flat_map(|own| own.facts.callbacks.iter().cloned());
    described.chain(stock).for_each(|own| catalog.add_callback(callback(own)));
    rows(include_str!("../data/objects.tsv")).for_each(|row| catalog.add_object(row[2], row[1]));
    rows(include_str!("../data/globals.tsv")).for_each(|row| catalog.add_global(row[1]));
}

/// The tables have only the number of a native's arguments. Their `names` come from a description.
fn function(native: &Native, names: &[Option<String>]) -> NativeFunction {
    let (class, name) = native.name().split_once("::").map_or((native.class(), native.name()), |(a, b)| (Some(a), b));
    let (min, max) = (native.min_args.min(EngineCallback::MAX_ARGUMENTS), native.max_args);
    let listed = max.filter(|max| *max <= min + MAX_OPTIONAL);
    let parameter = |number: usize| {
        let name = names.get(number - 1).cloned().flatten().unwrap_or_else(|| format!("arg{number}"));
        if number <= min { name } else { format!("[{name}]") }
    };
    let parameters = (1..=listed.unwrap_or(min)).map(parameter).chain(listed.is_none().then(|| "...".to_owned()));
    let returns = (native.returns != Returns::Void).then(|| format!("{:?}", native.returns).to_ascii_lowercase());
    let (class, name) = (class.map(str::to_owned), name.to_owned());
    NativeFunction { class, name, parameters: parameters.collect(), returns, help: String::new() }
}

fn callback(EngineCallback { receiver, name, arguments }: EngineCallback) -> Callback {
    let class = match receiver {
        Receiver::None => None,
        Receiver::Class(class) => Some(class),
        Receiver::Unknown => Some(ROOT_CLASS.to_owned()),
    };
    let arguments =
        arguments.into_iter().flatten().zip(1..).map(|(name, at)| name.unwrap_or_else(|| format!("arg{at}")));
    Callback { class, name, arguments: arguments.collect() }
}

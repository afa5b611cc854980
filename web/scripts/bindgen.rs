//! Runs wasm-bindgen as `bindgen MODULE NAME FOLDER`. Its command would have to be installed in the very version that
//! `Cargo.lock` names, whereas Cargo keeps this library in step.

use std::error::Error;

use walrus::{FunctionInfo, Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;

/// A function that is called from this many places goes to the front, where its index is short.
const MANY_USES: u64 = 40;

/// Puts the copies of each generic function together. The default order is by size, which compresses a tenth worse.
fn order_for_compression(module: &Module, functions: &mut [FunctionInfo]) {
    functions.sort_by_cached_key(|function| {
        let name = module.funcs.get(function.id()).name.as_deref().unwrap_or_default();
        let without_hash = name.rsplit_once("::h").map_or(name, |(path, _)| path);
        (function.uses() < MANY_USES, without_hash, function.id())
    });
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, name, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE NAME FOLDER".into());
    };
    let mut config = ModuleConfig::new();
    config.generate_name_section(false).generate_producers_section(false).function_order(order_for_compression);
    let mut bindgen = Bindgen::new();
    bindgen.input_module(name, config.parse_file(path)?).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}

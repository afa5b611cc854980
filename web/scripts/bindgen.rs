//! Runs wasm-bindgen as `bindgen MODULE NAME FOLDER`. Its command would have to be installed in the very version that
//! `Cargo.lock` names, whereas Cargo keeps this library in step.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, name, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen MODULE NAME FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}

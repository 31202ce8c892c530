//! Writes the JavaScript bindings of a compiled module: `evenhand-bindgen INPUT FOLDER NAME`.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, folder, name] = arguments.as_slice() else {
        return Err("usage: evenhand-bindgen INPUT FOLDER NAME".into());
    };
    let mut module = std::fs::read(input)?;
    if name == "core" {
        disable_multiple_results(&mut module);
    }
    Bindgen::new()
        .input_bytes(name, module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}

/// Node 20 compiles a wrapper for each kind of export with several results, before any is called. The core has so many
/// that this takes half as long as validating it. wasm-bindgen returns them through memory instead, if the list of
/// target features at the module's end has that one disabled.
fn disable_multiple_results(module: &mut [u8]) {
    const ENABLED: &[u8] = b"+\x0amultivalue";
    if let Some(at) = module.windows(ENABLED.len()).rposition(|bytes| bytes == ENABLED) {
        module[at] = b'-';
    }
}

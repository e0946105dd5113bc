//! Writes the JavaScript that binds the editor's wasm: `bindgen WASM FOLDER`.
//!
//! It is the one thing that we need of `wasm-bindgen-cli`, which takes several times as long to build.

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [wasm, folder] = &arguments[..] else { bail!("usage: bindgen WASM FOLDER") };
    Bindgen::new()
        .input_path(wasm)
        .out_name("editor")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}

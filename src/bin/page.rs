//! The page's wasm module, which `www/scripts/boot.js` starts.

use wasm_bindgen::prelude::wasm_bindgen;

/// `benchmark` is the text of `benchmark.json`, and `ask` sends a request to the worker.
///
/// # Errors
/// If `benchmark.json` cannot be read.
#[wasm_bindgen]
pub fn start(benchmark: &str, ask: js_sys::Function) -> Result<(), wasm_bindgen::JsError> {
    Ok(scry_eval::web::start(benchmark, ask)?)
}

fn main() {}

//! The site's wasm module. The page and its worker each run an instance, so that what they share is downloaded once.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

/// Starts the page. `benchmark` is the text of `benchmark.json`, and `ask` sends a request to the worker.
///
/// # Errors
/// If `benchmark.json` cannot be read.
#[wasm_bindgen]
pub fn start(benchmark: &str, ask: Function) -> Result<(), JsError> {
    Ok(scry_eval::web::start(benchmark, ask)?)
}

/// In the worker, answers one request.
#[wasm_bindgen]
pub async fn answer(request: String, blobs: Array, on_progress: Function) -> Array {
    scry_eval::web::answer(&request, &blobs, on_progress).await
}

/// In the worker, says why it trapped.
#[wasm_bindgen(js_name = causeOfTrap)]
#[must_use]
pub fn cause_of_trap() -> String {
    scry_eval::web::cause_of_trap()
}

/// This module, compiled, for the page to hand to its worker.
#[wasm_bindgen]
#[must_use]
pub fn compiled() -> JsValue {
    wasm_bindgen::module()
}

fn main() {}

//! The site's wasm module. The page and its worker each run an instance, so that what they share is downloaded once.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;

/// Starts the page. `benchmark` is the text of `benchmark.json`, `engine` carries requests to the worker, and `site`
/// saves the page as one file.
///
/// # Errors
/// If `benchmark.json` cannot be read.
#[wasm_bindgen]
pub fn start(benchmark: &str, engine: JsValue, site: JsValue) -> Result<(), JsError> {
    Ok(scry_eval::web::start(benchmark, engine, site)?)
}

/// In the worker, answers one request.
#[wasm_bindgen]
pub fn answer(ticket: u32, request: &[u8], blobs: &Array, demo_url: String, on_progress: Function) -> Promise {
    scry_eval::web::answer(ticket, request, blobs, demo_url, on_progress)
}

/// In the worker, stops a request or frees what it made.
#[wasm_bindgen]
pub fn release(ticket: u32) {
    scry_eval::web::release(ticket);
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

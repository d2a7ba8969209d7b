//! The worker's wasm module, which `www/scripts/worker-boot.js` calls.

use js_sys::{Array, Function};
use wasm_bindgen::prelude::wasm_bindgen;

/// Answers one request with `[json, blob]`.
#[wasm_bindgen]
pub async fn answer(request: String, blobs: Array, on_progress: Function) -> Array {
    scry_eval::web::answer(&request, &blobs, on_progress).await
}

fn main() {}

//! Turns a panic into an error. Wasm cannot unwind, and the parquet crate panics on some damaged files.
//! Left alone, the trap would end a Node process, and leave a browser's promise pending for ever.

use std::future::poll_fn;
use std::task::Poll;

use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::dataset::take_damaged_shard;
use crate::error::{Error, Result};

#[wasm_bindgen]
extern "C" {
    /// Calls back through JavaScript, which can catch a trap.
    #[wasm_bindgen(catch, js_namespace = Reflect)]
    fn apply(step: &mut dyn FnMut(), this: &JsValue, arguments: &Array) -> Result<(), JsValue>;
}

pub async fn caught<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut work = Box::pin(work);
    let finished = poll_fn(|context| {
        let mut polled = Poll::Pending;
        match apply(&mut || polled = work.as_mut().poll(context), &JsValue::NULL, &Array::new()) {
            Ok(()) => polled.map(Some),
            Err(_) => Poll::Ready(None),
        }
    });
    finished.await.unwrap_or_else(|| {
        // It stopped halfway through a step, so some of what it holds may be freed already.
        std::mem::forget(work);
        Err(take_damaged_shard().unwrap_or_else(Error::own_fault))
    })
}

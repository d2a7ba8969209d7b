//! The page's end of the worker. `www/scripts/engine.js` carries the messages.

use js_sys::{Array, Function, Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::error::{Error, Kind, Result};
use crate::web::messages::Request;

pub struct Engine(pub Function);

pub struct Reply {
    encoded: Vec<u8>,
    pub blob: Option<Blob>,
}

impl Reply {
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&self.encoded)
    }
}

impl Engine {
    pub async fn ask(&self, request: &Request) -> Result<Reply> {
        self.ask_with(request, &[], Box::new(drop)).await
    }

    pub async fn ask_with(
        &self,
        request: &Request,
        files: &[(String, Blob)],
        on_progress: Box<dyn Fn(String)>,
    ) -> Result<Reply> {
        let stopped = |_| Error::new(Kind::Limit, "the scorer stopped before it finished");
        let on_progress = Closure::wrap(on_progress);
        let (json, blobs) = (
            serde_json::to_string_pretty(request).unwrap_or_default(),
            files.iter().map(|(_, blob)| blob).collect::<Array>(),
        );
        let promise = self.0.call3(&JsValue::NULL, &json.into(), &blobs, on_progress.as_ref()).map_err(stopped)?;
        let reply: Array = JsFuture::from(promise.unchecked_into::<Promise>()).await.map_err(stopped)?.unchecked_into();
        let encoded = reply.get(0).unchecked_into::<Uint8Array>().to_vec();
        if reply.get(2).is_truthy() {
            return Err(decode(&encoded)?);
        }
        Ok(Reply { encoded, blob: reply.get(1).dyn_into().ok() })
    }
}

fn decode<T: DeserializeOwned>(encoded: &[u8]) -> Result<T> {
    postcard::from_bytes(encoded).map_err(|_| Error::input("the page did not understand the worker"))
}

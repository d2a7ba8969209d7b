//! The page's end of the worker. `www/scripts/engine.js` carries the messages.

use js_sys::{Array, Function, Promise};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::error::{Error, Kind, Result};
use crate::web::messages::Request;

pub struct Engine(pub Function);

pub struct Reply {
    json: String,
    pub blob: Option<Blob>,
}

impl Reply {
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.json)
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
        match reply.get(2).as_string() {
            Some(error) => Err(parse(&error)?),
            None => {
                Ok(Reply { json: reply.get(0).as_string().unwrap_or_default(), blob: reply.get(1).dyn_into().ok() })
            }
        }
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::input(format!("the page did not understand the worker: {error}")))
}

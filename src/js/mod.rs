//! The wasm side of the npm package. `package/` holds the rest, and `scripts/package.sh` joins them.

mod options;
mod trap;

use js_sys::{Array, ArrayBuffer, JSON};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::api::{self, Options};
use crate::dataset::{HUGGING_FACE, Source};
use crate::error::{Error, Result};
use crate::fetch::{Fetch, read_run_files};
use crate::run::run_name;
use crate::text::quoted;

/// Scores one run, or compares two.
#[wasm_bindgen]
pub async fn evaluate(dataset: JsValue, runs: Vec<JsValue>, options: JsValue) -> Result<JsValue, JsValue> {
    let report = trap::caught(report(&dataset, &runs, &options)).await.map_err(JsError::from)?;
    // By way of the command's own text, so the two cannot differ, even for a tag named `__proto__`.
    JSON::parse(&report.to_json())
}

async fn report(dataset: &JsValue, runs: &[JsValue], options: &JsValue) -> Result<api::Report> {
    let options = named_after_files(options::read(options)?, runs);
    let mut transport = Fetch::default();
    let source = source(dataset, &mut transport)?;
    let mut files = Vec::new();
    for (name, run) in options.names(runs.len()).into_iter().zip(runs) {
        let blob = blob(run).ok_or_else(|| expected("a run", "bytes, a Blob, a File or the file's text", run))?;
        files.extend(read_run_files(&[(file_name(run).unwrap_or_else(|| name.to_owned()), blob)]).await?);
    }
    api::evaluate(&source, files, &options, &transport).await
}

fn named_after_files(options: Options, runs: &[JsValue]) -> Options {
    let mut names = runs.iter().rev().map(|run| file_name(run).map(|name| run_name(&name)));
    let (name, base_name) = (names.next().flatten(), names.next().flatten());
    if name == base_name {
        return options;
    }
    Options { name: options.name.or(name), base_name: options.base_name.or(base_name), ..options }
}

fn source(dataset: &JsValue, transport: &mut Fetch) -> Result<Source> {
    if let Some(text) = dataset.as_string().or_else(|| dataset.dyn_ref().map(web_sys::Url::href)) {
        return Source::parse(&text, HUGGING_FACE)?.ok_or_else(|| {
            let forms = "`demo`, `hf:OWNER/NAME` or a full http(s) URL. For a local file, pass its bytes";
            Error::input(format!("the dataset is {}, but text must be {forms}", quoted(&text)))
        });
    }
    let is_list = Array::is_array(dataset) || dataset.is_instance_of::<web_sys::FileList>();
    let parts = if is_list { Array::from(dataset).to_vec() } else { vec![dataset.clone()] };
    let add = |(index, part): (usize, &JsValue)| {
        let blob = blob(part).filter(|_| !part.is_string());
        let blob = blob.ok_or_else(|| expected("the dataset", "bytes, a Blob, a list of those or a URL", part))?;
        Ok(transport.add_file(&file_name(part).unwrap_or_else(|| api::unnamed_file(index, parts.len())), blob))
    };
    Ok(Source::Files { label: "dataset".to_owned(), files: parts.iter().enumerate().map(add).collect::<Result<_>>()? })
}

fn blob(value: &JsValue) -> Option<Blob> {
    if value.is_string() || ArrayBuffer::is_view(value) || value.is_instance_of::<ArrayBuffer>() {
        return Blob::new_with_buffer_source_sequence(&Array::of1(value)).ok();
    }
    value.dyn_ref().cloned()
}

/// With its folders, if it was picked as part of one.
fn file_name(value: &JsValue) -> Option<String> {
    let text = |key: &str| js_sys::Reflect::get(value, &key.into()).ok()?.as_string().filter(|text| !text.is_empty());
    text("webkitRelativePath").or_else(|| text("name"))
}

fn expected(what: &str, forms: &str, found: &JsValue) -> Error {
    let found = match found.dyn_ref::<js_sys::Object>() {
        Some(object) => object.constructor().name().into(),
        None if found.is_null() => "null".to_owned(),
        None => found.js_typeof().as_string().unwrap_or_default(),
    };
    Error::input(format!("{what} must be {forms}, but found {found}"))
}

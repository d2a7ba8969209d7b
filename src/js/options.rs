//! The `options` argument. `package/index.d.ts` declares its type.

use std::str::FromStr;

use js_sys::{Array, Object};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::expected;
use crate::api::Options;
use crate::error::{Error, Result};
use crate::text::quoted;

const KNOWN: &str = "iou, matcher, minConfidence, answeredOnly, boxOrder, boxScale, boxSide, idField, answerField, \
    explain, format, name and baseName";

/// Goes key by key, since serde-wasm-bindgen passes over a struct's unknown keys, and a typo would change a score.
pub fn read(given: &JsValue) -> Result<Options> {
    let mut options = Options::default();
    if given.is_null_or_undefined() {
        return Ok(options);
    }
    let is_plain = given.is_object() && !Array::is_array(given) && !given.is_instance_of::<js_sys::Map>();
    if !is_plain {
        return Err(expected("options", "a plain object", given));
    }
    for entry in Object::entries(given.unchecked_ref()) {
        let entry: Array = entry.unchecked_into();
        let (key, value) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
        if !value.is_null_or_undefined() {
            set(&mut options, &key, &value).map_err(|error| error.at(format_args!("option {}", quoted(&key))))?;
        }
    }
    Ok(options)
}

fn set(options: &mut Options, key: &str, value: &JsValue) -> Result<()> {
    // A flag's spelling and a report key's are taken too: `min-confidence`, `min_confidence`.
    match key.replace(['-', '_'], "").to_lowercase().as_str() {
        "iou" => options.iou = typed(value)?,
        "matcher" => options.matcher = named(value)?,
        "minconfidence" => options.min_confidence = typed(value)?,
        "answeredonly" => options.answered_only = typed(value)?,
        "boxorder" => options.state_box_order(named(value)?),
        "boxscale" => options.box_scale = named(value)?,
        "boxside" => options.box_side = Some(named(value)?),
        "idfield" => options.id_field = typed(value)?,
        "answerfield" => options.answer_field = typed(value)?,
        "format" => options.export = Some(named(value)?),
        "explain" => options.explain = typed(value)?,
        "name" => options.name = typed(value)?,
        "basename" => options.base_name = typed(value)?,
        _ => return Err(Error::input(format!("there is no such option. The options are {KNOWN}"))),
    }
    Ok(())
}

fn typed<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    let said = |error: serde_wasm_bindgen::Error| JsValue::from(error).unchecked_into::<js_sys::Error>().message();
    serde_wasm_bindgen::from_value(value.clone()).map_err(|error| Error::input(said(error)))
}

/// A scale may be given as a number.
fn named<T: FromStr<Err = Error>>(value: &JsValue) -> Result<T> {
    value.as_f64().map_or_else(|| typed(value), |number| Ok(number.to_string()))?.parse()
}

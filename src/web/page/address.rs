//! The address bar. A sandboxed frame may refuse to change it, and the page works all the same.

use gloo::utils::window;
use wasm_bindgen::JsValue;

use super::browser::object;
use super::route::Route;
use crate::dataset::HUGGING_FACE;

pub fn route() -> Route {
    Route::parse(&window().location().hash().unwrap_or_default())
}

/// The values of one parameter of the query.
pub fn parameters(name: &str) -> Vec<String> {
    query().into_iter().filter(|(key, _)| key == name).map(|(_, value)| value).collect()
}

/// `address` as seen from the page.
pub fn absolute(address: &str) -> String {
    let own = window().location().href().unwrap_or_default();
    web_sys::Url::new_with_base(address, &own).map_or(address.to_owned(), |url| url.href())
}

/// This address with another set of values for one parameter.
pub fn with_parameter(name: &str, values: &[String]) -> String {
    let others = query().into_iter().filter(|(key, _)| key != name);
    let query = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(others)
        .extend_pairs(values.iter().map(|value| (name, value)))
        .finish();
    let location = window().location();
    let mark = if query.is_empty() { "" } else { "?" };
    format!("{}{mark}{query}{}", location.pathname().unwrap_or_default(), location.hash().unwrap_or_default())
}

pub fn set_parameter(name: &str, values: &[String]) {
    if parameters(name) != values {
        replace_hash(&with_parameter(name, values));
    }
}

pub fn replace_hash(address: &str) {
    let _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(address)));
}

pub fn push_hash(hash: &str) {
    let _ = window().history().and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(hash)));
}

/// Lets the page of a Space mirror this address, so that a link to it leads here. No other parent is told.
pub fn tell_space() {
    let location = window().location();
    let (query, hash) = (location.search().unwrap_or_default(), location.hash().unwrap_or_default());
    if let Some(parent) = parent() {
        let _ = parent.post_message(&object(&[("queryString", query.into()), ("hash", hash.into())]), HUGGING_FACE);
    }
}

pub fn parent() -> Option<web_sys::Window> {
    window().parent().ok().flatten().filter(|parent| *parent != window())
}

fn query() -> Vec<(String, String)> {
    let query = window().location().search().unwrap_or_default();
    form_urlencoded::parse(query.trim_start_matches('?').as_bytes()).into_owned().collect()
}

//! Turns what happens in the browser into the workspace's events, and runs its effects.

mod address;
mod app;
pub mod browser;
mod embed;
mod engine;
mod handover;
pub mod hooks;
mod intake;
mod links;
mod pictures;
mod saved;
pub mod screenshots;
mod sender;
mod storage;
mod tab;
pub mod thumbnails;

use std::rc::Rc;

use wasm_bindgen::JsValue;

pub use self::app::App;
pub use self::engine::Engine;
pub use self::links::Links;
pub use self::pictures::Pictures;
pub use self::sender::Sender;
pub use self::tab::Tab;
use super::components::{AppProps, Root};
use crate::error::{Error, Result};
use crate::model::Benchmark;

/// Renders the page into `#app` and starts loading the dataset.
///
/// # Errors
/// If `benchmark`, the text of `benchmark.json`, cannot be read.
pub fn start(benchmark: &str, engine: JsValue, site: JsValue) -> Result<()> {
    yew::set_custom_panic_hook(Box::new(|panic| browser::show_panic(&panic.to_string())));
    let mount =
        gloo::utils::document().get_element_by_id("app").ok_or_else(|| Error::input("index.html has no #app"))?;
    let tab = Rc::new(Tab::new(Benchmark::parse(benchmark)?, engine.into(), site.into()));
    tab.start();
    hooks::draw_before_each_key();
    mount.set_inner_html("");
    yew::Renderer::<Root>::with_root_and_props(mount, AppProps { app: App::of(&tab) }).render();
    Ok(())
}

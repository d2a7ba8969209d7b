//! The page's state and its side effects. Components render the state and call the [`Controller`].

mod address;
pub mod browser;
mod controller;
mod datasets;
mod embed;
mod engine;
pub mod hooks;
mod intake;
pub mod route;
mod runs;
pub mod screenshots;
pub mod state;
mod storage;

use std::rc::Rc;

pub use self::controller::{App, Controller};
use super::components::{AppProps, Root};
use crate::error::{Error, Result};
use crate::model::Benchmark;

/// Renders the page into `#app` and starts loading the dataset.
///
/// # Errors
/// If `benchmark`, the text of `benchmark.json`, cannot be read.
pub fn start(benchmark: &str, ask: js_sys::Function) -> Result<()> {
    yew::set_custom_panic_hook(Box::new(|panic| browser::show_panic(&panic.to_string())));
    let mount =
        gloo::utils::document().get_element_by_id("app").ok_or_else(|| Error::input("index.html has no #app"))?;
    let controller = Rc::new(Controller::new(Benchmark::parse(benchmark)?, ask));
    mount.set_inner_html("");
    yew::Renderer::<Root>::with_root_and_props(mount, AppProps { app: controller.app() }).render();
    controller.start();
    Ok(())
}

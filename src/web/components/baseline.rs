use yew::prelude::*;

use crate::text::file_size;
use crate::web::page::App;
use crate::workspace::Event;

/// Runs the aligned diff on the open dataset. It says first what that will download.
pub fn button(app: &App, class: &'static str) -> Option<Html> {
    let download = match app.info().filter(|info| info.has_screenshots)?.screenshot_bytes {
        Some(0) => String::new(),
        Some(bytes) => format!(" (downloads {})", file_size(bytes)),
        None => " (downloads every screenshot)".to_owned(),
    };
    let title = "A baseline that needs no model: it boxes whatever differs once the two screenshots are aligned.";
    Some(html! {
        <button type="button" {class} {title} disabled={app.baseline_step().is_some()} onclick={app.on(Event::RunBaseline)}>
            { format!("Run the aligned diff{download}") }
        </button>
    })
}

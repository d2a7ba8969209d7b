//! Everything as one file.

use yew::prelude::*;

use crate::text::file_size;
use crate::web::page::App;
use crate::workspace::{BundleForm, Event};

pub fn zip_button(app: &App) -> Html {
    html! {
        <button type="button" data-export="zip" disabled={app.bundle_step().is_some()} onclick={app.on(Event::Bundle(Some(BundleForm::Zip)))}>
            { format!("Export the zip (about {})", file_size(app.bundle_bytes())) }
        </button>
    }
}

//! Everything as one file, to send to a colleague.

use yew::prelude::*;

use super::banners::banner;
use super::parts::card;
use crate::text::{counted, file_size, listed};
use crate::web::page::App;
use crate::workspace::{BundleForm, Event};

/// About what the scorer itself takes in a saved page.
const PAGE_BYTES: u64 = 2_000_000;
/// A browser cannot open a page of any size.
const LARGEST_PAGE_BYTES: u64 = 400_000_000;

pub fn sharing(app: &App) -> Html {
    card("Send it as one file", "", choices(app, true))
}

/// `is_on_score` marks the buttons for the programs that look for them.
pub fn choices(app: &App, is_on_score: bool) -> Html {
    let Some(info) = app.info() else { return Html::default() };
    let screenshots = match (info.has_screenshots, info.has_borrowed_screenshots) {
        (false, _) => "It has no screenshots.",
        (true, true) => {
            "The benchmark's screenshots are not copied. Where they have an address they are linked, and need the network."
        }
        (true, false) => "It also holds all the screenshots, so send it only to people who may see them.",
    };
    let holds = format!(
        "The file holds {} with the labels, {} with the boxes converted, your verdicts on these pairs, and this view. {screenshots}",
        counted(info.counts.pairs, "pair"),
        counted(app.ready_runs().count(), "run"),
    );
    let misread: Vec<_> = app.ready_runs().filter(|run| run.reading.suggested.is_some()).map(|run| &run.name).collect();
    // Base64 writes three bytes as four.
    let bytes = app.bundle_bytes() / 3 * 4 + PAGE_BYTES;
    let ways = if bytes > LARGEST_PAGE_BYTES {
        "That is too much for one HTML file, so send the zip."
    } else {
        "The HTML file opens from disk as this page, with no network."
    };
    html! {
        <>
            <p>{ holds }</p>
            if !misread.is_empty() {
                { banner("warn", &format!("The boxes of {} seem to be misread. Choose how to read them first, since the reader of the file cannot.", listed(misread, 3)), Html::default()) }
            }
            <div class="actions">
                { save(app, BundleForm::Page, "Save as one HTML file", bytes, is_on_score.then_some("html")) }
                { save(app, BundleForm::Zip, "Export the zip", app.bundle_bytes(), is_on_score.then_some("zip")) }
            </div>
            <p class="remark">{ ways }{ " The zip can be dropped on any copy of the page, and the command scores it." }</p>
        </>
    }
}

pub fn zip_button(app: &App) -> Html {
    save(app, BundleForm::Zip, "Export the zip", app.bundle_bytes(), Some("zip"))
}

/// In a dialog it also closes the dialog, so that the progress can be seen.
fn save(app: &App, form: BundleForm, label: &str, bytes: u64, mark: Option<&'static str>) -> Html {
    let disabled = form == BundleForm::Page && bytes > LARGEST_PAGE_BYTES;
    html! { <button data-export={mark} {disabled} onclick={app.on(Event::Bundle(Some(form)))}>{ format!("{label} (about {})", file_size(bytes)) }</button> }
}

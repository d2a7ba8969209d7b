//! The dataset dialog: where to get a dataset, and all that this browser holds.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialogs::{pick_files, pick_folder};
use super::parts::{button, row_button};
use super::runs;
use crate::text::{counted, file_size};
use crate::web::page::{App, browser};
use crate::workspace::{DatasetChoice, Event, StoredDataset};

pub fn library(app: &App) -> Html {
    let typed = |_| browser::element::<HtmlInputElement>("source").map(|field| field.value()).unwrap_or_default();
    let open = app.on_value(|text, _| Event::Choose(DatasetChoice::Typed(text))).reform(typed);
    let datasets = &app.library().datasets;
    html! {
        <>
            <div class="actions">
                <label class="field grows">
                    <span>{ "OWNER/NAME on the Hub, or the URL of a shard, JSON Lines or a pack" }</span>
                    <input id="source" type="text" spellcheck="false" placeholder={app.benchmark().default_source.clone()} />
                </label>
                <button class="primary" onclick={open}>{ "Open" }</button>
            </div>
            <div class="actions">
                <button onclick={app.on(Event::Choose(DatasetChoice::Typed(String::new())))}>{ "The benchmark, latest" }</button>
                if !app.is_saved_page() { <button onclick={app.on(Event::Choose(DatasetChoice::Demo))}>{ "Synthetic demo" }</button> }
                <button onclick={|_| pick_files()}>{ "Local shards" }</button>
                <button onclick={|_| pick_folder()}>{ "Local folder" }</button>
            </div>
            if !datasets.is_empty() {
                <h3>{ "Datasets in this browser" }</h3>
                <ul class="kept">{ for datasets.iter().rev().map(|dataset| row(app, dataset)) }</ul>
            }
            { runs::shelved(app) }
            if let Some(info) = app.info() {
                <p class="remark">
                    { "Loaded now: fingerprint " }<code>{ &info.summary.fingerprint }</code>
                    if let Some(revision) = &info.summary.revision { { ", commit " }<code>{ revision }</code> }
                </p>
            }
        </>
    }
}

/// Offered for as long as this tab can read shards that are not stored.
pub fn keep_shards(app: &App, dataset: &StoredDataset) -> Option<Html> {
    let label = format!("Keep the screenshots ({})", file_size(app.keepable_bytes(dataset)?));
    Some(button("quiet", &label, app.on(Event::KeepShards(dataset.source.clone()))))
}

fn row(app: &App, dataset: &StoredDataset) -> Html {
    let is_open = app.dataset().is_some_and(|open| open.source == dataset.source);
    let labelled = dataset.edits.as_ref().map_or(0, |edits| edits.labels.len());
    let facts = [
        dataset.counts.map(|counts| counted(counts.pairs, "pair")),
        dataset
            .counts
            .filter(|counts| counts.known_issues > 0)
            .map(|counts| counted(counts.known_issues, "known issue")),
        (labelled > 0).then(|| format!("{} labelled here", counted(labelled, "pair"))),
        Some(file_size(dataset.bytes())),
        (!dataset.is_dropped()).then(|| "screenshots need the network".to_owned()),
        (!dataset.unkept.is_empty())
            .then(|| format!("the screenshots of {} are not kept", counted(dataset.unkept.len(), "shard"))),
    ];
    let open = app.on(Event::Choose(DatasetChoice::Saved(dataset.source.clone())));
    let remove = app.on(Event::RemoveDataset(dataset.source.clone()));
    let warning =
        format!("This also deletes your labels on {}, unless you have exported them.", counted(labelled, "pair"));
    let remove = Callback::from(move |_| {
        if labelled == 0 || browser::confirm(&warning) {
            remove.emit(());
        }
    });
    html! {
        <li key={dataset.source.as_str()} data-library="dataset">
            <span class="about">
                <b>{ &dataset.label }</b>
                <small>{ facts.into_iter().flatten().collect::<Vec<_>>().join(" · ") }</small>
                { keep_shards(app, dataset) }
            </span>
            if is_open {
                <span class="chip good">{ "In use" }</span>
            } else {
                <button aria-label={format!("Open {}", dataset.label)} onclick={open}>{ "Open" }</button>
            }
            { row_button("Remove", &dataset.label, remove) }
        </li>
    }
}

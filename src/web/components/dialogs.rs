//! The page's dialogs and file pickers, which any view can open by id.

use web_sys::{HtmlElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::parts::{button, table};
use crate::web::page::{App, browser};

pub const HELP: &str = "help";
pub const DATASET: &str = "dataset";
pub const PASTE: &str = "paste";
pub const FORGET: &str = "forget";

const KEYS: &[[&str; 2]] = &[
    ["← →", "Previous and next pair of the list"],
    ["↑ ↓", "Previous and next issue of the pair"],
    ["+ − 0", "Zoom in, out, and to fit (or Ctrl and the wheel)"],
    ["f", "Zoom to the selected issue"],
    ["Shift ← ↑ → ↓", "Pan (or drag)"],
    ["m", "Side by side, swipe, difference"],
    ["r", "The next run on this pair"],
    ["1 2 3", "Show or hide matched, missed, extra"],
    ["y n u", "Judge an extra: real, not real, unsure"],
    ["z", "Undo the last verdict"],
    ["/", "Search the pairs"],
    ["Esc", "Clear the selection, then back to the list"],
    ["?", "This help"],
];

pub fn pick_files() {
    let _ = browser::element::<HtmlElement>("pick-files").map(|input| input.click());
}

pub fn pick_folder() {
    let _ = browser::element::<HtmlElement>("pick-folder").map(|input| input.click());
}

/// `www/scripts/intake.js` hears these change.
pub fn pickers() -> Html {
    html! { <><input id="pick-files" type="file" multiple=true hidden=true /><input id="pick-folder" type="file" webkitdirectory=true hidden=true /></> }
}

pub fn dialogs(app: &App) -> Html {
    let keys = KEYS.iter().map(|[keys, effect]| {
        vec![keys.split(' ').map(|key| html! { <kbd>{ key }</kbd> }).collect(), Html::from(*effect)]
    });
    let paste = app.on(async |controller| {
        let Some(field) = browser::element::<HtmlTextAreaElement>("pasted") else { return };
        let files = Vec::from_iter(browser::text_blob(&field.value()).map(|blob| ("pasted".to_owned(), blob)));
        field.set_value("");
        controller.take_files(files).await;
    });
    let paste = html! {
        <>
            <textarea id="pasted" aria-label="Predictions" rows="10" spellcheck="false" placeholder={r#"{"id": "…", "issues": […]}"#} />
            <button class="primary" onclick={paste}>{ "Score" }</button>
        </>
    };
    let forget = html! {
        <>
            <p>{ "This removes your runs, verdicts and saved annotations from this browser. Your own files are not touched." }</p>
            <button class="primary" onclick={app.on(async |controller| controller.forget_everything().await)}>{ "Forget everything" }</button>
        </>
    };
    html! {
        <>
            { pickers() }
            { dialog(HELP, "Keyboard", table("Keys", &["Key", "What it does"], keys.collect())) }
            { dialog(PASTE, "Paste predictions", paste) }
            { dialog(DATASET, "Dataset", dataset(app)) }
            { dialog(FORGET, "Forget my data", forget) }
        </>
    }
}

/// Any submit button in it also closes it.
fn dialog(id: &'static str, title: &'static str, body: Html) -> Html {
    let close =
        Callback::from(move |_| browser::element::<web_sys::HtmlDialogElement>(id).map_or((), |dialog| dialog.close()));
    html! {
        <dialog {id} aria-label={title}>
            <form method="dialog"><h2>{ title }</h2>{ body }{ button("quiet close", "Close", close) }</form>
        </dialog>
    }
}

fn dataset(app: &App) -> Html {
    let open = app.on(async |controller| {
        let source = browser::element::<HtmlInputElement>("source").map(|field| field.value().trim().to_owned());
        controller.open_source(source.filter(|source| !source.is_empty()), true).await;
    });
    html! {
        <>
            <div class="actions">
                <label class="field grows">
                    <span>{ "A Hub dataset, or the URL of a shard, JSON Lines or a pack" }</span>
                    <input id="source" type="text" spellcheck="false" placeholder={app.benchmark.default_source.clone()} />
                </label>
                <button class="primary" onclick={open}>{ "Open" }</button>
            </div>
            <div class="actions">
                <button onclick={app.on(async |controller| controller.open_source(None, true).await)}>{ "The benchmark, latest" }</button>
                <button onclick={app.on(async |controller| controller.open_demo().await)}>{ "Synthetic demo" }</button>
                <button onclick={|_| pick_files()}>{ "Local shards" }</button>
                <button onclick={|_| pick_folder()}>{ "Local folder" }</button>
            </div>
            if let Some(info) = app.info() {
                <p class="remark">
                    { "Loaded now: fingerprint " }<code>{ &info.summary.fingerprint }</code>
                    if let Some(revision) = &info.summary.revision { { ", commit " }<code>{ revision }</code> }
                </p>
            }
        </>
    }
}

//! The card in which a team edits its tags.

use yew::prelude::*;

use super::AppProps;
use super::banners::with_code;
use super::parts::{card, select};
use crate::model::DeclaredTag;
use crate::web::page::browser;
use crate::workspace::{Event, LabelEvent, TagDraft};

#[function_component]
pub fn Tags(AppProps { app }: &AppProps) -> Html {
    let changed = use_state(|| None::<TagDraft>);
    let saved: Vec<String> = app.info().iter().flat_map(|info| &info.offered_tags).map(ToString::to_string).collect();
    let draft = (*changed).clone().unwrap_or_else(|| TagDraft { text: saved.join("\n"), ..TagDraft::default() });
    let tags = DeclaredTag::in_lines(&draft.text);
    let successor = |old: &String| {
        let (chosen, key) = (draft.successors.get(old).map_or("", String::as_str), old.clone());
        let names = tags.iter().map(|tag| (tag.name.clone(), tag.name.clone()));
        let options = [(String::new(), "Choose a tag".to_owned())].into_iter().chain(names).collect();
        let (changed, draft) = (changed.clone(), draft.clone());
        let choose = Callback::from(move |new| {
            let mut draft = draft.clone();
            draft.successors.insert(key.clone(), new);
            changed.set(Some(draft));
        });
        select(&format!("Labels with {old} get"), chosen, options, choose)
    };
    let fault = changed.as_ref().and_then(|draft| app.checked_tags(draft).err());
    let (typing, successors) = (changed.clone(), draft.successors.clone());
    let oninput = move |event: InputEvent| {
        typing.set(Some(TagDraft { text: browser::field_value(&event), successors: successors.clone() }));
    };
    let (saving, send) = (changed.clone(), app.on(Event::Label(LabelEvent::Tags(draft.clone()))));
    let save = Callback::from(move |click: MouseEvent| {
        saving.set(None);
        send.emit(click);
    });
    let body = html! {
        <>
            <textarea aria-label="Tags" rows={saved.len().clamp(4, 14).to_string()} wrap="off" spellcheck="false" value={draft.text.clone()} {oninput} />
            if let Some(fault) = &fault { <p class="remark" role="alert">{ with_code(&fault.to_string()) }</p> }
            <div class="actions">
                if changed.is_some() { { for app.stranded_tags(&tags).into_iter().map(successor) } }
                <button type="button" disabled={changed.is_none() || fault.is_some()} onclick={save}>{ "Save the tags" }</button>
            </div>
        </>
    };
    card(
        "Tags",
        "One on each line, with its meaning after a colon. They go into the prompt, so settle them before you run a model.",
        body,
    )
}

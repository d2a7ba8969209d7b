//! The loaded runs, to rename and remove.

use yew::prelude::*;

use super::dialogs;
use super::parts::{button, card};
use crate::web::page::state::RunEntry;
use crate::web::page::{App, browser};

pub fn runs(app: &App) -> Html {
    let row = |run: &RunEntry| {
        let (key, controller) = (run.key, app.controller.clone());
        let rename = move |event: Event| {
            let name = browser::field_value(&event);
            controller.spawn(async move |controller| controller.rename(key, &name).await);
        };
        html! {
            <li {key}>
                if run.is_ready {
                    <Name name={run.name.clone()} on_change={rename} />
                } else {
                    <span class="grows">{ &run.name }{ " " }<small>{ "kept for another dataset" }</small></span>
                }
                <button type="button" class="quiet" aria-label={format!("Remove {}", run.name)} onclick={app.on(async move |controller| controller.remove_run(key).await)}>{ "Remove" }</button>
            </li>
        }
    };
    let body = html! {
        <>
            <ul class="runs">{ for app.runs.iter().map(|run| row(run)) }</ul>
            { button("", "Add runs", Callback::from(|_| dialogs::pick_files())) }
        </>
    };
    card("Your runs", "Edit a name to rename the run.", body)
}

#[derive(Properties, PartialEq)]
struct NameProps {
    name: String,
    on_change: Callback<Event>,
}

/// Holds what is being typed, so that a redraw does not undo it.
#[function_component]
fn Name(props: &NameProps) -> Html {
    let draft = use_state(|| None::<(String, String)>);
    let value = draft.as_ref().filter(|(name, _)| *name == props.name).map_or(&props.name, |(_, typed)| typed).clone();
    let name = props.name.clone();
    let oninput = move |event: InputEvent| draft.set(Some((name.clone(), browser::field_value(&event))));
    html! { <input type="text" class="grows" aria-label={format!("Name of {}", props.name)} {value} {oninput} onchange={props.on_change.clone()} /> }
}

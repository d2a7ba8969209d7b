//! The user's runs, to rename, group and remove.

use yew::prelude::*;

use super::banners::with_code;
use super::dialogs;
use super::parts::{button, card, row_button};
use crate::run::Fields;
use crate::web::page::{Sender, browser};
use crate::workspace::{Event, ListedRun, RunAction, RunState};

pub fn runs(sender: &Sender, runs: &[ListedRun]) -> Html {
    let body = html! {
        <>
            <ul class="kept">{ for runs.iter().map(|run| row(sender, run)) }</ul>
            { button("", "Add runs", Callback::from(|_| dialogs::pick_files())) }
        </>
    };
    card("Your runs", "Edit a name to rename a run. Runs that are given one series are its samples.", body)
}

/// The runs that have no score on this dataset.
pub fn shelved(sender: &Sender, runs: &[ListedRun]) -> Html {
    let is_shelved = |run: &&ListedRun| !run.fits() && run.state != RunState::Reading;
    let rows: Vec<Html> = runs.iter().filter(is_shelved).map(|run| row(sender, run)).collect();
    html! { if !rows.is_empty() { <h3>{ "Runs without a score here" }</h3><ul class="kept">{ for rows }</ul> } }
}

fn row(sender: &Sender, run: &ListedRun) -> Html {
    let id = run.id.clone();
    let rename = sender.on_value(move |name, _| Event::Run(id.clone(), RunAction::Rename(name)));
    let id = run.id.clone();
    let group = sender.on_value(move |name, _| Event::Group(vec![(id.clone(), name)]));
    let other_fields = sender.on(Event::Run(run.id.clone(), RunAction::ChooseFields(Fields::default())));
    let state = match &run.state {
        state if state.is_of_other_dataset() => "Kept for another dataset".into(),
        RunState::Failed(error) => with_code(&error.to_string()),
        RunState::Undecided(_) => "It may be a dataset or a run".into(),
        RunState::NeedsFields(_) => "Its fields are not chosen yet".into(),
        RunState::NeedsRelation(_) => "Its files may be one run or several".into(),
        RunState::Retried => "Its retry has taken its place".into(),
        RunState::Downloading => "Downloading".into(),
        RunState::Waiting => "Waits for a dataset".into(),
        RunState::Reading | RunState::Ready { .. } | RunState::Withheld { .. } | RunState::Unmeasured { .. } => {
            Html::default()
        }
    };
    html! {
        <li key={format!("{:?}", run.id)} data-library="run">
            if run.fits() {
                <Name label={format!("Name of {}", run.name)} name={run.name.clone()} placeholder="" on_change={rename} />
                <Name label={format!("Series of {}", run.name)} name={run.series_name().to_owned()} placeholder="No series" on_change={group} />
            } else {
                <span class="about"><b>{ &run.name }</b><small>{ state }</small></span>
            }
            if run.fields != Fields::default() { { row_button("Fields", &run.name, other_fields) } }
            { row_button("Remove", &run.name, sender.on(Event::Run(run.id.clone(), RunAction::Remove))) }
        </li>
    }
}

#[derive(Properties, PartialEq)]
struct NameProps {
    label: String,
    placeholder: &'static str,
    name: String,
    on_change: Callback<String>,
}

/// Holds what is being typed, so that a redraw does not undo it.
#[function_component]
fn Name(props: &NameProps) -> Html {
    let draft = use_state(|| None::<String>);
    let value = draft.as_ref().unwrap_or(&props.name).clone();
    let (typing, on_change) = (draft.clone(), props.on_change.clone());
    let oninput = move |event: InputEvent| typing.set(Some(browser::field_value(&event)));
    let onchange = move |event: web_sys::Event| {
        on_change.emit(browser::field_value(&event));
        draft.set(None);
    };
    html! { <input type="text" class="grows" aria-label={props.label.clone()} placeholder={props.placeholder} {value} {oninput} {onchange} /> }
}

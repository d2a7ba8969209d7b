//! What the page has to say or ask, each time with a way forward. It stays in view when the page is scrolled.

use yew::prelude::*;

use super::conversion::pixels_remark;
use super::fields::FieldChooser;
use super::parts::button;
use super::{dialogs, labelling, sharing};
use crate::error::Error;
use crate::text::{counted, listed, quoted};
use crate::web::page::{App, Links, Sender};
use crate::workspace::{DatasetChoice, Event, Key, ListedRun, Offer, Problem, RunState};

const PROBLEMS_SHOWN: usize = 20;

pub fn banners(app: &App) -> Html {
    let sender = &app.sender();
    let links = &app.links();
    let messages = app.messages();
    let waiting: Vec<&str> =
        app.runs().iter().filter(|run| run.state == RunState::Waiting).map(|run| run.name.as_str()).collect();
    let dismiss = || button("quiet", "Dismiss", sender.on(Event::Dismiss));
    let of_labelling = app.edits().map(|edits| {
        let pairing = app.dataset().and_then(|open| open.pairing.as_ref());
        let undecided = if edits.setup.is_swapped.is_none() {
            pairing.and_then(|pairing| pairing.undecided.as_ref())
        } else {
            None
        };
        let choose = |is_swapped| labelling::choose_sides(sender, is_swapped, app.runs_lost_by_sides(is_swapped));
        html! {
            <>
                { undecided.map(|names| labelling::sides_question(names, choose)) }
                if !app.can_save() { { labelling::unsaved(sharing::zip_button(sender, app.bundle_bytes())) } }
                if !app.label_conflicts().is_empty() { { labelling::conflicts(links, app.label_conflicts()) } }
            </>
        }
    });
    let unmeasured_runs: Vec<&ListedRun> = app.unmeasured().collect();
    html! {
        <div class="banners">
            { app.dataset_error().map(|error| dataset_error(sender, error)) }
            { problems(links, &messages.problems) }
            { messages.confirmation.as_ref().map(|text| banner("good", text, dismiss())) }
            if !messages.conflicts.is_empty() { { conflicts(sender, messages.conflicts.len()) } }
            { for app.runs().iter().filter_map(|run| question(sender, run)) }
            { app.drop_step().map(|step| banner("working", step, button("", "Cancel", sender.on(Event::CancelDrop)))) }
            { app.job().map(|(run, step)| job(sender, run, step)) }
            { app.baseline_step().map(|step| banner("working", step, button("", "Cancel", sender.on(Event::CancelBaseline)))) }
            { app.bundle_step().map(|step| banner("working", step, button("", "Cancel", sender.on(Event::Bundle(None))))) }
            { of_labelling.unwrap_or_default() }
            { unmeasured(sender, &unmeasured_runs, app.selected()) }
            { for app.absent_runs().into_iter().map(|(key, name, run)| absent(links, key, name, run)) }
            if !waiting.is_empty() && (app.dataset_error().is_some() || app.opening_step().is_some()) {
                { banner("", &format!("{} will be scored as soon as a dataset is loaded.", listed(waiting, 3)), Html::default()) }
            }
        </div>
    }
}

pub fn banner(class: &'static str, text: &str, actions: Html) -> Html {
    let role = if class == "error" { "alert" } else { "status" };
    html! { <div class={classes!("banner", class)} {role}><p>{ with_code(text) }</p><div class="actions">{ actions }</div></div> }
}

fn dataset_error(sender: &Sender, error: &Error) -> Html {
    html! {
        <div class="banner error" role="alert">
            <p><strong>{ "The dataset could not be loaded." }</strong>{ " " }{ with_code(&error.to_string()) }</p>
            <div class="actions">
                { button("primary", "Retry", sender.on(Event::Retry)) }
                { button("", "Drop or choose the shards", Callback::from(|_| dialogs::pick_files())) }
                { button("", "Use the demo", sender.on(Event::Choose(DatasetChoice::Demo))) }
            </div>
        </div>
    }
}

/// One message, however many there are.
fn problems(links: &Links, problems: &[Problem]) -> Html {
    let sender = links.sender();
    let Some((first, others)) = problems.split_first() else { return Html::default() };
    let offer = problems.iter().find_map(|problem| problem.offer).map(|offer| match offer {
        Offer::OpenBenchmark => {
            button("primary", "Open the benchmark", sender.on(Event::Choose(DatasetChoice::Benchmark)))
        }
        Offer::EditPastedText => button("", "Edit the text", Callback::from(|_| dialogs::paste())),
        Offer::Retry => button("", "Try again", sender.on(Event::Retry)),
    });
    html! {
        <div class="banner error" role="alert">
            <p>{ with_code(&first.text) }</p>
            <div class="actions">if !links.is_embedded() { { offer } }{ button("quiet", "Dismiss", sender.on(Event::Dismiss)) }</div>
            if !others.is_empty() {
                <details>
                    <summary>{ counted(others.len(), "more problem") }</summary>
                    <ul class="plain">{ for others.iter().take(PROBLEMS_SHOWN).map(|problem| html! { <li>{ with_code(&problem.text) }</li> }) }</ul>
                </details>
            }
        </div>
    }
}

fn conflicts(sender: &Sender, count: usize) -> Html {
    let settle = |label, takes_imported| button("", label, sender.on(Event::SettleConflicts { takes_imported }));
    let text = format!(
        "The imported file disagrees with you on {}. Your verdicts stay unless you choose otherwise.",
        counted(count, "extra")
    );
    banner("warn", &text, html! { <>{ settle("Keep mine", false) }{ settle("Use the imported ones", true) }</> })
}

fn question(sender: &Sender, run: &ListedRun) -> Option<Html> {
    if let RunState::NeedsFields(proposal) = &run.state {
        return Some(
            html! { <FieldChooser sender={sender.clone()} run={run.id.clone()} name={run.name.clone()} proposal={proposal.clone()} /> },
        );
    }
    let RunState::Undecided(key) = &run.state else { return None };
    let decide = |label, is_dataset| button("", label, sender.on(Event::Decide { run: run.id.clone(), is_dataset }));
    let text = format!(
        "Is {} a dataset or a run? It has known issues, as a dataset does, and also {}, which may hold a model's answers.",
        quoted(&run.name),
        quoted(key)
    );
    let remove = button("quiet", "Discard it", sender.on(Event::RemoveRun(run.id.clone())));
    Some(banner(
        "warn",
        &text,
        html! { <>{ decide("It is a run", false) }{ decide("It is a dataset", true) }{ remove }</> },
    ))
}

fn job(sender: &Sender, run: &ListedRun, step: Option<&str>) -> Html {
    let text = format!("Converting {} from pixels. {}", quoted(&run.name), step.unwrap_or("Measuring screenshots"));
    banner("working", &text, button("", "Cancel", sender.on(Event::CancelMeasuring)))
}

/// They are in no table and no series until then. The selected run says so in its own place.
fn unmeasured(sender: &Sender, runs: &[&ListedRun], selected: Option<&ListedRun>) -> Option<Html> {
    let first = runs.iter().find(|run| selected.is_none_or(|selected| selected.id != run.id))?;
    let names = listed(runs.iter().map(|run| &run.name), 3);
    let text = format!("There is no score yet for {names}, whose boxes are in pixels. {}", pixels_remark(first));
    Some(banner("warn", &text, button("", "Measure for all runs", sender.on(Event::MeasureAll))))
}

fn absent(links: &Links, key: Key, name: &str, run: Option<&ListedRun>) -> Html {
    let cause = match run.map(|run| &run.state) {
        None => "is not loaded in this browser. A link does not carry a dropped run: drop its file to see it.",
        Some(RunState::NeedsFields(_)) => return Html::default(),
        Some(state) if state.is_of_other_dataset() => "belongs to another dataset.",
        Some(_) => "cannot be scored on this dataset.",
    };
    let text = format!("This link names the run {}, which {cause}", quoted(name));
    banner("warn", &text, button("", "Go on without it", links.replace_with(links.route().without(&[key]))))
}

/// The core's messages put names in backticks.
pub fn with_code(message: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 {
            Html::from(part)
        } else {
            html! { <code>{ part }</code> }
        }
    };
    message.split('`').enumerate().map(part).collect()
}

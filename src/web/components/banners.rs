//! What the page has to say or ask, each time with a way forward. It stays in view when the page is scrolled.

use yew::prelude::*;

use super::conversion::measuring_remark;
use super::parts::button;
use super::{dialogs, labelling, questions, sharing};
use crate::error::Error;
use crate::text::{counted, listed, quoted};
use crate::web::page::{App, Links, Sender};
use crate::workspace::{DatasetChoice, Event, JobStatus, Key, ListedRun, Offer, Problem, RunState, View};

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
        let undecided = pairing.and_then(|pairing| pairing.undecided.as_ref());
        html! {
            <>
                if let (Some(names), None) = (undecided, edits.setup.is_swapped) { { labelling::sides_question(sender, names) } }
                if app.must_hand_over() { { labelling::handover(sender) } }
                if !app.can_save() { { labelling::unsaved(sharing::zip_button(sender, app.bundle_bytes())) } }
                if !edits.conflicts.is_empty() { { labelling::conflicts(links, &edits.conflicts) } }
            </>
        }
    });
    let destination = app.unplaced_drop().and_then(|(name, relative)| {
        Some(questions::destination(sender, &name, relative, app.library().dataset(&relative.source)?))
    });
    let unmeasured_runs: Vec<&ListedRun> = app.unmeasured().collect();
    html! {
        <div class="banners">
            { app.dataset_error().map(|error| dataset_error(sender, error)) }
            { problems(links, &messages.problems) }
            { messages.confirmation.as_ref().map(|text| banner("good", text, dismiss())) }
            { questions::verdicts(sender, app.library().verdict_conflicts.len()) }
            { destination }
            { questions::about_runs(sender, app.runs()) }
            { for app.jobs().iter().map(|status| job(sender, status)) }
            { of_labelling.unwrap_or_default() }
            { withheld(links, app.runs(), app.selected(), !matches!(app.route().view, View::Pairs | View::Pair(_) | View::Task)) }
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

fn job(sender: &Sender, JobStatus { id, title, step, failure }: &JobStatus) -> Html {
    let end = sender.on(Event::EndJob(*id));
    if let Some(error) = failure {
        let actions =
            html! { <>{ button("", "Try again", sender.on(Event::Retry)) }{ button("quiet", "Dismiss", end) }</> };
        return banner("error", &format!("{title} failed: {error}"), actions);
    }
    banner("working", &format!("{title}. {}", step.as_deref().unwrap_or_default()), button("", "Cancel", end))
}

/// They are in no table and no series. Where a view would show its figures, the selected run says so in their place.
fn withheld(links: &Links, runs: &[ListedRun], selected: Option<&ListedRun>, shows_figures: bool) -> Option<Html> {
    let is_explained = |run: &ListedRun| shows_figures && selected.is_some_and(|selected| selected.id == run.id);
    let names: Vec<&String> =
        runs.iter().filter(|run| run.is_withheld() && !is_explained(run)).map(|run| &run.name).collect();
    let route = links.route().with(Key::Run, names.first()?).to(View::Score);
    let text = format!("There is no score yet for {}, since it would be wrong.", listed(&names, 3));
    Some(banner("warn", &text, button("", "See why", links.sender().on(Event::Go(route)))))
}

/// They are in no table and no series until then. The selected run says so in its own place.
fn unmeasured(sender: &Sender, runs: &[&ListedRun], selected: Option<&ListedRun>) -> Option<Html> {
    let first = runs.iter().find(|run| selected.is_none_or(|selected| selected.id != run.id))?;
    let names = listed(runs.iter().map(|run| &run.name), 3);
    let text = format!("There is no score yet for {names}. {}", measuring_remark(first));
    Some(banner("warn", &text, button("", "Measure for all runs", sender.on(Event::MeasureAll))))
}

fn absent(links: &Links, key: Key, name: &str, run: Option<&ListedRun>) -> Html {
    let cause = match run.map(|run| &run.state) {
        None => "is not loaded in this browser. A link does not carry a dropped run: drop its file to see it.",
        Some(RunState::NeedsFields(_) | RunState::NeedsRelation(_)) => return Html::default(),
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

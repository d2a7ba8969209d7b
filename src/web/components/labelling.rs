//! A dataset that the user labels: how it was paired, and how far the work has come.

use yew::prelude::*;

use super::banners::banner;
use super::parts::{bar, button, card, link, table, toggle};
use super::tags::Tags;
use super::{baseline, sharing};
use crate::analysis::MIN_BOOTSTRAP_CLUSTERS;
use crate::dataset::Pairing;
use crate::model::{PairEdit, ratio};
use crate::text::{counted, grouped, listed, percent, quoted};
use crate::web::page::{App, browser};
use crate::workspace::{Event, Key, LabelEvent, Route, View};

const NAMES_SHOWN: usize = 100;
const CONFLICTS_SHOWN: usize = 5;

fn labelling(app: &App, pair: &str) -> Route {
    app.route().pairs(&[]).to(View::Pair(pair.to_owned())).with(Key::Labelling, "1")
}

/// What the Score view shows in place of the landing page.
pub fn start(app: &App) -> Html {
    let name = app.dataset().and_then(|open| app.library().dataset(&open.source)).map_or("", |stored| &stored.label);
    let run = html! {
        <>
            <p>
                { "Export the zip, and give it to the command as the " }{ link(app.link(View::Task), "task kit") }
                { " shows. Then drop the run here. It can run before the labelling is done: its predictions become candidates." }
            </p>
            <div class="actions">{ sharing::zip_button(app) }{ baseline::button(app, "") }</div>
        </>
    };
    html! {
        <div class="page">
            <h1>{ name }</h1>
            { progress(app) }
            <div class="columns">{ card("Run a model on these screens", "", run) }{ app.dataset().and_then(|open| open.pairing.as_deref()).map(|pairing| paired(app, pairing)) }</div>
            <Tags app={app.clone()} />
        </div>
    }
}

/// The same under a score.
pub fn details(app: &App) -> Html {
    html! { if app.edits().is_some() { <div class="columns"><Tags app={app.clone()} />{ app.dataset().and_then(|open| open.pairing.as_deref()).map(|pairing| paired(app, pairing)) }</div> } }
}

pub fn progress(app: &App) -> Html {
    let Some(info) = app.edits().and(app.info()) else { return Html::default() };
    let (counts, reviewed) = (info.counts, info.counts.pairs - info.counts.unreviewed);
    let unit = if info.apps.is_empty() { "pair" } else { "app" };
    let interval = match MIN_BOOTSTRAP_CLUSTERS.checked_sub(info.clusters).filter(|&lacking| lacking > 0) {
        Some(_) => format!(
            "To tell two models apart, an interval needs {} with a defect. You have {} so far.",
            counted(MIN_BOOTSTRAP_CLUSTERS, unit),
            info.clusters
        ),
        None => "There are enough for an interval between two models.".to_owned(),
    };
    let label = if counts.unreviewed == 0 {
        "Edit the labels"
    } else if reviewed == 0 {
        "Start labelling"
    } else {
        "Go on labelling"
    };
    let body = html! {
        <>
            <div class="actions spread">
                <span class="with-bar" data-progress="">
                    { bar(ratio(reviewed, counts.pairs), None) }
                    { format!("{} of {} reviewed · {} · {}", grouped(reviewed), counted(counts.pairs, "pair"), counted(counts.known_issues, "known issue"), counted(counts.controls, "control")) }
                </span>
                { button("primary", label, app.on(Event::Go(labelling(app, info.first_unreviewed.as_ref().unwrap_or(&info.first_id))))) }
            </div>
            <p class="remark">{ interval }{ " About 100 known issues give a recall to within 10 points. Only reviewed pairs are scored." }</p>
            if app.can_save() && app.may_lose_storage() && !app.is_saved_page() {
                <p class="remark" data-storage="not-lasting">{ "Each edit is saved at once, but this browser has not promised to keep it, and may clear its storage when the disk is full or after a week without a visit. Export the zip when you pause." }</p>
            }
        </>
    };
    card("Labelling", "", body)
}

/// For the bar above a pair.
pub fn controls(app: &App, pair: &str) -> Html {
    let Some(info) = app.edits().and(app.info()) else {
        let title =
            "Copies the dataset inside this browser, so that you can change its labels. The copy is never ranked.";
        return html! { <button type="button" class="quiet" {title} onclick={app.on(Event::Label(LabelEvent::AmendCopy))}>{ "Amend a copy" }</button> };
    };
    let (counts, is_on) = (info.counts, app.is_labelling());
    let is_reviewed =
        app.pair().value().filter(|detail| detail.id == pair).map(|detail| app.labels_of(detail).is_finished());
    let recall = app.report().value().map(|(report, at)| {
        format!(" · {}: {} recall", report.runs[*at].name, percent(report.runs[*at].metrics.known_issue_recall))
    });
    html! {
        <>
            { is_reviewed.map(|is_reviewed| if is_reviewed { html! { <span class="chip good">{ "✓ Reviewed" }</span> } } else { html! { <span class="chip">{ "Not reviewed" }</span> } }) }
            if is_on {
                <a class="progress" data-progress="" href={app.link(View::Score)}>
                    { format!("{} of {} reviewed", grouped(counts.pairs - counts.unreviewed), grouped(counts.pairs)) }{ recall }
                </a>
            }
            <span class="segments">{ toggle("", "Label", is_on, app.replace_with(app.route().with(Key::Labelling, if is_on { "" } else { "1" }))) }</span>
        </>
    }
}

fn choose_sides(app: &App, is_swapped: bool) -> Callback<MouseEvent> {
    let lost: Vec<&String> = app.runs_lost_by_sides(is_swapped).map(|run| &run.name).collect();
    let question = (!lost.is_empty()).then(|| {
        format!(
            "A run that was made before A and B are swapped would get a wrong score. So this removes {} from this browser. Your own files are not touched.",
            listed(lost, 5).replace('`', "\"")
        )
    });
    let choose = app.on(Event::Label(LabelEvent::Sides { is_swapped }));
    Callback::from(move |click| {
        if question.as_deref().is_none_or(browser::confirm) {
            choose.emit(click);
        }
    })
}

fn paired(app: &App, Pairing { pairs, left_over, passed_over, .. }: &Pairing) -> Html {
    let rows = pairs
        .iter()
        .take(NAMES_SHOWN)
        .map(|(id, [a, b])| vec![link(labelling(app, id).hash(), id), a.into(), b.into()]);
    let is_swapped = app.edits().is_some_and(|edits| edits.setup.is_swapped == Some(true));
    let body = html! {
        <>
            <div class="capped">{ table("Pairs", &["Pair", "A, the design", "B, the implementation"], rows.collect()) }</div>
            { button("", "Swap A and B", choose_sides(app, !is_swapped)) }
            if !left_over.is_empty() {
                <details data-left-over="" open={left_over.len() < 10}>
                    <summary>{ format!("{} left over, without a partner", counted(left_over.len(), "picture")) }</summary>
                    <ul class="plain">{ for left_over.iter().take(NAMES_SHOWN).map(|path| html! { <li><code>{ path }</code></li> }) }</ul>
                </details>
            }
        </>
    };
    let others = if *passed_over > 0 {
        format!(" {} of a test tool's own were passed over.", counted(*passed_over, "picture"))
    } else {
        String::new()
    };
    card(
        &format!("Paired by name: {}", counted(pairs.len(), "pair")),
        &format!("To add pictures, drop the whole folder again.{others}"),
        body,
    )
}

/// What the user must decide or know before going on.
pub fn banners(app: &App) -> Html {
    let Some(edits) = app.edits() else { return Html::default() };
    let undecided = app
        .dataset()
        .and_then(|open| open.pairing.as_ref()?.undecided.as_ref())
        .filter(|_| edits.setup.is_swapped.is_none());
    let sides = undecided.map(|names| {
        let choose =
            |(at, name): (usize, &String)| button("", &format!("{name} is the design"), choose_sides(app, at == 1));
        let question = format!(
            "Which is the design (A): {} or {}? The other is its implementation (B).",
            quoted(&names[0]),
            quoted(&names[1])
        );
        banner("warn", &question, names.iter().enumerate().map(choose).collect())
    });
    let unsaved = "Labels cannot be saved here: the browser's storage is denied or full. They last only until this tab closes, so export the zip before that.";
    html! {
        <>
            { sides }
            if !app.can_save() { { banner("error", unsaved, sharing::zip_button(app)) } }
            if !app.label_conflicts().is_empty() { { conflicts(app, app.label_conflicts()) } }
        </>
    }
}

fn conflicts(app: &App, conflicts: &[PairEdit]) -> Html {
    let settle = |class, label, pair: Option<&String>, takes_theirs| {
        button(class, label, app.on(Event::Label(LabelEvent::Settle { pair: pair.cloned(), takes_theirs })))
    };
    let row = |PairEdit { pair, before, after }: &PairEdit| {
        html! {
            <li class="actions">
                { link(labelling(app, pair).hash(), pair) }
                <span class="muted">{ format!("{} here, {} in the file", counted(before.labels.len(), "label"), after.labels.len()) }</span>
                { settle("quiet", "Keep mine", Some(pair), false) }{ settle("quiet", "Use theirs", Some(pair), true) }
            </li>
        }
    };
    html! {
        <div class="banner warn" role="status" data-conflicts="">
            <p>{ format!("The file has other labels than yours on {}. Yours stay unless you choose otherwise. Open a pair to see theirs as candidates.", counted(conflicts.len(), "pair")) }</p>
            <div class="actions">{ settle("", "Keep all mine", None, false) }{ settle("", "Use all theirs", None, true) }</div>
            <ul class="whole">{ for conflicts.iter().take(CONFLICTS_SHOWN).map(row) }</ul>
        </div>
    }
}

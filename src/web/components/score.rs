use yew::prelude::*;

use super::parts::{BelowTheFold, WhenInView, card, derived, link};
use super::tags::Tags;
use super::{
    Scored, baseline, conversion, exports, headline, health, labelling, leaderboard, pairing, pairs, rules, series,
    sharing, slices,
};
use crate::report::{IssueRow, Metrics, PairRow, Sort};
use crate::score::Metric;
use crate::text::counted;
use crate::web::page::{App, Pictures};
use crate::workspace::{Figure, Key, ListedRun, Route, TagDraft, ask};

const PAIRS_SHOWN: usize = 8;

pub fn score(app: &App, scored: &Scored) -> Html {
    let links = &app.links();
    let sender = links.sender();
    let ready_runs: Vec<&ListedRun> = app.ready_runs().collect();
    let labelling = labelling_cards(app);
    let title = if scored.has_own_dataset { "All runs" } else { "Beside the published results" };
    let has_screenshots = app.info().is_some_and(|info| info.has_screenshots);
    let misses = match app.answer::<ask::SomeMisses>().value() {
        Some(misses) if has_screenshots && !misses.is_empty() => {
            some_misses(&app.pictures(), links.route(), misses, &scored.run().metrics)
        }
        _ => Html::default(),
    };
    let ways_to_share = sharing::choices(
        sender,
        app.dataset(),
        app.converted_runs().count(),
        app.bundle_bytes(),
        sharing::Place::Score,
    );
    html! {
        <div class="page">
            { conversion::question(&app.sender(), &app.pictures(), &app.selected_samples()) }
            { series::offer(sender, &app.possible_series()) }
            { headline::headline(links, scored) }
            { labelling.as_ref().map(|cards| cards.progress.clone()).unwrap_or_default() }
            { health::health(links, scored.run(), app.selected()) }
            { rules::rules(links, app.protocol(), app.benchmark().protocol) }
            { leaderboard::with_controls(links, title, app.benchmark(), scored, &app.answer::<ask::Controls>()) }
            <BelowTheFold>
                { misses }
                <div class="columns">
                    { slices::by_tag(links, scored) }
                    <div class="stack">{ slices::by_density(links, scored.run()) }{ slices::by_app(links, scored.run()) }</div>
                </div>
                { card("Pairs with the most misses", "", derived(sender, &app.answer::<ask::MostMissed>(), "Listing…", |rows| most_missed(links.route(), rows))) }
                { exports::exports(sender, &ready_runs, &scored.report, false) }
                { card("Send it as one file", "", ways_to_share) }
                { labelling.map(labelling::details).unwrap_or_default() }
            </BelowTheFold>
        </div>
    }
}

/// What this view shows in place of the landing page, for a dataset that the user labels.
pub fn before_any_run(app: &App) -> Html {
    let Some(cards) = labelling_cards(app) else { return Html::default() };
    let sender = &app.sender();
    let name = app.dataset().and_then(|open| app.library().dataset(&open.source)).map_or("", |stored| &stored.label);
    if app.info().is_some_and(|info| info.counts.pairs == 0) {
        return html! { <div class="page"><h1>{ name }</h1>{ cards.pairing }</div> };
    }
    let ways_to_run = html! {
        <>{ sharing::zip_button(sender, app.bundle_bytes()) }{ baseline::button(sender, app.dataset(), "") }</>
    };
    labelling::start(&app.links(), name, ways_to_run, cards)
}

/// `None` unless the open dataset can be labelled.
fn labelling_cards(app: &App) -> Option<labelling::Cards> {
    let edits = app.edits()?;
    let dataset = app.dataset()?;
    let links = &app.links();
    let may_lose_edits = app.can_save() && app.may_lose_storage() && !app.is_saved_page();
    let pairing = dataset.pairing.as_deref().map(|pairing| {
        let swap = labelling::choose_sides(links.sender(), edits.setup.is_swapped != Some(true));
        pairing::paired(
            links,
            &app.pictures(),
            pairing,
            &edits.setup.by_hand,
            |id| app.edited(id).is_some_and(|labels| !labels.is_blank()),
            swap,
        )
    });
    let saved: Vec<String> = app.offered_tags().iter().map(ToString::to_string).collect();
    let workspace = app.clone();
    let check = Callback::from(move |draft: TagDraft| draft.check(&workspace));
    Some(labelling::Cards {
        progress: labelling::progress(links, dataset, may_lose_edits, app.must_hand_over()),
        tags: html! { <Tags sender={app.sender()} {saved} {check} /> },
        pairing,
    })
}

/// Their screenshots are loaded only once the user has scrolled to them.
fn some_misses(pictures: &Pictures, route: &Route, misses: &[IssueRow], metrics: &Metrics) -> Html {
    let list = route.behind(Figure::Rest(Metric::Recall)).with(Key::Sort, Sort::Misses.name());
    let body = html! {
        <>
            <WhenInView><ul class="gallery few">{ for misses.iter().map(|row| pairs::tile(pictures, &list, row, None)) }</ul></WhenInView>
            <p>{ link(list.hash(), format!("See {}", counted(metrics.known_issues - metrics.matched_issues, "missed issue"))) }</p>
        </>
    };
    card("What it missed", "", body)
}

fn most_missed(route: &Route, rows: &[PairRow]) -> Html {
    let list = route.pairs(&[(Key::Sort, Sort::Misses.name())]);
    html! {
        <>
            <ul class="pair-rows">{ for rows.iter().take(PAIRS_SHOWN).map(|row| pairs::row(&list, row, true)) }</ul>
            <p>{ link(list.hash(), format!("All {}", counted(rows.len(), "pair"))) }</p>
        </>
    }
}

use yew::prelude::*;

use super::parts::{BelowTheFold, WhenInView, card, derived, link};
use super::{
    Scored, conversion, exports, headline, health, labelling, leaderboard, pairs, rules, series, sharing, slices,
};
use crate::report::{PairRow, Sort};
use crate::score::Metric;
use crate::text::counted;
use crate::web::page::App;
use crate::workspace::{Figure, Key};

const PAIRS_SHOWN: usize = 8;

pub fn score(scored: &Scored) -> Html {
    let app = &scored.app;
    html! {
        <div class="page">
            { conversion::question(scored) }
            { series::offer(app) }
            { headline::headline(scored) }
            { labelling::progress(app) }
            { health::health(scored) }
            { rules::rules(app) }
            { leaderboard::with_controls(scored, if app.has_own_dataset() { "All runs" } else { "Beside the published results" }) }
            <BelowTheFold>
                { some_misses(scored) }
                <div class="columns">
                    { slices::by_tag(scored) }
                    <div class="stack">{ slices::by_density(scored) }{ slices::by_app(scored) }</div>
                </div>
                { card("Pairs with the most misses", "", derived(app, &app.most_missed(), "Listing…", |rows| most_missed(app, rows))) }
                { exports::exports(scored, false) }
                { sharing::sharing(app) }
                { labelling::details(app) }
            </BelowTheFold>
        </div>
    }
}

/// Their screenshots are loaded only once the user has scrolled to them.
fn some_misses(scored: &Scored) -> Option<Html> {
    let (app, misses, metrics) = (&scored.app, scored.app.some_misses(), scored.run().metrics);
    let misses =
        misses.value().filter(|misses| !misses.is_empty() && app.info().is_some_and(|info| info.has_screenshots))?;
    let list = app.route().behind(Figure::Rest(Metric::Recall)).with(Key::Sort, Sort::Misses.name());
    let body = html! {
        <>
            <WhenInView><ul class="gallery few">{ for misses.iter().map(|row| pairs::tile(app, &list, row, None)) }</ul></WhenInView>
            <p>{ link(list.hash(), format!("See {}", counted(metrics.known_issues - metrics.matched_issues, "missed issue"))) }</p>
        </>
    };
    Some(card("What it missed", "", body))
}

fn most_missed(app: &App, rows: &[PairRow]) -> Html {
    let list = app.route().pairs(&[(Key::Sort, Sort::Misses.name())]);
    html! {
        <>
            <ul class="pair-rows">{ for rows.iter().take(PAIRS_SHOWN).map(|row| pairs::row(&list, row, true)) }</ul>
            <p>{ link(list.hash(), format!("All {}", counted(rows.len(), "pair"))) }</p>
        </>
    }
}

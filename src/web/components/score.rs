use yew::prelude::*;

use super::parts::{BelowTheFold, card, derived, link};
use super::{
    Scored, conversion, exports, headline, health, labelling, leaderboard, pairs, rules, series, sharing, slices,
};
use crate::report::{PairRow, Sort};
use crate::text::counted;
use crate::web::page::App;
use crate::workspace::Key;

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
                <div class="columns">
                    { slices::by_tag(scored) }
                    <div class="stack">{ slices::by_density(scored) }{ slices::by_app(scored) }</div>
                </div>
                { card("Pairs with the most misses", "", derived(app, &app.most_missed(), "Listing…", |rows| most_missed(app, rows))) }
                { exports::exports(scored, false) }
                { sharing::zip_button(app) }
                { labelling::details(app) }
            </BelowTheFold>
        </div>
    }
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

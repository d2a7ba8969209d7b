use yew::prelude::*;

use super::parts::{card, link};
use super::{Scored, conversion, exports, headline, health, leaderboard, pairs, rules, slices};
use crate::report::{ControlReport, Filter, PairRow, Sort};
use crate::text::counted;
use crate::web::messages::Query;
use crate::web::page::hooks::{use_painted, use_query};
use crate::web::page::route::Key;

const PAIRS_SHOWN: usize = 8;

#[function_component]
pub fn Score(scored: &Scored) -> Html {
    let is_painted = use_painted(true);
    html! {
        <div class="page">
            { conversion::question(scored) }
            { headline::headline(scored) }
            if is_painted { <Details ..scored.clone() /> } else { <div class="to-come" /> }
        </div>
    }
}

#[function_component]
fn Details(scored: &Scored) -> Html {
    let app = &scored.app;
    let by_misses = Query::Pairs(Box::new(Filter { sort: Some(Sort::Misses), ..Filter::default() }));
    let worst = use_query::<Vec<PairRow>>(app, Some((app.scope(app.selected()), by_misses))).value.unwrap_or_default();
    let controls =
        use_query::<Vec<ControlReport>>(app, Some((app.scope([]), Query::Controls))).value.unwrap_or_default();
    let list = app.route.pairs(&[(Key::Sort, Sort::Misses.name())]);
    let worst = html! {
        <>
            <ul class="pair-rows">{ for worst.iter().take(PAIRS_SHOWN).map(|row| pairs::row(&list, row, true)) }</ul>
            <p>{ link(list.hash(), format!("All {}", counted(worst.len(), "pair"))) }</p>
        </>
    };
    html! {
        <>
            { health::health(scored) }
            { rules::rules(app) }
            { leaderboard::leaderboard(app, "Beside the published results", &scored.report.runs, &controls) }
            <div class="columns">
                { slices::by_tag(scored) }
                <div class="stack">{ slices::by_density(scored) }{ slices::by_app(scored) }</div>
            </div>
            { card("Pairs with the most misses", "", worst) }
            { exports::exports(scored, false) }
        </>
    }
}

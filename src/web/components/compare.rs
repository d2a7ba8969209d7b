use yew::prelude::*;

use super::parts::{card, chart, link, select, standing, table};
use super::{Scored, exports, leaderboard, runs};
use crate::analysis::{Comparison, Difference};
use crate::report::{ControlReport, Depth, recall_against_precision};
use crate::score::Metric;
use crate::text::{grouped, percent, points};
use crate::web::messages::Query;
use crate::web::page::hooks::use_query;
use crate::web::page::route::{Key, Route};
use crate::web::page::state::RunEntry;

#[function_component]
pub fn Compare(scored: &Scored) -> Html {
    let app = &scored.app;
    let other = app.selected();
    let base = app.versus().or_else(|| app.ready_runs().find(|run| Some(run.key) != other.map(|other| other.key)));
    let runs = base.zip(other).map(<[&RunEntry; 2]>::from);
    let comparison = use_query::<Comparison>(app, runs.map(|runs| (app.scope(runs), Query::Comparison))).value;
    let controls =
        use_query::<Vec<ControlReport>>(app, Some((app.scope([]), Query::Controls))).value.unwrap_or_default();
    let plot = chart(recall_against_precision(&scored.report, &app.benchmark));
    let has_caveats = scored.report.runs.iter().any(|run| !run.caveats.is_empty());
    html! {
        <div class="page">
            <h1 class="sr-only">{ "Compare runs" }</h1>
            if let Some(runs) = runs {
                { head_to_head(scored, runs, comparison.as_deref()) }
            } else {
                { card("Which run is better?", "Drop a second run to see paired differences with their intervals.", Html::default()) }
            }
            { leaderboard::leaderboard(app, "Leaderboard", &scored.report.runs, &controls) }
            <div class="columns">
                <section class="card">{ plot }if has_caveats { <p class="remark">{ "* Has a caveat, given in the leaderboard." }</p> }</section>
                { runs::runs(app) }
            </div>
        </div>
    }
}

fn head_to_head(scored: &Scored, [base, other]: [&RunEntry; 2], comparison: Option<&Comparison>) -> Html {
    let app = &scored.app;
    let route = app.route.with(Key::Run, &other.name).with(Key::Versus, &base.name);
    let picker = |label, key, run: &RunEntry, opposite_key, opposite: &RunEntry| {
        let (controller, route, [own, opposite]) =
            (app.controller.clone(), route.clone(), [run.name.clone(), opposite.name.clone()]);
        // Choosing the opposite run swaps the two.
        let choose = move |name: String| {
            controller
                .replace(route.with(opposite_key, if name == opposite { &own } else { &opposite }).with(key, &name));
        };
        let names = app.ready_runs().map(|run| (run.name.clone(), run.name.clone())).collect();
        let report = scored.report.runs.iter().find(|report| report.name == run.name);
        html! { <div class="stack tight">{ select(label, &run.name, names, choose.into()) }{ for report.map(standing) }</div> }
    };
    let body = html! {
        <>
            <div class="actions top-aligned">{ picker("Base", Key::Versus, base, Key::Run, other) }{ picker("Other", Key::Run, other, Key::Versus, base) }</div>
            if let Some(comparison) = comparison {
                { differences(&route, comparison) }
                <div class="actions">{ exports::documents(app, &app.scope([base, other]), Depth { explain: false, compare: Some([0, 1]) }) }</div>
            } else {
                <p class="empty">{ "Comparing…" }</p>
            }
        </>
    };
    card(
        "Which run is better?",
        "Diagnostic. Differences are other minus base, in points, on the same pairs. ● marks one beyond noise.",
        body,
    )
}

fn differences(route: &Route, comparison: &Comparison) -> Html {
    let pairs = |key, value: &str| route.pairs(&[(key, value)]).hash();
    let row = |name: Html, found: &Difference| {
        let difference = html! { <b>if found.is_beyond_noise() { <span role="img" aria-label="beyond noise">{ "● " }</span> }{ points(found.difference) }</b> };
        vec![
            name,
            percent(found.base).into(),
            percent(found.other).into(),
            difference,
            html! { <span class="muted">{ found.interval_text() }</span> },
        ]
    };
    let grid = |first, rows| table(first, &[first, ">Base", ">Other", ">Points", ">95% interval"], rows);
    let metrics = Metric::ALL.iter().map(|&metric| row(metric.label().into(), comparison.metric(metric)));
    let densities = comparison
        .by_density
        .iter()
        .map(|(density, found)| row(link(pairs(Key::Density, density.name()), density.label()), found));
    let tags = comparison.by_tag.iter().map(|(tag, found)| row(link(pairs(Key::Tag, tag), tag), found));
    let found = comparison.found_by.iter().map(|(found, &count)| {
        html! {
            <a class="metric" data-found={found.name()} href={pairs(Key::Found, found.name())}>
                <span class="name">{ "Found by: " }{ found.label(&comparison.base, &comparison.other) }</span>
                <span class="value">{ grouped(count) }</span>
                <span class="counts">{ "known issues" }</span>
            </a>
        }
    });
    html! {
        <>
            <p class="summary">{ &comparison.summary }</p>
            <div class="metrics even">{ for found }</div>
            <div class="columns">
                <div class="stack">{ grid("Metric", metrics.collect()) }{ grid("Recall by density", densities.collect()) }</div>
                { grid("Recall by tag", tags.collect()) }
            </div>
        </>
    }
}

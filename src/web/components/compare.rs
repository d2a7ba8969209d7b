use yew::prelude::*;

use super::parts::{card, chart, derived, link, select, standing, table};
use super::{Scored, exports, leaderboard, runs};
use crate::analysis::{Comparison, Difference};
use crate::report::{Depth, recall_against_precision};
use crate::score::Metric;
use crate::text::{grouped, percent, points};
use crate::workspace::{Event, Key, ListedRun, Route};

pub fn compare(scored: &Scored) -> Html {
    let app = &scored.app;
    let plot = chart(recall_against_precision(&scored.report, app.benchmark()));
    let has_caveats = scored.report.runs.iter().any(|run| !run.caveats.is_empty());
    html! {
        <div class="page">
            <h1 class="sr-only">{ "Compare runs" }</h1>
            if let Some(runs) = app.compared() {
                { head_to_head(scored, runs) }
            } else {
                { card("Which run is better?", "Drop a second run to see paired differences with their intervals.", Html::default()) }
            }
            { leaderboard::with_controls(scored, "Leaderboard") }
            <div class="columns">
                <section class="card">{ plot }if has_caveats { <p class="remark">{ "* Has a caveat, given in the leaderboard." }</p> }</section>
                { runs::runs(app) }
            </div>
        </div>
    }
}

fn head_to_head(scored: &Scored, [base, other]: [&ListedRun; 2]) -> Html {
    let app = &scored.app;
    let route = app.route().with(Key::Run, &other.name).with(Key::Versus, &base.name);
    let picker = |label, key, run: &ListedRun, opposite_key, opposite: &ListedRun| {
        let (route, [own, opposite]) = (route.clone(), [run.name.clone(), opposite.name.clone()]);
        // Choosing the opposite run swaps the two.
        let choose = app.on_value(move |name, _| {
            Event::Adjust(route.with(opposite_key, if name == opposite { &own } else { &opposite }).with(key, &name))
        });
        let names = app.ready_runs().map(|run| (run.name.clone(), run.name.clone())).collect();
        let report = scored.report.runs.iter().find(|report| report.name == run.name);
        html! { <div class="stack tight">{ select(label, &run.name, names, choose) }{ for report.map(standing) }</div> }
    };
    let body = html! {
        <>
            <div class="actions top-aligned">{ picker("Base", Key::Versus, base, Key::Run, other) }{ picker("Other", Key::Run, other, Key::Versus, base) }</div>
            { derived(app, &app.comparison(), "Comparing…", |comparison| html! {
                <>
                    { differences(&route, comparison) }
                    <div class="actions">{ exports::documents(app, &[base, other], Depth { explain: false, compare: Some([0, 1]) }) }</div>
                </>
            }) }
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

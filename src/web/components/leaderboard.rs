use std::rc::Rc;

use yew::prelude::*;

use super::Scored;
use super::parts::{bar, card, derived, link, scrolling};
use crate::model::{Benchmark, OtherFigures};
use crate::report::{self, ControlReport, OverSamples, Standing, leaders_range, plus_minus, range};
use crate::score::Metric;
use crate::sorting;
use crate::text::{counted, decimal, percent};
use crate::web::page::Links;
use crate::workspace::{Derived, Key, View};

struct Column {
    /// In the URL.
    name: &'static str,
    label: &'static str,
    value: fn(&OverSamples) -> Option<f64>,
    is_rate: bool,
}

const COLUMNS: [Column; 5] = [
    Column { name: "", label: "Recall", value: |row| row.known_issue_recall, is_rate: true },
    Column { name: "precision", label: "Precision", value: |row| row.diagnostic_precision, is_rate: true },
    Column { name: "f1", label: "F1", value: |row| row.issue_f1, is_rate: true },
    Column { name: "volume", label: "Pred. per pair", value: |row| row.predictions_per_pair, is_rate: false },
    Column { name: "tags", label: "Tags per pred.", value: |row| row.tags_per_prediction, is_rate: false },
];

pub fn with_controls(
    links: &Links,
    title: &str,
    benchmark: &Benchmark,
    scored: &Scored,
    controls: &Derived<Rc<Vec<ControlReport>>>,
) -> Html {
    derived(links.sender(), controls, "Scoring the controls…", |controls| {
        leaderboard(links, title, benchmark, Some(scored), controls)
    })
}

/// Sorting never moves a row out of its group, so what is not comparable is never among the ranked.
pub fn leaderboard(
    links: &Links,
    title: &str,
    benchmark: &Benchmark,
    scored: Option<&Scored>,
    controls: &[ControlReport],
) -> Html {
    let runs = scored.map_or(&[][..], |scored| &scored.report.runs);
    let series = scored.map_or(&[][..], |scored| &scored.report.series);
    let selected = scored.map(|scored| scored.run().name.as_str());
    let columns = &COLUMNS[..if runs.is_empty() { 3 } else { 5 }];
    let order = columns.iter().find(|column| Some(column.name) == links.route().get(Key::Order)).unwrap_or(&COLUMNS[0]);
    let is_own = scored.is_some_and(|scored| scored.has_own_dataset);
    let published = if is_own { &[] } else { &benchmark.published[..] };
    let mut rows = report::leaderboard(runs, series, controls, published);
    let value = |row: &Standing| (order.value)(&row.figures).unwrap_or(-1.0);
    sorting::sort_by(&mut rows, |a, b| a.group.cmp(&b.group).then(value(b).total_cmp(&value(a))));
    let heading = |column: &Column| {
        let onclick = links.replace_with(links.route().with(Key::Order, column.name));
        html! { <th scope="col" class="figure" aria-sort={(column.name == order.name).then_some("descending")}><button type="button" class="sort" {onclick}>{ column.label }</button></th> }
    };
    let group = |rows: &[Standing]| {
        html! {
            <tbody data-group={format!("{:?}", rows[0].group).to_lowercase()}>
                if !runs.is_empty() { <tr class="group"><th scope="rowgroup" colspan="7">{ rows[0].group.heading(is_own) }</th></tr> }
                { for rows.iter().map(|standing| with_samples(links, standing, columns, selected)) }
            </tbody>
        }
    };
    let table = html! {
        <table class="leaderboard">
            <thead><tr><th scope="col" class="figure rank">{ "Rank" }</th><th scope="col">{ "Model" }</th>{ for columns.iter().map(heading) }</tr></thead>
            { for rows.chunk_by(|a, b| a.group == b.group).map(group) }
        </table>
    };
    if is_own {
        return card(title, "", scrolling(title, table));
    }
    let sources: indexmap::IndexSet<&str> = benchmark.published.iter().map(|row| row.source.as_str()).collect();
    let body = html! { <>{ scrolling(title, table) }{ also_published(&benchmark.also_published) }</> };
    card(title, &format!("Published rows are from {}.", Vec::from_iter(sources).join(" and ")), body)
}

fn also_published(published: &OtherFigures) -> Html {
    let rates = Metric::ALL.iter().filter_map(|&metric| {
        Some(format!("the leaders' {} is {}", metric.label().to_lowercase(), leaders_range(published, metric)?))
    });
    let tags = published
        .best_recall_by_tag
        .iter()
        .map(|(tag, best)| format!("the best recall for {tag} is {}", percent(Some(*best))));
    let facts: Vec<String> = rates.chain(tags).collect();
    html! { if !facts.is_empty() { <p class="remark">{ format!("Also published: {}.", facts.join("; ")) }</p> } }
}

/// `selected` is the name of the selected run.
fn with_samples(links: &Links, standing: &Standing, columns: &[Column], selected: Option<&str>) -> Html {
    let is_open = links.route().get(Key::Expanded) == Some(&standing.name);
    let shown_samples = if is_open { &standing.samples[..] } else { &[] };
    let samples = shown_samples.iter().map(|sample| row(links, sample, columns, selected, "sample", Html::default()));
    let onclick = links.replace_with(links.route().with(Key::Expanded, if is_open { "" } else { &standing.name }));
    let opener = html! {
        if !standing.samples.is_empty() {
            <button type="button" class="quiet opener" aria-expanded={is_open.to_string()} {onclick}>
                { "mean of " }{ counted(standing.samples.len(), "sample") }<span class="sr-only">{ " of " }{ &standing.name }</span>
            </button>
        }
    };
    html! { <>{ row(links, standing, columns, selected, "", opener) }{ for samples }</> }
}

fn row(
    links: &Links,
    row: &Standing,
    columns: &[Column],
    selected: Option<&str>,
    class: &'static str,
    opener: Html,
) -> Html {
    let runs = if row.samples.is_empty() { std::slice::from_ref(row) } else { &row.samples };
    let is_selected = row.run.is_some() && selected.is_some_and(|selected| runs.iter().any(|run| run.name == selected));
    let name = match row.run {
        Some(_) => link(links.route().with(Key::Run, &runs[0].name).to(View::Score).hash(), &row.name),
        None => row.name.as_str().into(),
    };
    let spread = |column: &Column| html! { if (column.value)(&row.sd).is_some() { <small class="spread">{ plus_minus((column.value)(&row.sd)) }</small> } };
    let cell = |column: &Column| match (column.value)(&row.figures) {
        value if column.is_rate => html! { <td class="figure">{ percent(value) }{ spread(column) }</td> },
        value => html! { <td class="figure">{ decimal(value) }</td> },
    };
    let recall = row.figures.known_issue_recall;
    let [interval, _] = row.intervals;
    html! {
        <tr class={classes!(class, row.run.map(|_| "own"), is_selected.then_some("selected"))}>
            <td class="figure rank">{ for row.rank }</td>
            <th scope="row">{ name }{ " " }{ opener }<small>{ &row.remark }</small></th>
            <td class="figure">
                <span class="with-bar">
                    if interval.is_some() { <small>{ range(interval) }</small> }
                    { bar(recall, interval) }<b>{ percent(recall) }</b>
                </span>
                { spread(&columns[0]) }
            </td>
            { for columns[1..].iter().map(cell) }
        </tr>
    }
}

use yew::prelude::*;

use super::Scored;
use super::parts::{bar, card, derived, link, scrolling};
use crate::report::{self, ControlReport, RunReport, Standing, range};
use crate::sorting;
use crate::text::{decimal, percent};
use crate::web::page::App;
use crate::workspace::{Key, View};

struct Column {
    /// In the URL.
    name: &'static str,
    label: &'static str,
    value: fn(&Standing) -> Option<f64>,
    show: fn(Option<f64>) -> String,
}

const COLUMNS: [Column; 5] = [
    Column { name: "", label: "Recall", value: |row| row.recall, show: percent },
    Column { name: "precision", label: "Precision", value: |row| row.precision, show: percent },
    Column { name: "f1", label: "F1", value: |row| row.f1, show: percent },
    Column { name: "volume", label: "Pred. per pair", value: |row| row.predictions_per_pair, show: decimal },
    Column { name: "tags", label: "Tags per pred.", value: |row| row.tags_per_prediction, show: decimal },
];

pub fn with_controls(Scored { app, report, .. }: &Scored, title: &str) -> Html {
    derived(app, &app.controls(), "Scoring the controls…", |controls| leaderboard(app, title, &report.runs, controls))
}

/// Sorting never moves a row out of its group, so what is not comparable is never among the ranked.
pub fn leaderboard(app: &App, title: &str, runs: &[RunReport], controls: &[ControlReport]) -> Html {
    let columns = &COLUMNS[..if runs.is_empty() { 3 } else { 5 }];
    let order = columns.iter().find(|column| Some(column.name) == app.route().get(Key::Order)).unwrap_or(&COLUMNS[0]);
    let mut rows = report::leaderboard(runs, controls, &app.benchmark().published);
    let value = |row: &Standing| (order.value)(row).unwrap_or(-1.0);
    sorting::sort_by(&mut rows, |a, b| a.group.cmp(&b.group).then(value(b).total_cmp(&value(a))));
    let heading = |column: &Column| {
        let onclick = app.replace_with(app.route().with(Key::Order, column.name));
        html! { <th scope="col" class="figure" aria-sort={(column.name == order.name).then_some("descending")}><button type="button" class="sort" {onclick}>{ column.label }</button></th> }
    };
    let group = |rows: &[Standing]| {
        html! {
            <tbody data-group={format!("{:?}", rows[0].group).to_lowercase()}>
                if !runs.is_empty() { <tr class="group"><th scope="rowgroup" colspan="7">{ rows[0].group.heading() }</th></tr> }
                { for rows.iter().map(|standing| row(app, standing, columns)) }
            </tbody>
        }
    };
    let table = html! {
        <table class="leaderboard">
            <thead><tr><th scope="col" class="figure rank">{ "Rank" }</th><th scope="col">{ "Model" }</th>{ for columns.iter().map(heading) }</tr></thead>
            { for rows.chunk_by(|a, b| a.group == b.group).map(group) }
        </table>
    };
    let sources: indexmap::IndexSet<&str> = app.benchmark().published.iter().map(|row| row.source.as_str()).collect();
    card(title, &format!("Published rows are from {}.", Vec::from_iter(sources).join(" and ")), scrolling(title, table))
}

fn row(app: &App, row: &Standing, columns: &[Column]) -> Html {
    let is_selected = row.run.is_some() && app.selected().is_some_and(|run| run.name == row.name);
    let name = match row.run {
        Some(_) => link(app.route().with(Key::Run, &row.name).to(View::Score).hash(), &row.name),
        None => row.name.as_str().into(),
    };
    html! {
        <tr class={classes!(row.run.map(|_| "own"), is_selected.then_some("selected"))}>
            <td class="figure rank">{ for row.rank }</td>
            <th scope="row">{ name }{ " " }<small>{ &row.remark }</small></th>
            <td class="figure">
                <span class="with-bar">
                    if row.interval.is_some() { <small>{ range(row.interval) }</small> }
                    { bar(row.recall, row.interval) }<b>{ percent(row.recall) }</b>
                </span>
            </td>
            { for columns[1..].iter().map(|column| html! { <td class="figure">{ (column.show)((column.value)(row)) }</td> }) }
        </tr>
    }
}

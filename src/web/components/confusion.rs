use indexmap::IndexSet;
use yew::prelude::*;

use super::parts::{card, scrolling};
use crate::analysis::Explanation;
use crate::web::page::App;
use crate::workspace::Key;

/// A run that makes up its tags could otherwise have thousands of columns.
const MOST_TAGS: usize = 24;

pub fn confusion(app: &App, explanation: &Explanation) -> Html {
    let matrix = &explanation.tag_confusion;
    if matrix.is_empty() {
        return card(
            "Tag confusion",
            "No prediction overlaps a known issue, so there are no tags to set against each other.",
            Html::default(),
        );
    }
    let columns: IndexSet<&String> = matrix.keys().chain(matrix.values().flat_map(|row| row.keys())).collect();
    let columns = || columns.iter().copied().take(MOST_TAGS);
    let largest = matrix.values().flat_map(|row| row.values()).max().copied().unwrap_or(1);
    let cell = |known: &String, given: &String| {
        let class = (known == given).then_some("agrees");
        let Some(&count) = matrix[known].get(given) else { return html! { <td {class} /> } };
        let href = app.pairs_link(&[(Key::Tag, known), (Key::PredictedTag, given)]);
        html! { <td {class} style={format!("--heat:{:.2}", count as f64 / largest as f64)}><a {href} aria-label={format!("{count}: {known} tagged {given}")}>{ count }</a></td> }
    };
    let row = |known: &String| html! { <tr><th scope="row">{ known }</th>{ for columns().map(|given| cell(known, given)) }</tr> };
    let table = html! {
        <table class="matrix">
            <thead><tr><th scope="col">{ "Known ↓ Predicted →" }</th>{ for columns().map(|tag| html! { <th scope="col">{ tag.replace('/', "/\u{200b}") }</th> }) }</tr></thead>
            <tbody>{ for matrix.keys().take(MOST_TAGS).map(row) }</tbody>
        </table>
    };
    card(
        "Tag confusion",
        "Among issues matched by place alone. Outlined: the known tag was named. Elsewhere: what was given instead.",
        scrolling("Tag confusion", table),
    )
}

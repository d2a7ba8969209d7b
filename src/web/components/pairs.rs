//! The list of pairs. Only the rows in view exist, and none of them needs a screenshot.

use web_sys::Element;
use yew::prelude::*;

use super::parts::derived;
use super::{AppProps, filters};
use crate::report::PairRow;
use crate::text::counted;
use crate::workspace::{Route, View};

pub const FIRST_ROW: &str = "first-row";
/// As in `.pair-row`.
const ROW_PIXELS: usize = 52;
/// Enough for a very tall window, with some before and after.
const ROWS_DRAWN: usize = 56;
const ROWS_BEFORE: usize = 8;

#[function_component]
pub fn PairList(AppProps { app }: &AppProps) -> Html {
    let list = app.pairs();
    let rows = list.value().cloned();
    let (scroller, top_row) = (use_node_ref(), use_state_eq(|| 0));
    {
        // A new list starts at its top, or at the pair that the user comes back from.
        let (scroller, top_row, tab, rows) = (scroller.clone(), top_row.clone(), app.tab.clone(), rows.clone());
        use_effect_with((rows.is_some(), app.route().filter()), move |_| {
            if let Some((element, rows)) = scroller.cast::<Element>().zip(rows) {
                let last = tab.last_pair.take();
                let row = rows.iter().position(|row| row.id == last).unwrap_or(0).saturating_sub(3);
                element.set_scroll_top((row * ROW_PIXELS) as i32);
                top_row.set(row);
            }
        });
    }
    let count = rows.as_ref().map_or(0, |rows| rows.len());
    let first = top_row.saturating_sub(ROWS_BEFORE).min(count.saturating_sub(ROWS_DRAWN));
    let onscroll = move |event: web_sys::Event| {
        top_row.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_PIXELS);
    };
    let drawn = rows.iter().flat_map(|rows| rows.iter().enumerate().skip(first).take(ROWS_DRAWN));
    let words = filters::in_words(app);
    html! {
        <div class="page">
            <h1 class="sr-only">{ "Pairs" }</h1>
            { filters::filters(app) }
            <section class="card pair-list">
                <div class="actions">
                    <strong role="status">{ rows.as_ref().map(|rows| counted(rows.len(), "pair")) }</strong>
                    { for words.iter().map(|word| html! { <span class="chip">{ word }</span> }) }
                    if !words.is_empty() { { filters::clear(app) } }
                </div>
                <div class="scroller" ref={scroller} {onscroll}>
                    <ul class="pair-rows" style={format!("padding-top:{}px;height:{}px", first * ROW_PIXELS, count * ROW_PIXELS)}>
                        { for drawn.map(|(index, found)| numbered_row(app.route(), found, app.selected().is_some(), index == 0)) }
                    </ul>
                    { derived(app, &list, "Listing…", |rows| html! { if rows.is_empty() { <p class="empty">{ "No pair fits all of these filters. Loosen or clear them." }</p> } }) }
                </div>
            </section>
        </div>
    }
}

/// `list` is the route whose filters the pair's arrows will follow.
pub fn row(list: &Route, row: &PairRow, is_scored: bool) -> Html {
    numbered_row(list, row, is_scored, false)
}

fn numbered_row(list: &Route, row: &PairRow, is_scored: bool, is_first: bool) -> Html {
    let count = |class: &'static str, mark: &'static str, count: usize| {
        html! {
            <span class={classes!("count", class, (count == 0).then_some("none"))}><span aria-hidden="true">{ mark }</span>{ count }<span class="word">{ " " }{ class }</span></span>
        }
    };
    html! {
        <li key={row.id.as_str()}>
            <a class="pair-row" id={is_first.then_some(FIRST_ROW)} href={list.to(View::Pair(row.id.clone())).hash()}>
                <span class="about"><b>{ &row.id }</b><small>{ if row.is_unreviewed { "Not reviewed yet" } else if row.known == 0 { "Control: no known issue" } else { &row.tags } }</small></span>
                if let Some(trouble) = &row.trouble { <span class="chip warn">{ trouble }</span> }
                if is_scored {
                    { count("matched", "✓ ", row.matched) }{ count("missed", "✕ ", row.missed()) }{ count("extra", "+ ", row.extra) }
                } else if !row.is_unreviewed {
                    <span class="muted">{ counted(row.known, "issue") }</span>
                }
            </a>
        </li>
    }
}

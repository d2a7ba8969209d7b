//! The pairs that pass the filters: as a list, which needs no screenshot, or as a gallery of their issues.

use std::rc::Rc;

use yew::prelude::*;

use super::parts::{derived, toggle};
use super::tile::Tile;
use super::viewer::crops::SHAPE;
use super::window::{Grid, Window, item_id};
use super::{AppProps, filters};
use crate::report::{IssueRow, PairRow};
use crate::text::{counted, grouped};
use crate::web::page::App;
use crate::workspace::{Event, Key, Route, View};

/// As in `.pair-row`.
const LIST: Grid = Grid { columns: 1, row_pixels: 52, spare_rows: 12 };
const NARROWEST_TILE: f64 = 270.0;
/// As in `.gallery` and `.issue-tile`: what a tile takes beside its two crops, and above and below them.
const TILE_MARGINS: [f64; 2] = [32.0, 112.0];

#[function_component]
pub fn PairList(AppProps { app }: &AppProps) -> Html {
    let (pairs, issues, words, is_gallery) =
        (app.pairs(), app.issues(), filters::in_words(app), app.route().is_gallery());
    let left_at = use_memo((), |()| (app.route().filter(), app.tab.last_seen.take()));
    let left_at = (left_at.0 == app.route().filter()).then_some(&left_at.1);
    let mode = |label, value| {
        toggle("", label, is_gallery == (value == "1"), app.on(Event::Go(app.route().with(Key::Gallery, value))))
    };
    let count = pairs.value().map(|pairs| match issues.value().filter(|_| is_gallery) {
        Some(issues) => {
            let with_issues = issues.chunk_by(|one, next| one.index == next.index).count();
            let of = if with_issues < pairs.len() { format!("{} of ", grouped(with_issues)) } else { String::new() };
            format!("{} in {of}{}", counted(issues.len(), "issue"), counted(pairs.len(), "pair"))
        }
        None => counted(pairs.len(), "pair"),
    });
    let shown = if is_gallery {
        derived(app, &issues, "Listing…", |rows| gallery(app, rows, left_at))
    } else {
        derived(app, &pairs, "Listing…", |rows| list(app, rows, left_at))
    };
    html! {
        <div class="page">
            <h1 class="sr-only">{ "Pairs" }</h1>
            { filters::filters(app) }
            <section class="card pair-list">
                <div class="actions">
                    <strong role="status">{ count }</strong>
                    { for words.iter().map(|word| html! { <span class="chip">{ word }</span> }) }
                    if !words.is_empty() { { filters::clear(app) } }
                    <div class="segments ends" role="group" aria-label="Show as">{ mode("List", "") }{ mode("Gallery", "1") }</div>
                </div>
                { shown }
            </section>
        </div>
    }
}

/// Other filters make another list, which starts at its top.
fn key(app: &App) -> String {
    app.route().without(Key::RULES).hash()
}

fn list(app: &App, rows: &Rc<Vec<PairRow>>, left_at: Option<&[String; 2]>) -> Html {
    if rows.is_empty() {
        return html! { <p class="empty">{ "No pair fits all of these filters. Loosen or clear them." }</p> };
    }
    let left_at = left_at.and_then(|[pair, _]| rows.iter().position(|row| row.id == *pair));
    let (route, own, is_scored) = (app.route().clone(), rows.clone(), app.selected().is_some());
    let item = move |at: usize| numbered_row(&route, &own[at], is_scored, Some(item_id(at)));
    html! { <Window key={key(app)} class="pair-rows" count={rows.len()} grid={|_| LIST} {item} {left_at} /> }
}

fn gallery(app: &App, rows: &Rc<Vec<IssueRow>>, left_at: Option<&[String; 2]>) -> Html {
    if rows.is_empty() {
        return html! { <p class="empty">{ "No issue fits all of these filters. Loosen them, or see the pairs in the list." }</p> };
    }
    let left_at = left_at.and_then(|[pair, label]| {
        let of_pair = || rows.iter().enumerate().filter(|(_, row)| row.pair == *pair);
        Some(of_pair().find(|(_, row)| row.label == *label).or_else(|| of_pair().next())?.0)
    });
    let grid = |width: f64| {
        let columns = (width / NARROWEST_TILE).floor().max(1.0);
        let crop = ((width / columns - TILE_MARGINS[0]) / 2.0 / SHAPE).max(0.0);
        Grid { columns: columns as usize, row_pixels: (crop + TILE_MARGINS[1]) as usize, spare_rows: 1 }
    };
    let (own_app, own) = (app.clone(), rows.clone());
    let item = move |at: usize| tile(&own_app, own_app.route(), &own[at], Some(item_id(at)));
    html! { <Window key={key(app)} class="gallery" count={rows.len()} {grid} {item} {left_at} /> }
}

/// `list` is the route whose filters the arrows will follow.
pub fn tile(app: &App, list: &Route, row: &IssueRow, id: Option<String>) -> Html {
    let href = list.to_issue(&row.pair, &row.label).hash();
    html! { <li key={format!("{} {}", row.label, row.pair)}><Tile app={app.clone()} row={row.clone()} {href} {id} /></li> }
}

/// `list` is the route whose filters the pair's arrows will follow.
pub fn row(list: &Route, row: &PairRow, is_scored: bool) -> Html {
    numbered_row(list, row, is_scored, None)
}

fn numbered_row(list: &Route, row: &PairRow, is_scored: bool, id: Option<String>) -> Html {
    let count = |class: &'static str, mark: &'static str, count: usize| {
        html! {
            <span class={classes!("count", class, (count == 0).then_some("none"))}><span aria-hidden="true">{ mark }</span>{ count }<span class="word">{ " " }{ class }</span></span>
        }
    };
    html! {
        <li key={row.id.as_str()}>
            <a class="pair-row" {id} href={list.to(View::Pair(row.id.clone())).hash()}>
                <span class="about"><b>{ &row.id }</b><small>{ if row.is_unreviewed { "Not reviewed yet" } else if row.known == 0 { "Control: no known issue" } else { &row.tags } }</small></span>
                if let Some(trouble) = &row.trouble { <span class="chip warn">{ trouble }</span> }
                if is_scored && !row.is_unreviewed {
                    { count("matched", "✓ ", row.matched) }{ count("missed", "✕ ", row.missed()) }{ count("extra", "+ ", row.extra) }
                } else if !row.is_unreviewed {
                    <span class="muted">{ counted(row.known, "issue") }</span>
                }
            </a>
        </li>
    }
}

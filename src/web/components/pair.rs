//! One pair, as a step through the filtered list.

use yew::prelude::*;

use super::banners::with_code;
use super::parts::{link, select};
use super::viewer::{Viewer, Wanted, use_prefetch};
use super::{AppProps, filters};
use crate::report::{PairDetail, PairRow};
use crate::text::grouped;
use crate::web::messages::Query;
use crate::web::page::App;
use crate::web::page::hooks::{use_keys, use_query};
use crate::web::page::route::{Key, View};

#[function_component]
pub fn PairPage(AppProps { app }: &AppProps) -> Html {
    let id = if let View::Pair(id) = &app.route.view { id.clone() } else { String::new() };
    let detail = use_query::<PairDetail>(app, Some((app.viewed(), Query::Pair(id.clone()))));
    let rows = use_query::<Vec<PairRow>>(app, Some((app.viewed(), Query::Pairs(Box::new(app.route.filter())))))
        .value
        .unwrap_or_default();
    let position = rows.iter().position(|row| row.id == id);
    let neighbour = |step| rows.get(position?.checked_add_signed(step)?).map(|row| row.id.clone());
    let (previous, next) = (neighbour(-1), neighbour(1));
    app.controller.last_pair.replace(id.clone());
    use_prefetch(app, &id, next.clone());
    use_keys(stepping(app, previous.clone(), next.clone()));

    let step = |label: &'static str, arrow: &'static str, id: Option<String>| match id {
        Some(id) => html! { <a class="button" aria-label={label} href={app.link(View::Pair(id))}>{ arrow }</a> },
        None => html! { <button type="button" aria-label={label} disabled=true>{ arrow }</button> },
    };
    let place = position.map_or("Not in the list".to_owned(), |position| {
        format!("{} of {}", grouped(position + 1), grouped(rows.len()))
    });
    let others = app.ready_runs().filter(|run| Some(run.key) != app.selected().map(|selected| selected.key));
    let others: Vec<_> = std::iter::once((String::new(), "No other run".to_owned()))
        .chain(others.map(|run| (run.name.clone(), run.name.clone())))
        .collect();
    html! {
        <div class="pair-page">
            <div class="pair-bar">
                <div class="actions">{ step("Previous pair", "←", previous) }{ step("Next pair", "→", next) }{ link(app.link(View::Pairs), place) }</div>
                <h1 aria-live="polite">{ detail.value.as_ref().map_or(&id, |detail| &detail.id) }</h1>
                <span class="chips">{ for filters::in_words(app).into_iter().map(|word| html! { <span class="chip">{ word }</span> }) }</span>
                if others.len() > 1 { { select("Also show", app.versus().map_or("", |run| &run.name), others, app.bind(Key::Versus)) } }
            </div>
            if let Some(detail) = detail.value {
                <Viewer key={detail.id.as_str()} app={app.clone()} wanted={Wanted::Filtered} detail={detail.clone()} />
            } else if let Some(error) = detail.error {
                <p class="empty" role="alert">{ with_code(&error) }{ " " }{ link(app.pairs_link(&[]), "See all pairs") }</p>
            }
        </div>
    }
}

fn stepping(app: &App, previous: Option<String>, next: Option<String>) -> Callback<KeyboardEvent, bool> {
    let app = app.clone();
    Callback::from(move |event: KeyboardEvent| {
        let id = match event.key().as_str() {
            "ArrowLeft" if !event.shift_key() => &previous,
            "ArrowRight" if !event.shift_key() => &next,
            _ => return false,
        };
        if let Some(id) = id {
            app.controller.go(app.route.to(View::Pair(id.clone())));
        }
        true
    })
}

//! One pair, as a step through the filtered list.

use yew::prelude::*;

use super::parts::{derived, link, select};
use super::viewer::{Viewer, Wanted, use_prefetch};
use super::{AppProps, filters, labelling};
use crate::text::grouped;
use crate::web::page::App;
use crate::web::page::hooks::use_keys;
use crate::workspace::{Derived, Event, Key, View};

#[function_component]
pub fn PairPage(AppProps { app }: &AppProps) -> Html {
    let id = if let View::Pair(id) = &app.route().view { id.clone() } else { String::new() };
    let (detail, list) = (app.pair(), app.pairs());
    let rows = list.value().map_or(&[][..], |rows| rows);
    let position = rows.iter().position(|row| row.id == id);
    let neighbour = |step| rows.get(position?.checked_add_signed(step)?).map(|row| row.id.clone());
    let (previous, next) = (neighbour(-1), neighbour(1));
    app.tab.last_pair.replace(id.clone());
    use_prefetch(app, &id, next.clone());
    use_keys(stepping(app, previous.clone(), next.clone()));

    let step = |label: &'static str, arrow: &'static str, id: Option<String>| match id {
        Some(id) => html! { <a class="button" aria-label={label} href={app.link(View::Pair(id))}>{ arrow }</a> },
        None => html! { <button type="button" aria-label={label} disabled=true>{ arrow }</button> },
    };
    let place = match position {
        Some(position) => format!("{} of {}", grouped(position + 1), grouped(rows.len())),
        None if list.value().is_some() => "Not in the list".to_owned(),
        None => "The list".to_owned(),
    };
    let others = app.ready_runs().filter(|run| app.selected().is_some_and(|selected| selected.id != run.id));
    let others: Vec<_> = std::iter::once((String::new(), "No other run".to_owned()))
        .chain(others.map(|run| (run.name.clone(), run.name.clone())))
        .collect();
    html! {
        <div class="pair-page">
            <div class="pair-bar">
                <div class="actions">{ step("Previous pair", "←", previous) }{ step("Next pair", "→", next) }{ link(app.link(View::Pairs), place) }</div>
                <h1 aria-live="polite">{ detail.value().map_or(&id, |detail| &detail.id) }</h1>
                <span class="chips">{ for filters::in_words(app).into_iter().map(|word| html! { <span class="chip">{ word }</span> }) }</span>
                <div class="actions ends">{ labelling::controls(app, &id) }</div>
                if others.len() > 1 && !app.is_labelling() { { select("Also show", app.versus().map_or("", |run| &run.name), others, app.bind(Key::Versus)) } }
            </div>
            { derived(app, &detail, "", |detail| html! { <Viewer key={detail.id.as_str()} app={app.clone()} wanted={Wanted::Filtered} detail={detail.clone()} /> }) }
            if let Derived::Failed(_) = detail { <p class="empty">{ link(app.pairs_link(&[]), "See all pairs") }</p> }
        </div>
    }
}

fn stepping(app: &App, previous: Option<String>, next: Option<String>) -> Callback<KeyboardEvent, bool> {
    let app = app.clone();
    Callback::from(move |event: KeyboardEvent| {
        let view = match event.key().as_str() {
            "ArrowLeft" if !event.shift_key() => previous.clone().map(View::Pair),
            "ArrowRight" if !event.shift_key() => next.clone().map(View::Pair),
            "Escape" => Some(View::Pairs),
            _ => return false,
        };
        if let Some(view) = view {
            app.send(Event::Go(app.route().to(view)));
        }
        true
    })
}

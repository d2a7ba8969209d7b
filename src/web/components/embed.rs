use yew::prelude::*;

use super::parts::button;
use super::{Scored, banners, conversion, dialogs, header, headline, health, landing, unscored};
use crate::web::page::{App, browser};

/// The compact scorer of `?embed=1`.
pub fn embed(app: &App, scored: Option<&Scored>) -> Html {
    let links = &app.links();
    html! {
        <main class="embed">
            <div class="top-row">
                <span class="brand">{ header::icon() }{ "scry-eval" }</span>
                <div class="top-actions">
                    if scored.is_some() { { button("", "Score another", Callback::from(|_| dialogs::pick_files())) } }
                    <a href={browser::url_of(&app.address().without_embed())} target="_blank" rel="noreferrer">{ "Open the full view" }</a>
                </div>
            </div>
            <div class="source">{ header::source(app) }</div>
            { banners::banners(app) }
            if let Some(scored) = scored {
                { conversion::question(&app.sender(), &app.pictures(), &app.selected_samples()) }
                { headline::headline(links, scored) }
                if !scored.run().notices.is_empty() { { health::health(links, scored.run(), app.selected()) } }
            } else if app.selected().is_some() {
                { unscored::unscored(app) }
            } else {
                <h1 class="sr-only">{ "Score a run" }</h1>
                { landing::embedded_drop_zone() }
            }
            { dialogs::pickers() }
        </main>
    }
}

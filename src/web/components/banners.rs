//! What went wrong, each time with a way forward.

use yew::prelude::*;

use super::dialogs;
use super::parts::button;
use crate::error::Error;
use crate::text::listed;
use crate::web::page::App;
use crate::web::page::state::Action;

pub fn banners(app: &App) -> Html {
    let problem = |(index, problem): (usize, &String)| {
        let dismiss = app.on(async move |controller| controller.dispatch(Action::Dismiss(index)));
        html! { <div class="banner error" role="alert"><p>{ with_code(problem) }</p>{ button("quiet", "Dismiss", dismiss) }</div> }
    };
    let waiting = app.waiting.iter().flat_map(|(files, _)| files).map(|(path, _)| path);
    html! {
        <div class="banners">
            if let Some(error) = &app.dataset_error { { dataset_error(app, error) } }
            { for app.problems.iter().enumerate().map(problem) }
            if !app.waiting.is_empty() {
                <div class="banner" role="status"><p>{ with_code(&format!("{} will be scored as soon as a dataset is loaded.", listed(waiting, 3))) }</p></div>
            }
        </div>
    }
}

fn dataset_error(app: &App, error: &Error) -> Html {
    let title = if app.dataset.is_some() {
        "That dataset could not be loaded, so the one before it stays."
    } else {
        "The dataset could not be loaded."
    };
    html! {
        <div class="banner error" role="alert">
            <p><strong>{ title }</strong>{ " " }{ with_code(&error.to_string()) }</p>
            <div class="actions">
                if app.dataset.is_some() {
                    { button("quiet", "Dismiss", app.on(async |controller| controller.dispatch(Action::DismissAll))) }
                } else {
                    { button("primary", "Retry", app.on(async |controller| controller.open_addressed(false).await)) }
                    { button("", "Drop or choose the shards", Callback::from(|_| dialogs::pick_files())) }
                    { button("", "Use the demo", app.on(async |controller| controller.open_demo().await)) }
                }
            </div>
        </div>
    }
}

/// The core's messages put names in backticks.
pub fn with_code(message: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 {
            Html::from(part)
        } else {
            html! { <code>{ part }</code> }
        }
    };
    message.split('`').enumerate().map(part).collect()
}

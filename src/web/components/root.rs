use std::rc::Rc;

use yew::prelude::*;

use super::analysis::Analysis;
use super::audit::AuditQueue;
use super::compare::Compare;
use super::pair::PairPage;
use super::pairs::PairList;
use super::score::Score;
use super::{AppProps, Scored, banners, dialogs, embed, footer, header, landing, task};
use crate::report::Report;
use crate::text::percent;
use crate::web::messages::Query;
use crate::web::page::hooks::{use_keys, use_query};
use crate::web::page::route::View;
use crate::web::page::state::Action;
use crate::web::page::{App, browser};

#[function_component]
pub fn Root(props: &AppProps) -> Html {
    let app = props.app.controller.app();
    let redraw = use_force_update();
    *app.controller.on_change.borrow_mut() = Callback::from(move |()| redraw.force_update());

    let report = use_report(&app);
    let selected = app.ready_runs().position(|run| Some(run.key) == app.selected().map(|selected| selected.key));
    let scored = report.zip(selected).map(|(report, selected)| Scored { app: app.clone(), report, selected });
    use_announcement(&app, scored.as_ref());
    use_arrival(&app.route.view);
    use_keys(shortcuts(&app));

    let status = html! { <p class="sr-only" role="status">{ &app.announcement }</p> };
    if app.is_embedded {
        return html! { <>{ embed::embed(&app, scored.as_ref()) }{ status }</> };
    }
    let is_viewer = matches!(app.route.view, View::Pair(_) | View::Audit) && app.dataset.is_some();
    html! {
        <div class={classes!("shell", is_viewer.then_some("fills-window"))}>
            <button class="skip" onclick={|_| browser::focus("main")}>{ "Skip to content" }</button>
            { header::header(&app, scored.as_ref()) }
            <main id="main" tabindex="-1">
                { banners::banners(&app) }
                { view(&app, scored) }
            </main>
            if !is_viewer { { footer::footer(&app) } }
            { dialogs::dialogs(&app) }
            { status }
        </div>
    }
}

fn view(app: &App, scored: Option<Scored>) -> Html {
    let has_dataset = app.dataset.is_some();
    match (&app.route.view, scored) {
        (View::Pairs, _) if has_dataset => html! { <PairList app={app.clone()} /> },
        (View::Pair(_), _) if has_dataset => html! { <PairPage app={app.clone()} /> },
        (View::Task, _) => task::task(app),
        (View::Score, Some(scored)) => html! { <Score ..scored /> },
        (View::Analysis, Some(scored)) => html! { <Analysis ..scored /> },
        (View::Compare, Some(scored)) => html! { <Compare ..scored /> },
        (View::Audit, Some(scored)) => html! { <AuditQueue ..scored /> },
        _ if app.selected().is_some() => html! { <p class="empty">{ "Scoring…" }</p> },
        (View::Score, None) => landing::landing(app),
        _ => landing::nothing_yet(app),
    }
}

#[hook]
fn use_report(app: &App) -> Option<Rc<Report>> {
    let scope = app.selected().map(|_| app.scope(app.ready_runs()));
    use_query::<Report>(app, scope.map(|scope| (scope, Query::Report))).value
}

/// Tells screen readers each new result.
#[hook]
fn use_announcement(app: &App, scored: Option<&Scored>) {
    let result = scored
        .map(Scored::run)
        .map(|run| format!("{}: {} recall; {}.", run.name, percent(run.metrics.known_issue_recall), run.standing()));
    let controller = app.controller.clone();
    use_effect_with(result, move |result| {
        if let Some(result) = result.clone() {
            controller.dispatch(Action::Announce(result));
        }
    });
}

/// Does on a change of view what a browser does on a new page.
#[hook]
fn use_arrival(view: &View) {
    let is_first = use_mut_ref(|| true);
    use_effect_with(std::mem::discriminant(view), move |_| {
        let document = gloo::utils::document();
        if !is_first.replace(false) {
            if document.active_element() == document.body().map(Into::into) {
                browser::focus("main");
            }
            gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
        }
    });
    use_effect_with(header::title(view), |title| gloo::utils::document().set_title(&format!("{title} · scry-eval")));
}

fn shortcuts(app: &App) -> Callback<KeyboardEvent, bool> {
    let app = app.clone();
    Callback::from(move |event: KeyboardEvent| {
        match event.key().as_str() {
            "?" => browser::open_dialog(dialogs::HELP),
            "/" if app.dataset.is_some() && !app.is_embedded => {
                if app.route.view != View::Pairs {
                    app.controller.go(app.route.to(View::Pairs));
                }
                gloo::timers::callback::Timeout::new(0, || browser::focus(super::filters::SEARCH)).forget();
            }
            _ => return false,
        }
        true
    })
}

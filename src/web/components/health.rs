//! Coverage and notices: everything about the input that may have moved the score.

use yew::prelude::*;

use super::banners::with_code;
use super::conversion::in_page_terms;
use super::parts::{card, link};
use super::{Scored, exports};
use crate::model::{Code, Example, Notice};
use crate::report::{Depth, Export, Outcome};
use crate::text::{counted, grouped};
use crate::web::page::App;
use crate::workspace::{Figure, View};

pub fn health(scored: &Scored) -> Html {
    let (app, run) = (&scored.app, scored.run());
    let coverage = run.coverage;
    let count = |count: usize, outcome: Outcome| {
        let text = format!("{} {outcome}", grouped(count));
        html! { <li>{ if count == 0 || app.is_embedded() { text.into() } else { link(app.behind(Figure::Coverage(outcome)), text) } }</li> }
    };
    let retry_ids = exports::download(
        app,
        &Vec::from_iter(app.selected()),
        Export::RetryIds,
        Depth::default(),
        "Download the ids to run again",
    );
    let body = html! {
        <>
            <div class="actions spread">
                <ul class="coverage">
                    { count(coverage.answered, Outcome::Answered) }{ count(coverage.failed, Outcome::Failed) }{ count(coverage.missing, Outcome::Missing) }
                    <li>{ counted(coverage.unknown_ids, "unknown id") }</li>
                    if run.notices.is_empty() { <li class="chip good">{ "✓ No notices" }</li> }
                </ul>
                if coverage.failed + coverage.missing > 0 { { retry_ids } }
            </div>
            { for run.notices.iter().map(|found| notice(app, found)) }
        </>
    };
    card("Health of the run", "", body)
}

pub fn notice(app: &App, notice: &Notice) -> Html {
    let example = |example: &Example| {
        let pair = example.pair.as_ref().map(|id| match notice.code {
            _ if app.is_embedded() => Html::from(id.as_str()),
            Code::UnknownPair => html! { <code>{ id }</code> },
            _ => link(app.link(View::Pair(id.clone())), id),
        });
        html! { <li><span class="place">{ example.place() }</span>{ " " }{ pair }{ " " }{ with_code(&example.detail) }</li> }
    };
    html! {
        <details class="notice" data-notice={notice.code.name()}>
            <summary><strong>{ in_page_terms(&notice.message) }</strong>{ " " }{ &notice.effect }</summary>
            <ul class="plain">{ for notice.examples.iter().map(example) }</ul>
            <p>{ &notice.fix }{ " " }<code>{ notice.code.name() }</code></p>
        </details>
    }
}

//! Coverage and notices: everything about the input that may have moved the score.

use yew::prelude::*;

use super::banners::with_code;
use super::exports;
use super::parts::{card, link};
use crate::model::{Code, Example, Notice};
use crate::report::{Depth, Export, Outcome, RunReport};
use crate::text::{counted, grouped};
use crate::web::page::Links;
use crate::workspace::{Figure, ListedRun, View};

/// `listed` is the same run as the workspace lists it, which a download needs.
pub fn health(links: &Links, run: &RunReport, listed: Option<&ListedRun>) -> Html {
    let coverage = run.coverage;
    let count = |count: usize, outcome: Outcome| {
        let text = format!("{} {outcome}", grouped(count));
        html! { <li>{ if count == 0 || links.is_embedded() { text.into() } else { link(links.behind(Figure::Coverage(outcome)), text) } }</li> }
    };
    let retry_ids = exports::download(
        links.sender(),
        &Vec::from_iter(listed),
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
            { for run.notices.iter().map(|found| notice(links, found)) }
        </>
    };
    card("Health of the run", "", body)
}

pub fn notice(links: &Links, notice: &Notice) -> Html {
    let example = |example: &Example| {
        let pair = example.pair.as_ref().map(|id| match notice.code {
            _ if links.is_embedded() => Html::from(id.as_str()),
            Code::UnknownPair => html! { <code>{ id }</code> },
            _ => link(links.link(View::Pair(id.clone())), id),
        });
        html! { <li><span class="place">{ example.place() }</span>{ " " }{ pair }{ " " }{ with_code(&example.detail) }</li> }
    };
    html! {
        <details class="notice" data-notice={notice.code.name()}>
            <summary><strong>{ &notice.message }</strong>{ " " }{ &notice.effect }</summary>
            <ul class="plain">{ for notice.examples.iter().map(example) }</ul>
            <p>{ &notice.fix }{ " " }<code>{ notice.code.name() }</code></p>
        </details>
    }
}

use yew::prelude::*;

use super::Scored;
use super::parts::standing;
use crate::report::{Outcome, range};
use crate::score::Metric;
use crate::text::{decimal, percent};
use crate::workspace::Key;

/// The selected run's five figures, recall first. Each leads to its pairs.
pub fn headline(scored: &Scored) -> Html {
    let (app, run) = (&scored.app, scored.run());
    let figure = |&metric: &Metric| {
        let outcome = match metric {
            Metric::Recall | Metric::F1 => Outcome::Missed,
            Metric::Precision => Outcome::Extra,
            Metric::ScreenHitRate => Outcome::NoHit,
            Metric::ControlFlagRate => Outcome::FlaggedControl,
        };
        let interval = format!("95%: {}", range(run.interval(metric)));
        let href = (!app.is_embedded()).then(|| app.pairs_link(&[(Key::Outcome, outcome.name())]));
        html! {
            <a class={classes!("metric", (metric == Metric::Recall).then_some("lead"))} {href}>
                <span class="name">{ metric.label() }</span>
                <span class="value" data-metric={metric.name()}>{ percent(run.metrics.value(metric)) }</span>
                <span class="counts">{ run.metrics.counts(metric) }</span>
                <span class="counts">{ interval }</span>
            </a>
        }
    };
    let volume = format!(
        "{} predictions per pair · {} tags per prediction",
        decimal(run.metrics.predictions_per_pair),
        decimal(run.metrics.tags_per_prediction)
    );
    html! {
        <section class="card headline">
            <div class="title"><h1>{ &run.name }</h1>{ standing(run) }</div>
            <div class="metrics">{ for Metric::ALL.iter().map(figure) }</div>
            <p class="remark">{ volume }{ for run.cost_text().map(|cost| format!(" · {cost}")) }</p>
            if let Some(spread) = run.matcher_spread() { <p class="remark">{ spread }</p> }
        </section>
    }
}

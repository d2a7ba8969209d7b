//! The queue of extras, to judge one by one.

use yew::prelude::*;

use super::Scored;
use super::dialogs;
use super::parts::{button, link};
use super::viewer::{Viewer, Wanted, use_prefetch};
use crate::analysis::{Audit, Extra, Verdict};
use crate::report::{PairDetail, range};
use crate::text::{counted, grouped, percent};
use crate::web::messages::Query;
use crate::web::page::browser;
use crate::web::page::hooks::{use_keys, use_query};
use crate::web::page::route::View;

const VERDICTS: [(Verdict, &str, &str); 3] =
    [(Verdict::Real, "y", "Real"), (Verdict::NotReal, "n", "Not real"), (Verdict::Unsure, "u", "Unsure")];

#[function_component]
pub fn AuditQueue(scored: &Scored) -> Html {
    let app = &scored.app;
    let audit = use_query::<Audit>(app, Some((app.scope(app.selected()), Query::Audit))).value;
    let queue = audit.as_ref().map_or(&[][..], |audit| &audit.queue);
    let mut open = queue.iter().enumerate().filter(|(_, extra)| app.verdicts.get(extra).is_none());
    let (current, upcoming) = (open.next(), open.next());
    let detail = use_query::<PairDetail>(
        app,
        current.map(|(_, extra)| (app.scope(app.selected()), Query::Pair(extra.pair.clone()))),
    )
    .value;
    // A verdict is taken only on what is on screen.
    let shown = current.zip(detail).filter(|((_, extra), detail)| extra.pair == detail.id);
    use_prefetch(app, current.map_or("", |(_, extra)| &extra.pair), upcoming.map(|(_, extra)| extra.pair.clone()));

    // Undo goes back along the queue, so it works after a reload too.
    let last = current.map_or(queue.len(), |(position, _)| position).checked_sub(1).map(|position| &queue[position]);
    let set = |extra: Option<&Extra>, verdict: Option<Verdict>| {
        let (controller, extra) = (app.controller.clone(), extra.cloned());
        Callback::from(move |()| {
            if let Some(extra) = extra.clone() {
                controller.change_verdicts(move |verdicts| verdicts.set(&extra, verdict));
            }
        })
    };
    let judged = shown.as_ref().map(|((_, extra), _)| *extra);
    let choices = VERDICTS.map(|(verdict, key, label)| (key, label, set(judged, Some(verdict)), current.is_some()));
    let choices: Vec<_> = choices.into_iter().chain([("z", "Undo", set(last, None), last.is_some())]).collect();
    let by_key = choices.clone();
    use_keys(Callback::from(move |event: KeyboardEvent| {
        let choice = by_key.iter().find(|(key, ..)| event.key().eq_ignore_ascii_case(key) && !event.repeat());
        choice.map(|(_, _, choose, _)| choose.emit(())).is_some()
    }));

    let Some(audit) = &audit else { return html! { <p class="empty">{ "Gathering the extras…" }</p> } };
    let choice = |(key, label, choose, is_possible): (&'static str, &str, Callback<()>, bool)| {
        html! {
            <button type="button" aria-keyshortcuts={key} disabled={!is_possible} onclick={choose.reform(drop)}>{ label }{ " " }<kbd aria-hidden="true">{ key }</kbd></button>
        }
    };
    let title = current.map_or("No extra is left to judge".to_owned(), |(position, _)| {
        format!("Extra {} of {}", grouped(position + 1), grouped(queue.len()))
    });
    html! {
        <div class="pair-page">
            <div class="pair-bar">
                <h1 aria-live="polite">{ title }</h1>
                if let Some((_, extra)) = current {
                    { link(app.route.pairs(&[]).to(View::Pair(extra.pair.clone())).hash(), &extra.pair) }
                    <span class="question">{ "Is this a real defect that no known issue covers?" }</span>
                }
                <div class="actions">{ for choices.into_iter().map(choice) }</div>
            </div>
            { estimate(scored, audit) }
            if let Some(((_, extra), detail)) = shown {
                <Viewer key={extra.key.as_str()} app={app.clone()} wanted={Wanted::Extra(extra.key.clone())} {detail} />
            } else if current.is_none() {
                <p class="empty">{ format!("This run has {}, and each has a verdict. Export the verdicts to keep or share them.", counted(queue.len(), "extra")) }</p>
            }
        </div>
    }
}

fn estimate(scored: &Scored, audit: &Audit) -> Html {
    let estimate = audit.estimate(&scored.app.verdicts);
    let [real, not_real, unsure] = estimate.counts.map(grouped);
    let verdicts = scored.app.verdicts.clone();
    html! {
        <div class="estimate">
            <span>
                { "Audited precision " }<b data-audit="precision">{ percent(estimate.precision.map(|(precision, _)| precision)) }</b>
                <span class="muted">
                    { estimate.precision.map_or(" (judge some extras; they come in random order)".to_owned(), |(_, interval)| format!(" (95%: {})", range(Some(interval)))) }
                    { format!(" · {real} real, {not_real} not real, {unsure} unsure · ") }
                    { format!("your estimate; the official precision stays {}", percent(scored.run().metrics.diagnostic_precision)) }
                    { for scored.run().caveats.iter().map(|caveat| format!(" · {caveat}")) }
                </span>
            </span>
            <span class="actions">
                { button("quiet", "Export verdicts", Callback::from(move |_| browser::download("verdicts.json", &verdicts.to_json()))) }
                { button("quiet", "Import verdicts", Callback::from(|_| dialogs::pick_files())) }
            </span>
        </div>
    }
}

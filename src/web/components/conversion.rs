//! How a run's boxes are read: the question above the score, and the controls.

use yew::prelude::*;

use super::Scored;
use super::parts::{button, choices, select};
use crate::model::{BoxOrder, BoxScale, Code, Conversion};
use crate::text::megabytes;
use crate::workspace::{Event, ListedRun, RunState};

/// Shown when the boxes look like another convention, or were converted.
pub fn question(scored: &Scored) -> Html {
    let (Some(entry), run) = (scored.app.selected(), scored.run()) else { return Html::default() };
    let doubts: Vec<_> = run.notices.iter().filter(|notice| notice.code.questions_boxes()).collect();
    let has_arrays = run.notices.iter().any(|notice| notice.code == Code::ArrayBox);
    if doubts.is_empty() && run.conversion.is_none() && !has_arrays {
        return Html::default();
    }
    let convert = |conversion| scored.app.on(Event::Convert { run: entry.id.clone(), conversion });
    let applied = run.conversion.unwrap_or_default();
    let offer =
        |suggested: Conversion| button("primary", &format!("Convert from {}", suggested.label()), convert(suggested));
    let involves_pixels = [run.suggested_conversion, run.conversion]
        .iter()
        .flatten()
        .any(|conversion| conversion.box_scale == BoxScale::Pixels);
    html! {
        <section class={classes!("banner", "stacked", (!doubts.is_empty()).then_some("warn"))} aria-label="Box convention">
            <p>
                if !doubts.is_empty() { <strong>{ "This score is probably wrong. " }</strong> }
                { for doubts.iter().map(|notice| format!("{} ", notice.message)) }
                { format!("The boxes are read as {}{}.", applied.label(), if has_arrays && applied.box_order == BoxOrder::Xywh { ", xywh" } else { "" }) }
                { for doubts.iter().filter(|notice| notice.code == Code::BoxCorners).map(|notice| format!(" {}", notice.fix)) }
            </p>
            if involves_pixels { <p class="remark">{ pixels_remark(entry) }</p> }
            <div class="actions">
                { for run.suggested_conversion.map(offer) }
                if run.conversion.is_some() { { button("", "Score as written", convert(Conversion::default())) } }
                <details>
                    <summary>{ "Another reading" }</summary>
                    if !involves_pixels { <p class="remark">{ pixels_remark(entry) }</p> }
                    { controls(scored, entry, has_arrays) }
                </details>
            </div>
        </section>
    }
}

pub fn pixels_remark(entry: &ListedRun) -> String {
    let (RunState::Ready { download, .. } | RunState::NeedsSizes { download }) = entry.state else {
        return String::new();
    };
    let download = match download {
        Some(0) => "downloads nothing more".to_owned(),
        Some(bytes) => format!("downloads up to {}", megabytes(bytes)),
        None => "downloads each boxed screenshot".to_owned(),
    };
    format!("Reading pixels needs each screenshot's size, which {download}. {}", Conversion::PIXELS_WARNING)
}

fn controls(scored: &Scored, entry: &ListedRun, has_arrays: bool) -> Html {
    let current = entry.conversion;
    let change = |apply: fn(Conversion, &str) -> Option<Conversion>| {
        let run = entry.id.clone();
        scored.app.on_value(move |value, _| Event::Convert {
            run: run.clone(),
            conversion: apply(current, &value).unwrap_or(current),
        })
    };
    let order = |order| match order {
        BoxOrder::Xywh => "xywh: corner and size",
        BoxOrder::Xyxy => "xyxy: two corners, as Qwen",
        BoxOrder::Yxyx => "yxyx: y first, as Gemini",
    };
    let set_scale = change(|current, value| Some(Conversion { box_scale: value.parse().ok()?, ..current }));
    let set_order = change(|current, value| Some(Conversion { box_order: value.parse().ok()?, ..current }));
    html! {
        <div class="actions">
            { select("Scale", current.box_scale.name(), choices(BoxScale::ALL, BoxScale::label), set_scale) }
            if has_arrays { { select("Order", current.box_order.name(), choices(BoxOrder::ALL, order), set_order) } }
        </div>
    }
}

//! What stands in the place of a score that is not there yet.

use yew::prelude::*;

use super::conversion::measuring_remark;
use super::parts::{button, card, derived};
use crate::model::Convention;
use crate::web::page::App;
use crate::workspace::{Event, Need, RunAction};

pub fn unscored(app: &App) -> Html {
    let Some(run) = app.selected().filter(|run| run.is_unmeasured()) else {
        return derived(&app.sender(), &app.report(), "Scoring…", |_| Html::default());
    };
    let as_written = app.on(Event::Run(run.id.clone(), RunAction::Convert(Convention::default())));
    let is_in_pixels = run.converted.need == Some(Need::Sizes);
    let cause = if is_in_pixels { "Its boxes are in pixels" } else { "Its answers say which screenshots they saw" };
    let body = html! {
        <>
            <p>{ cause }{ ", and the screenshots of this dataset have not been measured." }</p>
            <p class="remark">{ measuring_remark(run) }</p>
            <div class="actions">
                { button("primary", "Measure the screenshots", app.on(Event::MeasureAll)) }
                if is_in_pixels && run.reading.declared.box_scale.is_none() { { button("", "Score as written", as_written) } }
            </div>
        </>
    };
    html! { <div class="page">{ card(&format!("{} has no score here yet", run.name), "", body) }</div> }
}

//! What stands in the place of a score that is not there yet.

use yew::prelude::*;

use super::conversion::pixels_remark;
use super::parts::{button, card, derived};
use crate::model::Convention;
use crate::web::page::App;
use crate::workspace::{Event, RunState};

pub fn unscored(app: &App) -> Html {
    let Some(run) = app.selected().filter(|run| matches!(run.state, RunState::NeedsSizes)) else {
        return derived(&app.sender(), &app.report(), "Scoring…", |_| Html::default());
    };
    let as_written = app.on(Event::Convert { run: run.id.clone(), convention: Convention::default() });
    let body = html! {
        <>
            <p>{ "Its boxes are in pixels, and the screenshots of this dataset have not been measured." }</p>
            <p class="remark">{ pixels_remark(run) }</p>
            <div class="actions">
                { button("primary", "Measure the screenshots", app.on(Event::MeasureAll)) }
                if run.reading.declared.box_scale.is_none() { { button("", "Score as written", as_written) } }
            </div>
        </>
    };
    html! { <div class="page">{ card(&format!("{} has no score here yet", run.name), "", body) }</div> }
}

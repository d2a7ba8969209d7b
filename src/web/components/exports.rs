use yew::prelude::*;

use super::Scored;
use super::parts::{CopyButton, button, card};
use crate::report::{Depth, Export};
use crate::web::page::App;
use crate::workspace::{Event, ExportOrder, ListedRun};

pub fn download(app: &App, runs: &[&ListedRun], export: Export, depth: Depth, label: &str) -> Html {
    let runs = runs.iter().map(|run| run.id.clone()).collect();
    button("", label, app.on(Event::Export(ExportOrder { runs, export, depth })))
}

/// The report in each of its document formats.
pub fn documents(app: &App, runs: &[&ListedRun], depth: Depth) -> Html {
    let formats = [(Export::Json, "JSON"), (Export::Markdown, "Markdown"), (Export::Latex, "LaTeX")];
    formats.into_iter().map(|(export, label)| download(app, runs, export, depth, label)).collect()
}

pub fn exports(Scored { app, report, .. }: &Scored, explain: bool) -> Html {
    let (runs, depth) = (app.ready_runs().collect::<Vec<_>>(), Depth { explain, ..Depth::default() });
    let body = html! {
        <>
            <div class="actions">
                { documents(app, &runs, depth) }
                { download(app, &runs, Export::PairsCsv, Depth::default(), "CSV by pair") }
                { download(app, &runs, Export::IssuesCsv, Depth::default(), "CSV by issue") }
                { download(app, &runs, Export::Run, Depth::default(), "Plain records") }
                <CopyButton label="Copy the method" text={report.method()} />
            </div>
            <p class="remark method">{ report.method() }</p>
        </>
    };
    card("Take it away", if explain { "All loaded runs, with these diagnostics." } else { "All loaded runs." }, body)
}

use yew::prelude::*;

use super::parts::{CopyButton, button, card};
use crate::report::{Depth, Export, Report};
use crate::web::page::Sender;
use crate::workspace::{Event, ExportOrder, ListedRun};

pub fn download(sender: &Sender, runs: &[&ListedRun], export: Export, depth: Depth, label: &str) -> Html {
    let runs = runs.iter().map(|run| run.id.clone()).collect();
    button("", label, sender.on(Event::Export(ExportOrder { runs, export, depth })))
}

/// The report in each of its document formats.
pub fn documents(sender: &Sender, runs: &[&ListedRun], depth: Depth) -> Html {
    let formats = [(Export::Json, "JSON"), (Export::Markdown, "Markdown"), (Export::Latex, "LaTeX")];
    formats.into_iter().map(|(export, label)| download(sender, runs, export, depth, label)).collect()
}

/// `as_one_file` holds the ways to send everything at once.
pub fn exports(
    sender: &Sender,
    runs: &[&ListedRun],
    report: &Report,
    explain: bool,
    as_one_file: Option<Html>,
) -> Html {
    let depth = Depth { explain, ..Depth::default() };
    let body = html! {
        <>
            <div class="actions">
                { documents(sender, runs, depth) }
                { download(sender, runs, Export::PairsCsv, Depth::default(), "CSV by pair") }
                { download(sender, runs, Export::IssuesCsv, Depth::default(), "CSV by issue") }
                { download(sender, runs, Export::Run, Depth::default(), "Plain records") }
                <CopyButton label="Copy the method" text={report.method()} />
            </div>
            <p class="remark method">{ report.method() }</p>
            if let Some(ways) = as_one_file { <h3>{ "Everything as one file" }</h3>{ ways } }
        </>
    };
    card("Export", if explain { "All loaded runs, with these diagnostics." } else { "All loaded runs." }, body)
}

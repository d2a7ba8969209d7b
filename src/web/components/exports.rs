use yew::prelude::*;

use super::Scored;
use super::parts::{CopyButton, button, card};
use crate::report::{Depth, method};
use crate::web::messages::{Export, Scope};
use crate::web::page::{App, browser};

pub fn download(app: &App, scope: Scope, export: Export, depth: Depth, label: &str) -> Html {
    let stem = if depth.compare.is_some() { "comparison" } else { "report" };
    let file_name = match export {
        Export::Json => format!("{stem}.json"),
        Export::Markdown => format!("{stem}.md"),
        Export::Latex => format!("{stem}.tex"),
        Export::PairsCsv => "pairs.csv".to_owned(),
        Export::IssuesCsv => "issues.csv".to_owned(),
        Export::RetryIds => "ids-to-run-again.txt".to_owned(),
    };
    let save = app.on(async move |controller| {
        if let Some(text) = controller.export(scope, export, depth).await {
            browser::download(&file_name, &text);
        }
    });
    button("", label, save)
}

/// The report in each of its document formats.
pub fn documents(app: &App, scope: &Scope, depth: Depth) -> Html {
    let formats = [(Export::Json, "JSON"), (Export::Markdown, "Markdown"), (Export::Latex, "LaTeX")];
    formats.into_iter().map(|(export, label)| download(app, scope.clone(), export, depth, label)).collect()
}

pub fn exports(Scored { app, report, .. }: &Scored, explain: bool) -> Html {
    let (scope, depth) = (app.scope(app.ready_runs()), Depth { explain, compare: None });
    let body = html! {
        <>
            <div class="actions">
                { documents(app, &scope, depth) }
                { download(app, scope.clone(), Export::PairsCsv, Depth::default(), "CSV by pair") }
                { download(app, scope, Export::IssuesCsv, Depth::default(), "CSV by issue") }
                <CopyButton label="Copy the method" text={method(report)} />
            </div>
            <p class="remark method">{ method(report) }</p>
        </>
    };
    card("Take it away", if explain { "All loaded runs, with these diagnostics." } else { "All loaded runs." }, body)
}

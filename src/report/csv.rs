//! One row a pair, or one row an issue, for a spreadsheet or pandas.

use super::detail::{IssueDetail, RunOnPair};
use super::{Report, RunReport};
use crate::model::Rect;
use crate::score::{PairScore, Scoring};

const TRACE_COLUMNS: &str = "comparable,caveats,dataset_fingerprint,dataset_revision,protocol,scry_eval_version,series";

pub fn pairs_csv(report: &Report, scorings: &[Scoring<'_>]) -> String {
    let columns = "app,density,answer,known_issues,predicted_issues,matched_issues,tags_per_prediction";
    table(report, scorings, columns, |score, _| {
        let tally = score.tally;
        let words = [score.pair.app.as_deref().unwrap_or_default(), score.pair.density().name(), score.answer.status()];
        let counts = [tally.known, tally.predicted, tally.matched].map(|count| count.to_string());
        vec![
            words
                .map(text)
                .into_iter()
                .chain(counts)
                .chain([number(crate::model::ratio(tally.predicted_tags, tally.predicted))])
                .collect(),
        ]
    })
}

pub fn issues_csv(report: &Report, scorings: &[Scoring<'_>]) -> String {
    let columns = "kind,issue,outcome,counterpart,overlap,tags,confidence,a_x,a_y,a_w,a_h,b_x,b_y,b_w,b_h,note";
    table(report, scorings, columns, |score, scoring| {
        let row = |kind: &str, index: usize, issue: &IssueDetail| {
            let counterpart = number(issue.counterpart.map(|index| (index + 1) as f64));
            let start =
                [kind.to_owned(), (index + 1).to_string(), issue.outcome.clone(), counterpart, number(issue.overlap)];
            let boxes = issue
                .boxes
                .into_iter()
                .flat_map(|rect| rect.map(Rect::xywh).map_or([None; 4], |values| values.map(Some)))
                .map(number);
            let labels = [text(&issue.tags.join("; ")), number(issue.confidence)];
            start
                .into_iter()
                .chain(labels)
                .chain(boxes)
                .chain([text(issue.note.as_deref().unwrap_or_default())])
                .collect()
        };
        let detail = RunOnPair::new(&scoring.run.name, score, scoring.rule());
        let lists = [("known", &detail.known), ("predicted", &detail.predicted)];
        lists
            .into_iter()
            .flat_map(|(kind, issues)| issues.iter().enumerate().map(move |(index, issue)| row(kind, index, issue)))
            .collect()
    })
}

fn table(
    report: &Report,
    scorings: &[Scoring<'_>],
    columns: &str,
    rows: impl Fn(&PairScore<'_>, &Scoring<'_>) -> Vec<Vec<String>>,
) -> String {
    let earlier = report.runs.len() - scorings.len();
    let header = if earlier == 0 { format!("run,pair,{columns},{TRACE_COLUMNS}\n") } else { String::new() };
    let mut writer = csv::Writer::from_writer(header.into_bytes());
    for (run, scoring) in report.runs[earlier..].iter().zip(scorings) {
        let trace = trace(report, run);
        for score in &scoring.pairs {
            let names = [text(&run.name), text(&score.pair.id)];
            for row in rows(score, scoring) {
                writer
                    .write_record(names.iter().chain(&row).chain(&trace))
                    .expect("rows are of one length, and memory takes them");
            }
        }
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn trace(report: &Report, run: &RunReport) -> [String; 7] {
    let revision = report.dataset.revision.as_deref().unwrap_or_default();
    [
        run.comparable.name(),
        &run.caveats.join("; "),
        &report.dataset.fingerprint,
        revision,
        &report.protocol.to_string(),
        &report.version,
        run.series.as_deref().unwrap_or_default(),
    ]
    .map(text)
}

fn number(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Keeps a spreadsheet from running users' text as a formula, also one that splits cells at semicolons.
fn text(text: &str) -> String {
    let guard = |part: &str| {
        // After a semicolon, quotes are read as quoting. East Asian locales take the full-width signs too.
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    text.replace(char::is_control, " ").split(';').map(guard).collect::<Vec<_>>().join(";")
}

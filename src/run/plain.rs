//! Writes runs as plain records, in the benchmark's own box convention.

use serde_json::{Value, json};

use super::stated::{BASELINE_KEY, CONVERTED_KEY, DOUBT_KEY, RUN_KEY, SERIES_KEY};
use crate::error::Error;
use crate::model::{Answer, Dataset, Failed, Failure, Issue, Origin, Run, Side, Tag};

/// A line for each pair that the run has. Read again, with any flags, it gives the same score and caveats.
pub fn plain_records(run: &Run, dataset: &Dataset) -> String {
    let Origin { model, epoch, seed, .. } = &run.origin;
    let number =
        |text: &Option<String>| text.as_ref().map(|text| text.parse::<u32>().map_or_else(|_| json!(text), Value::from));
    let about = [
        ("model", model.as_ref().map(|model| json!(model))),
        ("epoch", number(epoch)),
        ("seed", number(seed)),
        ("box_order", Some(json!("xywh"))),
        ("box_scale", Some(json!(1))),
        (RUN_KEY, Some(json!(run.name))),
        (SERIES_KEY, run.series.as_ref().map(|series| json!(series))),
        (BASELINE_KEY, run.baseline.as_ref().map(|name| json!(name))),
        (CONVERTED_KEY, (!run.converted_from.is_empty()).then(|| json!(run.converted_from.join(" and ")))),
        (DOUBT_KEY, run.is_in_doubt.then_some(json!(true))),
    ];
    let mut lines = String::new();
    for (pair, answer) in dataset.pairs.iter().zip(&run.answers) {
        let mut record = match answer {
            Answer::Issues(issues) => issues_record(&pair.id, issues),
            Answer::Failed(failed) => failure_record(&pair.id, failed),
            Answer::Missing => continue,
        };
        for (key, value) in about.iter().filter_map(|(key, value)| Some((key, value.as_ref()?))) {
            record[key] = value.clone();
        }
        lines.extend([record.to_string().as_str(), "\n"]);
    }
    lines
}

/// One line of a plain run, marked so that its score is labelled as a baseline's wherever it appears.
pub fn baseline_record(baseline: &str, id: &str, issues: Result<&[Issue], &Error>) -> String {
    let mut record = match issues {
        Ok(issues) => issues_record(id, issues),
        Err(error) => json!({ "id": id, "error": error.to_string() }),
    };
    record[BASELINE_KEY] = baseline.into();
    record.to_string() + "\n"
}

fn issues_record(id: &str, issues: &[Issue]) -> Value {
    let rect = |issue: &Issue, side| {
        issue.rect(side).map(|rect| ["x", "y", "w", "h"].into_iter().zip(rect.xywh()).collect::<Value>())
    };
    let issue = |issue: &Issue| {
        let labels: Value = issue.tags.iter().map(Tag::name).collect();
        let (a, b) = (rect(issue, Side::A), rect(issue, Side::B));
        let mut written = json!({ "labels": labels, "box_a": a, "box_b": b, "confidence": issue.confidence });
        if let Some(note) = issue.note.as_deref() {
            written["note"] = note.into();
        }
        written
    };
    json!({ "id": id, "issues": issues.iter().map(issue).collect::<Value>() })
}

/// What the model said is kept under a key that is never read, since it is in the old convention.
fn failure_record(id: &str, Failed { failure, raw }: &Failed) -> Value {
    let (key, value) = match failure {
        Failure::Error | Failure::TooLarge => ("error", failure.name()),
        Failure::Refusal => ("finish_reason", "content_filter"),
        Failure::Truncated => ("finish_reason", "length"),
        Failure::NoJson | Failure::OnlyReasoning => ("response", ""),
    };
    [("id", id), (key, value), ("scry_eval_said", raw)].into_iter().collect()
}

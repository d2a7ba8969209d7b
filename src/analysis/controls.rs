//! Runs that never look at a screenshot. They are ours, not the paper's.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::model::{Answer, Dataset, Issue, Rect, Run, Side, Tag, named_enum};
use crate::sorting;

named_enum! {
    Control {
        Empty = "empty",
        FullScreen = "full-screen",
        Grid = "grid",
    }
}

impl Control {
    pub fn run(self, dataset: &Dataset) -> Run {
        let (columns, rows) = match self {
            Self::Empty => (0, 0),
            Self::FullScreen => (1, 1),
            Self::Grid => (4, 8),
        };
        let mut tags = dataset.tags.clone();
        sorting::sort(&mut tags);
        let cell = |index: u8| {
            let (w, h) = (1.0 / f64::from(columns), 1.0 / f64::from(rows));
            let rect = Rect::new([f64::from(index % columns) * w, f64::from(index / columns) * h, w, h]).ok();
            Issue { tags: tags.clone(), boxes: [rect; 2], ..Issue::default() }
        };
        let issues = Arc::new((0..columns * rows).map(cell).collect());
        let answers = vec![Answer::Issues(issues); dataset.pairs.len()];
        Run { name: self.to_string(), answers, baseline: Some(self.to_string()), ..Run::default() }
    }
}

/// One line of a plain run, marked so that its score is labelled as a baseline's wherever it appears.
pub fn baseline_record(baseline: &str, id: &str, issues: &[Issue]) -> String {
    let mut record = issues_record(id, issues);
    record["scry_eval_baseline"] = baseline.into();
    record.to_string()
}

fn issues_record(id: &str, issues: &[Issue]) -> Value {
    let issue = |issue: &Issue| {
        let labels: Vec<&str> = issue.tags.iter().map(Tag::name).collect();
        json!({ "labels": labels, "box_a": issue.rect(Side::A), "box_b": issue.rect(Side::B), "confidence": issue.confidence })
    };
    json!({ "id": id, "issues": issues.iter().map(issue).collect::<Vec<_>>() })
}

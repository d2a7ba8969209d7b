//! Runs, published rows and controls in one table, grouped by how far they can be compared.

use super::{Comparable, ControlReport, Metrics, RunReport};
use crate::analysis::Interval;
use crate::model::PublishedRow;
use crate::score::Metric;
use crate::sorting;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Ranked,
    Unverified,
    Apart,
    Controls,
}

impl Group {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Ranked => "Ranked on the official data",
            Self::Unverified => "Unranked: counts match, source not verified",
            Self::Apart => "Not comparable with the published results",
            Self::Controls => "Baselines, outside the ranking: ours, not the paper's",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub group: Group,
    pub rank: Option<usize>,
    pub name: String,
    pub remark: String,
    pub is_published: bool,
    /// Its position among the report's runs, if it is one.
    pub run: Option<usize>,
    pub recall: Option<f64>,
    pub interval: Option<Interval>,
    pub precision: Option<f64>,
    pub f1: Option<f64>,
    pub predictions_per_pair: Option<f64>,
    pub tags_per_prediction: Option<f64>,
}

/// By group, then by falling recall.
pub fn leaderboard(runs: &[RunReport], controls: &[ControlReport], published: &[PublishedRow]) -> Vec<Standing> {
    let run = |(index, run): (usize, &RunReport)| {
        let group = match run.comparable {
            _ if run.baseline.is_some() => Group::Controls,
            Comparable::Yes => Group::Ranked,
            Comparable::Unverified => Group::Unverified,
            Comparable::No => Group::Apart,
        };
        Standing {
            run: Some(index),
            interval: run.interval(Metric::Recall),
            ..measured(group, &run.name, run.standing(), &run.metrics)
        }
    };
    let control = |control: &ControlReport| {
        measured(Group::Controls, &control.name, "static control".to_owned(), &control.metrics)
    };
    let mut rows: Vec<Standing> = published
        .iter()
        .map(reported)
        .chain(runs.iter().enumerate().map(run))
        .chain(controls.iter().map(control))
        .collect();
    // Published figures have one decimal, so finer differences must not decide a rank.
    let tenths = |row: &Standing| (row.recall.unwrap_or(-1.0) * 1000.0).round() as i64;
    sorting::sort_by_key(&mut rows, |row| (row.group, -tenths(row)));
    let ranked: Vec<i64> = rows.iter().filter(|row| row.group == Group::Ranked).map(tenths).collect();
    for (row, own) in rows.iter_mut().zip(&ranked) {
        row.rank = Some(1 + ranked.iter().filter(|other| *other > own).count());
    }
    rows
}

fn measured(group: Group, name: &str, remark: String, metrics: &Metrics) -> Standing {
    Standing {
        group,
        rank: None,
        name: name.to_owned(),
        remark,
        is_published: false,
        run: None,
        recall: metrics.known_issue_recall,
        interval: None,
        precision: metrics.diagnostic_precision,
        f1: metrics.issue_f1,
        predictions_per_pair: metrics.predictions_per_pair,
        tags_per_prediction: metrics.tags_per_prediction,
    }
}

fn reported(row: &PublishedRow) -> Standing {
    Standing {
        group: Group::Ranked,
        rank: None,
        name: row.model.clone(),
        remark: row.note.as_ref().map_or("published".to_owned(), |note| format!("published; {note}")),
        is_published: true,
        run: None,
        recall: Some(row.recall),
        interval: None,
        precision: Some(row.precision),
        f1: Some(row.f1),
        predictions_per_pair: None,
        tags_per_prediction: None,
    }
}

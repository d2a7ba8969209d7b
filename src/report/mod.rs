//! The report and its renderings. The field names of these types are a public format.

mod chart;
mod charts;
mod comparable;
mod csv;
mod detail;
mod documents;
mod evaluation;
mod filter;
mod leaderboard;
mod run;
mod tables;
mod task;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;

use serde::{Deserialize, Serialize};

pub use chart::Chart;
pub use charts::{curve_charts, recall_against_precision};
pub use comparable::{Comparable, judge};
pub use detail::{IssueDetail, PairDetail, RunOnPair, Status};
pub use documents::method;
pub use evaluation::{Evaluation, Export};
pub use filter::{Filter, Outcome, PairRow, Sort, list_pairs};
pub use leaderboard::{Standing, leaderboard};
pub use run::{Metrics, RunReport};
pub use tables::{Table, comparison_tables, leaderboard_table, range, run_tables};
pub use task::{PROMPT_VERSION, TaskKit};

use crate::analysis::{Comparison, Control};
use crate::model::{Dataset, Protocol};
use crate::score;

/// Holds no clock time, so the same input always gives the same bytes.
/// Only the page deserializes one, and it asks for the optional parts by themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// The version of scry-eval.
    pub version: String,
    pub dataset: DatasetReport,
    pub protocol: Protocol,
    pub runs: Vec<RunReport>,
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub comparison: Option<Comparison>,
    /// Our static controls on this dataset, with the explanation.
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub static_controls: Option<Vec<ControlReport>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetReport {
    pub source: String,
    pub revision: Option<String>,
    pub fingerprint: String,
    pub pairs: usize,
    pub known_issues: usize,
    pub controls: usize,
    pub partial: bool,
    pub synthetic: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlReport {
    pub name: String,
    pub metrics: Metrics,
}

/// What a report holds beyond the scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Depth {
    pub explain: bool,
    /// The positions of BASE and OTHER among the runs.
    pub compare: Option<[usize; 2]>,
}

impl Report {
    pub fn without_runs(dataset: &Dataset, protocol: Protocol, depth: Depth) -> Self {
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            dataset: DatasetReport::new(dataset),
            protocol,
            runs: Vec::new(),
            comparison: None,
            static_controls: depth.explain.then(|| ControlReport::all(dataset, protocol)),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// What every export carries, so that its figures can be traced.
    pub fn stamp(&self) -> String {
        let DatasetReport { source, revision, fingerprint, synthetic, .. } = &self.dataset;
        let revision = revision.as_ref().map(|revision| format!(", revision {revision}")).unwrap_or_default();
        let synthetic = if *synthetic { " (synthetic)" } else { "" };
        format!(
            "scry-eval {}; dataset {source}{synthetic}{revision}, fingerprint {fingerprint}; {}",
            self.version, self.protocol
        )
    }
}

impl DatasetReport {
    pub fn new(dataset: &Dataset) -> Self {
        let (counts, provenance) = (dataset.counts(), &dataset.provenance);
        Self {
            source: provenance.source.clone(),
            revision: provenance.revision.clone(),
            fingerprint: dataset.fingerprint().to_owned(),
            pairs: counts.pairs,
            known_issues: counts.known_issues,
            controls: counts.controls,
            partial: provenance.partial.is_some(),
            synthetic: provenance.synthetic,
        }
    }
}

impl ControlReport {
    pub fn all(dataset: &Dataset, protocol: Protocol) -> Vec<Self> {
        let report = |control: &Control| {
            let run = control.run(dataset);
            Self { metrics: score::total(dataset, &run, protocol).into(), name: run.name }
        };
        Control::ALL.iter().map(report).collect()
    }
}

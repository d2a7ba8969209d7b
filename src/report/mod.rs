//! The report and its renderings. The field names of these types are a public format.

mod chart;
mod charts;
mod comparable;
mod csv;
mod detail;
mod documents;
mod filter;
mod leaderboard;
mod run;
mod tables;
mod task;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::csv::{issues_csv, pairs_csv};
pub use chart::Chart;
pub use charts::{curve_charts, recall_against_precision};
pub use comparable::{Comparable, judge};
pub use detail::{IssueDetail, PairDetail, RunOnPair, Status};
pub use documents::{latex, markdown, method};
pub use filter::{Filter, Outcome, PairRow, Sort, list_pairs};
pub use leaderboard::{Standing, leaderboard};
pub use run::{Metrics, RunReport};
pub use tables::{Table, comparison_tables, leaderboard_table, range, run_tables};
pub use task::{PROMPT_VERSION, TaskKit};

use crate::analysis::{Clusters, Comparison, Control};
use crate::model::{Benchmark, Dataset, Protocol};
use crate::score::Scoring;

/// Holds no clock time, so the same input always gives the same bytes.
/// Only the page deserializes one, and it asks for the optional parts by themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Report {
    pub format: u32,
    /// The version of scry-eval.
    pub version: String,
    pub dataset: DatasetReport,
    pub protocol: Protocol,
    pub runs: Vec<RunReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", serde(skip_deserializing))]
    pub comparison: Option<Comparison>,
    /// Our static controls on this dataset, with the explanation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", serde(skip_deserializing))]
    pub static_controls: Option<Vec<ControlReport>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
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
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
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
    /// `scorings` were all made on `dataset` under `protocol`.
    pub fn new(
        dataset: &Dataset,
        scorings: &[Scoring<'_>],
        protocol: Protocol,
        benchmark: &Benchmark,
        depth: Depth,
    ) -> Self {
        let compare = |[base, other]: [usize; 2]| Some(Comparison::new(scorings.get(base)?, scorings.get(other)?));
        Self {
            format: 1,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            dataset: DatasetReport::new(dataset),
            protocol,
            runs: scorings.iter().map(|scoring| RunReport::new(scoring, benchmark, depth.explain)).collect(),
            comparison: depth.compare.and_then(compare),
            static_controls: depth.explain.then(|| ControlReport::all(dataset, protocol)),
        }
    }

    /// For the page to show while the whole report is made. It is never exported.
    pub fn draft(dataset: &Dataset, scorings: &[Scoring<'_>], protocol: Protocol, benchmark: &Benchmark) -> Self {
        let draft = |scoring: &Scoring<'_>| RunReport::draft(scoring, &Clusters::new(&scoring.pairs), benchmark);
        Self {
            runs: scorings.iter().map(draft).collect(),
            ..Self::new(dataset, &[], protocol, benchmark, Depth::default())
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
            Self { metrics: Scoring::new(dataset, &run, protocol).total().into(), name: run.name }
        };
        Control::ALL.iter().map(report).collect()
    }
}

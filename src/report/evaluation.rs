//! The one way from a dataset and runs to a report or an export. Every shell takes it.

use serde::{Deserialize, Serialize};

use super::csv::{issues_csv, pairs_csv};
use super::documents::{latex, markdown};
use super::{Depth, Report, RunReport};
use crate::analysis::Comparison;
use crate::model::{Benchmark, Dataset, Protocol, Run};
use crate::score::Scoring;

/// A file that a report can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Json,
    Markdown,
    Latex,
    PairsCsv,
    IssuesCsv,
    RetryIds,
}

impl Export {
    /// Whether it has rows about pairs, which a report does not hold.
    pub fn is_rows(self) -> bool {
        matches!(self, Self::PairsCsv | Self::IssuesCsv | Self::RetryIds)
    }
}

/// Runs that were matched against one dataset under one protocol.
pub struct Evaluation<'a> {
    /// One for each run, in the order given.
    pub scorings: Vec<Scoring<'a>>,
    dataset: &'a Dataset,
    protocol: Protocol,
    benchmark: &'a Benchmark,
}

impl<'a> Evaluation<'a> {
    /// `runs` were all read against `dataset`.
    pub fn new(
        dataset: &'a Dataset,
        runs: impl IntoIterator<Item = &'a Run>,
        protocol: Protocol,
        benchmark: &'a Benchmark,
    ) -> Self {
        let scorings = runs.into_iter().map(|run| Scoring::new(dataset, run, protocol)).collect();
        Self { scorings, dataset, protocol, benchmark }
    }

    pub fn report(&self, depth: Depth) -> Report {
        let mut report = Report::without_runs(self.dataset, self.protocol, depth);
        self.add_to(&mut report, depth);
        report
    }

    /// Lets one report cover more runs than memory could hold at once.
    pub fn add_to(&self, report: &mut Report, depth: Depth) {
        let Self { ref scorings, benchmark, .. } = *self;
        let compare = |[base, other]: [usize; 2]| Some(Comparison::new(scorings.get(base)?, scorings.get(other)?));
        report.runs.extend(scorings.iter().map(|scoring| RunReport::new(scoring, benchmark, depth.explain)));
        report.comparison = depth.compare.and_then(compare);
    }

    /// The text of the file. This evaluation's runs are the last in `report`. Rows are given for those runs only, to
    /// follow the rows of the earlier ones.
    pub fn export(&self, export: Export, report: &Report) -> String {
        match export {
            Export::Json => report.to_json(),
            Export::Markdown => markdown(report, self.benchmark),
            Export::Latex => latex(report, self.benchmark),
            Export::PairsCsv => pairs_csv(report, &self.scorings),
            Export::IssuesCsv => issues_csv(report, &self.scorings),
            Export::RetryIds => self.scorings.iter().map(|scoring| scoring.run.retry_ids(self.dataset)).collect(),
        }
    }
}

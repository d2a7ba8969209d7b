//! A series' part of the report.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::comparable::{caveats, standing};
use super::{Comparable, Metrics, RunReport};
use crate::analysis::{Clusters, Consistency, Interval, in_all, interval_of, mean, standard_deviation};
use crate::score::{Metric, Scoring};

/// Several samples of one model. Each is also one of the report's runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesReport {
    pub name: String,
    pub runs: Vec<String>,
    pub comparable: Comparable,
    pub comparable_reason: String,
    pub caveats: Vec<String>,
    pub mean: OverSamples,
    /// It divides by n - 1.
    pub sd: OverSamples,
    /// For the means.
    pub intervals: IndexMap<Metric, Option<Interval>>,
    /// The known issues on the pairs that count in every sample, by which samples matched them.
    pub found_by: IndexMap<Consistency, usize>,
}

/// A statistic of each figure, over the samples in which that figure is defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OverSamples {
    pub known_issues: Option<f64>,
    pub predicted_issues: Option<f64>,
    pub matched_issues: Option<f64>,
    pub known_issue_recall: Option<f64>,
    pub diagnostic_precision: Option<f64>,
    pub issue_f1: Option<f64>,
    pub screen_hit_rate: Option<f64>,
    pub control_flag_rate: Option<f64>,
    pub predictions_per_pair: Option<f64>,
    pub tags_per_prediction: Option<f64>,
}

impl SeriesReport {
    pub const METHOD: &str = "A series shows the mean of its samples ± their standard deviation. Its interval covers the \
        choice of apps and the model's noise on each pair. It does not cover another prompt, or a change that shifts a \
        whole sample.";

    /// One for each series that these runs name, in the order of their first samples.
    /// `reports` are those of `scorings`.
    pub fn all(scorings: &[Scoring<'_>], reports: &[RunReport]) -> Vec<Self> {
        let mut series = IndexMap::<&str, (Vec<&Scoring<'_>>, &RunReport)>::new();
        for (scoring, report) in scorings.iter().zip(reports) {
            if let Some(name) = &scoring.run.series {
                let (samples, least_comparable) = series.entry(name).or_insert((Vec::new(), report));
                samples.push(scoring);
                if report.comparable == Comparable::No && least_comparable.comparable != Comparable::No {
                    *least_comparable = report;
                }
            }
        }
        series.iter().map(|(name, (samples, least_comparable))| Self::new(name, samples, least_comparable)).collect()
    }

    fn new(name: &str, samples: &[&Scoring<'_>], least_comparable: &RunReport) -> Self {
        let dataset = samples[0].dataset;
        let runs: Vec<_> = samples.iter().map(|scoring| scoring.run).collect();
        let metrics: Vec<Metrics> = samples.iter().map(|scoring| scoring.total().into()).collect();
        let clusters =
            Clusters::aligned(&samples.iter().map(|scoring| scoring.pairs.iter().collect()).collect::<Vec<_>>());
        let mut found_by: IndexMap<_, _> = Consistency::ALL.iter().map(|&finders| (finders, 0)).collect();
        for scores in (0..dataset.pairs.len()).filter_map(|pair| in_all(samples.iter().copied(), pair)) {
            Consistency::each(&scores).for_each(|finders| *found_by.entry(finders).or_default() += 1);
        }
        Self {
            name: name.to_owned(),
            runs: runs.iter().map(|run| run.name.clone()).collect(),
            comparable: least_comparable.comparable,
            comparable_reason: least_comparable.comparable_reason.clone(),
            caveats: caveats(&runs, dataset),
            mean: OverSamples::mean(&metrics),
            sd: OverSamples::new(&metrics, standard_deviation),
            intervals: Metric::ALL.iter().map(|&metric| (metric, interval_of(metric, &clusters))).collect(),
            found_by,
        }
    }

    pub fn interval(&self, metric: Metric) -> Option<Interval> {
        self.intervals.get(&metric).copied().flatten()
    }

    pub fn standing(&self) -> String {
        standing(&self.comparable_reason, &self.caveats)
    }
}

impl OverSamples {
    pub(super) fn mean(samples: &[Metrics]) -> Self {
        Self::new(samples, |values| mean(values.iter().copied()))
    }

    fn new(samples: &[Metrics], statistic: fn(&[f64]) -> Option<f64>) -> Self {
        let of =
            |figure: fn(&Metrics) -> Option<f64>| statistic(&samples.iter().filter_map(figure).collect::<Vec<_>>());
        Self {
            known_issues: of(|sample| Some(sample.known_issues as f64)),
            predicted_issues: of(|sample| Some(sample.predicted_issues as f64)),
            matched_issues: of(|sample| Some(sample.matched_issues as f64)),
            known_issue_recall: of(|sample| sample.known_issue_recall),
            diagnostic_precision: of(|sample| sample.diagnostic_precision),
            issue_f1: of(|sample| sample.issue_f1),
            screen_hit_rate: of(|sample| sample.screen_hit_rate),
            control_flag_rate: of(|sample| sample.control_flag_rate),
            predictions_per_pair: of(|sample| sample.predictions_per_pair),
            tags_per_prediction: of(|sample| sample.tags_per_prediction),
        }
    }

    pub fn value(&self, metric: Metric) -> Option<f64> {
        match metric {
            Metric::Recall => self.known_issue_recall,
            Metric::Precision => self.diagnostic_precision,
            Metric::F1 => self.issue_f1,
            Metric::ScreenHitRate => self.screen_hit_rate,
            Metric::ControlFlagRate => self.control_flag_rate,
        }
    }
}

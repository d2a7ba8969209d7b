//! Runs, series, published rows and controls in one table, grouped by how far they can be compared.

use super::{Comparable, ControlReport, OverSamples, RunReport, SeriesReport};
use crate::analysis::Interval;
use crate::model::PublishedRow;
use crate::score::Metric;
use crate::sorting;
use crate::text::counted;

const INTERVALS: [Metric; 2] = [Metric::Recall, Metric::Precision];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Ranked,
    Unverified,
    Apart,
    Controls,
}

impl Group {
    /// `is_own` is for a dataset that has nothing to do with the benchmark.
    pub fn heading(self, is_own: bool) -> &'static str {
        match self {
            Self::Apart if is_own => "Runs on this dataset",
            Self::Controls if is_own => "Baselines",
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
    pub has_caveats: bool,
    pub is_published: bool,
    /// Its position among the report's runs, or that of its first sample.
    pub run: Option<usize>,
    pub figures: OverSamples,
    /// Of recall and of precision.
    pub intervals: [Option<Interval>; 2],
    /// Only a series has these.
    pub sd: OverSamples,
    pub samples: Vec<Standing>,
}

/// By group, then by falling recall. A series takes one row.
pub fn leaderboard(
    runs: &[RunReport],
    series: &[SeriesReport],
    controls: &[ControlReport],
    published: &[PublishedRow],
) -> Vec<Standing> {
    let in_series = |name: Option<&String>| -> Vec<Standing> {
        runs.iter().enumerate().filter(|(_, run)| run.series.as_ref() == name).map(of_run).collect()
    };
    let of_series = |series: &SeriesReport| {
        let samples = in_series(Some(&series.name));
        Some(Standing {
            name: series.name.clone(),
            remark: series.standing(),
            has_caveats: !series.caveats.is_empty(),
            figures: series.mean,
            intervals: INTERVALS.map(|metric| series.interval(metric)),
            sd: series.sd,
            samples: samples.clone(),
            ..samples.into_iter().min_by_key(|sample| std::cmp::Reverse(sample.group))?
        })
    };
    let of_control = |ControlReport { name, metrics }: &ControlReport| {
        let is_part = runs.iter().any(|run| metrics.pairs < run.reviewed_coverage().pairs());
        let scope = is_part.then(|| format!(" on the {} that all runs answered", counted(metrics.pairs, "pair")));
        Standing::new(
            Group::Controls,
            name,
            format!("static control{}", scope.unwrap_or_default()),
            OverSamples::mean(&[*metrics]),
        )
    };
    let mut rows: Vec<Standing> = published.iter().map(reported).collect();
    rows.extend(series.iter().filter_map(of_series).chain(in_series(None)).chain(controls.iter().map(of_control)));
    // Published figures have one decimal, so finer differences must not decide a rank.
    let tenths = |row: &Standing| (row.figures.known_issue_recall.unwrap_or(-1.0) * 1000.0).round() as i64;
    sorting::sort_by_key(&mut rows, |row| (row.group, -tenths(row)));
    let ranked: Vec<i64> = rows.iter().filter(|row| row.group == Group::Ranked).map(tenths).collect();
    for (row, own) in rows.iter_mut().zip(&ranked) {
        row.rank = Some(1 + ranked.iter().filter(|other| *other > own).count());
    }
    rows
}

impl Standing {
    /// The remark, where nothing else says that the row is a series.
    pub fn full_remark(&self) -> String {
        match self.samples.len() {
            0 => self.remark.clone(),
            samples => format!("mean of {}; {}", counted(samples, "sample"), self.remark),
        }
    }

    fn new(group: Group, name: &str, remark: String, figures: OverSamples) -> Self {
        let (rank, has_caveats, is_published, run, intervals, sd, samples) = Default::default();
        Self {
            group,
            rank,
            name: name.to_owned(),
            remark,
            has_caveats,
            is_published,
            run,
            figures,
            intervals,
            sd,
            samples,
        }
    }
}

fn of_run((index, run): (usize, &RunReport)) -> Standing {
    let group = match run.comparable {
        _ if run.baseline.is_some() => Group::Controls,
        Comparable::Yes => Group::Ranked,
        Comparable::Unverified => Group::Unverified,
        Comparable::No => Group::Apart,
    };
    Standing {
        run: Some(index),
        has_caveats: !run.caveats.is_empty(),
        intervals: INTERVALS.map(|metric| run.interval(metric)),
        ..Standing::new(group, &run.name, run.standing(), OverSamples::mean(&[run.metrics]))
    }
}

fn reported(row: &PublishedRow) -> Standing {
    let remark = row.note.as_ref().map_or("published".to_owned(), |note| format!("published; {note}"));
    let figures = OverSamples {
        known_issue_recall: Some(row.recall),
        diagnostic_precision: Some(row.precision),
        issue_f1: Some(row.f1),
        ..OverSamples::default()
    };
    Standing { is_published: true, ..Standing::new(Group::Ranked, &row.model, remark, figures) }
}

//! Two runs on the same pairs.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::intervals::{Series, bootstrap_differences};
use super::{Clusters, Interval, MIN_BOOTSTRAP_CLUSTERS};
use crate::model::{Density, Tag, named_enum};
use crate::score::{Fraction, Metric, PairScore, Scoring};
use crate::text::{counted, points};

/// Every difference is OTHER minus BASE.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub base: String,
    pub other: String,
    /// The pairs that count in both runs.
    pub pairs: usize,
    /// Whether the difference in recall is beyond noise, in a sentence.
    pub summary: String,
    pub known_issue_recall: Difference,
    pub diagnostic_precision: Difference,
    pub issue_f1: Difference,
    pub screen_hit_rate: Difference,
    pub control_flag_rate: Difference,
    /// Differences in recall.
    pub by_density: IndexMap<Density, Difference>,
    pub by_tag: IndexMap<String, Difference>,
    /// Known issues, by which runs matched them.
    pub found_by: IndexMap<Found, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_field_names, reason = "these are report keys")]
pub struct Difference {
    pub base: Option<f64>,
    pub other: Option<f64>,
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
}

named_enum! {
    Found {
        Both = "both",
        BaseOnly = "base_only",
        OtherOnly = "other_only",
        Neither = "neither",
    }
}

impl Found {
    /// For each known issue of a pair.
    pub fn each(base: &PairScore<'_>, other: &PairScore<'_>) -> impl Iterator<Item = Self> {
        let is_matched = |score: &PairScore<'_>, known| score.match_of_known(known).is_some();
        (0..base.pair.known.len()).map(move |known| Self::of(is_matched(base, known), is_matched(other, known)))
    }

    pub fn of(by_base: bool, by_other: bool) -> Self {
        match (by_base, by_other) {
            (true, true) => Self::Both,
            (true, false) => Self::BaseOnly,
            (false, true) => Self::OtherOnly,
            (false, false) => Self::Neither,
        }
    }

    pub fn label(self, base: &str, other: &str) -> String {
        match self {
            Self::Both => "Both runs".to_owned(),
            Self::BaseOnly => format!("Only {base}"),
            Self::OtherOnly => format!("Only {other}"),
            Self::Neither => "Neither run".to_owned(),
        }
    }
}

impl Difference {
    fn new(series: &Series<2>, interval: Option<Interval>) -> Self {
        let [base, other] = [0, 1].map(|run| series.iter().map(|(_, counts)| counts[run]).sum::<Fraction>().value());
        Self { base, other, difference: base.zip(other).map(|(base, other)| other - base), interval }
    }

    pub fn is_beyond_noise(&self) -> bool {
        self.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }

    /// Such as "-1.2 to +8.0".
    pub fn interval_text(&self) -> String {
        self.interval.map_or(points(None), |[low, high]| format!("{} to {}", points(Some(low)), points(Some(high))))
    }
}

impl Comparison {
    pub fn new(base: &Scoring<'_>, other: &Scoring<'_>) -> Self {
        let shared: Vec<[&PairScore<'_>; 2]> =
            base.pairs.iter().filter_map(|score| Some([score, other.pair(score.index)?])).collect();
        let clusters = [0, 1].map(|run| Clusters::new(shared.iter().map(|scores| scores[run])));
        let (metrics, densities, tags) = differences(&clusters, &base.dataset.tags);
        let metric = |metric: Metric| metrics[metric as usize];
        let mut found_by: IndexMap<_, _> = Found::ALL.iter().map(|&found| (found, 0)).collect();
        for found in shared.iter().flat_map(|[base, other]| Found::each(base, other)) {
            *found_by.entry(found).or_default() += 1;
        }
        let recall = metric(Metric::Recall);
        Self {
            base: base.run.name.clone(),
            other: other.run.name.clone(),
            pairs: shared.len(),
            summary: summary(&recall, base, other, shared.len()),
            known_issue_recall: recall,
            diagnostic_precision: metric(Metric::Precision),
            issue_f1: metric(Metric::F1),
            screen_hit_rate: metric(Metric::ScreenHitRate),
            control_flag_rate: metric(Metric::ControlFlagRate),
            by_density: Density::ALL.iter().copied().zip(densities).filter(|(_, found)| found.base.is_some()).collect(),
            by_tag: base
                .dataset
                .tags
                .iter()
                .map(|tag| tag.name().to_owned())
                .zip(tags)
                .filter(|(_, found)| found.base.is_some())
                .collect(),
            found_by,
        }
    }

    pub fn metric(&self, metric: Metric) -> &Difference {
        match metric {
            Metric::Recall => &self.known_issue_recall,
            Metric::Precision => &self.diagnostic_precision,
            Metric::F1 => &self.issue_f1,
            Metric::ScreenHitRate => &self.screen_hit_rate,
            Metric::ControlFlagRate => &self.control_flag_rate,
        }
    }
}

/// In each metric, in recall for each density, and in recall for each of `tags`.
fn differences(runs: &[Clusters<'_>; 2], tags: &[Tag]) -> (Vec<Difference>, Vec<Difference>, Vec<Difference>) {
    let paired = |of: &dyn Fn(&Clusters<'_>) -> Vec<Fraction>| -> Series<2> {
        let [base, other] = runs.each_ref().map(of);
        let all = base.into_iter().zip(other).map(<[Fraction; 2]>::from).enumerate();
        all.filter(|(_, counts)| *counts != [Fraction::default(); 2]).collect()
    };
    let metric = |&metric| paired(&|clusters| clusters.metric(metric));
    let density =
        |&density| paired(&|clusters| clusters.density(density).iter().map(|tally| Metric::Recall.of(tally)).collect());
    // The runs have the same known issues, so a tag is in the same clusters of both.
    let tag = |tag| {
        let both = runs[0].tag(tag).iter().zip(runs[1].tag(tag));
        both.map(|(&(cluster, base), (_, other))| (cluster, [base.recall, other.recall])).collect()
    };
    let series: Vec<Series<2>> =
        Metric::ALL.iter().map(metric).chain(Density::ALL.iter().map(density)).chain(tags.iter().map(tag)).collect();
    let intervals = bootstrap_differences(runs[0].count(), &series);
    let mut all = series.iter().zip(intervals).map(|(series, interval)| Difference::new(series, interval));
    (all.by_ref().take(Metric::ALL.len()).collect(), all.by_ref().take(Density::ALL.len()).collect(), all.collect())
}

fn summary(recall: &Difference, base: &Scoring<'_>, other: &Scoring<'_>, pairs: usize) -> String {
    let Some(difference) = recall.difference else {
        return "No known issue counts in both runs, so there is no recall to compare.".to_owned();
    };
    let scope = base.protocol.answered_only.then(|| format!("On the {} that both answered, ", counted(pairs, "pair")));
    let clusters = if base.dataset.pairs.iter().any(|pair| pair.app.is_some()) { "apps" } else { "pairs" };
    let (base, other) = (&base.run.name, &other.run.name);
    let gap = match difference {
        0.0 => format!("{other} has the same recall as {base}"),
        _ => format!(
            "{other} has {:.1} points {} recall than {base}",
            difference.abs() * 100.0,
            if difference > 0.0 { "more" } else { "less" }
        ),
    };
    let (gap, interval) = (scope.unwrap_or_default() + &gap, recall.interval_text());
    match (recall.interval, recall.is_beyond_noise()) {
        (None, _) => {
            format!(
                "{gap}. Whether that is noise cannot be told from fewer than \
             {MIN_BOOTSTRAP_CLUSTERS} {clusters} with known issues."
            )
        }
        (_, true) => format!("{gap}. That is beyond noise: the 95% interval, {interval}, excludes zero."),
        (_, false) => format!("{gap}. That is within noise: the 95% interval, {interval}, includes zero."),
    }
}

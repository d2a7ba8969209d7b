use std::collections::BTreeMap;

use crate::model::{Density, Tag};
use crate::score::{Fraction, Metric, PairScore, TagTally, Tally};

/// Scored pairs grouped by app, since pairs of one app resemble each other. A pair without an app stands alone.
pub struct Clusters<'a>(Vec<Vec<&'a PairScore<'a>>>);

impl<'a> Clusters<'a> {
    pub fn new(scores: impl IntoIterator<Item = &'a PairScore<'a>>) -> Self {
        let mut clusters = BTreeMap::<_, Vec<_>>::new();
        for score in scores {
            clusters.entry(score.pair.app.as_deref().ok_or(score.index)).or_default().push(score);
        }
        Self(clusters.into_values().collect())
    }

    /// The named apps, in order, each with its counts.
    pub fn apps(&self) -> impl Iterator<Item = (&'a str, Tally)> {
        self.0.iter().filter_map(|scores| {
            Some((scores.first()?.pair.app.as_deref()?, scores.iter().copied().map(Tally::of).sum()))
        })
    }

    pub fn metric(&self, metric: Metric) -> Vec<Fraction> {
        self.0.iter().map(|scores| metric.of(&scores.iter().copied().map(Tally::of).sum())).collect()
    }

    pub fn density(&self, density: Density) -> Vec<Tally> {
        self.0
            .iter()
            .map(|scores| scores.iter().copied().filter(|score| score.pair.density() == density).map(Tally::of).sum())
            .collect()
    }

    pub fn tag(&self, tag: &Tag) -> Vec<TagTally> {
        self.0.iter().map(|scores| TagTally::of(scores.iter().copied(), tag)).collect()
    }
}

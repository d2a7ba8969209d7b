use std::collections::BTreeMap;

use crate::model::{Density, Tag};
use crate::score::{Fraction, Metric, PairScore, TagTally, Tally};

/// Counts by app, since pairs of one app resemble each other. A pair without an app stands alone.
pub struct Clusters<'a>(BTreeMap<Result<&'a str, usize>, Cluster<'a>>);

#[derive(Default)]
struct Cluster<'a> {
    /// Indexed by [`Density`].
    by_density: [Tally; Density::ALL.len()],
    by_tag: Vec<(&'a Tag, TagTally)>,
}

impl<'a> Clusters<'a> {
    pub fn new(scores: impl IntoIterator<Item = &'a PairScore<'a>>) -> Self {
        let mut clusters = BTreeMap::<_, Cluster<'_>>::new();
        for score in scores {
            clusters.entry(score.pair.app.as_deref().ok_or(score.index)).or_default().add(score);
        }
        Self(clusters)
    }

    /// The named apps, in order, each with its counts.
    pub fn apps(&self) -> impl Iterator<Item = (&'a str, Tally)> {
        self.0.iter().filter_map(|(app, cluster)| Some((app.ok()?, cluster.total())))
    }

    pub fn metric(&self, metric: Metric) -> Vec<Fraction> {
        self.0.values().map(|cluster| metric.of(&cluster.total())).collect()
    }

    pub fn density(&self, density: Density) -> Vec<Tally> {
        self.0.values().map(|cluster| cluster.by_density[density as usize]).collect()
    }

    pub fn tag(&self, tag: &Tag) -> Vec<TagTally> {
        let tally = |cluster: &Cluster<'_>| cluster.by_tag.iter().find(|(own, _)| *own == tag).map(|&(_, tally)| tally);
        self.0.values().map(|cluster| tally(cluster).unwrap_or_default()).collect()
    }
}

impl<'a> Cluster<'a> {
    fn add(&mut self, score: &PairScore<'a>) {
        let density = &mut self.by_density[score.pair.density() as usize];
        *density = [*density, score.tally].into_iter().sum();
        for (tag, tally) in TagTally::each(score) {
            match self.by_tag.iter_mut().find(|(own, _)| *own == tag) {
                Some((_, sum)) => *sum = [*sum, tally].into_iter().sum(),
                None => self.by_tag.push((tag, tally)),
            }
        }
    }

    fn total(&self) -> Tally {
        self.by_density.into_iter().sum()
    }
}

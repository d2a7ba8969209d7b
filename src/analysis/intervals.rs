//! 95% intervals that allow for clustering. `docs/scoring.md` gives the formulas.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Random;
use crate::model::round_nano;
use crate::score::Fraction;
use crate::sorting;

pub type Interval = [f64; 2];

/// With fewer, a percentile bootstrap covers far less than it claims.
pub const MIN_BOOTSTRAP_CLUSTERS: usize = 20;
const DRAWS: usize = 10_000;
const SEED: u64 = 2026;

/// A Wilson interval at the effective sample size, with Student's t in place of z.
pub fn clustered_wilson(clusters: impl IntoIterator<Item = Fraction>) -> Option<Interval> {
    let clusters: Vec<Fraction> = clusters.into_iter().filter(|cluster| cluster.whole > 0).collect();
    let total: Fraction = clusters.iter().copied().sum();
    let (p, n, count) = (total.value()?, total.whole as f64, clusters.len() as f64);
    let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
    let squares: f64 = clusters
        .iter()
        .map(|cluster| cluster.part as f64 - p * cluster.whole as f64)
        .map(|residual| residual * residual)
        .sum();
    let variance = count / (count - 1.0) * squares / (n * n);
    let effective = if variance > 0.0 { n.min(p * (1.0 - p) / variance) } else { n };
    Some(wilson(p, effective, t))
}

pub(super) fn wilson(p: f64, n: f64, z: f64) -> Interval {
    let centre = p + z * z / (2.0 * n);
    let margin = z * (p * (1.0 - p) / n + z * z / (4.0 * n * n)).sqrt();
    [centre - margin, centre + margin].map(|end| round_nano(end / (1.0 + z * z / n)).clamp(0.0, 1.0) + 0.0)
}

pub fn bootstrap_ratio(clusters: &[Fraction]) -> Option<Interval> {
    bootstrap([clusters], |[ratio]| ratio.value())
}

/// For `other` minus `base`, which are given for the same clusters and get the same draws.
pub(super) fn bootstrap_difference(base: &[Fraction], other: &[Fraction]) -> Option<Interval> {
    bootstrap([base, other], |[base, other]| Some(other.value()? - base.value()?))
}

fn bootstrap<const N: usize>(
    series: [&[Fraction]; N],
    statistic: impl Fn([Fraction; N]) -> Option<f64>,
) -> Option<Interval> {
    if series
        .iter()
        .any(|clusters| clusters.iter().filter(|cluster| cluster.whole > 0).count() < MIN_BOOTSTRAP_CLUSTERS)
    {
        return None;
    }
    let (count, mut random) = (series[0].len(), Random::new(SEED));
    let draw = |_| {
        let mut sums = [Fraction::default(); N];
        for _ in 0..count {
            let drawn = random.below(count);
            for (sum, clusters) in sums.iter_mut().zip(series) {
                sum.part += clusters[drawn].part;
                sum.whole += clusters[drawn].whole;
            }
        }
        statistic(sums)
    };
    let mut values: Vec<f64> = (0..DRAWS).filter_map(draw).collect();
    sorting::sort_by(&mut values, f64::total_cmp);
    Some([percentile(&values, 0.025)?, percentile(&values, 0.975)?])
}

/// Interpolates linearly, as `numpy.percentile` does.
fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    let position = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(round_nano(below + (above - below) * position.fract()) + 0.0)
}

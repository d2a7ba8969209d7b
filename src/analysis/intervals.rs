//! 95% intervals that allow for clustering. `docs/scoring.md` gives the formulas.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Random;
use crate::model::round_nano;
use crate::score::Fraction;
use crate::sorting;

pub type Interval = [f64; 2];
/// A ratio's counts in `RUNS` runs, each with the position of its cluster. Clusters that hold nothing may be left out.
pub(super) type Series<const RUNS: usize> = Vec<(usize, [Fraction; RUNS])>;

/// With fewer, a percentile bootstrap covers far less than it claims.
pub const MIN_BOOTSTRAP_CLUSTERS: usize = 20;
const DRAWS: usize = 10_000;
const SEED: u64 = 2026;
/// The draws of this many series take 20 MB.
const SERIES_AT_ONCE: usize = 256;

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
    let series = clusters.iter().map(|&cluster| [cluster]).enumerate().collect();
    bootstrap(clusters.len(), &[series], |[ratio]| ratio.value())[0]
}

/// For each series, the second run minus the first.
pub(super) fn bootstrap_differences(clusters: usize, series: &[Series<2>]) -> Vec<Option<Interval>> {
    bootstrap(clusters, series, |[base, other]| Some(other.value()? - base.value()?))
}

/// Every series gets the same draws. They are made once for many, so a series costs only the clusters that it holds.
fn bootstrap<const RUNS: usize>(
    clusters: usize,
    series: &[Series<RUNS>],
    statistic: impl Fn([Fraction; RUNS]) -> Option<f64>,
) -> Vec<Option<Interval>> {
    let filled = |at: usize, run: usize| series[at].iter().filter(|(_, counts)| counts[run].whole > 0).count();
    let is_large = |&at: &usize| (0..RUNS).all(|run| filled(at, run) >= MIN_BOOTSTRAP_CLUSTERS);
    let large: Vec<usize> = (0..series.len()).filter(is_large).collect();
    let (mut intervals, mut times_drawn) = (vec![None; series.len()], vec![0; clusters]);
    for batch in large.chunks(SERIES_AT_ONCE) {
        let (mut random, mut values) = (Random::new(SEED), vec![Vec::new(); batch.len()]);
        for _ in 0..DRAWS {
            times_drawn.fill(0);
            for _ in 0..clusters {
                times_drawn[random.below(clusters)] += 1;
            }
            for (&at, values) in batch.iter().zip(&mut values) {
                values.extend(statistic(resampled(&series[at], &times_drawn)));
            }
        }
        for (&at, mut values) in batch.iter().zip(values) {
            sorting::sort_by(&mut values, f64::total_cmp);
            intervals[at] = percentile(&values, 0.025).zip(percentile(&values, 0.975)).map(Interval::from);
        }
    }
    intervals
}

fn resampled<const RUNS: usize>(series: &Series<RUNS>, times_drawn: &[usize]) -> [Fraction; RUNS] {
    let mut sums = [Fraction::default(); RUNS];
    for (cluster, counts) in series {
        for (sum, counts) in sums.iter_mut().zip(counts) {
            sum.part += counts.part * times_drawn[*cluster];
            sum.whole += counts.whole * times_drawn[*cluster];
        }
    }
    sums
}

/// Interpolates linearly, as `numpy.percentile` does.
fn percentile(sorted: &[f64], share: f64) -> Option<f64> {
    let position = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    Some(round_nano(below + (above - below) * position.fract()) + 0.0)
}

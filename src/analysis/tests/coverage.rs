//! How often a 95% interval holds the truth, on simulated benchmarks in which an app's issues resemble each other.

use super::happens;
use crate::analysis::intervals::wilson;
use crate::analysis::{Interval, Random, clustered_wilson};
use crate::score::Fraction;

const TRIALS: usize = 1000;

/// 52 apps of very different sizes, with about 557 issues, of which `share` are in the slice.
fn simulate(random: &mut Random, recall: f64, share: f64) -> Vec<Fraction> {
    let app = |_| {
        let size = 1 + random.below(9) * random.below(6);
        let own_recall = recall + 0.9 * recall.min(1.0 - recall) * (random.below(201) as f64 / 100.0 - 1.0);
        let whole = (0..size).filter(|_| happens(random, share)).count();
        Fraction { part: (0..whole).filter(|_| happens(random, own_recall)).count(), whole }
    };
    (0..52).map(app).collect()
}

fn coverage(recall: f64, share: f64, interval: fn(Vec<Fraction>) -> Option<Interval>) -> f64 {
    let mut random = Random::new(52);
    let intervals: Vec<_> = (0..TRIALS).filter_map(|_| interval(simulate(&mut random, recall, share))).collect();
    intervals.iter().filter(|[low, high]| (*low..=*high).contains(&recall)).count() as f64 / intervals.len() as f64
}

#[test]
fn overall_recall_is_covered_92_to_98_times_in_100() {
    for recall in [0.05, 0.2, 0.4, 0.8] {
        let found = coverage(recall, 1.0, clustered_wilson);
        assert!((0.92..=0.98).contains(&found), "{found} at recall {recall}");
    }
}

#[test]
fn a_slice_is_covered_at_least_90_times_in_100() {
    // From the commonest tag to the rarest.
    for share in [0.33, 0.15, 0.04, 0.01] {
        for recall in [0.05, 0.4, 0.8] {
            let found = coverage(recall, share, clustered_wilson);
            assert!(found >= 0.9, "{found} at recall {recall} for a share of {share}");
        }
    }
}

#[test]
fn an_interval_that_ignores_apps_fails_this_simulation() {
    let unclustered = |apps: Vec<Fraction>| {
        let total: Fraction = apps.into_iter().sum();
        Some(wilson(total.value()?, total.whole as f64, 1.96))
    };
    let found = coverage(0.4, 1.0, unclustered);
    assert!(found < 0.8, "{found}");
}

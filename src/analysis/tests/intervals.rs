//! The expected values come from a separate program: scipy 1.17's t quantile with the roots of the score equation,
//! and numpy's percentiles over draws from its own `ChaCha8`.

use super::HIT;
use crate::analysis::intervals::{Estimate, bootstrap, column, wilson_of_mean};
use crate::analysis::{Clusters, Interval, Random, bootstrap_ratio, clustered_wilson};
use crate::model::tests::{Case, DEFAULT};
use crate::score::{Fraction, Metric};

fn fifty_two_apps(stride: usize) -> Vec<Fraction> {
    (0..52).map(|app| Fraction { part: app * stride % (4 + app % 17), whole: 3 + app % 17 }).collect()
}

fn paired(base: &[Fraction], other: &[Fraction]) -> Estimate {
    Estimate { plus: vec![column(other)], minus: vec![column(base)] }
}

fn bootstrap_difference(base: &[Fraction], other: &[Fraction]) -> Option<Interval> {
    bootstrap(base.len(), &[paired(base, other)])[0]
}

#[test]
fn wilson_intervals_agree_with_scipy() {
    #[track_caller]
    fn check(clusters: &[(usize, usize)], expected: Option<Interval>) {
        assert_eq!(clustered_wilson(clusters.iter().map(|&(part, whole)| Fraction { part, whole })), expected);
    }
    check(&[(3, 10), (9, 12), (0, 4), (5, 5), (1, 9)], Some([0.134_109_207, 0.812_107_535]));
    check(&[(3, 10), (9, 12), (0, 0), (0, 4), (5, 5), (1, 9)], Some([0.134_109_207, 0.812_107_535]));
    // With no variance, or less than independent issues would have, the size is the number of issues.
    check(&[(1, 2), (2, 4), (3, 6)], Some([0.110_537_971, 0.889_462_029]));
    check(&[(5, 10), (6, 10), (5, 10), (4, 10)], Some([0.275_254_474, 0.724_745_526]));
    check(&[(0, 7), (0, 3), (0, 10)], Some([0.0, 0.480_692_41]));
    check(&[(7, 7), (3, 3), (10, 10)], Some([0.519_307_59, 1.0]));
    check(&[(1, 1), (0, 1)], Some([0.001_541_333, 0.998_458_667]));
    check(&[(40, 100), (0, 0)], None);
    check(&[], None);
    assert_eq!(clustered_wilson(fifty_two_apps(7)), Some([0.281_974_157, 0.449_849_712]));
}

#[test]
fn the_draws_never_change() {
    let mut random = Random::new(2026);
    assert_eq!([(); 6].map(|()| random.below(1000)), [56, 599, 339, 253, 735, 42]);
}

#[test]
fn bootstrap_intervals_agree_with_numpy() {
    let (base, other) = (fifty_two_apps(7), fifty_two_apps(5));
    assert_eq!(bootstrap_ratio(std::slice::from_ref(&base)), Some([0.279_654_077, 0.442_201_835]));
    assert_eq!(bootstrap_difference(&base, &other), Some([0.022_756_435, 0.288_802_816]));
    assert_eq!(bootstrap_difference(&base, &base), Some([0.0, 0.0]));
}

#[test]
fn an_interval_owes_nothing_to_the_others_that_are_drawn_with_it() {
    let [mut base, mut other] = [7, 5].map(fifty_two_apps);
    let whole = paired(&base, &other);
    for clusters in [&mut base, &mut other] {
        clusters[..30].fill(Fraction::default());
    }
    let intervals = bootstrap(52, &[paired(&base[..40], &other[..40]), paired(&base, &other), whole]);
    assert!(intervals[1].is_some());
    assert_eq!(intervals, [None, bootstrap_difference(&base, &other), Some([0.022_756_435, 0.288_802_816])]);
}

#[test]
fn a_bootstrap_needs_twenty_clusters_that_hold_something() {
    let mut clusters = fifty_two_apps(7)[..20].to_vec();
    assert!(bootstrap_ratio(&[clusters.clone()]).is_some());
    clusters[0] = Fraction::default();
    assert_eq!(bootstrap_ratio(&[clusters.clone()]), None);
    assert_eq!(bootstrap_difference(&fifty_two_apps(7)[..20], &clusters), None);
}

#[test]
fn the_cluster_is_the_app_or_else_the_pair() {
    let case = Case::new(&[
        ("b__1", &[HIT], &[HIT]),
        ("x", &[HIT], &[]),
        ("a__1", &[HIT], &[]),
        ("b__2", &[HIT], &[]),
        ("y", &[HIT], &[HIT]),
    ]);
    let scoring = case.score(DEFAULT);
    let clusters = Clusters::new(&scoring.pairs);
    let recalls: Vec<_> = clusters.metric(Metric::Recall).iter().map(|recall| (recall.part, recall.whole)).collect();
    assert_eq!(recalls, [(0, 1), (1, 2), (0, 1), (1, 1)]);
    assert_eq!(clusters.apps().map(|(app, tally)| (app, tally.pairs)).collect::<Vec<_>>(), [("a", 1), ("b", 2)]);
}

#[test]
fn repeating_a_sample_narrows_nothing() {
    let sample = fifty_two_apps(7);
    assert_eq!(wilson_of_mean(&vec![sample.clone(); 3]), clustered_wilson(sample.clone()));
    assert_eq!(bootstrap_ratio(&vec![sample.clone(); 3]), bootstrap_ratio(&[sample]));
}

//! One-to-one matching inside a pair.

use std::cmp::Ordering;

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use crate::model::{Issue, Matcher, Protocol};
use crate::sorting;

/// Indexes into a pair's known and predicted issues.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub known: usize,
    pub predicted: usize,
    pub overlap: f64,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub iou: f64,
    pub matcher: Matcher,
    pub relaxation: Option<Relaxation>,
}

/// A condition waived, for diagnosis only.
#[derive(Clone, Copy, PartialEq)]
pub enum Relaxation {
    IgnoreTags,
    IgnoreSides,
}

impl From<Protocol> for Rule {
    fn from(Protocol { iou, matcher, .. }: Protocol) -> Self {
        Self { iou, matcher, relaxation: None }
    }
}

impl Rule {
    pub fn is_enough(self, overlap: f64) -> bool {
        overlap > 0.0 && overlap >= self.iou
    }

    /// The overlap of two issues, if they are eligible.
    fn eligible(self, known: &Issue, predicted: &Issue) -> Option<f64> {
        if self.relaxation != Some(Relaxation::IgnoreTags) && !known.shares_tag(predicted) {
            return None;
        }
        let mut overlap = known.overlap(predicted);
        if self.relaxation == Some(Relaxation::IgnoreSides) {
            overlap = overlap.max(known.overlap_across(predicted));
        }
        self.is_enough(overlap).then_some(overlap)
    }
}

pub fn match_pair(known: &[Issue], predicted: &[&Issue], rule: Rule) -> Vec<Match> {
    let mut couples = Vec::new();
    for (k, known) in known.iter().enumerate() {
        let couple = |(p, predicted): (usize, &&Issue)| {
            Some(Match { known: k, predicted: p, overlap: rule.eligible(known, predicted)? })
        };
        couples.extend(predicted.iter().enumerate().filter_map(couple));
    }
    if couples.len() < 2 {
        return couples;
    }
    let known_order = |a: usize, b: usize| known[a].cmp_content(&known[b]).then(a.cmp(&b));
    let by_confidence = |a: usize, b: usize| {
        falling(predicted[a].confidence_or_full(), predicted[b].confidence_or_full()).then(a.cmp(&b))
    };
    let predicted_order = |a: usize, b: usize| predicted[a].cmp_content(predicted[b]).then_with(|| by_confidence(a, b));
    let by_overlap = |a: &Match, b: &Match| falling(a.overlap, b.overlap).then_with(|| known_order(a.known, b.known));
    match rule.matcher {
        Matcher::Maximum => {
            let known = distinct(couples.iter().map(|couple| couple.known), known_order);
            let predicted = distinct(couples.iter().map(|couple| couple.predicted), predicted_order);
            return maximum(couples, &known, &predicted);
        }
        Matcher::GreedyIou => {
            sorting::sort_by(&mut couples, |a, b| {
                by_overlap(a, b).then_with(|| predicted_order(a.predicted, b.predicted))
            });
        }
        Matcher::GreedyConfidence => {
            sorting::sort_by(&mut couples, |a, b| {
                by_confidence(a.predicted, b.predicted).then_with(|| by_overlap(a, b))
            });
        }
    }
    let (mut known_free, mut predicted_free) = (vec![true; known.len()], vec![true; predicted.len()]);
    couples.retain(|couple| {
        let is_free = known_free[couple.known] && predicted_free[couple.predicted];
        if is_free {
            (known_free[couple.known], predicted_free[couple.predicted]) = (false, false);
        }
        is_free
    });
    couples
}

fn falling(a: f64, b: f64) -> Ordering {
    b.partial_cmp(&a).unwrap_or(Ordering::Equal)
}

fn distinct(indexes: impl Iterator<Item = usize>, order: impl Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = indexes.collect();
    sorting::sort(&mut indexes);
    indexes.dedup();
    sorting::sort_by(&mut indexes, |&a, &b| order(a, b));
    indexes
}

/// `known` and `predicted` are in order of content, so the solver's own tie-breaks owe nothing to the file.
fn maximum(mut couples: Vec<Match>, known: &[usize], predicted: &[usize]) -> Vec<Match> {
    /// Outweighs the total overlap, in billionths, of the largest pair allowed.
    const ONE_MATCH: i64 = 10_000_000_000_000;
    let (rows, columns) = (ranks(known), ranks(predicted));
    // The solver needs at least as many columns as rows. A weight of zero is no match.
    let mut weights = Matrix::new(known.len(), predicted.len().max(known.len()), 0_i64);
    for couple in &couples {
        weights[(rows[couple.known], columns[couple.predicted])] = ONE_MATCH + (couple.overlap * 1e9).round() as i64;
    }
    let (_, assigned) = kuhn_munkres(&weights);
    couples.retain(|couple| assigned[rows[couple.known]] == columns[couple.predicted]);
    couples
}

/// For each index in `order`, its position there.
fn ranks(order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; order.iter().max().map_or(0, |last| last + 1)];
    for (rank, &index) in order.iter().enumerate() {
        ranks[index] = rank;
    }
    ranks
}

//! What a run scores when its answers are dealt out to the pairs at random.

use super::{Random, mean, standard_deviation};
use crate::model::ratio;
use crate::parallel;
use crate::score::{PairScore, Scoring, count_matches};

const SEED: u64 = 311;
const SHUFFLES: usize = 100;
const SHUFFLES_OF_A_TEST: usize = 20;
/// With fewer pairs that have a known issue, even a good run cannot be told from its shuffles.
const LEAST_PAIRS: usize = 20;

pub fn chance_recall(scoring: &Scoring<'_>) -> Option<f64> {
    ratio(shuffled_matches(scoring).take(SHUFFLES).sum(), scoring.total().known * SHUFFLES)
}

/// Whether the run's matches are within three standard deviations of those of its shuffles. A run without a match
/// claims nothing, so it is not tested.
pub fn is_no_better_than_chance(scoring: &Scoring<'_>) -> bool {
    let total = scoring.total();
    if total.matched == 0 || total.pairs - total.controls < LEAST_PAIRS {
        return false;
    }
    let own = total.matched as f64;
    let mut shuffles = shuffled_matches(scoring).map(|matches| matches as f64).peekable();
    // A count varies by about its square root. So one shuffle clears a real reviewer, which saves the time of the rest.
    if shuffles.peek().is_some_and(|first| own - first > 8.0 * own.sqrt()) {
        return false;
    }
    let shuffles: Vec<f64> = shuffles.take(SHUFFLES_OF_A_TEST).collect();
    let spread = mean(shuffles.iter().copied()).zip(standard_deviation(&shuffles));
    spread.is_some_and(|(mean, deviation)| own <= mean + 3.0 * deviation)
}

/// The matches after each of an endless, seeded row of shuffles.
fn shuffled_matches<'a>(scoring: &'a Scoring<'_>) -> impl Iterator<Item = usize> + 'a {
    let (mut random, rule) = (Random::new(SEED), scoring.rule());
    let mut dealt: Vec<&PairScore<'_>> = scoring.pairs.iter().collect();
    std::iter::repeat_with(move || {
        random.shuffle(&mut dealt);
        let matches = |at: usize| match (&scoring.pairs[at], dealt[at]) {
            (own, given) if own.index == given.index => own.matches.len(),
            (own, given) => count_matches(&own.pair.known, &given.predicted, rule),
        };
        parallel::map(dealt.len(), matches).into_iter().sum()
    })
}

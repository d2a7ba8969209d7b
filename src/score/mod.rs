//! The judge: one matching of a run against a dataset. Every figure and overlay is a view of it.

mod assignment;
mod judge;
mod matching;
mod tally;
#[cfg(all(test, not(target_family = "wasm")))]
pub mod tests;

pub use judge::{Judge, Judgement};
pub use matching::{Match, Relaxation, Rule, count_matches, match_pair};
pub use tally::{Fraction, Metric, TagTally, Tally};

use crate::model::{Answer, Dataset, Issue, Matcher, Pair, Protocol, Run};
use crate::{parallel, sorting};

pub struct Scoring<'a> {
    pub dataset: &'a Dataset,
    pub run: &'a Run,
    pub protocol: Protocol,
    /// In the dataset's order. Pairs that are not reviewed are left out, and so are others under `answered_only` or a `part`.
    pub pairs: Vec<PairScore<'a>>,
    /// The pairs that are not reviewed. Their answers are findings, which no figure counts.
    pub unreviewed: Vec<PairScore<'a>>,
}

pub struct PairScore<'a> {
    /// Its place in the dataset.
    pub index: usize,
    pub pair: &'a Pair,
    pub answer: &'a Answer,
    /// The predictions that pass the confidence cutoff, in file order.
    pub predicted: Vec<&'a Issue>,
    pub matches: Vec<Match>,
    pub tally: Tally,
}

impl<'a> Scoring<'a> {
    pub fn new(dataset: &'a Dataset, run: &'a Run, protocol: Protocol) -> Self {
        let score = |index| PairScore::new(index, &dataset.pairs[index], &run.answers[index], protocol);
        let mut pairs = parallel::map(run.answers.len(), score);
        pairs.retain(|score| score.pair.is_in(protocol.part));
        let unreviewed = pairs.extract_if(.., |score| score.pair.is_unreviewed).collect();
        pairs.retain(|score| counts(score.pair, score.answer, protocol));
        Self { dataset, run, protocol, pairs, unreviewed }
    }

    pub fn rule(&self) -> Rule {
        self.protocol.into()
    }

    pub fn total(&self) -> Tally {
        self.pairs.iter().map(|score| score.tally).sum()
    }

    /// The score of the dataset's pair at `index`, if it counts.
    pub fn pair(&self, index: usize) -> Option<&PairScore<'a>> {
        self.pairs.binary_search_by_key(&index, |score| score.index).ok().map(|at| &self.pairs[at])
    }

    /// The answer on the dataset's pair at `index`, if that is not reviewed.
    pub fn unreviewed_pair(&self, index: usize) -> Option<&PairScore<'a>> {
        self.unreviewed.binary_search_by_key(&index, |score| score.index).ok().map(|at| &self.unreviewed[at])
    }

    /// The matches if each pair keeps only its most confident predictions. Ties stay in file order.
    pub fn matches_of_top(&self, count: usize) -> usize {
        self.sum(|score| {
            if score.predicted.len() <= count {
                return score.matches.len();
            }
            let mut ranked = score.predicted.clone();
            sorting::sort_by(&mut ranked, |a, b| b.confidence_or_full().total_cmp(&a.confidence_or_full()));
            count_matches(&score.pair.known, &ranked[..count], self.rule())
        })
    }

    /// How many matches another matcher finds. Only a pair with a match and a choice can differ.
    pub fn matches_under(&self, matcher: Matcher) -> usize {
        let count = |score: &PairScore<'_>| match (score.matches.len(), score.pair.known.len()) {
            (own @ 0, _) | (own, 1) => own,
            _ => count_matches(&score.pair.known, &score.predicted, Rule { matcher, ..self.rule() }),
        };
        self.sum(count)
    }

    /// How many matches the same predictions get under another rule.
    pub fn rematched(&self, rule: Rule) -> usize {
        self.sum(|score| count_matches(&score.pair.known, &score.predicted, rule))
    }

    fn sum(&self, count: impl Fn(&PairScore<'_>) -> usize + Sync) -> usize {
        parallel::map(self.pairs.len(), |at| count(&self.pairs[at])).into_iter().sum()
    }
}

/// The [`Scoring::total`] of a run, without the work of choosing which issues match.
pub fn total(dataset: &Dataset, run: &Run, protocol: Protocol) -> Tally {
    let tally = |index: usize| {
        let (known, answer) = (&dataset.pairs[index].known, &run.answers[index]);
        let predicted = passing(answer, protocol);
        counts(&dataset.pairs[index], answer, protocol)
            .then(|| Tally::of(known, &predicted, count_matches(known, &predicted, protocol.into())))
    };
    parallel::map(run.answers.len(), tally).into_iter().flatten().sum()
}

fn counts(pair: &Pair, answer: &Answer, protocol: Protocol) -> bool {
    !pair.is_unreviewed && pair.is_in(protocol.part) && (answer.is_answered() || !protocol.answered_only)
}

fn passing(answer: &Answer, protocol: Protocol) -> Vec<&Issue> {
    let mut predicted: Vec<&Issue> = answer.issues().iter().collect();
    predicted.retain(|issue| issue.passes(protocol.min_confidence));
    predicted
}

impl<'a> PairScore<'a> {
    pub fn new(index: usize, pair: &'a Pair, answer: &'a Answer, protocol: Protocol) -> Self {
        let predicted = passing(answer, protocol);
        let matches = match_pair(&pair.known, &predicted, protocol.into());
        Self { index, pair, answer, tally: Tally::of(&pair.known, &predicted, matches.len()), predicted, matches }
    }

    pub fn match_of_known(&self, known: usize) -> Option<&Match> {
        self.matches.iter().find(|found| found.known == known)
    }

    pub fn match_of_predicted(&self, predicted: usize) -> Option<&Match> {
        self.matches.iter().find(|found| found.predicted == predicted)
    }
}

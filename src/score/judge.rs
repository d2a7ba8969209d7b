//! Scores each completion by itself, as a training loop needs.

use super::{Metric, Tally, count_matches, passing};
use crate::dataset::ImageSizes;
use crate::model::{Answer, Code, Convention, Dataset, Failure, Protocol, Side, Vocabulary};
use crate::parallel;
use crate::run::Completion;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub dataset: &'a Dataset,
    pub protocol: Protocol,
    pub convention: Convention,
    pub sizes: &'a ImageSizes,
}

#[derive(Debug, PartialEq)]
pub struct Judgement {
    pub tally: Tally,
    pub failure: Option<Failure>,
    pub notices: Vec<Code>,
}

/// The screenshots that must be measured before a completion in pixels can be judged.
pub type Unmeasured = Vec<(usize, Side)>;

impl Judgement {
    /// The pair's F1. Recall would be won by covering the screen with boxes.
    pub fn reward(&self) -> f64 {
        if self.failure.is_some() { 0.0 } else { Metric::F1.of(&self.tally).value().unwrap_or(1.0) }
    }
}

impl Judge<'_> {
    /// Hands `consume` the outcome for each pair and completion in order, until it fails.
    pub fn each<'c, E>(
        self,
        completions: impl Iterator<Item = (usize, Completion<'c>)>,
        consume: impl FnMut(Result<Judgement, Unmeasured>) -> Result<(), E>,
    ) -> Result<(), E> {
        let judge = |tags: &mut Vocabulary, (pair, completion)| self.one(pair, completion, tags);
        parallel::pipe(completions, |(_, completion)| completion.bytes(), judge, consume)
    }

    fn one(self, pair: usize, completion: Completion<'_>, tags: &mut Vocabulary) -> Result<Judgement, Unmeasured> {
        let written = completion.read(self.dataset, self.convention, tags);
        let is_unmeasured =
            |screenshot: &(usize, Side)| written.is_in_pixels_of(screenshot.1) && !self.sizes.contains_key(screenshot);
        let unmeasured: Unmeasured = Side::BOTH.map(|side| (pair, side)).into_iter().filter(is_unmeasured).collect();
        if !unmeasured.is_empty() {
            return Err(unmeasured);
        }
        let (answer, mut notices) = written.place(self.dataset, pair, self.sizes);
        notices.retain(|&code| code != Code::OddConfidence || self.protocol.uses_confidence());
        let (known, predicted) = (&self.dataset.pairs[pair].known, passing(&answer, self.protocol));
        let tally = Tally::of(known, &predicted, count_matches(known, &predicted, self.protocol.into()));
        let failure = if let Answer::Failed(failed) = &answer { Some(failed.failure) } else { None };
        Ok(Judgement { tally, failure, notices })
    }
}

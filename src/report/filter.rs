//! The pairs behind a figure.

use serde::{Deserialize, Serialize};

use crate::analysis::{Found, MissCause, UnmatchedCause, confusions, diagnose_known, diagnose_predicted};
use crate::model::{Answer, Dataset, Density, Issue, Pair, named_enum};
use crate::score::{PairScore, Rule, Scoring};
use crate::sorting;

/// Conditions that must all hold. With a tag, those on issues must hold for an issue with that tag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// Sought in ids and notes.
    pub search: Option<String>,
    pub tag: Option<String>,
    pub density: Option<Density>,
    pub app: Option<String>,
    pub outcome: Option<Outcome>,
    pub missed: Option<MissCause>,
    pub unmatched: Option<UnmatchedCause>,
    /// With `tag`: the tag that was given in its place.
    pub predicted_tag: Option<String>,
    /// Which of the first run (OTHER) and the second (BASE) found a known issue.
    pub found: Option<Found>,
    pub sort: Option<Sort>,
}

named_enum! {
    Outcome {
        Matched = "matched",
        Missed = "missed",
        Extra = "extra",
        NoHit = "no_hit",
        FlaggedControl = "flagged_control",
        Answered = "answered",
        Failed = "failed",
        Missing = "missing",
    }
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Matched => "Has a match",
            Self::Missed => "Has a miss",
            Self::Extra => "Has an extra",
            Self::NoHit => "Defective, no match",
            Self::FlaggedControl => "Flagged control",
            Self::Answered => "Answered",
            Self::Failed => "Failed answer",
            Self::Missing => "Not in the run",
        }
    }
}

named_enum! {
    Sort {
        Misses = "misses",
        Extras = "extras",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairRow {
    pub id: String,
    pub tags: String,
    pub known: usize,
    pub matched: usize,
    pub extra: usize,
    /// "failed" or "missing".
    pub trouble: Option<String>,
}

/// `scorings` are the run being looked at, then the one it is set against; there may be none.
pub fn list_pairs(dataset: &Dataset, scorings: &[Scoring<'_>], filter: &Filter) -> Vec<PairRow> {
    let search = filter.search.as_deref().map(|search| search.trim().to_lowercase());
    let row = |(index, pair): (usize, &Pair)| {
        let (score, base) = (
            scorings.first().map(|scoring| scoring.pair(index)),
            scorings.get(1).and_then(|scoring| scoring.pair(index)),
        );
        let predicted = score.flatten().map_or(&[][..], |score| &score.predicted);
        let is_kept = filter.density.is_none_or(|density| density == pair.density())
            && (filter.app.is_none() || filter.app == pair.app)
            && search.as_ref().is_none_or(|search| mentions(pair, predicted, search))
            && match score {
                Some(score) => filter.keeps_scored(score?, base, scorings[0].rule()),
                None => filter.tag.is_none() || pair.known.iter().any(|issue| filter.is_about(issue)),
            };
        is_kept.then(|| PairRow::new(pair, score.flatten()))
    };
    let mut rows: Vec<PairRow> = dataset.pairs.iter().enumerate().filter_map(row).collect();
    match filter.sort {
        Some(Sort::Misses) => sorting::sort_by_key(&mut rows, |row| std::cmp::Reverse(row.missed())),
        Some(Sort::Extras) => sorting::sort_by_key(&mut rows, |row| std::cmp::Reverse(row.extra)),
        None => {}
    }
    rows
}

fn mentions(pair: &Pair, predicted: &[&Issue], search: &str) -> bool {
    let notes = pair.known.iter().chain(predicted.iter().copied()).filter_map(|issue| issue.note.as_deref());
    notes.chain([pair.id.as_str()]).any(|text| text.to_lowercase().contains(search))
}

impl Filter {
    fn is_about(&self, issue: &Issue) -> bool {
        self.tag.as_ref().is_none_or(|wanted| issue.tags.iter().any(|tag| tag.name() == wanted))
    }

    fn keeps_scored(&self, score: &PairScore<'_>, base: Option<&PairScore<'_>>, rule: Rule) -> bool {
        let known = || (0..score.pair.known.len()).filter(|&index| self.is_about(&score.pair.known[index]));
        let predicted = || (0..score.predicted.len()).filter(|&index| self.is_about(score.predicted[index]));
        let has_outcome = |outcome| match outcome {
            Outcome::Matched => known().any(|index| score.match_of_known(index).is_some()),
            Outcome::Missed => known().any(|index| score.match_of_known(index).is_none()),
            Outcome::Extra => predicted().any(|index| score.match_of_predicted(index).is_none()),
            Outcome::NoHit => !score.pair.known.is_empty() && score.matches.is_empty(),
            Outcome::FlaggedControl => score.pair.known.is_empty() && predicted().next().is_some(),
            Outcome::Answered => score.answer.is_answered(),
            Outcome::Failed => matches!(score.answer, Answer::Failed(_)),
            Outcome::Missing => matches!(score.answer, Answer::Missing),
        };
        let is_about_predictions =
            self.unmatched.is_some() || matches!(self.outcome, Some(Outcome::Extra | Outcome::FlaggedControl));
        let is_confused = |given: &String| {
            let is_cell = |known: &str| self.tag.as_ref().is_none_or(|tag| tag == known);
            confusions(score, rule).iter().any(|(known, predicted)| is_cell(known.name()) && predicted.name() == given)
        };
        let was_found = |found| {
            base.is_some_and(|base| {
                Found::each(base, score).zip(&score.pair.known).any(|(by, issue)| by == found && self.is_about(issue))
            })
        };
        (self.tag.is_none() || is_about_predictions || known().next().is_some())
            && self.outcome.is_none_or(has_outcome)
            && self.missed.is_none_or(|cause| {
                known().filter_map(|index| diagnose_known(score, index, rule)).any(|found| found.cause == cause)
            })
            && self.unmatched.is_none_or(|cause| {
                predicted().filter_map(|index| diagnose_predicted(score, index, rule)).any(|found| found.cause == cause)
            })
            && self.predicted_tag.as_ref().is_none_or(is_confused)
            && self.found.is_none_or(was_found)
    }
}

impl PairRow {
    pub fn missed(&self) -> usize {
        self.known - self.matched
    }

    fn new(pair: &Pair, score: Option<&PairScore<'_>>) -> Self {
        let tags: indexmap::IndexSet<&str> =
            pair.known.iter().flat_map(|issue| &issue.tags).map(crate::model::Tag::name).collect();
        Self {
            id: pair.id.clone(),
            tags: Vec::from_iter(tags).join(", "),
            known: pair.known.len(),
            matched: score.map_or(0, |score| score.matches.len()),
            extra: score.map_or(0, |score| score.predicted.len() - score.matches.len()),
            trouble: score.filter(|score| !score.answer.is_answered()).map(|score| score.answer.status().to_owned()),
        }
    }
}

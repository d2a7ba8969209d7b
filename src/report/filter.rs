//! The pairs behind a figure.

use serde::{Deserialize, Serialize};

use crate::analysis::{
    Consistency, Found, MissCause, UnmatchedCause, Waiver, confusions, diagnose_known, diagnose_predicted, in_all,
};
use crate::model::{Answer, Dataset, Density, Issue, Pair, named_enum};
use crate::score::{PairScore, Rule, Scoring, count_matches};
use crate::sorting;

/// Conditions that must all hold. With a tag, those on issues must hold for an issue with that tag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, serde(default))]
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
    /// The pairs whose matches change if this is waived.
    pub waived: Option<Waiver>,
    /// Which of OTHER and BASE found a known issue.
    pub found: Option<Found>,
    /// Which of OTHER's samples found a known issue.
    pub samples: Option<Consistency>,
    /// Only the pairs that count in both OTHER and BASE.
    pub is_shared: bool,
    pub is_reviewed: Option<bool>,
    pub sort: Option<Sort>,
}

named_enum! {
    Outcome {
        Matched = "matched",
        Missed = "missed",
        Extra = "extra",
        NoHit = "no_hit",
        FlaggedControl = "flagged_control",
        CleanControl = "clean_control",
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
            Self::CleanControl => "Control, not flagged",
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
    pub is_unreviewed: bool,
}

/// The first of `other` is the run being looked at, and the rest are the other samples of its series. `base` is the run or
/// series that it is set against. Either may be empty.
pub fn list_pairs(dataset: &Dataset, other: &[Scoring<'_>], base: &[Scoring<'_>], filter: &Filter) -> Vec<PairRow> {
    let search = filter.search.as_deref().map(|search| search.trim().to_lowercase());
    let row = |(index, pair): (usize, &Pair)| {
        let left_out;
        let score = match other.first().map(|scoring| (scoring, scoring.pair(index))) {
            // No figure counts it, so it is listed only where the filter is no figure's.
            _ if pair.is_unreviewed => {
                let Filter { search, is_reviewed, sort, .. } = filter.clone();
                (*filter == Filter { search, is_reviewed, sort, ..Filter::default() }).then_some(None)?
            }
            // Unanswered pairs are counted even where they are not scored, so they can be listed too.
            Some((scoring, None)) if matches!(filter.outcome, Some(Outcome::Failed | Outcome::Missing)) => {
                left_out = PairScore::new(index, pair, &scoring.run.answers[index], scoring.protocol);
                Some(&left_out)
            }
            Some((_, score)) => Some(score?),
            None => None,
        };
        let is_kept = filter.density.is_none_or(|density| density == pair.density())
            && filter.is_reviewed != Some(pair.is_unreviewed)
            && (filter.app.is_none() || filter.app == pair.app)
            && search.as_ref().is_none_or(|search| mentions(pair, score.map_or(&[], |score| &score.predicted), search))
            && match score {
                Some(score) => {
                    filter.keeps_scored(score, other[0].rule()) && filter.keeps_among(index, pair, other, base)
                }
                None => filter.tag.is_none() || pair.known.iter().any(|issue| filter.is_about(issue)),
            };
        is_kept.then(|| PairRow::new(pair, score))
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

    fn keeps_scored(&self, score: &PairScore<'_>, rule: Rule) -> bool {
        let known = || (0..score.pair.known.len()).filter(|&index| self.is_about(&score.pair.known[index]));
        let predicted = || (0..score.predicted.len()).filter(|&index| self.is_about(score.predicted[index]));
        let has_outcome = |outcome| match outcome {
            Outcome::Matched => known().any(|index| score.match_of_known(index).is_some()),
            Outcome::Missed => known().any(|index| score.match_of_known(index).is_none()),
            Outcome::Extra => predicted().any(|index| score.match_of_predicted(index).is_none()),
            Outcome::NoHit => !score.pair.known.is_empty() && score.matches.is_empty(),
            Outcome::FlaggedControl => score.pair.known.is_empty() && predicted().next().is_some(),
            Outcome::CleanControl => score.pair.known.is_empty() && score.predicted.is_empty(),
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
        (self.tag.is_none() || is_about_predictions || known().next().is_some())
            && self.outcome.is_none_or(has_outcome)
            && self.missed.is_none_or(|cause| {
                known().filter_map(|index| diagnose_known(score, index, rule)).any(|found| found.cause == cause)
            })
            && self.unmatched.is_none_or(|cause| {
                predicted().filter_map(|index| diagnose_predicted(score, index, rule)).any(|found| found.cause == cause)
            })
            && self.predicted_tag.as_ref().is_none_or(is_confused)
            && self.waived.is_none_or(|waiver| {
                count_matches(&score.pair.known, &score.predicted, waiver.loosen(rule)) != score.matches.len()
            })
    }

    /// The conditions that are about several runs.
    fn keeps_among(&self, index: usize, pair: &Pair, other: &[Scoring<'_>], base: &[Scoring<'_>]) -> bool {
        let both = || in_all(base, index).zip(in_all(other, index));
        let is_wanted = |(fits, issue): (bool, &Issue)| fits && self.is_about(issue);
        (!self.is_shared || both().is_some())
            && self.found.is_none_or(|found| {
                both().is_some_and(|(base, other)| {
                    Found::each(&base, &other).map(|by| by == found).zip(&pair.known).any(is_wanted)
                })
            })
            && self.samples.is_none_or(|found| {
                in_all(other, index)
                    .is_some_and(|all| Consistency::each(&all).map(|by| by == found).zip(&pair.known).any(is_wanted))
            })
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
            is_unreviewed: pair.is_unreviewed,
            matched: score.map_or(0, |score| score.matches.len()),
            extra: score.map_or(0, |score| score.predicted.len() - score.matches.len()),
            trouble: score.filter(|score| !score.answer.is_answered()).map(|score| score.answer.status().to_owned()),
        }
    }
}

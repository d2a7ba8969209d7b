//! The issues behind a figure.

use serde::{Deserialize, Serialize};

use super::detail::{known, predicted};
use super::{Filter, IssueDetail, PairRow, list_pairs};
use crate::model::{Dataset, Rect};
use crate::score::Scoring;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IssueRow {
    pub pair: String,
    /// The pair's place in the dataset.
    pub index: usize,
    /// As the viewer labels it, such as `K2` or `P1`.
    pub label: String,
    pub issue: IssueDetail,
    /// The boxes of its partner, or of the issue that came closest.
    pub counterpart: [Option<Rect>; 2],
}

/// The issues that the filter is about, in the pairs of [`list_pairs`]. Unless it says otherwise, those are the known ones.
pub fn list_issues(dataset: &Dataset, other: &[Scoring<'_>], base: &[Scoring<'_>], filter: &Filter) -> Vec<IssueRow> {
    let mut rows = Vec::new();
    for PairRow { index, id, .. } in list_pairs(dataset, other, base, filter) {
        let row = |letter: char, at: usize, issue, counterpart: Option<[Option<Rect>; 2]>| IssueRow {
            pair: id.clone(),
            index,
            label: format!("{letter}{}", at + 1),
            issue,
            counterpart: counterpart.unwrap_or_default(),
        };
        let Some((score, rule)) = other.first().and_then(|run| Some((run.pair(index)?, run.rule()))) else {
            let sought = dataset.pairs[index].known.iter().enumerate().filter(|(_, issue)| filter.is_about(issue));
            rows.extend(sought.map(|(at, issue)| row('K', at, IssueDetail::unjudged(issue), None)));
            continue;
        };
        for at in filter.known_in(score, other, base) {
            let issue = known(score, at, rule);
            let counterpart = issue.counterpart.map(|other| score.predicted[other].boxes);
            rows.push(row('K', at, issue, counterpart));
        }
        for at in filter.predicted_in(score, rule) {
            let issue = predicted(score, at, rule);
            let counterpart = issue.counterpart.map(|other| score.pair.known[other].boxes);
            rows.push(row('P', at, issue, counterpart));
        }
    }
    rows
}

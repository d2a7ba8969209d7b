//! The issues of a pair as the viewer lists and draws them.

use crate::report::{IssueDetail, PairDetail, Status};
use crate::workspace::Route;

/// K for a known issue, P for a prediction, Q for a prediction of the second run, C for a candidate label; then its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MarkId(pub char, pub usize);

impl std::fmt::Display for MarkId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.0, self.1 + 1)
    }
}

/// Which issue the user came for.
#[derive(Clone, PartialEq)]
pub enum Wanted {
    /// By its label, such as `K2`. It may be empty.
    Labelled(String),
    /// The prediction with this key. The other extras are left out.
    Extra(String),
}

#[derive(Clone, PartialEq)]
pub struct Mark {
    pub id: MarkId,
    pub issue: IssueDetail,
    /// For a known issue, how the second run did on it.
    pub second: Option<(Status, String)>,
    pub partners: Vec<MarkId>,
    pub is_wanted: bool,
}

impl Mark {
    pub fn alone(id: MarkId, issue: IssueDetail) -> Self {
        Self { id, issue, second: None, partners: Vec::new(), is_wanted: false }
    }
}

/// Those of the layers that `route` shows, known issues first.
pub fn marks(detail: &PairDetail, wanted: &Wanted, route: &Route) -> Vec<Mark> {
    let (Some(first), second) = (detail.runs.first(), detail.runs.get(1)) else { return Vec::new() };
    let mark = |letter, index, issue: &IssueDetail, opposite| Mark {
        id: MarkId(letter, index),
        issue: issue.clone(),
        second: None,
        partners: Vec::from_iter(issue.counterpart.map(|index| MarkId(opposite, index))),
        is_wanted: match wanted {
            Wanted::Labelled(label) => MarkId(letter, index).to_string() == *label,
            Wanted::Extra(key) => letter == 'P' && issue.key == *key,
        },
    };
    let mut marks: Vec<Mark> =
        first.known.iter().enumerate().map(|(index, issue)| mark('K', index, issue, 'P')).collect();
    for (known, other) in marks.iter_mut().zip(second.iter().flat_map(|run| &run.known)) {
        known.second = Some((other.status, as_second_run(&other.verdict)));
        known.partners.extend(other.counterpart.map(|index| MarkId('Q', index)));
    }
    marks.extend(first.predicted.iter().enumerate().map(|(index, issue)| mark('P', index, issue, 'K')));
    for (index, issue) in second.iter().flat_map(|run| run.predicted.iter().enumerate()) {
        marks.push(mark('Q', index, &IssueDetail { verdict: as_second_run(&issue.verdict), ..issue.clone() }, 'K'));
    }
    let is_judging = matches!(wanted, Wanted::Extra(_));
    marks.retain(|mark| match mark.id.0 {
        'P' if is_judging => mark.is_wanted,
        _ => !route.hides(mark.issue.status),
    });
    marks
}

/// Verdicts call every prediction P. Tags, which could look alike, come only after "is tagged".
fn as_second_run(verdict: &str) -> String {
    let (ours, tags) = verdict.split_at(verdict.find(" is tagged ").unwrap_or(verdict.len()));
    let word = |word: &str| match word.strip_prefix('P') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => format!("Q{rest}"),
        _ => word.to_owned(),
    };
    ours.split(' ').map(word).collect::<Vec<_>>().join(" ") + tags
}

#[cfg(test)]
#[test]
fn the_second_run_renames_predictions_but_not_tags() {
    assert_eq!(as_second_run("IoU 0.50 on B, but P12 is tagged P1"), "IoU 0.50 on B, but Q12 is tagged P1");
}

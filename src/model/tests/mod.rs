//! A short notation for issues, pairs and runs, which the tests of the whole core share.

mod boxes;
mod dataset;
mod settings;
mod tags;

use super::{Answer, Dataset, Failed, Failure, Issue, Matcher, Pair, Protocol, Provenance, Rect, Run, Vocabulary};
use crate::score::Scoring;

pub const DEFAULT: Protocol =
    Protocol { iou: 0.1, matcher: Matcher::Maximum, min_confidence: None, answered_only: false, part: None };

/// An id such as `app__1`, the known issues, and the predictions or `["missing"]` or `["failed"]`.
pub type CaseRow<'a> = (&'a str, &'a [&'a str], &'a [&'a str]);

pub struct Case {
    pub dataset: Dataset,
    pub run: Run,
}

impl Case {
    pub fn new(rows: &[CaseRow<'_>]) -> Self {
        let pairs = rows.iter().map(|(id, known, _)| pair(id, issues(known))).collect();
        Self { dataset: dataset(pairs), run: run("model", rows.iter().map(|row| row.2)) }
    }

    pub fn score(&self, protocol: Protocol) -> Scoring<'_> {
        Scoring::new(&self.dataset, &self.run, protocol)
    }
}

pub fn dataset(pairs: Vec<Pair>) -> Dataset {
    let provenance = Provenance { source: "test".into(), ..Provenance::default() };
    Dataset::new(pairs, Vocabulary::default(), provenance, Vec::new())
}

pub fn pair(id: &str, known: Vec<Issue>) -> Pair {
    Pair { id: id.to_owned(), app: id.split_once("__").map(|(app, _)| app.to_owned()), known, ..Pair::default() }
}

pub fn run<'a>(name: &str, answers: impl IntoIterator<Item = &'a [&'a str]>) -> Run {
    let answer = |predicted: &[&str]| match predicted {
        ["missing"] => Answer::Missing,
        ["failed"] => Answer::Failed(Box::new(Failed::new(Failure::Error, "overloaded"))),
        _ => Answer::Issues(issues(predicted).into()),
    };
    Run { name: name.to_owned(), answers: answers.into_iter().map(answer).collect(), ..Run::default() }
}

pub fn issues(texts: &[&str]) -> Vec<Issue> {
    texts.iter().copied().map(issue).collect()
}

/// Words are tags, but for `A=x,y,w,h` and `B=x,y,w,h`, `@confidence` and `#note`.
/// `B=x,w` is a box in the strip with `y` and `h` of 0.1, so that its overlaps are those of intervals.
pub fn issue(text: &str) -> Issue {
    let rect = |numbers: &str| {
        let numbers: Vec<f64> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
        Rect::new(if let [x, w] = numbers[..] { [x, 0.1, w, 0.1] } else { numbers.try_into().unwrap() }).ok()
    };
    let mut issue = Issue::default();
    for word in text.split_whitespace() {
        match word.as_bytes() {
            [b'A', b'=', ..] => issue.boxes[0] = rect(&word[2..]),
            [b'B', b'=', ..] => issue.boxes[1] = rect(&word[2..]),
            [b'@', ..] => issue.confidence = Some(word[1..].parse().unwrap()),
            [b'#', ..] => issue.note = Some(word[1..].into()),
            _ => issue.tags.extend(Vocabulary::default().tag(word)),
        }
    }
    issue.tags.sort();
    issue
}

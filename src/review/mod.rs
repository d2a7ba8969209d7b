//! A reviewer's findings on screens that need no labels: what is new, what was accepted earlier, and what is fixed.

mod accepted;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod words;

use serde::{Deserialize, Serialize};

pub use self::accepted::Accepted;
use crate::model::{Answer, Failed, Issue, Rect, Side};
use crate::picture::Alignment;
use crate::sorting;
use crate::text::shorten;

/// A review is stored, to be given to `--accepted`. Whatever was written as format 1 must always be read.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    format: u32,
    pub pairs: Vec<PairReview>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PairReview {
    pub id: String,
    /// Why the pair was not reviewed.
    pub failure: Option<String>,
    /// The new ones first, and then by falling confidence. A finding's number is its position here, from 1.
    pub issues: Vec<Finding>,
    /// The accepted findings that are gone.
    pub fixed: Vec<Finding>,
    pub left_out: LeftOut,
    /// The elements that correspond, changed or not.
    pub matches: Vec<Match>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub labels: Vec<String>,
    pub note: String,
    pub box_a: Option<Rect>,
    pub box_b: Option<Rect>,
    pub confidence: Option<f64>,
    pub status: Status,
    /// Its box on A, or else the place of A that corresponds to its box on B. A later review knows it by this.
    pub place_a: Option<Rect>,
    /// Its box on B, or else the place where it is missing, in B's pixels.
    pub pixels_b: Option<PixelBox>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    New,
    Accepted,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PixelBox {
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Match {
    box_a: Rect,
    box_b: Rect,
}

/// How many findings are not listed, for each reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LeftOut {
    pub in_system_bars: usize,
    pub ignored: usize,
    pub under_cutoff: usize,
}

/// What the user does not want to hear about.
#[derive(Default)]
pub struct Quiet {
    pub accepted: Accepted,
    /// Boxes on A.
    pub ignored: Vec<Rect>,
    pub min_confidence: Option<f64>,
}

/// What is known of a pair's screenshots. A model may have answered about ones that we cannot decode or align.
#[derive(Clone, Copy, Default)]
pub struct Geometry<'g> {
    pub alignment: Option<&'g Alignment>,
    pub size_b: Option<[usize; 2]>,
}

impl Review {
    pub fn new(mut pairs: Vec<PairReview>) -> Self {
        sorting::sort_by(&mut pairs, |one, other| one.id.cmp(&other.id));
        Self { format: FORMAT, pairs }
    }

    /// 0 if there is nothing new, 1 if there is, and 2 if some pair was not reviewed.
    pub fn exit_status(&self) -> u8 {
        if self.failures() > 0 { 2 } else { u8::from(self.count(Status::New) > 0) }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    fn failures(&self) -> usize {
        self.pairs.iter().filter(|pair| pair.failure.is_some()).count()
    }

    fn count(&self, status: Status) -> usize {
        self.pairs
            .iter()
            .flat_map(|pair| pair.issues.iter().chain(&pair.fixed))
            .filter(|one| one.status == status)
            .count()
    }
}

impl PairReview {
    pub fn failed(id: &str, cause: &impl ToString) -> Self {
        Self { id: id.to_owned(), failure: Some(cause.to_string()), ..Self::default() }
    }

    /// Only its findings, each of them accepted.
    pub fn into_accepted(self) -> Self {
        let issues = self.issues.into_iter().map(|finding| Finding { status: Status::Accepted, ..finding }).collect();
        Self { id: self.id, issues, ..Self::default() }
    }

    pub fn of_answer(id: &str, answer: &Answer, geometry: Geometry<'_>, quiet: &Quiet) -> Self {
        match answer {
            Answer::Issues(issues) => Self::new(id, issues, geometry, quiet),
            Answer::Missing => Self::failed(id, &"the model was not asked"),
            Answer::Failed(failed) => {
                let Failed { failure, raw } = &**failed;
                let said = if raw.is_empty() { String::new() } else { format!(": {}", shorten(raw, 200)) };
                Self::failed(id, &format!("the model gave no answer ({}){said}", failure.name()))
            }
        }
    }

    pub fn new(id: &str, issues: &[Issue], geometry: Geometry<'_>, quiet: &Quiet) -> Self {
        let mut findings: Vec<Finding> = issues.iter().map(|issue| Finding::new(issue, geometry)).collect();
        // This comes first, since a finding that is left out below is not fixed.
        let fixed = quiet.accepted.recognize(id, &mut findings, geometry.alignment);
        let mut review = Self { id: id.to_owned(), fixed, ..Self::default() };
        for (finding, issue) in findings.into_iter().zip(issues) {
            let is_in_bars = |alignment: &Alignment| {
                issue.has_box()
                    && Side::BOTH
                        .iter()
                        .all(|&side| issue.rect(side).is_none_or(|rect| alignment.is_in_bars(side, rect)))
            };
            if geometry.alignment.is_some_and(is_in_bars) {
                review.left_out.in_system_bars += 1;
            } else if finding
                .place_a
                .is_some_and(|place| quiet.ignored.iter().any(|&region| place.share_in(region) >= 0.5))
            {
                review.left_out.ignored += 1;
            } else if !issue.passes(quiet.min_confidence) {
                review.left_out.under_cutoff += 1;
            } else {
                review.issues.push(finding);
            }
        }
        let rank = |finding: &Finding| (finding.status == Status::New, finding.confidence.unwrap_or(1.0));
        sorting::sort_by(&mut review.issues, |one, other| {
            rank(other).partial_cmp(&rank(one)).unwrap_or(std::cmp::Ordering::Equal)
        });
        let matches = geometry.alignment.into_iter().flat_map(Alignment::matches);
        review.matches = matches.map(|[box_a, box_b]| Match { box_a, box_b }).collect();
        review
    }
}

impl Finding {
    fn new(issue: &Issue, Geometry { alignment, size_b }: Geometry<'_>) -> Self {
        let [box_a, box_b] = issue.boxes;
        let [place_a, place_b] =
            alignment.map_or([box_a.or(box_b), box_b], |alignment| alignment.completed(issue.boxes));
        let in_pixels = |(rect, [width, height]): (Rect, [usize; 2])| {
            let [x, y, w, h] = rect.xywh();
            let [x, y, w, h] = [(x, width), (y, height), (w, width), (h, height)]
                .map(|(share, of)| (share * of as f64).round() as u32);
            PixelBox { x, y, w, h }
        };
        Self {
            labels: issue.tags.iter().map(|tag| tag.name().to_owned()).collect(),
            note: issue.note.as_deref().unwrap_or_default().to_owned(),
            box_a,
            box_b,
            confidence: issue.confidence,
            status: Status::New,
            place_a: place_a.or(box_b),
            pixels_b: place_b.zip(size_b).map(in_pixels),
        }
    }
}

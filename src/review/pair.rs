//! Reviews one pair of decoded screenshots. The command, Python and the page all come through here.

use super::look::Look;
use super::recognition::{Fate, fates};
use super::{Entry, Finding, Match, PairReview, PixelBox, Status, subject};
use crate::analysis::aligned_diff;
use crate::error::{Error, Result};
use crate::model::{Answer, Dataset, Issue, Rect, Side};
use crate::picture::{self, Alignment, Diff, LEAST_CONFIDENCE, Pixels, Reason};
use crate::sorting;

/// What stays the same from pair to pair.
pub struct Reviewer<'r> {
    /// It gives the tags.
    pub dataset: &'r Dataset,
    /// Boxes on A that the user does not want to hear about.
    pub ignored: &'r [Rect],
    pub min_confidence: Option<f64>,
    /// Of the design, in CSS pixels.
    pub width: Option<u32>,
}

/// A pair as it is today. A model may have answered about screenshots that cannot be aligned.
pub struct Screens<'s> {
    pub(super) pixels: &'s [Pixels; 2],
    pub(super) alignment: Option<&'s Alignment>,
    pub(super) is_by_model: bool,
    width: u32,
}

impl Reviewer<'_> {
    /// Reads a design's width as the user gives it.
    pub fn width_in(text: &str) -> Result<u32> {
        match text.parse() {
            Ok(width @ 16..=8192) => Ok(width),
            _ => Err(Error::input("expected a whole number of CSS pixels from 16 to 8192, such as 360")),
        }
    }

    /// Also makes the pixels opaque. There is no diff if they show different screens.
    pub fn compare(&self, pixels: &mut [Pixels; 2]) -> Option<Diff> {
        let least_confidence = self.min_confidence.map_or(LEAST_CONFIDENCE, |cutoff| cutoff.min(LEAST_CONFIDENCE));
        picture::diff(pixels, picture::Options { width: self.width, least_confidence })
    }

    pub(super) fn screens<'s>(
        &self,
        pixels: &'s [Pixels; 2],
        diff: Option<&'s Diff>,
        is_by_model: bool,
    ) -> Screens<'s> {
        let width = diff.map(|diff| diff.width).or(self.width).unwrap_or(pixels[0].size[0] as u32);
        Screens { pixels, alignment: diff.map(|diff| &*diff.alignment), is_by_model, width }
    }

    /// With a model's answer, or else with the aligned diff. `pixels` and `diff` are from [`Reviewer::compare`].
    pub fn review(
        &self,
        id: &str,
        (pixels, diff): (&[Pixels; 2], Option<&Diff>),
        answer: Option<&Answer>,
        accepted: &[Entry],
    ) -> PairReview {
        let screens = self.screens(pixels, diff, answer.is_some());
        let measured = aligned_diff(diff, self.dataset);
        let mut findings = match answer.map_or_else(|| measured.clone(), issues_of) {
            Ok(issues) => screens.findings(&issues),
            Err(error) => return PairReview::failed(id, &error),
        };
        let mut review = PairReview { id: id.to_owned(), width: Some(screens.width), ..PairReview::default() };
        review.is_width_estimated = self.width.is_none();
        // This comes first, since a finding that is left out below is not fixed.
        let second_opinion = if screens.is_by_model { measured.unwrap_or_default() } else { Vec::new() };
        review.recognize(accepted, &mut findings, &second_opinion, &screens);
        for finding in findings {
            let is_ignored = |place: Rect| self.ignored.iter().any(|&region| place.share_in(region) >= 0.5);
            if screens.is_by_model && screens.is_in_bars(finding.boxes()) {
                review.left_out.in_system_bars += 1;
            } else if finding.place_a.is_some_and(is_ignored) {
                review.left_out.ignored += 1;
            } else if self.min_confidence.is_some_and(|cutoff| finding.confidence.unwrap_or(1.0) < cutoff) {
                review.left_out.under_cutoff += 1;
            } else {
                review.issues.push(finding);
            }
        }
        if let Some(diff) = diff {
            review.note_measurements(diff, screens.is_by_model);
        }
        review
    }
}

/// A failed answer may hold a model's thinking or a server's secrets, and a review is often made public.
fn issues_of(answer: &Answer) -> Result<Vec<Issue>> {
    match answer {
        Answer::Issues(issues) => Ok(issues.to_vec()),
        Answer::Missing => Err(Error::input("the model was not asked")),
        Answer::Failed(failed) => Err(Error::input(format!("the model gave no answer ({})", failed.failure.name()))),
    }
}

impl PairReview {
    /// Only lists a model's answer, with no look at the screenshots.
    pub fn of_answer(id: &str, answer: &Answer) -> Self {
        match issues_of(answer) {
            Ok(issues) => Self { id: id.to_owned(), issues: surest_first(&issues), ..Self::default() },
            Err(error) => Self::failed(id, &error),
        }
    }

    /// `second_opinion` keeps a finding from being called fixed just because a model has overlooked it.
    fn recognize(
        &mut self,
        accepted: &[Entry],
        findings: &mut Vec<Finding>,
        second_opinion: &[Issue],
        screens: &Screens<'_>,
    ) {
        let mut doubts = None;
        for (entry, mut fate) in accepted.iter().zip(fates(accepted, findings, screens)) {
            if fate == Fate::Fixed {
                let doubts = doubts.get_or_insert_with(|| screens.findings(second_opinion));
                fate = match fates(std::slice::from_ref(entry), doubts, screens).remove(0) {
                    Fate::Same(_) => Fate::Unreported,
                    Fate::Changed(there) => {
                        findings.push(doubts.remove(there[0]));
                        Fate::Changed(vec![findings.len() - 1])
                    }
                    _ => Fate::Fixed,
                };
            }
            if !matches!(fate, Fate::Same(_) | Fate::Unreported) {
                self.stale.push(entry.clone());
            }
            match fate {
                Fate::Same(at) => {
                    let finding = &mut findings[at];
                    finding.status = Status::Accepted;
                    finding.earlier = Some(entry.clone());
                    finding.look = finding.entry().look;
                }
                Fate::Changed(there) => {
                    for at in there {
                        findings[at].changed = true;
                        findings[at].earlier = Some(entry.clone());
                    }
                }
                Fate::Unreported => findings.push(screens.recalled(entry, Status::Accepted)),
                Fate::Outdated => self.outdated.push(screens.recalled(entry, Status::Outdated)),
                Fate::Fixed => self.fixed.push(screens.recalled(entry, Status::Fixed)),
            }
        }
    }

    fn note_measurements(&mut self, diff: &Diff, is_by_model: bool) {
        let rounded = |share: f64| Some((share * 1e4).round() / 1e4);
        self.closeness = rounded(diff.closeness);
        self.matches = diff.alignment.matches().map(|[box_a, box_b]| Match { box_a, box_b }).collect();
        // A model has seen all of both screenshots.
        if !is_by_model {
            self.not_compared = rounded(diff.not_compared);
            self.left_out.under_cutoff += diff.near_misses;
            let names = [
                (Reason::SystemBar, "system bars"),
                (Reason::Frame, "a frame"),
                (Reason::OutOfView, "what is cut off or out of view"),
            ];
            let is_used = |reason: Reason| diff.exemptions.iter().any(|exemption| exemption.reason == reason);
            self.exempt = names.into_iter().filter(|(reason, _)| is_used(*reason)).map(|(_, name)| name).collect();
        }
    }
}

impl Screens<'_> {
    /// With the corresponding place for a side that has no box.
    pub(super) fn completed(&self, boxes @ [a, b]: [Option<Rect>; 2]) -> [Option<Rect>; 2] {
        let [place_a, place_b] = self.alignment.map_or(boxes, |alignment| alignment.completed(boxes));
        [place_a.or(b), place_b.or(a)]
    }

    fn is_in_bars(&self, boxes: [Option<Rect>; 2]) -> bool {
        let Some(alignment) = self.alignment else { return false };
        let is_in_bars = |side: Side| boxes[side as usize].is_none_or(|rect| alignment.is_in_bars(side, rect));
        boxes != [None; 2] && Side::BOTH.into_iter().all(is_in_bars)
    }

    fn findings(&self, issues: &[Issue]) -> Vec<Finding> {
        let with_look = |finding: Finding| {
            let places = self.completed(finding.boxes());
            let look = Look::take(self.pixels, places, subject(&finding.labels), self.alignment).text();
            self.placed(Finding { look, ..finding })
        };
        surest_first(issues).into_iter().map(with_look).collect()
    }

    fn recalled(&self, entry: &Entry, status: Status) -> Finding {
        let Entry { labels, note, look, .. } = entry.clone();
        let [box_a, box_b] = self.completed([entry.place_a, entry.box_b]);
        let earlier = Some(entry.clone());
        self.placed(Finding { labels, note, box_a, box_b, status, look, earlier, ..Finding::default() })
    }

    fn placed(&self, finding: Finding) -> Finding {
        let places = self.completed(finding.boxes());
        let in_pixels = |side: usize, width: f64| {
            let ([x, y, w, h], size) = (places[side]?.xywh(), self.pixels[side].size);
            let height = width * size[1] as f64 / size[0] as f64;
            let [x, y, w, h] = [x * width, y * height, w * width, h * height].map(|length| length.round() as u32);
            Some(PixelBox { x, y, w, h })
        };
        Finding {
            place_a: places[0],
            pixels_b: in_pixels(1, self.pixels[1].size[0] as f64),
            in_css: [0, 1].map(|side| in_pixels(side, self.width.into())),
            ..finding
        }
    }
}

fn surest_first(issues: &[Issue]) -> Vec<Finding> {
    let finding = |issue: &Issue| Finding {
        labels: issue.tags.iter().map(|tag| tag.name().to_owned()).collect(),
        note: issue.note.as_deref().unwrap_or_default().to_owned(),
        box_a: issue.rect(Side::A),
        box_b: issue.rect(Side::B),
        confidence: issue.confidence,
        ..Finding::default()
    };
    let mut issues: Vec<&Issue> = issues.iter().collect();
    sorting::sort_by(&mut issues, |one, other| other.confidence_or_full().total_cmp(&one.confidence_or_full()));
    issues.into_iter().map(finding).collect()
}

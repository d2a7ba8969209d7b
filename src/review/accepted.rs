//! The findings of an earlier review, and how they are known again.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{FORMAT, Finding, Status};
use crate::error::{Error, Result};
use crate::model::{Rect, key_of};
use crate::picture::Alignment;
use crate::sorting;
use crate::text::{Strings, decode, respell};

const NOT_A_REVIEW: &str = "Give it what `scry-eval review --format json` printed, or the page's dismissed findings";

/// By the id of their pair.
#[derive(Default)]
pub struct Accepted(BTreeMap<String, Vec<Finding>>);

#[derive(Deserialize)]
struct StoredReview {
    pairs: Vec<StoredPair>,
}

#[derive(Deserialize)]
struct StoredPair {
    id: String,
    issues: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredFinding {
    labels: Vec<String>,
    note: Option<String>,
    box_a: Option<Rect>,
    box_b: Option<Rect>,
    place_a: Option<Rect>,
    confidence: Option<f64>,
}

impl Accepted {
    pub fn read(file: &[u8]) -> Result<Self> {
        let unreadable =
            |error: serde_json::Error| Error::input(format!("it is not a review ({error})")).then(NOT_A_REVIEW);
        // People delete findings by hand, which leaves commas behind.
        let text = respell(&decode(file), Strings::EndWithLine)?;
        let value: serde_json::Value = serde_json::from_str(&text).map_err(unreadable)?;
        if let Some(format) = value["format"].as_u64().filter(|&format| format > u64::from(FORMAT)) {
            return Err(Error::input(format!("it has format {format}, which needs a newer scry-eval")));
        }
        let mut by_id = BTreeMap::<String, Vec<Finding>>::new();
        for pair in serde_json::from_value::<StoredReview>(value).map_err(unreadable)?.pairs {
            by_id.entry(pair.id).or_default().extend(pair.issues.into_iter().map(StoredFinding::into_finding));
        }
        Ok(Self(by_id))
    }

    /// The ids of the pairs that have findings here.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, findings)| !findings.is_empty()).map(|(id, _)| id.as_str())
    }

    /// Marks the findings that were accepted, each by another accepted one, and gives the accepted ones that are gone.
    pub(super) fn recognize(&self, id: &str, findings: &mut [Finding], alignment: Option<&Alignment>) -> Vec<Finding> {
        let Some(earlier) = self.0.get(id) else { return Vec::new() };
        let mut couples = Vec::new();
        for (before, old) in earlier.iter().enumerate() {
            // A file that another program wrote may have only a box on B.
            let place = old
                .place_a
                .or_else(|| alignment.map_or(old.box_b, |alignment| alignment.completed([None, old.box_b])[0]));
            couples.extend(
                findings.iter().enumerate().filter_map(|(now, new)| Some((sameness(old, place, new)?, before, now))),
            );
        }
        sorting::sort_by(&mut couples, |one, other| other.0.total_cmp(&one.0));
        let mut remains = vec![false; earlier.len()];
        for (_, before, now) in couples {
            if !remains[before] && findings[now].status == Status::New {
                (remains[before], findings[now].status) = (true, Status::Accepted);
            }
        }
        earlier.iter().zip(remains).filter(|(_, remains)| !remains).map(|(gone, _)| gone.clone()).collect()
    }
}

/// How well a finding is an earlier one, if it is. It may have shrunk, as when half of a list was fixed, but it may
/// not have grown much: that is a new difference.
fn sameness(old: &Finding, old_place: Option<Rect>, new: &Finding) -> Option<f64> {
    let shares_tag = old.labels.iter().any(|tag| new.labels.iter().any(|other| key_of(tag) == key_of(other)));
    let are_untagged = old.labels.is_empty() && new.labels.is_empty();
    if !shares_tag && !are_untagged {
        return None;
    }
    match (old_place, new.place_a) {
        (Some(old), Some(new)) if new.iou(old) >= 0.5 || new.share_in(old) >= 0.6 && new.iou(old) >= 0.1 => {
            Some(new.iou(old))
        }
        (None, None) if old.note == new.note => Some(1.0),
        _ => None,
    }
}

impl StoredFinding {
    fn into_finding(self) -> Finding {
        let [box_a, box_b, place_a] = [self.box_a, self.box_b, self.place_a].map(|rect| Rect::new(rect?.xywh()).ok());
        Finding {
            labels: self.labels,
            note: self.note.unwrap_or_default(),
            box_a,
            box_b,
            confidence: self.confidence,
            status: Status::Fixed,
            place_a: place_a.or(box_a),
            pixels_b: None,
        }
    }
}

//! Runs that compare the screenshots' pixels. Pixels cannot name a defect, so these claim every tag.

use crate::model::{Dataset, Issue};
use crate::picture::{Picture, differences};

pub const PIXEL_DIFF: &str = "pixel-diff";
pub const ALIGNED_DIFF: &str = "aligned-diff";

pub fn aligned_diff(a: &Picture, b: &Picture, dataset: &Dataset) -> Vec<Issue> {
    let (tags, found) = (dataset.every_tag(), differences(a, b).into_iter());
    found
        .map(|one| Issue {
            tags: tags.clone(),
            boxes: one.boxes,
            note: Some(one.note.into()),
            confidence: Some(one.confidence),
        })
        .collect()
}

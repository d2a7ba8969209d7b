//! One issue as a file spells it, before its boxes are given a scale and an order.

use super::{Json, grouped, quoted, same_key};
use crate::error::{Error, Result};
use crate::model::{BoxOrder, Tag, Vocabulary};
use crate::sorting;

/// In one pair, known or predicted. Matching them takes cubic time.
const MAX_ISSUES: usize = 1000;

/// A vocabulary keeps several copies of each spelling.
const MAX_TAG_BYTES: usize = 100;

const TAG_KEYS: &[&str] = &["labels", "label", "tags", "tag"];
const BOX_KEYS: [&[&str]; 2] = [&["box_a", "bbox_a"], &["box_b", "bbox_b"]];
const SIDELESS_BOX_KEYS: &[&str] = &["box", "bbox", "box_2d", "bbox_2d", "bounding_box"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenIssue {
    /// Sorted, without repeats.
    pub tags: Vec<Tag>,
    pub boxes: [Option<WrittenBox>; 2],
    pub has_sideless_box: bool,
    pub note: Option<Box<str>>,
    pub confidence: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WrittenBox {
    /// Named fields: a corner and a size.
    Sized([f64; 4]),
    /// Named fields: two corners.
    Corners([f64; 4]),
    /// Four bare numbers.
    Array([f64; 4]),
    /// Anything else, quoted.
    Unreadable(Box<str>),
}

pub fn check_issues(count: usize) -> Result<()> {
    if count > MAX_ISSUES {
        let (count, most) = (grouped(count), grouped(MAX_ISSUES));
        return Err(Error::limit(format!("one pair has {count} issues, and the limit is {most}")));
    }
    Ok(())
}

pub fn looks_like_issue(value: &Json<'_>) -> bool {
    // A record may have a `label` or `tags` of its own.
    value.fields().iter().any(|(name, _)| is_issue_key(name)) && value.field("issues").is_none()
}

pub fn is_issue_key(name: &str) -> bool {
    [TAG_KEYS, BOX_KEYS[0], BOX_KEYS[1], SIDELESS_BOX_KEYS].into_iter().flatten().any(|key| same_key(name, key))
}

impl WrittenIssue {
    /// Reads any value: what is not an object is an issue without a tag or a box.
    pub fn read(value: &Json<'_>, vocabulary: &mut Vocabulary) -> Self {
        let mut tags = Vec::new();
        if let Some(labels) = value.first_of(TAG_KEYS) {
            read_tags(labels, vocabulary, &mut tags);
        }
        sorting::sort(&mut tags);
        tags.dedup();

        let boxes = BOX_KEYS.map(|keys| value.first_of(keys).and_then(WrittenBox::read));
        let note = value.first_of(&["note", "description"]).unwrap_or(value).text();
        Self {
            tags,
            has_sideless_box: boxes.iter().all(Option::is_none) && value.first_of(SIDELESS_BOX_KEYS).is_some(),
            boxes,
            note: note.filter(|note| !note.is_empty()).map(Box::from),
            confidence: value.get("confidence").and_then(Json::number).filter(|number| number.is_finite()),
        }
    }
}

fn read_tags(labels: &Json<'_>, vocabulary: &mut Vocabulary, tags: &mut Vec<Tag>) {
    let mut add = |labels: &[Json<'_>]| tags.extend(labels.iter().filter_map(|label| tag(&label.name()?, vocabulary)));
    match labels {
        Json::Array(labels) => add(labels),
        Json::String(text) if text.starts_with('[') && Json::with_loose(text, |list| add(list.items())).is_ok() => {}
        one => add(std::slice::from_ref(one)),
    }
}

fn tag(name: &str, vocabulary: &mut Vocabulary) -> Option<Tag> {
    vocabulary.tag(&name[..name.floor_char_boundary(MAX_TAG_BYTES)])
}

impl WrittenBox {
    /// `None` for the ways of saying that there is no box.
    fn read(value: &Json<'_>) -> Option<Self> {
        let unreadable = || Self::Unreadable(quoted(&value.to_string()).into());
        let named = |keys: [&[&str]; 4]| four(keys.map(|keys| value.first_of(keys)));
        let found = match value {
            Json::Null => return None,
            Json::String(text) if text.trim().is_empty() => return None,
            Json::String(text) => return Json::with_loose(text, Self::read).unwrap_or_else(|_| Some(unreadable())),
            Json::Array(items) if items.is_empty() => return None,
            Json::Object(fields) if fields.is_empty() => return None,
            Json::Array(items) => <&[Json<'_>; 4]>::try_from(&items[..])
                .ok()
                .and_then(|items| four(items.each_ref().map(Some)))
                .map(Self::Array),
            _ => named([&["x", "left"], &["y", "top"], &["w", "width"], &["h", "height"]]).map(Self::Sized).or_else(
                || {
                    named([
                        &["x1", "x_min", "left"],
                        &["y1", "y_min", "top"],
                        &["x2", "x_max", "right"],
                        &["y2", "y_max", "bottom"],
                    ])
                    .map(Self::Corners)
                },
            ),
        };
        Some(found.unwrap_or_else(unreadable))
    }

    /// The numbers as written.
    pub fn values(&self) -> Option<[f64; 4]> {
        match self {
            Self::Sized(values) | Self::Corners(values) | Self::Array(values) => Some(*values),
            Self::Unreadable(_) => None,
        }
    }

    /// The corner and size, still on the scale they were written in.
    pub fn xywh(&self, order: BoxOrder) -> Option<[f64; 4]> {
        let [a, b, c, d] = self.values()?;
        Some(match (self, order) {
            (Self::Corners(_), _) | (Self::Array(_), BoxOrder::Xyxy) => [a, b, c - a, d - b],
            (Self::Array(_), BoxOrder::Yxyx) => [b, a, d - b, c - a],
            _ => [a, b, c, d],
        })
    }
}

fn four(values: [Option<&Json<'_>>; 4]) -> Option<[f64; 4]> {
    let [a, b, c, d] = values.map(|value| value?.number());
    Some([a?, b?, c?, d?])
}

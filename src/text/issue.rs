//! One issue as a file spells it, before its boxes are given a scale and an order.

use std::borrow::Cow;

use super::quotes::REPAIRED_QUOTE;
use super::{Json, grouped, quoted, same_key};
use crate::error::{Error, Result};
use crate::model::{BoxOrder, Tag, Vocabulary};
use crate::sorting;

/// In one pair, known or predicted. Matching them takes cubic time.
const MAX_ISSUES: usize = 1000;

/// A vocabulary keeps several copies of each spelling.
const MAX_TAG_BYTES: usize = 100;

const TAG_SEPARATORS: [char; 2] = [',', ';'];
const TAG_KEYS: &[&str] = &["labels", "label", "tags", "tag"];
pub(super) const NOTE_KEYS: &[&str] = &["note", "description"];
const BOX_KEYS: [&[&str]; 2] = [&["box_a", "bbox_a"], &["box_b", "bbox_b"]];
const SIDELESS_BOX_KEYS: &[&str] = &["box", "bbox", "box_2d", "bbox_2d", "bounding_box"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenIssue {
    /// Sorted, without repeats.
    pub tags: Vec<Tag>,
    pub boxes: [Option<WrittenBox>; 2],
    /// Its only box, if the key names no side.
    pub sideless_box: Option<Box<WrittenBox>>,
    pub note: Option<Box<str>>,
    /// Whether quotation marks in the note were not escaped.
    pub is_repaired: bool,
    /// What is not a number is kept as a quotation.
    pub confidence: Option<Result<f64, Box<str>>>,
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
    TAG_KEYS.iter().any(|key| same_key(name, key)) || is_box_key(name)
}

pub fn is_box_key(name: &str) -> bool {
    [BOX_KEYS[0], BOX_KEYS[1], SIDELESS_BOX_KEYS].into_iter().flatten().any(|key| same_key(name, key))
}

/// The issues in an object of equally long lists, as `datasets` writes a sequence. `None` for any other value.
pub fn issues_of_columns<'j>(value: &Json<'j>) -> Option<Vec<Json<'j>>> {
    fn length(column: &Json<'_>) -> Option<usize> {
        if let Json::Array(items) = column { Some(items.len()) } else { common_length(column.fields().iter()) }
    }
    fn common_length<'c, 'j: 'c>(mut columns: impl Iterator<Item = &'c (Cow<'j, str>, Json<'j>)>) -> Option<usize> {
        let first = length(&columns.next()?.1)?;
        columns.all(|(_, column)| length(column) == Some(first)).then_some(first)
    }
    fn cell<'j>(column: &Json<'j>, row: usize) -> Json<'j> {
        let fields = || column.fields().iter().map(|(name, inner)| (name.clone(), cell(inner, row))).collect();
        column.items().get(row).cloned().unwrap_or_else(|| Json::Object(fields()))
    }
    let is_column =
        |name: &str| is_issue_key(name) || NOTE_KEYS.iter().chain(&["confidence"]).any(|key| same_key(name, key));
    let columns = || value.fields().iter().filter(|(name, column)| is_column(name) && *column != Json::Null);
    let mut boxes = columns().filter(|(name, _)| is_box_key(name)).peekable();
    // Four numbers are one issue's box.
    if boxes.peek().is_none() || boxes.any(|(_, column)| column.items().iter().any(|item| item.number().is_some())) {
        return None;
    }
    let issue = |row| Json::Object(columns().map(|(name, column)| (name.clone(), cell(column, row))).collect());
    Some((0..common_length(columns())?.min(MAX_ISSUES + 1)).map(issue).collect())
}

impl WrittenIssue {
    /// Reads any value: what is not an object is an issue without a tag or a box.
    ///
    /// `dataset` has the tags that a prediction may name. It is `None` for a known issue.
    pub fn read(value: &Json<'_>, vocabulary: &mut Vocabulary, dataset: Option<&Vocabulary>) -> Self {
        let mut tags = Vec::new();
        if let Some(labels) = value.first_of(TAG_KEYS) {
            read_tags(labels, vocabulary, dataset, &mut tags);
        }
        sorting::sort(&mut tags);
        tags.dedup();

        let boxes = BOX_KEYS.map(|keys| value.first_of(keys).and_then(WrittenBox::read));
        let sideless = || value.first_of(SIDELESS_BOX_KEYS).and_then(WrittenBox::read).map(Box::new);
        let note = value.first_of(NOTE_KEYS).unwrap_or(value).text();
        let is_repaired = note.is_some_and(|note| note.contains(REPAIRED_QUOTE));
        Self {
            tags,
            sideless_box: boxes.iter().all(Option::is_none).then(sideless).flatten(),
            boxes,
            note: note
                .filter(|note| !note.is_empty())
                .map(|note| if is_repaired { note.replace(REPAIRED_QUOTE, "\"").into() } else { note.into() }),
            is_repaired,
            confidence: value.get("confidence").and_then(read_confidence),
        }
    }
}

/// `None` for the ways in which a table leaves a cell empty.
fn read_confidence(value: &Json<'_>) -> Option<Result<f64, Box<str>>> {
    match (value.number(), value.text()) {
        (Some(number), _) if number.is_finite() => Some(Ok(number)),
        (Some(number), _) if number.is_nan() => None,
        (_, Some(text)) if text.trim().is_empty() => None,
        (_, Some(text)) => Some(Err(quoted(text).into())),
        (_, None) => Some(Err(quoted(&value.to_string()).into())),
    }
}

/// Commas or semicolons join several tags, unless they are part of one that the dataset has.
fn read_tags(labels: &Json<'_>, vocabulary: &mut Vocabulary, dataset: Option<&Vocabulary>, tags: &mut Vec<Tag>) {
    let mut add = |labels: &[Json<'_>], is_list: bool| {
        for name in labels.iter().filter_map(Json::name) {
            let is_joined =
                name.contains(TAG_SEPARATORS) && dataset.map_or(!is_list, |dataset| !dataset.has_spelling(&name));
            let names = name.splitn(if is_joined { MAX_ISSUES } else { 1 }, TAG_SEPARATORS).map(str::trim);
            tags.extend(names.filter_map(|name| vocabulary.tag(&name[..name.floor_char_boundary(MAX_TAG_BYTES)])));
        }
    };
    match labels {
        Json::Array(labels) => add(labels, true),
        Json::String(text)
            if is_list_in_text(text) && Json::with_loose(text, |list| add(list.items(), true)).is_ok() => {}
        one => add(std::slice::from_ref(one), false),
    }
}

pub fn is_list_in_text(text: &str) -> bool {
    text.starts_with('[') || text.starts_with("array(")
}

/// Whether a known issue has a form that the first release read otherwise, and so gave another fingerprint.
pub fn has_later_form(issue: &Json<'_>) -> bool {
    let is_later_box = |written: &Json<'_>| written.items().len() == 1 || written.text().is_some_and(is_list_in_text);
    issue
        .first_of(TAG_KEYS)
        .and_then(Json::text)
        .is_some_and(|tags| tags.contains(TAG_SEPARATORS) || is_list_in_text(tags))
        || BOX_KEYS.iter().filter_map(|keys| issue.first_of(keys)).any(is_later_box)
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
            Json::Array(items) if let [only @ (Json::Array(_) | Json::Object(_))] = &items[..] => {
                return Self::read(only);
            }
            // A table keeps the fields of a box that is absent.
            Json::Object(fields) if fields.iter().all(|(_, value)| *value == Json::Null) => return None,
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

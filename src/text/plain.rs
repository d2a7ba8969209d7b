//! Issues in exactly the benchmark's own form, read in one pass and without a tree.
//! Anything else is left to the general reader, which gives the same result for these.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::issue::{distinct, tag};
use super::{WrittenBox, WrittenIssue};
use crate::model::Vocabulary;

/// Longer text is left to the general reader, which has the limits.
const MAX_BYTES: usize = 64 * 1024;

/// `None` if the text is anything but a `T`.
pub fn parse_plain<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    (text.len() <= MAX_BYTES).then(|| serde_json::from_str(text).ok())?
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlainIssue<'a> {
    #[serde(borrow)]
    labels: Vec<&'a str>,
    box_a: Option<Object<PlainBox>>,
    box_b: Option<Object<PlainBox>>,
    note: Option<Cow<'a, str>>,
    confidence: Option<f64>,
    #[serde(rename = "issue_id")]
    _id: Option<IgnoredAny>,
    #[serde(rename = "created_at")]
    _created: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainBox {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

impl PlainIssue<'_> {
    /// What it takes to hold, roughly, in issues.
    pub fn weight(&self) -> usize {
        1 + self.labels.len() / 4
    }

    pub fn written(self, vocabulary: &mut Vocabulary) -> WrittenIssue {
        let written = |Object(PlainBox { x, y, w, h })| WrittenBox::Sized([x, y, w, h]);
        let mut tags = Vec::with_capacity(self.labels.len());
        tags.extend(self.labels.iter().filter_map(|label| tag(label.trim(), vocabulary)));
        WrittenIssue {
            tags: distinct(tags),
            boxes: [self.box_a.map(written), self.box_b.map(written)],
            has_sideless_box: false,
            note: self.note.filter(|note| !note.is_empty()).map(Box::from),
            confidence: self.confidence,
        }
    }
}

/// A derived struct would also take an array, and so read `[a, b, c, d]` as x, y, w and h without a notice.
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        struct Fields<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
            type Value = T;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map))
            }
        }

        parser.deserialize_map(Fields(PhantomData)).map(Self)
    }
}

//! The short way for a run that is plain JSON Lines throughout. It needs no dataset, so it can run beside the loading of one.

use serde::Deserialize;

use super::RunFile;
use crate::text::{MAX_ISSUES, Object, PlainIssue, parse_plain};

/// Bounds the memory held here. A larger run is read record by record.
const MAX_ITEMS: usize = 400_000;

pub struct PlainRun<'a>(pub(super) Vec<(usize, PlainRecord<'a>)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlainRecord<'a> {
    pub id: &'a str,
    #[serde(borrow)]
    pub issues: Vec<Object<PlainIssue<'a>>>,
}

impl<'a> PlainRun<'a> {
    /// Each record with its line. `None` as soon as anything is not plain.
    pub fn parse(files: &'a [RunFile]) -> Option<Self> {
        let [only] = files else { return None };
        super::check_size(only.bytes.len() as u64).ok()?;
        let (mut records, mut items) = (Vec::new(), 0);
        for (line, text) in (1..).zip(str::from_utf8(&only.bytes).ok()?.lines()).filter(|(_, text)| !text.is_empty()) {
            let Object::<PlainRecord<'_>>(record) = parse_plain(text)?;

            items += 1 + record.issues.iter().map(|Object(issue)| issue.weight()).sum::<usize>();
            if record.issues.len() > MAX_ISSUES || items > MAX_ITEMS {
                return None;
            }
            records.push((line, record));
        }
        Some(Self(records))
    }
}

//! Reads one record of any form. It needs nothing from other records, so any thread can do it.

use std::borrow::Cow;

use super::answer::{AnswerReader, WrittenAnswer};
use super::shape::{unknown_shape, valid_line};
use super::usage::{self, Usage};
use crate::error::{Error, Kind, Result};
use crate::model::Dataset;
use crate::text::{ID_KEYS, Json, looks_like_issue, quoted, shorten};

/// A record that has an id, or why a part of a file is no such record.
pub type RecordOrBroken = Result<Record, String>;

pub struct Record {
    pub id: RecordId,
    /// Whether it came under a key or a file name.
    pub has_outer_id: bool,
    /// Where the record has no place for an answer, what it holds instead.
    pub answer: Result<WrittenAnswer, String>,
    /// The keys of two answers that disagree.
    pub conflict: Option<[&'static str; 2]>,
    pub baseline: Option<String>,
    pub usage: Usage,
}

pub enum RecordId {
    /// The position of a pair in the dataset.
    Pair(usize),
    Unknown(String),
}

impl RecordId {
    pub fn text<'a>(&'a self, dataset: &'a Dataset) -> &'a str {
        match self {
            Self::Pair(pair) => &dataset.pairs[*pair].id,
            Self::Unknown(id) => id,
        }
    }
}

/// `outer_id` is the key or the file name that the record came under. The error is a limit's.
pub fn read(
    record: &Json<'_>,
    line: usize,
    outer_id: Option<&str>,
    dataset: &Dataset,
    reader: &mut AnswerReader,
) -> Result<RecordOrBroken> {
    reader.conflict = None;
    let unknown_id = || {
        let own_id = ids(record).next().filter(|_| !looks_like_issue(record));
        own_id.map(Cow::into_owned).or(outer_id.map(str::to_owned)).map(RecordId::Unknown)
    };
    let Some(id) = pair_of(record, outer_id, dataset).map(RecordId::Pair).or_else(unknown_id) else {
        let has_answer = looks_like_issue(record) || reader.read(record)?.is_some_and(|answer| answer.is_ok());
        return Ok(Err(if has_answer {
            format!("an answer with no id. {}", valid_line(dataset))
        } else {
            unknown_shape(record, dataset)
        }));
    };
    let answer = reader.read(record).map_err(|error| in_record(error, line, id.text(dataset)))?;
    Ok(Ok(Record {
        id,
        has_outer_id: outer_id.is_some(),
        answer: answer.ok_or_else(|| unknown_shape(record, dataset)),
        conflict: reader.conflict,
        baseline: record.text_of("scry_eval_baseline").map(|name| shorten(name, 40)),
        usage: usage::read(record),
    }))
}

/// Like [`read`], from the record's text.
pub fn parse(
    json: &str,
    line: usize,
    outer_id: Option<&str>,
    dataset: &Dataset,
    reader: &mut AnswerReader,
) -> Result<RecordOrBroken> {
    match Json::with_loose(json, |record| read(record, line, outer_id, dataset, reader)) {
        Ok(read) => read,
        Err(error) if error.kind() == Kind::Limit => Err(error.at(format_args!("line {line}"))),
        Err(error) => Ok(Err(error.to_string())),
    }
}

pub fn in_record(error: Error, line: usize, id: &str) -> Error {
    error.at(format_args!("line {line}: {}", quoted(id)))
}

/// The pair that a record's own id names, or else the id that it came under.
pub fn pair_of(record: &Json<'_>, outer_id: Option<&str>, dataset: &Dataset) -> Option<usize> {
    // Beside a likelier id a bare number is a row's, and rows are never joined by their order.
    let is_id = |(rank, id): &(usize, Cow<'_, str>)| *rank == 0 || id.parse::<u64>().is_err();
    let ids = ids(record).chain(outer_id.map(Cow::from));
    ids.enumerate().filter(is_id).find_map(|(_, id)| dataset.find(&id))
}

/// A record's possible ids, the likeliest first. Gemini's inline jobs keep theirs under `metadata`.
fn ids<'j>(record: &'j Json<'_>) -> impl Iterator<Item = Cow<'j, str>> {
    let layers = std::iter::once(record).chain(std::iter::once_with(|| record.get("metadata")).flatten());
    layers.flat_map(|layer| ID_KEYS.iter().filter_map(|key| layer.get(key)?.name()))
}

//! Reads one record of any form. It needs nothing from other records, so any thread can do it.

use std::borrow::Cow;

use super::answer::{AnswerReader, WrittenAnswer, check_spellings, no_json};
use super::issue_rows::{self, IssueRow, PAIR_COLUMN};
use super::providers;
use super::shape::{unknown_shape, valid_line};
use super::usage::{self, Usage};
use crate::error::{Error, Kind, Result};
use crate::model::{Code, Dataset, Failed, Failure, Vocabulary};
use crate::text::{ID_KEYS, Json, check_record_size, entries, looks_like_issue, quoted, shorten};

/// A record that has an id, or why a part of a file is no such record.
pub type RecordOrBroken = Result<Record, String>;

pub struct Record {
    pub id: RecordId,
    /// Whether it came under a key or a file name.
    pub has_outer_id: bool,
    /// Where the record has no place for an answer, what it holds instead.
    pub answer: Result<WrittenAnswer, String>,
    /// Where it is one issue of its pair and not the whole answer: the run that it names, if any.
    pub row_of: Option<String>,
    /// The notice and its detail, if it holds answers that disagree.
    pub conflict: Option<(Code, String)>,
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
    vocabulary: &mut Vocabulary,
) -> Result<RecordOrBroken> {
    let mut reader = AnswerReader::new(vocabulary, &dataset.vocabulary);
    let unknown_id = || {
        // An issue's own number is no pair's id.
        let own_id = ids(record).next().filter(|id| !looks_like_issue(record) || id.parse::<u64>().is_err());
        own_id.map(Cow::into_owned).or(outer_id.map(str::to_owned)).map(RecordId::Unknown)
    };
    let Some(id) = pair_of(record, outer_id, dataset).map(RecordId::Pair).or_else(unknown_id) else {
        let has_answer = looks_like_issue(record) || matches!(reader.read(record), Ok(Some(Ok(_))));
        return Ok(Err(if has_answer {
            format!("an answer with no id. {}", valid_line(dataset))
        } else {
            unknown_shape(record, dataset)
        }));
    };
    let mut answer = reader.read(record).unwrap_or_else(|error| Some(too_large(&error)));
    let is_row = answer.is_none() && issue_rows::has_box_columns(record);
    if is_row {
        answer = Some(match issue_rows::read(record) {
            IssueRow::Issue(issue) => reader.issues(&[issue])?,
            IssueRow::NoIssue => providers::script_failure(record).map_or(Ok(Vec::new()), Err),
            IssueRow::Unanswered => no_json(""),
        });
    }
    let conflict = reader.conflict;
    check_spellings(vocabulary).map_err(|error| in_record(error, line, id.text(dataset)))?;
    let run = || {
        ["run", "model", "epoch", "seed"].map(|key| record.get(key).map(Json::to_string).unwrap_or_default()).join(" ")
    };
    Ok(Ok(Record {
        id,
        has_outer_id: outer_id.is_some(),
        answer: answer.ok_or_else(|| unknown_shape(record, dataset)),
        row_of: is_row.then(run),
        conflict,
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
    vocabulary: &mut Vocabulary,
) -> Result<RecordOrBroken> {
    check_record_size(json.len()).map_err(|error| error.at(format_args!("line {line}")))?;
    match Json::with_loose(json, |record| read(record, line, outer_id, dataset, vocabulary)) {
        Ok(read) => read,
        // Its id can be read without the rest, so only that pair fails.
        Err(error) if error.kind() == Kind::Limit => {
            let is_flat = |value: &&str| !value.starts_with(['{', '[']);
            let fields = entries(json).unwrap_or_default().into_iter();
            let flat = fields.filter_map(|(key, value)| Some((key, Json::parse(Some(value).filter(is_flat)?).ok()?)));
            let record = read(&Json::Object(flat.collect()), line, outer_id, dataset, vocabulary)?;
            Ok(record
                .map(|record| Record { answer: Ok(too_large(&error)), row_of: None, ..record })
                .map_err(|_| error.to_string()))
        }
        Err(error) => Ok(Err(error.to_string())),
    }
}

/// A model that repeats itself costs its pair, and not the run.
pub fn too_large(error: &Error) -> WrittenAnswer {
    Err(Failed::new(Failure::TooLarge, &error.to_string()))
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
    let of_row =
        std::iter::once_with(|| record.get(PAIR_COLUMN).filter(|_| issue_rows::has_box_columns(record))?.name());
    layers.flat_map(|layer| ID_KEYS.iter().filter_map(|key| layer.get(key)?.name())).chain(of_row.flatten())
}

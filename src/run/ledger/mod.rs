//! Joins records to pairs by id, and accounts for every record that does not join.

mod members;

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use self::members::FileTally;
use super::Submission;
use super::answer::{AnswerReader, ID_KEYS, WrittenAnswer, no_json};
use super::shape::{unknown_shape, valid_line};
use super::usage::{self, Usage};
use crate::error::{Error, Kind, Result};
use crate::model::{Code, Dataset, Example, Notices};
use crate::text::{Json, PlainIssues, WrittenIssue, grouped, listed, looks_like_issue, quoted, shorten};

const MAX_RECORDS: usize = 1_000_000;

pub struct Entry {
    pub place: RecordPosition,
    pub answer: WrittenAnswer,
}

impl Entry {
    pub fn issues(&self) -> &[WrittenIssue] {
        self.answer.as_deref().unwrap_or_default()
    }
}

#[derive(Clone)]
pub struct RecordPosition {
    file: Option<Arc<str>>,
    line: usize,
}

impl RecordPosition {
    pub fn example(&self, pair: &str, detail: String) -> Example {
        let pair = Some(shorten(pair, 200)).filter(|pair| !pair.is_empty());
        Example { file: self.file.as_deref().map(str::to_owned), line: Some(self.line), pair, detail }
    }
}

pub struct Ledger<'a> {
    pub dataset: &'a Dataset,
    reader: AnswerReader,
    entries: Vec<Option<Entry>>,
    usages: Vec<Usage>,
    repeated: HashSet<usize>,
    unknown_ids: HashSet<Box<str>>,
    notices: Notices,
    baseline: Option<String>,
    records: usize,
    /// Records of dataset pairs that had a place for an answer.
    joined: usize,
    /// What to say if nothing joins: the first trouble met.
    first_trouble: Option<Error>,
    first_unknown_ids: Vec<String>,
    file: Option<FileTally>,
    two_runs: Option<Error>,
}

pub fn check_records(count: usize) -> Result<()> {
    if count > MAX_RECORDS {
        return Err(Error::limit(format!(
            "the run has more than {} records, which is the limit",
            grouped(MAX_RECORDS)
        )));
    }
    Ok(())
}

impl<'a> Ledger<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        Self {
            dataset,
            reader: AnswerReader::new(dataset.vocabulary.clone()),
            entries: dataset.pairs.iter().map(|_| None).collect(),
            usages: vec![Usage::default(); dataset.pairs.len()],
            repeated: HashSet::new(),
            unknown_ids: HashSet::new(),
            notices: Notices::default(),
            baseline: None,
            records: 0,
            joined: 0,
            first_trouble: None,
            first_unknown_ids: Vec::new(),
            file: None,
            two_runs: None,
        }
    }

    /// The pair that a record's own id names, or else the id that it came under.
    pub fn pair_of(&self, record: &Json<'_>, outer_id: Option<&str>) -> Option<usize> {
        // Beside a likelier id a bare number is a row's, and rows are never joined by their order.
        let is_id = |(rank, id): &(usize, Cow<'_, str>)| *rank == 0 || id.parse::<u64>().is_err();
        let ids = ids(record).chain(outer_id.map(Cow::from));
        ids.enumerate().filter(is_id).find_map(|(_, id)| self.dataset.find(&id))
    }

    /// `outer_id` is the key or the file name that the record came under.
    pub fn add(&mut self, line: usize, outer_id: Option<&str>, record: &Json<'_>) -> Result<()> {
        let pair = self.pair_of(record, outer_id);
        let own_id = || ids(record).next().filter(|_| !looks_like_issue(record));
        let Some(id) =
            pair.map(|pair| self.dataset.pairs[pair].id.as_str().into()).or_else(own_id).or(outer_id.map(Into::into))
        else {
            let has_answer =
                looks_like_issue(record) || self.reader.read(record)?.is_some_and(|reading| reading.is_ok());
            let cause = if has_answer {
                format!("an answer with no id. {}", valid_line(self.dataset))
            } else {
                unknown_shape(record, self.dataset)
            };
            return self.add_broken(line, cause);
        };
        self.count_record()?;
        let place = self.place(line);
        let reading =
            self.reader.read(record).map_err(|error| error.at(format_args!("line {line}: {}", quoted(&id))))?;
        let conflict = self.reader.conflict.take();
        if let Some(file) = &mut self.file {
            file.identified += usize::from(reading.is_some() || pair.is_some());
        }
        if reading.is_none() && self.first_trouble.is_none() {
            let cause = if outer_id.is_some() {
                format!("under {}: {}", quoted(&id), unknown_shape(record, self.dataset))
            } else {
                unknown_shape(record, self.dataset)
            };
            self.first_trouble = Some(Error::input(cause).at(format_args!("line {line}")));
        }
        let Some(pair) = pair else {
            if reading.is_some() && self.first_unknown_ids.len() < 4 {
                self.first_unknown_ids.push(id.to_string());
            }
            if self.unknown_ids.insert(id.as_ref().into()) {
                self.notices.add(Code::UnknownPair, || place.example(&id, String::new()));
            }
            return Ok(());
        };
        if let Some([first, second]) = conflict {
            self.notices.add(Code::SeveralAnswers, || place.example(&id, format!("`{first}` differs from `{second}`")));
        }
        if self.joined == 0 {
            self.baseline = record.text_of("scry_eval_baseline").map(|name| shorten(name, 40));
        }
        self.joined += usize::from(reading.is_some());
        let answer = reading.unwrap_or_else(|| no_json(&unknown_shape(record, self.dataset)));
        self.join(pair, Entry { place, answer }, usage::read(record));
        Ok(())
    }

    /// What [`Ledger::add`] comes to for a record that holds only a pair's id and its issues.
    pub fn add_plain(&mut self, line: usize, pair: usize, issues: PlainIssues<'_>) -> Result<()> {
        self.count_record()?;
        let id = &self.dataset.pairs[pair].id;
        let answer =
            self.reader.plain(issues).map_err(|error| error.at(format_args!("line {line}: {}", quoted(id))))?;
        if let Some(file) = &mut self.file {
            file.identified += 1;
        }
        self.joined += 1;
        self.join(pair, Entry { place: self.place(line), answer }, Usage::default());
        Ok(())
    }

    /// An answer replaces anything; a failure replaces only a failure.
    fn join(&mut self, pair: usize, entry: Entry, usage: Usage) {
        if let Some(earlier) = self.entries[pair].as_ref().filter(|earlier| earlier.answer.is_ok()) {
            if entry.answer.is_err() {
                return;
            }
            let first = earlier.place.example("", String::new()).place();
            if self.repeated.insert(pair) {
                self.notices.add(Code::RepeatedPair, || {
                    entry.place.example(&self.dataset.pairs[pair].id, format!("also at {first}"))
                });
            }
            if let Some(file) = self.file.as_mut().filter(|_| earlier.place.file != entry.place.file) {
                file.shared += 1;
            }
        }
        (self.entries[pair], self.usages[pair]) = (Some(entry), usage);
    }

    pub fn add_unreadable(&mut self, line: usize, error: Error) -> Result<()> {
        if error.kind() == Kind::Limit {
            return Err(error.at(format_args!("line {line}")));
        }
        self.add_broken(line, error.to_string())
    }

    pub fn add_broken(&mut self, line: usize, cause: String) -> Result<()> {
        self.count_record()?;
        self.first_trouble.get_or_insert_with(|| Error::input(&cause).at(format_args!("line {line}")));
        let example = self.place(line).example("", cause);
        match &mut self.file {
            Some(file) => {
                file.broken += 1;
                file.first_broken.get_or_insert(example);
            }
            None => self.notices.add(Code::BrokenLine, || example),
        }
        Ok(())
    }

    pub fn close(self, name: &str) -> Result<Submission<'a>> {
        if let Some(error) = self.two_runs {
            return Err(error);
        }
        if self.joined == 0 && !self.first_unknown_ids.is_empty() {
            let (theirs, ours) =
                (listed(&self.first_unknown_ids, 3), listed(self.dataset.pairs.iter().map(|pair| &pair.id), 3));
            let message = format!(
                "none of its ids is in the dataset. The file has {theirs}; the dataset has {ours}. Records are joined by id, never by order"
            );
            return Err(Error::new(Kind::OtherDataset, message));
        }
        if self.joined == 0 {
            let error = self
                .first_trouble
                .clone()
                .unwrap_or_else(|| Error::input(format!("it is empty. {}", valid_line(self.dataset))));
            return Err(error.at("no predictions were found"));
        }
        let Self { dataset, entries, notices, baseline, .. } = self;
        Ok(Submission {
            dataset,
            name: name.to_owned(),
            entries,
            unknown_ids: self.unknown_ids.len(),
            notices,
            baseline,
            cost: usage::mean(&self.usages),
        })
    }

    fn count_record(&mut self) -> Result<()> {
        self.records += 1;
        check_records(self.records)
    }

    fn place(&self, line: usize) -> RecordPosition {
        RecordPosition { file: self.file.as_ref().map(|file| file.name.clone()), line }
    }
}

/// A record's possible ids, the likeliest first. Gemini's inline jobs keep theirs under `metadata`.
fn ids<'j>(record: &'j Json<'_>) -> impl Iterator<Item = Cow<'j, str>> {
    let layers = std::iter::once(record).chain(std::iter::once_with(|| record.get("metadata")).flatten());
    layers.flat_map(|layer| ID_KEYS.iter().filter_map(|key| layer.get(key)?.name()))
}

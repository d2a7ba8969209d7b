//! Joins records to pairs by id, and accounts for every record that does not join.

mod members;

use std::collections::HashSet;
use std::sync::Arc;

use self::members::FileTally;
use super::Submission;
use super::answer::{WrittenAnswer, check_spellings, no_json};
use super::record::{Record, RecordId, RecordOrBroken, in_record, too_large};
use super::shape::valid_line;
use super::usage::{self, Usage};
use crate::error::{Error, Kind, Result};
use crate::model::{Code, Dataset, Example, Failure, Notices, Vocabulary};
use crate::text::{WrittenIssue, check_issues, grouped, listed, quoted, shorten};

const MAX_RECORDS: usize = 1_000_000;

pub struct Entry {
    pub place: RecordPosition,
    pub answer: WrittenAnswer,
    pub conflict: Option<(Code, String)>,
    /// Whether it is gathered from a row for each issue.
    pub is_of_rows: bool,
}

impl Entry {
    pub fn issues(&self) -> &[WrittenIssue] {
        self.answer.as_deref().unwrap_or_default()
    }

    /// Rows of one file add up. After a failure they start afresh, unless it was their number that failed.
    fn takes_row(&self, row: &Self) -> bool {
        let goes_on = self.answer.as_ref().err().is_none_or(|failed| failed.failure == Failure::TooLarge);
        self.is_of_rows && row.is_of_rows && self.place.file == row.place.file && goes_on
    }

    fn add_row(&mut self, row: Self) {
        if let (Ok(issues), Ok(more)) = (&mut self.answer, row.answer) {
            issues.extend(more);
            if let Err(error) = check_issues(issues.len()) {
                self.answer = too_large(&error);
            }
        }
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
    vocabulary: Vocabulary,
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
    run_of_rows: Option<String>,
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
            vocabulary: dataset.vocabulary.clone(),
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
            run_of_rows: None,
        }
    }

    /// Records must come in the order of their file, which decides between repeats.
    pub fn add(&mut self, line: usize, record: RecordOrBroken) -> Result<()> {
        self.count_record()?;
        match record {
            Ok(record) => self.add_record(line, record)?,
            Err(cause) => self.add_broken(line, cause),
        }
        Ok(())
    }

    fn add_record(&mut self, line: usize, record: Record) -> Result<()> {
        let Record { id: record_id, has_outer_id, mut answer, row_of, conflict, baseline, usage } = record;
        let (id, place) = (record_id.text(self.dataset), self.place(line));
        if let Ok(Ok(issues)) = &mut answer {
            self.vocabulary.adopt(issues.iter_mut().flat_map(|issue| &mut issue.tags));
            check_spellings(&self.vocabulary).map_err(|error| in_record(error, line, id))?;
        }
        if let Some(file) = &mut self.file {
            file.identified += usize::from(answer.is_ok() || matches!(record_id, RecordId::Pair(_)));
        }
        if let (Err(shape), None) = (&answer, &self.first_trouble) {
            let cause = if has_outer_id { format!("under {}: {shape}", quoted(id)) } else { shape.clone() };
            self.first_trouble = Some(Error::input(cause).at(format_args!("line {line}")));
        }
        let RecordId::Pair(pair) = record_id else {
            if answer.is_ok() && self.first_unknown_ids.len() < 4 && !self.unknown_ids.contains(id) {
                self.first_unknown_ids.push(id.to_owned());
            }
            if self.unknown_ids.insert(id.into()) {
                self.notices.add(Code::UnknownPair, || place.example(id, String::new()));
            }
            return Ok(());
        };
        if let Some(run) = &row_of
            && self.run_of_rows.get_or_insert_with(|| run.clone()) != run
        {
            self.two_runs.get_or_insert_with(|| Error::input("its rows are of several runs. Give each run by itself"));
        }
        if self.joined == 0 {
            self.baseline = baseline;
        }
        self.joined += usize::from(answer.is_ok());
        let answer = answer.unwrap_or_else(|shape| no_json(&shape));
        self.join(pair, Entry { place, answer, conflict, is_of_rows: row_of.is_some() }, usage);
        Ok(())
    }

    /// An answer replaces anything; a failure replaces only a failure.
    fn join(&mut self, pair: usize, entry: Entry, usage: Usage) {
        if let Some(earlier) = &mut self.entries[pair]
            && earlier.takes_row(&entry)
        {
            return earlier.add_row(entry);
        }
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

    fn add_broken(&mut self, line: usize, cause: String) {
        self.first_trouble.get_or_insert_with(|| Error::input(&cause).at(format_args!("line {line}")));
        let example = self.place(line).example("", cause);
        match &mut self.file {
            Some(file) => {
                file.broken += 1;
                file.first_broken.get_or_insert(example);
            }
            None => self.notices.add(Code::BrokenLine, || example),
        }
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

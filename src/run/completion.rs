//! One reply of a model, read by itself, as the `response` of a record would be.

use super::answer::{AnswerReader, no_json};
use super::boxes::{Placer, give_sides};
use super::ledger::{Entry, RecordPosition};
use super::record::too_large;
use super::stated::Stated;
use crate::dataset::ImageSizes;
use crate::error::Result;
use crate::model::{Answer, Code, Convention, Dataset, Failed, Failure, Notices, Side, Usage, Vocabulary};
use crate::text::{Json, check_record_size};

#[derive(Clone, Copy)]
pub enum Completion<'a> {
    /// What the model wrote.
    Text(&'a str),
    /// Chat messages, a provider's reply, a parsed answer or a whole record.
    Json(&'a str),
}

/// A completion whose boxes are not yet placed.
pub struct WrittenCompletion(Entry);

impl Completion<'_> {
    pub fn bytes(self) -> usize {
        let (Self::Text(text) | Self::Json(text)) = self;
        text.len()
    }

    /// `given` stands for what the completion does not state about its boxes.
    pub fn read(self, dataset: &Dataset, given: Convention, vocabulary: &mut Vocabulary) -> WrittenCompletion {
        let (mut reader, mut convention) = (AnswerReader::new(vocabulary, &dataset.vocabulary), given);
        let mut read = |value: &Json<'_>| -> Result<_> {
            if let Json::Object(_) = value {
                match Stated::read(value, false) {
                    Ok(stated) => convention = stated.convention.or(given),
                    Err(error) => return Ok(Some(Err(Failed::new(Failure::Error, &error.to_string())))),
                }
            }
            reader.read(value)
        };
        let answer = check_record_size(self.bytes()).and_then(|()| match self {
            Self::Text(text) => read(&Json::String(text.into())),
            Self::Json(json) => Json::with_loose(json, read)?,
        });
        let mut entry = Entry {
            place: RecordPosition::default(),
            answer: answer.map_or_else(|error| too_large(&error), |answer| answer.unwrap_or_else(|| no_json(""))),
            conflict: reader.conflict,
            is_of_rows: false,
            convention,
            usage: Usage::default(),
            seen: None,
        };
        for issue in entry.answer.iter_mut().flatten() {
            dataset.vocabulary.resolve(&mut issue.tags);
        }
        give_sides(&mut entry);
        WrittenCompletion(entry)
    }
}

impl WrittenCompletion {
    /// Whether [`WrittenCompletion::place`] needs the size of this screenshot.
    pub fn is_in_pixels_of(&self, side: Side) -> bool {
        self.0.is_in_pixels_of(side, Convention::default())
    }

    /// The answer, and the codes of the notices about its issues.
    pub fn place(self, dataset: &Dataset, pair: usize, sizes: &ImageSizes) -> (Answer, Vec<Code>) {
        let Entry { place, answer, conflict, convention, .. } = self.0;
        match answer {
            Ok(issues) => {
                let mut placer = Placer::new(dataset, sizes, Notices::default());
                let issues = placer.place(pair, &place, convention, issues);
                (
                    Answer::Issues(issues.into()),
                    conflict.map(|(code, _)| code).into_iter().chain(placer.codes()).collect(),
                )
            }
            Err(failed) => (Answer::Failed(Box::new(failed)), Vec::new()),
        }
    }
}

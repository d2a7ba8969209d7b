//! Finds the model's answer in a record. Only the keys named here are ever opened,
//! so an echoed prompt or a copy of the ground truth is never read.

use super::{prose, providers};
use crate::error::{Error, Result};
use crate::model::{Failed, Failure, Vocabulary};
use crate::text::{ANSWER_KEYS, Json, WrittenIssue, check_issues, looks_like_issue};

/// A reply in a string in a reply in a string is as deep as real files go.
const MAX_TEXT_DEPTH: usize = 4;

pub type WrittenAnswer = Result<Vec<WrittenIssue>, Failed>;

#[derive(Default)]
pub struct AnswerReader {
    vocabulary: Vocabulary,
    /// The keys of the last record's answers, if two of them disagreed.
    pub conflict: Option<[&'static str; 2]>,
    text_depth: usize,
}

impl AnswerReader {
    /// `None` where the value has no place for an answer. The error is a limit's.
    pub fn read(&mut self, value: &Json<'_>) -> Result<Option<WrittenAnswer>> {
        match value {
            Json::Object(_) => self.object(value),
            Json::Array(items) => self.list(items, value).map(Some),
            Json::String(text) => self.text(text).map(Some),
            Json::Null => Ok(Some(no_json(""))),
            Json::Bool(_) | Json::Number(_) => Ok(Some(no_json(&value.to_string()))),
        }
    }

    fn object(&mut self, object: &Json<'_>) -> Result<Option<WrittenAnswer>> {
        let found = match providers::reply(object) {
            Some(reply) => Some(self.reply(&reply)?),
            None => self.under_keys(object)?,
        };
        let Some(failure) = providers::failure(object) else { return Ok(found) };
        let is_whole = |text: &str| failure.failure != Failure::Truncated || prose::is_only_json(text);
        Ok(Some(match found {
            // Scripts write an empty list beside an error; that is not the model saying "no issues".
            Some(Ok(issues)) if !issues.is_empty() && raw_text(object).is_none_or(|text| is_whole(&text)) => Ok(issues),
            _ => Err(Failed::new(
                failure.failure,
                &raw_text(object).filter(|text| !text.is_empty()).unwrap_or(failure.raw),
            )),
        }))
    }

    fn under_keys(&mut self, object: &Json<'_>) -> Result<Option<WrittenAnswer>> {
        let Some(keys) = ANSWER_KEYS.into_iter().find(|keys| keys.iter().any(|key| object.field(key).is_some())) else {
            return providers::wrapped(object).map_or(Ok(None), |inner| self.read(inner));
        };
        let (mut answer, mut failed): (Option<(&str, Vec<WrittenIssue>)>, Option<Failed>) = (None, None);
        for (&key, value) in keys.iter().filter_map(|key| Some((key, object.get(key)?))) {
            let reading = match value {
                Json::Array(items) if key == "issues" => self.issues(items)?,
                _ if key == "issues" && looks_like_issue(value) => self.issues(std::slice::from_ref(value))?,
                _ => self.read(value)?.unwrap_or_else(|| no_json(&value.to_string())),
            };
            match (reading, &answer) {
                (Ok(issues), None) => answer = Some((key, issues)),
                (Ok(issues), Some((first, kept))) if issues != *kept => self.conflict = Some([first, key]),
                (Err(new), _) if failed.as_ref().is_none_or(|old| old.raw.is_empty()) => failed = Some(new),
                _ => {}
            }
        }
        Ok(Some(match (answer, failed) {
            // An empty list beside a reply that was cut off is a script's fallback.
            (Some((_, issues)), Some(failed)) if issues.is_empty() && failed.failure != Failure::NoJson => Err(failed),
            (Some((_, issues)), _) => Ok(issues),
            (None, Some(failed)) => Err(failed),
            (None, None) => no_json(&raw_text(object).unwrap_or_default()),
        }))
    }

    fn list(&mut self, items: &[Json<'_>], list: &Json<'_>) -> Result<WrittenAnswer> {
        if items.is_empty() || items.iter().any(looks_like_issue) {
            return self.issues(items);
        }
        match (providers::reply_in_list(items), items) {
            (Some(reply), _) => self.reply(&reply),
            (None, [only]) => Ok(self.read(only)?.unwrap_or_else(|| no_json(&list.to_string()))),
            (None, _) => Ok(no_json(&list.to_string())),
        }
    }

    fn reply(&mut self, reply: &providers::ModelReply<'_>) -> Result<WrittenAnswer> {
        for arguments in reply.tool_arguments.iter().rev() {
            match self.read(arguments)? {
                Some(Err(failed)) if failed.failure == Failure::NoJson => {}
                Some(reading) => return Ok(reading),
                None => {}
            }
        }
        self.text(&reply.text)
    }

    fn text(&mut self, text: &str) -> Result<WrittenAnswer> {
        if self.text_depth == MAX_TEXT_DEPTH {
            return Ok(no_json(text));
        }
        self.text_depth += 1;
        let found = prose::final_answer(text, &mut |value| self.read(value));
        self.text_depth -= 1;
        found
    }

    fn issues(&mut self, items: &[Json<'_>]) -> Result<WrittenAnswer> {
        check_issues(items.len())?;
        let issues = items.iter().map(|item| WrittenIssue::read(item, &mut self.vocabulary)).collect();
        check_spellings(&self.vocabulary).map(|()| Ok(issues))
    }
}

/// Bounds the memory that made-up tags can take.
pub fn check_spellings(vocabulary: &Vocabulary) -> Result<()> {
    if vocabulary.spellings() > 500_000 {
        return Err(Error::limit("the run spells its tags in more than 500,000 ways, which is the limit"));
    }
    Ok(())
}

/// The model's text in a record or reply, if the answer is given as text.
fn raw_text(object: &Json<'_>) -> Option<String> {
    let under_key = || ANSWER_KEYS.into_iter().flatten().find_map(|key| object.text_of(key)).map(str::to_owned);
    providers::reply(object).map(|reply| reply.text).or_else(under_key)
}

pub fn no_json(raw: &str) -> WrittenAnswer {
    Err(Failed::new(Failure::NoJson, raw))
}

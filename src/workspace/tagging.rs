//! Changing the tags of the open dataset, and with them the labels whose tag is gone.

use std::collections::{BTreeMap, BTreeSet};

use super::edits::Edit;
use super::requests::Query;
use super::{WorkerReply, WorkerRequest, Workspace};
use crate::error::{Error, Result};
use crate::model::{DeclaredTag, Vocabulary};
use crate::text::{counted, quoted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TagDraft {
    /// As the user typed them, one on each line.
    pub text: String,
    /// For a tag that is gone, the one that its labels are to have.
    pub successors: BTreeMap<String, String>,
}

impl Workspace {
    /// The tags that labels have and that are not among these.
    pub fn stranded_tags(&self, tags: &[DeclaredTag]) -> BTreeSet<&String> {
        let mut vocabulary = Vocabulary::default();
        for tag in tags {
            vocabulary.tag(&tag.name);
        }
        let drafts = self.edits().into_iter().flat_map(|edits| edits.labels.values()).flat_map(|pair| &pair.labels);
        let in_use = self.info().into_iter().flat_map(|info| &info.tags).chain(drafts.flat_map(|label| &label.tags));
        in_use.filter(|tag| !vocabulary.has_spelling(tag)).collect()
    }

    /// The draft's tags, and each stranded tag with its successor.
    pub fn checked_tags(&self, draft: &TagDraft) -> Result<(Vec<DeclaredTag>, Vec<[String; 2]>)> {
        let tags = DeclaredTag::in_lines(&draft.text);
        DeclaredTag::check(&tags)?;
        let with_successor = |old: &String| match draft.successors.get(old) {
            Some(new) if tags.iter().any(|tag| tag.name == *new) => Ok([old.clone(), new.clone()]),
            _ => Err(Error::input(format!("some labels have the tag {}", quoted(old)))
                .then("Keep it, or choose the tag that they get")),
        };
        let renames = self.stranded_tags(&tags).into_iter().map(with_successor).collect::<Result<_>>()?;
        Ok((tags, renames))
    }

    pub(super) fn save_tags(&mut self, draft: &TagDraft) {
        match self.checked_tags(draft) {
            Ok((tags, renames)) if renames.is_empty() => self.edit(Edit::Tags(tags)),
            Ok((tags, renames)) => self.labelling.retagging = Some((tags, Query::Retagged(renames))),
            Err(error) => self.messages.report(error.to_string()),
        }
    }

    pub(super) fn retag_request(&self) -> Option<WorkerRequest> {
        self.ask([], self.labelling.retagging.as_ref()?.1.clone())
    }

    pub(super) fn finish_retagging(&mut self) -> bool {
        let request = self.retag_request().filter(|_| !self.labelling.is_behind);
        let Some(outcome) = request.and_then(|request| self.answers.outcome(&request)) else { return false };
        if let (Some((tags, _)), Ok(WorkerReply::Steps(steps))) = (self.labelling.retagging.take(), outcome) {
            self.messages.confirm(format!(
                "Changed the tags of the labels on {}. A model that was asked with the old tags must be run again.",
                counted(steps.len(), "pair")
            ));
            for step in steps {
                self.replace_labels(step);
            }
            // A step back would bring a tag back that is gone.
            self.labelling.forget_steps();
            self.edit(Edit::Tags(tags));
        }
        true
    }
}

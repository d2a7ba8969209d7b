//! A dataset that is dropped while the user labels another. If they share pairs, it is a colleague's work or more
//! screenshots, and is merged. If not, it opens by itself.

use super::edits::Edit;
use super::requests::{Enclosed, Merge};
use super::{GivenFile, WorkerReply, WorkerRequest, Workspace};
use crate::dataset::shared_folder;
use crate::model::Vocabulary;
use crate::text::counted;

#[derive(Clone)]
pub struct Merging {
    pub files: Vec<GivenFile>,
    pub enclosed: Option<Enclosed>,
}

impl Workspace {
    pub(super) fn merge_request(&self) -> Option<WorkerRequest> {
        let (files, is_swapped) = (self.intake.merging.as_ref()?.files.clone(), self.edits()?.setup.is_swapped);
        Some(WorkerRequest::Merge { dataset: self.dataset()?.labels?, files, is_swapped: is_swapped == Some(true) })
    }

    pub(super) fn finish_merge(&mut self) -> bool {
        let outcome = self.merge_request().and_then(|request| self.answers.outcome(&request));
        let is_due = outcome.is_some() && !self.labelling.is_behind || self.edits().is_none();
        let Some(Merging { files, enclosed }) = self.intake.merging.take_if(|_| is_due) else { return false };
        if let Some(Ok(WorkerReply::Merge(Some(merge)))) = outcome {
            self.merge(merge, files);
            // The user's own run of that name is most likely the one that the colleague was given.
            self.take_enclosed(enclosed.map(|mut enclosed| {
                enclosed.runs.retain(|(name, _)| self.ready_runs().all(|run| run.name != *name));
                Enclosed { route: None, ..enclosed }
            }));
        } else {
            self.add_dataset(files);
            self.take_enclosed(enclosed);
        }
        true
    }

    fn merge(&mut self, Merge { steps, tags, new_pairs, needed, other_screenshots }: Merge, mut files: Vec<GivenFile>) {
        let (free, conflicts): (Vec<_>, Vec<_>) = steps.into_iter().partition(|step| step.before.is_blank());
        let (added, labelled) = (counted(new_pairs, "pair"), counted(free.len(), "pair"));
        let mut said =
            vec![format!("Merged into this dataset. That added {added}, and filled in the labels of {labelled}.")];
        if other_screenshots > 0 {
            said.push(format!(
                "Left as they were, since the screenshots differ: {}.",
                counted(other_screenshots, "pair")
            ));
        }
        self.messages.confirm(said.join(" "));
        for step in free {
            self.replace_labels(step);
        }
        self.labelling.conflicts.retain(|old| conflicts.iter().all(|new| new.pair != old.pair));
        self.labelling.conflicts.extend(conflicts);

        let (mut all_tags, mut seen) =
            (self.info().map(|info| info.offered_tags.clone()).unwrap_or_default(), Vocabulary::default());
        let own = all_tags.len();
        all_tags.extend(tags);
        all_tags.retain(|tag| !seen.has_spelling(&tag.name) && seen.tag(&tag.name).is_some());
        if all_tags.len() > own {
            self.edit(Edit::Tags(all_tags));
        }
        if new_pairs > 0 {
            let (top, id) = (shared_folder(files.iter().map(|file| file.path.as_str())).len(), self.new_id());
            files.retain(|file| needed.contains(&file.id));
            for file in &mut files {
                file.path.replace_range(..top, &format!("added-{id}/"));
            }
            self.edit(Edit::Add(files));
        }
    }
}

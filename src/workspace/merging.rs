//! A dataset that is dropped while the user labels another. If they share pairs, it is a colleague's work or more
//! screenshots, and is merged. If not, it opens by itself.

use super::edits::Edit;
use super::requests::{Enclosed, Merge};
use super::{GivenFile, WorkerReply, WorkerRequest, Workspace};
use crate::dataset::shared_folder;
use crate::model::{DeclaredTag, PairEdit, Vocabulary};
use crate::text::{counted, listed};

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
        if let Some(Ok(WorkerReply::Merge(Some(merge)))) = outcome.clone() {
            let is_swapped = merge.is_swapped;
            self.merge(merge, files);
            // The user's own run of that name is most likely the one that the colleague was given.
            self.take_enclosed(enclosed.map(|mut enclosed| {
                enclosed.runs.retain(|(name, _)| !is_swapped && self.ready_runs().all(|run| run.name != *name));
                Enclosed { route: None, ..enclosed }
            }));
        } else {
            let has_labels = self.info().is_some_and(|info| info.counts.unreviewed < info.counts.pairs);
            self.add_dataset(files);
            self.take_enclosed(enclosed);
            if has_labels && outcome == Some(Ok(WorkerReply::Merge(None))) {
                self.messages.confirm(
                    "This has no pair of screenshots in common with the dataset that you were labelling, so it opens by \
                     itself. That dataset and its labels are under “Change dataset”.",
                );
            }
        }
        true
    }

    fn merge(&mut self, merge: Merge, mut files: Vec<GivenFile>) {
        let Merge { steps, is_swapped, tags, new_pairs, tags_of_new_pairs, retaken_pairs, needed, other_screenshots } =
            merge;
        let (free, conflicts): (Vec<_>, Vec<_>) = steps.into_iter().partition(|step| step.before.is_blank());
        let pairs = |count: usize| (count > 0).then(|| counted(count, "pair"));
        self.labelling.their_tags = tags;
        let said = [
            pairs(new_pairs).map(|pairs| format!("Added {pairs}.")),
            pairs(free.len()).map(|pairs| format!("Filled in the labels of {pairs}.")),
            pairs(retaken_pairs).map(|pairs| {
                format!("Took the new screenshots of {pairs} without labels. Earlier runs saw the old ones.")
            }),
            pairs(other_screenshots.len()).map(|pairs| {
                format!("Left {pairs} unchanged, whose screenshots differ: {}.", listed(&other_screenshots, 5))
            }),
            self.take_their_labels(free, &tags_of_new_pairs),
        ];
        let said: Vec<String> = said.into_iter().flatten().collect();
        let said =
            if said.is_empty() && conflicts.is_empty() { "It had nothing new.".to_owned() } else { said.join(" ") };
        self.messages.confirm(format!("Merged into this dataset. {said}"));
        self.labelling.conflicts.retain(|old| conflicts.iter().all(|new| new.pair != old.pair));
        self.labelling.conflicts.extend(conflicts);
        if new_pairs + retaken_pairs > 0 {
            let (top, id) = (shared_folder(files.iter().map(|file| file.path.as_str())).len(), self.new_id());
            files.retain(|file| needed.contains(&file.id));
            for file in &mut files {
                file.path.replace_range(..top, &format!("added-{id}/"));
            }
            self.edit(Edit::Add { files, is_swapped });
        }
    }

    /// Takes these steps, and declares the tags that they and `other_tags` need. Returns what to say about those tags.
    pub(super) fn take_their_labels(&mut self, steps: Vec<PairEdit>, other_tags: &[String]) -> Option<String> {
        let (mut tags, mut known) = (self.info()?.offered_tags.clone(), Vocabulary::default());
        let own = tags.len();
        let used = steps.iter().flat_map(|step| &step.after.labels).flat_map(|label| &label.tags).chain(other_tags);
        tags.extend(used.map(|name| {
            let theirs = self.labelling.their_tags.iter().find(|tag| tag.name == *name);
            theirs.cloned().unwrap_or_else(|| DeclaredTag { name: name.clone(), ..DeclaredTag::default() })
        }));
        tags.retain(|tag| !known.has_spelling(&tag.name) && known.tag(&tag.name).is_some());
        for step in steps {
            self.replace_labels(step);
        }
        let added = tags.get(own..).filter(|added| !added.is_empty())?;
        let names = listed(added.iter().map(|tag| &tag.name), 5);
        self.edit(Edit::Tags(tags));
        Some(format!("The new labels have tags that you lacked, so the prompt now also lists {names}."))
    }
}

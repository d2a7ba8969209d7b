//! Adds a colleague's work, or more screenshots, to the dataset that the user labels.

use super::Job;
use crate::model::{DeclaredTag, PairEdit, Vocabulary};
use crate::text::{counted, listed};
use crate::workspace::drops::{self, DatasetDrop};
use crate::workspace::edits::Edit;
use crate::workspace::library::in_folder;
use crate::workspace::replies::Merged;
use crate::workspace::{GivenFile, Workspace, arrivals, ask, renaming};

#[derive(PartialEq)]
pub struct Merging {
    pub drop: DatasetDrop,
    /// The SOURCE of the dataset that takes the drop.
    pub into: String,
    /// Whether the user has said so. If not, the drop is merged only if it has a pair with the same screenshots.
    pub is_chosen: bool,
}

impl Job for Merging {
    type Question = ask::Merge;

    fn title(&self, _: &Workspace) -> String {
        "Merging".to_owned()
    }

    fn question(&self, workspace: &Workspace) -> Option<ask::Merge> {
        let scope = workspace.settled_scope([])?;
        if workspace.dataset()?.source != self.into {
            return None;
        }
        Some(ask::Merge {
            dataset: scope.labels,
            files: self.drop.files.clone(),
            is_swapped: workspace.edits()?.setup.is_swapped == Some(true),
            is_chosen: self.is_chosen,
        })
    }

    fn finish(&self, workspace: &mut Workspace, merged: &Option<Merged>) {
        let Some(merged) = merged else {
            return if self.is_chosen {
                drops::open_by_itself(workspace, &self.drop);
            } else {
                drops::recognize(workspace, self.drop.clone());
            };
        };
        let mut said = describe(merged);
        let loses_nothing = |step: &PairEdit| step.before.is_blank() || step.before.labels == step.after.labels;
        let (free, conflicts): (Vec<_>, Vec<_>) = merged.steps.iter().cloned().partition(loses_nothing);
        if !free.is_empty() {
            said.push(format!("Filled in the labels of {}.", counted(free.len(), "pair")));
        }
        said.extend(take_their_labels(workspace, &free, &merged.their_tags, &merged.tags_of_new_pairs));
        if !conflicts.is_empty() {
            said.push(format!("Its labels differ from yours on {}.", counted(conflicts.len(), "pair")));
            workspace.edit(Edit::Conflicts { steps: conflicts, their_tags: merged.their_tags.clone() });
        }
        if !merged.needed.is_empty() {
            self.add_files(workspace, merged);
        }
        let mut enclosed = self.drop.enclosed.clone();
        if merged.is_swapped && !enclosed.runs.is_empty() {
            let names = listed(enclosed.runs.drain(..).map(|(name, _)| name), 5);
            said.push(format!("Left out its runs, which saw A and B the other way round: {names}."));
        }
        if said.is_empty() {
            let nothing = if enclosed.runs.is_empty() { "It had nothing new." } else { "It had no new labels." };
            said.push(nothing.to_owned());
        }
        workspace.messages.confirm(format!("Merged into this dataset. {}", said.join(" ")));
        arrivals::take_enclosed(workspace, &enclosed);
        arrivals::take_runs(workspace, self.drop.runs.clone());
    }

    fn is_quiet(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<&GivenFile> {
        self.drop.all_files().collect()
    }
}

impl Merging {
    fn add_files(&self, workspace: &mut Workspace, merged: &Merged) {
        let mut files = in_folder(&format!("added-{}", workspace.new_id()), &self.drop.files);
        files.retain(|file| merged.needed.contains(&file.id));
        workspace.edit(Edit::Add { files, is_swapped: merged.is_swapped });
    }
}

/// What has become of their screenshots, in sentences.
fn describe(Merged { new_pairs, retaken_pairs, other_screenshots, .. }: &Merged) -> Vec<String> {
    let mut said = Vec::new();
    if *new_pairs > 0 {
        said.push(format!("Added {}.", counted(*new_pairs, "pair")));
    }
    if *retaken_pairs > 0 {
        said.push(format!("Took the new screenshots of {} without labels.", counted(*retaken_pairs, "pair")));
    }
    if !other_screenshots.is_empty() {
        let pairs = counted(other_screenshots.len(), "pair");
        said.push(format!("Left {pairs} unchanged, whose screenshots differ: {}.", listed(other_screenshots, 5)));
    }
    said
}

/// Takes these steps, and declares the tags that they and `other_tags` need. Returns what to say about those tags.
pub fn take_their_labels(
    workspace: &mut Workspace,
    steps: &[PairEdit],
    their_tags: &[DeclaredTag],
    other_tags: &[String],
) -> Option<String> {
    let ours = workspace.offered_tags().to_vec();
    let mut tags = renaming::learning_names(&ours, their_tags);
    let mut known = Vocabulary::declaring(&tags);
    let used = steps.iter().flat_map(|step| &step.after.labels).flat_map(|label| &label.tags);
    for name in used.chain(other_tags) {
        if !known.has_spelling(name) && known.tag(name).is_some() {
            let theirs = their_tags.iter().find(|tag| tag.name == *name).cloned();
            tags.push(theirs.unwrap_or_else(|| DeclaredTag { name: name.clone(), ..DeclaredTag::default() }));
        }
    }
    let added: Vec<String> = tags[ours.len()..].iter().map(|tag| tag.name.clone()).collect();
    if tags != ours {
        workspace.edit(Edit::Tags(tags));
    }
    for step in steps {
        workspace.replace_labels(step);
    }
    if added.is_empty() {
        return None;
    }
    Some(format!("The new labels have tags that you lacked, so the prompt now also lists {}.", listed(added, 5)))
}

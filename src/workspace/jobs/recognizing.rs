//! Finds out whether dropped screenshots could belong to a dataset that the user has labelled before.

use super::Job;
use crate::workspace::drops::{self, DatasetDrop};
use crate::workspace::library::in_folder;
use crate::workspace::replies::Relative;
use crate::workspace::{GivenFile, Workspace, ask};

#[derive(PartialEq)]
pub struct Recognizing(pub DatasetDrop);

impl Job for Recognizing {
    type Question = ask::Recognize;

    fn title(&self, _: &Workspace) -> String {
        "Looking for these pairs in your datasets".to_owned()
    }

    fn question(&self, workspace: &Workspace) -> Option<ask::Recognize> {
        let own = workspace.library().datasets.iter().filter(|dataset| dataset.is_labelled_original());
        let mut datasets = Vec::new();
        for (number, dataset) in own.enumerate() {
            let mut question = workspace.opening_question(&dataset.source, false);
            question.files = in_folder(&format!("stored-{number}"), &question.files);
            datasets.push(question);
        }
        Some(ask::Recognize { files: self.0.files.clone(), datasets })
    }

    fn finish(&self, workspace: &mut Workspace, relative: &Option<Relative>) {
        match relative {
            Some(relative) => workspace.unplaced.push((self.0.clone(), relative.clone())),
            None => drops::open_by_itself(workspace, &self.0),
        }
    }

    fn is_quiet(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<&GivenFile> {
        self.0.all_files().collect()
    }
}

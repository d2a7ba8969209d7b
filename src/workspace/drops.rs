//! Where the dropped files of a dataset go: into a dataset that the user has, or into a new one.

use std::collections::HashSet;
use std::rc::Rc;

use super::jobs::{Merging, Recognizing, Sorting};
use super::library::{DROPPED, label_of};
use super::replies::Enclosed;
use super::{DatasetChoice, GivenFile, Route, StoredDataset, Workspace, arrivals};
use crate::dataset::shard_numbering;
use crate::text::{file_name, free_name, is_hidden, is_image_name};

/// The path that the shell gives to pasted text.
pub const PASTED: &str = "pasted";

/// The files of a dataset, with the runs that came beside them. The runs wait until the dataset has its place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DatasetDrop {
    pub files: Rc<[GivenFile]>,
    pub enclosed: Enclosed,
    pub runs: Vec<GivenFile>,
}

impl DatasetDrop {
    pub fn all_files(&self) -> impl Iterator<Item = &GivenFile> {
        self.files.iter().chain(&self.runs).chain(self.enclosed.runs.iter().map(|(_, file)| file))
    }
}

pub fn take_files(workspace: &mut Workspace, mut files: Vec<GivenFile>) {
    workspace.messages.dismiss();
    if files.len() > 1 {
        files.retain(|file| !is_hidden(&file.path));
    }
    if files.is_empty() {
        workspace.messages.report("No file came with that. If it was a folder, it is empty.");
    } else {
        workspace.jobs.start(Sorting(files.into()), None);
    }
}

/// The open dataset takes the files if they share screenshots with it. Any other takes them only if the user says so.
pub fn place(workspace: &mut Workspace, drop: DatasetDrop) {
    if drop.files.iter().any(GivenFile::is_shard) {
        open_by_itself(workspace, &drop);
    } else if let (Some(open), Some(_)) = (workspace.dataset(), workspace.edits())
        && workspace.datasets.is_current(&open.source)
    {
        let into = open.source.clone();
        workspace.jobs.start_first(Merging { drop, into: into.clone(), is_chosen: false }, Some(into));
    } else {
        recognize(workspace, drop);
    }
}

pub fn recognize(workspace: &mut Workspace, drop: DatasetDrop) {
    let has_own = workspace.library().datasets.iter().any(StoredDataset::is_labelled_original);
    if has_own && dataset_with(workspace, &drop.files).is_none() {
        workspace.jobs.start_first(Recognizing(drop), None);
    } else {
        open_by_itself(workspace, &drop);
    }
}

/// What the user says about a drop that has pairs of one of their datasets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    ThatDataset,
    NewDataset,
    Nowhere,
}

pub fn place_as_told(workspace: &mut Workspace, destination: Destination) {
    if workspace.unplaced.is_empty() {
        return;
    }
    let (drop, relative) = workspace.unplaced.remove(0);
    let into = relative.source;
    match destination {
        Destination::ThatDataset if workspace.library().dataset(&into).is_some() => {
            if !workspace.datasets.is_current(&into) {
                workspace.choose_dataset(DatasetChoice::Saved(into.clone()));
            }
            workspace.jobs.start_first(Merging { drop, into: into.clone(), is_chosen: true }, Some(into));
        }
        Destination::ThatDataset | Destination::NewDataset => open_by_itself(workspace, &drop),
        Destination::Nowhere => {}
    }
}

pub fn open_by_itself(workspace: &mut Workspace, drop: &DatasetDrop) {
    let source = match dataset_with(workspace, &drop.files) {
        Some(source) => source,
        None => format!("{DROPPED}{}", workspace.new_id()),
    };
    let is_taken = |label: &str| workspace.library().datasets.iter().any(|dataset| dataset.label == label);
    let label = free_name(&label_of(&drop.files), &is_taken);
    // Shards beside loose screenshots hold only annotations, so they are small.
    let has_images = drop.files.iter().any(|file| is_image_name(&file.path));
    let (unkept, files) = drop.files.iter().cloned().partition(|file| file.is_shard() && !has_images);
    let added_at = Some((workspace.setup.now)());
    workspace.open_dropped(StoredDataset { source, label, files, unkept, added_at, ..StoredDataset::default() });
    workspace.datasets.show_once_open(drop.enclosed.route.as_deref().map(Route::parse));
    arrivals::take_enclosed(workspace, &drop.enclosed);
    arrivals::take_runs(workspace, drop.runs.clone());
}

/// The dataset of the library that has these very files, or whose missing shards they are.
fn dataset_with(workspace: &Workspace, files: &[GivenFile]) -> Option<String> {
    let library = workspace.library();
    let current = library.datasets.iter().find(|dataset| workspace.datasets.is_current(&dataset.source));
    if let Some(dataset) = current
        && files.iter().all(|file| is_shard_of(file, dataset))
    {
        return Some(dataset.source.clone());
    }
    let given: HashSet<_> = files.iter().map(GivenFile::identity).collect();
    let has_them =
        |dataset: &&StoredDataset| dataset.all_files().map(GivenFile::identity).collect::<HashSet<_>>() == given;
    library.datasets.iter().find(has_them).map(|dataset| dataset.source.clone())
}

fn is_shard_of(file: &GivenFile, dataset: &StoredDataset) -> bool {
    let total = |file: &GivenFile| shard_numbering(file_name(&file.path)).map(|(_, total)| total);
    let shards = || dataset.all_files().filter(|other| other.is_shard());
    match shards().find(|other| file_name(&other.path) == file_name(&file.path)) {
        Some(namesake) => namesake.is_same_as(file),
        None => file.is_shard() && total(file).is_some() && shards().any(|other| total(other) == total(file)),
    }
}

//! All that the user has given to this browser, and the changes that can be made to it.
//!
//! As JSON this is version 3 of the browser's storage. A change to these types needs a new version and a migration.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::edits::{DatasetSetup, Edit, Edits};
use super::settings::{RunSettings, Setting};
use crate::analysis::{Extra, Verdict, Verdicts};
use crate::model::{Counts, Side};
use crate::text::{counted, file_name, has_extension, is_image_name};

/// What the SOURCE of dropped files starts with. Alone, it stands for those dropped last.
pub const DROPPED: &str = "dropped:";
/// How many verdicts Undo can take back.
const UNDO_STEPS: usize = 200;

/// Names a file's bytes, which the shell keeps. They never change.
pub type FileId = String;
/// A pair's id, a side, and that screenshot's width and height.
pub type ImageSize = (String, Side, [f64; 2]);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Library {
    /// The oldest first, as are the runs.
    pub datasets: Vec<StoredDataset>,
    pub runs: Vec<StoredRun>,
    /// What the user has set for runs that a link names, by URL.
    pub links: BTreeMap<String, RunSettings>,
    pub verdicts: Verdicts,
    /// The extras that were judged last, in that order.
    pub judged: Vec<Extra>,
    /// Tells other tabs that the user has asked to forget everything.
    pub last_forget: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GivenFile {
    pub id: FileId,
    /// Inside the drop.
    pub path: String,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredDataset {
    pub source: String,
    pub label: String,
    pub files: Vec<GivenFile>,
    /// Dropped shards that only the tab that took them can read, until the user asks to keep them.
    pub unkept: Vec<GivenFile>,
    pub copy: Option<SavedCopy>,
    /// Known once it has been opened.
    pub counts: Option<Counts>,
    pub sizes: Vec<ImageSize>,
    /// `None` unless it can be labelled. Version 2 had none.
    #[serde(default)]
    pub edits: Option<Edits>,
}

/// A dataset's annotations, as a pack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCopy {
    pub file: GivenFile,
    /// The dropped shards whose rows it holds.
    pub shards: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RunId {
    Given(String),
    /// By its absolute URL.
    Linked(String),
    /// One of several runs in the same files, by the name that those files give it. It is never stored.
    Part(Box<RunId>, String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredRun {
    pub id: RunId,
    pub files: Vec<GivenFile>,
    pub stage: Stage,
    pub settings: RunSettings,
    /// Measured under version 1, which did not note on which dataset.
    pub inherited_sizes: Vec<ImageSize>,
}

/// How much is known of what a run's files are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    /// It has known issues, as a dataset does, and this key, which may hold an answer.
    Undecided(String),
    /// They may be several runs, which only their dataset can tell.
    Ungrouped,
    /// They stay together. A log of several epochs is still several runs.
    OneRun,
}

/// Each is applied to whatever storage holds by then, so it says only what the user did.
/// A change to something that another tab has removed does nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    AddRun(StoredRun),
    /// Puts these in the place of a run.
    ReplaceRun(RunId, Vec<StoredRun>),
    Set(RunId, Setting),
    /// Adds a dataset, or adds its files to the one with that SOURCE.
    AddDataset(StoredDataset),
    Opened {
        source: String,
        counts: Counts,
        copy: Option<SavedCopy>,
    },
    /// Takes out files that could not be opened, and the dataset if nothing is left of it.
    RefuseFiles(String, Vec<FileId>),
    KeepShards(String, Vec<FileId>),
    /// `copy` tells which state of a dataset at a URL was measured.
    Measured {
        source: String,
        copy: Option<FileId>,
        sizes: Vec<ImageSize>,
    },
    Edit(String, Edit),
    RemoveDataset(String),
    Judge(Extra, Option<Verdict>),
    /// Never replaces a verdict.
    Import(Verdicts),
    Forget(String),
}

impl Library {
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::AddRun(run) => self.runs.push(run.clone()),
            Change::ReplaceRun(RunId::Linked(url), _) => drop(self.links.remove(url)),
            Change::ReplaceRun(id, parts) => {
                if let Some(at) = self.runs.iter().position(|run| run.id == *id) {
                    self.runs.splice(at..=at, parts.iter().cloned());
                }
            }
            Change::Set(id, setting) => self.settings_mut(id).into_iter().for_each(|settings| settings.set(setting)),
            Change::AddDataset(added) => match self.dataset_mut(&added.source) {
                Some(dataset) => dataset.add_files(added),
                None => self.datasets.push(added.clone()),
            },
            Change::Opened { source, counts, copy } => {
                self.dataset_mut(source).into_iter().for_each(|dataset| dataset.opened(*counts, copy.as_ref()));
            }
            Change::RefuseFiles(source, ids) => {
                if let Some(dataset) = self.dataset_mut(source) {
                    dataset.files.retain(|file| !ids.contains(&file.id));
                    dataset.unkept.retain(|file| !ids.contains(&file.id));
                }
                self.datasets.retain(|dataset| {
                    dataset.copy.is_some() || dataset.edits.is_some() || dataset.all_files().next().is_some()
                });
            }
            Change::KeepShards(source, ids) => {
                if let Some(StoredDataset { files, unkept, .. }) = self.dataset_mut(source) {
                    files.extend(unkept.extract_if(.., |file| ids.contains(&file.id)));
                }
            }
            Change::Measured { source, copy, sizes } => {
                if let Some(dataset) =
                    self.dataset_mut(source).filter(|dataset| dataset.has_screenshots_of(copy.as_ref()))
                {
                    dataset.sizes.extend_from_slice(sizes);
                }
            }
            Change::Edit(source, edit) => {
                if let Some(dataset) = self.dataset_mut(source) {
                    dataset.edits.get_or_insert_default().apply(edit);
                    dataset.sizes.retain(|_| !matches!(edit, Edit::Sides { .. } | Edit::Add { .. }));
                }
            }
            Change::RemoveDataset(source) => self.datasets.retain(|dataset| dataset.source != *source),
            Change::Judge(extra, verdict) => {
                self.verdicts.set(extra, *verdict);
                self.judged.retain(|judged| judged != extra);
                self.judged.extend(verdict.map(|_| extra.clone()));
                self.judged.drain(..self.judged.len().saturating_sub(UNDO_STEPS));
            }
            Change::Import(verdicts) => self.verdicts.fill_from(verdicts),
            Change::Forget(id) => *self = Self { last_forget: Some(id.clone()), ..Self::default() },
        }
    }

    pub fn dataset(&self, source: &str) -> Option<&StoredDataset> {
        self.datasets.iter().find(|dataset| dataset.source == source)
    }

    /// The files that storage holds for this library, and no others.
    pub fn file_ids(&self) -> HashSet<&FileId> {
        let datasets = self.datasets.iter().flat_map(StoredDataset::stored_files);
        datasets.chain(self.runs.iter().flat_map(|run| &run.files)).map(|file| &file.id).collect()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    fn dataset_mut(&mut self, source: &str) -> Option<&mut StoredDataset> {
        self.datasets.iter_mut().find(|dataset| dataset.source == source)
    }

    fn settings_mut(&mut self, id: &RunId) -> Option<&mut RunSettings> {
        match id {
            RunId::Linked(url) => Some(self.links.entry(url.clone()).or_default()),
            RunId::Given(_) => self.runs.iter_mut().find(|run| run.id == *id).map(|run| &mut run.settings),
            RunId::Part(holder, key) => Some(self.settings_mut(holder)?.parts.entry(key.clone()).or_default()),
        }
    }
}

impl StoredDataset {
    pub fn is_dropped(&self) -> bool {
        self.source.starts_with(DROPPED)
    }

    /// What it takes of the browser's storage.
    pub fn bytes(&self) -> u64 {
        self.stored_files().map(|file| file.size).sum()
    }

    pub(super) fn all_files(&self) -> impl Iterator<Item = &GivenFile> {
        self.files.iter().chain(&self.unkept)
    }

    pub(super) fn setup(&self) -> DatasetSetup {
        self.edits.as_ref().map(|edits| edits.setup.clone()).unwrap_or_default()
    }

    pub(super) fn copy_id(&self) -> Option<&FileId> {
        self.copy.as_ref().map(|copy| &copy.file.id)
    }

    /// Dropped files never change, but what lies at a URL may have changed with its annotations.
    pub(super) fn has_screenshots_of(&self, copy: Option<&FileId>) -> bool {
        self.is_dropped() || self.copy_id() == copy
    }

    fn stored_files(&self) -> impl Iterator<Item = &GivenFile> {
        let added = self.edits.iter().flat_map(|edits| edits.setup.additions.iter().flatten());
        self.files.iter().chain(added).chain(self.copy.iter().map(|copy| &copy.file))
    }

    /// A shard that is dropped again takes the place of the one that can no longer be read.
    fn add_files(&mut self, added: &Self) {
        self.unkept.retain(|old| !added.all_files().any(|new| new.is_same_as(old)));
        let known: HashSet<_> = self.files.iter().map(GivenFile::identity).collect();
        let is_new = |new: &&GivenFile| !known.contains(&new.identity());
        let [files, unkept] =
            [&added.files, &added.unkept].map(|files| files.iter().filter(is_new).cloned().collect::<Vec<_>>());
        self.files.extend(files);
        self.unkept.extend(unkept);
    }

    fn opened(&mut self, counts: Counts, copy: Option<&SavedCopy>) {
        self.counts = Some(counts);
        if let Some(copy) = copy {
            if !self.has_screenshots_of(Some(&copy.file.id)) {
                self.sizes.clear();
            }
            self.copy = Some(copy.clone());
        }
    }
}

impl RunId {
    /// The id of one of the runs that these files prove to be. Two tabs that part them at once agree on it.
    pub(super) fn numbered(&self, number: usize) -> Self {
        let (Self::Given(whole) | Self::Linked(whole) | Self::Part(_, whole)) = self;
        Self::Given(format!("{whole}.{number}"))
    }

    /// What holds its files, and its name among the runs in them. That is empty if it is the only one.
    pub(super) fn split(&self) -> (&Self, &str) {
        match self {
            Self::Part(holder, key) => (holder, key),
            _ => (self, ""),
        }
    }

    pub(super) fn holder(&self) -> &Self {
        self.split().0
    }
}

impl GivenFile {
    pub(super) fn is_shard(&self) -> bool {
        has_extension(&self.path, &["parquet"])
    }

    /// What a file on disk is known by. Its folder is no part of that, since it can be dropped with it or without.
    pub(super) fn identity(&self) -> (&str, u64, u64) {
        (file_name(&self.path), self.size, self.modified.to_bits())
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

/// What to call files that came together: their one name, their folder, or their number.
pub fn label_of(files: &[GivenFile]) -> String {
    let folders: HashSet<Option<&str>> = files.iter().map(|file| Some(file.path.split_once('/')?.0)).collect();
    match (files, &Vec::from_iter(folders)[..]) {
        ([only], _) => file_name(&only.path).to_owned(),
        (_, [Some(folder)]) => (*folder).to_owned(),
        _ if files.iter().all(GivenFile::is_shard) => "dropped shards".to_owned(),
        _ if files.iter().all(|file| is_image_name(&file.path)) => "screenshots".to_owned(),
        _ => counted(files.len(), "file"),
    }
}

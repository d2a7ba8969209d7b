//! From version 1 of the browser's storage to a [`Library`].

use serde::Deserialize;

use super::library::{DROPPED, ImageSize, SavedCopy, Stage, StoredRun};
use super::settings::RunSettings;
use super::{FileId, GivenFile, Library, RunId, StoredDataset};
use crate::analysis::Verdicts;
use crate::model::Conversion;
use crate::sorting;

const COPY_PREFIX: &str = "version-1-copy-";

#[derive(Deserialize)]
struct SavedRun {
    key: u32,
    /// Milliseconds since 1970.
    added: f64,
    name: String,
    paths: Vec<String>,
    conversion: Conversion,
    sizes: Vec<ImageSize>,
}

/// Takes the entries of the three old stores, and says under which ids their blobs are to be stored.
#[derive(Default)]
pub struct Migration {
    library: Library,
    runs: Vec<(f64, StoredRun)>,
}

impl Migration {
    /// `about` is the run's JSON, and `sizes` are those of its blobs.
    pub fn add_run(&mut self, about: &str, sizes: &[u64]) -> Option<Vec<FileId>> {
        let SavedRun { key, added, name, paths, conversion, sizes: inherited_sizes } =
            serde_json::from_str(about).ok()?;
        let file = |(index, (path, &size))| GivenFile {
            id: format!("version-1-run-{key}-{index}"),
            path,
            size,
            modified: added,
        };
        let files: Vec<GivenFile> = paths.into_iter().zip(sizes).enumerate().map(file).collect();
        let ids = files.iter().map(|file| file.id.clone()).collect();
        let (id, settings) = (
            RunId::Given(key.to_string()),
            RunSettings { name, convention: conversion.into(), ..RunSettings::default() },
        );
        self.runs.push((added, StoredRun { id, files, stage: Stage::OneRun, settings, inherited_sizes }));
        Some(ids)
    }

    pub fn add_dataset(&mut self, source: &str, size: u64) -> FileId {
        let id = format!("{COPY_PREFIX}{}", self.library.datasets.len());
        let (source, label) = match source {
            DROPPED => (format!("{DROPPED}first"), "dropped files".to_owned()),
            _ => (source.to_owned(), source.to_owned()),
        };
        let file = GivenFile { id: id.clone(), path: label.clone(), size, modified: 0.0 };
        let copy = Some(SavedCopy { file, shards: Vec::new() });
        self.library.datasets.push(StoredDataset { source, label, copy, ..StoredDataset::default() });
        id
    }

    pub fn add_verdicts(&mut self, json: &str) -> Option<()> {
        Verdicts::parse(json).ok().map(|verdicts| self.library.verdicts = verdicts)
    }

    pub fn finish(mut self) -> Library {
        sorting::sort_by(&mut self.runs, |a, b| a.0.total_cmp(&b.0));
        Library { runs: self.runs.into_iter().map(|(_, run)| run).collect(), ..self.library }
    }
}

/// Sizes that were measured under version 1 can only be those of a dataset that it saved.
pub(super) fn is_inherited(copy: &FileId) -> bool {
    copy.starts_with(COPY_PREFIX)
}

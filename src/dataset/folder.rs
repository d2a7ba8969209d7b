//! Which of a source's files are the dataset.

use std::collections::HashSet;

use super::{File, Transport, download, lines, pack};
use crate::error::{Error, Result};
use crate::sorting;
use crate::text::{FileKind, file_name, has_extension, is_hidden, listed};

pub enum Contents<'a> {
    Pack(&'a File),
    Shards(Vec<File>),
    Lines(Vec<&'a File>),
}

const LINES_EXTENSIONS: &[&str] = &["jsonl", "ndjson", "json"];
/// Enough for the first record of any file of annotations.
pub const HEAD_BYTES: u64 = 64 * 1024;

/// A pack wins over shards, and shards, which have the screenshots, over JSON Lines.
pub async fn contents<'a>(files: &'a [File], transport: &impl Transport) -> Result<Contents<'a>> {
    let mut visible: Vec<&File> = files.iter().filter(|file| !is_hidden(&file.name)).collect();
    sorting::sort_by(&mut visible, |a, b| a.name.cmp(&b.name));
    if let Some(manifest) = visible.iter().find(|file| file_name(&file.name) == pack::MANIFEST) {
        return Ok(Contents::Pack(manifest));
    }
    let mut shards: Vec<File> =
        visible.iter().filter(|file| has_extension(&file.name, &["parquet"])).map(|&file| file.clone()).collect();
    if shards.iter().any(is_test_split) {
        shards.retain(is_test_split);
    }
    if !shards.is_empty() {
        return Ok(Contents::Shards(shards));
    }
    if let [only] = files {
        let is_shard = only.size.is_some() && FileKind::of(&head(only, transport).await?) == FileKind::Parquet;
        return Ok(if is_shard { Contents::Shards(vec![only.clone()]) } else { Contents::Lines(vec![only]) });
    }
    let mut annotations = Vec::new();
    for &file in visible.iter().filter(|file| has_extension(&file.name, LINES_EXTENSIONS)) {
        if lines::starts_annotations(&head(file, transport).await?) {
            annotations.push(file);
        }
    }
    if !annotations.is_empty() {
        return Ok(Contents::Lines(annotations));
    }
    if visible.iter().any(|file| has_extension(&file.name, &["arrow"])) {
        return Err(Error::input(FileKind::Arrow.instead_of_text().unwrap_or_default()));
    }
    let found = listed(visible.iter().map(|file| &file.name), 4);
    Err(Error::input(format!(
        "no parquet shard, pack or JSON Lines with `ground_truth_issues` is among its files ({found})"
    )))
}

/// Tells a dataset's file from a run's, where they are dropped together.
pub fn is_dataset_file(name: &str, head: &[u8]) -> bool {
    has_extension(name, &["parquet", "arrow"])
        || file_name(name) == pack::MANIFEST
        || FileKind::of(head) == FileKind::Parquet
        || lines::starts_annotations(head)
}

async fn head(file: &File, transport: &impl Transport) -> Result<bytes::Bytes> {
    let range = file.size.filter(|&size| size > HEAD_BYTES).map(|_| 0..HEAD_BYTES);
    download::piece(file, range, transport).await.map(|piece| piece.bytes).map_err(|error| error.at(&file.name))
}

fn is_test_split(file: &File) -> bool {
    file_name(&file.name).starts_with("test-") || file.name.rsplit('/').nth(1) == Some("test")
}

/// Such as "14 of 16 shards; absent: 3, 7", if names like `test-00003-of-00016` show that some are absent.
pub fn absent_shards(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let numbered: Vec<(u32, u32)> =
        names.into_iter().filter_map(|name| shard_numbering(file_name(name.as_ref()))).collect();
    let total = numbered.iter().map(|&(_, total)| total).max()?;
    let present: HashSet<u32> = numbered.iter().map(|&(number, _)| number).collect();
    let absent = listed((0..total).filter(|number| !present.contains(number)).map(|number| format!("{number:05}")), 4);
    (present.len() < total as usize)
        .then(|| format!("{} of {total} shards; absent: {}", present.len(), absent.replace('`', "")))
}

/// A shard's number, and how many its set has.
pub fn shard_numbering(name: &str) -> Option<(u32, u32)> {
    let (before, after) = name.rsplit_once("-of-")?;
    let not_digit = |c: char| !c.is_ascii_digit();
    Some((before.rsplit(not_digit).next()?.parse().ok()?, after.split(not_digit).next()?.parse().ok()?))
}

//! Which of several files, dropped together, belong to one run.

use std::collections::BTreeMap;

use super::{RunFile, Submission, run_name};
use crate::model::{Code, Dataset};
use crate::text::{file_name, is_hidden};

/// Each run's name, and its files as indexes. A folder is one run unless it holds several;
/// loose files are a run each, but those that answer a single pair go together.
pub fn group_into_runs(files: &[RunFile], dataset: &Dataset) -> Vec<(String, Vec<usize>)> {
    if let [only] = files {
        return vec![(run_name(&only.name), vec![0])];
    }
    let read = |indexes: &[usize]| {
        Submission::read("", &indexes.iter().map(|&index| files[index].clone()).collect::<Vec<_>>(), dataset)
    };
    let visible = (0..files.len()).filter(|&index| !is_hidden(&files[index].name));
    let (mut runs, mut folders) = (Vec::new(), BTreeMap::new());
    for (top, members) in by_folder(visible, |index| files[index].name.split_once('/')) {
        let inner = by_folder(members.iter().copied(), |index| files[index].name.rsplit_once('/'));
        // Subfolders that share no pair, such as one for each app, are parts of one run.
        if inner.len() > 1 && read(&members).is_ok_and(|run| !run.notices.has(Code::RepeatedPair)) {
            runs.push((top.to_owned(), members));
        } else {
            folders.extend(inner);
        }
    }
    for (folder, members) in folders {
        if !folder.is_empty() && members.len() > 1 && read(&members).is_ok() {
            runs.push((file_name(folder).to_owned(), members));
            continue;
        }
        let answers_one_pair =
            |&index: &usize| read(&[index]).is_ok_and(|run| run.entries.iter().flatten().count() == 1);
        let (single, others): (Vec<usize>, Vec<usize>) = members.iter().partition(|index| answers_one_pair(index));
        let is_named_by_pair = |&index: &usize| dataset.find(file_name(&files[index].name)).is_some();
        if single.len() > others.len().max(1) || single.iter().any(is_named_by_pair) && others.is_empty() {
            runs.push((format!("{} files", members.len()), members));
        } else if others.len() > MAX_RUNS_IN_A_DROP {
            runs.push((if folder.is_empty() { "dropped files" } else { file_name(folder) }.to_owned(), members));
        } else {
            runs.extend(members.into_iter().map(|index| (run_name(&files[index].name), vec![index])));
        }
    }
    runs
}

/// `split` cuts a file's path after its folder.
fn by_folder<'a>(
    files: impl Iterator<Item = usize>,
    split: impl Fn(usize) -> Option<(&'a str, &'a str)>,
) -> BTreeMap<&'a str, Vec<usize>> {
    let mut folders = BTreeMap::<&str, Vec<usize>>::new();
    for index in files {
        folders.entry(split(index).map_or("", |(folder, _)| folder)).or_default().push(index);
    }
    folders
}

/// More files than this are one run's, and deserve one message between them.
const MAX_RUNS_IN_A_DROP: usize = 50;

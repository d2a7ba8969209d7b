//! From a user's files to answers and notices.
//!
//! Files are unpacked (`files`) and split into records (`containers`, `layout`, `table`). Each record is read by itself,
//! on any thread (`record`, `answer`, `providers`, `prose`), and then joined to its pair in the order of the file
//! (`ledger`). That is a [`Submission`].
//! Giving its boxes a scale and an order (`boxes`) makes it a [`Run`].

mod answer;
mod boxes;
mod containers;
mod conventions;
mod files;
mod group;
mod issue_rows;
mod layout;
mod ledger;
mod prose;
mod providers;
mod record;
mod shape;
mod table;
#[cfg(all(test, not(target_family = "wasm")))]
mod tests;
mod thinking;
mod usage;

pub use files::{RunFile, check_size, run_name};
pub use group::group_into_runs;
pub use table::is_prediction_column;

use self::ledger::{Entry, Ledger};
use crate::dataset::{ImageSizes, Loaded, Transport};
use crate::error::Result;
use crate::model::{Answer, BoxScale, Code, Conversion, Cost, Dataset, Example, Failure, Notices, Run, Side};
use crate::text::{counted, quoted, shorten};

/// Reads each named run from its files, and converts its boxes.
///
/// A conversion from pixels measures screenshots. Before it does so for a run, `before_measuring` is told how many
/// bytes that may download, if that is known.
pub async fn read_runs(
    inputs: &[(String, Vec<RunFile>)],
    conversion: Conversion,
    loaded: &Loaded,
    transport: &impl Transport,
    before_measuring: impl Fn(Option<u64>),
) -> Result<Vec<Run>> {
    // All are read first, so that a bad file costs no download.
    let submissions = inputs.iter().map(|(name, files)| Submission::read(name, files, &loaded.dataset));
    let mut runs = Vec::new();
    for submission in submissions.collect::<Result<Vec<_>>>()? {
        let sizes = if conversion.box_scale == BoxScale::Pixels {
            let screenshots = submission.boxed_screenshots();
            before_measuring(loaded.download_size(&screenshots));
            loaded.image_sizes(&screenshots, transport).await?
        } else {
            ImageSizes::new()
        };
        runs.push(submission.into_run(conversion, &sizes));
    }
    Ok(runs)
}

/// A run as it was written, joined to a dataset.
pub struct Submission<'a> {
    dataset: &'a Dataset,
    name: String,
    /// One for each pair of the dataset.
    entries: Vec<Option<Entry>>,
    unknown_ids: usize,
    notices: Notices,
    baseline: Option<String>,
    cost: Option<Cost>,
}

impl<'a> Submission<'a> {
    /// Reads one run from one file, or from all the files of a folder.
    pub fn read(name: &str, files: &[RunFile], dataset: &'a Dataset) -> Result<Self> {
        let label = if let [only] = files { &only.name } else { name };
        let mut ledger = Ledger::new(dataset);
        files::read_all(files, &mut ledger).and_then(|()| ledger.close(name)).map_err(|error| error.at(label))
    }

    /// The screenshots whose sizes a conversion from pixels needs.
    pub fn boxed_screenshots(&self) -> Vec<(usize, Side)> {
        let sides =
            self.entries.iter().enumerate().flat_map(|(pair, entry)| Side::BOTH.map(|side| (pair, side, entry)));
        let is_boxed =
            |entry: &Entry, side: Side| entry.issues().iter().any(|issue| issue.boxes[side as usize].is_some());
        sides
            .filter(|&(_, side, entry)| entry.as_ref().is_some_and(|entry| is_boxed(entry, side)))
            .map(|(pair, side, _)| (pair, side))
            .collect()
    }

    pub fn into_run(self, conversion: Conversion, sizes: &ImageSizes) -> Run {
        let Self { dataset, name, entries, unknown_ids, mut notices, baseline, cost } = self;
        let suggested_conversion = conventions::review(&entries, dataset, conversion, &mut notices);
        let remarks = remarks(&entries);
        let mut placer = boxes::Placer::new(dataset, conversion, sizes, notices);
        let answer = |(pair, entry): (usize, Option<Entry>)| {
            let id = &dataset.pairs[pair].id;
            let Some(Entry { place, answer, conflict, .. }) = entry else {
                placer.notices.add(Code::MissingPair, || Example { pair: Some(id.clone()), ..Example::default() });
                return Answer::Missing;
            };
            if let Some((code, detail)) = conflict.filter(|_| answer.is_ok()) {
                placer.notices.add(code, || place.example(id, detail));
            }
            match answer {
                Ok(issues) => Answer::Issues(placer.place(pair, &place, issues).into()),
                Err(failed) => {
                    let said = if failed.raw.is_empty() { String::new() } else { quoted(&shorten(&failed.raw, 60)) };
                    placer.notices.add(code_of(failed.failure), || place.example(id, said));
                    Answer::Failed(Box::new(failed))
                }
            }
        };
        let answers = entries.into_iter().enumerate().map(answer).collect();
        for (code, remark) in remarks {
            placer.notices.remark(code, remark);
        }
        Run { name, answers, unknown_ids, notices: placer.finish(), conversion, suggested_conversion, baseline, cost }
    }
}

/// What the form of the run adds to the notices about its unanswered pairs.
fn remarks(entries: &[Option<Entry>]) -> Vec<(Code, String)> {
    let entries = || entries.iter().flatten();
    let in_reasoning = entries()
        .filter(|entry| matches!(&entry.answer, Err(failed) if failed.failure == Failure::OnlyReasoning))
        .count();
    let of_rows = "The run has a row for each issue, so a pair with no issues cannot be told from a missing one.";
    let of_reasoning = format!(
        "In {} the content is empty and only the reasoning holds an answer, which is never scored. \
         That is a setting of the server: check its reasoning parser and chat template.",
        counted(in_reasoning, "response")
    );
    [
        entries().any(|entry| entry.is_of_rows).then(|| (Code::MissingPair, of_rows.to_owned())),
        (in_reasoning > 0).then_some((Code::FailedNoJson, of_reasoning)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn code_of(failure: Failure) -> Code {
    match failure {
        Failure::Error => Code::FailedError,
        Failure::Refusal => Code::FailedRefusal,
        Failure::Truncated => Code::FailedTruncated,
        Failure::NoJson | Failure::OnlyReasoning => Code::FailedNoJson,
        Failure::TooLarge => Code::FailedTooLarge,
    }
}

//! A run as it was written, and the step from there to a run that can be scored.

use indexmap::IndexSet;

use super::ledger::{Entry, Ledger};
use super::record::{Fields, RecordReader};
use super::stated::Marks;
use super::survey::Proposal;
use super::usage::{self, Usage};
use super::{RunFile, boxes, conventions, files};
use crate::dataset::ImageSizes;
use crate::error::{Error, Kind, Result};
use crate::model::{Answer, Code, Convention, Dataset, Example, Failure, Notices, OrderExample, Origin, Run, Side};
use crate::text::{counted, quoted, shorten};

const BASELINES: [&str; 4] = ["full-screen", "grid", "pixel-diff", "aligned-diff"];

/// One run of an input, joined to a dataset.
pub struct Submission<'a> {
    pub name: String,
    /// The name of the file or folder that holds it.
    pub home: String,
    pub origin: Origin,
    /// The positions of the input's files that hold its records, and of those beside them that hold no run's.
    pub given_files: Vec<usize>,
    pub stray_files: Vec<usize>,
    pub(super) dataset: &'a Dataset,
    /// One for each pair of the dataset.
    pub(super) entries: Vec<Option<Entry>>,
    pub(super) unknown_ids: usize,
    pub(super) notices: Notices,
    pub(super) marks: Marks,
}

/// The fields that may hold the ids and the answers, in files that gave this error and no run.
pub fn propose_fields(files: &[RunFile], dataset: &Dataset, error: &Error) -> Option<Proposal> {
    if matches!(error.kind(), Kind::Limit | Kind::SeveralRuns) {
        return None;
    }
    let fields = Fields::default();
    let mut ledger = Ledger::new(RecordReader { dataset, fields: &fields, is_survey: true });
    // Reading stops with an error once the survey has seen enough.
    let _ = files::read_all(files, &mut ledger);
    ledger.proposal()
}

impl<'a> Submission<'a> {
    /// Reads the runs in one file, or in all the files of a folder. There is at least one.
    pub fn read_all(name: &str, files: &[RunFile], dataset: &'a Dataset, fields: &'a Fields) -> Result<Vec<Self>> {
        let label = if let [only] = files { &only.name } else { name };
        let mut ledger = Ledger::new(RecordReader { dataset, fields, is_survey: false });
        files::read_all(files, &mut ledger).and_then(|()| ledger.close(name)).map_err(|error| error.at(label))
    }

    pub(super) fn new(dataset: &'a Dataset) -> Self {
        let (name, home, origin, given_files, stray_files, unknown_ids, notices, marks) = Default::default();
        let entries = dataset.pairs.iter().map(|_| None).collect();
        Self { name, home, origin, given_files, stray_files, dataset, entries, unknown_ids, notices, marks }
    }

    /// What its records state about their boxes, as far as they agree.
    pub fn declared(&self) -> Convention {
        fn agreed<T: Copy + PartialEq>(run: &Submission<'_>, field: fn(Convention) -> Option<T>) -> Option<T> {
            let mut stated = run.entries.iter().flatten().filter_map(|entry| field(entry.convention));
            stated.next().filter(|&first| stated.all(|other| other == first))
        }
        Convention {
            box_order: agreed(self, |stated| stated.box_order),
            box_scale: agreed(self, |stated| stated.box_scale),
            box_side: agreed(self, |stated| stated.box_side),
        }
    }

    /// The screenshots whose sizes it needs, where `given` stands for what the run does not state.
    pub fn screenshots_in_pixels(&self, given: Convention) -> Vec<(usize, Side)> {
        let fallback = self.declared().or(given);
        let is_needed = |&(pair, side): &(usize, Side)| {
            self.entries[pair].as_ref().is_some_and(|entry| entry.is_in_pixels_of(side, fallback))
        };
        (0..self.entries.len()).flat_map(|pair| Side::BOTH.map(|side| (pair, side))).filter(is_needed).collect()
    }

    pub fn order_examples(&self) -> Vec<OrderExample> {
        conventions::order_examples(&self.entries, self.dataset)
    }

    /// A record's own convention counts first, then that of the run's other records, and then `given`.
    pub fn into_run(mut self, given: Convention, sizes: &ImageSizes) -> Run {
        let fallback = self.declared().or(given);
        let has_sideless = |entry: &Entry| entry.issues().iter().any(|issue| issue.sideless_box.is_some());
        let (needs_side, mut conversions) = (self.entries.iter().flatten().any(has_sideless), Vec::new());
        for entry in self.entries.iter_mut().flatten() {
            entry.convention = entry.convention.or(fallback);
            // A flag that is meant for another run of the study has converted nothing here.
            entry.convention.box_side.take_if(|_| !needs_side);
            boxes::give_sides(entry);
            let conversion = entry.convention.conversion();
            conversions.extend((!conversions.contains(&conversion)).then_some(conversion));
        }
        self.claim_every_tag();
        let Self { dataset, name, origin, entries, unknown_ids, mut notices, marks, .. } = self;
        let suggested_conversion = conventions::review(&entries, dataset, &mut notices);
        let usages: Vec<Usage> = entries.iter().flatten().map(|entry| entry.usage).collect();
        let remarks = remarks(&entries);
        let mut placer = boxes::Placer::new(dataset, sizes, notices);
        let answers = entries.into_iter().enumerate().map(|(pair, entry)| answer(&mut placer, pair, entry)).collect();
        for (code, remark) in remarks {
            placer.notices.remark(code, remark);
        }
        let notices = placer.finish();
        conversions.retain(|conversion| !conversion.is_identity());
        let converted_from: IndexSet<String> =
            marks.converted_from.into_iter().chain(conversions.iter().map(|conversion| conversion.label())).collect();
        let is_questioned = notices.iter().any(|notice| notice.code.questions_boxes());
        Run {
            name,
            series: None,
            origin,
            answers,
            unknown_ids,
            notices,
            conversion: conversions.first().copied().unwrap_or_default(),
            converted_from: Vec::from_iter(converted_from),
            is_in_doubt: marks.is_in_doubt || is_questioned || suggested_conversion.is_some(),
            suggested_conversion,
            baseline: marks.baseline,
            cost: usage::mean(&usages),
        }
    }

    /// Our baselines claim every tag, and a team may have changed its tags since one of them ran.
    fn claim_every_tag(&mut self) {
        if !self.dataset.declared.is_empty()
            && self.marks.baseline.as_deref().is_some_and(|name| BASELINES.contains(&name))
        {
            let tags = self.dataset.every_tag();
            let issues = self.entries.iter_mut().flatten().flat_map(|entry| entry.answer.iter_mut().flatten());
            issues.for_each(|issue| issue.tags.clone_from(&tags));
        }
    }
}

fn answer(placer: &mut boxes::Placer<'_>, pair: usize, entry: Option<Entry>) -> Answer {
    let id = &placer.dataset.pairs[pair].id;
    let Some(Entry { place, answer, conflict, convention, .. }) = entry else {
        placer.notices.add(Code::MissingPair, || Example { pair: Some(id.clone()), ..Example::default() });
        return Answer::Missing;
    };
    if let Some((code, detail)) = conflict.filter(|_| answer.is_ok()) {
        placer.notices.add(code, || place.example(id, detail));
    }
    match answer {
        Ok(issues) => Answer::Issues(placer.place(pair, &place, convention, issues).into()),
        Err(failed) => {
            let said = if failed.raw.is_empty() { String::new() } else { quoted(&shorten(&failed.raw, 60)) };
            placer.notices.add(code_of(failed.failure), || place.example(id, said));
            Answer::Failed(Box::new(failed))
        }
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

pub(super) fn code_of(failure: Failure) -> Code {
    match failure {
        Failure::Error => Code::FailedError,
        Failure::Refusal => Code::FailedRefusal,
        Failure::Truncated => Code::FailedTruncated,
        Failure::NoJson | Failure::OnlyReasoning => Code::FailedNoJson,
        Failure::TooLarge => Code::FailedTooLarge,
    }
}

//! A run as it was written, and the step from there to a run that can be scored.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::ledger::{Entry, Ledger};
use super::record::{Fields, RecordReader};
use super::stated::Marks;
use super::survey::Proposal;
use super::{RunFile, boxes, conventions, files, usage};
use crate::dataset::{Freshness, Loaded, Measured, Needs};
use crate::error::{Error, Kind, Result};
use crate::model::{
    Answer, Code, Convention, Conversion, Dataset, Example, Failed, Failure, FileRelation, Notices, OrderExample,
    Origin, RecordDetails, Run, Side, Usage,
};
use crate::text::{counted, quoted, shorten};

const BASELINES: [&str; 4] = ["full-screen", "grid", "pixel-diff", "aligned-diff"];

/// One run of an input, joined to a dataset.
#[derive(Clone, Default)]
pub struct Submission {
    pub name: String,
    /// The name of the file or folder that holds it.
    pub home: String,
    pub origin: Origin,
    /// The positions of the input's files that hold its records, and of those beside them that hold no run's.
    pub given_files: Vec<usize>,
    pub stray_files: Vec<usize>,
    /// Each with its pair, in the order of reading. Which of a pair's records counts depends on its screenshots.
    pub(super) records: Vec<(usize, Entry)>,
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

impl Submission {
    /// Reads the runs in one file, or in all the files of a folder. There is at least one.
    ///
    /// Where the records leave open whether some files are one run, `relation` says so. Without it, that is an error of
    /// the kind [`Kind::SeveralRuns`].
    pub fn read_all(
        name: &str,
        files: &[RunFile],
        dataset: &Dataset,
        fields: &Fields,
        relation: Option<FileRelation>,
    ) -> Result<Vec<Self>> {
        let label = if let [only] = files { &only.name } else { name };
        let mut ledger = Ledger::new(RecordReader { dataset, fields, is_survey: false });
        files::read_all(files, &mut ledger).and_then(|()| ledger.close(name, relation)).map_err(|error| error.at(label))
    }

    /// What its records state about their boxes, as far as they agree.
    pub fn declared(&self) -> Convention {
        fn agreed<T: Copy + PartialEq>(records: &[(usize, &Entry)], field: fn(Convention) -> Option<T>) -> Option<T> {
            let mut stated = records.iter().filter_map(|(_, entry)| field(entry.convention));
            stated.next().filter(|&first| stated.all(|other| other == first))
        }
        let records = self.latest_records();
        Convention {
            box_order: agreed(&records, |stated| stated.box_order),
            box_scale: agreed(&records, |stated| stated.box_scale),
            box_side: agreed(&records, |stated| stated.box_side),
        }
    }

    /// How many pairs have an answer, whichever screenshots it is about.
    pub fn answered(&self) -> usize {
        self.latest_records().iter().filter(|(_, entry)| entry.answer.is_ok()).count()
    }

    pub fn order_examples(&self, dataset: &Dataset) -> Vec<OrderExample> {
        conventions::order_examples(&self.latest_records(), dataset)
    }

    /// The conversion that would be suggested for it if no convention were given.
    pub fn looks_like(&self, dataset: &Dataset) -> Option<Conversion> {
        let mut entries = vec![None; dataset.pairs.len()];
        for (pair, entry) in self.latest_records() {
            entries[pair] = Some(entry.clone());
        }
        apply_convention(&mut entries, self.declared());
        conventions::review(&entries, dataset, &mut Notices::default())
    }

    /// What must still be measured before [`Submission::into_run`]. One measurement is always enough.
    pub fn needs(&self, loaded: &Loaded, given: Convention, measured: &Measured) -> Needs {
        let fallback = self.declared().or(given);
        let mut found = Needs::default();
        for (pair, entry) in &self.records {
            match freshness(*pair, entry, loaded, measured) {
                Freshness::OutOfDate => continue,
                Freshness::Unmeasured => found.hashes.push(*pair),
                Freshness::Current => {}
            }
            for side in Side::BOTH {
                if entry.is_in_pixels_of(side, fallback) && !measured.sizes.contains_key(&(*pair, side)) {
                    found.sizes.push((*pair, side));
                }
            }
        }
        let mut needs = Needs::default();
        needs.add(found);
        needs
    }

    /// A record's own convention counts first, then that of the run's other records, and then `given`.
    pub fn into_run(self, loaded: &Loaded, given: Convention, measured: &Measured) -> Run {
        let dataset = &loaded.dataset;
        let fallback = self.declared().or(given);
        let Self { name, origin, records, unknown_ids, mut notices, marks, .. } = self;
        let mut entries = records_that_count(records, loaded, measured, &mut notices);
        let mut conversions = apply_convention(&mut entries, fallback);
        claim_every_tag(&mut entries, &marks, dataset);
        let details_of = |entry: &Entry| RecordDetails { usage: entry.usage, seen: entry.seen.clone() };
        let details = entries.iter().map(|entry| entry.as_ref().map(details_of).unwrap_or_default()).collect();
        let suggested_conversion = conventions::review(&entries, dataset, &mut notices);
        let usages: Vec<Usage> = entries.iter().flatten().map(|entry| entry.usage).collect();
        let remarks = remarks(&entries);
        let mut placer = boxes::Placer::new(dataset, &measured.sizes, notices);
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
            details,
        }
    }

    /// By pair, the record that counts if all are current: the last answer, or else the last failure.
    fn latest_records(&self) -> Vec<(usize, &Entry)> {
        let pairs = self.records.iter().map(|(pair, _)| pair + 1).max().unwrap_or(0);
        let mut latest: Vec<Option<&Entry>> = vec![None; pairs];
        for (pair, entry) in &self.records {
            if latest[*pair].is_none_or(|earlier| entry.replaces(earlier)) {
                latest[*pair] = Some(entry);
            }
        }
        latest.into_iter().enumerate().filter_map(|(pair, entry)| Some((pair, entry?))).collect()
    }
}

fn freshness(pair: usize, entry: &Entry, loaded: &Loaded, measured: &Measured) -> Freshness {
    entry.seen.as_ref().map_or(Freshness::Current, |seen| loaded.freshness(pair, seen, measured))
}

/// One for each pair of the dataset. A record that is out of date counts only as a failure, and only if no other is there.
fn records_that_count(
    records: Vec<(usize, Entry)>,
    loaded: &Loaded,
    measured: &Measured,
    notices: &mut Notices,
) -> Vec<Option<Entry>> {
    let mut entries: Vec<Option<Entry>> = vec![None; loaded.dataset.pairs.len()];
    let mut repeated_pairs = HashSet::default();
    for (pair, mut entry) in records {
        if freshness(pair, &entry, loaded, measured) == Freshness::OutOfDate {
            entry.answer = Err(Failed::new(Failure::OutOfDate, ""));
        }
        if let Some(earlier) = &entries[pair] {
            if !entry.replaces(earlier) {
                continue;
            }
            if earlier.answer.is_ok() && repeated_pairs.insert(pair) {
                let first = earlier.place.example("", String::new()).place();
                let id = &loaded.dataset.pairs[pair].id;
                notices.add(Code::RepeatedPair, || entry.place.example(id, format!("also at {first}")));
            }
        }
        entries[pair] = Some(entry);
    }
    entries
}

/// `fallback` stands for what a record does not state. Returns the conversions that result.
fn apply_convention(entries: &mut [Option<Entry>], fallback: Convention) -> Vec<Conversion> {
    let has_sideless = |entry: &Entry| entry.issues().iter().any(|issue| issue.sideless_box.is_some());
    let needs_side = entries.iter().flatten().any(has_sideless);
    let mut conversions = Vec::new();
    for entry in entries.iter_mut().flatten() {
        entry.convention = entry.convention.or(fallback);
        // A flag that is meant for another run of the study has converted nothing here.
        if !needs_side {
            entry.convention.box_side = None;
        }
        boxes::give_sides(entry);
        let conversion = entry.convention.conversion();
        if !conversions.contains(&conversion) {
            conversions.push(conversion);
        }
    }
    conversions
}

/// Our baselines claim every tag, and a team may have changed its tags since one of them ran.
fn claim_every_tag(entries: &mut [Option<Entry>], marks: &Marks, dataset: &Dataset) {
    if !dataset.declared.is_empty() && marks.baseline.as_deref().is_some_and(|name| BASELINES.contains(&name)) {
        let tags = dataset.every_tag();
        for issue in entries.iter_mut().flatten().flat_map(|entry| entry.answer.iter_mut().flatten()) {
            issue.tags.clone_from(&tags);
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
        Failure::OutOfDate => Code::OutOfDate,
    }
}

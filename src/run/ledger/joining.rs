//! Closes the ledger: each run gets an answer for each pair, and the notices about its files.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::partition::{Claim, Group, MAX_RUNS, Overlap, Undecidable, common_place, loosen_unnamed, runs_among};
use super::{Ledger, naming};
use crate::error::{Error, Kind, Result};
use crate::model::{BoxScale, Code, Convention, Example, Failure, Notices, Origin, Side};
use crate::run::Submission;
use crate::run::answer::WrittenAnswer;
use crate::run::record::too_large;
use crate::run::usage::Usage;
use crate::text::{WrittenIssue, check_issues, listed, quoted, shorten};

pub struct Entry {
    pub place: RecordPosition,
    pub answer: WrittenAnswer,
    pub conflict: Option<(Code, String)>,
    /// Whether it is gathered from a row for each issue.
    pub is_of_rows: bool,
    pub convention: Convention,
    pub usage: Usage,
}

impl Entry {
    pub fn issues(&self) -> &[WrittenIssue] {
        self.answer.as_deref().unwrap_or_default()
    }

    /// Whether it has a box in the pixels of this screenshot, where `fallback` stands for what it does not state.
    pub fn is_in_pixels_of(&self, side: Side, fallback: Convention) -> bool {
        let Convention { box_scale, box_side, .. } = self.convention.or(fallback);
        let takes_sideless = box_side.is_some_and(|chosen| chosen.includes(side));
        let is_boxed = |issue: &WrittenIssue| {
            issue.boxes[side as usize].is_some() || takes_sideless && issue.sideless_box.is_some()
        };
        box_scale == Some(BoxScale::Pixels) && self.issues().iter().any(is_boxed)
    }

    /// Rows of one file add up. After a failure they start afresh, unless it was their number that failed.
    fn takes_row(&self, row: &Self) -> bool {
        let goes_on = self.answer.as_ref().err().is_none_or(|failed| failed.failure == Failure::TooLarge);
        self.is_of_rows && row.is_of_rows && self.place.file == row.place.file && goes_on
    }

    fn add_row(&mut self, row: Self) {
        if let (Ok(issues), Ok(more)) = (&mut self.answer, row.answer) {
            issues.extend(more);
            if let Err(error) = check_issues(issues.len()) {
                self.answer = too_large(&error);
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct RecordPosition {
    pub(super) file: Option<Arc<str>>,
    pub(super) line: usize,
}

impl RecordPosition {
    pub fn example(&self, pair: &str, detail: String) -> Example {
        let pair = Some(shorten(pair, 200)).filter(|pair| !pair.is_empty());
        Example { file: self.file.as_deref().map(str::to_owned), line: Some(self.line), pair, detail }
    }
}

impl<'a> Ledger<'a> {
    /// The runs of the input, which goes by `name`.
    pub fn close(mut self, name: &str) -> Result<Vec<Submission<'a>>> {
        self.check_predictions()?;
        let groups = self.runs()?;
        self.skip_unplaced(&groups);
        let described: Vec<(&str, Origin)> = groups.iter().map(|parts| self.describe(parts)).collect();
        let (mut run_of_part, mut run_of_file) = (vec![None; self.parts.len()], vec![Vec::new(); self.files.len()]);
        for (run, &part) in groups.iter().enumerate().flat_map(|(run, parts)| parts.iter().map(move |part| (run, part)))
        {
            run_of_part[part] = Some(run);
            let runs: &mut Vec<usize> = &mut run_of_file[self.key(part).0];
            runs.extend((runs.last() != Some(&run)).then_some(run));
        }
        let mut runs: Vec<Submission<'a>> = Vec::new();
        for ((home, name), (parts, (_, origin))) in
            naming::names(name, &described).into_iter().zip(groups.iter().zip(&described))
        {
            let marks = self.parts[parts[0]].marks.clone();
            let given_files: IndexSet<usize> = parts.iter().map(|&part| self.files[self.key(part).0].given).collect();
            let origin = origin.clone();
            let (mut run, mut given_files) = (Submission::new(self.reader.dataset), Vec::from_iter(given_files));
            crate::sorting::sort(&mut given_files);
            self.notice_models(parts, &mut run.notices);
            runs.push(Submission { name, home, origin, given_files, marks, ..run });
        }
        let places: Vec<&str> = described.iter().map(|&(place, _)| place).collect();
        for (file, owners) in run_of_file.iter_mut().enumerate().filter(|(_, owners)| owners.is_empty()) {
            *owners = nearest(&self.files[file].path, &places);
        }
        self.notice_files(&run_of_file, &mut runs);
        self.notice_unknown_ids(&run_of_part, &run_of_file, &mut runs);
        let mut repeated = HashSet::new();
        for (part, pair, entry) in std::mem::take(&mut self.joined) {
            let stray = || Some(&run_of_file[self.key(part).0]).filter(|owners| owners.len() == 1).map(|only| only[0]);
            if let Some(run) = run_of_part[part].or_else(stray) {
                runs[run].join(pair, entry, || repeated.insert((run, pair)));
            }
        }
        Ok(runs)
    }

    /// A file of errors that fits several runs equally is named in their notices.
    fn skip_unplaced(&mut self, runs: &[Group]) {
        let placed: HashSet<usize> = runs.iter().flatten().map(|&part| self.key(part).0).collect();
        for ((file, _), _) in
            self.parts.iter().filter(|((file, _), part)| part.has_predictions && !placed.contains(file))
        {
            self.files[*file].skipped =
                Some("it holds only errors, which could be those of more than one run".to_owned());
        }
    }

    fn key(&self, part: usize) -> &(usize, Origin) {
        self.parts.get_index(part).expect("parts are never removed").0
    }

    /// The parts of each run. A part without any prediction for this dataset is in none.
    fn runs(&self) -> Result<Vec<Group>> {
        let mut claims: Vec<Claim<'_>> = (self.parts.keys())
            .map(|(file, origin)| Claim {
                path: &self.files[*file].path,
                origin,
                answered: Vec::new(),
                failed: Vec::new(),
            })
            .collect();
        for (part, pair, entry) in &self.joined {
            let claim = &mut claims[*part];
            if entry.answer.is_ok() { &mut claim.answered } else { &mut claim.failed }.push(*pair);
        }
        loosen_unnamed(&mut claims);
        let (positions, claims): (Vec<usize>, Vec<Claim<'_>>) =
            claims.into_iter().enumerate().filter(|(part, _)| self.parts[*part].has_predictions).unzip();
        let groups = runs_among(&claims).map_err(|trouble| self.explain(&trouble, &claims))?;
        Ok(groups.into_iter().map(|group| group.into_iter().map(|at| positions[at]).collect()).collect())
    }

    fn explain(&self, trouble: &Undecidable, claims: &[Claim<'_>]) -> Error {
        let called = |part: usize| {
            let Claim { path, origin, .. } = claims[part];
            let stated = [("model", &origin.model), ("epoch", &origin.epoch), ("seed", &origin.seed)];
            let stated = stated.into_iter().filter_map(|(key, value)| Some(format!("{key} {}", value.as_ref()?)));
            quoted(&std::iter::once(path.to_owned()).chain(stated).collect::<Vec<_>>().join(" "))
        };
        let too_many = format!("more than {MAX_RUNS} runs, which is the limit");
        let (Overlap { parts: [one, other], pair }, rest) = match *trouble {
            Undecidable::Ambiguous(part, overlap) => (overlap, format!("{} could belong to either", called(part))),
            Undecidable::TooMany(Some(overlap)) => (overlap, format!("the rest would be {too_many}")),
            Undecidable::TooMany(None) => return Error::limit(format!("it holds {too_many}")),
        };
        Error::new(
            Kind::SeveralRuns,
            format!(
                "{} and {} both answer {}, so they are different runs, and {rest}. Remove one of the two, or give each run a \
             folder or a `model` of its own",
                called(one),
                called(other),
                quoted(&self.reader.dataset.pairs[pair].id)
            ),
        )
    }

    /// Where a run's answers lie, and what its records agree on.
    fn describe(&self, parts: &[usize]) -> (&str, Origin) {
        let origins: Vec<&Origin> = parts.iter().map(|&part| &self.key(part).1).collect();
        let has_answers = parts.iter().any(|&part| self.parts[part].has_answers);
        let telling = parts.iter().filter(|&&part| self.parts[part].has_answers == has_answers);
        (common_place(telling.map(|&part| self.files[self.key(part).0].path.as_str())), Origin::shared_by(&origins))
    }

    fn notice_models(&self, parts: &[usize], notices: &mut Notices) {
        let mut models = indexmap::IndexMap::new();
        for (file, origin) in parts.iter().map(|&part| self.key(part)) {
            models.extend(origin.model.as_ref().filter(|model| !models.contains_key(model)).map(|model| (model, file)));
        }
        for (model, &&file) in models.iter().filter(|_| models.len() > 1) {
            let file = self.files[file].name.as_deref().map(str::to_owned);
            notices.add(Code::MixedModels, || Example { file, detail: quoted(model), ..Example::default() });
        }
        notices.remark(Code::MixedModels, format!("They are {}.", listed(models.keys(), 3)));
    }

    fn notice_files(&self, run_of_file: &[Vec<usize>], runs: &mut [Submission<'_>]) {
        for (file, owners) in self.files.iter().zip(run_of_file) {
            for &run in owners {
                let Submission { notices, given_files, stray_files, .. } = &mut runs[run];
                if file.name.is_some() && given_files.binary_search(&file.given).is_err() {
                    stray_files.push(file.given);
                }
                if let Some(cause) = &file.skipped {
                    let file = file.name.as_deref().map(str::to_owned);
                    notices.add(Code::SkippedFile, || Example { file, detail: cause.clone(), ..Example::default() });
                    continue;
                }
                // Among several files, each gives one example.
                let shown = if file.name.is_some() { 1 } else { Notices::EXAMPLES };
                for (at, example) in file.first_broken.iter().take(shown).enumerate() {
                    let count = if at == 0 { file.broken + 1 - file.first_broken.len().min(shown) } else { 1 };
                    notices.add_many(Code::BrokenLine, count, || example.clone());
                }
            }
        }
    }

    fn notice_unknown_ids(
        &self,
        run_of_part: &[Option<usize>],
        run_of_file: &[Vec<usize>],
        runs: &mut [Submission<'_>],
    ) {
        let mut seen = HashSet::new();
        for (((file, _), part), run) in self.parts.iter().zip(run_of_part) {
            for &run in if run.is_some() { run.as_slice() } else { &run_of_file[*file] } {
                for (id, &line) in part.unknown_ids.iter().filter(|(id, _)| seen.insert((run, *id))) {
                    runs[run].unknown_ids += 1;
                    runs[run].notices.add(Code::UnknownPair, || self.place(*file, line).example(id, String::new()));
                }
            }
        }
    }
}

/// The runs whose places share the most folders with a file that belongs to none of them.
fn nearest(path: &str, places: &[&str]) -> Vec<usize> {
    let nearness = |run: usize| common_place([path, places[run]]).len();
    let greatest = (0..places.len()).map(nearness).max();
    (0..places.len()).filter(|&run| Some(nearness(run)) == greatest).collect()
}

impl Submission<'_> {
    /// An answer replaces anything; a failure replaces only a failure.
    fn join(&mut self, pair: usize, entry: Entry, mut is_first_repeat: impl FnMut() -> bool) {
        match &mut self.entries[pair] {
            Some(earlier) if earlier.takes_row(&entry) => return earlier.add_row(entry),
            Some(earlier) if earlier.answer.is_ok() && entry.answer.is_err() => return,
            Some(earlier) if earlier.answer.is_ok() && is_first_repeat() => {
                let first = earlier.place.example("", String::new()).place();
                let id = &self.dataset.pairs[pair].id;
                self.notices.add(Code::RepeatedPair, || entry.place.example(id, format!("also at {first}")));
            }
            _ => {}
        }
        self.entries[pair] = Some(entry);
    }
}

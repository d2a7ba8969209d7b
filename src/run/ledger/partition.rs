//! Which parts of an input are one run. `docs/studies.md` gives the rule.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::Filed;
use super::parts::Part;
use crate::model::{FileRelation, Origin, Seen};
use crate::sorting;

/// Each part is held against every run so far, so this keeps the work linear.
pub const MAX_RUNS: usize = 100;

pub enum Undecided<'a> {
    /// The user must say whether this part joins a run.
    Open(&'a Part, Question<'a>),
    TooManyRuns,
}

/// Each run is named by its first part.
pub enum Question<'a> {
    FillsAndRepeats(&'a Part),
    FitsTwo(&'a Part, &'a Part),
    InAnotherFolder(&'a Part),
    SawOtherScreenshots(&'a Part),
    /// The run, and another part that would fill the same gaps.
    HasRival(&'a Part, &'a Part),
}

/// The parts of each run, in the order of reading. Errors that fit several runs are in none.
pub fn runs_among<'a>(
    parts: &'a [Part],
    records: &'a [Filed],
    relation: Option<FileRelation>,
) -> Result<Vec<Vec<&'a Part>>, Undecided<'a>> {
    let mut folders = IndexMap::<usize, Vec<Draft<'a>>>::new();
    for part in parts {
        folders.entry(part.folder).or_default().push(Draft::of(part, records));
    }
    let mut runs_of_folders = Vec::new();
    for drafts in folders.into_values() {
        runs_of_folders.extend(join(drafts, Reach::OneFolder, relation)?);
    }
    let mut runs: Vec<Vec<&Part>> =
        join(runs_of_folders, Reach::AllFolders, relation)?.into_iter().map(|run| run.parts).collect();
    for run in &mut runs {
        sorting::sort_by_key(run, |part| part.records[0]);
    }
    sorting::sort_by_key(&mut runs, |run| run[0].records[0]);
    Ok(runs)
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    OneFolder,
    AllFolders,
}

/// Takes the drafts that were asked about the most pairs first, and those with only errors last.
fn join(
    mut drafts: Vec<Draft<'_>>,
    reach: Reach,
    relation: Option<FileRelation>,
) -> Result<Vec<Draft<'_>>, Undecided<'_>> {
    sorting::sort_by_key(&mut drafts, |draft| (!draft.has_answers, Reverse(draft.pairs.len())));
    let mut runs: Vec<Draft<'_>> = Vec::new();
    let mut waiting = Waiting::new(drafts);
    while let Some(draft) = waiting.take_next() {
        let mut decision = decide(&draft, &runs, reach);
        // Otherwise the names of two files would decide which of them completes the run.
        if let Decision::PartOf(run) = decision
            && let Some(rival) = waiting.rival_of(&draft, &runs[run])
        {
            decision = Decision::Ask(run, Question::HasRival(runs[run].parts[0], rival.parts[0]));
        }
        match (decision, relation) {
            (Decision::PartOf(run), _) | (Decision::Ask(run, _), Some(FileRelation::Together)) => runs[run].add(draft),
            (Decision::OwnRun, _) | (Decision::Ask(..), Some(FileRelation::Apart)) => runs.push(draft),
            (Decision::Ask(_, question), None) => return Err(Undecided::Open(draft.parts[0], question)),
            (Decision::LeaveOut, _) => {}
        }
        if runs.len() > MAX_RUNS {
            return Err(Undecided::TooManyRuns);
        }
    }
    Ok(runs)
}

/// The drafts that have not had their turn.
struct Waiting<'a> {
    drafts: VecDeque<Draft<'a>>,
    /// How many have left the queue.
    taken: usize,
    /// By their pairs, the turns of the drafts that have answers.
    turns: HashMap<Vec<usize>, Vec<usize>>,
}

impl<'a> Waiting<'a> {
    fn new(drafts: Vec<Draft<'a>>) -> Self {
        let mut turns = HashMap::<_, Vec<usize>>::default();
        for (turn, draft) in drafts.iter().enumerate().filter(|(_, draft)| draft.has_answers) {
            turns.entry(draft.sorted_pairs()).or_default().push(turn);
        }
        Self { drafts: drafts.into(), taken: 0, turns }
    }

    fn take_next(&mut self) -> Option<Draft<'a>> {
        self.taken += 1;
        self.drafts.pop_front()
    }

    /// A later draft that answers the same questions as this one, and could as well be of the run.
    fn rival_of(&self, draft: &Draft<'a>, run: &Draft<'a>) -> Option<&Draft<'a>> {
        let turns = self.turns.get(&draft.sorted_pairs())?;
        let mut later = turns.iter().filter_map(|turn| self.drafts.get(turn.checked_sub(self.taken)?));
        later.find(|other| {
            !other.origin.contradicts(&run.origin) && matches!(other.overlap_with(draft), Overlap::SamePairs)
        })
    }
}

enum Decision<'a> {
    OwnRun,
    PartOf(usize),
    /// With the run that it joins if the user says "together".
    Ask(usize, Question<'a>),
    LeaveOut,
}

fn decide<'a>(draft: &Draft<'a>, runs: &[Draft<'a>], reach: Reach) -> Decision<'a> {
    let first_part = |run: usize| runs[run].parts[0];
    let has_same_model = |run: usize| draft.origin.model.is_some() && draft.origin.model == runs[run].origin.model;
    let mut fitting = Vec::new();
    let mut doubts = Vec::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| !run.origin.contradicts(&draft.origin)) {
        match (draft.overlap_with(run), reach) {
            (Overlap::SamePairs, _) => return Decision::OwnRun,
            // What was told apart within a folder stays apart.
            (_, Reach::AllFolders) if run.folders.contains(&draft.parts[0].folder) => {}
            (Overlap::FillsGaps, _) => fitting.push(index),
            (Overlap::OtherScreenshots, _) if has_same_model(index) => fitting.push(index),
            (Overlap::OtherScreenshots, Reach::OneFolder) => {
                doubts.push((index, Question::SawOtherScreenshots(first_part(index))));
            }
            (Overlap::FillsAndRepeats, Reach::OneFolder) => {
                doubts.push((index, Question::FillsAndRepeats(first_part(index))));
            }
            (Overlap::OtherScreenshots | Overlap::FillsAndRepeats | Overlap::OnlyRepeats, _) => {}
        }
    }
    // Errors fit any run. They are more likely those of a run that lacks their pairs.
    if !draft.has_answers && fitting.iter().any(|&run| runs[run].lacks_pairs_of(draft)) {
        fitting.retain(|&run| runs[run].lacks_pairs_of(draft));
    }
    match (&fitting[..], doubts.into_iter().next()) {
        ([], None) => Decision::OwnRun,
        ([], Some((run, question))) => Decision::Ask(run, question),
        (&[run], _) if reach == Reach::OneFolder || !draft.has_answers || has_same_model(run) => Decision::PartOf(run),
        (&[run], _) => Decision::Ask(run, Question::InAnotherFolder(first_part(run))),
        _ if !draft.has_answers => Decision::LeaveOut,
        (&[one, other, ..], _) => Decision::Ask(one, Question::FitsTwo(first_part(one), first_part(other))),
    }
}

/// Parts that are known to be of one run.
struct Draft<'a> {
    parts: Vec<&'a Part>,
    origin: Origin,
    folders: HashSet<usize>,
    /// The pairs that it was asked about.
    pairs: HashMap<usize, Outcome<'a>>,
    has_answers: bool,
}

#[derive(Clone, Copy)]
struct Outcome<'a> {
    is_answered: bool,
    seen: Option<&'a Seen>,
}

/// How a smaller draft stands to a run.
enum Overlap {
    SamePairs,
    /// It has the same pairs, but a screenshot of each differs, as after a new build.
    OtherScreenshots,
    /// One of the two was asked about no pair that the other has answered.
    FillsGaps,
    /// It answers nothing that the run does not, as a pilot.
    OnlyRepeats,
    FillsAndRepeats,
}

impl<'a> Draft<'a> {
    fn of(part: &'a Part, records: &'a [Filed]) -> Self {
        let mut draft = Self {
            parts: vec![part],
            origin: part.origin.clone(),
            folders: HashSet::from_iter([part.folder]),
            pairs: HashMap::default(),
            has_answers: part.has_answers,
        };
        for Filed { pair, entry, .. } in part.records.iter().map(|&record| &records[record]) {
            draft.note(*pair, Outcome { is_answered: entry.answer.is_ok(), seen: entry.seen.as_deref() });
        }
        draft
    }

    fn add(&mut self, other: Self) {
        if other.has_answers || !self.has_answers {
            self.origin = std::mem::take(&mut self.origin).or(&other.origin);
        }
        self.parts.extend(other.parts);
        self.folders.extend(other.folders);
        for (pair, outcome) in other.pairs {
            self.note(pair, outcome);
        }
    }

    /// A failure does not undo an answer about the same screenshots.
    fn note(&mut self, pair: usize, outcome: Outcome<'a>) {
        if outcome.is_answered || !self.has_answered(pair, outcome.seen) {
            self.pairs.insert(pair, outcome);
        }
    }

    /// How it fared on a pair, unless it is known to have seen other screenshots.
    fn outcome(&self, pair: usize, seen: Option<&Seen>) -> Option<&Outcome<'a>> {
        let outcome = self.pairs.get(&pair)?;
        let saw_others = outcome.seen.zip(seen).is_some_and(|(ours, theirs)| ours.differs_from(theirs));
        if saw_others { None } else { Some(outcome) }
    }

    fn has_answered(&self, pair: usize, seen: Option<&Seen>) -> bool {
        self.outcome(pair, seen).is_some_and(|outcome| outcome.is_answered)
    }

    fn sorted_pairs(&self) -> Vec<usize> {
        let mut pairs: Vec<usize> = self.pairs.keys().copied().collect();
        sorting::sort(&mut pairs);
        pairs
    }

    fn lacks_pairs_of(&self, other: &Self) -> bool {
        other.pairs.iter().all(|(&pair, outcome)| !self.has_answered(pair, outcome.seen))
    }

    /// It looks only at its own pairs, so a file with one pair takes the same time beside any run.
    fn overlap_with(&self, run: &Self) -> Overlap {
        let answers = || self.pairs.iter().filter(|(_, outcome)| outcome.is_answered);
        if self.pairs.len() == run.pairs.len() && self.pairs.keys().all(|pair| run.pairs.contains_key(pair)) {
            let shares_screenshots = self.pairs.iter().any(|(&pair, own)| run.outcome(pair, own.seen).is_some());
            if shares_screenshots { Overlap::SamePairs } else { Overlap::OtherScreenshots }
        } else if run.lacks_pairs_of(self) || answers().all(|(&pair, own)| run.outcome(pair, own.seen).is_none()) {
            Overlap::FillsGaps
        } else if answers().all(|(&pair, own)| run.has_answered(pair, own.seen)) {
            Overlap::OnlyRepeats
        } else {
            Overlap::FillsAndRepeats
        }
    }
}

//! Labelling the open dataset: each step, undo and redo, and the copy in which any dataset can be amended.

use std::rc::Rc;

use super::edits::{DEMO_COPY, DatasetSetup, Edit, Edits};
use super::library::DROPPED;
use super::requests::Query;
use super::{
    Change, DatasetChoice, Effect, Key, ListedRun, StoredDataset, TagDraft, View, WorkerReply, WorkerRequest, Workspace,
};
use crate::analysis::Verdict;
use crate::model::{DeclaredTag, PairEdit, PairLabels};
use crate::report::PairDetail;
use crate::text::counted;

#[derive(Clone, Debug)]
pub enum LabelEvent {
    /// `is_continued` joins it to the step before, as for a key that is held down.
    Step {
        edit: PairEdit,
        is_continued: bool,
    },
    Undo,
    Redo,
    Tags(TagDraft),
    Sides {
        is_swapped: bool,
    },
    AmendCopy,
    /// Makes known issues of the selected run's extras that were judged real.
    AdoptExtras,
    /// Without a pair, all the conflicts.
    Settle {
        pair: Option<String>,
        takes_theirs: bool,
    },
}

#[derive(Clone, Default)]
pub struct Labelling {
    /// The dataset that these steps were made on.
    source: String,
    done: Vec<Rc<PairEdit>>,
    undone: Vec<Rc<PairEdit>>,
    /// From the user's labels to a colleague's, where they differ.
    pub(super) conflicts: Vec<PairEdit>,
    /// What the colleague's tags mean.
    pub(super) their_tags: Vec<DeclaredTag>,
    adopting: Option<Query>,
    /// New tags that wait for the labels that must change with them.
    pub(super) retagging: Option<(Vec<DeclaredTag>, Query)>,
    /// Whether the worker has yet to hear of the last step.
    pub(super) is_behind: bool,
}

impl Labelling {
    pub(super) fn forget_steps(&mut self) {
        (self.done, self.undone) = Default::default();
    }
}

impl Workspace {
    /// `None` unless the open dataset can be labelled.
    pub fn edits(&self) -> Option<&Edits> {
        self.library().dataset(&self.dataset()?.source)?.edits.as_ref()
    }

    pub fn is_labelling(&self) -> bool {
        matches!(self.route().view, View::Pair(_))
            && self.route().get(Key::Labelling).is_some()
            && self.edits().is_some()
    }

    /// They are up to date, while `detail` may be a step behind.
    pub fn labels_of<'a>(&'a self, detail: &'a PairDetail) -> &'a PairLabels {
        self.edited(&detail.id).unwrap_or(&detail.labels)
    }

    pub fn edited(&self, pair: &str) -> Option<&PairLabels> {
        self.edits()?.labels.get(pair)
    }

    pub fn label_conflicts(&self) -> &[PairEdit] {
        &self.labelling.conflicts
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn label_history(&self) -> [bool; 2] {
        [&self.labelling.done, &self.labelling.undone].map(|steps| !steps.is_empty())
    }

    /// Their boxes and tags are about A and B as they are now, so they would get a wrong score.
    pub fn runs_lost_by_sides(&self, is_swapped: bool) -> impl Iterator<Item = &ListedRun> {
        let changes = self.edits().is_some_and(|edits| edits.setup.is_swapped.unwrap_or(false) != is_swapped);
        self.runs.iter().filter(move |run| changes && run.fits())
    }

    pub(super) fn label(&mut self, event: LabelEvent) {
        match event {
            LabelEvent::Step { edit, is_continued } => self.take_step(edit, is_continued),
            LabelEvent::Undo => self.step_back(|own| [&mut own.done, &mut own.undone]),
            LabelEvent::Redo => self.step_back(|own| [&mut own.undone, &mut own.done]),
            LabelEvent::Tags(draft) => self.save_tags(&draft),
            LabelEvent::Sides { is_swapped } => {
                for run in self.runs_lost_by_sides(is_swapped).map(|run| run.id.clone()).collect::<Vec<_>>() {
                    self.remove_run(&run);
                    self.runs.retain(|listed| listed.id != run);
                }
                self.address.route = self.route().without(&[Key::Run, Key::Versus]);
                self.labelling = Labelling::default();
                self.edit(Edit::Sides { is_swapped });
            }
            LabelEvent::AmendCopy => self.amend_copy(Vec::new()),
            LabelEvent::AdoptExtras => {
                let verdicts = self.library().verdicts.iter().filter(|&(_, verdict)| verdict == Verdict::Real);
                self.labelling.adopting = Some(Query::Adopted(verdicts.map(|(extra, _)| extra).collect()));
            }
            LabelEvent::Settle { pair, takes_theirs } => {
                let is_meant = |edit: &mut PairEdit| pair.as_ref().is_none_or(|pair| edit.pair == *pair);
                let settled: Vec<PairEdit> = self.labelling.conflicts.extract_if(.., is_meant).collect();
                if takes_theirs && let Some(new_tags) = self.take_their_labels(settled, &[]) {
                    self.messages.confirm(new_tags);
                }
            }
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        if let Some(open) = self.dataset() {
            self.saving.change(Change::Edit(open.source.clone(), edit));
        }
    }

    /// Gives the pair the labels of `after`, whatever it has by now.
    pub(super) fn replace_labels(&mut self, PairEdit { pair, before, after }: PairEdit) {
        let before = self.edited(&pair).cloned().unwrap_or(before);
        let after = PairLabels { dismissed: before.dismissed.clone(), ..after };
        self.take_step(PairEdit { pair, before, after }, false);
    }

    fn take_step(&mut self, edit: PairEdit, is_continued: bool) {
        if edit.before == edit.after || self.edits().is_none() {
            return;
        }
        self.edit(Edit::Label(edit.clone()));
        let earlier = self.labelling.done.pop_if(|last| is_continued && last.pair == edit.pair);
        let before = earlier.map_or(edit.before, |earlier| earlier.before.clone());
        self.labelling.done.push(Rc::new(PairEdit { before, ..edit }));
        self.labelling.undone.clear();
    }

    /// Reverses the last step of one list, puts that on the other, and shows its pair.
    fn step_back(&mut self, lists: fn(&mut Labelling) -> [&mut Vec<Rc<PairEdit>>; 2]) {
        let [from, to] = lists(&mut self.labelling);
        let Some(edit) = from.pop().map(|edit| Rc::unwrap_or_clone(edit).reversed()) else { return };
        to.push(Rc::new(edit.clone()));
        self.address.route = self.route().to(View::Pair(edit.pair.clone()));
        self.edit(Edit::Label(edit));
    }

    /// The copy shares the original's files, so it takes no more room.
    fn amend_copy(&mut self, steps: Vec<PairEdit>) {
        let Some(open) = self.dataset().filter(|_| self.opening_step().is_none()).cloned() else { return };
        let stored = self.library().dataset(&open.source).cloned();
        let original =
            stored.unwrap_or_else(|| StoredDataset { label: open.source.clone(), ..StoredDataset::default() });
        let copy_of = if open.info.summary.synthetic {
            DEMO_COPY
        } else if open.info.has_borrowed_screenshots {
            &self.benchmark().repository
        } else {
            "another dataset"
        };
        let (tags, copy_of) = (open.info.offered_tags.clone(), Some(copy_of.to_owned()));
        let edits = Edits {
            setup: DatasetSetup { tags, copy_of, ..DatasetSetup::default() },
            labels: Rc::new(steps.into_iter().map(|step| (step.pair, step.after)).collect()),
        };
        let (source, label) = (format!("{DROPPED}{}", self.new_id()), format!("{}, amended", original.label));
        let copy = StoredDataset { source: source.clone(), label, edits: Some(edits), ..original };
        self.saving.change(Change::AddDataset(copy));
        self.choose_dataset(DatasetChoice::Saved(source));
        let is_on_pair = matches!(self.route().view, View::Pair(_));
        self.datasets.show_once_open(is_on_pair.then(|| self.route().with(Key::Labelling, "1")));
    }

    pub(super) fn labelling_requests(&self) -> impl Iterator<Item = WorkerRequest> {
        [self.amend_request(), self.adoption_request(), self.retag_request()].into_iter().flatten()
    }

    fn amend_request(&self) -> Option<WorkerRequest> {
        Some(WorkerRequest::Amend(self.dataset()?.ticket, self.edits()?.labels.clone()))
    }

    fn adoption_request(&self) -> Option<WorkerRequest> {
        self.ask([self.selected()?], self.labelling.adopting.clone()?)
    }

    /// Makes the open dataset the one with the newest labels that the worker has.
    pub(super) fn follow_labels(&mut self) {
        let Some(source) = self.dataset().map(|open| open.source.clone()) else { return };
        if source != self.labelling.source {
            self.labelling = Labelling { source, ..Labelling::default() };
        }
        let Some(request) = self.amend_request() else { return };
        if self.saving.may_store() && self.saving.is_lasting.is_none() {
            self.saving.is_lasting = Some(false);
            self.effects.push(Effect::AskToPersist);
        }
        let answer = self.answers.get(&request);
        let amended = answer.value().and_then(|(ticket, reply)| match reply {
            WorkerReply::Opened(info, _) => Some((*ticket, info.clone())),
            _ => None,
        });
        let outcome = answer.map(drop).outcome();
        self.labelling.is_behind = outcome != Some(Ok(()));
        self.datasets.note_labels(amended);
        if let Some(Err(error)) = outcome {
            self.messages.report(error.at("the labels cannot be scored").to_string());
        }
    }

    pub(super) fn finish_adoption(&mut self) -> bool {
        let request = self.adoption_request().filter(|_| !self.labelling.is_behind);
        let Some(outcome) = request.and_then(|request| self.answers.outcome(&request)) else { return false };
        self.labelling.adopting = None;
        let Ok(WorkerReply::Steps(steps)) = outcome else { return true };
        let added = steps.iter().map(|step| step.after.labels.len() - step.before.labels.len()).sum();
        if self.edits().is_some() {
            for step in steps {
                self.replace_labels(step);
            }
        } else {
            self.amend_copy(steps);
        }
        self.messages
            .confirm(format!("Added {}. The dataset's own files are not changed.", counted(added, "known issue")));
        true
    }
}

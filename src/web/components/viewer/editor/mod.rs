//! Labelling a pair in the viewer. Each action is one step, which the workspace stores and can undo.

mod candidates;
pub mod drag;
mod keys;
mod panel;

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

pub use self::panel::panel;
use super::Scene;
use super::marks::{Mark, MarkId};
use super::shots::use_comparison;
use crate::model::{Label, PairEdit, PairLabels, Rect, Side};
use crate::report::{IssueDetail, PairDetail, Status};
use crate::web::page::App;
use crate::web::page::screenshots::Picture;
use crate::workspace::{Event, LabelEvent, View, WorkerReply, WorkerRequest};

#[derive(Clone, PartialEq)]
pub struct Editor {
    pair: String,
    own: Rc<PairLabels>,
    candidates: Rc<[Label]>,
    /// The box that a pointer is drawing or changing: its label's index, its side, and where it is now.
    pub draft: UseStateHandle<Option<(usize, Side, Rect)>>,
    /// The side whose box the keys change.
    pub side: UseStateHandle<Side>,
    is_typing: Rc<RefCell<bool>>,
}

/// `None` unless the user is labelling.
#[hook]
pub fn use_editor(app: &App, detail: &PairDetail, pictures: Option<[Rc<Picture>; 2]>) -> Option<Editor> {
    let (draft, side, is_typing) = (use_state_eq(|| None), use_state_eq(|| Side::B), use_mut_ref(|| false));
    let compared = use_comparison(app, pictures.filter(|_| app.is_labelling()), WorkerRequest::Differences);
    let differences = if let Some(WorkerReply::Differences(found)) = &compared { &found[..] } else { &[] };
    app.is_labelling().then(|| Editor {
        pair: detail.id.clone(),
        own: Rc::new(app.labels_of(detail).clone()),
        candidates: candidates::open(app, detail, differences).into(),
        draft,
        side,
        is_typing,
    })
}

impl Editor {
    /// With the steps that were taken since it was drawn. A quick second key can come before the first one is on screen.
    pub fn up_to_date(&self, app: &App) -> Self {
        let workspace = app.tab.workspace();
        let Some(own) = workspace.edited(&self.pair).filter(|own| **own != *self.own) else { return self.clone() };
        let is_open = |candidate: &&Label| {
            let is_made_of_it = |label: &Label| label.boxes == candidate.boxes && !self.own.labels.contains(label);
            !own.dismissed.contains(&candidates::key(candidate)) && !own.labels.iter().any(is_made_of_it)
        };
        Self {
            own: Rc::new(own.clone()),
            candidates: self.candidates.iter().filter(is_open).cloned().collect(),
            ..self.clone()
        }
    }

    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// The labels as K, and the candidates as C.
    pub fn marks(&self) -> Vec<Mark> {
        let mut labels = self.own.labels.clone();
        if let Some((index, side, rect)) = *self.draft {
            labels.resize(labels.len().max(index + 1), Label::default());
            labels[index].boxes[side as usize] = Some(rect);
        }
        let listed = |letter, status, labels: &[Label]| -> Vec<Mark> {
            let mark = |(index, label): (usize, &Label)| {
                let verdict =
                    label.accepted.as_ref().map(|accepted| format!("From {}", accepted.from)).unwrap_or_default();
                Mark::alone(MarkId(letter, index), IssueDetail { status, verdict, ..IssueDetail::of_label(label) })
            };
            labels.iter().enumerate().map(mark).collect()
        };
        [listed('K', Status::Known, &labels), listed('C', Status::Extra, &self.candidates)].concat()
    }
}

/// An editor with the scene that it works in.
#[derive(Clone)]
pub struct Editing {
    pub scene: Scene,
    pub editor: Editor,
}

impl Editing {
    fn selected(&self, letter: char, list: &[Label]) -> Option<(usize, Label)> {
        let MarkId(_, index) = self.scene.selected.filter(|id| id.0 == letter)?;
        Some((index, list.get(index)?.clone()))
    }

    fn label(&self) -> Option<(usize, Label)> {
        self.selected('K', &self.editor.own.labels)
    }

    fn candidate(&self) -> Option<(usize, Label)> {
        self.selected('C', &self.editor.candidates)
    }

    fn step(&self, is_continued: bool, change: impl FnOnce(&mut PairLabels)) {
        let before = (*self.editor.own).clone();
        let mut after = before.clone();
        change(&mut after);
        let edit = PairEdit { pair: self.editor.pair.clone(), before, after };
        self.scene.app.send(Event::Label(LabelEvent::Step { edit, is_continued }));
    }

    /// Saves a label under this index, which may be a new one, and selects it.
    fn put(&self, index: usize, label: Label, is_continued: bool) {
        self.step(is_continued, |own| match own.labels.get_mut(index) {
            Some(old) => *old = label,
            None => own.labels.push(label),
        });
        self.scene.selected.set(Some(MarkId('K', index)));
    }

    /// A new label gets a box on the other side too.
    fn place(&self, index: usize, side: Side, rect: Rect, is_continued: bool) {
        let new = || Label { boxes: [self.counterpart(side, rect); 2], ..Label::default() };
        let mut label = self.editor.own.labels.get(index).cloned().unwrap_or_else(new);
        label.boxes[side as usize] = Some(rect);
        self.editor.side.set(side);
        self.put(index, label, is_continued);
    }

    /// Without an alignment, it is the same place measured from the top.
    fn counterpart(&self, side: Side, rect: Rect) -> Option<Rect> {
        let ([x, y, w, h], scale) =
            (rect.xywh(), self.scene.shots.aspect(side) / self.scene.shots.aspect(side.other()));
        let aligned = self.scene.followed().and_then(|alignment| alignment.counterpart(side, rect));
        drag::rounded(aligned.map_or([x, y * scale, w, h * scale], Rect::xywh))
    }

    /// Removes the selected label's box on one side, or gives it one again. Its last box stays.
    fn toggle_box(&self, side: Side) {
        let Some((index, mut label)) = self.label() else { return };
        let Some(other) = label.boxes[side.other() as usize] else { return };
        let own = &mut label.boxes[side as usize];
        *own = if own.is_some() { None } else { self.counterpart(side.other(), other) };
        self.put(index, label, false);
    }

    /// On a candidate, this also accepts it.
    fn toggle_tag(&self, tag: &str) {
        let accepted =
            || self.candidate().map(|(_, label)| (self.editor.own.labels.len(), Label { tags: Vec::new(), ..label }));
        let Some((index, mut label)) = self.label().or_else(accepted) else { return };
        if label.tags.extract_if(.., |own| own == tag).count() == 0 {
            label.tags.push(tag.to_owned());
        }
        self.put(index, label, false);
    }

    /// Where no candidate is selected, the first one is shown, so that none is judged unseen.
    fn judge(&self, is_accepted: bool) {
        let candidate_at = |index: usize, left: usize| left.checked_sub(1).map(|last| MarkId('C', index.min(last)));
        let Some((index, candidate)) = self.candidate() else {
            return self.scene.selected.set(candidate_at(0, self.editor.candidates.len()));
        };
        let needs_tag = is_accepted && candidate.tags.is_empty();
        if is_accepted {
            self.put(self.editor.own.labels.len(), candidate, false);
        } else {
            self.step(false, |own| own.dismissed.push(candidates::key(&candidate)));
        }
        if !needs_tag {
            self.scene.selected.set(candidate_at(index, self.editor.candidates.len() - 1));
        }
    }

    fn delete(&self) {
        if let Some((_, label)) = self.label() {
            self.step(false, |own| own.labels.retain(|other| *other != label));
            self.scene.selected.set(None);
        }
    }

    fn untagged(&self) -> Option<usize> {
        self.editor.own.labels.iter().position(|label| label.tags.is_empty())
    }

    /// Whether the pair can be left: it is on screen, or it never will be.
    fn can_finish(&self) -> bool {
        self.scene.shots.are_shown() || self.scene.shots.has_failed()
    }

    /// Marks the pair as reviewed, unless it cannot be seen, and opens the next that needs it.
    fn finish(&self) {
        if let Some(index) = self.untagged() {
            return self.scene.selected.set(Some(MarkId('K', index)));
        }
        let (app, list) = (&self.scene.app, self.scene.app.pairs());
        let is_current = app.tab.workspace().route().view == View::Pair(self.editor.pair.clone());
        let Some(rows) = list.value().filter(|_| is_current && self.can_finish()) else { return };
        self.step(false, |own| own.is_reviewed |= self.scene.shots.are_shown());
        let (before, after) =
            rows.split_at(rows.iter().position(|row| row.id == self.editor.pair).map_or(0, |at| at + 1));
        let mut open = after.iter().chain(before).filter(|row| {
            row.id != self.editor.pair && app.edited(&row.id).map_or(row.is_unreviewed, |own| !own.is_finished())
        });
        let next = if self.editor.own.is_reviewed { after.first().or_else(|| open.next()) } else { open.next() };
        app.send(Event::Go(app.route().to(next.map_or(View::Score, |row| View::Pair(row.id.clone())))));
    }
}

//! The keys of labelling. The viewer hears those that are not used here.

use yew::prelude::*;

use super::drag::{edges_of, rounded, shifted};
use super::{Editing, MarkId, panel};
use crate::model::{Label, Side};
use crate::picture::WIDTH;
use crate::web::page::browser;
use crate::workspace::{Event, LabelEvent};

/// In the order of the tags.
pub const DIGITS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0"];
/// How many points a key moves a box while it is held down.
const HELD_STEP: f64 = 4.0;

impl Editing {
    pub fn on_key(&self, event: &KeyboardEvent) -> bool {
        let (app, key) = (&self.scene.app, event.key());
        let arrow = [
            ("ArrowLeft", [-1.0, 0.0]),
            ("ArrowRight", [1.0, 0.0]),
            ("ArrowUp", [0.0, -1.0]),
            ("ArrowDown", [0.0, 1.0]),
        ];
        if let Some((_, direction)) = arrow.into_iter().find(|(name, _)| *name == key) {
            return self.nudge(direction, event).is_some();
        }
        if let Some(at) = DIGITS.iter().position(|digit| *digit == key) {
            let tag = app.info().and_then(|info| info.offered_tags.get(at)).filter(|_| !event.repeat());
            tag.inspect(|tag| self.toggle_tag(&tag.name));
            return true;
        }
        match key.as_str() {
            "Enter" if browser::is_on_control(event) => return false,
            // A key that is held down must not review pairs or judge candidates that nobody has seen.
            "Enter" | "y" | "n" if event.repeat() => {}
            "Enter" => self.finish(),
            "y" | "n" => self.judge(key == "y"),
            "Delete" | "Backspace" => self.delete(),
            "z" | "Z" => app.send(Event::Label(if event.shift_key() { LabelEvent::Redo } else { LabelEvent::Undo })),
            "b" => self.add_in_view(),
            "s" => self.editor.side.set(self.editor.side.other()),
            "x" => self.toggle_box(*self.editor.side),
            "e" => self.start_note(),
            // They would change a view that labelling does not have.
            "m" | "r" => {}
            _ => return false,
        }
        true
    }

    /// A note needs a label, or the letters that follow would act as keys. A selected candidate becomes one.
    fn start_note(&self) {
        let count = self.editor.own.labels.len();
        if let Some((_, candidate)) = self.candidate() {
            self.put(count, Label { note: String::new(), ..candidate }, false);
        } else if self.label().is_none() {
            self.scene.selected.set(count.checked_sub(1).map(|last| MarkId('K', last)));
        }
        // The field is drawn before this runs.
        wasm_bindgen_futures::spawn_local(async { browser::focus(panel::NOTE) });
    }

    /// With Shift, only the right and the bottom edge move.
    fn nudge(&self, [right, down]: [f64; 2], event: &KeyboardEvent) -> Option<()> {
        let (index, label) = self.label()?;
        let sides = [*self.editor.side, self.editor.side.other()];
        let (side, rect) = sides.into_iter().find_map(|side| Some((side, label.boxes[side as usize]?)))?;
        let step = if event.repeat() { HELD_STEP } else { 1.0 } / WIDTH as f64;
        let (moving, by) = (
            [!event.shift_key(), !event.shift_key(), true, true],
            [right * step, down * step / self.scene.shots.aspect(side)],
        );
        shifted(edges_of(rect), moving, by).inspect(|&rect| self.place(index, side, rect, event.repeat()));
        Some(())
    }

    /// A new box in the middle of what is in view.
    pub(super) fn add_in_view(&self) {
        let side: Side = *self.editor.side;
        let (view, aspect) = (self.scene.view(), self.scene.shots.aspect(side));
        let (width, y) = (0.2 / view.zoom, self.scene.middle(side).min(aspect));
        if let Some(rect) =
            rounded([view.centre[0] - width / 2.0, (y - width / 4.0) / aspect, width, width / 2.0 / aspect])
        {
            self.place(self.editor.own.labels.len(), side, rect, false);
        }
    }
}

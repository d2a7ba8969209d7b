//! The controls of labelling. Each says its key.

use yew::prelude::*;

use super::Editing;
use super::keys::DIGITS;
use crate::model::{DeclaredTag, Side};
use crate::web::components::viewer::issues;
use crate::web::page::browser;
use crate::workspace::{Event, LabelEvent};

pub const NOTE: &str = "note";

pub fn panel(editing @ Editing { scene, editor }: &Editing) -> Html {
    let [can_undo, can_redo] = scene.app.label_history();
    let (label, candidate) = (editing.label(), editing.candidate());
    let finish = match (editing.untagged(), editor.own.labels.len()) {
        (Some(index), _) => format!("Give K{} a tag first", index + 1),
        _ if scene.shots.has_failed() => "Skip this pair".to_owned(),
        (None, 0) => "No defects, next pair".to_owned(),
        (None, _) => "Reviewed, next pair".to_owned(),
    };
    let side_box = |side: Side| {
        let boxes = label.as_ref().map(|(_, label)| label.boxes).unwrap_or_default();
        let text =
            format!("{} box on {}", if boxes[side as usize].is_some() { "Remove" } else { "Add" }, side.letter());
        let key = if side == *editor.side { "x" } else { "" };
        action(editing, "", &text, key, boxes[side.other() as usize].is_some(), move |editing| editing.toggle_box(side))
    };
    let send = |event: LabelEvent| move |editing: &Editing| editing.scene.app.send(Event::Label(event.clone()));
    let reopen = |editing: &Editing| editing.step(false, |own| own.is_reviewed = false);
    html! {
        <>
            <div class="editor">
                { tags(editing) }
                <div class="actions selection">
                    if candidate.is_some() {
                        { action(editing, "", "Accept", "y", true, |editing| editing.judge(true)) }
                        { action(editing, "", "Dismiss", "n", true, |editing| editing.judge(false)) }
                    } else if label.is_some() {
                        { note(editing) }
                        { for Side::BOTH.map(side_box) }
                        { action(editing, "", "Delete", "Del", true, Editing::delete) }
                    } else {
                        <span class="muted">{ "Drag a box around a defect, on A or on B." }</span>
                        { action(editing, "", "New box", "b", true, Editing::add_in_view) }
                    }
                </div>
            </div>
            <div class="issues" role="group" aria-label="Issues" tabindex="0">
                { issues::section(scene, 'K', "Labels", editor.own.labels.len(), html! { <p class="muted">{ "None yet." }</p> }) }
                if editor.has_candidates() { { issues::section(scene, 'C', "Candidates", editor.candidates.len(), Html::default()) } }
            </div>
            <div class="editor actions finish">
                { action(editing, "primary", &finish, "Enter", editing.can_finish(), Editing::finish) }
                { action(editing, "", "Undo", "z", can_undo, send(LabelEvent::Undo)) }
                { action(editing, "", "Redo", "Z", can_redo, send(LabelEvent::Redo)) }
                if editor.own.is_reviewed { { action(editing, "quiet", "Mark as not reviewed", "", true, reopen) } }
            </div>
        </>
    }
}

fn handler<Input>(editing: &Editing, act: impl Fn(&Editing, Input) + 'static) -> Callback<Input> {
    let scene = editing.scene.clone();
    Callback::from(move |input| scene.editing().map_or((), |editing| act(&editing, input)))
}

fn action(
    editing: &Editing,
    class: &'static str,
    label: &str,
    key: &'static str,
    is_possible: bool,
    act: impl Fn(&Editing) + 'static,
) -> Html {
    // Not `disabled`, which would take the focus away.
    let onclick = is_possible.then(|| handler(editing, move |editing, _| act(editing)));
    html! {
        <button type="button" {class} aria-disabled={(!is_possible).then_some("true")} data-repeats={matches!(key, "z" | "Z").then_some("")} {onclick}>
            { label }if !key.is_empty() { <kbd aria-hidden="true">{ key }</kbd> }
        </button>
    }
}

fn tags(editing: &Editing) -> Html {
    let chosen = editing.label().or_else(|| editing.candidate()).map(|(_, label)| label.tags);
    let tag = |(at, DeclaredTag { name, meaning, .. }): (usize, &DeclaredTag)| {
        let (is_on, own) = (chosen.as_ref().is_some_and(|tags| tags.contains(name)), name.clone());
        let onclick = handler(editing, move |editing, _| editing.toggle_tag(&own));
        html! {
            <button type="button" title={meaning.clone()} aria-pressed={is_on.to_string()} aria-disabled={chosen.is_none().then_some("true")} {onclick}>
                if let Some(digit) = DIGITS.get(at) { <kbd aria-hidden="true">{ *digit }</kbd> }{ name }
            </button>
        }
    };
    let offered = editing.scene.app.info().map_or(&[][..], |info| &info.offered_tags);
    html! { <div class="tag-keys" role="group" aria-label="Tags">{ for offered.iter().enumerate().map(tag) }</div> }
}

fn note(editing: &Editing) -> Html {
    let oninput = handler(editing, |editing, event: InputEvent| {
        if let Some((index, mut label)) = editing.label() {
            // What is typed in one go is undone in one step.
            let is_continued = editing.editor.is_typing.replace(true);
            label.note = browser::field_value(&event);
            editing.put(index, label, is_continued);
        }
    });
    let onfocus = handler(editing, |editing, _| *editing.editor.is_typing.borrow_mut() = false);
    let onkeydown = |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") && !event.is_composing() {
            event.prevent_default();
            browser::focus("main");
        }
    };
    let value = editing.label().map(|(_, label)| label.note).unwrap_or_default();
    html! { <input id={NOTE} type="text" aria-label="Note" placeholder="A note, if you wish (e)" autocomplete="off" {value} {oninput} {onfocus} {onkeydown} /> }
}

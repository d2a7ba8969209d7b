//! How components hear the keyboard.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use yew::prelude::*;

/// Calls `handle` for keys pressed outside fields and dialogs. It returns whether it used the key.
#[hook]
pub fn use_keys(handle: Callback<KeyboardEvent, bool>) {
    let current = use_mut_ref(|| handle.clone());
    *current.borrow_mut() = handle;
    use_effect_with((), move |()| {
        let listener = EventListener::new_with_options(
            &document(),
            "keydown",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
                let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
                let is_typing = target
                    .is_some_and(|target| target.closest("input, select, textarea, dialog").ok().flatten().is_some());
                let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
                let handle = current.borrow().clone();
                if !is_typing && !is_shortcut && !event.default_prevented() && handle.emit(event.clone()) {
                    event.prevent_default();
                }
            },
        );
        move || drop(listener)
    });
}

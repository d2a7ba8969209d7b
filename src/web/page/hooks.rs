//! How components hear the keyboard, and learn their size.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, EventTarget, KeyboardEvent, ResizeObserver};
use yew::prelude::*;

/// What takes the keys for itself. A closed dialog does not, although it keeps the focus until the next frame.
const TAKES_KEYS: &str = "dialog[open], :is(input, select, textarea):not(dialog *)";

/// Calls `handle` for keys pressed outside fields and dialogs. Of the shortcuts, it hears only Ctrl and Z.
/// It returns whether it used the key.
#[hook]
pub fn use_keys(handle: Callback<KeyboardEvent, bool>) {
    use_keys_at(window().into(), handle);
}

/// The same for a part of a view, which hears each key before the view does.
#[hook]
pub fn use_keys_first(handle: Callback<KeyboardEvent, bool>) {
    use_keys_at(document().into(), handle);
}

#[hook]
fn use_keys_at(listening: EventTarget, handle: Callback<KeyboardEvent, bool>) {
    let current = use_mut_ref(|| handle.clone());
    *current.borrow_mut() = handle;
    use_effect_with((), move |()| {
        let listener = EventListener::new_with_options(
            &listening,
            "keydown",
            EventListenerOptions::enable_prevent_default(),
            move |event| {
                let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
                let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
                let is_typing = target.is_some_and(|target| target.closest(TAKES_KEYS).ok().flatten().is_some());
                let is_undo = matches!(event.key().as_str(), "z" | "Z");
                let is_shortcut = (event.ctrl_key() || event.meta_key()) && !is_undo || event.alt_key();
                let handle = current.borrow().clone();
                if !is_typing && !is_shortcut && !event.default_prevented() && handle.emit(event.clone()) {
                    event.prevent_default();
                }
            },
        );
        move || drop(listener)
    });
}

/// Keeps `size` at the element's inner width and height in pixels.
#[hook]
pub fn use_size(node: &NodeRef, size: UseStateSetter<[f64; 2]>) {
    use_effect_with(node.clone(), move |node| {
        let observed = node.cast::<Element>().and_then(|element| {
            let measured = element.clone();
            let measure = move || size.set([measured.client_width(), measured.client_height()].map(f64::from));
            measure();
            let measure = Closure::<dyn Fn()>::new(measure);
            let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, measure))
        });
        move || observed.map_or((), |(observer, _measure)| observer.disconnect())
    });
}

//! How components ask the worker and hear the keyboard.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::render::request_animation_frame;
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use yew::prelude::*;

use super::App;
use super::engine::Reply;
use crate::error::Result;
use crate::web::messages::{Query, Request, Scope};

/// The latest answer to a query, which stays on show until the next one comes.
pub struct Answer<T> {
    pub value: Option<Rc<T>>,
    pub error: Option<String>,
}

/// The worker's answer to `query`, asked again whenever the query or the worker's content changes.
/// An answer about other runs or another dataset is never returned; one under earlier settings is, for a moment.
#[hook]
pub fn use_query<T>(app: &App, query: Option<(Scope, Query)>) -> Answer<T>
where
    T: DeserializeOwned + 'static,
{
    let latest = use_reply(app, query);
    let parsed = use_memo(latest, |latest| {
        latest.as_ref().map(|latest| latest.0.as_ref().as_ref().map_err(Clone::clone)?.value().map(Rc::new))
    });
    let parsed: Option<&Result<Rc<T>>> = parsed.as_ref().as_ref();
    Answer {
        value: parsed.and_then(|parsed| parsed.clone().ok()),
        error: parsed.and_then(|parsed| Some(parsed.as_ref().err()?.to_string())),
    }
}

#[derive(Clone)]
struct Latest(Rc<Result<Reply>>);

impl PartialEq for Latest {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// One query is in flight at a time, and only the newest waits, so a dragged slider builds no backlog.
#[derive(Default)]
struct Line {
    waiting: Option<(u32, Scope, Query)>,
    is_busy: bool,
    answered: Option<(u32, Scope, Latest)>,
}

#[hook]
fn use_reply(app: &App, query: Option<(Scope, Query)>) -> Option<Latest> {
    let (line, redraw): (Rc<RefCell<Line>>, _) = (use_mut_ref(Line::default), use_force_update());
    let wanted = query.filter(|_| app.dataset.is_some()).map(|(scope, query)| (app.epoch, scope, query));
    let is_current = |(epoch, scope, _): &&(u32, Scope, Latest)| {
        wanted
            .as_ref()
            .is_some_and(|wanted| wanted.1.runs == scope.runs && (*epoch == wanted.0 || !scope.runs.is_empty()))
    };
    let latest = line.borrow().answered.as_ref().filter(is_current).map(|(.., latest)| latest.clone());
    let controller = app.controller.clone();
    use_effect_with(wanted, move |wanted| {
        line.borrow_mut().waiting.clone_from(wanted);
        if std::mem::replace(&mut line.borrow_mut().is_busy, true) {
            return;
        }
        controller.spawn(async move |controller| {
            let next = || line.borrow_mut().waiting.take();
            while let Some((epoch, scope, query)) = next() {
                let reply = controller.engine.ask(&Request::Query(scope.clone(), query)).await;
                line.borrow_mut().answered = Some((epoch, scope, Latest(Rc::new(reply))));
                redraw.force_update();
            }
            line.borrow_mut().is_busy = false;
        });
    });
    latest
}

/// Whether the browser has painted since `is_shown` became true. What waits for that does not delay the paint.
#[hook]
pub fn use_painted(is_shown: bool) -> bool {
    let is_painted = use_state_eq(|| false);
    let setter = is_painted.setter();
    use_effect_with(is_shown, move |&is_shown| {
        let timer = Rc::new(Cell::new(None));
        let after_frame = timer.clone();
        let frame =
            request_animation_frame(move |_| after_frame.set(Some(Timeout::new(0, move || setter.set(is_shown)))));
        move || drop((frame, timer))
    });
    is_shown && *is_painted
}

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

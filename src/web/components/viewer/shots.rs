//! Loading a pair's screenshots, and the next pair's.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::model::Side;
use crate::web::page::App;
use crate::web::page::hooks::Task;
use crate::web::page::screenshots::{Picture, Shot};
use crate::workspace::{GivenFile, WorkerReply, WorkerRequest};

/// A phone's, for a frame without a screenshot.
const BLANK_ASPECT: f64 = 844.0 / 390.0;
/// A pair that is paged past more quickly than this downloads nothing.
const SETTLE_MS: u32 = 60;

#[derive(Clone, PartialEq)]
pub struct Shots {
    sides: [Shot; 2],
    pub retry: Callback<Side>,
}

impl Shots {
    pub fn of(&self, side: Side) -> &Shot {
        &self.sides[side as usize]
    }

    /// Height over width.
    pub fn aspect(&self, side: Side) -> f64 {
        let known = |shot: &Shot| if let Shot::Ready(picture) = shot { Some(picture.aspect) } else { None };
        known(self.of(side)).or_else(|| self.sides.iter().find_map(known)).unwrap_or(BLANK_ASPECT)
    }

    pub fn pictures(&self) -> Option<[Rc<Picture>; 2]> {
        if let [Shot::Ready(a), Shot::Ready(b)] = &self.sides { Some([a.clone(), b.clone()]) } else { None }
    }

    pub fn are_shown(&self) -> bool {
        self.sides.iter().all(|shot| matches!(shot, Shot::Ready(_) | Shot::Absent))
    }

    pub fn has_failed(&self) -> bool {
        self.sides.iter().any(|shot| matches!(shot, Shot::Failed(_)))
    }

    pub fn tallest(&self) -> f64 {
        self.aspect(Side::A).max(self.aspect(Side::B))
    }
}

/// `pair` never changes for one component: the viewer is keyed by it, and goes with its dataset.
#[hook]
pub fn use_shots(app: &App, pair: &str) -> Shots {
    let a = use_state_eq(|| app.tab.screenshots.peek(pair, Side::A));
    let b = use_state_eq(|| app.tab.screenshots.peek(pair, Side::B));
    let sides = [(*a).clone(), (*b).clone()];
    let (tab, pair) = (app.tab.clone(), pair.to_owned());
    let load = Callback::from(move |side: Side| {
        let shot = [&a, &b][side as usize].clone();
        shot.set(tab.screenshots.peek(&pair, side));
        let pending = tab.screenshot(&pair, side);
        wasm_bindgen_futures::spawn_local(async move { shot.set(pending.await) });
    });
    let retry = load.clone();
    use_effect_with((), move |()| {
        let timer = Timeout::new(SETTLE_MS, move || Side::BOTH.into_iter().for_each(|side| load.emit(side)));
        move || drop(timer)
    });
    Shots { sides, retry }
}

/// The worker's reply about both screenshots, once they have arrived.
#[hook]
pub fn use_comparison(
    app: &App,
    pictures: Option<[Rc<Picture>; 2]>,
    request: fn([GivenFile; 2]) -> WorkerRequest,
) -> Option<WorkerReply> {
    let reply = use_state(|| None);
    let (tab, setter) = (app.tab.clone(), reply.setter());
    use_effect_with(pictures, move |pictures| {
        let blobs = pictures.as_ref().map(|pictures| pictures.each_ref().map(|picture| picture.blob.clone()));
        let task =
            blobs.map(|blobs| Task::after(SETTLE_MS, async move { setter.set(tab.compare(blobs, request).await) }));
        move || drop(task)
    });
    (*reply).clone()
}

/// Loads `next` once the user has stayed on `current`, and `current` has arrived.
#[hook]
pub fn use_prefetch(app: &App, current: &str, next: Option<String>) {
    let tab = app.tab.clone();
    use_effect_with((current.to_owned(), next), move |(current, next)| {
        let (current, next) = (current.clone(), next.clone());
        let prefetch = async move {
            let Some(next) = next else { return };
            for side in Side::BOTH {
                if matches!(tab.screenshots.arrival(&current, side).await, Some(Shot::Ready(_))) {
                    drop(tab.screenshot(&next, side));
                }
            }
        };
        let timer = Timeout::new(4 * SETTLE_MS, move || wasm_bindgen_futures::spawn_local(prefetch));
        move || drop(timer)
    });
}

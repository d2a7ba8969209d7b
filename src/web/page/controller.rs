//! Owns the state and the page's links to the outside: the worker, storage and the address bar.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::lock::Mutex;
use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::engine::Engine;
use super::route::{Key, Route, View};
use super::screenshots::Screenshots;
use super::state::{Action, State};
use super::storage::{Storage, Store};
use super::{address, browser};
use crate::analysis::Verdicts;
use crate::error::Result;
use crate::model::Benchmark;
use crate::report::Depth;
use crate::web::messages::{Export, Query, Request, Scope};

/// A worker that keeps stopping would otherwise be restarted for ever.
const RECOVERIES: u32 = 3;
const VERDICTS_KEY: &str = "all";

pub struct Controller {
    state: RefCell<Rc<State>>,
    pub on_change: RefCell<Callback<()>>,
    pub engine: Engine,
    pub screenshots: Screenshots,
    /// The pair seen last, which the list scrolls back to.
    pub last_pair: RefCell<String>,
    pub(super) storage: Storage,
    /// Counts attempts to open a dataset, so that only the latest takes effect.
    pub(super) openings: Cell<u32>,
    /// Held while runs are read, so that they keep the order in which they came.
    pub(super) reading: Mutex<()>,
    crashes: Cell<u32>,
}

/// What components get: the state at the time of rendering, and the way to change it.
#[derive(Clone)]
pub struct App {
    state: Rc<State>,
    pub controller: Rc<Controller>,
}

impl Controller {
    pub(super) fn new(benchmark: Benchmark, ask: js_sys::Function) -> Self {
        let is_embedded = address::parameters("embed").iter().any(|value| value == "1");
        Self {
            state: RefCell::new(Rc::new(State::new(benchmark, address::route(), is_embedded))),
            on_change: RefCell::default(),
            engine: Engine(ask),
            screenshots: Screenshots::default(),
            last_pair: RefCell::default(),
            // An embed never opens storage, so it has nothing of the user's to reveal.
            storage: Storage::new(!is_embedded),
            openings: Cell::new(0),
            reading: Mutex::new(()),
            crashes: Cell::new(0),
        }
    }

    pub(super) fn start(self: &Rc<Self>) {
        self.listen(&window(), "hashchange", |this, _| this.navigated(address::route()));
        self.listen(&document(), "scry-crash", |this, event| {
            this.recover(&browser::detail(event).as_string().unwrap_or_default());
        });
        self.listen_for_files();
        if self.state().is_embedded {
            self.listen_to_host();
        }
        self.spawn(async |this| {
            this.restore().await;
            // A dataset may have been dropped by now, and that is the one the user wants.
            let dataset = async {
                if this.openings.get() == 0 {
                    this.open_addressed(false).await;
                }
            };
            futures_util::future::join(dataset, this.add_linked_runs()).await;
        });
    }

    pub fn state(&self) -> Rc<State> {
        self.state.borrow().clone()
    }

    pub fn app(self: &Rc<Self>) -> App {
        App { state: self.state(), controller: self.clone() }
    }

    pub fn dispatch(&self, action: Action) {
        Rc::make_mut(&mut self.state.borrow_mut()).reduce(action);
        self.on_change.borrow().emit(());
    }

    pub fn spawn(self: &Rc<Self>, work: impl AsyncFnOnce(Rc<Self>) + 'static) {
        let work: std::pin::Pin<Box<dyn Future<Output = ()>>> = Box::pin(work(self.clone()));
        spawn_local(work);
    }

    /// Changes the URL without a step in the history, as a slider or a search does.
    pub fn replace(&self, route: Route) {
        address::replace_hash(&route.hash());
        self.navigated(route);
    }

    pub fn go(&self, route: Route) {
        address::push_hash(&route.hash());
        self.navigated(route);
    }

    fn navigated(&self, route: Route) {
        self.dispatch(Action::Navigated(route));
        if !self.state().is_embedded {
            address::tell_space();
        }
    }

    pub async fn export(&self, scope: Scope, export: Export, depth: Depth) -> Option<String> {
        let reply = self.engine.ask(&Request::Query(scope, Query::Export(export, depth))).await;
        self.or_problem(reply.and_then(|reply| reply.value()))
    }

    pub fn change_verdicts(self: &Rc<Self>, change: impl FnOnce(&mut Verdicts) + Clone + 'static) {
        let mut verdicts = (*self.state().verdicts).clone();
        change.clone()(&mut verdicts);
        self.dispatch(Action::Verdicts(verdicts));
        // The change is made to what is stored, which another tab may have added to.
        let update = move |stored: Option<String>| {
            let mut verdicts = stored.map_or(Ok(Verdicts::default()), |json| Verdicts::parse(&json)).ok()?;
            change(&mut verdicts);
            Some(verdicts.to_json())
        };
        self.spawn(async move |this| {
            this.note_saved(this.storage.update_text(Store::Verdicts, VERDICTS_KEY, Box::new(update)).await);
        });
    }

    pub async fn forget_everything(&self) {
        self.note_saved(self.storage.clear().await);
        for run in &self.state().runs {
            self.remove_run(run.key).await;
        }
        self.dispatch(Action::Verdicts(Verdicts::default()));
        self.dispatch(Action::Announce("Your runs, verdicts and saved annotations are forgotten.".into()));
    }

    pub(super) fn or_problem<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.dispatch(Action::Problem(error.to_string()))).ok()
    }

    pub(super) fn note_saved(&self, saved: Option<()>) {
        if saved.is_none() {
            self.dispatch(Action::CannotSave);
        }
    }

    pub(super) fn listen(
        self: &Rc<Self>,
        target: &web_sys::EventTarget,
        name: &'static str,
        handle: fn(&Rc<Self>, &web_sys::Event),
    ) {
        let this = self.clone();
        EventListener::new(target, name, move |event| handle(&this, event)).forget();
    }

    async fn restore(&self) {
        let runs = self.storage.runs().await;
        self.note_saved(runs.as_ref().map(drop));
        for run in runs.unwrap_or_default() {
            self.dispatch(Action::PutRun(run));
        }
        let stored = self.storage.get(Store::Verdicts, VERDICTS_KEY).await.and_then(|json| json.as_string());
        if let Some(verdicts) = stored.and_then(|json| self.or_problem(Verdicts::parse(&json))) {
            self.dispatch(Action::Verdicts(verdicts));
        }
    }

    /// The worker is only a cache of what the page holds, so a new one can be given everything again.
    fn recover(self: &Rc<Self>, cause: &str) {
        self.crashes.set(self.crashes.get() + 1);
        let gives_up = self.crashes.get() > RECOVERIES;
        let outcome = if gives_up { "Reload the page to go on" } else { "It was restarted" };
        self.dispatch(Action::Problem(format!("The scorer stopped ({cause}). {outcome}; your runs are kept.")));
        if let Some(dataset) = self.state().dataset.clone().filter(|_| !gives_up) {
            self.spawn(async move |this| {
                this.open_first(vec![dataset.input.clone()]).await;
            });
        }
    }
}

impl App {
    /// A handler that starts some of the controller's work.
    pub fn on<Event>(&self, work: impl AsyncFnOnce(Rc<Controller>) + Clone + 'static) -> Callback<Event> {
        let controller = self.controller.clone();
        Callback::from(move |_| controller.spawn(work.clone()))
    }

    pub fn replace_with(&self, route: Route) -> Callback<web_sys::MouseEvent> {
        let controller = self.controller.clone();
        Callback::from(move |_| controller.replace(route.clone()))
    }

    /// A handler that puts a field's value in the URL.
    pub fn bind(&self, key: Key) -> Callback<String> {
        let controller = self.controller.clone();
        Callback::from(move |value: String| controller.replace(controller.state().route.with(key, &value)))
    }

    pub fn link(&self, view: View) -> String {
        self.route.to(view).hash()
    }

    pub fn pairs_link(&self, filters: &[(Key, &str)]) -> String {
        self.route.pairs(filters).hash()
    }
}

impl std::ops::Deref for App {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

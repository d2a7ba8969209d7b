//! One state, one action enum, one reducer.

use std::rc::Rc;

use web_sys::Blob;

use super::route::{Key, Route};
use crate::analysis::Verdicts;
use crate::error::Error;
use crate::model::{Benchmark, Conversion, Protocol};
use crate::web::messages::{DatasetInfo, RunInfo, RunKey, Scope};

/// Each with its path inside the drop.
pub type Files = Vec<(String, Blob)>;

#[derive(Clone)]
pub struct State {
    pub benchmark: Rc<Benchmark>,
    pub is_embedded: bool,
    pub route: Route,
    pub dataset: Option<Rc<OpenDataset>>,
    /// What is being done to open a dataset.
    pub opening: Option<String>,
    /// Why the last dataset could not be opened.
    pub dataset_error: Option<Error>,
    pub runs: Vec<Rc<RunEntry>>,
    /// Drops that wait for a dataset.
    pub waiting: Vec<(Files, RunOrigin)>,
    /// What is being done to a run.
    pub activity: Option<String>,
    pub problems: Vec<String>,
    pub verdicts: Rc<Verdicts>,
    pub can_save: bool,
    /// Rises whenever the worker's answers may have changed.
    pub epoch: u32,
    pub announcement: String,
}

pub struct OpenDataset {
    pub info: DatasetInfo,
    /// What opens it again in a new worker.
    pub input: DatasetInput,
}

#[derive(Clone)]
pub enum DatasetInput {
    Source(String),
    Dropped(Files),
    /// The copy that was saved for this SOURCE.
    Saved(String, Blob),
}

#[derive(Clone)]
pub struct RunEntry {
    pub key: RunKey,
    /// Milliseconds since 1970.
    pub added: f64,
    pub name: String,
    pub files: Rc<Files>,
    pub conversion: Conversion,
    pub origin: RunOrigin,
    pub info: RunInfo,
    /// Whether the worker holds it. A run of another dataset is kept, but is not ready.
    pub is_ready: bool,
    /// Whether it has yet to be read against any dataset.
    pub is_new: bool,
}

#[derive(Clone, PartialEq)]
pub enum RunOrigin {
    /// Dropped, picked or pasted. Only these are saved.
    User,
    /// Named by `&run=` in the address.
    Link(String),
    /// Sent by the page that embeds this one.
    Host,
}

pub enum Action {
    Navigated(Route),
    Opening(String),
    Opened(OpenDataset),
    OpenFailed(Error),
    Wait(Files, RunOrigin),
    StopWaiting,
    Activity(Option<String>),
    /// Adds the run, or replaces the one with its key.
    PutRun(RunEntry),
    RemoveRun(RunKey),
    Problem(String),
    Dismiss(usize),
    DismissAll,
    Verdicts(Verdicts),
    CannotSave,
    Announce(String),
}

impl State {
    pub fn new(benchmark: Benchmark, route: Route, is_embedded: bool) -> Self {
        Self {
            benchmark: Rc::new(benchmark),
            is_embedded,
            route,
            dataset: None,
            opening: Some("Finding the dataset".into()),
            dataset_error: None,
            runs: Vec::new(),
            waiting: Vec::new(),
            activity: None,
            problems: Vec::new(),
            verdicts: Rc::default(),
            can_save: true,
            epoch: 0,
            announcement: String::new(),
        }
    }

    pub fn reduce(&mut self, action: Action) {
        if matches!(action, Action::Opened(_) | Action::PutRun(_) | Action::RemoveRun(_)) {
            self.epoch += 1;
        }
        match action {
            Action::Navigated(route) => self.route = route,
            Action::Opening(step) => (self.opening, self.dataset_error) = (Some(step), None),
            Action::Opened(dataset) => {
                (self.dataset, self.opening, self.dataset_error) = (Some(Rc::new(dataset)), None, None);
                self.runs.iter_mut().for_each(|run| Rc::make_mut(run).is_ready = false);
            }
            Action::OpenFailed(error) => (self.opening, self.dataset_error) = (None, Some(error)),
            Action::Wait(files, origin) => self.waiting.push((files, origin)),
            Action::StopWaiting => self.waiting.clear(),
            Action::Activity(activity) => self.activity = activity,
            Action::PutRun(run) => match self.runs.iter_mut().find(|other| other.key == run.key) {
                Some(place) => *place = Rc::new(run),
                None => self.runs.push(Rc::new(run)),
            },
            Action::RemoveRun(key) => self.runs.retain(|run| run.key != key),
            Action::Problem(problem) if !self.problems.contains(&problem) => self.problems.push(problem),
            Action::Dismiss(index) if index < self.problems.len() => drop(self.problems.remove(index)),
            Action::Problem(_) | Action::Dismiss(_) => {}
            Action::DismissAll => {
                self.problems.clear();
                self.dataset_error.take_if(|_| self.dataset.is_some());
            }
            Action::Verdicts(verdicts) => self.verdicts = Rc::new(verdicts),
            Action::CannotSave => self.can_save = false,
            Action::Announce(text) => self.announcement = text,
        }
    }

    pub fn info(&self) -> Option<&DatasetInfo> {
        self.dataset.as_ref().map(|dataset| &dataset.info)
    }

    pub fn protocol(&self) -> Protocol {
        self.route.protocol(self.benchmark.protocol)
    }

    pub fn ready_runs(&self) -> impl DoubleEndedIterator<Item = &RunEntry> {
        self.runs.iter().map(Rc::as_ref).filter(|run| run.is_ready)
    }

    pub fn run(&self, key: RunKey) -> Option<&RunEntry> {
        self.runs.iter().map(Rc::as_ref).find(|run| run.key == key)
    }

    /// The run that the URL names, or else the newest.
    pub fn selected(&self) -> Option<&RunEntry> {
        self.named_by(Key::Run).or_else(|| self.ready_runs().next_back())
    }

    /// The run that the URL sets the selected one against.
    pub fn versus(&self) -> Option<&RunEntry> {
        self.named_by(Key::Versus).filter(|run| Some(run.key) != self.selected().map(|selected| selected.key))
    }

    pub fn scope<'a>(&self, runs: impl IntoIterator<Item = &'a RunEntry>) -> Scope {
        Scope { runs: runs.into_iter().map(|run| run.key).collect(), protocol: self.protocol() }
    }

    /// The selected run and the one it is set against, as far as there are any.
    pub fn viewed(&self) -> Scope {
        self.scope(self.selected().into_iter().chain(self.versus()))
    }

    /// `wanted`, numbered if a run other than `key` has that name: the URL tells runs apart by name.
    pub fn free_name(&self, wanted: &str, key: RunKey) -> String {
        let is_free = |name: &String| self.ready_runs().all(|run| run.key == key || run.name != *name);
        let numbered = (2..=self.runs.len() + 2).map(|number| format!("{wanted} ({number})"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }

    fn named_by(&self, key: Key) -> Option<&RunEntry> {
        self.ready_runs().find(|run| Some(run.name.as_str()) == self.route.get(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_runs(hash: &str, runs: &[(&str, bool)]) -> State {
        let mut state = State::new(Benchmark::built_in(), Route::parse(hash), false);
        for (key, &(name, is_ready)) in (1..).zip(runs) {
            let (files, conversion, info) = Default::default();
            state.reduce(Action::PutRun(RunEntry {
                key,
                added: 0.0,
                name: name.into(),
                files,
                conversion,
                origin: RunOrigin::User,
                info,
                is_ready,
                is_new: false,
            }));
        }
        state
    }

    #[test]
    fn the_url_selects_among_ready_runs() {
        let viewed = |hash| with_runs(hash, &[("a", true), ("b", true), ("elsewhere", false)]).viewed().runs;
        assert_eq!(viewed("#/"), [2]);
        assert_eq!(viewed("#/?run=a&vs=b"), [1, 2]);
        assert_eq!(viewed("#/?run=elsewhere&vs=b"), [2]);
    }

    #[test]
    fn a_taken_name_is_numbered() {
        let state = with_runs("", &[("a", true), ("a (2)", true)]);
        assert_eq!([state.free_name("a", 9), state.free_name("a", 1)], ["a (3)", "a"]);
    }
}

//! Opening a dataset: from the address, from dropped files, or from the saved copy.

use std::rc::Rc;

use wasm_bindgen::JsCast;

use super::address;
use super::controller::Controller;
use super::route::Key;
use super::state::{Action, DatasetInput, Files, OpenDataset, RunOrigin};
use super::storage::Store;
use crate::dataset::{HUGGING_FACE, Source};
use crate::error::{Error, Kind, Result};
use crate::text::{counted, file_name};
use crate::web::messages::{DatasetInfo, Origin, Request};

/// The SOURCE that stands for the files dropped last in this browser.
pub const DROPPED: &str = "dropped:";
const DEMO: &str = "demo";
const SAMPLE_RUNS: [&str; 2] = ["demo/runs/eager.jsonl", "demo/runs/careful.jsonl"];

impl Controller {
    /// Opens the SOURCE that the address names, or the host's default. `fresh` passes over the saved copy.
    pub async fn open_addressed(self: &Rc<Self>, fresh: bool) {
        let named = address::parameters("dataset").pop().filter(|source| !source.is_empty());
        self.open_source(named, fresh).await;
    }

    /// `None` is the host's default.
    pub async fn open_source(self: &Rc<Self>, named: Option<String>, fresh: bool) {
        let opening = self.openings.get();
        let text = named.clone().unwrap_or_else(|| self.state().benchmark.default_source.clone());
        let parsed = Source::parse(&text, HUGGING_FACE);
        let source = if matches!(parsed, Ok(None)) && text != DROPPED { address::absolute(&text) } else { text };
        let saved = self.storage.get(Store::Datasets, &source).await.filter(|_| !fresh);
        let saved = saved.map(|blob| DatasetInput::Saved(source.clone(), blob.unchecked_into()));
        let live = Some(DatasetInput::Source(source.clone())).filter(|_| source != DROPPED);
        // A commit never changes, but a plain URL may: its saved copy is only a fallback.
        let inputs = if matches!(parsed, Ok(Some(Source::Hub(_)))) { [saved, live] } else { [live, saved] };
        if opening != self.openings.get() {
            return;
        }
        if self.open_first(inputs.into_iter().flatten().collect()).await {
            address::set_parameter("dataset", named.as_slice());
            self.replace(self.state().route.clone());
        }
    }

    /// Opens the demo with its sample runs, which go into the address so that a reload or a link has them too.
    pub async fn open_demo(self: &Rc<Self>) {
        self.open_source(Some(DEMO.into()), false).await;
        address::set_parameter("run", &SAMPLE_RUNS.map(str::to_owned));
        self.replace(self.state().route.without(&[Key::Run]));
        self.add_linked_runs().await;
    }

    /// The sample runs go with the demo.
    async fn leave_demo(&self) {
        let is_sample =
            |origin: &RunOrigin| matches!(origin, RunOrigin::Link(url) if SAMPLE_RUNS.contains(&url.as_str()));
        for run in self.state().runs.iter().filter(|run| is_sample(&run.origin)) {
            self.remove_run(run.key).await;
        }
    }

    /// Shards that are dropped onto a partial set complete it.
    pub(super) async fn open_dropped(self: &Rc<Self>, mut files: Files) {
        if let Some(dataset) = &self.state().dataset
            && let (DatasetInput::Dropped(earlier), Some(_)) = (&dataset.input, &dataset.info.partial)
            && files.iter().any(|(path, _)| path.ends_with(".parquet"))
        {
            let is_new = |path: &str| files.iter().all(|(other, _)| file_name(other) != file_name(path));
            let kept: Files = earlier.iter().filter(|(path, _)| is_new(path)).cloned().collect();
            files.extend(kept);
        }
        if self.open_first(vec![DatasetInput::Dropped(files)]).await {
            address::set_parameter("dataset", &[DROPPED.to_owned()]);
            self.replace(self.state().route.clone());
        }
    }

    /// Opens the first input that works, and reads the runs against it. On failure, what was open stays open.
    pub(super) async fn open_first(self: &Rc<Self>, inputs: Vec<DatasetInput>) -> bool {
        self.openings.set(self.openings.get() + 1);
        let opening = self.openings.get();
        self.dispatch(Action::Opening("Finding the dataset".into()));
        let mut failure = Error::input("the files that were dropped are not saved in this browser. Drop them again");
        for input in inputs {
            let opened = self.ask_to_open(&input, opening).await;
            if opening != self.openings.get() {
                return false;
            }
            match opened {
                Ok(info) => {
                    self.adopt(OpenDataset { info, input }).await;
                    return true;
                }
                Err(error) => {
                    let is_final = error.kind() != Kind::Unreachable && !matches!(input, DatasetInput::Saved(..));
                    failure = error;
                    if is_final {
                        break;
                    }
                }
            }
        }
        self.dispatch(Action::OpenFailed(failure));
        if self.state().dataset.is_some() {
            self.read_held_runs().await;
        }
        false
    }

    async fn ask_to_open(self: &Rc<Self>, input: &DatasetInput, opening: u32) -> Result<DatasetInfo> {
        let (from, files) = match input {
            DatasetInput::Source(source) => (Origin::Source(source.clone()), Vec::new()),
            DatasetInput::Dropped(files) => {
                (Origin::Dropped(files.iter().map(|(path, _)| path.clone()).collect()), files.clone())
            }
            DatasetInput::Saved(source, blob) => (Origin::Saved, vec![(source.clone(), blob.clone())]),
        };
        let request = Request::Open {
            from,
            benchmark: Box::new((*self.state().benchmark).clone()),
            demo_url: address::absolute("demo/"),
        };
        let this = self.clone();
        let on_progress = move |step| {
            if opening == this.openings.get() {
                this.dispatch(Action::Opening(step));
            }
        };
        self.engine.ask_with(&request, &files, Box::new(on_progress)).await?.value()
    }

    async fn adopt(self: &Rc<Self>, dataset: OpenDataset) {
        let save_as = match &dataset.input {
            DatasetInput::Source(source) => Some(source.clone()).filter(|source| source != DEMO),
            DatasetInput::Dropped(_) => Some(DROPPED.to_owned()),
            DatasetInput::Saved(..) => None,
        };
        let announcement = format!("The dataset is loaded: {}.", counted(dataset.info.summary.pairs, "pair"));
        let is_demo = dataset.info.summary.synthetic;
        self.screenshots.clear();
        self.dispatch(Action::Opened(dataset));
        self.dispatch(Action::Announce(announcement));
        if let Some(source) = save_as.filter(|_| self.state().can_save) {
            self.spawn(async move |this| {
                if let Some(pack) = this.engine.ask(&Request::Snapshot).await.ok().and_then(|reply| reply.blob) {
                    this.note_saved(this.storage.set(Store::Datasets, &source, Some(&pack)).await);
                }
            });
        }
        if !is_demo {
            self.leave_demo().await;
        }
        self.read_held_runs().await;
    }
}

//! Which dataset is open. The one that is open stays until its successor has opened.

use std::collections::HashSet;
use std::rc::Rc;

use super::edits::{DEMO_COPY, DatasetSetup, Edit};
use super::library::{DROPPED, ImageSize, SavedCopy};
use super::requests::{DatasetInfo, OpenRequest, misunderstood};
use super::{
    Change, Effect, FileId, GivenFile, Key, Route, RunId, StoredDataset, Ticket, View, WorkerReply, WorkerRequest,
    Workspace,
};
use crate::dataset::{HUGGING_FACE, Pairing, Source};
use crate::error::{Error, Result};

const DEMO: &str = "demo";
const SAMPLE_RUNS: [&str; 2] = ["demo/runs/eager.jsonl", "demo/runs/careful.jsonl"];

#[derive(Clone, Debug)]
pub enum DatasetChoice {
    /// The host's default, from its saved copy if there is one.
    Benchmark,
    /// With its sample runs.
    Demo,
    /// One of the library, by its SOURCE.
    Saved(String),
    /// What the user typed, at its latest commit. Nothing is the host's default.
    Typed(String),
}

#[derive(Clone, Default)]
pub struct Datasets {
    open: Option<OpenDataset>,
    opening: Option<Opening>,
    /// Why the dataset that the address names is not open.
    pub error: Option<Error>,
    /// The dropped shards that this tab can read although they are not stored.
    pub held: HashSet<FileId>,
    /// Whether the route may still name runs of the dataset before this one.
    pub has_inherited_names: bool,
}

#[derive(Clone)]
pub struct OpenDataset {
    pub ticket: Ticket,
    /// Its name in the library.
    pub source: String,
    pub info: Rc<DatasetInfo>,
    pub pairing: Option<Rc<Pairing>>,
    /// Under which the worker keeps it with the user's labels. `None` until it does.
    pub(super) labels: Option<Ticket>,
    setup: DatasetSetup,
    pub(super) copy: Option<FileId>,
    /// Those that this tab has measured since it opened the dataset.
    pub(super) sizes: Vec<ImageSize>,
    /// The runs for which that was tried, so that a job that failed or was cancelled does not start again by itself.
    pub(super) measured: Vec<RunId>,
}

#[derive(Clone)]
struct Opening {
    ticket: Ticket,
    source: String,
    /// What the address will say of the dataset.
    named: Option<String>,
    is_chosen: bool,
    is_latest: bool,
    /// Files that came for this opening, and go again if they are refused.
    given: Vec<FileId>,
    copy: Option<FileId>,
    setup: DatasetSetup,
    may_save: bool,
    step: String,
    /// The view that came with it.
    route: Option<Route>,
}

impl Datasets {
    pub fn is_opening(&self, ticket: Ticket) -> bool {
        self.opening.as_ref().is_some_and(|opening| opening.ticket == ticket)
    }

    pub fn note_progress(&mut self, ticket: Ticket, step: &str) {
        if let Some(opening) = self.opening.as_mut().filter(|opening| opening.ticket == ticket) {
            step.clone_into(&mut opening.step);
        }
    }

    pub fn show_once_open(&mut self, route: Option<Route>) {
        if let Some(opening) = &mut self.opening {
            opening.route = route;
        }
    }

    pub fn note_labels(&mut self, amended: Option<(Ticket, Rc<DatasetInfo>)>) {
        if let Some(open) = &mut self.open {
            open.labels = amended.map(|(ticket, info)| {
                open.info = info;
                ticket
            });
        }
    }

    pub fn note_measuring(&mut self, run: &RunId) {
        self.open.iter_mut().for_each(|open| open.measured.push(run.clone()));
    }

    pub fn note_sizes(&mut self, sizes: &[ImageSize]) {
        self.open.iter_mut().for_each(|open| open.sizes.extend_from_slice(sizes));
    }
}

impl Workspace {
    pub fn dataset(&self) -> Option<&OpenDataset> {
        self.datasets.open.as_ref()
    }

    pub fn info(&self) -> Option<&DatasetInfo> {
        self.dataset().map(|dataset| &*dataset.info)
    }

    pub fn is_dropped(&self) -> bool {
        self.dataset().is_some_and(|open| open.source.starts_with(DROPPED))
    }

    /// Whether the open dataset stands by itself, so that nothing sets it against the benchmark.
    pub fn has_own_dataset(&self) -> bool {
        self.info().is_some_and(|info| info.is_own)
    }

    /// What is being done to open a dataset.
    pub fn opening_step(&self) -> Option<&str> {
        self.datasets.opening.as_ref().map(|opening| opening.step.as_str())
    }

    pub fn dataset_error(&self) -> Option<&Error> {
        self.datasets.error.as_ref()
    }

    /// The size of a dataset's shards that this tab could store, if there are any.
    pub fn keepable_bytes(&self, dataset: &StoredDataset) -> Option<u64> {
        self.held_shards(dataset).map(|file| file.size).reduce(|sum, size| sum + size)
    }

    /// The dataset that is being opened, or else the one that is open.
    pub(super) fn current_source(&self) -> Option<&String> {
        let opening = self.datasets.opening.as_ref().map(|opening| &opening.source);
        opening.or(self.dataset().map(|open| &open.source))
    }

    pub(super) fn is_on_benchmark(&self) -> bool {
        self.dataset().is_some_and(|open| open.source == self.source_of(None))
    }

    pub(super) fn choose_dataset(&mut self, choice: DatasetChoice) {
        self.messages.dismiss();
        let is_latest = matches!(choice, DatasetChoice::Typed(_));
        let named = match choice {
            DatasetChoice::Benchmark => None,
            DatasetChoice::Demo => Some(DEMO.to_owned()),
            DatasetChoice::Saved(source) => Some(source).filter(|source| *source != self.source_of(None)),
            DatasetChoice::Typed(text) => Some(Source::typed(&text)).filter(|text| !text.is_empty()),
        };
        self.start_opening(named, is_latest).is_chosen = true;
    }

    pub(super) fn leave_demo(&mut self) {
        self.leave_dataset();
        self.address.links.retain(|url| !SAMPLE_RUNS.contains(&url.as_str()));
        (self.address.dataset, self.address.route, self.is_history_step) = (None, Route::default(), true);
    }

    /// `dataset` holds the files that were just given.
    pub(super) fn open_dropped(&mut self, dataset: StoredDataset) {
        let known = self.library().dataset(&dataset.source);
        let known: HashSet<_> = known.into_iter().flat_map(StoredDataset::all_files).map(GivenFile::identity).collect();
        let given = dataset.all_files().filter(|file| !known.contains(&file.identity())).map(|file| file.id.clone());
        let (source, given) = (dataset.source.clone(), given.collect());
        self.datasets.held.extend(dataset.unkept.iter().map(|file| file.id.clone()));
        self.saving.change(Change::AddDataset(dataset));
        let opening = self.start_opening(Some(source), false);
        (opening.is_chosen, opening.given) = (true, given);
    }

    pub(super) fn keep_shards(&mut self, source: &str) {
        let shards = self.library().dataset(source).into_iter().flat_map(|dataset| self.held_shards(dataset));
        let ids = shards.map(|file| file.id.clone()).collect();
        self.saving.change(Change::KeepShards(source.to_owned(), ids));
    }

    /// Opens what the address names, and follows what any tab does to dropped files.
    pub(super) fn follow_dataset(&mut self) {
        let is_gone = |source: &String| source.starts_with(DROPPED) && self.library().dataset(source).is_none();
        let is_open_gone = self.dataset().is_some_and(|open| is_gone(&open.source));
        if self.datasets.opening.as_ref().is_some_and(|opening| opening.is_chosen && is_gone(&opening.source)) {
            self.stop_opening();
        }
        if is_open_gone {
            self.close_dataset();
            self.address.dataset = None;
        }
        if !self.saving.is_loaded() || self.datasets.opening.is_some() || self.datasets.error.is_some() {
            return;
        }
        let stored = self.dataset().and_then(|open| self.library().dataset(&open.source));
        let newest =
            stored.filter(|stored| stored.is_dropped()).map(|stored| (stored.copy_id().cloned(), stored.setup()));
        match (&mut self.datasets.open, newest) {
            (Some(open), Some((copy, setup))) if open.copy != copy || open.setup != setup => {
                (open.copy, open.setup) = (copy, setup);
            }
            (Some(_), _) => return,
            (None, _) if self.setup.is_saved_page && self.address.dataset.is_none() => return,
            (None, _) => {}
        }
        self.start_opening(self.address.dataset.clone(), false);
    }

    /// The address names another dataset now, so nothing of this one may stay on show.
    pub(super) fn leave_dataset(&mut self) {
        self.stop_opening();
        self.close_dataset();
        self.messages.dismiss();
        self.datasets.error = None;
    }

    pub(super) fn close_dataset(&mut self) {
        self.effects.extend(self.datasets.open.take().map(|open| Effect::Release(open.ticket)));
        self.measuring.clear();
        self.exports.clear();
    }

    pub(super) fn forget_datasets(&mut self) {
        self.datasets.held.clear();
        self.datasets.opening.iter_mut().for_each(|opening| opening.may_save = false);
        if self.address.dataset.as_ref().is_some_and(|named| named.starts_with(DROPPED)) {
            self.leave_dataset();
            self.address.dataset = None;
        }
    }

    pub(super) fn cancel_opening(&mut self) {
        if self.stop_opening().is_some_and(|opening| !opening.is_chosen) && self.dataset().is_none() {
            self.datasets.error = Some(Error::input("Opening it was cancelled."));
        }
    }

    /// Returns whether a dataset was being opened.
    pub(super) fn fail_opening(&mut self, error: Error) -> bool {
        let Some(opening) = self.stop_opening() else { return false };
        if !opening.given.is_empty() {
            self.saving.change(Change::RefuseFiles(opening.source, opening.given));
        }
        if self.dataset().is_some() {
            self.messages.report(format!("That dataset could not be loaded, so the one before it stays. {error}"));
        } else if opening.named == self.address.dataset {
            self.datasets.error = Some(error);
        } else {
            self.messages.report(format!("That dataset could not be loaded. {error}"));
        }
        true
    }

    pub(super) fn finish_opening(&mut self, ticket: Ticket, reply: Result<WorkerReply>) {
        let opened = reply.and_then(|reply| match reply {
            WorkerReply::Opened(info, copy) => Ok((info, copy)),
            _ => misunderstood(),
        });
        match opened {
            Ok((info, copy)) => self.adopt(ticket, info, copy),
            Err(error) => drop(self.fail_opening(error)),
        }
    }

    fn adopt(&mut self, ticket: Ticket, info: Rc<DatasetInfo>, new_copy: Option<SavedCopy>) {
        let Some(Opening { source, named, is_chosen, is_latest, copy, setup, may_save, route, .. }) =
            self.datasets.opening.take()
        else {
            return;
        };
        let is_first = self.dataset().is_none();
        self.close_dataset();
        let copy = new_copy.as_ref().map(|copy| copy.file.id.clone()).or(copy);
        if may_save {
            self.save_opened(&source, &info, new_copy);
        }
        if is_latest && info.is_saved_copy {
            self.messages
                .report("The latest version could not be loaded, so this is the copy that this browser saved.");
        }
        if is_chosen {
            let is_demo_copy = setup.copy_of.as_deref() == Some(DEMO_COPY);
            self.address.links.retain(|url| is_demo_copy || !SAMPLE_RUNS.contains(&url.as_str()));
            if source == DEMO {
                self.address.links.extend(SAMPLE_RUNS.map(str::to_owned));
                self.address.route = self.route().without(&[Key::Run]);
            }
            (self.is_history_step, self.datasets.has_inherited_names) = (!is_first || !self.is_saved_page(), true);
        }
        self.address.dataset = if source.starts_with(DROPPED) { Some(source.clone()) } else { named };
        self.datasets.error = None;
        let is_for_labelling = source.starts_with(DROPPED) && info.declares_tags;
        let (pairing, labels, (sizes, measured)) = (info.pairing.clone(), Some(ticket), Default::default());
        // After a reload, a saved page stays at the view that its address names.
        let route = route.filter(|_| !is_first || !self.is_saved_page() || *self.route() == Route::default());
        if let Some(route) = route.or((is_chosen && pairing.is_some()).then(|| self.route().to(View::Score))) {
            self.address.route = route;
        }
        self.datasets.open = Some(OpenDataset { ticket, source, info, pairing, labels, setup, copy, sizes, measured });
        if is_for_labelling && self.edits().is_none() {
            self.edit(Edit::Begin);
        }
    }

    fn save_opened(&mut self, source: &str, info: &DatasetInfo, copy: Option<SavedCopy>) {
        let stored = self.library().dataset(source);
        let copy = copy.filter(|copy| stored.is_none_or(|stored| stored.copy.as_ref() != Some(copy)));
        match stored {
            Some(stored) if copy.is_none() && stored.counts == Some(info.counts) => return,
            Some(_) => {}
            None if copy.is_none() || source.starts_with(DROPPED) => return,
            None => {
                let (source, label) = (source.to_owned(), info.summary.source.clone());
                self.saving.change(Change::AddDataset(StoredDataset { source, label, ..StoredDataset::default() }));
            }
        }
        self.saving.change(Change::Opened { source: source.to_owned(), counts: info.counts, copy });
    }

    fn start_opening(&mut self, named: Option<String>, is_latest: bool) -> &mut Opening {
        self.stop_opening();
        let (ticket, source) = (self.answers.new_ticket(), self.source_of(named.as_deref()));
        let stored = self.library().dataset(&source).cloned().unwrap_or_default();
        let files: Vec<GivenFile> = stored.files.iter().chain(self.held_shards(&stored)).cloned().collect();
        let (copy, setup) = (stored.copy_id().cloned(), stored.setup());
        let request = OpenRequest {
            source: source.clone(),
            has_all_files: files.len() == stored.all_files().count(),
            files,
            copy: stored.copy,
            is_latest,
            setup: setup.clone(),
            benchmark: self.benchmark().clone(),
        };
        self.effects.push(Effect::Ask(ticket, Rc::new(WorkerRequest::Open(Box::new(request)))));
        let (step, given) = ("Finding the dataset".to_owned(), Vec::new());
        self.datasets.opening.insert(Opening {
            ticket,
            source,
            named,
            is_chosen: false,
            is_latest,
            given,
            copy,
            setup,
            may_save: true,
            step,
            route: None,
        })
    }

    fn stop_opening(&mut self) -> Option<Opening> {
        self.datasets.opening.take().inspect(|opening| self.effects.push(Effect::Release(opening.ticket)))
    }

    /// The name in the library of what an address calls a dataset.
    fn source_of(&self, named: Option<&str>) -> String {
        let text = named.unwrap_or(&self.benchmark().default_source).trim();
        if text == DROPPED {
            let last = self.library().datasets.iter().rfind(|dataset| dataset.is_dropped());
            return last.map_or(DROPPED, |dataset| &dataset.source).to_owned();
        }
        let is_path = matches!(Source::parse(text, HUGGING_FACE), Ok(None)) && !text.starts_with(DROPPED);
        if is_path { (self.setup.resolve)(text) } else { text.to_owned() }
    }

    fn held_shards<'a>(&'a self, dataset: &'a StoredDataset) -> impl Iterator<Item = &'a GivenFile> {
        dataset.unkept.iter().filter(|file| self.datasets.held.contains(&file.id))
    }
}

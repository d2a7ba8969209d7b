//! Files that the user gives: each is stored as soon as the worker has said what it is.

use std::collections::HashSet;

use super::library::{DROPPED, Stage, StoredRun, label_of};
use super::merging::Merging;
use super::requests::{Enclosed, FileGroup, Role, misunderstood};
use super::settings::{RunSettings, Setting};
use super::{
    Change, GivenFile, Key, ListedRun, Offer, Route, RunId, RunState, StoredDataset, View, WorkerReply, WorkerRequest,
    Workspace,
};
use crate::dataset::shard_numbering;
use crate::error::Kind;
use crate::run::run_name;
use crate::text::{file_name, is_hidden, is_image_name, quoted};

/// The path that the shell gives to pasted text.
pub const PASTED: &str = "pasted";

#[derive(Clone, Default)]
pub struct Intake {
    /// Those that wait to be sorted, the oldest first.
    drops: Vec<Vec<GivenFile>>,
    /// Runs that came to this tab, of which the user has not yet heard whether they can be scored.
    pub arrivals: Vec<RunId>,
    /// Runs that came in an export, and may be here already.
    enclosed: Vec<RunId>,
    /// Later drops wait for it.
    pub merging: Option<Merging>,
}

impl Intake {
    pub fn requests(&self) -> Vec<WorkerRequest> {
        self.drops.iter().cloned().map(WorkerRequest::Sort).collect()
    }

    pub fn cancel(&mut self) {
        self.drops.clear();
    }

    pub fn abandon_shards(&mut self) {
        self.drops.retain(|files| !files.iter().any(GivenFile::is_shard));
    }

    pub fn files(&self) -> impl Iterator<Item = &GivenFile> {
        let enclosed = self.merging.iter().flat_map(|merging| &merging.enclosed).flat_map(|enclosed| &enclosed.runs);
        let merging = self.merging.iter().flat_map(|merging| &merging.files);
        self.drops.iter().flatten().chain(merging).chain(enclosed.map(|(_, file)| file))
    }
}

impl Workspace {
    pub fn has_drop(&self) -> bool {
        !self.intake.drops.is_empty()
    }

    /// How far the reading of a long log has come.
    pub fn drop_step(&self) -> Option<&str> {
        self.intake.requests().iter().find_map(|request| self.answers.step(request))
    }

    pub(super) fn take_files(&mut self, mut files: Vec<GivenFile>) {
        self.messages.dismiss();
        if files.len() > 1 {
            files.retain(|file| !is_hidden(&file.path));
        }
        if files.is_empty() {
            return self.messages.report("No file came with that. If it was a folder, it is empty.");
        }
        self.intake.drops.push(files);
    }

    /// Stores the oldest drop, if it has been sorted.
    pub(super) fn place_drop(&mut self) -> bool {
        let oldest = self.intake.requests().into_iter().next().filter(|_| self.intake.merging.is_none());
        let Some(outcome) = oldest.and_then(|request| self.answers.outcome(&request)) else { return false };
        let files = self.intake.drops.remove(0);
        let roles =
            outcome.and_then(|reply| if let WorkerReply::Roles(roles) = reply { Ok(roles) } else { misunderstood() });
        let roles = roles.unwrap_or_else(|error| vec![Role::Refused(error)]);
        let (mut dataset, mut runs, mut enclosed) = (Vec::new(), Vec::new(), None);
        for (file, role) in files.into_iter().zip(roles) {
            match role {
                Role::Dataset => dataset.push(file),
                Role::Archive(_) if enclosed.is_some() => {
                    self.messages.report(format!("Drop one dataset at a time. {} was left out.", quoted(&file.path)));
                }
                Role::Archive(inside) => {
                    dataset.push(file);
                    enclosed = Some(inside);
                }
                Role::Ignored => {}
                Role::Run(size) => runs.push(GivenFile { size, ..file }),
                Role::Undecided(key) => drop(self.add_run(vec![file], Stage::Undecided(key))),
                Role::Verdicts(verdicts) => self.import_verdicts(verdicts),
                Role::Refused(error) => self.messages.report(error.to_string()),
            }
        }
        if !dataset.is_empty() && self.edits().is_some() && !dataset.iter().any(GivenFile::is_shard) {
            self.intake.merging = Some(Merging { files: dataset, enclosed });
        } else if !dataset.is_empty() {
            self.add_dataset(dataset);
            self.take_enclosed(enclosed);
        }
        if !runs.is_empty() {
            let stage = if runs.len() == 1 { Stage::OneRun } else { Stage::Ungrouped };
            let id = self.add_run(runs, stage);
            self.intake.arrivals.push(id);
        }
        true
    }

    /// The runs do not count as arrivals, since the export says itself which of them to show.
    pub(super) fn take_enclosed(&mut self, enclosed: Option<Enclosed>) {
        let Some(Enclosed { runs, verdicts, route }) = enclosed else { return };
        for (name, file) in runs {
            if !self.library().file_ids().contains(&file.id) {
                let id = RunId::Given(self.new_id());
                self.intake.enclosed.push(id.clone());
                self.saving.change(Change::AddRun(new_run(id, name, vec![file], Stage::OneRun)));
            }
        }
        if let Some(verdicts) = verdicts {
            let merged = self.messages.confirmation.take();
            self.import_verdicts(verdicts);
            self.messages.confirmation = merged;
        }
        self.datasets.show_once_open(route.as_deref().map(Route::parse));
    }

    /// A run that comes back in the user's own export must not count twice, least of all in a series.
    pub(super) fn remove_returned_runs(&mut self) -> bool {
        if self.intake.enclosed.is_empty() || self.opening_step().is_some() || self.is_reading() {
            return false;
        }
        let enclosed = std::mem::take(&mut self.intake.enclosed);
        let (came, held): (Vec<_>, Vec<_>) = self.ready_runs().partition(|run| enclosed.contains(&run.id));
        let is_held = |run: &&ListedRun| {
            let is_namesake =
                |own: &ListedRun| [&own.name, &own.stored_name, &own.reading.key].contains(&&run.stored_name);
            held.iter().any(|own| own.reading.digest == run.reading.digest && is_namesake(own))
        };
        for id in came.into_iter().filter(is_held).map(|run| run.id.clone()).collect::<Vec<_>>() {
            self.saving.change(Change::ReplaceRun(id, Vec::new()));
        }
        true
    }

    pub(super) fn decide(&mut self, id: &RunId, is_dataset: bool) {
        let undecided =
            self.library().runs.iter().find(|run| run.id == *id && matches!(run.stage, Stage::Undecided(_)));
        let Some(run) = undecided.cloned() else { return };
        if is_dataset {
            self.saving.change(Change::ReplaceRun(run.id, Vec::new()));
            self.add_dataset(run.files);
        } else {
            self.intake.arrivals.push(run.id.clone());
            self.saving.change(Change::ReplaceRun(run.id.clone(), vec![StoredRun { stage: Stage::OneRun, ..run }]));
        }
    }

    pub(super) fn add_run(&mut self, files: Vec<GivenFile>, stage: Stage) -> RunId {
        let id = RunId::Given(self.new_id());
        self.saving.change(Change::AddRun(new_run(id.clone(), run_name(&label_of(&files)), files, stage)));
        id
    }

    pub(super) fn add_dataset(&mut self, files: Vec<GivenFile>) {
        let source = self.home_of(&files).unwrap_or_else(|| format!("{DROPPED}{}", self.new_id()));
        let label = label_of(&files);
        // Shards beside loose screenshots hold only annotations, so they are small.
        let has_images = files.iter().any(|file| is_image_name(&file.path));
        let (unkept, files) = files.into_iter().partition(|file| file.is_shard() && !has_images);
        self.open_dropped(StoredDataset { source, label, files, unkept, ..StoredDataset::default() });
    }

    /// The dataset of the library that these files are, or whose missing shards they are. Any other drop is a new
    /// dataset, so that none is ever overwritten.
    fn home_of(&self, files: &[GivenFile]) -> Option<String> {
        let given: HashSet<_> = files.iter().map(GivenFile::identity).collect();
        let is_same =
            |dataset: &&StoredDataset| dataset.all_files().map(GivenFile::identity).collect::<HashSet<_>>() == given;
        let total = |file: &GivenFile| shard_numbering(file_name(&file.path)).map(|(_, total)| total);
        let belongs = |file: &GivenFile, dataset: &StoredDataset| {
            let shards = || dataset.all_files().filter(|other| other.is_shard());
            match shards().find(|other| file_name(&other.path) == file_name(&file.path)) {
                Some(namesake) => namesake.is_same_as(file),
                None => file.is_shard() && total(file).is_some() && shards().any(|other| total(other) == total(file)),
            }
        };
        let current = self.current_source().and_then(|source| self.library().dataset(source));
        let completed = current.filter(|dataset| files.iter().all(|file| belongs(file, dataset)));
        completed.or_else(|| self.library().datasets.iter().find(is_same)).map(|dataset| dataset.source.clone())
    }

    /// Parts files that have proved to be several runs.
    pub(super) fn split_run(&mut self) -> bool {
        let Some((run, groups)) = self.runs.iter().find_map(|run| Some((run.clone(), run.groups.clone()?))) else {
            return false;
        };
        let part = |(number, FileGroup { name, files, is_read }): (usize, FileGroup)| {
            let files = files.into_iter().filter_map(|index| run.files.get(index).cloned());
            let mut part = new_run(run.id.numbered(number), name, files.collect(), Stage::OneRun);
            if is_read {
                part.settings.fields = run.fields.clone();
            }
            part
        };
        let parts: Vec<StoredRun> = groups.into_iter().enumerate().map(part).collect();
        if let Some(at) = self.intake.arrivals.iter().position(|id| *id == run.id) {
            self.intake.arrivals.splice(at..=at, parts.iter().map(|part| part.id.clone()));
        }
        self.saving.change(Change::ReplaceRun(run.id, parts));
        true
    }

    /// Shows a run that has arrived, or says why it cannot be scored.
    pub(super) fn admit_run(&mut self) -> bool {
        if self.is_reading() {
            return false;
        }
        let is_settled = |id: &RunId| self.runs_in(id).all(|run| !run.state.is_pending());
        let Some(at) = self.intake.arrivals.iter().position(is_settled) else { return false };
        let id = self.intake.arrivals.remove(at);
        let Some(run) = self.runs_in(&id).next().cloned() else { return true };
        let twin =
            self.runs.iter().take_while(|other| *other.id.holder() != id).find(|other| other.is_twin_of(&run)).cloned();
        let is_given = matches!(id, RunId::Given(_));
        let is_refused = matches!(&run.state, RunState::Failed(error) if error.kind() != Kind::OtherDataset)
            && self.suspect.as_ref().is_none_or(|(suspect, _)| *suspect != id);
        if is_given && (is_refused || twin.is_some()) {
            self.saving.change(Change::ReplaceRun(id.clone(), Vec::new()));
        }
        if let Some(twin) = twin.as_ref().filter(|twin| is_given && twin.id != *twin.id.holder()) {
            self.saving.change(Change::Set(twin.id.holder().clone(), Setting::NoPartRemoved));
        }
        if let RunState::Failed(error) = &run.state {
            let offer = match error.kind() {
                Kind::OtherDataset if !self.is_on_benchmark() => Some(Offer::OpenBenchmark),
                Kind::Unreachable => Some(Offer::Retry),
                _ => run.files.iter().any(|file| file.path == PASTED).then_some(Offer::EditPastedText),
            };
            self.messages.report_with(error.to_string(), offer);
        } else if is_given && run.fits() {
            // A link says itself what to look at. A number in a name is stored, so that links to the run keep working.
            let shown = twin.unwrap_or(run);
            self.rename(&shown.id, &shown.name);
            let route = self.route().with(Key::Run, &shown.name);
            self.address.route = if route.view == View::Task { route.to(View::Score) } else { route };
        }
        true
    }
}

fn new_run(id: RunId, name: String, files: Vec<GivenFile>, stage: Stage) -> StoredRun {
    StoredRun {
        id,
        files,
        stage,
        settings: RunSettings { name, ..RunSettings::default() },
        inherited_sizes: Vec::new(),
    }
}

//! The runs that the user has given or linked: which one is meant, and what can be done to it.

use super::settings::Setting;
use super::{Change, Key, ListedRun, RunId, RunState, WorkerRequest, Workspace};
use crate::run::Fields;
use crate::text::free_name;

impl Workspace {
    /// The given ones, the oldest first, and then the linked ones.
    pub fn runs(&self) -> &[ListedRun] {
        &self.runs
    }

    pub fn run(&self, id: &RunId) -> Option<&ListedRun> {
        self.runs.iter().find(|run| run.id == *id)
    }

    pub fn ready_runs(&self) -> impl DoubleEndedIterator<Item = &ListedRun> {
        self.runs.iter().filter(|run| run.is_ready())
    }

    /// The run that the URL names. Only where it names none, the newest.
    pub fn selected(&self) -> Option<&ListedRun> {
        if self.route().get(Key::Run).is_some() {
            return self.named_by(Key::Run).filter(|run| run.fits());
        }
        self.ready_runs().next_back().or_else(|| self.runs.iter().rfind(|run| run.fits()))
    }

    /// The run that the URL sets the selected one against.
    pub fn versus(&self) -> Option<&ListedRun> {
        let selected = self.selected().filter(|run| run.is_ready())?;
        self.named_by(Key::Versus).filter(|run| run.is_ready() && run.id != selected.id)
    }

    /// The names in the URL that no run of this dataset has, each with the run of that name, if there is one.
    pub fn absent_runs(&self) -> Vec<(Key, &str, Option<&ListedRun>)> {
        let absent = |key| {
            let (name, run) = (self.route().get(key)?, self.named_by(key));
            run.is_none_or(|run| !run.fits() && !run.state.is_pending()).then_some((key, name, run))
        };
        let is_known = self.saving.is_loaded() && !self.is_reading();
        [Key::Run, Key::Versus].into_iter().filter_map(absent).filter(|_| is_known).collect()
    }

    /// Whether some run has yet to show if it fits the dataset.
    pub fn is_reading(&self) -> bool {
        self.runs.iter().any(|run| run.state == RunState::Reading)
    }

    pub(super) fn named_by(&self, key: Key) -> Option<&ListedRun> {
        let name = self.route().get(key)?;
        self.runs.iter().filter(|run| run.name == name).min_by_key(|run| !run.fits())
    }

    /// Those in the files of a stored or linked run.
    pub(super) fn runs_in<'a>(&'a self, holder: &'a RunId) -> impl Iterator<Item = &'a ListedRun> {
        self.runs.iter().filter(move |run| run.id.holder() == holder)
    }

    pub(super) fn rename(&mut self, id: &RunId, wanted: &str) {
        let name = free_name(wanted.trim(), &|name| {
            self.runs.iter().any(|run| run.id != *id && run.fits() && run.name == name)
        });
        if !name.is_empty() && self.run(id).is_some_and(|run| run.stored_name != name) {
            self.saving.change(Change::Set(id.clone(), Setting::Name(name)));
        }
    }

    pub(super) fn choose_fields(&mut self, id: &RunId, fields: Fields) {
        if self.run(id).is_some() {
            self.intake.arrivals.push(id.holder().clone());
            self.saving.change(Change::Set(id.holder().clone(), Setting::Fields(fields)));
        }
    }

    /// The files go with the last of their runs.
    pub(super) fn remove_run(&mut self, id: &RunId) {
        let holder = id.holder();
        if id != holder && self.runs_in(holder).any(|run| run.id != *id) {
            return self.saving.change(Change::Set(id.clone(), Setting::Removed));
        }
        self.address.links = self.address.links.iter().filter(|url| self.link_id(url) != *holder).cloned().collect();
        self.saving.change(Change::ReplaceRun(holder.clone(), Vec::new()));
    }

    pub(super) fn run_requests(&self) -> Vec<WorkerRequest> {
        let downloads = self.address.links.iter().map(|url| WorkerRequest::Download((self.setup.resolve)(url)));
        // A link that is not listed, as the twin of a dropped file, must still be read to be known as such.
        let linked = self.linked_runs().into_iter().flatten().filter_map(|run| run.request);
        let reads = self.runs.iter().filter_map(|run| run.request.clone()).chain(linked);
        reads.map(WorkerRequest::Read).chain(downloads).collect()
    }
}

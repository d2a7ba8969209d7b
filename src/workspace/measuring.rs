//! Converting a run. Pixels need each screenshot's size, which is a long job: the run stays as it is until that ends.

use super::library::ImageSize;
use super::migration::is_inherited;
use super::settings::Setting;
use super::{Change, ListedRun, RunId, RunState, WorkerReply, WorkerRequest, Workspace};
use crate::model::{BoxScale, Convention};

/// It belongs to the open dataset, and ends when that closes. Jobs take turns, since they need the same screenshots.
#[derive(Clone)]
pub struct Measuring {
    run: RunId,
    /// `None` where the run is in pixels already.
    convention: Option<Convention>,
}

impl Workspace {
    /// The run whose screenshots are being measured, with how far that has come.
    pub fn job(&self) -> Option<(&ListedRun, Option<&str>)> {
        Some((self.run(&self.measuring.first()?.run)?, self.answers.step(&self.measure_request()?)))
    }

    /// The runs that have no score until the user has their screenshots measured.
    pub fn unmeasured(&self) -> impl Iterator<Item = &ListedRun> {
        self.runs
            .iter()
            .filter(|run| run.state == RunState::NeedsSizes && self.measuring.iter().all(|job| job.run != run.id))
    }

    /// Whether measuring was tried for it, and failed or was cancelled.
    pub(super) fn is_left_unmeasured(&self, run: &ListedRun) -> bool {
        self.unmeasured().any(|other| other.id == run.id)
            && self.dataset().is_some_and(|open| open.measured.contains(&run.id))
    }

    pub(super) fn convert(&mut self, id: &RunId, convention: Convention) {
        let Some(run) = self.run(id) else { return };
        let is_alike =
            |other: &&ListedRun| other.convention == run.convention && other.reading.suggested == run.reading.suggested;
        for id in self.with_samples(run).into_iter().filter(is_alike).map(|run| run.id.clone()).collect::<Vec<_>>() {
            if convention.box_scale == Some(BoxScale::Pixels) {
                self.start_measuring(&id, Some(convention));
            } else {
                self.measuring.retain(|job| job.run != id);
                self.saving.change(Change::Set(id, Setting::Convention(convention)));
            }
        }
    }

    pub(super) fn measure_all(&mut self) {
        for id in self.unmeasured().map(|run| run.id.clone()).collect::<Vec<_>>() {
            self.start_measuring(&id, None);
        }
    }

    /// The sizes of the open dataset's screenshots, as far as they have been measured.
    pub(super) fn known_sizes(&self, inherited: &[ImageSize]) -> Vec<ImageSize> {
        let Some(open) = self.dataset() else { return Vec::new() };
        let stored =
            self.library().dataset(&open.source).filter(|stored| stored.has_screenshots_of(open.copy.as_ref()));
        let inherited = if open.copy.as_ref().is_some_and(is_inherited) { inherited } else { &[] };
        [inherited, stored.map_or(&[], |stored| &stored.sizes), &open.sizes].concat()
    }

    pub(super) fn measure_request(&self) -> Option<WorkerRequest> {
        let job = self.measuring.first()?;
        let mut request = self.run(&job.run)?.request.clone()?;
        request.conventions.extend(job.convention.map(|convention| (job.run.split().1.to_owned(), convention)));
        Some(WorkerRequest::Measure(request))
    }

    /// Finishes a job that has been answered, or starts one that costs the user nothing or that a host waits for.
    pub(super) fn measure(&mut self) -> bool {
        let runs = &self.runs;
        self.measuring.retain(|job| runs.iter().any(|run| run.id == job.run && run.request.is_some()));
        if let Some(outcome) = self.measure_request().and_then(|request| self.answers.outcome(&request)) {
            let job = self.measuring.remove(0);
            match outcome {
                Ok(WorkerReply::Sizes(sizes)) => self.finish_measuring(job, sizes),
                Ok(_) => {}
                Err(error) => {
                    self.measuring.clear();
                    self.messages.report(error.to_string());
                }
            }
            return true;
        }
        let is_due = |run: &&ListedRun| {
            (run.reading.download == Some(0) || self.host.has_sent(run.id.holder())) && !self.is_left_unmeasured(run)
        };
        let Some(id) = self.unmeasured().find(is_due).map(|run| run.id.clone()) else { return false };
        self.start_measuring(&id, None);
        true
    }

    fn start_measuring(&mut self, id: &RunId, convention: Option<Convention>) {
        self.datasets.note_measuring(id);
        if let Some(job) = self.measuring.iter_mut().find(|job| job.run == *id) {
            job.convention = convention.or(job.convention);
        } else if self.run(id).is_some_and(ListedRun::fits) {
            self.measuring.push(Measuring { run: id.clone(), convention });
        }
    }

    fn finish_measuring(&mut self, job: Measuring, sizes: Vec<ImageSize>) {
        self.datasets.note_sizes(&sizes);
        if let Some(open) = self.dataset().filter(|_| !sizes.is_empty()) {
            self.saving.change(Change::Measured { source: open.source.clone(), copy: open.copy.clone(), sizes });
        }
        if let Some(convention) = job.convention {
            self.saving.change(Change::Set(job.run, Setting::Convention(convention)));
        }
    }
}
